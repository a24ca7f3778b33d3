//! Twins: pairing their sections, and judging each against the lock.

mod bars;
mod claims;
mod composer;
mod exceptions;
mod files;
mod lists;
mod matching;
mod mirror;
mod pair;
mod paraphrase;
mod pattern;
mod request;
mod sections;
mod structure;
mod tags;

use std::collections::HashMap;

pub(crate) use claims::Unclaimed;
pub use composer::compose;
pub(crate) use exceptions::Exceptions;
pub(crate) use files::{Files, pairs_of};
pub(crate) use matching::{Matching, match_bar_records};
pub(crate) use mirror::Spelling;
pub use pair::Pair;
pub(crate) use request::Pins;
pub use request::Request;
pub use sections::{Section, State};

use crate::config::Mode;
use crate::finding::Finding;
use crate::lock::PairRecords;
use crate::offsets::Edit;
use crate::place::Passage;

/// What judging one pair gives.
#[derive(Default)]
pub(crate) struct Judgement {
    pub(crate) findings: Vec<Finding>,
    /// Mechanical repairs, each with a passage of the document that it edits.
    pub(crate) edits: Vec<(Passage, Edit)>,
    /// The sections whose records lag behind.
    pub(crate) stale: Vec<String>,
    /// The keys of `except` that would excuse the findings of structure.
    pub(crate) excusable: Vec<String>,
    /// Each accepted section, and what was accepted in it.
    pub(crate) accepted: Vec<String>,
    pub(crate) states: HashMap<usize, State>,
}

/// How a pair stands with the lock.
#[derive(Clone, Copy)]
pub(crate) enum History<'a> {
    /// It has no records, and gets none.
    Unstarted,
    /// Its records start now, from the files as they stand.
    Starting,
    /// It is a new pair of a pattern that has records.
    Joining,
    Recorded(&'a PairRecords),
}

impl<'a> History<'a> {
    fn records(self) -> Option<&'a PairRecords> {
        if let Self::Recorded(records) = self { Some(records) } else { None }
    }
}

/// Checks the structure of a pair, and its sections against their records. Gives the next records.
pub(crate) fn judge(
    pair: &Pair,
    history: History<'_>,
    request: &Request,
    exceptions: &mut Exceptions<'_>,
) -> (Judgement, Option<PairRecords>) {
    let mut judgement = Judgement::default();
    let mut next = PairRecords::new(pair.files.primary.clone(), pair.files.twin.clone(), pair.entry.mode);
    if !pair.is_linked {
        structure::check(pair, exceptions, &mut judgement);
        tags::check(pair, exceptions, &mut judgement);
        lists::check(pair, exceptions, &mut judgement);
        match (pair.entry.mode, history) {
            (Mode::Mirror, _) => mirror::judge(pair, history, request, &mut next, &mut judgement),
            (_, History::Unstarted) => {}
            _ => next.bars = bars::judge(pair, history, request, &mut judgement),
        }
    }
    if let Some(records) = history.records().filter(|_| !judgement.excusable.is_empty()) {
        structure::keep_recorded_drift(pair, records, &mut judgement);
    }
    if pair.entry.mode == Mode::Composer && !pair.entry.write {
        judgement.edits.clear();
    }
    (judgement, Some(next).filter(|_| !matches!(history, History::Unstarted)))
}
