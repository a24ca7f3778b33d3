//! What a run would write, worked out in memory.

use std::collections::{BTreeMap, HashMap};

use rubric_core::{Finding, LOCK_PATH, Outcome, Request, Tree, check};

use crate::project::{Project, twins_request, usual_request};

/// One repair can call for another, as when a primary that follows one twin is then copied to a second.
const MAX_ROUNDS: usize = 8;

pub(crate) struct Plan {
    /// Each path with its new text. The lock is last, so a run that stops early is finished by the next.
    pub(crate) files: Vec<(String, String)>,
    /// The tree after the writes.
    pub(crate) tree: Tree,
    /// What they do not settle.
    pub(crate) findings: Vec<Finding>,
    /// A line for each file whose repair cannot be trusted.
    pub(crate) refusals: Vec<String>,
}

/// The prompts after all their repairs.
struct Repaired {
    texts: BTreeMap<String, String>,
    tree: Tree,
    outcome: Outcome,
}

impl Plan {
    /// `request` is for the first round of repairs alone.
    pub(crate) fn new(project: &Project<'_>, request: &Request) -> Self {
        let first = project.check(request);
        let mut refusals = BTreeMap::new();
        let Repaired { texts, mut tree, outcome } = loop {
            if let Some(repaired) = repair(project, &first, &mut refusals) {
                break repaired;
            }
        };
        let mut files = Vec::from_iter(texts);
        // A conflict in the lock is settled by the prompts, so it waits until all of them can be read.
        let must_wait = outcome.findings.iter().any(|finding| finding.rule == "unreadable-file")
            && project.workspace.lock().is_err();
        if let Some(text) = project.lock_update(&outcome.lock).filter(|_| !must_wait) {
            tree = tree.with_file(LOCK_PATH, text.clone());
            files.push((LOCK_PATH.to_owned(), text));
        }
        let mut findings = check(&project.config, &tree, Some(&outcome.lock), &usual_request()).findings;
        // Why `--from` could not settle a section is known only to the round that tried.
        let advice: HashMap<_, _> = first
            .findings
            .iter()
            .filter(|tried| tried.rule != "twin-bar")
            .map(|tried| ((&tried.location, &tried.message), &tried.help))
            .collect();
        for finding in &mut findings {
            finding.help =
                advice.get(&(&finding.location, &finding.message)).map_or(&finding.help, |help| help).clone();
        }
        Self { files, tree, findings, refusals: refusals.into_values().collect() }
    }
}

/// Repairs until nothing is left to repair. If it gives `None`, one more file is among the `refusals`, to be left alone.
fn repair(project: &Project<'_>, first: &Outcome, refusals: &mut BTreeMap<String, String>) -> Option<Repaired> {
    let (mut texts, mut tree, mut latest) = (BTreeMap::new(), project.tree().clone(), None);
    for round in 1.. {
        let mut repairs = Vec::new();
        for (path, text) in latest
            .as_ref()
            .unwrap_or(first)
            .repairs()
            .filter(|(path, _)| !refusals.contains_key(*path))
            .collect::<Vec<_>>()
        {
            let refusal = match text {
                Ok(text) if tree.file(path).is_ok_and(|file| file.saved() == text) => continue,
                Ok(text) if round < MAX_ROUNDS => {
                    repairs.push((path.to_owned(), text));
                    continue;
                }
                Ok(_) => format!(
                    "{path}: not written: its repair does not hold; close any open fence or comment on either side"
                ),
                Err(error) => error.to_string(),
            };
            refusals.insert(path.to_owned(), refusal);
            return None;
        }
        if repairs.is_empty() {
            break;
        }
        for (path, text) in repairs {
            tree = tree.with_file(&path, text.clone());
            texts.insert(path, text);
        }
        latest = Some(check(&project.config, &tree, project.lock.as_ref(), &twins_request()));
    }
    Some(Repaired { texts, tree, outcome: latest.unwrap_or_else(|| first.clone()) })
}
