//! The terms of a text: its severities, its thresholds, and words such as "must", "never", "not" and "only".

use super::delta::{Delta, surplus};
use super::diff::{Diff, Hunk};
use super::fold::{Line, Words};
use super::{numbers, vocabulary};

/// The terms of some sentences, each kind in order.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Terms {
    /// Words such as `Major` and `FAIL`.
    pub severities: Vec<String>,
    /// Numbers with comparator and unit, such as `>=3` and `15-30 min`. References, dates and ids are none.
    pub thresholds: Vec<String>,
    /// `must`, `never`, `not` for each other negation, and limits such as `only`.
    pub duties: Vec<String>,
}

/// How the terms moved.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Moves {
    pub severities: Delta,
    pub thresholds: Delta,
    pub duties: Delta,
}

impl Terms {
    /// The terms of a text that has one sentence on each line. `severities` are a team's own words.
    pub fn of(text: &str, severities: &[String]) -> Self {
        Words::of(text, severities).all_terms()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Moves {
    /// How the terms moved from one text to another. Each has one sentence on each line.
    pub fn of(old: &str, new: &str, severities: &[String]) -> Self {
        Diff::between(old, new, severities).moves()
    }

    fn between(old: &Terms, new: &Terms) -> Self {
        Self {
            severities: Delta::between(&old.severities, &new.severities),
            thresholds: Delta::between(&old.thresholds, &new.thresholds),
            duties: Delta::between(&old.duties, &new.duties),
        }
    }

    /// Whether no term moved.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The moved severities and thresholds in words, such as `Major -> Minor; >3 -> >30`.
    pub fn describe(&self) -> Option<String> {
        let parts: Vec<_> =
            [self.severities.describe(""), self.thresholds.describe("")].into_iter().flatten().collect();
        if parts.is_empty() { None } else { Some(parts.join("; ")) }
    }
}

impl Diff<'_> {
    /// How the terms moved. A sentence that only went to another place moves none.
    pub fn moves(&self) -> Moves {
        if self.is_empty() {
            return Moves::default();
        }
        let (old, new) = (self.old.keys_by_sentence(), self.new.keys_by_sentence());
        Moves::between(&self.old.terms(surplus(&old, &new)), &self.new.terms(surplus(&new, &old)))
    }

    /// How the terms moved in the sentences that these hunks touch.
    pub fn moves_in(&self, hunks: &[Hunk]) -> Moves {
        let (old, new) = self.touched(hunks);
        Moves::between(&self.old.terms(old), &self.new.terms(new))
    }
}

impl Words<'_> {
    fn keys_by_sentence(&self) -> Vec<Vec<&str>> {
        (0..self.sentences.len()).map(|sentence| self.sentence_keys(sentence)).collect()
    }

    pub(crate) fn all_terms(&self) -> Terms {
        self.terms(0..self.sentences.len())
    }

    pub(crate) fn terms(&self, sentences: impl IntoIterator<Item = usize>) -> Terms {
        let mut terms = Terms::default();
        for sentence in sentences {
            let line = Line::read(self.sentence_text(sentence), self.own_severities);
            terms.severities.extend(line.severities.iter().map(|(_, severity)| (*severity).to_owned()));
            terms.thresholds.extend(numbers::read(&line.lexemes).thresholds);
            let keys = self.sentence_keys(sentence);
            terms.duties.extend((0..keys.len()).filter_map(|end| vocabulary::duty(&keys[..=end])).map(str::to_owned));
        }
        terms
    }
}
