//! Whether Codex loads an agent.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use rubric_core::paths;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::de::{DeTable, DeValue};

use super::keys::respelling;
use crate::rule::findings::Findings;
use crate::rule::linted_file::LintedFile;
use crate::rule::{Checked, Context, Rule};

pub(super) const CODEX_CONFIG: &str = ".codex/config.toml";
const REQUIRED: [&str; 3] = ["name", "description", "developer_instructions"];

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct CodexAgentDropped {
    /// The values that `sandbox_mode` takes.
    sandbox_modes: Vec<String>,
    /// The texts that other keys take.
    choices: BTreeMap<String, Vec<String>>,
    /// Keys that take a table.
    table_keys: Vec<String>,
    /// Keys that take a text.
    text_keys: Vec<String>,
}

impl Rule for CodexAgentDropped {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let mut refuse = |span: Range<usize>, cause: String, remedy: String| {
            out.add(source.file().locate(span), format!("Codex drops this agent: {cause}")).help(remedy);
        };
        let table = match DeTable::parse(source.text()) {
            Ok(table) => table.into_inner(),
            Err(error) => {
                let cause = format!("it is not valid TOML ({})", error.message().trim());
                let remedy = "fix the syntax; text with backslashes or quotes is safest between `'''`";
                refuse(error.span().unwrap_or_default(), cause, remedy.to_owned());
                return Ok(());
            }
        };
        let lacks = |key: &&str| !table.contains_key(*key) && !is_declared(source.path(), context);
        for key in REQUIRED.into_iter().filter(lacks) {
            refuse(0..0, format!("it has no `{key}`"), format!("add `{key} = \"...\"` above the first table"));
        }
        for (key, value) in &table {
            if let Some((fault, remedy)) = self.fault(key.get_ref(), value.get_ref()) {
                refuse(key.span(), format!("`{}` {fault}", key.get_ref()), remedy);
            }
        }
        Ok(())
    }

    fn reads(&self) -> Vec<String> {
        vec![format!("**/{CODEX_CONFIG}")]
    }
}

/// Whether an `[agents.NAME]` table of Codex's config names the file, which then only adds settings to that table.
fn is_declared(path: &str, context: &Context) -> bool {
    let base = context.prompt_at(path).map(|prompt| prompt.base).unwrap_or_default();
    let Some(config_path) = paths::join(&base, CODEX_CONFIG) else { return false };
    let config = context.tree.file(&config_path).ok().and_then(|file| file.text().parse::<toml::Table>().ok());
    let agents = config.as_ref().and_then(|config| config.get("agents")?.as_table());
    let mut files = agents.into_iter().flatten().filter_map(|(_, agent)| agent.get("config_file")?.as_str());
    files.any(|file| paths::join(paths::parent(&config_path), file).is_some_and(|file| file == path))
}

impl CodexAgentDropped {
    fn fault(&self, key: &str, value: &DeValue) -> Option<(&'static str, String)> {
        let text = value.as_str();
        match key {
            _ if REQUIRED.contains(&key) && text.is_none_or(|text| text.trim().is_empty()) => {
                Some((if text.is_some() { "is blank" } else { "is not a string" }, "give it a text".to_owned()))
            }
            "tools" if !value.is_table() => Some((
                "cannot name tools as it does in Claude Code",
                "remove it, and limit the agent with `sandbox_mode`".to_owned(),
            )),
            "sandbox_mode" if !self.sandbox_modes.iter().any(|mode| Some(&**mode) == text) => {
                Some(("has an unknown value", format!("write one of {}", self.sandbox_modes.join(", "))))
            }
            "nickname_candidates" if !are_nicknames(value) => Some((
                "is not a list of distinct names",
                "list at least one, in ASCII letters, digits, spaces, `-` and `_`".to_owned(),
            )),
            _ if self.table_keys.iter().any(|known| known == key) && !value.is_table() => {
                Some(("is not a table", format!("write it as a `[{key}]` table, or remove it")))
            }
            _ if self.text_keys.iter().any(|known| known == key) && text.is_none() => {
                Some(("is not a string", "write its value as a text in quotes".to_owned()))
            }
            _ => {
                let (choices, text) = (self.choices.get(key)?, text?);
                if choices.iter().any(|choice| choice == text) {
                    return None;
                }
                Some(("has an unknown value", format!("write one of {}", choices.join(", "))))
            }
        }
    }
}

fn are_nicknames(value: &DeValue) -> bool {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || " -_".contains(c));
    let mut seen = HashSet::new();
    value.as_array().is_some_and(|names| {
        let mut names = names.iter().map(|name| name.get_ref().as_str().map(str::trim)).peekable();
        names.peek().is_some() && names.all(|name| name.is_some_and(|name| is_name(name) && seen.insert(name)))
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct CodexUnknownKey {
    /// The top-level keys of an agent, which may hold any key of Codex's `config.toml`.
    known_keys: Vec<String>,
    /// Every key that begins with one of these counts as known.
    known_prefixes: Vec<String>,
}

impl Rule for CodexUnknownKey {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let Ok(table) = DeTable::parse(source.text()) else { return Ok(()) };
        for (key, value) in table.get_ref() {
            let name: &str = key.get_ref();
            if self.known_keys.iter().any(|known| known == name)
                || self.known_prefixes.iter().any(|prefix| name.starts_with(prefix))
            {
                continue;
            }
            let meant = rubric_core::nearest(name, self.known_keys.iter().map(String::as_str));
            let remedy = match meant {
                Some(meant) => format!("write `{meant}`"),
                None => "move it into a comment".to_owned(),
            };
            let message =
                format!("`{name}` is not a known Codex key, and Codex drops an agent with a key it does not know");
            let hit = out.add(source.file().locate(key.span()), message).help(remedy);
            if let Some(meant) = meant.filter(|meant| !table.get_ref().contains_key(*meant))
                && let Some(fix) = respelling(source.file(), key.span(), meant)
            {
                let takes_rights_away = meant == "sandbox_mode" && value.get_ref().as_str() == Some("read-only");
                hit.fix(if takes_rights_away { fix.safe() } else { fix });
            }
            if let Some(help) = &mut hit.finding.help {
                *help += ", or if Codex accepts it, add it to `extend-known-keys` under [settings.codex-unknown-key]";
            }
        }
        Ok(())
    }
}

/// The agent's `name` and the span of that key.
pub(super) fn name(text: &str) -> Option<(String, Range<usize>)> {
    let table = DeTable::parse(text).ok()?.into_inner();
    let (key, value) = table.get_key_value("name")?;
    let name = value.get_ref().as_str()?.trim();
    (!name.is_empty()).then(|| (name.to_owned(), key.span()))
}
