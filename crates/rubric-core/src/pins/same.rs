//! The `same` key: one value in every place.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

use super::finding;
use super::text::PinnedText;
use crate::config::Pin;
use crate::finding::{Finding, Location};
use crate::offsets::Span;

/// A value as one place states it.
#[derive(Clone)]
struct Value<'a> {
    place: PinnedText<'a>,
    span: Span,
}

/// A place, with each value that the regex captures in it.
struct Statement<'a> {
    place: PinnedText<'a>,
    values: Vec<Value<'a>>,
}

enum Fault<'a> {
    NoValue { place: PinnedText<'a>, usual: Option<Value<'a>> },
    Differs { own: Value<'a>, usual: Value<'a> },
}

pub(super) fn check(pin: &Pin, places: &[PinnedText<'_>]) -> Vec<Finding> {
    let Some(regex) = &pin.same else { return Vec::new() };
    let statements: Vec<_> = places.iter().copied().filter_map(Statement::of).collect();
    // With `counts` each value is compared with the real number, so "2" and "two" may both stand.
    let usual = if pin.counts.is_some() { Vec::new() } else { most_common(&statements) };
    let faults = statements.iter().filter_map(|statement| statement.fault(&usual));
    faults.map(|fault| fault.finding(regex)).collect()
}

/// The first occurrence of the value that most places have. In a tie there are several, so every place is reported.
fn most_common<'a>(statements: &[Statement<'a>]) -> Vec<Value<'a>> {
    struct Tally<'a> {
        first: Value<'a>,
        places: BTreeSet<usize>,
    }
    let mut tallies = BTreeMap::new();
    for (place, statement) in statements.iter().enumerate() {
        for value in &statement.values {
            let tally = tallies
                .entry(value.folded())
                .or_insert_with(|| Tally { first: value.clone(), places: BTreeSet::new() });
            tally.places.insert(place);
        }
    }
    let most = tallies.values().map(|tally| tally.places.len()).max().unwrap_or_default();
    tallies.into_values().filter(|tally| tally.places.len() == most).map(|tally| tally.first).collect()
}

impl<'a> Statement<'a> {
    fn of(place: PinnedText<'a>) -> Option<Self> {
        let values = captures(place)?.into_iter().map(|span| Value { place, span }).collect();
        Some(Self { place, values })
    }

    fn fault(&self, usual: &[Value<'a>]) -> Option<Fault<'a>> {
        if self.values.is_empty() {
            return Some(Fault::NoValue { place: self.place, usual: usual.first().cloned() });
        }
        for own in &self.values {
            if let Some(other) = usual.iter().find(|other| other.folded() != own.folded()) {
                return Some(Fault::Differs { own: own.clone(), usual: other.clone() });
            }
        }
        None
    }
}

impl Value<'_> {
    fn text(&self) -> &str {
        self.place.at(&self.span)
    }

    /// `15 Min` and `15min` are one value, unless the pin is exact.
    fn folded(&self) -> String {
        if self.place.pin.exact { self.text().to_owned() } else { self.text().to_lowercase().replace(' ', "") }
    }

    fn location(&self) -> Location {
        self.place.locate(&self.span)
    }
}

impl Fault<'_> {
    fn finding(self, regex: &Regex) -> Finding {
        match self {
            Self::NoValue { place, usual } => {
                let elsewhere =
                    usual.map(|usual| format!("; elsewhere it is \"{}\"", usual.text())).unwrap_or_default();
                let message = format!("`{}` has no value that matches `{regex}`{elsewhere}", place.passage.address());
                finding(place, place.passage.location(), message, "restore it")
            }
            Self::Differs { own, usual } => {
                let (here, there) = (own.place.passage.address(), usual.place.passage.address());
                let message = format!("`{here}` has \"{}\" where `{there}` has \"{}\"", own.text(), usual.text());
                finding(own.place, own.location(), message, "give every place one value")
                    .with_related(usual.location(), "the other value")
            }
        }
    }
}

/// What the regex captures in a place. `None` if its tokens are missing, which has its own finding.
pub(super) fn captures(text: PinnedText<'_>) -> Option<Vec<Span>> {
    let regex = text.pin.same.as_ref()?;
    let tokens = text.pin.tokens.iter().flat_map(|token| text.find(token));
    let mut searched: Vec<_> = tokens.map(|span| text.surroundings(&span)).collect();
    searched.sort_by_key(|span| span.start);
    searched.dedup();
    if text.pin.tokens.is_empty() {
        searched.extend(text.spans());
    }
    if searched.is_empty() {
        return None;
    }
    let mut values = Vec::new();
    for span in searched {
        let found = regex.captures_iter(text.at(&span)).filter_map(|captures| captures.get(1));
        values.extend(found.map(|value| span.start + value.start()..span.start + value.end()));
    }
    Some(values)
}
