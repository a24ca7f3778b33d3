//! Finds where a text spells an old number or title.

use aho_corasick::AhoCorasick;

use crate::offsets::Span;

/// Looks for many phrases in one pass, since one rename may change a heading in each of many pairs.
pub(super) struct Phrases(Option<AhoCorasick>);

impl Phrases {
    pub(super) fn new<'a>(phrases: impl IntoIterator<Item = &'a str>) -> Self {
        let distinct = std::collections::BTreeSet::from_iter(phrases);
        Self(AhoCorasick::new(distinct.into_iter().filter(|phrase| !phrase.is_empty())).ok())
    }

    /// Where one stands, but not as a part of a longer word or number.
    pub(super) fn in_text(&self, text: &str) -> Vec<Span> {
        let found = self.0.iter().flat_map(|phrases| phrases.find_overlapping_iter(text)).map(|found| found.range());
        found.filter(|span| stands_apart(text, span)).collect()
    }
}

/// The same for one phrase.
pub(super) fn whole_words(text: &str, phrase: &str) -> Vec<Span> {
    let found = text.match_indices(phrase).map(|(start, _)| start..start + phrase.len());
    found.filter(|span| !span.is_empty() && stands_apart(text, span)).collect()
}

fn stands_apart(text: &str, span: &Span) -> bool {
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let goes_on = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_a_tail = before.strip_suffix('.').is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
    let is_apart = !before.ends_with(|c: char| c.is_ascii_alphanumeric())
        && !after.starts_with(|c: char| c.is_ascii_alphanumeric());
    is_apart && !goes_on && !is_a_tail
}
