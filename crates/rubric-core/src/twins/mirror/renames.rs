//! Carries the twin's own text along when its section is retitled.

use std::collections::{HashMap, HashSet};

use super::{Mirror, Records, accepted_record, normal};
use crate::bar::hash;
use crate::lock::CopyRecord;
use crate::sides::Side;
use crate::twins::Section;

/// Each new section is compared with this many lost ones at most.
const MAX_ORPHANS: usize = 16;

impl Mirror<'_> {
    /// Where only the primary has the new title, and the twin has text of its own: that text under the new title for
    /// the new section, and no text for the old one.
    pub(super) fn retitled_in_primary(&self, records: &Records<'_>) -> HashMap<usize, String> {
        let sections = || self.pair.sections.iter().enumerate();
        let orphan = |(index, section): (usize, &Section)| {
            let record = records.get(&*section.key)?[0];
            (self.copy(section, Side::Twin)?.hash != record.primary)
                .then(|| (index, record, self.text(section, Side::Twin)))
        };
        let mut orphans: Vec<_> =
            sections().filter(|(_, section)| section.primary.is_none()).filter_map(orphan).take(MAX_ORPHANS).collect();
        let mut texts = HashMap::new();
        let is_new = |section: &Section| section.twin.is_none() && !records.contains_key(&*section.key);
        for (index, section) in sections().filter(|(_, section)| is_new(section)) {
            let text = self.text(section, Side::Primary);
            let was_its_title = |(_, record, own): &(_, &CopyRecord, String)| {
                hash(&normal::of_text(&retitled(&text, own))) == record.primary
            };
            if let Some((old, _, own)) = orphans.iter().position(was_its_title).map(|position| orphans.remove(position))
            {
                texts.extend([(index, retitled(&own, &text)), (old, String::new())]);
            }
        }
        texts
    }

    /// Where both sides have the new title over the texts that were accepted: the section's next record.
    pub(super) fn retitled_on_both_sides(&self, records: &Records<'_>) -> HashMap<usize, CopyRecord> {
        let keys: HashSet<_> = self.pair.sections.iter().map(|section| &*section.key).collect();
        let orphans = records.values().flatten().filter(|old| old.reason.is_some() && !keys.contains(&*old.title));
        let recorded = |old: &CopyRecord| [&old.primary_text, &old.twin_text].map(|text| below_title(&text.join("\n")));
        let orphans: HashMap<_, _> = orphans.map(|old| (recorded(old), old)).collect();
        let carry = |(index, section): (usize, &Section)| {
            let [primary, twin] = [Side::Primary, Side::Twin].map(|side| self.text(section, side));
            let old = orphans.get(&[below_title(&primary), below_title(&twin)])?;
            let record = accepted_record(&section.key, old.reason.clone(), &primary, &twin);
            let [primary, twin] = [self.copy(section, Side::Primary)?.hash, self.copy(section, Side::Twin)?.hash];
            Some((index, CopyRecord { primary, twin, ..record }))
        };
        let sections = self.pair.sections.iter().enumerate();
        let unrecorded = sections.filter(|(_, section)| !orphans.is_empty() && !records.contains_key(&*section.key));
        unrecorded.filter_map(carry).collect()
    }
}

fn below_title(text: &str) -> String {
    normal::of_text(text.split_once('\n').map_or("", |(_, rest)| rest))
}

/// A section's text under the heading of another.
fn retitled(text: &str, other: &str) -> String {
    other.lines().take(1).chain(text.lines().skip(1)).collect::<Vec<_>>().join("\n")
}
