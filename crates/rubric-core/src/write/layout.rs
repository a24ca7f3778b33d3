//! Turns "put this section, drop that one, move the other" into splices of one side's text.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::document::Container;
use crate::offsets::{self, Edit, Span};
use crate::pair::{Half, Pair};
use crate::place::Passage;
use crate::sides::Side;

/// What is to be written to one side. Keys are indexes of sections.
#[derive(Default)]
pub(super) struct Plan {
    /// The new text of a section. An empty one removes it.
    pub(super) texts: BTreeMap<usize, String>,
    /// Sections that go to where the other side has them.
    pub(super) moved: HashSet<usize>,
}

/// A section that the side has now.
struct Slot {
    section: usize,
    content: Span,
    level: usize,
    /// The other side lacks it.
    is_own: bool,
    fate: Fate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Stays,
    Removed,
    Moves,
    /// It is this side's own, under a heading that moves, and goes along after this slot.
    Follows(usize),
}

impl Plan {
    pub(super) fn edits(&self, pair: &Pair, target: Side) -> Vec<Edit> {
        let place = pair.passage(target);
        let (body, region) = (place.body(), place.below_heading());
        let slots = self.slots(pair, target);
        let mut insertions = self.insertions(pair, target, &slots);
        let mut opening = insertions.remove(&None).map(|texts| texts.join("\n\n"));
        let mut edits = Vec::new();
        // Everything from the start of the region up to here is blank, or is being removed.
        let mut blank_to = region.start;
        for (index, slot) in slots.iter().enumerate() {
            let Span { start, end } = slot.content;
            if slot.fate == Fate::Stays {
                edits.extend(opening.take().map(|text| Edit::new(start..start, text + "\n\n")));
                edits.extend(self.texts.get(&slot.section).map(|text| Edit::new(start..end, text)));
            } else if let Some(text) = opening.take() {
                edits.push(Edit::new(start..end, text));
            } else if body[blank_to.min(start)..start].trim_start().is_empty() {
                // Nothing stays before it, so it takes the gap after it along.
                let rest = offsets::trim(body, end..region.end);
                blank_to = if rest.is_empty() { end } else { line_start(body, rest.start).max(end) };
                edits.push(Edit::new(start..blank_to, ""));
            } else {
                edits.push(Edit::new(body[..start].trim_end().len()..end, ""));
            }
            if let Some(texts) = insertions.remove(&Some(index)) {
                edits.push(Edit::new(end..end, format!("\n\n{}", texts.join("\n\n"))));
            }
        }
        edits.extend(opening.map(|text| append(place, &text)));
        edits.extend(self.file_ending(pair, target, &slots));
        edits
    }

    /// When the last section is written, the blank lines that end the file follow, so that a byte copy stays one.
    fn file_ending(&self, pair: &Pair, target: Side, slots: &[Slot]) -> Option<Edit> {
        let source = pair.passage(target.other());
        let (own, theirs) = blank_ending(pair.passage(target)).zip(blank_ending(source))?;
        let (last, _) = pair.halves_in_order(target.other()).pop()?;
        if !self.texts.contains_key(&last) && !self.texts.contains_key(&slots.last()?.section) || slots.is_empty() {
            return None;
        }
        Some(Edit::new(own, &source.body()[theirs]))
    }

    fn slots(&self, pair: &Pair, target: Side) -> Vec<Slot> {
        let mut slots: Vec<Slot> = Vec::new();
        for (section, half) in pair.halves_in_order(target) {
            let content = offsets::trim(half.passage.body(), half.passage.hull());
            if content.is_empty() {
                continue;
            }
            // The first line keeps its indentation, as the text that replaces it does.
            let start = line_start(half.passage.body(), content.start).max(half.start());
            let is_own = pair.sections[section].half(target.other()).is_none();
            let fate = if self.texts.get(&section).is_some_and(String::is_empty) {
                Fate::Removed
            } else if self.moved.contains(&section) {
                Fate::Moves
            } else if is_own {
                fate_of_own(&slots, level(half))
            } else {
                Fate::Stays
            };
            slots.push(Slot { section, content: start..content.end, level: level(half), is_own, fate });
        }
        slots
    }

