//! The lock: each section as both sides stood when they last agreed.

mod conflict;
mod write;

use serde::{Deserialize, Deserializer};

use crate::bar::Bar;
use crate::config::Mode;
use crate::error::Error;
use crate::place::Place;
use crate::toml_text::{parse_toml, require_version};

/// Where the lock is, from the root.
pub const LOCK_PATH: &str = ".claude/rubric.lock";

/// The records of every pair. It prints as the text of the lock file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Lock {
    pub(crate) pairs: Vec<PairRecords>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LockFile {
    version: i64,
    #[serde(default)]
    pair: Vec<PairRecords>,
}

/// After a merge conflict, several records of a pair may share a title.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct PairRecords {
    #[serde(deserialize_with = "place")]
    pub(crate) primary: Place,
    #[serde(deserialize_with = "place")]
    pub(crate) twin: Place,
    pub(crate) mode: Mode,
    /// A mirror's sections, in the primary's order.
    #[serde(default)]
    pub(crate) order: Vec<String>,
    /// The twin's order, where a different one was accepted.
    #[serde(default)]
    pub(crate) twin_order: Vec<String>,
    pub(crate) order_reason: Option<String>,
    #[serde(default, rename = "section")]
    pub(crate) bars: Vec<BarRecord>,
    #[serde(default, rename = "copy")]
    pub(crate) copies: Vec<CopyRecord>,
}

/// A section of a paraphrase or a composer.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct BarRecord {
    pub(crate) title: String,
    pub(crate) twin_title: Option<String>,
    pub(crate) reason: Option<String>,
    pub(crate) primary: Bar,
    pub(crate) twin: Bar,
}

/// A section of a mirror.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct CopyRecord {
    pub(crate) title: String,
    pub(crate) reason: Option<String>,
    /// Hashes, equal unless a difference was accepted.
    pub(crate) primary: String,
    pub(crate) twin: String,
    /// For an accepted difference, the lines of each side: the base of later merges.
    #[serde(default)]
    pub(crate) primary_text: Vec<String>,
    #[serde(default)]
    pub(crate) twin_text: Vec<String>,
}

impl Lock {
    /// Reads a lock. Conflict markers and a later version are errors.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}');
        if let Some(line) = conflict::first_marker(text) {
            let message = "it has conflict markers; settle the prompts, then run `rubric-sync` to keep the records that match them";
            return Err(Error::invalid(LOCK_PATH, line, message));
        }
        match parse_toml::<LockFile>(text, LOCK_PATH) {
            Ok(file) if file.version == 1 => Ok(Self { pairs: file.pair }),
            other => require_version(text, LOCK_PATH).and(other.map(|_| Self::default())),
        }
    }

    /// Reads a lock that may have conflict markers, keeping the records of both branches.
    /// [`check`](crate::check) then picks those that match the text.
    pub fn parse_merged(text: &str) -> Result<Self, Error> {
        let Some(line) = conflict::first_marker(text) else { return Self::parse(text) };
        let read = |branch: String| {
            Self::parse(&branch).map_err(|_| {
                let message = "its conflict cannot be read as two locks; take one side with `git checkout --ours`, then run `rubric-sync`";
                Error::invalid(LOCK_PATH, line, message)
            })
        };
        let [ours, theirs] = conflict::branches(text).map(read);
        let mut lock = ours?;
        for pair in theirs?.pairs {
            match lock.pairs.iter_mut().find(|ours| (&ours.primary, &ours.twin) == (&pair.primary, &pair.twin)) {
                Some(ours) => {
                    ours.bars.extend(pair.bars);
                    ours.copies.extend(pair.copies);
                }
                None => lock.pairs.push(pair),
            }
        }
        Ok(lock)
    }
}

impl PairRecords {
    pub(crate) fn new(primary: Place, twin: Place, mode: Mode) -> Self {
        let (order, twin_order, bars, copies) = Default::default();
        Self { primary, twin, mode, order, twin_order, order_reason: None, bars, copies }
    }

    pub(crate) fn files(&self) -> (&str, &str) {
        (self.primary.path().unwrap_or_default(), self.twin.path().unwrap_or_default())
    }

    pub(crate) fn titles(&self) -> impl Iterator<Item = &str> {
        let bars = self.bars.iter().map(|record| record.title.as_str());
        bars.chain(self.copies.iter().map(|record| record.title.as_str()))
    }
}

fn place<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Place, D::Error> {
    Place::parse_literal(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}
