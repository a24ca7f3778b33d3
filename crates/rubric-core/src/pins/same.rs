//! The `same` key: one value in every place.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

use super::{Target, finding, occurrences, surroundings};
use crate::config::Pin;
use crate::finding::{Finding, Location};
use crate::offsets::Span;
use crate::place::Passage;

/// A value as one place states it.
#[derive(Clone)]
struct Value<'a> {
    passage: &'a Passage,
    /// A live span.
    span: Span,
}

/// A place, with each value that the regex captures in it.
struct Statement<'a> {
    passage: &'a Passage,
    values: Vec<Value<'a>>,
}

enum Fault<'a> {
    NoValue { passage: &'a Passage, usual: Option<Value<'a>> },
    Differs { own: Value<'a>, usual: Value<'a> },
}

pub(super) fn check(pin: &Pin, targets: &[Target]) -> Vec<Finding> {
    let Some(regex) = &pin.same else { return Vec::new() };
    let statements: Vec<_> = targets.iter().filter_map(|target| Statement::of(pin, target)).collect();
    let usual = most_common(&statements);
    let faults = statements.iter().filter_map(|statement| statement.fault(&usual));
    faults.map(|fault| fault.finding(pin, regex)).collect()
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
    fn of(pin: &Pin, target: &'a Target) -> Option<Self> {
        let passage = &target.passage;
        let values = captures(pin, target)?.into_iter().map(|span| Value { passage, span }).collect();
        Some(Self { passage, values })
    }

    fn fault(&self, usual: &[Value<'a>]) -> Option<Fault<'a>> {
        if self.values.is_empty() {
            return Some(Fault::NoValue { passage: self.passage, usual: usual.first().cloned() });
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
        &self.passage.live().text[self.span.clone()]
    }

    /// `15 Min` and `15min` are one value.
    fn folded(&self) -> String {
        self.text().to_lowercase().replace(' ', "")
    }

    fn location(&self) -> Location {
        self.passage.locate_live(&self.span)
    }
}

impl Fault<'_> {
    fn finding(self, pin: &Pin, regex: &Regex) -> Finding {
        match self {
            Self::NoValue { passage, usual } => {
                let elsewhere =
                    usual.map(|usual| format!("; elsewhere it is \"{}\"", usual.text())).unwrap_or_default();
                let message = format!("`{}` has no value that matches `{regex}`{elsewhere}", passage.address());
                finding(pin, passage, passage.location(), message, "restore it")
            }
            Self::Differs { own, usual } => {
                let (here, there) = (own.passage.address(), usual.passage.address());
                let message = format!("`{here}` has \"{}\" where `{there}` has \"{}\"", own.text(), usual.text());
                finding(pin, own.passage, own.location(), message, "give every place one value")
                    .with_related(usual.location(), "the other value")
            }
        }
    }
}

/// The live spans that the regex captures in a place. `None` if its tokens are missing, which has its own finding.
pub(super) fn captures(pin: &Pin, target: &Target) -> Option<Vec<Span>> {
    let (regex, passage) = (pin.same.as_ref()?, &target.passage);
    let tokens = pin.tokens.iter().flat_map(|token| occurrences(&target.spelt(token), passage));
    let mut searched: Vec<_> = tokens.map(|span| surroundings(passage, &span, pin.within)).collect();
    searched.sort_by_key(|span| span.start);
    searched.dedup();
    if pin.tokens.is_empty() {
        searched.extend(passage.live_spans());
    }
    if searched.is_empty() {
        return None;
    }
    let mut values = Vec::new();
    for span in searched {
        let found = regex.captures_iter(&passage.live().text[span.clone()]).filter_map(|captures| captures.get(1));
        values.extend(found.map(|value| span.start + value.start()..span.start + value.end()));
    }
    Some(values)
}
