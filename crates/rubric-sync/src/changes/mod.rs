//! `rubric-sync changes`: the gate for a pull request. It finds every changed word, and does not guess what it means.
//!
//! `revision` reads the guarded files of each end. `files` and `words` compare them, and `config` and `baseline` compare
//! the guards. `answers` and `second_look` add what the lock and a reader say of each change.

mod answers;
mod baseline;
mod change;
mod config;
mod files;
mod git;
mod revision;
mod second_look;
mod snapshot;
mod summary;
mod titles;
mod words;

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rubric_core::{
    Answer, Config, Error, Finding, Git, LOCK_PATH, Level, Location, Lock, Outcome, Tree, Workspace, check,
};
use same_file::Handle;

use crate::BuiltInRules;
use crate::console::{self, Console};
use crate::project::{no_config, twins_request};
use crate::reader::ReaderArgs;
use change::{Change, Standing};
use config::{Comparison, Merged};
use revision::Revision;
use snapshot::Snapshot;
use titles::Titles;
use words::{Context, Severities};

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// `A..B`, `A...B` (from where B left A), or `A` for A to the work tree
    range: String,
    /// Fail until a reader or a person has cleared each change
    #[arg(long)]
    check: bool,
    /// For CI: turn the failures into warnings that name who approved them
    #[arg(long, value_name = "NAME")]
    approved_by: Option<String>,
    /// Add the summary to this file too, in any format
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    #[command(flatten)]
    reader: ReaderArgs,
}

/// One end of the range.
struct End {
    tree: Tree,
    /// Empty if there is none.
    config: Config,
    lock: Option<Lock>,
    snapshot: Option<Snapshot>,
}

pub(crate) fn run(
    workspace: &Workspace,
    args: &Args,
    built_in_rules: BuiltInRules,
    console: Console,
) -> Result<ExitCode, Error> {
    let (reader, approver) = (args.reader.reader()?, args.approver()?);
    let git = &Git::new(workspace.root());
    let (first, last) = git::resolve(git, &args.range)?;
    let head = End::open(workspace, last.map(|last| Snapshot::new(git, &last)).transpose()?)?;
    let (snapshot, at) = (Snapshot::new(git, &first)?, Location::new(workspace.config_path(), 1));
    let mut changes = Vec::new();
    // Nobody can edit the base, and this may be its repair. Its prompts are then read by the head's config.
    let base = End::open(workspace, Some(snapshot.clone())).unwrap_or_else(|error| {
        let remark = format!("the base's config is broken, so the guards were not compared: {error}");
        changes.push(Change::new(Standing::Lowered, &at.path, at.clone()).with_remark(remark));
        End::new(Tree::new(snapshot.clone()), head.config.clone(), Some(snapshot))
    });
    if base.config.sources().is_empty() && head.config.sources().is_empty() {
        return Err(no_config());
    }
    changes.extend(compare(&base, &head, built_in_rules, &at)?);
    if let Some(reader) = &reader {
        second_look::ask(reader, &mut changes);
    }
    changes.sort_by_cached_key(|change| (change.standing, change.location.clone()));

    let summary = |is_terminal| summary::markdown(&changes, &args.range, approver, is_terminal);
    if let Some(path) = &args.summary {
        append(path, &summary(false))?;
    }
    // The findings say what the summary says, so one screen gets only one of them.
    let is_one_stream = Handle::stdout().is_ok_and(|stdout| Handle::stderr().is_ok_and(|stderr| stdout == stderr));
    if !(console.format.uses_stdout() || args.check && is_one_stream) {
        console::print(&summary(std::io::stdout().is_terminal()))?;
        if !args.check {
            return Ok(ExitCode::SUCCESS);
        }
    }
    let findings = changes.iter().flat_map(Change::findings);
    let findings = findings.filter_map(|finding| levelled(finding, &base.config, args.check, approver));
    Ok(console.report(findings.collect(), &head.tree))
}

