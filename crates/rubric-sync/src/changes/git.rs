//! Ranges of revisions.

use rubric_core::{Error, Git, GitError};

/// The commits at the two ends of a range. The work tree is `None`.
pub(super) fn resolve(git: &Git, range: &str) -> Result<(String, Option<String>), Error> {
    // Git would read it as `HEAD`, and a variable that is not set would then pass every change.
    if range.trim().is_empty() || range.starts_with("..") {
        return Err(Error::Usage(format!("the range `{range}` has no start; name one, as in `main...HEAD`")));
    }
    git.output(&["rev-parse", "--git-dir"]).map_err(failed)?;
    if let Some((base, tip)) = range.split_once("...") {
        let (base_commit, tip_commit) = (commit(git, base)?, commit(git, tip)?);
        let fork = line(git, &["merge-base", &base_commit, &tip_commit]);
        let fork =
            fork.ok_or_else(|| lacking(git, format!("the two ends of `{range}` have no commit in common"), base))?;
        return Ok((fork, Some(tip_commit)));
    }
    match range.split_once("..") {
        Some((first, last)) => Ok((commit(git, first)?, Some(commit(git, last)?))),
        None => Ok((commit(git, range)?, None)),
    }
}

pub(super) fn failed(error: GitError) -> Error {
    Error::Usage(match error {
        GitError::NotStarted(cause) => format!("`changes` needs the `git` command, which did not start: {cause}"),
        GitError::Failed(said) => format!("`changes` reads revisions through git, which said: {said}"),
    })
}

fn line(git: &Git, arguments: &[&str]) -> Option<String> {
    git.output(arguments).ok().map(|text| text.trim().to_owned())
}

fn commit(git: &Git, revision: &str) -> Result<String, Error> {
    let revision = if revision.is_empty() { "HEAD" } else { revision };
    let commit =
        line(git, &["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")]);
    commit.ok_or_else(|| lacking(git, format!("git knows no revision `{revision}`"), revision))
}

fn lacking(git: &Git, problem: String, revision: &str) -> Error {
    if line(git, &["rev-parse", "--is-shallow-repository"]).as_deref() != Some("true") {
        return Error::Usage(format!("{problem}; check its spelling, or fetch it"));
    }
    let name = revision.split(['~', '^']).next().unwrap_or_default().trim_start_matches("origin/");
    let is_branch = !matches!(name, "" | "HEAD") && !name.bytes().all(|byte| byte.is_ascii_hexdigit());
    let target = if revision.starts_with("origin/") { "refs/remotes/origin/" } else { "" };
    let branch = if is_branch { format!(" origin {name}:{target}{name}") } else { String::new() };
    let advice = format!("run `git fetch --unshallow{branch}`, or check out with `fetch-depth: 0`");
    Error::Usage(format!("{problem} in this shallow clone; {advice}"))
}
