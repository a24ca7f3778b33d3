//! A budget for the size of each file.

use std::collections::BTreeMap;

use rubric_core::Location;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::findings::Findings;
use crate::rule::linted_file::LintedFile;
use crate::rule::{Checked, Context, Rule};

/// A size budget.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Size {
    /// A larger file fails.
    max: usize,
    /// A larger file warns.
    warn: Option<usize>,
    /// What is counted.
    #[serde(default)]
    unit: Unit,
    /// Files above `max` that may stay, each up to its own cap. They warn on every run.
    #[serde(default)]
    caps: BTreeMap<String, usize>,
    /// How far a file may be below its cap before a warning asks to lower that.
    slack: Option<usize>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Unit {
    /// With one byte for each line end.
    #[default]
    Bytes,
    Lines,
}

impl Rule for Size {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let (size, unit) = match self.unit {
            Unit::Bytes => (source.text().len(), "bytes"),
            Unit::Lines => (source.lines().count(), "lines"),
        };
        let (max, cap) = (self.max, self.caps.get(source.path()).copied());
        let top = Location::new(source.path(), 1);
        let slack = self.slack.unwrap_or(usize::MAX);
        Budget { what: "the file", unit, max, cap, slack, caps_key: "caps" }.check(size, &top, out);
        if let Some(cap) = cap.filter(|&cap| max < size && size <= cap) {
            let message = format!(
                "the file has {size} {unit}, over the limit of {max}, with {} left under its own \
                 cap: move text out of it",
                cap - size
            );
            out.add(top, message).subject("capped").warning();
        } else if size <= max && self.warn.is_some_and(|warn| size > warn) {
            let message = format!("the file has {size} {unit}, and fails above {max}: shorten it");
            out.add(top, message).subject("near the limit").warning();
        }
        Ok(())
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let paths = context.paths();
        if paths.is_empty() {
            let message = "there is no file to measure here: restore them, or correct `in`";
            out.add(Location::new(context.files.folder(), 1), message).subject("no files");
            return Ok(());
        }
        for path in self.caps.keys().filter(|path| !paths.contains(path)) {
            let message = format!(
                "this file has a cap but is gone: restore it, or set `caps` without it under \
                 `[settings.{}]`",
                out.rule()
            );
            out.add(Location::new(path, 1), message).subject("gone");
        }
        Ok(())
    }
}

/// A limit, and the larger cap that one old file or row may have in its place.
pub(crate) struct Budget<'a> {
    pub(crate) what: &'a str,
    pub(crate) unit: &'a str,
    pub(crate) max: usize,
    pub(crate) cap: Option<usize>,
    pub(crate) slack: usize,
    /// The setting that holds the caps.
    pub(crate) caps_key: &'a str,
}

impl Budget<'_> {
    pub(crate) fn check(&self, size: usize, location: &Location, out: &mut Findings) {
        let Self { what, unit, max, slack, caps_key, .. } = *self;
        let table = format!("under `[settings.{}]`", out.rule());
        let limit = self.cap.map_or(max, |cap| cap.max(max));
        if size > limit {
            let message = format!("{what} has {size} {unit}, over its limit of {limit}: shorten it");
            out.add(location.clone(), message).subject(format!("{what} too large")).amount(size);
        }
        let Some(cap) = self.cap else { return };
        let message = if cap <= max {
            format!("the cap of {what}, {cap}, is not above the limit of {max}: set `{caps_key}` without it {table}")
        } else if size <= max {
            format!("{what} is within the limit of {max} {unit} again: set `{caps_key}` without it {table}")
        } else if cap.saturating_sub(size) > slack {
            format!(
                "{what} has shrunk to {size} {unit}: lower its cap to {} with `extend-{caps_key}` {table}",
                size + slack
            )
        } else {
            return;
        };
        let hit = out.add(location.clone(), message).subject(format!("cap of {what}"));
        if cap > max {
            hit.warning();
        }
    }
}
