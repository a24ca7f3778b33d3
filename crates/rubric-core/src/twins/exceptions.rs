//! What excuses a difference of structure: the `except` table of an entry, and what `init --accept` kept in the lock.

use super::whole::FILE;
use super::{Files, Judgement, Pair, Request, paraphrase};
use crate::config::{Keyed, Twins};
use crate::finding::Finding;
use crate::lock::{KeptLabel, PairRecords};
use crate::place::{Fit, Wanted};
use crate::rules;

pub(crate) struct Exceptions<'a> {
    entry: &'a Twins,
    /// For each key of `except`.
    is_used: Vec<bool>,
    /// For each key of `pair`.
    is_paired: Vec<bool>,
    ambiguous: Vec<Finding>,
    pub(super) kept: Kept,
}

/// The tags, list entries and quoted titles of one pair that the lock excuses.
#[derive(Default)]
pub(super) struct Kept {
    recorded: Vec<KeptLabel>,
    /// Those that are still needed, and those that this run adds.
    next: Vec<KeptLabel>,
    /// The reason to keep each label that nothing excuses.
    reason_for_all: Option<String>,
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

/// The labels that a key of `except` fits best.
pub(super) struct Fitting {
    pub(super) labels: Vec<usize>,
    /// A label of another spelling that the key only begins, as it begins the first.
    rival: Option<usize>,
}

impl<'a> Exceptions<'a> {
    pub(crate) fn new(entry: &'a Twins) -> Self {
        Self {
            entry,
            is_used: vec![false; entry.except.len()],
            is_paired: vec![false; entry.pair.len()],
            ambiguous: Vec::new(),
            kept: Kept::default(),
        }
    }

    /// For each tag, list entry or quoted title, the reason that excuses it.
    pub(super) fn excuse(&mut self, pair: &Pair, labels: &[&str]) -> Vec<Option<String>> {
        let by_config = self.excuse_by_config(pair, labels);
        let mut reasons = Vec::new();
        for (label, reason) in labels.iter().zip(by_config) {
            reasons.push(reason.map(str::to_owned).or_else(|| self.kept.excuse(label)));
        }
        reasons
    }

    /// For each label, the reason that `except` gives. A key excuses only the label that it fits best.
    pub(super) fn excuse_by_config(&mut self, pair: &Pair, labels: &[&str]) -> Vec<Option<&'a str>> {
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

    /// The reason of the first key of `except` that fits a title.
    pub(super) fn key_fitting(&self, pair: &Pair, title: &str) -> Option<&'a str> {
        let exception =
            self.entry.except.iter().find(|exception| Fitting::of(exception, &pair.files, &[title]).is_some())?;
        Some(&exception.value)
    }

    /// The position of each key that no section on one side needs, with that of a title that it fits.
    pub(super) fn unused_keys_for(&self, pair: &Pair, titles: &[&str]) -> Vec<(usize, usize)> {
        let lone: Vec<_> =
            pair.sections.iter().filter(|section| section.halves().is_none()).map(|section| section.title()).collect();
        let mut found = Vec::new();
        for (key, exception) in self.entry.except.iter().enumerate() {
            if Fitting::of(exception, &pair.files, &lone).is_none()
                && let Some(fitting) = Fitting::of(exception, &pair.files, titles)
            {
                found.extend(fitting.labels.into_iter().map(|title| (key, title)));
            }
        }
        found
    }

    pub(super) fn mark_used(&mut self, key: usize) {
        self.is_used[key] = true;
    }

    /// Notes the entries of `pair` that still name a section on either side.
    pub(super) fn note_pairings(&mut self, pair: &Pair) {
        for (given, is_paired) in self.entry.pair.iter().zip(&mut self.is_paired) {
            let primary =
                paraphrase::best_fit(&given.key, pair.sections.iter().filter_map(|section| section.primary.as_ref()));
            let twin =
                paraphrase::best_fit(&given.value, pair.sections.iter().filter_map(|section| section.twin.as_ref()));
            *is_paired |= primary.or(twin).is_some();
        }
    }

    /// A pair that was not judged, or not in full, may have needed any key that applies to it.
    pub(crate) fn give_benefit_of_doubt(&mut self, files: &Files) {
        self.is_paired.fill(true);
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
        findings
    }

    fn stale(&self) -> impl Iterator<Item = (&'static str, &'a Keyed<String>)> {
        let idle = self.entry.except.iter().zip(&self.is_used).filter(|(_, is_used)| !**is_used);
        let unpaired = self.entry.pair.iter().zip(&self.is_paired).filter(|(_, is_paired)| !**is_paired);
        idle.map(|(keyed, _)| ("except", keyed)).chain(unpaired.map(|(keyed, _)| ("pair", keyed)))
    }
}

impl Kept {
    pub(super) fn new(records: Option<&PairRecords>, request: &Request) -> Self {
        let recorded = records.map(|records| records.kept.clone()).unwrap_or_default();
        Self { recorded, next: Vec::new(), reason_for_all: request.reason_to_accept_all().map(str::to_owned) }
    }

    /// The labels that the lock must hold from now on.
    pub(super) fn settle(mut self, pair: &Pair, judgement: &mut Judgement) -> Vec<KeptLabel> {
        self.next.sort();
        self.next.dedup();
        for added in self.next.iter().filter(|kept| !self.recorded.contains(kept)) {
            judgement.accepted.push(format!("@{}: the difference in \"{}\"", pair.name(), added.label));
        }
        self.recorded.sort();
        if self.next != self.recorded {
            judgement.stale.push(format!("the exceptions of @{}", pair.name()));
        }
        self.next
    }

    fn excuse(&mut self, label: &str) -> Option<String> {
        let recorded = self.recorded.iter().find(|kept| kept.label == label).map(|kept| &kept.reason);
        let reason = recorded.or(self.reason_for_all.as_ref())?.clone();
        self.next.push(KeptLabel { label: label.to_owned(), reason: reason.clone() });
        Some(reason)
    }
}

impl Fitting {
    pub(super) fn of(exception: &Keyed<String>, files: &Files, labels: &[&str]) -> Option<Self> {
        if labels.is_empty() {
            return None;
        }
        // A whole file is excused by its name.
        if labels == [FILE] && [files.member(), files.twinless_folder.as_deref()].contains(&Some(&exception.key)) {
            return Some(Self { labels: vec![0], rival: None });
        }
        let step = exception.title_for(files.member())?;
        // A title that is spelt out wins over one that only differs in its case or marks.
        let mut fitting: Vec<_> = (0..labels.len()).filter(|&label| labels[label] == step).collect();
        if !fitting.is_empty() {
            return Some(Self { labels: fitting, rival: None });
        }
        let wanted = Wanted::new(step);
        let fits: Vec<_> = labels.iter().map(|label| wanted.fit(label, label)).collect();
        let best = *fits.iter().flatten().min()?;
        fitting.extend((0..labels.len()).filter(|&label| fits[label] == Some(best)));
        let rival = fitting.iter().copied().find(|&label| best == Fit::Opening && labels[label] != labels[fitting[0]]);
        Some(Self { labels: fitting, rival })
    }
}

/// The key of `except` that would excuse a label of this pair.
pub(super) fn key_for(pair: &Pair, label: &str) -> String {
    let label = if label.starts_with('"') || label.is_empty() { format!("\"{label}\"") } else { label.to_owned() };
    pair.files.member().map_or(label.clone(), |member| format!("{member} > {label}"))
}
