//! Tries a reader's edit in memory.

use std::collections::HashSet;

use rubric_core::{Finding, Level, Outcome, Pair, Passage, Section, Side, Tree, check, rules};

use super::open;
use crate::project::{Project, twins_request, usual_request};
use crate::reader::answer::Edit;

/// An edit of one side of a section.
#[derive(Clone)]
pub(super) struct Proposal {
    pub(super) side: Side,
    pub(super) edit: Edit,
}

/// The files with an edit made, none of it on the disk.
pub(super) struct Edited {
    pub(super) tree: Tree,
    pub(super) path: String,
    pub(super) pair: Pair,
    pub(super) section: Section,
}

/// Makes the edit, if it stays inside its section, and if a "same" would then settle the section and leave no new error.
pub(super) fn attempt(
    project: &Project<'_>,
    tree: &Tree,
    finding: &Finding,
    proposal: &Proposal,
) -> Result<Edited, String> {
    let Proposal { side, edit } = proposal;
    let address = finding.place.as_deref().unwrap_or_default();
    let before = check(&project.config, tree, project.lock.as_ref(), &usual_request());
    let (pair, section) = open::find(&before, address).ok_or("the section is gone")?;
    let passage = section.passage(*side).ok_or("that side lacks the section")?;
    if edit.old == edit.new {
        return Err("it changes nothing".to_owned());
    }
    let (path, saved) = passage.file_with(&edit.old, &edit.new).map_err(|error| error.to_string())?;
    if project.workspace.is_read_only(&path) {
        return Err(format!("{path} is read-only"));
    }
    let tree = tree.with_file(&path, saved);

    let after = check(&project.config, &tree, project.lock.as_ref(), &twins_request());
    let (new_pair, new_section) = open::find(&after, address).ok_or("it would break the section")?;
    let wanted = passage.live_source().replacen(&edit.old, &edit.new, 1);
    let reads_as_meant = new_section.passage(*side).is_some_and(|new| new.live_source().trim() == wanted.trim());
    if !reads_as_meant || !keeps_other_sections(pair, new_pair, *side, passage) {
        return Err("it would add a heading or hidden text, or change another section".to_owned());
    }

    let answered =
        check(&project.config, &tree, project.lock.as_ref(), &usual_request().accepting_as_same(&[new_section]));
    if let Some(finding) = first_new_error(&before, &answered, address) {
        return Err(format!("this would be left: {}", finding.needs_reason().unwrap_or(&finding.message)));
    }
    // Any edit at all makes a side count as changed, and that must not be enough to get a severity past.
    if !pair.has_values_in_step(finding, section, new_section) {
        return Err("it does not follow each severity and threshold that moved, or it drops another rule".to_owned());
    }
    Ok(Edited { path, pair: new_pair.clone(), section: new_section.clone(), tree })
}

/// One item of a composer may belong to several sections, so those that overlap the edited one may change with it.
fn keeps_other_sections(before: &Pair, after: &Pair, side: Side, edited: &Passage) -> bool {
    if before.sections().len() != after.sections().len() {
        return false;
    }
    before.sections().iter().zip(after.sections()).all(|(old, new)| {
        let is_edited = old.passage(side).is_some_and(|passage| passage.overlaps(edited));
        let has_same_text = old.passage(side).map(Passage::live_source) == new.passage(side).map(Passage::live_source);
        old.title() == new.title() && (is_edited || has_same_text)
    })
}

/// An error of the section itself, or one that was not there before, such as a broken pin.
fn first_new_error<'a>(before: &Outcome, after: &'a Outcome, address: &str) -> Option<&'a Finding> {
    let known: HashSet<_> = before.findings.iter().map(identity).collect();
    let mut errors =
        after.findings.iter().filter(|finding| finding.level == Level::Error && finding.rule != rules::LOCK_STALE);
    errors.find(|finding| {
        let is_own = finding.rule == rules::TWIN_BAR && finding.place.as_deref() == Some(address);
        is_own || !known.contains(&identity(finding))
    })
}

/// What stays the same in a finding when lines move.
fn identity(finding: &Finding) -> (&str, &str, Option<&str>) {
    (&finding.rule, &finding.location.path, finding.place.as_deref())
}
