//! Which records of the lock belong to which pair.

use std::collections::HashMap;

use crate::align::Reach;
use crate::config::Mode;
use crate::lock::{Lock, PairRecords, Record};
use crate::pair::{Files, Pair, TOP};
use crate::place::Place;
use crate::sides::Side;
use crate::tree::Tree;
use crate::words::{WordSet, alike};

/// The lock's records that no pair has taken yet.
pub(super) struct Unclaimed<'a> {
    records: Vec<Option<&'a PairRecords>>,
    by_places: HashMap<(&'a Place, &'a Place), usize>,
}

impl<'a> Unclaimed<'a> {
    pub(super) fn new(lock: Option<&'a Lock>) -> Self {
        let all = lock.map_or(&[][..], |lock| &lock.pairs);
        let by_places = all.iter().map(|records| (&records.primary, &records.twin)).zip(0..).collect();
        Self { records: all.iter().map(Some).collect(), by_places }
    }

    pub(super) fn take_exact(&mut self, files: &'a Files, mode: Mode) -> Option<&'a PairRecords> {
        let index = *self.by_places.get(&(&files.primary, &files.twin))?;
        self.records[index].take_if(|records| is_usable(records, mode))
    }

    /// For each pair, the records that are most like it: those of the same two files, if only its places changed, or
    /// else those of a pair that has lost a file, since it was renamed.
    pub(super) fn take_likeliest(&mut self, pairs: &[&Pair], tree: &Tree) -> Vec<Option<&'a PairRecords>> {
        let mut taken = vec![None; pairs.len()];
        let left = self.records.iter().enumerate().filter_map(|(index, records)| Some((index, (*records)?)));
        let old = left.map(|(index, it)| (index, words_in(it.records.iter().map(|it| &**it))));
        let old: Vec<_> = if pairs.is_empty() { Vec::new() } else { old.collect() };
        if old.is_empty() {
            return taken;
        }
        let records_of = |pair: &Pair| Vec::from_iter(pair.sections.iter().map(|section| pair.record_of(section)));
        let now: Vec<_> = pairs.iter().map(|pair| words_in(&records_of(pair))).enumerate().collect();
        for (least, is_renamed) in [(1, false), (Reach::EDITED.likeness / 2, true)] {
            for found in alike(&now, &old, least) {
                let pair = pairs[found.left];
                // A new file with no twin must not pass for one whose twin was deleted.
                let is_complete =
                    pair.whole.is_none() || pair.sections.iter().all(|section| section.holder().is_none());
                let fits = |records: &mut &PairRecords| {
                    let has_lost_file = records.files().iter().any(|path| tree.kind(path).is_none());
                    is_usable(records, pair.mode())
                        && if is_renamed { has_lost_file && is_complete } else { records.files() == pair.files.paths() }
                };
                if taken[found.left].is_none() {
                    taken[found.left] = self.records[found.right].take_if(fits);
                }
            }
        }
        taken
    }

    pub(super) fn into_rest(self) -> impl Iterator<Item = &'a PairRecords> {
        self.records.into_iter().flatten()
    }
}

/// A mirror keeps hashes, and the other modes keep sentences.
fn is_usable(records: &PairRecords, mode: Mode) -> bool {
    (records.mode == Mode::Mirror) == (mode == Mode::Mirror)
}

/// What records are known by: their titles, hashes and texts. Every file has a top, and many an empty one.
fn words_in<'r>(records: impl IntoIterator<Item = &'r Record>) -> WordSet {
    let mut text = String::new();
    for base in records.into_iter().flat_map(|record| Side::BOTH.map(|side| &record.bases[side])).flatten() {
        let is_named = !base.title.starts_with('(');
        let hash = base.hash.as_ref().filter(|hash| base.title != TOP || !hash.body.is_empty());
        // A hash is one word, though it has digits and letters.
        let marks = hash.into_iter().flat_map(|hash| [&hash.all, &hash.body]).filter(|mark| !mark.is_empty());
        text.extend(marks.map(|mark| format!(" h{}", mark.trim_end_matches("+x"))));
        text.extend([" ", if is_named { &base.title } else { "" }, " ", base.text.as_deref().unwrap_or_default()]);
    }
    WordSet::of(&text)
}
