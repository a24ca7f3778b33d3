//! The blocker tags that each side declares and prescribes.

use std::collections::BTreeMap;

use super::exceptions::key_for;
use super::lists::with_wrapped_lines;
use super::{Exceptions, Judgement, Pair};
use crate::finding::Finding;
use crate::offsets::{Span, starting_in};
use crate::place::Passage;
use crate::rules;
use crate::sides::Side;

const PRESCRIBING: &str = "blocker tag";

pub(super) fn check(pair: &Pair, exceptions: &mut Exceptions<'_>, judgement: &mut Judgement) {
    let Some(steps) = &pair.entry.tags else { return };
    let files = [Side::Primary, Side::Twin].map(|side| pair.passage(side).whole_file());
    let places = match files.each_ref().map(|file| file.follow(steps).map(with_wrapped_lines)) {
        [Ok(primary), Ok(twin)] => [primary, twin],
        results => {
            exceptions.give_benefit_of_doubt(&pair.files);
            return judgement.findings.extend(results.into_iter().filter_map(Result::err));
        }
    };
    let declared = places.each_ref().map(declared);
    for (own, other) in [(0, 1), (1, 0)] {
        let mut lacking = BTreeMap::new();
        for (tag, span) in &declared[other] {
            lacking.insert(*tag, (format!("{} declares", places[other].path()), places[other].locate_live(span)));
        }
        for (tag, span) in prescribed(&files[own]) {
            lacking.insert(tag, ("this file prescribes".to_owned(), files[own].locate_live(&span)));
        }
        lacking.retain(|tag, _| !declared[own].contains_key(tag));
        let reasons = exceptions.excuse(pair, &lacking.keys().copied().collect::<Vec<_>>());
        for ((tag, (source, at)), _) in lacking.into_iter().zip(reasons).filter(|(_, reason)| reason.is_none()) {
            let (key, address) = (key_for(pair, tag), places[own].address());
            let finding = Finding::new(
                rules::TWIN_TAGS,
                places[own].location(),
                format!("the tags lack `{tag}`, which {source}"),
            )
            .with_place(address)
            .with_related(at, format!("{source} it here"))
            .with_help(format!(
                "add it to `{address}`, or give {key:?} a reason in `except` of the twins `{}`",
                pair.entry.name()
            ));
            judgement.findings.push(finding);
            judgement.excusable.push(key);
        }
    }
}

fn declared(place: &Passage) -> BTreeMap<&str, Span> {
    let live = place.live();
    let spans = place.live_spans().flat_map(|span| starting_in(&live.code, &span, |code| code.start));
    spans.map(|code| (&live.text[code.clone()], code.clone())).collect()
}

/// The code spans right before or after the words "blocker tag". The first mention of each comes last.
fn prescribed(file: &Passage) -> impl Iterator<Item = (&str, Span)> {
    let live = file.live();
    live.code.iter().rev().filter_map(|code| {
        let (before, after) =
            (live.text[..code.start].trim_end_matches([' ', ':']), live.text[code.end..].trim_start());
        let is_phrase = |text: Option<&str>| text.is_some_and(|text| text.eq_ignore_ascii_case(PRESCRIBING));
        let follows = is_phrase(before.get(before.len().saturating_sub(PRESCRIBING.len())..));
        let rest = after.get(PRESCRIBING.len()..).unwrap_or_default();
        // In "`FAIL` blocker tag `x`" the tag is the second span.
        let next_start = live.text.len() - rest.trim_start_matches([' ', ':']).len();
        let precedes = is_phrase(after.get(..PRESCRIBING.len()))
            && !rest.starts_with(char::is_alphabetic)
            && live.code.binary_search_by_key(&next_start, |code| code.start).is_err();
        let phrase = if follows { before.len() - 1 } else { live.text.len() - after.len() };
        let tag = &live.text[code.clone()];
        ((follows || precedes) && !tag.contains([' ', '<']) && live.block_around(code).contains(&phrase))
            .then(|| (tag, code.clone()))
    })
}
