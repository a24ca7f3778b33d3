//! A heading's title in its parts: `Step`, `2` and `Locks` in "Step 2: Locks".

use crate::offsets::Span;
use crate::place::{IdContext, leading_id};

/// What may stand between an id and a name.
pub(super) const SEPARATORS: [char; 8] = [' ', ':', '.', ')', '-', '—', '–', '：'];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Title {
    pub(super) text: String,
    word: Span,
    /// Empty if it has none.
    id: Span,
    name_start: usize,
}

impl Title {
    pub(super) fn new(text: &str) -> Self {
        let start = text.len() - text.trim_start_matches(|c: char| !c.is_alphanumeric()).len();
        let word_end = text.len() - text[start..].trim_start_matches(char::is_alphabetic).len();
        let rest = text[word_end..].trim_start_matches(' ');
        let is_joined = word_end > start && text[..word_end].is_ascii() && !text[word_end..].starts_with(' ');
        if !rest.starts_with(|c: char| c.is_ascii_digit()) || is_joined {
            return Self { text: text.to_owned(), word: 0..0, id: 0..0, name_start: 0 };
        }
        let id_start = text.len() - rest.len();
        let id = id_start..id_start + leading_id(rest, IdContext::Title).len();
        let name_start = text.len() - text[id.end..].trim_start_matches(SEPARATORS).len();
        Self { text: text.to_owned(), word: start..word_end, id, name_start }
    }

    /// What stands before the id. It may be empty.
    pub(super) fn word(&self) -> &str {
        &self.text[self.word.clone()]
    }

    /// Empty if it has none.
    pub(super) fn id(&self) -> &str {
        &self.text[self.id.clone()]
    }

    /// The word and the id together.
    pub(super) fn number(&self) -> &str {
        &self.text[self.word.start..self.id.end]
    }

    /// What follows the id, or all of a title that has none.
    pub(super) fn name(&self) -> &str {
        &self.text[self.name_start..]
    }

    /// The name without a remark in brackets at its end, as citations write it.
    pub(super) fn short_name(&self) -> &str {
        self.name().split(" (").next().unwrap_or_default()
    }

    pub(super) fn has_number_of(&self, other: &Self) -> bool {
        !self.id.is_empty() && self.id() == other.id() && self.word().eq_ignore_ascii_case(other.word())
    }

    /// This title as `wanted` asks for it. One that is only a number keeps the name, and a bare id the word too.
    pub(super) fn renamed(&self, wanted: &str) -> Self {
        let wanted = Self::new(wanted);
        if wanted.id.is_empty() || self.id.is_empty() || !wanted.name().is_empty() {
            return wanted;
        }
        let start = if wanted.word.is_empty() { self.id.start } else { self.word.start };
        Self::new(&format!("{}{}{}", &self.text[..start], wanted.number(), &self.text[self.id.end..]))
    }

    /// A twin's title with those parts changed that it shares with `old`.
    pub(super) fn following(&self, old: &Self, new: &Self) -> Self {
        if self.text == old.text {
            return new.clone();
        }
        let mut title = self.clone();
        if !old.short_name().is_empty() && title.short_name() == old.short_name() {
            title = Self::new(&title.text.replacen(old.short_name(), new.short_name(), 1));
        }
        if !self.id.is_empty() && self.id() == old.id() && !new.id.is_empty() {
            title = title.renamed(if self.has_number_of(old) { new.number() } else { new.id() });
        }
        title
    }
}
