//! Looks up the paths that prompts name.

use rubric_core::{Tree, paths};

/// A link that leaves the root counts: it cannot be read, but it is there.
pub(super) fn exists(tree: &Tree, path: &str) -> bool {
    tree.kind(path).is_some() || tree.file(path).is_err_and(|error| !error.is_missing())
}

/// Whether the file `citer` is reached through a link, and `written` is found from where it really is.
pub(super) fn beside_link(tree: &Tree, citer: &str, written: &str) -> bool {
    let real = tree.real_path(citer);
    let mut readings = paths::folders_above(&real).filter_map(|folder| paths::join(folder, written));
    real != citer && readings.any(|path| tree.kind(&path).is_some())
}
