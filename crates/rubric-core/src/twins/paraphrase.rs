//! Pairs the headings of a paraphrase.

use super::matching::Matching;
use super::pattern::Pattern;
use super::sections::{self, Half, TOP};
use crate::config::Twins;
use crate::document::PartKind;
use crate::place::{Passage, Wanted, quote_step};

/// The twin's halves, and the index of each primary half's partner among them.
pub(super) fn counterparts(
    entry: &Twins,
    primary: &[Half],
    twin: &Passage,
    pattern: Option<&Pattern>,
) -> (Vec<Half>, Vec<Option<usize>>) {
    let mut halves = sections::split(twin, pattern);
    let matching_count = halves.len();
    // The twin need not use the primary's numbering: any heading can be a counterpart, but is never an extra section.
    if let Some(pattern) = pattern {
        let unnumbered = twin.parts().filter(|part| part.kind == PartKind::Heading);
        let titled = unnumbered
            .map(|part| (twin.markdown.title(part), part))
            .filter(|(title, _)| pattern.opening(title).is_none());
        halves.extend(titled.map(|(title, part)| Half::new(title, None, twin.of_part(part, &quote_step(title)))));
    }
    let mut matching = Matching::new(primary.len(), halves.len());
    for given in &entry.pair {
        if let Some((left, right)) = best_fit(&given.key, primary).zip(best_fit(&given.value, &halves)) {
            matching.join(left, right);
        }
    }
    fn name(half: &Half) -> &str {
        if half.title == TOP { TOP } else { &half.name }
    }
    matching.by(|index| Some(&primary[index].title), |index| Some(&halves[index].title));
    matching.by(
        |index| Some(name(&primary[index])).filter(|name| !name.is_empty()),
        |index| Some(name(&halves[index])).filter(|_| index < matching_count),
    );
    matching.by(|index| primary[index].id.as_ref(), |index| halves[index].id.as_ref());
    matching.by_opening(|index| name(&primary[index]), |index| name(&halves[index]));

    let mut kept = Vec::new();
    let mut new_index = Vec::new();
    for (index, half) in halves.into_iter().enumerate() {
        new_index.push(kept.len());
        if index < matching_count || matching.is_taken(index) {
            kept.push(half);
        }
    }
    (kept, matching.partners.iter().map(|partner| partner.map(|index| new_index[index])).collect())
}

pub(super) fn best_fit<'a>(step: &str, halves: impl IntoIterator<Item = &'a Half>) -> Option<usize> {
    let wanted = Wanted::new(step);
    let fits =
        halves.into_iter().enumerate().filter_map(|(index, half)| Some((wanted.fit(&half.title, &half.title)?, index)));
    fits.min().map(|(_, index)| index)
}
