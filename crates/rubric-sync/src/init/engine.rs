//! All that `init` asks of the check.

use std::collections::{BTreeSet, HashSet};

use rubric_core::{
    Answer, Checked, Config, Finding, Level, Lock, Mode, Pair, Passage, Request, Section, Side, Tree, check, rules,
};

use super::entry::Entry;
use crate::FailingRules;
use crate::project::{Project, twins_request, usual_request};

/// A started lock, and what a check with it finds.
pub(super) struct Start {
    pub(super) lock: Lock,
    pub(super) findings: Vec<Finding>,
    pub(super) checked: Checked,
    /// The twin of each pair in which a difference may have been accepted.
    differing: Vec<String>,
}

/// Records the entries that have no records, and with `accept` their differences too.
pub(super) fn start(project: &Project<'_>, tree: &Tree, accept: bool) -> Start {
    let request = usual_request().starting(accept.then_some(Answer::Adopted));
    let mut outcome = check(&project.config, tree, project.lock.as_ref(), &request);
    let checked = Checked::of(&outcome, &project.config, tree);
    // This lock is about to be written.
    outcome.findings.retain(|finding| finding.rule != rules::LOCK_STALE);
    let may_differ = |pair: &&Pair| pair.mode() != Mode::Mirror || pair.sections().iter().any(Section::is_unreviewed);
    let differing = outcome.pairs.iter().filter(may_differ).map(|pair| pair.passage(Side::Twin).path().to_owned());
    Start { differing: differing.collect(), lock: outcome.lock, findings: outcome.findings, checked }
}

/// What is found between the twins if nothing is accepted.
pub(super) fn differences(project: &Project<'_>, tree: &Tree, start: &Start) -> Vec<Finding> {
    let request = twins_request().starting(None).about_files(start.differing.clone());
    check(&project.config, tree, project.lock.as_ref(), &request).findings
}

/// The ids of the pins and pinned rules that a built-in pack brings, and that do not hold.
pub(super) fn failing_pack_pins(project: &Project<'_>, tree: &Tree, failing_rules: FailingRules) -> BTreeSet<String> {
    let own = Config::load(tree, &project.workspace.config_path()).ok().flatten().unwrap_or_default();
    let mut ids: BTreeSet<_> = project.config.pins().iter().map(|pin| pin.id().to_owned()).collect();
    ids.retain(|id| own.pins().iter().all(|pin| pin.id() != id));
    // One at a time, since a finding for a place that is gone does not carry the id of its pin.
    ids.retain(|id| {
        let request = Request::default().without_twins().only_pins([id.clone()]);
        check(&project.config, tree, None, &request).findings.iter().any(|finding| finding.level == Level::Error)
    });
    // A rule that the linter cannot read is for the linter to report.
    ids.extend(failing_rules(tree, &own).unwrap_or_default());
    ids
}

/// The files that are a side of some pair.
pub(super) fn guarded_files(config: &Config, tree: &Tree) -> HashSet<String> {
    let pairs = check(config, tree, None, &twins_request()).pairs;
    let sides = pairs.iter().flat_map(|pair| [pair.passage(Side::Primary), pair.passage(Side::Twin)]);
    sides.map(|side| tree.real_path(side.path())).collect()
}

/// The pair of an entry as the check reads it, unless one of its places leads nowhere.
pub(super) fn trial(entry: &Entry, tree: &Tree) -> Option<Pair> {
    let config = Config::parse(&format!("version = 2\nextends = []\n{entry}"), "trial").ok()?;
    let mut outcome = check(&config, tree, None, &twins_request());
    let faults = [rules::PLACE_NOT_FOUND, rules::PLACE_AMBIGUOUS];
    if outcome.findings.iter().any(|finding| faults.contains(&&*finding.rule)) { None } else { outcome.pairs.pop() }
}

/// The sections of a composer's primary that an item could name, each with its title and the twin's items.
pub(super) fn listed(pair: &Pair) -> Vec<Listed> {
    let compared = pair.sections().iter().filter(|it| !it.is_own_text() && !it.title().starts_with("skill:"));
    let listed = compared.filter_map(|section| {
        let (primary, items) = (section.passage(Side::Primary)?.clone(), section.passage(Side::Twin).cloned());
        Some(Listed { title: section.title().to_owned(), primary, items })
    });
    listed.collect()
}

pub(super) struct Listed {
    pub(super) title: String,
    pub(super) primary: Passage,
    pub(super) items: Option<Passage>,
}
