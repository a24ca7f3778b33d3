//! What there is to say about a path that does not exist. Each folder is read once, however many such paths it has.

use std::collections::HashMap;
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rubric_core::{Tree, paths};
use xxhash_rust::xxh3::xxh3_64;

use crate::rule::Context;
use crate::syntax::text::file_name;

/// The files of one folder, found by a name that is one typo away.
#[derive(Default)]
pub(super) struct Listing {
    paths: Vec<String>,
    /// Each of the [`typo_keys`] of each file, with the index of its path. Sorted.
    keys: Vec<(u64, usize)>,
}

impl<'a> Context<'a> {
    /// A link that leaves the root counts: it cannot be read, but it is there.
    pub(crate) fn exists(&self, path: &str) -> bool {
        self.tree.kind(path).is_some() || self.tree.file(path).is_err_and(|error| !error.is_missing())
    }

    /// Whether `written` is found from a folder above `citer`. If a link leads to that file, from its real place too.
    pub(crate) fn is_found_from(&self, citer: &str, written: &str) -> bool {
        let is_above = |file: &str| {
            let readings: Vec<_> =
                paths::folders_above(file).filter_map(|folder| paths::join(folder, written)).collect();
            readings.iter().rev().any(|path| self.tree.kind(path).is_some())
        };
        is_above(citer) || is_above(&self.tree.real_path(citer))
    }

    /// Whether a `.gitignore` covers `path`, so that a clean checkout is not expected to have it.
    pub(crate) fn is_ignored(&self, path: &str) -> bool {
        for folder in paths::folders_above(path) {
            let read = || read_gitignore(self.tree, folder).map(Arc::new);
            let Some(patterns) = self.loaded.ignore_files.get(folder, read) else { continue };
            let found = patterns.matched_path_or_any_parents(path[folder.len()..].trim_start_matches('/'), false);
            // The nearest file that speaks of the path decides.
            if !found.is_none() {
                return found.is_ignore();
            }
        }
        false
    }

    /// The folders, anywhere in the project, from which a path leads to a file.
    pub(crate) fn folders_with(&self, ending: &str) -> Vec<&'a str> {
        let by_name = self.loaded.by_name.get_or_init(|| {
            let mut by_name: HashMap<String, Vec<String>> = HashMap::new();
            for path in self.tree.glob("**").files {
                by_name.entry(file_name(&path).to_owned()).or_default().push(path);
            }
            by_name
        });
        let namesakes = by_name.get(file_name(ending)).into_iter().flatten();
        namesakes.filter_map(|path| paths::without_ending(path, ending.trim_start_matches("./"))).collect()
    }

    /// `advice`, and then the file in the same folder that `path` is a typo for, if there is one.
    pub(crate) fn with_nearest(&self, path: &str, advice: &str) -> String {
        let folder = paths::parent(path);
        match self.loaded.listings.get(folder, || Arc::new(Listing::read(self.tree, folder))).meant_by(path) {
            Some(meant) => format!("{advice}; the nearest is `{meant}`"),
            None => advice.to_owned(),
        }
    }
}

impl Listing {
    fn read(tree: &Tree, folder: &str) -> Self {
        let paths = tree.glob(&paths::join(&globset::escape(folder), "*").unwrap_or_default()).files;
        let mut keys = Vec::new();
        for (index, path) in paths.iter().enumerate() {
            keys.extend(typo_keys(&loose_name(path)).map(|key| (key, index)));
        }
        keys.sort_unstable();
        Self { paths, keys }
    }

    /// The first file whose name is at most one added, dropped, changed or swapped letter away.
    fn meant_by(&self, path: &str) -> Option<&str> {
        let name = loose_name(path);
        let mut candidates = Vec::new();
        for wanted in typo_keys(&name) {
            let from_first = &self.keys[self.keys.partition_point(|&(key, _)| key < wanted)..];
            candidates.extend(from_first.iter().take_while(|&&(key, _)| key == wanted).map(|&(_, index)| index));
        }
        candidates.sort_unstable();
        let mut paths = candidates.into_iter().map(|index| self.paths[index].as_str());
        paths.find(|other| strsim::osa_distance(&loose_name(other), &name) <= 1)
    }
}

/// Hashes of the name, and of the name without each one of its letters. Names that are one typo apart share one.
fn typo_keys(name: &str) -> impl Iterator<Item = u64> {
    let shortened = name.char_indices().map(|(at, letter)| [&name[..at], &name[at + letter.len_utf8()..]].concat());
    shortened.chain([name.to_owned()]).map(|text| xxh3_64(text.as_bytes()))
}

/// Letter case, and `_` for `-`, do not count as typos.
fn loose_name(path: &str) -> String {
    file_name(path).replace('_', "-").to_lowercase()
}

fn read_gitignore(tree: &Tree, folder: &str) -> Option<Gitignore> {
    let file = tree.file(&paths::join(folder, ".gitignore")?).ok()?;
    let mut patterns = GitignoreBuilder::new("");
    for line in file.text().lines() {
        // Git skips a pattern that it cannot read.
        patterns.add_line(None, line).ok();
    }
    patterns.build().ok()
}
