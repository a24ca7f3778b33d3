//! Keeps the links to a heading right when its line is rewritten.

use std::collections::HashMap;

use crate::offsets::{Edit, line_around};
use crate::place::anchor_of_line;
use crate::references::References;
use crate::tree::Tree;

/// The new anchor of each rewritten heading, by the real path of its file and its old anchor.
#[derive(Default)]
pub(super) struct MovedAnchors(HashMap<(String, String), String>);

impl MovedAnchors {
    /// Notes each heading that the edits change. A heading of another section may cite the renamed one, too.
    pub(super) fn note(&mut self, references: &References, edits: &[Edit]) {
        let text = references.text();
        let mut edits = Vec::from_iter(edits);
        edits.sort_by_key(|edit| edit.span.start);
        for on_line in edits.chunk_by(|one, next| !text[one.span.start..next.span.start].contains('\n')) {
            let line = line_around(text, on_line[0].span.start);
            let is_underlined = text[line.end..].starts_with("\n===") || text[line.end..].starts_with("\n---");
            let is_heading = is_underlined || text[line.clone()].trim_start().starts_with('#');
            if !is_heading || on_line.iter().any(|edit| edit.span.end > line.end) {
                continue;
            }
            let mut rewritten = text[line.clone()].to_owned();
            for edit in on_line.iter().rev() {
                rewritten.replace_range(edit.span.start - line.start..edit.span.end - line.start, &edit.text);
            }
            self.0.insert((references.path().to_owned(), anchor_of_line(&text[line])), anchor_of_line(&rewritten));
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
