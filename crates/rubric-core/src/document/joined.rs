//! A prompt with parts of other files set into it, and the way back to the real files.

use std::sync::Arc;

use super::markdown::Markdown;
use super::{Container, Document, Kind};
use crate::file::ReadError;
use crate::finding::Location;
use crate::offsets::{self, Edit, OffsetMap, Span};

/// What a joined body is made of.
#[derive(Debug)]
pub(super) struct Sources {
    host: Arc<Document>,
    /// In order. What lies between two pieces stands in no file: line ends, indentation and heading marks.
    pieces: Vec<Piece>,
    /// All that is not the host's, sorted and apart.
    followed: Vec<Span>,
    /// The words that only point to a followed part, sorted and apart.
    pointer_text: Vec<Span>,
}

/// A stretch of the joined body that is a copy of a stretch of a real one.
#[derive(Debug)]
struct Piece {
    span: Span,
    document: Arc<Document>,
    source_start: usize,
}

/// Builds a joined body from left to right.
pub(crate) struct Splicer {
    body: String,
    sources: Sources,
}

impl Splicer {
    pub(crate) fn new(host: Arc<Document>) -> Self {
        Self {
            body: String::new(),
            sources: Sources { host, pieces: Vec::new(), followed: Vec::new(), pointer_text: Vec::new() },
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.body.len()
    }

    /// Adds a span of a body. `pointer_text` are sorted spans of that body.
    pub(crate) fn copy(&mut self, document: &Arc<Document>, source: Span, pointer_text: &[Span]) {
        if source.is_empty() {
            return;
        }
        let start = self.body.len();
        self.body.push_str(&document.body()[source.clone()]);
        if !Arc::ptr_eq(document, &self.sources.host) {
            extend(&mut self.sources.followed, start..self.body.len());
        }
        let ahead = &pointer_text[pointer_text.partition_point(|words| words.end <= source.start)..];
        for words in ahead.iter().take_while(|words| words.start < source.end) {
            let (from, to) = (words.start.max(source.start), words.end.min(source.end));
            extend(&mut self.sources.pointer_text, start + from - source.start..start + to - source.start);
        }
        self.sources.pieces.push(Piece {
            span: start..self.body.len(),
            document: document.clone(),
            source_start: source.start,
        });
    }

    /// Adds text that stands in no file.
    pub(crate) fn glue(&mut self, text: &str) {
        if !text.is_empty() {
            extend(&mut self.sources.followed, self.body.len()..self.body.len() + text.len());
            self.body.push_str(text);
        }
    }

    pub(crate) fn finish(self) -> Result<Document, ReadError> {
        let (sources, whole) = (self.sources, 0..self.body.len());
        let markdown = Markdown::parse(self.body.into(), whole).map_err(|too_deep| {
            let at = sources.locate(&(too_deep.offset..too_deep.offset));
            ReadError::new(&at.path, too_deep).at_line(at.line)
        })?;
        Ok(Document {
            file: sources.host.file.clone(),
            container: Container::Plain,
            map: OffsetMap::default(),
            markdown: Arc::new(markdown),
            kind: Kind::Joined(sources),
        })
    }
}

/// Adds a span at the end of a sorted list, as part of the last one if they touch.
fn extend(spans: &mut Vec<Span>, span: Span) {
    match spans.last_mut() {
        Some(last) if last.end == span.start => last.end = span.end,
        _ => spans.push(span),
    }
}

impl Sources {
    pub(super) fn host(&self) -> &Arc<Document> {
        &self.host
    }

    /// A span that runs on into another file is cut at the end of its first.
    pub(super) fn locate(&self, span: &Span) -> Location {
        let pieces = &self.pieces[self.pieces.partition_point(|piece| piece.span.end <= span.start)..];
        let Some(first) = pieces.first() else {
            return self.host.locate(self.host.body().len()..self.host.body().len());
        };
        let reached = &pieces[..pieces.partition_point(|piece| piece.span.start < span.end)];
        let last = reached.iter().take_while(|piece| Arc::ptr_eq(&piece.document, &first.document)).last();
        let start = first.source_of(span.start);
        first.document.locate(start..last.unwrap_or(first).source_of(span.end).max(start))
    }

