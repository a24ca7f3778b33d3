//! The files that could be twins: those that a tool loads, and any other Markdown.

use std::collections::{BTreeMap, HashSet};

use rubric_core::markup::Frontmatter;
use rubric_core::{Config, Inventory, Passage, PromptFile, PromptKind, TOOLS, Tree, paths};

use super::folders;
use super::likeness::{Features, words};
use super::names::{self, Template};
use super::places::resolve_file;

/// Files of instructions for tools that the table does not know.
const OTHER_INSTRUCTIONS: [&str; 3] = [".cursorrules", ".windsurfrules", ".clinerules"];
const INSTRUCTIONS: &str = "instructions";

pub(super) struct Prompt {
    pub(super) path: String,
    /// What it is to the tool that loads it, itself or through a link.
    pub(super) loaded: Option<PromptFile>,
    /// The name in its path.
    pub(super) name: String,
    /// Its path, and those of the files like it, with the name left open.
    pub(super) shelf: Template,
    /// What its namesakes have in common with it.
    pub(super) keys: Vec<String>,
    pub(super) text: Passage,
    pub(super) wording: Features,
    pub(super) word_count: usize,
    pub(super) is_generated: bool,
}

/// A path that a tool loads, whose text is that of another file.
pub(super) struct Alias {
    pub(super) path: String,
    pub(super) target: String,
    /// Whether it is a link. If not, it holds the path of its target.
    pub(super) is_link: bool,
}

#[derive(Default)]
pub(super) struct Prompts {
    /// A primary comes before its twins.
    pub(super) all: Vec<Prompt>,
    pub(super) aliases: Vec<Alias>,
    /// Each file that a tool loads and we cannot read, with the cause.
    pub(super) unreadable: Vec<(String, String)>,
}

/// Which of two copies is taken for the source: the lesser.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    InSourceFolder,
    Loaded { tool: usize, is_marked: bool, is_in_project: bool, depth: usize, kind: PromptKind },
    Elsewhere,
}

impl Prompts {
    pub(super) fn of(tree: &Tree, config: &Config) -> Self {
        let inventory = Inventory::of(tree);
        let mut prompts = Self::default();
        let mut files: BTreeMap<String, Option<PromptFile>> = BTreeMap::new();
        for file in inventory.prompts {
            if config.excludes(&file.path) || folders::is_unkept(&file.base) || is_note(&file.path) {
                continue;
            }
            match Alias::at(&file.path, tree) {
                Some(alias) => {
                    files.entry(alias.target.clone()).or_insert(Some(file));
                    prompts.aliases.push(alias);
                }
                None => _ = files.insert(file.path.clone(), Some(file)),
            }
        }
        let loaded_names: HashSet<_> = files.values().flatten().map(|file| names::plain(&file.name)).collect();
        let dot_files = OTHER_INSTRUCTIONS.iter().flat_map(|name| tree.glob(name).files);
        for path in inventory.others.into_iter().chain(dot_files) {
            if !config.excludes(&path) && could_be_copy(&path, &loaded_names) && tree.real_path(&path) == path {
                files.entry(path).or_insert(None);
            }
        }
        for (path, loaded) in files {
            match resolve_file(&path, tree) {
                Ok(text) if loaded.is_some() || holds_prompt(&text, tree) => {
                    prompts.all.push(Prompt::new(path, loaded, text, tree));
                }
                Err(cause) if loaded.is_some() => prompts.unreadable.push((path, cause)),
                _ => {}
            }
        }
        prompts.all.sort_by_cached_key(|prompt| (prompt.is_generated, prompt.standing()));
        prompts
    }
}

impl Alias {
    fn at(path: &str, tree: &Tree) -> Option<Self> {
        let real = tree.real_path(path);
        if real != path {
            return Some(Self { path: path.to_owned(), target: real, is_link: true });
        }
        let target = tree.document(path).ok()?.prompt_path()?;
        Some(Self { path: path.to_owned(), target: tree.real_path(&target), is_link: false })
    }
}

impl Prompt {
    fn new(path: String, loaded: Option<PromptFile>, text: Passage, tree: &Tree) -> Self {
        let (shelf, name) = Template::of(&path);
        let live = text.live_text();
        let mut prompt = Self {
            name: name.to_owned(),
            keys: vec![names::plain(name)],
            wording: Features::wording(&live),
            word_count: words(&live).count(),
            is_generated: says_generated(&path, tree),
            shelf,
            loaded,
            text,
            path,
        };
        if prompt.is_instructions() {
            prompt.name = [INSTRUCTIONS, prompt.base()].join("-").trim_end_matches('-').to_owned();
            prompt.keys = vec![format!("{INSTRUCTIONS}/{}", prompt.base())];
        } else if prompt.loaded.is_some() {
            prompt.keys.extend(name_field(&prompt.path, tree).as_deref().map(names::plain));
            prompt.keys.dedup();
        }
        prompt
    }

    pub(super) fn kind(&self) -> Option<PromptKind> {
        self.loaded.as_ref().map(PromptFile::kind)
    }

