//! Finds the references in a text.

use crate::document::{Document, is_unspaced};
use crate::offsets::Span;
use crate::place::{IdContext, leading_id};

/// A cited title, or the text of a link, is looked for this far.
const MAX_TITLE_BYTES: usize = 240;
const MAX_EXTENSION_BYTES: usize = 8;
/// Before an id, these cite a part as `§` does.
const SECTION_WORDS: [&str; 7] = ["step", "section", "lens", "phase", "item", "rule", "part"];
pub(super) const LIST_MARKS: [&str; 7] = [", and", ",", "/", "and", "+", "&", "、"];
const QUOTES: [(char, char); 4] = [('"', '"'), ('“', '”'), ('「', '」'), ('`', '`')];
pub(super) const SPACES: [char; 3] = [' ', '\u{a0}', '\u{3000}'];

/// One mention of a file.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reference {
    /// How it is written.
    pub kind: ReferenceKind,
    /// The path in the text, without `@` and anchor.
    pub span: Span,
    /// The path as written, decoded. It may be relative to one of several folders.
    pub path: String,
    /// The parts of the file that it names.
    pub citations: Vec<Citation>,
}

/// How a file is mentioned, which decides where its path starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReferenceKind {
    /// In prose or in code.
    Path,
    /// `[text](path)`.
    Link,
    /// `@path`.
    Import,
}

/// How a part of a file is named. Each span is of the name, without its marks.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Citation {
    /// `#step-5-detail`.
    Anchor(Span),
    /// `§ "Step 5 detail"`.
    Quoted(Span),
    /// `§ Step 5 detail`. The title ends somewhere in the span, and the sentence may go on after it.
    Open(Span),
}

impl Citation {
    /// Where the name is.
    pub fn span(&self) -> Span {
        let (Self::Anchor(span) | Self::Quoted(span) | Self::Open(span)) = self;
        span.clone()
    }
}

impl Document {
    /// The references in the live text, fences included, in order. Their spans are of the body.
    pub fn references(&self) -> Vec<Reference> {
        let mut references = Reference::all_in(self.body());
        references.retain(|reference| self.is_live(reference.span.start));
        references
    }
}

impl Reference {
    /// Each word of a text that is a file's path: it has an extension, and is no URL, glob or placeholder.
    /// The file need not exist.
    pub fn all_in(text: &str) -> Vec<Self> {
        let mut found: Vec<Self> = Vec::new();
        let mut done = 0;
        for dot in memchr::memchr_iter(b'.', text.as_bytes()) {
            if dot < done || !text[dot + 1..].starts_with(|c: char| c.is_ascii_alphabetic()) {
                continue;
            }
            let word = word_around(text, done, dot);
            done = word.end.max(dot + 1);
            found.extend(Self::read(text, word));
        }
        let starts: Vec<_> = found.iter().skip(1).map(|next| next.span.start).chain([text.len()]).collect();
        for (reference, next) in found.iter_mut().zip(starts) {
            reference.citations = reference.read_citations(&text[..next]);
        }
        // In `[steps.md](../steps.md)` only the link counts.
        found.dedup_by(|link, before| {
            let is_its_text = link.kind == ReferenceKind::Link
                && link_text(text, &link.span).is_some_and(|label| label.contains(&before.span.start));
            if is_its_text {
                std::mem::swap(link, before);
            }
            is_its_text
        });
        found
    }

    fn read(text: &str, word: Span) -> Option<Self> {
        let (before, written) = (&text[..word.start], &text[word.clone()]);
        let (stem, extension) = written.rsplit_once('.')?;
        let is_extension =
            extension.len() <= MAX_EXTENSION_BYTES && extension.chars().all(|c| c.is_ascii_alphanumeric());
        let is_abbreviation = stem.len() == 1 && extension.len() == 1;
        if !is_extension || is_abbreviation || stem.is_empty() || stem.ends_with('/') || written.starts_with("//") {
            return None;
        }
        let kind = if before.ends_with("](") || before.ends_with("](<") || ends_in_link_label(before) {
            ReferenceKind::Link
        } else if before.strip_suffix('@').is_some_and(|rest| !rest.ends_with(char::is_alphanumeric)) {
            ReferenceKind::Import
        } else {
            ReferenceKind::Path
        };
        // `${SKILL_DIR}/steps/a.md` starts at some folder above its file, as a plain path may.
        let start = if before.ends_with('$') || before.ends_with('}') && written.starts_with('/') {
            word.start + written.find('/')? + 1
        } else if is_part_of_pattern(before, written) || written.starts_with('/') && kind != ReferenceKind::Link {
            return None;
        } else {
            word.start
        };
        Some(Self { kind, path: decoded(&text[start..word.end]), span: start..word.end, citations: Vec::new() })
    }

    /// `text` ends at the next reference.
    fn read_citations(&self, text: &str) -> Vec<Citation> {
        if let Some(anchor) = text[self.span.end..].strip_prefix('#') {
            let length = anchor.find(|c: char| !c.is_alphanumeric() && !"-_%".contains(c)).unwrap_or(anchor.len());
            let is_line = anchor.strip_prefix('L').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
            if length > 0 && !is_line {
                return vec![Citation::Anchor(self.span.end + 1..self.span.end + 1 + length)];
            }
        }
        if let Some(label) = link_text(text, &self.span)
            && let Some(sign) = text[label.clone()].find('§')
        {
            return signed_citations(&text[..label.end], label.start + sign);
        }
        let start = self.citation_start(text);
        let rest = &text[start..];
        if rest.starts_with('§') {
            return signed_citations(text, start);
        }
        if opens_with_id(rest) { vec![Citation::Open(title_from(text, start))] } else { Vec::new() }
    }

