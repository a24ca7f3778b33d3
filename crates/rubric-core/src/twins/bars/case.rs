//! Decides what becomes of one section that both sides have.

use std::collections::HashSet;

use crate::bar::{self, Comparison, NotSame, Reading, Verdict};
use crate::config::Version;
use crate::finding::Level;
use crate::lock::BarRecord;
use crate::rules;
use crate::sides::{Side, Sides};
use crate::twins::request::Answer;
use crate::twins::sections::Half;
use crate::twins::{History, Judgement, Pair, Request, Section, State};

pub(super) struct Case<'a> {
    pub(super) pair: &'a Pair,
    pub(super) index: usize,
    pub(super) halves: Sides<&'a Half>,
    pub(super) now: Sides<&'a Reading>,
    pub(super) record: Option<&'a BarRecord>,
    /// Whether a merge conflict left other records of it.
    has_rivals: bool,
    /// With its record. A section without one has the default, in which nothing changed.
    pub(super) comparison: Comparison<'a>,
    pub(super) ruling: Ruling,
}

#[derive(Clone)]
pub(super) enum Ruling {
    /// Its record stands.
    Keep,
    /// Its sides agree, and are recorded as they are now.
    Record,
    /// Its drift was answered, and its sides are recorded with that answer.
    Accept(Answer),
    /// It is recorded with a warning, since the lock starts from the files as they stand.
    Start,
    Report,
    /// The same edit is reported for another section of its item.
    ReportedElsewhere,
}

impl<'a> Case<'a> {
    /// Of several `records`, it takes the one that the text has moved least from.
    pub(super) fn new(
        pair: &'a Pair,
        index: usize,
        halves: Sides<&'a Half>,
        now: Sides<&'a Reading>,
        records: &[&'a BarRecord],
    ) -> Self {
        let compared = records.iter().map(|record| (*record, Comparison::of(record.sides(), now, pair.rules())));
        let closest = compared.min_by_key(|(record, comparison)| distance(record, &comparison.verdict, now.primary));
        let (record, comparison) = closest.unzip();
        let (comparison, has_rivals) = (comparison.unwrap_or_default(), records.len() > 1);
        Self { pair, index, halves, now, record, has_rivals, comparison, ruling: Ruling::Keep }
    }

    pub(super) fn section(&self) -> &'a Section {
        &self.pair.sections[self.index]
    }

    pub(super) fn decide(&mut self, history: History<'_>, request: &Request) {
        self.ruling = match (self.record, &self.comparison.verdict) {
            (Some(record), Verdict::Unchanged) if !self.is_out_of_date(record) => Ruling::Keep,
            (Some(_), Verdict::Unchanged | Verdict::Settled) => Ruling::Record,
            (Some(record), _) if self.section().is_inlined() && self.keeps_severities_of(record) => Ruling::Record,
            (None, _) if self.stated_alone() == Sides::default() => Ruling::Record,
            _ => match request.answer_for(self.section(), self.record.is_none()) {
                Some(Answer::Same(_)) if self.why_not_same().is_some() => Ruling::Report,
                Some(answer) => Ruling::Accept(answer.clone()),
                None if matches!(history, History::Starting) => Ruling::Start,
                None => Ruling::Report,
            },
        };
    }

    /// For a section without a record: what each side states that the other should too.
    pub(super) fn stated_alone(&self) -> Sides<Vec<String>> {
        bar::stated_alone(self.now, self.halves.primary.id.as_deref(), self.pair.rules().is_composer)
    }

    pub(super) fn why_not_same(&self) -> Option<NotSame> {
        bar::why_not_same(self.record.and(Some(&self.comparison)), self.now, self.pair.rules())
    }

    /// Whether a record must be written again, though nothing that counts has changed.
    fn is_out_of_date(&self, record: &BarRecord) -> bool {
        let lacks_text = record.text.is_none() && self.pair.entry.version == Version::Two;
        // Git merges the sentences of two branches, but not their facts.
        let has_merged_text = self.has_rivals && record.text.is_some() && !self.has_same_words(record);
        lacks_text || has_merged_text || Side::BOTH.iter().any(|&side| self.knows_new_severities(record, side))
    }

