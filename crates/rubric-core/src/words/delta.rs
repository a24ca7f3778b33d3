//! How a list of terms changed.

use std::collections::HashMap;
use std::hash::Hash;

use crate::wording::listed;

/// What a list lost and gained.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Delta {
    pub lost: Vec<String>,
    pub gained: Vec<String>,
    /// The first entries that changed places, when nothing was lost or gained.
    pub swapped: Option<(String, String)>,
}

impl Delta {
    pub(crate) fn between(old: &[String], new: &[String]) -> Self {
        let beyond = |these: &[String], those| surplus(these, those).into_iter().map(|at| these[at].clone()).collect();
        let mut delta = Self { lost: beyond(old, new), gained: beyond(new, old), swapped: None };
        if delta.is_empty() {
            let first_difference = old.iter().zip(new).find(|(old, new)| old != new);
            delta.swapped = first_difference.map(|(old, new)| (old.clone(), new.clone()));
        }
        delta
    }

    /// Whether nothing changed.
    pub fn is_empty(&self) -> bool {
        self.lost.is_empty() && self.gained.is_empty() && self.swapped.is_none()
    }

    /// The change in words, such as `Major -> Minor`, with `mark` around each entry. `None` if there is none.
    pub fn describe(&self, mark: &str) -> Option<String> {
        if let Some((old, new)) = &self.swapped {
            return Some(format!("{mark}{old}{mark} and {mark}{new}{mark} changed places"));
        }
        match (&self.lost[..], &self.gained[..]) {
            ([], []) => None,
            (lost, []) => Some(format!("lost {}", marked(lost, mark))),
            ([], gained) => Some(format!("gained {}", marked(gained, mark))),
            (lost, gained) => Some(format!("{} -> {}", marked(lost, mark), marked(gained, mark))),
        }
    }
}

fn marked(entries: &[String], mark: &str) -> String {
    listed(&entries.iter().map(|entry| format!("{mark}{entry}{mark}")).collect::<Vec<_>>())
}

/// The indexes of the entries of `these` that `those` has fewer of.
pub(super) fn surplus<T: Hash + Eq>(these: &[T], those: &[T]) -> Vec<usize> {
    let mut unmatched: HashMap<&T, usize> = HashMap::new();
    for entry in those {
        *unmatched.entry(entry).or_default() += 1;
    }
    let mut surplus = Vec::new();
    for (index, entry) in these.iter().enumerate() {
        match unmatched.get_mut(entry) {
            Some(count) if *count > 0 => *count -= 1,
            _ => surplus.push(index),
        }
    }
    surplus
}
