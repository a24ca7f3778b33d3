//! The pairs of files below two mirrored folders.

use std::collections::BTreeSet;

use super::Files;
use crate::config::Twins;
use crate::finding::{Finding, Location};
use crate::rules;
use crate::sides::{Side, Sides};
use crate::tree::{EntryKind, Tree};

/// What tools leave in a folder. It is nobody's text.
const LITTER: [&str; 4] = ["__pycache__", "node_modules", ".DS_Store", ".venv"];

pub(super) fn pairs_in(folders: &Files, entry: &Twins, tree: &Tree, findings: &mut Vec<Finding>) -> Vec<Files> {
    let mut names = BTreeSet::new();
    for side in Side::BOTH {
        let files = below(folders, side, "", tree, findings);
        if files.is_empty() && side == Side::Primary {
            findings.push(no_primary(folders));
            return Vec::new();
        }
        names.extend(files);
    }
    let mut pairs = Vec::new();
    for file in &names {
        let paths = Sides::from_fn(|side| format!("{}/{file}", folders.path(side)));
        let is_shared_prompt =
            is_prompt(file) && Side::BOTH.iter().all(|&side| tree.kind(&paths[side]) == Some(EntryKind::File));
        let files = Files {
            name: format!("{}/{file}", folders.name),
            is_whole: !is_shared_prompt,
            primary: folders.primary.in_file(paths.primary),
            twin: folders.twin.in_file(paths.twin),
            depth_in_folder: Some(file.matches('/').count()),
            twinless_folder: folders.member().filter(|_| folders.is_whole).map(str::to_owned),
        };
        if !files.member().is_some_and(|member| entry.skip.is_match(member)) && !files.is_ignored(tree) {
            pairs.push(files);
        }
    }
    pairs
}

/// Each file and link in a part of one side, as a path from its folder. Where the other side has a real folder, a
/// link to a folder stands for the files behind it.
fn below(folders: &Files, side: Side, part: &str, tree: &Tree, findings: &mut Vec<Finding>) -> Vec<String> {
    let folder = folders.path(side);
    let mut matches = tree.entries(format!("{folder}/{part}").trim_end_matches('/'));
    findings.append(&mut matches.unreadable);
    let mut files = Vec::new();
    for path in &matches.files {
        let Some(file) = path.get(folder.len() + 1..) else { continue };
        let other = format!("{}/{file}", folders.path(side.other()));
        if file.ends_with(".rubric-tmp") || file.split('/').any(|part| LITTER.contains(&part)) {
            continue;
        }
        let is_folder = |path: &str| tree.kind(path) == Some(EntryKind::Folder);
        if is_folder(path) && is_folder(&other) && tree.link(&other).is_none() {
            files.extend(below(folders, side, file, tree, findings));
        } else {
            files.push(file.to_owned());
        }
    }
    files
}

pub(super) fn is_prompt(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    [".md", ".markdown", ".mdc", ".mdx"].iter().any(|ending| path.ends_with(ending))
}

/// A primary folder that is gone never empties its twin.
fn no_primary(folders: &Files) -> Finding {
    let [primary, twin] = folders.paths();
    let skip = folders.member().map(|member| format!(", or add \"{member}\" to `skip`")).unwrap_or_default();
    Finding::new(rules::PLACE_NOT_FOUND, Location::new(primary, 1), "the folder does not exist, or has no files")
        .with_related(Location::new(twin, 1), "the other side")
        .with_help(format!("it is the primary of `@{}`: restore it, or delete `{twin}` too{skip}", folders.name))
}
