//! Finds a section or a pair again that has a new name, and was edited too.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::twins::Matching;

const RUN_WORDS: usize = 3;
/// A run of words that more texts have tells nothing about any of them.
const MAX_HOLDERS: usize = 8;

/// Joins each free text on the left with the free one on the right that it shares most runs of words with,
/// if those are at least half of the runs of either.
pub(super) fn match_rest(
    matching: &mut Matching,
    right_count: usize,
    left_words: impl Fn(usize) -> Vec<String>,
    right_words: impl Fn(usize) -> Vec<String>,
) {
    let free: Vec<usize> = (0..matching.partners.len()).filter(|&left| matching.partners[left].is_none()).collect();
    if free.is_empty() {
        return;
    }
    let mut holders: HashMap<String, Vec<usize>> = HashMap::new();
    let mut sizes = vec![0; right_count];
    for right in (0..right_count).filter(|&right| !matching.is_taken(right)) {
        for run in runs(&right_words(right)) {
            sizes[right] += 1;
            holders.entry(run).or_default().push(right);
        }
    }
    if holders.is_empty() {
        return;
    }
    let mut found = Vec::new();
    for left in free {
        let (mut shared, mut size) = (BTreeMap::<usize, usize>::new(), 0);
        for run in runs(&left_words(left)) {
            size += 1;
            for &right in holders.get(&run).filter(|holders| holders.len() <= MAX_HOLDERS).into_iter().flatten() {
                *shared.entry(right).or_default() += 1;
            }
        }
        shared.retain(|&right, &mut count| 2 * count >= sizes[right].min(size));
        found.extend(shared.into_iter().map(|(right, count)| (count, left, right)));
    }
    found.sort_by_key(|(count, ..)| std::cmp::Reverse(*count));
    for (_, left, right) in found {
        matching.join(left, right);
    }
}

fn runs(words: &[String]) -> HashSet<String> {
    words.windows(RUN_WORDS).map(|run| run.join(" ")).collect()
}
