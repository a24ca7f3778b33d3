//! Judges a section by its words. It settles a change only where the words themselves prove that the sides agree.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::by_facts::{self, Edited};
use super::{Change, Disagreement, Rules, Verdict, words_of};
use crate::sides::{Side, Sides};
use crate::words::{Diff, Hunk, Words, is_topical, vocabulary};

/// Each hunk costs a search of the other side. A side with more was rewritten, and someone must read it anyway.
const MAX_SEARCHED_HUNKS: usize = 100;
/// A shorter sentence, such as "Otherwise Minor.", takes its meaning from where it stands.
const MIN_COPIED_WORDS: usize = 4;
/// How far from a change, in words, a phrase that the twin repeats is still touched by it.
const REACH: usize = 2;
/// A word that the primary has more often than this says nothing of which sentence the twin repeats.
const MAX_TELLING_REPEATS: usize = 2;

/// Gives the verdict, and the hunks of each side that the other has not answered.
pub(super) fn judge(
    diffs: &Sides<Diff<'_>>,
    facts: &Sides<Edited<'_>>,
    rules: Rules<'_>,
) -> (Verdict, Sides<Vec<Hunk>>) {
    if diffs.primary.is_empty() && diffs.twin.is_empty() {
        return (Verdict::Unchanged, Sides::default());
    }
    if diffs.primary.new.all_keys() == diffs.twin.new.all_keys() {
        return (Verdict::Settled, Sides::default());
    }
    let mut open = without_shared_hunks(diffs);
    for side in Side::BOTH {
        if open[side].len() <= MAX_SEARCHED_HUNKS {
            open[side].retain(|hunk| !takes_over(&diffs[side], hunk, &diffs[side.other()].new));
        }
    }
    let mut is_any_answered = Side::BOTH.iter().any(|&side| open[side].len() < diffs[side].hunks.len());
    let mut primary_is_open = !open.primary.is_empty();
    if rules.is_composer && primary_is_open {
        let counted = by_facts::restated_part(facts);
        let has_caught_up = by_facts::primary_caught_up(facts, &counted, rules);
        let is_partly_answered = open.primary.len() < diffs.primary.hunks.len();
        let has_open_facts = !counted.is_empty()
            && !has_caught_up
            && (!is_partly_answered || holds_any_fact(&diffs.primary, &open.primary, &counted));
        primary_is_open = has_open_facts || touches_repeated_words(&diffs.primary, &open.primary, &diffs.twin.old);
        is_any_answered |= has_caught_up;
    }
    let verdict = match (primary_is_open, !open.twin.is_empty()) {
        (true, true) => Verdict::Disagree(Disagreement::Words),
        (true, false) => Verdict::Alone(Side::Primary),
        (false, true) => Verdict::Alone(Side::Twin),
        (false, false) if is_any_answered => Verdict::Settled,
        (false, false) => Verdict::Unchanged,
    };
    (verdict, open)
}

/// The hunks of each side, without those that the other side made too.
fn without_shared_hunks(diffs: &Sides<Diff<'_>>) -> Sides<Vec<Hunk>> {
    let mut open = Sides::from_fn(|side| diffs[side].hunks.clone());
    if open.twin.len() > MAX_SEARCHED_HUNKS {
        return open;
    }
    for hunk in std::mem::take(&mut open.twin) {
        let (keys, partner) = (diffs.twin.keys_of(&hunk), counterpart(&diffs.twin, &hunk, &diffs.primary.old));
        let shared = open.primary.iter().position(|other| {
            diffs.primary.keys_of(other) == keys
                && is_at_same_spot(diffs, Sides { primary: other, twin: &hunk }, partner)
        });
        match shared {
            Some(index) => drop(open.primary.remove(index)),
            None => open.twin.push(hunk),
        }
    }
    open
}

