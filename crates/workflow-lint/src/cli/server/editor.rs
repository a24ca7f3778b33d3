//! What the editor has open.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_server::Notification;
use rubric_core::Workspace;
use serde_json::Value;

use super::protocol::path_of;
use crate::cli::args::Shared;

pub(super) struct Editor {
    folders: Vec<PathBuf>,
    /// By their paths as the editor spells them, which may lead through links.
    buffers: BTreeMap<PathBuf, Buffer>,
}

pub(super) struct Buffer {
    pub(super) uri: String,
    pub(super) text: String,
}

impl Editor {
    /// `client` is what the editor sent with `initialize`.
    pub(super) fn new(client: &Value) -> Self {
        let listed = client["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        let folders = listed.chain([&client["rootUri"]]).filter_map(|uri| path_of(uri.as_str()?)).collect();
        Self { folders, buffers: BTreeMap::new() }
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
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => return true,
            _ => return false,
        };
        let Some(path) = path_of(uri) else { return false };
        match text {
            Some(text) => self.buffers.insert(path, Buffer { uri: uri.to_owned(), text: text.to_owned() }),
            None => self.buffers.remove(&path),
        };
        true
    }

    pub(super) fn buffers(&self) -> &BTreeMap<PathBuf, Buffer> {
        &self.buffers
    }

    pub(super) fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    /// The roots of the open files and folders, each once.
    pub(super) fn roots(&self, shared: &Shared) -> BTreeSet<PathBuf> {
        let roots = self.buffers.keys().chain(&self.folders).filter_map(|path| root_of(path, shared));
        roots.filter_map(|root| root.canonicalize().ok()).collect()
    }
}

/// A file outside any repository has none: its folder may be a whole home directory.
pub(super) fn root_of(path: &Path, shared: &Shared) -> Option<PathBuf> {
    shared.root.as_deref().or_else(|| path.ancestors().find(|up| Workspace::is_root(up))).map(Path::to_owned)
}
