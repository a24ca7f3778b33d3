//! The disk's side of a run: it turns the paths of the command line into those of the tree, and saves what a run gives.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rubric_core::{Config, Error, Fixed, Git, Pack, Workspace};

use super::args::LintArgs;
use crate::config::{Catalog, ExtraPack, Wishes};
use crate::research;
use crate::rule::invocation::Invocation;
use crate::run::{self, Linted, Options};

/// Runs the checks that the flags ask for, and saves the fixes, the tables and the baseline if they ask for that.
/// The fixes are `None` without `--fix`.
pub(super) fn lint(workspace: &Workspace, flags: LintArgs, packs: &[String]) -> Result<(Linted, Option<Fixed>), Error> {
    let repair = flags.research.repairs();
    let writes = !repair.is_empty() || flags.update_baseline || flags.fix && !flags.diff;
    let _exclusive = if writes { Some(workspace.exclusive()?) } else { None };
    let config = workspace.config()?;

    let given = flags.research.given(&flags.checks, workspace)?;
    let mut options = Options {
        checks: flags.checks.clone(),
        default_pack: flags.research.default_pack(workspace.tree()),
        repair,
        update_baseline: flags.update_baseline,
        ..plain_options(workspace, &flags.files, packs)?
    };
    options.invocation.named_checks = flags.checks;
    options.invocation.flags = given;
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
pub(super) fn plain_options(workspace: &Workspace, files: &[PathBuf], packs: &[String]) -> Result<Options, Error> {
    if files.iter().any(|path| path.as_os_str().is_empty()) && files.iter().all(|path| is_blank(path)) {
        return Err(Error::Usage("--files: the path is empty".to_owned()));
    }
    let files = files.iter().filter(|path| !path.as_os_str().is_empty());
    Ok(Options {
        invocation: Invocation::with_git(Git::new(workspace.root())),
        config_path: Some(workspace.config_path()),
        packs: extra_packs(packs, workspace)?,
        files: files.map(|path| from_root(path, workspace)).collect::<Result<_, _>>()?,
        ..Options::default()
    })
}

/// The line that refuses `--files`, if the callers of a pack in use expect one.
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
    Ok(research::refusal_of_files(&why, catalog(workspace, packs, Wishes::default())?.config.built_in_packs()))
}

fn is_blank(path: &Path) -> bool {
    path.to_string_lossy().trim().is_empty()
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

/// A path as an editor gives it. On Windows, that may be with a slash before the drive: `/c:/work`.
pub(super) fn native_path(path: &str) -> PathBuf {
    match path.as_bytes() {
        [b'/', drive, b':', ..] if cfg!(windows) && drive.is_ascii_alphabetic() => path[1..].into(),
        _ => path.into(),
    }
}