/// Whether two hunks with the same words change the same statement. `partner` is the primary's sentence that
/// corresponds to the twin's.
fn is_at_same_spot(diffs: &Sides<Diff<'_>>, hunks: Sides<&Hunk>, partner: Option<usize>) -> bool {
    if Side::BOTH.iter().all(|&side| diffs[side].is_whole_sentences(hunks[side])) {
        return true;
    }
    if !partner.is_some_and(|partner| diffs.primary.old_sentences(hunks.primary).contains(&partner)) {
        return false;
    }
    let Sides { primary, twin } = Sides::from_fn(|side| Spot::of(&diffs[side], hunks[side]));
    if primary.is_ambiguous() || twin.is_ambiguous() {
        return primary.before == twin.before;
    }
    // Added words have only their neighbours to place them by.
    !hunks.twin.old.is_empty()
        || primary.before.last() == twin.before.last()
        || primary.after.first() == twin.after.first()
}

/// The old words of a hunk, with the rest of their sentences.
struct Spot<'a> {
    before: Vec<&'a str>,
    changed: Vec<&'a str>,
    after: Vec<&'a str>,
}

impl<'a> Spot<'a> {
    fn of(diff: &'a Diff<'_>, hunk: &Hunk) -> Self {
        Self::around(&diff.old, &hunk.old, diff.old_sentences(hunk))
    }

    fn around(words: &'a Words<'_>, run: &Range<usize>, sentences: Range<usize>) -> Self {
        let whole = words.words_in(sentences).unwrap_or(run.clone());
        Self {
            before: words.keys(whole.start.min(run.start)..run.start),
            changed: words.keys(run.clone()),
            after: words.keys(run.end..whole.end.max(run.end)),
        }
    }

    /// Whether the sentence has a second spot like it, as "a leak is Major and a typo is Major" has.
    fn is_ambiguous(&self) -> bool {
        if !self.changed.is_empty() {
            return has_run(&self.before, &self.changed) || has_run(&self.after, &self.changed);
        }
        self.after.first().is_some_and(|next| self.before.contains(next) || self.after[1..].contains(next))
    }
}

/// The sentence of `other` that corresponds to the old sentence of a hunk: each is the one most like the other.
fn counterpart(diff: &Diff<'_>, hunk: &Hunk, other: &Words<'_>) -> Option<usize> {
    let own = diff.old_sentences(hunk);
    let theirs = other.most_like(&diff.old.keys(diff.old.words_in(own.clone())?));
    let ours = diff.old.most_like(&other.sentence_keys(*theirs.first()?));
    // Sentences that tie correspond in order, if both sides have as many.
    let rank = ours.iter().position(|sentence| own.contains(sentence))?;
    if ours.len() == theirs.len() { Some(theirs[rank]) } else { None }
}

/// Whether a hunk only makes its side say what `other` says.
fn takes_over(diff: &Diff<'_>, hunk: &Hunk, other: &Words<'_>) -> bool {
    if diff.is_whole_sentences(hunk) {
        return hunk.old.is_empty() && diff.new_sentences(hunk).all(|sentence| is_copied(&diff.new, sentence, other));
    }
    let Some(partner) = counterpart(diff, hunk, other) else { return false };
    let theirs = other.sentence_keys(partner);
    let spot = Spot::around(&diff.new, &hunk.new, diff.new_sentences(hunk));
    if [&spot.before[..], &spot.changed, &spot.after].concat() == theirs {
        return true;
    }
    let removed = diff.old.keys(hunk.old.clone());
    if has_run(&theirs, &removed) {
        return false;
    }
    has_with_neighbours(&theirs, &spot) || corrects_a_value(diff, hunk, other, partner)
}

fn is_copied(words: &Words<'_>, sentence: usize, other: &Words<'_>) -> bool {
    let keys = words.sentence_keys(sentence);
    keys.len() >= MIN_COPIED_WORDS && other.count_sentences(&keys) >= words.count_sentences(&keys)
}

/// Whether a sentence has the changed words of a spot, between the same neighbours or at the same end.
fn has_with_neighbours(sentence: &[&str], spot: &Spot<'_>) -> bool {
    let phrase =
        [spot.before.last().copied().as_slice(), &spot.changed, spot.after.first().copied().as_slice()].concat();
    match (spot.before.is_empty(), spot.after.is_empty()) {
        (true, true) => sentence == phrase,
        (true, false) => sentence.starts_with(&phrase),
        (false, true) => sentence.ends_with(&phrase),
        (false, false) => has_run(sentence, &phrase),
    }
}

