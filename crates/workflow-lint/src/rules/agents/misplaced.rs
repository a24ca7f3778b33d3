//! Prompts that lie in a tool's folder, but not where or as the tool looks for them.

use std::collections::BTreeSet;

use rubric_core::markup::Frontmatter;
use rubric_core::{File, Home, Location, PromptKind, TOOLS, Tool, Tree, paths};
use schemars::JsonSchema;
use serde::Deserialize;

use super::refusal::is_documentation;
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::text::file_name;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct NotLoaded {
    /// Frontmatter keys that show that a file is meant to load.
    prompt_keys: Vec<String>,
}

impl Rule for NotLoaded {
    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let inventory = context.inventory();
        let mut skill_folders = BTreeSet::new();
        let mut bases = BTreeSet::from([""]);
        for prompt in &inventory.prompts {
            if prompt.kind() == PromptKind::Skill {
                skill_folders.insert(paths::parent(&prompt.path));
            }
            if !prompt.is_in_plugin && !prompt.home.folder.is_empty() {
                bases.insert(prompt.base.as_str());
            }
        }
        for path in &inventory.others {
            let is_in_skill = paths::folders_above(path).any(|folder| skill_folders.contains(folder));
            if !is_in_skill && !path.ends_with(".json") && !context.leaves_out(path) {
                self.check_other(path, context, out);
            }
        }
        for base in bases {
            report_broken_links(base, context, out);
        }
        Ok(())
    }

    fn reads(&self) -> Vec<String> {
        vec!["**".to_owned()]
    }
}

impl NotLoaded {
    fn check_other(&self, path: &str, context: &Context, out: &mut Findings) {
        let Some((tool, home, folder)) = home_around(path, context) else { return };
        let file = file_name(path);
        let is_skill_file = file.eq_ignore_ascii_case("SKILL.md");
        // Subfolders also hold the templates and notes that prompts name.
        let is_at_top = paths::parent(path) == folder;
        let may_be_meant = match home.kind {
            PromptKind::Skill => is_skill_file || is_at_top && self.has_prompt_keys(path, context),
            _ => self.has_prompt_keys(path, context),
        };
        if !may_be_meant || is_documentation(path) {
            return;
        }
        let name = if is_skill_file { file_name(paths::parent(path)) } else { file.split('.').next().unwrap_or(file) };
        let wanted = home.file.replace("{name}", if is_skill_file && is_at_top { "NAME" } else { name });
        let wanted_folder = if home.is_deep && !is_skill_file { paths::parent(path) } else { folder };
        let wanted = format!("{wanted_folder}/{wanted}");
        // Then this one is its source, or a copy for another tool.
        if context.prompt_at(&wanted).is_some() && context.tree.kind(&wanted).is_some() {
            return;
        }
        let form = home.glob();
        let message =
            format!("{} does not load this file: it takes only `{form}` as {}", tool.names[0], home.kind.plural());
        let is_same_syntax = wanted.ends_with(".md") || wanted.ends_with(".mdc");
        let help = if is_same_syntax { format!("move it to {wanted}") } else { format!("rewrite it as {wanted}") };
        out.add(Location::new(path, 1), message).help(help).subject("misplaced");
    }

    fn has_prompt_keys(&self, path: &str, context: &Context) -> bool {
        let Ok(file) = context.tree.file(path) else { return false };
        Frontmatter::read(file.text()).is_some_and(|read| self.prompt_keys.iter().any(|key| read.field(key).is_some()))
    }
}

/// The nearest home that holds the path, with its folder from the root.
fn home_around<'p>(path: &'p str, context: &Context) -> Option<(&'static Tool, &'static Home, &'p str)> {
    let plugins = &context.inventory().plugins;
    for folder in paths::folders_above(path) {
        for tool in TOOLS {
            let mut homes =
                tool.homes.iter().filter(|home| !matches!(home.kind, PromptKind::Instructions | PromptKind::Review));
            if let Some(home) = homes.find(|home| paths::without_ending(folder, home.folder).is_some()) {
                return Some((tool, home, folder));
            }
        }
        // A plugin's other folders often serve several tools at once.
        let base = paths::parent(folder);
        let Some(plugin) = plugins.get(plugins.partition_point(|plugin| plugin.folder.as_str() < base)) else {
            continue;
        };
        let mut homes = plugin.tool.plugins.iter().flat_map(|layout| layout.homes);
        if let Some(home) = homes.find(|home| home.kind == PromptKind::Skill)
            && paths::without_ending(folder, home.folder) == Some(&plugin.folder)
        {
            return Some((plugin.tool, home, folder));
        }
    }
    None
}

/// A link in place of a skill's folder that leads nowhere, or became text. One in place of a file is an unreadable file.
fn report_broken_links(base: &str, context: &Context, out: &mut Findings) {
    let tree = context.tree;
    for tool in TOOLS {
        for home in tool.homes_of(PromptKind::Skill) {
            let Some(folder) = paths::join(base, home.folder).filter(|folder| tree.kind(folder).is_some()) else {
                continue;
            };
            let inside = tree.glob(&format!("{}/*", globset::escape(&folder))).files;
            for path in inside.iter().chain([&folder]).filter(|it| !context.leaves_out(it)) {
                match tree.file(path) {
                    Ok(file) if context.prompt_at(path).is_none() => report_link_as_text(&file, tree, out),
                    Err(error) if error.to_string().contains("broken link") => {
                        let message = format!("this link leads nowhere, so {} has no such skill", tool.names[0]);
                        out.add(Location::new(path, 1), message).help("point it to the skill's folder, or delete it");
                    }
                    _ => {}
                }
            }
        }
    }
}

pub(super) fn link_as_text(source: &LintedFile, context: &Context, out: &mut Findings) {
    report_link_as_text(source, context.tree, out);
}

/// Where git cannot make links, it writes a file that holds the link's target.
fn report_link_as_text(file: &File, tree: &Tree, out: &mut Findings) {
    let written = file.text().trim_end();
    if !written.contains(char::is_whitespace)
        && written.contains(char::is_alphanumeric)
        && let Some(target) = paths::join(paths::parent(file.path()), written)
        && tree.kind(&target).is_some()
    {
        out.add(
            file.locate(0..written.len()),
            format!("this file holds only a path, so its tool does not load {target}"),
        )
        .help("make it a link again, with `core.symlinks` on in git, or put a copy or an import in its place");
    }
}
