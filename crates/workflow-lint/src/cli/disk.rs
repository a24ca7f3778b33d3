//! The disk's side of a run: it turns the paths of the command line into those of the tree, and saves what a run gives.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rubric_core::{Config, Error, File, Fixed, Pack, Workspace};

use super::args::LintArgs;
use super::bash::Bash;
use super::git;
use crate::config::{Catalog, ExtraPack, Wishes};
use crate::rule::invocation::{GivenFile, Invocation};
use crate::rule::manifest::ManifestFile;
use crate::rule::scripts::ScriptRunner;
use crate::rules::research::{ROOT_GUARD, SMOKE_BLIND_SPOTS, SMOKE_PLAN, SMOKE_SCRIPTS, TABLES};
use crate::rules::workflow;
use crate::run::{self, Linted, Options};

/// Runs the checks that the flags ask for, and saves the fixes, the tables and the baseline if they ask for that.
/// The fixes are `None` without `--fix`.
pub(super) fn lint(workspace: &Workspace, flags: LintArgs, packs: &[String]) -> Result<(Linted, Option<Fixed>), Error> {
    let writes = flags.emit_tables || flags.update_baseline || flags.fix && !flags.diff;
    let _exclusive = if writes { Some(workspace.exclusive()?) } else { None };
    let config = workspace.config()?;

    let bash = Bash::new(workspace.root());
    // To ask for that rule by its name is to allow its script.
    let may_run_scripts = flags.allow_commands || flags.checks.iter().any(|id| id == ROOT_GUARD);
    let scripts: Option<&dyn ScriptRunner> = if may_run_scripts { Some(&bash) } else { None };
    let invocation = Invocation {
        named_checks: flags.checks.clone(),
        given_files: smoke_files(&flags, workspace)?,
        ..plain_invocation(workspace)
    };
    let named_workflow = flags.file.filter(|path| !path.is_empty());
    let options = Options {
        checks: flags.checks,
        manifest: named_workflow.map(|path| workflow_file(Path::new(&path), workspace)),
        repair: if flags.emit_tables { vec![TABLES.to_owned()] } else { Vec::new() },
        update_baseline: flags.update_baseline,
        scripts,
        invocation,
        ..plain_options(workspace, &flags.files, packs)?
    };
    let fixed = if flags.fix { Some(run::fix::fix(workspace.tree(), config.as_ref(), &options)?) } else { None };
    let mut tree = workspace.tree();
    if let Some(fixed) = &fixed
        && !flags.diff
    {
        save(&fixed.files, workspace)?;
        tree = &fixed.tree;
    }
    let linted = run::lint(tree, config, &Options { is_last: true, ..options })?;
    save(&linted.writes, workspace)?;
    Ok((linted, fixed))
}

fn save(files: &BTreeMap<String, String>, workspace: &Workspace) -> Result<(), Error> {
    let changes: Vec<_> = files.iter().map(|(path, text)| workspace.tree().text_change(path, text)).collect();
    workspace.write_all(&changes, |_| {})
}

/// The options of a default run with these `--files` and `--pack` flags.
pub(super) fn plain_options(
    workspace: &Workspace,
    files: &[PathBuf],
    packs: &[String],
) -> Result<Options<'static>, Error> {
    if files.iter().any(|path| path.as_os_str().is_empty()) && files.iter().all(|path| is_blank(path)) {
        return Err(Error::Usage("--files: the path is empty".to_owned()));
    }
    let files = files.iter().filter(|path| !path.as_os_str().is_empty());
    Ok(Options {
        invocation: plain_invocation(workspace),
        config_path: Some(workspace.config_path()),
        packs: extra_packs(packs, workspace)?,
        files: files.map(|path| from_root(path, workspace)).collect::<Result<_, _>>()?,
        ..Options::default()
    })
}

fn plain_invocation(workspace: &Workspace) -> Invocation {
    Invocation {
        variable: Some(|name| std::env::var(name).ok()),
        git: git::reader(workspace.root()),
        ..Invocation::default()
    }
}

/// Why `--files` cannot be used, if the callers of a pack in use expect to be told so in their own form.
pub(super) fn refusal_of_files(
    files: &[PathBuf],
    workspace: &Workspace,
    packs: &[String],
) -> Result<Option<String>, Error> {
    let why = match files.iter().find(|path| !is_blank(path) && from_root(path, workspace).is_err()) {
        Some(path) => format!("{} is outside the root", path.display()),
        None if !files.is_empty() && files.iter().all(|path| is_blank(path)) => "every path is blank".to_owned(),
        None => return Ok(None),
    };
    Ok(catalog(workspace, packs, Wishes::default())?.files_mode().and(Some(why)))
}

