//! A file as bytes, for one that need not be text.

use std::sync::Arc;

/// The bytes of a file, and its run bit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Blob {
    pub(crate) bytes: Arc<[u8]>,
    pub(crate) is_executable: bool,
}

/// A whole file that is to be created, replaced or deleted.
#[derive(Debug, Clone)]
pub struct FileChange {
    pub(crate) path: String,
    /// What the file must still be when the change is made. `None` if it must not exist.
    pub(crate) old: Option<Blob>,
    /// `None` deletes it.
    pub(crate) new: Option<Blob>,
}

impl Blob {
    pub(crate) fn of_text(text: &str) -> Self {
        Self { bytes: text.as_bytes().into(), is_executable: false }
    }
}

impl FileChange {
    /// The file, from the root.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether it deletes the file.
    pub fn is_deletion(&self) -> bool {
        self.new.is_none()
    }
}
