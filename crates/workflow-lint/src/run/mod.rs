//! One run of the gate: twins and pins through the library, then rules, waivers and the baseline.

pub(crate) mod baseline;
pub(crate) mod engine;
mod focus;
pub(crate) mod selection;
pub(crate) mod waive;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rubric_core::{CONFIG_PATH, Error, Finding, LOCK_PATH, Level, Location, Request, Tree, Workspace};

use crate::config::{Catalog, Check, Wishes};
use crate::rule::files::Globs;
use crate::rule::findings::Hit;
use crate::rule::notices;
use crate::rules::RESEARCH_WORKFLOW;
use crate::rules::research::workflow::{Workflow, WorkflowFile};
use crate::rules::research::{ROOT_GUARD, TABLES};
use crate::run::baseline::{Baseline, Entry};
use crate::run::engine::Engine;
use crate::run::focus::Focus;
use crate::run::selection::Selection;

#[derive(Default)]
pub(crate) struct Options {
    pub(crate) checks: Vec<String>,
    pub(crate) packs: Vec<String>,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) workflow_file: Option<PathBuf>,
    pub(crate) emit_tables: bool,
    pub(crate) update_baseline: bool,
    pub(crate) allow_commands: bool,
    /// Leaves out the rules that could only warn.
    pub(crate) errors_only: bool,
}

#[derive(Default)]
pub(crate) struct Linted {
    pub(crate) findings: Vec<Finding>,
    /// The id and `why` of each check.
    pub(crate) reasons: Vec<(String, String)>,
    /// The findings are the faults of the workflow file, and nothing else ran.
    pub(crate) is_schema_failure: bool,
    /// How many findings the baseline holds, if it was updated.
    pub(crate) recorded: Option<usize>,
}

pub(crate) fn lint(workspace: &Workspace, options: &Options) -> Result<Linted, Error> {
    let _guard = (options.emit_tables || options.update_baseline).then(|| workspace.exclusive()).transpose()?;
    let ids: Vec<String> = options.checks.iter().cloned().chain(options.emit_tables.then(|| TABLES.into())).collect();
    let has_workflow_file = options.workflow_file.is_some();
    let wishes = Wishes { packs: &options.packs, ids: &ids, every_pack: false, has_workflow_file };
    let catalog = Catalog::load(workspace, &wishes)?;
    let selection = Selection::new(&catalog, &ids)?;
    let run = Run::new(workspace, &catalog, options)?;

    let mut checks = selection.rules(options.update_baseline)?;
    checks.retain(|check| check.level == Level::Error || !options.errors_only);
    checks.retain(|check| run.focus.as_ref().is_none_or(|focus| focus.needs(check, run.file.path(), &run.globs)));
    let reasons = catalog.reasons();
    let workflow = match run.needs_workflow(&checks).then(|| run.file.load(workspace)) {
        Some(Err(findings)) => return Ok(Linted { findings, reasons, is_schema_failure: true, recorded: None }),
        Some(Ok(workflow)) => workflow,
        None => Workflow::default(),
    };
    let mut findings = run.twins_and_pins(&selection)?;
    findings.extend(selection.asks_for_twins().then(|| lost_config(workspace)).flatten());
    let (mut by_rules, recorded) = run.rules(&checks, &workflow)?;
    by_rules.extend(selection.idle(&workspace.config_path()));
    by_rules
        .extend(run.focus.iter().flat_map(|focus| focus.unknown(findings.iter().chain(&by_rules))).collect::<Vec<_>>());
    findings.extend(by_rules.into_iter().filter_map(|finding| notices::at_its_level(finding, &catalog.config)));
    Ok(Linted { findings, reasons, is_schema_failure: false, recorded })
}

/// A lock is only ever written for a config. Without that, no twin or pin is checked, and the run must not pass.
fn lost_config(workspace: &Workspace) -> Option<Finding> {
    let is_there = |path| workspace.tree().kind(path).is_some();
    let is_lost = workspace.config_path() == CONFIG_PATH && !is_there(CONFIG_PATH) && is_there(LOCK_PATH);
    let message = format!("there is a lock but no {CONFIG_PATH}, so no twin or pin was checked");
    let finding = Finding::new("lock-stale", Location::new(LOCK_PATH, 1), message);
    is_lost.then(|| finding.with_help("restore the config from git, or delete the lock too"))
}

struct Run<'a> {
    workspace: &'a Workspace,
    catalog: &'a Catalog,
    options: &'a Options,
    file: WorkflowFile,
    focus: Option<Focus>,
    globs: Globs,
}

impl<'a> Run<'a> {
    fn new(workspace: &'a Workspace, catalog: &'a Catalog, options: &'a Options) -> Result<Self, Error> {
        let focus = (!options.files.is_empty()).then(|| Focus::new(&options.files, workspace)).transpose()?;
        // Every finding is about these files.
        let governing = catalog.paths.iter().map(String::as_str).chain([LOCK_PATH, baseline::PATH]);
        let focus = focus.filter(|focus| !governing.clone().any(|path| focus.contains(path)));
        let file = WorkflowFile::new(options.workflow_file.as_deref(), workspace);
        Ok(Self { workspace, catalog, options, file, focus, globs: Globs::default() })
    }

