//! The blocker tags that each side declares and prescribes.

use std::collections::BTreeMap;

use super::{Exceptions, Fault, key_for};
use crate::finding::{Finding, Location};
use crate::offsets::{Span, starting_in};
use crate::pair::{Pair, with_wrapped_lines};
use crate::place::Passage;
use crate::rules;
use crate::sides::{Side, Sides};

const PRESCRIBING: &str = "blocker tag";

/// A tag that one side's list lacks.
struct Lacking<'a> {
    tag: &'a str,
    /// Where it is asked for: in the other side's list, or in this side's own text.
    wanted_at: Location,
    is_prescribed: bool,
}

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
        let file = lists[side].whole_file();
        let lacking = lacking_in(&lists[side], &file, &lists[side.other()]);
        let excused = exceptions.excuse(pair, &lacking.iter().map(|lacking| lacking.tag).collect::<Vec<_>>());
        for (lacking, _) in lacking.into_iter().zip(excused).filter(|(_, is_excused)| !is_excused) {
            faults.push(Fault { labels: vec![lacking.tag.to_owned()], ..lacking.finding(pair, &lists[side]).into() });
        }
    }
    faults
}

/// The tags that the `other` list declares, or the `file` prescribes, and its `list` does not declare.
fn lacking_in<'a>(list: &Passage, file: &'a Passage, other: &'a Passage) -> Vec<Lacking<'a>> {
    let mut wanted = BTreeMap::new();
    for (tag, span) in declared(other) {
        wanted.insert(tag, Lacking { tag, wanted_at: other.locate_live(&span), is_prescribed: false });
    }
    for (tag, span) in prescribed(file) {
        wanted.insert(tag, Lacking { tag, wanted_at: file.locate_live(&span), is_prescribed: true });
    }
    let own = declared(list);
    wanted.into_values().filter(|lacking| !own.contains_key(lacking.tag)).collect()
}

impl Lacking<'_> {
    fn finding(self, pair: &Pair, list: &Passage) -> Finding {
        let Self { tag, wanted_at, is_prescribed } = self;
        let asker =
            if is_prescribed { "this file prescribes".to_owned() } else { format!("{} declares", wanted_at.path) };
        let (key, address, name) = (key_for(pair, tag), list.address(), pair.entry.name());
        Finding::new(rules::TWIN_TAGS, list.location(), format!("the tags lack `{tag}`, which {asker}"))
            .with_place(address)
            .with_related(wanted_at, format!("{asker} it here"))
            .with_help(format!("add it to `{address}`, or give {key:?} a reason in `except` of the twins `{name}`"))
    }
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
