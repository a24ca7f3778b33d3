//! The files that `--files` or the hook keeps a run to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rubric_core::{EntryKind, Error, Finding, Level, Location, Workspace};

use crate::config::Check;
use crate::rule::files::Globs;
use crate::rule::notices::CHECK_SKIPPED;

/// Paths from the root.
pub(crate) struct Focus {
    files: BTreeSet<String>,
    /// Those that do not exist: deleting a file can cause findings too.
    gone: Vec<String>,
}

impl Focus {
    /// A path starts at the current folder or, if that is outside the root or only the root has the path, at the root.
    pub(crate) fn new(paths: &[PathBuf], workspace: &Workspace) -> Result<Self, Error> {
        let is_inside = workspace.relative(Path::new(".")).is_some();
        let mut files = BTreeSet::new();
        for path in paths {
            let (from_here, from_root) = (workspace.relative(path), workspace.relative(&workspace.root().join(path)));
            let existing = from_here.iter().chain(&from_root).find(|path| workspace.tree().kind(path).is_some());
            let relative = (existing.cloned().or(from_here))
                .or(from_root.filter(|_| !is_inside))
                .ok_or_else(|| Error::Usage(format!("--files: {} is outside the root", path.display())))?;
            if workspace.tree().kind(&relative) == Some(EntryKind::Folder) {
                let glob = format!("{}/**", globset::escape(&relative));
                files.extend(workspace.tree().glob(glob.trim_start_matches('/')).files);
            }
            files.insert(relative);
        }
        let gone = files.iter().filter(|path| workspace.tree().kind(path).is_none()).cloned().collect();
        Ok(Self { files, gone })
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &String> {
        self.files.iter()
    }

    pub(crate) fn contains(&self, path: &str) -> bool {
        self.files.contains(path)
    }

    /// Whether a finding is in or about one of the files.
    pub(crate) fn keeps(&self, finding: &Finding) -> bool {
        let related = finding.related.iter().map(|related| &related.location);
        let held_gone_file = |folder: &str| self.gone.iter().any(|path| Path::new(path).starts_with(folder));
        related.chain([&finding.location]).any(|at| self.contains(&at.path) || held_gone_file(&at.path))
    }

    /// A warning for each path that does not exist, and that no finding is about. It may be misspelt.
    pub(crate) fn unknown<'a>(&self, findings: impl Iterator<Item = &'a Finding>) -> Vec<Finding> {
        let places =
            findings.flat_map(|finding| finding.related.iter().map(|r| &r.location).chain([&finding.location]));
        let known: BTreeSet<&Path> = places.map(|at| Path::new(&at.path)).collect();
        let is_unknown = |path: &&String| !Path::new(path).ancestors().any(|up| known.contains(up));
        let warning = |path: &String| {
            let message = "`--files` names this path, but it does not exist and no check of this run misses it";
            Finding::new(CHECK_SKIPPED, Location::new(path, 1), message)
                .with_level(Level::Warning)
                .with_help("correct the path, unless the file was deleted")
        };
        self.gone.iter().filter(is_unknown).map(warning).collect()
    }

    /// The files that are in the check's `in`.
    pub(crate) fn files_of(&self, check: &Check, globs: &Globs) -> Vec<String> {
        self.paths().filter(|path| check.files.contains(path, globs)).cloned().collect()
    }

    /// Whether the check can find anything in or about one of the files.
    pub(crate) fn needs(&self, check: &Check, workflow_path: &str, globs: &Globs) -> bool {
        self.paths().any(|path| check.files.contains(path, globs)) || self.feeds(check, workflow_path, globs)
    }

    /// Whether the check judges its other files by one of these, and so must look at them all.
    pub(crate) fn feeds(&self, check: &Check, workflow_path: &str, globs: &Globs) -> bool {
        let is_read = |glob: &String| self.paths().any(|path| globs.is_match(glob, path));
        let is_gone = |glob: &String| self.gone.iter().any(|path| globs.is_match(glob, path));
        (check.rule.uses_workflow() && self.contains(workflow_path))
            || check.rule.reads().iter().any(is_read)
            || check.rule.relies_on().iter().any(is_gone)
    }
}
