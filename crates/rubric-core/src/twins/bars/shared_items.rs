//! One item of a composer may name several sections. An edit of it is one change, with one finding and one answer.

use std::collections::HashMap;

use super::case::{Case, Ruling};
use crate::bar::Verdict;
use crate::sides::Side;

pub(super) fn answer_once(cases: &mut [Case<'_>]) {
    // The cases whose twin changed, by the start of each of their items.
    let mut by_item: HashMap<usize, Vec<usize>> = HashMap::new();
    for (index, case) in cases.iter().enumerate().filter(|(_, case)| case.comparison.has_changed(Side::Twin)) {
        for item in &case.halves.twin.passage.spans {
            by_item.entry(item.start).or_default().push(index);
        }
    }
    for index in 0..cases.len() {
        let case = &cases[index];
        if case.comparison.verdict != Verdict::Alone(Side::Twin) || !matches!(case.ruling, Ruling::Report) {
            continue;
        }
        let sharers = case.halves.twin.passage.spans.iter().flat_map(|item| by_item.get(&item.start)).flatten();
        let others = sharers.filter(|&&other| other != index).map(|&other| &cases[other]);
        let others: Vec<_> = others.filter(|other| case.comparison.twin_changed_like(&other.comparison)).collect();
        if let Some(answered) = others.iter().find(|other| matches!(other.ruling, Ruling::Record | Ruling::Accept(_))) {
            cases[index].ruling = answered.ruling.clone();
        } else if others.iter().any(|other| matches!(other.ruling, Ruling::Report) && rank(other) < rank(case)) {
            cases[index].ruling = Ruling::ReportedElsewhere;
        }
    }
}

/// The lowest is reported. A section whose primary changed too is most likely the one that the edit is about.
fn rank(case: &Case<'_>) -> (bool, bool, usize) {
    let comparison = &case.comparison;
    (comparison.verdict == Verdict::Alone(Side::Twin), comparison.open.primary.is_empty(), case.index)
}
