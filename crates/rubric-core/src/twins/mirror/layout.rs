//! Turns "put this section, drop that one, move the other" into splices of one side's text.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::document::Container;
use crate::offsets::{self, Edit, Span};
use crate::place::Passage;
use crate::sides::Side;
use crate::twins::Pair;
use crate::twins::sections::Half;

/// What is to be written to one side. Keys are indexes of sections.
#[derive(Default)]
pub(super) struct Plan {
    /// The new text of a section. An empty one removes it.
    pub(super) texts: HashMap<usize, String>,
    /// Sections that go to where the other side has them.
    pub(super) moved: HashSet<usize>,
}

/// A section that the side has now.
struct Slot {
    section: usize,
    content: Span,
    level: usize,
    stays: bool,
}

impl Plan {
    pub(super) fn edits(&self, pair: &Pair, target: Side) -> Vec<Edit> {
        if self.texts.is_empty() && self.moved.is_empty() {
            return Vec::new();
        }
        let place = pair.passage(target);
        let (body, region) = (place.body(), place.below_heading());
        let slots = self.slots(pair, target);
        let mut edits = Vec::new();
        for (after, texts) in self.insertions(pair, target, &slots) {
            let text = texts.join("\n\n");
            edits.push(match (after, slots.first()) {
                (Some(after), _) => {
                    Edit::new(slots[after].content.end..slots[after].content.end, format!("\n\n{text}"))
                }
                (None, Some(first)) => Edit::new(first.content.start..first.content.start, format!("{text}\n\n")),
                (None, None) => {
                    let end = body[..region.end].trim_end().len().max(place.markdown.span.start);
                    let before = if end == place.markdown.span.start { "" } else { "\n\n" };
                    Edit::new(
                        end..end,
                        format!("{before}{text}{}", if body[end..].starts_with('\n') { "" } else { "\n" }),
                    )
                }
            });
        }
        // A removed section takes the gap before it along, or the gap after it where nothing stays before it.
        let mut blank_to = region.start;
        for slot in &slots {
            if slot.stays {
                edits.extend(self.texts.get(&slot.section).map(|text| Edit::new(slot.content.clone(), text)));
            } else if body[blank_to.min(slot.content.start)..slot.content.start].trim_start().is_empty() {
                let rest = offsets::trim(body, slot.content.end..region.end);
                blank_to = if rest.is_empty() { slot.content.end } else { rest.start };
                edits.push(Edit::new(slot.content.start..blank_to, ""));
            } else {
                edits.push(Edit::new(body[..slot.content.start].trim_end().len()..slot.content.end, ""));
            }
        }
        edits.extend(self.file_ending(pair, target, &slots));
        edits
    }

    /// When the last section is written, the blank lines that end the file follow, so that a byte copy stays one.
    fn file_ending(&self, pair: &Pair, target: Side, slots: &[Slot]) -> Option<Edit> {
        let ending = |side| {
            let place: &Passage = pair.passage(side);
            let span = place.body().trim_end().len()..place.body().len();
            let is_plain_file = matches!(place.document.container(), Container::Markdown { .. });
            (is_plain_file && place.hull().end == span.end && place.body().ends_with('\n')).then_some(span)
        };
        let (own, theirs) = ending(target).zip(ending(target.other()))?;
        let (last, _) = halves(pair, target.other()).max_by_key(|(_, half)| half.start())?;
        let is_written = self.texts.contains_key(&last) || self.texts.contains_key(&slots.last()?.section);
        let text = &pair.passage(target.other()).body()[theirs];
        (is_written && !slots.is_empty()).then(|| Edit::new(own, text))
    }

    fn slots(&self, pair: &Pair, target: Side) -> Vec<Slot> {
        let slot = |(section, half): (usize, &Half)| {
            let stays = !self.moved.contains(&section) && self.texts.get(&section).is_none_or(|text| !text.is_empty());
            let content = offsets::trim(half.passage.body(), half.passage.hull());
            // The first line keeps its indentation, as the text that replaces it does.
            let start = half.passage.body()[..content.start].trim_end_matches([' ', '\t']).len().max(half.start());
            (!content.is_empty()).then_some(Slot { section, content: start..content.end, level: level(half), stays })
        };
        let mut slots: Vec<_> = halves(pair, target).filter_map(slot).collect();
        slots.sort_by_key(|slot| slot.content.start);
        slots
    }

    /// The texts that go after each slot, or before all of them.
    fn insertions(&self, pair: &Pair, target: Side, slots: &[Slot]) -> BTreeMap<Option<usize>, Vec<String>> {
        let slot_of: HashMap<_, _> = slots.iter().enumerate().map(|(index, slot)| (slot.section, index)).collect();
        let mut sources: Vec<_> = halves(pair, target.other()).collect();
        sources.sort_by_key(|(_, half)| half.start());
        let mut insertions: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut after = None;
        for (section, half) in sources {
            let slot = slot_of.get(&section).copied();
            if slot.is_some_and(|slot| slots[slot].stays) {
                after = slot;
                continue;
            }
            let own_text = || Some(pair.passage(target).body()[slots[slot?].content.clone()].to_owned());
            let Some(text) = self.texts.get(&section).cloned().or_else(own_text).filter(|text| !text.is_empty()) else {
                continue;
            };
            // Sub-sections that only this side has stay with the section above them.
            let is_alone = |slot: &Slot| pair.sections[slot.section].half(target.other()).is_none();
            let first = after.map_or(0, |after| after + 1);
            let passed =
                slots[first..].iter().take_while(|slot| level(half) > 0 && is_alone(slot) && slot.level > level(half));
            after = passed.enumerate().filter(|(_, slot)| slot.stays).last().map(|(index, _)| first + index).or(after);
            insertions.entry(after).or_default().push(text);
        }
        insertions
    }
}

fn halves(pair: &Pair, side: Side) -> impl Iterator<Item = (usize, &Half)> {
    pair.sections.iter().enumerate().filter_map(move |(index, section)| Some((index, section.half(side)?)))
}

fn level(half: &Half) -> usize {
    half.heading().map_or(0, |heading| heading.depth)
}
