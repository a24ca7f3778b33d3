//! The `same` key: one value in every place.

use std::collections::{BTreeMap, BTreeSet};

use super::{Target, finding, occurrences, surroundings};
use crate::config::Pin;
use crate::finding::Finding;
use crate::offsets::Span;

pub(super) fn check(pin: &Pin, targets: &[Target]) -> Vec<Finding> {
    let Some(regex) = &pin.same else { return Vec::new() };
    let captures: Vec<_> = targets.iter().map(|target| captures(pin, target)).collect();
    let text = |target: usize, span: &Span| &targets[target].passage.live().text[span.clone()];
    let value = |target: usize, span: &Span| text(target, span).to_lowercase().replace(' ', "");
    // For each value: the places that have it, and its first occurrence.
    let mut votes: BTreeMap<String, (BTreeSet<usize>, (usize, &Span))> = BTreeMap::new();
    for (target, span) in
        captures.iter().enumerate().flat_map(|(target, spans)| spans.iter().flatten().map(move |span| (target, span)))
    {
        votes.entry(value(target, span)).or_insert((BTreeSet::new(), (target, span))).0.insert(target);
    }
    let most = votes.values().map(|(places, _)| places.len()).max();
    let leaders: Vec<_> = votes.iter().filter(|(_, (places, _))| Some(places.len()) == most).collect();

    let mut findings = Vec::new();
    for (index, (target, spans)) in targets.iter().zip(&captures).enumerate() {
        let (passage, address) = (&target.passage, target.passage.address());
        let Some(spans) = spans else { continue };
        if spans.is_empty() {
            let elsewhere =
                leaders.first().map(|(_, (_, (other, span)))| format!("; elsewhere it is \"{}\"", text(*other, span)));
            let message = format!("`{address}` has no value that matches `{regex}`{}", elsewhere.unwrap_or_default());
            findings.push(finding(pin, passage, passage.location(), message, "restore it"));
        }
        let odd = spans
            .iter()
            .find_map(|span| Some((span, leaders.iter().find(|(leader, _)| **leader != value(index, span))?)));
        if let Some((span, (_, (_, (other, other_span))))) = odd {
            let other_passage = &targets[*other].passage;
            let message = format!(
                "`{address}` has \"{}\" where `{}` has \"{}\"",
                text(index, span),
                other_passage.address(),
                text(*other, other_span)
            );
            let finding = finding(pin, passage, passage.locate_live(span), message, "give every place one value");
            findings.push(finding.with_related(other_passage.locate_live(other_span), "the other value"));
        }
    }
    findings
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
    let in_span = |span: &Span| {
        let found = regex.captures_iter(&passage.live().text[span.clone()]).filter_map(|captures| captures.get(1));
        found.map(|capture| span.start + capture.start()..span.start + capture.end()).collect::<Vec<_>>()
    };
    (!searched.is_empty()).then(|| searched.iter().flat_map(in_span).collect())
}
