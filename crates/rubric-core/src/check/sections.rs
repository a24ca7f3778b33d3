//! Checks one pair, in four steps: each section is judged and resolved, the order of a mirror too, the writes are
//! planned, and then each action gives a finding or a record.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::Arc;

use super::advice::Remedy;
use super::decision::{Decider, Decision};
use super::order::{self, Ordered};
use super::{followed, message, plan};
use crate::finding::{Finding, Level, Location};
use crate::lock::{Answer, Kind, PairRecords, Record, without_repeat};
use crate::pair::{Pair, Section, Standing, State};
use crate::request::Request;
use crate::rules;
use crate::sides::Side;
use crate::structure::{self, Exceptions, Fault};
use crate::tree::Tree;
use crate::verdict::Action;
use crate::write::Writes;

/// How a pair stands with the lock.
#[derive(Clone, Copy)]
pub(super) enum History<'a> {
    /// It has no records, and gets none.
    Unstarted,
    /// Its records start now, from the files as they stand.
    Starting,
    /// It is a new pair of a pattern that has records.
    Joining,
    Recorded(&'a PairRecords),
}

impl<'a> History<'a> {
    pub(super) fn records(self) -> Option<&'a PairRecords> {
        if let Self::Recorded(records) = self { Some(records) } else { None }
    }
}

pub(super) struct JudgedPair<'a> {
    pair: &'a Pair,
    history: History<'a>,
    request: &'a Request,
    pub(super) findings: Vec<Finding>,
    /// For each section.
    pub(super) standings: Vec<Standing>,
    pub(super) next: PairRecords,
    /// What the lock must record again.
    pub(super) stale: Vec<String>,
    /// A line for each answer that was recorded.
    pub(super) accepted: Vec<String>,
}

impl<'a> JudgedPair<'a> {
    pub(super) fn new(pair: &'a Pair, history: History<'a>, request: &'a Request) -> Self {
        let next = PairRecords::new(pair.files.primary.clone(), pair.files.twin.clone(), pair.mode());
        Self {
            pair,
            history,
            request,
            findings: Vec::new(),
            standings: Vec::new(),
            next,
            stale: Vec::new(),
            accepted: Vec::new(),
        }
    }

    pub(super) fn judge(&mut self, exceptions: &mut Exceptions<'_>, tree: &Tree, writes: &mut Writes) {
        let Self { pair, history, request, .. } = *self;
        if pair.is_linked {
            // With no record, neither file can later be taken for a mere copy of the other.
            if history.records().is_some_and(|it| !it.records.is_empty()) {
                self.stale.push(format!("@{}, which is a link now", pair.name()));
            }
            return;
        }
        // Without records nothing is written.
        let writes = if matches!(history, History::Unstarted) { &mut Writes::default() } else { writes };

        let context = &pair.context(tree);
        let excuses = exceptions.start_pair(pair, history.records(), request.answer_for_all.as_ref());
        let decisions = Decider { pair, history, request, context }.decide_all(excuses);
        let ordered = order::judge(pair, history, request);
        let mut remedies = plan::add_writes(pair, &decisions, &ordered, context, tree, writes);
        let is_excused: Vec<_> = decisions.iter().map(Decision::is_excused).collect();
        let faults = if pair.whole.is_none() { structure::check(pair, &is_excused, exceptions) } else { Vec::new() };

        let anchors = LazyCell::new(|| message::anchors(pair));
        for (index, (section, decision)) in pair.sections.iter().zip(decisions).enumerate() {
            let was_one_sided = section.record.as_ref().is_some_and(|record| record.holder().is_some());
            if decision.is_open() && section.both().is_some() && was_one_sided {
                exceptions.keep_keys_for(pair, section.title());
            }
            let remedy = remedies.remove(&index).unwrap_or(Remedy::Answer);
            self.report(section, &decision, &remedy, || &anchors[index]);
            let remedy = (decision.is_open() && self.can_tell_of(section)).then_some(remedy);
            self.settle(section, decision, remedy);
        }
        self.add_order(ordered);
        for fault in faults {
            self.add_fault(fault, writes);
        }
        self.keep_lost();
        self.next.labels = exceptions.finish_pair(pair, &mut self.accepted, &mut self.stale);
        self.next.follows = followed::record(pair, history, self.findings.is_empty(), &mut self.stale);
    }

    /// Without records, only what needs none can be said.
    fn can_tell_of(&self, section: &Section) -> bool {
        !matches!(self.history, History::Unstarted)
            || self.pair.is_exact(section)
            || section.holder().is_some() && section.kind != Kind::Skill
    }

