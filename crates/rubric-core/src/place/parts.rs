//! Finds the heading, lead paragraph or list item that a step names.

use std::borrow::Cow;

use super::Passage;
use super::label::{Fit, Wanted, forms};
use crate::document::{Markdown, Part, PartKind};
use crate::offsets::Span;

/// Among fewer parts than this, trying each is faster than building the index.
const MIN_INDEXED_PARTS: usize = 256;
/// How much of a label the index holds.
const KEY_BYTES: usize = 120;

/// How well a part fits a step, among parts of its kind. The lowest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    fit: Fit,
    depth: usize,
}

impl Passage {
    /// The parts that fit a step best, in order. More than one is a tie.
    pub(crate) fn best_parts(&self, step: &str) -> Vec<&Part> {
        let wanted = Wanted::new(step);
        for kind in PartKind::ALL {
            let of_kind = self.candidates(&wanted).filter(|part| part.kind == kind);
            let ranked: Vec<_> = of_kind.filter_map(|part| Some((self.rank(part, &wanted)?, part))).collect();
            let Some(best) = ranked.iter().map(|(rank, _)| *rank).min() else { continue };
            let mut parts: Vec<_> =
                ranked.into_iter().filter(|(rank, _)| *rank == best).map(|(_, part)| part).collect();
            parts.sort_by_key(|part| part.span.start);
            parts.dedup_by_key(|part| part.span.start);
            return parts;
        }
        Vec::new()
    }

    /// Whether the part is the one best fit of a step. It stops at the first rival, so equal titles cost no time.
    pub(super) fn step_leads_to(&self, step: &str, part: &Part) -> bool {
        let wanted = Wanted::new(step);
        let Some(own) = self.rank(part, &wanted) else { return false };
        let mut rivals = self.candidates(&wanted).filter(|other| other.kind <= part.kind && !other.is(part));
        self.has_part(part)
            && !rivals.any(|other| self.rank(other, &wanted).is_some_and(|rank| (other.kind, rank) <= (part.kind, own)))
    }

    fn rank(&self, part: &Part, wanted: &Wanted) -> Option<Rank> {
        let label = label_of(&self.markdown, part, &part.label);
        let title = label_of(&self.markdown, part, &part.title);
        Some(Rank { fit: wanted.fit(&label, &title)?, depth: part.depth })
    }

    /// Every part inside that fits, and perhaps others, in any order and perhaps twice.
    fn candidates(&self, wanted: &Wanted) -> Box<dyn Iterator<Item = &Part> + '_> {
        let count: usize = self.spans.iter().map(|span| self.markdown.parts_in(span).len()).sum();
        if count < MIN_INDEXED_PARTS || wanted.spellings().is_empty() {
            return Box::new(self.parts());
        }
        let index = self.markdown.label_index.get_or_init(|| label_index(&self.markdown));
        let runs: Vec<_> = wanted.spellings().iter().map(|spelling| opening_with(index, key_of(spelling))).collect();
        let parts = runs.into_iter().flatten().map(|(_, part)| &self.markdown.parts[*part]);
        Box::new(parts.filter(|part| self.has_part(part)))
    }

    /// Whether it is one of [`parts`](Self::parts).
    fn has_part(&self, part: &Part) -> bool {
        self.spans.iter().any(|span| span.contains(&part.span.start))
            && !self.part.as_ref().is_some_and(|own| own.is(part))
    }
}

fn label_index(markdown: &Markdown) -> Vec<(String, usize)> {
    let mut index = Vec::new();
    for (position, part) in markdown.parts.iter().enumerate() {
        let label = label_of(markdown, part, &part.label);
        // With room for a number or an emoji before the key.
        let label = label[..label.ceil_char_boundary(3 * KEY_BYTES)].to_lowercase();
        let mut keys: Vec<_> = forms(&label).map(key_of).collect();
        keys.sort_unstable();
        keys.dedup();
        index.extend(keys.into_iter().map(|key| (key.to_owned(), position)));
    }
    index.sort_unstable();
    index
}

fn key_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(KEY_BYTES)]
}

fn opening_with<'a>(index: &'a [(String, usize)], opening: &str) -> &'a [(String, usize)] {
    let rest = &index[index.partition_point(|(key, _)| key.as_str() < opening)..];
    &rest[..rest.partition_point(|(key, _)| key.starts_with(opening))]
}

/// The live text of a part's label or title, after its number if it is an ordered item.
pub(super) fn label_of<'a>(markdown: &'a Markdown, part: &Part, span: &Span) -> Cow<'a, str> {
    let text = markdown.live().text_of(span);
    part.ordinal.map_or(text.into(), |ordinal| format!("{ordinal}. {text}").into())
}
