//! Splits one side of a pair into halves.

use super::half::{Half, up_to_id};
use super::pattern::Pattern;
use super::section::TOP;
use crate::document::{Part, PartKind};
use crate::offsets::{self, Span};
use crate::place::{Passage, quote_step};
use crate::sides::{Side, Sides};
use crate::words::WordSet;

/// With a pattern, each matching heading with what is under it, up to the next that matches.
/// `item {id}` takes the numbered items where no heading fits it.
/// Without, the text before the first heading, then each heading's own text.
pub(super) fn sections(place: &Passage, pattern: Option<&Pattern>) -> Vec<Half> {
    let passages = match pattern {
        None => place.outline(),
        Some(pattern) => place.split_at_headings(|title| Some(up_to_id(title, pattern.opening(title)?.id))),
    };
    if passages.is_empty() && pattern.is_some_and(Pattern::takes_items) {
        return place.numbered_items().into_iter().map(|(title, item)| Half::new(&title, pattern, item)).collect();
    }
    passages.iter().map(|passage| Half::new(passage.title().unwrap_or(TOP), pattern, passage.clone())).collect()
}

/// The headings that a pattern leaves out. A paraphrase need not number its sections, so any can be a counterpart.
pub(super) fn other_headings(place: &Passage, pattern: &Pattern) -> Vec<Half> {
    let headings = place.parts().filter(|part| part.kind == PartKind::Heading);
    let titled = headings.map(|heading| (place.markdown.title(heading), heading));
    let others = titled.filter(|(title, _)| pattern.opening(title).is_none());
    others.map(|(title, heading)| Half::new(title, None, place.of_part(heading, &quote_step(title)))).collect()
}

/// What is left of a place without the spans that are `taken`, heading by heading.
pub(super) fn rest(place: &Passage, mut taken: Vec<Span>) -> Vec<Half> {
    taken.retain(|span| !span.is_empty());
    offsets::merge(&mut taken);
    let own_heading = place.title().map(|_| {
        let line = place.hull().start..place.below_heading().start;
        Passage { spans: vec![line], ..place.clone() }
    });
    let mut halves = Vec::new();
    for part in own_heading.into_iter().chain(place.outline()) {
        let mut spans: Vec<_> = part.spans.iter().flat_map(|span| offsets::outside(span, &taken)).collect();
        spans.retain(|span| !part.live().text_of(span).is_empty());
        let Some(first) = spans.first() else { continue };
        let heading = part.part.clone().filter(|heading| first.contains(&heading.title.start));
        halves.push(Half::new(part.title().unwrap_or(TOP), None, Passage { spans, part: heading, ..part.clone() }));
    }
    halves
}

/// Where only one file opens with a title of its own, the text under that title is its `(top)`.
pub(super) fn join_own_title(halves: &mut Sides<Vec<Half>>, side: Side, is_kept_apart: impl Fn(&Half) -> bool) {
    let ([top, title, rest @ ..], [other_top, others @ ..]) = (&halves[side][..], &halves[side.other()][..]) else {
        return;
    };
    if !title.is_title() || rest.iter().chain(others).any(Half::is_title) {
        return;
    }
    let name = title.name();
    if is_kept_apart(title) || others.iter().any(|other| other.name() == name) {
        return;
    }
    let wanted = WordSet::of(other_top.body());
    let is_closer = WordSet::of(title.body()).likeness(&wanted) > WordSet::of(top.body()).likeness(&wanted);
    if title.body().is_empty() || !wanted.is_empty() && (top.body().is_empty() || is_closer) {
        let span = top.start()..title.passage.hull().end;
        halves[side].remove(1);
        halves[side][0].passage.spans = vec![span];
    }
}

/// The title of the heading above a half, inside `place`. A file's own title is no parent: all else stands under it.
pub(super) fn parent_of<'a>(half: &'a Half, place: &Passage) -> Option<&'a str> {
    let (markdown, own) = (&half.passage.markdown, half.heading()?);
    let is_above = |part: &&Part| part.kind == PartKind::Heading && !part.is(own);
    let parent = markdown.parts_around(own.span.start).rfind(is_above)?;
    let is_own_title =
        parent.depth == 1 && markdown.headings_in(&markdown.span).next().is_some_and(|first| first.is(parent));
    let is_inside = parent.span.start >= place.below_heading().start;
    (is_inside && !is_own_title).then(|| markdown.title(parent))
}
