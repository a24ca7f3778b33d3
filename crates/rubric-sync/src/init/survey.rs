//! Looks through a tree for twins, and says what it found.

use std::collections::HashSet;

use rubric_core::{Config, Pair, Side, Tree};

use super::entry::Entry;
use super::leftovers::{self, LeftOut, OneSided};
use super::neighbours::Neighbours;
use super::prompts::Prompts;
use super::{discovery, follow, patterns};

/// How many files or names one kind of note lists.
const MAX_LISTED: usize = 20;

pub(super) struct Survey {
    pub(super) entries: Vec<Entry>,
    pub(super) follow: Vec<String>,
    pub(super) left_out: Vec<LeftOut>,
    one_sided: Vec<OneSided>,
}

impl Survey {
    /// Finds the twins that a config lacks. `known` has the pairs of that config.
    pub(super) fn of(tree: &Tree, config: &Config, known: &[Pair]) -> Self {
        let prompts = Prompts::of(tree, config);
        let neighbours = Neighbours::among(&prompts.all);
        let mut twinnings = discovery::twinnings(&prompts.all, &neighbours, tree);
        let follow = follow::propose(&twinnings, config, tree);
        let left_out = leftovers::left_out(&prompts, &neighbours, &twinnings);
        let mut one_sided = leftovers::one_sided(&prompts, &twinnings, tree);
        for gap in &mut one_sided {
            gap.names.retain(|name| !config.excludes(&gap.present.filled(name)));
        }
        one_sided.retain(|gap| !gap.names.is_empty());

        let sides = known.iter().flat_map(|pair| [pair.passage(Side::Primary), pair.passage(Side::Twin)]);
        let guarded: HashSet<_> = sides.map(|side| tree.real_path(side.path())).collect();
        twinnings.retain(|pair| !guarded.contains(&pair.primary.path) || !guarded.contains(&pair.twin.path));
        let taken = config.twins().iter().map(|entry| entry.name().to_owned()).collect();
        Self { entries: patterns::entries(&twinnings, &prompts.all, taken, tree), follow, left_out, one_sided }
    }

    /// A line for each entry that is written.
    pub(super) fn found_notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for Entry { name, twin, mode, primary, .. } in &self.entries {
            notes.push(format!("found @{name}: {twin} is a {mode} of {primary}"));
        }
        notes
    }

    /// A line for each entry that is not written.
    pub(super) fn unlisted_notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for Entry { twin, mode, primary, .. } in &self.entries {
            notes.push(format!("not in the config: {twin} looks like a {mode} of {primary}"));
        }
        if !notes.is_empty() {
            notes.push("run `rubric-sync init --add` to add them".to_owned());
        }
        notes
    }

    /// Lines for the files that are in no entry.
    pub(super) fn leftover_notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for LeftOut { path, reason } in self.left_out.iter().take(MAX_LISTED) {
            notes.push(format!("left out {path}: {reason}"));
        }
        if self.left_out.len() > MAX_LISTED {
            notes.push(format!("left out {} more", self.left_out.len() - MAX_LISTED));
        }
        for OneSided { present, absent, names } in &self.one_sided {
            let mut listed = names[..names.len().min(MAX_LISTED)].join(", ");
            if names.len() > MAX_LISTED {
                listed += &format!(" and {} more", names.len() - MAX_LISTED);
            }
            notes.push(format!("in {present} but not in {absent}: {listed}"));
        }
        if self.entries.is_empty() {
            notes.push("found no twins; the config shows how to name some by hand".to_owned());
        }
        notes
    }
}
