//! The words that differ between two texts, in time linear in their length.

use std::collections::HashMap;
use std::ops::Range;

use super::fold::Words;
use super::spelling;
use crate::diffs;

/// A run of this many words that each text has once ties the two together.
const ANCHOR_WORDS: usize = 4;
/// The cost of a diff grows with the square of its input, so a longer stretch is compared piece by piece.
const MAX_PIECE_WORDS: usize = 200;

/// Two texts, and each change between them that is not free.
#[derive(Debug)]
pub struct Diff<'a> {
    pub(crate) old: Words<'a>,
    pub(crate) new: Words<'a>,
    /// In order. None means that the texts mean the same.
    pub hunks: Vec<Hunk>,
}

/// A run of old words, and the run of new words in its place. Both are indexes into [`Words::list`]; one may be empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hunk {
    pub(crate) old: Range<usize>,
    pub(crate) new: Range<usize>,
}

impl<'a> Diff<'a> {
    /// Each text has one sentence on each line, as [`Sentences`](super::Sentences) has.
    pub fn between(old: &'a str, new: &'a str, own_severities: &'a [String]) -> Self {
        let mut diff = Self { old: Words::of(old, own_severities), new: Words::of(new, own_severities), hunks: vec![] };
        let mut hunks = diff.with_whole_contractions(compare(&diff.old.all_keys(), &diff.new.all_keys()));
        hunks.retain(|hunk| !diff.is_free(hunk));
        diff.hunks = hunks;
        for index in 0..diff.hunks.len() {
            diff.align_with_sentences(index);
        }
        diff
    }

    pub fn is_empty(&self) -> bool {
        self.hunks.is_empty()
    }

    /// The keys of the words that a hunk removes, and of those that it adds.
    pub(crate) fn keys_of(&self, hunk: &Hunk) -> (Vec<&str>, Vec<&str>) {
        (self.old.keys(hunk.old.clone()), self.new.keys(hunk.new.clone()))
    }

    /// Whether a hunk only adds or removes whole sentences.
    pub(crate) fn is_whole_sentences(&self, hunk: &Hunk) -> bool {
        let (words, run) = if hunk.old.is_empty() { (&self.new, &hunk.new) } else { (&self.old, &hunk.old) };
        (hunk.old.is_empty() || hunk.new.is_empty())
            && words.starts_sentence(run.start)
            && words.starts_sentence(run.end)
    }

    /// The old sentences that a hunk touches.
    pub(crate) fn old_sentences(&self, hunk: &Hunk) -> Range<usize> {
        touched_sentences(&self.old, &hunk.old, &self.new, &hunk.new)
    }

    /// The new sentences that a hunk touches.
    pub(crate) fn new_sentences(&self, hunk: &Hunk) -> Range<usize> {
        touched_sentences(&self.new, &hunk.new, &self.old, &hunk.old)
    }

    /// The two words of "cannot" share their text. A hunk with only one of them would have no text that changed.
    fn with_whole_contractions(&self, hunks: Vec<Hunk>) -> Vec<Hunk> {
        let mut whole: Vec<Hunk> = Vec::new();
        for Hunk { mut old, mut new } in hunks {
            if old.start.min(new.start) > 0 && self.is_inside_contraction(old.start, new.start) {
                (old.start, new.start) = (old.start - 1, new.start - 1);
            }
            let has_next = old.end < self.old.list.len() && new.end < self.new.list.len();
            if has_next && self.is_inside_contraction(old.end, new.end) {
                (old.end, new.end) = (old.end + 1, new.end + 1);
            }
            match whole.last_mut() {
                Some(last) if old.start <= last.old.end => (last.old.end, last.new.end) = (old.end, new.end),
                _ => whole.push(Hunk { old, new }),
            }
        }
        whole
    }

    /// Whether the old or the new word at these indexes is the second of a contraction.
    fn is_inside_contraction(&self, old: usize, new: usize) -> bool {
        [(&self.old.list, old), (&self.new.list, new)].into_iter().any(|(words, index)| {
            words[..index]
                .last()
                .zip(words.get(index))
                .is_some_and(|(first, second)| second.span.start < first.span.end)
        })
    }

