//! Reads a hook event of any agent tool.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use crate::cli::disk::native_path;

/// The keys in which the tools' editors take the path of a file.
const PATH_KEYS: [&str; 3] = ["file_path", "path", "filePath"];
/// The keys in which they take several edits or paths.
const LIST_KEYS: [&str; 2] = ["replacements", "files"];
/// A tool with one of these in its name changes no file. VS Code ignores matchers, and calls the hook for all tools.
const READING_WORDS: [&str; 6] = ["read", "view", "list", "grep", "glob", "get"];
/// The background tasks at whose end the agent is called again. A shell may run for good.
const AWAITED_TASKS: [&str; 2] = ["subagent", "workflow"];
/// The keys in which they take a patch.
const PATCH_KEYS: [&str; 3] = ["command", "input", "patch"];
const PATCH_HEADERS: [&str; 4] = ["*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: "];

#[derive(Deserialize)]
pub(super) struct Event {
    #[serde(rename = "hook_event_name")]
    pub(super) name: Option<String>,
    cwd: Option<String>,
    workspace_roots: Option<Vec<String>>,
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
    #[serde(default)]
    permission_mode: Value,
    #[serde(default)]
    background_tasks: Value,
    #[serde(default)]
    pub(super) agent_type: Value,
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
        let folder = known.find(|folder| !folder.is_empty()).map_or_else(|| ".".into(), |folder| native_path(folder));
        std::path::absolute(&folder).unwrap_or(folder)
    }

    /// The folders that are open in the tool, if it says.
    pub(super) fn workspace_roots(&self) -> Option<Vec<PathBuf>> {
        Some(self.workspace_roots.as_ref()?.iter().map(|root| native_path(root)).collect())
    }

    /// Whether the agent must be left to stop. A second block could keep it going forever, and a turn that the user
    /// ended must stay ended. An agent that plans may not edit, and one that waits for another is not done.
    pub(super) fn must_stop(&self) -> bool {
        let was_blocked = self.stop_hook_active == Some(true) || self.loop_count.is_some_and(|count| count > 0);
        let was_cut_short = matches!(self.status.as_ref().and_then(Value::as_str), Some("aborted" | "error"));
        let is_awaited =
            |task: &Value| task["status"] == "running" && AWAITED_TASKS.iter().any(|it| task["type"] == *it);
        let is_waiting = self.background_tasks.as_array().is_some_and(|tasks| tasks.iter().any(is_awaited));
        was_blocked || was_cut_short || is_waiting || self.permission_mode == "plan"
    }

    /// The absolute path of each file that the edit changed, added or deleted.
    pub(super) fn edited_files(&self) -> Vec<PathBuf> {
        let tool = self.tool_name.as_deref().unwrap_or_default();
        let action = tool.rsplit("__").next().unwrap_or(tool).to_lowercase();
        let paths = match &self.tool_input {
            _ if action.split(['_', '-']).any(|word| READING_WORDS.iter().any(|it| word.starts_with(it))) => Vec::new(),
            // Arguments that come as one string are JSON, or else a patch.
            Some(Value::String(text)) => match serde_json::from_str(text) {
                Ok(arguments) => paths_in_arguments(&arguments),
                Err(_) => paths_in_patch(text),
            },
            Some(arguments) => paths_in_arguments(arguments),
            None => Vec::new(),
        };
        let folder = self.folder();
        paths.iter().filter(|path| !path.is_empty()).map(|path| folder.join(native_path(path))).collect()
    }
}

fn paths_in_arguments(arguments: &Value) -> Vec<String> {
    // An editor that also shows files.
    if arguments["command"] == "view" {
        return Vec::new();
    }
    if let Some(path) = arguments.as_str().or_else(|| PATH_KEYS.iter().find_map(|key| arguments[key].as_str())) {
        return vec![path.to_owned()];
    }
    if let Some(edits) = LIST_KEYS.iter().find_map(|key| arguments[key].as_array()) {
        return edits.iter().flat_map(paths_in_arguments).collect();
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
