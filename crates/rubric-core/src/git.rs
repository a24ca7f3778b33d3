//! Starts git, with no shell. Both commands ask it through this.

use std::env;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

/// The `git` command, run in one folder. It does not write the index, start a monitor or go to the network.
#[derive(Clone, Debug)]
pub struct Git {
    root: PathBuf,
}

/// Why git gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum GitError {
    /// It is missing, or cannot be run.
    #[error("git did not start: {0}")]
    NotStarted(#[from] std::io::Error),
    /// Its own words, on one line. They often name the remedy, as for a checkout that another user owns.
    #[error("git said: {0}")]
    Failed(String),
}

impl Git {
    /// `root` is an absolute path: the top of a checkout or submodule, or a folder in one. Nothing starts yet.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// The folder in which it runs.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The command with nothing on its stdin, for a caller that needs its pipes.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.args(["--no-optional-locks", "-c", "core.fsmonitor=false"]).args(arguments);
        command.env("GIT_NO_LAZY_FETCH", "1").current_dir(&self.root).stdin(Stdio::null());
        self.correct_variables(&mut command);
        command
    }

    /// What it prints, if it succeeds.
    pub fn output(&self, arguments: &[&str]) -> Result<String, GitError> {
        let output = self.command(arguments).output()?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(GitError::Failed(said.split_whitespace().collect::<Vec<_>>().join(" ")));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// The path from the top of the checkout to the root, with a final slash unless it is empty.
    pub fn prefix(&self) -> Result<String, GitError> {
        Ok(self.output(&["rev-parse", "--show-prefix"])?.trim_end_matches('\n').to_owned())
    }

    /// The files below the root that git tracks, in order. Some may not be on disk.
    pub fn tracked(&self) -> Result<Vec<String>, GitError> {
        let mut paths: Vec<String> = self.output(&["ls-files", "-z"])?.split_terminator('\0').map(Into::into).collect();
        // A file with a conflict is listed once for each side.
        paths.dedup();
        Ok(paths)
    }

    /// A git hook inherits variables that are meant for its own folder, and git is run in another.
    fn correct_variables(&self, command: &mut Command) {
        for name in ["GIT_DIR", "GIT_WORK_TREE"] {
            if let Some(absolute) = env::var_os(name).and_then(|value| path::absolute(value).ok()) {
                command.env(name, absolute);
            }
        }
        let Some(top) = checkout_around(&self.root) else { return };
        if env::current_dir().and_then(|here| here.canonicalize()).is_ok_and(|here| checkout_around(&here) != Some(top))
        {
            command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        } else if env::var_os("GIT_WORK_TREE").is_none() {
            // A hook in a linked worktree gets `GIT_DIR` alone, and git would then take the root for the top.
            command.env_remove("GIT_DIR");
        }
    }
}

pub(crate) fn checkout_around(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|up| up.join(".git").exists())
}
