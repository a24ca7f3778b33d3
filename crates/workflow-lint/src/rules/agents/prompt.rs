//! The Markdown of a prompt, whatever holds it.

use std::ops::Range;
use std::sync::Arc;

use rubric_core::{Document, File, Location, Tree};

pub(super) enum Prompt {
    /// Read as it is, frontmatter and all, since a description cites files too.
    Markdown(Arc<File>),
    Contained(Arc<Document>),
}

impl Prompt {
    /// `None` for a file that cannot be read or parsed, which other rules report.
    pub(super) fn read(path: &str, tree: &Tree) -> Option<Self> {
        if path.ends_with(".toml") || path.ends_with(".json") {
            tree.document(path).ok().map(Self::Contained)
        } else {
            tree.file(path).ok().map(Self::Markdown)
        }
    }

    pub(super) fn text(&self) -> &str {
        match self {
            Self::Markdown(file) => file.text(),
            Self::Contained(document) => document.body(),
        }
    }

    pub(super) fn locate(&self, span: Range<usize>) -> Location {
        match self {
            Self::Markdown(file) => file.locate(span),
            Self::Contained(document) => document.locate(span),
        }
    }
}
