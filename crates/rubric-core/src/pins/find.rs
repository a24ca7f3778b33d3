//! Where the prompts hold a text.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::targets::{ReadPair, section_at};
use super::text::PinnedText;
use super::{Target, Targets, occurrences, same};
use crate::config::{Config, Pin};
use crate::finding::{Finding, Location};
use crate::inventory::Inventory;
use crate::offsets::{self, Span};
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
    let mut files: BTreeMap<String, Guarded<'_>> = BTreeMap::new();
    for path in Inventory::of(tree).prompt_texts(tree).into_iter().filter(|path| !config.excludes(path)) {
        files.entry(path).or_default();
    }
    for pin in config.pins_on() {
        for target in targets.of_pin(pin).0 {
            let file = files.entry(target.passage.path().to_owned()).or_default();
            file.pinned.push(Pinned { pin, target, held: OnceCell::new() });
        }
    }
    for read in targets.pairs() {
        let Ok(pair) = &*read else { continue };
        for side in [Side::Primary, Side::Twin] {
            files.entry(pair.passage(side).path().to_owned()).or_default().pairs.push(read.clone());
        }
    }
    let mut found = Vec::new();
    let mut unreadable = Vec::new();
    for (path, guarded) in files {
        match tree.document(&path) {
            Ok(document) => {
                let file = Passage::whole(targets.follower.document(document));
                found.extend(guarded.search(&file, &token).into_iter().map(|occurrence| (path.clone(), occurrence)));
            }
            Err(error) => unreadable.push(error.finding()),
        }
    }
    (without_repeats(found), unreadable)
}

/// Followed text is listed at the prompts that point to it. Under its own file too, if a pin is on that.
/// Each occurrence comes with the path of the prompt that was searched.
fn without_repeats(found: Vec<(String, Occurrence)>) -> Vec<Occurrence> {
    let followed = found.iter().filter(|(prompt, occurrence)| *prompt != occurrence.location.path);
    let followed: HashSet<_> = followed.map(|(_, occurrence)| occurrence.location.clone()).collect();
    let mut kept = Vec::new();
    for (prompt, occurrence) in found {
        let is_guarded =
            occurrence.section.is_some() || !occurrence.pins.is_empty() || !occurrence.other_pins.is_empty();
        if is_guarded || prompt != occurrence.location.path || !followed.contains(&occurrence.location) {
            kept.push(occurrence);
        }
    }
    kept
}

/// The pins and pairs that have a place in one file.
#[derive(Default)]
struct Guarded<'a> {
    pinned: Vec<Pinned<'a>>,
    pairs: Vec<ReadPair>,
}

/// One place of a pin.
struct Pinned<'a> {
    pin: &'a Pin,
    target: Target,
    /// The spans of the body that its tokens, `with` words and values take up, sorted and apart.
    held: OnceCell<Vec<Span>>,
}

impl Guarded<'_> {
    fn search(&self, file: &Passage, token: &Token) -> Vec<Occurrence> {
        let mut found: Vec<Occurrence> = Vec::new();
        for span in occurrences(token, file) {
            let spot = file.narrowed(vec![file.source_of(&span)], &"");
            let address = address_of(file, spot.hull().start).address;
            let section = section_at(&self.pairs, &spot).map(|section| section.address.clone());
            let location = file.locate_live(&span);
            let same_place = found.pop_if(|last| {
                last.address == address && last.section == section && last.location.path == location.path
            });
            let mut occurrence = same_place.unwrap_or_else(|| Occurrence {
                location,
                address,
                section,
                excerpt: excerpt(file, &span),
                count: 0,
                pins: BTreeSet::new(),
                other_pins: BTreeSet::new(),
            });
            occurrence.count += 1;
            for pinned in self.pinned.iter().filter(|pinned| pinned.target.passage.overlaps(&spot)) {
                let ids = if pinned.holds(&spot.hull()) { &mut occurrence.pins } else { &mut occurrence.other_pins };
                ids.insert(pinned.pin.id().to_owned());
            }
            occurrence.other_pins.retain(|id| !occurrence.pins.contains(id));
            found.push(occurrence);
        }
        found
    }
}

impl Pinned<'_> {
    /// Whether a token, a `with` word or the value of the pin has text in common with a span of the body.
    fn holds(&self, span: &Span) -> bool {
        let held = self.held.get_or_init(|| {
            let text = PinnedText::new(self.pin, &self.target);
            let mut found = same::captures(text).unwrap_or_default();
            found.extend(self.pin.tokens.iter().chain(&self.pin.with).flat_map(|token| text.find(token)));
            let mut held = found.iter().map(|span| text.source_of(span)).collect();
            offsets::merge(&mut held);
            held
        });
        offsets::meets(held, span)
    }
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
