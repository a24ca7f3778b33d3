//! The few messages and types of the language server protocol that the server uses.

use std::path::{Path, PathBuf};

use lsp_server::{Notification, Request};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::actions::SAME;
use crate::cli::{TOOL, disk};

/// The editor sends the whole text after each change.
const FULL_SYNC: u8 = 1;
const WARNING_MESSAGE: u8 = 2;
const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// Both count from 0. A character is a unit of UTF-16.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Position {
    pub(super) line: usize,
    pub(super) character: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Range {
    pub(super) start: Position,
    pub(super) end: Position,
}

/// The answer to `initialize`.
pub(super) fn introduction() -> Value {
    json!({
        "serverInfo": { "name": TOOL, "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": FULL_SYNC, "save": true },
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "executeCommandProvider": { "commands": [SAME] },
            "definitionProvider": true,
            "renameProvider": { "prepareProvider": true },
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
        },
    })
}

/// Asks to hear of what `rubric-sync`, git and agents write, if the editor can tell.
pub(super) fn request_to_watch_files(capabilities: &Value) -> Option<Request> {
    if capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] != true {
        return None;
    }
    // A prompt may name any file, and a rule may read any.
    let watchers = [json!({ "globPattern": "**/*" })];
    let registration = json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": { "watchers": watchers } });
    Some(Request::new(1.into(), "client/registerCapability".to_owned(), json!({ "registrations": [registration] })))
}

pub(super) fn warning(message: &str) -> Notification {
    Notification::new("window/showMessage".to_owned(), json!({ "type": WARNING_MESSAGE, "message": message }))
}

/// `None` for what is no file on this machine, such as a buffer with no name.
pub(super) fn path_of(uri: &str) -> Option<PathBuf> {
    let rest = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8().ok()?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(with_host) => with_host.split_at(with_host.find('/')?),
        None => ("", &*rest),
    };
    if host.is_empty() || host.eq_ignore_ascii_case("localhost") {
        return Some(disk::native_path(path));
    }
    cfg!(windows).then(|| rest.as_ref().into())
}

pub(super) fn uri_of(path: &Path) -> String {
    let mut path = path.to_string_lossy().into_owned();
    if cfg!(windows) {
        path = path.replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "").replace('\\', "/");
        path = path.strip_prefix("//").map_or(format!("/{path}"), str::to_owned);
    }
    format!("file://{}", utf8_percent_encode(&path, ESCAPED_IN_URI))
}

impl Position {
    /// A position past the end of its line, or of the text, is at that end.
    pub(super) fn offset_in(self, text: &str) -> usize {
        let start: usize = text.split_inclusive('\n').take(self.line).map(str::len).sum();
        let mut units = 0;
        for (offset, c) in text[start..].char_indices() {
            if units >= self.character || c == '\n' {
                return start + offset;
            }
            units += c.len_utf16();
        }
        text.len()
    }
}

impl Range {
    pub(super) fn shares_a_line_with(&self, other: &Self) -> bool {
        self.start.line <= other.end.line && other.start.line <= self.end.line
    }
}
