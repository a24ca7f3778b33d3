//! For each prompt, the few others that it could be a twin of. No prompt is compared with all the rest.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::likeness::Shares;
use super::names::Template;
use super::prompts::Prompt;

/// A name or a run of words that more prompts have leads only to the first of them, which are the likeliest sources.
const MAX_SHARING: usize = 24;
const SAMPLE_SIZE: usize = 24;
const MIN_SHARED_SAMPLES: usize = 3;
/// How many prompts are compared with one for its text alone.
const MAX_BY_TEXT: usize = 16;
/// By how much a prompt must be closer than the next of its folder, to be told from it by text alone.
const CLEAR_LEAD: f64 = 0.05;

#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub(super) index: usize,
    pub(super) shares: Shares,
}

pub(super) struct Neighbours<'a> {
    prompts: &'a [Prompt],
    lists: Vec<Vec<Neighbour>>,
}

/// What two prompts may have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Clue<'a> {
    Name(&'a str),
    NameInBase(&'a str, &'a str),
    Words(u64),
}

impl<'a> Neighbours<'a> {
    pub(super) fn among(prompts: &'a [Prompt]) -> Self {
        let mut holders: HashMap<Clue<'_>, Vec<usize>> = HashMap::new();
        let mut lists = vec![Vec::new(); prompts.len()];
        for (index, prompt) in prompts.iter().enumerate() {
            for earlier in earlier_likes(prompt, &holders) {
                let shares = prompt.wording.shares(&prompts[earlier].wording);
                lists[index].push(Neighbour { index: earlier, shares });
                lists[earlier].push(Neighbour { index, shares });
            }
            for clue in clues(prompt) {
                let known = holders.entry(clue).or_default();
                if known.len() < MAX_SHARING {
                    known.push(index);
                }
            }
        }
        Self { prompts, lists }
    }

    pub(super) fn of(&self, index: usize) -> &[Neighbour] {
        &self.lists[index]
    }

    /// Whether no other prompt in the folder of either is about as close to the other. Prompts that were filled in
    /// from one form are all alike, and are no twins for that.
    pub(super) fn is_clear_match(&self, index: usize, neighbour: Neighbour) -> bool {
        let floor = neighbour.shares.of_longer - CLEAR_LEAD;
        !self.has_rival(index, neighbour.index, floor) && !self.has_rival(neighbour.index, index, floor)
    }

    fn has_rival(&self, index: usize, favourite: usize, floor: f64) -> bool {
        let shelf: &Template = &self.prompts[favourite].shelf;
        self.of(index).iter().any(|other| {
            let prompt = &self.prompts[other.index];
            other.index != favourite
                && other.shares.of_longer >= floor
                && prompt.shelf == *shelf
                && !prompt.is_instructions()
        })
    }
}

fn clues(prompt: &Prompt) -> impl Iterator<Item = Clue<'_>> {
    let names = prompt.keys.iter().flat_map(|key| [Clue::Name(key), Clue::NameInBase(key, prompt.base())]);
    names.chain(prompt.wording.sample(SAMPLE_SIZE).iter().copied().map(Clue::Words))
}

fn earlier_likes<'a>(prompt: &'a Prompt, holders: &HashMap<Clue<'a>, Vec<usize>>) -> BTreeSet<usize> {
    let mut likes = BTreeSet::new();
    let mut shared_samples: BTreeMap<usize, usize> = BTreeMap::new();
    for clue in clues(prompt) {
        for &holder in holders.get(&clue).into_iter().flatten() {
            match clue {
                Clue::Words(_) => *shared_samples.entry(holder).or_default() += 1,
                Clue::Name(_) | Clue::NameInBase(..) => _ = likes.insert(holder),
            }
        }
    }
    let mut by_text: Vec<_> = shared_samples.into_iter().filter(|(_, count)| *count >= MIN_SHARED_SAMPLES).collect();
    by_text.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    likes.extend(by_text.into_iter().take(MAX_BY_TEXT).map(|(holder, _)| holder));
    likes
}
