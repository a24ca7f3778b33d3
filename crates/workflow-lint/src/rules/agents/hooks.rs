//! Hooks that cannot run: their script is not there, or they have the wrong shape.

use rubric_core::paths;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::refusal::tool_of;
use super::shell::{Script, Start, Words};
use super::{claude, json};
use crate::rule::loaded::{Owner, manifest_at};
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};

/// The keys that hold a hook's command, in any tool.
const COMMAND_KEYS: [&str; 2] = ["command", "bash"];

/// The hooks of one file.
struct Hooks {
    /// The whole of a JSON file, or the `hooks` key of frontmatter.
    keys: Value,
    /// Where they begin in the text. A permission further up may name the same script.
    start: usize,
    owner: Owner,
}

impl Hooks {
    fn read(source: &LintedFile, context: &Context) -> Result<Option<Self>, serde_json::Error> {
        let text = source.text();
        if !source.path().ends_with(".json") {
            let Some(frontmatter) = context.tree.frontmatter(source.path()) else { return Ok(None) };
            let Some(field) = frontmatter.field("hooks") else { return Ok(None) };
            let prompt = context.prompt_at(source.path());
            let tool = tool_of(prompt.as_ref());
            let (base, is_plugin) = prompt.map(|prompt| (prompt.base, prompt.is_in_plugin)).unwrap_or_default();
            let keys = serde_json::json!({ "hooks": field.value });
            return Ok(Some(Self { keys, start: field.span.start, owner: Owner { tool, base, is_plugin } }));
        }
        let known = context.hook_files().get(source.path()).cloned();
        let owner = known.unwrap_or(Owner { tool: tool_of(None), base: String::new(), is_plugin: false });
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
pub(super) struct MissingHookScript {
    /// Words that may stand before the script in a command.
    runners: Vec<String>,
    /// Runners that exit with 2 when their script is missing, which a tool takes for a refusal.
    blocking_runners: Vec<String>,
    /// Variables that hold the project's folder.
    project_variables: Vec<String>,
    /// Variables that hold the plugin's folder.
    plugin_variables: Vec<String>,
}

impl Rule for MissingHookScript {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let hooks = match Hooks::read(source, context) {
            Ok(Some(hooks)) => hooks,
            Ok(None) => return Ok(()),
            Err(error) => {
                json::report_invalid(source.path(), &error, "the hooks cannot be checked", out);
                return Ok(());
            }
        };
        let mut commands = Vec::new();
        collect_commands(&hooks.keys["hooks"], &mut commands);
        let words = Words { runners: &self.runners, project: &self.project_variables, plugin: &self.plugin_variables };
        for script in commands.iter().flat_map(|command| words.scripts(command)) {
            let Some(path) = self.missing(&script, source.path(), &hooks.owner, context) else { continue };
            let effect = match script.runner.filter(|runner| self.blocking_runners.contains(runner)) {
                Some(runner) => format!("`{runner}` exits with 2 and the hook blocks whatever it guards"),
                None => "the hook does nothing".to_owned(),
            };
            let span = json::span_of(source.text(), &script.path, hooks.start);
            out.add(source.locate(span), format!("a hook runs `{path}`, which does not exist, so {effect}"))
                .help(context.with_nearest(&path, "add the script, or remove the hook"))
                .looked_for_at(&path)
                .subject(path);
        }
        Ok(())
    }
}

impl MissingHookScript {
    /// Where the script should be, if it is not there.
    fn missing(&self, script: &Script, holder: &str, owner: &Owner, context: &Context) -> Option<String> {
        // A plugin's hook runs in the project of whoever installs the plugin.
        if owner.is_plugin != (script.start == Start::Plugin) {
            return None;
        }
        let path = paths::join(&owner.base, &script.path)?;
        let mut readings = vec![path.clone()];
        if !owner.is_plugin {
            // The project may be opened at any folder above a package.
            readings.extend(paths::folders_above(holder).filter_map(|folder| paths::join(folder, &script.path)));
        }
        let is_there = readings.iter().any(|path| context.exists(path));
        if is_there || context.is_ignored(&path) { None } else { Some(path) }
    }
}

/// The parsers bound the depth of `hooks`.
fn collect_commands(hooks: &Value, commands: &mut Vec<String>) {
    match hooks {
        Value::Array(items) => items.iter().for_each(|item| collect_commands(item, commands)),
        Value::Object(hook) => {
            let Some(command) = COMMAND_KEYS.iter().find_map(|key| hook.get(*key)?.as_str()) else {
                return hook.values().for_each(|inner| collect_commands(inner, commands));
            };
            match (hook.get("args"), hook.get("cwd").and_then(Value::as_str)) {
                (Some(Value::Array(args)), _) => {
                    let words = [command].into_iter().chain(args.iter().filter_map(Value::as_str));
                    commands.push(words.map(|word| format!("'{word}' ")).collect());
                }
                (_, Some(folder)) if folder != "." => commands.push(format!("cd '{folder}'; {command}")),
                _ => commands.push(command.to_owned()),
            }
        }
        _ => {}
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct BrokenHook {
    /// Claude Code's events. Only another spelling of one of these is reported.
    events: Vec<String>,
}

/// What is wrong, under which key, and what to do.
struct Misshape {
    key: String,
    message: String,
    help: String,
}

impl Rule for BrokenHook {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let Ok(Some(hooks)) = Hooks::read(source, context) else { return Ok(()) };
        let is_json = source.path().ends_with(".json");
        // `agent-dropped` reports it.
        if !is_json && claude::refusal(source, context.tree).is_some() {
            return Ok(());
        }
        let misshapes = match &hooks.keys["hooks"] {
            _ if is_json && lacks_version(&hooks) => {
                vec![Misshape::new(
                    "hooks",
                    "this file's `version` is not the number 1, so its hooks may not load",
                    "write `\"version\": 1`",
                )]
            }
            _ if !hooks.owner.tool.groups_hooks => Vec::new(),
            Value::Object(events) => {
                // A manifest may hold a whole hook file under `hooks`.
                let events = events.get("hooks").and_then(Value::as_object).unwrap_or(events);
                events.iter().filter_map(|(event, entries)| self.misshape(event, entries, &hooks.owner)).collect()
            }
            Value::Array(list) if !list.is_empty() && manifest_at(source.path()).is_none() => {
                vec![Misshape::new(
                    "hooks",
                    "`hooks` is a list, so none of them runs",
                    "put each hook under the name of its event",
                )]
            }
            Value::Null => Vec::from_iter(self.event_outside_hooks(&hooks.keys)),
            _ => Vec::new(),
        };
        for Misshape { key, message, help } in misshapes {
            let span = if is_json {
                json::span_of_string(source.text(), &key, 0)
            } else {
                json::span_of(source.text(), &key, hooks.start)
            };
            out.add(source.locate(span), message).help(help).subject(key);
        }
        Ok(())
    }
}

impl BrokenHook {
    fn misshape(&self, event: &str, entries: &Value, owner: &Owner) -> Option<Misshape> {
        let meant = self.events.iter().find(|known| known.eq_ignore_ascii_case(&event.replace(['-', '_'], "")));
        if let Some(meant) = meant.filter(|meant| *meant != event && owner.tool.id == "claude") {
            let message = format!("`{event}` is not an event, so its hooks never run");
            return Some(Misshape::new(event, message, format!("write `{meant}`")));
        }
        // Gemini CLI keeps switches beside its events.
        if !event.starts_with(char::is_uppercase) {
            return None;
        }
        let shape = r#"write `[{"hooks": [{"type": "command", "command": "..."}]}]`"#;
        let Some(entries) = entries.as_array() else {
            return Some(Misshape::new(event, format!("`{event}` is not a list, so its hooks do not run"), shape));
        };
        for entry in entries {
            let Some(inner) = entry["hooks"].as_array() else {
                let message = format!("an entry of `{event}` has no `hooks` list, so it does not run");
                return Some(Misshape::new(event, message, shape));
            };
            if let Some(key) = inner.iter().find_map(lacking_key) {
                return Some(Misshape::new(
                    event,
                    format!("a hook of `{event}` has no `{key}`, so it does not run"),
                    shape,
                ));
            }
            if entry["matcher"].is_object() || entry["matcher"].is_array() {
                let message = format!("a `matcher` of `{event}` is not a text, so its hooks do not run");
                return Some(Misshape::new(event, message, "write the tools as one text, such as \"Edit|Write\""));
            }
        }
        None
    }

    fn event_outside_hooks(&self, keys: &Value) -> Option<Misshape> {
        let event = self.events.iter().find(|event| keys[event].is_array())?;
        let message = format!("`{event}` is not under `hooks`, so its hooks never run");
        Some(Misshape::new(event, message, "put the events in `\"hooks\": {...}`"))
    }
}

impl Misshape {
    fn new(key: &str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { key: key.to_owned(), message: message.into(), help: help.into() }
    }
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
