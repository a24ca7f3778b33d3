//! A section's source as words, grouped into sentences. How a paragraph is wrapped has no part in them.

use std::ops::Range;

use super::normal::keeps_its_lines;
use crate::document::{Block, BlockKind, Markdown, is_unspaced};
use crate::offsets::{self, Span, starting_in};
use crate::words::sentences_in;

/// A word, or the line break before a block or a line of code.
#[derive(Debug, Clone, Copy)]
pub(super) struct Token<'a> {
    /// The whitespace to write before it.
    gap: &'a str,
    text: &'a str,
    pub(super) key: Key<'a>,
}

/// What makes two tokens the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Key<'a> {
    Break { indent: usize },
    Word(&'a str),
}

/// A text, ready to be compared word by word.
pub(super) struct Tokens<'a> {
    pub(super) all: Vec<Token<'a>>,
    /// Each sentence, heading, table row or line of code, as a range of `all`.
    pub(super) sentences: Vec<Range<usize>>,
}

impl<'a> Tokens<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        let markdown = Markdown::of_text(text);
        let mut tokens = Self { all: Vec::new(), sentences: Vec::new() };
        let ends = markdown.as_ref().map(sentence_ends).unwrap_or_default();
        let (mut done, mut is_prose) = (0, false);
        for line in offsets::lines(text, 0..text.len()) {
            let content = offsets::trim(text, line.clone());
            if content.is_empty() {
                continue;
            }
            let mut gap = &text[done..content.start];
            let block = markdown.as_ref().and_then(|markdown| Some((markdown, block_of(markdown, &line)?)));
            let opens_block = block.is_none_or(|(_, block)| block.start >= line.start);
            if opens_block {
                is_prose = block.is_some_and(|(markdown, block)| {
                    matches!(block.kind, BlockKind::Paragraph | BlockKind::Item) && !keeps_its_lines(markdown, block)
                });
            }
            let is_wrapped = is_prose && !opens_block && !is_blank_line(gap);
            if !is_wrapped {
                tokens.push_break(if done == 0 { "\n\n" } else { gap }, content.start - line.start);
                gap = " ";
            }
            tokens.push_words(gap, text, content.clone(), is_prose.then_some(&ends[..]));
            done = content.end;
        }
        tokens
    }

    pub(super) fn keys(&self, range: Range<usize>) -> Vec<Key<'a>> {
        self.all[range].iter().map(|token| token.key).collect()
    }

    /// The tokens of a run of sentences.
    pub(super) fn range_of(&self, sentences: Range<usize>) -> Range<usize> {
        let start_of = self.sentences.get(sentences.start).map_or(self.all.len(), |first| first.start);
        let end_of = self.sentences.get(sentences.end).map_or(self.all.len(), |next| next.start);
        start_of..end_of
    }

    pub(super) fn text(&self, range: Range<usize>) -> String {
        join(&self.all[range])
    }

    fn push_break(&mut self, whitespace: &'a str, indent: usize) {
        self.push(Token { gap: "", text: whitespace, key: Key::Break { indent } }, true);
    }

    /// Prose comes with the offsets at which its sentences end.
    fn push_words(&mut self, mut gap: &'a str, text: &'a str, mut rest: Span, ends: Option<&[usize]>) {
        while !rest.is_empty() {
            let end = rest.start + word_length(&text[rest.clone()]);
            let (word, previous) = (&text[rest.start..end], self.all.last());
            let key = match (previous.map(|token| token.key), word) {
                (Some(Key::Break { .. }), "*" | "+") if ends.is_some() => Key::Word("-"),
                _ => Key::Word(word),
            };
            let follows_end =
                previous.filter(|token| matches!(token.key, Key::Word(_))).zip(ends).is_some_and(|(token, ends)| {
                    let end = text[..rest.start].trim_end().len();
                    !starting_in(ends, &(end + 1 - token.text.len()..end + 1), |end| *end).is_empty()
                });
            self.push(Token { gap, text: word, key }, follows_end);
            rest.start = rest.end - text[end..rest.end].trim_start().len();
            gap = &text[end..rest.start];
        }
    }

    fn push(&mut self, token: Token<'a>, opens_sentence: bool) {
        let position = self.all.len();
        self.all.push(token);
        match self.sentences.last_mut() {
            Some(sentence) if !opens_sentence => sentence.end = position + 1,
            _ => self.sentences.push(position..position + 1),
        }
    }
}

/// The text that the tokens spell, each with the whitespace that it had.
pub(super) fn join(tokens: &[Token<'_>]) -> String {
    let mut text = String::new();
    let mut at_line_start = true;
    for token in tokens {
        match token.key {
            Key::Break { indent } if text.is_empty() => text.push_str(&" ".repeat(indent)),
            Key::Break { .. } => {
                text.truncate(text.trim_end().len());
                text.push_str(token.text);
            }
            Key::Word(_) if at_line_start => text.push_str(token.text),
            Key::Word(_) => text.extend([token.gap, token.text]),
        }
        at_line_start = matches!(token.key, Key::Break { .. });
    }
    text.truncate(text.trim_end().len());
    text
}

/// The last block that starts before the end of a line.
fn block_of<'a>(markdown: &'a Markdown, line: &Span) -> Option<&'a Block> {
    starting_in(&markdown.blocks, &(0..line.end), |block| block.start).last()
}

fn sentence_ends(markdown: &Markdown) -> Vec<usize> {
    let live = markdown.live();
    sentences_in(live, 0..live.text.len()).map(|sentence| live.source_of(&sentence, &markdown.body).end).collect()
}

fn is_blank_line(gap: &str) -> bool {
    gap.matches('\n').count() > 1
}

/// In a script without spaces, each character is a word.
fn word_length(text: &str) -> usize {
    match text.chars().next() {
        Some(first) if is_unspaced(first) => first.len_utf8(),
        _ => text.find(|c: char| c.is_whitespace() || is_unspaced(c)).unwrap_or(text.len()),
    }
}
