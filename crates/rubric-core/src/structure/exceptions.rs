//! What excuses a difference of structure: the `except` table of an entry, and what `init --accept` kept in the lock.

use std::collections::HashSet;

use crate::config::{Keyed, Twins};
use crate::finding::Finding;
use crate::lock::{Answer, KeptLabel, PairRecords};
use crate::pair::{Files, Fitting, Pair, Section, best_fit};
use crate::rules;
use crate::sides::Side;

pub(crate) struct Exceptions<'a> {
    entry: &'a Twins,
    /// For each key of `except`, of `pair` and of `loose`.
    is_used: Vec<bool>,
    is_paired: Vec<bool>,
    is_loosening: Vec<bool>,
    ambiguous: Vec<Finding>,
    kept: Kept,
}

/// The tags, list entries and quoted titles of one pair that the lock excuses.
#[derive(Default)]
struct Kept {
    recorded: Vec<KeptLabel>,
    /// Those that are still needed, and those that this run adds.
    next: Vec<KeptLabel>,
    /// The answer for each label that nothing excuses.
    answer_for_all: Option<Answer>,
}

/// A key of `except` or `pair` that has no effect.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct StaleKey {
    pub(crate) config_path: String,
    /// The name of its `[[twins]]` entry.
    pub twins: String,
    /// `except` or `pair`.
    pub table: &'static str,
    /// The key in that table.
    pub key: String,
}

impl<'a> Exceptions<'a> {
    pub(crate) fn new(entry: &'a Twins) -> Self {
        Self {
            entry,
            is_used: vec![false; entry.except.len()],
            is_paired: vec![false; entry.pair.len()],
            is_loosening: vec![false; entry.loose.len()],
            ambiguous: Vec::new(),
            kept: Kept::default(),
        }
    }

    /// For each section of a pair, why `except` lets it be on one side only.
    pub(crate) fn start_pair(
        &mut self,
        pair: &Pair,
        records: Option<&PairRecords>,
        answer_for_all: Option<&Answer>,
    ) -> Vec<Option<String>> {
        let recorded = records.map(|records| records.labels.clone()).unwrap_or_default();
        self.kept = Kept { recorded, next: Vec::new(), answer_for_all: answer_for_all.cloned() };
        self.note_names(pair);
        if Side::BOTH.into_iter().any(|side| pair.hidden_title(side).is_some()) {
            self.give_benefit_of_doubt(&pair.files);
        }
        let mut excuses = vec![None; pair.sections.len()];
        for side in Side::BOTH {
            let is_lone = |(_, section): &(usize, &Section)| {
                section.half(side).is_some() && section.holder().is_some() && !section.is_own_text()
            };
            let lone: Vec<_> = pair.sections.iter().enumerate().filter(is_lone).collect();
            let own_title = |section: &Section| {
                section.base(side).filter(|_| section.base(side.other()).is_none()).map(|base| base.title.clone())
            };
            let claimed: HashSet<_> =
                lone.iter().filter(|(_, it)| own_title(it).is_some()).map(|(_, it)| it.title()).collect();
            let reasons = self.excuse_by_config(pair, &Vec::from_iter(lone.iter().map(|(_, section)| section.title())));
            for ((index, section), reason) in lone.into_iter().zip(reasons) {
                // A key is for the section that it was recorded for, under a new title too, and not for a later namesake.
                let reason = match own_title(section) {
                    Some(title) => {
                        reason.or_else(|| self.keys_for(pair, &title).next().map(|key| &*self.entry.except[key].value))
                    }
                    None => reason.filter(|_| !claimed.contains(section.title())),
                };
                excuses[index] = reason.map(str::to_owned);
            }
        }
        excuses
    }

    /// The labels that the lock must hold from now on.
    pub(crate) fn finish_pair(
        &mut self,
        pair: &Pair,
        accepted: &mut Vec<String>,
        stale: &mut Vec<String>,
    ) -> Vec<KeptLabel> {
        let Kept { recorded, mut next, .. } = std::mem::take(&mut self.kept);
        next.sort_by(|first, second| first.label.cmp(&second.label));
        next.dedup_by(|first, second| first.label == second.label);
        let added = next.iter().filter(|kept| !recorded.contains(kept));
        accepted.extend(added.map(|added| format!("@{}: the difference in \"{}\"", pair.name(), added.label)));
        if next.len() != recorded.len() || next.iter().any(|kept| !recorded.contains(kept)) {
            stale.push(format!("the exceptions of @{}", pair.name()));
        }
        next
    }

    /// For each tag, list entry or quoted title, whether the config or the lock excuses it.
    pub(super) fn excuse(&mut self, pair: &Pair, labels: &[&str]) -> Vec<bool> {
        let by_config = self.excuse_by_config(pair, labels);
        labels.iter().zip(by_config).map(|(label, reason)| reason.is_some() || self.kept.excuse(label)).collect()
    }

