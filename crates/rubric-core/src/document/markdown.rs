//! The structure of a Markdown text: its parts, blocks and fences. Every span is of the document's body.

use std::sync::{Arc, OnceLock};

use super::fold::{Class, fold};
use super::live::Live;
use super::marks::InlineMarks;
use crate::limits::MAX_NESTING;
use crate::offsets::{self, Span, starting_in};

#[derive(Debug, Default)]
pub(crate) struct Markdown {
    pub(crate) body: Arc<str>,
    /// The whole body, or the content of one fence.
    pub(crate) span: Span,
    pub(crate) parts: Vec<Part>,
    /// For each part, the index of the one around it.
    pub(super) outer: Vec<Option<usize>>,
    /// The openings of the parts' labels, sorted, each with its part's index. Only a long text needs it.
    pub(crate) label_index: OnceLock<Vec<(String, usize)>>,
    pub(crate) blocks: Vec<Block>,
    pub(crate) fences: Vec<Fence>,
    /// The insides of code spans.
    pub(crate) code: Vec<Span>,
    /// Comments and struck text, sorted and apart.
    pub(crate) dead: Vec<Span>,
    /// Markup that is not text: emphasis, backticks, bullets, heading and quote marks.
    pub(super) marks: Vec<Span>,
    /// Text that the parser did not look into, such as a fence's content.
    pub(super) raw: Vec<Span>,
    pub(crate) is_plain: bool,
    pub(super) live: OnceLock<Live>,
}

#[derive(Debug, Clone, thiserror::Error)]
#[error("its lists and quotes nest deeper than the limit of {MAX_NESTING}; flatten them")]
pub(crate) struct TooDeep {
    pub(crate) offset: usize,
}

/// A heading beats a lead paragraph, which beats an item, however well each fits a step or a citation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PartKind {
    Heading,
    Lead,
    Item,
}

#[derive(Debug, Clone)]
pub(crate) struct Part {
    pub(crate) kind: PartKind,
    /// A heading's level, or the number of list items around the part.
    pub(crate) depth: usize,
    pub(crate) span: Span,
    /// The text that a step is matched against.
    pub(crate) label: Span,
    /// The bold opening of the label, or all of it.
    pub(crate) title: Span,
    /// The number of an ordered item.
    pub(crate) ordinal: Option<u64>,
}

/// A run of text that ends where the next block starts.
#[derive(Debug, Clone)]
pub(crate) struct Block {
    pub(crate) start: usize,
    pub(crate) kind: BlockKind,
    pub(crate) items_around: usize,
    pub(crate) quotes_around: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum BlockKind {
    Heading,
    Paragraph,
    Item,
    Row,
    Code,
}

/// A fenced block.
#[derive(Debug)]
#[non_exhaustive]
pub struct Fence {
    /// From the opening marker to the closing one.
    pub span: Span,
    /// The lines between the markers.
    pub content: Span,
    /// What follows the opening marker, such as `bash`.
    pub info: String,
    /// Whether it has a closing marker.
    pub closed: bool,
    pub(super) inner: OnceLock<Result<Arc<Markdown>, TooDeep>>,
}

impl Fence {
    /// Whether it holds a prompt or other text, and not code.
    pub fn holds_prose(&self) -> bool {
        names_prose(&self.info)
    }
}

/// Whether what follows the opening marker of a fence names no language of code.
pub(crate) fn names_prose(info: &str) -> bool {
    let language = info.split(' ').next().unwrap_or_default().to_lowercase();
    ["", "markdown", "md", "text", "txt", "plaintext", "prompt"].contains(&language.as_str())
}

impl PartKind {
    pub(crate) const ALL: [Self; 3] = [Self::Heading, Self::Lead, Self::Item];
}

impl Part {
    /// Whether two parts of one text are the same.
    pub(crate) fn is(&self, other: &Self) -> bool {
        (self.span.start, self.kind) == (other.span.start, other.kind)
    }
}

impl Markdown {
    pub(super) fn plain(body: Arc<str>) -> Self {
        let span = 0..body.len();
        let block = Block { start: 0, kind: BlockKind::Code, items_around: 0, quotes_around: 0 };
        Self { raw: vec![span.clone()], blocks: vec![block], body, span, is_plain: true, ..Self::default() }
    }

    pub(crate) fn live(&self) -> &Live {
        self.live.get_or_init(|| self.live_of(self.span.clone()))
    }

