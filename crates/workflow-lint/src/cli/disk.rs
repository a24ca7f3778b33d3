//! The disk's side of a run: it turns the paths of the command line into those of the tree, and saves what a run gives.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rubric_core::{Config, Error, File, Fixed, Pack, Workspace};

use super::args::LintArgs;
use super::bash::Bash;
use crate::config::{Catalog, ExtraPack, Wishes};
use crate::rule::manifest::ManifestFile;
use crate::rule::scripts::ScriptRunner;
use crate::rules::research::{ROOT_GUARD, TABLES};
use crate::rules::workflow;
use crate::run::{self, Linted, Options};

/// Runs the checks that the flags ask for, and saves the fixes, the tables and the baseline if they ask for that.
/// The fixes are `None` without `--fix`.
pub(super) fn lint(workspace: &Workspace, flags: LintArgs, packs: &[String]) -> Result<(Linted, Option<Fixed>), Error> {
    let writes = flags.emit_tables || flags.update_baseline || flags.fix && !flags.diff;
    let _exclusive = if writes { Some(workspace.exclusive()?) } else { None };
    let config = workspace.config()?;

    let bash = Bash { root: workspace.root() };
    // To ask for that rule by its name is to allow its script.
    let may_run_scripts = flags.allow_commands || flags.checks.iter().any(|id| id == ROOT_GUARD);
    let scripts: Option<&dyn ScriptRunner> = if may_run_scripts { Some(&bash) } else { None };
    let named_workflow = flags.file.filter(|path| !path.is_empty());
    let options = Options {
        checks: flags.checks,
        manifest: named_workflow.map(|path| workflow_file(Path::new(&path), workspace)),
        repair: if flags.emit_tables { vec![TABLES.to_owned()] } else { Vec::new() },
        update_baseline: flags.update_baseline,
        scripts,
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
    let linted = run::lint(tree, config, &options)?;
    save(&linted.writes, workspace)?;
    Ok((linted, fixed))
}

fn save(files: &BTreeMap<String, String>, workspace: &Workspace) -> Result<(), Error> {
    files.iter().try_for_each(|(path, text)| workspace.write(path, text))
}

/// The options of a default run with these `--files` and `--pack` flags.
pub(super) fn plain_options(
    workspace: &Workspace,
    files: &[PathBuf],
    packs: &[String],
) -> Result<Options<'static>, Error> {
    Ok(Options {
        config_path: Some(workspace.config_path()),
        packs: extra_packs(packs, workspace)?,
        files: files.iter().map(|path| from_root(path, workspace)).collect::<Result<_, _>>()?,
        ..Options::default()
    })
}

/// The checks of the workspace, for a command that runs no rule.
pub(super) fn catalog(workspace: &Workspace, packs: &[String], wishes: Wishes) -> Result<Catalog, Error> {
    let config = workspace.config()?;
    let packs = extra_packs(packs, workspace)?;
    Catalog::new(config, workspace.tree(), &Wishes { packs: &packs, ..wishes })
}

fn extra_packs(names: &[String], workspace: &Workspace) -> Result<Vec<ExtraPack>, Error> {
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
