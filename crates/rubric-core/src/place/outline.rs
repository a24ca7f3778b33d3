//! Splits a passage at its headings.

use super::{Passage, quote_step};
use crate::document::{Part, PartKind};
use crate::offsets::Span;

/// So many words of an item stand in for the title that it lacks.
const TITLE_WORDS: usize = 6;

impl Passage {
    /// The text before its first heading, then each heading with its own text, up to the next of any level.
    pub fn outline(&self) -> Vec<Self> {
        let mut parts = vec![self.top()];
        parts.extend(self.split_at_headings(|title| Some(title)));
        parts
    }

    /// Its text after its own heading.
    pub(crate) fn below_heading(&self) -> Span {
        let hull = self.hull();
        match &self.part {
            Some(own) if own.kind == PartKind::Heading => {
                self.markdown.block_end(own.span.start).min(hull.end)..hull.end
            }
            _ => hull,
        }
    }

    /// The text between its own heading and the first heading inside it.
    pub(crate) fn top(&self) -> Self {
        let start = self.below_heading().start;
        let first_heading = self.parts().find(|part| part.kind == PartKind::Heading);
        let end = first_heading.map_or(self.hull().end, |heading| heading.span.start);
        let mut spans: Vec<_> = self.spans.iter().map(|span| span.start.max(start)..span.end.min(end)).collect();
        spans.retain(|span| span.start < span.end);
        if spans.is_empty() {
            spans.push(start..start);
        }
        Self { spans, part: None, ..self.clone() }
    }

    /// Each numbered item that lies in no other, with a title such as `item 3: Seeds`.
    pub(crate) fn numbered_items(&self) -> Vec<(String, Self)> {
        let mut items = Vec::new();
        let mut numbered: Vec<_> = self.parts().filter_map(|part| Some((part, part.ordinal?))).collect();
        numbered.dedup_by(|(next, _), (kept, _)| next.span.start < kept.span.end);
        for (part, ordinal) in numbered {
            let is_bold = part.title != part.label;
            let words = self.markdown.title(part).split(' ').take(if is_bold { usize::MAX } else { TITLE_WORDS });
            let (step, name) = (format!("item {ordinal}"), words.collect::<Vec<_>>().join(" "));
            items.push((format!("{step}: {}", name.trim_end_matches(['.', ':', ','])), self.of_part(part, &step)));
        }
        items
    }

    /// Each chosen heading with what is under it, up to the next chosen one.
    /// `step_for` chooses a heading by giving the step that names it.
    pub(crate) fn split_at_headings(&self, step_for: impl Fn(&str) -> Option<&str>) -> Vec<Self> {
        let headings = self.parts().filter(|part| part.kind == PartKind::Heading);
        let chosen: Vec<(&Part, &str)> =
            headings.filter_map(|heading| Some((heading, step_for(self.markdown.title(heading))?))).collect();
        let mut passages = Vec::new();
        let mut covered_to = 0;
        for (index, (heading, step)) in chosen.iter().enumerate() {
            covered_to = heading.span.end.max(covered_to).min(self.hull().end);
            let end = chosen.get(index + 1).map_or(covered_to, |(next, _)| next.span.start.min(covered_to));
            let span = heading.span.start..end;
            passages.push(Self { part: Some((*heading).clone()), ..self.narrowed(vec![span], &quote_step(step)) });
        }
        passages
    }
}
