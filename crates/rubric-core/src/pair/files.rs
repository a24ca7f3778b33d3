//! Finds the files of each pair of an entry.

use std::collections::{BTreeMap, BTreeSet};

use super::folders;
use crate::config::{NAME_SLOT, Twins};
use crate::finding::Finding;
use crate::lock::Lock;
use crate::place::Place;
use crate::rules;
use crate::sides::{Side, Sides};
use crate::tree::Tree;

/// A pair before its files are read.
#[derive(Debug, Clone)]
pub(crate) struct Files {
    /// `codex`, or `codex/planner` for a pair of a pattern, or `skills/lint/run.sh` for a file of a folder.
    pub(crate) name: String,
    pub(crate) primary: Place,
    pub(crate) twin: Place,
    /// The files are judged whole: they are no prompts, or one of them is missing.
    pub(crate) is_whole: bool,
    /// For a file of a mirrored folder, how many folders lie between the two.
    pub(crate) depth_in_folder: Option<usize>,
    /// The name in `except` that excuses it, while a primary's whole folder has no twin.
    pub(crate) twinless_folder: Option<String>,
}

impl Files {
    pub(super) fn new(name: String, primary: Place, twin: Place) -> Self {
        Self { name, primary, twin, is_whole: false, depth_in_folder: None, twinless_folder: None }
    }

    pub(crate) fn paths(&self) -> [&str; 2] {
        Side::BOTH.map(|side| self.path(side))
    }

    pub(crate) fn place(&self, side: Side) -> &Place {
        match side {
            Side::Primary => &self.primary,
            Side::Twin => &self.twin,
        }
    }

    pub(crate) fn path(&self, side: Side) -> &str {
        self.place(side).path().unwrap_or_default()
    }

    /// What git ignores is no part of a pattern or a folder, on either side.
    pub(super) fn is_ignored(&self, tree: &Tree) -> bool {
        self.paths().iter().any(|path| tree.is_ignored(path))
    }

    /// What tells it from the entry's other pairs.
    pub(crate) fn member(&self) -> Option<&str> {
        self.name.split_once('/').map(|(_, member)| member)
    }
}

/// Every pair of an entry. With them, what keeps others from being found.
pub(crate) fn pairs_of(entry: &Twins, tree: &Tree, lock: Option<&Lock>) -> (Vec<Files>, Vec<Finding>) {
    let mut findings = Vec::new();
    let named = if entry.is_pattern() {
        members(entry, tree, lock, &mut findings)
    } else {
        let name = entry.name().to_owned();
        vec![Files::new(name, entry.primary.clone(), entry.twin.clone())]
    };
    if !entry.is_folder {
        return (named, findings);
    }
    let pairs = named.iter().flat_map(|folders| folders::pairs_in(folders, entry, tree, &mut findings)).collect();
    (pairs, findings)
}

/// One pair for each twin, for each recorded pair whose primary remains, and with `complete` for each primary.
fn members(entry: &Twins, tree: &Tree, lock: Option<&Lock>, findings: &mut Vec<Finding>) -> Vec<Files> {
    let patterns =
        Sides { primary: PathPattern::new(&entry.primary, entry), twin: PathPattern::new(&entry.twin, entry) };
    let mut has_twin: BTreeMap<String, bool> = BTreeMap::new();
    for records in lock.iter().flat_map(|lock| &lock.pairs).filter(|records| records.has_both_sides()) {
        let [primary, twin] = records.files();
        if let Some(member) = patterns.twin.member_of(twin)
            && patterns.primary.leads_to(&member, primary)
            && tree.kind(primary).is_some()
        {
            has_twin.insert(member, false);
        }
    }
    if entry.complete {
        let mut members = patterns.primary.members(tree, findings);
        members.retain(|member| !crate::inventory::is_note(&patterns.primary.path_of(member), tree));
        has_twin.extend(members.into_iter().map(|member| (member, false)));
    }
    has_twin.extend(patterns.twin.members(tree, findings).into_iter().map(|member| (member, true)));
    has_twin.retain(|member, _| !entry.skip.is_match(member));
    if has_twin.is_empty() && findings.is_empty() {
        let message = format!("no file matches `{}`, the twin of `{}`", patterns.twin.text, entry.name());
        let finding = Finding::new(rules::PLACE_NOT_FOUND, entry.origin.clone(), message);
        findings.push(finding.with_help("restore the files, or correct the pattern"));
    }
    let mut pairs = Vec::new();
    for (member, has_twin) in has_twin {
        let primary = entry.primary.in_file(patterns.primary.path_of(&member));
        let twin = entry.twin.in_file(patterns.twin.path_of(&member));
        let files = Files::new(format!("{}/{member}", entry.name()), primary, twin);
        if !files.is_ignored(tree) {
            pairs.push(Files { is_whole: entry.complete && !has_twin, ..files });
        }
    }
    pairs
}

/// A path with `{name}` in it.
struct PathPattern<'a> {
    text: &'a str,
    is_folder: bool,
}

impl<'a> PathPattern<'a> {
    fn new(place: &'a Place, entry: &Twins) -> Self {
        Self { text: place.path().unwrap_or_default(), is_folder: entry.is_folder }
    }

    fn path_of(&self, member: &str) -> String {
        self.text.replace(NAME_SLOT, member)
    }

    fn members(&self, tree: &Tree, findings: &mut Vec<Finding>) -> BTreeSet<String> {
        let pieces: Vec<_> = self.text.split(NAME_SLOT).map(globset::escape).collect();
        let mut matches = tree.glob(&format!("{}{}", pieces.join("*"), if self.is_folder { "/**" } else { "" }));
        findings.append(&mut matches.unreadable);
        matches.files.iter().filter_map(|path| self.member_of(path)).collect()
    }

    /// What `{name}` stands for in the path of a file that fits.
    fn member_of(&self, file: &str) -> Option<String> {
        let path = self.own_part(file)?;
        let (before, _) = self.text.split_once(NAME_SLOT)?;
        let slots = self.text.matches(NAME_SLOT).count();
        let length = (path.len() + slots * NAME_SLOT.len()).checked_sub(self.text.len())? / slots;
        let member = path.strip_prefix(before)?.get(..length)?;
        if member.is_empty() || member.contains('/') || self.path_of(member) != path {
            return None;
        }
        Some(member.to_owned())
    }

    fn leads_to(&self, member: &str, file: &str) -> bool {
        self.own_part(file) == Some(&self.path_of(member))
    }

    /// The file itself, or the folder above it that the pattern could name.
    fn own_part<'f>(&self, file: &'f str) -> Option<&'f str> {
        if !self.is_folder {
            return Some(file);
        }
        let (end, _) = file.match_indices('/').nth(self.text.matches('/').count())?;
        Some(&file[..end])
    }
}
