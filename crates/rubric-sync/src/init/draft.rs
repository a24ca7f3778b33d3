//! The text of a first config.

use std::fmt::Write;

use rubric_core::{Mode, Pack, Tree, printable};

use super::entry::Entry;
use super::leftovers::LeftOut;
use super::survey::Survey;

const MAX_LEFT_OUT: usize = 8;

const OPENING: &str = "\
# Twin prompts that must judge by one rubric, and words that must stay in them.
# After editing a prompt run `rubric-sync`; `workflow-lint` is the gate.
version = 2
";

const TWINS_EXAMPLE: &str = r#"
# To keep two prompts at one bar, name them like this and run `rubric-sync init` again.
# [[twins]]
# name = "review"
# mode = "paraphrase"  # or "mirror" for a copy, or "composer" for a list of sections to inline
# primary = ".claude/agents/reviewer.md"
# twin = ".codex/agents/reviewer.toml"
"#;

const PIN_EXAMPLE: &str = r#"
# A pin holds a rule in place even when both sides are edited. `workflow-lint find TEXT` gives the address.
# [[pin]]
# id = "leaked-key"
# why = "A leaked key must block the merge."
# in = [".claude/agents/reviewer.md > Safety"]
# tokens = ["leaked key"]
# with = ["Critical"]
"#;

pub(super) fn config(survey: &Survey, tree: &Tree) -> String {
    let research = research_pack(tree).map(|pack| format!(", \"{}\"", pack.name())).unwrap_or_default();
    let mut text = format!("{OPENING}extends = [\"agents\"{research}]\n");
    if !survey.follow.is_empty() {
        let globs: toml_edit::Value = survey.follow.iter().collect();
        let _ = writeln!(
            text,
            "# The text of these files counts as standing where a prompt points to it.\nfollow = {globs}"
        );
    }
    text.push_str(&entries(&survey.entries));
    if survey.entries.is_empty() {
        text.push_str(TWINS_EXAMPLE);
    }
    if !survey.left_out.is_empty() {
        text.push_str("\n# Not twins:\n");
    }
    for LeftOut { path, reason } in survey.left_out.iter().take(MAX_LEFT_OUT) {
        let _ = writeln!(text, "# - {}", printable(&format!("{path}: {reason}")));
    }
    if survey.left_out.len() > MAX_LEFT_OUT {
        let _ = writeln!(text, "# - and {} more", survey.left_out.len() - MAX_LEFT_OUT);
    }
    text + PIN_EXAMPLE
}

/// Entries to put at the end of a config, each after a blank line. The first of each mode says what the mode is.
pub(super) fn entries(entries: &[Entry]) -> String {
    let mut text = String::new();
    let mut explained = Vec::new();
    for entry in entries {
        text.push('\n');
        if !explained.contains(&entry.mode) {
            explained.push(entry.mode);
            text.push_str(explanation(entry.mode));
        }
        let _ = write!(text, "{entry}");
    }
    text
}

pub(super) fn packs_note(tree: &Tree) -> Option<String> {
    Some(format!(
        "the config extends `{}`, since there is a .claude/workflow.yaml: run `workflow-lint --update-baseline` \
         once, and switch off under `levels` any of its checks that this repository never had",
        research_pack(tree)?.name()
    ))
}

fn research_pack(tree: &Tree) -> Option<&'static Pack> {
    tree.kind(".claude/workflow.yaml")?;
    Some(Pack::RESEARCH_WORKFLOW.edition_for(tree))
}

fn explanation(mode: Mode) -> &'static str {
    match mode {
        Mode::Mirror => "# A mirror is a copy: edit the primary, and `rubric-sync` carries the change over.\n",
        Mode::Composer => "# A composer lists the sections to inline: `rubric-sync` keeps its items and lists whole.\n",
        _ => "# A paraphrase has its own words, but must keep the same severities, numbers and checks.\n",
    }
}
