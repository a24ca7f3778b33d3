//! Which sections drifted in the range, and how each drift was answered.
//!
//! The gate itself says what is drift: it judges the later texts against records of the earlier ones.

use std::collections::{HashMap, HashSet};

use super::pairs::twins_only;
use super::{Difference, Revision};
use crate::check::check;
use crate::finding::Finding;
use crate::lock::{Lock, PairRecords, Same};
use crate::outcome::Outcome;
use crate::place::Place;
use crate::rules;
use crate::twins::{Pair, Request, Section, State};

/// What the range says about the two sides of one section.
#[derive(Debug, Clone)]
pub(super) enum Answer {
    /// The sides did not move apart.
    NotNeeded,
    Reason(String),
    Same(Same),
    /// It drifted, and the gate still reports that.
    Open,
    /// It drifted, and the lock was made anew or `init --accept` was run.
    Hidden,
}

pub(super) struct Answers<'a> {
    /// The later texts against the earlier texts.
    since_texts: Drifts,
    /// The later texts against the earlier lock, which differs where drift had been committed.
    since_lock: Option<Drifts>,
    /// The records of the earlier texts, and of the later lock, by the later places.
    old_records: HashMap<(Place, Place), PairRecords>,
    new_records: HashMap<(&'a Place, &'a Place), &'a PairRecords>,
    /// For each record that has one, by its pair's places and its title: the answer `--same`.
    same: HashMap<(&'a Place, &'a Place, &'a str), &'a Same>,
    /// For own text, by the same key: why its stakes last moved.
    change_reasons: HashMap<(&'a Place, &'a Place, &'a str), &'a str>,
    /// The findings about lists and tags that are new in the range, and open, by their file.
    open_labels: HashMap<&'a str, Vec<&'a Finding>>,
}

/// What the gate reports against one set of records.
struct Drifts {
    addresses: HashSet<String>,
    by_address: HashMap<String, Finding>,
    messages: HashSet<String>,
}

impl<'a> Answers<'a> {
    /// `of_texts` has records of the earlier texts, and `lineage` each earlier pair with the later one.
    pub(super) fn new(
        of_texts: &Lock,
        committed: Option<&Lock>,
        after: Revision<'_>,
        new: &'a Outcome,
        lineage: &[(&Pair, &Pair)],
    ) -> Self {
        let of_texts = at_new_places(of_texts, lineage);
        let since_texts = Drifts::since(&of_texts, after);
        let since_lock = committed.map(|lock| Drifts::since(&at_new_places(lock, lineage), after));
        let (mut new_records, mut same, mut change_reasons) = (HashMap::new(), HashMap::new(), HashMap::new());
        for records in &new.lock.pairs {
            let (primary, twin) = (&records.primary, &records.twin);
            new_records.insert((primary, twin), records);
            for record in &records.bars {
                same.extend(record.same.as_ref().map(|answer| ((primary, twin, record.title.as_str()), answer)));
            }
            for record in &records.own {
                let reason = record.change_reason.as_deref();
                change_reasons.extend(reason.map(|reason| ((primary, twin, record.title.as_str()), reason)));
            }
        }
        let mut open_labels: HashMap<&str, Vec<&Finding>> = HashMap::new();
        for finding in
            new.findings.iter().filter(|finding| [rules::TWIN_LIST, rules::TWIN_TAGS].contains(&&*finding.rule))
        {
            if since_texts.messages.contains(&finding.message) {
                open_labels.entry(&finding.location.path).or_default().push(finding);
            }
        }
        let old_records = of_texts.pairs.into_iter().map(|pair| ((pair.primary.clone(), pair.twin.clone()), pair));
        let old_records = old_records.collect();
        Self { since_texts, since_lock, old_records, new_records, same, change_reasons, open_labels }
    }

    pub(super) fn to(&self, pair: &Pair, section: &Section) -> Answer {
        let since_texts = self.since_texts.addresses.contains(section.address());
        let since_lock = self.since_lock.as_ref().map(|drifts| drifts.addresses.contains(section.address()));
        // An edit that fixes committed drift moves away from the earlier text, but not from the earlier lock.
        let has_drifted = since_texts && since_lock != Some(false);
        if !has_drifted && since_lock != Some(true) {
            return Answer::NotNeeded;
        }
        match self.recorded_answer(pair, section) {
            Answer::Open | Answer::Hidden if !has_drifted => Answer::NotNeeded,
            answer => answer,
        }
    }

    /// Whether the range only took back drift that had been committed.
    pub(super) fn is_restored(&self, section: &Section) -> bool {
        let is_as_locked = self.since_lock.as_ref().is_some_and(|drifts| !drifts.addresses.contains(section.address()));
        is_as_locked && self.since_texts.addresses.contains(section.address())
    }

    fn recorded_answer(&self, pair: &Pair, section: &Section) -> Answer {
        let (primary, twin) = (&pair.files.primary, &pair.files.twin);
        if matches!(section.state, State::Drifted(_)) {
            return Answer::Open;
        }
        if let Some(same) = self.same.get(&(primary, twin, section.key.as_str())) {
            return Answer::Same((*same).clone());
        }
        // For own text, the reason why it is on one side does not say why it changed.
        let own_change = self.finding(section).filter(|finding| finding.rule == rules::TWIN_BAR);
        if let (None, Some(finding)) = (section.halves(), own_change) {
            return match self.change_reasons.get(&(primary, twin, section.title())) {
                Some(reason) => Answer::Reason((*reason).to_owned()),
                None if finding.needs_reason().is_none() => Answer::Same(Same::default()),
                None => Answer::Hidden,
            };
        }
        own_reason(section).map_or(Answer::Hidden, |reason| Answer::Reason(reason.to_owned()))
    }

    /// What the gate reported, or would have, before the section was answered.
    pub(super) fn finding(&self, section: &Section) -> Option<&Finding> {
        let mut all = self.since_lock.iter().chain([&self.since_texts]);
        all.find_map(|drifts| drifts.by_address.get(section.address()))
    }

    /// The tags, list entries, quoted titles and order in which the sides have come to differ.
    pub(super) fn about_labels(&self, pair: &Pair) -> Vec<Difference> {
        let subject = format!("@{}", pair.name());
        let (primary, twin) = pair.files.paths();
        let mut differences = Vec::new();
        for finding in [primary, twin].iter().filter_map(|path| self.open_labels.get(path)).flatten() {
            let difference = Difference::new(&subject, &finding.message, finding.location.clone());
            differences.push(difference.unanswered());
        }
        let places = (pair.files.primary.clone(), pair.files.twin.clone());
        let (Some(old), Some(new)) = (self.old_records.get(&places), self.new_records.get(&(&places.0, &places.1)))
        else {
            return differences;
        };
        let location = pair.passage(crate::sides::Side::Twin).location();
        let known: HashSet<_> = old.kept.iter().map(|kept| &kept.label).collect();
        for kept in new.kept.iter().filter(|kept| !known.contains(&kept.label)) {
            // Only `init --accept` keeps a label in the lock. A reason of one's own goes into `except`.
            let description = format!("the sides now differ in \"{}\", and the lock gives no reason", kept.label);
            differences.push(Difference::new(&subject, description, location.clone()).unanswered());
        }
        if let (None, Some(reason)) = (&old.order_reason, &new.order_reason) {
            let description = format!("the twin now has another order (accepted: {reason})");
            differences.push(Difference::new(subject, description, location));
        }
        differences
    }
}

/// The reason for which a section's sides differ, if someone gave one.
pub(super) fn own_reason(section: &Section) -> Option<&str> {
    match &section.state {
        State::Accepted(reason) | State::Excepted(reason) if reason != Request::ADOPTION_REASON => Some(reason),
        _ => None,
    }
}

/// The records of the earlier pairs, under the places that those pairs have now.
fn at_new_places(lock: &Lock, lineage: &[(&Pair, &Pair)]) -> Lock {
    let heirs: HashMap<_, _> = lineage.iter().map(|(old, new)| ((&old.files.primary, &old.files.twin), new)).collect();
    let mut moved = lock.clone();
    for (records, earlier) in moved.pairs.iter_mut().zip(&lock.pairs) {
        if let Some(heir) = heirs.get(&(&earlier.primary, &earlier.twin)) {
            (records.primary, records.twin) = (heir.files.primary.clone(), heir.files.twin.clone());
        }
    }
    moved
}

impl Drifts {
    fn since(records: &Lock, after: Revision<'_>) -> Self {
        let outcome = check(after.config, after.tree, Some(records), &twins_only());
        let sections = outcome.pairs.iter().flat_map(|pair| &pair.sections);
        let drifted = sections.filter(|section| matches!(section.state, State::Drifted(_)));
        let addresses = drifted.map(|section| section.address.clone()).collect();
        let messages = outcome.findings.iter().map(|finding| finding.message.clone()).collect();
        let by_address = outcome.findings.into_iter().filter_map(|finding| Some((finding.place.clone()?, finding)));
        Self { addresses, by_address: by_address.collect(), messages }
    }
}
