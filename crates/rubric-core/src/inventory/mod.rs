//! The prompts of a tree that some tool loads, in the project, its packages and its plugins.

mod new_twin;
mod plugins;
mod prompt;
mod scope;
mod settings;

use std::collections::BTreeSet;

pub use new_twin::{NoTwin, new_twin};
pub use plugins::Plugin;
use plugins::Plugins;
pub use prompt::is_note;
pub use scope::Scope;

use crate::finding::Finding;
use crate::paths;
use crate::tools::{Home, PromptKind, Syntax, TOOLS, Tool, home_of, tool_folders};
use crate::tree::Tree;

/// Scripts that give prompts to the agents which they start.
const WORKFLOWS: &str = ".claude/workflows/*.js";

/// Every prompt and plugin of a tree. It is found from paths and manifests; no prompt is read.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Inventory {
    /// The files that a tool loads, sorted by path.
    pub prompts: Vec<PromptFile>,
    /// The plugins, sorted by folder.
    pub plugins: Vec<Plugin>,
    /// The other Markdown, text, TOML and JSON files, sorted by path.
    pub others: Vec<String>,
    /// The folders that could hold a prompt, but loop, leave the root or cannot be listed.
    pub unreadable: Vec<Finding>,
}

/// A file that a tool loads.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct PromptFile {
    /// From the root.
    pub path: String,
    /// The tool that loads it. Of several, it is the first in the table.
    pub tool: &'static Tool,
    /// Its kind, its syntax and the keys that it needs.
    pub home: &'static Home,
    /// The name in its path: `review` for `review.agent.md` and `review/SKILL.md`, the file's name for instructions.
    pub name: String,
    /// The project, package or plugin that it belongs to. The root is empty.
    pub base: String,
    /// Whether `base` is a plugin.
    pub is_in_plugin: bool,
}

impl Inventory {
    /// Lists a tree. Linked folders count only in the tools' folders at the root.
    pub fn of(tree: &Tree) -> Self {
        let mut lists = vec![tree.glob("**/*.{md,mdc,txt,toml,json}")];
        for home in TOOLS.iter().flat_map(|tool| tool.homes) {
            if home.folder.is_empty() {
                lists.push(tree.glob(home.file));
            } else if tree.kind(home.folder).is_some() {
                lists.push(tree.glob(&home.glob()));
            }
        }
        let mut inventory = Self::default();
        let mut paths = BTreeSet::new();
        for list in lists {
            paths.extend(list.files);
            inventory.unreadable.extend(list.unreadable);
        }
        let plugins = Plugins::among(paths.iter().map(String::as_str), tree);
        for path in paths {
            match PromptFile::among(&path, &plugins) {
                Some(prompt) => inventory.prompts.push(prompt),
                None => inventory.others.push(path),
            }
        }
        inventory.plugins = plugins.into_list();
        inventory
    }

    /// Each file whose text an agent may be given: the prompts, the files that hold their text, and the Markdown in
    /// a tool's folder, in a skill's, or at the root.
    pub(crate) fn prompt_texts(&self, tree: &Tree) -> BTreeSet<String> {
        let mut texts = BTreeSet::new();
        let mut skill_folders = BTreeSet::new();
        let tool_folders = tool_folders();
        for prompt in &self.prompts {
            texts.insert(prompt.path.clone());
            if matches!(prompt.home.syntax, Syntax::Json(_)) {
                texts.extend(tree.document(&prompt.path).ok().and_then(|document| document.prompt_path()));
            }
            if prompt.kind() == PromptKind::Skill {
                skill_folders.insert(paths::parent(&prompt.path));
            }
        }
        for path in self.others.iter().filter(|path| path.ends_with(".md")) {
            let is_in_skill = paths::folders_above(path).any(|folder| skill_folders.contains(folder));
            if is_in_skill || !path.contains('/') || path.split('/').any(|part| tool_folders.contains(part)) {
                texts.insert(path.clone());
            }
        }
        // These walks also reach what lies behind a link.
        for folder in tool_folders {
            texts.extend(tree.glob(&format!("{folder}/**/*.md")).files);
        }
        texts.extend(tree.glob(WORKFLOWS).files);
        texts
    }
}

impl PromptFile {
    /// What a file at this path is to its tool, whether or not it exists. It lists no folder.
    pub fn at(path: &str, tree: &Tree) -> Option<Self> {
        Self::among(path, &Plugins::above(path, tree))
    }

    /// What it is for.
    pub fn kind(&self) -> PromptKind {
        self.home.kind
    }

    fn among(path: &str, plugins: &Plugins) -> Option<Self> {
        let Some((tool, home, spot)) = home_of(path) else { return plugins.prompt_at(path) };
        let (name, base) = (spot.name.to_owned(), spot.base.to_owned());
        Some(Self { path: path.to_owned(), tool, home, name, base, is_in_plugin: false })
    }
}
