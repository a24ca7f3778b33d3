//! Keeps the links to a heading right when its line is rewritten.

use std::collections::HashMap;

use crate::offsets::{self, Edit};
use crate::place::{anchor_of_line, heading_lines};
use crate::references::References;
use crate::tree::Tree;

/// The new anchor of each rewritten heading, by the real path of its file and its old anchor.
#[derive(Default)]
pub(super) struct MovedAnchors(HashMap<(String, String), String>);

impl MovedAnchors {
    /// Notes each heading that the edits change. A heading of another section may cite the renamed one, too.
    pub(super) fn note(&mut self, references: &References, edits: &[Edit]) {
        let (old, mut edits) = (references.text(), edits.to_vec());
        edits.sort_by_key(|edit| edit.span.start);
        let Some(new) = offsets::apply(old, edits) else { return };
        for (was, is) in heading_lines(old).zip(heading_lines(&new)).map(|(was, is)| (&old[was], &new[is])) {
            if was != is {
                self.0.insert((references.path().to_owned(), anchor_of_line(was)), anchor_of_line(is));
            }
        }
    }

    /// The edits of one file's links to those headings.
    pub(super) fn edits_in(&self, references: &References, tree: &Tree) -> Vec<Edit> {
        let own = references.path();
        let mut edits = Vec::new();
        for (span, link) in references.anchors() {
            let Some(target) = link.map_or(Some(own.to_owned()), |link| link.target(own, tree)) else { continue };
            let old = references.text()[span.clone()].to_lowercase();
            if let Some(new) = self.0.get(&(tree.real_path(&target), old)) {
                edits.push(Edit::new(span, new));
            }
        }
        edits
    }
}
