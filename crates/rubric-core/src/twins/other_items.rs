//! The items of a composer's list that name no section. They restate rules from elsewhere, so every word of them counts.

use std::collections::HashSet;

use super::Pair;
use super::sections::Half;
use crate::document::PartKind;
use crate::offsets::Span;
use crate::place::Passage;

/// They are those that stand in one list with an item that does name a section.
pub(super) fn of(pair: &Pair) -> Option<Half> {
    let halves =
        pair.sections.iter().filter(|section| !section.is_template()).filter_map(|section| section.twin.as_ref());
    let naming: HashSet<_> = halves.flat_map(|half| &half.passage.spans).map(|item| item.start).collect();
    let twin = &pair.twin;
    let items: Vec<_> = twin.parts().filter(|part| part.kind == PartKind::Item).collect();
    let top = items.iter().map(|item| item.depth).min()?;
    let top_items = items.iter().filter(|item| item.depth == top);
    let spans: Vec<Span> = top_items.map(|item| item.span.start..item.span.end.min(twin.hull().end)).collect();

    let mut others = Vec::new();
    for list in spans.chunk_by(|item, next| twin.live().text_of(&(item.end.min(next.start)..next.start)).is_empty()) {
        if list.iter().any(|item| naming.contains(&item.start)) {
            others.extend(list.iter().filter(|item| !naming.contains(&item.start)).cloned());
        }
    }
    if others.is_empty() {
        return None;
    }
    Some(Half::new("", None, Passage { spans: others, part: None, ..twin.clone() }))
}
