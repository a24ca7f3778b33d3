//! Hook commands whose script is not there.

use rubric_core::markup::Frontmatter;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::dead_paths::DeadPaths;
use super::{lookup, shell};
use crate::rule::findings::Findings;
use crate::rule::linted_file::LintedFile;
use crate::rule::{Checked, Context, Rule};
use rubric_core::{Location, paths};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct MissingHookScript {
    /// Words that may stand before the script in a command.
    runners: Vec<String>,
    #[serde(skip)]
    dead_paths: DeadPaths,
}

impl Rule for MissingHookScript {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let text = source.text();
        let mut commands = Vec::new();
        if source.path().ends_with(".json") {
            match serde_json::from_str::<Value>(text) {
                Ok(settings) => collect_commands(&settings["hooks"], &mut commands),
                Err(_) if text.trim().is_empty() => {}
                Err(error) => {
                    let message = format!("the hooks cannot be checked, because this is not valid JSON: {error}");
                    out.add(Location::new(source.path(), error.line().max(1)), message)
                        .help("fix the syntax; JSON has no comments or trailing commas");
                }
            }
        } else if let Some(hooks) = Frontmatter::read(text).as_ref().and_then(|read| read.field("hooks")) {
            collect_commands(&hooks.value, &mut commands);
        }

        for script in commands.iter().flat_map(|command| shell::scripts(command, &self.runners)) {
            let Some(path) = paths::join("", &script) else { continue };
            let beside = paths::join(paths::parent(source.path()), &script);
            if [Some(&path), beside.as_ref()].into_iter().flatten().any(|path| lookup::exists(context.tree, path))
                || self.dead_paths.is_ignored(context.tree, &path)
            {
                continue;
            }
            // A permission such as `Bash(./check.sh)` may name the script further up.
            let hooks = text.find("\"hooks\"").unwrap_or(0);
            let span = text[hooks..].find(&script).map_or(0..0, |at| hooks + at..hooks + at + script.len());
            out.add(
                source.file().locate(span),
                format!("a hook runs `{path}`, which does not exist, so the hook does nothing"),
            )
            .help(self.dead_paths.help(context.tree, &path, "add the script, or remove the hook"))
            .looked_for_at(&path)
            .subject(path);
        }
        Ok(())
    }
}

/// The parsers bound the depth of `hooks`.
fn collect_commands(hooks: &Value, commands: &mut Vec<String>) {
    match hooks {
        Value::Array(items) => items.iter().for_each(|item| collect_commands(item, commands)),
        Value::Object(hook) => match (hook.get("command").and_then(Value::as_str), hook.get("args")) {
            (Some(program), Some(Value::Array(args))) => {
                let words = [program].into_iter().chain(args.iter().filter_map(Value::as_str));
                commands.push(words.map(|word| format!("'{word}' ")).collect());
            }
            (Some(command), _) => commands.push(command.to_owned()),
            (None, _) => hook.values().for_each(|inner| collect_commands(inner, commands)),
        },
        _ => {}
    }
}
