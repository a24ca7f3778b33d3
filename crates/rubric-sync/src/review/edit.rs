//! Tries a reader's edits in memory.

use std::collections::HashSet;

use rubric_core::{
    Answer, Delta, FileChange, Finding, Level, Moves, Outcome, Passage, QuotedEdit, Section, Side, check, rules,
    with_edits,
};

use crate::project::{Project, usual_request};
use crate::reader::answer::Edit;

/// An edit of one side of a section.
#[derive(Clone)]
pub(super) struct Proposal {
    pub(super) address: String,
    pub(super) side: Side,
    pub(super) edit: Edit,
}

/// Edits that are made together, none of them on the disk.
pub(super) struct Edited {
    pub(super) changes: Vec<FileChange>,
    /// The section of each, as it then is.
    pub(super) sections: Vec<Section>,
}

/// The files as they are, in which edits are tried.
pub(super) struct Trials<'a> {
    project: &'a Project<'a>,
    before: Outcome,
}

impl<'a> Trials<'a> {
    pub(super) fn new(project: &'a Project<'a>) -> Self {
        Self { project, before: project.check(&usual_request()) }
    }

    /// For each edit its section after it, or why it is not made. One check tries them all, unless one is at fault.
    pub(super) fn each(&self, proposals: &[&Proposal]) -> Vec<Result<Section, String>> {
        match self.together(proposals) {
            Ok(edited) => edited.sections.into_iter().map(Ok).collect(),
            Err(cause) if proposals.len() <= 1 => proposals.iter().map(|_| Err(cause.clone())).collect(),
            Err(_) => proposals.chunks(proposals.len().div_ceil(2)).flat_map(|half| self.each(half)).collect(),
        }
    }

    /// Makes the edits, if each stays inside its section, and a "same" would then settle it and leave no new error.
    pub(super) fn together(&self, proposals: &[&Proposal]) -> Result<Edited, String> {
        let Project { workspace, config, lock } = self.project;
        let old = self.before.by_address();
        let (mut edits, mut passages, mut request) = (Vec::new(), Vec::new(), usual_request());
        for Proposal { address, side, edit } in proposals {
            let (_, section) = old.get(&**address).ok_or("the section is gone")?;
            let passage = section.passage(*side).ok_or("that side lacks the section")?;
            if edit.old == edit.new {
                return Err("it changes nothing".to_owned());
            }
            edits.push(QuotedEdit::new(passage, &edit.old, &edit.new)?);
            passages.push(passage);
            request = request.answering(section, Answer::Same(None));
        }
        let permit = |change: FileChange| workspace.permit(&change).map(|()| change);
        let changes = with_edits(&edits, workspace.tree()).into_iter().map(|change| change.and_then(permit));
        let changes: Vec<_> = changes.collect::<Result<_, _>>().map_err(|error| error.to_string())?;

        let after = check(config, &workspace.tree().with_changes(&changes), lock.as_ref(), &request);
        let new = after.by_address();
        let mut sections = Vec::new();
        for (Proposal { address, side, edit }, passage) in proposals.iter().zip(&passages) {
            let (pair, section) = *new.get(&**address).ok_or("it would break the section")?;
            let wanted = passage.live_source().replacen(&edit.old, &edit.new, 1);
            if section.passage(*side).is_none_or(|now| now.live_source().trim() != wanted.trim()) {
                return Err(BEYOND_SECTION.to_owned());
            }
            if let Some(why) = section.why_not_same() {
                return Err(format!("this would be left: {why}"));
            }
            if !only_follows(old[&**address].1, section, *side, pair.severities()) {
                return Err(NOT_FOLLOWING.to_owned());
            }
            sections.push(section.clone());
        }
        let edited: HashSet<_> = proposals.iter().map(|proposal| (&*proposal.address, proposal.side)).collect();
        let is_intact =
            |old: &Section| new.get(old.address()).is_some_and(|(_, new)| is_kept(old, new, &edited, &passages));
        if old.len() != new.len() || !old.values().all(|(_, old)| is_intact(old)) {
            return Err(BEYOND_SECTION.to_owned());
        }
        match first_new_error(&self.before, &after) {
            Some(finding) => Err(format!("this would be left: {}", finding.message)),
            None => Ok(Edited { changes, sections }),
        }
    }
}

const BEYOND_SECTION: &str = "it would add a heading or hidden text, or change another section";
const NOT_FOLLOWING: &str = "it does not follow each severity and threshold that moved, or it drops another rule";

/// Any edit makes a side count as changed, and that must not be enough to get a severity past. So the edit states each
/// value that the other side gained, loses just those that it lost, and undoes no change of its own side.
fn only_follows(before: &Section, after: &Section, side: Side, severities: &[String]) -> bool {
    let [old, new] = [before, after].map(|section| section.sentences(side).unwrap_or_default());
    let (edit, now) = (Moves::of(&old, &new, severities), after.terms(side, severities).unwrap_or_default());
    let led = before.change(side.other()).map(|it| Moves::of(&it.old, &it.new, severities)).unwrap_or_default();
    // One side may leave out a number's unit or comparison.
    let value = |term: &String| {
        if term.contains(char::is_numeric) { term.matches(char::is_numeric).collect() } else { term.clone() }
    };
    let has = |terms: &[String], term: &String| terms.iter().any(|other| value(other) == value(term));
    let follows = |led: &Delta, edit: &Delta, now: &[String]| {
        led.gained.iter().all(|term| has(now, term))
            && led.lost.iter().all(|term| has(&edit.lost, term) || !has(now, term))
            && edit.lost.iter().all(|term| has(&led.lost, term))
    };
    let keeps_own = before.change(side).is_none_or(|own| own.new.lines().all(|sentence| new.contains(sentence)));
    keeps_own
        && follows(&led.severities, &edit.severities, &now.severities)
        && follows(&led.thresholds, &edit.thresholds, &now.thresholds)
        && (edit.duties.lost.is_empty() || !led.duties.lost.is_empty())
}

/// One item of a composer may belong to several sections, so those that overlap an edited one may change with it.
fn is_kept(old: &Section, new: &Section, edited: &HashSet<(&str, Side)>, passages: &[&Passage]) -> bool {
    if new.title() != old.title() {
        return false;
    }
    Side::BOTH.into_iter().all(|side| {
        edited.contains(&(old.address(), side))
            || old.passage(side).map(Passage::live_source) == new.passage(side).map(Passage::live_source)
            || old.passage(side).is_some_and(|own| passages.iter().any(|passage| passage.overlaps(own)))
    })
}

/// An error that was not there before, such as a broken pin.
fn first_new_error<'a>(before: &Outcome, after: &'a Outcome) -> Option<&'a Finding> {
    let known: HashSet<_> = before.findings.iter().map(identity).collect();
    let is_new = |finding: &&Finding| finding.rule != rules::LOCK_STALE && !known.contains(&identity(finding));
    after.findings.iter().filter(|finding| finding.level == Level::Error).find(is_new)
}

/// What stays the same in a finding when lines move.
fn identity(finding: &Finding) -> (&str, &str, Option<&str>) {
    (&finding.rule, &finding.location.path, finding.place.as_deref())
}
