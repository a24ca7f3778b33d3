//! Judges a section by its facts alone. This is for twins without `strict`, and for records without text.

use std::collections::BTreeSet;

use super::agreement::disagreement;
use super::change::is_clause;
use super::{Bar, Change, Reading, Rules, Verdict};
use crate::sides::{Side, Sides};
use crate::words::Delta;
use crate::words::numbers::{self, are_compatible};

/// A change of more facts than this is no mere correction, and is not compared fact by fact.
const MAX_COMPARED: usize = 500;
/// Words that a composer's item may use without taking them from the primary.
const CONNECTIVES: [&str; 10] =
    ["include", "including", "includes", "with", "rule", "rules", "check", "copy", "verbatim", "full"];

/// One side: as recorded, as it is now, and the difference.
pub(super) struct Edited<'a> {
    pub(super) old: &'a Bar,
    pub(super) now: &'a Reading,
    pub(super) change: Change,
}

impl<'a> Edited<'a> {
    pub(super) fn since(old: &'a Bar, now: &'a Reading, every_word_counts: bool) -> Self {
        Self { old, now, change: Change::since(old, now, every_word_counts) }
    }
}

pub(super) fn judge(sides: &Sides<Edited<'_>>, rules: Rules<'_>) -> Verdict {
    let Sides { primary, twin } = sides;
    let counted = if rules.is_composer && !rules.strict { restated_part(sides) } else { primary.change.clone() };
    if counted.is_empty() && twin.change.is_empty() {
        return Verdict::Unchanged;
    }
    // Each side is held against the other as it is now, so two sides that changed places have not met.
    let primary_is_fine = counted.is_empty() || primary_caught_up(sides, &counted, rules);
    let twin_is_fine = twin.change.is_empty()
        || caught_up(twin, &twin.change, primary.now)
        || rules.is_composer && fills_bare_item(sides);
    if primary_is_fine && twin_is_fine || say_the_same(primary.now, twin.now) {
        return Verdict::Settled;
    }
    if twin.change.is_empty() {
        return Verdict::Alone(Side::Primary);
    }
    if !counted.is_empty() {
        return disagreement(sides, rules).map_or(Verdict::Settled, Verdict::Disagree);
    }
    // In a composer the primary's half of one small edit does not count, but it does answer the twin's.
    let is_one_edit =
        is_bare_force(&primary.change) && is_bare_force(&twin.change) && primary.change.force == twin.change.force;
    if is_one_edit { Verdict::Settled } else { Verdict::Alone(Side::Twin) }
}

fn say_the_same(primary: &Reading, twin: &Reading) -> bool {
    primary.bar.words == twin.bar.words && Change::since(&primary.bar, twin, false).is_empty()
}

fn is_bare_force(change: &Change) -> bool {
    !change.force.is_empty() && !change.has_facts() && change.growth().is_eq()
}

/// What each side of a section without a record states and the other should, but does not.
/// A bare mention of the section's `id` is no number.
pub(crate) fn stated_alone(now: Sides<&Reading>, id: Option<&str>, is_composer: bool) -> Sides<Vec<String>> {
    let (primary, twin) = (&now.primary.bar, &now.twin.bar);
    let mut alone = Sides { primary: Vec::new(), twin: severities_beyond(twin, primary) };
    for number in unstated(&twin.numbers, primary) {
        let is_own_id = number.contains('.') && Some(number.as_str()) == id;
        if !is_own_id {
            alone.twin.push(number);
        }
    }
    if !is_composer {
        alone.primary = severities_beyond(primary, twin);
    }
    alone
}

fn severities_beyond(these: &Bar, those: &Bar) -> Vec<String> {
    set(&these.severities).difference(&set(&those.severities)).map(|word| (*word).to_owned()).collect()
}

/// What counts of a change to a composer's primary: severities, checks, and the numbers and code that the twin repeats.
pub(super) fn restated_part(sides: &Sides<Edited<'_>>) -> Change {
    let Sides { primary, twin } = sides;
    let change = &primary.change;
    let restated: BTreeSet<_> = twin.old.numbers.iter().map(|number| value(number)).collect();
    let mut numbers = change.numbers.clone();
    numbers.swapped.take_if(|(first, second)| !restated.contains(value(first)) && !restated.contains(value(second)));
    numbers.lost.retain(|number| restated.contains(value(number)));
    if numbers.lost.is_empty() {
        numbers.gained.retain(|number| restated.contains(value(number)) && !states(primary.old, number));
    }
    let mut code = change.code.clone();
    code.lost.retain(|span| twin.old.code.binary_search(span).is_ok());
    if code.lost.is_empty() {
        code.gained.retain(|span| twin.old.code.binary_search(span).is_ok());
    }
    Change { severities: change.severities.clone(), checks: change.checks.clone(), numbers, code, ..Change::default() }
}

