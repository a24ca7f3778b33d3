//! Why a run could not go on. Problems in prompts are findings instead.

/// A fault in the config, the lock, the command or the disk.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A config, lock or baseline says something that cannot be used.
    #[error("{path}:{line}: {message}")]
    Invalid {
        /// The file at fault.
        path: String,
        /// Its line, from 1.
        line: usize,
        /// The cause, and what to do.
        message: String,
    },
    /// A file could not be read or written.
    #[error("{path}: {message}")]
    Io {
        /// The file at fault.
        path: String,
        /// The cause.
        message: String,
    },
    /// The request makes no sense for this tree.
    #[error("{0}")]
    Usage(String),
}

impl Error {
    /// An [`Error::Invalid`].
    pub fn invalid(path: impl Into<String>, line: usize, message: impl Into<String>) -> Self {
        Self::Invalid { path: path.into(), line, message: message.into() }
    }

    pub(crate) fn io(path: impl Into<String>, message: impl ToString) -> Self {
        Self::Io { path: path.into(), message: message.to_string() }
    }
}
