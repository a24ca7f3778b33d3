//! The order of a mirror's sections: its verdict, what becomes of it, and its next record.

use std::collections::{HashMap, HashSet};

use super::sections::History;
use crate::config::Mode;
use crate::lock::Order;
use crate::pair::Pair;
use crate::request::Request;
use crate::sides::{Side, Sides};
use crate::verdict::{Action, Choice, Verdict, order};

pub(super) struct Ordered {
    /// A write has no text: it moves the misplaced sections on its side.
    pub(super) action: Action,
    /// The fewest sections that must move for the sides to agree.
    pub(super) misplaced: Vec<usize>,
    pub(super) next: Order,
}

pub(super) fn judge(pair: &Pair, history: History<'_>, request: &Request) -> Ordered {
    let recorded = history.records().map(|records| &records.order).filter(|order| !order.keys.primary.is_empty());
    if pair.mode() != Mode::Mirror || pair.whole.is_some() {
        return Ordered { action: Action::Keep, misplaced: Vec::new(), next: recorded.cloned().unwrap_or_default() };
    }
    let now = Sides::from_fn(|side| {
        let indexes = pair.halves_in_order(side).into_iter().map(|(index, _)| index);
        Vec::from_iter(indexes.filter(|&index| pair.sections[index].both().is_some()))
    });
    let by_key: HashMap<_, _> =
        pair.rubric().filter_map(|(index, section)| Some((&section.record.as_ref()?.key, index))).collect();
    let base = recorded.map(|order| {
        order.keys.as_ref().map(|keys| Vec::from_iter(keys.iter().filter_map(|key| by_key.get(key).copied())))
    });
    let (verdict, misplaced) = order::judge(&now, base.as_ref());
    let is_mechanical =
        verdict == Verdict::Changed(Side::Primary) && base.as_ref().is_some_and(|base| base.primary == base.twin);
    let named = misplaced.iter().find_map(|&index| request.choices.get(&pair.sections[index].address)).cloned();
    let for_all =
        request.side_for_all.filter(|side| *side == Side::Primary || verdict != Verdict::Changed(Side::Primary));
    let adopted = request.answer_for_all.clone().filter(|_| base.is_none());
    let action = match (verdict, named) {
        (Verdict::InStep, _) => Action::Keep,
        (Verdict::Agreed, _) => Action::Record,
        (_, Some(Choice::Answer(answer))) => Action::Accept(answer),
        (_, Some(Choice::Take { side, .. })) => Action::Write(side.other(), String::new()),
        _ if let Some(answer) = adopted => Action::Accept(answer),
        _ if let Some(side) = for_all => Action::Write(side.other(), String::new()),
        _ if is_mechanical => Action::Write(Side::Twin, String::new()),
        _ => Action::Report,
    };
    let known: HashSet<_> = base.iter().flat_map(|base| base.primary.clone()).collect();
    // A section that one side has lost keeps its position.
    let is_kept =
        action.is_unsettled() || action == Action::Keep && now.primary.iter().all(|index| known.contains(index));
    let sections = if is_kept { base.unwrap_or_default() } else { now };
    let difference = match &action {
        Action::Accept(answer) => Some(answer.clone()),
        _ => recorded.and_then(|order| order.difference.clone()),
    };
    let keys =
        sections.map(|sections| Vec::from_iter(sections.into_iter().map(|index| pair.sections[index].key.clone())));
    let next = Order { difference: difference.filter(|_| keys.primary != keys.twin), keys };
    Ordered { action, misplaced, next }
}
