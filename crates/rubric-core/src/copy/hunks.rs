//! Where two texts differ: first by sentences, then by words inside sentences that correspond.

use std::ops::Range;

use super::tokens::Tokens;
use crate::diffs;
use crate::sides::Sides;
use crate::words::{WordSet, alike};

/// Two sentences with this share of words in common, in percent, are one sentence in two forms.
const SAME_SENTENCE: usize = 50;

/// One difference. Its ranges are of tokens.
#[derive(Debug, Clone)]
pub(super) struct Hunk {
    pub(super) old: Range<usize>,
    pub(super) new: Range<usize>,
    /// The old sentences that it is in. None, for sentences that are put between two others.
    pub(super) sentences: Range<usize>,
    new_sentences: Range<usize>,
    /// It replaces whole sentences, not words inside one.
    pub(super) is_whole: bool,
}

/// The hunks that turn `old` into `new`, in order.
pub(super) fn between(old: &Tokens<'_>, new: &Tokens<'_>) -> Vec<Hunk> {
    let old_keys: Vec<_> = old.sentences.iter().map(|sentence| old.keys(sentence.clone())).collect();
    let new_keys: Vec<_> = new.sentences.iter().map(|sentence| new.keys(sentence.clone())).collect();
    let mut hunks = Vec::new();
    for step in diffs::steps(&old_keys, &new_keys) {
        if step.is_equal {
            continue;
        }
        let (mut old_rest, mut new_rest) = (step.old.clone(), step.new.clone());
        for (old_sentence, new_sentence) in corresponding(old, step.old, new, step.new) {
            hunks.extend(whole(old, old_rest.start..old_sentence, new, new_rest.start..new_sentence));
            hunks.extend(by_words(old, old_sentence, new, new_sentence));
            (old_rest.start, new_rest.start) = (old_sentence + 1, new_sentence + 1);
        }
        hunks.extend(whole(old, old_rest, new, new_rest));
    }
    hunks
}

/// A place in which two copies differ.
pub(crate) struct Difference {
    /// What each has there. One may be empty.
    pub(crate) words: Sides<String>,
    /// The sentences that hold those words.
    pub(crate) sentences: Sides<String>,
    pub(crate) is_inside_sentence: bool,
}

pub(crate) fn differences(primary: &str, twin: &str) -> Vec<Difference> {
    let (primary, twin) = (&Tokens::of(primary), &Tokens::of(twin));
    let difference = |hunk: Hunk| Difference {
        words: Sides { primary: primary.text(hunk.old), twin: twin.text(hunk.new) },
        sentences: Sides {
            primary: primary.text(primary.range_of(hunk.sentences)),
            twin: twin.text(twin.range_of(hunk.new_sentences)),
        },
        is_inside_sentence: !hunk.is_whole,
    };
    between(primary, twin).into_iter().map(difference).collect()
}

fn word_sets(tokens: &Tokens<'_>, sentences: Range<usize>) -> Vec<(usize, WordSet)> {
    sentences.map(|sentence| (sentence, WordSet::of(&tokens.text(tokens.sentences[sentence].clone())))).collect()
}

/// The sentences of two differing runs that are forms of each other, in an order that both runs keep.
fn corresponding(
    old: &Tokens<'_>,
    old_run: Range<usize>,
    new: &Tokens<'_>,
    new_run: Range<usize>,
) -> Vec<(usize, usize)> {
    if old_run.is_empty() || new_run.is_empty() {
        return Vec::new();
    }
    let mut chosen = std::collections::BTreeMap::new();
    for pair in alike(&word_sets(old, old_run), &word_sets(new, new_run), SAME_SENTENCE) {
        let follows_earlier = chosen.range(..pair.left).next_back().is_none_or(|(_, right)| *right < pair.right);
        let precedes_later =
            chosen.range(pair.left..).next().is_none_or(|(left, right)| *left > pair.left && *right > pair.right);
        if follows_earlier && precedes_later {
            chosen.insert(pair.left, pair.right);
        }
    }
    chosen.into_iter().collect()
}

fn whole(old: &Tokens<'_>, old_run: Range<usize>, new: &Tokens<'_>, new_run: Range<usize>) -> Option<Hunk> {
    if old_run.is_empty() && new_run.is_empty() {
        return None;
    }
    let (old, new) = (old.range_of(old_run.clone()), new.range_of(new_run.clone()));
    Some(Hunk { old, new, sentences: old_run, new_sentences: new_run, is_whole: true })
}

fn by_words(old: &Tokens<'_>, old_sentence: usize, new: &Tokens<'_>, new_sentence: usize) -> Vec<Hunk> {
    let (old_range, new_range) = (old.sentences[old_sentence].clone(), new.sentences[new_sentence].clone());
    let steps = diffs::steps(&old.keys(old_range.clone()), &new.keys(new_range.clone()));
    let mut hunks = Vec::new();
    for step in steps.into_iter().filter(|step| !step.is_equal) {
        hunks.push(Hunk {
            old: old_range.start + step.old.start..old_range.start + step.old.end,
            new: new_range.start + step.new.start..new_range.start + step.new.end,
            sentences: old_sentence..old_sentence + 1,
            new_sentences: new_sentence..new_sentence + 1,
            is_whole: false,
        });
    }
    hunks
}
