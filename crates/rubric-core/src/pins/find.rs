//! Where the prompts hold a text.

use std::collections::BTreeSet;

use super::targets::section_at;
use super::{Target, Targets, occurrences, same};
use crate::config::{Config, Pin};
use crate::finding::{Finding, Location};
use crate::inventory::Inventory;
use crate::offsets::Span;
use crate::place::{Passage, Token, address_of};
use crate::sides::Side;
use crate::tree::Tree;
use crate::wording::clip;

/// One place whose live text holds what was looked for.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Occurrence {
    /// The first match there.
    pub location: Location,
    /// The place, ready for a pin's `in`.
    pub address: String,
    /// The same place on both sides of a pair, such as `@code-review > Step 2`, if it is in a section.
    pub section: Option<String>,
    /// The sentence of the first match.
    pub excerpt: String,
    /// How many matches the place has.
    pub count: usize,
    /// The ids of the pins that hold some of a match in place.
    pub pins: BTreeSet<String>,
    /// The ids of the other pins on the place.
    pub other_pins: BTreeSet<String>,
}

/// Each place in the prompts where the live text holds `text` as a pin would find it, and the files that could not be read.
pub fn find(config: &Config, tree: &Tree, text: &str) -> (Vec<Occurrence>, Vec<Finding>) {
    let Some(token) = Token::new(&[text.to_owned()]) else { return Default::default() };
    let targets = Targets::new(config, tree, None);
    let active = config.pins().iter().filter(|pin| config.level(pin.id(), pin.level()).is_some());
    let pinned: Vec<_> =
        active.flat_map(|pin| targets.of_pin(pin).0.into_iter().map(move |target| (pin, target))).collect();
    let pairs = targets.pairs();
    let sides = pairs
        .iter()
        .flat_map(|pair| pair.as_ref())
        .flat_map(|pair| [Side::Primary, Side::Twin].map(|side| pair.passage(side)));
    let mut paths = Inventory::of(tree).prompt_texts(tree);
    paths.retain(|path| !config.excludes(path));
    paths
        .extend(pinned.iter().map(|(_, target)| &target.passage).chain(sides).map(|passage| passage.path().to_owned()));
    let (mut found, mut unreadable) = (Vec::<Occurrence>::new(), Vec::new());
    for path in paths {
        let file = match tree.document(&path) {
            Ok(document) => Passage::whole(document),
            Err(error) => {
                unreadable.push(error.finding());
                continue;
            }
        };
        for span in occurrences(&token, &file) {
            let spot = file.narrowed(vec![file.source_of(&span)], &"");
            let address = address_of(&file, spot.hull().start).address;
            let section = section_at(&pairs, &spot).map(|section| section.address.clone());
            if found.last().is_none_or(|last| (&last.address, &last.section) != (&address, &section)) {
                let (location, excerpt) = (file.locate_live(&span), excerpt(&file, &span));
                found.push(Occurrence {
                    location,
                    address,
                    section,
                    excerpt,
                    count: 0,
                    pins: BTreeSet::new(),
                    other_pins: BTreeSet::new(),
                });
            }
            if let Some(last) = found.last_mut() {
                last.count += 1;
                for (pin, target) in pinned.iter().filter(|(_, target)| target.passage.overlaps(&spot)) {
                    if guards(pin, target, &spot) { &mut last.pins } else { &mut last.other_pins }
                        .insert(pin.id().to_owned());
                }
                last.other_pins.retain(|id| !last.pins.contains(id));
            }
        }
    }
    (found, unreadable)
}

/// Whether a token, a `with` word or the value of a pin has text in common with a spot.
fn guards(pin: &Pin, target: &Target, spot: &Passage) -> bool {
    let tokens =
        pin.tokens.iter().chain(&pin.with).flat_map(|token| occurrences(&target.spelt(token), &target.passage));
    let mut spans =
        tokens.chain(same::captures(pin, target).unwrap_or_default()).map(|span| target.passage.source_of(&span));
    spans.any(|span| span.start < spot.hull().end && spot.hull().start < span.end)
}

fn excerpt(file: &Passage, span: &Span) -> String {
    const BEFORE: usize = 60;
    let (text, sentence) = (&file.live().text, file.live().sentence_around(span));
    let start = text.floor_char_boundary(span.start.saturating_sub(BEFORE));
    match text[start..span.start].find(' ').filter(|_| start > sentence.start) {
        Some(space) => format!("...{}", clip(&text[start + space + 1..sentence.end.max(span.end)], 160)),
        None => clip(&text[sentence], 160),
    }
}
