//! Reads a hook event of any agent tool.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

/// The keys in which the tools' editors take the path of a file.
const PATH_KEYS: [&str; 3] = ["file_path", "path", "filePath"];
/// The keys in which they take a patch.
const PATCH_KEYS: [&str; 3] = ["command", "input", "patch"];
const PATCH_HEADERS: [&str; 4] = ["*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: "];

#[derive(Deserialize)]
pub(super) struct Event {
    #[serde(rename = "hook_event_name")]
    pub(super) name: Option<String>,
    cwd: Option<PathBuf>,
    pub(super) workspace_roots: Option<Vec<PathBuf>>,
    #[serde(alias = "toolName")]
    pub(super) tool_name: Option<String>,
    #[serde(alias = "toolArgs")]
    tool_input: Option<Value>,
    #[serde(rename = "toolResult")]
    tool_result: Option<Value>,
    #[serde(rename = "stopReason")]
    stop_reason: Option<Value>,
    #[serde(alias = "stopHookActive")]
    stop_hook_active: Option<bool>,
    loop_count: Option<u64>,
    status: Option<Value>,
}

/// When the hook is called.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moment {
    AfterEdit,
    Stop,
}

impl Event {
    pub(super) fn parse(text: &str) -> Result<Self, serde_json::Error> {
        serde_json::from_str(text.trim_start_matches('\u{feff}'))
    }

    /// The moment of an event that has no name, by the keys that it has.
    pub(super) fn moment_by_keys(&self) -> Option<Moment> {
        match (&self.tool_result, &self.stop_reason) {
            (Some(_), _) => Some(Moment::AfterEdit),
            (None, Some(_)) => Some(Moment::Stop),
            (None, None) => None,
        }
    }

    /// The folder that the agent is in.
    pub(super) fn folder(&self) -> PathBuf {
        let mut known = self.cwd.iter().chain(self.workspace_roots.iter().flatten());
        let folder = known.find(|folder| !folder.as_os_str().is_empty()).cloned().unwrap_or_else(|| ".".into());
        std::path::absolute(&folder).unwrap_or(folder)
    }

    /// Whether the agent must be left to stop: a second block could keep it going forever, and a turn that the user
    /// ended must stay ended.
    pub(super) fn must_stop(&self) -> bool {
        let was_blocked = self.stop_hook_active == Some(true) || self.loop_count.is_some_and(|count| count > 0);
        let was_cut_short = matches!(self.status.as_ref().and_then(Value::as_str), Some("aborted" | "error"));
        was_blocked || was_cut_short
    }

    /// The absolute path of each file that the edit changed, added or deleted.
    pub(super) fn edited_files(&self) -> Vec<PathBuf> {
        let paths = match &self.tool_input {
            // Arguments that come as one string are JSON, or else a patch.
            Some(Value::String(text)) => match serde_json::from_str(text) {
                Ok(arguments) => paths_in_arguments(&arguments),
                Err(_) => paths_in_patch(text),
            },
            Some(arguments) => paths_in_arguments(arguments),
            None => Vec::new(),
        };
        let folder = self.folder();
        paths.iter().filter(|path| !path.is_empty()).map(|path| folder.join(path)).collect()
    }
}

fn paths_in_arguments(arguments: &Value) -> Vec<String> {
    if let Some(path) = PATH_KEYS.iter().find_map(|key| arguments[key].as_str()) {
        return vec![path.to_owned()];
    }
    PATCH_KEYS.iter().filter_map(|key| arguments[key].as_str()).flat_map(paths_in_patch).collect()
}

fn paths_in_patch(patch: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for line in patch.lines() {
        if let Some(path) = PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header)) {
            paths.push(path.trim().to_owned());
        }
    }
    paths
}
