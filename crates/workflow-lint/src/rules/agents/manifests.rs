//! Plugin manifests and marketplaces that cannot be read, or that name something that is gone.

use std::collections::HashSet;

use rubric_core::{Location, Span, is_note, paths};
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
    context: &'a Context<'a>,
}

impl Rule for BrokenPlugin {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let Some(owner) = manifest_at(source.path()) else { return Ok(()) };
        let manifest = Manifest { source, owner, context };
        let effect = format!("{} cannot load it", manifest.owner.tool.names[0]);
        let keys: Value = match serde_json::from_str(source.text()) {
            Ok(keys) => keys,
            Err(error) => {
                json::report_invalid(source.path(), &error, &effect, out);
                return Ok(());
            }
        };
        if !keys["name"].is_string() {
            out.add(source.locate(0..0), format!("{effect}, because it has no `name`")).help("add one");
        }
        if manifest.owner.is_plugin {
            self.check_paths(&keys, &manifest.owner.base, 0, &manifest, out);
            report_hidden(&keys, &manifest, out);
        } else {
            self.check_entries(&keys, &manifest, out);
        }
        Ok(())
    }

    fn reads(&self) -> Vec<String> {
        vec!["claude:agents".to_owned(), "claude:commands".to_owned()]
    }
}

/// In Claude Code, `agents` and `commands` take the place of the folder with that name. `skills` adds to its folder.
fn report_hidden(keys: &Value, Manifest { source, owner, context }: &Manifest, out: &mut Findings) {
    for key in ["agents", "commands"].into_iter().filter(|_| owner.tool.id == "claude") {
        let named: Vec<_> = strings_of(&keys[key]).filter_map(|path| paths::join(&owner.base, path)).collect();
        let Some(folder) = paths::join(&owner.base, key).filter(|_| !named.is_empty()) else { continue };
        let is_named = |path: &str| named.iter().any(|place| path == place || paths::is_below(path, place));
        let prompts = context.inventory().prompts.iter().map(|prompt| prompt.path.as_str());
        let hidden: Vec<_> =
            prompts.filter(|it| paths::parent(it) == folder && !is_named(it) && !is_note(it, context.tree)).collect();
        let Some(first) = hidden.first() else { continue };
        let more = if hidden.len() > 1 { format!(" and {} more", hidden.len() - 1) } else { String::new() };
        let location = source.locate(json::span_of_string(source.text(), key, 0));
        let hit = out
            .add(location, format!("`{key}` takes the place of {folder}/, so Claude Code does not load {first}{more}"));
        hit.help(format!("list each file, or remove `{key}`")).subject(key);
        hidden.iter().fold(hit, |hit, path| hit.related(Location::new(*path, 1), "not loaded"));
    }
}

impl BrokenPlugin {
    fn check_entries(&self, keys: &Value, manifest: &Manifest, out: &mut Findings) {
        let text = manifest.source.text();
        let shelf = paths::join(&manifest.owner.base, keys["metadata"]["pluginRoot"].as_str().unwrap_or_default());
        let mut names = HashSet::new();
        let mut from = json::span_of_string(text, "plugins", 0).end;
        for entry in keys["plugins"].as_array().into_iter().flatten() {
            let name = entry["name"].as_str().unwrap_or_default();
            let name_span = json::span_of_string(text, name, from);
            let entry_start = from;
            from = name_span.end;
            if !name.is_empty() && !names.insert(name) {
                let message = format!("two plugins are named `{name}`, so only one can be installed");
                out.add(manifest.source.locate(name_span), message).help("rename one, or remove it");
            }
            // A source that is no string, or a URL, is in another repository.
            let Some(source) = entry["source"].as_str().filter(|source| !source.contains(':')) else { continue };
            let is_bare_name = !source.contains('/') && keys["metadata"]["pluginRoot"].is_string();
            if manifest.owner.tool.id == "claude" && !source.starts_with('.') && !is_bare_name {
                let location = manifest.source.locate(json::span_of_string(text, source, entry_start));
                out.add(
                    location,
                    format!("the plugin `{name}` cannot be installed: its `source` must begin with `./`"),
                )
                .help(format!("write `./{source}`"));
            }
            let starts = [Some(&manifest.owner.base), shelf.as_ref()];
            let folders: Vec<_> = starts.into_iter().flatten().filter_map(|start| paths::join(start, source)).collect();
            match folders.iter().find(|folder| folder.is_empty() || manifest.context.exists(folder)) {
                Some(folder) => self.check_paths(entry, folder, entry_start, manifest, out),
                None => {
                    let Some(folder) = folders.first() else { continue };
                    let span = json::span_of_string(text, source, entry_start);
                    self.report_gone(folder, span, &format!("the plugin `{name}` cannot be installed"), manifest, out);
                }
            }
        }
    }

    /// `keys` describe the plugin in `folder`, and stand after the offset `from`.
    fn check_paths(&self, keys: &Value, folder: &str, from: usize, manifest: &Manifest, out: &mut Findings) {
        for key in &self.path_keys {
            for written in strings_of(&keys[key]).filter(|path| !path.contains(['*', '$', ':'])) {
                let Some(path) = paths::join(folder, written) else { continue };
                let span = json::span_of_string(manifest.source.text(), written, from);
                // Generators name the usual folder whether or not it is there. Only Claude Code is known to mind.
                if manifest.owner.tool.id != "claude" && paths::join(folder, key).as_ref() == Some(&path) {
                    continue;
                }
                if !path.is_empty() && !manifest.context.exists(&path) {
                    self.report_gone(&path, span, &format!("`{key}` loads nothing from it"), manifest, out);
                } else if manifest.owner.tool.id == "claude" && !written.starts_with('.') {
                    let message = format!("a path under `{key}` must begin with `./`");
                    out.add(manifest.source.locate(span), message).help(format!("write `./{written}`"));
                }
            }
        }
    }

    fn report_gone(&self, path: &str, span: Span, effect: &str, manifest: &Manifest, out: &mut Findings) {
        if manifest.context.is_ignored(path) {
            return;
        }
        out.add(manifest.source.locate(span), format!("{path} does not exist, so {effect}"))
            .help("correct the path, or remove it")
            .looked_for_at(path)
            .subject(path);
    }
}
