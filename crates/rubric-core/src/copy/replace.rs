//! The `replace` table: the twin's spelling of the primary's text.

use std::collections::BTreeMap;

use super::normal;
use crate::document::{fold_loosely, is_unspaced};
use crate::wording::squeeze;

#[derive(Debug, Clone, Default)]
pub(crate) struct Replace {
    /// Longest key first.
    entries: Vec<(String, String)>,
}

/// Which occurrences of a key are replaced.
///
/// A web address, a package and a longer name such as `claude-sonnet-4-5` mean one thing to every tool, so a write
/// leaves them. There either spelling counts as equal, so both sides are compared with those replaced too.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Within {
    /// Those that stand by themselves.
    Words,
    /// Those inside such names.
    Names,
    Both,
}

impl Replace {
    /// Of two entries with one key, the first counts.
    pub(crate) fn new(entries: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut entries: Vec<_> = entries.into_iter().filter(|(key, _)| !key.is_empty()).collect();
        entries.sort_by_key(|(key, _)| std::cmp::Reverse(key.len()));
        Self { entries }
    }

    /// One pass over whole words, longest key first. A space in a key matches a line wrap too.
    pub(crate) fn apply(&self, text: &str, within: Within) -> String {
        if self.entries.is_empty() {
            return text.to_owned();
        }
        let mut spelt = String::with_capacity(text.len());
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let before = &text[..text.len() - rest.len()];
            let found =
                self.entries.iter().find_map(|(key, value)| Some((key, value, after_whole_key(before, rest, key)?)));
            let (kept, after) =
                rest.split_at(rest.len() - found.map_or(rest.len() - first.len_utf8(), |(.., after)| after.len()));
            let is_meant =
                |key: &str| within == Within::Both || is_inside_name(before, key, after) == (within == Within::Names);
            spelt.push_str(found.filter(|(key, ..)| is_meant(key)).map_or(kept, |(_, value, _)| value));
            rest = after;
        }
        spelt
    }

    /// How often a text has a key by itself.
    pub(crate) fn count(key: &str, text: &str) -> usize {
        let starts = text.match_indices(key.split(' ').next().unwrap_or(key)).map(|(start, _)| text.split_at(start));
        let stands_alone =
            |before, rest| after_whole_key(before, rest, key).is_some_and(|after| !is_inside_name(before, key, after));
        starts.filter(|&(before, rest)| stands_alone(before, rest)).count()
    }

    /// The twin's spelling of live text, in which keys have lost their marks.
    pub(crate) fn title(&self, title: &str, within: Within) -> String {
        let as_live = |(key, value): &(String, String)| (fold_loosely(key), fold_loosely(value));
        let is_in_title = |key: &str| key.split(|c: char| !c.is_alphanumeric()).all(|word| title.contains(word));
        let relevant = self.entries.iter().filter(|(key, _)| is_in_title(key));
        squeeze(&Self::new(relevant.map(as_live)).apply(title, within))
    }

    /// The primary's spelling of the twin's `text`, if there is only one. `primary` is the text that it replaces.
    pub(crate) fn reverse(&self, text: &str, primary: &str) -> Option<String> {
        self.reverse_whole(text, primary).or_else(|| self.reverse_untouched_lines(text, primary))
    }

    /// The form in which two texts in the twin's spelling are equal if they are copies.
    pub(crate) fn normal_form(&self, text: &str) -> String {
        normal::of_text(&self.apply(text, Within::Names))
    }

    /// The text as a write spells it.
    pub(crate) fn write(&self, text: &str) -> String {
        self.apply(text, Within::Words)
    }

    fn inverse(&self) -> Self {
        Self::new(self.entries.iter().map(|(key, value)| (value.clone(), key.clone())))
    }

    /// Lines that the twin did not edit keep their spelling. The others must have nothing to reverse.
    fn reverse_untouched_lines(&self, text: &str, primary: &str) -> Option<String> {
        let mut known: BTreeMap<String, Option<&str>> = BTreeMap::new();
        for line in primary.lines() {
            let spelling = known.entry(self.write(line)).or_insert(Some(line));
            spelling.take_if(|other| *other != line);
        }
        let is_plain = |line: &&str| self.write(line) == *line && self.inverse().write(line) == *line;
        let lines = text.lines().map(|line| known.get(line).copied().unwrap_or_else(|| Some(line).filter(is_plain)));
        Some(lines.collect::<Option<Vec<_>>>()?.join("\n")).filter(|reversed| self.write(reversed) == text)
    }

    /// The result must lead back to `text`, and `primary` must survive the same round trip.
    fn reverse_whole(&self, text: &str, primary: &str) -> Option<String> {
        let inverse = self.inverse();
        let is_shared = |(key, value): &(String, String)| {
            !value.is_empty()
                && squeeze(text).contains(value)
                && self.entries.iter().any(|other| other.1 == *value && other.0 != *key)
        };
        let reversed = inverse.write(text);
        let round_trips = squeeze(&self.write(&reversed)) == squeeze(text)
            && squeeze(&inverse.write(&self.write(primary))) == squeeze(primary);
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

/// Whether a key is only a part of a web address, a package or a longer name.
fn is_inside_name(before: &str, key: &str, after: &str) -> bool {
    let ends_word = |c: char| c.is_whitespace() || "()<>`\"'".contains(c);
    let (head, tail) =
        (before.rsplit(ends_word).next().unwrap_or_default(), after.split(ends_word).next().unwrap_or_default());
    let word = format!("{head}{key}{tail}");
    let is_address = |text: &str| text.contains("://") || text.starts_with("www.");
    let is_package = |text: &str| {
        text.strip_prefix('@')
            .is_some_and(|name| name.starts_with(char::is_lowercase) && name.contains('/') && !name.contains(".md"))
    };
    let joins_before = head.strip_suffix(['-', '_', '.']).is_some_and(|stem| stem.ends_with(is_word_character));
    let joins_after = tail.strip_prefix(['-', '_', '.']).is_some_and(|rest| rest.starts_with(is_word_character));
    is_address(&word) && !is_address(key)
        || is_package(&word) && !key.starts_with('@')
        || key.starts_with(is_word_character) && joins_before
        || key.ends_with(is_word_character) && joins_after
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
