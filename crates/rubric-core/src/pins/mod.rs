//! Pins: tokens that must stay in their places.

mod find;
mod prove;
mod same;
mod targets;
mod trace;

use std::borrow::Cow;

pub use find::{Occurrence, find};
pub use prove::{Proof, prove};
pub use targets::passages;
pub(crate) use targets::{Target, Targets};

use crate::config::{Pin, Within};
use crate::document::PartKind;
use crate::finding::{Finding, Location};
use crate::offsets::Span;
use crate::place::{Passage, Token};

/// The findings of one pin, all at the error level.
pub(crate) fn check(pin: &Pin, targets: &Targets<'_>) -> Vec<Finding> {
    let (found, mut findings) = targets.of_pin(pin);
    for target in &found {
        findings.extend(check_target(pin, target));
    }
    findings.extend(same::check(pin, &found));
    findings
}

fn check_target(pin: &Pin, target: &Target) -> Vec<Finding> {
    let passage = &target.passage;
    let address = passage.address();
    let mut findings = Vec::new();
    for token in pin.tokens.iter().map(|token| target.spelt(token)) {
        let needs_only_one = pin.with.is_empty() && pin.count == (1..=usize::MAX);
        if needs_only_one && passage.live_spans().any(|span| token.is_in(passage.live(), &span)) {
            continue;
        }
        let spans = occurrences(&token, passage);
        if spans.is_empty() && !pin.count.contains(&0) {
            let (clue, at) = trace::clue(&token, passage);
            let mut finding =
                finding(pin, passage, passage.location(), format!("`{address}` lacks {token}{clue}"), "restore it");
            finding.related.extend(
                at.map(|location| crate::finding::Related { location, message: "the nearest trace of it".to_owned() }),
            );
            findings.push(finding);
        } else if !pin.count.contains(&spans.len()) {
            let at =
                spans.get(*pin.count.end()).map_or_else(|| passage.location(), |surplus| passage.locate_live(surplus));
            let message = format!("`{address}` has {token} {} time(s), and must have it {}", spans.len(), pin.times());
            findings.push(finding(pin, passage, at, message, "restore the count"));
        }
        let lacking = spans
            .iter()
            .map(|span| (lacking_companions(pin, target, span), span))
            .min_by_key(|(lacking, _)| lacking.len());
        if let Some((lacking, span)) = lacking.filter(|(lacking, _)| !lacking.is_empty()) {
            let message = format!(
                "in `{address}`, no {} holds {token} together with {}",
                pin.within.name(),
                lacking.join(" and ")
            );
            findings.push(finding(pin, passage, passage.locate_live(span), message, "restore that beside it"));
        }
    }
    for token in pin.never.iter().map(|token| target.spelt(token)) {
        for span in occurrences(&token, passage) {
            let message = format!("`{address}` must not hold \"{}\"", &passage.live().text[span.clone()]);
            findings.push(finding(pin, passage, passage.locate_live(&span), message, "remove it"));
        }
    }
    findings
}

/// The `with` words that are not near one occurrence of a token.
fn lacking_companions(pin: &Pin, target: &Target, token: &Span) -> Vec<String> {
    if pin.with.is_empty() {
        return Vec::new();
    }
    let near = surroundings(&target.passage, token, pin.within);
    let companions = pin.with.iter().map(|companion| target.spelt(companion));
    companions
        .filter(|companion| companion.find(target.passage.live(), &near).is_empty())
        .map(|companion| companion.to_string())
        .collect()
}

fn occurrences(token: &Token, passage: &Passage) -> Vec<Span> {
    passage.live_spans().flat_map(|span| token.find(passage.live(), &span)).collect()
}

/// The sentence, or the paragraph or list item, around a live span, as far as it lies in the passage.
fn surroundings(passage: &Passage, span: &Span, within: Within) -> Span {
    let live = passage.live();
    let offset = passage.source_of(span).start;
    let item = || passage.markdown.parts_around(offset).rfind(|part| part.kind == PartKind::Item);
    let around = match within {
        Within::Sentence => live.sentence_around(span),
        Within::Paragraph => item()
            .filter(|_| passage.markdown.fence_around(offset).is_none())
            .map_or_else(|| live.block_around(span), |item| live.span_of(&item.span)),
    };
    let own = passage.live_spans().find(|own| own.contains(&span.start)).unwrap_or_else(|| span.clone());
    around.start.clamp(own.start, span.start)..around.end.clamp(span.end.min(own.end), own.end)
}

fn finding(pin: &Pin, passage: &Passage, at: Location, message: String, remedy: &str) -> Finding {
    let help = format!("{remedy}, or {}. Why: {}", way_out(pin), pin.why());
    Finding::new(pin.id(), at, message).with_place(passage.address()).with_help(help)
}

/// A pin that does not come from a TOML file is built into a tool, and cannot be edited.
fn way_out(pin: &Pin) -> String {
    match &pin.location().path {
        path if path.ends_with(".toml") => format!("change the pin in {path}"),
        pack => format!("switch this pin of `{pack}` off with `levels = {{ {} = \"off\" }}` in the config", pin.id()),
    }
}

impl Target {
    /// A token as this side may spell it.
    fn spelt<'a>(&self, token: &'a Token) -> Cow<'a, Token> {
        let respelt = self.spelling.as_ref().and_then(|spelling| {
            let mut alternatives: Vec<_> =
                token.written.iter().flat_map(|text| [text.clone(), spelling.apply(text)]).collect();
            alternatives.dedup();
            Token::new(&alternatives)
        });
        respelt.map_or(Cow::Borrowed(token), Cow::Owned)
    }
}
