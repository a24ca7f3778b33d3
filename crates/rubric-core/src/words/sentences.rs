//! A text as sentences, and the way back from them to the file.
//!
//! The form is live text with one sentence on each line, and code between backticks. Wrapping and emphasis are gone.
//! What is left of the layout opens the line: two spaces for each list around an item, and `# ` for a heading.

use crate::document::{BlockKind, Live, Markdown, PartKind};
use crate::finding::Location;
use crate::offsets::{self, OffsetMap, Span, starting_in, without};
use crate::place::{Passage, without_number};

/// Stands for words that are left out in the middle of a sentence, such as a quoted title.
const GAP: &str = "...";

/// Where a sentence stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Layout {
    /// How many items hold the item that it is in.
    pub(crate) depth: usize,
    /// It is a heading, or opens a paragraph in bold.
    pub(crate) is_heading: bool,
}

impl Layout {
    /// The layout of a line, and its sentence.
    pub(crate) fn read(line: &str) -> (Self, &str) {
        let rest = line.trim_start_matches(' ');
        let sentence = rest.strip_prefix("# ");
        (Self { depth: (line.len() - rest.len()) / 2, is_heading: sentence.is_some() }, sentence.unwrap_or(rest))
    }

    fn marks(self) -> String {
        "  ".repeat(self.depth) + if self.is_heading { "# " } else { "" }
    }
}

/// The sentences of a passage, and where each of their words stands in the file.
#[derive(Debug, Clone, Default)]
pub(crate) struct Excerpt {
    pub(crate) text: String,
    /// From the sentences to the live text.
    map: OffsetMap,
}

impl Excerpt {
    /// Reads a passage without the live spans `aside`, the numbers of its headings, and the words that only point to
    /// followed text. A `title` stands in for its own heading.
    pub(crate) fn of(passage: &Passage, title: Option<&str>, aside: &[Span]) -> Self {
        let live = passage.live();
        let pointer_text = passage.document.pointer_text();
        let inside = passage.spans.iter().flat_map(|span| starting_in(pointer_text, span, |words| words.start));
        let pointing: Vec<_> = inside.map(|words| live.span_of(words)).collect();
        let mut left_out = [aside, &pointing].concat();
        for heading in passage.parts().filter(|part| part.kind == PartKind::Heading) {
            let title = live.span_of(&heading.title);
            left_out.push(title.start..title.end - without_number(&live.text[title.clone()]).len());
        }
        let mut writer = Writer::new(&passage.markdown);
        if let Some((title, heading)) = title.zip(passage.part.as_ref()) {
            let span = live.span_of(&heading.title);
            writer.add_title(title, &span);
            left_out.push(span);
        }
        for span in without(passage.live_spans(), left_out).into_iter().filter(|span| !span.is_empty()) {
            let follows_pointer = pointing.binary_search_by_key(&span.start, |words| words.end).is_ok();
            writer.add(span, if follows_pointer { "" } else { GAP });
        }
        writer.excerpt
    }

    /// Where a span of the sentences is in the file. `passage` is the one that it was read from.
    pub(crate) fn locate(&self, passage: &Passage, span: &Span) -> Location {
        if span.start >= self.text.len() {
            return passage.location();
        }
        let text = &passage.live().text;
        let start = text.floor_char_boundary(self.map.source_of(span.start));
        let end = text.ceil_char_boundary(self.map.source_of(span.end.saturating_sub(1)) + 1);
        passage.locate_live(&(start..end.max(start)))
    }
}

impl Passage {
    /// Its live text with one sentence on each line, as a [`Diff`](super::Diff) takes it.
    pub fn sentences(&self) -> String {
        Excerpt::of(self, None, &[]).text
    }
}

/// The same for Markdown that stands in no file.
pub(crate) fn sentences_of(source: &str) -> String {
    let Some(markdown) = Markdown::of_text(source) else { return source.to_owned() };
    let mut writer = Writer::new(&markdown);
    writer.add(0..markdown.live().text.len(), GAP);
    writer.excerpt.text
}

