//! Maps offsets between a text and one derived from it.

/// A range of bytes in a text.
pub type Span = std::ops::Range<usize>;
/// A span of a file's clean text.
pub(crate) type FileSpan = Span;
/// A span of the decoded prompt in a file.
pub(crate) type BodySpan = Span;
/// A span of a prompt's live text.
pub(crate) type LiveSpan = Span;

/// Between two anchors, both texts advance byte for byte.
#[derive(Debug, Clone, Default)]
pub(crate) struct OffsetMap {
    anchors: Vec<Anchor>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Anchor {
    derived: usize,
    source: usize,
}

impl OffsetMap {
    /// Notes that `derived` comes from `source`. Calls must be in order.
    pub(crate) fn mark(&mut self, derived: usize, source: usize) {
        let last = self.anchors.last().copied().unwrap_or_default();
        if last.source + derived != source + last.derived {
            self.anchors.push(Anchor { derived, source });
        }
    }

    pub(crate) fn source_of(&self, derived: usize) -> usize {
        let next = self.anchors.partition_point(|anchor| anchor.derived <= derived);
        let anchor = self.before(next);
        let source = anchor.source + (derived - anchor.derived);
        self.anchors.get(next).map_or(source, |next| source.min(next.source))
    }

    pub(crate) fn derived_of(&self, source: usize) -> usize {
        let next = self.anchors.partition_point(|anchor| anchor.source <= source);
        let anchor = self.before(next);
        let derived = anchor.derived + (source - anchor.source);
        self.anchors.get(next).map_or(derived, |next| derived.min(next.derived))
    }

    pub(crate) fn source_span(&self, span: &Span) -> Span {
        self.source_of(span.start)..self.source_of(span.end)
    }

    fn before(&self, index: usize) -> Anchor {
        index.checked_sub(1).map(|index| self.anchors[index]).unwrap_or_default()
    }
}

/// A replacement of one span of a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Edit {
    pub(crate) span: Span,
    pub(crate) text: String,
}

impl Edit {
    pub(crate) fn new(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    /// The shortest one that turns a text into another.
    pub(crate) fn between(old: &str, new: &str) -> Self {
        let shared = |(old, new): (char, char)| (old == new).then_some(old.len_utf8());
        let start: usize = old.chars().zip(new.chars()).map_while(shared).sum();
        let end: usize = old[start..].chars().rev().zip(new[start..].chars().rev()).map_while(shared).sum();
        Self::new(start..old.len() - end, &new[start..new.len() - end])
    }
}

/// Applies edits that are in order. Gives `None` if two overlap.
pub(crate) fn apply(text: &str, edits: impl IntoIterator<Item = Edit>) -> Option<String> {
    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for edit in edits {
        result.push_str(text.get(done..edit.span.start)?);
        result.push_str(&edit.text);
        done = edit.span.end;
    }
    result.push_str(text.get(done..)?);
    Some(result)
}

/// The span without the whitespace at its ends.
pub(crate) fn trim(text: &str, span: Span) -> Span {
    let inner = &text[span.clone()];
    let start = span.end - inner.trim_start().len();
    start..start + inner.trim().len()
}

/// Each line of the span, without its line end.
pub(crate) fn lines(text: &str, span: Span) -> impl Iterator<Item = Span> {
    let mut start = span.start;
    text[span].split_inclusive('\n').map(move |line| {
        let content = start..start + line.trim_end_matches('\n').len();
        start += line.len();
        content
    })
}

/// Whether one of the spans, which are sorted and apart, holds the offset.
pub fn covers(spans: &[Span], offset: usize) -> bool {
    spans.get(spans.partition_point(|span| span.end <= offset)).is_some_and(|span| span.start <= offset)
}

/// Whether one of the spans, which are sorted and apart, has text in common with another.
pub(crate) fn meets(spans: &[Span], other: &Span) -> bool {
    spans.get(spans.partition_point(|span| span.end <= other.start)).is_some_and(|span| span.start < other.end)
}

/// The entries of a list, which are sorted and apart, that have text in common with a span.
pub(crate) fn meeting<'a, T>(list: &'a [T], span: &Span, span_of: impl Fn(&T) -> &Span) -> &'a [T] {
    let ahead = &list[list.partition_point(|entry| span_of(entry).end <= span.start)..];
    &ahead[..ahead.partition_point(|entry| span_of(entry).start < span.end)]
}

/// The entries of a sorted list that start inside the span.
pub(crate) fn starting_in<'a, T>(list: &'a [T], span: &Span, start: impl Fn(&T) -> usize) -> &'a [T] {
    let first = list.partition_point(|entry| start(entry) < span.start);
    let end = list.partition_point(|entry| start(entry) < span.end);
    &list[first..end.max(first)]
}

/// The span of the line that holds an offset, without its line end.
pub fn line_around(text: &str, offset: usize) -> Span {
    let (before, after) = text.as_bytes().split_at(offset.min(text.len()));
    let start = memchr::memrchr(b'\n', before).map_or(0, |feed| feed + 1);
    start..memchr::memchr(b'\n', after).map_or(text.len(), |feed| before.len() + feed)
}

/// Each line that holds some of the offsets, which are sorted, with the first of them. A long line is read once.
pub(crate) fn lines_with(text: &str, offsets: impl Iterator<Item = usize>) -> impl Iterator<Item = (Span, usize)> {
    let mut line = 0..0;
    offsets.filter_map(move |offset| {
        if offset < line.end {
            return None;
        }
        line = line_around(text, offset);
        Some((line.clone(), offset))
    })
}

/// What is left of a span without the holes, which are sorted and apart.
pub(crate) fn outside(span: &Span, holes: &[Span]) -> Vec<Span> {
    let mut kept = Vec::new();
    let mut start = span.start;
    for hole in meeting(holes, span, |hole| hole) {
        if start < hole.start {
            kept.push(start..hole.start);
        }
        start = hole.end;
    }
    if start < span.end {
        kept.push(start..span.end);
    }
    kept
}

/// Sorts spans, and joins those that overlap.
pub(crate) fn merge(spans: &mut Vec<Span>) {
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
}

/// The spans with the holes cut out of them.
pub(crate) fn without(spans: impl Iterator<Item = Span>, mut holes: Vec<Span>) -> Vec<Span> {
    holes.sort_by_key(|hole| hole.start);
    let mut kept = Vec::new();
    for span in spans {
        let mut start = span.start;
        for hole in starting_in(&holes, &span, |hole| hole.start) {
            kept.push(start..hole.start.max(start));
            start = hole.end.clamp(start, span.end);
        }
        kept.push(start..span.end);
    }
    kept
}
