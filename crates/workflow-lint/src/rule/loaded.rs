//! What the rules of a run share. Each answer is worked out at most once.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use globset::GlobMatcher;
use ignore::gitignore::Gitignore;
use rubric_core::markup::CitableSections;
use rubric_core::{
    Directory, Finding, Inventory, Matches, Plugin, PromptFile, References, TOOLS, Tool, Tree, YamlPrompt, paths,
};
use serde_json::Value;

use super::Context;
use super::cache::Cache;
use super::dead_paths::Listing;
use crate::syntax::yaml::Node;

#[derive(Default)]
pub(crate) struct Loaded {
    /// Whether a glob also matches files that git ignores.
    pub(crate) with_ignored: bool,
    inventory: OnceLock<Inventory>,
    directory: OnceLock<Directory>,
    hook_files: OnceLock<BTreeMap<String, Owner>>,
    references: Cache<Arc<Vec<References>>>,
    citable: Cache<Option<Arc<CitableSections>>>,
    manifest: OnceLock<Result<Arc<Node>, Vec<Finding>>>,
    pub(super) matchers: Cache<Option<Arc<GlobMatcher>>>,
    pub(super) matches: Cache<Arc<Matches>>,
    /// By folder.
    pub(super) ignore_files: Cache<Option<Arc<Gitignore>>>,
    /// By folder.
    pub(super) listings: Cache<Arc<Listing>>,
    /// Every file of the project, by its name.
    pub(super) by_name: OnceLock<HashMap<String, Vec<String>>>,
}

/// Whose file it is.
#[derive(Clone)]
pub(crate) struct Owner {
    pub(crate) tool: &'static Tool,
    /// The folder of the project, package or plugin.
    pub(crate) base: String,
    pub(crate) is_plugin: bool,
}

impl<'a> Context<'a> {
    pub(crate) fn inventory(&self) -> &'a Inventory {
        self.loaded.inventory.get_or_init(|| Inventory::of(self.tree))
    }

    /// The prompts by their names.
    pub(crate) fn directory(&self) -> &'a Directory {
        self.loaded.directory.get_or_init(|| Directory::new(self.tree, self.inventory(), []))
    }

    /// What the file is to the tool that loads it, if one does. A run on a few files does not list the tree for this.
    pub(crate) fn prompt_at(&self, path: &str) -> Option<PromptFile> {
        let Some(Inventory { others, .. }) = self.loaded.inventory.get() else {
            return PromptFile::at(path, self.tree);
        };
        match self.listed_prompt(path) {
            None if others.binary_search_by(|other| other.as_str().cmp(path)).is_err() => {
                PromptFile::at(path, self.tree)
            }
            listed => listed.cloned(),
        }
    }

    /// A file that a config adds to a rule's `in` may lie in no tool's folder. It is then Claude Code's, from `base`.
    pub(crate) fn owner_of(&self, path: &str, base: &str) -> Owner {
        match self.prompt_at(path) {
            Some(prompt) => Owner { tool: prompt.tool, base: prompt.base, is_plugin: prompt.is_in_plugin },
            None => Owner { tool: &TOOLS[0], base: base.to_owned(), is_plugin: false },
        }
    }

    pub(super) fn listed_prompt(&self, path: &str) -> Option<&'a PromptFile> {
        let prompts = &self.inventory().prompts;
        prompts.get(prompts.binary_search_by(|prompt| prompt.path.as_str().cmp(path)).ok()?)
    }

    /// The folder and the `SKILL.md` of the skill that holds a file.
    pub(crate) fn skill_around<'p>(&self, path: &'p str) -> Option<(&'p str, &'a PromptFile)> {
        paths::folders_above(path)
            .find_map(|folder| Some((folder, self.listed_prompt(&paths::join(folder, "SKILL.md")?)?)))
    }

    /// The JSON files that may hold hooks, by path.
    pub(crate) fn hook_files(&self) -> &'a BTreeMap<String, Owner> {
        self.loaded.hook_files.get_or_init(|| find_hook_files(self.inventory(), self.tree))
    }

    /// Those of each prompt in a file: YAML may hold several. A file that cannot be read or parsed has none.
    pub(crate) fn references(&self, path: &str) -> Arc<Vec<References>> {
        // Most workflows have no prompt, and to parse them would take longer than all other work on them.
        let has_key = |key| self.tree.file(path).is_ok_and(|file| file.text().contains(key));
        let read = || match paths::extension(path).as_str() {
            "yml" | "yaml" if !has_key("prompt") && !has_key("instructions") => None,
            "yml" | "yaml" => Some(YamlPrompt::all_in(path, self.tree).ok()?.iter().map(References::of_yaml).collect()),
            _ => Some(vec![References::of(path, self.tree).ok()?]),
        };
        self.loaded.references.get(path, || Arc::new(read().unwrap_or_default()))
    }

    pub(crate) fn citable(&self, path: &str) -> Option<Arc<CitableSections>> {
        self.loaded.citable.get(path, || self.tree.file(path).ok().map(CitableSections::new).map(Arc::new))
    }

    /// The YAML file that declares the names which a pack's rules check against. It is read once in a run. If it has
    /// faults there is none, and they are the only findings of the run.
    pub(crate) fn manifest(&self, read: impl FnOnce() -> Result<Arc<Node>, Vec<Finding>>) -> Option<&'a Node> {
        self.loaded.manifest.get_or_init(read).as_deref().ok()
    }

    pub(crate) fn manifest_faults(&self) -> Option<&'a Vec<Finding>> {
        self.loaded.manifest.get()?.as_ref().err()
    }
}

