//! The text of the config.

use std::collections::BTreeSet;
use std::fmt::Write;

use rubric_core::{Error, File, Pack, Tree};
use toml_edit::{DocumentMut, Value, value};

use super::entry::Entry;

const OPENING: &str = "\
# Twin prompts that must judge by one rubric. After editing one, run `rubric-sync`; `workflow-lint` is the gate.
# A twin is a mirror (a copy), a paraphrase (its own words) or a composer (it inlines the primary when it runs).
version = 2
";

const EXAMPLE: &str = r#"
# With one reviewer, `rubric-sync changes` guards the files that this names.
# watch = ["REVIEW.md"]

# Name two prompts like this, and run `rubric-sync init` again.
# [[twins]]
# name = "review"
# mode = "paraphrase"
# primary = ".claude/agents/reviewer.md"
# twin = ".codex/agents/reviewer.toml"
"#;

/// A first config.
pub(super) fn config(entries: &[Entry], follow: &[String], tree: &Tree) -> String {
    let research = Pack::marked_in(tree).map(Pack::name);
    let mut text = format!("{OPENING}extends = {}\n", Value::from_iter(["agents"].into_iter().chain(research)));
    if !follow.is_empty() {
        let comment = "# The text of these files counts as standing where a prompt points to it.";
        let _ = writeln!(text, "{comment}\nfollow = {}", Value::from_iter(follow));
    }
    if entries.is_empty() { text + EXAMPLE } else { text + &tables(entries) }
}

/// A config with more entries at its end.
pub(super) fn with_entries(config: &File, entries: &[Entry]) -> String {
    let end = config.text().len();
    let line_end = if config.text().ends_with('\n') { "" } else { "\n" };
    config.splice(end..end, &format!("{line_end}{}", tables(entries)))
}

fn tables(entries: &[Entry]) -> String {
    entries.iter().map(|entry| format!("\n{entry}")).collect()
}

/// A config with pins switched off in `levels`.
pub(super) fn with_pins_off(config: &File, ids: &BTreeSet<String>) -> Result<String, Error> {
    let parsed = config.text().parse::<DocumentMut>();
    let mut document = parsed.map_err(|error| Error::Usage(format!("{}: {error}", config.path())))?;
    for id in ids {
        document.entry("levels").or_insert_with(toml_edit::table)[id] = value("off");
    }
    Ok(config.splice(0..config.text().len(), &document.to_string()))
}
