//! How a rule asks for a script of the checked tree to be run. Only the command line can allow that.

use std::process::ExitStatus;
use std::time::Duration;

/// Runs scripts for rules.
pub(crate) trait ScriptRunner: Sync {
    /// Runs the script at this path of the tree with `input` on its stdin.
    fn run(&self, script: &str, input: String, time_limit: Duration) -> std::io::Result<Ending>;
}

/// How a run of a script ended.
pub(crate) enum Ending {
    /// `stderr` is the start of what a script that failed wrote there.
    Exited { status: ExitStatus, stderr: String },
    /// It ran past the time limit, and was stopped.
    TimedOut,
}
