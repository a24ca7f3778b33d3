//! The lock as text: sorted and spaced, so that branches which edit different sections merge.

use std::fmt::{self, Formatter};

use super::{Lock, PairRecords};
use crate::bar::Bar;

impl fmt::Display for Lock {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "# Written by rubric-sync. Commit it; on a merge conflict, run `rubric-sync`.\nversion = 1")?;
        let mut pairs: Vec<_> = self.pairs.iter().collect();
        pairs.sort_by_cached_key(|pair| (pair.files(), pair.primary.to_string(), pair.twin.to_string()));
        pairs.into_iter().try_for_each(|pair| write_pair(out, pair))
    }
}

fn write_pair(out: &mut Formatter<'_>, pair: &PairRecords) -> fmt::Result {
    writeln!(out, "\n[[pair]]")?;
    string(out, "primary", Some(&pair.primary.to_string()))?;
    string(out, "twin", Some(&pair.twin.to_string()))?;
    string(out, "mode", Some(&pair.mode.to_string()))?;
    column(out, "order", &pair.order)?;
    column(out, "twin-order", &pair.twin_order)?;
    string(out, "order-reason", pair.order_reason.as_ref())?;
    for record in by_title(&pair.bars, |record| &record.title) {
        writeln!(out, "\n[[pair.section]]")?;
        string(out, "title", Some(&record.title))?;
        string(out, "twin-title", record.twin_title.as_ref())?;
        string(out, "reason", record.reason.as_ref())?;
        write_bar(out, "primary", &record.primary)?;
        write_bar(out, "twin", &record.twin)?;
    }
    for record in by_title(&pair.copies, |record| &record.title) {
        writeln!(out, "\n[[pair.copy]]")?;
        string(out, "title", Some(&record.title))?;
        string(out, "reason", record.reason.as_ref())?;
        string(out, "primary", Some(&record.primary))?;
        string(out, "twin", Some(&record.twin))?;
        column(out, "primary-text", &record.primary_text)?;
        column(out, "twin-text", &record.twin_text)?;
    }
    Ok(())
}

fn by_title<T>(records: &[T], title: fn(&T) -> &String) -> Vec<&T> {
    let mut sorted: Vec<_> = records.iter().collect();
    sorted.sort_by_key(|record| title(record));
    sorted.dedup_by_key(|record| title(record).clone());
    sorted
}

fn write_bar(out: &mut Formatter<'_>, side: &str, bar: &Bar) -> fmt::Result {
    let lists = [
        ("severities", &bar.severities),
        ("numbers", &bar.numbers),
        ("force", &bar.force),
        ("code", &bar.code),
        ("checks", &bar.checks),
    ];
    for (key, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
        writeln!(
            out,
            "{side}.{key} = [{}]",
            list.iter().map(|entry| toml_string(entry)).collect::<Vec<_>>().join(", ")
        )?;
    }
    for (key, count) in [("items", bar.items), ("size", bar.size)].into_iter().filter(|(_, count)| *count > 0) {
        writeln!(out, "{side}.{key} = {count}")?;
    }
    writeln!(out, "{side}.words = {}", toml_string(&bar.words))
}

fn string(out: &mut Formatter<'_>, key: &str, value: Option<&String>) -> fmt::Result {
    value.map_or(Ok(()), |value| writeln!(out, "{key} = {}", toml_string(value)))
}

/// A list with one entry per line.
fn column(out: &mut Formatter<'_>, key: &str, entries: &[String]) -> fmt::Result {
    if entries.is_empty() {
        return Ok(());
    }
    writeln!(out, "{key} = [")?;
    entries.iter().try_for_each(|entry| writeln!(out, "  {},", toml_string(entry)))?;
    writeln!(out, "]")
}

/// Always one line in double quotes, whichever release of a TOML library is in use.
fn toml_string(text: &str) -> String {
    format!("\"{}\"", crate::document::Quoting::Basic.encode(text))
}
