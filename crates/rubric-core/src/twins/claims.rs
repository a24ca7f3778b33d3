//! Which records of the lock belong to which pair.

use std::collections::{BTreeMap, HashSet};

use super::orphans::Orphans;
use super::{Files, Pair};
use crate::config::Mode;
use crate::lock::{Lock, PairRecords};
use crate::tree::Tree;

/// The lock's records that no pair has taken yet, by their two files.
pub(crate) struct Unclaimed<'a> {
    by_files: BTreeMap<(String, String), Vec<&'a PairRecords>>,
    tree: &'a Tree,
    orphans: Option<Orphans<'a>>,
}

impl<'a> Unclaimed<'a> {
    pub(crate) fn new(lock: Option<&'a Lock>, tree: &'a Tree) -> Self {
        let mut by_files: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for records in lock.iter().flat_map(|lock| &lock.pairs) {
            by_files.entry(key(records.files())).or_default().push(records);
        }
        Self { by_files, tree, orphans: None }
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

    /// The records of a pair that has lost a file, if most of them fit this pair's sections: its files were renamed.
    pub(crate) fn take_renamed(&mut self, pair: &Pair) -> Option<&'a PairRecords> {
        let orphans =
            self.orphans.get_or_insert_with(|| Orphans::among(self.by_files.values().flatten().copied(), self.tree));
        for records in orphans.most_like(pair) {
            let taken = self.take(records.files(), pair.mode(), |other| std::ptr::eq(other, records).then_some(0));
            if taken.is_some() {
                return taken;
            }
        }
        None
    }

    pub(crate) fn take_rest(&mut self) -> Vec<&'a PairRecords> {
        std::mem::take(&mut self.by_files).into_values().flatten().collect()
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
