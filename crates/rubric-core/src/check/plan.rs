//! Plans each write of a pair that can be made.

use std::collections::HashMap;

use super::advice::Remedy;
use super::decision::Decision;
use super::order::Ordered;
use crate::config::Mode;
use crate::lock::Kind;
use crate::pair::Pair;
use crate::sides::{Side, Sides};
use crate::structure;
use crate::tree::Tree;
use crate::verdict::{Action, Context, Verdict};
use crate::write::{Wish, Wishes, Writes, emptied_obstacle, is_empty_or_pointer};

/// Gives the remedy of each section that is written or blocked, by its index.
pub(super) fn add_writes(
    pair: &Pair,
    decisions: &[Decision],
    order: &Ordered,
    context: &Context<'_>,
    tree: &Tree,
    writes: &mut Writes,
) -> HashMap<usize, Remedy> {
    let (mut wishes, mut remedies) = (Sides::<Wishes>::default(), HashMap::new());
    for (index, decision) in decisions.iter().enumerate() {
        if let Action::Write(side, text) = &decision.action {
            wishes[*side].texts.insert(index, Wish { text: text.clone(), is_named: decision.is_named });
            remedies.insert(index, Remedy::Run);
        }
    }
    if let Action::Write(side, _) = order.action {
        wishes[side].moved.extend(&order.misplaced);
    }

    let open: Vec<_> = (0..decisions.len()).filter(|&index| decisions[index].action.is_unsettled()).collect();
    if pair.mode() == Mode::Composer && pair.why_read_only(Side::Twin).is_none() {
        let is_unnamed = |index: &usize| decisions[*index].judged.verdict == Verdict::Missing(Side::Twin);
        for (index, edit) in structure::new_items(pair, &Vec::from_iter(open.iter().copied().filter(is_unnamed))) {
            writes.add_edit(pair.passage(Side::Twin), edit);
            remedies.insert(index, Remedy::Run);
        }
    }

    let may_be_emptied = pair.mode() == Mode::Mirror && pair.whole.is_none() && !open.is_empty();
    let emptied = Side::BOTH.into_iter().find(|&side| may_be_emptied && is_empty_or_pointer(pair, side));
    for side in Side::BOTH {
        let wishes = std::mem::take(&mut wishes[side]);
        // With only some of its text back, an emptied primary would seem to have deleted the rest.
        let is_left = |index: &usize| pair.sections[*index].kind == Kind::Section && !wishes.texts.contains_key(index);
        let is_partial = side == Side::Primary && open.iter().any(is_left);
        let has_wishes = !wishes.texts.is_empty() || !wishes.moved.is_empty();
        if has_wishes && emptied.is_none_or(|emptied| emptied == side && !is_partial) {
            let obstacles = writes.add_wishes(pair, side, wishes, &context.spellings, tree);
            remedies.extend(obstacles.into_iter().map(|(index, obstacle)| (index, Remedy::Blocked(obstacle))));
        }
    }
    if let Some(side) = emptied {
        remedies.extend(open.into_iter().map(|index| (index, Remedy::Blocked(emptied_obstacle(pair, side)))));
    }
    remedies
}
