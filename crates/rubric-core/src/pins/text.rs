//! One place as one pin reads it: its live text, or with `exact` its text as written.

use std::borrow::Cow;

use super::Target;
use super::nearness::surroundings;
use crate::config::Pin;
use crate::copy::Within;
use crate::finding::Location;
use crate::offsets::Span;
use crate::place::{Passage, Token};

/// Unless a method says otherwise, its spans are of the text that the pin reads.
#[derive(Clone, Copy)]
pub(super) struct PinnedText<'a> {
    pub(super) pin: &'a Pin,
    pub(super) passage: &'a Passage,
    target: &'a Target,
}

impl<'a> PinnedText<'a> {
    pub(super) fn new(pin: &'a Pin, target: &'a Target) -> Self {
        Self { pin, passage: &target.passage, target }
    }

    pub(super) fn at(self, span: &Span) -> &'a str {
        let text = if self.pin.exact { self.passage.body() } else { &self.passage.live().text };
        &text[span.clone()]
    }

    /// The stretches of the place.
    pub(super) fn spans(self) -> Vec<Span> {
        if self.pin.exact { self.passage.spans.clone() } else { self.passage.live_spans().collect() }
    }

    /// A token as this side of a pair may spell it.
    pub(super) fn spelt<'t>(self, token: &'t Token) -> Cow<'t, Token> {
        let Some(spelling) = &self.target.spelling else { return Cow::Borrowed(token) };
        let mut alternatives: Vec<_> =
            token.written.iter().flat_map(|text| [text.clone(), spelling.apply(text, Within::Both)]).collect();
        alternatives.dedup();
        Token::new(&alternatives).map_or(Cow::Borrowed(token), Cow::Owned)
    }

    /// The occurrences of a token of the pin, in order.
    pub(super) fn find(self, token: &Token) -> Vec<Span> {
        let token = self.spelt(token);
        if self.pin.exact {
            return self.passage.spans.iter().flat_map(|span| token.find_exactly(self.passage.body(), span)).collect();
        }
        super::occurrences(&token, self.passage)
    }

    /// The first occurrence of each token that is there.
    pub(super) fn firsts(self) -> Vec<Span> {
        self.pin.tokens.iter().filter_map(|token| self.find(token).into_iter().next()).collect()
    }

    /// How often the token with this index stands in text that an excerpt leaves out.
    pub(super) fn cut_occurrences(self, index: usize) -> usize {
        self.target.cut_occurrences.get(index).copied().unwrap_or(0)
    }

    /// Whether it holds the token. It stops at the first match.
    pub(super) fn holds(self, token: &Token) -> bool {
        if self.pin.exact {
            return !self.find(token).is_empty();
        }
        let token = self.spelt(token);
        self.passage.spans.iter().any(|span| token.is_at_first_sight(&self.passage.markdown, span))
            || self.passage.live_spans().any(|span| token.is_in(self.passage.live(), &span))
    }

    /// The spans of the body where a `with` word stands near an occurrence. Such words are always read as live text.
    pub(super) fn companions(self, companion: &Token, occurrence: &Span) -> Vec<Span> {
        let found = self.spelt(companion).find(self.passage.live(), &self.live_surroundings(occurrence));
        found.iter().map(|span| self.passage.source_of(span)).collect()
    }

    /// The `with` words that are not near an occurrence.
    pub(super) fn lacking_companions(self, occurrence: &Span) -> Vec<String> {
        let lacking = self.pin.with.iter().filter(|companion| self.companions(companion, occurrence).is_empty());
        lacking.map(|companion| self.spelt(companion).to_string()).collect()
    }

    /// The sentence or paragraph around an occurrence.
    pub(super) fn surroundings(self, occurrence: &Span) -> Span {
        if !self.pin.exact {
            return self.live_surroundings(occurrence);
        }
        let dead = &self.passage.markdown.dead;
        let around = match dead.get(dead.partition_point(|dead| dead.end <= occurrence.start)) {
            Some(comment) if comment.start <= occurrence.start => comment.clone(),
            _ => self.passage.source_of(&self.live_surroundings(occurrence)),
        };
        around.start.min(occurrence.start)..around.end.max(occurrence.end)
    }

    fn live_surroundings(self, occurrence: &Span) -> Span {
        let live = if self.pin.exact { self.passage.live().span_of(occurrence) } else { occurrence.clone() };
        if live.is_empty() { live } else { surroundings(self.passage, &live, self.pin.within) }
    }

    /// The span of the body that a span comes from.
    pub(super) fn source_of(self, span: &Span) -> Span {
        if self.pin.exact { span.clone() } else { self.passage.source_of(span) }
    }

    pub(super) fn locate(self, span: &Span) -> Location {
        self.passage.document.locate(self.source_of(span))
    }
}