/// The owner of a plugin's manifest or of a marketplace, which is no plugin.
pub(crate) fn manifest_at(path: &str) -> Option<Owner> {
    for tool in TOOLS {
        let Some(layout) = &tool.plugins else { continue };
        if let Some(base) = paths::without_ending(path, layout.manifest) {
            return Some(Owner { tool, base: base.to_owned(), is_plugin: true });
        }
        if let Some(base) = layout.marketplace.and_then(|ending| paths::without_ending(path, ending)) {
            return Some(Owner { tool, base: base.to_owned(), is_plugin: false });
        }
    }
    None
}

/// The strings of a value that is one, or a list of them.
pub(crate) fn strings_of(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

fn find_hook_files(inventory: &Inventory, tree: &Tree) -> BTreeMap<String, Owner> {
    let mut files = BTreeMap::new();
    for tool in TOOLS {
        for pattern in tool.hook_files {
            // Personal settings are git-ignored, so the inventory lacks them.
            let at_root = if tree.kind(paths::parent(pattern)).is_some() { tree.glob(pattern).files } else { vec![] };
            for path in inventory.others.iter().chain(&at_root) {
                if let Some(base) = base_of(path, pattern) {
                    files.insert(path.clone(), Owner { tool, base: base.to_owned(), is_plugin: false });
                }
            }
        }
    }
    for plugin in &inventory.plugins {
        for path in hook_files_of(plugin, tree) {
            files.entry(path).or_insert(Owner { tool: plugin.tool, base: plugin.folder.clone(), is_plugin: true });
        }
    }
    files
}

/// The folder from which a pattern such as `.github/hooks/*.json` matches the path.
fn base_of<'a>(path: &'a str, pattern: &str) -> Option<&'a str> {
    match pattern.split_once("/*") {
        Some((folder, ending)) => paths::without_ending(paths::parent(path.strip_suffix(ending)?), folder),
        None => paths::without_ending(path, pattern),
    }
}

fn hook_files_of(plugin: &Plugin, tree: &Tree) -> Vec<String> {
    let Some(layout) = &plugin.tool.plugins else { return Vec::new() };
    let mut files = Vec::from_iter(paths::join(&plugin.folder, layout.hook_file));
    if plugin.manifest.ends_with(layout.manifest)
        && let Ok(manifest) = tree.file(&plugin.manifest)
        && let Ok(keys) = serde_json::from_str::<Value>(manifest.text())
    {
        files.extend(strings_of(&keys["hooks"]).filter_map(|named| paths::join(&plugin.folder, named)));
        if keys["hooks"].is_object() {
            files.push(plugin.manifest.clone());
        }
    }
    files.retain(|path| path.ends_with(".json") && tree.kind(path).is_some());
    files
}
