//! The files that `--files` or the hook keeps a run to.

use std::collections::BTreeSet;
use std::path::Path;

use rubric_core::{EntryKind, Finding, Level, Location, Tree};

use super::engine::Job;
use crate::config::Check;
use crate::rule::Context;
use crate::rule::notices::CHECK_SKIPPED;

/// Paths from the root.
pub(crate) struct Focus {
    files: BTreeSet<String>,
    /// Those that do not exist: deleting a file or folder can cause findings too.
    gone: BTreeSet<String>,
}

impl Focus {
    /// A folder stands for all the files in it.
    pub(crate) fn new(paths: &[String], tree: &Tree) -> Self {
        let mut focus = Self { files: paths.iter().cloned().collect(), gone: BTreeSet::new() };
        for path in paths {
            match tree.kind(path) {
                Some(EntryKind::File) => {}
                Some(EntryKind::Folder) => {
                    let glob = format!("{}/**", globset::escape(path));
                    focus.files.extend(tree.glob(glob.trim_start_matches('/')).files);
                }
                None => {
                    focus.gone.insert(path.clone());
                }
            }
        }
        focus
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &String> {
        self.files.iter()
    }

    pub(crate) fn contains(&self, path: &str) -> bool {
        self.files.contains(path)
    }

    pub(crate) fn has_gone_path(&self) -> bool {
        !self.gone.is_empty()
    }

    /// Whether the path is one that is gone, or inside a folder that is.
    pub(crate) fn is_gone(&self, path: &str) -> bool {
        self.gone.iter().any(|gone| Path::new(path).starts_with(gone))
    }

    /// Whether a finding is in or about one of the files.
    pub(crate) fn keeps(&self, finding: &Finding) -> bool {
        paths_of(finding).any(|path| self.contains(path) || self.gone.iter().any(|gone| are_nested(gone, path)))
    }

    /// A warning for each path that does not exist, and that no finding is about. It may be misspelt.
    pub(crate) fn unknown<'a>(&self, findings: impl Iterator<Item = &'a Finding>) -> Vec<Finding> {
        let known: BTreeSet<&str> = findings.flat_map(paths_of).collect();
        let mut warnings = Vec::new();
        for gone in &self.gone {
            if known.iter().any(|path| are_nested(gone, path)) {
                continue;
            }
            let message = "`--files` names this path, but it does not exist and no check of this run needs it";
            let finding = Finding::new(CHECK_SKIPPED, Location::new(gone, 1), message).with_level(Level::Warning);
            warnings.push(finding.with_help("correct the path, unless the file was deleted"));
        }
        warnings
    }

    /// What the check must look at to find all that is in or about the focus. `None` if it need not run.
    pub(crate) fn job<'a>(&self, check: &'a Check<'a>, shared: &Context) -> Option<Job<'a>> {
        // Any file may name one that is gone.
        if self.has_gone_path() || check.reads_any(&self.files, shared) {
            return Some(Job { check, only: None });
        }
        let files: Vec<String> = self.paths().filter(|path| check.context(shared).has(path)).cloned().collect();
        (!files.is_empty()).then_some(Job { check, only: Some(files) })
    }
}

/// The paths that a finding is in or about.
fn paths_of(finding: &Finding) -> impl Iterator<Item = &str> {
    let related = finding.related.iter().map(|related| related.location.path.as_str());
    related.chain([finding.location.path.as_str()])
}

/// Whether the paths are the same, or one is a folder that holds the other.
fn are_nested(first: &str, second: &str) -> bool {
    Path::new(first).starts_with(second) || Path::new(second).starts_with(first)
}
