//! The lock as text: sorted and spaced, so that branches which edit different sections merge.

use std::fmt::{self, Display, Formatter};

use super::seal::Sealed;
use super::{BarRecord, CopyRecord, KeptLabel, Lock, LockVersion, OwnRecord, PairRecords, Same};
use crate::bar::Bar;
use crate::document::Quoting;
use crate::words::Sentences;

impl Display for Lock {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        Writer { out, version: self.version }.lock(self)
    }
}

struct Writer<'a, 'b> {
    out: &'a mut Formatter<'b>,
    version: LockVersion,
}

impl Writer<'_, '_> {
    fn lock(&mut self, lock: &Lock) -> fmt::Result {
        writeln!(self.out, "# Written by rubric-sync. Commit it; on a merge conflict, run `rubric-sync`.")?;
        writeln!(self.out, "version = {}", if self.version == LockVersion::One { 1 } else { 2 })?;
        let mut pairs: Vec<_> = lock.pairs.iter().collect();
        pairs.sort_by_cached_key(|pair| (pair.files(), pair.primary.to_string(), pair.twin.to_string()));
        pairs.into_iter().try_for_each(|pair| self.pair(pair))
    }

    fn pair(&mut self, pair: &PairRecords) -> fmt::Result {
        writeln!(self.out, "\n[[pair]]")?;
        self.string("primary", &pair.primary.to_string())?;
        self.string("twin", &pair.twin.to_string())?;
        self.string("mode", &pair.mode.to_string())?;
        self.column_if_any("order", &pair.order)?;
        self.column_if_any("twin-order", &pair.twin_order)?;
        self.string_if_any("order-reason", &pair.order_reason)?;
        self.column_if_any("follows", &pair.follows)?;
        by_title(&pair.bars).into_iter().try_for_each(|record| self.section(record))?;
        by_title(&pair.copies).into_iter().try_for_each(|record| self.copy(record))?;
        let mut own: Vec<_> = pair.own.iter().collect();
        own.sort_by_cached_key(|record| record.identity());
        own.into_iter().try_for_each(|record| self.own(record))?;
        by_title(&pair.kept).into_iter().try_for_each(|record| self.except(record))
    }

    fn own(&mut self, record: &OwnRecord) -> fmt::Result {
        writeln!(self.out, "\n[[pair.own]]")?;
        self.string("title", &record.title)?;
        self.string("side", record.side.name())?;
        self.string_if_any("parent", &record.parent)?;
        self.string_if_any("reason", &record.reason)?;
        self.string_if_any("change-reason", &record.change_reason)?;
        self.same(&record.same)?;
        self.column("text", record.text.lines())?;
        if !record.items.as_str().is_empty() {
            self.column("items", record.items.lines())?;
        }
        self.seal(record)
    }

    fn except(&mut self, record: &KeptLabel) -> fmt::Result {
        writeln!(self.out, "\n[[pair.except]]")?;
        self.string("label", &record.label)?;
        self.string("reason", &record.reason)?;
        self.seal(record)
    }

    fn section(&mut self, record: &BarRecord) -> fmt::Result {
        writeln!(self.out, "\n[[pair.section]]")?;
        self.string("title", &record.title)?;
        self.string_if_any("twin-title", &record.twin_title)?;
        self.string_if_any("reason", &record.reason)?;
        self.same(&record.same)?;
        self.side("primary", &record.primary, record.text.as_ref().map(|text| &text.primary))?;
        self.side("twin", &record.twin, record.text.as_ref().map(|text| &text.twin))?;
        self.seal(record)
    }

    fn same(&mut self, same: &Option<Same>) -> fmt::Result {
        let Some(same) = same else { return Ok(()) };
        writeln!(self.out, "same = true")?;
        let Some(reader) = &same.reader else { return Ok(()) };
        self.string("reader.name", &reader.name)?;
        self.string("reader.why", &reader.why)
    }

    fn side(&mut self, side: &str, bar: &Bar, text: Option<&Sentences>) -> fmt::Result {
        if let (Some(text), LockVersion::Two) = (text, self.version) {
            self.column(&format!("{side}.text"), text.lines())?;
        }
        let lists = [
            ("severities", &bar.severities),
            ("numbers", &bar.numbers),
            ("force", &bar.force),
            ("code", &bar.code),
            ("checks", &bar.checks),
        ];
        for (key, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
            let entries: Vec<_> = list.iter().map(|entry| toml_string(entry)).collect();
            writeln!(self.out, "{side}.{key} = [{}]", entries.join(", "))?;
        }
        for (key, count) in [("items", bar.items), ("size", bar.size)].into_iter().filter(|(_, count)| *count > 0) {
            writeln!(self.out, "{side}.{key} = {count}")?;
        }
        self.string(&format!("{side}.words"), &bar.words)
    }

    fn copy(&mut self, record: &CopyRecord) -> fmt::Result {
        writeln!(self.out, "\n[[pair.copy]]")?;
        self.string("title", &record.title)?;
        self.string_if_any("reason", &record.reason)?;
        self.string("primary", &record.primary)?;
        self.string("twin", &record.twin)?;
        self.column_if_any("primary-text", &record.primary_text)?;
        self.column_if_any("twin-text", &record.twin_text)?;
        self.seal(record)
    }

    fn seal(&mut self, record: &impl Sealed) -> fmt::Result {
        if self.version == LockVersion::One { Ok(()) } else { self.string("seal", &record.seal()) }
    }

    fn string(&mut self, key: &str, value: &str) -> fmt::Result {
        writeln!(self.out, "{key} = {}", toml_string(value))
    }

    fn string_if_any(&mut self, key: &str, value: &Option<String>) -> fmt::Result {
        value.iter().try_for_each(|value| self.string(key, value))
    }

    /// A list with one entry on each line.
    fn column<'e>(&mut self, key: &str, entries: impl Iterator<Item = &'e str>) -> fmt::Result {
        writeln!(self.out, "{key} = [")?;
        for entry in entries {
            writeln!(self.out, "  {},", toml_string(entry))?;
        }
        writeln!(self.out, "]")
    }

    fn column_if_any(&mut self, key: &str, entries: &[String]) -> fmt::Result {
        if entries.is_empty() { Ok(()) } else { self.column(key, entries.iter().map(String::as_str)) }
    }
}

/// Sorted, and with only the first record of each title.
fn by_title<T: Sealed>(records: &[T]) -> Vec<&T> {
    let mut sorted: Vec<_> = records.iter().collect();
    sorted.sort_by_key(|record| T::title(record));
    sorted.dedup_by(|later, first| later.title() == first.title());
    sorted
}

/// Always one line in double quotes, whichever release of a TOML library is in use.
fn toml_string(text: &str) -> String {
    format!("\"{}\"", Quoting::Basic.encode(text))
}
