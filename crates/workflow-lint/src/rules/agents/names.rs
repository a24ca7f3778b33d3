//! Two agents with one name.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use rubric_core::markup::Frontmatter;
use rubric_core::{File, Location, paths};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{claude, codex};
use crate::rule::findings::Findings;
use crate::rule::{Checked, Context, Rule};

#[derive(Deserialize, JsonSchema)]
pub(super) struct DuplicateAgentName {}

impl Rule for DuplicateAgentName {
    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let paths = context.paths();
        let mut first_with = HashMap::new();
        for path in &paths {
            let Some((name, location)) = context.tree.file(path).ok().and_then(|file| name_of(&file)) else { continue };
            match first_with.entry((scope_of(path), name)) {
                Entry::Vacant(free) => {
                    free.insert((path.as_str(), location));
                }
                Entry::Occupied(taken) if context.tree.same_file(taken.get().0, path) => {}
                Entry::Occupied(taken) => {
                    let ((_, name), (first, first_location)) = (taken.key(), taken.get());
                    out.add(location, format!("{first} is also named `{name}`, so only one of the two agents loads"))
                        .help("give one of them another `name`, or delete it")
                        .related(first_location.clone(), "the other agent");
                }
            }
        }
        Ok(())
    }
}

/// Names must differ within a Codex folder, and within a whole tree of Claude Code agents.
fn scope_of(path: &str) -> (bool, &str) {
    let is_codex = path.ends_with(".toml");
    let tree = path.split_once("/agents/").filter(|_| !is_codex);
    (is_codex, tree.map_or(paths::parent(path), |(owner, _)| owner))
}

fn name_of(file: &File) -> Option<(String, Location)> {
    let (name, span) = if file.path().ends_with(".toml") {
        codex::name(file.text())?
    } else {
        let frontmatter = Frontmatter::read(file.text()).filter(|read| claude::refusal(read).is_none())?;
        (frontmatter.text("name")?, frontmatter.field("name")?.span.clone())
    };
    Some((name, file.locate(span)))
}
