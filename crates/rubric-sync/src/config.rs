//! Loads the config as `workflow-lint` sees it, with its built-in packs.

use rubric_core::{Config, Error, Finding, Level, Location, Tree, Workspace, rules};

/// The workspace's config, or `None` if it has none.
pub(crate) fn of_workspace(workspace: &Workspace) -> Result<Option<Config>, Error> {
    workspace.config()?.map(|config| config.with_built_in_packs(&[])).transpose()
}

/// The config at `path` of a tree, or `None` if there is no such file.
pub(crate) fn in_tree(tree: &Tree, path: &str) -> Result<Option<Config>, Error> {
    Config::load(tree, path)?.map(|config| config.with_built_in_packs(&[])).transpose()
}

/// The warning for a config that git ignores.
pub(crate) fn warning_if_ignored(workspace: &Workspace, config: &Config) -> Option<Finding> {
    let level = config.level(rules::CHECK_SKIPPED, Level::Warning).filter(|_| workspace.is_config_ignored())?;
    let (path, message) = (workspace.config_path(), "git ignores the config, so a clone and CI check no twins");
    let help = format!("run `git add --force {path} {}`", rubric_core::LOCK_PATH);
    Some(Finding::new(rules::CHECK_SKIPPED, Location::new(path, 1), message).with_level(level).with_help(help))
}
