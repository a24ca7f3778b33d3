//! The headings of a paraphrase that can be a counterpart.

use super::counterparts::Paired;
use super::pattern::Pattern;
use super::sections::Half;
use crate::document::PartKind;
use crate::place::{Passage, Wanted, quote_step};

/// The twin need not use the primary's numbering: any heading can be a counterpart, but is never an extra section.
pub(super) fn unnumbered_headings(twin: &Passage, pattern: Option<&Pattern>) -> Vec<Half> {
    let Some(pattern) = pattern else { return Vec::new() };
    let mut halves = Vec::new();
    for heading in twin.parts().filter(|part| part.kind == PartKind::Heading) {
        let title = twin.markdown.title(heading);
        if pattern.opening(title).is_none() {
            halves.push(Half::new(title, None, twin.of_part(heading, &quote_step(title))));
        }
    }
    halves
}

/// Drops the twin's halves from `first_unnumbered` on that are nobody's counterpart.
pub(super) fn without_unused_headings(mut paired: Paired, first_unnumbered: usize) -> Paired {
    let unnumbered = paired.halves.twin.split_off(first_unnumbered);
    for partner in paired.partners.iter_mut().flatten() {
        if let Some(position) = partner.checked_sub(first_unnumbered) {
            *partner = paired.halves.twin.len();
            paired.halves.twin.push(unnumbered[position].clone());
        }
    }
    paired
}

pub(super) fn best_fit<'a>(step: &str, halves: impl IntoIterator<Item = &'a Half>) -> Option<usize> {
    let wanted = Wanted::new(step);
    let fits =
        halves.into_iter().enumerate().filter_map(|(index, half)| Some((wanted.fit(&half.title, &half.title)?, index)));
    fits.min().map(|(_, index)| index)
}
