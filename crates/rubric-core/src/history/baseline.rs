//! The findings that the linter's baseline has come to excuse.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Difference, Revision, lint_rules};
use crate::finding::Location;
use crate::limits::BASELINE_PATH;
use crate::toml_text::parse_toml;
use crate::twins::Matching;
use crate::wording::listed;

#[derive(Deserialize)]
struct Baseline {
    #[serde(default)]
    finding: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    path: String,
    rule: String,
    text: String,
    size: Option<usize>,
}

pub(super) fn compare(before: Revision<'_>, after: Revision<'_>) -> Vec<Difference> {
    let location = Location::new(BASELINE_PATH, 1);
    let old = entries(before).unwrap_or_default();
    let new = match entries(after) {
        Ok(new) => new,
        Err(cause) => return vec![Difference::new("baseline", cause, location).lowering_if(true)],
    };
    let mut matching = Matching::new(new.len(), old.len());
    matching.by(
        |index| Some((&new[index].path, &new[index].rule, &new[index].text)),
        |index| Some((&old[index].path, &old[index].rule, &old[index].text)),
    );
    // An entry follows its file to a new name.
    matching.by(
        |index| Some((&new[index].rule, &new[index].text)),
        |index| Some(&old[index]).filter(|old| after.tree.kind(&old.path).is_none()).map(|old| (&old.rule, &old.text)),
    );
    let mut paths_by_rule: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (entry, partner) in new.iter().zip(&matching.partners) {
        if partner.is_none_or(|index| entry.size > old[index].size) {
            paths_by_rule.entry(&entry.rule).or_default().push(&entry.path);
        }
    }
    let (old_rules, new_rules) = (lint_rules::ids_in_use(before.config), lint_rules::ids_in_use(after.config));
    let mut differences = Vec::new();
    for (rule, mut paths) in paths_by_rule {
        let count = paths.len();
        paths.dedup();
        // A rule that comes with its old findings checks more than no rule did.
        let is_new_rule = new_rules.contains(rule) && !old_rules.contains(rule);
        let description = format!("the baseline excuses {count} more or larger finding(s), in {}", listed(&paths));
        differences.push(Difference::new(rule, description, location.clone()).lowering_if(!is_new_rule));
    }
    differences
}

fn entries(revision: Revision<'_>) -> Result<Vec<Entry>, String> {
    match revision.tree.file(BASELINE_PATH) {
        Err(error) if error.is_missing() => Ok(Vec::new()),
        Err(error) => Err(error.to_string()),
        Ok(file) => match parse_toml::<Baseline>(file.text(), BASELINE_PATH) {
            Ok(baseline) => Ok(baseline.finding),
            Err(error) => Err(error.to_string()),
        },
    }
}
