//! Reads either side of a mirror in the twin's spelling, and at the twin's heading levels.

use std::collections::BTreeMap;

use super::{Files, Half, links};
use crate::config::{Mode, Twins};
use crate::copy::{Replace, Within, normal};
use crate::document::PartKind;
use crate::lock::{Hash, hash};
use crate::place::Passage;
use crate::sides::{Side, Sides};
use crate::tree::Tree;

#[derive(Debug, Clone)]
pub(crate) struct Copier {
    /// The config's `replace`, and each link that the two sides must spell differently.
    pub(crate) replace: Replace,
    /// How much deeper the twin's headings are, because its place is.
    shift: isize,
    /// The files that the primary follows.
    followed: Vec<String>,
}

impl Copier {
    pub(super) fn for_files(entry: &Twins, files: &Files, tree: &Tree, places: Sides<&Passage>) -> Self {
        let shift = level(places.twin).zip(level(places.primary)).map_or(0, |(twin, primary)| twin - primary);
        let mut table = if entry.mode == Mode::Mirror { links::respellings(files, tree) } else { BTreeMap::new() };
        table.extend(entry.replace.clone());
        Self { replace: Replace::new(table), shift, followed: places.primary.followed_paths() }
    }

    /// Equal for two halves that are copies of each other.
    pub(super) fn hash(&self, half: &Half, side: Side) -> Hash {
        let (passage, within) = (&half.passage, within(side));
        let normal = if passage.has_followed_text() {
            self.replace.normal_form(&self.text(passage, side))
        } else {
            let shift = if side == Side::Primary { self.shift } else { 0 };
            normal::of_passage(passage, &|text| self.replace.apply(text, within), shift)
        };
        let body =
            if passage.title().is_some() { normal.split_once('\n').map_or("", |(_, body)| body) } else { &normal };
        Hash { all: hash(&normal), body: if body.is_empty() { String::new() } else { hash(body) } }
    }

    pub(super) fn title(&self, title: &str, side: Side) -> String {
        self.replace.title(title, within(side))
    }

    /// The source of a passage as the twin would write it, with its followed parts in place of their pointers.
    pub(crate) fn text(&self, passage: &Passage, side: Side) -> String {
        // A file that both sides follow has the primary's spelling, and is equal to itself all the same.
        if side == Side::Twin && passage.followed_paths().iter().all(|path| self.followed.contains(path)) {
            return passage.inlined_source_with(&|followed| self.replace.write(followed));
        }
        self.for_twin(passage.inlined_source(), side)
    }

    /// The same without the followed parts, and with their pointers.
    pub(crate) fn own_text(&self, passage: &Passage, side: Side) -> String {
        self.for_twin(passage.own_source(), side)
    }

    fn for_twin(&self, text: String, side: Side) -> String {
        match side {
            Side::Primary => self.replace.write(&normal::shifted_text(&text, self.shift)),
            Side::Twin => text,
        }
    }

    /// A text of the twin as the primary would write it in place of `present`.
    /// `None` if `replace` leaves more than one way to spell it.
    pub(crate) fn for_primary(&self, text: &str, present: Option<&Passage>) -> Option<String> {
        if text.is_empty() {
            return Some(String::new());
        }
        let text = self.replace.reverse(text, &present.map(Passage::own_source).unwrap_or_default())?;
        Some(normal::shifted_text(&text, -self.shift))
    }
}

fn within(side: Side) -> Within {
    if side == Side::Primary { Within::Both } else { Within::Names }
}

fn level(place: &Passage) -> Option<isize> {
    place.part.as_ref().filter(|part| part.kind == PartKind::Heading).map(|part| part.depth as isize)
}
