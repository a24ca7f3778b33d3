//! How a bar moved.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::fmt;

use super::{Bar, Reading, vocabulary};
use crate::wording::listed;

/// A difference of fewer words is a rewording.
const SIZE_SLACK: usize = 3;
/// Past this many, the checks that were lost and gained are not searched for respellings.
const MAX_RESPELT: usize = 64;

/// What one side of a section gained and lost. It prints as `Major -> Minor, lost "not"`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Change {
    pub(super) severities: Delta,
    pub(super) numbers: Delta,
    pub(super) force: Delta,
    pub(super) code: Delta,
    pub(super) checks: Delta,
    pub(super) items: isize,
    pub(super) words: isize,
    /// Its words differ, and every word counts.
    pub(super) is_reworded: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Delta {
    pub(super) lost: Vec<String>,
    pub(super) gained: Vec<String>,
    /// The first entries that traded places, when nothing was lost or gained.
    pub(super) swapped: Option<(String, String)>,
}

impl Change {
    pub(crate) fn since(old: &Bar, now: &Reading, strict: bool) -> Self {
        let new = &now.bar;
        if old.words == new.words {
            return Self::default();
        }
        let mut change = Self {
            severities: Delta::between(&old.severities, &new.severities),
            numbers: Delta::between(&old.numbers, &new.numbers),
            force: Delta::between(&old.force, &new.force),
            code: Delta::between(&old.code, &new.code),
            checks: Delta { swapped: None, ..Delta::between(&old.checks, &new.checks) },
            items: new.items as isize - old.items as isize,
            words: new.size as isize - old.size as isize,
            is_reworded: strict || now.is_non_latin,
        };
        change.forgive_restyling(now);
        change
    }

    /// Backticks or bold that came or went around words that stayed, and typos in a label, are no change.
    fn forgive_restyling(&mut self, now: &Reading) {
        let is_lead = |check: &String| !check.starts_with('(');
        if self.checks.lost.len().max(self.checks.gained.len()) <= MAX_RESPELT {
            let gained = &mut self.checks.gained;
            self.checks.lost.retain(|lost| {
                let is_respelt = |new: &String| {
                    is_lead(lost)
                        && lost.len() > 4
                        && strsim::damerau_levenshtein(&lost.to_lowercase(), &new.to_lowercase()) <= 2
                };
                gained.iter().position(is_respelt).map(|index| gained.remove(index)).is_none()
            });
            if self.words > -(SIZE_SLACK as isize) {
                self.checks.lost.retain(|lost| !is_lead(lost) || !now.mentions(lost));
            }
        }
        if self.code.lost.len() <= MAX_RESPELT && self.words >= 0 && self.code.gained.is_empty() {
            self.code.lost.retain(|lost| !now.mentions(lost));
        }
        if self.words <= 0 && self.code.lost.is_empty() {
            self.code.gained.clear();
        }
        if self.words <= 0 && self.checks.lost.is_empty() {
            self.checks.gained.retain(|check| !is_lead(check));
        }
    }

    /// Whether the bar stands where it stood.
    pub(crate) fn is_empty(&self) -> bool {
        !self.has_facts() && self.force.is_empty() && self.growth().is_eq() && !self.is_reworded
    }

    /// Whether a severity gave way to a lighter one, or to none.
    pub(crate) fn lowers_severity(&self) -> bool {
        let weights = |words: &[String]| {
            let mut weights: Vec<_> = words.iter().map(|word| vocabulary::weight(word).unwrap_or(3)).collect();
            weights.sort_unstable_by(|a, b| b.cmp(a));
            weights
        };
        let gained = weights(&self.severities.gained).into_iter().chain(std::iter::repeat(0));
        let swap_lowers = self.severities.swapped.is_some();
        swap_lowers || weights(&self.severities.lost).into_iter().zip(gained).any(|(lost, gained)| gained < lost)
    }

    pub(crate) fn is_cut(&self) -> bool {
        self.growth().is_lt()
    }

    pub(super) fn has_facts(&self) -> bool {
        [&self.severities, &self.numbers, &self.code, &self.checks].iter().any(|delta| !delta.is_empty())
    }

    pub(super) fn growth(&self) -> Ordering {
        if self.words.unsigned_abs() >= SIZE_SLACK { self.words.cmp(&0) } else { self.items.cmp(&0) }
    }

    /// Whether two sections changed alike, as they do when one item that names both is edited.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let facts =
            |change: &Self| [&change.severities, &change.numbers, &change.force, &change.checks].map(Delta::clone);
        facts(self) == facts(other) && self.items == other.items && self.words.abs_diff(other.words) < SIZE_SLACK
    }
}

impl Delta {
    fn between(old: &[String], new: &[String]) -> Self {
        let (lost, gained) = (surplus(old, new), surplus(new, old));
        let first_difference = old.iter().zip(new).find(|(old, new)| old != new);
        let swapped = first_difference.filter(|_| lost.is_empty() && gained.is_empty());
        Self { swapped: swapped.map(|(old, new)| (old.clone(), new.clone())), lost, gained }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lost.is_empty() && self.gained.is_empty() && self.swapped.is_none()
    }

    fn describe(&self, quote: &str) -> Option<String> {
        let list = |entries: &[String]| {
            listed(&entries.iter().map(|entry| format!("{quote}{entry}{quote}")).collect::<Vec<_>>())
        };
        match (&self.lost[..], &self.gained[..]) {
            ([], []) => self
                .swapped
                .as_ref()
                .map(|(old, new)| format!("{quote}{old}{quote} and {quote}{new}{quote} traded places")),
            (lost, []) => Some(format!("lost {}", list(lost))),
            ([], gained) => Some(format!("gained {}", list(gained))),
            (lost, gained) => Some(format!("{} -> {}", list(lost), list(gained))),
        }
    }
}

/// The entries of `these` that `those` has fewer of.
fn surplus(these: &[String], those: &[String]) -> Vec<String> {
    let mut left: HashMap<&str, usize> = HashMap::new();
    for entry in those {
        *left.entry(entry).or_default() += 1;
    }
    let is_surplus =
        |entry: &&String| left.get_mut(entry.as_str()).filter(|count| **count > 0).map(|count| *count -= 1).is_none();
    these.iter().filter(is_surplus).cloned().collect()
}

impl fmt::Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |difference: isize, noun: &str| {
            let plural = if difference.unsigned_abs() == 1 { "" } else { "s" };
            format!("{} {noun}{plural} {}", difference.unsigned_abs(), if difference > 0 { "added" } else { "cut" })
        };
        let parts = [
            self.severities.describe(""),
            self.numbers.describe(""),
            self.checks.describe("\""),
            self.force.describe("\""),
            self.code.describe("`"),
            (self.items != 0).then(|| count(self.items, "item")),
            (self.words.unsigned_abs() >= SIZE_SLACK).then(|| count(self.words, "word")),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        if parts.is_empty() {
            out.write_str("reworded, and every word counts here")
        } else {
            out.write_str(&parts.join("; "))
        }
    }
}
