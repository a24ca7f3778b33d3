//! A scratch repository, and `workflow-lint` run in it.

#![allow(dead_code, reason = "each test file uses its own part")]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub(crate) const CONFIG: &str = ".claude/rubric.toml";
pub(crate) const WORKFLOW: &str = ".claude/workflow.yaml";

pub(crate) struct Repo(tempfile::TempDir);

pub(crate) struct Output {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Repo {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let repo = Self(tempfile::tempdir().unwrap());
        fs::create_dir(repo.path(".git")).unwrap();
        for (path, text) in files {
            repo.write(path, text);
        }
        repo
    }

    /// With a config that extends no pack.
    pub(crate) fn with_config(entries: &str, files: &[(&str, &str)]) -> Self {
        let repo = Self::new(files);
        repo.write(CONFIG, format!("version = 1\nextends = []\n{entries}"));
        repo
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub(crate) fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old:?}");
        self.write(path, text.replacen(old, new, 1));
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_workflow-lint"));
        command.args(arguments).current_dir(self.0.path()).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs git in the repository, with no settings of the user's.
    pub(crate) fn git(&self, line: &str) -> Output {
        let mut command = Command::new("git");
        command.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]).args(line.split(' '));
        // A git hook that runs the tests sets these to the project's own repository.
        command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
        finish(command.current_dir(self.path("")).env("GIT_CONFIG_GLOBAL", self.path(".git/no-config")))
    }

    /// Commits every file. The first commit is on `main`.
    #[track_caller]
    pub(crate) fn commit(&self) {
        for line in ["init -qb main", "add -A", "commit -qm step"] {
            let output = self.git(line);
            assert_eq!(output.code, 0, "{output}");
        }
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Output {
        self.feed(arguments, "")
    }

    pub(crate) fn feed(&self, arguments: &[&str], stdin: &str) -> Output {
        let mut child = self.command(arguments).spawn().unwrap();
        // A run that refuses its arguments does not read.
        let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// `level rule path:line` for each finding.
    pub(crate) fn findings(&self, arguments: &[&str]) -> Vec<String> {
        let output = self.run(&[arguments, &["--format", "json"]].concat());
        let report: Value = serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{output}"));
        let findings = report["findings"].as_array().unwrap();
        assert_eq!(output.code, i32::from(findings.iter().any(|finding| finding["level"] == "error")));
        let line = |finding: &Value| {
            let [level, rule, path] = ["level", "rule", "path"].map(|key| finding[key].as_str().unwrap());
            format!("{level} {rule} {path}:{}", finding["line"])
        };
        findings.iter().map(line).collect()
    }
}

impl std::fmt::Display for Output {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}{}exit {}", self.stdout, self.stderr, self.code)
    }
}

pub(crate) fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files directly in a folder of the project, in order.
pub(crate) fn files_in(folder: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(project(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

pub(crate) fn finish(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// A generated page must have this text. `UPDATE_DOCS=1` writes it.
pub(crate) fn assert_fresh(page: &str, text: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(project(page), text).unwrap();
    }
    let saved = fs::read_to_string(project(page)).unwrap().replace("\r\n", "\n");
    assert!(saved == text, "{page} is stale: run `UPDATE_DOCS=1 cargo test -- docs reference`");
}