    /// Where a citation of this file would begin: after the marks that join the two, as in "`plan.md`'s Step 2".
    pub(super) fn citation_start(&self, text: &str) -> usize {
        let rest = text[self.span.end..].trim_start_matches(['`', '*', '>', ')']);
        let rest = without_space(["'s", "’s", ","].iter().find_map(|mark| rest.strip_prefix(mark)).unwrap_or(rest));
        text.len() - without_space(rest.trim_start_matches(['(', '（', 'の', '`', '*'])).len()
    }
}

/// The run of a path's characters around a dot, from `first` on, without the marks that end a sentence.
fn word_around(text: &str, first: usize, dot: usize) -> Span {
    // Where words have no spaces between them, only quoting shows where a name starts.
    let quoted_start = first + text[first..dot].trim_end_matches(|c| is_in_path(c) || is_unspaced(c)).len();
    let is_quoted = text[..quoted_start].ends_with(['`', '(', '@']);
    let mut start = if is_quoted { quoted_start } else { first + text[first..dot].trim_end_matches(is_in_path).len() };
    // An import writes a space as `\ `.
    while let Some(before) = text[first..start].strip_suffix("\\ ") {
        start = first + before.trim_end_matches(is_in_path).len();
    }
    let end = text.len() - text[dot..].trim_start_matches(|c| is_in_path(c) || is_quoted && is_unspaced(c)).len();
    start..start + text[start..end].trim_end_matches(|c| matches!(c, '.' | '-' | '_') || is_unspaced(c)).len()
}

fn decoded(path: &str) -> String {
    if path.contains(['%', ' ']) { path.replace("%20", " ").replace("\\ ", " ") } else { path.to_owned() }
}

/// Whether a text ends in `[label]: ` at the start of a line, which defines a link.
fn ends_in_link_label(before: &str) -> bool {
    let Some(rest) = before.strip_suffix("]: ") else { return false };
    let near = &rest[rest.ceil_char_boundary(rest.len().saturating_sub(MAX_TITLE_BYTES))..];
    near.rsplit('\n').next().is_some_and(|line| line.starts_with('[') && !line.starts_with("[^") && !line.contains(']'))
}

fn is_in_path(c: char) -> bool {
    c.is_alphanumeric() && !is_unspaced(c) || matches!(c, '.' | '_' | '-' | '/' | '%')
}

/// Whether the word is the tail of something like `<name>-steps.md`, `rules/*-steps.md` or `~/a.md`.
fn is_part_of_pattern(before: &str, written: &str) -> bool {
    before.ends_with(['}', '~'])
        || before.ends_with("/*")
        || written.starts_with(['-', '_']) && before.ends_with(['>', '*', ']'])
}

/// The text of the link whose target is the span.
pub(super) fn link_text(text: &str, target: &Span) -> Option<Span> {
    let before = text[..target.start].trim_end_matches('<').strip_suffix("](")?;
    let first = before.ceil_char_boundary(before.len().saturating_sub(MAX_TITLE_BYTES));
    Some(first + before[first..].rfind('[')? + 1..before.len())
}

fn opens_with_id(text: &str) -> bool {
    let Some((word, rest)) = text[..text.floor_char_boundary(MAX_TITLE_BYTES)].split_once(' ') else { return false };
    SECTION_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
        && leading_id(rest, IdContext::Citation).starts_with(|c: char| c.is_ascii_digit())
}

/// The citation whose `§` is at `sign`, and those that are listed after it.
fn signed_citations(text: &str, mut sign: usize) -> Vec<Citation> {
    let mut citations = Vec::new();
    while let Some(citation) = signed_citation(text, sign) {
        let near = &text[title_from(text, citation.span().start)];
        sign = citation.span().start;
        citations.push(citation);
        match near.split_once('§') {
            Some((before, _)) if LIST_MARKS.iter().any(|mark| before.trim_end().ends_with(mark)) => {
                sign += before.len()
            }
            _ => break,
        }
    }
    citations
}

/// What the `§` at an offset cites.
pub(super) fn signed_citation(text: &str, sign: usize) -> Option<Citation> {
    let near = title_from(text, text.len() - without_space(text[sign..].trim_start_matches('§')).len());
    let has_words = text[near.clone()].contains(char::is_alphanumeric);
    has_words.then(|| quoted(text, &near).map_or(Citation::Open(near), Citation::Quoted))
}

/// Skips spaces and at most one line end, with the marks of a quote after it.
pub(super) fn without_space(text: &str) -> &str {
    let rest = text.trim_start_matches(SPACES);
    rest.strip_prefix('\n').map_or(rest, |line| line.trim_start_matches([' ', '>']))
}

/// From an offset to the end of its paragraph, or as far as a title can go.
fn title_from(text: &str, start: usize) -> Span {
    let near = &text[start..text.floor_char_boundary(start + MAX_TITLE_BYTES)];
    start..start + near.find("\n\n").unwrap_or(near.len())
}

/// What stands between the quote marks that a span opens with.
fn quoted(text: &str, span: &Span) -> Option<Span> {
    let (opener, closer) = QUOTES.iter().find(|(opener, _)| text[span.clone()].starts_with(*opener))?;
    let start = span.start + opener.len_utf8();
    Some(start..start + text[start..span.end].find(*closer)?)
}
