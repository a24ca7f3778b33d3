//! Which records of the lock belong to which pair.

use std::collections::{BTreeMap, HashSet};

use super::{Files, Pair};
use crate::config::Mode;
use crate::lock::{Lock, PairRecords};
use crate::tree::Tree;

/// The lock's records that no pair has taken yet, by their two files.
pub(crate) struct Unclaimed<'a> {
    by_files: BTreeMap<(String, String), Vec<&'a PairRecords>>,
    tree: &'a Tree,
}

impl<'a> Unclaimed<'a> {
    pub(crate) fn new(lock: Option<&'a Lock>, tree: &'a Tree) -> Self {
        let mut by_files: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for records in lock.iter().flat_map(|lock| &lock.pairs) {
            by_files.entry(key(records.files())).or_default().push(records);
        }
        Self { by_files, tree }
    }

    pub(crate) fn take_exact(&mut self, files: &Files, mode: Mode) -> Option<&'a PairRecords> {
        let is_exact = |records: &PairRecords| records.primary == files.primary && records.twin == files.twin;
        self.take(files.paths(), mode, |records| is_exact(records).then_some(0))
    }

    /// The records of the same two files that share most titles with a pair.
    pub(crate) fn take_likeliest(&mut self, pair: &Pair) -> Option<&'a PairRecords> {
        let keys = keys_of(pair);
        let shared = |records: &PairRecords| records.titles().filter(|title| keys.contains(title)).count();
        self.take(pair.files.paths(), pair.mode(), |records| Some(shared(records)).filter(|shared| *shared > 0))
    }

    /// The records of a mirror that has lost a file, if the pair has all their titles: its files were renamed.
    pub(crate) fn take_renamed(&mut self, pair: &Pair) -> Option<&'a PairRecords> {
        let keys = keys_of(pair);
        let is_renamed = |records: &&&PairRecords| {
            records.copies.len() > 1
                && records.titles().all(|title| keys.contains(title))
                && <[_; 2]>::from(records.files()).iter().any(|path| self.tree.kind(path).is_none())
        };
        let records = *self.by_files.values().flatten().find(is_renamed)?;
        self.take(records.files(), pair.mode(), |other| std::ptr::eq(other, records).then_some(0))
    }

    pub(crate) fn into_records(self) -> impl Iterator<Item = &'a PairRecords> {
        self.by_files.into_values().flatten()
    }

    fn take(
        &mut self,
        paths: (&str, &str),
        mode: Mode,
        score: impl Fn(&PairRecords) -> Option<usize>,
    ) -> Option<&'a PairRecords> {
        let candidates = self.by_files.get_mut(&key(paths))?;
        let usable = candidates
            .iter()
            .enumerate()
            .filter(|(_, records)| (records.mode == Mode::Mirror) == (mode == Mode::Mirror));
        let (_, best) =
            usable.filter_map(|(index, records)| Some((std::cmp::Reverse(score(records)?), index))).min()?;
        let taken = candidates.remove(best);
        if candidates.is_empty() {
            self.by_files.remove(&key(paths));
        }
        Some(taken)
    }
}

fn key((primary, twin): (&str, &str)) -> (String, String) {
    (primary.to_owned(), twin.to_owned())
}

fn keys_of(pair: &Pair) -> HashSet<&str> {
    pair.sections.iter().map(|section| section.key.as_str()).collect()
}
