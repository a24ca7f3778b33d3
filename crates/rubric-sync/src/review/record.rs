//! Writes answers. Each holds only for the text that it was given about.

use std::collections::BTreeSet;

use rubric_core::{Error, Finding, LOCK_PATH, Request, Section, Side, Tree, check};

use super::Review;
use super::edit::{self, Proposal};
use super::open::{self, Left, Open};
use crate::plan::Plan;
use crate::project::{Project, twins_request};
use crate::sides::SIDES;

const CHANGED_SINCE: &str = "not recorded, because its text changed during the review";

pub(super) struct Decision {
    /// The finding that it answers.
    pub(super) finding: Finding,
    /// The section as it was shown, with the edit made if there is one.
    pub(super) section: Section,
    pub(super) reply: Reply,
    pub(super) proposal: Option<Proposal>,
}

pub(super) enum Reply {
    Same,
    SameBy { reader: String, why: String },
    Reason(String),
}

impl Decision {
    pub(super) fn about(open: &Open, reply: Reply) -> Self {
        Self { finding: open.finding.clone(), section: open.section.clone(), reply, proposal: None }
    }

    fn add_to(&self, request: Request) -> Request {
        let sections = [&self.section];
        match &self.reply {
            Reply::Same => request.accepting_as_same(&sections),
            Reply::SameBy { reader, why } => request.accepting_as_same_by(&sections, reader, why),
            Reply::Reason(reason) => request.accepting(&sections, reason),
        }
    }
}

/// Makes the edits and records the answers. Nothing is written until all is decided, and the lock is written last.
/// Gives how many findings that settles.
pub(super) fn decisions(review: &Review<'_>, decisions: &[Decision]) -> Result<usize, Error> {
    let workspace = review.workspace()?;
    let _exclusive = workspace.exclusive()?;
    let project = Project::load_to_record(&workspace)?;
    let (tree, edited_paths) = with_edits(&project, decisions);

    let present = check(&project.config, &tree, project.lock.as_ref(), &twins_request());
    let (mut request, mut answered) = (twins_request(), Vec::new());
    for decision in decisions {
        let address = decision.section.address();
        if open::find(&present, address).is_some_and(|(_, now)| has_same_text(now, &decision.section)) {
            request = decision.add_to(request);
            answered.push(&decision.finding);
        } else {
            review.console.note(&format!("{address}: {CHANGED_SINCE}"));
        }
    }
    let outcome = check(&project.config, &tree, project.lock.as_ref(), &request);
    let left = Left::of(&outcome.findings);
    let settled = answered.into_iter().filter(|finding| !left.has(finding)).count();
    if settled == 0 {
        return Ok(settled);
    }
    for path in &edited_paths {
        workspace.write(path, tree.file(path)?.saved())?;
        review.console.note(&format!("wrote {path}"));
    }
    if let Some(text) = project.lock_update(&outcome.lock) {
        workspace.write(LOCK_PATH, &text)?;
    }
    Ok(settled)
}

/// The tree with each edit that still gives the text which the reader approved, and the files that changed.
fn with_edits(project: &Project<'_>, decisions: &[Decision]) -> (Tree, BTreeSet<String>) {
    let (mut tree, mut paths) = (project.tree().clone(), BTreeSet::new());
    for decision in decisions {
        let Some(proposal) = &decision.proposal else { continue };
        if let Ok(edited) = edit::attempt(project, &tree, &decision.finding, proposal)
            && has_same_text(&edited.section, &decision.section)
        {
            tree = edited.tree;
            paths.insert(edited.path);
        }
    }
    (tree, paths)
}

/// Does what `rubric-sync --from SIDE SECTION` does.
pub(super) fn copy(review: &Review<'_>, side: Side, shown: &Section) -> Result<(), Error> {
    let workspace = review.workspace()?;
    let _exclusive = workspace.exclusive()?;
    let project = Project::load_to_record(&workspace)?;
    let present = project.check(&twins_request());
    if !open::find(&present, shown.address()).is_some_and(|(_, now)| has_same_text(now, shown)) {
        review.console.note(&format!("{}: {CHANGED_SINCE}", shown.address()));
        return Ok(());
    }
    let plan = Plan::new(&project, &twins_request().copying_from(side, &[shown]));
    plan.notes.iter().for_each(|note| review.console.note(note));
    for (path, text) in &plan.files {
        workspace.write(path, text)?;
        review.console.note(&format!("wrote {path}"));
    }
    for finding in plan.findings.iter().filter(|finding| finding.place.as_deref() == Some(shown.address())) {
        review.console.note(&format!("not copied: {}", finding.help.as_ref().unwrap_or(&finding.message)));
    }
    Ok(())
}

/// Records the sections whose sides agree again after an edit by hand.
pub(super) fn agreement(review: &Review<'_>) -> Result<(), Error> {
    let workspace = review.workspace()?;
    let _exclusive = workspace.exclusive()?;
    let project = Project::load_to_record(&workspace)?;
    match project.lock_update(&project.check(&twins_request()).lock) {
        Some(text) => workspace.write(LOCK_PATH, &text),
        None => Ok(()),
    }
}

fn has_same_text(first: &Section, second: &Section) -> bool {
    SIDES.iter().all(|&side| first.sentences(side) == second.sentences(side))
}
