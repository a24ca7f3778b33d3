//! The `same` key: one value in every place.

use std::collections::{BTreeMap, BTreeSet};

use super::finding;
use super::text::PinnedText;
use crate::config::Pin;
use crate::finding::Finding;
use crate::offsets::Span;

/// A value as one place states it.
struct Value<'a> {
    place: PinnedText<'a>,
    span: Span,
    /// `15 Min` and `15min` are one value, unless the pin is exact.
    folded: String,
}

pub(super) fn check(pin: &Pin, places: &[PinnedText<'_>]) -> Vec<Finding> {
    let Some(regex) = &pin.same else { return Vec::new() };
    let stated: Vec<_> = places.iter().filter_map(|&place| Some((place, values_in(place)?))).collect();
    // With `counts` each value is compared with the real number, so "2" and "two" may both stand.
    let usual = if pin.counts.is_some() { Vec::new() } else { most_common(stated.iter().map(|(_, values)| values)) };
    let mut findings = Vec::new();
    for (place, values) in &stated {
        let here = place.passage.address();
        let mut differing =
            values.iter().filter_map(|own| Some((own, usual.iter().find(|it| it.folded != own.folded)?)));
        if values.is_empty() {
            let elsewhere = usual.first().map(|it| format!("; elsewhere it is \"{}\"", it.place.at(&it.span)));
            let message = format!("`{here}` has no value that matches `{regex}`{}", elsewhere.unwrap_or_default());
            findings.push(finding(*place, place.passage.location(), message, "restore it"));
        } else if let Some((own, Value { place: other, span, .. })) = differing.next() {
            let there = other.passage.address();
            let message =
                format!("`{here}` has \"{}\" where `{there}` has \"{}\"", place.at(&own.span), other.at(span));
            let differs = finding(*place, place.locate(&own.span), message, "give every place one value");
            findings.push(differs.with_related(other.locate(span), "the other value"));
        }
    }
    findings
}

fn values_in(place: PinnedText<'_>) -> Option<Vec<Value<'_>>> {
    let fold = |text: &str| if place.pin.exact { text.to_owned() } else { text.to_lowercase().replace(' ', "") };
    Some(captures(place)?.into_iter().map(|span| Value { place, folded: fold(place.at(&span)), span }).collect())
}

/// The first occurrence of the value that most places have. In a tie there are several, so every place is reported.
fn most_common<'v, 'a>(places: impl Iterator<Item = &'v Vec<Value<'a>>>) -> Vec<&'v Value<'a>> {
    let mut tallies = BTreeMap::new();
    for (place, values) in places.enumerate() {
        for value in values {
            tallies.entry(&value.folded).or_insert((value, BTreeSet::new())).1.insert(place);
        }
    }
    let most = tallies.values().map(|(_, places)| places.len()).max();
    tallies.into_values().filter(|(_, places)| Some(places.len()) == most).map(|(first, _)| first).collect()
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
