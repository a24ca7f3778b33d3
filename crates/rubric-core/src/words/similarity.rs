//! How alike two texts are, by the words that they share.

use std::collections::HashMap;

use super::lexer::lowered_words;

/// A word that more texts than this have says nothing about which of them is meant.
const MAX_HOLDERS: usize = 24;
/// Each text is compared in full with this many others at most, so that the work stays linear.
const MAX_CANDIDATES: usize = 6;

/// The distinct words of a text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct WordSet(Vec<u64>);

/// Two texts that are alike, by their positions in two lists.
pub struct Alike {
    /// The position in the first list.
    pub left: usize,
    /// The position in the second list.
    pub right: usize,
}

impl WordSet {
    /// The words of a text, in any letter case.
    pub fn of(text: &str) -> Self {
        let mut hashes: Vec<_> = lowered_words(text).map(|word| xxhash_rust::xxh3::xxh3_64(word.as_bytes())).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    /// How many words it has.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it has no word.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The share of both texts' words that they have in common, in percent.
    pub fn likeness(&self, other: &Self) -> usize {
        let shared = self.0.iter().filter(|word| other.0.binary_search(word).is_ok()).count();
        (200 * shared).checked_div(self.len() + other.len()).unwrap_or(0)
    }
}

/// The pairs of texts with at least this likeness, the most alike first. Each text comes with its position.
pub fn alike(left: &[(usize, WordSet)], right: &[(usize, WordSet)], least: usize) -> Vec<Alike> {
    let mut holders: HashMap<u64, Vec<usize>> = HashMap::new();
    for (index, (_, words)) in right.iter().enumerate() {
        for word in &words.0 {
            holders.entry(*word).or_default().push(index);
        }
    }
    let mut found = Vec::new();
    for (position, words) in left {
        for candidate in candidates(words, &holders) {
            let (other_position, other_words) = &right[candidate];
            let likeness = words.likeness(other_words);
            if likeness >= least {
                found.push((likeness, Alike { left: *position, right: *other_position }));
            }
        }
    }
    found.sort_by_key(|(likeness, pair)| (std::cmp::Reverse(*likeness), pair.left, pair.right));
    found.into_iter().map(|(_, pair)| pair).collect()
}

/// The texts that share the most rare words with this one.
fn candidates(words: &WordSet, holders: &HashMap<u64, Vec<usize>>) -> Vec<usize> {
    let rare = words.0.iter().filter_map(|word| holders.get(word)).filter(|holders| holders.len() <= MAX_HOLDERS);
    let mut shared = Vec::from_iter(rare.flatten().copied());
    shared.sort_unstable();
    let mut ranked = Vec::from_iter(shared.chunk_by(usize::eq).map(|run| (run[0], run.len())));
    ranked.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    ranked.into_iter().take(MAX_CANDIDATES).map(|(holder, _)| holder).collect()
}
