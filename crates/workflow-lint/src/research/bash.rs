//! Runs a script of the checked tree with `bash`.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use subprocess::{Exec, ExitStatus, Redirection};
use tempfile::TempDir;

const MAX_STDERR_BYTES: u64 = 4096;
/// How long stderr may stay open after the script has ended.
const STDERR_WAIT: Duration = Duration::from_secs(1);

/// A temporary repository with one empty commit on `main`. It is deleted with this value.
pub(super) struct ScratchRepository(TempDir);

impl ScratchRepository {
    pub(super) fn new() -> io::Result<Self> {
        let repository = Self(tempfile::tempdir()?);
        let settings = ["user.name=workflow-lint", "user.email=workflow-lint@example.invalid", "commit.gpgsign=false"];
        let steps: [&[&str]; 2] = [
            &["init", "--quiet", "--template=", "--initial-branch=main"],
            &["-c", "core.hooksPath=none", "commit", "--quiet", "--allow-empty", "--message=Start"],
        ];
        for step in steps {
            let git = Exec::cmd("git").args(settings.iter().flat_map(|setting| ["-c", setting])).args(step);
            let output = without_git_variables(git).cwd(repository.0.path()).stdin(Redirection::Null).capture()?;
            if !output.success() {
                return Err(io::Error::other(format!("git said: {}", output.stderr_str().trim())));
            }
        }
        Ok(repository)
    }

    /// Makes the git commands of a script see this repository in place of the real one.
    pub(super) fn enter(&self, script: Exec) -> Exec {
        without_git_variables(script).env("GIT_DIR", self.0.path().join(".git")).env("GIT_WORK_TREE", self.0.path())
    }
}

/// Inside a git hook, these variables point at the real repository.
fn without_git_variables(command: Exec) -> Exec {
    let is_of_git = |name: &OsString| name.to_string_lossy().starts_with("GIT_");
    std::env::vars_os().map(|(name, _)| name).filter(is_of_git).fold(command, Exec::env_remove)
}

/// Runs the script with `input` on its stdin, and gives its status and, if it failed, the start of its stderr. `None`
/// if it ran past the time limit, and was stopped.
pub(super) fn run(script: Exec, input: String, time_limit: Duration) -> io::Result<Option<(ExitStatus, String)>> {
    let mut job = script.stdin(Redirection::Pipe).stdout(Redirection::Null).stderr(Redirection::Pipe).start()?;
    // The pipes get threads that no one joins: a script that does not read, or whose children
    // outlive it, must not hold the run past the time limit.
    if let Some(mut stdin) = job.stdin.take() {
        thread::Builder::new().spawn(move || stdin.write_all(input.as_bytes()))?;
    }
    let (sender, receiver) = mpsc::channel();
    if let Some(mut stderr) = job.stderr.take() {
        thread::Builder::new().spawn(move || {
            let mut said = Vec::new();
            let _ = (&stderr).take(MAX_STDERR_BYTES).read_to_end(&mut said);
            let _ = sender.send(String::from_utf8_lossy(&said).into_owned());
            io::copy(&mut stderr, &mut io::sink())
        })?;
    }
    let Some(status) = job.wait_timeout(time_limit)? else {
        job.kill()?;
        return Ok(None);
    };
    let stderr = if status.success() { String::new() } else { receiver.recv_timeout(STDERR_WAIT).unwrap_or_default() };
    Ok(Some((status, stderr)))
}
