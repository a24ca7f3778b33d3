//! A quick reading of Markdown that tells prose from fences, comments and code spans without a parse.

use std::cell::RefCell;

use memchr::memchr_iter;

use super::fences::{Nesting, fenced_blocks};
use super::marks;
use crate::offsets::{self, Span};

/// Which parts of a text are prose. In doubt it takes prose for code, so a reference is missed, not invented.
pub struct Prose<'a> {
    text: &'a str,
    /// Fences and HTML comments, sorted and apart.
    hidden: Vec<Span>,
    /// The line that was last asked about, so that a long one is read once.
    last_line: RefCell<CodeLine>,
}

#[derive(Default)]
struct CodeLine {
    span: Span,
    /// The insides of its code spans.
    code: Vec<Span>,
}

impl<'a> Prose<'a> {
    /// Reads a text with `\n` line ends.
    pub fn new(text: &'a str) -> Self {
        let fences = fenced_blocks(text, Nesting::IfAllClose).into_iter().map(|block| block.span).collect();
        let mut prose = Self { text, hidden: fences, last_line: RefCell::default() };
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
    fn in_code_span(&self, offset: usize) -> bool {
        let mut line = self.last_line.borrow_mut();
        if !line.span.contains(&offset) {
            *line = CodeLine::read(self.text, offsets::line_around(self.text, offset));
        }
        offsets::covers(&line.code, offset)
    }

    /// The fences and comments, sorted and apart.
    pub(crate) fn into_hidden(self) -> Vec<Span> {
        self.hidden
    }
}

/// The insides of the code spans of every line.
pub(crate) fn code_spans(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut start = 0;
    for end in memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
        spans.extend(CodeLine::read(text, start..end).code);
        start = end + 1;
    }
    spans
}

impl CodeLine {
    /// A code span that is not closed runs to the end of the line.
    fn read(text: &str, span: Span) -> Self {
        let bytes = &text.as_bytes()[..span.end];
        let mut code = Vec::new();
        let mut open: Option<Span> = None;
        let backticks = memchr_iter(b'`', &bytes[span.start..]).map(|offset| span.start + offset);
        for start in backticks.filter(|&start| !bytes[..start].ends_with(b"`")) {
            let marks = start..start + bytes[start..].iter().take_while(|&&byte| byte == b'`').count();
            match open.take_if(|opening| opening.len() == marks.len()) {
                Some(opening) => code.push(opening.end..start),
                None if open.is_none() => open = Some(marks),
                None => {}
            }
        }
        code.extend(open.map(|opening| opening.end..span.end));
        Self { span, code }
    }
}
