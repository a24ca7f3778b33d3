//! The `except` table of an entry, and which of its keys were needed.

use super::{Files, Pair, paraphrase};
use crate::config::{Keyed, Twins};
use crate::finding::Finding;
use crate::place::{Fit, Wanted};
use crate::rules;

pub(crate) struct Exceptions<'a> {
    entry: &'a Twins,
    is_used: Vec<bool>,
    is_paired: Vec<bool>,
    ambiguous: Vec<Finding>,
}

impl<'a> Exceptions<'a> {
    pub(crate) fn new(entry: &'a Twins) -> Self {
        Self {
            entry,
            is_used: vec![false; entry.except.len()],
            is_paired: vec![false; entry.pair.len()],
            ambiguous: Vec::new(),
        }
    }

    /// For each label, the reason that excuses it. A key excuses only the label that it fits best.
    pub(super) fn excuse(&mut self, pair: &Pair, labels: &[&str]) -> Vec<Option<&'a str>> {
        let mut reasons = vec![None; labels.len()];
        let entry = self.entry;
        for (index, exception) in entry.except.iter().enumerate().filter(|_| !labels.is_empty()) {
            let Some(step) = exception.title_for(pair.files.member()) else { continue };
            let wanted = Wanted::new(step);
            let fit = |label: &&str| if *label == step { Some(Fit::Exact) } else { wanted.fit(label, label) };
            let fits: Vec<_> = labels.iter().map(fit).collect();
            let Some(best) = fits.iter().flatten().min() else { continue };
            let fitting: Vec<_> = (0..labels.len()).filter(|&label| fits[label].as_ref() == Some(best)).collect();
            self.is_used[index] = true;
            match fitting.iter().find(|&&label| *best == Fit::Opening && labels[label] != labels[fitting[0]]) {
                Some(&rival) => {
                    let message = format!(
                        "the exception `{step}` fits both \"{}\" and \"{}\"",
                        labels[fitting[0]], labels[rival]
                    );
                    let finding = Finding::new(rules::PLACE_AMBIGUOUS, exception.origin.clone(), message);
                    self.ambiguous.push(finding.with_help("spell out the title that it is meant for"));
                }
                None => fitting.into_iter().for_each(|label| reasons[label] = Some(exception.value.as_str())),
            }
        }
        reasons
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

    /// A pair that was not judged may have needed any key that applies to it.
    pub(crate) fn give_benefit_of_doubt(&mut self, files: &Files) {
        self.is_paired.fill(true);
        for (index, exception) in self.entry.except.iter().enumerate() {
            self.is_used[index] |= exception.title_for(files.member()).is_some();
        }
    }

    pub(crate) fn findings(self) -> Vec<Finding> {
        let stale = |(keyed, _): (&Keyed<String>, bool), table: &str, effect: &str| {
            let message = format!("`{}` in `{table}` of the twins `{}` {effect}", keyed.key, self.entry.name());
            Finding::new(rules::STALE_EXCEPTION, keyed.origin.clone(), message)
                .with_help("remove it, or correct its title")
        };
        let idle = self.entry.except.iter().zip(self.is_used).filter(|(_, is_used)| !is_used);
        let unpaired = self.entry.pair.iter().zip(self.is_paired).filter(|(_, is_paired)| !is_paired);
        let idle = idle.map(|entry| stale(entry, "except", "excuses nothing"));
        idle.chain(unpaired.map(|entry| stale(entry, "pair", "names no section"))).chain(self.ambiguous).collect()
    }
}

/// The key of `except` that would excuse a label of this pair.
pub(super) fn key_for(pair: &Pair, label: &str) -> String {
    let label = if label.starts_with('"') || label.is_empty() { format!("\"{label}\"") } else { label.to_owned() };
    pair.files.member().map_or(label.clone(), |member| format!("{member} > {label}"))
}
