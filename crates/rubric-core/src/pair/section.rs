//! A section of a pair: its two halves, its record, and how it stands.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Half;
use crate::finding::TextChange;
use crate::lock::{Answer, Base, Kind, Record};
use crate::place::{Passage, quote_step};
use crate::sides::{Side, Sides};
use crate::verdict::{Judged, Verdict};
use crate::words::Terms;

pub(crate) const TOP: &str = "(top)";

/// A section of the rubric, with its text on each side that has it. A key, a whole file and one side's own text are
/// sections too.
#[derive(Debug, Clone)]
pub struct Section {
    pub(crate) kind: Kind,
    title: String,
    /// Its title, made unique within the pair: what the lock calls it.
    pub(crate) key: String,
    pub(crate) address: String,
    /// One side's own section that was deleted has neither.
    pub(crate) halves: Sides<Option<Half>>,
    pub(crate) record: Option<Arc<Record>>,
    /// For a side that has put it under another heading: the sentence that says so.
    pub(crate) moves: Sides<Option<String>>,
    pub(crate) is_loose: bool,
    pub(crate) standing: Standing,
}

/// What a check made of a section.
#[derive(Debug, Clone, Default)]
pub(crate) struct Standing {
    pub(crate) judged: Judged,
    pub(crate) state: State,
    /// Its record in the next lock.
    pub(crate) record: Option<Arc<Record>>,
    pub(crate) needs_answer: bool,
    pub(crate) why_not_same: Option<String>,
}

/// How a section stands, for a listing.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// The sides agree, as recorded.
    #[default]
    InStep,
    /// It is one side's own text, as recorded.
    Own,
    /// The lock has no current record of it.
    Unrecorded,
    /// A difference was accepted, for this reason.
    Accepted(String),
    /// It is on one side only, for this reason.
    Excepted(String),
    /// It has a finding of this rule.
    Drifted(&'static str),
}

impl Section {
    pub(super) fn new(kind: Kind, halves: Sides<Option<Half>>, record: Option<Arc<Record>>) -> Self {
        let recorded = record.iter().flat_map(|record| [&record.bases.primary, &record.bases.twin]).flatten();
        let named = [&halves.primary, &halves.twin].into_iter().flatten().map(|half| (&half.title, &half.label));
        let names = named.chain(recorded.map(|base| (&base.title, &base.title))).next();
        let (title, key) = names.map(|(title, key)| (title.clone(), key.clone())).unwrap_or_default();
        let (moves, standing) = (Sides::default(), Standing::default());
        Self { kind, title, key, address: String::new(), halves, record, moves, is_loose: false, standing }
    }

    /// Its heading, or a name such as `(top)` or `key:model`.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Its address, such as `@code-review > Step 0.67`.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Its text on one side, if that side has it.
    pub fn passage(&self, side: Side) -> Option<&Passage> {
        self.half(side).map(|half| &half.passage)
    }

    /// Its live text on one side as the lock keeps it: the words of its title, then one sentence on each line.
    pub fn sentences(&self, side: Side) -> Option<String> {
        self.half(side).map(|half| half.sentences().to_owned())
    }

    /// The severities, thresholds and duties of one side. `severities` are a team's own words.
    #[doc(hidden)]
    pub fn terms(&self, side: Side, severities: &[String]) -> Option<Terms> {
        self.half(side).map(|half| Terms::of(half.sentences(), severities))
    }

    /// How it stands with the lock that it was checked against.
    pub fn verdict(&self) -> Verdict {
        self.standing.judged.verdict
    }

    /// How the words of one side changed, for a verdict that is open.
    pub fn change(&self, side: Side) -> Option<&TextChange> {
        self.standing.judged.changes[side].as_ref().map(|change| &change.text)
    }

    /// Whether it has a finding that a plain run does not settle.
    pub fn needs_answer(&self) -> bool {
        self.standing.needs_answer
    }

    /// Why it cannot be accepted as the same, if it cannot.
    pub fn why_not_same(&self) -> Option<&str> {
        self.standing.why_not_same.as_deref()
    }

