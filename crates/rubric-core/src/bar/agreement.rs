//! Whether changes to the facts of both sides answer each other.

use std::collections::BTreeSet;

use super::by_facts::{Edited, set, unstated, value};
use super::{Change, Rules};
use crate::sides::Sides;
use crate::words::Delta;
use crate::words::vocabulary::NEGATIONS;

/// How the changes of two sides differ.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Disagreement {
    /// Only one side lost these facts.
    Lost(Vec<String>),
    /// Only one side gained these severities.
    Gained(Vec<String>),
    /// Only one side changed the order of its severities.
    Order,
    /// Each side brought in numbers that the other lacks.
    Numbers(Sides<Vec<String>>),
    /// Only one side lost a force word.
    Force,
    /// Only one side gained or lost a negation.
    Negation,
    /// Only one side grew or shrank.
    Size,
    /// They changed different words.
    Words,
}

/// The first way in which one side's change does not answer the other's, if there is one.
pub(super) fn disagreement(sides: &Sides<Edited<'_>>, rules: Rules<'_>) -> Option<Disagreement> {
    let (primary, twin) = (&sides.primary.change, &sides.twin.change);
    let lost = in_only_one(&primary.severities.lost, &twin.severities.lost);
    if !lost.is_empty() {
        return Some(Disagreement::Lost(lost));
    }
    let gained = in_only_one(&primary.severities.gained, &twin.severities.gained);
    if !gained.is_empty() {
        return Some(Disagreement::Gained(gained));
    }
    if primary.severities.swapped.is_some() != twin.severities.swapped.is_some() {
        return Some(Disagreement::Order);
    }
    let lost = [lost_alone(&sides.primary, &sides.twin), lost_alone(&sides.twin, &sides.primary)].concat();
    if !lost.is_empty() {
        return Some(Disagreement::Lost(lost));
    }
    let numbers = Sides::from_fn(|side| unstated(&sides[side].change.numbers.gained, &sides[side.other()].now.bar));
    if !numbers.primary.is_empty() && !numbers.twin.is_empty() {
        return Some(Disagreement::Numbers(numbers));
    }
    // A composer's primary gathers changes that never counted, so from here on only the twin's need an answer.
    let primary_counts = !rules.is_composer;
    if lost_force_alone(twin, primary) || primary_counts && lost_force_alone(primary, twin) {
        return Some(Disagreement::Force);
    }
    if flipped_alone(twin, primary) || primary_counts && flipped_alone(primary, twin) {
        return Some(Disagreement::Negation);
    }
    let size_counts = primary_counts || !primary.checks.is_empty() || twin.growth().is_ne();
    if size_counts && !grew_alike(primary, twin) {
        return Some(Disagreement::Size);
    }
    None
}

fn in_only_one(these: &[String], those: &[String]) -> Vec<String> {
    set(these).symmetric_difference(&set(those)).map(|word| (*word).to_owned()).collect()
}

fn lost_force_alone(change: &Change, other: &Change) -> bool {
    !change.force.lost.is_empty() && other.force.lost.is_empty()
}

/// Whether a small edit turned a rule round, while the other side has as many negations as it had.
fn flipped_alone(change: &Change, other: &Change) -> bool {
    let is_small = change.growth().is_eq() || change.is_reworded && !change.force.lost.is_empty();
    is_small && !keeps_negations(change) && keeps_negations(other)
}

fn keeps_negations(change: &Change) -> bool {
    count_negations(&change.force.gained) == count_negations(&change.force.lost)
}

fn count_negations(words: &[String]) -> usize {
    words.iter().filter(|word| NEGATIONS.contains(&word.as_str())).count()
}

fn grew_alike(first: &Change, second: &Change) -> bool {
    first.growth() == second.growth() || answers_growth(first, second) || answers_growth(second, first)
}

/// A side that gained a fact in a word or two has grown enough to answer one that gained a paragraph.
fn answers_growth(small: &Change, large: &Change) -> bool {
    let gained_fact = [&small.severities, &small.checks, &small.code].iter().any(|delta| !delta.gained.is_empty());
    large.growth().is_gt() && small.growth().is_eq() && small.words > 0 && gained_fact
}

/// The numbers, code and checks that both sides stated, and only `side` lost.
fn lost_alone(side: &Edited<'_>, other: &Edited<'_>) -> Vec<String> {
    let (stated, also_lost) = (values(&other.old.numbers), values(&other.change.numbers.lost));
    let mut lost = side.change.numbers.lost.clone();
    lost.retain(|number| stated.contains(value(number)) && !also_lost.contains(value(number)));
    lost.extend(kept_by_other(&side.change.code, &other.old.code, &other.change.code));
    lost.extend(kept_by_other(&side.change.checks, &other.old.checks, &other.change.checks));
    lost
}

fn values(numbers: &[String]) -> BTreeSet<&str> {
    numbers.iter().map(|number| value(number)).collect()
}

fn kept_by_other(delta: &Delta, other_had: &[String], other_delta: &Delta) -> Vec<String> {
    let (stated, also_lost) = (set(other_had), set(&other_delta.lost));
    delta
        .lost
        .iter()
        .filter(|fact| stated.contains(fact.as_str()) && !also_lost.contains(fact.as_str()))
        .cloned()
        .collect()
}
