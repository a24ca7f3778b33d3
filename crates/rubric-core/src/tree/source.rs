//! What a tree needs of the disk, a git revision or memory.

use crate::file::ReadError;

/// Where a [`Tree`](super::Tree) gets its files. Paths are relative to the root, with `/`; the root itself is `""`.
pub trait Source: Send + Sync {
    /// The bytes of one file.
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError>;
    /// What is at that path.
    fn kind(&self, path: &str) -> Option<EntryKind>;
    /// The files at most `depth` levels below a folder, and the folders there that cannot be entered.
    fn list(&self, folder: &str, depth: usize) -> Vec<Result<String, ReadError>>;

    /// The same with the files that git ignores, unless it lists the whole root.
    fn list_with_ignored(&self, folder: &str, depth: usize) -> Vec<Result<String, ReadError>> {
        self.list(folder, depth)
    }
    /// The path with its links followed.
    fn follow(&self, path: &str) -> String {
        path.to_owned()
    }
    /// Where a link leads, as it is written in the link. `None` for what is no link.
    fn link(&self, _path: &str) -> Option<String> {
        None
    }
    /// Whether git ignores a path and does not track it. [`list`](Self::list) leaves such files out.
    fn is_ignored(&self, _path: &str) -> bool {
        false
    }
    /// Whether git ignores a path that is shown all the same, since git ignores the config too.
    fn is_private(&self, _path: &str) -> bool {
        false
    }
    /// A file's Unix permissions, where they are known.
    fn mode(&self, _path: &str) -> Option<u32> {
        None
    }
    /// Whether a file has its run bit.
    fn is_executable(&self, _path: &str) -> bool {
        false
    }
    /// The root's own path from the top of its git repository. It is empty if the root is the top, or in no repository.
    fn folder_in_repository(&self) -> String {
        String::new()
    }
}

/// What a path names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    /// A file, or a link that cannot be followed.
    File,
    /// A folder.
    Folder,
}
