//! Skills that an agent preloads.

use rubric_core::markup::Field;
use rubric_core::{Location, PromptFile, PromptKind, Span, paths};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::loaded::strings_of;
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::text::{offsets, stands_alone};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct MissingSkill {
    /// Skills that come from outside the repository.
    installed: Vec<String>,
    /// Skills that come with Claude Code.
    bundled: Vec<String>,
}

impl Rule for MissingSkill {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let Some(frontmatter) = context.tree.frontmatter(source.path()) else { return Ok(()) };
        let Some(field) = frontmatter.field("skills") else { return Ok(()) };
        let agent = context.prompt_at(source.path());
        let names = strings_of(&field.value).flat_map(|list| list.split(',')).map(str::trim);
        for name in names.filter(|name| !name.is_empty()) {
            // `plugin:skill` may live in a plugin from elsewhere.
            if name.contains(':') || self.installed.iter().chain(&self.bundled).any(|skill| skill == name) {
                continue;
            }
            let location = source.locate(span_of(name, field, source.text()));
            // A package's skills serve only its own agents. Any plugin may be installed.
            let in_reach =
                skills_named(name, context).filter(|it| it.is_in_plugin || paths::is_below(source.path(), &it.base));
            match in_reach.min_by_key(|skill| skill.kind() == PromptKind::Command) {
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
                    hit.help(suggest(name, context)).subject(name);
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
    let mut spans = offsets(&text[start..field.span.end], name).map(|at| start + at..start + at + name.len());
    spans
        .find(|span| stands_alone(text, span, |c| c.is_alphanumeric() || "-_:".contains(c)))
        .unwrap_or(field.key_span())
}

/// Claude Code's skills and commands with a name.
fn skills_named<'a>(name: &str, context: &Context<'a>) -> impl Iterator<Item = &'a PromptFile> {
    context.directory().named(name).filter(|prompt| prompt.tool.id == "claude" && prompt.kind() != PromptKind::Agent)
}

fn suggest(name: &str, context: &Context) -> String {
    let mut known = &context.directory().names(PromptKind::Skill) | &context.directory().names(PromptKind::Command);
    known.retain(|known| *known != name && skills_named(known, context).next().is_some());
    match rubric_core::nearest(name, known) {
        Some(meant) => format!("write `{meant}`"),
        None => "add the skill, or if it is installed elsewhere, list it in `installed` under [settings.missing-skill]"
            .to_owned(),
    }
}
