//! An agent must point to each section of its reference file.

use rubric_core::Location;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::text::{self, Line, file_name, squeeze};

#[derive(Deserialize, JsonSchema)]
pub(super) struct SectionPointers {
    /// A file of `in` whose name is an agent's and one of these is that agent's reference.
    suffixes: Vec<String>,
    /// The folder of the agents.
    agents: String,
}

impl Rule for SectionPointers {
    fn reads(&self) -> Vec<String> {
        vec![format!("{}/*.md", self.agents)]
    }

    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let name = file_name(source.path());
        let Some(name) = self.suffixes.iter().find_map(|suffix| name.strip_suffix(suffix)) else {
            return Ok(());
        };
        let path = format!("{}/{name}.md", self.agents);
        let (top, agent_top) = (Location::new(source.path(), 1), Location::new(&path, 1));
        if context.tree.kind(&path).is_none() {
            out.add(top, format!("its agent {path} does not exist: rename or remove this file"))
                .related(agent_top, "the missing agent")
                .subject("no agent");
            return Ok(());
        }
        let Some(agent) = context.read(&path, out) else { return Ok(()) };
        let prompt = squeeze(agent.text());
        let mut sections = headings(source, "## ");
        if sections.is_empty() {
            sections = headings(source, "### ");
        }
        if sections.is_empty() {
            out.add(top, "no `##` or `###` heading for the agent to point to: add one").subject("no heading");
        }
        for (title, line) in sections {
            if !text::holds(&prompt, &format!("§ {title}")) {
                let message = format!("{path} never points to this section: write `§ {title}` there");
                out.add(source.at(line.span()), message).related(agent_top.clone(), "the agent");
            }
        }
        Ok(())
    }
}

fn headings<'a>(source: &'a LintedFile, marks: &str) -> Vec<(String, Line<'a>)> {
    let fences = text::fenced_spans(source.text());
    let outside = source.lines().filter(|line| !text::covers(&fences, line.start));
    let titled = outside.filter_map(|line| Some((squeeze(line.text.strip_prefix(marks)?), line)));
    titled.filter(|(title, _)| !title.is_empty()).collect()
}
