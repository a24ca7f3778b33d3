//! What a pair must have besides agreeing texts: its lists, its tags, and a composer's items. And what excuses a lack.

mod exceptions;
mod items;
pub(crate) mod lists;
mod tags;

pub(crate) use exceptions::Exceptions;
pub use exceptions::StaleKey;
pub(crate) use items::new_items;

use crate::config::Mode;
use crate::finding::Finding;
use crate::offsets::Edit;
use crate::pair::Pair;
use crate::place::Passage;

/// One thing that is wrong with a pair's structure.
pub(crate) struct Fault {
    pub(crate) finding: Finding,
    /// The section that it is about, if it is about one.
    pub(crate) section: Option<usize>,
    /// The edits of the twin that settle it.
    pub(crate) edits: Vec<(Passage, Edit)>,
}

impl From<Finding> for Fault {
    fn from(finding: Finding) -> Self {
        Self { finding, section: None, edits: Vec::new() }
    }
}

/// `is_excused` says which sections may be on one side only.
pub(crate) fn check(pair: &Pair, is_excused: &[bool], exceptions: &mut Exceptions<'_>) -> Vec<Fault> {
    let mut faults = if pair.mode() == Mode::Composer { items::stale_quotes(pair, exceptions) } else { Vec::new() };
    faults.extend(tags::check(pair, exceptions));
    faults.extend(lists::check(pair, is_excused, exceptions));
    faults
}
