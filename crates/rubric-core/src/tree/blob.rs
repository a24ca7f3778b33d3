//! A file as bytes, for one that need not be text.

use std::sync::Arc;

/// A file's bytes and mode, or a link. Of two modes, only the run bits are compared.
#[derive(Debug, Clone, Eq)]
pub(crate) struct Blob {
    /// For a link, where it leads.
    pub(crate) bytes: Arc<[u8]>,
    pub(crate) is_executable: bool,
    /// The Unix permissions that a new copy of it gets.
    pub(crate) mode: Option<u32>,
    pub(crate) is_link: bool,
}

/// A whole file or a link that is to be created, replaced or deleted.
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
        Self { bytes: text.as_bytes().into(), is_executable: false, mode: None, is_link: false }
    }

    pub(crate) fn of_link(target: &str) -> Self {
        Self { is_link: true, ..Self::of_text(target) }
    }

    pub(crate) fn link_target(&self) -> Option<String> {
        self.is_link.then(|| String::from_utf8_lossy(&self.bytes).into_owned())
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        (&self.bytes, self.is_executable, self.is_link) == (&other.bytes, other.is_executable, other.is_link)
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
