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
    /// The keys that have had an effect, each by its table and its index.
    used: HashSet<(Table, usize)>,
    ambiguous: Vec<Finding>,
    kept: Kept,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Table {
    Except,
    Pair,
    Loose,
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
        Self { entry, used: HashSet::new(), ambiguous: Vec::new(), kept: Kept::default() }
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

    /// Those of some tags, list entries or quoted titles that neither the config nor the lock excuses.
    pub(super) fn unexcused<L: AsRef<str>, T>(&mut self, pair: &Pair, labelled: Vec<(L, T)>) -> Vec<(L, T)> {
        let labels: Vec<_> = labelled.iter().map(|(label, _)| label.as_ref()).collect();
        let reasons = self.excuse_by_config(pair, &labels);
        let left = labelled.into_iter().zip(reasons).filter(|(_, reason)| reason.is_none()).map(|(entry, _)| entry);
        left.filter(|(label, _)| !self.kept.excuse(label.as_ref())).collect()
    }

    /// For each label, the reason that `except` gives. A key excuses only the label that it fits best.
    fn excuse_by_config(&mut self, pair: &Pair, labels: &[&str]) -> Vec<Option<&'a str>> {
        let mut reasons = vec![None; labels.len()];
        let entry = self.entry;
        for (index, exception) in entry.except.iter().enumerate() {
            let Some(fitting) = Fitting::of(exception, &pair.files, labels) else { continue };
            self.used.insert((Table::Except, index));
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
        self.used.extend(self.keys_for(pair, title).map(|key| (Table::Except, key)));
    }

    /// Notes the keys of `pair` and `loose` that still name a section.
    fn note_names(&mut self, pair: &Pair) {
        let halves = |side| pair.sections.iter().filter_map(move |section| section.half(side));
        for (index, given) in self.entry.pair.iter().enumerate() {
            if best_fit(&given.key, halves(Side::Primary)).or(best_fit(&given.value, halves(Side::Twin))).is_some() {
                self.used.insert((Table::Pair, index));
            }
        }
        let titles: Vec<_> = pair.sections.iter().map(Section::title).collect();
        for (index, key) in self.entry.loose.iter().enumerate() {
            if Fitting::of(key, &pair.files, &titles).is_some() {
                self.used.insert((Table::Loose, index));
            }
        }
    }

    /// A pair that was not judged, or not in full, may have needed any key that applies to it.
    pub(crate) fn give_benefit_of_doubt(&mut self, files: &Files) {
        let Twins { except, pair, loose, .. } = self.entry;
        let applicable = (0..except.len()).filter(|&index| except[index].title_for(files.member()).is_some());
        self.used.extend(applicable.map(|index| (Table::Except, index)));
        self.used.extend((0..pair.len()).map(|index| (Table::Pair, index)));
        self.used.extend((0..loose.len()).map(|index| (Table::Loose, index)));
        self.kept.next.extend(self.kept.recorded.iter().cloned());
    }

    /// The findings about the keys, and those keys that a run may delete.
    pub(crate) fn finish(mut self) -> (Vec<Finding>, Vec<StaleKey>) {
        let (mut findings, mut stale) = (std::mem::take(&mut self.ambiguous), Vec::new());
        let twins = self.entry.name();
        let excepting = self.idle(Table::Except, &self.entry.except).map(|keyed| (keyed, "except", "excuses nothing"));
        let pairing = self.idle(Table::Pair, &self.entry.pair).map(|keyed| (keyed, "pair", "names no section"));
        for (Keyed { key, origin, .. }, table, effect) in excepting.chain(pairing) {
            let message = format!("`{key}` in `{table}` of the twins `{twins}` {effect}");
            let finding = Finding::new(rules::STALE_EXCEPTION, origin.clone(), message);
            findings.push(finding.with_help("run `rubric-sync` to delete it, or correct its title"));
            stale.push(StaleKey { config_path: origin.path.clone(), twins: twins.to_owned(), table, key: key.clone() });
        }
        for Keyed { key, origin, .. } in self.idle(Table::Loose, &self.entry.loose) {
            let message = format!("`{key}` in `loose` of the twins `{twins}` names no section");
            let finding = Finding::new(rules::STALE_EXCEPTION, origin.clone(), message);
            findings.push(finding.with_help("delete it, or correct its title"));
        }
        (findings, stale)
    }

    fn idle<T>(&self, table: Table, keys: &'a [Keyed<T>]) -> impl Iterator<Item = &'a Keyed<T>> {
        (0..keys.len()).filter(move |&index| !self.used.contains(&(table, index))).map(|index| &keys[index])
    }
}

impl Kept {
    fn excuse(&mut self, label: &str) -> bool {
        let recorded = self.recorded.iter().find(|kept| kept.label == label).map(|kept| &kept.difference);
        let Some(difference) = recorded.or(self.answer_for_all.as_ref()).cloned() else { return false };
        self.next.push(KeptLabel { label: label.to_owned(), difference });
        true
    }
}
