//! One run of the gate: twins and pins through the library, then rules, waivers and the baseline.
//!
//! A run is a function of a tree. It opens no file by itself, writes none and starts no program.

pub(crate) mod baseline;
pub(crate) mod engine;
pub(crate) mod fix;
pub(crate) mod focus;
mod links;
mod recordable;
pub(crate) mod selection;
mod twins;
pub(crate) mod waive;

use std::collections::{BTreeMap, HashSet};

use rubric_core::{Checked, Config, Error, Finding, LOCK_PATH, Level, Pack, Tree, apply_fixes};

use self::baseline::Baseline;
use self::engine::Job;
use self::focus::Focus;
use self::recordable::Recordable;
use self::selection::Selection;
pub(crate) use self::twins::read_lock;
use crate::config::{Catalog, Check, ExtraPack, Wishes, other_findings};
use crate::rule::files::FileSet;
use crate::rule::findings::Hit;
use crate::rule::invocation::Invocation;
use crate::rule::loaded::Loaded;
use crate::rule::{Context, threads};

/// What a run is asked to do. The default is a plain run on the whole tree.
#[derive(Default)]
pub(crate) struct Options {
    /// The config's path as findings show it, unless it is the usual one.
    pub(crate) config_path: Option<String>,
    /// The ids of the pins, rules and bundles to run. With none, those of a default run.
    pub(crate) checks: Vec<String>,
    pub(crate) packs: Vec<ExtraPack>,
    /// The paths from the root that findings must be in or about. With none, all findings are kept.
    pub(crate) files: Vec<String>,
    /// The pack that the flags speak of. A tree with no config uses it, whatever files it has.
    pub(crate) default_pack: Option<&'static Pack>,
    /// The ids of the rules whose repairs are wanted. They count as asked for.
    pub(crate) repair: Vec<String>,
    pub(crate) update_baseline: bool,
    pub(crate) invocation: Invocation,
    /// Leaves out the rules that could only warn.
    pub(crate) errors_only: bool,
    /// The process ends after this run, and the system takes back its memory faster than it could be freed.
    pub(crate) is_last: bool,
}

#[derive(Default)]
pub(crate) struct Linted {
    pub(crate) findings: Vec<Finding>,
    pub(crate) checked: Checked,
    /// The id and `why` of each check.
    pub(crate) reasons: Vec<(String, String)>,
    /// The findings are the faults of a manifest, and nothing else ran.
    pub(crate) is_schema_failure: bool,
    /// The new text of each file that the caller should save, by path: repairs and the baseline.
    pub(crate) writes: BTreeMap<String, String>,
    /// How many findings the baseline holds, if it was updated.
    pub(crate) recorded: Option<usize>,
}

