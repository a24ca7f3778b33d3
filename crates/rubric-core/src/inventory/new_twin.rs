//! Makes the file of a twin, with its primary's scope and limits in the keys of its own tool.

use serde_json::{Map, Value};

use super::settings::Settings;
use super::{PromptFile, Scope};
use crate::document::with_key;
use crate::file::{File, ReadError};
use crate::tools::{Home, Meaning, PromptKind, Syntax, TOOLS, Takes, Tool, all_homes, yaml_string};
use crate::tree::Tree;

/// Why a twin is not created.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum NoTwin {
    /// The twin would apply elsewhere than its primary, or have more rights.
    #[error("{tool}'s {} have no key for the primary's {lost}", kind.plural())]
    NoKey {
        /// The twin's tool.
        tool: &'static str,
        /// What the twin would be.
        kind: PromptKind,
        /// The primary's key in backticks, or its scope.
        lost: String,
    },
    /// The primary's scope and limits are not known.
    #[error("the primary's keys cannot be read: {0}")]
    Unreadable(String),
    /// The twin is not Markdown, text, TOML or JSON.
    #[error("only a Markdown, text, TOML or JSON file can be created")]
    NoPromptFile,
}

impl From<ReadError> for NoTwin {
    fn from(error: ReadError) -> Self {
        Self::Unreadable(error.to_string())
    }
}

/// The text of a new file at `twin` that holds `prompt`, which may be empty, with the scope and limits of the file
/// `primary`. `respell` gives the twin's spelling of the description.
///
/// The twin never may do more than its primary: a tool that the twin's own has no name for is left out. A file that no
/// tool loads is taken to have the keys of the first tool that uses its syntax.
pub fn new_twin(
    primary: &str,
    twin: &str,
    prompt: &str,
    respell: impl Fn(&str) -> String,
    tree: &Tree,
) -> Result<String, NoTwin> {
    let file = tree.file(primary)?;
    let frontmatter = tree.frontmatter(primary);
    if let Some(fault) = frontmatter.as_ref().and_then(|read| read.fault).filter(|fault| fault.kind.is_certain()) {
        return Err(NoTwin::Unreadable(fault.kind.cause().to_owned()));
    }
    let loaded = [primary, twin].map(|path| PromptFile::at(path, tree));
    let kind = loaded.iter().flatten().next().map_or(PromptKind::Agent, PromptFile::kind);
    let [source, target] = loaded.each_ref().map(|loaded| loaded.as_ref().map(|it| (it.tool, it.home)));
    let (tool, home) = source.or_else(|| likely_home(primary, kind)).unwrap_or((&TOOLS[0], &TOOLS[0].homes[0]));
    let source = Settings::read(&file, tool, home)?;
    let same_syntax = Some((tool, home)).filter(|_| is_markdown(twin) && is_markdown(primary));
    let (tool, home) = target.or(same_syntax).or_else(|| likely_home(twin, kind)).ok_or(NoTwin::NoPromptFile)?;

    let name = loaded[1].as_ref().map(|it| it.name.clone()).or_else(|| source.text(Meaning::Name));
    let name =
        name.unwrap_or_else(|| twin.rsplit('/').next().and_then(|it| it.split('.').next()).unwrap_or(twin).into());
    let description = source.text(Meaning::Description).map(|text| respell(&text));
    let has_same_keys = tool.id == source.tool.id && home.keys == source.home.keys && home.syntax == Syntax::Markdown;
    if has_same_keys && (frontmatter.is_some() || target.is_none()) {
        let head = frontmatter.map(|read| format!("---\n{}---\n", &file.text()[read.block.clone()]));
        return copied(&source, head.unwrap_or_default(), [Some(name), description]).map(|head| head + prompt);
    }
    let mut new = NewFile { source: &source, tool, home, keys: Map::new() };
    new.describe(name, description);
    new.keep_scope()?;
    new.keep_tools()?;
    new.keep_other_limits()?;
    Ok(new.text(prompt))
}

