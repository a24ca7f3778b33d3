//! Which file a reference means.

use std::collections::BTreeSet;

use super::{Reference, ReferenceKind};
use crate::paths;
use crate::place::Passage;
use crate::tree::{EntryKind, Tree};

impl Passage {
    /// The files of a tree that its live text names, other than its own.
    pub fn named_files(&self, tree: &Tree) -> BTreeSet<String> {
        let mut files = BTreeSet::new();
        for span in &self.spans {
            for reference in Reference::all_in(&self.body()[span.clone()]) {
                if self.document.is_live(span.start + reference.span.start) {
                    files.extend(reference.target(self.path(), tree));
                }
            }
        }
        files.remove(self.path());
        files
    }
}

impl Reference {
    /// The file that it leads to from the file `from`, if there is one. It is never outside the root.
    pub fn target(&self, from: &str, tree: &Tree) -> Option<String> {
        let mut candidates = self.folders(from).into_iter().filter_map(|folder| self.path_from(folder));
        candidates.find(|path| tree.kind(path) == Some(EntryKind::File))
    }

    /// The folders that its path may start at, likeliest first.
    pub(super) fn folders<'a>(&self, from: &'a str) -> Vec<&'a str> {
        if self.path.starts_with('/') {
            return vec![""];
        }
        match self.kind {
            ReferenceKind::Link | ReferenceKind::Import => vec![paths::parent(from), ""],
            ReferenceKind::Path => paths::folders_above(from).collect(),
        }
    }

    /// `None` if it would leave the root.
    pub(super) fn path_from(&self, folder: &str) -> Option<String> {
        paths::join(folder, self.path.trim_start_matches('/'))
    }
}