pub(super) fn primary_caught_up(sides: &Sides<Edited<'_>>, counted: &Change, rules: Rules<'_>) -> bool {
    // A composer's twin leaves most things out, so its silence is no reason to drop a fact.
    let drops_a_fact = counted.facts().iter().any(|delta| delta.lost.len() > delta.gained.len());
    !(rules.is_composer && drops_a_fact) && caught_up(&sides.primary, counted, sides.twin.now)
}

/// Whether every fact of a change moved toward what the other side states.
fn caught_up(side: &Edited<'_>, change: &Change, other: &Reading) -> bool {
    if !change.has_facts() || change.growth().is_lt() || !change.force.lost.is_empty() {
        return false;
    }
    if change.facts().iter().any(|delta| delta.lost.len() + delta.gained.len() > MAX_COMPARED) {
        return false;
    }
    let (now, theirs) = (&side.now.bar, &other.bar);
    let mut lost_numbers = change.numbers.lost.iter();
    moved_toward(&change.severities, &now.severities, &theirs.severities, are_equal)
        && moved_toward(&change.numbers, &now.numbers, &theirs.numbers, are_compatible)
        && lost_numbers.all(|lost| count(&now.numbers, lost, are_equal) >= count(&theirs.numbers, lost, are_equal))
        && change.code.gained.iter().all(|span| has_code(other, span))
        && !change.code.lost.iter().any(|span| has_code(other, span))
        && change.checks.gained.iter().all(|check| has_check(other, check) && !side.old.checks.contains(check))
        && !change.checks.lost.iter().any(|check| has_check(other, check))
}

fn has_code(reading: &Reading, span: &String) -> bool {
    reading.bar.code.contains(span) || reading.mentions(span)
}

fn has_check(reading: &Reading, check: &String) -> bool {
    reading.bar.checks.contains(check) || !is_clause(check) && reading.mentions(check)
}

fn moved_toward(delta: &Delta, now: &[String], theirs: &[String], same: fn(&str, &str) -> bool) -> bool {
    if delta.swapped.is_some() {
        return now == theirs;
    }
    for lost in &delta.lost {
        // An entry that the other side also states may give way to another, but not just vanish.
        let stated = count(theirs, lost, same);
        if stated > 0 && (delta.gained.is_empty() || count(now, lost, same) < stated) {
            return false;
        }
    }
    delta.gained.iter().all(|gained| count(now, gained, same) <= count(theirs, gained, same))
}

/// An item that was only a quoted title may gain a summary in the primary's own words.
fn fills_bare_item(sides: &Sides<Edited<'_>>) -> bool {
    let (primary, twin) = (sides.primary.now, sides.twin.now);
    if sides.twin.old.size > 0 {
        return false;
    }
    let content = twin.spaced_words.split(' ').filter(|word| word.len() > 3 && !CONNECTIVES.contains(word));
    let (shared, own): (Vec<_>, Vec<_>) = content.take(MAX_COMPARED).partition(|word| primary.mentions(word));
    shared.len() >= 2 * own.len()
        && twin.bar.force.iter().all(|word| primary.bar.force.contains(word))
        && stated_alone(Sides { primary, twin }, None, true).twin.is_empty()
}

/// The numbers that a bar does not state. A bare 1 is too often the word "one" to be held against a side.
pub(super) fn unstated(numbers: &[String], bar: &Bar) -> Vec<String> {
    let distinct = set(numbers).into_iter().take(MAX_COMPARED);
    distinct.filter(|number| *number != "1" && !states(bar, number)).map(str::to_owned).collect()
}

fn states(bar: &Bar, number: &str) -> bool {
    bar.numbers.iter().any(|stated| are_compatible(stated, number))
}

/// A number without its comparator and unit.
pub(super) fn value(number: &str) -> &str {
    let (_, value, _) = numbers::split(number);
    value
}

pub(super) fn are_equal(first: &str, second: &str) -> bool {
    first == second
}

fn count(list: &[String], entry: &str, same: fn(&str, &str) -> bool) -> usize {
    list.iter().filter(|other| same(other, entry)).count()
}

pub(super) fn set(list: &[String]) -> BTreeSet<&str> {
    list.iter().map(String::as_str).collect()
}