    /// Whether a user can call it by its name.
    pub(super) fn is_callable(&self) -> bool {
        matches!(self.kind(), Some(PromptKind::Skill | PromptKind::Command))
    }

    pub(super) fn is_instructions(&self) -> bool {
        self.kind() == Some(PromptKind::Instructions) || OTHER_INSTRUCTIONS.contains(&&*self.path)
    }

    /// Its project, package or plugin.
    pub(super) fn base(&self) -> &str {
        self.loaded.as_ref().map_or("", |file| &file.base)
    }

    /// The tool that reads its text. That is Codex for `.claude/agents/codex-review.md`.
    pub(super) fn reader(&self) -> Option<&str> {
        let Some(file) = &self.loaded else { return folders::meant_for(self.shelf.folder()) };
        Some(names::marked_for(&self.name).unwrap_or(file.tool.id))
    }

    pub(super) fn is_namesake_of(&self, other: &Self) -> bool {
        self.keys.iter().any(|key| other.keys.contains(key))
    }

    /// Whether two tools read the two.
    pub(super) fn is_for_another_tool_than(&self, other: &Self) -> bool {
        self.reader().zip(other.reader()).is_some_and(|(own, theirs)| own != theirs)
    }

    /// Whether the two have the same job in two packages, plugins or subfolders, each of which may have its own text.
    pub(super) fn is_cousin_of(&self, other: &Self) -> bool {
        let (Some(own), Some(theirs)) = (&self.loaded, &other.loaded) else { return false };
        if self.is_instructions() && other.is_instructions() {
            return own.base != theirs.base;
        }
        // A second set beside that of the root is a packed copy of it, such as `dist/.claude/`.
        let is_packed_copy = own.base.is_empty() != theirs.base.is_empty();
        std::ptr::eq(own.home, theirs.home) && self.shelf != other.shelf && !is_packed_copy
    }

    /// Whether its name says that it is about its own tool, as `gemini-expert` in `.gemini/agents` is.
    pub(super) fn is_about_its_tool(&self) -> bool {
        self.loaded.as_ref().is_some_and(|file| names::marked_for(&self.name) == Some(file.tool.id))
    }

    fn standing(&self) -> Standing {
        let Some(file) = &self.loaded else {
            return if folders::is_source(paths::parent(&self.path)) {
                Standing::InSourceFolder
            } else {
                Standing::Elsewhere
            };
        };
        Standing::Loaded {
            is_marked: self.reader() != Some(file.tool.id),
            tool: TOOLS.iter().position(|tool| tool.id == file.tool.id).unwrap_or_default(),
            is_in_project: !file.is_in_plugin,
            depth: paths::folders_above(&file.base).count() + usize::from(!file.base.is_empty()),
            kind: file.kind(),
        }
    }
}

/// A file for people, or for one person, beside the prompts.
fn is_note(path: &str) -> bool {
    path.ends_with("/README.md") || path.ends_with(".local.md")
}

/// Most files that are not Markdown are data, so only those with the name of a prompt are read.
fn could_be_copy(path: &str, loaded_names: &HashSet<String>) -> bool {
    let (shelf, name) = Template::of(path);
    if folders::is_unkept(shelf.folder()) || folders::is_translation(shelf.folder()) {
        return false;
    }
    !is_data(path) && !path.ends_with(".txt") || loaded_names.contains(&names::plain(name))
}

fn is_data(path: &str) -> bool {
    path.ends_with(".toml") || path.ends_with(".json")
}

/// TOML or JSON with no prompt in it is read whole.
fn holds_prompt(text: &Passage, tree: &Tree) -> bool {
    let is_whole = tree.document(text.path()).is_ok_and(|document| document.body() == document.file().text());
    !is_data(text.path()) || !is_whole
}

/// Whether a comment, heading or quote near the top of a file says that a program wrote it.
fn says_generated(path: &str, tree: &Tree) -> bool {
    const SIGNS: [&str; 5] = ["do not edit", "generated by", "generated from", "auto-generated", "autogenerated"];
    let Ok(document) = tree.document(path) else { return false };
    let openings = document.file().text().lines().take(12).chain(document.body().lines().take(6));
    let mut notices = openings.filter(|line| line.trim_start().starts_with(['#', '<', '>'])).map(str::to_lowercase);
    notices.any(|line| line.contains("generated") && SIGNS.iter().any(|sign| line.contains(sign)))
}

fn name_field(path: &str, tree: &Tree) -> Option<String> {
    let file = tree.file(path).ok()?;
    let text = file.text();
    match path.rsplit('.').next()? {
        "toml" => Some(text.parse::<toml_edit::DocumentMut>().ok()?.get("name")?.as_str()?.to_owned()),
        "json" => Some(serde_json::from_str::<serde_json::Value>(text).ok()?.get("name")?.as_str()?.to_owned()),
        _ => Some(Frontmatter::read(text)?.text("name")?.to_owned()),
    }
}
