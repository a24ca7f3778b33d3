//! The git command, and ranges of revisions.

use std::path::Path;
use std::process::Command;

use rubric_core::{Error, GitError};

#[derive(Clone, Copy)]
pub(super) struct Git<'a> {
    root: &'a Path,
}

impl<'a> Git<'a> {
    pub(super) fn new(root: &'a Path) -> Self {
        Self { root }
    }

    pub(super) fn root(self) -> &'a Path {
        self.root
    }

    /// The commits at the two ends of a range. The work tree is `None`.
    pub(super) fn resolve(self, range: &str) -> Result<(String, Option<String>), Error> {
        // Git would read it as `HEAD`, and a variable that is not set would then pass every change.
        if range.trim().is_empty() || range.starts_with("..") {
            return Err(Error::Usage(format!("the range `{range}` has no start; name one, as in `main...HEAD`")));
        }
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
        rubric_core::Git::new(self.root).command(arguments)
    }

    pub(super) fn output(self, arguments: &[&str]) -> Result<String, Error> {
        rubric_core::Git::new(self.root).output(arguments).map_err(|error| match error {
            GitError::NotStarted(cause) => not_started(cause),
            GitError::Failed(said) => {
                Error::Usage(format!("`changes` reads revisions through git, which said: {said}"))
            }
        })
    }

    fn line(self, arguments: &[&str]) -> Option<String> {
        self.output(arguments).ok().map(|text| text.trim().to_owned())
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
