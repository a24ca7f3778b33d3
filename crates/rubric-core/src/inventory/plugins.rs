//! Finds plugins by their manifests and marketplaces, and the prompts in them.

use std::collections::BTreeMap;

use serde_json::Value;

use super::PromptFile;
use crate::paths;
use crate::tools::{Home, PluginLayout, PromptKind, TOOLS, Tool};
use crate::tree::Tree;

/// A folder that one tool loads as a plugin.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plugin {
    /// The tool.
    pub tool: &'static Tool,
    /// The folder. The root is empty.
    pub folder: String,
    /// The path of its manifest, or of the marketplace that lists it.
    pub manifest: String,
    /// The `name` that it is given there.
    pub name: Option<String>,
    /// Each file or folder of prompts that is named there, from the root, with the key that names it.
    named: Vec<(&'static str, String)>,
}

/// Plugins by folder, and in each folder in the order of the tools.
#[derive(Default)]
pub(super) struct Plugins(BTreeMap<String, Vec<Plugin>>);

impl Plugins {
    /// The plugins whose manifests and marketplaces are among these paths.
    pub(super) fn among<'a>(paths: impl Iterator<Item = &'a str> + Clone, tree: &Tree) -> Self {
        let mut plugins = Self::default();
        for (tool, layout) in layouts() {
            for path in paths.clone() {
                if let Some(folder) = paths::without_ending(path, layout.manifest) {
                    plugins.add(Plugin::new(tool, layout, folder, path, &read_json(path, tree)));
                }
            }
            for path in paths.clone() {
                if let Some(folder) = layout.marketplace.and_then(|ending| paths::without_ending(path, ending)) {
                    plugins.add_listed(tool, layout, folder, path, &read_json(path, tree));
                }
            }
        }
        plugins
    }

    /// The plugins that could hold a path.
    pub(super) fn above(path: &str, tree: &Tree) -> Self {
        let mut manifests = Vec::new();
        for folder in paths::folders_above(path) {
            for (_, layout) in layouts() {
                let files = [Some(layout.manifest), layout.marketplace].into_iter().flatten();
                manifests.extend(files.filter_map(|file| paths::join(folder, file)));
            }
        }
        manifests.retain(|manifest| tree.kind(manifest).is_some());
        Self::among(manifests.iter().map(String::as_str), tree)
    }

    pub(super) fn prompt_at(&self, path: &str) -> Option<PromptFile> {
        let mut around = paths::folders_above(path).filter_map(|folder| self.0.get(folder)).flatten();
        around.find_map(|plugin| plugin.prompt_at(path))
    }

    pub(super) fn into_list(self) -> Vec<Plugin> {
        self.0.into_values().flatten().collect()
    }

    fn add_listed(&mut self, tool: &'static Tool, layout: &PluginLayout, folder: &str, path: &str, list: &Value) {
        let shelf = paths::join(folder, list["metadata"]["pluginRoot"].as_str().unwrap_or_default());
        for entry in list["plugins"].as_array().into_iter().flatten() {
            // A source that is no string is in another repository.
            let Some(source) = entry["source"].as_str() else { continue };
            let start = if source.starts_with('.') { Some(folder) } else { shelf.as_deref() };
            if let Some(source) = start.and_then(|start| paths::join(start, source)) {
                self.add(Plugin::new(tool, layout, &source, path, entry));
            }
        }
    }

    fn add(&mut self, plugin: Plugin) {
        let known = self.0.entry(plugin.folder.clone()).or_default();
        match known.iter_mut().find(|known| known.tool.id == plugin.tool.id) {
            Some(same) => same.named.extend(plugin.named),
            None => known.push(plugin),
        }
    }
}

impl Plugin {
    fn new(tool: &'static Tool, layout: &PluginLayout, folder: &str, manifest: &str, keys: &Value) -> Self {
        let mut named = Vec::new();
        for home in layout.homes {
            let value = &keys[home.folder];
            let listed = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            for path in listed.iter().filter_map(Value::as_str) {
                named.extend(paths::join(folder, path).map(|path| (home.folder, path)));
            }
        }
        let name = keys["name"].as_str().map(str::to_owned);
        Self { tool, folder: folder.to_owned(), manifest: manifest.to_owned(), name, named }
    }

    fn prompt_at(&self, path: &str) -> Option<PromptFile> {
        let homes = self.tool.plugins.as_ref()?.homes;
        let (home, name) = homes.iter().find_map(|home| Some((home, self.name_in(home, path)?)))?;
        let (path, name, base) = (path.to_owned(), name.to_owned(), self.folder.clone());
        Some(PromptFile { path, tool: self.tool, home, name, base, is_in_plugin: true })
    }

    /// The name of the prompt at a path, if it lies in this home or in a place that the manifest names for it.
    fn name_in<'a>(&self, home: &Home, path: &'a str) -> Option<&'a str> {
        let (folder, name) = home.split(path)?;
        let usual = paths::join(&self.folder, home.folder)?;
        let named = self.named.iter().filter(|(key, _)| *key == home.folder).map(|(_, place)| place);
        for place in named.chain([&usual]) {
            let is_inside = folder == place || home.is_deep && paths::is_below(folder, place);
            let is_own_folder = home.kind == PromptKind::Skill && paths::parent(path) == place;
            if is_inside || is_own_folder || path == place {
                return Some(name);
            }
        }
        None
    }
}

fn layouts() -> impl Iterator<Item = (&'static Tool, &'static PluginLayout)> {
    TOOLS.iter().filter_map(|tool| Some((tool, tool.plugins.as_ref()?)))
}

/// A manifest that cannot be read still marks its folder as a plugin.
fn read_json(path: &str, tree: &Tree) -> Value {
    tree.file(path).ok().and_then(|file| serde_json::from_str(file.text()).ok()).unwrap_or_default()
}