/// Checks a tree. `config` is the tree's own, if it has one.
pub(crate) fn lint(tree: &Tree, config: Option<Config>, options: &Options) -> Result<Linted, Error> {
    let ids = [options.checks.as_slice(), &options.repair].concat();
    let wishes = Wishes { packs: &options.packs, ids: &ids, every_pack: false, default_pack: options.default_pack };
    let catalog = Catalog::new(config, tree, &wishes)?;
    let selection = Selection::new(&catalog, &ids)?;
    let mut checks = selection.rules(options.update_baseline)?;
    if options.errors_only {
        checks.retain(|check| check.level == Level::Error);
    }
    let mut files = options.files.clone();
    let widenings = catalog.pack_rules().filter_map(|pack| pack.widen_files);
    let unresolved: Vec<Finding> = widenings.flat_map(|widen| widen(&mut files, tree)).collect();
    let focus = focus_of(&files, tree, &catalog);
    let mut loaded = Loaded::default();
    loaded.with_ignored = catalog.pack_rules().any(|pack| pack.reads_ignored);
    let (config, invocation) = (&catalog.config, &options.invocation);
    let context = Context { tree, config, invocation, files: &FileSet::default(), loaded: &loaded };
    let run = Run { context, catalog: &catalog, options, checks: &checks, focus: focus.as_ref() };
    let jobs = run.jobs();

    let mut linted = Linted { reasons: catalog.reasons(), ..Linted::default() };
    let check_twins = || twins::check(tree, &catalog.config, &selection, run.focus);
    let mut check_rules = || run.rules(&jobs, &mut linted);
    // With few files or no rule, the work is done before a thread could start.
    let is_small = run.focus.is_some() || jobs.is_empty();
    let (of_rules, outcome) =
        if is_small { (check_rules(), check_twins()) } else { threads::both(check_rules, check_twins) };
    if let Some(faults) = run.manifest_faults() {
        return Ok(Linted { findings: faults, reasons: linted.reasons, is_schema_failure: true, ..Linted::default() });
    }
    let config_path = options.config_path.as_deref().unwrap_or(rubric_core::CONFIG_PATH);
    let mut outcome = outcome?;
    linted.findings = std::mem::take(&mut outcome.findings);
    if selection.asks_for_twins() {
        linted.findings.extend(twins::lost_config(tree, config_path));
    }

    // The library has given its findings their levels. The rest get theirs below.
    let mut rest = of_rules?;
    rest.extend(selection.idle(config_path));
    if options.checks.is_empty() {
        rest.extend(unresolved);
    }
    if let Some(focus) = run.focus
        && !linted.findings.iter().any(|found| twins::is_empty_glob(found, &catalog.config))
    {
        rest.extend(focus.unknown(linted.findings.iter().chain(&rest)));
    }
    linted.checked = Checked::of(&outcome, &catalog.config, tree);
    // A commit or an edit often touches no file that a check reads, and a check that was named has its own warning.
    if options.files.is_empty() && ids.is_empty() && linted.findings.is_empty() && rest.is_empty() {
        rest.extend(
            linted
                .checked
                .warning(config_path, "run it where your prompts are, or add twins, pins or rules to the config"),
        );
    }
    linted.findings.extend(rest.into_iter().filter_map(|found| other_findings::at_its_level(found, &catalog.config)));
    if options.is_last {
        drop((jobs, selection));
        std::mem::forget((loaded, checks));
        std::mem::forget(catalog);
    }
    Ok(linted)
}

/// The ids of the pinned rules that a built-in pack brings, and that do not hold. No baseline could excuse them.
pub fn failing_pinned_rules(tree: &Tree, config: &Config) -> Result<Vec<String>, Error> {
    let catalog = Catalog::new(Some(config.clone()), tree, &Wishes::default())?;
    let checks = Selection::new(&catalog, &[])?.rules(false)?;
    let pinned = checks.iter().filter(|check| check.is_pinned && check.entry.pack.is_some());
    let mut options = Options { checks: pinned.map(|check| check.id().to_owned()).collect(), ..Options::default() };
    if !options.checks.is_empty() {
        let findings = lint(tree, Some(config.clone()), &options)?.findings;
        options.checks.retain(|id| findings.iter().any(|found| found.rule == *id && found.level == Level::Error));
    }
    Ok(options.checks)
}

/// `None` if all findings are kept.
fn focus_of(files: &[String], tree: &Tree, catalog: &Catalog) -> Option<Focus> {
    if files.is_empty() {
        return None;
    }
    let focus = Focus::new(files, tree);
    // Every finding is about these files.
    let mut governing =
        catalog.config.sources().iter().map(|(path, _)| path.as_str()).chain([LOCK_PATH, baseline::PATH]);
    if governing.any(|path| focus.contains(path)) { None } else { Some(focus) }
}

struct Run<'a> {
    context: Context<'a>,
    catalog: &'a Catalog,
    options: &'a Options,
    /// With those that the focus leaves nothing to do, since their waivers and baseline entries are judged too.
    checks: &'a [Check<'a>],
    focus: Option<&'a Focus>,
}

