//! Carries an accepted difference along when its section is retitled.

use std::collections::{HashMap, HashSet};

use super::{Mirror, Records, accepted_record, normal};
use crate::lock::CopyRecord;
use crate::twins::{Section, Side};

impl Mirror<'_> {
    /// Where only the primary has the new title: the twin's own text under that title for the new section, and no
    /// text for the old one.
    pub(super) fn retitled_in_primary(&self, records: &Records<'_>) -> HashMap<usize, String> {
        let sections = || self.pair.sections.iter().enumerate();
        let mut orphans = HashMap::new();
        for (index, section) in sections().filter(|(_, section)| section.primary.is_none()) {
            let record = records.get(&*section.key).map(|rivals| rivals[0]).filter(|record| record.reason.is_some());
            let is_untouched =
                |record: &&CopyRecord| self.copy(section, Side::Twin).is_some_and(|copy| copy.hash == record.twin);
            if let Some(record) = record.filter(is_untouched) {
                orphans.insert(below_title(&record.primary_text.join("\n")), index);
            }
        }
        let mut texts = HashMap::new();
        let is_new = |section: &Section| section.twin.is_none() && !records.contains_key(&*section.key);
        for (index, section) in sections().filter(|(_, section)| is_new(section)) {
            if orphans.is_empty() {
                break;
            }
            let text = self.text(section, Side::Primary);
            let Some(old) = orphans.remove(&below_title(&text)) else { continue };
            let own = self.text(&self.pair.sections[old], Side::Twin);
            let lines: Vec<_> = text.lines().take(1).chain(own.lines().skip(1)).collect();
            texts.extend([(index, lines.join("\n")), (old, String::new())]);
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
