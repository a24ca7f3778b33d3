//! The findings that the linter's baseline has come to excuse.

use std::collections::{BTreeMap, HashMap};

use rubric_core::{BASELINE_PATH, Error, Location, Tree, parse_toml};
use serde::Deserialize;

use super::change::{Change, Standing, list};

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

/// One weaker guard for each rule that has more or larger entries. A rule that `is_new` checks more than none did.
pub(super) fn compare(base: &Tree, head: &Tree, is_new: impl Fn(&str) -> bool) -> Result<Vec<Change>, Error> {
    let (old, new) = (entries(base).unwrap_or_default(), entries(head)?);
    // An entry follows its file to a new name, so a path counts only if both revisions have it.
    let key = |entry: &Entry| {
        let has_stayed = base.kind(&entry.path).is_some() && head.kind(&entry.path).is_some();
        (has_stayed.then(|| entry.path.clone()), entry.rule.clone(), entry.text.clone())
    };
    let mut spare: HashMap<_, Vec<_>> = HashMap::new();
    for entry in old.iter().rev() {
        spare.entry(key(entry)).or_default().push(entry.size);
    }
    let mut grown: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for entry in new.iter().filter(|entry| !is_new(&entry.rule)) {
        if spare.get_mut(&key(entry)).and_then(Vec::pop).is_none_or(|size| entry.size > size) {
            grown.entry(&entry.rule).or_default().push(&entry.path);
        }
    }
    let change = |(rule, mut paths): (&str, Vec<&str>)| {
        let count = paths.len();
        paths.dedup();
        let remark = format!("the baseline excuses {count} more or larger finding(s), in {}", list(&paths));
        Change::new(Standing::Lowered, rule, Location::new(BASELINE_PATH, 1)).with_remark(remark)
    };
    Ok(grown.into_iter().map(change).collect())
}

fn entries(tree: &Tree) -> Result<Vec<Entry>, Error> {
    match tree.file(BASELINE_PATH) {
        Err(error) if error.is_missing() => Ok(Vec::new()),
        file => Ok(parse_toml::<Baseline>(file?.text(), BASELINE_PATH)?.finding),
    }
}
