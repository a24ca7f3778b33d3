//! What the lock holds for one pair.

use crate::bar::{Bar, Recorded};
use crate::config::Mode;
use crate::place::Place;
use crate::sides::Sides;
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
    pub(crate) bars: Vec<BarRecord>,
    pub(crate) copies: Vec<CopyRecord>,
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
        let (order, twin_order, bars, copies) = Default::default();
        Self { primary, twin, mode, order, twin_order, order_reason: None, bars, copies }
    }

    pub(crate) fn files(&self) -> (&str, &str) {
        (self.primary.path().unwrap_or_default(), self.twin.path().unwrap_or_default())
    }

    pub(crate) fn titles(&self) -> impl Iterator<Item = &str> {
        let bars = self.bars.iter().map(|record| record.title.as_str());
        bars.chain(self.copies.iter().map(|record| record.title.as_str()))
    }

    /// Adds the records that another branch has for the same pair.
    pub(super) fn add_rivals(&mut self, other: Self) {
        self.bars.extend(other.bars);
        self.copies.extend(other.copies);
    }
}

impl BarRecord {
    pub(crate) fn sides(&self) -> Recorded<'_> {
        Recorded { bars: Sides { primary: &self.primary, twin: &self.twin }, text: self.text.as_ref() }
    }
}
