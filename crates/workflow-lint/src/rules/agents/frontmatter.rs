//! Frontmatter of which Claude Code loses a part, though it loads the file.

use rubric_core::markup::{Fault, FaultKind, line_around};
use rubric_core::{Fix, PromptKind};
use schemars::JsonSchema;
use serde::Deserialize;

use super::claude::{as_loaded, early_end};
use super::refusal::without_blank_lines_above;
use crate::rule::loaded::strings_of;
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};

pub(super) fn broken_frontmatter(source: &LintedFile, context: &Context, out: &mut Findings) {
    let Some(Fault { kind, at }) = as_loaded(source, context.tree).and_then(|read| read.fault) else {
        return;
    };
    let effect = match (kind.is_certain(), context.prompt_at(source.path()).map(|prompt| prompt.kind())) {
        _ if kind == FaultKind::TooLong => "it is not checked",
        // `agent-dropped` reports it.
        (true, Some(PromptKind::Agent)) => return,
        (true, Some(PromptKind::Rule)) => "Claude Code loses the rule's `paths` and always loads it",
        (true, _) => "Claude Code ignores the description and every other key",
        (false, Some(PromptKind::Agent)) => "Claude Code may drop the agent",
        (false, _) => "Claude Code may ignore every key",
    };
    let location = source.locate(line_around(source.text(), at));
    let hit = out.add(location, format!("{}, so {effect}", kind.cause())).help(kind.remedy());
    if kind == FaultKind::NotAtTop
        && let Some(fix) = without_blank_lines_above(source)
    {
        hit.fix(fix);
    }
}

pub(super) fn frontmatter_cut(source: &LintedFile, context: &Context, out: &mut Findings) {
    let text = source.text();
    let Some(frontmatter) = context.tree.frontmatter(source.path()) else { return };
    let Some(end) = early_end(text, &frontmatter) else { return };
    let is_only_closing = frontmatter.fault.as_ref().is_some_and(|fault| fault.kind == FaultKind::NeverClosed);
    if is_only_closing || text[end..frontmatter.block.end].trim_matches(['-', ' ', '\n']).is_empty() {
        return;
    }
    let lost: Vec<_> = frontmatter.fields.iter().filter(|it| it.span.start > end).map(|it| it.key.as_str()).collect();
    let prompt = context.prompt_at(source.path());
    let is_agent = prompt.as_ref().is_some_and(|prompt| prompt.kind() == PromptKind::Agent);
    let mut message = "Claude Code ends the frontmatter at this `---`, and loses ".to_owned();
    if lost.is_empty() {
        message += "the rest of the value";
    } else {
        message += &format!("`{}`", lost.join("`, `"));
    }
    if is_agent && lost.contains(&"tools") {
        message += ", so the agent has every tool";
    }
    let hit = out.add(source.locate(end..end + "---".len()), message);
    hit.help("write one or two dashes in its place; quotes do not help");
    // It was seen in a project's own agents.
    if lost.is_empty() || !is_agent || prompt.is_some_and(|prompt| prompt.is_in_plugin) {
        hit.warning();
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct ValueCut {
    /// Keys whose values are prose, where a `#` is seldom meant as a comment.
    text_keys: Vec<String>,
}

impl Rule for ValueCut {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let text = source.text();
        let Some(frontmatter) = context.tree.frontmatter(source.path()).filter(|read| read.fault.is_none()) else {
            return Ok(());
        };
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
            out.add(source.locate(lost), message).help("put the value in quotes");
        }
        Ok(())
    }
}

pub(super) fn rule_never_matches(source: &LintedFile, context: &Context, out: &mut Findings) {
    let Some(frontmatter) = context.tree.frontmatter(source.path()) else { return };
    let Some(field) = frontmatter.field("paths") else { return };
    let written = &source.text()[field.span.clone()];
    for pattern in strings_of(&field.value).flat_map(|list| list.split(',')).map(str::trim) {
        let Some(rest) = pattern.strip_prefix("./") else { continue };
        let mut starts = written.match_indices(pattern).map(|(at, _)| at);
        let Some(at) = starts.find(|&at| !written[..at].ends_with('.')) else { continue };
        let span = field.span.start + at..field.span.start + at + pattern.len();
        // Only a `/` before its end ties a pattern to the root, and YAML takes no mark at a value's start.
        let stands_alone = rest.trim_end_matches('/').contains('/') && !rest.starts_with(['*', '{', '[', '@', '!']);
        let meant = if stands_alone { rest } else { &pattern[1..] };
        out.add(source.locate(span.clone()), format!("`{pattern}` matches no file, because it begins with `./`"))
            .help(format!("write `{meant}`"))
            .fix(Fix::replace(source.path(), span, meant).safe());
    }
}
