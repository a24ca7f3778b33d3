//! Judges the two sides of a section against their record.

use std::collections::BTreeSet;

use super::agreement::unanswered;
use super::change::{Change, Delta};
use super::numbers::{self, are_compatible};
use super::{Bar, Reading};
use crate::wording::listed;

/// A change of more facts than this is no mere correction, and is not compared fact by fact.
const MAX_COMPARED: usize = 500;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Rules {
    /// Both reviewers read the primary's text, so the twin need not restate it.
    pub(crate) is_composer: bool,
    pub(crate) strict: bool,
}

#[derive(Debug, Clone)]
pub(crate) enum Verdict {
    Unchanged,
    /// A side caught up, or both changed and agree. It holds the twin's change.
    Settled(Change),
    PrimaryAlone(Change),
    TwinAlone(Change),
    Disagree {
        primary: Box<Change>,
        twin: Change,
        why: String,
    },
}

/// One side: as recorded, as it is now, and the difference.
pub(super) struct Side<'a> {
    pub(super) old: &'a Bar,
    pub(super) now: &'a Reading,
    pub(super) change: Change,
}

/// Both arrays hold the primary, then the twin.
pub(crate) fn judge(record: [&Bar; 2], now: [&Reading; 2], rules: Rules) -> Verdict {
    let [primary, twin] = [0, 1].map(|side| Side {
        old: record[side],
        now: now[side],
        change: Change::since(record[side], now[side], rules.strict),
    });
    let counted = if rules.is_composer { inlined(&primary, &twin, rules) } else { primary.change.clone() };
    if counted.is_empty() && twin.change.is_empty() {
        return Verdict::Unchanged;
    }
    let primary_is_fine = counted.is_empty() || caught_up(&primary, &counted, twin.now, rules.is_composer);
    let twin_is_fine = twin.change.is_empty()
        || caught_up(&twin, &twin.change, primary.now, false)
        || rules.is_composer && fills_bare_item(&twin, primary.now);
    // Two sides that each move to where the other was have not met: each test above reads the other as it is now.
    if primary_is_fine && twin_is_fine || primary.now.bar.words == twin.now.bar.words {
        return Verdict::Settled(twin.change);
    }
    let is_bare_force = |change: &Change| !change.force.is_empty() && !change.has_facts() && change.growth().is_eq();
    match (counted.is_empty(), twin.change.is_empty()) {
        // In a composer the primary's half of one small edit does not count, but it does answer the twin's.
        (true, _)
            if [&primary.change, &twin.change].into_iter().all(is_bare_force)
                && primary.change.force == twin.change.force =>
        {
            Verdict::Settled(twin.change)
        }
        (true, _) => Verdict::TwinAlone(twin.change),
        (_, true) => Verdict::PrimaryAlone(primary.change),
        _ => match unanswered(&primary, &twin, rules) {
            None => Verdict::Settled(twin.change),
            Some(why) => Verdict::Disagree { primary: Box::new(primary.change), twin: twin.change, why },
        },
    }
}

/// Why two sides without a record do not agree, if they do not. A bare mention of the section's `id` is no number.
pub(crate) fn first_disagreement(primary: &Reading, twin: &Reading, id: Option<&str>, rules: Rules) -> Option<String> {
    let (primary, twin) = (&primary.bar, &twin.bar);
    let beyond = |these: &Bar, those: &Bar| {
        Vec::from_iter(set(&these.severities).difference(&set(&those.severities)).map(|word| word.to_string()))
    };
    let mut twin_only = beyond(twin, primary);
    twin_only.extend(
        unstated(&twin.numbers, primary).into_iter().filter(|number| !number.contains('.') || Some(&**number) != id),
    );
    let primary_only = if rules.is_composer { Vec::new() } else { beyond(primary, twin) };
    let says =
        |side: &str, facts: &[String]| (!facts.is_empty()).then(|| format!("only the {side} states {}", listed(facts)));
    let parts: Vec<_> = [says("twin", &twin_only), says("primary", &primary_only)].into_iter().flatten().collect();
    (!parts.is_empty()).then(|| parts.join(", and "))
}

