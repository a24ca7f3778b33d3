//! Builds a [`Markdown`] from the parser's events.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::markdown::{Block, BlockKind, Fence, Markdown, Part, PartKind, TooDeep};
use super::{fences, marks};
use crate::limits::MAX_NESTING;
use crate::offsets::{self, Span};

impl Markdown {
    pub(super) fn parse(body: Arc<str>, span: Span) -> Result<Self, TooDeep> {
        let masked = mask_tags(&body[span.clone()]);
        let markdown = Markdown { body: body.clone(), span: span.clone(), ..Markdown::default() };
        let mut outline = Outline { text: &body, markdown, ..Outline::default() };
        let options = Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES;
        for (event, range) in Parser::new_ext(&masked, options).into_offset_iter() {
            let start = body.floor_char_boundary(span.start + range.start);
            outline.take(&event, start..body.floor_char_boundary(span.start + range.end).max(start));
            if outline.items.len() + outline.quotes > MAX_NESTING {
                return Err(TooDeep { offset: start });
            }
        }
        Ok(outline.finish())
    }

    /// A text of its own, outside any document.
    pub(crate) fn of_text(text: &str) -> Option<Self> {
        Self::parse(text.into(), 0..text.len()).ok()
    }

    /// A fence's content, read as Markdown.
    pub(crate) fn inside(&self, fence: &Fence) -> Result<Arc<Self>, TooDeep> {
        fence.inner.get_or_init(|| Self::parse(self.body.clone(), fence.content.clone()).map(Arc::new)).clone()
    }
}

/// Prompts use tags such as `<rules>` as plain text, but the parser would take what follows one for HTML.
fn mask_tags(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for offset in memchr::memchr_iter(b'<', text.as_bytes()).filter(|&offset| !text[offset..].starts_with("<!--")) {
        masked.to_mut().replace_range(offset..=offset, ",");
    }
    masked
}

#[derive(Default)]
struct Outline<'a> {
    text: &'a str,
    markdown: Markdown,
    /// For each open list: the last item's number as written and as counted.
    lists: Vec<Option<(u64, u64)>>,
    /// Where each open item ends.
    items: Vec<usize>,
    quotes: usize,
    /// Whether inline text belongs to the last block.
    block_is_open: bool,
    /// Whether the last block has no text yet.
    block_is_empty: bool,
    code_blocks: Vec<Span>,
}

