//! A three-way merge of prose, word by word, that keeps the target's wrapping.
//!
//! The merge of `similar` will not do, even with a word on each line. It knows no sentences, so edits in neighbouring
//! ones conflict, and a side's own table row can end up on the line above it.

use std::collections::HashSet;
use std::ops::Range;

use super::hunks::{self, Hunk};
use super::tokens::{self, Key, Tokens};

/// `target` with the change from `base` to `changed` made in it. `None` if that runs into the target's own words.
pub(crate) fn merge(base: &str, changed: &str, target: &str) -> Option<String> {
    let (base, changed, target) = (Tokens::of(base), Tokens::of(changed), Tokens::of(target));
    let differences = hunks::between(&base, &target);
    let added = differences.iter().filter(|hunk| hunk.is_whole).flat_map(|hunk| sentences(&target, &hunk.new));
    let targets_own: HashSet<_> = added.collect();
    let (mut merged, mut done) = (Vec::new(), 0);
    for change in hunks::between(&base, &changed) {
        let near = &differences[differences.partition_point(|other| other.sentences.end < change.sentences.start)
            ..differences.partition_point(|other| other.sentences.start <= change.sentences.end)];
        let met: Vec<_> = near.iter().filter(|other| collide(&change, other)).collect();
        let is_made = |other: &&Hunk| {
            other.old == change.old && target.keys(other.new.clone()) == changed.keys(change.new.clone())
        };
        let only_adds = change.is_whole && change.old.is_empty();
        if met.iter().any(is_made)
            || only_adds && sentences(&changed, &change.new).all(|new| targets_own.contains(&new))
        {
            continue;
        }
        // A deletion may take in what the target lacks anyway.
        let is_lacking_part = |other: &&Hunk| {
            change.new.is_empty()
                && other.new.is_empty()
                && change.old.start <= other.old.start
                && other.old.end <= change.old.end
        };
        if !met.iter().all(is_lacking_part) {
            return None;
        }
        // New words at the end of a sentence go before the target's own sentences; all else goes after its insertions.
        let start = position(change.old.start, &differences, change.is_whole || !change.old.is_empty());
        merged.extend_from_slice(target.all.get(done..start)?);
        merged.extend_from_slice(&changed.all[change.new.clone()]);
        done = position(change.old.end, &differences, false).max(start);
        // The target's own end of a deleted paragraph would join the heading or item above it.
        let has_break = |keys: Vec<Key<'_>>| keys.iter().any(|key| matches!(key, Key::Break { .. }));
        let goes_on =
            |tokens: &Tokens<'_>, at| matches!(tokens.all.get::<usize>(at).map(|it| it.key), Some(Key::Word(_)));
        let is_left_over = goes_on(&target, done) && !goes_on(&base, change.old.end);
        if is_left_over && has_break(base.keys(change.old)) && !has_break(changed.keys(change.new)) {
            return None;
        }
    }
    merged.extend_from_slice(target.all.get(done..)?);
    Some(tokens::join(&merged))
}

/// Where a position of the base is in the target. `after_insertion` also passes what the target put in right there.
fn position(at: usize, differences: &[Hunk], after_insertion: bool) -> usize {
    let passed = differences.partition_point(|other| other.old.end <= at && (after_insertion || other.old.start < at));
    differences[..passed].last().map_or(at, |last| last.new.end + at - last.old.end)
}

fn collide(change: &Hunk, difference: &Hunk) -> bool {
    if change.is_whole || difference.is_whole {
        let (own, other) = (&change.sentences, &difference.sentences);
        // New sentences right beside text that the target words its own way may say what it already says.
        let is_beside = own.is_empty() && difference.is_whole && !difference.new.is_empty();
        return overlap(own, other) || is_beside && (other.start..=other.end).contains(&own.start);
    }
    let is_beside = change.old.is_empty() && (difference.old.start..=difference.old.end).contains(&change.old.start);
    change.sentences == difference.sentences && (overlap(&change.old, &difference.old) || is_beside)
}

/// An empty range overlaps a range that it is strictly inside of.
fn overlap(first: &Range<usize>, second: &Range<usize>) -> bool {
    first.start < second.end && second.start < first.end
}

/// The words of each sentence that starts in a range of tokens.
fn sentences<'t, 'a>(tokens: &'t Tokens<'a>, range: &Range<usize>) -> impl Iterator<Item = Vec<Key<'a>>> + use<'t, 'a> {
    crate::offsets::starting_in(&tokens.sentences, range, |sentence| sentence.start).iter().map(|sentence| {
        let mut keys = tokens.keys(sentence.clone());
        keys.retain(|key| matches!(key, Key::Word(_)));
        keys
    })
}