    /// Whether the primary still has each recorded severity, in order. It may have gained others.
    fn keeps_severities_of(&self, record: &BarRecord) -> bool {
        let mut present = self.now.primary.bar.severities.iter();
        record.primary.severities.iter().all(|recorded| present.any(|severity| severity == recorded))
    }

    fn has_same_words(&self, record: &BarRecord) -> bool {
        Side::BOTH.iter().all(|&side| record.sides().bars[side].words == self.now[side].bar.words)
    }

    /// Whether `severities` now finds words in unchanged text that the record lacks.
    fn knows_new_severities(&self, record: &BarRecord, side: Side) -> bool {
        let (old, now) = (record.sides().bars[side], &self.now[side].bar);
        if old.words != now.words || old.severities == now.severities {
            return false;
        }
        let known: HashSet<_> = old.severities.iter().collect();
        now.severities.iter().any(|word| !known.contains(word) && bar::is_own_severity(word))
    }

    /// Notes the section's state and finding, and gives its next record.
    pub(super) fn settle(self, judgement: &mut Judgement) -> Option<BarRecord> {
        let address = &self.section().address;
        let (state, record) = match &self.ruling {
            Ruling::Keep => {
                let reason = self.record.and_then(|record| record.reason.clone());
                (reason.map_or(State::InStep, State::Accepted), self.record.map(|record| self.kept(record)))
            }
            Ruling::Record => (State::Unrecorded, Some(self.recorded())),
            Ruling::Accept(answer) => {
                judgement.accepted.push(format!("{address}: {}", self.summary()));
                (State::Unrecorded, Some(self.accepted(answer)))
            }
            Ruling::Start => {
                let help = "recorded as it stands; if it is drift, correct either side and run `rubric-sync`";
                judgement.findings.push(self.finding().with_level(Level::Warning).with_help(help));
                (State::Unrecorded, Some(self.recorded()))
            }
            Ruling::Report => {
                judgement.findings.push(self.finding());
                (State::Drifted(rules::TWIN_BAR), self.record.cloned())
            }
            Ruling::ReportedElsewhere => (State::Drifted(rules::TWIN_BAR), self.record.cloned()),
        };
        if state == State::Unrecorded {
            judgement.stale.push(address.clone());
        }
        judgement.states.entry(self.index).or_insert(state);
        record
    }

    /// The record under the section's present titles. One without text gains it, if the words are still the same.
    fn kept(&self, record: &BarRecord) -> BarRecord {
        if record.text.is_none() && self.has_same_words(record) { self.recorded() } else { self.titled(record) }
    }

    fn titled(&self, record: &BarRecord) -> BarRecord {
        let Sides { primary, twin } = self.halves;
        let twin_title = if twin.title == primary.title { None } else { Some(twin.title.clone()) };
        BarRecord { title: self.section().key.clone(), twin_title, ..record.clone() }
    }

    /// The sides as they are now, with the answers that were given before.
    fn recorded(&self) -> BarRecord {
        BarRecord {
            primary: self.now.primary.bar.clone(),
            twin: self.now.twin.bar.clone(),
            text: Some(Sides::from_fn(|side| self.now[side].sentences().clone())),
            ..self.titled(self.record.unwrap_or(&BarRecord::default()))
        }
    }

    fn accepted(&self, answer: &Answer) -> BarRecord {
        match answer {
            Answer::Reason(reason) => BarRecord { reason: Some(reason.clone()), same: None, ..self.recorded() },
            Answer::Same(same) => BarRecord { same: Some(same.clone()), ..self.recorded() },
        }
    }
}

fn distance(record: &BarRecord, verdict: &Verdict, primary: &Reading) -> u8 {
    match verdict {
        Verdict::Unchanged if record.primary.words == primary.bar.words => 0,
        Verdict::Unchanged => 1,
        Verdict::Alone(_) => 2,
        Verdict::Settled => 3,
        Verdict::Disagree(_) => 4,
    }
}
