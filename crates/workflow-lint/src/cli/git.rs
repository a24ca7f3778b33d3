//! Starts git, with no shell. `rule::git` has the questions that rules ask of it.

use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::rule::git::Git;

/// Git as rules see it. Nothing starts until a rule asks.
pub(super) fn reader(root: &Path) -> Git {
    let root = root.to_owned();
    Git::new(Box::new(move |arguments| {
        let mut command = Command::new("git");
        // These keep it from writing the index, starting a monitor, or fetching into a partial clone.
        command.args(["--no-optional-locks", "-c", "core.fsmonitor=false"]).env("GIT_NO_LAZY_FETCH", "1");
        let output = command.args(arguments).current_dir(&root).stdin(Stdio::null()).output().ok()?;
        if !output.status.success() {
            return None;
        }
        Some(String::from_utf8_lossy(&output.stdout).into_owned())
    }))
}

/// A temporary repository with one empty commit on `main`.
pub(super) fn scratch_repository() -> Result<TempDir, String> {
    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    let settings = ["user.name=workflow-lint", "user.email=workflow-lint@example.invalid", "commit.gpgsign=false"];
    let steps: [&[&str]; 2] = [
        &["init", "--quiet", "--template=", "--initial-branch=main"],
        &["-c", "core.hooksPath=none", "commit", "--quiet", "--allow-empty", "--message=Start"],
    ];
    for step in steps {
        let mut command = Command::new("git");
        forget_git_variables(&mut command);
        command.args(settings.iter().flat_map(|setting| ["-c", setting])).args(step);
        let output = command.current_dir(folder.path()).stdin(Stdio::null()).output();
        let output = output.map_err(|error| format!("git did not start: {error}"))?;
        if !output.status.success() {
            return Err(format!("git said: {}", String::from_utf8_lossy(&output.stderr).trim()));
        }
    }
    Ok(folder)
}

/// Inside a git hook, these variables point at the real repository.
pub(super) fn forget_git_variables(command: &mut Command) {
    for (name, _) in std::env::vars_os() {
        if name.to_string_lossy().starts_with("GIT_") {
            command.env_remove(name);
        }
    }
}
