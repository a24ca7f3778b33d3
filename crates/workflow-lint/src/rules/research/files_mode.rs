//! With `--files`, a script is checked together with the issue scripts that it imports.

use std::collections::HashSet;

use rubric_core::{EntryKind, Finding, Tree};

use crate::rule::notices::UNRESOLVED_IMPORT;
use crate::syntax::python::outline;

const SCRIPTS: &str = "scripts";
/// How the name of an issue script starts.
const ISSUE: &str = "issue";

/// Adds the issue scripts that the files import, and those that they import in turn. Reports the ones that are gone.
pub(crate) fn add_imported_scripts(paths: &mut Vec<String>, tree: &Tree) -> Vec<Finding> {
    let mut known: HashSet<String> = paths.iter().cloned().collect();
    let mut pending = paths.clone();
    let mut findings = Vec::new();
    while let Some(path) = pending.pop() {
        if !path.ends_with(".py") {
            continue;
        }
        let Ok(file) = tree.file(&path) else { continue };
        for import in outline::imports(file.text()).unwrap_or_default() {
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
                findings.push(Finding::new(UNRESOLVED_IMPORT, file.locate(import.span), message));
            }
        }
    }
    findings
}