/// Whether a hunk changes one severity or number to the only one of its kind in the other side's sentence.
fn corrects_a_value(diff: &Diff<'_>, hunk: &Hunk, other: &Words<'_>, partner: usize) -> bool {
    let (removed, added) = diff.keys_of(hunk);
    let ([_], [added]) = (&removed[..], &added[..]) else { return false };
    let (old, new) = (diff.old.stakes(diff.old_sentences(hunk)), diff.new.stakes(diff.new_sentences(hunk)));
    let theirs = other.stakes([partner]);
    let (old, new, theirs) = match added.chars().next() {
        Some('A'..='Z') => (old.severities, new.severities, theirs.severities),
        Some('0'..='9') => (old.thresholds, new.thresholds, theirs.thresholds),
        _ => return false,
    };
    old.len() == 1 && new.len() == 1 && old != new && new == theirs
}

/// Whether one of these hunks has a word of a fact that moved.
fn holds_any_fact(diff: &Diff<'_>, hunks: &[Hunk], change: &Change) -> bool {
    let mut fact_words = HashSet::new();
    for delta in change.facts() {
        let swapped = delta.swapped.iter().flat_map(|(first, second)| [first, second]);
        fact_words.extend(delta.lost.iter().chain(&delta.gained).chain(swapped).flat_map(|fact| words_of(fact)));
    }
    let mut keys = hunks.iter().flat_map(|hunk| <[_; 2]>::from(diff.keys_of(hunk))).flatten();
    // A severity may have an ending, as in `FAILs`, so every word in capitals is taken for one.
    let moves_severity = !change.severities.is_empty();
    keys.any(|key| fact_words.contains(&key.to_lowercase()) || moves_severity && is_in_capitals(key))
}

fn is_in_capitals(key: &str) -> bool {
    key.contains(char::is_uppercase) && !key.contains(char::is_lowercase)
}

/// Whether one of these hunks of a composer's primary is in or beside words that the twin's item repeats.
/// A negation or a limit touches its whole sentence.
fn touches_repeated_words(diff: &Diff<'_>, hunks: &[Hunk], twin: &Words<'_>) -> bool {
    let twin_keys = twin.all_keys();
    let twin_words: HashSet<_> = twin_keys.iter().collect();
    let twin_phrases: HashSet<_> = phrases(&twin_keys).collect();
    let mut repeats: HashMap<&str, usize> = HashMap::new();
    for key in diff.old.all_keys() {
        *repeats.entry(key).or_default() += 1;
    }
    for hunk in hunks {
        let Some(whole) = diff.old.words_in(diff.old_sentences(hunk)) else { continue };
        let mut changed = <[_; 2]>::from(diff.keys_of(hunk)).into_iter().flatten();
        let near = if changed.any(|key| vocabulary::is_negation(key) || vocabulary::is_limit(key)) {
            whole
        } else {
            hunk.old.start.saturating_sub(REACH).max(whole.start)..whole.end.min(hunk.old.end + REACH)
        };
        if phrases(&diff.old.keys(near)).any(|phrase| twin_phrases.contains(phrase)) {
            return true;
        }
        let mut removed = diff.old.keys(hunk.old.clone()).into_iter();
        if removed.any(|key| is_topical(key) && twin_words.contains(&key) && repeats[key] <= MAX_TELLING_REPEATS) {
            return true;
        }
    }
    false
}

/// The runs of two and three words that have two topical ones.
fn phrases<'a>(keys: &'a [&'a str]) -> impl Iterator<Item = &'a [&'a str]> {
    let runs = keys.windows(2).chain(keys.windows(3));
    runs.filter(|run| run.iter().filter(|key| is_topical(key)).count() >= 2)
}

/// Whether `wanted` has words, and they stand in a row in `keys`.
fn has_run(keys: &[&str], wanted: &[&str]) -> bool {
    !wanted.is_empty() && keys.windows(wanted.len()).any(|run| run == wanted)
}
