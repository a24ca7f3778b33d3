//! The text that a place leads to.

use std::sync::Arc;

use crate::document::{Document, Live, Markdown, Part, PartKind};
use crate::finding::Location;
use crate::offsets::{self, BodySpan, LiveSpan, Span};

/// One or more stretches of a document.
#[derive(Debug, Clone)]
pub struct Passage {
    pub(crate) document: Arc<Document>,
    /// The document's own structure, or that of the fence which holds the passage.
    pub(crate) markdown: Arc<Markdown>,
    /// In order, and never none.
    pub(crate) spans: Vec<BodySpan>,
    /// The part that it is, if it is one.
    pub(crate) part: Option<Part>,
    pub(crate) address: String,
}

impl Passage {
    pub(crate) fn whole(document: Arc<Document>) -> Self {
        let markdown = document.markdown().clone();
        let mut address = super::quote_step(document.file().path());
        if let Some(name) = document.key() {
            address = format!("{address} > {}", super::Step::Key(name.to_owned()));
        }
        Self { spans: vec![markdown.span.clone()], part: None, address, document, markdown }
    }

    /// Some of this passage, one step further.
    pub(crate) fn narrowed(&self, spans: Vec<Span>, step: &dyn std::fmt::Display) -> Self {
        let (document, markdown) = (self.document.clone(), self.markdown.clone());
        Self { document, markdown, spans, part: None, address: format!("{} > {step}", self.address) }
    }

    /// The file that holds it, or that points to the followed file which does.
    pub fn path(&self) -> &str {
        self.document.file().path()
    }

    /// How to say where it is.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Its first line. A whole file starts at line 1.
    pub fn location(&self) -> Location {
        if self.part.is_none() && self.document.key().is_none() && self.hull() == self.document.markdown().span {
            return Location::new(self.path(), 1);
        }
        let first = self.spans.first().cloned().unwrap_or_default();
        self.document.locate(offsets::trim(self.body(), first))
    }

    /// Its Markdown as written, with the parts that it follows. Separate stretches are joined by a line end.
    pub fn source(&self) -> String {
        self.source_without(&[], &str::to_owned)
    }

    /// Its [`source`](Self::source) as if the followed parts had never been moved out: without the words that point
    /// to them.
    pub(crate) fn inlined_source(&self) -> String {
        self.inlined_source_with(&str::to_owned)
    }

    /// The same, with the followed text as `respell` writes it.
    pub(crate) fn inlined_source_with(&self, respell: &dyn Fn(&str) -> String) -> String {
        self.source_without(self.document.pointer_text(), respell)
    }

    /// Its [`source`](Self::source) as its own file has it: with the pointers, and without the followed parts.
    pub(crate) fn own_source(&self) -> String {
        self.source_without(self.document.followed(), &str::to_owned)
    }

    /// Whether it has followed text, or words that only point to such text.
    pub(crate) fn has_followed_text(&self) -> bool {
        let (followed, pointer_text) = (self.document.followed(), self.document.pointer_text());
        self.spans.iter().any(|span| offsets::meets(followed, span) || offsets::meets(pointer_text, span))
    }

    /// Whether it starts in a followed file.
    pub(crate) fn is_followed(&self) -> bool {
        offsets::covers(self.document.followed(), self.hull().start)
    }

    /// Its [`source`](Self::source) without comments and struck text.
    pub fn live_source(&self) -> String {
        self.source_without(&self.markdown.dead, &str::to_owned)
    }

    /// The followed files that it has text of, each once.
    #[doc(hidden)]
    pub fn followed_paths(&self) -> Vec<String> {
        self.followed_locations().into_iter().map(|location| location.path).collect()
    }

    /// Where its text starts in each followed file.
    pub(crate) fn followed_locations(&self) -> Vec<Location> {
        let mut locations: Vec<_> = self.spans.iter().flat_map(|span| self.document.followed_locations(span)).collect();
        locations.sort();
        locations.dedup_by(|next, kept| next.path == kept.path);
        locations
    }

