//! Whether Claude Code loads an agent.

use std::sync::Arc;

use rubric_core::markup::{Fault, FaultKind, Frontmatter, Prose, line_around};
use rubric_core::{File, PromptKind, TOOLS, Tree};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::entries;
use super::refusal::{Refusal, is_documentation, without_blank_lines_above};
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};

const MOST_BYTES: usize = 1 << 20;
const LONGEST_NAME: usize = 256;
/// Frontmatter further down than this many lines is an example in a document.
const MOST_LINES_ABOVE: usize = 5;

pub(super) fn agent_dropped(source: &LintedFile, context: &Context, out: &mut Findings) {
    if let Some(refusal) = refusal(source, context.tree) {
        // What is known of the loader was seen in a project's own agents.
        let is_in_plugin = context.prompt_at(source.path()).is_some_and(|prompt| prompt.is_in_plugin);
        refusal.certain_if(!is_in_plugin).report(source, "Claude Code", "agent", out);
    }
}

/// Where a `---` that does not begin a line ends the frontmatter.
pub(super) fn early_end(text: &str, frontmatter: &Frontmatter) -> Option<usize> {
    if !text.starts_with("---") {
        return None;
    }
    text[frontmatter.block.clone()].find("---").map(|at| frontmatter.block.start + at)
}

/// The frontmatter, closed where Claude Code closes it.
pub(super) fn as_loaded(file: &File, tree: &Tree) -> Option<Arc<Frontmatter>> {
    if let Some(rest) = file.text().strip_prefix("---")
        && let Some((inside, _)) = rest.split_once("---")
        && !inside.ends_with('\n')
    {
        return Frontmatter::read(&format!("---{inside}\n---\n")).map(Arc::new);
    }
    tree.frontmatter(file.path())
}

/// Why Claude Code drops the agent. A file with no `name` is no agent.
pub(super) fn refusal(file: &File, tree: &Tree) -> Option<Refusal> {
    let Some(frontmatter) = as_loaded(file, tree) else { return text_above_frontmatter(file) };
    let name = frontmatter.field("name")?;
    if let Some(Fault { kind, at }) = frontmatter.fault {
        if !kind.is_certain() {
            return None;
        }
        let fix = if kind == FaultKind::NotAtTop { without_blank_lines_above(file) } else { None };
        return Some(Refusal::on_line(file, at, kind.cause(), kind.remedy()).with_fix(fix));
    }
    if file.saved().len() > MOST_BYTES {
        return Some(Refusal::on_line(file, 0, "the file is over 1 MiB", "move text to files that it names"));
    }
    if let Some((cause, remedy)) = fault_of_name(name.value.as_str().unwrap_or_default().trim()) {
        return Some(Refusal::on_line(file, name.span.start, cause, remedy));
    }
    let mut entries = entries::of_frontmatter(&frontmatter, file.text());
    // Of a repeated key, the last counts.
    entries.retain(|entry| frontmatter.field(&entry.key).is_some_and(|last| last.span.start <= entry.span.start));
    let (tool, home) = (&TOOLS[0], TOOLS[0].homes_of(PromptKind::Agent).next()?);
    if let Some(refusal) = entries::refusals(&entries, tool, home, file).next() {
        return Some(refusal);
    }
    let hooks = frontmatter.field("hooks")?;
    let (cause, remedy) = fault_of_hooks(&hooks.value)?;
    Some(Refusal::on_line(file, hooks.span.start, cause, remedy))
}

/// A title or a note above what is plainly an agent's frontmatter.
fn text_above_frontmatter(file: &File) -> Option<Refusal> {
    let text = file.text();
    let mut line_ends = text.match_indices('\n').take(MOST_LINES_ABOVE);
    let opening = line_ends.find(|(end, _)| text[end + 1..].starts_with("---"))?.0 + 1;
    let frontmatter = Frontmatter::read(&text[opening..]).filter(|read| read.fault.is_none())?;
    let is_agent = frontmatter.field("name").is_some() && frontmatter.field("description").is_some();
    if !is_agent || is_documentation(file.path()) || !Prose::new(text).holds(opening) {
        return None;
    }
    Some(Refusal::on_line(file, 0, FaultKind::NotAtTop.cause(), "move what stands above it below the frontmatter"))
}

fn fault_of_name(name: &str) -> Option<(&'static str, &'static str)> {
    if name.contains(':') {
        return Some(("its `name` holds a `:`", "use lower-case letters and hyphens"));
    }
    if name.starts_with('-') {
        return Some(("its `name` begins with `-`", "begin it with a letter"));
    }
    if name.chars().count() > LONGEST_NAME {
        return Some(("its `name` is over 256 characters", "shorten it"));
    }
    None
}

fn fault_of_hooks(hooks: &Value) -> Option<(&'static str, &'static str)> {
    if hooks.is_array() || hooks.as_str().is_some_and(|text| !matches!(text, "" | "null" | "~")) {
        return Some(("its `hooks` is not a map of events", "put each hook under its event, such as `PreToolUse:`"));
    }
    for entry in hooks["PreToolUse"].as_array()? {
        let Some(inner) = entry["hooks"].as_array() else {
            return Some(("a `PreToolUse` entry has no `hooks` list", "put the hook in a `hooks:` list in the entry"));
        };
        if inner.iter().any(|hook| hook["type"].is_null()) {
            return Some(("a `PreToolUse` hook has no `type`", "add `type: command`"));
        }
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
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let top = source.locate(line_around(source.text(), 0));
        let prompt = context.prompt_at(source.path());
        let is_in_plugin = prompt.as_ref().is_some_and(|prompt| prompt.is_in_plugin);
        let Some(frontmatter) = context.tree.frontmatter(source.path()) else {
            // A plugin's own folder of agents is no place for notes, though its subfolders may be.
            let is_at_top = prompt.is_some_and(|it| rubric_core::paths::parent(&it.path).ends_with(it.home.folder));
            if is_in_plugin && is_at_top && !source.text().trim().is_empty() && refusal(source, context.tree).is_none()
            {
                out.add(top, "this agent of a plugin has no frontmatter, so Claude Code cannot tell when to use it")
                    .help("add `name:` and `description:` between two `---` lines, or move it if it is no agent");
            }
            return Ok(());
        };
        if frontmatter.field("name").is_none()
            && let Some(key) = self.agent_keys.iter().find(|key| frontmatter.field(key).is_some())
        {
            let verb = if is_in_plugin { "may take" } else { "takes" };
            out.add(top, format!("this file sets `{key}` but no `name`, so Claude Code {verb} it for documentation"))
                .help("add `name:` if it is meant as an agent");
        }
        Ok(())
    }
}
