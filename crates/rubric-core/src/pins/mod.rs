//! Pins: tokens that must stay in their places.

mod counts;
mod excerpt;
mod find;
mod mutants;
mod nearness;
mod prove;
mod same;
mod sentences;
mod targets;
mod text;
mod tokens;
mod trace;

use counts::Counted;
pub use find::{Occurrence, find};
pub use prove::{Proof, prove};
pub(crate) use sentences::matched_sentences;
pub use targets::passages;
pub(crate) use targets::{ReadPair, Target, Targets};
use text::PinnedText;

use crate::config::Pin;
use crate::finding::{Finding, Location};
use crate::offsets::Span;
use crate::place::{Passage, Token};

/// The findings of one pin, all at the error level.
pub(crate) fn check(pin: &Pin, targets: &Targets<'_>) -> Vec<Finding> {
    let (found, mut findings) = targets.of_pin(pin);
    match counts::count(pin, targets) {
        Ok(counts) => findings.extend(check_targets(pin, &found, &counts)),
        Err(failures) => findings.extend(failures.into_iter().chain(check_targets(pin, &found, &[]))),
    }
    if !findings.is_empty() {
        for target in &found {
            propose_follow(PinnedText::new(pin, target), &found, &mut findings, targets);
        }
    }
    findings
}

/// Where a place lacks a token that is in a file which it points to, its findings say so.
fn propose_follow(text: PinnedText<'_>, all: &[Target], findings: &mut [Finding], targets: &Targets<'_>) {
    let lost: Vec<_> = text.pin.tokens.iter().filter(|token| !text.holds(token)).collect();
    if lost.is_empty() {
        return;
    }
    // A file that must have the token itself, such as a twin's primary, is not where it went.
    let is_elsewhere = |file: &Passage| all.iter().all(|target| target.passage.path() != file.path());
    for finding in findings.iter_mut().filter(|finding| finding.place.as_deref() == Some(text.passage.address())) {
        targets.follower.advise(finding, text.passage, |file| {
            is_elsewhere(file) && lost.iter().any(|token| !occurrences(token, file).is_empty())
        });
    }
}

fn check_targets(pin: &Pin, targets: &[Target], counts: &[Counted]) -> Vec<Finding> {
    let texts: Vec<_> = targets.iter().map(|target| PinnedText::new(pin, target)).collect();
    let mut findings: Vec<_> = texts.iter().copied().flat_map(tokens::check).collect();
    findings.extend(same::check(pin, &texts));
    if !counts.is_empty() {
        findings.extend(texts.iter().flat_map(|&text| counts::check(text, counts)));
    }
    findings
}

/// The live spans of a token in a passage.
fn occurrences(token: &Token, passage: &Passage) -> Vec<Span> {
    passage.live_spans().flat_map(|span| token.find(passage.live(), &span)).collect()
}

fn finding(text: PinnedText<'_>, at: Location, message: String, remedy: &str) -> Finding {
    let PinnedText { pin, passage, .. } = text;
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
