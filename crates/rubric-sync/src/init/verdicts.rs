//! Pairs the fenced templates in which two twins tell their reviewers to give a verdict.

use std::collections::HashSet;

use rubric_core::{Mode, Passage, Tree};

use super::entry::Entry;
use super::paraphrase::with_paired_titles;
use super::places::{fences_in, opening_words, resolve, short_title, step_into};

const MIN_SHARED_HEADINGS: usize = 2;

/// An entry for the two templates that share most headings, unless one of `entries` compares them already.
pub(super) fn recognise(primary: &Passage, twin: &Passage, entries: &[Entry], tree: &Tree) -> Option<Entry> {
    let theirs: Vec<_> = fences_in(twin, tree).iter().filter_map(|fence| from_first_heading(fence, tree)).collect();
    let mut best: Option<(usize, Entry)> = None;
    for template in fences_in(primary, tree) {
        let own_titles = titles(&template);
        for other in theirs.iter().filter(|other| !is_compared(other, entries, tree)) {
            let their_titles = titles(other);
            let shared = own_titles.intersection(&their_titles).count();
            let is_most = shared >= MIN_SHARED_HEADINGS && 2 * shared >= own_titles.len().min(their_titles.len());
            if is_most && best.as_ref().is_none_or(|(most, _)| shared > *most) {
                let ours = from_first_heading(&template, tree).unwrap_or_else(|| template.clone());
                best = Some((shared, Entry::new(Mode::Paraphrase, ours.address(), other.address())));
            }
        }
    }
    with_paired_titles(Entry { role: Some("verdict"), ..best?.1 }, tree)
}

/// A fence from its first heading on. What stands before that is the prompt around the template.
fn from_first_heading(fence: &Passage, tree: &Tree) -> Option<Passage> {
    let source = fence.outline().get(1)?.source();
    // The rest of the line is filled in for each review.
    let fixed = source.lines().next()?.split(['{', '[', '<', '(', ':']).next()?;
    let step = format!("from:{}", opening_words(fixed, 6));
    match step_into(&fence.whole_file(), &step, tree) {
        Some(found) if fence.contains(&found) => Some(found),
        _ => step_into(fence, &step, tree),
    }
}

fn titles(template: &Passage) -> HashSet<String> {
    template.outline().iter().filter_map(short_title).map(str::to_lowercase).collect()
}

fn is_compared(template: &Passage, entries: &[Entry], tree: &Tree) -> bool {
    let mut places =
        entries.iter().filter(|entry| entry.mode != Mode::Composer).map(|entry| resolve(&entry.twin, tree));
    places.any(|place| place.is_some_and(|place| place.contains(template)))
}