    /// For each label, the reason that `except` gives. A key excuses only the label that it fits best.
    fn excuse_by_config(&mut self, pair: &Pair, labels: &[&str]) -> Vec<Option<&'a str>> {
        let mut reasons = vec![None; labels.len()];
        let entry = self.entry;
        for (index, exception) in entry.except.iter().enumerate() {
            let Some(fitting) = Fitting::of(exception, &pair.files, labels) else { continue };
            self.is_used[index] = true;
            if let Some(rival) = fitting.rival {
                let (key, first) = (&exception.key, labels[fitting.labels[0]]);
                let message = format!("the exception `{key}` fits both \"{first}\" and \"{}\"", labels[rival]);
                let finding = Finding::new(rules::PLACE_AMBIGUOUS, exception.origin.clone(), message);
                self.ambiguous.push(finding.with_help("write out the title that it is meant for"));
                continue;
            }
            for label in fitting.labels {
                reasons[label] = Some(exception.value.as_str());
            }
        }
        reasons
    }

    fn keys_for<'s>(&self, pair: &'s Pair, title: &'s str) -> impl Iterator<Item = usize> + use<'a, 's> {
        let keys = &self.entry.except;
        (0..keys.len()).filter(move |&key| Fitting::of(&keys[key], &pair.files, &[title]).is_some())
    }

    /// An excepted section that is now on both sides keeps its key until the sides agree.
    pub(crate) fn keep_keys_for(&mut self, pair: &Pair, title: &str) {
        self.keys_for(pair, title).for_each(|key| self.is_used[key] = true);
    }

    /// Notes the keys of `pair` and `loose` that still name a section.
    fn note_names(&mut self, pair: &Pair) {
        let halves = |side| pair.sections.iter().filter_map(move |section| section.half(side));
        for (given, is_paired) in self.entry.pair.iter().zip(&mut self.is_paired) {
            *is_paired |=
                best_fit(&given.key, halves(Side::Primary)).or(best_fit(&given.value, halves(Side::Twin))).is_some();
        }
        for (key, is_loosening) in self.entry.loose.iter().zip(&mut self.is_loosening) {
            *is_loosening |=
                Fitting::of(key, &pair.files, &Vec::from_iter(pair.sections.iter().map(Section::title))).is_some();
        }
    }

    /// A pair that was not judged, or not in full, may have needed any key that applies to it.
    pub(crate) fn give_benefit_of_doubt(&mut self, files: &Files) {
        self.is_paired.fill(true);
        self.is_loosening.fill(true);
        for (index, exception) in self.entry.except.iter().enumerate() {
            self.is_used[index] |= exception.title_for(files.member()).is_some();
        }
        self.kept.next.extend(self.kept.recorded.iter().cloned());
    }

    pub(crate) fn stale_keys(&self) -> Vec<StaleKey> {
        let mut keys = Vec::new();
        for (table, keyed) in self.stale() {
            let (config_path, twins) = (keyed.origin.path.clone(), self.entry.name().to_owned());
            keys.push(StaleKey { config_path, twins, table, key: keyed.key.clone() });
        }
        keys
    }

    pub(crate) fn findings(mut self) -> Vec<Finding> {
        let mut findings = std::mem::take(&mut self.ambiguous);
        for (table, keyed) in self.stale() {
            let effect = if table == "pair" { "names no section" } else { "excuses nothing" };
            let message = format!("`{}` in `{table}` of the twins `{}` {effect}", keyed.key, self.entry.name());
            let finding = Finding::new(rules::STALE_EXCEPTION, keyed.origin.clone(), message);
            findings.push(finding.with_help("run `rubric-sync` to delete it, or correct its title"));
        }
        for (key, _) in self.entry.loose.iter().zip(&self.is_loosening).filter(|(_, is_loosening)| !**is_loosening) {
            let message = format!("`{}` in `loose` of the twins `{}` names no section", key.key, self.entry.name());
            findings.push(
                Finding::new(rules::STALE_EXCEPTION, key.origin.clone(), message)
                    .with_help("delete it, or correct its title"),
            );
        }
        findings
    }

    fn stale(&self) -> impl Iterator<Item = (&'static str, &'a Keyed<String>)> {
        let idle = self.entry.except.iter().zip(&self.is_used).filter(|(_, is_used)| !**is_used);
        let unpaired = self.entry.pair.iter().zip(&self.is_paired).filter(|(_, is_paired)| !**is_paired);
        idle.map(|(keyed, _)| ("except", keyed)).chain(unpaired.map(|(keyed, _)| ("pair", keyed)))
    }
}

impl Kept {
    fn excuse(&mut self, label: &str) -> bool {
        let recorded = self.recorded.iter().find(|kept| kept.label == label).map(|kept| &kept.difference);
        let difference = recorded.or(self.answer_for_all.as_ref()).cloned();
        difference.map(|difference| self.next.push(KeptLabel { label: label.to_owned(), difference })).is_some()
    }
}

/// The key of `except` that would excuse a label of this pair.
pub(crate) fn key_for(pair: &Pair, label: &str) -> String {
    let label = if label.starts_with('"') || label.is_empty() { format!("\"{label}\"") } else { label.to_owned() };
    pair.files.member().map_or(label.clone(), |member| format!("{member} > {label}"))
}
