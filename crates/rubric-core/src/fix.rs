//! Edits that would settle a finding.

use crate::offsets::{Edit, Span};

/// An edit of this span gives the whole file, exactly as it is to be saved.
pub(crate) const WHOLE_FILE: Span = 0..usize::MAX;

/// Edits of one or more files, which are made together or not at all. A fix is not safe until it is marked so.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fix {
    /// Each with the path of its file.
    pub(crate) edits: Vec<(String, Edit)>,
    is_safe: bool,
}

impl Fix {
    /// Replaces a span of [`File::text`](crate::File::text). The file keeps its line ends and its byte-order mark.
    pub fn replace(path: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        Self { edits: vec![(path.into(), Edit::new(span, text))], is_safe: false }
    }

    /// Writes a whole file, which may be new, exactly as given.
    pub fn write(path: impl Into<String>, saved: impl Into<String>) -> Self {
        Self::replace(path, WHOLE_FILE, saved)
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
}
