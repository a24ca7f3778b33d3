//! `rubric-sync init`: writes a config if there is none, and starts the lock.

mod composer;
mod coverage;
mod discovery;
mod draft;
mod entry;
mod extent;
mod folders;
mod follow;
mod inlines;
mod leftovers;
mod likeness;
mod mirror;
mod names;
mod neighbours;
mod paraphrase;
mod patterns;
mod places;
mod pointers;
mod prompts;
mod severities;
mod spelling;
mod survey;
mod verdicts;

use std::process::ExitCode;

use rubric_core::{Config, Error, LOCK_PATH, Level, Request, Tree, Workspace, check};

use self::survey::Survey;
use crate::console::Console;
use crate::project::{Project, twins_request, usual_request};

pub(crate) fn run(workspace: &Workspace, accept: bool, add: bool, console: Console) -> Result<ExitCode, Error> {
    let _exclusive = workspace.exclusive()?;
    let (path, lock) = (workspace.config_path(), workspace.lock()?);
    let saved = crate::config::of_workspace(workspace)?;
    let drafted = match &saved {
        None => Some(with_first_config(workspace.tree(), &path, console)),
        Some(config) => with_missing_entries(config, workspace.tree(), &path, add, console)?,
    };
    let is_changed = drafted.is_some();
    let tree = drafted.unwrap_or_else(|| workspace.tree().clone());
    let config = if is_changed { crate::config::in_tree(&tree, &path)? } else { saved };
    let project = Project { workspace, config: config.unwrap_or_default(), lock };
    let request = twins_request().starting(accept.then_some(Request::ADOPTION_REASON));
    let outcome = project.check(&request);
    outcome.accepted.iter().for_each(|line| console.note(&format!("accepted {line}")));

    let config_text = if is_changed { Some(tree.file(&path)?.saved().to_owned()) } else { None };
    for (path, text) in [(&*path, config_text), (LOCK_PATH, project.lock_update(&outcome.lock))] {
        if let Some(text) = text {
            workspace.write(path, &text)?;
            console.note(&format!("wrote {path}"));
        }
    }
    coverage::notes(&outcome.pairs, &tree).iter().for_each(|note| console.note(note));
    let mut findings = check(&project.config, &tree, Some(&outcome.lock), &usual_request()).findings;
    if !accept && findings.iter().any(|finding| finding.level == Level::Error) && project.lock.is_none() {
        console.note("the drift below is there already: fix it, or keep it with `rubric-sync init --accept`");
    }
    findings.extend(outcome.findings.into_iter().filter(|finding| finding.level == Level::Warning));
    Ok(console.report(findings, &tree))
}

/// The tree with a config for the twins that it holds.
fn with_first_config(tree: &Tree, path: &str, console: Console) -> Tree {
    let survey = Survey::of(tree, &Config::default(), &[]);
    for note in survey.found_notes().iter().chain(&survey.leftover_notes()) {
        console.note(note);
    }
    if let Some(note) = draft::packs_note(tree) {
        console.note(&note);
    }
    tree.with_file(path, draft::config(&survey, tree))
}

/// Names the twins that a config lacks. With `add`, gives the tree with their entries at the end of the config.
fn with_missing_entries(
    config: &Config,
    tree: &Tree,
    path: &str,
    add: bool,
    console: Console,
) -> Result<Option<Tree>, Error> {
    let known = check(config, tree, None, &twins_request()).pairs;
    let survey = Survey::of(tree, config, &known);
    for note in if add { survey.found_notes() } else { survey.unlisted_notes() } {
        console.note(&note);
    }
    if !add || survey.entries.is_empty() {
        return Ok(None);
    }
    let file = tree.file(path)?;
    let end = file.text().len();
    let line_end = if file.text().ends_with('\n') { "" } else { "\n" };
    let text = file.splice(end..end, &format!("{line_end}{}", draft::entries(&survey.entries)));
    Ok(Some(tree.with_file(path, text)))
}
