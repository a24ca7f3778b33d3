//! `--files` in the edition of August 2026: a script is checked together with the issue scripts that it imports.

use std::collections::HashSet;

use rubric_core::{EntryKind, Finding, Pack, Tree, printable};

use super::imports;

pub(super) const UNRESOLVED_IMPORT: (&str, &str) = (
    "unresolved-import",
    "With `--files`, a script imports another that does not exist, so that one was not checked with it.",
);

const SCRIPTS: &str = "scripts";
/// How the name of an issue script starts.
const ISSUE: &str = "issue";

/// A gate that sees this line runs once more, without `--files`.
pub(crate) fn refusal_of_files(why: &str, packs_in_use: &[&Pack]) -> Option<String> {
    let line = || format!("workflow_lint: FILES-MODE-REFUSED ({})\n", printable(why));
    packs_in_use.contains(&Pack::RESEARCH_WORKFLOW_2026_08).then(line)
}

/// Adds the issue scripts that the files import, and those that they import in turn. Reports the ones that are gone.
pub(super) fn add_imported_scripts(paths: &mut Vec<String>, tree: &Tree) -> Vec<Finding> {
    let mut known: HashSet<String> = paths.iter().cloned().collect();
    let mut pending = paths.clone();
    let mut findings = Vec::new();
    while let Some(path) = pending.pop() {
        if !path.ends_with(".py") {
            continue;
        }
        let Ok(file) = tree.file(&path) else { continue };
        for import in imports::imports(file.text()).unwrap_or_default() {
            let name = import.package;
            if !name.starts_with(ISSUE) {
                continue;
            }
            let script = format!("{SCRIPTS}/{name}.py");
            if tree.kind(&script) == Some(EntryKind::File) {
                if known.insert(script.clone()) {
                    paths.push(script.clone());
                    pending.push(script);
                }
            } else if tree.kind(&format!("{SCRIPTS}/{name}")) != Some(EntryKind::Folder) {
                let message =
                    format!("`{name}` is imported, but {script} does not exist: add it, or correct the import");
                findings.push(Finding::new(UNRESOLVED_IMPORT.0, file.locate(import.span), message));
            }
        }
    }
    findings
}
