//! The files that the agent tools load, listed and read for references at most once in a run.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rubric_core::markup::CitableSections;
use rubric_core::{Finding, Inventory, Plugin, PromptFile, References, TOOLS, Tool, Tree, paths};
use serde_json::Value;

use crate::rule::per_file::PerFile;
use crate::syntax::yaml::Node;

#[derive(Default)]
pub(crate) struct Loaded {
    inventory: OnceLock<Inventory>,
    hook_files: OnceLock<BTreeMap<String, Owner>>,
    pub(super) references: PerFile<Vec<References>>,
    pub(super) citable: PerFile<CitableSections>,
    pub(super) manifest: OnceLock<Result<Arc<Node>, Vec<Finding>>>,
}

/// Whose file it is.
#[derive(Clone)]
pub(crate) struct Owner {
    pub(crate) tool: &'static Tool,
    /// The folder of the project, package or plugin.
    pub(crate) base: String,
    pub(crate) is_plugin: bool,
}

impl Loaded {
    pub(crate) fn manifest_faults(&self) -> Option<&Vec<Finding>> {
        self.manifest.get()?.as_ref().err()
    }

    pub(crate) fn inventory(&self, tree: &Tree) -> &Inventory {
        self.inventory.get_or_init(|| Inventory::of(tree))
    }

    /// A run on a few files does not list the tree for this.
    pub(crate) fn prompt_at(&self, path: &str, tree: &Tree) -> Option<PromptFile> {
        let Some(Inventory { prompts, others, .. }) = self.inventory.get() else { return PromptFile::at(path, tree) };
        match prompts.binary_search_by(|prompt| prompt.path.as_str().cmp(path)) {
            Ok(index) => Some(prompts[index].clone()),
            Err(_) if others.binary_search_by(|other| other.as_str().cmp(path)).is_ok() => None,
            Err(_) => PromptFile::at(path, tree),
        }
    }

    /// The JSON files that may hold hooks, by path.
    pub(crate) fn hook_files(&self, tree: &Tree) -> &BTreeMap<String, Owner> {
        self.hook_files.get_or_init(|| find_hook_files(self.inventory(tree), tree))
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
