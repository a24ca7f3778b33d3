//! Writes a diff for a message, as `git diff --word-diff` does: `Always [-read-]{+skim+} the diff`.

use std::ops::Range;

use super::diff::{Diff, Hunk, on_one_line};
use super::fold::Words;
use crate::offsets::Span;

/// Unchanged words on each side of a change.
const CONTEXT_WORDS: usize = 4;
/// Changes with at most this many words between them are shown as one.
const MAX_JOINED_WORDS: usize = 1;
const MAX_SHOWN: usize = 4;
/// Of a longer run of changed text, only the start and the end are shown.
const MAX_RUN_CHARACTERS: usize = 240;

impl Diff<'_> {
    /// The hunks as a reader sees them: those that nearly touch are one.
    fn stretches(&self, hunks: &[Hunk]) -> Vec<Hunk> {
        let mut stretches: Vec<Hunk> = Vec::new();
        for hunk in hunks {
            match stretches.last_mut() {
                Some(last) if hunk.old.start - last.old.end <= MAX_JOINED_WORDS => {
                    (last.old.end, last.new.end) = (hunk.old.end, hunk.new.end);
                }
                _ => stretches.push(hunk.clone()),
            }
        }
        stretches
    }

    /// The stretches that a message shows. Of many, those with a severity or a number go first.
    pub(crate) fn shown(&self, hunks: &[Hunk]) -> Vec<Hunk> {
        let mut stretches = self.stretches(hunks);
        stretches.sort_by_cached_key(|hunk| !self.has_value(hunk));
        stretches.truncate(MAX_SHOWN);
        stretches.sort_by_key(|hunk| hunk.old.start);
        stretches
    }

    fn has_value(&self, hunk: &Hunk) -> bool {
        let mut words = self.old.list[hunk.old.clone()].iter().chain(&self.new.list[hunk.new.clone()]);
        words.any(|word| word.key.starts_with(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit()))
    }

    /// A few of these hunks, with some words around each, on one line.
    pub fn quote(&self, hunks: &[Hunk]) -> String {
        let stretches = self.shown(hunks);
        let mut quote = String::new();
        // The end of what has been quoted of the new text.
        let mut done: Option<usize> = None;
        for (index, hunk) in stretches.iter().enumerate() {
            let changed = self.new_span(hunk);
            let context = self.context(hunk, &changed);
            let start = match done {
                Some(end) if context.start <= end => end.min(changed.start),
                Some(_) => {
                    quote.push_str(" ... ");
                    context.start
                }
                None => context.start,
            };
            quote.push_str(&self.new.text[start..changed.start]);
            self.push_change(hunk, &mut quote);
            let next = stretches.get(index + 1).map_or(context.end, |next| self.new_span(next).start);
            let end = context.end.min(next).max(changed.end);
            quote.push_str(&self.new.text[changed.end..end]);
            done = Some(end);
        }
        let quote = on_one_line(without_title(&quote));
        match self.stretches(hunks).len() - stretches.len() {
            0 => format!("\"{}\"", quote.trim()),
            more => format!("\"{}\" and {more} more", quote.trim()),
        }
    }

    /// The bytes of the new text that a hunk added. For one that only removes, the spot where the words were.
    pub(crate) fn new_span(&self, hunk: &Hunk) -> Span {
        match self.new.list.get(hunk.new.start) {
            Some(next) if hunk.new.is_empty() && self.old.starts_sentence(hunk.old.start) => {
                let start = if self.new.starts_sentence(hunk.new.start) {
                    self.new.sentences[next.sentence].span.start
                } else {
                    next.span.start
                };
                start..start
            }
            _ => self.new.span_of(&hunk.new),
        }
    }

    /// The old and the new sentences that these hunks touch, each on a line.
    pub fn changed_sentences(&self, hunks: &[Hunk]) -> (String, String) {
        let old = joined(&self.old, hunks.iter().map(|hunk| self.old_sentences(hunk)));
        (old, joined(&self.new, hunks.iter().map(|hunk| self.new_sentences(hunk))))
    }

    fn push_change(&self, hunk: &Hunk, quote: &mut String) {
        let is_at_start = self.old.starts_sentence(hunk.old.start);
        if !hunk.old.is_empty() {
            // A removed run brings the space that stood beside it.
            let (before, after) = match (hunk.new.is_empty(), is_at_start) {
                (false, _) => ("", ""),
                (true, false) => (" ", ""),
                (true, true) => ("", " "),
            };
            let removed = shortened(&self.old.text[self.old.span_of(&hunk.old)]);
            quote.push_str(&format!("{before}[-{removed}-]{after}"));
        }
        if !hunk.new.is_empty() {
            quote.push_str(&format!("{{+{}+}}", shortened(&self.new.text[self.new_span(hunk)])));
        }
    }

    /// The changed bytes of the new text, with a few more words of their sentences.
    fn context(&self, hunk: &Hunk, changed: &Span) -> Span {
        let sentences = &self.new.sentences[self.new_sentences(hunk)];
        let (Some(first), Some(last)) = (sentences.first(), sentences.last()) else { return changed.clone() };
        let start = match hunk.new.start.checked_sub(CONTEXT_WORDS) {
            Some(word) if word > first.words.start => self.new.list[word].span.start,
            _ => first.span.start,
        };
        let end = match hunk.new.end + CONTEXT_WORDS {
            word if word < last.words.end => self.new.list[word - 1].span.end,
            _ => last.span.end,
        };
        start.min(changed.start)..end.max(changed.end)
    }
}

impl Words<'_> {
    /// A sentence in quote marks, for a message.
    pub(crate) fn quote_sentence(&self, sentence: usize) -> String {
        let text = without_title(self.sentence_text(sentence));
        format!("\"{}\"", on_one_line(&shortened(text)))
    }
}

/// A composer's item opens with the gap where its quoted title stood.
fn without_title(text: &str) -> &str {
    text.strip_prefix("\"...\"").map_or(text, |rest| rest.trim_start_matches([',', ':', ' ']))
}

fn joined(words: &Words<'_>, ranges: impl Iterator<Item = Range<usize>>) -> String {
    let mut sentences: Vec<usize> = ranges.flatten().collect();
    sentences.sort_unstable();
    sentences.dedup();
    sentences.into_iter().map(|sentence| words.sentence_text(sentence)).collect::<Vec<_>>().join("\n")
}

fn shortened(text: &str) -> String {
    if text.chars().nth(MAX_RUN_CHARACTERS).is_none() {
        return text.to_owned();
    }
    let head_end = text.char_indices().nth(MAX_RUN_CHARACTERS * 2 / 3).map_or(0, |(offset, _)| offset);
    let tail_start = text.char_indices().nth_back(MAX_RUN_CHARACTERS / 4).map_or(0, |(offset, _)| offset);
    let (head, tail) = (&text[..head_end], &text[tail_start..]);
    let head = head.rsplit_once(' ').map_or(head, |(whole_words, _)| whole_words);
    let tail = tail.split_once(' ').map_or(tail, |(_, whole_words)| whole_words);
    format!("{head} ... {tail}")
}
