//! What a run of [`check`](crate::check) gives.

use std::collections::HashMap;

use crate::error::Error;
use crate::finding::Finding;
use crate::lock::Lock;
use crate::pair::{Pair, Section};
use crate::place::{Place, Start, Step};
use crate::sides::Side;
use crate::structure::StaleKey;
use crate::tree::{FileChange, Tree};
use crate::wording::nearest;
use crate::write::Writes;

/// Names all own text of a twin at once.
const TEMPLATE: &str = "(template)";

/// The findings, the next lock, and the repairs that are mechanical.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// What is wrong, in no set order.
    pub findings: Vec<Finding>,
    /// The lock with every settled section recorded.
    pub lock: Lock,
    /// The pairs that could be read, with the state of each section.
    pub pairs: Vec<Pair>,
    /// One line for each difference that was accepted.
    pub accepted: Vec<String>,
    /// Whether [`lock`](Self::lock) has records that the one which was given lacks.
    pub is_lock_stale: bool,
    pub(crate) writes: Writes,
    pub(crate) pins_checked: usize,
    pub(crate) stale_keys: Vec<StaleKey>,
}

impl Outcome {
    /// Each file to write, or why it is left alone: a write that would lose text, or break the file, is an error.
    /// Check the changed tree again, since more may follow.
    pub fn writes(&self, tree: &Tree) -> Vec<Result<FileChange, Error>> {
        self.writes.changes(tree)
    }

    /// The keys of one config file that have the finding `stale-exception`.
    #[doc(hidden)]
    pub fn stale_keys(&self, config_path: &str) -> impl Iterator<Item = &StaleKey> {
        self.stale_keys.iter().filter(move |key| key.config_path == config_path)
    }

    /// The sections of all pairs.
    #[doc(hidden)]
    pub fn sections(&self) -> impl Iterator<Item = (&Pair, &Section)> {
        self.pairs.iter().flat_map(|pair| pair.sections.iter().map(move |section| (pair, section)))
    }

    /// The same by their addresses.
    #[doc(hidden)]
    pub fn by_address(&self) -> HashMap<&str, (&Pair, &Section)> {
        self.sections().map(|(pair, section)| (section.address(), (pair, section))).collect()
    }

    /// The sections that an address names: `@twins > title`, or a place in either file of a pair.
    pub fn sections_at(&self, place: &Place, tree: &Tree) -> Result<Vec<(&Pair, &Section)>, Error> {
        let is_meant = |pair: &&Pair| match &place.start {
            Start::Twins(name) => pair.name() == name || pair.entry.name() == name,
            Start::Files(path) => Side::BOTH.iter().any(|&side| pair.passage(side).path() == path),
        };
        let pairs: Vec<_> = self.pairs.iter().filter(is_meant).collect();
        let Some(first) = pairs.first() else {
            let closest = nearest(place.to_string().trim_start_matches('@'), self.pairs.iter().map(Pair::name));
            let hint = closest.map(|name| format!("; the nearest is `@{name}`")).unwrap_or_default();
            return Err(Error::Usage(format!("`{place}` is in no pair of twins that could be read{hint}")));
        };
        let address = place.to_string();
        let mut sections = pairs.iter().flat_map(|pair| pair.sections.iter().map(move |section| (*pair, section)));
        if let Some(found) = sections.find(|(pair, section)| {
            pair.whole.is_some() && pairs.len() == 1 || place.is_in_key() && section.address == address
        }) {
            return Ok(vec![found]);
        }
        let Some(last) = place.steps.last() else {
            let example = first.sections.last().map_or("", Section::address);
            return Err(Error::Usage(format!(
                "`{place}` is a whole pair; name its sections one by one, such as `{example}`"
            )));
        };
        let mut found = Vec::new();
        for pair in pairs.iter().copied() {
            if last.text() == TEMPLATE {
                let own = pair.sections.iter().filter(|it| it.is_own_text() && it.holder() == Some(Side::Twin));
                found.extend(own.map(|section| (pair, section)));
            } else {
                found.extend(section_in(pair, place, tree)?.map(|index| (pair, &pair.sections[index])));
            }
        }
        if found.is_empty() { Err(Error::Usage(first.no_such_section(last.text()))) } else { Ok(found) }
    }
}

/// The index of the section that a place names in one pair, by its title or by its text.
fn section_in(pair: &Pair, place: &Place, tree: &Tree) -> Result<Option<usize>, Error> {
    let by_text = |side: Side| {
        let passage = match &place.start {
            Start::Twins(_) => pair.passage(side).follow(&place.steps),
            // The pair's text has its followed parts set in.
            Start::Files(path) if path == pair.passage(side).path() => {
                pair.passage(side).whole_file().follow(&place.steps)
            }
            Start::Files(_) => place.resolve_one(tree),
        };
        pair.section_around(side, &passage.ok()?)
    };
    let by_place = || Side::BOTH.into_iter().find_map(by_text);
    let titled = if let [Step::Part(step)] = &place.steps[..] { pair.sections_titled(step) } else { Vec::new() };
    match (&titled[..], place.path()) {
        (&[one], None) => Ok(Some(one)),
        // A place in a file means the text that is there, though the other side may have such a title too.
        (&[one], Some(_)) => Ok(by_place().or(Some(one))),
        (&[one, other, ..], None) => {
            let (one, other) = (pair.sections[one].address(), pair.sections[other].address());
            Err(Error::Usage(format!("`{place}` fits both `{one}` and `{other}`; name one")))
        }
        _ => Ok(by_place()),
    }
}
