//! Lines, words and spelling: what rules ask of plain text.

use std::ops::Range;

use memchr::memmem;
use rubric_core::markup::{Nesting, fenced_blocks};
use rubric_core::nearest;

pub(crate) use rubric_core::markup::{covers, line_around};
pub(crate) use rubric_core::paths::file_name;

/// One physical line, without its line end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    /// Counted from 1.
    pub(crate) number: usize,
    pub(crate) start: usize,
    pub(crate) text: &'a str,
}

impl Line<'_> {
    pub(crate) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub(crate) fn span(&self) -> Range<usize> {
        self.start..self.end()
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.text.trim_start().is_empty()
    }
}

pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let unended = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
    let mut next = 0;
    memchr::memchr_iter(b'\n', text.as_bytes()).chain(unended).zip(1..).map(move |(end, number)| {
        let start = std::mem::replace(&mut next, end + 1);
        Line { number, start, text: &text[start..end] }
    })
}

/// The spans of the lines in which one of the parts starts, in order. No part may be empty.
pub(crate) fn lines_holding(text: &str, parts: &[&[u8]]) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    for part in parts {
        let finder = memmem::Finder::new(part);
        let mut done = 0;
        while let Some(at) = bytes.get(done..).and_then(|rest| finder.find(rest)).map(|at| done + at) {
            let start = memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |feed| feed + 1);
            let end = memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |feed| at + feed);
            found.push(start..end);
            done = end + 1;
        }
    }
    found.sort_by_key(|line| line.start);
    found.dedup();
    found
}

/// The whole lines that a span touches, with this many more above and below.
pub(crate) fn lines_around(text: &str, span: &Range<usize>, above: usize, below: usize) -> Range<usize> {
    let start = memchr::memrchr_iter(b'\n', &text.as_bytes()[..span.start]).nth(above).map_or(0, |at| at + 1);
    let end = memchr::memchr_iter(b'\n', &text.as_bytes()[span.end..]).nth(below);
    start..end.map_or(text.len(), |at| span.end + at)
}

/// Whether a text fits a pattern in which `*` stands for any run of characters.
pub(crate) fn fits(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let Some(inside) = text.strip_prefix(first).and_then(|text| text.strip_suffix(last)) else { return false };
    middle.split('*').try_fold(inside, |inside, piece| Some(inside.split_once(piece)?.1)).is_some()
}

/// The spans of the outermost fences, in order. One that is left open runs to the end.
pub(crate) fn fenced_spans(text: &str) -> Vec<Range<usize>> {
    fenced_blocks(text, Nesting::IfAllClose).into_iter().map(|block| block.span).collect()
}

/// Whether a line is a shell or Python comment.
pub(crate) fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

/// `str::contains`, several times faster on a whole file.
pub(crate) fn holds(text: &str, part: &str) -> bool {
    memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}

/// The offset of each `part` in `text`.
pub(crate) fn offsets<'a>(text: &'a str, part: &'a str) -> impl Iterator<Item = usize> + 'a {
    // An empty part would match inside characters.
    memmem::find_iter(text.as_bytes(), part.as_bytes()).take_while(|_| !part.is_empty())
}

/// The offset of each `word` that no letter, digit or underscore touches.
pub(crate) fn word_offsets<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    offsets(text, word)
        .filter(|&at| !text[..at].ends_with(is_word_char) && !text[at + word.len()..].starts_with(is_word_char))
}

/// Whether neither end of a span splits a run of the characters that belong together.
pub(crate) fn stands_alone(text: &str, span: &Range<usize>, belongs: fn(char) -> bool) -> bool {
    [span.start, span.end].iter().all(|&at| !text[..at].ends_with(belongs) || !text[at..].starts_with(belongs))
}

pub(crate) fn has_word(text: &str, word: &str) -> bool {
    word_offsets(text, word).next().is_some()
}

pub(crate) fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The text with each run of whitespace as one space, and none at its ends.
pub(crate) fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The text on one line, cut to `limit` characters, for quoting in a message.
pub(crate) fn excerpt(text: &str, limit: usize) -> String {
    let text = squeeze(text);
    match text.char_indices().nth(limit) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text,
    }
}

/// ` (did you mean `x`?)`, or nothing if no candidate is near.
pub(crate) fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates).map(|near| format!(" (did you mean `{near}`?)")).unwrap_or_default()
}

/// A short name for a text. Baselines store it, so it must never change.
pub(crate) fn digest(text: &str) -> String {
    format!("{:08x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()) >> 32)
}
