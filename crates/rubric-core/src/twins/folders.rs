//! The pairs of files below two mirrored folders.

use std::collections::{BTreeMap, HashSet};

use super::Files;
use crate::config::Twins;
use crate::finding::{Finding, Location};
use crate::rules;
use crate::sides::{Side, Sides};
use crate::tree::Tree;

/// What tools leave in a folder. It is nobody's text.
const LITTER: [&str; 4] = ["__pycache__", "node_modules", ".DS_Store", ".venv"];

pub(super) struct Listing<'a> {
    entry: &'a Twins,
    tree: &'a Tree,
    /// The files that git does not ignore. Walking the whole tree is slow, so it waits until it is needed.
    unignored: Option<HashSet<String>>,
}

impl<'a> Listing<'a> {
    pub(super) fn new(entry: &'a Twins, tree: &'a Tree) -> Self {
        Self { entry, tree, unignored: None }
    }

    pub(super) fn pairs_in(&mut self, folders: &Files, findings: &mut Vec<Finding>) -> Vec<Files> {
        let mut holders: BTreeMap<String, Sides<bool>> = BTreeMap::new();
        for side in Side::BOTH {
            let files = self.below(folders.path(side), findings);
            if files.is_empty() && side == Side::Primary {
                findings.push(no_primary(folders));
                return Vec::new();
            }
            for file in files {
                holders.entry(file).or_default()[side] = true;
            }
        }
        let mut pairs = Vec::new();
        for (file, is_on) in &holders {
            let paths = Sides::from_fn(|side| format!("{}/{file}", folders.path(side)));
            let is_shared = is_on.primary && is_on.twin;
            let holder = if is_on.primary { Side::Primary } else { Side::Twin };
            let files = Files {
                name: format!("{}/{file}", folders.name),
                primary: folders.primary.in_file(paths.primary),
                twin: folders.twin.in_file(paths.twin),
                is_whole: !is_shared || !is_prompt(file),
                depth_in_folder: Some(file.matches('/').count()),
                twinless_folder: folders.member().filter(|_| folders.is_whole).map(str::to_owned),
            };
            let is_skipped = files.member().is_some_and(|member| self.entry.skip.matches(member));
            if !is_skipped && (is_shared || !self.is_ignored(files.path(holder), folders.path(holder), holders.keys()))
            {
                pairs.push(files);
            }
        }
        pairs
    }

    /// Each file as a path from the folder.
    fn below(&self, folder: &str, findings: &mut Vec<Finding>) -> Vec<String> {
        let mut matches = self.tree.glob(&format!("{}/**", globset::escape(folder)));
        findings.append(&mut matches.unreadable);
        let files = matches.files.iter().filter_map(|path| path.get(folder.len() + 1..));
        let own =
            files.filter(|file| !file.ends_with(".rubric-tmp") && !file.split('/').any(|part| LITTER.contains(&part)));
        own.map(str::to_owned).collect()
    }

    /// Where git ignores a whole folder, or reaches it through a link, that says nothing about one of its files.
    fn is_ignored<'f>(&mut self, path: &str, folder: &str, mut files: impl Iterator<Item = &'f String>) -> bool {
        let unignored = self.unignored.get_or_insert_with(|| self.tree.glob("**").files.into_iter().collect());
        !unignored.contains(path) && files.any(|file| unignored.contains(&format!("{folder}/{file}")))
    }
}

pub(super) fn is_prompt(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    [".md", ".markdown", ".mdc", ".mdx"].iter().any(|ending| path.ends_with(ending))
}

/// A primary folder that is gone never empties its twin.
fn no_primary(folders: &Files) -> Finding {
    let (primary, twin) = folders.paths();
    let skip = folders.member().map(|member| format!(", or add \"{member}\" to `skip`")).unwrap_or_default();
    Finding::new(rules::PLACE_NOT_FOUND, Location::new(primary, 1), "the folder does not exist, or has no files")
        .with_related(Location::new(twin, 1), "the other side")
        .with_help(format!("it is the primary of `@{}`: restore it, or delete `{twin}` too{skip}", folders.name))
}
