//! A prompt with parts of other files set into it, and the way back to the real files.

use std::sync::Arc;

use super::{Container, Document, Piece, Sources};
use crate::file::ReadError;
use crate::finding::Location;
use crate::offsets::{self, Edit, OffsetMap, Span};

/// Builds a joined body from left to right.
pub(crate) struct Splicer {
    host: Arc<Document>,
    body: String,
    sources: Sources,
}

impl Splicer {
    pub(crate) fn new(host: Arc<Document>) -> Self {
        Self { host, body: String::new(), sources: Sources::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.body.len()
    }

    /// Adds a span of a body. `pointer_text` are sorted spans of that body.
    pub(crate) fn copy(&mut self, document: &Arc<Document>, source: Span, pointer_text: &[Span]) {
        if source.is_empty() {
            return;
        }
        let span = self.body.len()..self.body.len() + source.len();
        self.body.push_str(&document.body()[source.clone()]);
        if !Arc::ptr_eq(document, &self.host) {
            extend(&mut self.sources.followed, span.clone());
        }
        let moved = |offset: usize| span.start + offset.clamp(source.start, source.end) - source.start;
        for words in offsets::meeting(pointer_text, &source, |words| words) {
            extend(&mut self.sources.pointer_text, moved(words.start)..moved(words.end));
        }
        self.sources.pieces.push(Piece { span, document: document.clone(), source_start: source.start });
    }

    /// Adds text that stands in no file.
    pub(crate) fn glue(&mut self, text: &str) {
        if !text.is_empty() {
            extend(&mut self.sources.followed, self.body.len()..self.body.len() + text.len());
            self.body.push_str(text);
        }
    }

    pub(crate) fn finish(self) -> Result<Document, ReadError> {
        let plain = Document::plain(self.host.file.clone(), Container::Plain, self.body.into(), OffsetMap::default());
        Document { key: self.host.key.clone(), sources: Sources { host: Some(self.host), ..self.sources }, ..plain }
            .parsed()
    }
}

/// Adds a span at the end of a sorted list, as part of the last one if they touch.
fn extend(spans: &mut Vec<Span>, span: Span) {
    match spans.last_mut() {
        Some(last) if last.end == span.start => last.end = span.end,
        _ => spans.push(span),
    }
}

impl Piece {
    fn source_of(&self, offset: usize) -> usize {
        self.source_start + offset.clamp(self.span.start, self.span.end) - self.span.start
    }

    fn is_from(&self, document: &Document) -> bool {
        std::ptr::eq(&*self.document, document)
    }
}

impl Document {
    /// Where a span of the body is in the real file. One that runs on into another file is cut at the end of its first.
    pub fn locate(&self, span: Span) -> Location {
        let Some(host) = &self.sources.host else { return self.file.locate(self.map.source_span(&span)) };
        let Some((first, reached)) = self.pieces_at(&span) else {
            return host.locate(host.body().len()..host.body().len());
        };
        let last = reached.iter().take_while(|piece| piece.is_from(&first.document)).last().unwrap_or(first);
        let start = first.source_of(span.start);
        first.document.locate(start..last.source_of(span.end).max(start))
    }

    /// The spans of the body that come from followed files, sorted and apart.
    pub(crate) fn followed(&self) -> &[Span] {
        &self.sources.followed
    }

    /// The spans of the body whose words only point to a followed part, sorted and apart. They demand nothing.
    pub(crate) fn pointer_text(&self) -> &[Span] {
        &self.sources.pointer_text
    }

    /// The document of a real file that an edit of this body belongs in, and the same edit of that one's body. What
    /// reaches over followed text is an edit of the host alone, and so is an addition right after that text.
    pub(crate) fn route(self: &Arc<Self>, edit: Edit) -> (Arc<Self>, Edit) {
        let (span, followed) = (&edit.span, self.followed());
        let run = followed.get(followed.partition_point(|run| run.end <= span.start));
        let inside = run.map(|run| offsets::trim(self.body(), run.clone())).unwrap_or_default();
        let is_inside = inside.contains(&span.start) && span.end <= inside.end;
        let Some((first, reached)) = self.pieces_at(span).filter(|_| is_inside) else { return self.route_to_own(edit) };
        let last = reached.iter().rfind(|piece| piece.is_from(&first.document)).unwrap_or(first);
        let start = first.source_of(span.start);
        (first.document.clone(), Edit::new(start..last.source_of(span.end).max(start), edit.text))
    }

    /// The prompt without its followed parts, and what an edit of this body changes there. An offset in followed text
    /// stands for the spot where that text was set in.
    pub(crate) fn route_to_own(self: &Arc<Self>, edit: Edit) -> (Arc<Self>, Edit) {
        let Sources { host: Some(host), pieces, .. } = &self.sources else { return (self.clone(), edit) };
        let in_host = |offset: usize| {
            let before = &pieces[..pieces.partition_point(|piece| piece.span.start <= offset)];
            before.iter().rfind(|piece| piece.is_from(host)).map_or(0, |piece| piece.source_of(offset))
        };
        (host.clone(), Edit::new(in_host(edit.span.start)..in_host(edit.span.end), edit.text))
    }

    /// Where each followed piece starts that has text in a span of this body.
    pub(crate) fn followed_locations(&self, span: &Span) -> Vec<Location> {
        let pieces = offsets::meeting(&self.sources.pieces, span, |piece| &piece.span).iter();
        let locate = |piece: &Piece| piece.document.locate(piece.source_of(span.start)..piece.source_of(span.start));
        pieces.filter(|piece| !piece.is_from(self.own())).map(locate).collect()
    }

    /// Where an offset of the host's own body is in this one.
    pub(crate) fn offset_of_own(&self, offset: usize) -> usize {
        let Some(host) = &self.sources.host else { return offset };
        let mut own = self.sources.pieces.iter().filter(|piece| piece.is_from(host));
        let holder = own.find(|piece| offset < piece.source_start + piece.span.len());
        holder.map_or(self.body().len(), |piece| piece.span.start + offset.saturating_sub(piece.source_start))
    }

    /// The first piece that ends after the start of a span, and the pieces that have text of the span.
    fn pieces_at(&self, span: &Span) -> Option<(&Piece, &[Piece])> {
        let pieces = &self.sources.pieces;
        let first = pieces.get(pieces.partition_point(|piece| piece.span.end <= span.start))?;
        Some((first, offsets::meeting(pieces, span, |piece| &piece.span)))
    }
}
