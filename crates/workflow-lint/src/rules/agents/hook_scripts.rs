//! Hooks whose shell command runs a script that is not there.

use rubric_core::paths;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::hooks::Hooks;
use super::json;
use crate::rule::loaded::Owner;
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::text::file_name;

/// The keys that hold a hook's command, in any tool.
const COMMAND_KEYS: [&str; 2] = ["command", "bash"];
const KEYWORDS: [&str; 6] = ["if", "then", "else", "do", "!", "{"];
/// What a command writes to find the project's folder without a variable.
const GIT_ROOT: &str = "$(git rev-parse --show-toplevel)";

struct Script {
    path: String,
    /// Whether its path starts at the plugin's folder, and not at the project's.
    is_in_plugin: bool,
    /// The program that is given the script, unless the script runs by itself.
    runner: Option<String>,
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
        let report = |error: &_| json::report_invalid(source.path(), error, "the hooks cannot be checked", out);
        let Ok(Some(hooks)) = Hooks::read(source, context).inspect_err(report) else { return Ok(()) };
        let mut commands = Vec::new();
        collect_commands(&hooks.keys["hooks"], &mut commands);
        for script in commands.iter().flat_map(|command| self.scripts(command)) {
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
        if owner.is_plugin != script.is_in_plugin {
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

    /// The scripts that `command` runs, directly or through a runner.
    /// A script that the command first tests for is optional, and is left out.
    fn scripts(&self, command: &str) -> Vec<Script> {
        let variable = self.project_variables.first().map(|name| format!("${{{name}}}")).unwrap_or_default();
        let commands = simple_commands(&command.replace(GIT_ROOT, &variable));
        // As `Script::is_in_plugin`, for the current folder. `None` after a `cd` to any other.
        let mut current = Some(false);
        let mut scripts = Vec::new();
        for words in &commands {
            let Some(index) = words.iter().position(|word| !self.leads_to_script(word)) else { continue };
            let program = words[index].as_str();
            if program == "cd" {
                let folder = words.get(index + 1).map(|to| format!("{}/", to.trim_end_matches('/')));
                let anchored = folder.as_deref().and_then(|folder| self.anchored(folder));
                current = anchored.filter(|(_, rest)| rest.is_empty()).map(|(is_in_plugin, _)| is_in_plugin);
                continue;
            }
            let is_relative = program.contains('/') && !program.starts_with(['/', '~', '@']) && !program.contains(' ');
            let (is_in_plugin, path) = match (self.anchored(program), current) {
                (Some(anchored), _) => anchored,
                (None, Some(is_in_plugin)) if is_relative => (is_in_plugin, program),
                _ => continue,
            };
            if path.contains(['$', '*', '<', '>', '{', '%', ':', '\\', '`', ';', '(']) || is_tested(path, &commands) {
                continue;
            }
            let runner = words[..index].iter().rfind(|word| !word.starts_with('-'));
            let runner = runner.map(|word| file_name(word).to_owned());
            scripts.push(Script { path: path.to_owned(), is_in_plugin, runner });
        }
        scripts
    }

    /// For a word that starts with the variable of a folder: whether that is the plugin's, and the rest of the word.
    fn anchored<'w>(&self, word: &'w str) -> Option<(bool, &'w str)> {
        let (variable, rest) = word.strip_prefix('$')?.split_once('/')?;
        let name = variable.trim_start_matches('{').split([':', '}']).next()?;
        let is_among = |variables: &[String]| variables.iter().any(|known| known == name);
        let is_in_project = is_among(&self.project_variables);
        (is_in_project || is_among(&self.plugin_variables)).then_some((!is_in_project, rest))
    }

    fn leads_to_script(&self, word: &str) -> bool {
        word.starts_with('-')
            || word.contains('=')
            || KEYWORDS.contains(&word)
            || self.runners.iter().any(|runner| runner == file_name(word))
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

fn is_tested(path: &str, commands: &[Vec<String>]) -> bool {
    let tests = commands.iter().filter(|words| words.iter().any(|word| matches!(&**word, "[" | "[[" | "test")));
    tests.flatten().any(|word| word.ends_with(path))
}

/// The words of each simple command, without their quotes.
fn simple_commands(command: &str) -> Vec<Vec<String>> {
    let mut commands = Vec::new();
    let mut words = Vec::new();
    let mut word = String::new();
    let mut quote = None;
    let mut chars = command.chars().chain(['\n']);
    while let Some(c) = chars.next() {
        match (c, quote) {
            ('\\', None | Some('"')) => word.extend(chars.next()),
            (_, Some(open)) if c == open => quote = None,
            ('"' | '\'', None) => quote = Some(c),
            (' ' | '\t' | '\n' | ';' | '&' | '|' | '(' | ')', None) => {
                if !word.is_empty() {
                    words.push(std::mem::take(&mut word));
                }
                if !matches!(c, ' ' | '\t') {
                    commands.push(std::mem::take(&mut words));
                }
            }
            _ => word.push(c),
        }
    }
    commands
}
