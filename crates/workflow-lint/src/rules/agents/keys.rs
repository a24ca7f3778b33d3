//! Frontmatter keys that Claude Code ignores although the writer plainly meant one that it knows.

use std::collections::BTreeMap;

use rubric_core::markup::{Field, Frontmatter};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::findings::Findings;
use crate::rule::linted_file::LintedFile;
use crate::rule::{Checked, Context, Rule};

/// Among shorter keys, one letter apart is often another word: `mode`, `model`.
const SHORTEST_KEY_WITH_TYPOS: usize = 7;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct IgnoredKey {
    /// The keys of an agent.
    agent_keys: Vec<String>,
    /// The keys of a skill or command.
    skill_keys: Vec<String>,
    /// The keys of a rule.
    rule_keys: Vec<String>,
    /// Keys from other tools or other kinds of file, each with the key that does its job.
    stand_ins: BTreeMap<String, String>,
}

impl Rule for IgnoredKey {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let Some(frontmatter) = Frontmatter::read(source.text()) else { return Ok(()) };
        let (kind, known) = match source.path() {
            path if path.contains(".claude/agents/") => ("an agent", &self.agent_keys),
            path if path.contains(".claude/rules/") => ("a rule", &self.rule_keys),
            _ => ("a skill", &self.skill_keys),
        };
        let has_value = |field: &&Field| !field.value.is_null() && field.value != "";
        let fields = frontmatter.fields.iter().filter(has_value);
        for field in fields.filter(|field| !known.iter().any(|key| key == field.key)) {
            // With the right key beside it, the other is there for another tool.
            let Some(meant) = self.meant(field.key, known).filter(|key| frontmatter.field(key).is_none()) else {
                continue;
            };
            let effect = match &**meant {
                "paths" if kind == "a rule" => ", so the rule always loads",
                "tools" => ", so the agent has every tool",
                _ => "",
            };
            let message = format!("Claude Code ignores `{}` in {kind}{effect}", field.key);
            out.add(source.file().locate(field.key_span()), message).help(format!("write `{meant}`"));
        }
        Ok(())
    }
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