    /// The live text of a span of the body: all of it, or whole lines outside raw text.
    fn live_of(&self, span: Span) -> Live {
        let is_inside = |part: &&Span| part.start <= span.end && span.start <= part.end;
        let mut blocks: Vec<_> = self.blocks.iter().map(|block| block.start).collect();
        let mut inline = InlineMarks::default();
        for raw in self.raw.iter().filter(is_inside) {
            blocks.extend(inline.scan_raw(&self.body, raw.clone(), self.is_plain));
        }
        blocks.retain(|&start| is_inside(&&(start..start)) && !self.is_dead(start));
        let mut classes = vec![Class::Prose; span.len()];
        let offset = |at: usize| at.clamp(span.start, span.end) - span.start;
        let verbatim = [&self.raw, &self.code].map(|parts| (parts, Class::Verbatim));
        let dropped = [&self.marks, &inline.marks, &self.dead].map(|parts| (parts, Class::Dropped));
        for (parts, class) in verbatim.into_iter().chain(dropped) {
            for part in parts.iter().filter(is_inside) {
                classes.get_mut(offset(part.start)..offset(part.end)).unwrap_or_default().fill(class);
            }
        }
        let code = self.code.iter().filter(is_inside).cloned().chain(inline.code).collect();
        Live::new(fold(&self.body, span, &classes), blocks, code)
    }

    /// The live text of only the lines around a span, with the span's place in it. Near the span it equals the whole
    /// live text. `None` where that is not certain, or where the whole has been made already.
    pub(crate) fn live_excerpt(&self, span: &Span) -> Option<(Live, Span)> {
        /// The bytes of the body that are taken on each side, and how many of them must be live.
        const REACH: usize = 64;
        const MARGIN: usize = 16;
        let line_at = |offset| offsets::line_around(&self.body, self.body.floor_char_boundary(offset));
        let start = line_at(span.start.saturating_sub(REACH)).start.max(self.span.start);
        let end = line_at(span.end + REACH).end.min(self.span.end);
        if self.live.get().is_some() || self.raw.iter().any(|raw| raw.start <= end && start <= raw.end) {
            return None;
        }
        let live = self.live_of(start..end);
        let inner = live.span_of(span);
        let is_far_from_cuts = (start == self.span.start || inner.start >= MARGIN)
            && (end == self.span.end || inner.end + MARGIN <= live.text.len());
        is_far_from_cuts.then_some((live, inner))
    }

    pub(crate) fn title(&self, part: &Part) -> &str {
        self.live().text_of(&part.title)
    }

    pub(crate) fn parts_in(&self, span: &Span) -> &[Part] {
        starting_in(&self.parts, span, |part| part.span.start)
    }

    pub(crate) fn headings_in(&self, span: &Span) -> impl Iterator<Item = &Part> {
        self.parts_in(span).iter().filter(|part| part.kind == PartKind::Heading)
    }

    /// The parts that hold an offset, outermost first.
    pub(crate) fn parts_around(&self, offset: usize) -> impl DoubleEndedIterator<Item = &Part> {
        let last = self.parts.partition_point(|part| part.span.start <= offset).checked_sub(1);
        let outward = std::iter::successors(last, |&index| self.outer[index]).map(|index| &self.parts[index]);
        let around: Vec<_> = outward.filter(|part| part.span.contains(&offset)).collect();
        around.into_iter().rev()
    }

    /// The nearest heading at or above an offset.
    pub(crate) fn heading_around(&self, offset: usize) -> Option<&Part> {
        self.parts_around(offset).rfind(|part| part.kind == PartKind::Heading)
    }

    /// The comment that is never closed, and so runs to the end.
    pub(crate) fn open_comment(&self) -> Option<&Span> {
        let last = self.dead.last()?;
        let text = &self.body[last.clone()];
        (text.starts_with("<!--") && !text.ends_with("-->")).then_some(last)
    }

    pub(crate) fn fence_around(&self, offset: usize) -> Option<&Fence> {
        let fence = self.fences.get(self.fences.partition_point(|fence| fence.content.end <= offset))?;
        fence.content.contains(&offset).then_some(fence)
    }

    /// Where the block that starts at or before an offset ends.
    pub(crate) fn block_end(&self, offset: usize) -> usize {
        let next = self.blocks.get(self.blocks.partition_point(|block| block.start <= offset));
        next.map_or(self.span.end, |block| block.start)
    }

    /// Where the line of a heading ends, or the line that underlines it.
    pub(crate) fn heading_end(&self, heading: &Part) -> usize {
        let end = offsets::line_around(&self.body, heading.title.end).end;
        let is_underlined = !self.body[heading.span.start..heading.title.start].contains('#');
        if is_underlined { offsets::line_around(&self.body, end + 1).end } else { end }
    }

    /// Whether Markdown's marks have their meaning at an offset.
    pub(crate) fn is_prose(&self, offset: usize) -> bool {
        !offsets::covers(&self.raw, offset) && !offsets::covers(&self.code, offset)
    }

    pub(crate) fn is_dead(&self, offset: usize) -> bool {
        offsets::covers(&self.dead, offset)
    }
}
