//! Loads the config as `workflow-lint` sees it, with its built-in packs.

use rubric_core::{Config, Error, Tree, Workspace};

/// The workspace's config, or `None` if it has none.
pub(crate) fn of_workspace(workspace: &Workspace) -> Result<Option<Config>, Error> {
    workspace.config()?.map(|config| config.with_built_in_packs(&[])).transpose()
}

/// The config at `path` of a tree, or `None` if there is no such file.
pub(crate) fn in_tree(tree: &Tree, path: &str) -> Result<Option<Config>, Error> {
    Config::load(tree, path)?.map(|config| config.with_built_in_packs(&[])).transpose()
}