    /// Adds a section's finding, or the line that says what was accepted.
    fn report<'l>(
        &mut self,
        section: &Section,
        decision: &Decision,
        remedy: &Remedy,
        anchor: impl Fn() -> &'l Location,
    ) {
        let Self { pair, history, request, .. } = *self;
        let finding = |remedy| message::finding(pair, section, &decision.judged, remedy, anchor(), history);
        let is_unasked = matches!(history, History::Starting) && request.answer_for_all.is_none();
        match decision.action {
            Action::Accept(_) if !is_unasked => self.accepted.push(message::accepted(pair, section, &decision.judged)),
            Action::Accept(_) | Action::Warn => {
                self.findings.push(finding(&Remedy::Recorded).with_level(Level::Warning))
            }
            _ if !self.can_tell_of(section) || decision.is_told_elsewhere => {}
            _ if decision.is_open() || matches!(remedy, Remedy::Blocked(_)) => self.findings.push(finding(remedy)),
            _ => {}
        }
    }

    /// Notes a section's next record, and how it stands. It has a `remedy` if it has a finding.
    fn settle(&mut self, section: &Section, decision: Decision, remedy: Option<Remedy>) {
        let Self { pair, history, .. } = *self;
        let is_new = decision.action.records();
        let is_in_lock = |record: &Arc<Record>| {
            pair.lost.is_empty()
                || record.kind != Kind::File
                || history.records().is_some_and(|it| it.records.contains(record))
        };
        let record = decision.next_record(pair, section).filter(|record| is_new || is_in_lock(record));
        let old_reason = decision.record.as_ref().map(|old| &old.difference);
        if is_new || record.as_ref().is_some_and(|next| Some(&next.difference) != old_reason) {
            self.stale.push(section.address.clone());
        }
        let reason = record.as_ref().and_then(|it| it.difference.as_ref()).filter(|it| !matches!(it, Answer::Same(_)));
        let state = match (&remedy, decision.excuse.as_deref().or(reason.map(Answer::text))) {
            (Some(_), _) => State::Drifted(message::rule_of(pair, section, decision.judged.verdict)),
            (None, Some(reason)) if section.holder().is_some() => State::Excepted(reason.to_owned()),
            _ if is_new || record.is_none() => State::Unrecorded,
            (None, Some(reason)) => State::Accepted(reason.to_owned()),
            (None, None) if section.is_own_text() => State::Own,
            (None, None) => State::InStep,
        };
        self.next.records.extend(record.clone());
        self.standings.push(Standing {
            why_not_same: message::why_not_same(pair, section, &decision.judged),
            needs_answer: remedy.is_some_and(|remedy| !matches!(remedy, Remedy::Run)) && !decision.is_told_elsewhere,
            judged: decision.judged,
            state,
            record,
        });
    }

    fn add_order(&mut self, Ordered { action, misplaced, next }: Ordered) {
        let pair = self.pair;
        self.next.order = next;
        if action.records() {
            self.stale.push(format!("the order of @{}", pair.name()));
        }
        if let Action::Accept(_) = action {
            self.accepted.push(format!("@{}: the order of its sections", pair.name()));
        }
        if action.is_unsettled() {
            let is_mechanical = action != Action::Report && pair.why_read_only(Side::Twin).is_none();
            let remedy = if is_mechanical { Remedy::Run } else { Remedy::Answer };
            self.findings.extend(message::misplaced(pair, &misplaced, &remedy, self.history));
            for &index in &misplaced {
                self.standings[index].state = State::Drifted(rules::TWIN_DIFFERS);
                self.standings[index].needs_answer |= !is_mechanical && index == misplaced[0];
            }
        }
    }

    fn add_fault(&mut self, fault: Fault, writes: &mut Writes) {
        if self.pair.why_read_only(Side::Twin).is_none() {
            for (passage, edit) in fault.edits {
                writes.add_edit(&passage, edit);
            }
        }
        if let Some(index) = fault.section {
            self.standings[index].state = State::Drifted(rules::TWIN_STALE_TITLE);
        }
        self.findings.push(fault.finding);
    }

    /// A record stays while its file is missing, or its heading has only left the pair's sections, so that putting it
    /// back settles nothing.
    fn keep_lost(&mut self) {
        let pair = self.pair;
        if pair.lost.is_empty() {
            return;
        }
        let titles = Side::BOTH.into_iter().flat_map(|side| pair.passage(side).document.titles());
        let mut elsewhere: HashSet<_> = titles.map(str::to_owned).collect();
        for (_, section) in pair.rubric() {
            elsewhere.remove(without_repeat(&section.key).0);
        }
        let is_unread = pair.whole.is_some() || Side::BOTH.into_iter().any(|side| pair.hidden_title(side).is_some());
        let keys: HashSet<_> = self.next.records.iter().map(|record| record.key.clone()).collect();
        for record in &pair.lost {
            if (is_unread || record.kind == Kind::Section && elsewhere.contains(&record.key))
                && !keys.contains(&record.key)
            {
                self.next.records.push(record.clone());
            } else {
                self.stale.push(format!("@{} > {}", pair.name(), record.key));
            }
        }
    }
}