impl<'a> Run<'a> {
    /// The checks that have something to look at.
    fn jobs(&self) -> Vec<Job<'a>> {
        // Any check may judge its files by one that a flag names.
        let given = || self.options.invocation.flags.values().flatten();
        match self.focus.filter(|focus| !given().any(|file| focus.contains(&file.path))) {
            Some(focus) => self.checks.iter().filter_map(|check| focus.job(check, &self.context)).collect(),
            None => self.checks.iter().map(|check| Job { check, only: None }).collect(),
        }
    }

    /// The faults of the manifest that a rule has read, or that a pack of the run wants checked.
    fn manifest_faults(&self) -> Option<Vec<Finding>> {
        let is_in_focus = |path: &str| self.focus.is_none_or(|focus| focus.contains(path));
        let packs = self.catalog.pack_rules().chain(self.options.default_pack.and_then(crate::rules::of_pack));
        for load in packs.filter_map(|pack| pack.load_manifest) {
            load(&self.context, &is_in_focus);
        }
        self.context.manifest_faults().cloned()
    }

    /// The findings of the rules that nothing excuses. It notes in `linted` what must be saved.
    fn rules(&self, jobs: &[Job<'a>], linted: &mut Linted) -> Result<Vec<Finding>, Error> {
        if self.checks.is_empty() && !self.options.update_baseline {
            return Ok(Vec::new());
        }
        let tree = &self.repair(jobs, &mut linted.writes)?;
        let context = &Context { tree, ..self.context };
        let (hits, coverage) =
            engine::run(jobs, &Vec::from_iter(self.focus.into_iter().flat_map(Focus::paths)), context)?;
        let (hits, mut findings) = waive::apply(hits, coverage, self.checks, self.catalog, tree);

        let recordable = Recordable::new(self.checks, &hits, self.focus, context);
        let (excusable, mut left): (Vec<Hit>, Vec<Hit>) =
            hits.into_iter().partition(|hit| recordable.has_rule(&hit.finding.rule));
        let baseline = Baseline::load(tree)?;
        if self.options.update_baseline {
            let (text, count) = baseline.updated(excusable, &recordable, tree)?;
            let is_changed = tree.file(baseline::PATH).map_or(count > 0, |old| old.text() != text);
            if is_changed {
                linted.writes.insert(baseline::PATH.to_owned(), text);
            }
            linted.recorded = Some(count);
        } else {
            let (new, stale) = baseline.apply(excusable, &recordable, tree);
            left.splice(0..0, new);
            findings.extend(stale);
        }
        let mut groups = HashSet::new();
        left.retain_mut(|hit| hit.group.take().is_none_or(|group| groups.insert((group, hit.finding.rule.clone()))));
        findings.extend(left.into_iter().map(|hit| hit.finding));
        if let Some(focus) = self.focus {
            findings.retain(|finding| focus.keeps(finding));
        }
        Ok(links::once_per_file(findings, tree))
    }

    /// Adds the wanted repairs to `writes`, and gives the tree to check. That has the repairs, unless the rule was
    /// also asked to check: then it reports what it repaired.
    fn repair(&self, jobs: &[Job], writes: &mut BTreeMap<String, String>) -> Result<Tree, Error> {
        let mut repairing: Vec<&Check> = jobs.iter().map(|job| job.check).collect();
        repairing.retain(|check| self.options.repair.iter().any(|id| id == check.id()));
        let fixed = apply_fixes(self.context.tree, |tree| {
            let shared = Context { tree, ..self.context };
            repairing.iter().flat_map(|check| check.rule.repairs(&check.context(&shared))).collect()
        });
        if let Some((path, refusal)) = fixed.refused.first_key_value() {
            return Err(Error::invalid(path, 1, format!("nothing was written, because {refusal}")));
        }
        writes.extend(fixed.files);
        let also_checked = self.catalog.expand(&self.options.checks);
        if repairing.iter().any(|check| also_checked.contains(check.id())) {
            return Ok(self.context.tree.clone());
        }
        Ok(fixed.tree)
    }
}
