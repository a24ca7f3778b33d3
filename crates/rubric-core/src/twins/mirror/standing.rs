//! How a section that both sides have stands with its record.

use super::copy::Copy;
use super::merge::{Versions, carry};
use super::{normal, trivial};
use crate::lock::CopyRecord;
use crate::sides::{Side, Sides};

const PUNCTUATION_REASON: &str = "only the punctuation differs";

/// Both sides of a section, in the twin's spelling.
pub(super) struct Both<'a> {
    pub(super) copies: Sides<&'a Copy>,
    pub(super) texts: Sides<String>,
    pub(super) severities: &'a [String],
}

/// Which sides differ from the record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Edited {
    Neither,
    Primary,
    Twin,
    Both,
    Unrecorded,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Standing {
    AsRecorded,
    /// The sides differ as they did before, or less. The record must be made anew, with this reason.
    Carried(String),
    /// The twin can take the primary's change, and would then have this text.
    TwinBehind(String),
    /// The primary's change runs into words that only the twin has.
    Conflict,
    /// Only a person can say which side is right.
    Open,
}

impl Edited {
    pub(super) fn since(record: Option<&CopyRecord>, copies: Sides<&Copy>) -> Self {
        let Some(record) = record else { return Self::Unrecorded };
        match (record.primary != copies.primary.hash, record.twin != copies.twin.hash) {
            (false, false) => Self::Neither,
            (true, false) => Self::Primary,
            (false, true) => Self::Twin,
            (true, true) => Self::Both,
        }
    }
}

impl Both<'_> {
    /// The standing of sides that differ, with the record that it rests on.
    pub(super) fn standing<'r>(&self, rivals: &[&'r CopyRecord]) -> (Standing, Option<&'r CopyRecord>) {
        let mut standings: Vec<_> = rivals.iter().map(|record| (self.against(record), Some(*record))).collect();
        // Of two branches' records, one that explains the text is right. One that would overwrite the twin
        // counts only if the other agrees.
        standings.sort_by_key(|(standing, _)| match standing {
            Standing::AsRecorded => 0,
            Standing::Carried(_) => 1,
            Standing::Conflict | Standing::Open => 2,
            Standing::TwinBehind(_) => 3,
        });
        standings.into_iter().next().unwrap_or((Standing::Open, None))
    }

    fn against(&self, record: &CopyRecord) -> Standing {
        match (Edited::since(Some(record), self.copies), Accepted::of(record, self.severities)) {
            (Edited::Neither, _) => Standing::AsRecorded,
            (_, Some(accepted)) => self.across_difference(&accepted, record.reason.clone().unwrap_or_default()),
            (Edited::Primary, None) => Standing::TwinBehind(self.texts.primary.clone()),
            (Edited::Twin, None) if trivial::is_punctuation(&self.texts.primary, &self.texts.twin) => {
                Standing::Carried(PUNCTUATION_REASON.to_owned())
            }
            _ => Standing::Open,
        }
    }

    fn across_difference(&self, accepted: &Accepted<'_>, reason: String) -> Standing {
        let now = Sides { primary: self.texts.primary.as_str(), twin: self.texts.twin.as_str() };
        if accepted.explains(now) {
            return Standing::Carried(reason);
        }
        if !accepted.has_nothing_to_give(Side::Twin, now) {
            return Standing::Open;
        }
        match accepted.carry_from(Side::Primary, now) {
            // The next run must find the result settled, or it would merge again.
            Some(merged) if accepted.explains(Sides { twin: &merged, ..now }) => Standing::TwinBehind(merged),
            _ => Standing::Conflict,
        }
    }
}

/// Both texts of a section when their difference was accepted.
pub(super) struct Accepted<'a> {
    pub(super) texts: Sides<String>,
    severities: &'a [String],
}

impl<'a> Accepted<'a> {
    pub(super) fn of(record: &CopyRecord, severities: &'a [String]) -> Option<Self> {
        Some(Self { texts: record.accepted_texts()?, severities })
    }

    /// The other side's present text with the change of `source` made in it.
    pub(super) fn carry_from(&self, source: Side, now: Sides<&str>) -> Option<String> {
        let versions = Sides::from_fn(|side| Versions { recorded: &self.texts[side], now: now[side] });
        carry(versions[source], versions[source.other()], self.severities)
    }

    /// The twin as it was accepted, with the primary's change made in it.
    pub(super) fn restored_twin(&self, primary: &str) -> Option<String> {
        self.carry_from(Side::Primary, Sides { primary, twin: &self.texts.twin })
    }

    /// Whether neither side has a change that the other lacks.
    fn explains(&self, now: Sides<&str>) -> bool {
        self.restored_twin(now.primary).is_some_and(|restored| normal::of_text(&restored) == normal::of_text(now.twin))
            || Side::BOTH.into_iter().all(|side| self.has_nothing_to_give(side, now))
    }

    fn has_nothing_to_give(&self, source: Side, now: Sides<&str>) -> bool {
        if self.texts[source] == now[source] {
            return true;
        }
        let Some(merged) = self.carry_from(source, now) else {
            return source == Side::Twin && trivial::is_punctuation(&self.texts.twin, now.twin);
        };
        let target = now[source.other()];
        normal::of_text(&merged) == normal::of_text(target)
            || source == Side::Twin && trivial::is_punctuation(target, &merged)
    }
}
