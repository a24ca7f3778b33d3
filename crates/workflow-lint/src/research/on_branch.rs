//! `on-branch`: a name that another branch has.

use std::sync::OnceLock;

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
