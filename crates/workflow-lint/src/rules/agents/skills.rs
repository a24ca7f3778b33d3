//! Skills that an agent preloads.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rubric_core::markup::Frontmatter;
use rubric_core::{Location, Tree, paths};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::lookup;
use crate::rule::findings::Findings;
use crate::rule::linted_file::LintedFile;
use crate::rule::{Checked, Context, Rule};

const SKILLS: &str = ".claude/skills/**/SKILL.md";
const COMMANDS: &str = ".claude/commands/**/*.md";

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct MissingSkill {
    /// Skills that come from outside the repository.
    installed: Vec<String>,
    /// The file of each skill, by each of its names. It is read when a skill is not in its usual place.
    #[serde(skip)]
    skills: OnceLock<BTreeMap<String, String>>,
}

impl Rule for MissingSkill {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let Some(frontmatter) = Frontmatter::read(source.text()) else { return Ok(()) };
        let Some(field) = frontmatter.field("skills") else { return Ok(()) };
        for name in names(&field.value) {
            // `plugin:skill` lives in a plugin.
            if name.contains(':') || self.installed.iter().any(|skill| skill == name) {
                continue;
            }
            let found = self.find(name, context.tree);
            let (message, help) = match &found {
                None => {
                    (format!("the preloaded skill `{name}` is not in .claude/skills"), self.suggest(name, context.tree))
                }
                Some(path) if is_for_users_only(path, context.tree) => (
                    format!("the skill `{name}` sets `disable-model-invocation`, so it cannot be preloaded"),
                    format!("take it off this list, or remove that key from {path}"),
                ),
                Some(_) => continue,
            };
            let value = field.key_span().end..field.span.end;
            let written = &source.text()[value.clone()];
            let is_in_name = |c: char| c.is_alphanumeric() || "-_:".contains(c);
            let is_whole = |&at: &usize| {
                !written[..at].ends_with(is_in_name) && !written[at + name.len()..].starts_with(is_in_name)
            };
            let at = written.match_indices(name).map(|(at, _)| at).find(is_whole).map(|at| value.start + at);
            let span = at.map_or(field.key_span(), |at| at..at + name.len());
            let hit = out.add(source.file().locate(span), message).help(help).subject(name);
            match found {
                Some(path) => hit.related(Location::new(path, 1), "the skill"),
                None => hit.looked_for_at(&usual_path(name)).looked_for_at(&format!(".claude/commands/{name}.md")),
            };
        }
        Ok(())
    }

    fn reads(&self) -> Vec<String> {
        vec![SKILLS.to_owned(), COMMANDS.to_owned()]
    }
}

fn names(value: &Value) -> impl Iterator<Item = &str> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let names = items.iter().filter_map(Value::as_str).flat_map(|list| list.split(','));
    names.map(str::trim).filter(|name| !name.is_empty())
}

impl MissingSkill {
    /// The file of the skill whose folder, file or `name` is `name`.
    fn find(&self, name: &str, tree: &Tree) -> Option<String> {
        let usual = usual_path(name);
        if lookup::exists(tree, &usual) {
            return Some(usual);
        }
        self.skills(tree).get(name).cloned()
    }

    fn suggest(&self, name: &str, tree: &Tree) -> String {
        match rubric_core::nearest(name, self.skills(tree).keys().map(String::as_str)) {
            Some(meant) => format!("write `{meant}`"),
            None => {
                "add the skill, or if it is installed elsewhere, list it in `installed` under [settings.missing-skill]"
                    .to_owned()
            }
        }
    }

    fn skills(&self, tree: &Tree) -> &BTreeMap<String, String> {
        self.skills.get_or_init(|| skills_by_name(tree))
    }
}

fn usual_path(name: &str) -> String {
    format!(".claude/skills/{name}/SKILL.md")
}

/// Of two skills with one name, the first stays.
fn skills_by_name(tree: &Tree) -> BTreeMap<String, String> {
    let mut skills = BTreeMap::new();
    for path in [SKILLS, COMMANDS].into_iter().flat_map(|pattern| tree.glob(pattern).files) {
        for name in [command_of(&path).to_owned()].into_iter().chain(setting(&path, "name", tree)) {
            skills.entry(name).or_insert_with(|| path.clone());
        }
    }
    skills
}

fn is_for_users_only(path: &str, tree: &Tree) -> bool {
    setting(path, "disable-model-invocation", tree)
        .is_some_and(|value| matches!(&*value.to_lowercase(), "true" | "yes" | "on" | "1"))
}

fn setting(path: &str, key: &str, tree: &Tree) -> Option<String> {
    Frontmatter::read(tree.file(path).ok()?.text())?.text(key)
}

fn command_of(path: &str) -> &str {
    let named = if path.ends_with("/SKILL.md") { paths::parent(path) } else { path.trim_end_matches(".md") };
    named.rsplit('/').next().unwrap_or(named)
}
