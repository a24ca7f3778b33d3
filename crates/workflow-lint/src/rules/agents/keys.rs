//! Frontmatter keys that Claude Code ignores although the writer plainly meant one that it knows.

use std::collections::BTreeMap;

use rubric_core::{File, Fix, PromptFile, PromptKind, Span};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::findings::Findings;
use crate::rule::linted_file::LintedFile;
use crate::rule::{Checked, Context, Rule};

/// Among shorter keys, one letter apart is often another word: `mode`, `model`.
const SHORTEST_KEY_WITH_TYPOS: usize = 7;
/// Keys that only describe, or take rights away. Any other may give an agent more rights or new orders once it is
/// spelt right, and a person must want that.
#[rustfmt::skip]
const HARMLESS_KEYS: &[&str] = &[
    "name", "description", "developer_instructions", "nickname_candidates", "when_to_use", "argument-hint", "color",
    "metadata", "license", "compatibility", "user-invocable", "disable-model-invocation", "tools", "disallowedTools",
    "disallowed-tools", "maxTurns", "model", "effort", "model_reasoning_effort",
];

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct IgnoredKey {
    /// The keys of an agent.
    agent_keys: Vec<String>,
    /// The keys of a skill or command.
    skill_keys: Vec<String>,
    /// The keys of a rule.
    rule_keys: Vec<String>,
    /// The keys of an agent that do nothing in a plugin.
    not_in_plugins: Vec<String>,
    /// Keys from other tools or other kinds of file, each with the key that does its job.
    stand_ins: BTreeMap<String, String>,
}

impl Rule for IgnoredKey {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let Some(frontmatter) = context.tree.frontmatter(source.path()) else { return Ok(()) };
        let prompt = context.prompt_at(source.path());
        let kind = prompt.as_ref().map_or(PromptKind::Skill, PromptFile::kind);
        let (what, known) = match kind {
            PromptKind::Agent => ("an agent", &self.agent_keys),
            PromptKind::Rule => ("a rule", &self.rule_keys),
            _ => ("a skill", &self.skill_keys),
        };
        let is_plugin_agent = kind == PromptKind::Agent && prompt.is_some_and(|prompt| prompt.is_in_plugin);
        for field in frontmatter.fields.iter().filter(|field| !field.value.is_null() && field.value != "") {
            let location = source.file().locate(field.key_span());
            if is_plugin_agent && self.not_in_plugins.contains(&field.key) && field.value != "default" {
                out.add(location, format!("Claude Code ignores `{}` in an agent of a plugin", field.key))
                    .help("remove it, or move the agent into the project that needs it");
                continue;
            }
            if known.contains(&field.key) {
                continue;
            }
            // With the right key beside it, the other is there for another tool.
            let Some(meant) = self.meant(&field.key, known).filter(|key| frontmatter.field(key).is_none()) else {
                continue;
            };
            let effect = match &**meant {
                "paths" if kind == PromptKind::Rule => ", so the rule always loads",
                "tools" => ", so the agent has every tool",
                _ => "",
            };
            let hit = out.add(location, format!("Claude Code ignores `{}` in {what}{effect}", field.key));
            hit.help(format!("write `{meant}`"));
            if let Some(fix) = respelling(source.file(), field.key_span(), meant) {
                hit.fix(fix);
            }
        }
        Ok(())
    }
}

/// The fix for a key that is the one meant, in another style of spelling. Any other guess is left to the writer.
pub(super) fn respelling(file: &File, key: Span, meant: &str) -> Option<Fix> {
    if letters(&file.text()[key.clone()]) != letters(meant) {
        return None;
    }
    let fix = Fix::replace(file.path(), key, meant);
    Some(if HARMLESS_KEYS.contains(&meant) { fix.safe() } else { fix })
}

impl IgnoredKey {
    fn meant<'a>(&self, written: &str, known: &'a [String]) -> Option<&'a String> {
        let written = letters(written);
        let stand_in = self.stand_ins.iter().find(|(key, _)| letters(key) == written).map(|(_, meant)| meant);
        let is_typo =
            |key: &&String| key.len() >= SHORTEST_KEY_WITH_TYPOS && strsim::osa_distance(&letters(key), &written) == 1;
        (known.iter().find(|key| letters(key) == written))
            .or_else(|| known.iter().find(|key| Some(*key) == stand_in))
            .or_else(|| known.iter().find(is_typo))
    }
}

/// A key without its spelling style.
fn letters(key: &str) -> String {
    key.replace(['-', '_', ' '], "").to_lowercase()
}