impl Outline<'_> {
    fn take(&mut self, event: &Event<'_>, span: Span) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => self.heading(*level as usize, span),
            Event::Start(Tag::Item) => self.item(span),
            Event::Start(Tag::CodeBlock(kind)) => self.code_block(kind, span),
            Event::Start(Tag::TableHead | Tag::TableRow) => self.open_block(BlockKind::Row, span.start),
            Event::Start(Tag::List(_)) => self.lists.push(None),
            Event::Start(Tag::BlockQuote(_)) => self.quote(span),
            Event::Start(Tag::HtmlBlock) => {
                self.open_block(BlockKind::Paragraph, span.start);
                self.markdown.raw.push(span);
            }
            Event::Rule => {
                self.open_block(BlockKind::Paragraph, span.start);
                self.block_is_open = false;
            }
            Event::Start(Tag::Paragraph | Tag::Table(_) | Tag::TableCell) => {}
            Event::End(end) => self.close(*end),
            inline => self.inline(inline, span),
        }
    }

    fn close(&mut self, end: TagEnd) {
        match end {
            TagEnd::Item => drop(self.items.pop()),
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::HtmlBlock | TagEnd::Table => {}
            _ => return,
        }
        self.block_is_open = false;
    }

    fn open_block(&mut self, kind: BlockKind, start: usize) {
        let start = start.max(self.markdown.blocks.last().map_or(0, |block| block.start));
        self.markdown.blocks.push(Block { start, kind, items_around: self.items.len(), quotes_around: self.quotes });
        (self.block_is_open, self.block_is_empty) = (true, true);
    }

    fn inline(&mut self, event: &Event<'_>, span: Span) {
        if !self.block_is_open {
            let escaped = matches!(event, Event::Text(_)) && self.text[..span.start].ends_with('\\');
            self.open_block(BlockKind::Paragraph, span.start - usize::from(escaped));
        }
        let opens_block = std::mem::take(&mut self.block_is_empty);
        let width = match event {
            Event::Start(Tag::Strong) => 2,
            Event::Start(Tag::Emphasis) => 1,
            Event::Code(_) => self.text[span.clone()].bytes().take_while(|&byte| byte == b'`').count(),
            Event::Start(Tag::Strikethrough) if self.text[span.clone()].starts_with("~~") => {
                return self.markdown.dead.push(span);
            }
            _ => return,
        };
        let inner = span.start + width..span.end.saturating_sub(width);
        if self.text.get(inner.clone()).is_none() {
            return;
        }
        self.markdown.marks.extend([span.start..inner.start, inner.end..span.end]);
        if matches!(event, Event::Code(_)) {
            self.markdown.code.push(inner);
        } else if opens_block && ["**", "__"].iter().any(|bold| self.text[span.start..].starts_with(bold)) {
            self.bold_opening(span);
        }
    }

    fn bold_opening(&mut self, bold: Span) {
        match (self.markdown.blocks.last().map(|block| block.kind), self.markdown.parts.last_mut()) {
            (Some(BlockKind::Item), Some(item)) => item.title = bold,
            (Some(BlockKind::Paragraph), _) => {
                let end = self.items.last().copied().unwrap_or(self.markdown.span.end);
                self.add_part(PartKind::Lead, self.items.len(), bold.start..end, bold, None);
            }
            _ => {}
        }
    }

    fn add_part(&mut self, kind: PartKind, depth: usize, span: Span, title: Span, ordinal: Option<u64>) {
        self.markdown.parts.push(Part { kind, depth, span, label: title.clone(), title, ordinal });
    }

    fn heading(&mut self, level: usize, span: Span) {
        let title = marks::heading_text(self.text, span.clone());
        self.markdown.marks.extend([span.start..title.start, title.end..offsets::trim(self.text, span.clone()).end]);
        self.open_block(BlockKind::Heading, span.start);
        if self.items.is_empty() && self.quotes == 0 {
            self.add_part(PartKind::Heading, level, span.start..self.markdown.span.end, title, None);
        }
    }

    fn item(&mut self, span: Span) {
        let source = self.text[span.clone()].trim_start_matches([' ', '\t', '\n', '>']);
        let start = span.end - source.len();
        let marker = marks::list_marker(source).unwrap_or_default();
        let written = marker.trim_end_matches(['.', ')']).parse::<u64>().ok();
        // A list written as `1.`, `1.`, `1.` counts up, as it does when shown.
        let ordinal = written.zip(self.lists.last_mut()).map(|(written, last)| {
            let counted = last.filter(|last| last.0 == written).map_or(written, |last| last.1 + 1);
            *last = Some((written, counted));
            counted
        });
        self.markdown.marks.push(start..start + marker.len());
        self.open_block(BlockKind::Item, start);
        self.add_part(PartKind::Item, self.items.len(), start..span.end, start..start, ordinal);
        self.items.push(span.end);
    }

    fn quote(&mut self, span: Span) {
        self.quotes += 1;
        if self.quotes == 1 {
            let marks = offsets::lines(self.text, span).filter_map(|line| {
                let rest = self.text[line.clone()].trim_start_matches([' ', '\t', '>']);
                Some(line.start..line.start + self.text[line.start..line.end - rest.len()].rfind('>')? + 1)
            });
            self.markdown.marks.extend(marks);
        }
    }

    fn code_block(&mut self, kind: &CodeBlockKind<'_>, span: Span) {
        self.open_block(BlockKind::Code, span.start);
        self.code_blocks.push(span.clone());
        let CodeBlockKind::Fenced(info) = kind else { return self.markdown.raw.push(span) };
        let (content, closed) = fences::content_of(self.text, span.clone());
        // More than a language and its attributes is text, which a model reads like any other.
        let is_text = info.contains(' ') && !info.contains(['=', '{']);
        let words = self.text[span.start..content.start].find(&**info).filter(|_| is_text);
        self.markdown
            .marks
            .extend([span.start..words.map_or(content.start, |at| span.start + at), content.end..span.end]);
        self.markdown.raw.push(content.clone());
        self.markdown.fences.push(Fence { span, content, info: info.to_string(), closed, inner: OnceLock::new() });
    }

    fn finish(self) -> Markdown {
        let mut markdown = self.markdown;
        let in_code = |offset| offsets::covers(&markdown.code, offset) || offsets::covers(&self.code_blocks, offset);
        let openers = memchr::memmem::find_iter(self.text[markdown.span.clone()].as_bytes(), "<!--");
        let openers = openers.map(|offset| markdown.span.start + offset).filter(|&offset| !in_code(offset));
        let mut dead = marks::comments(self.text, markdown.span.clone(), openers);
        dead.extend(marks::link_comments(self.text, markdown.span.clone(), in_code));
        dead.extend(marks::struck_by_tags(self.text, markdown.span.clone(), in_code));
        dead.append(&mut markdown.dead);
        offsets::merge(&mut dead);
        markdown.dead = dead;
        let mut parts = std::mem::take(&mut markdown.parts);
        parts.retain(|part| !markdown.is_dead(part.span.start));
        parts.sort_by_key(|part| part.span.start);
        close_parts(&mut parts);
        for part in parts.iter_mut().filter(|part| part.kind != PartKind::Heading) {
            part.label = part.span.start..markdown.block_end(part.span.start).min(part.span.end);
            if part.title.is_empty() {
                part.title = part.label.clone();
            }
        }
        Markdown { outer: outer_parts(&parts), parts, ..markdown }
    }
}

/// For each part, the last one before it that is still open where it starts.
fn outer_parts(parts: &[Part]) -> Vec<Option<usize>> {
    let mut outer = Vec::with_capacity(parts.len());
    let mut open: Vec<usize> = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        while open.pop_if(|earlier| parts[*earlier].span.end <= part.span.start).is_some() {}
        outer.push(open.last().copied());
        open.push(index);
    }
    outer
}

/// Ends each heading at the next of its level or above, and each lead at the next heading or lead beside it.
fn close_parts(parts: &mut [Part]) {
    let mut open: Vec<usize> = Vec::new();
    for index in 0..parts.len() {
        let (kind, depth, start) = (parts[index].kind, parts[index].depth, parts[index].span.start);
        if kind == PartKind::Item {
            continue;
        }
        let is_ended = |earlier: &Part| match (earlier.kind, kind) {
            (PartKind::Lead, PartKind::Heading) => true,
            (PartKind::Heading, PartKind::Lead) => false,
            _ => earlier.depth >= depth || earlier.span.end <= start,
        };
        while let Some(earlier) = open.pop_if(|earlier| is_ended(&parts[*earlier])) {
            parts[earlier].span.end = parts[earlier].span.end.min(start);
        }
        open.push(index);
    }
}
