//! Writes that are sound by themselves, and wrong beside what is not written.

use std::collections::{HashMap, HashSet};

use super::{Obstacle, Wishes, copy_command};
use crate::align::Reach;
use crate::lock::Kind;
use crate::offsets;
use crate::pair::{Half, Pair};
use crate::place::Passage;
use crate::sides::{Side, Sides};
use crate::words::{Layout, WordSet, below_title, sentences_of, words_of};

/// How often a text has each sentence, by its words.
type Counts = HashMap<Vec<String>, isize>;

/// Adds an obstacle for each such wish.
pub(super) fn hold_back(pair: &Pair, target: Side, wishes: &Wishes, obstacles: &mut HashMap<usize, Obstacle>) {
    let planned = wishes.texts.iter().filter(|(index, _)| pair.sections[**index].kind == Kind::Section);
    let mut planned: HashMap<usize, Counts> =
        planned.map(|(&index, wish)| (index, gain(pair, index, target, &wish.text))).collect();
    let files = std::cell::LazyCell::new(|| in_files(pair));
    // A section that is held back may itself be where other text went.
    loop {
        planned.retain(|index, _| !obstacles.contains_key(index));
        let is_free = |index: &usize| planned.contains_key(index) && !wishes.texts[index].is_named;
        let mut gained = Counts::new();
        for (sentence, count) in planned.values().flatten() {
            *gained.entry(sentence.clone()).or_default() += count;
        }
        let is_stranded = |sentence: &Vec<String>| {
            let has = |side: Side| files[side].get(sentence).copied().unwrap_or(0);
            has(target.other()) > 0 && has(target) + gained[sentence] <= 0
        };
        let drops_moved_text = |index: &usize| {
            planned[index].iter().any(|(sentence, count)| *count < 0 && is_stranded(sentence))
                || wishes.texts[index].text.is_empty() && is_outside_in_other_words(pair, *index, target)
        };
        let mut held = Vec::new();
        for index in
            without_their_heading(pair, target, |index| planned.contains_key(&index)).into_iter().filter(is_free)
        {
            let command = copy_command(&pair.sections[index], Side::Primary);
            held.push((index, format!("it goes with a heading that only one side has: settle that, or run {command}")));
        }
        for index in planned.keys().copied().filter(is_free).filter(drops_moved_text) {
            let (path, command) =
                (pair.files.path(target.other()), copy_command(&pair.sections[index], target.other()));
            let advice = format!("move it back, or drop it here with {command}");
            held.push((index, format!("{path} still has this text, at a place that is not copied: {advice}")));
        }
        if held.is_empty() {
            return;
        }
        obstacles.extend(held);
    }
}

/// The sentences that a section would gain, and as negative counts those that it would lose.
fn gain(pair: &Pair, index: usize, target: Side, text: &str) -> Counts {
    let mut counts = Counts::new();
    add(&mut counts, text, 1);
    if let Some(old) = pair.sections[index].passage(target) {
        add(&mut counts, &pair.copier.text(old, target), -1);
    }
    counts
}

fn in_files(pair: &Pair) -> Sides<Counts> {
    Sides::from_fn(|side| {
        let (mut counts, place) = (Counts::new(), pair.passage(side));
        // A place in a fence has sentences that its file does not show, and two places may share a file.
        let is_apart =
            place.markdown.span != place.document.markdown().span || place.path() == pair.passage(side.other()).path();
        add(&mut counts, &pair.copier.text(&if is_apart { place.clone() } else { place.whole_file() }, side), 1);
        counts
    })
}

/// Without headings, which come and go with their sections.
fn add(counts: &mut Counts, source: &str, step: isize) {
    for line in sentences_of(below_title(source)).lines() {
        let words = words_of(Layout::read(line).1);
        if !words.is_empty() {
            *counts.entry(words).or_default() += step;
        }
    }
}

/// Whether the other side has a section outside the rubric that is like this one: it was edited on its way out.
fn is_outside_in_other_words(pair: &Pair, index: usize, target: Side) -> bool {
    let Some(words) = pair.sections[index].half(target).map(|half| WordSet::of(half.body())) else { return false };
    let outside = |side: Side| {
        if pair.pattern.is_none() && pair.files.place(side).steps.is_empty() {
            return Vec::new();
        }
        let covered: Vec<_> = pair.halves_in_order(side).into_iter().map(|(_, half)| half.passage.hull()).collect();
        let is_outside = |part: &Passage| {
            !offsets::covers(&covered, part.hull().start) && !pair.passage(side.other()).overlaps(part)
        };
        let parts = pair.passage(side).whole_file().outline().into_iter().filter(is_outside);
        parts.map(|part| WordSet::of(part.live().text_of(&part.below_heading()))).collect()
    };
    let own: HashSet<_> = outside(target).into_iter().collect();
    outside(target.other()).iter().any(|part| !own.contains(part) && part.likeness(&words) >= Reach::EDITED.likeness)
}

/// The new sections under a heading that the target does not get, and the removed ones above a heading that it keeps.
fn without_their_heading(pair: &Pair, target: Side, is_planned: impl Fn(usize) -> bool) -> Vec<usize> {
    let is_only_in = |index: usize, side: Side| pair.sections[index].holder() == Some(side);
    let mut found = Vec::new();
    for side in Side::BOTH {
        let mut above: Vec<(usize, &Half)> = Vec::new();
        // A followed section comes and goes with its pointer.
        for (index, half) in pair.halves_in_order(side).into_iter().filter(|(_, half)| !half.passage.is_followed()) {
            while above.pop_if(|(_, outer)| !outer.holds(half)).is_some() {}
            if let Some(&(parent, _)) =
                above.last().filter(|(parent, _)| is_only_in(*parent, side) && is_only_in(index, side))
            {
                let (stays, goes) = if side == target { (index, parent) } else { (parent, index) };
                if is_planned(goes) && !is_planned(stays) {
                    found.push(goes);
                }
            }
            above.push((index, half));
        }
    }
    found
}
