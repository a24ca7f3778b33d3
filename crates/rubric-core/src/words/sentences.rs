//! A text as sentences, and the way back from them to the file.

use crate::document::{Live, Markdown};
use crate::finding::Location;
use crate::offsets::{self, OffsetMap, Span};
use crate::place::Passage;

/// Stands for words that are left out in the middle of a sentence, such as a quoted title.
const GAP: &str = "...";

/// Live text with one sentence on each line, and code between backticks. Wrapping and emphasis are gone.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Sentences(String);

impl Sentences {
    pub(crate) fn from_lines(sentences: &[String]) -> Self {
        Self(sentences.join("\n"))
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &str> {
        self.0.lines()
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

/// The sentences of a passage, and where each of their words stands in the file.
#[derive(Debug, Clone)]
pub(crate) struct Excerpt {
    pub(crate) sentences: Sentences,
    /// From the sentences to the live text.
    map: OffsetMap,
}

impl Excerpt {
    /// Reads these live spans of a text. They must be in order.
    pub(crate) fn of(markdown: &Markdown, spans: &[Span]) -> Self {
        Self::closing_gaps(markdown, spans, &[])
    }

    /// The same, but the `gaps` between the spans, which are in order, leave no trace in their sentences.
    pub(crate) fn closing_gaps(markdown: &Markdown, spans: &[Span], gaps: &[Span]) -> Self {
        let live = markdown.live();
        let mut writer = Writer::new(live, code_fences(markdown, spans));
        for span in spans.iter().filter(|span| !span.is_empty()) {
            let is_after_gap = gaps.binary_search_by_key(&span.start, |gap| gap.end).is_ok();
            writer.add(span.clone(), if is_after_gap { "" } else { GAP });
        }
        Self { sentences: Sentences(writer.text), map: writer.map }
    }

    /// Adds a last sentence that stands nowhere in the spans. It is located at their end.
    pub(crate) fn add_sentence(&mut self, sentence: &str) {
        if !self.sentences.0.is_empty() {
            self.sentences.0.push('\n');
        }
        self.sentences.0.push_str(sentence);
    }

    /// Where an offset of the sentences is in the live text.
    pub(crate) fn live_offset(&self, offset: usize) -> usize {
        // The backtick that opens code has no place there.
        self.map.source_of(offset + usize::from(self.sentences.0[offset..].starts_with('`')))
    }

    /// Where a span of the sentences is in the file. `passage` is the one that it was read from.
    pub(crate) fn locate(&self, passage: &Passage, span: &Span) -> Location {
        let text = &passage.live().text;
        let start = text.floor_char_boundary(self.map.source_of(span.start));
        let end = text.ceil_char_boundary(self.map.source_of(span.end.saturating_sub(1)) + 1);
        passage.locate_live(&(start..end.max(start)))
    }
}

impl Passage {
    /// Its live text with one sentence on each line, as a [`Diff`](super::Diff) takes it.
    pub fn sentences(&self) -> String {
        Excerpt::of(&self.markdown, &self.live_spans().collect::<Vec<_>>()).sentences.0
    }
}

/// The live spans of the fences that hold code, from the first of `spans` to the last.
fn code_fences(markdown: &Markdown, spans: &[Span]) -> Vec<Span> {
    let (Some(first), Some(last)) = (spans.first(), spans.last()) else { return Vec::new() };
    let live = markdown.live();
    let passed = markdown.fences.partition_point(|fence| live.span_of(&fence.content).end <= first.start);
    let mut found = Vec::new();
    for fence in &markdown.fences[passed..] {
        let content = live.span_of(&fence.content);
        if content.start >= last.end {
            break;
        }
        if !fence.holds_prose() {
            found.push(content);
        }
    }
    found
}

struct Writer<'a> {
    live: &'a Live,
    fences: Vec<Span>,
    text: String,
    map: OffsetMap,
    /// Where, in the live text, the sentence that is being written ends.
    sentence_end: usize,
}

impl<'a> Writer<'a> {
    fn new(live: &'a Live, fences: Vec<Span>) -> Self {
        Self { live, fences, text: String::new(), map: OffsetMap::default(), sentence_end: 0 }
    }

    /// `gap` goes before a span that starts in the middle of the last sentence.
    fn add(&mut self, span: Span, gap: &str) {
        let mut rest = span;
        if rest.start < self.sentence_end {
            self.text.push_str(gap);
            rest.start = self.add_up_to_sentence_end(&rest);
        }
        loop {
            rest = offsets::trim(&self.live.text, rest);
            if rest.is_empty() {
                return;
            }
            if !self.text.is_empty() {
                self.text.push('\n');
            }
            let first_character = rest.start..self.live.text.ceil_char_boundary(rest.start + 1);
            self.sentence_end = self.live.sentence_around(&first_character).end.max(first_character.end);
            rest.start = self.add_up_to_sentence_end(&rest);
        }
    }

    /// Gives the offset at which it stopped.
    fn add_up_to_sentence_end(&mut self, span: &Span) -> usize {
        let piece = span.start..span.end.min(self.sentence_end);
        if offsets::covers(&self.fences, piece.start) {
            self.copy_code(piece.clone());
            return piece.end;
        }
        let mut done = piece.start;
        for code in offsets::starting_in(self.live.code(), &piece, |code| code.start) {
            let code = code.start.max(done)..code.end.clamp(done, piece.end);
            self.copy(done..code.start);
            done = code.end;
            self.copy_code(code);
        }
        self.copy(done..piece.end);
        piece.end
    }

    fn copy_code(&mut self, span: Span) {
        self.text.push('`');
        self.copy(span);
        self.text.push('`');
    }

    fn copy(&mut self, span: Span) {
        self.map.mark(self.text.len(), span.start);
        let text = &self.live.text[span];
        // Here a backtick always opens or closes code.
        if text.contains('`') {
            self.text.push_str(&text.replace('`', "'"));
        } else {
            self.text.push_str(text);
        }
    }
}
