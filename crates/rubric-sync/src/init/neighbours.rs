//! For each prompt, the few others that it could be a twin of. No prompt is compared with all the rest.

use std::collections::{BTreeSet, HashMap};

use super::likeness::Shares;
use super::names::Template;
use super::prompts::Prompt;

/// A run of words that this many prompts have is boilerplate. A name that more have leads only to the first of them,
/// which are the likeliest sources.
const MAX_SHARING: usize = 32;
/// How many rare runs of words stand for a prompt, and how many runs are looked through to find them.
const SAMPLE_SIZE: usize = 24;
const MAX_SAMPLE_SIZE: usize = 120;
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

/// The first prompts that have each clue.
type Holders<'a> = HashMap<Clue<'a>, Vec<usize>>;

impl<'a> Neighbours<'a> {
    pub(super) fn among(prompts: &'a [Prompt]) -> Self {
        let mut holders = Holders::new();
        let mut lists = vec![Vec::new(); prompts.len()];
        for (index, prompt) in prompts.iter().enumerate() {
            let clues = clues(prompt, &holders);
            for earlier in earlier_likes(&clues, &holders) {
                let shares = prompt.wording.shares(&prompts[earlier].wording);
                lists[index].push(Neighbour { index: earlier, shares });
                lists[earlier].push(Neighbour { index, shares });
            }
            for clue in clues {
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

/// The names of a prompt, and a sample of its wording. Boilerplate in the sample makes it longer.
fn clues<'a>(prompt: &'a Prompt, holders: &Holders<'a>) -> Vec<Clue<'a>> {
    let mut clues: Vec<_> =
        prompt.keys.iter().flat_map(|key| [Clue::Name(key), Clue::NameInBase(key, prompt.base())]).collect();
    let mut rare = 0;
    for &run in prompt.wording.sample(MAX_SAMPLE_SIZE) {
        clues.push(Clue::Words(run));
        rare += usize::from(holders.get(&Clue::Words(run)).is_none_or(|known| known.len() < MAX_SHARING));
        if rare == SAMPLE_SIZE {
            break;
        }
    }
    clues
}

/// The earlier prompts with the same name, and those that share most rare runs of words.
fn earlier_likes<'a>(clues: &[Clue<'a>], holders: &Holders<'a>) -> BTreeSet<usize> {
    let mut likes = BTreeSet::new();
    let mut shared_runs: HashMap<usize, usize> = HashMap::new();
    for clue in clues {
        let Some(known) = holders.get(clue) else { continue };
        match clue {
            Clue::Name(_) | Clue::NameInBase(..) => likes.extend(known),
            Clue::Words(_) if known.len() < MAX_SHARING => {
                known.iter().for_each(|&holder| *shared_runs.entry(holder).or_default() += 1);
            }
            Clue::Words(_) => {}
        }
    }
    let mut by_text: Vec<_> = shared_runs.into_iter().filter(|(_, count)| *count >= MIN_SHARED_SAMPLES).collect();
    by_text.sort_by_key(|&(holder, count)| (std::cmp::Reverse(count), holder));
    likes.extend(by_text.into_iter().take(MAX_BY_TEXT).map(|(holder, _)| holder));
    likes
}
