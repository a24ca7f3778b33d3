//! Records whose files are gone, and the pair that they were renamed to.

use std::collections::{HashMap, HashSet};

use super::sections::TOP;
use super::whole::FILE;
use super::{Pair, mirror};
use crate::config::Mode;
use crate::lock::PairRecords;
use crate::sides::Side;
use crate::tree::Tree;

/// A title or text that more pairs than this have is boilerplate, and identifies none of them.
const MAX_HOLDERS: usize = 24;

pub(super) struct Orphans<'a> {
    records: Vec<&'a PairRecords>,
    /// For each title or hash of a text, the records that have it.
    holders: HashMap<&'a str, Vec<Holder>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Holder {
    pair: usize,
    section: usize,
    is_text: bool,
}

/// What one record of a section can be known by.
struct Marks<'a> {
    title: &'a str,
    hashes: [&'a str; 2],
}

impl<'a> Orphans<'a> {
    pub(super) fn among(all: impl Iterator<Item = &'a PairRecords>, tree: &Tree) -> Self {
        let mut orphans = Self { records: Vec::new(), holders: HashMap::new() };
        for records in all {
            let (primary, twin) = records.files();
            if tree.kind(primary).is_some() && tree.kind(twin).is_some() {
                continue;
            }
            let pair = orphans.records.len();
            orphans.records.push(records);
            for (section, Marks { title, hashes }) in marks_of(records).into_iter().enumerate() {
                for hash in HashSet::from(hashes) {
                    orphans.holders.entry(hash).or_default().push(Holder { pair, section, is_text: true });
                }
                if title != TOP && title != FILE {
                    orphans.holders.entry(title).or_default().push(Holder { pair, section, is_text: false });
                }
            }
        }
        orphans
    }

    /// The records of which the pair has some text, and at least half of the sections, the best first.
    pub(super) fn most_like(&self, pair: &Pair) -> Vec<&'a PairRecords> {
        // A new file with no twin must not pass for one whose twin was deleted.
        let lacks_side =
            pair.whole.as_ref().is_some_and(|whole| whole.blobs.primary.is_none() || whole.blobs.twin.is_none());
        if self.records.is_empty() || lacks_side {
            return Vec::new();
        }
        let mut found: HashMap<usize, HashSet<Holder>> = HashMap::new();
        for mark in present_marks(pair) {
            let Some(holders) = self.holders.get(mark.as_str()).filter(|holders| holders.len() <= MAX_HOLDERS) else {
                continue;
            };
            for holder in holders {
                found.entry(holder.pair).or_default().insert(*holder);
            }
        }
        let mut ranked = Vec::new();
        for (index, holders) in found {
            let sections: HashSet<_> = holders.iter().map(|holder| holder.section).collect();
            let texts = holders.iter().filter(|holder| holder.is_text).count();
            let recorded = marks_of(self.records[index]).len();
            let has_all_titles = recorded > 1 && sections.len() == recorded;
            if has_all_titles || texts > 0 && 2 * sections.len() >= recorded {
                ranked.push((std::cmp::Reverse(holders.len()), index));
            }
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, index)| self.records[index]).collect()
    }
}

/// A record of two empty texts says nothing about its files.
fn marks_of(records: &PairRecords) -> Vec<Marks<'_>> {
    let empty = crate::bar::hash("");
    let mut marks = Vec::new();
    for record in records.bars.iter().filter(|record| record.primary.size + record.twin.size > 0) {
        marks.push(Marks { title: &record.title, hashes: [&record.primary.words, &record.twin.words] });
    }
    for record in records.copies.iter().filter(|record| record.primary != empty || record.twin != empty) {
        marks.push(Marks { title: &record.title, hashes: [&record.primary, &record.twin] });
    }
    marks
}

fn present_marks(pair: &Pair) -> Vec<String> {
    let mut marks = Vec::new();
    for section in &pair.sections {
        marks.push(section.key.clone());
        for side in Side::BOTH {
            let Some(half) = section.half(side).filter(|half| pair.whole.is_some() || !half.body().is_empty()) else {
                continue;
            };
            marks.push(match pair.mode() {
                Mode::Mirror => mirror::hash_of(pair, &half.passage, side),
                _ => half.reading(&pair.entry.severities).bar.words,
            });
        }
    }
    marks
}