    /// The last answer that was given for it.
    pub fn answer(&self) -> Option<&Answer> {
        self.standing.record.as_ref().and_then(|record| record.change.as_ref().or(record.difference.as_ref()))
    }

    /// Whether it is in the backlog: its sides differed when the records began, and nobody has looked at that.
    pub fn is_unreviewed(&self) -> bool {
        self.standing.record.as_ref().is_some_and(|record| record.difference == Some(Answer::Adopted))
    }

    /// How it stands, for a listing.
    #[doc(hidden)]
    pub fn state(&self) -> &State {
        &self.standing.state
    }

    /// Whether only terms count in it.
    pub fn is_loose(&self) -> bool {
        self.is_loose
    }

    /// Whether the twin has no text of its own for it, and reads the primary's.
    pub fn is_inlined(&self) -> bool {
        self.halves.twin.as_ref().is_some_and(|half| half.is_inlined)
    }

    /// Whether it is text that the pair covers and does not compare, such as a composer's opening.
    pub fn is_own_text(&self) -> bool {
        self.kind == Kind::Own
    }

    /// The side that has it or had it, if only one does.
    pub fn holder(&self) -> Option<Side> {
        match &self.halves {
            Sides { primary: None, twin: None } => self.record.as_ref()?.holder(),
            halves => Side::BOTH.into_iter().find(|&side| halves[side.other()].is_none()),
        }
    }

    pub(crate) fn half(&self, side: Side) -> Option<&Half> {
        self.halves[side].as_ref()
    }

    /// Its text on each side that has it.
    pub(crate) fn passages(&self) -> impl Iterator<Item = &Passage> {
        Side::BOTH.into_iter().filter_map(|side| self.passage(side))
    }

    /// Whether only its record is left.
    pub(crate) fn is_gone(&self) -> bool {
        self.passages().next().is_none()
    }

    pub(crate) fn base(&self, side: Side) -> Option<&Base> {
        self.record.as_ref()?.bases[side].as_ref()
    }

    pub(crate) fn recorded_text(&self, side: Side) -> Option<&str> {
        self.base(side)?.text.as_deref()
    }

    pub(crate) fn both(&self) -> Option<Sides<&Half>> {
        self.halves.as_ref().map(Option::as_ref).both()
    }

    pub(crate) fn short_title(&self) -> &str {
        self.half(Side::Primary).or(self.half(Side::Twin)).map_or(&self.title, Half::short_title)
    }

    /// The name of the key whose value it is.
    pub(crate) fn key_name(&self) -> Option<&str> {
        self.title.strip_prefix("key:").filter(|_| self.kind == Kind::Key)
    }
}

/// Gives each section its key and its address.
pub(super) fn name_all(pair: &str, sections: &mut [Section]) {
    // A real title such as "Notes [2]" keeps that name, and the second "Notes" takes the next number.
    let titles: HashSet<String> = sections.iter().map(|section| section.key.clone()).collect();
    let mut holders: HashMap<String, Option<Side>> = HashMap::new();
    let (mut repeats, mut steps) = (HashMap::<String, usize>::new(), HashSet::new());
    for section in sections {
        let holder = section.holder().filter(|_| section.is_own_text());
        let mut suffix = match (holder, *holders.entry(section.key.clone()).or_insert(holder)) {
            (Some(side), first) if first != holder => format!(" ({})", side.name()),
            _ => String::new(),
        };
        let repeat = repeats.entry(format!("{}{suffix}", section.key)).or_default();
        *repeat += 1;
        while *repeat > 1 && titles.contains(&format!("{}{suffix} [{repeat}]", section.key)) {
            *repeat += 1;
        }
        if *repeat > 1 {
            suffix += &format!(" [{repeat}]");
        }
        section.key.push_str(&suffix);
        // Where two lists both have an item 1, the number alone names only the first.
        let short = format!("{}{suffix}", section.short_title());
        let step = if steps.insert(short.clone()) { short } else { format!("{}{suffix}", section.title) };
        section.address = format!("@{pair} > {}", if section.key_name().is_some() { step } else { quote_step(&step) });
    }
}
