//! The blocker tags that each side declares and prescribes.

use std::collections::BTreeMap;

use super::{Exceptions, Fault};
use crate::finding::Finding;
use crate::offsets::{Span, starting_in};
use crate::pair::{Pair, with_wrapped_lines};
use crate::place::Passage;
use crate::rules;
use crate::sides::{Side, Sides};

const PRESCRIBING: &str = "blocker tag";

pub(super) fn check(pair: &Pair, exceptions: &mut Exceptions<'_>) -> Vec<Fault> {
    let Some(steps) = &pair.entry.tags else { return Vec::new() };
    let found = Sides::from_fn(|side| pair.passage(side).whole_file().follow(steps).map(with_wrapped_lines));
    let lists = match found {
        Sides { primary: Ok(primary), twin: Ok(twin) } => Sides { primary, twin },
        Sides { primary, twin } => {
            exceptions.give_benefit_of_doubt(&pair.files);
            return primary.err().into_iter().chain(twin.err()).map(Fault::from).collect();
        }
    };
    let mut faults = Vec::new();
    for side in Side::BOTH {
        let (list, other, file) = (&lists[side], &lists[side.other()], lists[side].whole_file());
        // Each tag, with where it is asked for and by whom.
        let mut wanted = BTreeMap::new();
        for (tag, span) in declared(other) {
            let at = other.locate_live(&span);
            wanted.insert(tag, (format!("{} declares", at.path), at));
        }
        for (tag, span) in prescribed(&file) {
            wanted.insert(tag, ("this file prescribes".to_owned(), file.locate_live(&span)));
        }
        let own = declared(list);
        wanted.retain(|tag, _| !own.contains_key(tag));
        for (tag, (asker, at)) in exceptions.unexcused(pair, wanted.into_iter().collect()) {
            let (key, address, name) = (key_for(pair, tag), list.address(), pair.entry.name());
            let finding =
                Finding::new(rules::TWIN_TAGS, list.location(), format!("the tags lack `{tag}`, which {asker}"))
                    .with_place(address)
                    .with_related(at, format!("{asker} it here"))
                    .with_help(format!(
                        "add it to `{address}`, or give {key:?} a reason in `except` of the twins `{name}`"
                    ));
            faults.push(finding.into());
        }
    }
    faults
}

/// The key of `except` that would excuse a tag of this pair.
fn key_for(pair: &Pair, tag: &str) -> String {
    let tag = if tag.starts_with('"') || tag.is_empty() { format!("\"{tag}\"") } else { tag.to_owned() };
    pair.files.member().map_or(tag.clone(), |member| format!("{member} > {tag}"))
}

fn declared(place: &Passage) -> BTreeMap<&str, Span> {
    let live = place.live();
    let spans = place.live_spans().flat_map(|span| starting_in(live.code(), &span, |code| code.start));
    spans.map(|code| (&live.text[code.clone()], code.clone())).collect()
}

/// The code spans right before or after the words "blocker tag". The first mention of each comes last.
fn prescribed(file: &Passage) -> impl Iterator<Item = (&str, Span)> {
    let live = file.live();
    live.code().iter().rev().filter_map(|code| {
        let (before, after) =
            (live.text[..code.start].trim_end_matches([' ', ':']), live.text[code.end..].trim_start());
        let is_phrase = |text: Option<&str>| text.is_some_and(|text| text.eq_ignore_ascii_case(PRESCRIBING));
        let follows = is_phrase(before.get(before.len().saturating_sub(PRESCRIBING.len())..));
        let rest = after.get(PRESCRIBING.len()..).unwrap_or_default();
        // In "`FAIL` blocker tag `x`" the tag is the second span.
        let next_start = live.text.len() - rest.trim_start_matches([' ', ':']).len();
        let precedes = is_phrase(after.get(..PRESCRIBING.len()))
            && !rest.starts_with(char::is_alphabetic)
            && live.code().binary_search_by_key(&next_start, |code| code.start).is_err();
        let phrase = if follows { before.len() - 1 } else { live.text.len() - after.len() };
        let tag = &live.text[code.clone()];
        ((follows || precedes) && !tag.contains([' ', '<']) && live.block_around(code).contains(&phrase))
            .then(|| (tag, code.clone()))
    })
}
