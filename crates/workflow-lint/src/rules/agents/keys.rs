//! Keys that a tool does not know, although the writer plainly meant one that it does.

use std::collections::BTreeMap;

use rubric_core::{File, Fix, PromptFile, PromptKind};
use schemars::JsonSchema;
use serde::Deserialize;

use super::entries::{self, Entry, letters};
use super::refusal::loader_of;
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};

/// Among shorter keys, one letter apart is often another word: `mode`, `model`.
const SHORTEST_KEY_WITH_TYPOS: usize = 7;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct IgnoredKey {
    /// More keys of an agent.
    agent_keys: Vec<String>,
    /// More keys of a skill or command.
    skill_keys: Vec<String>,
    /// More keys of a rule.
    rule_keys: Vec<String>,
    /// The keys of an agent that do nothing in a plugin.
    not_in_plugins: Vec<String>,
    /// Keys from other tools or other kinds of file, each with the key that does its job.
    stand_ins: BTreeMap<String, String>,
}

impl Rule for IgnoredKey {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let Some(frontmatter) = context.tree.frontmatter(source.path()) else { return Ok(()) };
        let (file, prompt) = (source, context.prompt_at(source.path()));
        let kind = prompt.as_ref().map_or(PromptKind::Skill, PromptFile::kind);
        let (what, more) = match kind {
            PromptKind::Agent => ("an agent", &self.agent_keys),
            PromptKind::Rule => ("a rule", &self.rule_keys),
            _ => ("a skill", &self.skill_keys),
        };
        let (_, home) = loader_of(source.path(), "claude", kind, context);
        let known: Vec<_> = home.keys.iter().map(|key| key.name).chain(more.iter().map(String::as_str)).collect();
        let is_plugin_agent = kind == PromptKind::Agent && prompt.is_some_and(|prompt| prompt.is_in_plugin);
        let entries = entries::of_frontmatter(&frontmatter, file.text());
        for entry in entries.iter().filter(|entry| entry.value != "") {
            let location = file.locate(entry.span.clone());
            if is_plugin_agent && self.not_in_plugins.contains(&entry.key) && entry.value != "default" {
                out.add(location, format!("Claude Code ignores `{}` in an agent of a plugin", entry.key))
                    .help("remove it, or move the agent into the project that needs it");
                continue;
            }
            // With the right key beside it, the other is there for another tool.
            let Some(meant) = self.meant(&entry.key, &known).filter(|key| frontmatter.field(key).is_none()) else {
                continue;
            };
            let effect = match meant {
                "paths" if kind == PromptKind::Rule => ", so the rule always loads",
                "tools" => ", so the agent has every tool",
                _ => "",
            };
            let hit = out.add(location, format!("Claude Code ignores `{}` in {what}{effect}", entry.key));
            hit.help(format!("write `{meant}`"));
            match respelling(file, entry, meant, &entries) {
                // With `paths`, the prompt stops applying to some work.
                Some(fix) if meant == "paths" || !home.keys.iter().any(|key| key.name == meant) => hit.fix(fix),
                Some(fix) if home.needs().any(|key| key == meant) => hit.fix(entries::turning_on(fix, &entries, file)),
                Some(fix) => hit.fix(entries::turning_on(fix, std::slice::from_ref(entry), file)),
                None => hit,
            };
        }
        Ok(())
    }
}

impl IgnoredKey {
    fn meant<'a>(&self, written: &str, known: &[&'a str]) -> Option<&'a str> {
        if known.contains(&written) {
            return None;
        }
        let written = letters(written);
        let stand_in = self.stand_ins.iter().find(|(key, _)| letters(key) == written).map(|(_, meant)| &**meant);
        let is_typo =
            |key: &&&str| key.len() >= SHORTEST_KEY_WITH_TYPOS && strsim::osa_distance(&letters(key), &written) == 1;
        (known.iter().find(|key| letters(key) == written))
            .or_else(|| known.iter().find(|key| Some(**key) == stand_in))
            .or_else(|| known.iter().find(is_typo))
            .copied()
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct CodexUnknownKey {
    /// The keys of Codex's `config.toml` that an agent may hold, besides the usual ones.
    known_keys: Vec<String>,
    /// Every key that begins with one of these counts as known.
    known_prefixes: Vec<String>,
}

impl Rule for CodexUnknownKey {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let (file, (_, home)) = (source, loader_of(source.path(), "codex", PromptKind::Agent, context));
        let Ok(entries) = entries::of_toml(file) else { return Ok(()) };
        let known = || home.keys.iter().map(|key| key.name).chain(self.known_keys.iter().map(String::as_str));
        for entry @ Entry { key, span, .. } in &entries {
            if known().any(|known| known == key) || self.known_prefixes.iter().any(|prefix| key.starts_with(prefix)) {
                continue;
            }
            let meant = rubric_core::nearest(key, known());
            let message =
                format!("`{key}` is not a known Codex key, and Codex drops an agent with a key it does not know");
            let hit = out.add(file.locate(span.clone()), message);
            hit.help(meant.map_or("move it into a comment".to_owned(), |meant| format!("write `{meant}`")));
            if let Some(fix) = meant.and_then(|meant| respelling(file, entry, meant, &entries)) {
                hit.fix(entries::turning_on(fix, &entries, file));
            }
            if let Some(help) = &mut hit.finding.help {
                *help += ", or if Codex accepts it, add it to `extend-known-keys` under [settings.codex-unknown-key]";
            }
        }
        Ok(())
    }
}

/// The fix for the only key that is the one meant, in any style of spelling. Any other guess is left to the writer.
fn respelling(file: &File, entry: &Entry, meant: &str, entries: &[Entry]) -> Option<Fix> {
    let is_meant = |entry: &Entry| letters(&entry.key) == letters(meant);
    let is_alone = entries.iter().filter(|other| is_meant(other)).count() == 1;
    let is_written_there = file.text().get(entry.span.clone())?.trim_matches(['"', '\'']) == entry.key;
    (is_meant(entry) && is_alone && is_written_there).then(|| Fix::replace(file.path(), entry.span.clone(), meant))
}