/// What counts of a change to a composer's primary: severities, checks, and what the twin restates.
fn inlined(primary: &Side<'_>, twin: &Side<'_>, rules: Rules) -> Change {
    let change = &primary.change;
    if rules.strict {
        return change.clone();
    }
    let restated_values: BTreeSet<_> = twin.old.numbers.iter().map(|number| numbers::split(number).1).collect();
    let is_restated = |number: &String| restated_values.contains(numbers::split(number).1);
    let mut numbers = change.numbers.clone();
    numbers.swapped.take_if(|(first, second)| !is_restated(first) && !is_restated(second));
    numbers.lost.retain(is_restated);
    if numbers.lost.is_empty() {
        numbers.gained.retain(|number| is_restated(number) && !states(primary.old, number));
    }
    let mut code = change.code.clone();
    code.lost.retain(|span| twin.old.code.binary_search(span).is_ok());
    if code.lost.is_empty() {
        code.gained.retain(|span| twin.old.code.binary_search(span).is_ok());
    }
    Change { severities: change.severities.clone(), checks: change.checks.clone(), numbers, code, ..Change::default() }
}

/// Whether every fact of a change moved toward what the other side states.
/// `silence_is_no_guide` holds where the other side leaves most things out.
fn caught_up(side: &Side<'_>, change: &Change, other: &Reading, silence_is_no_guide: bool) -> bool {
    let deltas = [&change.severities, &change.numbers, &change.code, &change.checks];
    if !change.has_facts()
        || change.growth().is_lt()
        || !change.force.lost.is_empty()
        || deltas.iter().any(|delta| delta.lost.len() + delta.gained.len() > MAX_COMPARED)
        || silence_is_no_guide && deltas.iter().any(|delta| delta.lost.len() > delta.gained.len())
    {
        return false;
    }
    let (now, theirs) = (&side.now.bar, &other.bar);
    let equal = |a: &str, b: &str| a == b;
    let has_check = |check: &String| theirs.checks.contains(check) || !check.starts_with('(') && other.mentions(check);
    let has_code = |span: &String| theirs.code.contains(span) || other.mentions(span);
    moved_toward(&change.severities, &now.severities, &theirs.severities, equal)
        && moved_toward(&change.numbers, &now.numbers, &theirs.numbers, are_compatible)
        && change
            .numbers
            .lost
            .iter()
            .all(|lost| count(&now.numbers, lost, equal) >= count(&theirs.numbers, lost, equal))
        && change.code.gained.iter().all(has_code)
        && !change.code.lost.iter().any(has_code)
        && change.checks.gained.iter().all(|check| has_check(check) && !side.old.checks.contains(check))
        && !change.checks.lost.iter().any(has_check)
}

fn moved_toward(delta: &Delta, now: &[String], theirs: &[String], same: fn(&str, &str) -> bool) -> bool {
    // An entry that the other side also states may give way to another, but not just vanish.
    let may_go = |lost: &String| match count(theirs, lost, same) {
        0 => true,
        stated => !delta.gained.is_empty() && count(now, lost, same) >= stated,
    };
    delta.gained.iter().all(|gained| count(now, gained, same) <= count(theirs, gained, same))
        && delta.lost.iter().all(may_go)
        && (delta.swapped.is_none() || now == theirs)
}

/// An item that was only a quoted title may gain a summary in the primary's own words.
fn fills_bare_item(twin: &Side<'_>, primary: &Reading) -> bool {
    const CONNECTIVES: [&str; 10] =
        ["include", "including", "includes", "with", "rule", "rules", "check", "copy", "verbatim", "full"];
    let content = twin.now.words.split(' ').filter(|word| word.len() > 3 && !CONNECTIVES.contains(word));
    let (shared, own): (Vec<_>, Vec<_>) = content.take(MAX_COMPARED).partition(|word| primary.mentions(word));
    twin.old.size == 0
        && shared.len() >= 2 * own.len()
        && twin.now.bar.force.iter().all(|word| primary.bar.force.contains(word))
        && first_disagreement(primary, twin.now, None, Rules { is_composer: true, strict: false }).is_none()
}

/// The numbers that a bar does not state. A bare 1 is too often the word "one" to be held against a side.
pub(super) fn unstated(numbers: &[String], bar: &Bar) -> Vec<String> {
    let distinct = set(numbers).into_iter().take(MAX_COMPARED);
    distinct.filter(|number| *number != "1" && !states(bar, number)).map(str::to_owned).collect()
}

fn states(bar: &Bar, number: &str) -> bool {
    bar.numbers.iter().any(|stated| are_compatible(stated, number))
}

fn count(list: &[String], entry: &str, same: fn(&str, &str) -> bool) -> usize {
    list.iter().filter(|other| same(other, entry)).count()
}

pub(super) fn set(list: &[String]) -> BTreeSet<&str> {
    list.iter().map(String::as_str).collect()
}