    /// The real document that an edit belongs in. What reaches over followed text is an edit of the host alone, and
    /// so is an addition right after that text.
    fn route(&self, edit: Edit, body: &str) -> (Arc<Document>, Edit) {
        let span = edit.span.clone();
        let run = self.followed.get(self.followed.partition_point(|run| run.end <= span.start));
        let inside = run.map(|run| offsets::trim(body, run.clone())).unwrap_or_default();
        let pieces = &self.pieces[self.pieces.partition_point(|piece| piece.span.end <= span.start)..];
        if let Some(first) = pieces.first()
            && inside.contains(&span.start)
            && span.end <= inside.end
        {
            let reached = pieces.iter().take_while(|piece| piece.span.start < span.end);
            let last = reached.filter(|piece| Arc::ptr_eq(&piece.document, &first.document)).last().unwrap_or(first);
            let start = first.source_of(span.start);
            return (first.document.clone(), Edit::new(start..last.source_of(span.end).max(start), edit.text));
        }
        self.route_to_host(edit)
    }

    fn route_to_host(&self, Edit { span, text }: Edit) -> (Arc<Document>, Edit) {
        (self.host.clone(), Edit::new(self.host_offset(span.start)..self.host_offset(span.end), text))
    }

    /// An offset in followed text gives the spot where that text was set in.
    fn host_offset(&self, offset: usize) -> usize {
        let before = &self.pieces[..self.pieces.partition_point(|piece| piece.span.start <= offset)];
        let own = before.iter().rfind(|piece| Arc::ptr_eq(&piece.document, &self.host));
        own.map_or(0, |piece| piece.source_of(offset))
    }
}

impl Piece {
    fn source_of(&self, offset: usize) -> usize {
        self.source_start + offset.clamp(self.span.start, self.span.end) - self.span.start
    }
}

impl Document {
    fn sources(&self) -> Option<&Sources> {
        if let Kind::Joined(sources) = &self.kind { Some(sources) } else { None }
    }

    /// The spans of the body that come from followed files, sorted and apart.
    pub(crate) fn followed(&self) -> &[Span] {
        self.sources().map_or(&[], |sources| &sources.followed)
    }

    /// The spans of the body whose words only point to a followed part, sorted and apart. They demand nothing.
    pub(crate) fn pointer_text(&self) -> &[Span] {
        self.sources().map_or(&[], |sources| &sources.pointer_text)
    }

    /// The document of a real file that an edit of this body belongs in, and the same edit of that one's body.
    pub(crate) fn route(self: &Arc<Self>, edit: Edit) -> (Arc<Self>, Edit) {
        match self.sources() {
            Some(sources) => sources.route(edit, self.body()),
            None => (self.clone(), edit),
        }
    }

    /// The prompt without its followed parts, and what an edit of this body changes there.
    pub(crate) fn route_to_own(self: &Arc<Self>, edit: Edit) -> (Arc<Self>, Edit) {
        match self.sources() {
            Some(sources) => sources.route_to_host(edit),
            None => (self.clone(), edit),
        }
    }

    /// Where each followed piece starts that has text in a span of this body.
    pub(crate) fn followed_locations(&self, span: &Span) -> Vec<Location> {
        let Some(sources) = self.sources() else { return Vec::new() };
        let ahead = &sources.pieces[sources.pieces.partition_point(|piece| piece.span.end <= span.start)..];
        let mut found = Vec::new();
        for piece in ahead.iter().take_while(|piece| piece.span.start < span.end) {
            if !Arc::ptr_eq(&piece.document, &sources.host) {
                let start = piece.source_of(span.start);
                found.push(piece.document.locate(start..start));
            }
        }
        found
    }

    /// Where an offset of the host's own body is in this one.
    pub(crate) fn offset_of_own(&self, offset: usize) -> usize {
        let Some(sources) = self.sources() else { return offset };
        let mut own = sources.pieces.iter().filter(|piece| Arc::ptr_eq(&piece.document, &sources.host));
        let holder = own.find(|piece| offset < piece.source_start + piece.span.len());
        holder.map_or(self.body().len(), |piece| piece.span.start + offset.saturating_sub(piece.source_start))
    }
}
