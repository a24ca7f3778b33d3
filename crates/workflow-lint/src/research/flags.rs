//! The flags that only the research packs read.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use rubric_core::{Error, File, Pack, Tree, Workspace};

use super::rules::{ROOT_GUARD, SMOKE_BLIND_SPOTS, TABLES};
use crate::rule::invocation::GivenFile;

pub(super) const ALLOW_COMMANDS: &str = "--allow-commands";
pub(super) const FILE: &str = "--file";
pub(super) const SMOKE_PLAN: &str = "--smoke-blind-spot-plan";
pub(super) const SMOKE_SCRIPTS: &str = "--smoke-blind-spot-scripts";

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Options of the research packs")]
pub(crate) struct Flags {
    /// Use this file in place of .claude/workflow.yaml
    #[arg(long, value_name = "PATH")]
    file: Option<OsString>,
    /// Rewrite the tables that are generated from the workflow file
    #[arg(long, conflicts_with = "fix")]
    emit_tables: bool,
    /// Let git-recipes-root-guard run the tree's own guard script
    #[arg(long)]
    allow_commands: bool,
    /// The scripts that --check-smoke-blind-spots reads
    #[arg(long, value_name = "FILE", num_args = 1..)]
    smoke_blind_spot_scripts: Vec<PathBuf>,
    /// The plan that must list their blind spots
    #[arg(long, value_name = "FILE")]
    smoke_blind_spot_plan: Option<PathBuf>,
}

impl Flags {
    /// The ids of the rules whose repairs are to be written.
    pub(crate) fn repairs(&self) -> Vec<String> {
        Vec::from_iter(self.emit_tables.then(|| TABLES.to_owned()))
    }

    /// The pack that they ask for in a tree with no config.
    pub(crate) fn default_pack(&self, tree: &Tree) -> Option<&'static Pack> {
        self.workflow_file().map(|_| Pack::RESEARCH_WORKFLOW.edition_for(tree))
    }

    /// The flags as rules see them. `checks` has the ids that `--check` flags name.
    pub(crate) fn given(
        &self,
        checks: &[String],
        workspace: &Workspace,
    ) -> Result<BTreeMap<&'static str, Vec<GivenFile>>, Error> {
        let Self { smoke_blind_spot_scripts: scripts, smoke_blind_spot_plan: plan, .. } = self;
        let is_named = |rule| checks.iter().any(|id| id == rule);
        if is_named(SMOKE_BLIND_SPOTS) && scripts.is_empty() {
            return Err(Error::Usage(format!("--check-{SMOKE_BLIND_SPOTS} needs {SMOKE_SCRIPTS} FILE...")));
        }
        if !is_named(SMOKE_BLIND_SPOTS) && (!scripts.is_empty() || plan.is_some()) {
            let flag = if scripts.is_empty() { SMOKE_PLAN } else { SMOKE_SCRIPTS };
            return Err(Error::Usage(format!("{flag} needs --check-{SMOKE_BLIND_SPOTS}")));
        }
        let mut given = BTreeMap::from([
            (FILE, self.workflow_file().iter().map(|path| given_file(path, workspace)).collect()),
            (SMOKE_SCRIPTS, scripts.iter().map(|path| given_file(path, workspace)).collect()),
            (SMOKE_PLAN, plan.iter().map(|path| given_file(path, workspace)).collect()),
        ]);
        // To ask for that rule by its name is to allow its script.
        if self.allow_commands || is_named(ROOT_GUARD) {
            given.insert(ALLOW_COMMANDS, Vec::new());
        }
        Ok(given)
    }

    fn workflow_file(&self) -> Option<&Path> {
        self.file.as_ref().filter(|path| !path.is_empty()).map(Path::new)
    }
}

fn given_file(path: &Path, workspace: &Workspace) -> GivenFile {
    match workspace.relative(path) {
        Some(path) => GivenFile { file: workspace.tree().file(&path).map_err(|error| error.to_string()), path },
        None => GivenFile { path: path.display().to_string(), file: read_outside(path) },
    }
}

fn read_outside(path: &Path) -> Result<Arc<File>, String> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let beside = Workspace::open(Some(folder), None).map_err(|_| "its folder cannot be opened".to_owned())?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    beside.tree().file(&name).map_err(|error| error.to_string())
}
