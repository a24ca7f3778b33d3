//! Which entry of one list is which entry of another: a section and its record, the two sides of a section, or a
//! section in two revisions. It takes time linear in the length of the lists.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use crate::words::title::{Title, openings};
use crate::words::{WordSet, alike};

/// A thing with a title and a text.
#[derive(Debug, Clone, Default)]
pub struct Entry<'a> {
    /// Its title.
    pub title: &'a str,
    /// The title above it, which tells repeated titles apart.
    pub parent: Option<&'a str>,
    /// Its number, such as the `0.6` of "Step 0.6".
    pub id: Option<&'a str>,
    /// Its text without the title.
    pub text: Cow<'a, str>,
    /// Stands for the text in a test of equality. Either all entries have one, or none has.
    pub hash: Option<&'a str>,
    /// It is known to have no counterpart, so only its own title under its own parent draws it in.
    pub is_held: bool,
}

/// How far apart two entries may be.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Reach {
    /// The share of their words that two texts with different titles must have in common, in percent.
    pub(crate) likeness: usize,
    /// Whether it is enough that one title begins the other.
    pub(crate) by_opening: bool,
}

impl Reach {
    /// For one thing at two times.
    pub(crate) const EDITED: Self = Self { likeness: 60, by_opening: true };
}

impl<'a> Entry<'a> {
    /// An entry with no parent, and the number that its title has.
    pub fn new(title: &'a str, text: impl Into<Cow<'a, str>>) -> Self {
        Self { title, id: Title::read(title).number, text: text.into(), ..Self::default() }
    }

    fn content(&self) -> &str {
        self.hash.unwrap_or(&self.text)
    }
}

/// For each of the `left`, the index of its counterpart among the `right`.
pub fn align(left: &[Entry<'_>], right: &[Entry<'_>]) -> Vec<Option<usize>> {
    align_within(left, right, Reach::EDITED)
}

/// The surest signs go first. An equal text outweighs an equal title, since titles repeat and change hands.
pub(crate) fn align_within(left: &[Entry<'_>], right: &[Entry<'_>], reach: Reach) -> Vec<Option<usize>> {
    let mut lists = Lists { left, right, partners: Partners::new(left.len(), right.len()) };
    let content = |entry| Some(Entry::content(entry)).filter(|content| !content.is_empty() && !entry.is_held);
    let title = |entry: &Entry<'_>| (!entry.is_held).then(|| entry.title.to_owned());
    let name =
        |entry: &Entry<'_>| Some(Title::read(entry.title).name()).filter(|name| !name.is_empty() && !entry.is_held);
    lists.in_order(|entry| Some((entry.title, entry.parent, entry.content())));
    lists.in_order(|entry| Some((entry.title, content(entry)?)));
    lists.if_unique(content);
    lists.if_unique(|entry| Some((entry.title, entry.parent)));
    lists.by_likeness(Reach::EDITED.likeness, |left, right| title(left).is_some() && title(left) == title(right));
    lists.in_order(|entry| Some((entry.title, entry.parent)));
    lists.if_unique(title);
    lists.if_unique(name);
    lists.by_likeness(reach.likeness, |left, right| !left.is_held && !right.is_held);
    lists.if_unique(|entry| entry.id.filter(|_| !entry.is_held));
    if reach.by_opening {
        lists.by_opening(name);
    }
    lists.in_order(title);
    lists.partners.of_left
}

/// Which entries of two lists have been joined so far.
pub(crate) struct Partners {
    pub(crate) of_left: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Partners {
    pub(crate) fn new(left: usize, right: usize) -> Self {
        Self { of_left: vec![None; left], is_taken: vec![false; right] }
    }

    /// Nothing happens if either has a partner already.
    pub(crate) fn join(&mut self, left: usize, right: usize) {
        if self.of_left[left].is_none() && !self.is_taken[right] {
            (self.of_left[left], self.is_taken[right]) = (Some(right), true);
        }
    }

    pub(crate) fn free_left(&self) -> impl Iterator<Item = usize> {
        (0..self.of_left.len()).filter(|&index| self.of_left[index].is_none())
    }

    pub(crate) fn free_right(&self) -> impl Iterator<Item = usize> {
        (0..self.is_taken.len()).filter(|&index| !self.is_taken[index])
    }
}

struct Lists<'l, 'a, 'b> {
    left: &'l [Entry<'a>],
    right: &'l [Entry<'b>],
    partners: Partners,
}

/// Entries that have no counterpart yet, each with its index and what it is known by.
type Free<K> = Vec<(usize, K)>;

impl<'l> Lists<'l, '_, '_> {
    /// Joins the entries that share a key. Repeats join in order.
    fn in_order<K: Hash + Eq>(&mut self, key: impl Fn(&'l Entry<'l>) -> Option<K>) {
        let (left, right) = self.free(key);
        self.join_keys(left, right);
    }

    /// Joins the entries whose key each list has once.
    fn if_unique<K: Hash + Eq + Clone>(&mut self, key: impl Fn(&'l Entry<'l>) -> Option<K>) {
        let (left, right) = self.free(key);
        self.join_keys(without_repeats(left), without_repeats(right));
    }

    fn by_likeness(&mut self, least: usize, may_join: impl Fn(&Entry<'_>, &Entry<'_>) -> bool) {
        let (left, right) = self.free(|entry| Some(WordSet::of(&entry.text)));
        for pair in alike(&left, &right, least) {
            if may_join(&self.left[pair.left], &self.right[pair.right]) {
                self.partners.join(pair.left, pair.right);
            }
        }
    }

    fn by_opening(&mut self, name: impl Fn(&'l Entry<'l>) -> Option<String>) {
        let (left, right) = self.free(name);
        let (left, right) = (without_repeats(left), without_repeats(right));
        self.join_keys(begun(&left), whole(&right));
        self.join_keys(whole(&left), begun(&right));
    }

    /// Both lists are empty once either has no entry left, so that no key is worked out in vain.
    fn free<K>(&self, key: impl Fn(&'l Entry<'l>) -> Option<K>) -> (Free<K>, Free<K>) {
        if self.partners.free_left().next().is_none() || self.partners.free_right().next().is_none() {
            return Default::default();
        }
        let left = self.partners.free_left().filter_map(|index| Some((index, key(&self.left[index])?)));
        let right = self.partners.free_right().filter_map(|index| Some((index, key(&self.right[index])?)));
        (left.collect(), right.collect())
    }

    fn join_keys<K: Hash + Eq>(&mut self, left: Free<K>, right: Free<K>) {
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (index, key) in right {
            waiting.entry(key).or_default().push_back(index);
        }
        for (index, key) in left {
            let Some(queue) = waiting.get_mut(&key) else { continue };
            while self.partners.of_left[index].is_none()
                && let Some(other) = queue.pop_front()
            {
                self.partners.join(index, other);
            }
        }
    }
}

fn whole(names: &Free<String>) -> Free<&str> {
    names.iter().map(|(index, name)| (*index, name.as_str())).collect()
}

/// Each name once for each run of words that it begins with.
fn begun(names: &Free<String>) -> Free<&str> {
    names.iter().flat_map(|(index, name)| openings(name).into_iter().map(|start| (*index, start))).collect()
}

fn without_repeats<K: Hash + Eq + Clone>(mut entries: Free<K>) -> Free<K> {
    let mut counts: HashMap<K, usize> = HashMap::new();
    for (_, key) in &entries {
        *counts.entry(key.clone()).or_default() += 1;
    }
    entries.retain(|(_, key)| counts[key] == 1);
    entries
}
