//! Edits that would settle a finding.

use crate::offsets::{Edit, Span};

/// Edits of one or more files, which are made together or not at all. A fix is not safe until it is marked so.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fix {
    pub(crate) edits: Vec<FileEdit>,
    is_safe: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct FileEdit {
    pub(crate) path: String,
    pub(crate) change: Change,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Change {
    /// An edit of the file's clean text.
    Part(Edit),
    /// The whole file, exactly as it is to be saved.
    Whole(String),
}

impl Fix {
    /// Replaces a span of [`File::text`](crate::File::text). The file keeps its line ends and its byte-order mark.
    pub fn replace(path: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        Self::of(path.into(), Change::Part(Edit::new(span, text)))
    }

    /// Writes a whole file, which may be new, exactly as given.
    pub fn write(path: impl Into<String>, saved: impl Into<String>) -> Self {
        Self::of(path.into(), Change::Whole(saved.into()))
    }

    /// Adds the edits of another fix. The result is safe only if both are.
    pub fn and(mut self, other: Self) -> Self {
        self.edits.extend(other.edits);
        self.is_safe &= other.is_safe;
        self
    }

    /// Marks it as one that cannot change what a prompt asks for.
    pub fn safe(mut self) -> Self {
        self.is_safe = true;
        self
    }

    /// Whether it cannot change what a prompt asks for.
    pub fn is_safe(&self) -> bool {
        self.is_safe
    }

    fn of(path: String, change: Change) -> Self {
        Self { edits: vec![FileEdit { path, change }], is_safe: false }
    }
}
