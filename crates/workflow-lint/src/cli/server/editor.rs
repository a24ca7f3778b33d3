//! What the editor has open.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_server::Notification;
use rubric_core::Workspace;
use serde_json::Value;

use super::protocol::path_of;
use crate::cli::args::Shared;

#[derive(Default)]
pub(super) struct Editor {
    pub(super) capabilities: Value,
    pub(super) folders: Vec<PathBuf>,
    /// By their paths as the editor spells them, which may lead through links.
    pub(super) buffers: BTreeMap<PathBuf, Buffer>,
}

pub(super) struct Buffer {
    pub(super) uri: String,
    pub(super) text: String,
}

impl Editor {
    /// `client` is what the editor sent with `initialize`.
    pub(super) fn new(client: &Value) -> Self {
        let root = client["rootUri"].as_str().and_then(path_of);
        let folders = paths_in(&client["workspaceFolders"]).chain(root).collect();
        Self { capabilities: client["capabilities"].clone(), folders, buffers: BTreeMap::new() }
    }

    /// Takes note of a message, and says whether the findings may have changed.
    pub(super) fn take(&mut self, Notification { method, params }: Notification) -> bool {
        let document = &params["textDocument"];
        let uri = document["uri"].as_str().unwrap_or_default();
        let text = match method.as_str() {
            "textDocument/didOpen" => document["text"].as_str(),
            "textDocument/didChange" => {
                params["contentChanges"].as_array().and_then(|changes| changes.last()?["text"].as_str())
            }
            "textDocument/didClose" => None,
            "textDocument/didSave" => return true,
            "workspace/didChangeWatchedFiles" => {
                return paths_in(&params["changes"]).any(|path| !path.iter().any(|part| part == ".git"));
            }
            "workspace/didChangeWorkspaceFolders" => {
                let removed: Vec<_> = paths_in(&params["event"]["removed"]).collect();
                self.folders.retain(|folder| !removed.contains(folder));
                self.folders.extend(paths_in(&params["event"]["added"]));
                return true;
            }
            _ => return false,
        };
        let Some(path) = path_of(uri) else { return false };
        match text {
            Some(text) => self.buffers.insert(path, Buffer { uri: uri.to_owned(), text: text.to_owned() }),
            None => self.buffers.remove(&path),
        };
        true
    }

    /// The roots of the open files and folders, each once.
    pub(super) fn roots(&self, shared: &Shared) -> BTreeSet<PathBuf> {
        let roots = self.buffers.keys().chain(&self.folders).filter_map(|path| self.root_of(path, shared));
        roots.filter_map(|root| root.canonicalize().ok()).collect()
    }

    /// With no repository, it is the folder that the editor opened. A stray file has none: its folder may be a whole
    /// home directory.
    pub(super) fn root_of(&self, path: &Path, shared: &Shared) -> Option<PathBuf> {
        let marked = || path.ancestors().find(|up| Workspace::is_root(up));
        let opened = || path.ancestors().find(|up| self.folders.iter().any(|folder| folder == up));
        shared.root.as_deref().or_else(marked).or_else(opened).map(Path::to_owned)
    }
}

/// The local paths in a list of objects that each have a `uri`.
fn paths_in(list: &Value) -> impl Iterator<Item = PathBuf> {
    list.as_array().into_iter().flatten().filter_map(|entry| path_of(entry["uri"].as_str()?))
}
