//! `rubric-sync changes`: how the bar moved between two revisions.

mod git;
mod second_opinion;
mod snapshot;
mod summary;

use std::process::ExitCode;

use rubric_core::{
    Config, Difference, Error, Finding, LOCK_PATH, Level, Lock, Revision, Tree, Workspace, check, compare,
};

use crate::console::{self, Console};
use crate::project::{no_config, twins_request};
use crate::reader::ReaderArgs;
use git::Git;
use snapshot::Snapshot;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// `A..B`, `A...B` (from where B left A), or `A` for A to the work tree
    range: String,
    /// Fail if the bar was lowered
    #[arg(long)]
    check: bool,
    /// For CI: turn the failures into warnings that name who approved them
    #[arg(long, value_name = "NAME")]
    approved_by: Option<String>,
    #[command(flatten)]
    reader: ReaderArgs,
}

/// One end of the range.
struct End {
    tree: Tree,
    config: Option<Config>,
    lock: Option<Lock>,
    snapshot: Option<Snapshot>,
}

pub(crate) fn run(workspace: &Workspace, args: &Args, console: Console) -> Result<ExitCode, Error> {
    let reader = args.reader.reader()?;
    let approver = args.approver()?;
    let git = Git::new(workspace.root());
    let (first, last) = git.resolve(&args.range)?;
    let before = End::of_commit(workspace, git, &first)?;
    let after = match last {
        Some(last) => End::of_commit(workspace, git, &last)?,
        None => End::new(workspace.tree().clone(), crate::config::of_workspace(workspace)?, None),
    };
    if before.config.is_none() && after.config.is_none() {
        return Err(no_config());
    }
    let empty = Config::default();
    let mut differences = compare(before.revision(&empty), after.revision(&empty));
    before.require_whole()?;
    after.require_whole()?;
    if let (Some(reader), Some(config)) = (&reader, &after.config) {
        let outcome = check(config, &after.tree, after.lock.as_ref(), &twins_request());
        second_opinion::ask(reader, &outcome, &mut differences)?;
    }

    if !console.format.uses_stdout() {
        console::print(&summary::markdown(&args.range, &differences, approver))?;
        if !args.check {
            return Ok(ExitCode::SUCCESS);
        }
        differences.retain(|difference| difference.is_lowering);
    }
    let findings = differences.iter().map(|difference| finding(difference, args.check, approver));
    Ok(console.report(findings.collect(), &after.tree))
}

fn finding(difference: &Difference, is_check: bool, approver: Option<&str>) -> Finding {
    let mut finding = difference.finding();
    if let Some(approver) = approver
        && difference.is_lowering
    {
        finding.message = format!("approved by {approver}: {}", finding.message);
        finding.help = None;
    }
    if is_check && approver.is_none() { finding } else { finding.with_level(Level::Warning) }
}

impl Args {
    /// An empty name is most likely a variable that was not set, which must approve nothing.
    fn approver(&self) -> Result<Option<&str>, Error> {
        match self.approved_by.as_deref().map(str::trim) {
            Some("") => Err(Error::Usage("`--approved-by` needs a name; with no approval, leave the flag out".into())),
            name => Ok(name),
        }
    }
}

impl End {
    /// The lock only gives answers here, so one that cannot be read gives none.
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

    fn require_whole(&self) -> Result<(), Error> {
        self.snapshot.as_ref().map_or(Ok(()), Snapshot::require_whole)
    }

    fn revision<'a>(&'a self, empty: &'a Config) -> Revision<'a> {
        Revision::new(self.config.as_ref().unwrap_or(empty), &self.tree, self.lock.as_ref())
    }
}
