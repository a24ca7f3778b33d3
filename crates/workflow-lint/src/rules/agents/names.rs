//! Two agents with one name.

use std::collections::HashMap;

use rubric_core::{File, Location, Tree, paths};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{claude, entries};
use crate::rule::loaded::Owner;
use crate::rule::{Checked, Context, Findings, Rule};

#[derive(Deserialize, JsonSchema)]
pub(super) struct DuplicateAgentName {}

impl Rule for DuplicateAgentName {
    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let mut first_with = HashMap::new();
        for file in context.paths().iter().filter_map(|path| context.tree.file(path).ok()) {
            let Some((name, location)) = name_of(&file, context.tree) else { continue };
            let Owner { tool, base, is_plugin } = context.owner_of(file.path(), paths::parent(file.path()));
            // A tool loads the agents of one project, package or plugin together.
            let scope = (tool.id, base, is_plugin, file.path().ends_with(".toml"));
            let first = first_with.entry((scope, name.clone())).or_insert_with(|| location.clone());
            if first.path == file.path() || context.tree.same_file(&first.path, file.path()) {
                continue;
            }
            let hit = out
                .add(location, format!("{} is also named `{name}`, so only one of the two agents loads", first.path));
            hit.help("give one of them another `name`, or delete it").related(first.clone(), "the other agent");
            if is_plugin || !matches!(tool.id, "claude" | "codex") {
                hit.warning();
            }
        }
        Ok(())
    }
}

/// The agent's `name`, unless the file does not load at all.
fn name_of(file: &File, tree: &Tree) -> Option<(String, Location)> {
    if file.path().ends_with(".toml") {
        let entry = entries::of_toml(file).ok()?.into_iter().find(|entry| entry.key == "name" && entry.value != "")?;
        return Some((entry.value.as_str()?.to_owned(), file.locate(entry.span)));
    }
    if claude::refusal(file, tree).is_some() {
        return None;
    }
    let frontmatter = tree.frontmatter(file.path())?;
    Some((frontmatter.text("name")?, file.locate(frontmatter.field("name")?.span.clone())))
}
