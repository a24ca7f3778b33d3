//! What there is to say about a path that does not exist. Each folder is read once, however many such paths it has.

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rubric_core::{Tree, paths};
use xxhash_rust::xxh3::xxh3_64;

use crate::syntax::text::file_name;

/// Keeps what it has read of one tree.
#[derive(Default)]
pub(super) struct DeadPaths {
    /// By folder. `None` for a folder with no `.gitignore`.
    ignore_files: Mutex<HashMap<String, Option<Gitignore>>>,
    /// By folder.
    listings: Mutex<HashMap<String, Listing>>,
    /// Every file of the project, by its name.
    by_name: OnceLock<HashMap<String, Vec<String>>>,
}

/// The files of one folder, found by a name that is one typo away.
struct Listing {
    paths: Vec<String>,
    /// Each of the [`typo_keys`] of each file, with the index of its path. Sorted.
    keys: Vec<(u64, usize)>,
}

impl DeadPaths {
    /// Whether a `.gitignore` covers `path`, so that a clean checkout is not expected to have it.
    pub(super) fn is_ignored(&self, tree: &Tree, path: &str) -> bool {
        let mut ignore_files = self.ignore_files.lock().unwrap_or_else(PoisonError::into_inner);
        for folder in paths::folders_above(path) {
            let patterns = ignore_files.entry(folder.to_owned()).or_insert_with(|| read_gitignore(tree, folder));
            let Some(patterns) = patterns else { continue };
            let found = patterns.matched_path_or_any_parents(path[folder.len()..].trim_start_matches('/'), false);
            // The nearest file that speaks of the path decides.
            if !found.is_none() {
                return found.is_ignore();
            }
        }
        false
    }

    /// The folders, anywhere in the project, from which a path leads to a file.
    pub(super) fn folders_with(&self, tree: &Tree, ending: &str) -> Vec<&str> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: HashMap<String, Vec<String>> = HashMap::new();
            for path in tree.glob("**").files {
                by_name.entry(file_name(&path).to_owned()).or_default().push(path);
            }
            by_name
        });
        let namesakes = by_name.get(file_name(ending)).into_iter().flatten();
        namesakes.filter_map(|path| paths::without_ending(path, ending.trim_start_matches("./"))).collect()
    }

    /// `advice`, and then the file in the same folder that `path` is a typo for, if there is one.
    pub(super) fn help(&self, tree: &Tree, path: &str, advice: &str) -> String {
        let folder = paths::parent(path);
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        let listing = listings.entry(folder.to_owned()).or_insert_with(|| Listing::read(tree, folder));
        match listing.meant_by(path) {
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
