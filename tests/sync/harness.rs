//! Runs `rubric-sync` and git in a scratch repository.

use std::collections::BTreeMap;
use std::process::Command;

pub(crate) use crate::support::{CONFIG, Output, Repo, finish};

pub(crate) const LOCK: &str = ".claude/rubric.lock";

impl Repo {
    pub(crate) fn sync_command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rubric-sync"));
        command.args(arguments).current_dir(self.path("")).env_remove("COLUMNS").env_remove("CLICOLOR_FORCE");
        command
    }

    pub(crate) fn sync(&self, arguments: &[&str]) -> Output {
        finish(&mut self.sync_command(arguments))
    }

    /// Runs it, and expects exit code 0.
    #[track_caller]
    pub(crate) fn settle(&self, arguments: &[&str]) {
        let output = self.sync(arguments);
        assert_eq!(output.code, 0, "{output}");
    }

    /// Runs it, and expects no file to change.
    #[track_caller]
    pub(crate) fn look(&self, arguments: &[&str]) -> Output {
        let before = self.files();
        let output = self.sync(arguments);
        assert!(before == self.files(), "a file changed: {output}");
        output
    }

    /// `rule path:line` for each finding of `--check`.
    pub(crate) fn drift(&self) -> Vec<String> {
        let output = self.look(&["--check", "--format", "json"]);
        let report: serde_json::Value = serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{output}"));
        let line = |finding: &serde_json::Value| {
            format!("{} {}:{}", finding["rule"].as_str().unwrap(), finding["path"].as_str().unwrap(), finding["line"])
        };
        report["findings"].as_array().unwrap().iter().map(line).collect()
    }

    pub(crate) fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    pub(crate) fn remove(&self, path: &str) {
        std::fs::remove_file(self.path(path)).unwrap();
    }

    pub(crate) fn files(&self) -> BTreeMap<std::path::PathBuf, Vec<u8>> {
        let entries =
            walkdir::WalkDir::new(self.path("")).into_iter().filter_entry(|entry| entry.file_name() != ".git");
        let files = entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
        files.map(|entry| (entry.path().to_owned(), std::fs::read(entry.path()).unwrap())).collect()
    }
}
