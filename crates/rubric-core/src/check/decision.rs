//! Has each section of a pair judged against its record, and resolved with what the command asks for it.

use std::collections::HashMap;
use std::sync::Arc;

use super::sections::History;
use crate::config::Mode;
use crate::lock::{Answer, Kind, Record};
use crate::pair::{Half, Pair, Section};
use crate::request::Request;
use crate::sides::Side;
use crate::verdict::{Action, Choice, Context, Judged, Verdict, judge, resolve};
use crate::words::Diff;
use crate::write::is_empty_or_pointer;

pub(super) struct Decision {
    /// The record that it was judged by.
    pub(super) record: Option<Arc<Record>>,
    pub(super) judged: Judged,
    pub(super) action: Action,
    /// Why `except` lets it be on one side only.
    pub(super) excuse: Option<String>,
    /// The command names it, and asks for one side's text.
    pub(super) is_named: bool,
    /// Another section has the finding for the same edit.
    pub(super) is_told_elsewhere: bool,
    is_own: bool,
}

/// What all the decisions of a pair rest on.
pub(super) struct Decider<'a> {
    pub(super) pair: &'a Pair,
    pub(super) history: History<'a>,
    pub(super) request: &'a Request,
    pub(super) context: &'a Context<'a>,
}

impl Decider<'_> {
    /// `excuses` has what `except` says of each section.
    pub(super) fn decide_all(&self, excuses: Vec<Option<String>>) -> Vec<Decision> {
        let Self { pair, request, .. } = self;
        let source = request.side_for_all.filter(|_| pair.mode() == Mode::Mirror);
        // Nothing counts as deleted from an emptied primary, so `--from twin` gives it all of the twin's text.
        let restores = source == Some(Side::Twin) && pair.whole.is_none() && is_empty_or_pointer(pair, Side::Primary);
        let for_all = source.map(|side| Choice::Take { side, is_named: restores });
        let mut decisions = Vec::new();
        for (section, excuse) in pair.sections.iter().zip(excuses) {
            let asked = request.choices.get(&section.address).or(for_all.as_ref()).cloned();
            decisions.push(self.decide(section, excuse, asked));
        }
        share_items(pair, &mut decisions);
        decisions
    }

    fn decide(&self, section: &Section, excuse: Option<String>, asked: Option<Choice>) -> Decision {
        let Self { pair, history, context, .. } = self;
        let is_gone = section.is_gone();
        let is_named = matches!(asked, Some(Choice::Take { is_named: true, .. })) && pair.is_exact(section) && !is_gone;
        let is_kept =
            section.record.as_ref().is_some_and(|it| it.holder() == section.holder() && it.difference.is_some());
        let is_own = section.holder().is_some()
            && (section.is_own_text() || is_gone || !is_named && (excuse.is_some() || is_kept));
        let unit = |record| pair.unit(section, record, is_own, history.records().is_some(), context);

        // Of two branches' records, one that explains the text is right. A write needs both.
        let rival =
            history.records().zip(section.record.as_ref()).and_then(|(records, own)| records.rivals.get(&own.key));
        let rank =
            |judged: &Judged| (judged.carried.is_some(), judged.verdict.is_open(), judged.verdict != Verdict::InStep);
        let (mut record, mut judged) = (&section.record, judge(&unit(section.record.as_deref())));
        if let Some(rival) = rival.filter(|rival| rival.is_some() || judged.carried.is_some()) {
            let other = judge(&unit(rival.as_deref()));
            if rank(&other) < rank(&judged) {
                (record, judged) = (rival, other);
            }
        }

        let mut decision = Decision {
            record: record.clone(),
            judged,
            action: Action::Keep,
            excuse,
            is_named,
            is_told_elsewhere: false,
            is_own,
        };
        let choice = self.choice(section, &decision, asked);
        if decision.judged.verdict != Verdict::InStep || choice.is_some() {
            decision.action = resolve(&unit(record.as_deref()), &decision.judged, choice);
        }
        decision
    }

    /// What was asked for a section, if that applies to it, or else what the run does with any such section.
    fn choice(&self, section: &Section, decision: &Decision, asked: Option<Choice>) -> Option<Choice> {
        let (is_open, is_start) = (decision.judged.verdict.is_open(), matches!(self.history, History::Starting));
        let is_unreviewed = decision.record.as_ref().is_some_and(|record| record.difference == Some(Answer::Adopted));
        match asked {
            Some(Choice::Answer(_)) if !is_open && !is_unreviewed => None,
            Some(Choice::Answer(Answer::Same(_))) if !is_open && decision.is_own => None,
            None if section.is_gone() && self.request.overwritten.contains(&section.address) => Some(Choice::Record),
            // A skill that one tool has always preloaded is an older difference, like a severity that one side states.
            None if is_start && section.kind == Kind::Skill && section.holder().is_some() => {
                Some(Choice::Answer(Answer::Adopted))
            }
            None if is_start => Some(Choice::Start(self.request.answer_for_all.clone())),
            None if decision.record.is_none() && is_open => self.request.answer_for_all.clone().map(Choice::Answer),
            asked => asked,
        }
    }
}

