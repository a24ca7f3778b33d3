//! Judges a section by its words. It settles a change only where the words themselves prove that the sides agree.

use std::collections::BTreeSet;
use std::ops::Range;

use super::change::{MAX_SEARCHED_HUNKS, QUOTE_WIDTH};
use super::{Context, Judged, Policy, Text, Unit, Verdict, repeated};
use crate::sides::{Side, Sides};
use crate::wording::listed;
use crate::words::numbers::are_compatible;
use crate::words::{Diff, Hunk, Words};

/// A shorter sentence, such as "Otherwise Minor.", takes its meaning from where it stands.
const MIN_COPIED_WORDS: usize = 4;

pub(super) fn judge(unit: &Unit<'_>, now: Sides<&Text<'_>>) -> Judged {
    let now = now.map(Text::as_str);
    let Some(bases) = unit.bases() else { return judge_new(unit, now) };
    let old = Sides::from_fn(|side| bases[side].text.as_deref().unwrap_or(now[side]));
    let is_unknown = bases.map(|base| base.text.is_none());
    if old == now {
        return Verdict::of_changed(is_unknown, Verdict::InStep).into();
    }
    let diffs = Sides::from_fn(|side| Diff::between(old[side], now[side], unit.context.severities));
    if diffs.primary.new.has_same_words(&diffs.twin.new) && !(diffs.primary.is_empty() && diffs.twin.is_empty()) {
        return Verdict::Agreed.into();
    }
    let mut open = without_shared_hunks(&diffs, unit.context);
    for side in Side::BOTH {
        if open[side].len() <= MAX_SEARCHED_HUNKS {
            open[side].retain(|hunk| !takes_over(&diffs[side], hunk, &diffs[side.other()].new));
        }
    }
    let mut is_answered = Side::BOTH.iter().any(|&side| open[side].len() < diffs[side].hunks.len());
    if let Policy::Repeated { has_checks } = unit.policy {
        open.primary = repeated::counted(&diffs.primary, open.primary, &diffs.twin.old, has_checks);
    }
    if unit.is_loose {
        let are_alike = diffs.primary.moves() == diffs.twin.moves();
        is_answered |= are_alike && !diffs.twin.moves().is_empty();
        open =
            Sides::from_fn(|side| if are_alike { Vec::new() } else { moving_terms(&diffs[side], open[side].clone()) });
    }
    let is_open = Sides::from_fn(|side| is_unknown[side] || !open[side].is_empty());
    match Verdict::of_changed(is_open, if is_answered { Verdict::Agreed } else { Verdict::InStep }) {
        verdict if verdict.is_open() => Judged::of_diffs(verdict, &diffs, &open),
        settled => settled.into(),
    }
}

/// A section without a record. A composer's item that only names it, or copies from it, cannot differ.
fn judge_new(unit: &Unit<'_>, now: Sides<&str>) -> Judged {
    let diff = Diff::between(now.primary, now.twin, unit.context.severities);
    let is_read_by_both = matches!(unit.policy, Policy::Repeated { .. });
    let terms = Sides { primary: diff.old.all_terms(), twin: diff.new.all_terms() };
    let mut stated_alone = Vec::new();
    // The twin may be terser, and may leave out a number, but a paraphrase keeps each severity.
    for side in [Side::Twin].into_iter().chain((!is_read_by_both).then_some(Side::Primary)) {
        let (own, other) = (&terms[side], &terms[side.other()]);
        let is_stated =
            |number: &&String| *number == "1" || other.thresholds.iter().any(|it| are_compatible(it, number));
        let numbers =
            own.thresholds.iter().filter(|_| side == Side::Twin).take(MAX_SEARCHED_HUNKS).filter(|it| !is_stated(it));
        let theirs: BTreeSet<_> = other.severities.iter().collect();
        let alone: BTreeSet<_> = own.severities.iter().filter(|it| !theirs.contains(it)).chain(numbers).collect();
        if !alone.is_empty() {
            stated_alone.push(format!("only the {} states {}", side.name(), listed(&Vec::from_iter(alone))));
        }
    }
    let adds_nothing = |sentence| {
        !diff.new.sentence_keys(sentence).concat().contains(char::is_alphanumeric)
            || is_copied(&diff.new, sentence, &diff.old)
    };
    let is_bare = is_read_by_both && (0..diff.new.sentences.len()).all(adds_nothing);
    if diff.is_empty() || is_bare || unit.is_loose && diff.moves().is_empty() || unit.context.spellings.are_alike(now) {
        return Verdict::Agreed.into();
    }
    let differs_in_terms = !stated_alone.is_empty();
    let difference =
        if differs_in_terms { stated_alone.join(", and ") } else { diff.quote_within(&diff.hunks, QUOTE_WIDTH) };
    Judged { difference: Some(difference), differs_in_terms, ..Verdict::New.into() }
}

