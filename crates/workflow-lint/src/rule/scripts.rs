//! How a rule asks for a script of the checked tree to be run. Only the command line can allow that.

use std::collections::BTreeMap;
use std::process::ExitStatus;
use std::time::Duration;

/// Runs scripts for rules.
pub(crate) trait ScriptRunner: Sync {
    /// Runs the script with `input` on its stdin.
    fn run(&self, script: &Script, input: String) -> std::io::Result<Ending>;
}

/// A script, and how to run it.
pub(crate) struct Script<'a> {
    /// In the tree.
    pub(crate) path: &'a str,
    pub(crate) time_limit: Duration,
    /// Set on top of the inherited ones.
    pub(crate) variables: &'a BTreeMap<String, String>,
    /// Whether its git commands see a temporary repository in place of the real one.
    pub(crate) has_scratch_repository: bool,
}

/// How a run of a script ended.
pub(crate) enum Ending {
    /// `stderr` is the start of what a script that failed wrote there.
    Exited { status: ExitStatus, stderr: String },
    /// It ran past the time limit, and was stopped.
    TimedOut,
}
