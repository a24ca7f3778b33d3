//! The hooks of a file, and those that have the wrong shape.

use rubric_core::TOOLS;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{claude, json};
use crate::rule::loaded::{Owner, manifest_at};
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};

/// The hooks of one file.
pub(super) struct Hooks {
    /// The whole of a JSON file, or the `hooks` key of frontmatter.
    pub(super) keys: Value,
    /// Where they begin in the text. A permission further up may name the same script.
    pub(super) start: usize,
    pub(super) owner: Owner,
}

impl Hooks {
    pub(super) fn read(source: &LintedFile, context: &Context) -> Result<Option<Self>, serde_json::Error> {
        let text = source.text();
        if !source.path().ends_with(".json") {
            let Some(frontmatter) = context.tree.frontmatter(source.path()) else { return Ok(None) };
            let Some(field) = frontmatter.field("hooks") else { return Ok(None) };
            let (keys, owner) = (serde_json::json!({ "hooks": field.value }), context.owner_of(source.path(), ""));
            return Ok(Some(Self { keys, start: field.span.start, owner }));
        }
        let known = context.hook_files().get(source.path()).cloned();
        let owner = known.unwrap_or(Owner { tool: &TOOLS[0], base: String::new(), is_plugin: false });
        match serde_json::from_str(text) {
            Ok(keys) => Ok(Some(Self { keys, start: text.find("\"hooks\"").unwrap_or(0), owner })),
            // Gemini CLI allows comments in its settings.
            Err(_) if text.trim().is_empty() || owner.tool.id == "gemini" && text.contains("//") => Ok(None),
            Err(error) => Err(error),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct BrokenHook {
    /// Claude Code's events. Only another spelling of one of these is reported.
    events: Vec<String>,
}

impl Rule for BrokenHook {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let Ok(Some(hooks)) = Hooks::read(source, context) else { return Ok(()) };
        let is_json = source.path().ends_with(".json");
        // `agent-dropped` reports it.
        if !is_json && claude::refusal(source, context.tree).is_some() {
            return Ok(());
        }
        let mut report = |key: &str, message: &str, help: &str| {
            let (written, from) = if is_json { (format!("\"{key}\""), 0) } else { (key.to_owned(), hooks.start) };
            out.add(source.locate(json::span_of(source.text(), &written, from)), message).help(help).subject(key);
        };
        match &hooks.keys["hooks"] {
            _ if is_json && lacks_version(&hooks) => {
                let message = "this file's `version` is not the number 1, so its hooks may not load";
                report("hooks", message, "write `\"version\": 1`");
            }
            _ if !hooks.owner.tool.groups_hooks => {}
            Value::Object(events) => {
                // A manifest may hold a whole hook file under `hooks`.
                for (event, entries) in events.get("hooks").and_then(Value::as_object).unwrap_or(events) {
                    let meant = self.events.iter().find(|it| it.eq_ignore_ascii_case(&event.replace(['-', '_'], "")));
                    if let Some(meant) = meant.filter(|meant| *meant != event && hooks.owner.tool.id == "claude") {
                        let message = format!("`{event}` is not an event, so its hooks never run");
                        report(event, &message, &format!("write `{meant}`"));
                    } else if let Some((message, help)) = misshape(event, entries) {
                        report(event, &message, help);
                    }
                }
            }
            Value::Array(list) if !list.is_empty() && manifest_at(source.path()).is_none() => {
                report("hooks", "`hooks` is a list, so none of them runs", "put each hook under the name of its event");
            }
            Value::Null if let Some(event) = self.events.iter().find(|event| hooks.keys[event].is_array()) => {
                let message = format!("`{event}` is not under `hooks`, so its hooks never run");
                report(event, &message, "put the events in `\"hooks\": {...}`");
            }
            _ => {}
        }
        Ok(())
    }
}

/// What is wrong with the entries of an event, and what to do.
fn misshape(event: &str, entries: &Value) -> Option<(String, &'static str)> {
    // Gemini CLI keeps switches beside its events.
    if !event.starts_with(char::is_uppercase) {
        return None;
    }
    let shape = r#"write `[{"hooks": [{"type": "command", "command": "..."}]}]`"#;
    let Some(entries) = entries.as_array() else {
        return Some((format!("`{event}` is not a list, so its hooks do not run"), shape));
    };
    for entry in entries {
        let Some(inner) = entry["hooks"].as_array() else {
            return Some((format!("an entry of `{event}` has no `hooks` list, so it does not run"), shape));
        };
        if let Some(key) = inner.iter().find_map(lacking_key) {
            return Some((format!("a hook of `{event}` has no `{key}`, so it does not run"), shape));
        }
        if entry["matcher"].is_object() || entry["matcher"].is_array() {
            let message = format!("a `matcher` of `{event}` is not a text, so its hooks do not run");
            return Some((message, "write the tools as one text, such as \"Edit|Write\""));
        }
    }
    None
}

fn lacks_version(hooks: &Hooks) -> bool {
    hooks.owner.tool.id == "copilot" && hooks.keys["hooks"].is_object() && hooks.keys["version"] != 1
}

fn lacking_key(hook: &Value) -> Option<&'static str> {
    match hook["type"].as_str() {
        None => Some("type"),
        Some("command") if !hook["command"].is_string() => Some("command"),
        Some(_) => None,
    }
}
