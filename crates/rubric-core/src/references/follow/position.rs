//! Where a pointer stands in its text, and where the part that it names is set in.

use std::sync::Arc;

use crate::document::{BlockKind, Document, Markdown, Part, PartKind, list_marker};
use crate::offsets::{self, Span};
use crate::references::titles::{Word, id_of};

/// The surroundings of an offset.
pub(super) struct Position {
    offset: usize,
    whole: Arc<Markdown>,
    /// The text that it is read in: the whole, or a fence that holds a prompt.
    pub(super) markdown: Arc<Markdown>,
    /// That fence, from marker to marker.
    pub(super) fence: Option<Span>,
}

impl Position {
    pub(super) fn at(document: &Document, offset: usize) -> Self {
        let whole = document.markdown().clone();
        if let Some(fence) = whole.fence_around(offset)
            && fence.holds_prose()
            && let Ok(markdown) = whole.inside(fence)
        {
            return Self { offset, fence: Some(fence.span.clone()), markdown, whole };
        }
        Self { offset, markdown: whole.clone(), fence: None, whole }
    }

    /// The nearest heading above it.
    pub(super) fn heading(&self) -> Option<&Part> {
        self.markdown.heading_around(self.offset)
    }

    pub(super) fn title(&self) -> &str {
        self.heading().map_or("", |heading| self.markdown.title(heading))
    }

    /// Where the section of the whole text starts that holds it.
    pub(super) fn section_start(&self) -> Option<usize> {
        Some(self.whole.heading_around(self.offset)?.span.start)
    }

    /// The ids of the headings and numbered items around it, innermost first.
    pub(super) fn ids(&self) -> Vec<Vec<Word>> {
        let mut ids = Vec::new();
        for part in self.markdown.parts_around(self.offset).rev() {
            match (part.kind, part.ordinal) {
                (PartKind::Item, Some(ordinal)) => ids.extend(id_of(&format!("item {ordinal}"))),
                (PartKind::Item, None) => {}
                _ => ids.extend(id_of(self.markdown.title(part))),
            }
        }
        ids
    }

    /// The paragraph, item or row that holds it, without the space around it.
    pub(super) fn block(&self) -> (Span, BlockKind) {
        let Some(index) = self.block_index() else { return (self.offset..self.offset, BlockKind::Paragraph) };
        let block = &self.markdown.blocks[index];
        (block.start..self.end_before(index + 1), block.kind)
    }

    /// Where text is set in: after its block, or after the quote or table that holds the block.
    pub(super) fn end_of_block(&self) -> usize {
        let Some(index) = self.block_index() else { return self.offset };
        let blocks = &self.markdown.blocks[index..];
        let in_quote = blocks.iter().take_while(|block| block.quotes_around > 0).count();
        let in_table = blocks.iter().take_while(|block| block.kind == BlockKind::Row).count();
        self.end_before(index + in_quote.max(in_table).max(1))
    }

    /// Where text with headings is set in: after all that stands before the next heading, so that none of that
    /// comes under them. A heading inside an item ends nothing.
    pub(super) fn end_of_section(&self) -> usize {
        if self.item().is_some() {
            return self.end_of_block();
        }
        let rest = self.offset + 1..self.markdown.span.end;
        let end = self.markdown.headings_in(&rest).next().map_or(rest.end, |next| next.span.start);
        self.markdown.body[..end].trim_end().len().max(self.end_of_block())
    }

    /// How far lines must be indented to belong to its item or fence.
    pub(super) fn indent(&self) -> usize {
        let body = &self.markdown.body;
        let Some(item) = self.item() else { return self.fence.as_ref().map_or(0, |fence| column(body, fence.start)) };
        column(body, item.span.start) + list_marker(&body[item.span.clone()]).map_or(1, str::len) + 1
    }

    /// The innermost item around it that is in no quote.
    fn item(&self) -> Option<&Part> {
        let body = &self.markdown.body;
        let mut items = self.markdown.parts_around(self.offset).filter(|part| part.kind == PartKind::Item);
        items.rfind(|item| !body[offsets::line_around(body, item.span.start).start..item.span.start].contains('>'))
    }

    fn block_index(&self) -> Option<usize> {
        self.markdown.blocks.partition_point(|block| block.start <= self.offset).checked_sub(1)
    }

    /// The end of the text before the line on which a block starts.
    fn end_before(&self, block: usize) -> usize {
        let body = &self.markdown.body;
        let next = self.markdown.blocks.get(block);
        let end = next.map_or(self.markdown.span.end, |next| offsets::line_around(body, next.start).start);
        body[..end].trim_end().len().max(self.offset)
    }
}

fn column(text: &str, offset: usize) -> usize {
    let before = &text[offsets::line_around(text, offset).start..offset];
    before.chars().map(|c| if c == '\t' { 4 } else { 1 }).sum()
}
