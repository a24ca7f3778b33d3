//! Finds the half that each record of a one-sided section belongs to.

use std::collections::HashSet;

use super::matching::Matching;
use super::sections::Half;
use crate::lock::{OwnRecord, PairRecords};
use crate::sides::{Side, Sides};
use crate::words::{WordSet, alike};

/// A section with this share of a record's words, in percent, is that record's.
const SAME_SECTION: usize = 60;

pub(super) struct Tracing<'a> {
    records: Sides<Vec<&'a OwnRecord>>,
    /// From the halves of each side to its records.
    matchings: Sides<Matching>,
    severities: &'a [String],
}

impl<'a> Tracing<'a> {
    /// Finds the halves that still have their record's title, parent and text.
    pub(super) fn new(records: Option<&'a PairRecords>, halves: &Sides<Vec<Half>>, severities: &'a [String]) -> Self {
        let all = records.map_or(&[][..], |records| &records.own);
        let records = Sides::from_fn(|side| all.iter().filter(|record| record.side == side).collect::<Vec<_>>());
        let matchings = Sides::from_fn(|side| by_title_and_text(&halves[side], &records[side], severities));
        Self { records, matchings, severities }
    }

    /// Looks for the other records among halves that have no counterpart: by text, and then by title.
    pub(super) fn among(&mut self, side: Side, halves: &[Half], lone: &[usize]) {
        let (records, matching) = (&self.records[side], &mut self.matchings[side]);
        let free = (0..records.len()).filter(|&record| !matching.is_taken(record));
        let recorded: Vec<_> = free.map(|record| (record, WordSet::of(records[record].text.as_str()))).collect();
        if recorded.is_empty() {
            return;
        }
        let present: Vec<_> =
            lone.iter().map(|&index| (index, WordSet::of(halves[index].sentences(self.severities).as_str()))).collect();
        for pair in alike(&present, &recorded, SAME_SECTION) {
            matching.join(pair.left, pair.right);
        }
        matching.by(
            |index| lone.binary_search(&index).ok().map(|_| &halves[index].title),
            |record| Some(&records[record].title),
        );
    }

    /// The halves of a side that have a record.
    pub(super) fn found(&self, side: Side) -> impl Iterator<Item = usize> {
        let partners = self.matchings[side].partners.iter().enumerate();
        partners.filter(|(_, record)| record.is_some()).map(|(index, _)| index)
    }

    pub(super) fn attach(self, halves: &mut Sides<Vec<Half>>) {
        for side in Side::BOTH {
            for (half, record) in halves[side].iter_mut().zip(&self.matchings[side].partners) {
                half.own_record = record.map(|record| Box::new(self.records[side][record].clone()));
            }
        }
    }
}

fn by_title_and_text(halves: &[Half], records: &[&OwnRecord], severities: &[String]) -> Matching {
    let mut matching = Matching::new(halves.len(), records.len());
    if records.is_empty() {
        return matching;
    }
    let titles: HashSet<_> = records.iter().map(|record| &record.title).collect();
    let titled: Vec<_> = (0..halves.len()).filter(|&index| titles.contains(&halves[index].title)).collect();
    let mut texts = vec![None; halves.len()];
    for &index in &titled {
        texts[index] = Some(halves[index].sentences(severities));
    }
    // Equal texts under one title, such as "None.", are told apart by the heading above them.
    let parents = super::pairing::parents_of(halves);
    let parent_of = |index: usize| parents[index].map(|parent| &halves[parent].title);
    matching.by(
        |index| Some((&halves[index].title, parent_of(index), texts[index].as_ref()?)),
        |record| Some((&records[record].title, records[record].parent.as_ref(), &records[record].text)),
    );
    matching
}
