//! The parts of a title: its number, which is free to change, and its words, which are not.

use super::words_of;
use crate::place::{IdContext, leading_id, without_emoji, without_number};

/// A title such as `Step 0.6: Smoke run` or `3. Figures`.
pub(crate) struct Title<'a> {
    /// The word before the number, such as `Step`. It may be empty.
    pub(crate) label: &'a str,
    pub(crate) number: Option<&'a str>,
    /// What follows the number.
    pub(crate) rest: &'a str,
}

impl<'a> Title<'a> {
    pub(crate) fn read(text: &'a str) -> Self {
        let plain = without_emoji(text);
        let rest = without_number(plain);
        if rest.len() < plain.len() {
            return Self { label: "", number: Some(leading_id(plain, IdContext::Title)), rest };
        }
        Self::labelled(plain).unwrap_or(Self { label: "", number: None, rest: plain })
    }

    /// A mark must end the number, or "Over 50 lines" would have one.
    fn labelled(text: &'a str) -> Option<Self> {
        let (label, after) = text.split_once(' ').filter(|(label, _)| label.chars().all(char::is_alphabetic))?;
        let (number, rest) = after.split_at(leading_id(after, IdContext::Title).len());
        let is_ended = rest.is_empty() || rest.trim_start().starts_with([':', '.', ')', '-', '(']);
        let rest = rest.trim_start_matches([' ', ':', '.', ')', '-']);
        (is_ended && number.starts_with(|c: char| c.is_ascii_digit())).then_some(Self {
            label,
            number: Some(number),
            rest,
        })
    }

    /// Its words without its number.
    pub(crate) fn words(&self) -> String {
        let colon = if self.label.is_empty() || self.rest.is_empty() { "" } else { ": " };
        [self.label, colon, self.rest.trim()].concat()
    }

    /// What titles are matched by: the words after the number, without a last remark in brackets.
    pub(crate) fn name(&self) -> String {
        let words = words_of(without_remark(self.rest)).join(" ");
        if words.is_empty() { self.rest.to_owned() } else { words }
    }
}

pub(crate) fn without_remark(title: &str) -> &str {
    let opening = title.rfind('(').filter(|&opening| opening > 0 && title.ends_with(')'));
    opening.map_or(title, |opening| title[..opening].trim_end())
}

/// The runs of whole words that a name begins with, longest first.
pub(crate) fn openings(name: &str) -> Vec<&str> {
    const MAX_WORDS: usize = 40;
    let mut openings: Vec<_> =
        name.match_indices(' ').take(MAX_WORDS).map(|(end, _)| &name[..end]).chain([name]).collect();
    openings.reverse();
    openings
}
