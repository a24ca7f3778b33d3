//! Why a file gave no text.

use crate::error::Error;
use crate::finding::{Finding, Location};
use crate::limits::max_bytes_of;
use crate::rules;

/// A file that is missing, or cannot be read, decoded or parsed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct ReadError {
    path: String,
    line: usize,
    cause: String,
    missing: bool,
}

impl ReadError {
    /// There is no such file.
    pub fn missing(path: &str) -> Self {
        Self { missing: true, ..Self::new(path, "the file does not exist") }
    }

    /// The file is there, but gives no text.
    pub fn new(path: &str, cause: impl ToString) -> Self {
        Self { path: path.to_owned(), line: 1, cause: cause.to_string(), missing: false }
    }

    /// The file is over its [limit](max_bytes_of).
    pub fn too_large(path: &str, bytes: u64) -> Self {
        Self::new(
            path,
            format!("the file has {bytes} bytes, over the limit of {} MiB; split it", max_bytes_of(path) >> 20),
        )
    }

    pub(crate) fn at_line(self, line: usize) -> Self {
        Self { line, ..self }
    }

    /// Whether there is no such file.
    pub fn is_missing(&self) -> bool {
        self.missing
    }

    /// The finding `unreadable-file`.
    pub fn finding(&self) -> Finding {
        Finding::new(rules::UNREADABLE_FILE, self.location(), format!("cannot check this file: {}", self.cause))
    }

    pub(crate) fn location(&self) -> Location {
        Location::new(&self.path, self.line)
    }
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        let location = error.location();
        Self::invalid(location.path, location.line, error.to_string())
    }
}
