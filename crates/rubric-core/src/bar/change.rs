//! How the facts of one side moved.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::fmt;

use super::{Bar, Reading, is_own_severity, words_of};
use crate::words::Delta;

/// A difference of fewer words is a rewording.
const SIZE_SLACK: usize = 3;
/// Past this many, the checks and code that were lost are not searched for in the new text.
const MAX_RESPELT: usize = 64;

/// What one side of a section gained and lost. It prints as `Major -> Minor; lost "not"`.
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

impl Change {
    pub(crate) fn since(old: &Bar, now: &Reading, every_word_counts: bool) -> Self {
        let new = &now.bar;
        if old.words == new.words {
            return Self::of_signs_and_case(old, now);
        }
        let mut change = Self {
            severities: Delta::between(&old.severities, &new.severities),
            numbers: Delta::between(&old.numbers, &new.numbers),
            force: Delta::between(&old.force, &new.force),
            code: Delta::between(&old.code, &new.code),
            checks: Delta { swapped: None, ..Delta::between(&old.checks, &new.checks) },
            items: new.items as isize - old.items as isize,
            words: new.size as isize - old.size as isize,
            is_reworded: every_word_counts || now.is_non_latin,
        };
        change.forgive_restyled_checks(now);
        change.forgive_restyled_code(now);
        change
    }

    /// While the words stand, only a sign or the letter case can have changed: `-5`, `&&`, `FAIL`.
    fn of_signs_and_case(old: &Bar, now: &Reading) -> Self {
        let mut severities = Delta::between(&old.severities, &now.bar.severities);
        // A team's own word also comes and goes with the config.
        severities.gained.retain(|word| !is_own_severity(word));
        let absent: HashSet<_> = severities.lost.iter().filter(|word| is_own_severity(word)).cloned().collect();
        let still_there: Vec<_> = absent.into_iter().filter(|word| now.sentences().as_str().contains(word)).collect();
        severities.lost.retain(|word| !still_there.contains(word));

        // Backticks that came or went are free, so a span counts only if another with the same words took its place.
        let mut code = Delta::between(&old.code, &now.bar.code);
        let lost_words: HashSet<_> = code.lost.iter().map(|span| words_of(span)).collect();
        code.gained.retain(|span| lost_words.contains(&words_of(span)));
        let gained_words: HashSet<_> = code.gained.iter().map(|span| words_of(span)).collect();
        code.lost.retain(|span| gained_words.contains(&words_of(span)));

        Self { severities, code, numbers: Delta::between(&old.numbers, &now.bar.numbers), ..Self::default() }
    }

    /// Bold that came or went around words that stayed, and a typo in a label, are no change.
    fn forgive_restyled_checks(&mut self, now: &Reading) {
        if self.checks.lost.len().max(self.checks.gained.len()) <= MAX_RESPELT {
            for lost in std::mem::take(&mut self.checks.lost) {
                match self.checks.gained.iter().position(|gained| is_respelling(&lost, gained)) {
                    Some(index) => drop(self.checks.gained.remove(index)),
                    None => self.checks.lost.push(lost),
                }
            }
            if self.words > -(SIZE_SLACK as isize) {
                self.checks.lost.retain(|lost| is_clause(lost) || !now.mentions(lost));
            }
        }
        if self.words <= 0 && self.checks.lost.is_empty() {
            self.checks.gained.retain(|check| is_clause(check));
        }
    }

    /// Backticks that came or went around words that stayed are no change.
    fn forgive_restyled_code(&mut self, now: &Reading) {
        if self.code.lost.len() <= MAX_RESPELT && self.words >= 0 && self.code.gained.is_empty() {
            self.code.lost.retain(|lost| !now.mentions(lost));
        }
        if self.words <= 0 && self.code.lost.is_empty() {
            self.code.gained.clear();
        }
    }

    /// Whether the bar stands where it stood.
    pub(crate) fn is_empty(&self) -> bool {
        !self.has_facts() && self.force.is_empty() && self.growth().is_eq() && !self.is_reworded
    }

    pub(super) fn facts(&self) -> [&Delta; 4] {
        [&self.severities, &self.numbers, &self.code, &self.checks]
    }

    pub(super) fn has_facts(&self) -> bool {
        self.facts().iter().any(|delta| !delta.is_empty())
    }

    pub(super) fn growth(&self) -> Ordering {
        if self.words.unsigned_abs() >= SIZE_SLACK { self.words.cmp(&0) } else { self.items.cmp(&0) }
    }

    /// Whether two sections changed alike, as they do when one item that names both is edited.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.severities == other.severities
            && self.numbers == other.numbers
            && self.force == other.force
            && self.checks == other.checks
            && self.items == other.items
            && self.words.abs_diff(other.words) < SIZE_SLACK
    }
}

/// Whether a check is a label such as `(d)`, and not a heading or a bold opening.
pub(super) fn is_clause(check: &str) -> bool {
    check.starts_with('(')
}

fn is_respelling(lost: &str, gained: &str) -> bool {
    !is_clause(lost) && lost.len() > 4 && strsim::damerau_levenshtein(&lost.to_lowercase(), &gained.to_lowercase()) <= 2
}

impl fmt::Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let facts = [
            self.severities.describe(""),
            self.numbers.describe(""),
            self.checks.describe("\""),
            self.force.describe("\""),
            self.code.describe("`"),
        ];
        let mut parts: Vec<_> = facts.into_iter().flatten().collect();
        if self.items != 0 {
            parts.push(added_or_cut(self.items, "item"));
        }
        if self.words.unsigned_abs() >= SIZE_SLACK {
            parts.push(added_or_cut(self.words, "word"));
        }
        if parts.is_empty() { out.write_str("some words changed") } else { out.write_str(&parts.join("; ")) }
    }
}

fn added_or_cut(difference: isize, noun: &str) -> String {
    let plural = if difference.unsigned_abs() == 1 { "" } else { "s" };
    format!("{} {noun}{plural} {}", difference.unsigned_abs(), if difference > 0 { "added" } else { "cut" })
}
