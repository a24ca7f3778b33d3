//! One root as the editor shows it: the files on the disk, with the unsaved texts in their place.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rubric_core::{Config, Error, File, Finding, Fix, Location, Lock, Tree, Workspace, apply_fixes};
use serde_json::{Map, Value, json};

use super::editor::Editor;
use super::protocol::{Position, Range, uri_of};
use crate::cli::args::Shared;
use crate::cli::disk;
use crate::config::{Catalog, Wishes};
use crate::rule::notices::CHECK_SKIPPED;
use crate::run::lint;

pub(super) struct Project<'a> {
    pub(super) workspace: Workspace,
    pub(super) tree: Tree,
    packs: &'a [String],
    /// The root as the editor spells it. Under another name, a file would get a second buffer.
    shown_root: PathBuf,
    /// The URI of each open file, by its path.
    open: BTreeMap<String, &'a str>,
    /// By path, so that a file with many findings is read through only once.
    wide_characters: RefCell<BTreeMap<String, Vec<(usize, usize)>>>,
}

impl<'a> Project<'a> {
    pub(super) fn open(root: &Path, editor: &'a Editor, shared: &'a Shared) -> Result<Self, Error> {
        let workspace = Workspace::open(Some(root), shared.config.as_deref())?;
        let (mut tree, mut open) = (workspace.tree().clone(), BTreeMap::new());
        for (file, buffer) in &editor.buffers {
            let Some(path) = workspace.relative(file) else { continue };
            let edited = tree.with_file(&path, &buffer.text);
            // A file that is as it was saved stays out of a search that ignores it.
            if !has_same_text(&tree, &edited, &path) {
                tree = edited.with_file(&tree.real_path(&path), &buffer.text);
            }
            open.insert(path, buffer.uri.as_str());
        }
        let mut known = editor.buffers.keys().chain(&editor.folders).flat_map(|path| path.ancestors());
        let shown_root = known.find(|up| up.canonicalize().is_ok_and(|real| real == workspace.root()));
        let shown_root = shown_root.unwrap_or(workspace.root()).to_owned();
        Ok(Self { workspace, tree, packs: &shared.packs, shown_root, open, wide_characters: RefCell::default() })
    }

    pub(super) fn is_open(&self, path: &str) -> bool {
        self.open.contains_key(path)
    }

    pub(super) fn is_unsaved(&self, path: &str) -> bool {
        self.is_open(path) && !has_same_text(self.workspace.tree(), &self.tree, path)
    }

    /// What a plain `workflow-lint` would report. A config or lock that cannot be read is a finding too.
    pub(super) fn findings(&self) -> Vec<Finding> {
        let (location, message) = match self.lint() {
            Ok(findings) => return findings,
            Err(Error::Invalid { path, line, message }) => (Location::new(path, line), message),
            Err(Error::Io { path, message }) => (Location::new(path, 1), message),
            Err(other) => (Location::new(self.workspace.config_path(), 1), other.to_string()),
        };
        vec![Finding::new(CHECK_SKIPPED, location, message).with_help("no prompt is checked until this is fixed")]
    }

    fn lint(&self) -> Result<Vec<Finding>, Error> {
        let options = disk::plain_options(&self.workspace, &[], self.packs)?;
        let mut findings = lint(&self.tree, self.own_config()?, &options)?.findings;
        // The editor starts the server in any repository, and one with no prompts has nowhere to show this.
        findings.retain(|finding| finding.rule != CHECK_SKIPPED || self.tree.kind(&finding.location.path).is_some());
        Ok(findings)
    }

    /// The twins and pins, with those of the packs.
    pub(super) fn config(&self) -> Result<Config, Error> {
        let packs = disk::extra_packs(self.packs, &self.workspace)?;
        Ok(Catalog::new(self.own_config()?, &self.tree, &Wishes { packs: &packs, ..Wishes::default() })?.config)
    }

    fn own_config(&self) -> Result<Option<Config>, Error> {
        let path = self.workspace.config_path();
        // `--config` may name a file outside the root.
        if self.tree.kind(&path).is_some() { Config::load(&self.tree, &path) } else { self.workspace.config() }
    }

    pub(super) fn lock(&self) -> Result<Option<Lock>, Error> {
        crate::run::read_lock(&self.tree)
    }

    pub(super) fn uri(&self, path: &str) -> String {
        self.open.get(path).map_or_else(|| uri_of(&self.shown_root.join(path)), |uri| (*uri).to_owned())
    }

    /// Only the first line of a location is marked, as in a terminal.
    pub(super) fn range(&self, location: &Location) -> Range {
        let Ok(file) = self.tree.file(&location.path) else { return Range::default() };
        let Some(span) = file.line_span(location.line) else { return Range::default() };
        let last_column = file.locate(span.end..span.end).column;
        let at = |column: usize| self.position(&file, location.line, column.clamp(1, last_column));
        Range { start: at(location.column), end: at(location.end_column.unwrap_or(last_column)) }
    }

    fn position(&self, file: &File, line: usize, column: usize) -> Position {
        let mut known = self.wide_characters.borrow_mut();
        let wide = known.entry(file.path().to_owned()).or_insert_with(|| wide_characters(file));
        let wide_before = |column| wide.partition_point(|&spot| spot < (line, column));
        Position { line: line - 1, character: column - 1 + wide_before(column) - wide_before(1) }
    }

    /// A location in the protocol's form.
    pub(super) fn spot(&self, location: &Location) -> Value {
        json!({ "uri": self.uri(&location.path), "range": self.range(location) })
    }

    /// A fix as edits for the editor to make. `None` if it changes nothing that the editor shows.
    pub(super) fn edit(&self, fix: &Fix) -> Result<Option<Value>, Error> {
        let mut once = Some(fix.clone());
        let fixed = apply_fixes(&self.tree, |_| Vec::from_iter(once.take()));
        if let Some((path, refusal)) = fixed.refused.first_key_value() {
            return Err(Error::Usage(format!("{path} was not changed, because {refusal}")));
        }
        let mut changes = Map::new();
        for path in fixed.files.keys() {
            let (old, new) = (self.tree.file(path)?, fixed.tree.file(path)?);
            if old.text() != new.text() {
                changes.insert(self.uri(path), json!([self.text_edit(&old, new.text())]));
            }
        }
        Ok(if changes.is_empty() { None } else { Some(json!({ "changes": changes })) })
    }

    /// Replaces what lies between the common start and the common end, so the cursor and marks outside it stay.
    fn text_edit(&self, file: &File, new: &str) -> Value {
        let old = file.text();
        let start = shared_bytes(old.chars(), new.chars());
        let tail = shared_bytes(old[start..].chars().rev(), new[start..].chars().rev());
        let text = new[start..new.len() - tail].replace('\n', file.usual_line_end());
        let [start, end] =
            [start, old.len() - tail].map(|at| file.locate(at..at)).map(|at| self.position(file, at.line, at.column));
        json!({ "range": Range { start, end }, "newText": text })
    }
}

/// The line and column of each character that is two units of UTF-16.
fn wide_characters(file: &File) -> Vec<(usize, usize)> {
    let wide = file.text().char_indices().filter(|(_, c)| c.len_utf16() == 2);
    wide.map(|(at, _)| file.locate(at..at)).map(|spot| (spot.line, spot.column)).collect()
}

fn has_same_text(one: &Tree, other: &Tree, path: &str) -> bool {
    matches!((one.file(path), other.file(path)), (Ok(one), Ok(other)) if one.text() == other.text())
}

fn shared_bytes(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).map(|(c, _)| c.len_utf8()).sum()
}