fn compare(base: &End, head: &End, rules: BuiltInRules, at: &Location) -> Result<Vec<Change>, Error> {
    let (base_config, started) = base.start(&head.config);
    let check_head = |lock| check(&head.config, &head.tree, lock, &twins_request());
    let outcome = check_head(head.lock.as_ref());
    let (old, new) =
        (Revision::new(&base_config, &base.tree, &started), Revision::new(&head.config, &head.tree, &outcome));
    let old_keys = Merged::new(&base.config, &head.config, rules);
    let new_keys = Merged::new(&head.config, &base.config, rules);

    let mut changes = Vec::new();
    // A first config takes no guard away.
    if !base.config.sources().is_empty() {
        changes.extend(config::compare(&Comparison { base: &old, head: &new, old: &old_keys, new: &new_keys }, at));
        let is_new = |rule: &str| new_keys.checks.contains(rule) && !old_keys.checks.contains(rule);
        changes.extend(baseline::compare(&base.tree, &head.tree, is_new)?);
    }
    let reported = changes.iter().map(|change| change.subject.as_str()).collect();
    let (severities, titles) = (Severities::new(old_keys.severities()), Titles::between(&started, &outcome));
    let mut in_files = files::compare(&old, &Context { head: &new, severities, titles }, &reported);
    if !in_files.is_empty() {
        let since_lock = base.lock.as_ref().map(|lock| check_head(Some(lock))).unwrap_or_default();
        answers::add(&mut in_files, &check_head(Some(&started.lock)), &since_lock, &outcome);
    }
    changes.extend(in_files);
    [base, head].iter().filter_map(|end| end.snapshot.as_ref()).try_for_each(Snapshot::require_whole)?;
    changes.extend(files::unjudged(&old, &new));
    Ok(changes)
}

/// The base's `levels` count, so that a pull request cannot let itself in.
fn levelled(mut finding: Finding, base: &Config, is_check: bool, approver: Option<&str>) -> Option<Finding> {
    let level = base.level(&finding.rule, finding.level)?.min(finding.level);
    if let (Some(approver), Level::Error) = (approver, level) {
        finding.message = format!("approved by {approver}: {}", finding.message);
        finding.help = None;
    }
    Some(finding.with_level(if is_check && approver.is_none() { level } else { Level::Warning }))
}

fn append(path: &Path, text: &str) -> Result<(), Error> {
    let file = std::fs::File::options().create(true).append(true).open(path);
    let written = file.and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|error| Error::Usage(format!("cannot write the summary to {}: {error}", path.display())))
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
    fn new(tree: Tree, config: Config, snapshot: Option<Snapshot>) -> Self {
        let lock = tree.file(LOCK_PATH).ok().and_then(|file| Lock::parse_merged(file.text()).ok());
        Self { tree, config, lock, snapshot }
    }

    /// A commit, or else the work tree. A config that git cannot have holds for both ends.
    fn open(workspace: &Workspace, snapshot: Option<Snapshot>) -> Result<Self, Error> {
        let tree = snapshot.clone().map_or_else(|| workspace.tree().clone(), Tree::new);
        let path = workspace.relative(&workspace.root().join(workspace.config_path()));
        let config = match path.filter(|_| snapshot.is_some() && !workspace.is_config_ignored()) {
            Some(path) => crate::config::in_tree(&tree, &path)?,
            None => crate::config::of_workspace(workspace)?,
        };
        Ok(Self::new(tree, config.unwrap_or_default(), snapshot))
    }

    /// Its pairs as they stand, with a lock started on them, and the config that read them. That follows what `later`
    /// does too, if it can, so that newly followed text is not taken for new text.
    fn start(&self, later: &Config) -> (Config, Outcome) {
        let start = |config| check(config, &self.tree, None, &twins_request().starting(Some(Answer::Adopted)));
        let outcome = start(&self.config);
        if let Some(wider) = self.config.also_following(later) {
            let with_more = start(&wider);
            if with_more.pairs.len() == outcome.pairs.len() {
                return (wider.clone(), with_more);
            }
        }
        (self.config.clone(), outcome)
    }
}
