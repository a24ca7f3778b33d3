//! Plugin manifests and marketplaces that cannot be read, or that name something that is gone.

use std::collections::HashSet;

use rubric_core::{Location, is_note, paths};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::json;
use crate::rule::loaded::{Owner, manifest_at, strings_of};
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct BrokenPlugin {
    /// The keys of a manifest that name files or folders of the plugin.
    path_keys: Vec<String>,
}

/// One manifest or marketplace under check.
struct Manifest<'a> {
    source: &'a LintedFile,
    owner: Owner,
    path_keys: &'a [String],
    context: &'a Context<'a>,
}

impl Rule for BrokenPlugin {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let Some(owner) = manifest_at(source.path()) else { return Ok(()) };
        let effect = format!("{} cannot load it", owner.tool.names[0]);
        let read = serde_json::from_str::<Value>(source.text());
        let Ok(keys) = read.inspect_err(|error| json::report_invalid(source.path(), error, &effect, out)) else {
            return Ok(());
        };
        if !keys["name"].is_string() {
            out.add(source.locate(0..0), format!("{effect}, because it has no `name`")).help("add one");
        }
        let manifest = Manifest { source, owner, path_keys: &self.path_keys, context };
        if manifest.owner.is_plugin {
            manifest.check_paths(&keys, &manifest.owner.base, 0, out);
            manifest.report_hidden(&keys, out);
        } else {
            manifest.check_entries(&keys, out);
        }
        Ok(())
    }

    fn reads(&self) -> Vec<String> {
        vec!["claude:agents".to_owned(), "claude:commands".to_owned()]
    }
}

impl Manifest<'_> {
    /// In Claude Code, `agents` and `commands` take the place of the folder with that name. `skills` adds to its folder.
    fn report_hidden(&self, keys: &Value, out: &mut Findings) {
        let Self { owner, context, .. } = self;
        for key in ["agents", "commands"].into_iter().filter(|_| owner.tool.id == "claude") {
            let named: Vec<_> = strings_of(&keys[key]).filter_map(|path| paths::join(&owner.base, path)).collect();
            let Some(folder) = paths::join(&owner.base, key).filter(|_| !named.is_empty()) else { continue };
            let is_named = |path: &str| named.iter().any(|place| path == place || paths::is_below(path, place));
            let prompts = context.inventory().prompts.iter().map(|prompt| prompt.path.as_str());
            let hidden: Vec<_> = prompts
                .filter(|it| paths::parent(it) == folder && !is_named(it) && !is_note(it, context.tree))
                .collect();
            let Some(first) = hidden.first() else { continue };
            let more = if hidden.len() > 1 { format!(" and {} more", hidden.len() - 1) } else { String::new() };
            let message = format!("`{key}` takes the place of {folder}/, so Claude Code does not load {first}{more}");
            let hit = out.add(self.locate(key, 0), message).help(format!("list each file, or remove `{key}`"));
            hidden.iter().fold(hit.subject(key), |hit, path| hit.related(Location::new(*path, 1), "not loaded"));
        }
    }

    fn check_entries(&self, keys: &Value, out: &mut Findings) {
        let (text, base) = (self.source.text(), &self.owner.base);
        let shelf = paths::join(base, keys["metadata"]["pluginRoot"].as_str().unwrap_or_default());
        let mut names = HashSet::new();
        let mut after_name = json::span_of_string(text, "plugins", 0).end;
        for entry in keys["plugins"].as_array().into_iter().flatten() {
            let (name, from) = (entry["name"].as_str().unwrap_or_default(), after_name);
            after_name = json::span_of_string(text, name, from).end;
            if !name.is_empty() && !names.insert(name) {
                let message = format!("two plugins are named `{name}`, so only one can be installed");
                out.add(self.locate(name, from), message).help("rename one, or remove it");
            }
            // A source that is no string, or a URL, is in another repository.
            let Some(source) = entry["source"].as_str().filter(|source| !source.contains(':')) else { continue };
            let effect = format!("the plugin `{name}` cannot be installed");
            let is_bare_name = !source.contains('/') && keys["metadata"]["pluginRoot"].is_string();
            if self.owner.tool.id == "claude" && !source.starts_with('.') && !is_bare_name {
                let message = format!("{effect}: its `source` must begin with `./`");
                out.add(self.locate(source, from), message).help(format!("write `./{source}`"));
            }
            let folders: Vec<_> = [base].into_iter().chain(&shelf).filter_map(|it| paths::join(it, source)).collect();
            if let Some(folder) = folders.iter().find(|folder| folder.is_empty() || self.context.exists(folder)) {
                self.check_paths(entry, folder, from, out);
            } else if let Some(folder) = folders.first() {
                self.report_gone(folder, self.locate(source, from), &effect, out);
            }
        }
    }

    /// `keys` describe the plugin in `folder`, and stand after the offset `from`.
    fn check_paths(&self, keys: &Value, folder: &str, from: usize, out: &mut Findings) {
        let is_for_claude = self.owner.tool.id == "claude";
        for key in self.path_keys {
            for written in strings_of(&keys[key]).filter(|path| !path.contains(['*', '$', ':'])) {
                let Some(path) = paths::join(folder, written) else { continue };
                // Generators name the usual folder whether or not it is there. Only Claude Code is known to mind.
                if !is_for_claude && paths::join(folder, key).as_ref() == Some(&path) {
                    continue;
                }
                if !path.is_empty() && !self.context.exists(&path) {
                    self.report_gone(&path, self.locate(written, from), &format!("`{key}` loads nothing from it"), out);
                } else if is_for_claude && !written.starts_with('.') {
                    let message = format!("a path under `{key}` must begin with `./`");
                    out.add(self.locate(written, from), message).help(format!("write `./{written}`"));
                }
            }
        }
    }

    fn report_gone(&self, path: &str, location: Location, effect: &str, out: &mut Findings) {
        if !self.context.is_ignored(path) {
            let hit = out.add(location, format!("{path} does not exist, so {effect}"));
            hit.help("correct the path, or remove it").looked_for_at(path).subject(path);
        }
    }

    fn locate(&self, string: &str, from: usize) -> Location {
        self.source.locate(json::span_of_string(self.source.text(), string, from))
    }
}