    /// The texts that go after each slot, or before all of them.
    fn insertions(&self, pair: &Pair, target: Side, slots: &[Slot]) -> BTreeMap<Option<usize>, Vec<String>> {
        let place = pair.passage(target);
        let slot_of: HashMap<_, _> = slots.iter().enumerate().map(|(index, slot)| (slot.section, index)).collect();
        let mut followers: HashMap<usize, Vec<String>> = HashMap::new();
        for slot in slots {
            if let Fate::Follows(leader) = slot.fate {
                followers.entry(leader).or_default().push(own_text(place, slot));
            }
        }
        let mut insertions: BTreeMap<_, Vec<String>> = BTreeMap::new();
        let mut after = None;
        for (section, half) in pair.halves_in_order(target.other()) {
            let slot = slot_of.get(&section).copied();
            if slot.is_some_and(|slot| slots[slot].fate == Fate::Stays) {
                after = slot;
                continue;
            }
            let text = match (self.texts.get(&section), slot) {
                (Some(text), _) if !text.is_empty() => text.clone(),
                (None, Some(slot)) => own_text(place, &slots[slot]),
                _ => continue,
            };
            after = past_own_subsections(slots, after, level(half));
            let texts = insertions.entry(after).or_default();
            texts.push(text);
            texts.extend(slot.and_then(|slot| followers.remove(&slot)).unwrap_or_default());
        }
        // A section that stands in a followed file has no text here, and goes along with its pointer.
        for texts in insertions.values_mut() {
            texts.retain(|text| !text.is_empty());
        }
        insertions.retain(|_, texts| !texts.is_empty());
        insertions
    }
}

fn own_text(place: &Passage, slot: &Slot) -> String {
    place.narrowed(vec![slot.content.clone()], &"").own_source()
}

/// A section that only this side has goes where its parent goes.
fn fate_of_own(earlier: &[Slot], level: usize) -> Fate {
    let Some(parent) = earlier.iter().rposition(|slot| slot.level > 0 && slot.level < level) else {
        return Fate::Stays;
    };
    match earlier[parent].fate {
        Fate::Stays | Fate::Removed => Fate::Stays,
        Fate::Follows(leader) => Fate::Follows(leader),
        Fate::Moves => {
            Fate::Follows((parent..earlier.len()).rfind(|&slot| earlier[slot].fate == Fate::Moves).unwrap_or(parent))
        }
    }
}

/// Sub-sections that only this side has stay with the section above them, so a new section goes after them.
fn past_own_subsections(slots: &[Slot], mut after: Option<usize>, level: usize) -> Option<usize> {
    for (index, slot) in slots.iter().enumerate().skip(after.map_or(0, |after| after + 1)) {
        if slot.fate != Fate::Stays {
            continue;
        }
        if level == 0 || !slot.is_own || slot.level <= level {
            break;
        }
        after = Some(index);
    }
    after
}

/// The edit that puts a text at the end of a place that has no section.
fn append(place: &Passage, text: &str) -> Edit {
    let (body, first) = (place.body(), place.markdown.span.start);
    let end = body[..place.hull().end].trim_end().len().max(first);
    let before = if end == first { "" } else { "\n\n" };
    let after = if body[end..].starts_with('\n') { "" } else { "\n" };
    Edit::new(end..end, format!("{before}{text}{after}"))
}

/// The whitespace that ends a Markdown file, if the place reaches that far.
fn blank_ending(place: &Passage) -> Option<Span> {
    let body = place.body();
    let is_markdown = matches!(place.document.container(), Container::Markdown { .. });
    (is_markdown && place.hull().end == body.len() && body.ends_with('\n')).then_some(body.trim_end().len()..body.len())
}

/// The offset before the indentation that ends at `offset`.
fn line_start(body: &str, offset: usize) -> usize {
    body[..offset].trim_end_matches([' ', '\t']).len()
}

fn level(half: &Half) -> usize {
    half.heading().map_or(0, |heading| heading.depth)
}
