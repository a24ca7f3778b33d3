//! The `counts` key: a number in a prompt is the number of files, sub-headings or items that it speaks of.

use super::text::PinnedText;
use super::{Targets, finding, same};
use crate::config::Pin;
use crate::document::{Part, PartKind};
use crate::finding::{Finding, Location};
use crate::place::{Passage, Place};
use crate::tree::WILDCARDS;
use crate::words::numbers;

/// How many things are at the place that `counts` names.
pub(super) struct Counted {
    number: usize,
    /// Such as "`a.md > Lenses` has 3 sub-heading(s)".
    statement: String,
    /// `None` for files, which have no one spot.
    location: Option<Location>,
}

/// One count for a glob, and else one for each passage of the place.
pub(super) fn count(pin: &Pin, targets: &Targets<'_>) -> Result<Vec<Counted>, Vec<Finding>> {
    let Some((place, asked_at)) = &pin.counts else { return Ok(Vec::new()) };
    if let Some(glob) = glob_of(place) {
        let matches = targets.tree.glob(glob);
        if !matches.unreadable.is_empty() {
            return Err(matches.unreadable);
        }
        let number = matches.files.len();
        return Ok(vec![Counted { number, statement: format!("{number} file(s) match `{glob}`"), location: None }]);
    }
    let (found, failures) = targets.needed_by(pin, place, asked_at);
    if !failures.is_empty() {
        return Err(failures);
    }
    Ok(found.iter().map(|target| Counted::in_passage(&target.passage)).collect())
}

pub(super) fn check(text: PinnedText<'_>, counts: &[Counted]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for span in same::captures(text).unwrap_or_default() {
        let (address, written) = (text.passage.address(), text.at(&span));
        let stated = number_in(written);
        let Some(real) = counts.iter().find(|real| Some(real.number) != stated) else { continue };
        let remark = if stated.is_some() { "" } else { ", which is not a number" };
        let message = format!("`{address}` says \"{written}\"{remark}, but {}", real.statement);
        let wrong = finding(text, text.locate(&span), message, &format!("write {}", real.number));
        findings.push(match &real.location {
            Some(location) => wrong.with_related(location.clone(), "counted here"),
            None => wrong,
        });
    }
    findings
}

/// The glob, if the place is nothing more.
fn glob_of(place: &Place) -> Option<&str> {
    place.path().filter(|path| path.contains(WILDCARDS) && place.steps.is_empty())
}

impl Counted {
    fn in_passage(passage: &Passage) -> Self {
        let mut headings: Vec<_> = passage.parts().filter(|part| part.kind == PartKind::Heading).collect();
        // The title of a file stands above the things to count, and is not one of them.
        if passage.part.is_none() && outermost(&headings) == 1 && headings.first().is_some_and(|title| title.depth == 1)
        {
            headings.remove(0);
        }
        let items: Vec<_> = passage.parts().filter(|part| part.kind == PartKind::Item).collect();
        let (number, noun) =
            if headings.is_empty() { (outermost(&items), "item(s)") } else { (outermost(&headings), "sub-heading(s)") };
        Self {
            number,
            statement: format!("`{}` has {number} {noun}", passage.address()),
            location: Some(passage.location()),
        }
    }
}

/// How many of the parts lie in none of the others.
fn outermost(parts: &[&Part]) -> usize {
    let mut outer = parts.to_vec();
    outer.dedup_by(|next, kept| next.span.start < kept.span.end);
    outer.len()
}

/// A whole number in digits, or in English words up to ninety-nine.
fn number_in(text: &str) -> Option<usize> {
    let text = text.trim().to_lowercase();
    if let Ok(number) = text.replace(',', "").parse() {
        return Some(number);
    }
    match text.split(['-', ' ']).map(numbers::spelt).collect::<Vec<_>>()[..] {
        _ if text == "both" => Some(2),
        [number] => number,
        [Some(tens @ 20..), Some(units @ 1..=9)] => Some(tens + units),
        _ => None,
    }
}
