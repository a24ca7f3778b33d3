//! The hash on each record. It exposes an edit of the lock, such as a search-and-replace over the whole folder.
//!
//! Locks that were committed hold these hashes, so what goes into one must not change.

use std::collections::BTreeSet;

use xxhash_rust::xxh3::Xxh3;

use crate::error::Error;
use crate::limits::LOCK_PATH;

#[derive(Default)]
pub(super) struct Seal(Xxh3);

impl Seal {
    /// A field without values adds nothing.
    pub(super) fn add(&mut self, field: &str, values: impl IntoIterator<Item = impl AsRef<str>>) -> &mut Self {
        for value in values {
            let value = value.as_ref();
            self.0.update(field.as_bytes());
            self.0.update(&(value.len() as u64).to_le_bytes());
            self.0.update(value.as_bytes());
        }
        self
    }

    pub(super) fn finish(&self) -> String {
        format!("{:016x}", self.0.digest())
    }
}

/// The seals that do not fit their records, each with the record's title.
#[derive(Default)]
pub(super) struct Broken(BTreeSet<(String, String)>);

impl Broken {
    pub(super) fn verify(&mut self, title: &str, written: &str, seal: &Seal) {
        if written != seal.finish() {
            self.0.insert((title.to_owned(), written.to_owned()));
        }
    }

    /// Fails for a seal that is broken in `other` too. `text` is the lock file.
    pub(super) fn refuse_with(&self, other: &Self, text: &str) -> Result<(), Error> {
        let Some((title, written)) = self.0.intersection(&other.0).next() else { return Ok(()) };
        let wanted = if written.is_empty() { title } else { written };
        let line = text.lines().position(|line| line.contains(wanted.as_str())).unwrap_or_default() + 1;
        let message = format!(
            "the record of \"{title}\" was edited, and only `rubric-sync` may write it; restore the lock from git, then run `rubric-sync`"
        );
        Err(Error::invalid(LOCK_PATH, line, message))
    }
}
