//! A version of a plan that is committed must never change.

use rubric_core::{GitError, Location, paths};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::research::git::{self, Change, ChangeKind};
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
        for Change { path, kind } in git::uncommitted(git, &self.plans)? {
            let fault = match kind {
                ChangeKind::Modified => "was modified".to_owned(),
                ChangeKind::Deleted => "was deleted".to_owned(),
                ChangeKind::Renamed { from, is_modified: true } => format!("was moved from {from} and modified"),
                ChangeKind::Renamed { from, .. } if self.after_status(&from) == self.after_status(&path) => continue,
                ChangeKind::Renamed { from, .. } => format!("was renamed from {from}"),
            };
            out.add(Location::new(path, 1), format!("this committed plan {fault}: {REMEDY}"));
        }
        // Reading the whole history is slow, so only the rule's own flag asks for it.
        if !context.invocation.named_checks.iter().any(|id| id == out.rule) {
            return Ok(());
        }
        for (commit, Change { path, kind }) in git::history(git, &self.plans)? {
            if !matches!(kind, ChangeKind::Renamed { is_modified: false, .. }) {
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
