//! Checks one pair, in four steps: each section is judged and resolved, the order of a mirror too, the writes are
//! planned, and then each action gives a finding or a record.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::decision::{Decision, share_items};
use super::message::{self, Remedy};
use super::{followed, order};
use crate::config::Mode;
use crate::finding::{Finding, Level};
use crate::lock::{Answer, Kind, PairRecords, Record, without_repeat};
use crate::pair::{Pair, Section, Standing, State};
use crate::request::Request;
use crate::rules;
use crate::sides::{Side, Sides};
use crate::structure::{self, Exceptions};
use crate::tree::Tree;
use crate::verdict::{Action, Context, Verdict};
use crate::write::{Obstacle, Wish, Wishes, Writes, is_empty_or_pointer};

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

pub(super) struct JudgedPair {
    pub(super) findings: Vec<Finding>,
    /// For each section.
    pub(super) standings: Vec<Standing>,
    pub(super) next: PairRecords,
    /// What the lock must record again.
    pub(super) stale: Vec<String>,
    /// A line for each answer that was recorded.
    pub(super) accepted: Vec<String>,
}

pub(super) fn judge(
    pair: &Pair,
    history: History<'_>,
    request: &Request,
    exceptions: &mut Exceptions<'_>,
    tree: &Tree,
    writes: &mut Writes,
) -> JudgedPair {
    let next = PairRecords::new(pair.files.primary.clone(), pair.files.twin.clone(), pair.mode());
    let (findings, standings, stale, accepted) = Default::default();
    let mut judged = JudgedPair { findings, standings, next, stale, accepted };
    if pair.is_linked {
        // With no record, neither file can later be taken for a mere copy of the other.
        judged.stale.extend(
            history
                .records()
                .filter(|it| !it.records.is_empty())
                .map(|_| format!("@{}, which is a link now", pair.name())),
        );
        return judged;
    }
    // Without records nothing is written.
    let mut unused = Writes::default();
    let writes = if matches!(history, History::Unstarted) { &mut unused } else { writes };
    let context = pair.context(tree);
    let excuses = exceptions.start_pair(pair, history.records(), request.answer_for_all.as_ref());
    let mut decisions = Decision::for_all(pair, excuses, history, request, &context);
    share_items(pair, &mut decisions);
    let mut ordered = order::judge(pair, history, request);
    let mut remedies = plan(pair, &decisions, ordered.moves.take(), &context, tree, writes);

    let is_excused: Vec<_> = decisions.iter().map(Decision::is_excused).collect();
    let faults = if pair.whole.is_none() { structure::check(pair, &is_excused, exceptions) } else { Vec::new() };
    let anchors = std::cell::LazyCell::new(|| message::anchors(pair));
    for (index, (section, decision)) in pair.sections.iter().zip(decisions).enumerate() {
        let remedy = remedies.remove(&index).unwrap_or(Remedy::Answer);
        let is_open =
            matches!(decision.action, Action::Report | Action::Write(..)) && decision.judged.verdict.is_open();
        if is_open
            && section.both().is_some()
            && section.record.as_ref().is_some_and(|record| record.holder().is_some())
        {
            exceptions.keep_keys_for(pair, section.title());
        }
        let finding = |remedy| message::finding(pair, section, &decision.judged, remedy, &anchors[index], history);
        // Without records, only what needs none can be said.
        let is_told = !matches!(history, History::Unstarted)
            || pair.is_exact(section)
            || section.holder().is_some() && section.kind != Kind::Skill;
        match &decision.action {
            Action::Warn => judged.findings.push(finding(&Remedy::Recorded).with_level(Level::Warning)),
            Action::Accept(_) if matches!(history, History::Starting) && request.answer_for_all.is_none() => {
                judged.findings.push(finding(&Remedy::Recorded).with_level(Level::Warning));
            }
            Action::Accept(_) => judged.accepted.push(message::accepted(pair, section, &decision.judged)),
            _ if !is_told || decision.is_told_elsewhere => {}
            _ if is_open || matches!(remedy, Remedy::Blocked(_)) => judged.findings.push(finding(&remedy)),
            _ => {}
        }
        judged.settle(pair, section, decision, (is_open && is_told).then_some(remedy), history);
    }
    judged.add_order(pair, ordered, history);
    for fault in faults {
        fault
            .edits
            .into_iter()
            .filter(|_| pair.why_read_only(Side::Twin).is_none())
            .for_each(|(passage, edit)| writes.add_edit(&passage, edit));
        fault
            .section
            .into_iter()
            .for_each(|index| judged.standings[index].state = State::Drifted(rules::TWIN_STALE_TITLE));
        judged.findings.push(fault.finding);
    }
    judged.keep_lost(pair);
    judged.next.labels = exceptions.finish_pair(pair, &mut judged.accepted, &mut judged.stale);
    judged.next.follows = followed::record(pair, history, judged.findings.is_empty(), &mut judged.stale);
    judged
}

