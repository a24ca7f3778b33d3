//! Writes answers. Each holds only for the text that it was given about.

use rubric_core::{Answer, Error, Section, Side, check};

use super::Review;
use super::edit::{Proposal, Trials};
use crate::plan::Plan;
use crate::project::{Project, twins_request};

const CHANGED_SINCE: &str = "not recorded, because its text changed during the review";

pub(super) struct Decision {
    /// The section as it was shown, with the edit made if there is one.
    pub(super) section: Section,
    pub(super) answer: Answer,
    pub(super) proposal: Option<Proposal>,
}

/// Makes the edits and records the answers. Nothing is written until all is decided, and the lock is written last.
/// Gives how many sections that settles.
pub(super) fn decisions(review: &Review<'_>, decisions: &[Decision]) -> Result<usize, Error> {
    let workspace = review.workspace()?;
    let _exclusive = workspace.exclusive()?;
    let project = Project::load_to_record(&workspace)?;
    let changes = edits(&project, decisions);
    let tree = project.tree().with_changes(&changes);

    let present = check(&project.config, &tree, project.lock.as_ref(), &twins_request());
    let sections = present.by_address();
    let (mut request, mut settled) = (twins_request(), 0);
    for Decision { section: shown, answer, .. } in decisions {
        match sections.get(shown.address()).filter(|(_, now)| has_same_text(now, shown)) {
            Some((_, now)) if now.why_not_same().is_none() || !matches!(answer, Answer::Same(_)) => {
                request = request.answering(now, answer.clone());
                settled += 1;
            }
            _ => review.console.note(&format!("{}: {CHANGED_SINCE}", shown.address())),
        }
    }
    if settled > 0 {
        let answered = check(&project.config, &tree, project.lock.as_ref(), &request);
        project.record(changes, &answered.lock, review.console)?;
    }
    Ok(settled)
}

/// The changes for each edit that still gives the text which the reader approved.
fn edits(project: &Project<'_>, decisions: &[Decision]) -> Vec<rubric_core::FileChange> {
    let (proposals, approved): (Vec<_>, Vec<_>) =
        decisions.iter().filter_map(|it| Some((it.proposal.as_ref()?, &it.section))).unzip();
    if proposals.is_empty() {
        return Vec::new();
    }
    let trials = Trials::new(project);
    let tried = trials.each(&proposals).into_iter().zip(approved).zip(proposals);
    let valid = tried.filter(|((now, approved), _)| now.as_ref().is_ok_and(|now| has_same_text(now, approved)));
    trials.together(&Vec::from_iter(valid.map(|(_, proposal)| proposal))).map(|it| it.changes).unwrap_or_default()
}

/// Does what `rubric-sync --from SIDE SECTION` does.
pub(super) fn copy(review: &Review<'_>, side: Side, shown: &Section) -> Result<(), Error> {
    let workspace = review.workspace()?;
    let _exclusive = workspace.exclusive()?;
    let project = Project::load_to_record(&workspace)?;
    let present = project.check(&twins_request());
    if !present.by_address().get(shown.address()).is_some_and(|(_, now)| has_same_text(now, shown)) {
        review.console.note(&format!("{}: {CHANGED_SINCE}", shown.address()));
        return Ok(());
    }
    let plan = Plan::new(&project, &twins_request().copying_from(side, &[shown]));
    for note in &plan.notes {
        review.console.note(note);
    }
    let plan = plan.write(&workspace, |change| review.console.written(change))?;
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
    project.record(Vec::new(), &project.check(&twins_request()).lock, review.console)
}

fn has_same_text(first: &Section, second: &Section) -> bool {
    Side::BOTH.into_iter().all(|side| first.sentences(side) == second.sentences(side))
}
