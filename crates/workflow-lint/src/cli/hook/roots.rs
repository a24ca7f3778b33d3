//! Chooses the trees that an event is about.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rubric_core::{CONFIG_PATH, LOCK_PATH, Pack, Workspace};

/// Where Claude Code keeps the worktrees of its agents.
const WORKTREES: &str = ".claude/worktrees";

/// The edited files by root. A file may be in another tree than the agent, such as a worktree.
pub(super) fn of_files(files: Vec<PathBuf>, folder: &Path) -> BTreeMap<PathBuf, Vec<PathBuf>> {
    let mut by_root: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    for file in files {
        let root = file.ancestors().skip(1).find(|up| Workspace::is_root(up)).unwrap_or_else(|| nearest(folder));
        by_root.entry(root.to_owned()).or_default().push(file);
    }
    by_root
}

/// The roots to check at the end of a turn. The agent may have left its projects by then, with a `cd`.
pub(super) fn at_stop(folder: &Path, projects: &[PathBuf]) -> Vec<PathBuf> {
    let guarded_here = guarded(folder);
    // An agent in a worktree must not be sent to fix the main checkout.
    if let Some(root) = guarded_here
        && root.ancestors().any(|up| up.ends_with(WORKTREES))
    {
        return vec![root.to_owned()];
    }
    let mut roots: Vec<&Path> = projects.iter().map(|project| nearest(project)).chain(guarded_here).collect();
    if roots.is_empty() {
        roots.push(nearest(folder));
    }
    let mut real: Vec<PathBuf> = roots.into_iter().map(real_path).collect();
    real.sort();
    real.dedup();
    real
}

/// The root that a command finds by itself when it is run in a folder.
pub(super) fn nearest(folder: &Path) -> &Path {
    folder.ancestors().find(|up| Workspace::is_root(up)).unwrap_or(folder)
}

pub(super) fn real_path(folder: &Path) -> PathBuf {
    folder.canonicalize().unwrap_or_else(|_| folder.to_owned())
}

/// The nearest root that is set up for these commands. A nested repository with no set-up is passed over.
fn guarded(folder: &Path) -> Option<&Path> {
    let marks = || Pack::marks().chain([CONFIG_PATH, LOCK_PATH]);
    folder.ancestors().find(|up| marks().any(|mark| up.join(mark).exists()))
}
