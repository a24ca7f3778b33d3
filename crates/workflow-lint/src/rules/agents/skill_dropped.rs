//! Skills that a tool other than Claude Code refuses. Claude Code needs no key in a skill.

use rubric_core::markup::Frontmatter;
use rubric_core::{File, Fix, PromptFile};
use schemars::JsonSchema;
use serde::Deserialize;

use super::refusal::{Refusal, frontmatter_not_first};
use crate::rule::findings::Findings;
use crate::rule::linted_file::LintedFile;
use crate::rule::{Checked, Context, Rule};

const LONGEST_CODEX_NAME: usize = 64;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct SkillDropped {
    /// The tools whose loaders were run or read. For the others a finding is a warning.
    certain_for: Vec<String>,
}

impl Rule for SkillDropped {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let Some(prompt) = context.prompt_at(source.path()) else { return Ok(()) };
        if prompt.home.needs().next().is_none() {
            return Ok(());
        }
        if let Some(refusal) = refusal(source.file(), &prompt) {
            let is_certain = !prompt.is_in_plugin && self.certain_for.iter().any(|id| id == prompt.tool.id);
            refusal.certain_if(is_certain).report(source.file(), prompt.tool.names[0], "skill", out);
        }
        Ok(())
    }
}

fn refusal(file: &File, prompt: &PromptFile) -> Option<Refusal> {
    if let Some(refusal) = frontmatter_not_first(file) {
        return Some(refusal);
    }
    let is_for_codex = prompt.tool.id == "codex";
    if is_for_codex && let Some(unmarked) = file.saved().strip_prefix('\u{feff}') {
        let refusal = Refusal::on_line(file, 0, "it begins with a byte-order mark", "save it as UTF-8 without one");
        return Some(refusal.with_fix(Some(Fix::write(file.path(), unmarked).safe())));
    }
    let frontmatter = Frontmatter::read(file.text());
    for key in prompt.home.needs() {
        if frontmatter.as_ref().is_none_or(|frontmatter| frontmatter.text(key).is_none()) {
            // In frontmatter that cannot be read, the key may well be there.
            let is_read = frontmatter.as_ref().is_none_or(|frontmatter| frontmatter.fault.is_none());
            return Some(Refusal::lacking(file, 0, key, "skill").certain_if(is_read));
        }
    }
    let frontmatter = frontmatter?;
    if let Some(fault) = frontmatter.fault.as_ref().filter(|fault| is_for_codex && fault.kind.is_certain()) {
        return Some(Refusal::on_line(file, fault.at, fault.kind.cause(), fault.kind.remedy()).certain_if(false));
    }
    let (name, at) = (frontmatter.text("name")?, frontmatter.field("name")?.span.start);
    if is_for_codex && name.chars().count() > LONGEST_CODEX_NAME {
        return Some(Refusal::on_line(file, at, "its `name` is over 64 characters", "shorten it"));
    }
    if prompt.tool.id == "cursor" && name != prompt.name {
        return Some(Refusal::on_line(
            file,
            at,
            "its `name` is not that of its folder",
            format!("write `{}`", prompt.name),
        ));
    }
    None
}