fn is_blank(path: &Path) -> bool {
    path.to_string_lossy().trim().is_empty()
}

/// The files of the two options of `smoke-blind-spots`. Neither they nor the check do anything alone.
fn smoke_files(flags: &LintArgs, workspace: &Workspace) -> Result<BTreeMap<&'static str, Vec<GivenFile>>, Error> {
    let LintArgs { smoke_blind_spot_scripts: scripts, smoke_blind_spot_plan: plan, .. } = flags;
    let is_asked_for = flags.checks.iter().any(|id| id == SMOKE_BLIND_SPOTS);
    if is_asked_for && scripts.is_empty() {
        return Err(Error::Usage(format!("--check-{SMOKE_BLIND_SPOTS} needs {SMOKE_SCRIPTS} FILE...")));
    }
    if !is_asked_for && (!scripts.is_empty() || plan.is_some()) {
        let option = if scripts.is_empty() { SMOKE_PLAN } else { SMOKE_SCRIPTS };
        return Err(Error::Usage(format!("{option} needs --check-{SMOKE_BLIND_SPOTS}")));
    }
    Ok(BTreeMap::from([
        (SMOKE_SCRIPTS, scripts.iter().map(|path| given_file(path, workspace)).collect()),
        (SMOKE_PLAN, plan.iter().map(|path| given_file(path, workspace)).collect()),
    ]))
}

fn given_file(path: &Path, workspace: &Workspace) -> GivenFile {
    match workspace.relative(path) {
        Some(path) => GivenFile { file: workspace.tree().file(&path).map_err(|error| error.to_string()), path },
        None => GivenFile { path: path.display().to_string(), file: read_outside(path) },
    }
}

/// The checks of the workspace, for a command that runs no rule.
pub(super) fn catalog(workspace: &Workspace, packs: &[String], wishes: Wishes) -> Result<Catalog, Error> {
    let config = workspace.config()?;
    let packs = extra_packs(packs, workspace)?;
    Catalog::new(config, workspace.tree(), &Wishes { packs: &packs, ..wishes })
}

pub(super) fn extra_packs(names: &[String], workspace: &Workspace) -> Result<Vec<ExtraPack>, Error> {
    names.iter().map(|name| extra_pack(name, workspace)).collect()
}

fn extra_pack(name: &str, workspace: &Workspace) -> Result<ExtraPack, Error> {
    if !Pack::is_path(name) {
        return Pack::named(name).map(ExtraPack::BuiltIn);
    }
    if let Some(path) = workspace.relative(Path::new(name))
        && let Some(pack) = Config::load(workspace.tree(), &path)?
    {
        return Ok(ExtraPack::File(Box::new(pack)));
    }
    Err(Error::Usage(format!("there is no pack `{name}` inside the root")))
}

/// A path starts at the current folder or, if that is outside the root or only the root has the path, at the root.
fn from_root(path: &Path, workspace: &Workspace) -> Result<String, Error> {
    let from_here = workspace.relative(path);
    let from_root = workspace.relative(&workspace.root().join(path));
    if let Some(existing) = from_here.iter().chain(&from_root).find(|path| workspace.tree().kind(path).is_some()) {
        return Ok(existing.clone());
    }
    let is_inside_root = workspace.relative(Path::new(".")).is_some();
    let deleted = if is_inside_root { from_here } else { from_here.or(from_root) };
    deleted.ok_or_else(|| Error::Usage(format!("--files: {} is outside the root", path.display())))
}

/// The file that `--file` names. It may be outside the root.
fn workflow_file(path: &Path, workspace: &Workspace) -> ManifestFile {
    let manifest = workflow::MANIFEST;
    match workspace.relative(path) {
        Some(path) => ManifestFile { manifest, path, outside_tree: None },
        None => ManifestFile { manifest, path: path.display().to_string(), outside_tree: Some(read_outside(path)) },
    }
}

fn read_outside(path: &Path) -> Result<Arc<File>, String> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let beside = Workspace::open(Some(folder), None).map_err(|_| "its folder cannot be opened".to_owned())?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    beside.tree().file(&name).map_err(|error| error.to_string())
}
