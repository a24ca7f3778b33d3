//! The lock: each section as both sides stood when they last agreed.
//!
//! `records` has what it holds. `read` and `write` have its file format, and `seal` the hash that exposes an edit.

mod conflict;
mod read;
mod records;
mod seal;
mod write;

pub(crate) use records::{BarRecord, CopyRecord, KeptLabel, OwnRecord, PairRecords, Reader, Same};

use crate::bar::Bar;
use crate::error::Error;
pub use crate::limits::LOCK_PATH;

/// The records of every pair. It prints as the text of the lock file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Lock {
    pub(crate) pairs: Vec<PairRecords>,
    version: LockVersion,
}

/// The format of the file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum LockVersion {
    /// Facts and hashes only. It is read, and kept until there is something to record.
    One,
    /// Also the text of each paraphrase and composer, and a seal on each record.
    #[default]
    Two,
}

impl Lock {
    /// Reads a lock. Conflict markers, an edited record and a later version are errors.
    pub fn parse(text: &str) -> Result<Self, Error> {
        if let Some(line) = conflict::first_marker(text) {
            let message =
                "it has conflict markers; fix the prompts, then run `rubric-sync` to keep the records that match them";
            return Err(Error::invalid(LOCK_PATH, line, message));
        }
        let file = read::file(text)?;
        match file.broken_seals.first() {
            Some(seal) => Err(seal.error(text)),
            None => Ok(file.lock),
        }
    }

    /// Reads a lock that may have conflict markers, keeping the records of both branches.
    /// [`check`](crate::check) then picks those that match the text.
    pub fn parse_merged(text: &str) -> Result<Self, Error> {
        let Some(line) = conflict::first_marker(text) else { return Self::parse(text) };
        let branches = conflict::Branches::of(text);
        let (Ok(ours), Ok(theirs)) = (read::file(&branches.ours), read::file(&branches.theirs)) else {
            let message = "its conflict cannot be read as two locks; take one side with `git checkout --ours`, then run `rubric-sync`";
            return Err(Error::invalid(LOCK_PATH, line, message));
        };
        // Where both branches changed a record, git has merged its lines, and neither branch's seal fits them.
        // A seal that both branches have is outside the conflict.
        if let Some(seal) = ours.broken_seals.intersection(&theirs.broken_seals).next() {
            return Err(seal.error(text));
        }
        let mut lock = ours.lock;
        for pair in theirs.lock.pairs {
            match lock.pairs.iter_mut().find(|ours| (&ours.primary, &ours.twin) == (&pair.primary, &pair.twin)) {
                Some(ours) => ours.add_rivals(pair),
                None => lock.pairs.push(pair),
            }
        }
        Ok(lock)
    }

    /// Goes back to the `earlier` lock, if this one has only gained text or a newer format.
    /// A run with nothing to record then leaves the file alone.
    pub(crate) fn keep_unless_news(&mut self, earlier: &Self) {
        let mut earlier_bars = earlier.pairs.iter().flat_map(|pair| &pair.bars);
        if earlier.version == LockVersion::Two && earlier_bars.all(|record| record.text.is_some()) {
            return;
        }
        if self.outline() == earlier.outline() {
            self.clone_from(earlier);
        }
    }

    /// The lock as text, without what a record gains along with its sentences.
    fn outline(&self) -> String {
        let mut outline = Self { pairs: self.pairs.clone(), version: LockVersion::One };
        for record in outline.pairs.iter_mut().flat_map(|pair| &mut pair.bars) {
            for bar in [&mut record.primary, &mut record.twin] {
                *bar = Bar { words: std::mem::take(&mut bar.words), ..Bar::default() };
            }
        }
        outline.to_string()
    }
}
