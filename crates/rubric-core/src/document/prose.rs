//! A quick reading of Markdown that tells prose from fences, comments and code spans without a parse.

use memchr::{memchr_iter, memmem};

use super::fences::{Nesting, fenced_blocks};
use super::marks;
use crate::offsets::{self, Span};

/// Which parts of a text are prose. In doubt it takes prose for code, so a reference is missed, not invented.
pub struct Prose {
    /// Fences and HTML comments, sorted and apart.
    hidden: Vec<Span>,
}

impl Prose {
    /// Reads a text with `\n` line ends.
    pub fn new(text: &str) -> Self {
        let mut hidden: Vec<_> = fenced_blocks(text, Nesting::IfAllClose).into_iter().map(|block| block.span).collect();
        let is_quoted = |offset| text[..offset].ends_with('`') || offsets::covers(&hidden, offset);
        let openers = memmem::find_iter(text.as_bytes(), "<!--").collect::<Vec<_>>();
        let code = code_spans(text, openers.iter().copied().filter(|&offset| !is_quoted(offset)));
        let is_meant = |&offset: &usize| !is_quoted(offset) && !offsets::covers(&code, offset);
        let comments = marks::comments(text, 0..text.len(), openers.into_iter().filter(is_meant));
        hidden.extend(comments);
        offsets::merge(&mut hidden);
        Self { hidden }
    }

    /// Whether an offset lies outside every fence and comment.
    pub fn holds(&self, offset: usize) -> bool {
        !offsets::covers(&self.hidden, offset)
    }
}

/// The insides of the code spans on the lines of some offsets. One that is not closed runs to the end of its line.
pub(crate) fn code_spans(text: &str, offsets: impl Iterator<Item = usize>) -> Vec<Span> {
    let (bytes, mut code) = (text.as_bytes(), Vec::new());
    for (line, _) in offsets::lines_with(text, offsets) {
        let mut open: Option<Span> = None;
        let backticks = memchr_iter(b'`', &bytes[line.clone()]).map(|offset| line.start + offset);
        for start in backticks.filter(|&start| !bytes[..start].ends_with(b"`")) {
            let marks = start..start + bytes[start..].iter().take_while(|&&byte| byte == b'`').count();
            match open.take_if(|opening| opening.len() == marks.len()) {
                Some(opening) => code.push(opening.end..start),
                None => open = open.or(Some(marks)),
            }
        }
        code.extend(open.map(|opening| opening.end..line.end));
    }
    code
}
