//! What the lock holds for one pair.

use std::collections::{HashMap, HashSet};

use super::seal::Sealed;
use crate::bar::{Bar, Recorded};
use crate::config::Mode;
use crate::place::Place;
use crate::sides::{Side, Sides};
use crate::words::Sentences;

/// After a merge conflict, several records of a pair may share a title.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct PairRecords {
    pub(crate) primary: Place,
    pub(crate) twin: Place,
    pub(crate) mode: Mode,
    /// A mirror's sections, in the primary's order.
    pub(crate) order: Vec<String>,
    /// The twin's order, where a different one was accepted.
    pub(crate) twin_order: Vec<String>,
    pub(crate) order_reason: Option<String>,
    /// Each section that has followed text, with the file of that text.
    pub(crate) follows: Vec<String>,
    pub(crate) bars: Vec<BarRecord>,
    pub(crate) copies: Vec<CopyRecord>,
    pub(crate) own: Vec<OwnRecord>,
    pub(crate) kept: Vec<KeptLabel>,
}

/// A section of a paraphrase or a composer.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct BarRecord {
    pub(crate) title: String,
    pub(crate) twin_title: Option<String>,
    /// Why the sides are meant to differ.
    pub(crate) reason: Option<String>,
    /// Set if the last answer was that the sides still demand the same.
    pub(crate) same: Option<Same>,
    pub(crate) primary: Bar,
    pub(crate) twin: Bar,
    /// A record from a version 1 lock has none.
    pub(crate) text: Option<Sides<Sentences>>,
}

/// A section of a mirror.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct CopyRecord {
    pub(crate) title: String,
    pub(crate) reason: Option<String>,
    /// Hashes, equal unless a difference was accepted.
    pub(crate) primary: String,
    pub(crate) twin: String,
    /// For an accepted difference, the lines of each side: the base of later merges.
    pub(crate) primary_text: Vec<String>,
    pub(crate) twin_text: Vec<String>,
}

/// A section that only one side has, and may have.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct OwnRecord {
    pub(crate) side: Side,
    pub(crate) title: String,
    /// The title of the section above it, which tells repeated titles apart.
    pub(crate) parent: Option<String>,
    /// Why the other side lacks it. `None` if the config says why.
    pub(crate) reason: Option<String>,
    /// Why its severities, thresholds or duties last moved.
    pub(crate) change_reason: Option<String>,
    /// Set if the last answer was that it still demands the same.
    pub(crate) same: Option<Same>,
    pub(crate) text: Sentences,
    /// In a composer's template: the part of the text that is items of its list.
    pub(crate) items: Sentences,
}

/// A tag, a list entry or a quoted title in which the sides may differ.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct KeptLabel {
    pub(crate) label: String,
    pub(crate) reason: String,
}

/// The answer that two sides still demand the same.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Same {
    /// `None` if it came from `accept --same`.
    pub(crate) reader: Option<Reader>,
}

/// A program that was asked about a change.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Reader {
    pub(crate) name: String,
    pub(crate) why: String,
}

impl PairRecords {
    pub(crate) fn new(primary: Place, twin: Place, mode: Mode) -> Self {
        let (order, twin_order, bars, copies, own, kept) = Default::default();
        Self {
            primary,
            twin,
            mode,
            order,
            twin_order,
            order_reason: None,
            follows: Vec::new(),
            bars,
            copies,
            own,
            kept,
        }
    }

    pub(crate) fn files(&self) -> (&str, &str) {
        (self.primary.path().unwrap_or_default(), self.twin.path().unwrap_or_default())
    }

    pub(crate) fn titles(&self) -> impl Iterator<Item = &str> {
        let bars = self.bars.iter().map(|record| record.title.as_str());
        bars.chain(self.copies.iter().map(|record| record.title.as_str()))
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.titles().next().is_none() && self.own.is_empty()
    }

    /// Adds the records that another branch has for the same pair.
    pub(super) fn add_rivals(&mut self, other: Self) {
        self.bars.extend(other.bars);
        self.copies.extend(other.copies);
        add_missing(&mut self.own, other.own);
        add_missing(&mut self.kept, other.kept);
    }

    /// The titles whose records two branches left different.
    pub(crate) fn disputed_titles(&self) -> HashSet<&str> {
        let mut titles = disputed(&self.bars);
        titles.extend(disputed(&self.copies));
        titles.extend(disputed(&self.own));
        titles
    }
}

fn add_missing<T: PartialEq>(ours: &mut Vec<T>, mut theirs: Vec<T>) {
    theirs.retain(|record| !ours.contains(record));
    ours.append(&mut theirs);
}

fn disputed<T: Sealed + PartialEq>(records: &[T]) -> HashSet<&str> {
    let mut first_of = HashMap::new();
    let differing = records.iter().filter(|record| *first_of.entry(record.identity()).or_insert(*record) != *record);
    differing.map(T::title).collect()
}

impl CopyRecord {
    pub(crate) fn equal(title: &str, hash: &str) -> Self {
        let (primary_text, twin_text) = Default::default();
        Self {
            title: title.to_owned(),
            reason: None,
            primary: hash.to_owned(),
            twin: hash.to_owned(),
            primary_text,
            twin_text,
        }
    }

    pub(crate) fn accepted(title: &str, reason: String, hashes: Sides<&str>, texts: &Sides<String>) -> Self {
        Self {
            title: title.to_owned(),
            reason: Some(reason),
            primary: hashes.primary.to_owned(),
            twin: hashes.twin.to_owned(),
            primary_text: texts.primary.lines().map(str::to_owned).collect(),
            twin_text: texts.twin.lines().map(str::to_owned).collect(),
        }
    }

    pub(crate) fn hash(&self, side: Side) -> &str {
        match side {
            Side::Primary => &self.primary,
            Side::Twin => &self.twin,
        }
    }

    /// Both texts, if their difference was accepted.
    pub(crate) fn accepted_texts(&self) -> Option<Sides<String>> {
        if self.primary == self.twin {
            return None;
        }
        Some(Sides { primary: self.primary_text.join("\n"), twin: self.twin_text.join("\n") })
    }
}

impl BarRecord {
    pub(crate) fn sides(&self) -> Recorded<'_> {
        Recorded { bars: Sides { primary: &self.primary, twin: &self.twin }, text: self.text.as_ref() }
    }
}