    /// The free changes that no one spelling can stand for: a typo, a hyphen, and backticks that came or went.
    fn is_free(&self, hunk: &Hunk) -> bool {
        let (old, new) = (&self.old.list[hunk.old.clone()], &self.new.list[hunk.new.clone()]);
        let (old_text, new_text) = (written(&self.old, &hunk.old), written(&self.new, &hunk.new));
        let gained_or_lost_backticks = old.iter().all(|word| word.is_code) != new.iter().all(|word| word.is_code);
        if gained_or_lost_backticks && old_text == new_text
            || written_with_gaps(&self.old, &hunk.old) == written_with_gaps(&self.new, &hunk.new)
        {
            return true;
        }
        if old.len() == new.len() && old.iter().zip(new).all(|(old, new)| spelling::is_typo(old, new)) {
            return true;
        }
        let is_plain = old.iter().chain(new).all(|word| !word.is_code && word.key.chars().all(char::is_lowercase));
        is_plain && old_text.replace('-', "").to_lowercase() == new_text.replace('-', "").to_lowercase()
    }

    /// An added or removed run can often start at several words. This picks the start that makes it whole sentences.
    fn align_with_sentences(&mut self, index: usize) {
        let hunk = self.hunks[index].clone();
        let (words, run) = match (hunk.old.is_empty(), hunk.new.is_empty()) {
            (true, _) => (&self.new, &hunk.new),
            (_, true) => (&self.old, &hunk.old),
            _ => return,
        };
        let free_before = hunk.old.start - self.hunks[..index].last().map_or(0, |before| before.old.end);
        let free_after = self.hunks.get(index + 1).map_or(self.old.list.len(), |next| next.old.start) - hunk.old.end;
        let behind = (1..=free_before.min(hunk.new.start))
            .take_while(|shift| words.list[run.start - shift].key == words.list[run.end - shift].key)
            .count();
        let ahead = (0..free_after.min(self.new.list.len() - hunk.new.end))
            .take_while(|shift| words.list[run.start + shift].key == words.list[run.end + shift].key)
            .count();
        let mut shifts = (0..=behind + ahead).rev();
        let aligned = shifts.find(|shift| {
            words.starts_sentence(run.start + shift - behind) && words.starts_sentence(run.end + shift - behind)
        });
        if let Some(shift) = aligned {
            self.hunks[index] = Hunk {
                old: hunk.old.start + shift - behind..hunk.old.end + shift - behind,
                new: hunk.new.start + shift - behind..hunk.new.end + shift - behind,
            };
        }
    }
}

/// The sentences that hold a run. An empty run is in the sentence that the other text's run adds to or takes from.
fn touched_sentences(
    words: &Words<'_>,
    run: &Range<usize>,
    other: &Words<'_>,
    other_run: &Range<usize>,
) -> Range<usize> {
    let mut run = run.clone();
    if run.is_empty() {
        if !other.starts_sentence(other_run.start) {
            run.start = run.start.saturating_sub(1);
        }
        if !other.starts_sentence(other_run.end) {
            run.end = words.list.len().min(run.end + 1);
        }
    }
    match (words.list[run.clone()].first(), words.list[run].last()) {
        (Some(first), Some(last)) => first.sentence..last.sentence + 1,
        _ => 0..0,
    }
}

/// A run of words as it is written, but for backticks and line ends.
fn written(words: &Words<'_>, run: &Range<usize>) -> String {
    match (words.list[run.clone()].first(), words.list[run.clone()].last()) {
        (Some(first), Some(last)) => on_one_line(&words.text[first.span.start..last.span.end]),
        _ => String::new(),
    }
}

/// The same, with all that stands between the run and the words on either side.
fn written_with_gaps(words: &Words<'_>, run: &Range<usize>) -> String {
    let before = words.list[..run.start].last().map_or(0..0, |before| before.span.clone());
    let end = words.list.get(run.end).map_or(words.text.len(), |after| after.span.start);
    on_one_line(&words.text[before.end.min(end)..end])
}

