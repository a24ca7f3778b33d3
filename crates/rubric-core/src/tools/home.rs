//! A folder that a tool loads one kind of prompt from.

use super::{Meaning, ToolKey};
use crate::paths::without_ending;

const NAME_SLOT: &str = "{name}";

/// What a prompt is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum PromptKind {
    /// A subagent.
    Agent,
    /// The `SKILL.md` of a skill's folder.
    Skill,
    /// A prompt that the user calls by name.
    Command,
    /// A rule that is loaded for some files, or for all.
    Rule,
    /// A folder's instructions, such as `AGENTS.md`.
    Instructions,
    /// The rubric of a hosted reviewer, such as `REVIEW.md`.
    Review,
}

/// How a file holds its prompt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// The text after the frontmatter.
    Markdown,
    /// The string under this key.
    Toml(&'static str),
    /// The string under this key.
    Json(&'static str),
}

/// A folder that a tool loads one kind of prompt from.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Home {
    /// What its prompts are for.
    pub kind: PromptKind,
    /// The folder, from the project, package or plugin. It is empty for that folder itself.
    pub folder: &'static str,
    /// The path of a prompt in the folder, such as `{name}/SKILL.md`.
    pub file: &'static str,
    /// Whether the tool also looks in subfolders.
    pub is_deep: bool,
    /// How a file holds its prompt.
    pub syntax: Syntax,
    /// The keys that the tool reads in a file.
    pub keys: &'static [ToolKey],
    /// Whether the tool puts the text of a file in the place of `@path`.
    pub expands_imports: bool,
    /// Whether the tool looks for it only at the root of a repository.
    is_at_root: bool,
}

/// Where a path lies in a home.
pub(crate) struct Spot<'a> {
    /// The folder that the home is in.
    pub(crate) base: &'a str,
    pub(crate) name: &'a str,
}

impl PromptKind {
    /// The word for several, such as `agents`.
    pub fn plural(self) -> &'static str {
        match self {
            Self::Agent => "agents",
            Self::Skill => "skills",
            Self::Command => "commands",
            Self::Rule => "rules",
            Self::Instructions => "instructions",
            Self::Review => "reviews",
        }
    }
}

impl Home {
    pub(super) const fn new(kind: PromptKind, folder: &'static str, file: &'static str) -> Self {
        let syntax = Syntax::Markdown;
        Self { kind, folder, file, is_deep: false, syntax, keys: &[], expands_imports: false, is_at_root: false }
    }

    pub(super) const fn deep(self) -> Self {
        Self { is_deep: true, ..self }
    }

    pub(super) const fn written_in(self, syntax: Syntax) -> Self {
        Self { syntax, ..self }
    }

    pub(super) const fn with(self, keys: &'static [ToolKey]) -> Self {
        Self { keys, ..self }
    }

    pub(super) const fn importing(self) -> Self {
        Self { expands_imports: true, ..self }
    }

    pub(super) const fn at_root(self) -> Self {
        Self { is_at_root: true, ..self }
    }

    /// The keys without which the tool does not load a file.
    pub fn needs(&self) -> impl Iterator<Item = &'static str> {
        self.keys.iter().filter(|key| key.is_required).map(|key| key.name)
    }

    /// The key that has a meaning here.
    pub fn key(&self, meaning: Meaning) -> Option<&'static ToolKey> {
        self.keys.iter().find(|key| key.meaning == meaning)
    }

    /// The meaning of the key that makes an agent read-only, and the value that does.
    pub(crate) fn read_only(&self) -> Option<(Meaning, &'static str)> {
        self.keys.iter().find_map(|key| match key.meaning {
            Meaning::ReadOnly(value) => Some((key.meaning, value)),
            _ => None,
        })
    }

    /// The path of the prompt with a name, from the project, package or plugin.
    pub fn path_of(&self, name: &str) -> String {
        let slash = if self.folder.is_empty() { "" } else { "/" };
        format!("{}{slash}{}", self.folder, self.file.replace(NAME_SLOT, name))
    }

    /// The glob of its prompts, from the project, package or plugin.
    pub fn glob(&self) -> String {
        self.path_of(if self.is_deep { "**/*" } else { "*" })
    }

    /// Where a path lies in this home, at any depth of a repository.
    pub(crate) fn spot_of<'a>(&self, path: &'a str) -> Option<Spot<'a>> {
        let (mut folder, name) = self.split(path)?;
        loop {
            if let Some(base) = without_ending(folder, self.folder) {
                return (base.is_empty() || !self.is_at_root).then_some(Spot { base, name });
            }
            if !self.is_deep {
                return None;
            }
            folder = folder.rsplit_once('/')?.0;
        }
    }

    /// The folder that holds a prompt of this form, and the prompt's name.
    pub(crate) fn split<'a>(&self, path: &'a str) -> Option<(&'a str, &'a str)> {
        let Some(suffix) = self.file.strip_prefix(NAME_SLOT) else {
            let folder = without_ending(path, self.file)?;
            return Some((folder, &path[path.len() - self.file.len()..]));
        };
        let stem = path.strip_suffix(suffix)?;
        let (folder, name) = stem.rsplit_once('/').unwrap_or(("", stem));
        if name.is_empty() { None } else { Some((folder, name)) }
    }
}