impl Decision {
    pub(super) fn is_open(&self) -> bool {
        self.action.is_unsettled() && self.judged.verdict.is_open()
    }

    /// Whether it may be on one side only.
    pub(super) fn is_excused(&self) -> bool {
        self.is_own || matches!((self.judged.verdict, &self.action), (Verdict::Missing(_), Action::Accept(_)))
    }

    pub(super) fn next_record(&self, pair: &Pair, section: &Section) -> Option<Arc<Record>> {
        if !self.action.records() {
            return self.record.as_ref().map(|record| self.kept(record, section));
        }
        if section.is_gone() {
            return None;
        }
        let mut next = pair.record_of(section);
        let sides = next.bases.as_ref().map(|base| base.as_ref().map(|base| (&base.hash, &base.text)));
        // An answer lasts while the sides differ.
        if let Some(old) =
            self.record.as_ref().filter(|old| old.holder() == next.holder() && sides.primary != sides.twin)
        {
            (next.difference, next.change) =
                (old.difference.clone().or(self.moved_excuse(old, section)), old.change.clone());
        }
        if let Action::Accept(answer) = &self.action {
            let has_changed = matches!(self.judged.verdict, Verdict::Changed(_) | Verdict::BothChanged);
            if has_changed && (self.is_own || matches!(answer, Answer::Same(_))) {
                next.change = Some(answer.clone());
            } else {
                (next.difference, next.change) = (Some(answer.clone()), None);
            }
        }
        Some(Arc::new(next))
    }

    /// The record with its texts as they were. Its titles follow the files, but for those of an open finding.
    fn kept(&self, record: &Arc<Record>, section: &Section) -> Arc<Record> {
        let difference = record.difference.clone().or(self.moved_excuse(record, section));
        let is_current = |side: Side| match (section.half(side), &record.bases[side]) {
            (Some(half), Some(base)) => (&half.label, &half.parent) == (&base.title, &base.parent),
            _ => true,
        };
        if record.key == section.key && difference == record.difference && Side::BOTH.into_iter().all(is_current) {
            return record.clone();
        }
        let mut next = Record { key: section.key.clone(), difference, ..Record::clone(record) };
        for side in Side::BOTH {
            let (Some(half), Some(base)) = (section.half(side), &mut next.bases[side]) else { continue };
            if !self.judged.verdict.is_open() {
                base.title.clone_from(&half.label);
            }
            if !self.judged.verdict.is_open() || section.moves[side].is_none() {
                base.parent.clone_from(&half.parent);
            }
        }
        Arc::new(next)
    }

    /// When an excepted section gets a new title, its reason moves from the config to the lock.
    fn moved_excuse(&self, record: &Record, section: &Section) -> Option<Answer> {
        let side = section.holder().filter(|_| section.kind != Kind::Own)?;
        let is_retitled = section.half(side)?.label != record.bases[side].as_ref()?.title;
        self.excuse.clone().filter(|_| is_retitled).map(Answer::Reason)
    }
}

/// One item of a composer may name several sections. An edit of it is one change, with one finding and one answer.
fn share_items(pair: &Pair, decisions: &mut [Decision]) {
    // The sections whose twin changed, by the start of each of their items.
    let mut by_item: HashMap<usize, Vec<usize>> = HashMap::new();
    for (index, section) in pair.rubric().filter(|_| pair.mode() == Mode::Composer) {
        let old = section.recorded_text(Side::Twin);
        let Some(twin) = section.half(Side::Twin).filter(|twin| old.is_some_and(|old| old != twin.sentences())) else {
            continue;
        };
        for item in &twin.passage.spans {
            by_item.entry(item.start).or_default().push(index);
        }
    }
    // What the twin's text of a section lost and gained, sentence by sentence.
    let edit_of = |index: usize| {
        let section = &pair.sections[index];
        let old = section.recorded_text(Side::Twin).unwrap_or_default();
        let diff = Diff::between(old, section.half(Side::Twin).map_or("", Half::sentences), pair.severities());
        diff.changed_sentences(&diff.hunks)
    };
    let mut groups: Vec<_> = by_item.into_values().filter(|sections| sections.len() > 1).collect();
    groups.sort();
    for sections in groups {
        // The edit is most likely about a section that has settled it, or whose primary changed too.
        let rank = |index: &&usize| {
            let Decision { action, judged, .. } = &decisions[**index];
            (*action == Action::Report, judged.changes.primary.is_none(), judged.verdict != Verdict::BothChanged)
        };
        let Some(&first) = sections.iter().filter(|&&index| decisions[index].action != Action::Keep).min_by_key(rank)
        else {
            continue;
        };
        for &index in sections.iter().filter(|&&index| index != first && edit_of(index) == edit_of(first)) {
            let (action, other) = (decisions[first].action.clone(), &mut decisions[index]);
            if other.judged.verdict == Verdict::Changed(Side::Twin) && other.action == Action::Report {
                if action == Action::Record {
                    other.judged = Verdict::Agreed.into();
                }
                (other.action, other.is_told_elsewhere) = (action, true);
            }
        }
    }
}
