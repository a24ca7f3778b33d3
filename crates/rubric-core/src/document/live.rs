//! Live text: what pins and the bar read.

use std::sync::OnceLock;

use super::fold::{self, Class};
use super::marks::{InlineMarks, list_marker};
use crate::offsets::{self, BodySpan, LiveSpan, OffsetMap, Span};

const ABBREVIATIONS: [&str; 7] = ["e.g", "i.e", "vs", "cf", "incl", "approx", "resp"];

/// A text without comments, struck text and marks, and with its whitespace and typography folded.
#[derive(Debug)]
pub(crate) struct Live {
    pub(crate) text: String,
    map: OffsetMap,
    long_dashes: Vec<usize>,
    block_starts: Placed<usize>,
    code: Placed<Span>,
    body_end: usize,
}

/// A body, and the spans of each kind that the parser found in it.
pub(super) struct Marked<'a> {
    pub(super) body: &'a str,
    pub(super) raw: &'a [Span],
    pub(super) code: &'a [Span],
    pub(super) marks: &'a [Span],
    pub(super) dead: &'a [Span],
    pub(super) is_plain: bool,
}

/// Offsets of the body, which are placed in the live text on first use. A pin that only looks for a token needs none.
#[derive(Debug)]
struct Placed<T> {
    in_body: Vec<T>,
    live: OnceLock<Vec<T>>,
}

impl<T> Placed<T> {
    fn later(in_body: Vec<T>) -> Self {
        Self { in_body, live: OnceLock::new() }
    }
}

/// What is found in the body before it is folded.
#[derive(Default)]
struct Layout {
    inline: InlineMarks,
    block_starts: Vec<usize>,
}

impl Live {
    /// The live text of a span of the body: all of it, or whole lines outside raw text.
    /// `blocks` has the start of each block.
    pub(super) fn of(markdown: &Marked<'_>, blocks: impl Iterator<Item = usize>, span: Span) -> Self {
        let body = markdown.body;
        let is_inside = |part: &&Span| part.start <= span.end && span.start <= part.end;
        let mut layout = Layout::default();
        layout.block_starts.extend(blocks.filter(|&start| is_inside(&&(start..start))));
        for raw in markdown.raw.iter().filter(is_inside) {
            layout.scan_raw(body, raw.clone(), markdown.is_plain);
        }
        let mut classes = vec![Class::Prose; span.len()];
        let mut classify = |parts: &[Span], class| {
            let offset = |at: usize| at.clamp(span.start, span.end) - span.start;
            for part in parts.iter().filter(is_inside) {
                classes.get_mut(offset(part.start)..offset(part.end)).unwrap_or_default().fill(class);
            }
        };
        classify(markdown.raw, Class::Verbatim);
        classify(markdown.code, Class::Verbatim);
        classify(markdown.marks, Class::Dropped);
        classify(&layout.inline.marks, Class::Dropped);
        classify(markdown.dead, Class::Dropped);
        let fold::Folded { text, map, long_dashes, .. } = fold::fold(body, span.clone(), &classes);
        let not_dead = |mut starts: Vec<usize>| {
            starts.retain(|&start| !offsets::covers(markdown.dead, start));
            Placed::later(starts)
        };
        Self {
            text,
            map,
            long_dashes,
            block_starts: not_dead(layout.block_starts),
            code: Placed::later(markdown.code.iter().filter(is_inside).chain(&layout.inline.code).cloned().collect()),
            body_end: span.end,
        }
    }

    /// Where each paragraph, item, row or heading starts, in fences too.
    fn block_starts(&self) -> &[usize] {
        self.starts(&self.block_starts)
    }

