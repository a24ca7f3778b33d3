//! A quick reading of Markdown that tells prose from fences, comments and code spans without a parse.

use std::cell::OnceCell;

use memchr::{memchr_iter, memchr2_iter};

use super::fences::{Nesting, fenced_blocks};
use super::marks;
use crate::offsets::{self, Span};

/// Which parts of a text are prose. In doubt it takes prose for code, so a reference is missed, not invented.
pub struct Prose<'a> {
    text: &'a str,
    /// Fences and HTML comments, sorted and apart.
    hidden: Vec<Span>,
    code_spans: OnceCell<Vec<Span>>,
}

impl<'a> Prose<'a> {
    /// Reads a text with `\n` line ends.
    pub fn new(text: &'a str) -> Self {
        let fences = fenced_blocks(text, Nesting::IfAllClose).into_iter().map(|block| block.span).collect();
        let mut prose = Self { text, hidden: fences, code_spans: OnceCell::new() };
        let comments = marks::comments(text, 0..text.len(), |offset| {
            text[..offset].ends_with('`') || !prose.holds(offset) || prose.in_code_span(offset)
        });
        prose.hidden.extend(comments);
        offsets::merge(&mut prose.hidden);
        prose
    }

    /// Whether an offset lies outside every fence and comment.
    pub fn holds(&self, offset: usize) -> bool {
        !offsets::covers(&self.hidden, offset)
    }

    /// Whether an offset lies in a code span that opens on its line.
    pub fn in_code_span(&self, offset: usize) -> bool {
        offsets::covers(self.code_spans.get_or_init(|| code_spans(self.text)), offset)
    }

    /// The stretches between two backticks on a line that hold a `/`. Backticks are not paired, since one stray
    /// would turn all that follows inside out: the text between two spans is told by the space at its ends.
    pub fn code_with_slash(&self) -> impl Iterator<Item = Span> {
        let mut previous = None;
        memchr_iter(b'`', self.text.as_bytes()).filter_map(move |end| {
            let start = previous.replace(end)? + 1;
            let code = &self.text[start..end];
            let is_code = code.contains('/') && !code.contains('\n') && code.trim().len() == code.len();
            (is_code && self.holds(start)).then_some(start..end)
        })
    }
}

/// The insides of the code spans. One that is not closed on its line runs to the end of that line.
fn code_spans(text: &str) -> Vec<Span> {
    let bytes = text.as_bytes();
    let mut spans = Vec::new();
    let mut open: Option<Span> = None;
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
