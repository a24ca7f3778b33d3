//! The order of a mirror's sections.

use std::collections::{HashMap, HashSet};

use super::Mirror;
use crate::finding::Finding;
use crate::lock::PairRecords;
use crate::rules;
use crate::sides::Side;
use crate::twins::State;
use crate::wording::listed;

impl Mirror<'_> {
    /// Compares the two orders, plans the moves that are safe, and sets the order of `next`.
    pub(super) fn judge_order(&mut self, next: &mut PairRecords) {
        let pair = self.pair;
        let key = |&index: &usize| pair.sections[index].key.clone();
        let in_primary: Vec<_> =
            (0..pair.sections.len()).filter(|&index| pair.sections[index].halves().is_some()).collect();
        let mut in_twin = in_primary.clone();
        in_twin.sort_by_key(|&index| pair.sections[index].twin.as_ref().map(|half| half.start()));
        let now: [Vec<_>; 2] = [&in_primary, &in_twin].map(|order| order.iter().map(key).collect());
        let old = self.history.records().filter(|records| !records.order.is_empty());
        let accepted = old.filter(|records| !records.twin_order.is_empty());
        let primary_moved = old.is_some_and(|old| is_reordered(&old.order, &now[0]));
        let twin_moved =
            old.is_some_and(|old| is_reordered(&accepted.map_or(&old.order, |old| &old.twin_order)[..], &now[1]));
        let misplaced = out_of_order(&in_twin);
        let is_settled = misplaced.is_empty() || accepted.is_some() && !primary_moved && !twin_moved;
        let named = || {
            in_primary.iter().find_map(|&index| {
                self.request
                    .reason_to_accept(&pair.sections[index], old.is_none())
                    .filter(|_| misplaced.contains(&index))
            })
        };
        let reason = if is_settled { accepted.and_then(|old| old.order_reason.as_deref()) } else { named() };

        if misplaced.is_empty() && (primary_moved || twin_moved) || !is_settled && reason.is_some() {
            self.judgement.stale.push(format!("the order of @{}", pair.name()));
            self.judgement
                .accepted
                .extend((!is_settled).then(|| format!("@{}: the order of its sections", pair.name())));
        }
        // While nothing else is recorded, the order stays as it is: a run that settles nothing writes nothing.
        if !is_settled && reason.is_none() || self.judgement.stale.is_empty() && old.is_some() {
            if let Some(old) = old {
                (next.order, next.twin_order) = (old.order.clone(), old.twin_order.clone());
                next.order_reason = old.order_reason.clone();
            }
        } else {
            let [order, twin_order] = now;
            next.order = order;
            if !misplaced.is_empty() {
                (next.twin_order, next.order_reason) = (twin_order, reason.map(str::to_owned));
            }
        }
        if !is_settled && reason.is_none() {
            self.report_order(misplaced, primary_moved && !twin_moved, accepted.is_some());
        }
    }

    fn report_order(&mut self, misplaced: Vec<usize>, primary_alone: bool, was_accepted: bool) {
        let pair = self.pair;
        let is_safe = primary_alone && !was_accepted;
        let asked = misplaced.iter().find_map(|&index| self.request.side_to_copy(&pair.sections[index]));
        let source = match asked {
            Some((Side::Twin, false)) if primary_alone => is_safe.then_some(Side::Primary),
            Some((side, _)) => Some(side),
            None => is_safe.then_some(Side::Primary),
        };
        let first = &pair.sections[misplaced[0]];
        let titles: Vec<_> = misplaced.iter().map(|&index| format!("\"{}\"", pair.sections[index].title())).collect();
        let message = format!("the twin has {} at another position than {}", listed(&titles), pair.primary.path());
        let help =
            if is_safe && pair.entry.write { "run `rubric-sync` to move it".to_owned() } else { self.choices(first) };
        if let Some([primary, twin]) = first.halves() {
            let finding =
                Finding::new(rules::TWIN_DIFFERS, twin.passage.location(), message).with_place(&first.address);
            self.judgement
                .findings
                .push(finding.with_related(primary.passage.location(), "its position in the primary").with_help(help));
        }
        self.judgement.states.extend(misplaced.iter().map(|&index| (index, State::Drifted(rules::TWIN_DIFFERS))));
        if let Some(source) = source {
            self.plan(source.other()).moved.extend(misplaced);
        }
    }
}

/// Whether the keys that both lists have stand in another order.
fn is_reordered(old: &[String], new: &[String]) -> bool {
    let positions: HashMap<_, _> = old.iter().zip(0..).collect();
    !new.iter().filter_map(|key| positions.get(key)).is_sorted()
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
