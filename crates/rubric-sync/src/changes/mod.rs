//! `rubric-sync changes`: how the bar moved between two revisions.

mod git;
mod snapshot;
mod summary;

use std::process::ExitCode;

use rubric_core::{Config, Difference, Error, LOCK_PATH, Level, Lock, Revision, Tree, Workspace, compare};

use crate::console::{self, Console};
use crate::project::no_config;
use git::Git;
use snapshot::Snapshot;

/// One end of the range.
struct End {
    tree: Tree,
    config: Option<Config>,
    lock: Option<Lock>,
    snapshot: Option<Snapshot>,
}

pub(crate) fn run(workspace: &Workspace, range: &str, check: bool, console: Console) -> Result<ExitCode, Error> {
    let git = Git::new(workspace.root());
    let (first, last) = git.resolve(range)?;
    let before = End::of_commit(workspace, git, &first)?;
    let after = match last {
        Some(last) => End::of_commit(workspace, git, &last)?,
        None => End::new(workspace.tree().clone(), crate::config::of_workspace(workspace)?, None),
    };
    if before.config.is_none() && after.config.is_none() {
        return Err(no_config());
    }
    let empty = Config::default();
    let differences = compare(before.revision(&empty), after.revision(&empty));
    [&before, &after].into_iter().flat_map(|end| &end.snapshot).try_for_each(Snapshot::require_whole)?;

    let findings = differences.iter().map(Difference::finding);
    if console.format.uses_stdout() {
        let findings = findings.map(|finding| if check { finding } else { finding.with_level(Level::Warning) });
        return Ok(console.report(findings.collect(), &after.tree));
    }
    console::print(&summary::markdown(range, &differences))?;
    let lowered = findings.filter(|finding| finding.level == Level::Error);
    Ok(if check { console.report(lowered.collect(), &after.tree) } else { ExitCode::SUCCESS })
}

impl End {
    /// The lock only gives reasons here, so one that cannot be read gives none.
    fn new(tree: Tree, config: Option<Config>, snapshot: Option<Snapshot>) -> Self {
        let lock = tree.file(LOCK_PATH).ok().and_then(|file| Lock::parse_merged(file.text()).ok());
        Self { tree, config, lock, snapshot }
    }

    fn of_commit(workspace: &Workspace, git: Git<'_>, commit: &str) -> Result<Self, Error> {
        let snapshot = Snapshot::new(git, commit)?;
        let (tree, path) = (Tree::new(snapshot.clone()), workspace.config_path());
        let config = match workspace.relative(&workspace.root().join(&path)) {
            Some(path) => Config::load(&tree, &path),
            None => workspace.config(),
        };
        let config = config.map_err(|error| Error::Usage(format!("in the commit {commit:.10}, {error}")))?;
        // A commit cannot be edited, and the change under review may be the one that corrects a pack's name.
        let config = config.map(|config| config.clone().with_built_in_packs(&[]).unwrap_or(config));
        Ok(Self::new(tree, config, Some(snapshot)))
    }

    fn revision<'a>(&'a self, empty: &'a Config) -> Revision<'a> {
        Revision::new(self.config.as_ref().unwrap_or(empty), &self.tree, self.lock.as_ref())
    }
}
