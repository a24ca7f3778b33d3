//! `rubric-sync review`: goes through the open findings, with a person or with a reader.

mod by_person;
mod by_reader;
mod card;
mod edit;
mod editor;
mod open;
mod record;
mod whole;

use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;

use rubric_core::{Error, Finding, Level, Lock, Place, Workspace, check};

use crate::console::Console;
use crate::project::{Project, twins_request, usual_request};
use crate::reader::ReaderArgs;
use card::Card;

/// Off a terminal a sentence stays on one line, where a search finds it.
const UNWRAPPED: usize = usize::MAX / 2;

#[derive(clap::Args)]
pub(crate) struct ReviewArgs {
    /// Only these: each as `@twins > title`, or as a place in either file
    #[arg(value_name = "SECTION")]
    sections: Vec<Place>,
    #[command(flatten)]
    reader: ReaderArgs,
    /// Let the reader edit the side that is out of date; an edit is kept only if it then answers "same"
    #[arg(long, requires = "with")]
    write: bool,
    /// Ask the reader about whole sections that are in step, and write nothing
    #[arg(long, requires = "with", conflicts_with = "write")]
    all: bool,
    /// Go through the differences that `init --accept` took unseen, in place of the findings
    #[arg(long, conflicts_with_all = ["write", "all"])]
    backlog: bool,
}

/// What each part of a review works with.
struct Review<'a> {
    root: &'a Path,
    config: Option<&'a Path>,
    /// The sections that the command names. None means all.
    places: &'a [Place],
    is_backlog: bool,
    console: Console,
}

impl Review<'_> {
    /// The files as they are now. A review takes minutes, and others may write in that time.
    fn workspace(&self) -> Result<Workspace, Error> {
        Workspace::open(Some(self.root), self.config)
    }
}

pub(crate) fn run(
    workspace: &Workspace,
    config: Option<&Path>,
    arguments: &ReviewArgs,
    console: Console,
) -> Result<ExitCode, Error> {
    let review =
        Review { root: workspace.root(), config, places: &arguments.sections, is_backlog: arguments.backlog, console };
    let project = Project::load_to_record(workspace)?;
    let mut findings = Vec::new();
    match arguments.reader.reader()? {
        Some(reader) if arguments.all => findings = whole::ask(&review, &project, &reader)?,
        Some(reader) => by_reader::run(&review, &project, &reader, arguments.write)?,
        None if has_person(console) => by_person::run(&review, &project)?,
        None => print_cards(&review, &project)?,
    }
    let workspace = review.workspace()?;
    let project = Project::load_to_record(&workspace)?;
    findings.extend(project.check(&usual_request()).findings);
    if arguments.backlog && review.places.is_empty() {
        findings.extend(unreviewed_labels(&project, &findings));
    }
    Ok(console.report(findings, project.tree()))
}

/// A tag, list entry or quoted title of the backlog is no section, and takes no answer. So each is a warning.
fn unreviewed_labels(project: &Project<'_>, known: &[Finding]) -> Vec<Finding> {
    let lock = project.lock.as_ref().map(Lock::with_labels_reopened);
    let mut findings = check(&project.config, project.tree(), lock.as_ref(), &twins_request()).findings;
    findings.retain(|finding| !known.contains(finding));
    let help = "correct it by hand, or give it a reason in `except`";
    findings.into_iter().map(|finding| finding.with_level(Level::Warning).with_help(help)).collect()
}

fn has_person(console: Console) -> bool {
    std::io::stdin().is_terminal() && std::io::stdout().is_terminal() && !console.format.uses_stdout()
}

fn print_cards(review: &Review<'_>, project: &Project<'_>) -> Result<(), Error> {
    let all = open::sections(review, project, review.places)?;
    for (index, open) in all.iter().enumerate() {
        let card = Card { open, number: index + 1, total: all.len(), is_whole: false };
        review.console.text(&format!("{}\n", card.render(UNWRAPPED)))?;
    }
    Ok(())
}
