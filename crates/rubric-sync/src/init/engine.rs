//! All that `init` asks of the check.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use rubric_core::{Config, Finding, Level, Lock, Pair, Request, Side, Tree, check, rules};

use super::entry::Entry;
use crate::project::{Project, twins_request, usual_request};

/// A started lock, and what a check with it finds.
pub(super) struct Start {
    pub(super) lock: Lock,
    pub(super) findings: Vec<Finding>,
    /// How many differences were accepted.
    pub(super) accepted: usize,
}

/// What does not hold yet, and only the config can excuse.
pub(super) struct Excuses {
    /// The ids of packs' pins.
    pub(super) pins: BTreeSet<String>,
    /// For each entry by name, keys for its `except`.
    pub(super) except: BTreeMap<String, Vec<String>>,
}

impl Excuses {
    pub(super) fn is_empty(&self) -> bool {
        self.pins.is_empty() && self.except.is_empty()
    }
}

/// Records the entries that have no records, and with `accept` their differences too.
pub(super) fn start(project: &Project<'_>, tree: &Tree, accept: bool) -> Start {
    let outcome = check(&project.config, tree, project.lock.as_ref(), &starting(accept));
    let mut findings = check(&project.config, tree, Some(&outcome.lock), &usual_request()).findings;
    findings.extend(outcome.findings.into_iter().filter(|finding| !accept && finding.level == Level::Warning));
    Start { lock: outcome.lock, findings, accepted: outcome.accepted.len() }
}

pub(super) fn excuses(project: &Project<'_>, tree: &Tree) -> Excuses {
    let (config, lock) = (&project.config, project.lock.as_ref());
    let own = Config::load(tree, &project.workspace.config_path()).ok().flatten().unwrap_or_default();
    let mut pins: BTreeSet<_> = config.pins().iter().map(|pin| pin.id().to_owned()).collect();
    pins.retain(|id| own.pins().iter().all(|pin| pin.id() != id));
    // One at a time, since a finding for a place that is gone does not carry the id of its pin.
    pins.retain(|id| {
        let findings = check(config, tree, lock, &Request::default().without_twins().only_pins([id.clone()])).findings;
        findings.iter().any(|finding| finding.level == Level::Error)
    });
    Excuses { pins, except: check(config, tree, lock, &starting(true)).excusable }
}

fn starting(accept: bool) -> Request {
    twins_request().starting(accept.then_some(rubric_core::Answer::Adopted))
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
    let listed = pair.sections().iter().filter_map(|section| {
        let (primary, items) = (section.passage(Side::Primary)?.clone(), section.passage(Side::Twin).cloned());
        Some(Listed { title: section.title().to_owned(), primary, items })
    });
    listed.collect()
}

pub(super) struct Listed {
    pub(super) title: String,
    pub(super) primary: rubric_core::Passage,
    pub(super) items: Option<rubric_core::Passage>,
}