fn is_markdown(path: &str) -> bool {
    [".md", ".mdc", ".mdx", ".markdown", ".txt"].iter().any(|ending| path.ends_with(ending))
}

/// The first home for files of that syntax, of that kind if there is one.
fn likely_home(path: &str, kind: PromptKind) -> Option<(&'static Tool, &'static Home)> {
    let fitting = all_homes().filter(|(_, home)| match home.syntax {
        Syntax::Markdown => is_markdown(path),
        Syntax::Toml(_) => path.ends_with(".toml"),
        Syntax::Json(_) => path.ends_with(".json"),
    });
    fitting.min_by_key(|(_, home)| home.kind != kind)
}

/// The primary's frontmatter with the twin's name and description, where it has these keys.
fn copied(source: &Settings, mut head: String, values: [Option<String>; 2]) -> Result<String, NoTwin> {
    for (meaning, value) in [Meaning::Name, Meaning::Description].into_iter().zip(values) {
        if let Some((key, value)) = source.get(meaning).zip(value).filter(|(key, value)| key.text().trim() != value) {
            head = with_key(&File::new("twin.md", head), &key.name, &value)
                .map_err(|cause| NoTwin::Unreadable(cause.to_owned()))?;
        }
    }
    Ok(head)
}

struct NewFile<'a> {
    source: &'a Settings,
    tool: &'static Tool,
    home: &'static Home,
    keys: Map<String, Value>,
}

