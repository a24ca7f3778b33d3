//! Looks up the paths that prompts name.

use ignore::gitignore::GitignoreBuilder;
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

/// Whether a `.gitignore` covers `path`, so that a clean checkout is not expected to have it.
pub(super) fn is_ignored(tree: &Tree, path: &str) -> bool {
    let verdict = folders_above(path).find_map(|folder| {
        let file = tree.file(&join(folder, ".gitignore")?).ok()?;
        let mut patterns = GitignoreBuilder::new("");
        for line in file.text().lines() {
            // Git passes over a pattern that it cannot read.
            patterns.add_line(None, line).ok();
        }
        let patterns = patterns.build().ok()?;
        let found = patterns.matched_path_or_any_parents(path[folder.len()..].trim_start_matches('/'), false);
        (!found.is_none()).then(|| found.is_ignore())
    });
    verdict == Some(true)
}

/// Names the file in the same folder that the missing `path` is a slip for, or else gives `otherwise`.
pub(super) fn advice(tree: &Tree, path: &str, otherwise: &str) -> String {
    let folder = folder_of(path);
    let siblings = tree.glob(&join(&globset::escape(folder), "*").unwrap_or_default()).files;
    let name = |path: &str| path.trim_start_matches(folder).replace('_', "-").to_lowercase();
    let is_a_slip = |sibling: &&String| {
        sibling.len().abs_diff(path.len()) <= 1 && strsim::osa_distance(&name(sibling), &name(path)) <= 1
    };
    match siblings.iter().find(is_a_slip) {
        Some(sibling) => format!("{otherwise}; the nearest is `{sibling}`"),
        None => otherwise.to_owned(),
    }
}
