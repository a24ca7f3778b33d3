//! The agent tools: where each loads its prompts from, and how it spells things.

mod home;
mod hooks;
mod keys;
mod table;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use home::Spot;
pub use home::{Home, PromptKind, Syntax};
pub use hooks::{HookAnswer, HookProtocol, HookSign};
pub use keys::{Meaning, Takes, ToolKey};
pub use table::TOOLS;

use crate::paths;

/// One agent tool. A folder that several tools read is listed under the tool that it is named for.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tool {
    /// A short name in lower case, such as `codex`.
    pub id: &'static str,
    /// What prompts call it, the full name first.
    pub names: &'static [&'static str],
    /// Its folder in a project, such as `.codex`.
    pub folder: &'static str,
    /// Where it loads prompts from, in a project or in any package of one.
    pub homes: &'static [Home],
    /// The files that hold its hooks, from the project's folder. They may be globs.
    pub hook_files: &'static [&'static str],
    /// Whether the hooks of an event stand in groups, each with a `hooks` list of its own.
    pub groups_hooks: bool,
    /// How it talks to a command that is a hook, if that is known.
    pub hooks: Option<HookProtocol>,
    /// How it packs prompts to share them, if it does.
    pub plugins: Option<PluginLayout>,
    /// What stands before the name of a skill to call it, such as `/`.
    pub skill_mark: &'static str,
    /// What stands for the arguments in a command.
    pub arguments: Option<&'static str>,
    /// Its own name for each of Claude Code's built-in tools that it calls something else.
    pub built_ins: &'static [(&'static str, &'static str)],
    /// Its GitHub action, whose input `prompt` is a prompt.
    pub action: Option<&'static str>,
    /// The YAML files at the root in which each `instructions` string is a prompt for its hosted reviewer.
    pub review_settings: &'static [&'static str],
}

/// What a plugin of one tool holds.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PluginLayout {
    /// The file that makes a folder a plugin.
    pub manifest: &'static str,
    /// The file that lists other folders as plugins.
    pub marketplace: Option<&'static str>,
    /// The file that holds its hooks, from the plugin's folder. A manifest names more under `hooks`.
    pub hook_file: &'static str,
    /// Where its prompts are, from the plugin's folder. A manifest names more under the name of each home's folder.
    pub homes: &'static [Home],
}

impl Tool {
    /// What the model can call in most tools, by Claude Code's names.
    pub(crate) const COMMON_TOOLS: [&str; 8] =
        ["Read", "Grep", "Glob", "Write", "Edit", "Bash", "WebFetch", "WebSearch"];

    /// Each name that belongs to this tool, with a name that `other` has for the same thing: the tool itself, its files
    /// and folders, the mark for arguments, and in backticks what its model can call. A name may come several times,
    /// the usual counterpart first.
    pub fn counterparts(&self, other: &Self) -> Vec<(String, String)> {
        let mut pairs = Vec::new();
        let mut add = |own: &str, theirs: &str| {
            let pair = (own.to_owned(), theirs.to_owned());
            if own != theirs && !pairs.contains(&pair) {
                pairs.push(pair);
            }
        };
        add(self.id, other.id);
        for (own, theirs) in self.names.iter().zip(other.names).chain(self.names.last().zip(other.names.last())) {
            add(own, theirs);
        }
        for own in self.names {
            other.names.iter().for_each(|theirs| add(own, theirs));
        }
        add(&format!("{}/", self.folder), &format!("{}/", other.folder));
        for own in self.homes {
            for theirs in other.homes_of(own.kind) {
                if matches!(own.kind, PromptKind::Instructions | PromptKind::Review) {
                    add(own.file, theirs.file);
                    add(&own.path_of(""), &theirs.path_of(""));
                } else {
                    add(own.folder, theirs.folder);
                    add(&format!("{}/", paths::parent(own.folder)), &format!("{}/", paths::parent(theirs.folder)));
                }
            }
        }
        if let Some((own, theirs)) = self.arguments.zip(other.arguments) {
            add(own, theirs);
        }
        for common in Self::COMMON_TOOLS {
            add(&format!("`{}`", self.name_for(common)), &format!("`{}`", other.name_for(common)));
        }
        pairs
    }

    /// Its own name for one of Claude Code's built-in tools.
    pub fn name_for<'a>(&self, common: &'a str) -> &'a str {
        self.built_ins.iter().find(|(name, _)| *name == common).map_or(common, |(_, own)| own)
    }

    /// The tool with that id.
    pub fn with_id(id: &str) -> Option<&'static Self> {
        TOOLS.iter().find(|tool| tool.id == id)
    }

    /// Its homes for one kind of prompt, the usual one first.
    pub fn homes_of(&self, kind: PromptKind) -> impl Iterator<Item = &'static Home> {
        self.homes.iter().filter(move |home| home.kind == kind)
    }
}

/// The folders that tools keep in a project, such as `.claude` and `.agents`.
pub(crate) fn tool_folders() -> BTreeSet<&'static str> {
    all_homes().filter_map(|(_, home)| home.folder.split('/').next()).filter(|folder| !folder.is_empty()).collect()
}

/// The home that a path lies in, in a project or a package. Plugins are not known from a path alone.
pub(crate) fn home_of(path: &str) -> Option<(&'static Tool, &'static Home, Spot<'_>)> {
    let fitting = all_homes().filter_map(|(tool, home)| Some((tool, home, home.spot_of(path)?)));
    // `.claude/CLAUDE.md` fits two homes, and belongs to the project above `.claude`.
    fitting.min_by_key(|(_, home, _)| Reverse(home.folder.len()))
}

pub(crate) fn all_homes() -> impl Iterator<Item = (&'static Tool, &'static Home)> {
    TOOLS.iter().flat_map(|tool| tool.homes.iter().map(move |home| (tool, home)))
}

/// The keys that may hold the prompt of a TOML or JSON file, the likeliest first.
pub(crate) fn prompt_keys(path: &str, extension: &str) -> Vec<&'static str> {
    let key = |home: &Home| match (home.syntax, extension) {
        (Syntax::Toml(key), "toml") | (Syntax::Json(key), "json") => Some(key),
        _ => None,
    };
    match home_of(path) {
        Some((_, home, _)) => Vec::from_iter(key(home)),
        None => all_homes().filter_map(|(_, home)| key(home)).collect(),
    }
}

/// A value that every loader reads back as this string.
pub(crate) fn yaml_string(value: &str) -> String {
    let is_plain = value.starts_with(char::is_alphabetic)
        && value.chars().all(|c| c.is_alphanumeric() || " .,-_/()".contains(c))
        && !value.contains("---")
        && !["true", "false", "null", "yes", "no", "on", "off"].contains(&value.to_lowercase().as_str());
    if is_plain {
        return value.to_owned();
    }
    // A JSON string is a YAML string. Claude Code ends the frontmatter at three dashes, even inside quotes.
    serde_json::Value::from(value).to_string().replace("---", r"-\u002d\u002d")
}