impl NewFile<'_> {
    /// Sets the key with a meaning. False if the tool has none.
    fn set(&mut self, meaning: Meaning, value: impl Into<Value>) -> bool {
        self.home.key(meaning).map(|key| self.keys.insert(key.name.to_owned(), value.into())).is_some()
    }

    fn lacks(&self, meaning: Meaning) -> NoTwin {
        let lost = match self.source.get(meaning) {
            Some(key) => format!("`{}`", key.name),
            None => format!("scope ({})", self.source.scope()),
        };
        NoTwin::NoKey { tool: self.tool.names[0], kind: self.home.kind, lost }
    }

    fn describe(&mut self, name: String, description: Option<String>) {
        let is_picked_by_it = self.home.kind == PromptKind::Rule && self.source.scope() == Scope::OnRequest;
        let needs_one = is_picked_by_it || self.home.key(Meaning::Description).is_some_and(|key| key.is_required);
        if self.home.kind != PromptKind::Command {
            self.set(Meaning::Name, name.as_str());
        }
        if let Some(description) = description.or(needs_one.then_some(name)) {
            self.set(Meaning::Description, description);
        }
    }

    fn keep_scope(&mut self) -> Result<(), NoTwin> {
        let scope = self.source.scope();
        let is_rule = self.home.kind == PromptKind::Rule;
        // Between other kinds, the config has chosen how the twin is started.
        if !is_rule && self.source.home.kind != PromptKind::Rule && !matches!(scope, Scope::Files(_)) {
            return Ok(());
        }
        let inclusion = match &scope {
            Scope::Always => "always",
            Scope::Files(_) => "fileMatch",
            Scope::OnRequest => "auto",
            Scope::Manual => "manual",
        };
        let has_inclusion = self.set(Meaning::Inclusion, inclusion);
        let is_joined = self.home.key(Meaning::Files).is_some_and(|key| matches!(key.takes, Takes::Globs { .. }));
        if let Scope::Files(globs) = &scope {
            let globs = Vec::from_iter(globs.iter().map(String::as_str));
            self.set(Meaning::Files, if is_joined { Value::from(globs.join(",")) } else { Value::from(globs) });
        }
        if !self.set(Meaning::AlwaysApply, scope == Scope::Always) && is_joined && scope == Scope::Always {
            self.set(Meaning::Files, "**");
        }
        if scope == Scope::Manual && is_rule && !has_inclusion {
            self.keys.shift_remove("description");
        }
        let written = File::new(self.home.file, self.text(""));
        let is_kept = Settings::read(&written, self.tool, self.home)?.scope() == scope;
        let is_for_users = scope == Scope::Manual && !is_rule && self.set(Meaning::UsersOnly, true);
        if is_kept || is_for_users { Ok(()) } else { Err(self.lacks(Meaning::Files)) }
    }

    fn keep_tools(&mut self) -> Result<(), NoTwin> {
        let Some(limit) = self.source.limit_on_tools() else { return Ok(()) };
        let (source, may_edit) = (self.source, self.source.may_edit());
        let (mut allowed, mut others) = (Vec::new(), Vec::new());
        for common in Tool::COMMON_TOOLS {
            let (list, own) =
                (if source.may_call(common) { &mut allowed } else { &mut others }, self.tool.name_for(common));
            if !list.contains(&own) {
                list.push(own);
            }
        }
        let switches: Map<_, _> = others.iter().map(|name| ((*name).to_owned(), Value::from(false))).collect();
        let has_switches = self.home.key(Meaning::DeniedTools).is_some_and(|key| key.takes == Takes::ToolMap);
        let is_kept = self.set(Meaning::Tools, allowed)
            || self.set(Meaning::DeniedTools, if has_switches { Value::from(switches) } else { Value::from(others) })
            || match self.home.read_only() {
                Some((meaning, value)) if !may_edit => {
                    self.set(meaning, value.parse::<bool>().map_or(Value::from(value), Value::from))
                }
                // Whoever may write and has a shell can do all that the twin can.
                _ => limit == Meaning::Tools && may_edit && source.may_call("Bash"),
            };
        if is_kept { Ok(()) } else { Err(self.lacks(limit)) }
    }

    fn keep_other_limits(&mut self) -> Result<(), NoTwin> {
        if let Some(turns) = self.source.text(Meaning::MaxTurns)
            && !turns.parse::<u64>().is_ok_and(|turns| self.set(Meaning::MaxTurns, turns))
        {
            return Err(self.lacks(Meaning::MaxTurns));
        }
        if self.source.is_on(Meaning::UsersOnly)
            && !self.set(Meaning::UsersOnly, true)
            && self.home.kind != PromptKind::Command
        {
            return Err(self.lacks(Meaning::UsersOnly));
        }
        if self.source.get(Meaning::Guard).is_some() { Err(self.lacks(Meaning::Guard)) } else { Ok(()) }
    }

    fn text(&self, prompt: &str) -> String {
        let mut keys = self.keys.clone();
        if let Syntax::Toml(key) | Syntax::Json(key) = self.home.syntax {
            keys.insert(key.to_owned(), prompt.into());
        }
        match self.home.syntax {
            Syntax::Json(_) => format!("{:#}\n", Value::from(keys)),
            Syntax::Toml(_) => keys.iter().map(|(key, value)| format!("{key} = {}\n", toml_value(value))).collect(),
            Syntax::Markdown if keys.is_empty() => prompt.to_owned(),
            Syntax::Markdown => {
                let lines: String = keys.iter().map(|(key, value)| self.yaml_line(key, value)).collect();
                format!("---\n{lines}---\n{prompt}")
            }
        }
    }

    fn yaml_line(&self, name: &str, value: &Value) -> String {
        let is_bare =
            self.home.keys.iter().any(|key| key.name == name && key.takes == Takes::Globs { is_quoted: false });
        match value {
            Value::String(text) if is_bare => format!("{name}: {text}\n"),
            Value::String(text) => format!("{name}: {}\n", yaml_string(text)),
            Value::Array(entries) => {
                let entries: Vec<_> = entries.iter().filter_map(Value::as_str).map(yaml_string).collect();
                format!("{name}: [{}]\n", entries.join(", "))
            }
            Value::Object(table) => {
                format!(
                    "{name}:\n{}",
                    String::from_iter(table.iter().map(|(key, value)| format!("  {key}: {value}\n")))
                )
            }
            _ => format!("{name}: {value}\n"),
        }
    }
}

fn toml_value(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| toml::Value::from(text).to_string())
}
