//! Live text: what pins and the bar read.

use std::sync::OnceLock;

use super::fold::{self, Folded};
use crate::offsets::{self, BodySpan, LiveSpan, OffsetMap};

const ABBREVIATIONS: [&str; 7] = ["e.g", "i.e", "vs", "cf", "incl", "approx", "resp"];

/// A text without comments, struck text and marks, and with its whitespace and typography folded.
#[derive(Debug)]
pub(crate) struct Live {
    pub(crate) text: String,
    map: OffsetMap,
    long_dashes: Vec<usize>,
    /// Where each paragraph, item, row or heading starts in the body, in fences too.
    blocks: Vec<usize>,
    /// The inline code spans of the body, in fences too.
    code: Vec<BodySpan>,
    /// The same two in the live text. A pin that only looks for a token needs neither.
    live_blocks: OnceLock<Vec<usize>>,
    live_code: OnceLock<Vec<LiveSpan>>,
}

impl Live {
    pub(super) fn new(Folded { text, map, long_dashes, .. }: Folded, blocks: Vec<usize>, code: Vec<BodySpan>) -> Self {
        Self { text, map, long_dashes, blocks, code, live_blocks: OnceLock::new(), live_code: OnceLock::new() }
    }

    fn block_starts(&self) -> &[usize] {
        self.live_blocks.get_or_init(|| {
            let end = self.map.source_of(self.text.len());
            let mut live: Vec<_> = self.blocks.iter().map(|&start| self.span_of(&(start..end)).start).collect();
            live.sort_unstable();
            // An item whose text is all struck starts where the next block does, and is no item.
            live.dedup();
            live
        })
    }

    /// The inline code spans, in fences too.
    pub(crate) fn code(&self) -> &[LiveSpan] {
        self.live_code.get_or_init(|| {
            let spans = self.code.iter().map(|code| self.span_of(code));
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
