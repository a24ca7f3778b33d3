//! Skills that an agent preloads.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rubric_core::markup::Field;
use rubric_core::{Location, PromptFile, PromptKind, Span, paths};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::loaded::strings_of;
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct MissingSkill {
    /// Skills that come from outside the repository.
    installed: Vec<String>,
    /// Skills that come with Claude Code.
    bundled: Vec<String>,
    /// The skills and commands that have each name. They are read when the first agent preloads one.
    #[serde(skip)]
    skills: OnceLock<BTreeMap<String, Vec<PromptFile>>>,
}

impl Rule for MissingSkill {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let Some(frontmatter) = context.tree.frontmatter(source.path()) else { return Ok(()) };
        let Some(field) = frontmatter.field("skills") else { return Ok(()) };
        let agent = context.prompt_at(source.path());
        let skills = self.skills.get_or_init(|| skills_by_name(context));
        let names = strings_of(&field.value).flat_map(|list| list.split(',')).map(str::trim);
        for name in names.filter(|name| !name.is_empty()) {
            // `plugin:skill` may live in a plugin from elsewhere.
            if name.contains(':') || self.installed.iter().chain(&self.bundled).any(|skill| skill == name) {
                continue;
            }
            let location = source.locate(span_of(name, field, source.text()));
            match skills.get(name).into_iter().flatten().find(|skill| is_in_reach(skill, source.path())) {
                Some(skill) if skill.is_for_users_only(context.tree) => {
                    let message =
                        format!("the skill `{name}` sets `disable-model-invocation`, so it cannot be preloaded");
                    out.add(location, message)
                        .help(format!("take it off this list, or remove that key from {}", skill.path))
                        .related(Location::new(&skill.path, 1), "the skill")
                        .subject(name);
                }
                Some(_) => {}
                None => {
                    let places = agent.as_ref().map(|agent| agent.places_of_skill(name)).unwrap_or_default();
                    let folder = places.first().map_or("the project", |path| paths::parent(paths::parent(path)));
                    let hit = out.add(location, format!("the preloaded skill `{name}` is not in {folder}"));
                    hit.help(suggest(name, skills)).subject(name);
                    for path in &places {
                        hit.looked_for_at(path);
                    }
                }
            }
        }
        Ok(())
    }

    fn reads(&self) -> Vec<String> {
        vec!["claude:skills".to_owned(), "claude:commands".to_owned()]
    }
}

/// Where the name stands as a whole word in the field's value, or else the field's key.
fn span_of(name: &str, field: &Field, text: &str) -> Span {
    let start = field.key_span().end;
    let written = &text[start..field.span.end];
    for (at, _) in written.match_indices(name) {
        if !written[..at].ends_with(is_in_name) && !written[at + name.len()..].starts_with(is_in_name) {
            return start + at..start + at + name.len();
        }
    }
    field.key_span()
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "-_:".contains(c)
}

/// Of two skills with one name, the one that is found first comes first.
fn skills_by_name(context: &Context) -> BTreeMap<String, Vec<PromptFile>> {
    let mut skills: BTreeMap<String, Vec<PromptFile>> = BTreeMap::new();
    for kind in [PromptKind::Skill, PromptKind::Command] {
        for prompt in context.inventory().prompts.iter().filter(|it| it.kind() == kind && it.tool.id == "claude") {
            let label = context.tree.frontmatter(&prompt.path).and_then(|read| read.text("name"));
            for name in [prompt.name.clone()].into_iter().chain(label) {
                skills.entry(name).or_default().push(prompt.clone());
            }
        }
    }
    skills
}

/// A package's skills serve only its own agents. Any plugin may be installed.
fn is_in_reach(skill: &PromptFile, agent: &str) -> bool {
    skill.is_in_plugin || paths::is_below(agent, &skill.base)
}

fn suggest(name: &str, skills: &BTreeMap<String, Vec<PromptFile>>) -> String {
    match rubric_core::nearest(name, skills.keys().map(String::as_str).filter(|known| *known != name)) {
        Some(meant) => format!("write `{meant}`"),
        None => "add the skill, or if it is installed elsewhere, list it in `installed` under [settings.missing-skill]"
            .to_owned(),
    }
}
