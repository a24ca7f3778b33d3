//! The keys `tokens`, `with`, `every`, `count`, `ordered` and `never`.

use super::text::PinnedText;
use super::{finding, occurrences, trace};
use crate::finding::Finding;
use crate::offsets::Span;
use crate::place::Token;

pub(super) fn check(text: PinnedText<'_>) -> Vec<Finding> {
    let pin = text.pin;
    let mut findings = Vec::new();
    let needs_only_one = pin.with.is_empty() && pin.count == (1..=usize::MAX);
    for (index, token) in pin.tokens.iter().enumerate() {
        if needs_only_one && text.holds(token) {
            continue;
        }
        let (found, token) = (text.find(token), text.spelt(token));
        if !pin.count.contains(&(found.len() + text.cut_occurrences(index))) {
            findings.push(wrong_count(text, &token, &found));
        }
        findings.extend(without_companions(text, &token, &found));
    }
    if pin.ordered {
        findings.extend(wrong_order(text));
    }
    for span in pin.never.iter().flat_map(|token| text.find(token)) {
        let message = format!("`{}` must not hold \"{}\"", text.passage.address(), text.at(&span));
        findings.push(finding(text, text.locate(&span), message, "remove it"));
    }
    findings
}

fn wrong_count(text: PinnedText<'_>, token: &Token, found: &[Span]) -> Finding {
    let (pin, passage) = (text.pin, text.passage);
    if found.is_empty() {
        return missing(text, token);
    }
    let at = found.get(*pin.count.end()).map_or_else(|| passage.location(), |surplus| text.locate(surplus));
    let message =
        format!("`{}` has {token} {} time(s), and must have it {}", passage.address(), found.len(), pin.times());
    finding(text, at, message, "add or remove it until the count is right")
}

fn missing(text: PinnedText<'_>, token: &Token) -> Finding {
    let passage = text.passage;
    // Only `exact` can miss a token that the live text holds.
    if let Some(respelt) = occurrences(token, passage).first() {
        let written = &passage.body()[passage.source_of(respelt)];
        let message = format!("`{}` has {written:?}, and must have exactly {token}", passage.address());
        return finding(text, passage.locate_live(respelt), message, "write it character for character");
    }
    let (clue, at) = trace::clue(token, passage);
    let lacks = finding(text, passage.location(), format!("`{}` lacks {token}{clue}", passage.address()), "restore it");
    match at {
        Some(location) => lacks.with_related(location, "the closest match"),
        None => lacks,
    }
}

/// With `every`, each occurrence that lacks a `with` word. Without, the one that lacks the fewest, if all lack some.
fn without_companions(text: PinnedText<'_>, token: &Token, found: &[Span]) -> Vec<Finding> {
    let (pin, address) = (text.pin, text.passage.address());
    let unit = pin.within.name();
    let mut judged: Vec<_> = found.iter().map(|span| (text.lacking_companions(span), span)).collect();
    if !pin.every {
        judged = judged.into_iter().min_by_key(|(lacking, _)| lacking.len()).into_iter().collect();
    }
    let mut findings = Vec::new();
    for (lacking, span) in judged {
        if lacking.is_empty() {
            continue;
        }
        let lacking = lacking.join(" and ");
        findings.push(if pin.every {
            let message = format!("in `{address}`, this {unit} holds {token} without {lacking}");
            finding(text, text.locate(span), message, "add it here too")
        } else {
            let message = format!("in `{address}`, no {unit} holds {token} together with {lacking}");
            finding(text, text.locate(span), message, "put them together again")
        });
    }
    findings
}

/// The first token that occurs before the one that it must come after. A missing token has its own finding.
fn wrong_order(text: PinnedText<'_>) -> Option<Finding> {
    let firsts = text.firsts();
    let [earlier, later] = firsts.array_windows().find(|[earlier, later]| later.start < earlier.start)?;
    let message =
        format!("in `{}`, \"{}\" comes before \"{}\"", text.passage.address(), text.at(later), text.at(earlier));
    let wrong = finding(text, text.locate(later), message, "put them back in order");
    Some(wrong.with_related(text.locate(earlier), "this must come first"))
}