    fn source_without(&self, holes: &[Span], respell: &dyn Fn(&str) -> String) -> String {
        let mut stretches = Vec::new();
        for span in &self.spans {
            let mut text = String::new();
            for kept in offsets::outside(span, holes) {
                // A paragraph that is left out leaves no gap behind.
                let is_in_gap = kept.start > span.start && (text.is_empty() || text.ends_with("\n\n"));
                let kept = self.text_at(&kept, respell);
                text.push_str(if is_in_gap { kept.trim_start_matches('\n') } else { &kept });
            }
            stretches.push(text.trim_end().to_owned());
        }
        stretches.join("\n").trim_start_matches('\n').to_owned()
    }

    fn text_at(&self, span: &Span, respell: &dyn Fn(&str) -> String) -> String {
        let (body, mut text, mut done) = (self.body(), String::new(), span.start);
        for own in offsets::outside(span, self.document.followed()) {
            text += &respell(&body[done..own.start]);
            done = own.end;
            text += &body[own];
        }
        text + &respell(&body[done..span.end])
    }

    /// Its text without comments, struck text and marks, on one line.
    pub fn live_text(&self) -> String {
        self.live_spans().map(|span| &self.live().text[span]).collect::<Vec<_>>().join(" ")
    }

    /// Its heading, if it starts with one.
    pub fn title(&self) -> Option<&str> {
        self.part.as_ref().filter(|part| part.kind == PartKind::Heading).map(|part| self.markdown.title(part))
    }

    /// Whether the two have text in common.
    pub fn overlaps(&self, other: &Self) -> bool {
        let meet = |a: &Span| other.spans.iter().any(|b| a.start < b.end && b.start < a.end);
        self.is_in_text_of(other) && self.spans.iter().any(meet)
    }

    /// Whether all of `other` lies inside this one.
    pub fn contains(&self, other: &Self) -> bool {
        let is_inside =
            |inner: &Span| self.spans.iter().any(|outer| outer.start <= inner.start && inner.end <= outer.end);
        self.is_in_text_of(other) && other.spans.iter().all(is_inside)
    }

    /// Whether it has the text at an offset of a file's [`text`](crate::File::text). That may be a followed file.
    #[doc(hidden)]
    pub fn holds(&self, path: &str, offset: usize) -> bool {
        let mut lines = self.spans.iter().flat_map(|span| offsets::lines(self.body(), span.clone()));
        lines.any(|line| {
            let location = self.document.locate(line);
            location.path == path && location.span().is_some_and(|span| (span.start..=span.end).contains(&offset))
        })
    }

    /// Whether the spans of both count in one text: the prompt of one file, or the value of one key.
    fn is_in_text_of(&self, other: &Self) -> bool {
        self.path() == other.path() && self.document.key() == other.document.key()
    }

    pub(crate) fn body(&self) -> &str {
        &self.markdown.body
    }

    pub(crate) fn live(&self) -> &Live {
        self.markdown.live()
    }

    pub(crate) fn live_spans(&self) -> impl Iterator<Item = LiveSpan> {
        self.spans.iter().map(|span| self.live().span_of(span))
    }

    /// From the start of its first stretch to the end of its last.
    #[doc(hidden)]
    pub fn hull(&self) -> BodySpan {
        self.spans.first().zip(self.spans.last()).map(|(first, last)| first.start..last.end).unwrap_or_default()
    }

    /// The parts inside it, without itself.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Part> {
        let own = self.part.as_ref().map(|part| (part.span.start, part.kind));
        let inside = self.spans.iter().flat_map(|span| self.markdown.parts_in(span));
        inside.filter(move |part| Some((part.span.start, part.kind)) != own)
    }

    pub(crate) fn source_of(&self, live: &LiveSpan) -> BodySpan {
        self.live().source_of(live, self.body())
    }

    pub(crate) fn locate_live(&self, live: &LiveSpan) -> Location {
        self.document.locate(self.source_of(live))
    }

    /// The whole of its file.
    pub fn whole_file(&self) -> Self {
        Self::whole(self.document.clone())
    }
}
