//! Subagents that a prompt starts, and that are gone.

use std::collections::HashSet;

use rubric_core::{Location, NameMention, PromptKind, References};
use schemars::JsonSchema;
use serde::Deserialize;

use super::cues;
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct MissingAgent {
    /// Agents that come from outside the repository.
    installed: Vec<String>,
    /// Agents that come with a tool.
    built_in: Vec<String>,
    /// Beginnings of words that, before a name in a sentence, say that the agent is started.
    verbs: Vec<String>,
    /// Beginnings of words that, near a name, say that the agent need not exist.
    cues: Vec<String>,
    /// Words that mark a name as a placeholder when they are part of it.
    placeholders: Vec<String>,
}

impl Rule for MissingAgent {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        // Without agents of its own, a repository uses those of its users.
        if !context.inventory().prompts.iter().any(|prompt| prompt.kind() == PromptKind::Agent) {
            return Ok(());
        }
        let (prompts, mut told) = (context.references(source.path()), HashSet::new());
        for references in prompts.iter() {
            for mention in references.names().iter().filter(|mention| mention.kind == PromptKind::Agent) {
                let name = &references.text()[mention.span.clone()];
                if self.is_missing(name, context) && self.is_started(mention, references) && told.insert(name) {
                    self.report(name, references.locate(mention.span.clone()), context, out);
                }
            }
        }
        // A skill or command may name the agent that runs it.
        if source.text().split("\n---").next().is_some_and(|keys| keys.contains("\nagent:"))
            && context.prompt_at(source.path()).is_some()
            && let Some(frontmatter) = context.tree.frontmatter(source.path())
            && let (Some(field), Some(name)) = (frontmatter.field("agent"), frontmatter.text("agent"))
            && self.is_missing(&name, context)
        {
            self.report(&name, source.locate(field.span.clone()), context, out);
        }
        Ok(())
    }

    fn reads(&self) -> Vec<String> {
        vec!["any:agents".to_owned()]
    }
}

impl MissingAgent {
    fn is_missing(&self, written: &str, context: &Context) -> bool {
        let is_known = self.installed.iter().chain(&self.built_in).any(|known| known.eq_ignore_ascii_case(written));
        if is_known || cues::is_placeholder(&self.placeholders, written) {
            return false;
        }
        let name = written.rsplit(':').next().unwrap_or(written);
        // Any other plugin is installed from elsewhere.
        if let Some((plugin, _)) = written.split_once(':')
            && !context.inventory().plugins.iter().any(|known| known.name.as_deref() == Some(plugin))
        {
            return false;
        }
        // Prompts also call a skill an agent, so any prompt of that name will do.
        [name, &name.to_lowercase()].iter().all(|name| context.directory().named(name).next().is_none())
    }

    fn is_started(&self, mention: &NameMention, references: &References) -> bool {
        let (text, start) = (references.text(), mention.span.start);
        let is_told = mention.is_call || references.is_prose(start) && cues::follows_cue(&self.verbs, text, start);
        is_told && !cues::has_cue(&self.cues, text, &mention.span)
    }

    fn report(&self, name: &str, location: Location, context: &Context, out: &mut Findings) {
        let nearest = rubric_core::nearest(name, context.directory().names(PromptKind::Agent));
        let advice =
            "name another, or if it is installed elsewhere, list it in `installed` under [settings.missing-agent]";
        let help = nearest.map_or(advice.to_owned(), |meant| format!("did you mean `{meant}`?"));
        out.add(location, format!("there is no agent `{name}`")).help(help).subject(name);
    }
}
