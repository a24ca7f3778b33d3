//! Writes a diff for a message, as `git diff --word-diff` does: `Always [-read-]{+skim+} the diff`.

use std::collections::BTreeSet;

use super::diff::{Diff, Hunk, on_one_line};
use super::fold::Words;
use crate::offsets::Span;

/// Changes with at most this many words between them are shown as one.
const MAX_JOINED_WORDS: usize = 1;

/// How much of a diff a quote shows.
#[derive(Clone, Copy)]
struct Extent {
    changes: usize,
    /// Unchanged words on each side of a change.
    context: usize,
    /// Of a longer run of changed text, only the start and the end are shown.
    characters: usize,
}

const FULL: Extent = Extent { changes: 4, context: 4, characters: 240 };

impl Diff<'_> {
    /// The hunks as a reader sees them: those that nearly touch are one.
    fn stretches(&self, hunks: &[Hunk]) -> Vec<Hunk> {
        let mut stretches: Vec<Hunk> = Vec::new();
        for hunk in hunks {
            match stretches.last_mut() {
                Some(last)
                    if (hunk.old.start - last.old.end).max(hunk.new.start - last.new.end) <= MAX_JOINED_WORDS =>
                {
                    (last.old.end, last.new.end) = (hunk.old.end, hunk.new.end);
                }
                _ => stretches.push(hunk.clone()),
            }
        }
        stretches
    }

    /// The first few stretches, those with a severity or a number before the others.
    pub(crate) fn shown(&self, hunks: &[Hunk], count: usize) -> Vec<Hunk> {
        let mut stretches = self.stretches(hunks);
        stretches.sort_by_cached_key(|hunk| !self.has_value(hunk));
        stretches.truncate(count);
        stretches.sort_by_key(|hunk| (hunk.old.start, hunk.new.start));
        stretches
    }

    fn has_value(&self, hunk: &Hunk) -> bool {
        self.changed_words(hunk).any(|word| word.is_severity || word.key.starts_with(|c: char| c.is_ascii_digit()))
    }

    /// A few of these hunks, with some words around each, on one line.
    pub fn quote(&self, hunks: &[Hunk]) -> String {
        self.quote_up_to(hunks, FULL)
    }

    /// The same in about this many characters.
    pub fn quote_within(&self, hunks: &[Hunk], width: usize) -> String {
        let one = Extent { changes: 1, context: 2, characters: width * 3 / 4 };
        let tries = [FULL, Extent { context: 2, ..FULL }, Extent { changes: 2, ..one }, one];
        let mut quotes = tries.into_iter().map(|extent| self.quote_up_to(hunks, extent));
        let fitting = quotes.find(|quote| quote.chars().count() <= width);
        fitting.unwrap_or_else(|| self.quote_up_to(hunks, Extent { context: 1, characters: width / 3, ..one }))
    }

    fn quote_up_to(&self, hunks: &[Hunk], extent: Extent) -> String {
        let stretches = self.shown(hunks, extent.changes);
        let mut quote = String::new();
        // The end of what has been quoted of the new text.
        let mut done: Option<usize> = None;
        for (index, hunk) in stretches.iter().enumerate() {
            let changed = self.new_span(hunk);
            let context = self.context(hunk, &changed, extent.context);
            let start = match done {
                Some(end) if context.start <= end => end.min(changed.start),
                Some(_) => {
                    quote.push_str(" ... ");
                    context.start
                }
                None => context.start,
            };
            quote.push_str(&self.new.text[start..changed.start]);
            self.push_change(hunk, extent.characters, &mut quote);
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
        let (old, new) = self.touched(hunks);
        let joined = |words: &Words<'_>, sentences: BTreeSet<usize>| {
            sentences.into_iter().map(|sentence| words.sentence_text(sentence)).collect::<Vec<_>>().join("\n")
        };
        (joined(&self.old, old), joined(&self.new, new))
    }

    fn push_change(&self, hunk: &Hunk, width: usize, quote: &mut String) {
        let is_at_start = self.old.starts_sentence(hunk.old.start);
        if !hunk.old.is_empty() {
            // A removed run brings the space that stood beside it.
            let (before, after) = match (hunk.new.is_empty(), is_at_start) {
                (false, _) => ("", ""),
                (true, false) => (" ", ""),
                (true, true) => ("", " "),
            };
            let removed = shortened(&self.old.text[self.old.span_of(&hunk.old)], width);
            quote.push_str(&format!("{before}[-{removed}-]{after}"));
        }
        if !hunk.new.is_empty() {
            quote.push_str(&format!("{{+{}+}}", shortened(&self.new.text[self.new_span(hunk)], width)));
        }
    }

    /// The changed bytes of the new text, with a few more words of their sentences.
    fn context(&self, hunk: &Hunk, changed: &Span, words: usize) -> Span {
        let sentences = &self.new.sentences[self.new_sentences(hunk)];
        let (Some(first), Some(last)) = (sentences.first(), sentences.last()) else { return changed.clone() };
        let start = match hunk.new.start.checked_sub(words) {
            Some(word) if word > first.words.start => self.new.list[word].span.start,
            _ => first.span.start,
        };
        let end = match hunk.new.end + words {
            word if word < last.words.end => self.new.list[word - 1].span.end,
            _ => last.span.end,
        };
        start.min(changed.start)..end.max(changed.end)
    }
}

impl Words<'_> {
    /// A sentence for a message.
    pub(crate) fn plain_sentence(&self, sentence: usize) -> String {
        on_one_line(without_title(self.sentence_text(sentence)))
    }
}

/// A composer's item opens with the gap where its quoted title stood.
fn without_title(text: &str) -> &str {
    text.strip_prefix("\"...\"").map_or(text, |rest| rest.trim_start_matches([',', ':', ' ']))
}

fn shortened(text: &str, width: usize) -> String {
    if text.chars().nth(width).is_none() {
        return text.to_owned();
    }
    let head_end = text.char_indices().nth(width * 2 / 3).map_or(0, |(offset, _)| offset);
    let tail_start = text.char_indices().nth_back(width / 4).map_or(0, |(offset, _)| offset);
    let (head, tail) = (&text[..head_end], &text[tail_start..]);
    let head = head.rsplit_once(' ').map_or(head, |(whole_words, _)| whole_words);
    let tail = tail.split_once(' ').map_or(tail, |(_, whole_words)| whole_words);
    format!("{head} ... {tail}")
}
