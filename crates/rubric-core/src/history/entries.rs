//! The keys of a `[[twins]]` entry that say how much is checked.

use super::Difference;
use crate::config::{Mode, Twins};
use crate::place::Step;
use crate::sides::Side;
use crate::tools::TOOLS;
use crate::twins::Pair;
use crate::words::Words;

/// What happened to one entry.
struct Notes<'a> {
    entry: &'a Twins,
    differences: Vec<Difference>,
}

/// `earlier` and `pair` are one pair of the entry, in the two revisions.
pub(super) fn compare(earlier: &Pair, pair: &Pair) -> Vec<Difference> {
    let (was, now) = (&*earlier.entry, &*pair.entry);
    let mut notes = Notes { entry: now, differences: Vec::new() };
    if was.mode != now.mode {
        notes.add(format!("its mode went from {} to {}", was.mode, now.mode), strength(now.mode) < strength(was.mode));
    }
    if now.version < was.version {
        notes.weaker("the config went back to version 1, which does not watch own text".to_owned());
    }
    let switches = [("strict", was.strict, now.strict || now.mode == Mode::Mirror), ("write", was.write, now.write)];
    for (key, was_on, is_on) in switches {
        if was_on && !is_on {
            notes.weaker(format!("`{key}` was switched off"));
        }
    }
    notes.places("tags", was.tags.as_slice(), now.tags.as_slice(), pair);
    notes.places("inlines", was.inlines.as_slice(), now.inlines.as_slice(), pair);
    notes.places("lists", &was.lists, &now.lists, pair);
    notes.severities(was);
    notes.replacements(was);
    for glob in now.skip.globs() {
        if was.skip.globs().all(|known| known != glob) {
            notes.weaker(format!("`skip` now leaves out `{glob}`"));
        }
    }
    for added in now.except.iter().filter(|added| was.except.iter().all(|known| known.key != added.key)) {
        notes.add(format!("\"{}\" is now excepted: {}", added.key, added.value), false);
    }
    notes.differences
}

fn strength(mode: Mode) -> u8 {
    match mode {
        Mode::Composer => 0,
        Mode::Paraphrase => 1,
        Mode::Mirror => 2,
    }
}

impl Notes<'_> {
    fn add(&mut self, description: String, is_lowering: bool) {
        let difference = Difference::new(format!("@{}", self.entry.name()), description, self.entry.origin.clone());
        self.differences.push(difference.lowering_if(is_lowering));
    }

    fn weaker(&mut self, description: String) {
        self.add(description, true);
    }

    /// A place may get a new address, but its text may not be left behind unchecked.
    fn places(&mut self, key: &str, was: &[Vec<Step>], now: &[Vec<Step>], pair: &Pair) {
        let twin = pair.passage(Side::Twin).whole_file();
        let checked: Vec<_> = now.iter().filter_map(|steps| twin.follow(steps).ok()).collect();
        for steps in was.iter().filter(|steps| !now.contains(steps)) {
            let is_kept = match twin.follow(steps) {
                Ok(left) => checked.iter().any(|passage| passage.contains(&left)),
                Err(_) => now.len() >= was.len(),
            };
            if !is_kept {
                let place = steps.iter().map(Step::to_string).collect::<Vec<_>>().join(" > ");
                self.weaker(format!("`{key}` no longer checks `{place}`"));
            }
        }
    }

    /// Their order ranks them, so a new order could let the next change lower a rule unseen.
    fn severities(&mut self, was: &Twins) {
        let now = &self.entry.severities;
        let dropped: Vec<_> = was.severities.iter().filter(|word| !now.contains(word)).collect();
        if !dropped.is_empty() {
            return self.weaker(format!("`severities` lost {}", crate::wording::listed(&dropped)));
        }
        // A word may be listed for the entry and for all entries. Its first place counts.
        let mut by_old_rank = was.severities.clone();
        by_old_rank.sort_by_key(|word| was.severities.iter().position(|other| other == word));
        if !by_old_rank.is_sorted_by_key(|word| now.iter().position(|other| other == word)) {
            self.weaker(format!("`severities` has a new order: {}", crate::wording::listed(now)));
        }
    }

    /// Each entry lets the twin say something else than the primary, with no finding.
    fn replacements(&mut self, was: &Twins) {
        let entry = self.entry;
        for (key, value) in entry.replace.iter().filter(|(key, value)| was.replace.get(*key) != Some(value)) {
            let stakes = [key, value].map(|text| Words::of(text, &entry.severities).all_stakes());
            let [of_key, of_value] = &stakes;
            let is_harmless = of_key == of_value && is_name(key) && is_name(value);
            let remark = if is_harmless { "" } else { ", which is more than the name of a tool, file or command" };
            self.add(format!("the twin now spells \"{key}\" as \"{value}\"{remark}"), !is_harmless);
        }
    }
}

fn is_name(text: &str) -> bool {
    let text = text.trim_matches(['`', ' ']);
    let is_tool = TOOLS.iter().flat_map(|tool| tool.names).any(|name| name.eq_ignore_ascii_case(text));
    is_tool || !text.contains(' ') && text.trim_end_matches('.').contains(['/', '.', '_', '$', '@', '{'])
}
