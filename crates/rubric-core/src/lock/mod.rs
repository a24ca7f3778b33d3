//! The lock: each section as both sides stood when it was last settled.
//!
//! `record` has what it holds, `format` its file, and `migrate` all that is known of earlier files.

mod conflict;
mod format;
pub(crate) mod migrate;
mod record;
mod seal;

use std::fmt;

pub use record::{Answer, Reader};
pub(crate) use record::{Base, Hash, KeptLabel, Kind, Order, PairRecords, Record, hash, without_repeat};
use seal::Broken;

use crate::error::Error;
pub use crate::limits::LOCK_PATH;
use crate::toml_text::{parse_toml, require_version};

/// The records of every pair. It prints as the text of the lock file.
#[derive(Debug, Clone, Default)]
pub struct Lock {
    pub(crate) pairs: Vec<PairRecords>,
}

impl Lock {
    /// Reads a lock of any release so far. Conflict markers, an edited record and a later version are errors.
    pub fn parse(text: &str) -> Result<Self, Error> {
        if let Some(line) = conflict::first_marker(text) {
            let message =
                "it has conflict markers; fix the prompts, then run `rubric-sync` to keep the records that match them";
            return Err(Error::invalid(LOCK_PATH, line, message));
        }
        let (lock, broken) = Self::read(text)?;
        broken.refuse_with(&broken, text).map(|()| lock)
    }

    /// Reads a lock that may have conflict markers, keeping the records of both branches.
    /// [`check`](crate::check) then picks those that match the text.
    pub fn parse_merged(text: &str) -> Result<Self, Error> {
        let Some(line) = conflict::first_marker(text) else { return Self::parse(text) };
        let branches = conflict::Branches::of(text);
        let (Ok((mut lock, ours)), Ok((other, theirs))) = (Self::read(&branches.ours), Self::read(&branches.theirs))
        else {
            let message = "its conflict cannot be read as two locks; take one side with `git checkout --ours`, then run `rubric-sync`";
            return Err(Error::invalid(LOCK_PATH, line, message));
        };
        // Where both branches changed a record, git has merged its lines, and neither branch's seal fits them.
        // A seal that both branches have is outside the conflict.
        ours.refuse_with(&theirs, text)?;
        for pair in other.pairs {
            match lock.pairs.iter_mut().find(|ours| (&ours.primary, &ours.twin) == (&pair.primary, &pair.twin)) {
                Some(ours) => ours.add_rivals(pair),
                None => lock.pairs.push(pair),
            }
        }
        Ok(lock)
    }

    /// Refuses a lock that holds what its file cannot: two branches' records, or those of an earlier format. Only a
    /// check that can read the prompts settles them.
    pub fn require_complete(&self) -> Result<(), Error> {
        let Some(pair) = self.pairs.iter().find(|pair| pair.earlier.is_some() || !pair.rivals.is_empty()) else {
            return Ok(());
        };
        let [primary, twin] = pair.files();
        Err(Error::io(
            LOCK_PATH,
            format!("not written until {primary} and {twin} can be read; `rubric-sync --check` says why they cannot"),
        ))
    }

    /// The same lock without the tags, list entries and quoted titles that it excuses unreviewed.
    #[doc(hidden)]
    pub fn with_labels_reopened(&self) -> Self {
        let mut lock = self.clone();
        for pair in &mut lock.pairs {
            pair.labels.retain(|label| label.difference != Answer::Adopted);
        }
        lock
    }

    fn read(text: &str) -> Result<(Self, Broken), Error> {
        let (text, mut broken) = (text.trim_start_matches('\u{feff}'), Broken::default());
        let pairs = match parse_toml::<format::LockTable>(text, LOCK_PATH) {
            Ok(table) if table.version == format::VERSION => table.into_pairs(&mut broken),
            _ if require_version(text, LOCK_PATH, format::VERSION)? < format::VERSION => {
                migrate::read(text, &mut broken)?
            }
            other => other?.into_pairs(&mut broken),
        };
        Ok((Self { pairs }, broken))
    }
}

impl fmt::Display for Lock {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        format::write(out, &self.pairs)
    }
}
