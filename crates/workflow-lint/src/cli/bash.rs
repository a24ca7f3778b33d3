//! Runs a script of the checked tree with `bash`.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::Duration;

use tempfile::TempDir;
use wait_timeout::ChildExt;

use super::git;
use crate::rule::scripts::{Ending, Script, ScriptRunner};

const MAX_STDERR_BYTES: u64 = 4096;
/// How long stderr may stay open after the script has ended.
const STDERR_WAIT: Duration = Duration::from_secs(1);

pub(super) struct Bash<'a> {
    /// The folder in which scripts run.
    root: &'a Path,
    /// It is made when a script first needs it, and deleted after the run.
    scratch_repository: OnceLock<Result<TempDir, String>>,
}

impl<'a> Bash<'a> {
    pub(super) fn new(root: &'a Path) -> Self {
        Self { root, scratch_repository: OnceLock::new() }
    }

    fn command(&self, script: &Script) -> std::io::Result<Command> {
        let mut command = Command::new("bash");
        if script.has_scratch_repository {
            let folder = match self.scratch_repository.get_or_init(git::scratch_repository) {
                Ok(folder) => folder.path(),
                Err(cause) => {
                    return Err(std::io::Error::other(format!("it needs a temporary repository, but {cause}")));
                }
            };
            git::forget_git_variables(&mut command);
            command.env("GIT_DIR", folder.join(".git")).env("GIT_WORK_TREE", folder);
        }
        command.args(["--", script.path]).envs(script.variables).current_dir(self.root);
        Ok(command)
    }
}

impl ScriptRunner for Bash<'_> {
    fn run(&self, script: &Script, input: String) -> std::io::Result<Ending> {
        let mut child =
            self.command(script)?.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        // The pipes get threads that no one joins: a script that does not read, or whose children
        // outlive it, must not hold the run past the time limit.
        if let Some(mut stdin) = child.stdin.take() {
            thread::Builder::new().spawn(move || stdin.write_all(input.as_bytes()))?;
        }
        let (sender, receiver) = mpsc::channel();
        if let Some(mut stderr) = child.stderr.take() {
            thread::Builder::new().spawn(move || {
                let mut said = Vec::new();
                let _ = stderr.by_ref().take(MAX_STDERR_BYTES).read_to_end(&mut said);
                let _ = sender.send(String::from_utf8_lossy(&said).into_owned());
                std::io::copy(&mut stderr, &mut std::io::sink())
            })?;
        }
        let Some(status) = child.wait_timeout(script.time_limit)? else {
            child.kill()?;
            child.wait()?;
            return Ok(Ending::TimedOut);
        };
        let stderr =
            if status.success() { String::new() } else { receiver.recv_timeout(STDERR_WAIT).unwrap_or_default() };
        Ok(Ending::Exited { status, stderr })
    }
}
