//! Two agents with one name.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use rubric_core::{File, Location, Tree};
use schemars::JsonSchema;
use serde::Deserialize;

use super::refusal::tool_of;
use super::{claude, entries};
use crate::rule::{Checked, Context, Findings, Rule};

#[derive(Deserialize, JsonSchema)]
pub(super) struct DuplicateAgentName {}

/// The agents that one tool loads together: those of one project, package or plugin.
#[derive(PartialEq, Eq, Hash)]
struct Scope {
    tool: &'static str,
    base: String,
    is_plugin: bool,
    is_toml: bool,
}

impl Rule for DuplicateAgentName {
    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let paths = context.paths();
        let mut first_with = HashMap::new();
        for path in &paths {
            let Some((name, location)) = context.tree.file(path).ok().and_then(|file| name_of(&file, context.tree))
            else {
                continue;
            };
            match first_with.entry((Scope::of(path, context), name)) {
                Entry::Vacant(free) => {
                    free.insert((path.as_str(), location));
                }
                Entry::Occupied(taken) if context.tree.same_file(taken.get().0, path) => {}
                Entry::Occupied(taken) => {
                    let ((scope, name), (first, first_location)) = (taken.key(), taken.get());
                    let hit = out
                        .add(location, format!("{first} is also named `{name}`, so only one of the two agents loads"))
                        .help("give one of them another `name`, or delete it")
                        .related(first_location.clone(), "the other agent");
                    if scope.is_plugin || !matches!(scope.tool, "claude" | "codex") {
                        hit.warning();
                    }
                }
            }
        }
        Ok(())
    }
}

impl Scope {
    fn of(path: &str, context: &Context) -> Self {
        let prompt = context.prompt_at(path);
        let tool = tool_of(prompt.as_ref()).id;
        let (base, is_plugin) = match prompt {
            Some(prompt) => (prompt.base, prompt.is_in_plugin),
            None => (rubric_core::paths::parent(path).to_owned(), false),
        };
        Self { tool, base, is_plugin, is_toml: path.ends_with(".toml") }
    }
}

/// The agent's `name`, unless the file does not load at all.
pub(super) fn name_of(file: &File, tree: &Tree) -> Option<(String, Location)> {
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