/// Those of the hunks that move a term.
pub(super) fn moving_terms(diff: &Diff<'_>, mut hunks: Vec<Hunk>) -> Vec<Hunk> {
    let has_moves = !diff.moves().is_empty();
    hunks.retain(|hunk| has_moves && !diff.moves_in(std::slice::from_ref(hunk)).is_empty());
    hunks
}

/// The hunks of each side, without those that the other side made too.
fn without_shared_hunks(diffs: &Sides<Diff<'_>>, context: &Context<'_>) -> Sides<Vec<Hunk>> {
    let mut open = Sides::from_fn(|side| diffs[side].hunks.clone());
    if open.twin.len() > MAX_SEARCHED_HUNKS {
        return open;
    }
    for hunk in &diffs.twin.hunks {
        let keys = diffs.twin.keys_of(hunk);
        // A word or name that both sides replaced alike, wherever each had it.
        let is_replaced = |side: Side| {
            let mut hunks = diffs[side].hunks.iter();
            hunks.any(|other| diffs[side].keys_of(other) == keys) && !has_run(&diffs[side].new.all_keys(), &keys.0)
        };
        if !keys.0.is_empty() && !keys.1.is_empty() && Side::BOTH.into_iter().all(is_replaced) {
            for side in Side::BOTH {
                open[side].retain(|other| diffs[side].keys_of(other) != keys);
            }
        }
    }
    for hunk in std::mem::take(&mut open.twin) {
        let (keys, partner) = (diffs.twin.keys_of(&hunk), counterpart(&diffs.twin, &hunk, &diffs.primary.old));
        let shared = open.primary.iter().position(|other| {
            let hunks = Sides { primary: other, twin: &hunk };
            diffs.primary.keys_of(other) == keys && is_at_same_spot(diffs, hunks, partner)
                || adds_same_sentence(diffs, hunks, context)
        });
        match shared {
            Some(index) => drop(open.primary.remove(index)),
            None => open.twin.push(hunk),
        }
    }
    open
}

/// Whether two hunks add one sentence, each in the spelling of its side.
fn adds_same_sentence(diffs: &Sides<Diff<'_>>, hunks: Sides<&Hunk>, context: &Context<'_>) -> bool {
    let added = |side: Side| {
        let (diff, hunk) = (&diffs[side], hunks[side]);
        (hunk.old.is_empty() && diff.is_whole_sentences(hunk))
            .then(|| diff.new.sentence_text(diff.new_sentences(hunk).start))
    };
    Sides::from_fn(added).both().is_some_and(|sentences| context.spellings.are_alike(sentences))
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
    let Sides { primary, twin } =
        Sides::from_fn(|side| Spot::around(&diffs[side].old, &hunks[side].old, diffs[side].old_sentences(hunks[side])));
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
    // A title that is now the other side's. It is the first sentence, and may share no word with the old one.
    let is_in_title = diff.old_sentences(hunk).end <= 1 && diff.new_sentences(hunk).end <= 1;
    if is_in_title
        && [&diff.old, &diff.new, other].into_iter().all(Words::opens_with_title)
        && diff.new.sentence_keys(0) == other.sentence_keys(0)
    {
        return true;
    }
    if diff.is_whole_sentences(hunk) {
        return hunk.old.is_empty() && diff.new_sentences(hunk).all(|sentence| is_copied(&diff.new, sentence, other));
    }
    let Some(partner) = counterpart(diff, hunk, other) else { return false };
    if diff.is_nesting(hunk) && diff.new.depth_of(hunk.new.start) != other.sentences[partner].layout.depth {
        return false;
    }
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
    let (old, new) = (diff.old.terms(diff.old_sentences(hunk)), diff.new.terms(diff.new_sentences(hunk)));
    let theirs = other.terms([partner]);
    let (old, new, theirs) = match added.chars().next() {
        Some('A'..='Z') => (old.severities, new.severities, theirs.severities),
        Some('0'..='9') => (old.thresholds, new.thresholds, theirs.thresholds),
        _ => return false,
    };
    old.len() == 1 && new.len() == 1 && old != new && new == theirs
}

/// Whether `wanted` has words, and they stand in a row in `keys`.
fn has_run(keys: &[&str], wanted: &[&str]) -> bool {
    !wanted.is_empty() && keys.windows(wanted.len()).any(|run| run == wanted)
}
