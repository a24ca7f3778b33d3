//! What the research rules ask git. No question changes the repository.

use std::sync::OnceLock;

use rubric_core::{Git, GitError};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::Context;
use crate::rule::cache::Cache;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct OnBranch {
    /// The branch is looked at here, and on `origin`.
    pub(crate) branch: String,
    /// The path that is looked up, with `{name}`.
    pub(crate) path: String,
    #[serde(skip)]
    is_elsewhere: OnceLock<bool>,
    /// The answer for each path so far.
    #[serde(skip)]
    known: Cache<bool>,
}

impl OnBranch {
    /// Whether another branch is checked out, and this one has the path.
    pub(crate) fn has(&self, path: &str, context: &Context) -> bool {
        let Ok(git) = context.invocation.git() else { return false };
        let is_elsewhere = || {
            git.output(&["rev-parse", "--abbrev-ref", "HEAD"]).is_ok_and(|current| current.trim_end() != self.branch)
        };
        // A name with a colon belongs to a plugin, and not to the repository.
        if path.contains(':') || !self.is_elsewhere.get_or_init(is_elsewhere) {
            return false;
        }
        let is_on = |remote| {
            git.output(&["cat-file", "-e", "--end-of-options", &format!("{remote}{}:./{path}", self.branch)]).is_ok()
        };
        self.known.get(path, || is_on("") || is_on("origin/"))
    }
}

/// What happened to one file.
pub(super) struct Change {
    /// After a rename, the new path.
    pub(super) path: String,
    pub(super) kind: ChangeKind,
}

pub(super) enum ChangeKind {
    Modified,
    Deleted,
    Renamed { from: String, is_modified: bool },
}

/// The committed files that differ in the index or on disk. New files are left out.
pub(super) fn uncommitted(git: &Git, pathspec: &str) -> Result<Vec<Change>, GitError> {
    let status =
        git.output(&["status", "--porcelain=v2", "-z", "--untracked-files=no", "--find-renames", "--", pathspec])?;
    // These paths start at the top of the checkout.
    let prefix = git.prefix()?;
    let from_root =
        |path: Option<&str>| path.and_then(|path| path.strip_prefix(&prefix)).unwrap_or_default().to_owned();
    let mut records = status.split_terminator('\0');
    let mut changes = Vec::new();
    while let Some(record) = records.next() {
        let fields: Vec<&str> = match record.split(' ').next() {
            Some("1") => record.splitn(9, ' ').collect(),
            Some("2") => record.splitn(10, ' ').collect(),
            _ => record.splitn(11, ' ').collect(),
        };
        let kind = match fields[..] {
            ["1", state, ..] if state.contains('A') => continue,
            ["1", state, ..] if state.contains('D') => ChangeKind::Deleted,
            ["1" | "u", ..] => ChangeKind::Modified,
            ["2", state, _, _, _, _, committed, staged, ..] => ChangeKind::Renamed {
                from: from_root(records.next()),
                is_modified: committed != staged || state != "R.",
            },
            _ => continue,
        };
        changes.push(Change { path: from_root(fields.last().copied()), kind });
    }
    Ok(changes)
}

/// The files that a commit of `HEAD` modified or renamed, each with that commit. Merges are left out.
pub(super) fn history(git: &Git, pathspec: &str) -> Result<Vec<(String, Change)>, GitError> {
    let which = ["log", "--no-merges", "--full-history", "--find-renames", "--diff-filter=MR", "--relative"];
    let how = ["--no-follow", "--no-show-signature", "--format=commit %H", "--name-status", "-z", "--", pathspec];
    let log = git.output(&[&which[..], &how].concat())?;
    let mut fields = log.split_terminator('\0');
    let mut commit = "";
    let mut changes = Vec::new();
    while let Some(field) = fields.next().map(str::trim) {
        if let Some(id) = field.strip_prefix("commit ") {
            commit = id;
            continue;
        }
        let kind = match field.strip_prefix('R') {
            Some(score) => {
                ChangeKind::Renamed { from: fields.next().unwrap_or_default().to_owned(), is_modified: score != "100" }
            }
            None => ChangeKind::Modified,
        };
        changes.push((commit.to_owned(), Change { path: fields.next().unwrap_or_default().to_owned(), kind }));
    }
    Ok(changes)
}
