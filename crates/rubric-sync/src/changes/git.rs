//! The git command, and ranges of revisions.

use std::path::Path;
use std::process::{Command, Stdio};

use rubric_core::Error;

#[derive(Clone, Copy)]
pub(super) struct Git<'a> {
    root: &'a Path,
    is_submodule: bool,
}

impl<'a> Git<'a> {
    pub(super) fn new(root: &'a Path) -> Self {
        Self { root, is_submodule: false }
    }

    pub(super) fn of_submodule(root: &'a Path) -> Self {
        Self { root, is_submodule: true }
    }

    pub(super) fn root(self) -> &'a Path {
        self.root
    }

    /// The commits at the two ends of a range. The work tree is `None`.
    pub(super) fn resolve(self, range: &str) -> Result<(String, Option<String>), Error> {
        self.output(&["rev-parse", "--git-dir"])?;
        if let Some((base, tip)) = range.split_once("...") {
            let (base_commit, tip_commit) = (self.commit(base)?, self.commit(tip)?);
            let fork = self.line(&["merge-base", &base_commit, &tip_commit]);
            let fork =
                fork.ok_or_else(|| self.lacking(format!("the two ends of `{range}` have no commit in common"), base))?;
            return Ok((fork, Some(tip_commit)));
        }
        match range.split_once("..") {
            Some((first, last)) => Ok((self.commit(first)?, Some(self.commit(last)?))),
            None => Ok((self.commit(range)?, None)),
        }
    }

    /// The root's path from the top of the repository.
    pub(super) fn folder_in_repository(self) -> String {
        self.line(&["rev-parse", "--show-prefix"]).unwrap_or_default().trim_end_matches('/').to_owned()
    }

    pub(super) fn command(self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        // A partial clone would otherwise go to the network for a file.
        command.current_dir(self.root).args(arguments).env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::null());
        if self.is_submodule {
            // In a git hook these name the outer repository.
            command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        }
        command
    }

    pub(super) fn output(self, arguments: &[&str]) -> Result<Vec<u8>, Error> {
        let output = self.command(arguments).output().map_err(not_started)?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(Error::Usage(format!("`changes` reads revisions through git, which said: {}", said.trim())));
        }
        Ok(output.stdout)
    }

    fn line(self, arguments: &[&str]) -> Option<String> {
        self.output(arguments).ok().map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned())
    }

    fn commit(self, revision: &str) -> Result<String, Error> {
        let revision = if revision.is_empty() { "HEAD" } else { revision };
        let commit =
            self.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")]);
        commit.ok_or_else(|| self.lacking(format!("git knows no revision `{revision}`"), revision))
    }

    fn lacking(self, problem: String, revision: &str) -> Error {
        if self.line(&["rev-parse", "--is-shallow-repository"]).as_deref() != Some("true") {
            return Error::Usage(format!("{problem}; check its spelling, or fetch it"));
        }
        let name = revision.split(['~', '^']).next().unwrap_or_default().trim_start_matches("origin/");
        let is_branch = !matches!(name, "" | "HEAD") && !name.bytes().all(|byte| byte.is_ascii_hexdigit());
        let target = if revision.starts_with("origin/") { "refs/remotes/origin/" } else { "" };
        let branch = if is_branch { format!(" origin {name}:{target}{name}") } else { String::new() };
        let advice = format!("run `git fetch --unshallow{branch}`, or check out with `fetch-depth: 0`");
        Error::Usage(format!("{problem} in this shallow clone; {advice}"))
    }
}

pub(super) fn not_started(error: std::io::Error) -> Error {
    Error::Usage(format!("`changes` needs the `git` command, which did not start: {error}"))
}
