//! A version of a plan that is committed must never change.

use rubric_core::{Git, GitError, Location, paths};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, Rule};

const REMEDY: &str = "restore it, and put the change in a new version";

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct PlanVersions {
    /// The git pathspec of the plans. A plan may move from one folder of its first `*` to another.
    plans: String,
    /// The rule is skipped while this environment variable is 1.
    skip_variable: String,
}

impl Rule for PlanVersions {
    fn reads(&self) -> Vec<String> {
        vec![self.plans.clone()]
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let top = Location::new(".git", 1);
        if std::env::var(&self.skip_variable).is_ok_and(|value| value == "1") {
            out.add(top, format!("skipped, since {} is 1", self.skip_variable)).notice();
            return Ok(());
        }
        if let Err(error) = self.check_plans(context, out) {
            out.add(top, format!("skipped, since {error}")).notice();
        }
        Ok(())
    }
}

impl PlanVersions {
    fn check_plans(&self, context: &Context, out: &mut Findings) -> Result<(), GitError> {
        let git = context.invocation.git()?;
        self.check_uncommitted(git, out)?;
        // Reading the whole history is slow, so only the rule's own flag asks for it.
        if context.invocation.named_checks.iter().any(|id| id == out.rule) {
            self.check_history(git, out)?;
        }
        Ok(())
    }

    /// The committed plans that differ in the index or on disk.
    fn check_uncommitted(&self, git: &Git, out: &mut Findings) -> Result<(), GitError> {
        let status = git.output(&[
            "status",
            "--porcelain=v2",
            "-z",
            "--untracked-files=no",
            "--find-renames",
            "--",
            &self.plans,
        ])?;
        // These paths start at the top of the checkout.
        let prefix = git.prefix()?;
        let mut records = status.split_terminator('\0');
        while let Some(record) = records.next() {
            let fields: Vec<&str> = match record.split(' ').next() {
                Some("1") => record.splitn(9, ' ').collect(),
                Some("2") => record.splitn(10, ' ').collect(),
                _ => record.splitn(11, ' ').collect(),
            };
            let path = fields.last().and_then(|path| path.strip_prefix(&prefix)).unwrap_or_default();
            let fault = match fields[..] {
                ["1", state, ..] if state.contains('A') => continue,
                ["1", state, ..] if state.contains('D') => "was deleted".to_owned(),
                ["1" | "u", ..] => "was modified".to_owned(),
                ["2", state, _, _, _, _, committed, staged, ..] => {
                    match records.next().and_then(|from| from.strip_prefix(&prefix)).unwrap_or_default() {
                        from if committed != staged || state != "R." => format!("was moved from {from} and modified"),
                        from if self.after_status(from) == self.after_status(path) => continue,
                        from => format!("was renamed from {from}"),
                    }
                }
                _ => continue,
            };
            out.add(Location::new(path, 1), format!("this committed plan {fault}: {REMEDY}"));
        }
        Ok(())
    }

    /// The plans that a commit of `HEAD` modified. Merges are left out.
    fn check_history(&self, git: &Git, out: &mut Findings) -> Result<(), GitError> {
        let which = ["log", "--no-merges", "--full-history", "--find-renames", "--diff-filter=MR", "--relative"];
        let how =
            ["--no-follow", "--no-show-signature", "--format=commit %H", "--name-status", "-z", "--", &self.plans];
        let log = git.output(&[&which[..], &how].concat())?;
        let (mut fields, mut commit) = (log.split_terminator('\0'), "");
        while let Some(field) = fields.next().map(str::trim) {
            if let Some(id) = field.strip_prefix("commit ") {
                commit = id;
            // A rename has the old path first.
            } else if let Some(path) = fields.nth(usize::from(field.starts_with('R'))).filter(|_| field != "R100") {
                let message = format!("commit {commit:.12} modified this plan: a change belongs in a new version");
                out.add(Location::new(path, 1), message);
            }
        }
        Ok(())
    }

    /// The part of a plan's path that stays when its task gets another status.
    fn after_status<'a>(&self, path: &'a str) -> Option<&'a str> {
        let tasks = paths::parent(self.plans.split('*').next()?);
        Some(path.strip_prefix(tasks)?.trim_start_matches('/').split_once('/')?.1)
    }
}
