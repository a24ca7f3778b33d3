//! What a run would write, worked out in memory.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rubric_core::{
    Checked, Error, FileChange, Finding, Fix, LOCK_PATH, Outcome, Refusal, Request, Tree, Workspace, apply_fixes,
    check, rules,
};

use crate::project::{Project, twins_request, usual_request};

/// A copied file may have a twin of its own. This many copies in a row are followed.
const MAX_CHAIN: usize = 8;

pub(crate) struct Plan {
    /// Each path with its new text, in the order of writing: the prompts, the lock, the config.
    /// A run that stops early is then finished by the next.
    pub(crate) files: Vec<(String, String)>,
    /// Whole files to create, replace or delete, in order. They come after the prompts, and before the lock.
    pub(crate) changes: Vec<FileChange>,
    /// The tree after the writes.
    pub(crate) tree: Tree,
    /// What they do not settle.
    pub(crate) findings: Vec<Finding>,
    pub(crate) checked: Checked,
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
        let refused = rounds.refusals.keys().cloned().collect();
        let notes = rounds.refusals.into_values().collect();
        let mut plan = Self {
            files: Vec::from_iter(fixed.files),
            changes: Vec::new(),
            tree: fixed.tree,
            findings: Vec::new(),
            checked: Checked::default(),
            notes,
        };
        let latest = plan.change_whole_files(project, &rounds.first, rounds.latest);
        let latest = plan.finish(project, latest.as_ref().unwrap_or(&rounds.first), &refused).or(latest);
        let outcome = latest.as_ref().unwrap_or(&rounds.first);
        // A conflict in the lock is settled by the prompts, so it waits until all of them can be read.
        let has_unread = outcome.findings.iter().any(|finding| finding.rule == rules::UNREADABLE_FILE);
        let mut config = None;
        if !has_unread || project.workspace.lock().is_ok() {
            plan.add(LOCK_PATH, project.lock_update(&outcome.lock));
            config = plan.prune_config(project, outcome);
        }
        let config = config.as_ref().unwrap_or(&project.config);
        let last = check(config, &plan.tree, Some(&outcome.lock), &usual_request());
        plan.checked = Checked::of(&last, config, &plan.tree);
        plan.findings = last.findings;
        plan.keep_advice_of(&rounds.first);
        plan
    }

    /// `latest` is the outcome for the repaired prompts, if any were. Gives the outcome for the final tree, if it is new.
    fn change_whole_files(
        &mut self,
        project: &Project<'_>,
        first: &Outcome,
        mut latest: Option<Outcome>,
    ) -> Option<Outcome> {
        // Only the first outcome knows what `--from` asked for.
        let mut changes = first.file_changes();
        if let Some(latest) = latest.as_ref() {
            let plain = if changes.is_empty() { Vec::new() } else { project.check(&twins_request()).file_changes() };
            changes.retain(|change| plain.iter().all(|other| other.path() != change.path()));
            if changes.is_empty() {
                changes = latest.file_changes();
            }
        }
        for _ in 0..MAX_CHAIN {
            for locked in changes.extract_if(.., |change| project.workspace.is_read_only(change.path())) {
                self.notes.push(read_only(locked.path()));
            }
            if changes.is_empty() {
                break;
            }
            self.tree = self.tree.with_changes(&changes);
            self.changes.append(&mut changes);
            let outcome = check(&project.config, &self.tree, project.lock.as_ref(), &twins_request());
            changes = outcome.file_changes();
            latest = Some(outcome);
        }
        self.notes.dedup();
        latest
    }

    /// Plans what a second run would still write: a new record, or a primary that came back, can allow more.
    fn finish(&mut self, project: &Project<'_>, outcome: &Outcome, refused: &BTreeSet<String>) -> Option<Outcome> {
        if outcome.findings.is_empty() || project.lock.is_none() {
            return None;
        }
        let mut latest: Option<Outcome> = None;
        for _ in 0..MAX_CHAIN {
            let lock = &latest.as_ref().unwrap_or(outcome).lock;
            let next = check(&project.config, &self.tree, Some(lock), &twins_request());
            let mut is_settled = next.lock.to_string() == lock.to_string();
            for (path, text) in next.repairs() {
                let is_taken = refused.contains(path) || self.changes.iter().any(|change| change.path() == path);
                if !is_taken && text.is_ok() && !project.workspace.is_read_only(path) {
                    self.files.retain(|(planned, _)| planned != path);
                    self.add(path, text.ok());
                    is_settled = false;
                }
            }
            if is_settled {
                break;
            }
            latest = Some(next);
        }
        latest
    }

    /// Makes the writes, and calls `done` with a line for each.
    pub(crate) fn write(&self, workspace: &Workspace, done: impl Fn(&str)) -> Result<(), Error> {
        let config = workspace.config_path();
        let prompts = self.files.partition_point(|(path, _)| path != LOCK_PATH && *path != config);
        let texts = self.files.iter().map(|(path, text)| workspace.tree().text_change(path, text));
        let mut changes: Vec<_> = texts.collect();
        changes.splice(prompts..prompts, self.changes.iter().cloned());
        workspace.write_all(&changes, |change| {
            done(&format!("{} {}", if change.is_deletion() { "deleted" } else { "wrote" }, change.path()));
        })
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
                    self.refusals.insert(path.to_owned(), read_only(path));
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

fn read_only(path: &str) -> String {
    format!("{path}: not written: it is read-only")
}

fn is_same_in(path: &str, first: &Tree, second: &Tree) -> bool {
    match (first.file(path), second.file(path)) {
        (Ok(first), Ok(second)) => first.saved() == second.saved(),
        (first, second) => first.is_err() && second.is_err(),
    }
}
