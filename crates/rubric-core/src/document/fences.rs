//! What opens and closes a code fence, and a quick search for fences that needs no parse.
//!
//! The search ignores which list or quote holds a fence. Where that matters, it takes prose for code.

use memchr::memmem;

use crate::offsets::{Span, line_around, lines_with};

/// A fenced block.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct FencedBlock<'a> {
    /// The line that opens it.
    pub opening: FenceLine<'a>,
    /// From the start of the opening line to the end of the closing one, or of the text.
    pub span: Span,
    /// The lines between the two.
    pub content: Span,
    /// Whether it has a closing line.
    pub closed: bool,
}

/// A line that could open or close a fence.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct FenceLine<'a> {
    /// From its marks to the end of the line.
    pub span: Span,
    /// Its three or more backticks or tildes.
    pub marks: &'a str,
    /// What follows them, such as `bash`.
    pub info: &'a str,
}

/// How to read a line such as ` ```bash ` inside a fence of the same marks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nesting {
    /// It is text, as Markdown has it. The next line of bare marks ends the outer fence.
    Never,
    /// It opens an inner fence, as a person reads it.
    Always,
    /// It opens an inner fence, unless that reading leaves a fence open at the end.
    IfAllClose,
}

/// The outermost fences of a text, in order. One that is left open runs to the end.
pub fn fenced_blocks(text: &str, nesting: Nesting) -> Vec<FencedBlock<'_>> {
    let mut blocks = Vec::new();
    let mut open: Vec<FenceLine<'_>> = Vec::new();
    for line in fence_lines(text) {
        let Some(innermost) = open.last() else {
            open.push(line);
            continue;
        };
        if line.closes(innermost) {
            if let Some(opening) = open.pop()
                && open.is_empty()
            {
                blocks.push(FencedBlock::new(text, opening, Some(&line)));
            }
        } else if nesting != Nesting::Never && line.nests_in(innermost) {
            open.push(line);
        }
    }
    if let Some(opening) = open.into_iter().next() {
        if nesting == Nesting::IfAllClose {
            return fenced_blocks(text, Nesting::Never);
        }
        blocks.push(FencedBlock::new(text, opening, None));
    }
    blocks
}

/// Each line that could open or close a fence. Indentation, bullets and quote marks may stand before its marks.
pub fn fence_lines(text: &str) -> impl Iterator<Item = FenceLine<'_>> {
    let bytes = text.as_bytes();
    let mut starts: Vec<_> = memmem::find_iter(bytes, "```").chain(memmem::find_iter(bytes, "~~~")).collect();
    starts.sort_unstable();
    lines_with(text, starts.into_iter()).filter_map(|(line, start)| FenceLine::read(text, line, start))
}

impl<'a> FencedBlock<'a> {
    fn new(text: &str, opening: FenceLine<'a>, closing: Option<&FenceLine<'_>>) -> Self {
        let start = line_around(text, opening.span.start).start;
        let content_start = (opening.span.end + 1).min(text.len());
        let (content_end, end) = match closing {
            Some(closing) => (line_around(text, closing.span.start).start, closing.span.end),
            None => (text.len(), text.len()),
        };
        Self { opening, span: start..end, content: content_start..content_end, closed: closing.is_some() }
    }
}

impl<'a> FenceLine<'a> {
    fn read(text: &'a str, line: Span, start: usize) -> Option<Self> {
        let bytes = text.as_bytes();
        if !bytes[line.start..start].iter().all(|byte| b" \t>-*+.)0123456789".contains(byte)) {
            return None;
        }
        let length = bytes[start..].iter().take_while(|&&byte| byte == bytes[start]).count();
        let (marks, info) = text[start..line.end].split_at(length);
        // More backticks on the line make it a code span.
        if marks.starts_with('`') && info.contains('`') {
            return None;
        }
        Some(Self { span: start..line.end, marks, info: info.trim() })
    }

    pub(super) fn closes(&self, opening: &FenceLine<'_>) -> bool {
        self.info.is_empty() && self.marks.starts_with(opening.marks)
    }

    /// Whether it was meant to open a fence inside another, with marks that can end the outer one.
    pub fn nests_in(&self, opening: &FenceLine<'_>) -> bool {
        !self.info.is_empty() && self.marks == opening.marks
    }
}

/// For a fence that the parser found: the lines between its marks, and whether it has a closing line.
pub(super) fn content_of(text: &str, fence: Span) -> (Span, bool) {
    let source = &text[fence.clone()];
    let Some(first_break) = source.find('\n') else { return (fence.end..fence.end, false) };
    let start = fence.start + first_break + 1;
    let last_start = source.trim_end_matches('\n').rfind('\n').map_or(source.len(), |feed| feed + 1);
    // A bullet may stand before an opening line only.
    let last_line = source[last_start..].trim_start_matches([' ', '\t', '>']);
    let closed = match (fence_lines(&source[..first_break]).next(), fence_lines(last_line).next()) {
        (Some(opening), Some(last)) => last.span.start == 0 && last.closes(&opening),
        _ => false,
    };
    (start..if closed { fence.start + last_start } else { fence.end }, closed)
}
