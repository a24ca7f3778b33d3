//! Finds each section's record. The text decides before the title, since titles repeat and change.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::copy::{Copier, Copy};
use crate::bar::hash;
use crate::lock::CopyRecord;
use crate::sides::{Side, Sides};
use crate::twins::matching::Matching;
use crate::twins::sections::{Half, TOP, without_repeat};
use crate::twins::{Pair, Section};
use crate::words::{WordSet, alike};

/// Each section without a record is tried under this many lost titles at most.
const MAX_LOST_TITLES: usize = 16;
/// An accepted text with this share of a section's words, in percent, is that section's.
const SAME_SECTION: usize = 60;

/// The records with one title. There are several only after a merge conflict in the lock.
pub(super) type Rivals<'a> = Vec<&'a CopyRecord>;

pub(super) struct Traced<'a> {
    /// For each section. Empty if it has no record.
    pub(super) of_sections: Vec<Rivals<'a>>,
    /// The records that no section has taken.
    pub(super) lost: Vec<&'a CopyRecord>,
}

/// Both sides of each section. A side that a version 1 lock knows by another hash goes by that one.
pub(super) fn copies_of(pair: &Pair, records: &[CopyRecord]) -> Vec<Sides<Option<Copy>>> {
    let recorded: HashSet<_> = records.iter().flat_map(|record| [&record.primary, &record.twin]).collect();
    let mut all = Vec::new();
    for section in &pair.sections {
        let mut copies = Sides::from_fn(|side| Some(pair.copier.copy(section.passage(side)?, side)));
        let earlier = Sides::from_fn(|side| pair.copier.earlier_hash(section.passage(side)?, side));
        let hashes = Sides::from_fn(|side| copies[side].as_ref().map(|copy| copy.hash.clone()));
        let as_earlier = Sides::from_fn(|side| earlier[side].as_ref().or(hashes[side].as_ref()));
        let differs_in_indentation = hashes.primary != hashes.twin && as_earlier.primary == as_earlier.twin;
        for side in Side::BOTH {
            if let (Some(copy), Some(earlier)) = (&mut copies[side], &earlier[side])
                && recorded.contains(earlier)
                && !differs_in_indentation
            {
                copy.hash.clone_from(earlier);
            }
        }
        all.push(copies);
    }
    all
}

pub(super) fn trace<'a>(sections: &[Section], copies: &[Sides<Option<Copy>>], records: &'a [CopyRecord]) -> Traced<'a> {
    let groups = by_title(records);
    let mut matching = Matching::new(sections.len(), groups.len());
    let hash_of = |index: usize, side: Side| copies[index][side].as_ref().map(|copy| copy.hash.as_str());
    // Equal texts under one title are told apart by their position, as long as that holds.
    matching.by(
        |index| Some((sections[index].key.as_str(), hash_of(index, Side::Primary)?, hash_of(index, Side::Twin)?)),
        |group| groups[group].iter().map(|record| (&*record.title, &*record.primary, &*record.twin)),
    );
    matching.by(
        |index| hash_of(index, Side::Primary).zip(hash_of(index, Side::Twin)),
        |group| groups[group].iter().map(|record| (&*record.primary, &*record.twin)),
    );
    for has_both_sides in [true, false] {
        for side in [Side::Twin, Side::Primary] {
            matching.by(
                |index| hash_of(index, side).filter(|_| sections[index].halves().is_some() == has_both_sides),
                |group| groups[group].iter().map(|record| record.hash(side)),
            );
        }
    }
    by_accepted_text(sections, copies, &groups, &mut matching);
    // A record is saved under its section's key, so this finds the same one on the next run.
    matching.by(
        |index| sections[index].halves().map(|_| sections[index].key.as_str()),
        |group| groups[group].first().map(|record| record.title.as_str()),
    );
    for has_both_sides in [true, false] {
        let titles = |index: usize| {
            let section = &sections[index];
            let titles =
                [without_repeat(&section.key)].into_iter().chain(section.twin.as_ref().map(|half| &*half.title));
            titles.filter(move |_| section.halves().is_some() == has_both_sides)
        };
        matching.by(titles, |group| groups[group].first().map(|record| without_repeat(&record.title)));
    }
    by_old_title(copies, &groups, &mut matching);

    let lost = (0..groups.len()).filter(|&group| !matching.is_taken(group)).map(|group| groups[group][0]).collect();
    let of_sections =
        matching.partners.iter().map(|group| group.map(|group| groups[group].clone()).unwrap_or_default());
    Traced { of_sections: of_sections.collect(), lost }
}

