//! The hash on each record. It exposes an edit of the lock, such as a search-and-replace over the whole folder.
//!
//! Titles and paths are not sealed: they only say where a record belongs. Locks that were committed hold these hashes,
//! so what goes into one must not change. A new field goes in only when it is set.

use xxhash_rust::xxh3::Xxh3;

use super::{BarRecord, CopyRecord, KeptLabel, LOCK_PATH, OwnRecord, Same};
use crate::bar::Bar;
use crate::error::Error;

/// A record that carries a seal.
pub(super) trait Sealed {
    fn title(&self) -> &str;
    /// What no other record of its kind in a pair has, unless a merge left two.
    fn identity(&self) -> (&str, String) {
        (self.title(), String::new())
    }
    fn seal(&self) -> String;
    /// Whether it has only what a version 1 lock, which has no seals, could hold.
    fn fits_version_1(&self) -> bool;
}

impl Sealed for BarRecord {
    fn title(&self) -> &str {
        &self.title
    }

    fn seal(&self) -> String {
        let mut seal = Seal::default();
        seal.add("reason", &self.reason);
        seal.add_same(&self.same);
        if let Some(text) = &self.text {
            seal.add("text", [text.primary.as_str(), text.twin.as_str()]);
        }
        seal.add_bar(&self.primary);
        seal.add_bar(&self.twin);
        seal.finish()
    }

    fn fits_version_1(&self) -> bool {
        self.text.is_none() && self.same.is_none()
    }
}

impl Sealed for CopyRecord {
    fn title(&self) -> &str {
        &self.title
    }

    fn seal(&self) -> String {
        let mut seal = Seal::default();
        seal.add("reason", &self.reason);
        seal.add("hashes", [&self.primary, &self.twin]);
        seal.add("primary-text", &self.primary_text);
        seal.add("twin-text", &self.twin_text);
        seal.finish()
    }

    fn fits_version_1(&self) -> bool {
        true
    }
}

impl Sealed for OwnRecord {
    fn title(&self) -> &str {
        &self.title
    }

    fn identity(&self) -> (&str, String) {
        (&self.title, format!("{} {}", self.side.name(), self.parent.as_deref().unwrap_or_default()))
    }

    fn seal(&self) -> String {
        let mut seal = Seal::default();
        seal.add("reason", &self.reason);
        seal.add("change-reason", &self.change_reason);
        seal.add("text", [self.side.name(), self.text.as_str()]);
        seal.add_same(&self.same);
        seal.add("items", self.items.lines());
        seal.finish()
    }

    fn fits_version_1(&self) -> bool {
        false
    }
}

impl Sealed for KeptLabel {
    fn title(&self) -> &str {
        &self.label
    }

    fn seal(&self) -> String {
        let mut seal = Seal::default();
        seal.add("kept", [&self.label, &self.reason]);
        seal.finish()
    }

    fn fits_version_1(&self) -> bool {
        false
    }
}

#[derive(Default)]
struct Seal(Xxh3);

impl Seal {
    /// A field without values adds nothing.
    fn add(&mut self, field: &str, values: impl IntoIterator<Item = impl AsRef<str>>) {
        for value in values {
            let value = value.as_ref();
            self.0.update(field.as_bytes());
            self.0.update(&(value.len() as u64).to_le_bytes());
            self.0.update(value.as_bytes());
        }
    }

    fn add_same(&mut self, same: &Option<Same>) {
        if let Some(same) = same {
            self.add("same", ["true"]);
            self.add("reader", same.reader.iter().flat_map(|reader| [&reader.name, &reader.why]));
        }
    }

    fn add_bar(&mut self, bar: &Bar) {
        self.add("severities", &bar.severities);
        self.add("numbers", &bar.numbers);
        self.add("force", &bar.force);
        self.add("code", &bar.code);
        self.add("checks", &bar.checks);
        self.add("counts", [bar.items.to_string(), bar.size.to_string()]);
        self.add("words", [&bar.words]);
    }

    fn finish(&self) -> String {
        format!("{:016x}", self.0.digest())
    }
}

/// A record whose seal is missing or does not fit.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BrokenSeal {
    pub(super) title: String,
    pub(super) written: Option<String>,
}

impl BrokenSeal {
    /// `text` is the lock file.
    pub(super) fn error(&self, text: &str) -> Error {
        let wanted = self.written.as_ref().unwrap_or(&self.title);
        let line = text.lines().position(|line| line.contains(wanted.as_str())).unwrap_or_default() + 1;
        let message = format!(
            "the record of \"{}\" was edited, and only `rubric-sync` may write it; restore the lock from git, then run `rubric-sync`",
            self.title
        );
        Error::invalid(LOCK_PATH, line, message)
    }
}
