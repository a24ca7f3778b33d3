//! The one write loop: what a run would write, worked out in memory.

#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use rubric_core::{
    Checked, Config, Error, FileChange, Finding, LOCK_PATH, Outcome, Request, Section, Tree, Workspace, check, rules,
};

use crate::project::{Project, twins_request, usual_request};

/// A written file may have a twin of its own, and a new record may allow another write. So many rounds are tried.
const MAX_ROUNDS: usize = 16;

pub(crate) struct Plan {
    /// In the order of writing: the prompts, the lock, the config. A run that stops early is then finished by the next.
    pub(crate) changes: Vec<FileChange>,
    /// The tree after them.
    pub(crate) tree: Tree,
    /// What they do not settle.
    pub(crate) findings: Vec<Finding>,
    pub(crate) checked: Checked,
    /// A line for each file that is left alone though it should change, and for each key that leaves the config.
    pub(crate) notes: Vec<String>,
}

impl Plan {
    pub(crate) fn new(project: &Project<'_>, request: &Request) -> Self {
        let first = project.check(request);
        let mut unsettled = HashSet::new();
        let (mut plan, mut last) = loop {
            match Self::rounds(project, &first, &request.after_writing().only_pins_on_twins(), &unsettled) {
                Ok(done) => break done,
                Err(paths) => unsettled.extend(paths),
            }
        };
        let mut config = None;
        if let Err(error) = last.lock.require_complete() {
            plan.notes.push(error.to_string());
        } else {
            plan.add(project.lock_change(&last.lock));
            config = plan.prune_config(project, &last);
        }
        if let Some(config) = &config {
            last = check(config, &plan.tree, Some(&last.lock), &usual_request());
        }
        plan.checked = Checked::of(&last, config.as_ref().unwrap_or(&project.config), &plan.tree);
        plan.findings = std::mem::take(&mut last.findings);
        plan.keep_advice_of(&first);
        if !plan.notes.is_empty() {
            plan.stop_advising_a_run(&last);
        }
        plan
    }

    /// Makes the changes, and gives the last plan. What a write does behind a link shows only on the disk, so the files
    /// are then read once more.
    pub(crate) fn write(self, workspace: &Workspace, done: impl Fn(&FileChange)) -> Result<Self, Error> {
        workspace.write_all(&self.changes, &done)?;
        if self.changes.iter().all(|change| change.path() == LOCK_PATH) {
            return Ok(self);
        }
        let workspace = workspace.reopened()?;
        let rest = Self::new(&Project::load_to_record(&workspace)?, &twins_request());
        workspace.write_all(&rest.changes, &done)?;
        Ok(if rest.changes.is_empty() { self } else { rest })
    }

    /// Writes in memory and checks again, until nothing is left to write or record. The error has the files that
    /// were still being written in the last round.
    fn rounds(
        project: &Project<'_>,
        first: &Outcome,
        request: &Request,
        unsettled: &HashSet<String>,
    ) -> Result<(Self, Outcome), Vec<String>> {
        let (tree, checked) = (project.tree().clone(), Checked::default());
        let mut plan = Self { changes: Vec::new(), tree, findings: Vec::new(), checked, notes: Vec::new() };
        let mut round = plan.permitted(project, first, unsettled);
        let mut lock = first.lock.clone();
        for number in 1.. {
            plan.tree = plan.tree.with_changes(&round);
            plan.changes.append(&mut round);
            let outcome = check(&project.config, &plan.tree, project.lock.as_ref().and(Some(&lock)), request);
            round = plan.permitted(project, &outcome, unsettled);
            if round.is_empty() && (!outcome.is_lock_stale || number >= MAX_ROUNDS) {
                return Ok((plan, outcome));
            }
            if number >= MAX_ROUNDS {
                break;
            }
            lock = outcome.lock;
        }
        Err(round.iter().map(|change| change.path().to_owned()).collect())
    }

    /// The writes of an outcome that may be made. Each other gets a note.
    fn permitted(&mut self, project: &Project<'_>, outcome: &Outcome, unsettled: &HashSet<String>) -> Vec<FileChange> {
        let planned: HashSet<_> = self.changes.iter().map(FileChange::path).collect();
        let permit = |change: FileChange| match change.path() {
            path if unsettled.contains(path) => Err(Error::Usage(format!(
                "{path}: not written: the copy would not be read as it was meant; make this change by hand"
            ))),
            path if planned.contains(path) => Ok(change),
            _ => project.workspace.permit(&change).map(|()| change),
        };
        let mut permitted = Vec::new();
        for change in outcome.writes(&self.tree) {
            match change.and_then(permit) {
                Ok(change) => permitted.push(change),
                Err(error) => self.notes.push(error.to_string()),
            }
        }
        self.notes.sort();
        self.notes.dedup();
        permitted
    }

    /// The paths that it changes, in order, each once.
    pub(crate) fn paths(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        self.changes.iter().map(FileChange::path).filter(|path| seen.insert(*path)).collect()
    }

    fn add(&mut self, change: Option<FileChange>) {
        self.tree = self.tree.with_changes(change.as_slice());
        self.changes.extend(change);
    }

    /// Deletes the keys of `except` and `pair` that have no effect. Gives the config after that.
    fn prune_config(&mut self, project: &Project<'_>, outcome: &Outcome) -> Option<Config> {
        let path = project.workspace.config_path();
        let pruned = crate::prune::without_stale_keys(&*self.tree.file(&path).ok()?, outcome)?;
        let change = self.tree.text_change(&path, &pruned.text);
        project.workspace.permit(&change).ok()?;
        let config = crate::config::in_tree(&self.tree.with_file(&path, pruned.text), &path).ok()??;
        self.notes.extend(pruned.notes);
        self.add(Some(change));
        Some(config)
    }

    /// A finding that a run should have settled is left only where its write was refused.
    fn stop_advising_a_run(&mut self, last: &Outcome) {
        let sections = last.sections().map(|(_, section)| section);
        let refused = sections.filter(|section| section.verdict().is_open() && !section.needs_answer());
        let refused: HashSet<_> = refused.map(Section::address).collect();
        for finding in self.findings.iter_mut().filter(|it| it.place.as_deref().is_some_and(|at| refused.contains(at)))
        {
            finding.help = Some("see above why it was not written, or make the change by hand".to_owned());
        }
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
