//! The order of a mirror's sections. Each is known by its position in the primary.

use std::collections::HashMap;

use super::Verdict;
use crate::diffs;
use crate::sides::Sides;

/// The verdict on the two orders, and the fewest sections that must move for them to agree.
pub(crate) fn judge(now: &Sides<Vec<usize>>, base: Option<&Sides<Vec<usize>>>) -> (Verdict, Vec<usize>) {
    let moved = Sides::from_fn(|side| base.is_some_and(|base| is_reordered(&base[side], &now[side])));
    let was_accepted = base.is_some_and(|base| base.primary != base.twin);
    if now.primary == now.twin || was_accepted && moved == Sides::default() {
        return (if moved == Sides::default() { Verdict::InStep } else { Verdict::Agreed }, Vec::new());
    }
    let steps = diffs::steps(&now.primary, &now.twin).into_iter().filter(|step| !step.is_equal);
    (Verdict::of_changed(moved, Verdict::New), steps.flat_map(|step| now.twin[step.new].to_vec()).collect())
}

/// Whether the sections that both lists have stand in another order.
fn is_reordered(old: &[usize], new: &[usize]) -> bool {
    let positions: HashMap<_, _> = old.iter().zip(0..).collect();
    !new.iter().filter_map(|section| positions.get(section)).is_sorted()
}
