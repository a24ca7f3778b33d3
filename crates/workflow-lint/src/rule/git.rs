//! What rules may ask git. No question changes the repository, and each gives `None` if git cannot answer.

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock, PoisonError};

/// What a rule that needs an answer says when it gets none.
pub(crate) const NO_GIT: &str = "skipped, since git is missing or this folder is not a checkout";

/// Runs git in the root with these arguments, and gives its output if it succeeds.
pub(crate) type GitRunner = Box<dyn Fn(&[&str]) -> Option<String> + Send + Sync>;

/// The default has no git, and answers nothing.
#[derive(Default)]
pub(crate) struct Git {
    runner: Option<GitRunner>,
    prefix: OnceLock<Option<String>>,
    tracked: OnceLock<Option<Vec<String>>>,
    branch: OnceLock<Option<String>>,
    objects: Mutex<HashMap<String, bool>>,
}

/// What happened to one file.
pub(crate) struct Change {
    /// After a rename, the new path.
    pub(crate) path: String,
    pub(crate) kind: ChangeKind,
}

pub(crate) enum ChangeKind {
    Modified,
    Deleted,
    Renamed { from: String, is_modified: bool },
}

impl Git {
    pub(crate) fn new(runner: GitRunner) -> Self {
        Self { runner: Some(runner), ..Self::default() }
    }

    /// Whether the root is the top of a checkout, and not a folder inside one.
    pub(crate) fn is_at_top(&self) -> bool {
        self.prefix() == Some("")
    }

    /// The files below the root that git tracks. Some may not be on disk.
    pub(crate) fn tracked(&self) -> Option<&[String]> {
        let tracked = self.tracked.get_or_init(|| {
            let mut paths: Vec<String> =
                self.ask(&["ls-files", "-z"])?.split_terminator('\0').map(Into::into).collect();
            // A file with a conflict is listed once for each side.
            paths.dedup();
            Some(paths)
        });
        tracked.as_deref()
    }

    /// The branch that is checked out, or `HEAD` if there is none.
    pub(crate) fn branch(&self) -> Option<&str> {
        self.branch.get_or_init(|| self.ask(&["rev-parse", "--abbrev-ref", "HEAD"])).as_deref().map(str::trim_end)
    }

    /// Whether a revision has a file or folder at this path.
    pub(crate) fn has_path(&self, revision: &str, path: &str) -> bool {
        let mut objects = self.objects.lock().unwrap_or_else(PoisonError::into_inner);
        let known = objects.entry(format!("{revision}:./{path}"));
        *known.or_insert_with_key(|object| self.ask(&["cat-file", "-e", "--end-of-options", object]).is_some())
    }

    /// The committed files that differ in the index or on disk. New files are left out.
    pub(crate) fn uncommitted(&self, pathspec: &str) -> Option<Vec<Change>> {
        let status =
            self.ask(&["status", "--porcelain=v2", "-z", "--untracked-files=no", "--find-renames", "--", pathspec])?;
        // These paths start at the top of the checkout.
        let prefix = self.prefix()?;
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
                    from: records.next()?.strip_prefix(prefix)?.to_owned(),
                    is_modified: committed != staged || state != "R.",
                },
                _ => continue,
            };
            changes.push(Change { path: fields.last()?.strip_prefix(prefix)?.to_owned(), kind });
        }
        Some(changes)
    }

    /// The files that a commit of `HEAD` modified or renamed, each with that commit. Merges are left out.
    pub(crate) fn history(&self, pathspec: &str) -> Option<Vec<(String, Change)>> {
        let which = ["log", "--no-merges", "--full-history", "--find-renames", "--diff-filter=MR", "--relative"];
        let how = ["--no-follow", "--no-show-signature", "--format=commit %H", "--name-status", "-z", "--", pathspec];
        let log = self.ask(&[&which[..], &how].concat())?;
        let mut fields = log.split_terminator('\0');
        let mut commit = "";
        let mut changes = Vec::new();
        while let Some(field) = fields.next().map(str::trim) {
            if let Some(id) = field.strip_prefix("commit ") {
                commit = id;
                continue;
            }
            let kind = match field.strip_prefix('R') {
                Some(score) => ChangeKind::Renamed { from: fields.next()?.to_owned(), is_modified: score != "100" },
                None => ChangeKind::Modified,
            };
            changes.push((commit.to_owned(), Change { path: fields.next()?.to_owned(), kind }));
        }
        Some(changes)
    }

    /// The path from the top of the checkout to the root, with a final slash unless it is empty.
    fn prefix(&self) -> Option<&str> {
        let prefix = self.prefix.get_or_init(|| self.ask(&["rev-parse", "--show-prefix"]));
        prefix.as_deref().map(|line| line.trim_end_matches('\n'))
    }

    fn ask(&self, arguments: &[&str]) -> Option<String> {
        self.runner.as_ref()?(arguments)
    }
}
