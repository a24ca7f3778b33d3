//! The `replace` table: the twin's spelling of the primary's text.

use std::collections::BTreeMap;

use crate::document::{fold_loosely, is_unspaced};

#[derive(Debug, Clone, Default)]
pub(crate) struct Spelling {
    /// Longest key first.
    entries: Vec<(String, String)>,
}

impl Spelling {
    pub(crate) fn new(table: &BTreeMap<String, String>) -> Self {
        Self::from_entries(table.clone())
    }

    fn from_entries(entries: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut entries: Vec<_> = entries.into_iter().filter(|(key, _)| !key.is_empty()).collect();
        entries.sort_by_key(|(key, _)| std::cmp::Reverse(key.len()));
        Self { entries }
    }

    /// One pass over whole words, longest key first. A space in a key matches a line wrap too.
    pub(crate) fn apply(&self, text: &str) -> String {
        if self.entries.is_empty() {
            return text.to_owned();
        }
        let mut spelt = String::with_capacity(text.len());
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let before = &text[..text.len() - rest.len()];
            let found = self
                .entries
                .iter()
                .find_map(|(key, value)| Some((after_whole_key(before, rest, key)?, value.as_str())));
            let (after, value) = found.unwrap_or((&rest[first.len_utf8()..], &rest[..first.len_utf8()]));
            spelt.push_str(value);
            rest = after;
        }
        spelt
    }

    /// The twin's spelling of live text, in which keys have lost their marks.
    pub(crate) fn title(&self, title: &str) -> String {
        let as_live = |(key, value): &(String, String)| (fold_loosely(key), fold_loosely(value));
        let relevant = self
            .entries
            .iter()
            .filter(|(key, _)| key.split(|c: char| !c.is_alphanumeric()).all(|word| title.contains(word)));
        Self::from_entries(relevant.map(as_live)).apply(title).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The primary's spelling of the twin's `text`, if there is only one. `primary` is the text that it replaces.
    pub(super) fn reverse(&self, text: &str, primary: &str) -> Option<String> {
        self.reverse_whole(text, primary).or_else(|| self.reverse_untouched_lines(text, primary))
    }

    fn inverse(&self) -> Self {
        Self::from_entries(self.entries.iter().map(|(key, value)| (value.clone(), key.clone())))
    }

    /// Lines that the twin did not edit keep their spelling. The others must have nothing to reverse.
    fn reverse_untouched_lines(&self, text: &str, primary: &str) -> Option<String> {
        let mut known: BTreeMap<String, Option<&str>> = BTreeMap::new();
        for line in primary.lines() {
            known
                .entry(self.apply(line))
                .and_modify(|other| *other = other.filter(|other| *other == line))
                .or_insert(Some(line));
        }
        let is_plain = |line: &&str| self.apply(line) == *line && self.inverse().apply(line) == *line;
        let lines = text.lines().map(|line| known.get(line).copied().unwrap_or_else(|| Some(line).filter(is_plain)));
        Some(lines.collect::<Option<Vec<_>>>()?.join("\n")).filter(|reversed| self.apply(reversed) == text)
    }

    /// The result must lead back to `text`, and `primary` must survive the same round trip.
    fn reverse_whole(&self, text: &str, primary: &str) -> Option<String> {
        let inverse = self.inverse();
        let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_shared = |(key, value): &(String, String)| {
            !value.is_empty()
                && words(text).contains(value)
                && self.entries.iter().any(|other| other.1 == *value && other.0 != *key)
        };
        let reversed = inverse.apply(text);
        let round_trips = words(&self.apply(&reversed)) == words(text)
            && words(&inverse.apply(&self.apply(primary))) == words(primary);
        (round_trips && !self.entries.iter().any(is_shared)).then_some(reversed)
    }
}

/// The text after `key`, if it begins with it and the key is no part of a longer word.
fn after_whole_key<'a>(before: &str, text: &'a str, key: &str) -> Option<&'a str> {
    let rest = after_key(text, key)?;
    let joins_before = key.starts_with(is_word_character) && before.ends_with(is_word_character);
    let joins_after = key.ends_with(is_word_character) && rest.starts_with(is_word_character);
    if joins_before || joins_after { None } else { Some(rest) }
}

/// A script without spaces has no edges of words to go by.
fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() && !is_unspaced(c)
}

fn after_key<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    if let Some(rest) = text.strip_prefix(key) {
        return Some(rest);
    }
    let mut words = key.split(' ');
    let rest = text.strip_prefix(words.next()?)?;
    words.try_fold(rest, |rest, word| {
        let next = rest.trim_start();
        let gap = &rest[..rest.len() - next.len()];
        next.strip_prefix(word).filter(|_| !word.is_empty() && !gap.is_empty() && gap.matches('\n').count() <= 1)
    })
}
