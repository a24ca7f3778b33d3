//! Finds each section's counterpart in a mirror or a paraphrase: by title, then by parent, then by text.

use std::collections::HashMap;

use super::matching::Matching;
use super::sections::{Half, TOP, name_of};
use crate::sides::{Side, Sides};
use crate::words::{WordSet, alike};

/// Two sections with different titles are one if they have this share of their words in common, in percent.
const SAME_SECTION: usize = 60;

/// The halves of both sides, and which of them are joined so far.
pub(super) struct Pairing<'a> {
    halves: Sides<&'a [Half]>,
    /// Each title in the twin's spelling.
    titles: Sides<Vec<String>>,
    parents: Sides<Vec<Option<usize>>>,
    /// The halves that are known to be one side's own. Another title never draws them in.
    is_held: Sides<Vec<bool>>,
    matching: Matching,
}

/// A half's parent, in terms that both sides share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Parent {
    None,
    /// The index of the twin's half.
    Joined(usize),
    Alone,
}

impl<'a> Pairing<'a> {
    /// `spell` gives the twin's spelling of a title of the primary.
    pub(super) fn new(halves: Sides<&'a [Half]>, spell: impl Fn(&str) -> String) -> Self {
        let titles = Sides {
            primary: halves.primary.iter().map(|half| spell(&half.title)).collect(),
            twin: halves.twin.iter().map(|half| half.title.clone()).collect(),
        };
        Self {
            titles,
            parents: Sides::from_fn(|side| parents_of(halves[side])),
            is_held: Sides::from_fn(|side| vec![false; halves[side].len()]),
            matching: Matching::new(halves.primary.len(), halves.twin.len()),
            halves,
        }
    }

    pub(super) fn join(&mut self, primary: usize, twin: usize) {
        self.matching.join(primary, twin);
    }

    pub(super) fn hold(&mut self, side: Side, index: usize) {
        self.is_held[side][index] = true;
    }

    /// The halves of one side that have no counterpart yet.
    pub(super) fn free(&self, side: Side) -> Vec<usize> {
        (0..self.halves[side].len()).filter(|&index| self.is_free(side, index)).collect()
    }

    /// For each half of the primary, the index of the twin's.
    pub(super) fn into_partners(self) -> Vec<Option<usize>> {
        self.matching.partners
    }

    pub(super) fn has_repeated_titles(&self) -> bool {
        Side::BOTH.into_iter().any(|side| self.title_counts(side).len() < self.titles[side].len())
    }

    /// Joins the titles that each side has once, and then the repeated titles under parents that are joined.
    pub(super) fn by_titles(&mut self) {
        let counts = Sides::from_fn(|side| self.title_counts(side));
        let keys = self.keys(|side, index| {
            let title = self.titles[side][index].as_str();
            let is_unique = Side::BOTH.into_iter().all(|side| counts[side].get(title) == Some(&1));
            (is_unique && !self.is_held[side][index]).then(|| title.to_owned())
        });
        self.join_by(&keys);
        self.under_joined_parents();
    }

    /// Joins titles that differ only in their number or their marks. Of the twin's halves, the first `eligible` count.
    pub(super) fn by_names(&mut self, eligible: usize) {
        if self.is_settled() {
            return;
        }
        let mut names = self.unique_names();
        names.twin[eligible..].fill(None);
        self.join_by(&names);
    }

    pub(super) fn by_ids(&mut self) {
        let keys = self.keys(|side, index| self.halves[side][index].id.clone().filter(|_| !self.is_held[side][index]));
        self.join_by(&keys);
    }

    /// Joins titles of which one begins the other.
    pub(super) fn by_openings(&mut self) {
        if self.is_settled() {
            return;
        }
        let names = self.unique_names();
        self.matching.by_opening(|index| names.primary[index].as_deref(), |index| names.twin[index].as_deref());
    }

    /// Joins sections whose texts are alike, the parents of sections that are joined, and what is left of one title.
    pub(super) fn by_texts(&mut self) {
        if self.is_settled() {
            return;
        }
        self.join_alike(|pairing, primary, twin| {
            let is_retitled = pairing.titles.primary[primary] != pairing.titles.twin[twin];
            let is_held = pairing.is_held.primary[primary] || pairing.is_held.twin[twin];
            // A repeated title under a parent that was retitled waits for that parent.
            is_retitled && !is_held
        });
        self.under_joined_parents();
        self.join_alike(|pairing, primary, twin| pairing.titles.primary[primary] == pairing.titles.twin[twin]);
        self.by_children();
        self.under_joined_parents();
        let keys = self.keys(|side, index| {
            let is_orphan = self.parent(side, index) == Parent::Alone && !self.is_held[side][index];
            is_orphan.then(|| self.titles[side][index].clone())
        });
        self.join_by(&keys);
    }

    /// Joins what is left of each name in order, wherever it stands. It suits only twins that are never written.
    pub(super) fn by_order(&mut self) {
        let names = self.keys(|side, index| Some(self.name(side, index)).filter(|name| !name.is_empty()));
        self.join_by(&names);
    }