    fn starts<'a>(&self, starts: &'a Placed<usize>) -> &'a [usize] {
        starts.live.get_or_init(|| {
            let live_start = |&start: &usize| self.span_of(&(start..self.body_end)).start;
            let mut live: Vec<_> = starts.in_body.iter().map(live_start).collect();
            live.sort_unstable();
            // An item whose text is all struck starts where the next block does, and is no item.
            live.dedup();
            live
        })
    }

    /// The inline code spans, in fences too.
    pub(crate) fn code(&self) -> &[LiveSpan] {
        self.code.live.get_or_init(|| {
            let spans = self.code.in_body.iter().map(|code| self.span_of(code));
            let mut live: Vec<_> = spans.filter(|code| !code.is_empty()).collect();
            live.sort_by_key(|code| code.start);
            live
        })
    }

    /// The live span of a span of the body.
    pub(crate) fn span_of(&self, body: &BodySpan) -> LiveSpan {
        let at = |offset| self.text.floor_char_boundary(self.map.derived_of(offset));
        let start = at(body.start);
        offsets::trim(&self.text, start..at(body.end).max(start))
    }

    /// The live text of a span of the body.
    pub(crate) fn text_of(&self, body: &BodySpan) -> &str {
        &self.text[self.span_of(body)]
    }

    /// The span of the body that a live span comes from.
    pub(crate) fn source_of(&self, live: &LiveSpan, body: &str) -> BodySpan {
        let start = body.floor_char_boundary(self.map.source_of(live.start));
        let last = self.text.floor_char_boundary(live.end.saturating_sub(1));
        let end = if live.is_empty() { start } else { body.ceil_char_boundary(self.map.source_of(last) + 1) };
        start..end.max(start)
    }

    pub(crate) fn is_long_dash(&self, offset: usize) -> bool {
        self.long_dashes.binary_search(&offset).is_ok()
    }

    /// The paragraph, item, row or heading around a live span.
    pub(crate) fn block_around(&self, span: &LiveSpan) -> LiveSpan {
        let starts = self.block_starts();
        let after = |offset| starts.partition_point(|&start| start <= offset);
        let start = after(span.start).checked_sub(1).map_or(0, |index| starts[index]);
        let end = starts.get(after(span.end.saturating_sub(1).max(span.start)));
        offsets::trim(&self.text, start..end.copied().unwrap_or(self.text.len()))
    }

    /// The sentence around a live span.
    pub(crate) fn sentence_around(&self, span: &LiveSpan) -> LiveSpan {
        let block = self.block_around(span);
        let end_at = |(offset, _): (usize, &str), base: usize| self.sentence_end(base + offset, &block);
        let stops = ['.', '!', '?', '。'];
        let before = self.text.get(block.start..span.start).unwrap_or_default().rmatch_indices(stops);
        let start = before.filter_map(|stop| end_at(stop, block.start)).find(|&end| end <= span.start);
        let last = self.text.floor_char_boundary(span.end.saturating_sub(1).max(span.start));
        let end =
            self.text.get(last..block.end).unwrap_or_default().match_indices(stops).find_map(|stop| end_at(stop, last));
        let start = start.unwrap_or(block.start);
        offsets::trim(&self.text, start..end.unwrap_or(block.end).max(start))
    }

    /// Where the sentence ends, if the stop at this offset ends one.
    fn sentence_end(&self, stop: usize, block: &LiveSpan) -> Option<usize> {
        let from_stop = self.text.get(stop..block.end)?;
        if let Some(rest) = from_stop.strip_prefix('。') {
            return Some(block.end - rest.len());
        }
        let rest = from_stop.get(1..)?.trim_start_matches([')', '"', '\'', ']']);
        let before = &self.text[block.start..stop];
        let is_short_for =
            |short: &&str| before.strip_suffix(short).is_some_and(|rest| !rest.ends_with(char::is_alphabetic));
        let goes_on = ABBREVIATIONS.iter().any(is_short_for) || offsets::covers(self.code(), stop);
        (!goes_on && (rest.is_empty() || rest.starts_with(|c| c == ' ' || fold::is_unspaced(c))))
            .then_some(block.end - rest.len())
    }
}

impl Layout {
    /// Fences hold prompts too, so their paragraphs, items and inline marks are found line by line.
    fn scan_raw(&mut self, body: &str, raw: Span, is_plain: bool) {
        let mut paragraph = raw.start;
        for line in offsets::lines(body, raw.clone()) {
            let content = offsets::trim(body, line.clone());
            let text = &body[content.clone()];
            let marker = list_marker(text).filter(|marker| !is_plain && marker.len() < text.len());
            if text.is_empty() || marker.is_some() || text.starts_with('|') && text.ends_with('|') {
                self.inline.scan(body, paragraph..line.start);
                paragraph = content.start + marker.map_or(0, str::len);
                self.inline.marks.push(content.start..paragraph);
                self.block_starts.push(content.start);
            }
        }
        self.inline.scan(body, paragraph..raw.end);
    }
}
