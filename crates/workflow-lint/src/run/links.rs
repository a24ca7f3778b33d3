//! A file that links lead to is checked under each of its paths, and reported under one.

use std::collections::HashMap;

use rubric_core::{Finding, Level, Tree};

/// Of the paths at which a rule reports one spot of a file, it keeps the real one, or else the first.
pub(super) fn once_per_file(findings: Vec<Finding>, tree: &Tree) -> Vec<Finding> {
    let mut real_paths = HashMap::new();
    for finding in &findings {
        real_paths.entry(&*finding.location.path).or_insert_with_key(|path| tree.real_path(path));
    }
    let spot = |Finding { location, rule, level, .. }: &Finding| {
        (real_paths[&*location.path].as_str(), location.line, location.column, rule.clone(), *level == Level::Error)
    };
    let mut shown_at = HashMap::new();
    for finding in &findings {
        let (spot, path) = (spot(finding), &*finding.location.path);
        if spot.0 == path || !shown_at.contains_key(&spot) {
            shown_at.insert(spot, path);
        }
    }
    let kept: Vec<_> = findings.iter().map(|finding| shown_at[&spot(finding)] == finding.location.path).collect();
    findings.into_iter().zip(kept).filter_map(|(finding, is_kept)| is_kept.then_some(finding)).collect()
}