    /// Where the pack is in use, the file is validated even if no check reads it.
    fn needs_workflow(&self, checks: &[Check]) -> bool {
        let is_in_use =
            self.options.workflow_file.is_some() || self.catalog.packs_in_use.contains(&RESEARCH_WORKFLOW.name);
        checks.iter().any(|check| check.rule.uses_workflow())
            || (is_in_use && self.focus.as_ref().is_none_or(|focus| focus.contains(self.file.path())))
    }

    fn twins_and_pins(&self, selection: &Selection) -> Result<Vec<Finding>, Error> {
        let (config, pins) = (&self.catalog.config, selection.pins());
        if pins.is_empty() && !selection.has_twins() {
            return Ok(Vec::new());
        }
        let lock = if selection.has_twins() { self.workspace.lock()? } else { None };
        let mut request = Request::default().only_pins(pins);
        if !selection.has_twins() {
            request = request.without_twins();
        }
        if let Some(focus) = &self.focus {
            request = request.about_files(focus.paths().cloned());
        }
        let mut findings = rubric_core::check(config, self.workspace.tree(), lock.as_ref(), &request).findings;
        // Drift is about both files of a pair. A pin fails in each of its places by itself.
        let is_drift = |finding: &Finding| finding.rule.starts_with("twin-") || finding.concerns(LOCK_PATH);
        findings.retain(|finding| is_drift(finding) || self.keeps(finding));
        Ok(findings)
    }

    /// Also gives the size of the baseline, if it was updated.
    fn rules(&self, checks: &[Check], workflow: &Workflow) -> Result<(Vec<Finding>, Option<usize>), Error> {
        if checks.is_empty() && !self.options.update_baseline {
            return Ok((Vec::new(), None));
        }
        let engine = Engine {
            tree: self.workspace.tree(),
            root: self.workspace.root(),
            workflow,
            globs: &self.globs,
            may_run_commands: self.options.allow_commands || self.options.checks.iter().any(|id| id == ROOT_GUARD),
        };
        let tree = &self.emit_tables(checks, &engine)?;
        let (hits, coverage) = Engine { tree, ..engine }.run(checks, self.focus.as_ref())?;
        let (hits, mut findings) = waive::apply(hits, coverage, checks, self.catalog, tree);

        let skipped: HashSet<String> = hits.iter().filter(|h| h.is_notice).map(|h| h.finding.rule.clone()).collect();
        let is_recordable = |id: &str| !skipped.contains(id) && checks.iter().any(|c| c.id() == id && !c.is_pinned);
        let is_in_focus = |path: &str| self.focus.as_ref().is_none_or(|focus| focus.contains(path));
        // Such a hit tells that a file or folder could not be read or parsed.
        let is_lapse = |hit: &&Hit| checks.iter().all(|check| check.id() != hit.finding.rule);
        let unread: Vec<String> = hits.iter().filter(is_lapse).map(|hit| hit.path().to_owned()).collect();
        let reads_unread = |check: &&Check| {
            unread.iter().any(|path| check.rule.reads().iter().any(|glob| self.globs.is_match(glob, path)))
        };
        let hindered: HashSet<&str> = checks.iter().filter(reads_unread).map(Check::id).collect();
        let has_run = |entry: &Entry| {
            let is_unread = unread.iter().any(|path| Path::new(&entry.path).starts_with(path));
            is_recordable(&entry.rule) && is_in_focus(&entry.path) && !is_unread && !hindered.contains(&*entry.rule)
        };
        let (mut hits, fixed): (Vec<Hit>, Vec<Hit>) = hits.into_iter().partition(|h| is_recordable(&h.finding.rule));

        let (baseline, mut recorded) = (Baseline::load(tree)?, None);
        if self.options.update_baseline {
            hits.retain(|hit| is_in_focus(hit.path()));
            let (text, count) = baseline.updated(&std::mem::take(&mut hits), has_run, tree)?;
            if tree.file(baseline::PATH).map_or(count > 0, |old| old.text() != text) {
                self.workspace.write(baseline::PATH, &text)?;
            }
            recorded = Some(count);
        } else {
            let stale;
            (hits, stale) = baseline.apply(hits, has_run, tree);
            findings.extend(stale);
        }
        let mut shown = HashSet::new();
        hits.extend(fixed);
        hits.retain(|hit| !hit.is_once_per_file || shown.insert((hit.path().to_owned(), hit.finding.rule.clone())));
        findings.extend(hits.into_iter().map(|hit| hit.finding));
        findings.retain(|finding| self.keeps(finding));
        Ok((findings, recorded))
    }

    /// Gives the tree to check: as it was if the tables were also to be checked, and else as it now is.
    fn emit_tables(&self, checks: &[Check], engine: &Engine) -> Result<Tree, Error> {
        let mut repaired = engine.tree.clone();
        let tables = checks.iter().filter(|check| self.options.emit_tables && check.id() == TABLES);
        for (path, text) in tables.flat_map(|check| check.rule.repairs(&engine.context(check))) {
            self.workspace.write(&path, &text)?;
            repaired = repaired.with_file(&path, text);
        }
        let is_checked = self.catalog.expand(&self.options.checks).contains(TABLES);
        Ok(if is_checked { engine.tree.clone() } else { repaired })
    }

    fn keeps(&self, finding: &Finding) -> bool {
        self.focus.as_ref().is_none_or(|focus| focus.keeps(finding))
    }
}
