//! Compares the two sides of a section with their record: by words where it can and should, and else by facts.

use std::borrow::Cow;

use super::by_facts::{self, Edited};
use super::{Bar, Change, Disagreement, Reading, by_words};
use crate::sides::{Side, Sides};
use crate::words::{Diff, Hunk, Sentences, numbers};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Rules<'a> {
    /// Both reviewers read the primary's text, so the twin need not restate it.
    pub(crate) is_composer: bool,
    pub(crate) strict: bool,
    pub(crate) own_severities: &'a [String],
}

/// A section as the lock has it.
#[derive(Clone, Copy)]
pub(crate) struct Recorded<'a> {
    pub(crate) bars: Sides<&'a Bar>,
    /// A record from a version 1 lock has none.
    pub(crate) text: Option<&'a Sides<Sentences>>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// Nothing changed that counts.
    #[default]
    Unchanged,
    /// One side caught up, or both changed and agree.
    Settled,
    /// This side changed, and the other has not answered.
    Alone(Side),
    Disagree(Disagreement),
}

/// The verdict on a section, and what it rests on.
#[derive(Debug, Default)]
pub(crate) struct Comparison<'a> {
    pub(crate) verdict: Verdict,
    pub(crate) facts: Sides<Change>,
    /// `None` if the record has no text, or if no text changed.
    pub(crate) diffs: Option<Sides<Diff<'a>>>,
    /// The hunks of each side that the other has not answered.
    pub(crate) open: Sides<Vec<Hunk>>,
    pub(crate) is_by_words: bool,
}

impl<'a> Comparison<'a> {
    pub(crate) fn of(record: Recorded<'a>, now: Sides<&'a Reading>, rules: Rules<'a>) -> Self {
        let is_as_recorded =
            record.text.is_some_and(|text| Side::BOTH.iter().all(|&side| text[side] == *now[side].sentences()));
        if is_as_recorded && rules.strict {
            return Self::default();
        }
        let is_by_words = rules.strict && record.text.is_some();
        let readings = Sides::from_fn(|side| comparable(now[side], record.text.is_some()));
        let every_word_counts = rules.strict && !is_by_words;
        let edited = Sides::from_fn(|side| Edited::since(record.bars[side], &readings[side], every_word_counts));
        let diffs = match record.text {
            Some(text) if !is_as_recorded => Some(Sides::from_fn(|side| {
                Diff::between(text[side].as_str(), now[side].sentences().as_str(), rules.own_severities)
            })),
            _ => None,
        };
        let (verdict, open) = match &diffs {
            Some(diffs) if is_by_words => by_words::judge(diffs, &edited, rules),
            Some(diffs) => (by_facts::judge(&edited, rules), Sides::from_fn(|side| diffs[side].hunks.clone())),
            None => (by_facts::judge(&edited, rules), Sides::default()),
        };
        let facts = Sides { primary: edited.primary.change, twin: edited.twin.change };
        Self { verdict, facts, diffs, open, is_by_words }
    }

    /// Whether a side changed in more than free ways, whether that counts or not.
    pub(crate) fn has_changed(&self, side: Side) -> bool {
        match &self.diffs {
            Some(diffs) if self.is_by_words => !diffs[side].is_empty(),
            Some(diffs) => !diffs[side].is_empty() || !self.facts[side].is_empty(),
            None => !self.facts[side].is_empty(),
        }
    }

    /// Whether the twin changed as it did in another section. One edit of an item that names both does that.
    pub(crate) fn twin_changed_like(&self, other: &Self) -> bool {
        match (&self.diffs, &other.diffs) {
            (Some(ours), Some(theirs)) if self.is_by_words => {
                let our_changes = ours.twin.hunks.iter().map(|hunk| ours.twin.keys_of(hunk));
                our_changes.eq(theirs.twin.hunks.iter().map(|hunk| theirs.twin.keys_of(hunk)))
            }
            _ => !other.facts.twin.is_empty() && self.facts.twin.is_like(&other.facts.twin),
        }
    }
}

/// A reading with its facts spelt as the record spells them. A version 1 lock kept no minus.
fn comparable(now: &Reading, has_signs: bool) -> Cow<'_, Reading> {
    let mut reading = Cow::Borrowed(now);
    if !has_signs && now.bar.numbers.iter().any(|number| numbers::without_sign(number) != *number) {
        reading.to_mut().bar.numbers = now.bar.numbers.iter().map(|number| numbers::without_sign(number)).collect();
    }
    reading
}
