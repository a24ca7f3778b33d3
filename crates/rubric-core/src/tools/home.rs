//! A folder that a tool loads one kind of prompt from.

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
    /// The keys without which the tool does not load a file, besides the key of the prompt.
    pub needs: &'static [&'static str],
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
        }
    }
}

impl Home {
    pub(super) const fn new(kind: PromptKind, folder: &'static str, file: &'static str) -> Self {
        Self { kind, folder, file, is_deep: false, syntax: Syntax::Markdown, needs: &[] }
    }

    pub(super) const fn deep(self) -> Self {
        Self { is_deep: true, ..self }
    }

    pub(super) const fn written_in(self, syntax: Syntax) -> Self {
        Self { syntax, ..self }
    }

    pub(super) const fn needing(self, needs: &'static [&'static str]) -> Self {
        Self { needs, ..self }
    }

    /// The glob of its prompts, from the project, package or plugin.
    pub fn glob(&self) -> String {
        let slash = if self.folder.is_empty() { "" } else { "/" };
        let subfolders = if self.is_deep { "**/" } else { "" };
        format!("{}{slash}{subfolders}{}", self.folder, self.file.replace(NAME_SLOT, "*"))
    }

    /// Where a path lies in this home, at any depth of a repository.
    pub(crate) fn spot_of<'a>(&self, path: &'a str) -> Option<Spot<'a>> {
        let (mut folder, name) = self.split(path)?;
        loop {
            if let Some(base) = without_ending(folder, self.folder) {
                return Some(Spot { base, name });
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
