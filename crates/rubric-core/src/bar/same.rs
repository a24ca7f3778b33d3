//! When nobody may answer that two sides still demand the same: a severity or threshold has to be seen to agree.

use std::collections::BTreeSet;

use super::by_facts::{are_equal, value};
use super::{Comparison, Reading, Rules};
use crate::sides::{Side, Sides};
use crate::words::numbers::are_compatible;
use crate::words::{Delta, Words};

/// Past this many different values that moved, they are not compared one by one.
const MAX_COMPARED: usize = 500;

/// A move of severities or thresholds that the other side does not share.
#[derive(Debug, Clone)]
pub(crate) struct NotSame {
    /// The side on which they moved.
    pub(crate) side: Side,
    pub(crate) moved: Delta,
    /// If so, the other side now states something else.
    pub(crate) other_changed: bool,
}

/// The severities, or the thresholds, of one side.
#[derive(Default)]
struct Values {
    moved: Delta,
    now: Vec<String>,
}

/// `comparison` is `None` for a section without a record, all of whose text is new.
pub(crate) fn why_not_same(
    comparison: Option<&Comparison<'_>>,
    now: Sides<&Reading>,
    rules: Rules<'_>,
) -> Option<NotSame> {
    let (mut severities, mut thresholds) = (Sides::<Values>::default(), Sides::<Values>::default());
    for side in Side::BOTH {
        (severities[side], thresholds[side]) = values(comparison, side, now[side], rules);
    }
    for side in Side::BOTH {
        let other = side.other();
        let other_changed = comparison.is_none_or(|comparison| comparison.has_changed(other));
        let may_leave_out = is_terser(other, comparison, now, rules);
        let mut moved_thresholds = thresholds[side].moved.clone();
        if rules.is_composer && side == Side::Primary {
            keep_restated(&mut moved_thresholds, &thresholds.twin);
        }
        let kinds: [(_, _, Likeness); 2] = [
            (severities[side].moved.clone(), &severities[other], are_equal),
            (moved_thresholds, &thresholds[other], are_compatible),
        ];
        for (moved, theirs, same) in kinds {
            if !moved.is_empty() && (!other_changed || states_another(&moved, theirs, may_leave_out, same)) {
                return Some(NotSame { side, moved, other_changed });
            }
        }
    }
    None
}

type Likeness = fn(&str, &str) -> bool;

/// The severities and the thresholds of one side.
fn values(comparison: Option<&Comparison<'_>>, side: Side, now: &Reading, rules: Rules<'_>) -> (Values, Values) {
    let stakes = Words::of(now.sentences().as_str(), rules.own_severities).all_stakes();
    let (severities, mut thresholds) = match comparison {
        Some(Comparison { diffs: Some(diffs), .. }) => {
            let moves = diffs[side].moves();
            (moves.severities, moves.thresholds)
        }
        Some(comparison) => (comparison.facts[side].severities.clone(), comparison.facts[side].numbers.clone()),
        None => (Delta::between(&[], &stakes.severities), Delta::between(&[], &stakes.thresholds)),
    };
    // A bare 1 that only came or went is mostly the word "one".
    if thresholds.lost.is_empty() || thresholds.gained.is_empty() {
        thresholds.lost.retain(|number| number != "1");
        thresholds.gained.retain(|number| number != "1");
    }
    (Values { moved: severities, now: stakes.severities }, Values { moved: thresholds, now: stakes.thresholds })
}

/// Whether a side says less than the other, in all or in this change.
fn is_terser(side: Side, comparison: Option<&Comparison<'_>>, now: Sides<&Reading>, rules: Rules<'_>) -> bool {
    if rules.is_composer {
        return side == Side::Twin;
    }
    let grew_less =
        comparison.is_some_and(|comparison| comparison.facts[side].words < comparison.facts[side.other()].words);
    grew_less || now[side].bar.size < now[side.other()].bar.size
}

/// Both reviewers read a composer's primary, so its thresholds matter only where the twin repeats them.
fn keep_restated(moved: &mut Delta, twin: &Values) {
    let restated: BTreeSet<_> = twin.now.iter().chain(&twin.moved.lost).map(|number| value(number)).collect();
    moved.swapped.take_if(|(first, second)| !restated.contains(value(first)) && !restated.contains(value(second)));
    moved.lost.retain(|number| restated.contains(value(number)));
    if moved.lost.is_empty() && twin.moved.gained.is_empty() {
        moved.gained.clear();
    }
}

/// Whether a side that changed too now disagrees with a move.
fn states_another(moved: &Delta, theirs: &Values, may_leave_out: bool, same: Likeness) -> bool {
    if let Some((first, second)) = &moved.swapped {
        return theirs.moved.swapped.is_none() && has(&theirs.now, first, same) && has(&theirs.now, second, same);
    }
    let (lost, gained) = (distinct(&moved.lost), distinct(&moved.gained));
    let their_gained = distinct(&theirs.moved.gained);
    if lost.len() + gained.len() + their_gained.len() > MAX_COMPARED {
        return true;
    }
    let keeps_the_old = lost.iter().any(|old| has(&theirs.now, old, same) && !has(&theirs.moved.lost, old, same));
    if !gained.is_empty() && keeps_the_old {
        return true;
    }
    let lacks_the_new = gained.iter().any(|new| !has(&their_gained, new, same));
    if lacks_the_new && their_gained.iter().any(|new| !has(&gained, new, same)) {
        return true;
    }
    !may_leave_out && gained.iter().any(|new| !has(&theirs.now, new, same))
}

fn distinct(list: &[String]) -> Vec<String> {
    Vec::from_iter(list.iter().cloned().collect::<BTreeSet<_>>())
}

fn has(list: &[String], wanted: &str, same: Likeness) -> bool {
    list.iter().any(|entry| same(entry, wanted))
}
