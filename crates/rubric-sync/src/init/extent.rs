//! Widens an entry to all that a team keeps in step: descriptions, whole skill folders, and every file of a pattern.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use rubric_core::{Mode, Tree, paths};

use super::discovery::{Folders, Twinning};
use super::entry::Entry;
use super::names::literal_glob;
use super::places::step_into;
use super::prompts::Prompt;

const SKILL_FILE: &str = "SKILL.md";
const DESCRIPTION: &str = "description";
/// One pair shows no habit.
const MIN_HABIT: usize = 2;

/// What the entries of a config must know of each other.
pub(super) struct Extent<'a> {
    tree: &'a Tree,
    /// For a primary's folder and a twin's, how many pairs lie at the same depth below them.
    pairs_below: BTreeMap<(&'a str, &'a str), usize>,
    /// Each primary, with the folder of each of its twins.
    copied_to: HashSet<(&'a str, &'a str)>,
}

impl<'a> Extent<'a> {
    pub(super) fn new(twinnings: &'a [Twinning<'a>], tree: &'a Tree) -> Self {
        let mut extent = Self { tree, pairs_below: BTreeMap::new(), copied_to: HashSet::new() };
        for Twinning { primary, twin, .. } in twinnings {
            for folders in paths::folders_above(&primary.path).zip(paths::folders_above(&twin.path)) {
                *extent.pairs_below.entry(folders).or_default() += 1;
            }
            extent.copied_to.insert((&primary.path, twin.shelf.folder()));
        }
        extent
    }

    /// `folders` are those of a pattern.
    pub(super) fn widen(&self, entry: &mut Entry, members: &[&Twinning<'_>], folders: Option<&Folders>) {
        if let Some(folders) = folders {
            self.require_twins(entry, folders);
        }
        if entry.mode != Mode::Mirror || members.iter().any(|pair| !pair.covers_whole_files()) {
            return;
        }
        if 2 * members.iter().filter(|pair| self.have_same_description(pair)).count() > members.len() {
            entry.keys = vec![DESCRIPTION.to_owned()];
        }
        if members.iter().all(|pair| self.are_skill_folders(pair)) {
            self.take_skill_folders(entry, members, folders);
        }
    }

    /// Sets `complete` where most primaries have a twin.
    fn require_twins(&self, entry: &mut Entry, folders: &Folders) {
        if folders.primary.folder() == folders.twin.folder() {
            return;
        }
        let (mut with_twin, mut without_twin, mut needing_none) = (0, 0, Vec::new());
        for path in self.tree.glob(&folders.primary.glob()).files {
            let Some(name) = folders.primary.name_in(&path) else { continue };
            if self.tree.kind(&folders.twin.filled(name)).is_some() {
                with_twin += 1;
            } else if name == "README" || self.copied_to.contains(&(&path, folders.twin.folder())) {
                needing_none.push(literal_glob(name));
            } else {
                without_twin += 1;
            }
        }
        if with_twin >= MIN_HABIT && with_twin > without_twin {
            entry.is_complete = true;
            entry.skip.extend(needing_none);
        }
    }

    fn have_same_description(&self, pair: &Twinning<'_>) -> bool {
        let description = self.description(pair.primary);
        description.is_some() && description == self.description(pair.twin)
    }

    fn description(&self, prompt: &Prompt) -> Option<String> {
        Some(step_into(&prompt.text, &format!("key:{DESCRIPTION}"), self.tree)?.live_text())
    }

    /// Whether the two are skills whose folders are apart, and hold no other pair.
    fn are_skill_folders(&self, pair: &Twinning<'_>) -> bool {
        let (primary, twin) = (paths::parent(&pair.primary.path), paths::parent(&pair.twin.path));
        let are_skills =
            [pair.primary, pair.twin].iter().all(|prompt| prompt.path.ends_with(&format!("/{SKILL_FILE}")));
        let are_nested = paths::is_below(primary, twin) || paths::is_below(twin, primary);
        are_skills && !are_nested && self.pairs_below.get(&(primary, twin)) == Some(&1)
    }

    /// Mirrors the whole folders, unless the team copies little besides `SKILL.md`.
    fn take_skill_folders(&self, entry: &mut Entry, members: &[&Twinning<'_>], folders: Option<&Folders>) {
        let mut tally: BTreeMap<String, Holders> = BTreeMap::new();
        for pair in members {
            let (ours, theirs) = (self.files_beside(pair.primary), self.files_beside(pair.twin));
            for file in ours.union(&theirs) {
                let holders = tally.entry(file.clone()).or_default();
                match (ours.contains(file), theirs.contains(file)) {
                    (true, true) => holders.both += 1,
                    (true, false) => holders.primary_alone += 1,
                    (false, _) => holders.twin_alone += 1,
                }
            }
        }
        let copied: usize = tally.values().map(|holders| holders.both).sum();
        let left_behind: usize = tally.values().map(|holders| holders.primary_alone).sum();
        if left_behind > copied || folders.is_none() && copied == 0 {
            return;
        }
        entry.primary.truncate(entry.primary.len() - SKILL_FILE.len());
        entry.twin.truncate(entry.twin.len() - SKILL_FILE.len());
        let Some(folders) = folders else { return };
        entry.skip.extend(self.folders_with_no_skill(folders));
        // A file that skill after skill has on one side alone is that tool's own.
        for (file, holders) in tally {
            if holders.both == 0 && holders.primary_alone.max(holders.twin_alone) >= MIN_HABIT.max(members.len() / 2) {
                entry.skip.push(format!("*/{}", literal_glob(&file)));
            }
        }
    }

    /// The other files of a skill, from its folder.
    fn files_beside(&self, skill: &Prompt) -> BTreeSet<String> {
        let folder = paths::parent(&skill.path);
        let files = self.tree.glob(&format!("{}/**", literal_glob(folder))).files;
        files.iter().filter(|path| **path != skill.path).map(|path| path[folder.len() + 1..].to_owned()).collect()
    }

    /// The folders among the twins that hold no skill and have no primary. A pattern of folders would take them in.
    fn folders_with_no_skill(&self, folders: &Folders) -> BTreeSet<String> {
        let shelf = folders.twin.folder();
        let prefix = if shelf.is_empty() { String::new() } else { format!("{shelf}/") };
        let mut names = BTreeSet::new();
        for path in self.tree.glob(&format!("{}*/**", literal_glob(&prefix))).files {
            let Some((folder, _)) = path[prefix.len()..].split_once('/') else { continue };
            let skill = format!("{prefix}{folder}/{SKILL_FILE}");
            if let Some(name) = folders.twin.name_in(&skill)
                && self.tree.kind(&skill).is_none()
                && self.tree.kind(paths::parent(&folders.primary.filled(name))).is_none()
            {
                names.insert(literal_glob(name));
            }
        }
        names
    }
}

/// In how many pairs of skills a file is on both sides, and on one alone.
#[derive(Default)]
struct Holders {
    both: usize,
    primary_alone: usize,
    twin_alone: usize,
}
