//! The files that a rule looks at.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use globset::{GlobBuilder, GlobMatcher};
use rubric_core::{Config, EntryKind, Finding, Matches, Tree};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::group::Group;
use crate::rule::invocation::Invocation;
use crate::rule::loaded::Loaded;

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
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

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
    /// The files, and the folders that could not be searched for more.
    pub(crate) fn list(&self, tree: &Tree, globs: &Globs, invocation: &Invocation) -> (Vec<String>, Vec<Finding>) {
        if let Some(tracked) = self.tracked_files(invocation) {
            let paths = tracked.iter().filter(|path| self.contains(path, tree, globs));
            return (paths.filter(|path| tree.kind(path) == Some(EntryKind::File)).cloned().collect(), Vec::new());
        }
        let lists: Vec<_> = self.include.iter().map(|glob| globs.list(tree, &glob.0)).collect();
        let paths: BTreeSet<&String> = lists.iter().flat_map(|list| &list.files).collect();
        let folders = lists.iter().flat_map(|list| &list.unreadable);
        (
            paths.into_iter().filter(|path| !self.leaves_out(path, tree, globs)).cloned().collect(),
            folders.filter(|finding| !self.leaves_out(&finding.location.path, tree, globs)).cloned().collect(),
        )
    }

    /// The only files that the rule may read. `None` if git does not limit them.
    pub(crate) fn tracked_files<'g>(&self, invocation: &'g Invocation) -> Option<&'g [String]> {
        match self.tracked? {
            Tracked::Only => Some(invocation.tracked().unwrap_or_default()),
            Tracked::IfCheckout if invocation.is_at_top() => invocation.tracked().ok(),
            Tracked::IfCheckout => None,
        }
    }

    /// Answers without listing the files.
    pub(crate) fn contains(&self, path: &str, tree: &Tree, globs: &Globs) -> bool {
        self.include.iter().any(|glob| globs.covers(tree, &glob.0, path)) && !self.leaves_out(path, tree, globs)
    }

    pub(crate) fn leaves_out(&self, path: &str, tree: &Tree, globs: &Globs) -> bool {
        globs.config.excludes(path) || self.exclude.iter().any(|glob| globs.covers(tree, &glob.0, path))
    }

    /// The part of the first glob that has no wildcard.
    pub(crate) fn folder(&self) -> &str {
        self.include.first().map_or("", Glob::folder)
    }
}

/// Most rules share their globs, so each is compiled and listed once in a run.
pub(crate) struct Globs<'a> {
    config: &'a Config,
    /// Whether a glob also matches files that git ignores.
    pub(crate) with_ignored: bool,
    pub(crate) loaded: Loaded,
    matchers: Mutex<HashMap<String, Option<GlobMatcher>>>,
    lists: Mutex<HashMap<String, Arc<Matches>>>,
}

impl<'a> Globs<'a> {
    pub(crate) fn of(config: &'a Config) -> Self {
        Self {
            config,
            with_ignored: false,
            loaded: Loaded::default(),
            matchers: Mutex::default(),
            lists: Mutex::default(),
        }
    }

    pub(crate) fn list(&self, tree: &Tree, glob: &str) -> Arc<Matches> {
        let mut lists = self.lists.lock().unwrap_or_else(PoisonError::into_inner);
        let list = lists.entry(glob.to_owned()).or_insert_with(|| match Group::named(glob) {
            Some(group) => Arc::new(group.list(tree, &self.loaded)),
            None if self.with_ignored => Arc::new(tree.glob_with_ignored(glob)),
            None => Arc::new(tree.glob(glob)),
        });
        Arc::clone(list)
    }

    /// Whether a glob or a group has the path.
    pub(crate) fn covers(&self, tree: &Tree, glob: &str, path: &str) -> bool {
        match Group::named(glob) {
            Some(group) => group.contains(path, tree, &self.loaded),
            None => self.is_match(glob, path),
        }
    }

    pub(crate) fn is_match(&self, glob: &str, path: &str) -> bool {
        let Some(wildcard) = glob.find(WILDCARDS) else { return glob == path };
        // Compiling costs far more than these tests, which settle most cases.
        let ending = glob.rsplit(['*', '?', ']', '}', '\\', '/']).next().unwrap_or_default();
        if !path.starts_with(&glob[..wildcard]) || !path.ends_with(ending) {
            return false;
        }
        let mut matchers = self.matchers.lock().unwrap_or_else(PoisonError::into_inner);
        let compile = || build(glob).ok().map(|glob| glob.compile_matcher());
        let matcher = matchers.entry(glob.to_owned()).or_insert_with(compile);
        matcher.as_ref().is_some_and(|matcher| matcher.is_match(path))
    }
}

fn build(glob: &str) -> Result<globset::Glob, globset::Error> {
    GlobBuilder::new(glob).literal_separator(true).backslash_escape(true).build()
}