    /// Level by level, since a join can decide the parent of the next.
    fn under_joined_parents(&mut self) {
        while !self.is_settled() {
            let known = self.free(Side::Primary).len();
            let places = self.keys(|side, index| {
                let parent = self.parent(side, index);
                (parent != Parent::Alone).then(|| (parent, self.titles[side][index].clone()))
            });
            // Between siblings of one title, the text decides before the order does.
            let with_texts = self.keys(|side, index| Some((places[side][index].clone()?, self.body(side, index))));
            self.join_by(&with_texts);
            self.join_alike(|_, primary, twin| {
                places.primary[primary].is_some() && places.primary[primary] == places.twin[twin]
            });
            self.join_by(&places);
            if self.free(Side::Primary).len() == known {
                return;
            }
        }
    }

    /// A heading with little text of its own is known by the sections under it.
    fn by_children(&mut self) {
        for primary in (0..self.halves.primary.len()).rev() {
            let Some(twin) = self.matching.partners[primary] else { continue };
            let (Some(primary), Some(twin)) = (self.parents.primary[primary], self.parents.twin[twin]) else {
                continue;
            };
            let is_bare = self.body(Side::Primary, primary).is_empty() && self.body(Side::Twin, twin).is_empty();
            if is_bare && !self.is_held.primary[primary] && !self.is_held.twin[twin] {
                self.matching.join(primary, twin);
            }
        }
    }

    fn join_alike(&mut self, may_join: impl Fn(&Self, usize, usize) -> bool) {
        if self.is_settled() {
            return;
        }
        // The text below the title is tried first, since a short text is outweighed by a new title.
        for with_title in [false, true] {
            let words = Sides::from_fn(|side| self.free_words(side, with_title));
            for pair in alike(&words.primary, &words.twin, SAME_SECTION) {
                if may_join(self, pair.left, pair.right) {
                    self.matching.join(pair.left, pair.right);
                }
            }
        }
    }

    fn free_words(&self, side: Side, with_title: bool) -> Vec<(usize, WordSet)> {
        let mut found = Vec::new();
        for index in self.free(side) {
            let body = self.body(side, index);
            let title = if with_title { self.titles[side][index].as_str() } else { "" };
            if !body.is_empty() {
                found.push((index, WordSet::of(&format!("{title} {body}"))));
            }
        }
        found
    }

    /// A key for each half that is still free.
    fn keys<K>(&self, key_of: impl Fn(Side, usize) -> Option<K>) -> Sides<Vec<Option<K>>> {
        Sides::from_fn(|side| {
            let indexes = 0..self.halves[side].len();
            indexes.map(|index| if self.is_free(side, index) { key_of(side, index) } else { None }).collect()
        })
    }

    fn join_by<K: std::hash::Hash + Eq>(&mut self, keys: &Sides<Vec<Option<K>>>) {
        self.matching.by(|index| keys.primary[index].as_ref(), |index| keys.twin[index].as_ref());
    }

    fn is_free(&self, side: Side, index: usize) -> bool {
        match side {
            Side::Primary => self.matching.partners[index].is_none(),
            Side::Twin => !self.matching.is_taken(index),
        }
    }

    fn is_settled(&self) -> bool {
        Side::BOTH.into_iter().any(|side| self.free(side).is_empty())
    }

    fn parent(&self, side: Side, index: usize) -> Parent {
        let Some(parent) = self.parents[side][index] else { return Parent::None };
        match side {
            Side::Primary => self.matching.partners[parent].map_or(Parent::Alone, Parent::Joined),
            Side::Twin if self.matching.is_taken(parent) => Parent::Joined(parent),
            Side::Twin => Parent::Alone,
        }
    }

    /// Each half's name, where no other half of its side has it.
    fn unique_names(&self) -> Sides<Vec<Option<String>>> {
        let counts = Sides::from_fn(|side| {
            let mut counts: HashMap<String, usize> = HashMap::new();
            for index in 0..self.halves[side].len() {
                *counts.entry(self.name(side, index)).or_default() += 1;
            }
            counts
        });
        self.keys(|side, index| {
            let name = self.name(side, index);
            let is_repeated =
                Side::BOTH.into_iter().any(|side| counts[side].get(&name).is_some_and(|count| *count > 1));
            if name.is_empty() || is_repeated { None } else { Some(name) }
        })
    }

    /// Empty for a half that a similar title must not draw in.
    fn name(&self, side: Side, index: usize) -> String {
        let (half, title) = (&self.halves[side][index], &self.titles[side][index]);
        if self.is_held[side][index] || half.title == TOP {
            return String::new();
        }
        if *title == half.title { half.name.clone() } else { name_of(title) }
    }

    fn body(&self, side: Side, index: usize) -> &'a str {
        self.halves[side][index].body()
    }

    fn title_counts(&self, side: Side) -> HashMap<&str, usize> {
        let mut counts = HashMap::new();
        for title in &self.titles[side] {
            *counts.entry(title.as_str()).or_default() += 1;
        }
        counts
    }
}

/// For each half, the nearest one before it that holds it.
pub(super) fn parents_of<'a>(halves: impl IntoIterator<Item = &'a Half>) -> Vec<Option<usize>> {
    let mut open: Vec<(usize, &Half)> = Vec::new();
    let mut parents = Vec::new();
    for (index, half) in halves.into_iter().enumerate() {
        while open.pop_if(|(_, outer)| !outer.holds(half)).is_some() {}
        parents.push(open.last().map(|(outer, _)| *outer));
        open.push((index, half));
    }
    parents
}
