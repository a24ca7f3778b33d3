//! The diff of two lists, and of two files.
//!
//! `similar` is generic, and each use with another type builds its algorithms again. So a list is first turned into
//! numbers.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::{DiffTag, TextDiff};

/// A run of entries that both lists have, or a run that was removed, added or replaced.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// Whether both lists have it.
    pub is_equal: bool,
    /// Its indexes in the old list.
    pub old: Range<usize>,
    /// Its indexes in the new list.
    pub new: Range<usize>,
}

/// The steps that turn `old` into `new`. They cover both lists, in order.
pub fn steps<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<Step> {
    let mut known = HashMap::new();
    let mut numbers = Vec::with_capacity(old.len() + new.len());
    for entry in old.iter().chain(new) {
        let next = known.len();
        numbers.push(*known.entry(entry).or_insert(next));
    }
    let (old, new) = numbers.split_at(old.len());
    steps_of_numbers(old, new)
}

fn steps_of_numbers(old: &[usize], new: &[usize]) -> Vec<Step> {
    let mut hook = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff(&mut hook, old, 0..old.len(), new, 0..new.len());
    let mut steps: Vec<Step> = Vec::new();
    for op in hook.into_inner().into_inner().into_ops() {
        // Only its lengths are used: an empty range of `similar` may start before the end of the last one.
        let (old_start, new_start) = steps.last().map_or((0, 0), |last| (last.old.end, last.new.end));
        let (old, new) = (old_start..old_start + op.old_range().len(), new_start..new_start + op.new_range().len());
        steps.push(Step { is_equal: op.tag() == DiffTag::Equal, old, new });
    }
    steps
}

/// Two texts of a file as a patch. It is empty if they are equal.
pub fn unified(path: &str, old: &str, new: &str) -> String {
    TextDiff::from_lines(old, new).unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string()
}
