//! Splits live text into words, numbers, comparators and marks.

use std::borrow::Cow;

use crate::document::{is_latin, is_unspaced};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    Number,
    Comparator,
    Mark,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Lexeme<'a> {
    pub(crate) kind: Kind,
    pub(crate) text: &'a str,
    pub(crate) offset: usize,
    pub(crate) follows_space: bool,
}

impl Lexeme<'_> {
    /// Whether it is one of the space-separated `words`, in any letter case.
    pub(crate) fn is_among(&self, words: &str) -> bool {
        // This runs for nearly every word, and bytes split several times faster than text.
        words.as_bytes().split(|&byte| byte == b' ').any(|word| word.eq_ignore_ascii_case(self.text.as_bytes()))
    }
}

/// The words and numbers of a text in lower case, without its marks.
pub fn words_of(text: &str) -> Vec<String> {
    lowered_words(text).map(Cow::into_owned).collect()
}

/// The same, without a copy of each word that is in lower case already.
pub(super) fn lowered_words(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let words = lex(text).into_iter().filter(|lexeme| matches!(lexeme.kind, Kind::Word | Kind::Number));
    words.map(|word| {
        let is_lower = word.text.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
        if is_lower { word.text.into() } else { word.text.to_lowercase().into() }
    })
}

pub(crate) fn lex(text: &str) -> Vec<Lexeme<'_>> {
    let mut lexemes = Vec::with_capacity(text.len() / 5);
    let (mut offset, mut follows_space) = (0, true);
    while let Some(first) = text[offset..].chars().next() {
        let rest = &text[offset..];
        let (kind, length) = match first {
            ' ' => {
                (offset, follows_space) = (offset + 1, true);
                continue;
            }
            '0'..='9' => (Kind::Number, number_length(rest.as_bytes())),
            '-' | '=' if rest[1..].starts_with('>') => (Kind::Mark, 2),
            '<' | '>' | '=' | '!' if rest[1..].starts_with('=') => (Kind::Comparator, 2),
            '<' | '>' => (Kind::Comparator, 1),
            _ if !first.is_alphanumeric() => (Kind::Mark, first.len_utf8()),
            _ if is_unspaced(first) => (Kind::Word, first.len_utf8()),
            _ => (Kind::Word, word_length(rest, is_latin(first))),
        };
        lexemes.push(Lexeme { kind, text: &rest[..length], offset, follows_space });
        (offset, follows_space) = (offset + length, false);
    }
    lexemes
}

/// A word ends where the script changes. `v1.2` is one word.
fn word_length(text: &str, latin: bool) -> usize {
    let goes_on = |offset: usize, c: char| match c {
        '.' => {
            text[..offset].ends_with(|c: char| c.is_ascii_digit())
                && text[offset + 1..].starts_with(|c: char| c.is_ascii_digit())
        }
        _ if c.is_ascii() => latin && c.is_ascii_alphanumeric(),
        _ => c.is_alphanumeric() && is_latin(c) == latin && !is_unspaced(c),
    };
    text.char_indices().find(|&(offset, c)| !goes_on(offset, c)).map_or(text.len(), |(offset, _)| offset)
}

/// Digits with what joins them into one value: `1.5`, `10,000`, `10^3`, `1e-5`.
fn number_length(bytes: &[u8]) -> usize {
    let digits_at = |start: usize| bytes.iter().skip(start).take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = digits_at(0);
    loop {
        let joint = match bytes[end..] {
            [b'e' | b'^', b'-', ..] => 2,
            [b'.' | b'^' | b'e', ..] => 1,
            [b',' | b'_', ..] if digits_at(end + 1) == 3 => 1,
            _ => return end,
        };
        match digits_at(end + joint) {
            0 => return end,
            digits => end += joint + digits,
        }
    }
}