pub(super) fn on_one_line(text: &str) -> String {
    text.replace('`', "").replace('\n', " ")
}

/// Every stretch in which two lists differ.
fn compare(old: &[&str], new: &[&str]) -> Vec<Hunk> {
    let mut hunks = Vec::new();
    let (mut old_done, mut new_done) = (0, 0);
    for (old_at, new_at) in anchors(old, new) {
        compare_stretch(old, new, Hunk { old: old_done..old_at, new: new_done..new_at }, &mut hunks);
        (old_done, new_done) = (old_at + 1, new_at + 1);
    }
    compare_stretch(old, new, Hunk { old: old_done..old.len(), new: new_done..new.len() }, &mut hunks);
    hunks
}

fn compare_stretch(old: &[&str], new: &[&str], mut stretch: Hunk, hunks: &mut Vec<Hunk>) {
    while !stretch.old.is_empty() && !stretch.new.is_empty() {
        if old[stretch.old.start] == new[stretch.new.start] {
            (stretch.old.start, stretch.new.start) = (stretch.old.start + 1, stretch.new.start + 1);
        } else if old[stretch.old.end - 1] == new[stretch.new.end - 1] {
            (stretch.old.end, stretch.new.end) = (stretch.old.end - 1, stretch.new.end - 1);
        } else {
            break;
        }
    }
    let pieces = stretch.old.len().max(stretch.new.len()).div_ceil(MAX_PIECE_WORDS);
    for piece in 0..pieces {
        let (old_piece, new_piece) = (part(&stretch.old, piece, pieces), part(&stretch.new, piece, pieces));
        let steps = diffs::steps(&old[old_piece.clone()], &new[new_piece.clone()]);
        let (mut old_at, mut new_at) = (old_piece.start, new_piece.start);
        for step in steps {
            let hunk = Hunk { old: old_at..old_at + step.old.len(), new: new_at..new_at + step.new.len() };
            (old_at, new_at) = (hunk.old.end, hunk.new.end);
            match hunks.last_mut() {
                _ if step.is_equal => {}
                Some(last) if last.old.end == hunk.old.start => (last.old.end, last.new.end) = (old_at, new_at),
                _ => hunks.push(hunk),
            }
        }
    }
}

/// One of `count` equal parts of a range.
fn part(range: &Range<usize>, index: usize, count: usize) -> Range<usize> {
    range.start + range.len() * index / count..range.start + range.len() * (index + 1) / count
}

/// Pairs of positions that are surely the same word, rising in both lists.
fn anchors(old: &[&str], new: &[&str]) -> Vec<(usize, usize)> {
    if old.len().max(new.len()) <= MAX_PIECE_WORDS {
        return Vec::new();
    }
    let (in_old, in_new) = (single_runs(old), single_runs(new));
    let mut pairs = Vec::new();
    for run in old.windows(ANCHOR_WORDS) {
        if let (Some(Some(old_at)), Some(Some(new_at))) = (in_old.get(run), in_new.get(run)) {
            pairs.push((*old_at, *new_at));
        }
    }
    longest_rising(&pairs)
}

/// Where each run of words starts, or `None` for one that is repeated.
fn single_runs<'a>(words: &'a [&'a str]) -> HashMap<&'a [&'a str], Option<usize>> {
    let mut starts = HashMap::with_capacity(words.len());
    for (start, run) in words.windows(ANCHOR_WORDS).enumerate() {
        starts.entry(run).and_modify(|known| *known = None).or_insert(Some(start));
    }
    starts
}

/// The longest chain of pairs whose second halves rise.
fn longest_rising(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    // For each length, the pair that ends the best chain of that length.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(pairs.len());
    for (index, pair) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].1 < pair.1);
        previous.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let backward = std::iter::successors(ends.last().copied(), |&index| previous[index]);
    let mut chain: Vec<_> = backward.map(|index| pairs[index]).collect();
    chain.reverse();
    chain
}
