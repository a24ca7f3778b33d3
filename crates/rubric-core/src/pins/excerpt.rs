//! The few sections of a place that decide whether a pin notices one damage. To read the whole file again for each
//! would take time that grows with its square.

use std::collections::BTreeSet;

use super::text::PinnedText;
use super::{Target, same};
use crate::config::Pin;
use crate::document::PartKind;
use crate::offsets::{self, Edit, Span};
use crate::place::Passage;
use crate::tree::Tree;

const PATH: &str = "excerpt.md";

/// Cuts excerpts from one place of a pin that passes.
pub(super) struct Excerpts<'a> {
    pin: &'a Pin,
    target: &'a Target,
    /// Where each section starts, and where the last ends.
    bounds: Vec<usize>,
    /// For each token, the section of each occurrence.
    occurrences: Vec<Vec<usize>>,
    /// The sections that stand for all others: the first two with each token, with its `with`, and with a value.
    samples: BTreeSet<usize>,
}

impl<'a> Excerpts<'a> {
    /// `None` in a text with no headings, and for a place such as `line:` that an edit of its words can change.
    pub(super) fn of(pin: &'a Pin, target: &'a Target) -> Option<Self> {
        if target.passage.part.is_none() && !is_whole(&target.passage) {
            return None;
        }
        let text = PinnedText::new(pin, target);
        let bounds = section_bounds(&target.passage)?;
        let mut excerpts = Self { pin, target, bounds, occurrences: Vec::new(), samples: BTreeSet::new() };
        for token in &pin.tokens {
            let mut found = text.find(token);
            let sections = excerpts.sample(&found);
            excerpts.occurrences.push(sections);
            found.retain(|span| text.lacking_companions(span).is_empty());
            excerpts.sample(&found);
        }
        excerpts.sample(&same::captures(text).unwrap_or_default());
        Some(excerpts)
    }

    /// The place with these edits, cut to the samples and the edited sections.
    pub(super) fn with(&self, edits: &[Edit]) -> Option<Target> {
        let passage = &self.target.passage;
        let mut kept = self.samples.clone();
        kept.extend(edits.iter().flat_map(|edit| self.section_at(edit.span.start)..=self.section_at(edit.span.end)));
        let spans: Vec<Span> = kept.iter().map(|&section| self.bounds[section]..self.bounds[section + 1]).collect();
        let mut edits = edits.to_vec();
        edits.extend(offsets::outside(&(0..passage.body().len()), &spans).into_iter().map(|cut| Edit::new(cut, "")));
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        edits.dedup();

        let body = offsets::apply(passage.body(), edits.clone())?;
        let document = Tree::from_files([(PATH, &*body)]).document(PATH).ok().filter(|read| read.body() == body)?;
        let spans = passage.spans.iter().map(|span| moved(span.start, &edits)..moved(span.end, &edits)).collect();
        let count_in = |sections: &[usize], section| {
            sections.partition_point(|&it| it <= section) - sections.partition_point(|&it| it < section)
        };
        let cut_from = |all: &Vec<usize>| all.len() - kept.iter().map(|&section| count_in(all, section)).sum::<usize>();
        Some(Target {
            passage: Passage { spans, ..Passage::whole(document) },
            cut_occurrences: self.occurrences.iter().map(cut_from).collect(),
            ..self.target.clone()
        })
    }

    /// Takes the first two sections that have one of the spans as samples, and gives the section of each span.
    fn sample(&mut self, spans: &[Span]) -> Vec<usize> {
        let text = PinnedText::new(self.pin, self.target);
        let sections: Vec<usize> = spans.iter().map(|span| self.section_at(text.source_of(span).start)).collect();
        self.samples.extend(sections.chunk_by(PartialEq::eq).take(2).map(|same| same[0]));
        sections
    }

    fn section_at(&self, offset: usize) -> usize {
        self.bounds[..self.bounds.len() - 1].partition_point(|&start| start <= offset).saturating_sub(1)
    }
}

pub(super) fn is_whole(passage: &Passage) -> bool {
    passage.spans == [passage.document.markdown().span.clone()]
}

/// From the heading above a passage to its end, split at each heading.
fn section_bounds(passage: &Passage) -> Option<Vec<usize>> {
    let (hull, markdown) = (passage.hull(), &passage.markdown);
    let above = markdown.heading_around(hull.start);
    let inside = passage.parts().filter(|part| part.kind == PartKind::Heading);
    let line_start = |offset| offsets::line_around(passage.body(), offset).start;
    let mut bounds: Vec<usize> = above.into_iter().chain(inside).map(|part| line_start(part.span.start)).collect();
    bounds.first()?;
    if above.is_none() {
        bounds.insert(0, markdown.span.start);
    }
    bounds.push(hull.end);
    bounds.dedup();
    bounds.is_sorted().then_some(bounds).filter(|bounds| bounds.len() > 1)
}

/// Where an offset is after the edits, which are in order.
fn moved(offset: usize, edits: &[Edit]) -> usize {
    let before = edits.iter().take_while(|edit| edit.span.start < offset);
    before.fold(offset, |moved, edit| moved + edit.text.len() - (edit.span.end.min(offset) - edit.span.start))
}
