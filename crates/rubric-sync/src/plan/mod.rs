//! What a run would write, worked out in memory.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rubric_core::{Finding, Fix, LOCK_PATH, Outcome, Refusal, Request, Tree, apply_fixes, check, rules};

use crate::project::{Project, twins_request, usual_request};

pub(crate) struct Plan {
    /// Each path with its new text, in the order of writing: the prompts, the lock, the config.
    /// A run that stops early is then finished by the next.
    pub(crate) files: Vec<(String, String)>,
    /// The tree after the writes.
    pub(crate) tree: Tree,
    /// What they do not settle.
    pub(crate) findings: Vec<Finding>,
    /// A line for each file that is left alone though it should change, and for each key that leaves the config.
    pub(crate) notes: Vec<String>,
}

/// Gives the repairs of each round.
struct Rounds<'a> {
    project: &'a Project<'a>,
    /// The outcome for the files as they are. Only here does the command's own request count.
    first: Outcome,
    /// The outcome for the last tree, if that was repaired.
    latest: Option<Outcome>,
    planned: BTreeSet<String>,
    refusals: BTreeMap<String, String>,
}

impl Plan {
    pub(crate) fn new(project: &Project<'_>, request: &Request) -> Self {
        let (latest, planned, refusals) = Default::default();
        let mut rounds = Rounds { project, first: project.check(request), latest, planned, refusals };
        let fixed = apply_fixes(project.tree(), |tree| rounds.repairs_of(tree));
        for (path, refusal) in fixed.refused {
            let why = match refusal {
                Refusal::NeverSettles => {
                    "the copy would not be read as it was meant; make this change by hand".to_owned()
                }
                other => other.to_string(),
            };
            rounds.refusals.insert(path.clone(), format!("{path}: not written: {why}"));
        }
        let notes = rounds.refusals.into_values().collect();
        let mut plan = Self { files: Vec::from_iter(fixed.files), tree: fixed.tree, findings: Vec::new(), notes };
        let outcome = rounds.latest.as_ref().unwrap_or(&rounds.first);
        // A conflict in the lock is settled by the prompts, so it waits until all of them can be read.
        let has_unread = outcome.findings.iter().any(|finding| finding.rule == rules::UNREADABLE_FILE);
        let mut config = None;
        if !has_unread || project.workspace.lock().is_ok() {
            plan.add(LOCK_PATH, project.lock_update(&outcome.lock));
            config = plan.prune_config(project, outcome);
        }
        let config = config.as_ref().unwrap_or(&project.config);
        plan.findings = check(config, &plan.tree, Some(&outcome.lock), &usual_request()).findings;
        plan.keep_advice_of(&rounds.first);
        plan
    }

    fn add(&mut self, path: &str, text: Option<String>) {
        let Some(text) = text else { return };
        self.tree = self.tree.with_file(path, text.clone());
        self.files.push((path.to_owned(), text));
    }

    /// Deletes the keys of `except` and `pair` that have no effect. Gives the config after that.
    fn prune_config(&mut self, project: &Project<'_>, outcome: &Outcome) -> Option<rubric_core::Config> {
        let path = project.workspace.config_path();
        if project.workspace.is_read_only(&path) {
            return None;
        }
        let pruned = crate::prune::without_stale_keys(&*self.tree.file(&path).ok()?, outcome)?;
        let config = crate::config::in_tree(&self.tree.with_file(&path, pruned.text.clone()), &path).ok()??;
        self.notes.extend(pruned.notes);
        self.add(&path, Some(pruned.text));
        Some(config)
    }

    /// Why `--from` could not settle a section is known only to the round that tried.
    fn keep_advice_of(&mut self, first: &Outcome) {
        let tried = first.findings.iter().filter(|finding| finding.rule != rules::TWIN_BAR);
        let advice: HashMap<_, _> =
            tried.map(|finding| ((&finding.location, &finding.message), &finding.help)).collect();
        for finding in &mut self.findings {
            if let Some(help) = advice.get(&(&finding.location, &finding.message)) {
                finding.help = (*help).clone();
            }
        }
    }
}

impl Rounds<'_> {
    fn repairs_of(&mut self, tree: &Tree) -> Vec<Fix> {
        let project = self.project;
        if self.planned.iter().all(|path| is_same_in(path, tree, project.tree())) {
            self.latest = None;
            self.refusals.clear();
        } else {
            self.latest = Some(check(&project.config, tree, project.lock.as_ref(), &twins_request()));
        }
        let mut fixes = Vec::new();
        for (path, text) in self.latest.as_ref().unwrap_or(&self.first).repairs() {
            match text {
                Err(error) => drop(self.refusals.insert(path.to_owned(), error.to_string())),
                Ok(_) if project.workspace.is_read_only(path) => {
                    self.refusals.insert(path.to_owned(), format!("{path}: not written: it is read-only"));
                }
                Ok(text) => {
                    self.planned.insert(path.to_owned());
                    fixes.push(Fix::write(path, text));
                }
            }
        }
        fixes
    }
}

fn is_same_in(path: &str, first: &Tree, second: &Tree) -> bool {
    match (first.file(path), second.file(path)) {
        (Ok(first), Ok(second)) => first.saved() == second.saved(),
        (first, second) => first.is_err() && second.is_err(),
    }
}
