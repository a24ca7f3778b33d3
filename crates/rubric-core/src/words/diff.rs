//! The words that differ between two texts: first by sentences, then by words among the sentences that differ.

use std::collections::BTreeSet;
use std::ops::Range;

use super::fold::{Word, Words};
use super::sentences::Layout;
use crate::diffs;

/// The cost of a diff grows with the square of its input, so a longer stretch is compared piece by piece.
const MAX_PIECE_WORDS: usize = 1000;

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
    /// Each text has one sentence on each line.
    pub fn between(old: &'a str, new: &'a str, own_severities: &'a [String]) -> Self {
        let mut diff = Self { old: Words::of(old, own_severities), new: Words::of(new, own_severities), hunks: vec![] };
        let mut hunks = diff.with_whole_contractions(compare(&diff.old, &diff.new));
        hunks.retain(|hunk| !diff.is_free(hunk));
        diff.hunks = hunks;
        for index in 0..diff.hunks.len() {
            diff.align_with_sentences(index);
        }
        diff.hunks = diff.hunks.iter().flat_map(|hunk| diff.by_sentence(hunk)).collect();
        diff
    }

    /// Whether only free changes were made.
    pub fn is_empty(&self) -> bool {
        self.hunks.is_empty()
    }

    /// The keys of the words that a hunk removes, and of those that it adds.
    pub(crate) fn keys_of(&self, hunk: &Hunk) -> (Vec<&str>, Vec<&str>) {
        (self.old.keys(hunk.old.clone()), self.new.keys(hunk.new.clone()))
    }

    /// The words that a hunk removes, then those that it adds.
    pub(crate) fn changed_words(&self, hunk: &Hunk) -> impl Iterator<Item = &Word> {
        self.old.list[hunk.old.clone()].iter().chain(&self.new.list[hunk.new.clone()])
    }

    /// Whether a hunk only adds or removes whole sentences.
    pub(crate) fn is_whole_sentences(&self, hunk: &Hunk) -> bool {
        let (words, run) = if hunk.old.is_empty() { (&self.new, &hunk.new) } else { (&self.old, &hunk.old) };
        (hunk.old.is_empty() || hunk.new.is_empty())
            && words.starts_sentence(run.start)
            && words.starts_sentence(run.end)
    }

    /// Whether a hunk moves words to another depth of their list.
    pub(crate) fn is_nesting(&self, Hunk { old, new }: &Hunk) -> bool {
        let differs = |old, new| self.old.depth_of(old) != self.new.depth_of(new);
        !old.is_empty() && !new.is_empty() && (differs(old.start, new.start) || differs(old.end - 1, new.end - 1))
    }

    /// The old and the new sentences that these hunks touch, in order, each once.
    pub(crate) fn touched(&self, hunks: &[Hunk]) -> (BTreeSet<usize>, BTreeSet<usize>) {
        let old = hunks.iter().flat_map(|hunk| self.old_sentences(hunk)).collect();
        (old, hunks.iter().flat_map(|hunk| self.new_sentences(hunk)).collect())
    }

    /// Each sentence that came or went is a change of its own.
    fn by_sentence(&self, hunk: &Hunk) -> Vec<Hunk> {
        if !self.is_whole_sentences(hunk) {
            return vec![hunk.clone()];
        }
        let gone =
            self.old_sentences(hunk).map(|at| Hunk { old: self.old.sentences[at].words.clone(), ..hunk.clone() });
        let come =
            self.new_sentences(hunk).map(|at| Hunk { new: self.new.sentences[at].words.clone(), ..hunk.clone() });
        gone.chain(come).collect()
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
        let is_second = |words: &[Word], at: usize| {
            at > 0 && words.get(at).is_some_and(|word| word.span.start < words[at - 1].span.end)
        };
        is_second(&self.old.list, old) || is_second(&self.new.list, new)
    }

    /// The free changes that no one spelling can stand for: a hyphen, and backticks that came or went.
    fn is_free(&self, hunk: &Hunk) -> bool {
        if self.is_nesting(hunk) {
            return false;
        }
        let (old, new) = (&self.old.list[hunk.old.clone()], &self.new.list[hunk.new.clone()]);
        let (old_text, new_text) = (written(&self.old, &hunk.old), written(&self.new, &hunk.new));
        let gained_or_lost_backticks = old.iter().all(|word| word.is_code) != new.iter().all(|word| word.is_code);
        if gained_or_lost_backticks && old_text == new_text
            || written_with_gaps(&self.old, &hunk.old) == written_with_gaps(&self.new, &hunk.new)
        {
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
    words.ends(&run).map_or(0..0, |(first, last)| first.sentence..last.sentence + 1)
}

/// A run of words as it is written, but for backticks and line ends.
fn written(words: &Words<'_>, run: &Range<usize>) -> String {
    words.ends(run).map(|(first, last)| on_one_line(&words.text[first.span.start..last.span.end])).unwrap_or_default()
}

/// The same, with all that stands between the run and the words on either side.
fn written_with_gaps(words: &Words<'_>, run: &Range<usize>) -> String {
    let before = words.list[..run.start].last().map_or(0..0, |before| before.span.clone());
    let end = words.list.get(run.end).map_or(words.text.len(), |after| after.span.start);
    on_one_line(&words.text[before.end.min(end)..end])
}

pub(super) fn on_one_line(text: &str) -> String {
    let mut lines = text.split('\n');
    let first = lines.next().into_iter();
    first.chain(lines.map(|line| Layout::read(line).1)).collect::<Vec<_>>().join(" ").replace('`', "")
}

/// A word's key, and how deep in its list it stands.
type Placed<'a> = (&'a str, usize);

/// Every stretch in which two texts differ.
fn compare(old: &Words<'_>, new: &Words<'_>) -> Vec<Hunk> {
    let (old_words, new_words) = (placed(old), placed(new));
    let mut hunks = Vec::new();
    if old_words == new_words {
        return hunks;
    }
    let old_sentences: Vec<_> = old.sentences.iter().map(|sentence| &old_words[sentence.words.clone()]).collect();
    let new_sentences: Vec<_> = new.sentences.iter().map(|sentence| &new_words[sentence.words.clone()]).collect();
    let word_at = |words: &Words<'_>, at: usize| words.sentences.get(at).map_or(words.list.len(), |it| it.words.start);
    for step in diffs::steps(&old_sentences, &new_sentences).into_iter().filter(|step| !step.is_equal) {
        let stretch = Hunk {
            old: word_at(old, step.old.start)..word_at(old, step.old.end),
            new: word_at(new, step.new.start)..word_at(new, step.new.end),
        };
        compare_stretch(&old_words, &new_words, stretch, &mut hunks);
    }
    hunks
}

fn placed<'a>(words: &'a Words<'_>) -> Vec<Placed<'a>> {
    words.list.iter().enumerate().map(|(index, word)| (word.key.as_str(), words.depth_of(index))).collect()
}

fn compare_stretch(old: &[Placed<'_>], new: &[Placed<'_>], stretch: Hunk, hunks: &mut Vec<Hunk>) {
    let pieces = stretch.old.len().max(stretch.new.len()).div_ceil(MAX_PIECE_WORDS);
    for piece in 0..pieces {
        let (old_piece, new_piece) = (part(&stretch.old, piece, pieces), part(&stretch.new, piece, pieces));
        let (mut old_at, mut new_at) = (old_piece.start, new_piece.start);
        for step in diffs::steps(&old[old_piece], &new[new_piece]) {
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
