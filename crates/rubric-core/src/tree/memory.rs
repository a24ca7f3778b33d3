//! Files held in memory.

use std::collections::BTreeMap;

use super::source::{EntryKind, Source};
use crate::file::ReadError;

pub(super) struct Memory(pub(super) BTreeMap<String, Vec<u8>>);

impl Memory {
    /// The paths below a folder, each with the part of it that follows the folder.
    fn below(&self, folder: &str) -> impl Iterator<Item = (&String, &str)> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        self.0.range(prefix.clone()..).map_while(move |(path, _)| Some((path, path.strip_prefix(&prefix)?)))
    }
}

impl Source for Memory {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.0.get(path).cloned().ok_or_else(|| ReadError::missing(path))
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        if self.0.contains_key(path) {
            return Some(EntryKind::File);
        }
        self.below(path.trim_end_matches('/')).next().map(|_| EntryKind::Folder)
    }

    fn list(&self, folder: &str, depth: usize) -> Vec<Result<String, ReadError>> {
        let near = self.below(folder).filter(|(_, rest)| rest.split('/').count() <= depth);
        near.map(|(path, _)| Ok(path.clone())).collect()
    }
}
