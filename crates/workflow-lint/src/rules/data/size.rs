//! A budget for the size of each file.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rubric_core::{Location, Tree, paths};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::budget::{Budget, removal};
use crate::rule::files::Glob;
use crate::rule::keys::{OneOrMany, unlisted};
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::text;

/// A size budget.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Size {
    /// A larger file fails.
    max: usize,
    /// A larger file warns.
    warn: Option<usize>,
    /// What is counted. The default is `bytes`.
    #[serde(default)]
    unit: Unit,
    /// Files above `max` that may stay, each up to its own cap. They warn on every run.
    #[serde(default)]
    caps: BTreeMap<String, usize>,
    /// A text file with more caps: on each line, the name of a file in the folder of `in`, and its cap.
    #[schemars(transform = unlisted)]
    caps_file: Option<String>,
    /// How far a file may be below its cap before a warning asks to lower that.
    slack: Option<usize>,
    /// Files, folders and globs whose absence is a finding. With these given, `in` may match no file.
    #[serde(default)]
    must_exist: OneOrMany<Glob>,
    #[serde(skip)]
    listed_caps: OnceLock<Caps>,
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
    fn reads(&self) -> Vec<String> {
        self.caps_file.iter().cloned().collect()
    }

    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let Ok(listed) = self.listed_caps(context) else { return Ok(()) };
        let size = self.size_of(source.text());
        let unit = match self.unit {
            Unit::Bytes => "bytes",
            Unit::Lines => "lines",
        };
        let (max, cap) = (self.max, self.caps.get(source.path()).or(listed.get(source.path())).copied());
        let top = Location::new(source.path(), 1);
        let slack = self.slack.unwrap_or(usize::MAX);
        let caps_file = self.file_with_cap_of(source.path());
        Budget { what: "the file", unit, max, cap, slack, caps_key: "caps", caps_file }.check(size, &top, out);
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
        if !context.require_all(&self.must_exist, out) {
            return Ok(());
        }
        let listed = match self.listed_caps(context) {
            Ok(listed) => listed,
            Err((location, message)) => {
                let hit = out.add(location.clone(), message).stops_rule();
                for path in context.paths() {
                    if context.tree.file(&path).is_ok_and(|file| self.size_of(file.text()) > self.max) {
                        hit.related(Location::new(path, 1), "this file needs a cap");
                    }
                }
                return Ok(());
            }
        };
        let paths = context.paths();
        if paths.is_empty() && self.must_exist.is_empty() {
            let message = "there is no file to measure here: restore them, or correct `in`";
            out.add(Location::new(context.files.folder(), 1), message).subject("no files");
            return Ok(());
        }
        for path in self.caps.keys().chain(listed.keys()).filter(|path| !paths.contains(path)) {
            let remove = removal("caps", self.file_with_cap_of(path), out.rule);
            let message = match context.tree.kind(path) {
                Some(_) => format!("this file has a cap but is not measured: {remove}"),
                None => format!("this file has a cap but is gone: restore it, or {remove}"),
            };
            out.add(Location::new(path, 1), message).subject("gone");
        }
        Ok(())
    }
}

impl Size {
    fn size_of(&self, text: &str) -> usize {
        match self.unit {
            Unit::Bytes => text.len(),
            Unit::Lines => text.lines().count(),
        }
    }

    fn listed_caps(&self, context: &Context) -> &Caps {
        self.listed_caps.get_or_init(|| match &self.caps_file {
            Some(path) => read_caps(path, context.files.folder(), context.tree),
            None => Ok(BTreeMap::new()),
        })
    }

    /// `None` if its cap is a setting.
    fn file_with_cap_of(&self, path: &str) -> Option<&str> {
        if self.caps.contains_key(path) { None } else { self.caps_file.as_deref() }
    }
}

/// The cap of each path, or where and why the file cannot be used.
type Caps = Result<BTreeMap<String, usize>, (Location, String)>;

/// Each line has the name of a file in `folder`, and its cap.
fn read_caps(path: &str, folder: &str, tree: &Tree) -> Caps {
    let file = tree.file(path).map_err(|error| {
        (Location::new(path, 1), format!("the caps cannot be read ({error}): restore the file, even with no entries"))
    })?;
    let mut caps = BTreeMap::new();
    for line in text::lines(file.text()) {
        let entry = line.text.split('#').next().unwrap_or_default();
        if entry.trim().is_empty() {
            continue;
        }
        let Some((capped, cap)) = parse_entry(entry, folder) else {
            let message = "write a file name with no folder and its cap, such as `planner.md 45_000`";
            return Err((file.locate(line.span()), message.to_owned()));
        };
        if caps.contains_key(&capped) {
            return Err((file.locate(line.span()), format!("{capped} has a second cap here: keep one")));
        }
        caps.insert(capped, cap);
    }
    Ok(caps)
}

fn parse_entry(entry: &str, folder: &str) -> Option<(String, usize)> {
    let [name, cap] = entry.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    if name.contains('/') || !name.contains('.') {
        return None;
    }
    Some((paths::join(folder, name)?, cap.replace('_', "").parse().ok()?))
}
