//! Twins: pairing their sections, and judging each against the lock.

mod bars;
mod claims;
mod composer;
mod conflicts;
mod counterparts;
mod exceptions;
mod files;
mod folders;
mod followed;
mod guard;
mod keys;
mod lists;
mod matching;
mod mirror;
mod orphans;
mod other_items;
mod own;
mod own_text;
mod pair;
mod pairing;
mod paraphrase;
mod pattern;
mod quoted_edit;
mod request;
mod sections;
mod structure;
mod tags;
mod whole;

use std::collections::{HashMap, HashSet};

pub(crate) use claims::Unclaimed;
pub use composer::compose;
pub(crate) use exceptions::Exceptions;
use exceptions::Kept;
pub use exceptions::StaleKey;
pub(crate) use files::{Files, pairs_of};
pub(crate) use followed::propose_follow;
use guard::Content;
pub(crate) use guard::{NewValue, PlannedFile};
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
use crate::sides::{Side, Sides};
use crate::tree::FileChange;

/// What judging one pair gives.
#[derive(Default)]
pub(crate) struct Judgement {
    pub(crate) findings: Vec<Finding>,
    /// Mechanical repairs, each with a passage of the document that it edits.
    pub(crate) edits: Vec<(Passage, Edit)>,
    /// Keys that get a new value.
    pub(crate) values: Vec<(Side, NewValue)>,
    /// Files that are created, replaced or deleted whole.
    pub(crate) file_changes: Vec<(Side, FileChange)>,
    /// What each side may lose by those repairs.
    pub(crate) may_lose: Sides<Content>,
    /// The sections that only one side has, and may have.
    excused: HashSet<usize>,
    /// The sections that both sides have, though `except` names them.
    once_excepted: HashSet<usize>,
    /// The sections whose records are out of date.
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
    if let Some(whole) = &pair.whole {
        next.own = structure::check(pair, history, request, exceptions, &mut judgement);
        mirror::judge_whole(pair, whole, history, request, &mut next, &mut judgement);
        // A record that was blank from the start says that the entry has been started.
        if next.is_blank() && !history.records().is_some_and(PairRecords::is_blank) {
            return (judgement, None);
        }
    } else if !pair.is_linked {
        exceptions.kept = Kept::new(history.records(), request);
        next.own = structure::check(pair, history, request, exceptions, &mut judgement);
        tags::check(pair, exceptions, &mut judgement);
        lists::check(pair, exceptions, &mut judgement);
        next.kept = std::mem::take(&mut exceptions.kept).settle(pair, &mut judgement);
        match (pair.entry.mode, history) {
            (Mode::Mirror, _) => judge_mirror(pair, history, request, exceptions, &mut next, &mut judgement),
            (_, History::Unstarted) => {}
            _ => next.bars = bars::judge(pair, history, request, &mut judgement),
        }
    }
    if pair.entry.mode == Mode::Composer {
        if !pair.entry.write {
            judgement.edits.clear();
        }
        // A composer's edits replace nothing but ids and quoted titles.
        for (passage, edit) in &judgement.edits {
            judgement.may_lose.twin.add(Content::of_words(&passage.body()[edit.span.clone()]));
        }
    }
    next.follows = followed::record(pair, history, &mut judgement);
    match history {
        History::Unstarted => (judgement, None),
        _ => (judgement, Some(next)),
    }
}

fn judge_mirror(
    pair: &Pair,
    history: History<'_>,
    request: &Request,
    exceptions: &mut Exceptions<'_>,
    next: &mut PairRecords,
    judgement: &mut Judgement,
) {
    let once_excepted = structure::once_excepted(pair, exceptions);
    judgement.once_excepted.extend(once_excepted.iter().map(|(_, section)| *section));
    let contested = structure::contested_records(pair);
    judgement.once_excepted.extend(contested.iter().map(|(section, _)| *section));
    mirror::judge(pair, history, request, next, judgement);
    for (section, record) in contested {
        if matches!(judgement.states.get(&section), Some(State::Drifted(_))) {
            next.own.push(record.clone());
        }
    }
    for (key, section) in once_excepted {
        if matches!(judgement.states.get(&section), Some(State::Drifted(_))) {
            exceptions.mark_used(key);
        }
    }
}
