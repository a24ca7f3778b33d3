//! The files that a rule looks at.

use std::collections::BTreeSet;
use std::sync::Arc;

use globset::GlobBuilder;
use rubric_core::{EntryKind, Finding, Location, Matches};
use schemars::JsonSchema;
use serde::Deserialize;

use super::group::Group;
use super::{Context, Findings};

const WILDCARDS: [char; 5] = ['*', '?', '[', '{', '\\'];

/// A path or glob from the root, in which `*` stops at `/`, or a group of a tool's files, such as `claude:agents`.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub(crate) struct Glob(String);

impl TryFrom<String> for Glob {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.starts_with('/') || text.split('/').any(|part| part == "..") {
            return Err(format!("`{text}` is outside the root"));
        }
        if text.contains(" > ") {
            return Err(format!("`{text}` is a place, but a rule takes whole files"));
        }
        build(&text).map_err(|error| error.to_string())?;
        let text = text.trim_start_matches("./");
        Ok(Self(if text.ends_with('/') { format!("{text}**") } else { text.to_owned() }))
    }
}

impl Glob {
    /// The part that has no wildcard.
    pub(crate) fn folder(&self) -> &str {
        let Some(wildcard) = self.0.find(WILDCARDS) else { return &self.0 };
        self.0[..wildcard].rsplit_once('/').map_or(".", |(folder, _)| folder)
    }
}

/// A rule's `in` less its `exclude`, and less that of the config.
#[derive(Default)]
pub(crate) struct FileSet {
    pub(crate) include: Vec<Glob>,
    pub(crate) exclude: Vec<Glob>,
    pub(crate) tracked: Option<Tracked>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Tracked {
    /// Without git, or outside a checkout, the rule is skipped with a warning.
    Only,
    /// Unless the root is the top of a checkout, all files are read.
    IfCheckout,
}

impl FileSet {
    /// The part of the first glob that has no wildcard.
    pub(crate) fn folder(&self) -> &str {
        self.include.first().map_or("", Glob::folder)
    }
}

impl<'a> Context<'a> {
    /// The files of the rule.
    pub(crate) fn paths(&self) -> Vec<String> {
        self.list().0
    }

    /// The files of the rule, and the folders that could not be searched for more.
    pub(crate) fn list(&self) -> (Vec<String>, Vec<Finding>) {
        if let Some(tracked) = self.tracked_files() {
            let paths = tracked.iter().filter(|path| self.has(path) && self.tree.kind(path) == Some(EntryKind::File));
            return (paths.cloned().collect(), Vec::new());
        }
        let lists: Vec<_> = self.files.include.iter().map(|glob| self.matches(&glob.0)).collect();
        let paths: BTreeSet<&String> = lists.iter().flat_map(|list| &list.files).collect();
        let folders = lists.iter().flat_map(|list| &list.unreadable);
        (
            paths.into_iter().filter(|path| !self.leaves_out(path)).cloned().collect(),
            folders.filter(|finding| !self.leaves_out(&finding.location.path)).cloned().collect(),
        )
    }

    /// The only files that the rule may read. `None` if git does not limit them.
    pub(crate) fn tracked_files(&self) -> Option<&'a [String]> {
        match self.files.tracked? {
            Tracked::Only => Some(self.invocation.tracked().unwrap_or_default()),
            Tracked::IfCheckout if self.invocation.is_at_top() => self.invocation.tracked().ok(),
            Tracked::IfCheckout => None,
        }
    }

    /// Whether it is a file of the rule. This does not list them.
    pub(crate) fn has(&self, path: &str) -> bool {
        self.files.include.iter().any(|glob| self.covers(&glob.0, path)) && !self.leaves_out(path)
    }

    pub(crate) fn leaves_out(&self, path: &str) -> bool {
        self.config.excludes(path) || self.files.exclude.iter().any(|glob| self.covers(&glob.0, path))
    }

    /// Reports each path that is not there, and each glob that matches no file. Tells whether all are there.
    pub(crate) fn require_all(&self, globs: &[Glob], out: &mut Findings) -> bool {
        let missing: Vec<_> =
            globs.iter().filter(|it| self.tree.kind(&it.0).is_none() && self.glob(&it.0).is_empty()).collect();
        for glob in &missing {
            let remedy = format!("restore it, or correct `must-exist` under `[settings.{}]`", out.rule);
            out.add(Location::new(glob.folder(), 1), format!("`{}` is missing: {remedy}", glob.0)).subject("missing");
        }
        missing.is_empty()
    }

    /// The files of a glob or a group.
    pub(crate) fn glob(&self, glob: &str) -> Vec<String> {
        self.matches(glob).files.clone()
    }

    /// The first line of a glob's first file or, with none, of the glob itself.
    pub(crate) fn top_of(&self, glob: &str) -> Location {
        Location::new(self.matches(glob).files.first().map_or(glob, String::as_str), 1)
    }

    fn matches(&self, glob: &str) -> Arc<Matches> {
        self.loaded.matches.get(glob, || match Group::named(glob) {
            Some(group) => Arc::new(group.list(self)),
            None if self.loaded.with_ignored => Arc::new(self.tree.glob_with_ignored(glob)),
            None => Arc::new(self.tree.glob(glob)),
        })
    }

    /// Whether a glob or a group has the path.
    pub(crate) fn covers(&self, glob: &str, path: &str) -> bool {
        if let Some(group) = Group::named(glob) {
            return group.contains(path, self);
        }
        let Some(wildcard) = glob.find(WILDCARDS) else { return glob == path };
        // Compiling costs far more than these tests, which settle most cases.
        let ending = glob.rsplit(['*', '?', ']', '}', '\\', '/']).next().unwrap_or_default();
        if !path.starts_with(&glob[..wildcard]) || !path.ends_with(ending) {
            return false;
        }
        let compile = || Some(Arc::new(build(glob).ok()?.compile_matcher()));
        self.loaded.matchers.get(glob, compile).is_some_and(|matcher| matcher.is_match(path))
    }
}

fn build(glob: &str) -> Result<globset::Glob, globset::Error> {
    GlobBuilder::new(glob).literal_separator(true).backslash_escape(true).build()
}