fn by_title(records: &[CopyRecord]) -> Vec<Rivals<'_>> {
    let mut groups: BTreeMap<(&str, usize, &str), Rivals<'_>> = BTreeMap::new();
    for record in records {
        // "Notes [10]" comes after "Notes [9]".
        let rivals = groups.entry((without_repeat(&record.title), record.title.len(), &record.title)).or_default();
        if !rivals.contains(&record) {
            rivals.push(record);
        }
    }
    groups.into_values().collect()
}

/// An accepted difference keeps its texts, so it is found again after any edit of both sides.
fn by_accepted_text(
    sections: &[Section],
    copies: &[Sides<Option<Copy>>],
    groups: &[Rivals<'_>],
    matching: &mut Matching,
) {
    let mut recorded = Vec::new();
    for (group, rivals) in groups.iter().enumerate().filter(|(group, _)| !matching.is_taken(*group)) {
        if let Some(texts) = rivals.iter().find_map(|record| record.accepted_texts()) {
            recorded.push((group, WordSet::of(&format!("{} {}", texts.primary, texts.twin))));
        }
    }
    if recorded.is_empty() {
        return;
    }
    let mut present = Vec::new();
    for index in (0..sections.len()).filter(|&index| matching.partners[index].is_none()) {
        let texts = Side::BOTH.map(|side| copies[index][side].as_ref().map_or("", |copy| &copy.normal));
        present.push((index, WordSet::of(&texts.join(" "))));
    }
    for pair in alike(&present, &recorded, SAME_SECTION) {
        matching.join(pair.left, pair.right);
    }
}

/// A record of equal sides has only a hash. A retitled section gives that hash again under its old title.
fn by_old_title(copies: &[Sides<Option<Copy>>], groups: &[Rivals<'_>], matching: &mut Matching) {
    let lost: Vec<_> = (0..groups.len()).filter(|&group| !matching.is_taken(group)).take(MAX_LOST_TITLES).collect();
    for (index, sides) in copies.iter().enumerate() {
        for &group in &lost {
            if matching.partners[index].is_some() {
                break;
            }
            let mut present = Side::BOTH.into_iter().filter_map(|side| Some((side, sides[side].as_ref()?)));
            if present.any(|(side, copy)| groups[group].iter().any(|record| is_retitled(copy, record, side))) {
                matching.join(index, group);
            }
        }
    }
}

/// Whether only the title sets a side apart from its record.
pub(super) fn is_retitled(copy: &Copy, record: &CopyRecord, side: Side) -> bool {
    let Some((heading, body)) = copy.normal.split_once('\n') else { return false };
    let marks = heading.split(' ').next().unwrap_or_default();
    let title = without_repeat(&record.title);
    !body.is_empty() && title != TOP && hash(&format!("{marks} {title}\n{body}")) == record.hash(side)
}

/// The halves that a record says belong together, where both still have its text and no other half has.
pub(crate) fn recorded_pairs(halves: Sides<&[Half]>, copier: &Copier, records: &[CopyRecord]) -> Vec<Sides<usize>> {
    let positions = Sides::from_fn(|side| {
        let mut by_hash: HashMap<String, Option<usize>> = HashMap::new();
        for (index, half) in halves[side].iter().enumerate() {
            by_hash.entry(copier.copy(&half.passage, side).hash).and_modify(|only| *only = None).or_insert(Some(index));
        }
        by_hash
    });
    let mut pairs = Vec::new();
    for record in records {
        let found = Sides::from_fn(|side| positions[side].get(record.hash(side)).copied().flatten());
        if let Sides { primary: Some(primary), twin: Some(twin) } = found {
            pairs.push(Sides { primary, twin });
        }
    }
    pairs
}
