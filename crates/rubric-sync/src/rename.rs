//! `rubric-sync rename`: retitles or renumbers a section everywhere.

use std::collections::HashSet;
use std::process::ExitCode;

use rubric_core::{
    Config, Error, Finding, LOCK_PATH, Location, Lock, Place, Request, Tree, Workspace, apply_fixes, check, rename,
};

use crate::console::{Console, inert};

/// A listed line is cut to this many characters on each side of the mention.
const CONTEXT: usize = 50;

pub(crate) fn run(
    workspace: &Workspace,
    place: &Place,
    title: &str,
    is_preview: bool,
    console: Console,
) -> Result<ExitCode, Error> {
    let _exclusive = if is_preview { None } else { Some(workspace.exclusive()?) };
    let tree = workspace.tree();
    let config = crate::config::of_workspace(workspace)?.unwrap_or_default();
    let renaming = rename(&config, tree, workspace.lock()?.as_ref(), place, title)?;
    let fixed = apply_fixes(tree, |_| vec![renaming.fix.clone()]);
    if let Some((path, refusal)) = fixed.refused.first_key_value() {
        return Err(Error::Usage(format!("{path}: nothing was renamed, because {refusal}")));
    }
    if is_preview {
        console.text(&inert(&fixed.diff(tree)))?;
    } else {
        let mut changes: Vec<_> = fixed.files.iter().map(|(path, text)| tree.text_change(path, text)).collect();
        changes.sort_by_key(|change| change.path() == LOCK_PATH);
        workspace.write_all(&changes, |change| console.written(change))?;
    }
    if !renaming.unsure.is_empty() {
        console
            .note(&format!("{} line(s) may also mean this section, and were left as they are:", renaming.unsure.len()));
    }
    for location in &renaming.unsure {
        console.note(&format!("{}:{}: {}", location.path, location.line, excerpt(location, tree)));
    }
    let earlier: HashSet<_> = findings(&config, tree)?.into_iter().map(spot_of).collect();
    let config = crate::config::in_tree(&fixed.tree, &workspace.config_path()).ok().flatten().unwrap_or(config);
    let mut brought = findings(&config, &fixed.tree)?;
    brought.retain(|finding| !earlier.contains(&spot_of(finding.clone())));
    // With none, a PASS would speak for the older findings too.
    if brought.is_empty() && !console.format.uses_stdout() {
        return Ok(ExitCode::SUCCESS);
    }
    Ok(console.report(brought, &fixed.tree))
}

fn findings(config: &Config, tree: &Tree) -> Result<Vec<Finding>, Error> {
    let lock = tree.file(LOCK_PATH).ok().map(|file| Lock::parse(file.text())).transpose()?;
    Ok(check(config, tree, lock.as_ref(), &Request::default()).findings)
}

/// A rename moves no line, but it may change a finding's words.
fn spot_of(finding: Finding) -> (String, String, usize) {
    (finding.rule, finding.location.path, finding.location.line)
}

fn excerpt(location: &Location, tree: &Tree) -> String {
    let Ok(file) = tree.file(&location.path) else { return String::new() };
    let line = file.text().lines().nth(location.line - 1).unwrap_or_default();
    let near: String = line.chars().skip(location.column.saturating_sub(CONTEXT + 1)).take(2 * CONTEXT).collect();
    near.trim().to_owned()
}
