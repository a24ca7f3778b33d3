//! One side of a section, in the form in which a mirror compares and copies it.

use std::collections::BTreeMap;

use super::normal::{self, Indentation};
use super::{Spelling, links};
use crate::bar::hash;
use crate::config::{Mode, Twins};
use crate::document::PartKind;
use crate::place::Passage;
use crate::sides::{Side, Sides};
use crate::tree::Tree;
use crate::twins::Files;

/// Reads either side in the twin's spelling and at the twin's heading levels.
#[derive(Debug, Clone)]
pub(crate) struct Copier {
    pub(crate) spelling: Spelling,
    /// The config's own `replace`, if `spelling` also adjusts links.
    without_links: Option<Spelling>,
    /// How much deeper the twin's headings are, because its place is.
    shift: isize,
    /// The files that the primary follows.
    followed: Vec<String>,
}

/// What is compared of one side.
pub(super) struct Copy {
    pub(super) normal: String,
    pub(super) hash: String,
}

impl Copier {
    pub(crate) fn for_files(entry: &Twins, files: &Files, tree: &Tree, places: Sides<&Passage>) -> Self {
        let shift = level(places.twin).zip(level(places.primary)).map_or(0, |(twin, primary)| twin - primary);
        let followed = places.primary.followed_paths();
        let configured = Spelling::new(&entry.replace);
        let mut table = if entry.mode == Mode::Mirror { links::respellings(files, tree) } else { BTreeMap::new() };
        if table.is_empty() {
            return Self { spelling: configured, without_links: None, shift, followed };
        }
        table.extend(entry.replace.clone());
        Self { spelling: Spelling::new(&table), without_links: Some(configured), shift, followed }
    }

    pub(super) fn copy(&self, passage: &Passage, side: Side) -> Copy {
        let normal = self.normal(passage, side, Indentation::Counts);
        Copy { hash: hash(&normal), normal }
    }

    /// The hash that a version 1 lock has for a passage, if that is another.
    pub(super) fn earlier_hash(&self, passage: &Passage, side: Side) -> Option<String> {
        if let (Some(spelling), Side::Primary) = (&self.without_links, side) {
            return Some(hash(&normal::of_passage(passage, spelling, self.shift, Indentation::Ignored)));
        }
        if !normal::has_indented_paragraph(passage) {
            return None;
        }
        Some(hash(&self.normal(passage, side, Indentation::Ignored)))
    }

    fn normal(&self, passage: &Passage, side: Side, indentation: Indentation) -> String {
        if passage.has_followed_text() {
            return normal::of_text(&self.text(passage, side));
        }
        match side {
            Side::Primary => normal::of_passage(passage, &self.spelling, self.shift, indentation),
            Side::Twin => normal::of_passage(passage, &Spelling::default(), 0, indentation),
        }
    }

    /// The source of a passage as the twin would write it, with its followed parts in place of their pointers.
    pub(super) fn text(&self, passage: &Passage, side: Side) -> String {
        // A file that both sides follow has the primary's spelling, and is equal to itself all the same.
        if side == Side::Twin && passage.followed_paths().iter().all(|path| self.followed.contains(path)) {
            return passage.inlined_source_with(&|followed| self.spelling.apply(followed));
        }
        self.for_twin(passage.inlined_source(), side)
    }

    /// The same without the followed parts, and with their pointers.
    pub(super) fn own_text(&self, passage: &Passage, side: Side) -> String {
        self.for_twin(passage.own_source(), side)
    }

    fn for_twin(&self, text: String, side: Side) -> String {
        match side {
            Side::Primary => self.spelling.apply(&normal::shifted_text(&text, self.shift)),
            Side::Twin => text,
        }
    }

    /// A text of the twin as the primary would write it in place of `present`.
    /// `None` if `replace` leaves more than one way to spell it.
    pub(super) fn for_primary(&self, text: &str, present: Option<&Passage>) -> Option<String> {
        if text.is_empty() {
            return Some(String::new());
        }
        let text = self.spelling.reverse(text, &present.map(Passage::own_source).unwrap_or_default())?;
        Some(normal::shifted_text(&text, -self.shift))
    }
}

fn level(place: &Passage) -> Option<isize> {
    place.part.as_ref().filter(|part| part.kind == PartKind::Heading).map(|part| part.depth as isize)
}