/// A text without its first line, if that is a heading.
pub(crate) fn below_title(text: &str) -> &str {
    if text.starts_with('#') { text.split_once('\n').map_or("", |(_, rest)| rest) } else { text }
}

/// The live span of each sentence that starts in a live span.
pub(crate) fn sentences_in(live: &Live, span: Span) -> impl Iterator<Item = Span> {
    let mut rest = span;
    std::iter::from_fn(move || {
        let start = Some(offsets::trim(&live.text, rest.clone())).filter(|rest| !rest.is_empty())?.start;
        let first_character = start..live.text.ceil_char_boundary(start + 1);
        let end = live.sentence_around(&first_character).end.max(first_character.end);
        rest.start = end.min(rest.end);
        Some(start..end)
    })
}

struct Writer<'a> {
    markdown: &'a Markdown,
    live: &'a Live,
    excerpt: Excerpt,
    /// Where, in the live text, the sentence that is being written ends.
    sentence_end: usize,
    /// Where the last heading or bold opening starts in the body.
    last_heading: Option<usize>,
}

impl<'a> Writer<'a> {
    fn new(markdown: &'a Markdown) -> Self {
        Self { markdown, live: markdown.live(), excerpt: Excerpt::default(), sentence_end: 0, last_heading: None }
    }

    fn add_title(&mut self, title: &str, heading: &Span) {
        self.excerpt.text = Layout { depth: 0, is_heading: true }.marks() + &title.replace('`', "'");
        self.excerpt.map.mark(0, heading.end.saturating_sub(self.excerpt.text.len()).max(heading.start));
    }

    /// `gap` goes before a span that starts in the middle of the last sentence.
    fn add(&mut self, mut span: Span, gap: &str) {
        if span.start < self.sentence_end {
            self.excerpt.text.push_str(gap);
            self.copy_sentence(span.start..span.end.min(self.sentence_end));
            span.start = span.end.min(self.sentence_end);
        }
        for sentence in sentences_in(self.live, span.clone()) {
            if !self.excerpt.text.is_empty() {
                self.excerpt.text.push('\n');
            }
            let marks = self.layout_at(sentence.start).marks();
            self.excerpt.text.push_str(&marks);
            self.sentence_end = sentence.end;
            self.copy_sentence(sentence.start..sentence.end.min(span.end));
        }
    }

    fn source_of(&self, live: usize) -> usize {
        self.live.source_of(&(live..live), &self.markdown.body).start
    }

    fn layout_at(&mut self, live: usize) -> Layout {
        let (start, blocks) = (self.source_of(live), &self.markdown.blocks);
        let block = blocks[..blocks.partition_point(|block| block.start <= start)].last();
        // What follows an item's first paragraph lies inside that item.
        let depth = block.map_or(0, |it| it.items_around.saturating_sub(usize::from(it.kind != BlockKind::Item)));
        let part = self.markdown.parts_around(start).next_back();
        let heading = part.filter(|part| part.kind != PartKind::Item && part.title.contains(&start));
        let is_heading = heading.is_some_and(|it| self.last_heading.replace(it.span.start) != Some(it.span.start));
        Layout { depth, is_heading }
    }

    fn copy_sentence(&mut self, piece: Span) {
        if self.markdown.fence_around(self.source_of(piece.start)).is_some_and(|fence| !fence.holds_prose()) {
            return self.copy_code(piece);
        }
        let mut done = piece.start;
        for code in starting_in(self.live.code(), &piece, |code| code.start) {
            let code = code.start.max(done)..code.end.clamp(done, piece.end);
            self.copy(done..code.start);
            done = code.end;
            self.copy_code(code);
        }
        self.copy(done..piece.end);
    }

    fn copy_code(&mut self, span: Span) {
        self.excerpt.text.push('`');
        self.copy(span);
        self.excerpt.text.push('`');
    }

    fn copy(&mut self, span: Span) {
        self.excerpt.map.mark(self.excerpt.text.len(), span.start);
        // Here a backtick always opens or closes code.
        self.excerpt.text.extend(self.live.text[span].chars().map(|c| if c == '`' { '\'' } else { c }));
    }
}
