//! The order of a mirror's sections.

use std::collections::{HashMap, HashSet};

use super::Mirror;
use super::messages::{self, WayOut};
use crate::finding::Finding;
use crate::lock::PairRecords;
use crate::rules;
use crate::sides::{Side, Sides};
use crate::twins::State;
use crate::wording::listed;

/// The order that the lock has, as the sections that its titles now stand for.
struct RecordedOrder<'a> {
    sections: Sides<Vec<usize>>,
    /// Why the two orders differ, if that was accepted.
    reason: Option<&'a str>,
    is_accepted: bool,
}

impl<'a> Mirror<'a> {
    /// Compares the two orders, plans the moves that are safe, and sets the order of `next`.
    pub(super) fn judge_order(&mut self, next: &mut PairRecords) {
        let now = Sides::from_fn(|side| self.shared_sections(side));
        let misplaced = out_of_order(&now.twin);
        let recorded = self.recorded_order();
        let moved =
            Sides::from_fn(|side| recorded.as_ref().is_some_and(|old| is_reordered(&old.sections[side], &now[side])));
        let has_moved = moved.primary || moved.twin;
        let accepted = recorded.as_ref().filter(|old| old.is_accepted);
        let subject = format!("the order of @{}", self.pair.name());

        if misplaced.is_empty() || accepted.is_some() && !has_moved {
            if has_moved {
                self.judgement.stale.push(subject);
            }
            // A run that records nothing else leaves the order as it is, and so writes nothing.
            return match &recorded {
                Some(old) if self.judgement.stale.is_empty() => self.keep_order(old, next),
                _ => self.set_order(&now, accepted.and_then(|old| old.reason), next),
            };
        }
        let mut sections = misplaced.iter().map(|&index| &self.pair.sections[index]);
        if let Some(reason) = sections.find_map(|section| self.request.reason_to_accept(section, recorded.is_none())) {
            self.judgement.stale.push(subject);
            self.judgement.accepted.push(format!("@{}: the order of its sections", self.pair.name()));
            return self.set_order(&now, Some(reason), next);
        }
        if let Some(old) = &recorded {
            self.keep_order(old, next);
        }
        self.report_order(misplaced, moved.primary && !moved.twin, accepted.is_some());
    }

    /// The sections that both sides have, in one side's order.
    fn shared_sections(&self, side: Side) -> Vec<usize> {
        let indexes = self.pair.halves_in_order(side).into_iter().map(|(index, _)| index);
        indexes.filter(|&index| self.pair.sections[index].halves().is_some()).collect()
    }

    fn recorded_order(&self) -> Option<RecordedOrder<'a>> {
        let records = self.history.records().filter(|records| !records.order.is_empty())?;
        let mut by_title = HashMap::new();
        for (index, rivals) in self.rivals.iter().enumerate() {
            by_title.extend(rivals.first().map(|record| (&record.title, index)));
        }
        let is_accepted = !records.twin_order.is_empty();
        let titles =
            Sides { primary: &records.order, twin: if is_accepted { &records.twin_order } else { &records.order } };
        let sections =
            Sides::from_fn(|side| titles[side].iter().filter_map(|title| by_title.get(title).copied()).collect());
        Some(RecordedOrder { sections, reason: records.order_reason.as_deref(), is_accepted })
    }

    fn keep_order(&self, old: &RecordedOrder<'_>, next: &mut PairRecords) {
        let is_rekeyed = self
            .rivals
            .iter()
            .zip(&self.pair.sections)
            .any(|(rivals, section)| rivals.iter().any(|record| record.title != section.key));
        match self.history.records() {
            Some(records) if !is_rekeyed && self.judgement.stale.is_empty() => {
                (next.order, next.twin_order) = (records.order.clone(), records.twin_order.clone());
                next.order_reason = records.order_reason.clone();
            }
            _ => self.set_order(&old.sections, old.reason, next),
        }
    }

    fn set_order(&self, order: &Sides<Vec<usize>>, reason: Option<&str>, next: &mut PairRecords) {
        let keys =
            Sides::from_fn(|side| order[side].iter().map(|&index| self.pair.sections[index].key.clone()).collect());
        next.order = keys.primary;
        if order.primary != order.twin {
            (next.twin_order, next.order_reason) = (keys.twin, reason.map(str::to_owned));
        }
    }

    fn report_order(&mut self, misplaced: Vec<usize>, is_primarys_doing: bool, was_accepted: bool) {
        let pair = self.pair;
        let is_safe = is_primarys_doing && !was_accepted;
        let asked = misplaced.iter().find_map(|&index| self.request.side_to_copy(&pair.sections[index]));
        let source = match asked {
            Some(asked) if asked.is_named || asked.side == Side::Primary || !is_primarys_doing => Some(asked.side),
            _ if is_safe => Some(Side::Primary),
            _ => None,
        };
        let first = &pair.sections[misplaced[0]];
        let titles: Vec<_> = misplaced.iter().map(|&index| format!("\"{}\"", pair.sections[index].title())).collect();
        let message = format!("the twin has {} at another position than {}", listed(&titles), pair.primary.path());
        let way_out = if is_safe { WayOut::Sync("move it") } else { WayOut::Choose };
        if let Some((primary, twin)) = first.passage(Side::Primary).zip(first.passage(Side::Twin)) {
            let finding = Finding::new(rules::TWIN_DIFFERS, twin.location(), message)
                .with_place(&first.address)
                .with_related(primary.location(), "its position in the primary")
                .with_help(messages::help(pair, first, way_out, self.history));
            self.judgement.findings.push(finding);
        }
        self.judgement.states.extend(misplaced.iter().map(|&index| (index, State::Drifted(rules::TWIN_DIFFERS))));
        if let Some(source) = source {
            self.plans[source.other()].moved.extend(misplaced);
        }
    }
}

/// Whether the sections that both lists have stand in another order.
fn is_reordered(old: &[usize], new: &[usize]) -> bool {
    let positions: HashMap<_, _> = old.iter().zip(0..).collect();
    !new.iter().filter_map(|section| positions.get(section)).is_sorted()
}

/// The fewest entries whose removal leaves the rest ascending.
fn out_of_order(entries: &[usize]) -> Vec<usize> {
    // The last position of the best ascending run of each length, and each position's predecessor in its run.
    let mut tails: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(entries.len());
    for (position, entry) in entries.iter().enumerate() {
        let length = tails.partition_point(|&tail| entries[tail] < *entry);
        previous.push(length.checked_sub(1).map(|shorter| tails[shorter]));
        if length == tails.len() { tails.push(position) } else { tails[length] = position }
    }
    let kept: HashSet<_> = std::iter::successors(tails.last().copied(), |&position| previous[position]).collect();
    entries.iter().enumerate().filter(|(position, _)| !kept.contains(position)).map(|(_, entry)| *entry).collect()
}
