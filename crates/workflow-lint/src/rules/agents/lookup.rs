//! Looks up the paths that prompts name.

use rubric_core::Tree;

use super::folder_of;

/// `relative` from `folder`, without `.` and `..`. `None` if it leaves the root.
pub(super) fn join(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

/// The folders that hold `path`, nearest first and the root last.
pub(super) fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder_of(path)), |folder| (!folder.is_empty()).then(|| folder_of(folder)))
}

/// A link that leaves the root counts: it cannot be read, but it is there.
pub(super) fn exists(tree: &Tree, path: &str) -> bool {
    tree.kind(path).is_some() || tree.file(path).is_err_and(|error| !error.is_missing())
}
