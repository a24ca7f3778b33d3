//! Pins: tokens that must stay in their places.

mod find;
mod nearness;
mod prove;
mod same;
mod targets;
mod trace;

use std::borrow::Cow;

pub use find::{Occurrence, find};
use nearness::surroundings;
pub use prove::{Proof, prove};
pub use targets::passages;
pub(crate) use targets::{Target, Targets};

use crate::config::Pin;
use crate::finding::{Finding, Location};
use crate::offsets::Span;
use crate::place::{Passage, Token};

/// The findings of one pin, all at the error level.
pub(crate) fn check(pin: &Pin, targets: &Targets<'_>) -> Vec<Finding> {
    let (found, mut findings) = targets.of_pin(pin);
    findings.extend(check_targets(pin, &found));
    findings
}

fn check_targets(pin: &Pin, targets: &[Target]) -> Vec<Finding> {
    let mut findings: Vec<_> = targets.iter().flat_map(|target| check_target(pin, target)).collect();
    findings.extend(same::check(pin, targets));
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
                at.map(|location| crate::finding::Related { location, message: "the closest match".to_owned() }),
            );
            findings.push(finding);
        } else if !pin.count.contains(&spans.len()) {
            let at =
                spans.get(*pin.count.end()).map_or_else(|| passage.location(), |surplus| passage.locate_live(surplus));
            let message = format!("`{address}` has {token} {} time(s), and must have it {}", spans.len(), pin.times());
            findings.push(finding(pin, passage, at, message, "add or remove it until the count is right"));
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
            findings.push(finding(pin, passage, passage.locate_live(span), message, "put them together again"));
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
