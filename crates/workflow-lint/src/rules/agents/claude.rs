//! Whether Claude Code loads an agent, and reads the frontmatter of a skill or rule.

use rubric_core::markup::{Fault, FaultKind, Frontmatter, line_around};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::findings::Findings;
use crate::rule::linted_file::LintedFile;
use crate::rule::{Checked, Context, Rule};

#[derive(Deserialize, JsonSchema)]
pub(super) struct AgentDropped {}

impl Rule for AgentDropped {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let Some(frontmatter) = Frontmatter::read(source.text()) else { return Ok(()) };
        if let Some(refusal) = refusal(&frontmatter) {
            let location = source.file().locate(line_around(source.text(), refusal.at));
            out.add(location, format!("Claude Code drops this agent: {}", refusal.cause)).help(refusal.remedy);
        }
        Ok(())
    }
}

pub(super) struct Refusal {
    at: usize,
    cause: &'static str,
    remedy: &'static str,
}

/// Why Claude Code is certain to drop the agent. A file with no `name` is no agent.
pub(super) fn refusal(frontmatter: &Frontmatter) -> Option<Refusal> {
    let name_at = frontmatter.field("name")?.span.start;
    let refuse = |at, cause, remedy| Some(Refusal { at, cause, remedy });
    match frontmatter.fault {
        Some(Fault { kind, at }) if kind.is_certain() => return refuse(at, kind.cause(), kind.remedy()),
        Some(_) => return None,
        None => {}
    }
    let Some(name) = frontmatter.text("name") else {
        return refuse(name_at, "its `name` is blank", "give it a name of lower-case letters and hyphens");
    };
    if name.contains(':') {
        return refuse(name_at, "its `name` holds a `:`", "use lower-case letters and hyphens");
    }
    if name.starts_with('-') {
        return refuse(name_at, "its `name` begins with `-`", "begin it with a letter");
    }
    if frontmatter.text("description").is_none() {
        let at = frontmatter.field("description").map_or(0, |field| field.span.start);
        return refuse(at, "it has no `description`", "add a `description:` that says when to use the agent");
    }
    None
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct AgentUnnamed {
    /// Keys that show that a file is meant as an agent.
    agent_keys: Vec<String>,
}

impl Rule for AgentUnnamed {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        if let Some(frontmatter) = Frontmatter::read(source.text())
            && frontmatter.field("name").is_none()
            && let Some(key) = self.agent_keys.iter().find(|key| frontmatter.field(key).is_some())
        {
            let message = format!("this file sets `{key}` but no `name`, so Claude Code takes it for documentation");
            out.add(source.file().locate(line_around(source.text(), 0)), message)
                .help("add `name:` if it is meant as an agent");
        }
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct BrokenFrontmatter {}

impl Rule for BrokenFrontmatter {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let Some(Fault { kind, at }) = Frontmatter::read(source.text()).and_then(|read| read.fault) else {
            return Ok(());
        };
        let is_in = |folder| source.path().contains(folder);
        let effect = match kind.is_certain() {
            _ if kind == FaultKind::TooLong => "it is not checked",
            // `agent-dropped` reports it.
            true if is_in(".claude/agents/") => return Ok(()),
            true if is_in(".claude/rules/") => "Claude Code loses the rule's `paths` and always loads it",
            true => "Claude Code ignores the description and every other key",
            false if is_in(".claude/agents/") => "Claude Code may drop the agent",
            false => "Claude Code may ignore every key",
        };
        let location = source.file().locate(line_around(source.text(), at));
        out.add(location, format!("{}, so {effect}", kind.cause())).help(kind.remedy());
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct ValueCut {
    /// Keys whose values are prose, where a `#` is seldom meant as a comment.
    text_keys: Vec<String>,
}

impl Rule for ValueCut {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let text = source.text();
        let Some(frontmatter) = Frontmatter::read(text).filter(|read| read.fault.is_none()) else { return Ok(()) };
        for field in self.text_keys.iter().filter_map(|key| frontmatter.field(key)) {
            let Some(space) = field.cut else { continue };
            let lost = space + 1..line_around(text, space).end;
            let is_set_off = text[..space].ends_with([' ', ':']) && text[lost.clone()].starts_with("# ");
            if is_set_off || text[lost.clone()].contains("workflow-lint: allow") {
                continue;
            }
            let opening: Vec<_> = text[lost.clone()].split_whitespace().take(3).collect();
            let message = format!(
                "`{}` is cut at \"{}\": YAML reads the rest of the line as a comment",
                field.key,
                opening.join(" ")
            );
            out.add(source.file().locate(lost), message).help("put the value in quotes");
        }
        Ok(())
    }
}