/// Plans each write that can be made, and says for each section with a finding what settles it.
fn plan(
    pair: &Pair,
    decisions: &[Decision],
    moves: Option<(Side, Vec<usize>)>,
    context: &Context<'_>,
    tree: &Tree,
    writes: &mut Writes,
) -> HashMap<usize, Remedy> {
    let mut wishes = Sides::<Wishes>::default();
    let (mut remedies, mut open) = (HashMap::new(), Vec::new());
    for (index, decision) in decisions.iter().enumerate() {
        if let Action::Write(side, text) = &decision.action {
            wishes[*side].texts.insert(index, Wish { text: text.clone(), is_named: decision.is_named });
            remedies.insert(index, Remedy::Run);
        }
        open.extend(matches!(decision.action, Action::Write(..) | Action::Report).then_some(index));
    }
    moves.into_iter().for_each(|(side, sections)| wishes[side].moved.extend(sections));
    if pair.mode() == Mode::Composer && pair.why_read_only(Side::Twin).is_none() {
        let is_unnamed = |index: &usize| decisions[*index].judged.verdict == Verdict::Missing(Side::Twin);
        for (index, edit) in structure::new_items(pair, &Vec::from_iter(open.iter().copied().filter(is_unnamed))) {
            writes.add_edit(pair.passage(Side::Twin), edit);
            remedies.insert(index, Remedy::Run);
        }
    }
    let is_emptied = |side: &Side| {
        pair.mode() == Mode::Mirror && pair.whole.is_none() && !open.is_empty() && is_empty_or_pointer(pair, *side)
    };
    let emptied = Side::BOTH.into_iter().find(is_emptied);
    let mut wishes = wishes.map(Some);
    for side in Side::BOTH {
        let Some(wishes) = wishes[side].take().filter(|it| !it.texts.is_empty() || !it.moved.is_empty()) else {
            continue;
        };
        // With only some of its text back, an emptied primary would seem to have deleted the rest.
        let is_partial = side == Side::Primary
            && open
                .iter()
                .any(|index| pair.sections[*index].kind == Kind::Section && !wishes.texts.contains_key(index));
        if emptied.is_none_or(|emptied| emptied == side && !is_partial) {
            let obstacles = writes.add_wishes(pair, side, wishes, &context.spellings, tree);
            remedies.extend(obstacles.into_iter().map(|(index, obstacle)| (index, Remedy::Blocked(obstacle))));
        }
    }
    remedies.extend(
        emptied
            .into_iter()
            .flat_map(|side| open.iter().map(move |&index| (index, Remedy::Blocked(Obstacle::Emptied(side))))),
    );
    remedies
}

impl JudgedPair {
    /// Notes a section's next record, and how it stands. It has a `remedy` if it has a finding.
    fn settle(
        &mut self,
        pair: &Pair,
        section: &Section,
        decision: Decision,
        remedy: Option<Remedy>,
        history: History<'_>,
    ) {
        let is_new = matches!(decision.action, Action::Record | Action::Warn | Action::Accept(_));
        let is_in_lock = |record: &Arc<Record>| {
            pair.lost.is_empty()
                || record.kind != Kind::File
                || history.records().is_some_and(|it| it.records.contains(record))
        };
        let record = decision.next_record(pair, section).filter(|record| is_new || is_in_lock(record));
        let has_new_reason = !is_new
            && record.as_ref().map(|it| &it.difference) != decision.record.as_ref().map(|it| &it.difference)
            && record.is_some();
        self.stale.extend((is_new || has_new_reason).then(|| section.address.clone()));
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

    fn add_order(&mut self, pair: &Pair, ordered: order::Ordered, history: History<'_>) {
        match &ordered.action {
            Action::Keep => {}
            Action::Record | Action::Warn => self.stale.push(format!("the order of @{}", pair.name())),
            Action::Accept(_) => {
                self.stale.push(format!("the order of @{}", pair.name()));
                self.accepted.push(format!("@{}: the order of its sections", pair.name()));
            }
            Action::Write(..) | Action::Report => {
                let is_mechanical =
                    matches!(ordered.action, Action::Write(..)) && pair.why_read_only(Side::Twin).is_none();
                self.findings.extend(message::misplaced(pair, &ordered.misplaced, is_mechanical, history));
                for &index in &ordered.misplaced {
                    self.standings[index].state = State::Drifted(rules::TWIN_DIFFERS);
                    self.standings[index].needs_answer |= !is_mechanical && Some(&index) == ordered.misplaced.first();
                }
            }
        }
        self.next.order = ordered.next;
    }

    /// A record stays while its file is missing, or its heading has only left the pair's sections, so that putting it
    /// back settles nothing.
    fn keep_lost(&mut self, pair: &Pair) {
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
