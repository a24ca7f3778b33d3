//! What becomes of a unit, given its verdict and what was asked for.

use super::exact::Accepted;
use super::{Judged, Policy, Text, Unit, Verdict};
use crate::lock::Answer;
use crate::sides::{Side, Sides};

/// What a command asks for one unit.
#[derive(Debug, Clone)]
pub(crate) enum Choice {
    Answer(Answer),
    /// The pair's records start now, with this answer for what differs, if any.
    Start(Option<Answer>),
    /// `--from`. Text that was accepted as one side's own goes only if the section is named.
    Take {
        side: Side,
        is_named: bool,
    },
    /// The tool's own edit changed its words.
    Record,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Action {
    /// Its record stands.
    Keep,
    /// It is recorded as it is now.
    Record,
    /// The same, with a warning that its sides differ.
    Warn,
    /// The same, with this answer.
    Accept(Answer),
    /// This side gets a text that is in the twin's spelling. An empty one removes the section.
    Write(Side, String),
    Report,
}

pub(crate) fn resolve(unit: &Unit<'_>, judged: &Judged, choice: Option<Choice>) -> Action {
    match (judged.verdict, choice) {
        (_, Some(Choice::Take { side, is_named })) if let Some(text) = taken(unit, judged, side, is_named) => {
            Action::Write(side.other(), text)
        }
        (_, Some(Choice::Answer(Answer::Same(_)))) if !judged.may_be_same() => Action::Report,
        (Verdict::Agreed, _) => Action::Record,
        (_, Some(Choice::Answer(answer))) => Action::Accept(answer),
        (Verdict::InStep, _) => Action::Keep,
        (_, Some(Choice::Record)) => Action::Record,
        // Two wordings are what a paraphrase is, so only other terms are worth a look.
        (Verdict::New, Some(Choice::Start(answer))) if unit.policy != Policy::Exact => match judged.differs_in_terms {
            true => answer.map_or(Action::Warn, Action::Accept),
            false => Action::Record,
        },
        (_, Some(Choice::Start(Some(answer)))) => Action::Accept(answer),
        _ => judged.carried.clone().map_or(Action::Report, |text| Action::Write(Side::Twin, text)),
    }
}

impl Action {
    /// Whether the section gets a new record.
    pub(crate) fn records(&self) -> bool {
        matches!(self, Self::Record | Self::Warn | Self::Accept(_))
    }

    /// Whether the section waits for a write or an answer.
    pub(crate) fn is_unsettled(&self) -> bool {
        matches!(self, Self::Write(..) | Self::Report)
    }
}

impl Judged {
    pub(crate) fn may_be_same(&self) -> bool {
        self.contradiction.is_none() && !matches!(self.verdict, Verdict::Missing(_))
    }
}

/// What `--from SOURCE` gives the other side, if anything.
fn taken(unit: &Unit<'_>, judged: &Judged, source: Side, is_named: bool) -> Option<String> {
    let hashes = unit.now.as_ref().map(|now| now.as_ref().map(|now| now.hash));
    if unit.policy != Policy::Exact || hashes.primary == hashes.twin {
        return None;
    }
    let now = unit.now.as_ref().map(|now| now.as_ref().map_or("", Text::as_str));
    let (whole, bases) = (now[source].to_owned(), unit.bases());
    let has_own_lines =
        bases.map_or(unit.base.primary.is_some() || unit.base.twin.is_some(), |it| it.primary.hash != it.twin.hash);
    let old = unit.old_sources().filter(|_| has_own_lines);
    // The twin's change is made in the primary. The primary's is made in the twin as that was accepted.
    let merged = || {
        let (old, accepted) = (old?, Accepted::of(old?, unit.context));
        accepted.carry(source, if source == Side::Twin { now } else { Sides { twin: old.twin, ..now } })
    };
    match judged.verdict {
        Verdict::Changed(Side::Twin) if is_named && source == Side::Twin => merged().or(Some(whole)),
        _ if is_named => Some(whole),
        Verdict::InStep | Verdict::Agreed | Verdict::Changed(Side::Primary) => None,
        _ if judged.carried.is_some() => None,
        _ if !has_own_lines => Some(whole),
        Verdict::Missing(lacking) if lacking == source => None,
        Verdict::Missing(Side::Twin) => merged().or(Some(whole)),
        Verdict::Missing(Side::Primary) => Some(whole),
        _ => merged(),
    }
}
