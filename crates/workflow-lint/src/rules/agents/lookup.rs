//! Looks up the paths that prompts name.

use rubric_core::Tree;

/// A link that leaves the root counts: it cannot be read, but it is there.
pub(super) fn exists(tree: &Tree, path: &str) -> bool {
    tree.kind(path).is_some() || tree.file(path).is_err_and(|error| !error.is_missing())
}
