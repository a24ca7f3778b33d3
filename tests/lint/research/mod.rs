//! The checks of the two `research-workflow` packs, and the parts of the rule engine that they are made of.

mod arms;
mod contracts;
mod engine;
mod git;
mod options;
mod sizes;

use crate::support::{CONFIG, Repo, WORKFLOW};

/// A repository that uses the pack `research-workflow-2026-08`.
fn august(files: &[(&str, &str)]) -> Repo {
    let config = "version = 1\nextends = ['research-workflow-2026-08']\n";
    Repo::new(&[&[(CONFIG, config), (WORKFLOW, "version: 1\n")], files].concat())
}

/// `level path:line` for each finding of one check.
fn check(repo: &Repo, id: &str) -> Vec<String> {
    repo.findings(&[&format!("--check-{id}")]).iter().map(|line| line.replace(&format!(" {id} "), " ")).collect()
}

const NOTHING: [&str; 0] = [];
