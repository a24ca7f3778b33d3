//! A quick reading of Markdown that finds fences, comments and code spans without a parse.
//!
//! It ignores which list or quote holds a fence. Where that matters, it takes prose for code, so
//! a reference is missed rather than invented.

use std::cell::OnceCell;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2_iter, memmem, memrchr};

pub(super) struct Prose<'a> {
    text: &'a str,
    /// Fences and HTML comments, in order.
    hidden: Vec<Range<usize>>,
    code_spans: OnceCell<Vec<Range<usize>>>,
}

/// The outermost fences of a text.
pub(super) struct Fences {
    spans: Vec<Range<usize>>,
    /// Whether the last runs to the end of the text.
    pub(super) ends_open: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Nesting {
    /// As Markdown has it: the first bare line of marks ends the fence.
    Never,
    /// As a person reads it: a language name opens a fence inside the one before.
    AsMeant,
}

/// A line that opens or closes a fence.
pub(super) struct FenceLine<'a> {
    pub(super) span: Range<usize>,
    pub(super) marker: &'a str,
    pub(super) info: &'a str,
}

impl<'a> Prose<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let nested = Fences::read(text, Nesting::AsMeant);
        let fences = if nested.ends_open { Fences::read(text, Nesting::Never) } else { nested };
        let mut prose = Self { text, hidden: fences.spans, code_spans: OnceCell::new() };
        prose.hide_comments();
        prose
    }

    /// Whether `at` lies outside every fence and comment.
    pub(super) fn holds(&self, at: usize) -> bool {
        !is_within(&self.hidden, at)
    }

    /// Whether `at` lies in a code span that opens on its line.
    pub(super) fn in_code_span(&self, at: usize) -> bool {
        is_within(self.code_spans.get_or_init(|| code_spans(self.text)), at)
    }

    /// The stretches between two backticks on a line that hold a `/`. Backticks are not paired, since one stray
    /// would turn all that follows inside out: the text between two spans is told by the space at its ends.
    pub(super) fn code_with_slash(&self) -> impl Iterator<Item = Range<usize>> {
        let mut previous = None;
        memchr_iter(b'`', self.text.as_bytes()).filter_map(move |end| {
            let start = previous.replace(end)? + 1;
            let code = &self.text[start..end];
            let is_code = code.contains('/') && !code.contains('\n') && code.trim().len() == code.len();
            (is_code && self.holds(start)).then_some(start..end)
        })
    }

    fn hide_comments(&mut self) {
        let mut comments: Vec<Range<usize>> = Vec::new();
        for start in memmem::find_iter(self.text.as_bytes(), "<!--") {
            let inside_last = comments.last().is_some_and(|last| start < last.end);
            if inside_last || self.text[..start].ends_with('`') || !self.holds(start) || self.in_code_span(start) {
                continue;
            }
            let Some(length) = memmem::find(&self.text.as_bytes()[start..], b"-->") else { break };
            comments.push(start..start + length);
        }
        self.hidden.append(&mut comments);
        self.hidden.sort_by_key(|range| range.start);
        self.hidden.dedup_by(|later, earlier| {
            let overlaps = later.start < earlier.end;
            if overlaps {
                earlier.end = earlier.end.max(later.end);
            }
            overlaps
        });
    }
}

impl Fences {
    pub(super) fn read(text: &str, nesting: Nesting) -> Self {
        let mut spans = Vec::new();
        let mut open: Vec<FenceLine> = Vec::new();
        for line in fence_lines(text) {
            match open.last() {
                Some(last) if line.closes(last) => {
                    let opening = open.pop().filter(|_| open.is_empty());
                    spans.extend(opening.map(|opening| opening.span.start..line.span.end));
                }
                Some(last) if nesting == Nesting::Never || !line.nests_in(last) => {}
                _ => open.push(line),
            }
        }
        spans.extend(open.first().map(|opening| opening.span.start..text.len()));
        Self { spans, ends_open: !open.is_empty() }
    }
}

impl FenceLine<'_> {
    pub(super) fn closes(&self, opening: &FenceLine) -> bool {
        self.info.is_empty() && self.marker.starts_with(opening.marker)
    }

    pub(super) fn nests_in(&self, opening: &FenceLine) -> bool {
        !self.info.is_empty() && self.marker == opening.marker
    }
}

/// One that is not closed on its line runs to the end of that line.
fn code_spans(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let mut spans = Vec::new();
    let mut open: Option<Range<usize>> = None;
    let starts = memchr2_iter(b'`', b'\n', bytes).filter(|&at| bytes[at] == b'\n' || !text[..at].ends_with('`'));
    for at in starts.chain([text.len()]) {
        let marks = at..at + bytes[at..].iter().take_while(|&&byte| byte == b'`').count();
        match open.take_if(|opening| marks.is_empty() || marks.len() == opening.len()) {
            Some(opening) => spans.push(opening.end..at),
            None if open.is_none() && !marks.is_empty() => open = Some(marks),
            None => {}
        }
    }
    spans
}

fn is_within(sorted: &[Range<usize>], at: usize) -> bool {
    sorted.get(sorted.partition_point(|range| range.end <= at)).is_some_and(|range| range.start <= at)
}

pub(super) fn fence_lines(text: &str) -> impl Iterator<Item = FenceLine<'_>> {
    let bytes = text.as_bytes();
    let mut starts: Vec<_> = memmem::find_iter(bytes, "```").chain(memmem::find_iter(bytes, "~~~")).collect();
    starts.sort_unstable();
    let mut done = 0;
    starts.into_iter().filter_map(move |at| {
        if at < done {
            return None;
        }
        let line = line_around(text, at);
        done = line.end;
        let is_margin = bytes[line.start..at].iter().all(|byte| b" \t>-*+.)0123456789".contains(byte));
        let length = bytes[at..].iter().take_while(|&&byte| byte == bytes[at]).count();
        let (marker, info) = text[at..line.end].split_at(length);
        (is_margin && !info.contains('`')).then(|| FenceLine { span: at..line.end, marker, info: info.trim() })
    })
}

/// The line that holds `at`, without its line end.
pub(super) fn line_around(text: &str, at: usize) -> Range<usize> {
    let (before, after) = text.as_bytes().split_at(at);
    memrchr(b'\n', before).map_or(0, |end| end + 1)..at + memchr(b'\n', after).unwrap_or(after.len())
}
