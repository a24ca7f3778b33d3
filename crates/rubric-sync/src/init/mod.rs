//! `rubric-sync init`: writes a config if there is none, and starts the lock.

mod candidates;
mod composer;
mod discovery;
mod draft;
mod entry;
mod except;
mod likeness;
mod mirror;
mod paraphrase;
mod patterns;

use std::process::ExitCode;

use rubric_core::{Error, LOCK_PATH, Level, Request, Tree, Workspace, check};

use crate::console::Console;
use crate::project::{Project, twins_request, usual_request};

/// Excusing one finding can uncover another, such as the stale title of a section that was missing from a list.
const MAX_ROUNDS: usize = 4;

pub(crate) fn run(workspace: &Workspace, accept: bool, console: Console) -> Result<ExitCode, Error> {
    let _exclusive = workspace.exclusive()?;
    let (path, lock) = (workspace.config_path(), workspace.lock()?);
    let (mut config, mut tree) = (crate::config::of_workspace(workspace)?, workspace.tree().clone());
    let (had_config, mut is_changed) = (config.is_some(), config.is_none());
    if config.is_none() {
        let found = discovery::discover(&tree);
        found.notes().for_each(|note| console.note(&note));
        draft::packs_note(&tree).into_iter().for_each(|note| console.note(note));
        tree = tree.with_file(&path, draft::config(&found, &tree));
        config = crate::config::in_tree(&tree, &path)?;
    }
    let mut project = Project { workspace, config: config.unwrap_or_default(), lock };
    let request = twins_request().starting(accept.then_some(Request::ADOPTION_REASON));
    let mut outcome = project.check(&request);
    if had_config {
        discovery::unlisted(&tree, &outcome.pairs).iter().for_each(|note| console.note(note));
    }
    let mut excepted = Vec::new();
    for _ in 0..if accept { MAX_ROUNDS } else { 0 } {
        let Some(next) = with_exceptions(&tree, &path, &outcome, &mut excepted)? else { break };
        project.config = crate::config::in_tree(&next, &path)?.unwrap_or_default();
        (tree, is_changed, outcome) = (next, true, project.check(&request));
    }
    excepted.iter().for_each(|line| console.note(&format!("excepted {line}")));
    outcome.accepted.iter().for_each(|line| console.note(&format!("accepted {line}")));

    let config_text = if is_changed { Some(tree.file(&path)?.saved().to_owned()) } else { None };
    for (path, text) in [(&*path, config_text), (LOCK_PATH, project.lock_update(&outcome.lock))] {
        if let Some(text) = text {
            workspace.write(path, &text)?;
            console.note(&format!("wrote {path}"));
        }
    }
    let mut findings = check(&project.config, &tree, Some(&outcome.lock), &usual_request()).findings;
    if !accept && findings.iter().any(|finding| finding.level == Level::Error) && project.lock.is_none() {
        console.note("the drift below is there already: mend it, or keep it with `rubric-sync init --accept`");
    }
    findings.extend(outcome.findings.into_iter().filter(|finding| finding.level == Level::Warning));
    Ok(console.report(findings, &tree))
}

/// The tree with the findings of structure excepted in its config, if there are any. `added` gains a line for each.
fn with_exceptions(
    tree: &Tree,
    path: &str,
    outcome: &rubric_core::Outcome,
    added: &mut Vec<String>,
) -> Result<Option<Tree>, Error> {
    if outcome.excusable.values().all(Vec::is_empty) {
        return Ok(None);
    }
    let (file, known) = (tree.file(path)?, added.len());
    let text = except::add(file.text(), path, &outcome.excusable, added)?;
    Ok((added.len() > known).then(|| tree.with_file(path, file.splice(0..file.text().len(), &text))))
}
