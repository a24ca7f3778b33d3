//! Matches two lists in passes, each by one key, in time linear in their length.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use super::sections::name_of;
use super::{Pair, Section};
use crate::bar::Reading;
use crate::lock::BarRecord;
use crate::sides::Side;

pub(crate) struct Matching {
    /// For each entry on the left, its index on the right.
    pub(crate) partners: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl Matching {
    pub(crate) fn new(left: usize, right: usize) -> Self {
        Self { partners: vec![None; left], taken: vec![false; right] }
    }

    pub(crate) fn join(&mut self, left: usize, right: usize) {
        if self.partners[left].is_none() && !self.taken[right] {
            (self.partners[left], self.taken[right]) = (Some(right), true);
        }
    }

    pub(crate) fn is_taken(&self, right: usize) -> bool {
        self.taken[right]
    }

    /// Joins free entries that share a key; repeats join in order. An entry may offer several keys, best first.
    pub(crate) fn by<K: Hash + Eq, L: IntoIterator<Item = K>, R: IntoIterator<Item = K>>(
        &mut self,
        left_keys: impl Fn(usize) -> L,
        right_keys: impl Fn(usize) -> R,
    ) {
        if self.partners.iter().all(Option::is_some) {
            return;
        }
        let mut free: HashMap<K, VecDeque<usize>> = HashMap::new();
        for right in (0..self.taken.len()).filter(|&right| !self.taken[right]) {
            right_keys(right).into_iter().for_each(|key| free.entry(key).or_default().push_back(right));
        }
        for left in 0..self.partners.len() {
            if self.partners[left].is_some() || free.is_empty() {
                continue;
            }
            let next_free = |key: K| {
                let queue = free.get_mut(&key)?;
                std::iter::from_fn(|| queue.pop_front()).find(|&right| !self.taken[right])
            };
            if let Some(right) = left_keys(left).into_iter().find_map(next_free) {
                self.join(left, right);
            }
        }
    }

    /// Joins free entries where one's words begin the other's.
    pub(super) fn by_opening<'a>(
        &mut self,
        left: impl Fn(usize) -> Option<&'a str>,
        right: impl Fn(usize) -> Option<&'a str>,
    ) {
        self.by(|index| left(index).map(openings).unwrap_or_default(), &right);
        self.by(&left, |index| right(index).map(openings).unwrap_or_default());
    }
}

/// The runs of whole words that a name begins with, longest first.
pub(super) fn openings(name: &str) -> Vec<&str> {
    const MAX_WORDS: usize = 40;
    let mut openings: Vec<_> =
        name.match_indices(' ').take(MAX_WORDS).map(|(end, _)| &name[..end]).chain([name]).collect();
    openings.reverse();
    openings
}

/// For each section, the index of its record. A record follows a section that is retitled or renumbered.
/// `readings` has the primary's and the twin's, for each section.
pub(crate) fn match_bar_records(
    pair: &Pair,
    readings: &[[Option<Reading>; 2]],
    records: &[&BarRecord],
) -> Vec<Option<usize>> {
    let sections: &[Section] = &pair.sections;
    let mut matching = Matching::new(sections.len(), records.len());
    let opening = |title: &'_ str| {
        let opening = pair.pattern.as_ref().and_then(|pattern| pattern.opening(title));
        (
            opening.as_ref().and_then(|opening| opening.id).map(str::to_owned),
            name_of(opening.map_or(title, |opening| opening.name)),
        )
    };
    let recorded: Vec<_> = records.iter().map(|record| opening(&record.title)).collect();
    let name = |index: usize| sections[index].any_half().name.as_str();
    let words = |index: usize, side: usize| {
        readings[index][side].as_ref().filter(|now| now.bar.size > 0).map(|now| now.bar.words.as_str())
    };
    let recorded_words =
        |index: usize, side: usize| [&records[index].primary, &records[index].twin][side].words.as_str();
    let plain_title =
        |index: usize| records[index].title.rsplit_once(" [").map_or(&*records[index].title, |(title, _)| title);
    // Repeated titles shift when one is added before them, so their text decides first.
    matching.by(
        |index| words(index, 0).map(|words| (sections[index].title(), words)),
        |index| Some((plain_title(index), recorded_words(index, 0))),
    );
    matching.by(|index| Some(&sections[index].key), |index| Some(&records[index].title));
    matching.by(|index| Some(name(index)).filter(|name| !name.is_empty()), |index| Some(recorded[index].1.as_str()));
    matching.by(|index| words(index, 0), |index| Some(recorded_words(index, 0)));
    matching.by(|index| sections[index].any_half().id.as_ref(), |index| recorded[index].0.as_ref());
    matching.by(
        |index| sections[index].half(Side::Twin).map(|half| &half.title),
        |index| Some(records[index].twin_title.as_ref().unwrap_or(&records[index].title)),
    );
    matching.by(|index| words(index, 1), |index| Some(recorded_words(index, 1)));
    matching.by_opening(|index| Some(name(index)), |index| Some(recorded[index].1.as_str()));
    matching.partners
}
