//! Runs a script of the checked tree with `bash`. No other part of the linter starts a program.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::rule::scripts::{Ending, ScriptRunner};

const MAX_STDERR_BYTES: u64 = 4096;
/// How long stderr may stay open after the script has ended.
const STDERR_WAIT: Duration = Duration::from_secs(1);

pub(super) struct Bash<'a> {
    /// The folder in which scripts run.
    pub(super) root: &'a Path,
}

impl ScriptRunner for Bash<'_> {
    fn run(&self, script: &str, input: String, time_limit: Duration) -> std::io::Result<Ending> {
        let mut child = Command::new("bash")
            .args(["--", script])
            .current_dir(self.root)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()?;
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
        let Some(status) = child.wait_timeout(time_limit)? else {
            child.kill()?;
            child.wait()?;
            return Ok(Ending::TimedOut);
        };
        let stderr =
            if status.success() { String::new() } else { receiver.recv_timeout(STDERR_WAIT).unwrap_or_default() };
        Ok(Ending::Exited { status, stderr })
    }
}
