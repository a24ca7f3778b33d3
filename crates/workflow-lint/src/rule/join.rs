//! A prompt that was split into several files, read with its parts put back.

use std::sync::Arc;

use rubric_core::{File, Finding, Location, Tree};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::Context;
use crate::rule::findings::Hit;
use crate::syntax::text::{self, Line};

/// What ends the preamble of a part.
const DIVIDER: &str = "\n---\n\n";

#[derive(Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Join {
    /// The file that holds the pointers.
    pub(crate) file: String,
    /// How a pointer begins after its `>`. The path of a part follows, in backticks.
    pointer: String,
    /// A glob of the parts.
    pub(crate) parts: String,
}

pub(crate) struct Joined {
    /// In this tree the file has the joined text.
    pub(crate) tree: Tree,
    /// The parts that are there, but cannot be read.
    pub(crate) unreadable: Vec<Finding>,
    file: Arc<File>,
    /// For each line of the joined text, the file and the line that it came from.
    origins: Vec<(Arc<File>, usize)>,
}

impl Join {
    /// `None` if there is nothing to join, and the file is read as it stands.
    pub(crate) fn apply(&self, context: &Context) -> Option<Joined> {
        let tree = context.tree;
        let file = tree.file(&self.file).ok()?;
        if context.glob(&self.parts).is_empty() {
            return None;
        }
        let (mut text, mut origins, mut unreadable) = (String::new(), Vec::new(), Vec::new());
        let mut has_pointer = false;
        let mut lines = text::lines(file.text()).peekable();
        while let Some(line) = lines.next() {
            let Some(path) = self.path_in(line.text).filter(|path| context.covers(&self.parts, path)) else {
                text.extend([line.text, "\n"]);
                origins.push((Arc::clone(&file), line.number));
                continue;
            };
            has_pointer = true;
            while lines.next_if(|quoted| quoted.text.starts_with('>')).is_some() {}
            match tree.file(path) {
                Ok(part) => {
                    for line in body_of(part.text()) {
                        text.extend([line.text, "\n"]);
                        origins.push((Arc::clone(&part), line.number));
                    }
                }
                Err(error) => {
                    if !error.is_missing() {
                        unreadable.push(error.finding());
                    }
                    text.push('\n');
                    origins.push((Arc::clone(&file), line.number));
                }
            }
        }
        if !has_pointer {
            return None;
        }
        Some(Joined { tree: tree.with_file(&self.file, text), unreadable, file: Arc::clone(&file), origins })
    }

    /// The path that a line points to, if it is a pointer.
    fn path_in<'a>(&self, line: &'a str) -> Option<&'a str> {
        let label = line.strip_prefix('>')?.strip_prefix(char::is_whitespace)?.trim_start();
        let rest = label.strip_prefix(&self.pointer)?.strip_prefix(char::is_whitespace)?.trim_start();
        Some(rest.strip_prefix('`')?.split_once('`')?.0)
    }
}

/// The lines after the first divider or, with none, all of them. Empty lines at the end are left out.
fn body_of(text: &str) -> impl Iterator<Item = Line<'_>> {
    let start = text.find(DIVIDER).map_or(0, |at| at + DIVIDER.len());
    text::lines(text.trim_end_matches('\n')).filter(move |line| line.start >= start)
}

impl Joined {
    /// Moves a hit in the joined text to the file and line that the text came from.
    pub(crate) fn trace_back(&self, hit: &mut Hit) {
        let more_lines = hit.lines.end() - hit.lines.start();
        self.relocate(&mut hit.finding.location);
        let first = hit.finding.location.line;
        hit.lines = first..=first + more_lines;
        for related in &mut hit.finding.related {
            self.relocate(&mut related.location);
        }
    }

    fn relocate(&self, location: &mut Location) {
        let is_about_whole_file = location.line == 1 && location.end_column.is_none();
        if location.path != self.file.path() || is_about_whole_file {
            return;
        }
        let Some((file, line)) = self.origins.get(location.line - 1) else { return };
        let mut real = Location::new(file.path(), *line);
        real.column = location.column;
        real.end_column = location.end_column;
        *location = real;
    }
}
