//! Judges each section of a paraphrase or a composer, and gives the next records.

mod case;
mod message;
mod shared_items;

use std::collections::{BTreeMap, HashSet};

use case::Case;

use super::matching::match_bar_records;
use super::sections::Half;
use super::{History, Judgement, Pair, Request};
use crate::bar::{Reading, Rules};
use crate::config::Mode;
use crate::lock::BarRecord;
use crate::sides::Sides;

pub(super) fn judge(pair: &Pair, history: History<'_>, request: &Request, judgement: &mut Judgement) -> Vec<BarRecord> {
    // A merge conflict leaves several records with one title.
    let mut rivals: BTreeMap<&str, Vec<&BarRecord>> = BTreeMap::new();
    for record in history.records().iter().flat_map(|records| &records.bars) {
        rivals.entry(&record.title).or_default().push(record);
    }
    let rivals: Vec<_> = rivals.into_values().collect();
    let records: Vec<_> = rivals.iter().filter_map(|rivals| rivals.first().copied()).collect();
    let readings = pair.readings();
    let partners = match_bar_records(pair, &readings, &records);

    let (mut cases, mut next) = (Vec::new(), Vec::new());
    for (index, section) in pair.sections.iter().enumerate() {
        let own_records = partners[index].map_or(&[][..], |partner| &rivals[partner]);
        let (Some(primary), Some(twin), [Some(primary_now), Some(twin_now)]) =
            (&section.primary, &section.twin, &readings[index])
        else {
            // The record waits for the side that is missing to come back.
            next.extend(own_records.first().copied().cloned());
            continue;
        };
        let now = Sides { primary: primary_now, twin: twin_now };
        let mut case = Case::new(pair, index, Sides { primary, twin }, now, own_records);
        case.decide(history, request);
        cases.push(case);
    }
    if pair.entry.mode == Mode::Composer {
        shared_items::answer_once(&mut cases);
    }
    next.extend(cases.into_iter().filter_map(|case| case.settle(judgement)));

    let matched: HashSet<_> = partners.into_iter().flatten().collect();
    let mut titles = None;
    for (_, record) in records.into_iter().enumerate().filter(|(index, _)| !matched.contains(index)) {
        // A heading that only left the pair's places keeps its record, so that moving it out and back settles nothing.
        if titles.get_or_insert_with(|| pair.titles_in_files()).contains(&record.title) {
            next.push(record.clone());
        } else {
            judgement.stale.push(format!("@{} > {}", pair.name(), record.title));
        }
    }
    next
}

impl Pair {
    /// The primary's and the twin's reading of each section.
    pub(crate) fn readings(&self) -> Vec<[Option<Reading>; 2]> {
        self.sections.iter().map(|section| [self.reading(&section.primary), self.reading(&section.twin)]).collect()
    }

    fn reading(&self, half: &Option<Half>) -> Option<Reading> {
        half.as_ref().map(|half| half.reading(&self.entry.severities))
    }

    fn rules(&self) -> Rules<'_> {
        let entry = &self.entry;
        Rules { is_composer: entry.mode == Mode::Composer, strict: entry.strict, own_severities: &entry.severities }
    }

    /// Every heading of the two files, inside the places or not.
    pub(crate) fn titles_in_files(&self) -> HashSet<String> {
        let headings = [&self.primary, &self.twin].into_iter().flat_map(|place| place.document.headings());
        headings.map(|heading| heading.title).collect()
    }
}
