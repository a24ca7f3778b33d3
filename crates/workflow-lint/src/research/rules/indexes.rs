//! Indexes that must list every file or row of something else.

use std::collections::{BTreeMap, BTreeSet};

use regex::regex;
use rubric_core::{File, Location};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::budget::Budget;
use crate::rule::{Checked, Context, Findings, Rule};
use crate::syntax::text::{self, Line, excerpt, file_name};

/// Each row `- NAME.md — trigger` of the lessons index, with its name.
fn lesson_rows(index: &File) -> Vec<(&str, Line<'_>)> {
    let name = |line: &Line<'_>| Some(regex!(r"^- ([a-z0-9-]+)\.md —").captures(line.text)?.get(1)?.range());
    text::lines(index.text()).filter_map(|line| Some((&line.text[name(&line)?], line))).collect()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct LessonsIndex {
    /// The index, which needs one row for each file of `in`.
    index: String,
    /// Above this many bytes the index warns.
    warn: usize,
    /// Above this many bytes the index fails, whatever the ratchet.
    max: usize,
    /// The size that the index may not outgrow until someone raises this on purpose. With 0 there is none.
    ratchet: usize,
    /// How far the index may be below its ratchet before a warning asks to lower that.
    slack: usize,
    /// The most bytes in one row.
    row_max: usize,
    /// Rows that have a larger cap of their own.
    row_caps: BTreeMap<String, usize>,
    /// How far such a row may be below its cap.
    row_slack: usize,
    /// The most bytes outside the rows, line ends included.
    other_max: Option<usize>,
}

impl Rule for LessonsIndex {
    fn reads(&self) -> Vec<String> {
        vec![self.index.clone()]
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let Some(index) = context.require(&self.index, out) else { return Ok(()) };
        self.check_total(index.text().len(), out);
        self.check_other_text(&index, out);

        let paths = context.paths();
        let files: BTreeMap<&str, &String> =
            paths.iter().map(|path| (file_name(path).trim_end_matches(".md"), path)).collect();
        let folder = self.index.trim_end_matches(file_name(&self.index));
        let mut times_listed = BTreeMap::new();
        for (name, row) in lesson_rows(&index) {
            let location = index.locate(row.span());
            let budget = Budget {
                what: &format!("the row `{name}`"),
                unit: "bytes",
                max: self.row_max,
                cap: self.row_caps.get(name).copied(),
                slack: self.row_slack,
                caps_key: "row-caps",
                caps_file: None,
            };
            budget.check(row.text.len(), &location, out);
            let times = times_listed.entry(name).and_modify(|times| *times += 1).or_insert(1);
            if *times == 1 && !files.contains_key(name) {
                out.add(location, format!("`{name}.md` does not exist: remove or rename its row"))
                    .related(Location::new(format!("{folder}{name}.md"), 1), "the missing file")
                    .subject(format!("no file {name}"));
            } else if *times == 2 {
                out.add(location, format!("`{name}.md` has more than one row: keep one"))
                    .subject(format!("repeated {name}"));
            }
        }
        for (name, path) in files {
            if *path != self.index && !times_listed.contains_key(name) {
                let message = format!("`{name}.md` has no row: add `- {name}.md — when to read it`");
                out.add(Location::new(&self.index, 1), message)
                    .related(Location::new(path, 1), "the file that is not listed")
                    .subject(format!("no row {name}"));
            }
        }
        Ok(())
    }
}

impl LessonsIndex {
    fn check_other_text(&self, index: &File, out: &mut Findings) {
        let Some(max) = self.other_max else { return };
        let in_rows: usize = lesson_rows(index).iter().map(|(_, row)| row.text.len()).sum();
        let size = index.text().len() - in_rows;
        if size > max {
            let message = format!("{size} bytes are outside the rows, over the limit of {max}: shorten that text");
            out.add(Location::new(&self.index, 1), message).subject("other text").amount(size);
        }
    }

    fn check_total(&self, size: usize, out: &mut Findings) {
        let Self { warn, max, ratchet, slack, .. } = *self;
        let top = || Location::new(&self.index, 1);
        if size > max {
            let message = format!("{size} bytes is over the limit of {max}: shorten the rows");
            out.add(top(), message).subject("max").amount(size);
        } else if size > warn {
            let message = format!("{size} bytes is near the limit of {max}: shorten the rows");
            out.add(top(), message).subject("warn").warning();
        }
        if ratchet == 0 {
            return;
        }
        if ratchet > max {
            let message = format!("`ratchet` is {ratchet}, above the limit of {max}: lower it");
            out.add(top(), message).subject("ratchet above max");
        }
        if size > ratchet {
            let message = format!(
                "{size} bytes is over the ratchet of {ratchet}: shorten the rows, or raise \
                 `ratchet` under `[settings.{}]` on purpose",
                out.rule
            );
            out.add(top(), message).subject("ratchet").amount(size);
        } else if ratchet - size > slack {
            let message = format!(
                "{size} bytes is well below the ratchet of {ratchet}: set `ratchet = {}` under \
                 `[settings.{}]` so that it stays small",
                size + slack,
                out.rule
            );
            out.add(top(), message).subject("loose ratchet").warning();
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct LensCoverage {
    /// The file whose tables give each review item a state.
    map: String,
    /// The lessons index. Each of its rows needs a row in the map.
    index: String,
    /// How a state may begin.
    states: Vec<String>,
    /// How a state that is allowed but warns may begin.
    warning_states: Vec<String>,
}

impl Rule for LensCoverage {
    fn reads(&self) -> Vec<String> {
        vec![self.map.clone(), self.index.clone()]
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let Some(map) = context.require(&self.map, out) else { return Ok(()) };
        let mut items = BTreeSet::new();
        for line in text::lines(map.text()) {
            let Some((item, state)) = item_and_state(line.text) else { continue };
            items.insert(item);
            let begins = |states: &[String]| states.iter().any(|known| state.starts_with(known));
            let (item, quoted) = (excerpt(item, 60), excerpt(state, 60));
            if begins(&self.warning_states) {
                let message = format!("no reviewer covers `{item}` ({quoted}): give it an owner");
                out.add(map.locate(line.span()), message).warning();
            } else if !begins(&self.states) {
                let known = [&self.states[..], &self.warning_states].concat().join("`, `");
                let message = format!("`{item}` has the state \"{quoted}\": begin it with one of `{known}`");
                out.add(map.locate(line.span()), message);
            }
        }
        let Some(index) = context.require(&self.index, out) else { return Ok(()) };
        for (name, row) in lesson_rows(&index) {
            if items.insert(name) {
                let message = format!("the lesson `{name}` has no row here: add one, with its state");
                out.add(Location::new(&self.map, 1), message)
                    .related(index.locate(row.span()), "the lesson")
                    .subject(name);
            }
        }
        Ok(())
    }
}

/// The first and last cell of a table's body row.
fn item_and_state(line: &str) -> Option<(&str, &str)> {
    let row = line.trim().strip_prefix('|')?;
    let cells: Vec<&str> = row.strip_suffix('|').unwrap_or(row).split('|').map(str::trim).collect();
    let [item, _, .., state] = cells[..] else { return None };
    let is_separator = row.chars().all(|c| "|-: ".contains(c));
    (!is_separator && (item, state) != ("Item", "State")).then_some((item, state))
}
