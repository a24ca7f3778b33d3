//! Finds each pair of the earlier revision in the later one, and compares the two.

use std::collections::{HashMap, HashSet};

use super::answers::Answers;
use super::sections::{self, Edition};
use super::{Difference, Revision, entries, likeness};
use crate::check::check;
use crate::finding::Finding;
use crate::outcome::Outcome;
use crate::rules;
use crate::sides::Side;
use crate::twins::{Matching, Pair, Request};

pub(super) fn twins_only() -> Request {
    Request::default().only_pins([])
}

/// The pairs of the later revision, by each of their files.
pub(super) struct Checked<'a>(HashMap<&'a str, Vec<&'a Pair>>);

pub(super) fn compare(before: Revision<'_>, after: Revision<'_>) -> Vec<Difference> {
    let old = check(before.config, before.tree, None, &twins_only().starting(Some(Request::ADOPTION_REASON)));
    let new = check(after.config, after.tree, after.lock, &twins_only());
    let matching = match_pairs(&old.pairs, &new.pairs, after);
    let mut lineage = Vec::new();
    for (pair, partner) in new.pairs.iter().zip(&matching.partners) {
        lineage.extend(partner.map(|index| (&old.pairs[index], pair)));
    }
    let answers = Answers::new(&old.lock, before.lock, after, &new, &lineage);
    let checked = Checked::of(&new.pairs);

    let mut differences = Vec::new();
    let mut compared_entries = HashSet::new();
    for (pair, partner) in new.pairs.iter().zip(&matching.partners) {
        let Some(earlier) = partner.map(|index| &old.pairs[index]) else {
            let (primary, twin) = pair.files.paths();
            let description = format!("now checks `{twin}` as a {} of `{primary}`", pair.mode());
            differences.push(Difference::new(format!("@{}", pair.name()), description, pair.entry.origin.clone()));
            continue;
        };
        if compared_entries.insert((earlier.entry.name(), pair.entry.name())) {
            differences.extend(entries::compare(earlier, pair));
        }
        differences.extend(moved_files(earlier, pair, after, &checked));
        differences.extend(sections::compare(earlier, pair, &answers, &checked));
        differences.extend(answers.about_labels(pair));
    }
    for (index, pair) in old.pairs.iter().enumerate() {
        if !matching.is_taken(index) {
            differences.push(lost(pair, &new, after));
        }
    }
    differences
}

fn match_pairs(old: &[Pair], new: &[Pair], after: Revision<'_>) -> Matching {
    let mut matching = Matching::new(new.len(), old.len());
    matching.by(
        |index| Some((&new[index].files.primary, &new[index].files.twin)),
        |index| Some((&old[index].files.primary, &old[index].files.twin)),
    );
    matching.by(|index| Some(new[index].name()), |index| Some(old[index].name()));
    matching.by(|index| Some(new[index].files.paths()), |index| Some(old[index].files.paths()));
    // Files that were renamed are known by their text, or else by their titles.
    let renamed = |index: usize| Some(&old[index]).filter(|pair| !has_both_files(pair, after));
    likeness::match_rest(
        &mut matching,
        old.len(),
        |index| words_in(&new[index]),
        |index| renamed(index).map(words_in).unwrap_or_default(),
    );
    matching.by(|index| Some(titles(&new[index])), |index| renamed(index).map(titles));
    matching
}

fn has_both_files(pair: &Pair, revision: Revision<'_>) -> bool {
    Side::BOTH.iter().all(|&side| revision.tree.kind(pair.passage(side).path()).is_some())
}

fn words_in(pair: &Pair) -> Vec<String> {
    Side::BOTH.iter().flat_map(|&side| crate::bar::words_of(&pair.passage(side).live_text())).collect()
}

fn titles(pair: &Pair) -> Vec<&str> {
    pair.sections.iter().map(|section| section.key.as_str()).collect()
}

/// A new path is free, unless the file at the old one is still there to be loaded.
fn moved_files(earlier: &Pair, pair: &Pair, after: Revision<'_>, checked: &Checked<'_>) -> Vec<Difference> {
    let mut differences = Vec::new();
    for side in Side::BOTH {
        let (old, new) = (earlier.passage(side).path(), pair.passage(side).path());
        if old == new {
            continue;
        }
        let is_left_behind =
            after.tree.kind(old).is_some() && checked.pairs_in(old).is_empty() && !after.tree.same_file(old, new);
        let remark = if is_left_behind { ", which is still there and is no longer checked" } else { "" };
        let description = format!("`{new}` took the place of `{old}`{remark}");
        let difference = Difference::new(format!("@{}", pair.name()), description, pair.entry.origin.clone());
        differences.push(difference.lowering_if(is_left_behind));
    }
    differences
}

/// A pair that the later revision does not check.
fn lost(pair: &Pair, new: &Outcome, after: Revision<'_>) -> Difference {
    let (primary, twin) = pair.files.paths();
    let subject = format!("@{}", pair.name());
    let is_deleted = [primary, twin].iter().all(|path| after.tree.kind(path).is_none());
    if is_deleted {
        let rules = Edition::of(pair, &pair.entry.severities).count_rules();
        let holding = if rules == 0 { "no rule".to_owned() } else { format!("{rules} rule(s)") };
        let description = format!("`{primary}` and `{twin}` were deleted, with {holding}");
        return Difference::new(subject, description, after.config_location()).lowering_if(rules > 0);
    }
    let mut faults = new.findings.iter().filter(|finding| !rules::is_about_twins(&finding.rule));
    // A limit may be reached in a file that the pair follows.
    let is_cause = |fault: &&Finding| {
        fault.concerns(primary) || fault.concerns(twin) || after.config.follow().matches(&fault.location.path)
    };
    let (cause, location) = match faults.find(is_cause) {
        Some(finding) => (format!("`{}`: {}", finding.location.path, finding.message), finding.location.clone()),
        None => ("no entry of the config covers it".to_owned(), after.config_location()),
    };
    let description = format!("`{twin}` is no longer checked against `{primary}`: {cause}");
    Difference::new(subject, description, location).lowering_if(true)
}

impl<'a> Checked<'a> {
    fn of(pairs: &'a [Pair]) -> Self {
        let mut by_path: HashMap<&str, Vec<&Pair>> = HashMap::new();
        for pair in pairs {
            for side in Side::BOTH {
                by_path.entry(pair.passage(side).path()).or_default().push(pair);
            }
        }
        Self(by_path)
    }

    pub(super) fn pairs_in(&self, path: &str) -> &[&'a Pair] {
        self.0.get(path).map_or(&[], Vec::as_slice)
    }
}
