//! Whether changes to both sides of a section answer each other.

use std::collections::BTreeSet;

use super::verdict::{Side, set, unstated};
use super::vocabulary::NEGATIONS;
use super::{Change, Rules, numbers};
use crate::wording::listed;

/// Which part of one side's change the other's does not answer, if any.
pub(super) fn unanswered(primary: &Side<'_>, twin: &Side<'_>, rules: Rules) -> Option<String> {
    let (ours, theirs) = (&primary.change, &twin.change);
    let one_sided = |ours: &[String], theirs: &[String]| {
        Vec::from_iter(set(ours).symmetric_difference(&set(theirs)).map(|word| word.to_string()))
    };
    let only = |verb: &str, facts: Vec<String>| {
        (!facts.is_empty()).then(|| format!("only one side {verb} {}", listed(&facts)))
    };
    let reordered = |change: &Change| change.severities.swapped.is_some();

    let lost_force = |change: &Change| !change.force.lost.is_empty();
    // A composer's primary gathers changes that never counted, so only the twin's need an answer.
    let differs = |test: &dyn Fn(&Change) -> bool| test(theirs) != test(ours) && (test(theirs) || !rules.is_composer);
    let (our_new, their_new) =
        (unstated(&ours.numbers.gained, &twin.now.bar), unstated(&theirs.numbers.gained, &primary.now.bar));
    let size_is_free = rules.is_composer && ours.checks.is_empty() && theirs.growth().is_eq();
    only("lost", one_sided(&ours.severities.lost, &theirs.severities.lost))
        .or_else(|| only("gained", one_sided(&ours.severities.gained, &theirs.severities.gained)))
        .or_else(|| (reordered(ours) != reordered(theirs)).then(|| "only one side reordered its severities".to_owned()))
        .or_else(|| only("lost", [lost_alone(primary, twin), lost_alone(twin, primary)].concat()))
        .or_else(|| {
            let both = !our_new.is_empty() && !their_new.is_empty();
            both.then(|| format!("the primary now states {} and the twin {}", listed(&our_new), listed(&their_new)))
        })
        .or_else(|| differs(&lost_force).then(|| "only one side lost a force word".to_owned()))
        .or_else(|| flipped_alone(ours, theirs, rules).then(|| "only one side gained or lost a negation".to_owned()))
        .or_else(|| (!size_is_free && !grew_alike(ours, theirs)).then(|| "only one side grew or shrank".to_owned()))
}

/// Whether a small edit turned a rule round on one side, while the other's negations stayed as many as they were.
fn flipped_alone(primary: &Change, twin: &Change, rules: Rules) -> bool {
    let negations = |words: &[String]| words.iter().filter(|word| NEGATIONS.contains(&word.as_str())).count();
    let is_level = |change: &Change| negations(&change.force.gained) == negations(&change.force.lost);
    let is_flipped = |change: &Change| {
        !is_level(change) && (change.growth().is_eq() || change.is_reworded && !change.force.lost.is_empty())
    };
    is_flipped(twin) && is_level(primary) || is_flipped(primary) && is_level(twin) && !rules.is_composer
}

/// A side that gained a fact in a word or two has grown enough to answer one that gained a paragraph.
fn grew_alike(first: &Change, second: &Change) -> bool {
    let answers_growth = |small: &Change, large: &Change| {
        let gained_fact = [&small.severities, &small.checks, &small.code].iter().any(|delta| !delta.gained.is_empty());
        large.growth().is_gt() && small.growth().is_eq() && small.words > 0 && gained_fact
    };
    first.growth() == second.growth() || answers_growth(first, second) || answers_growth(second, first)
}

/// The numbers, code and checks that both sides stated, and only `side` lost.
fn lost_alone(side: &Side<'_>, other: &Side<'_>) -> Vec<String> {
    let values =
        |list: &'_ [String]| list.iter().map(|number| numbers::split(number).1.to_owned()).collect::<BTreeSet<_>>();
    let (stated, also_lost) = (values(&other.old.numbers), values(&other.change.numbers.lost));
    let kept_there =
        |number: &&String| stated.contains(numbers::split(number).1) && !also_lost.contains(numbers::split(number).1);
    let mut lost: Vec<_> = side.change.numbers.lost.iter().filter(kept_there).cloned().collect();
    for (ours, stated, theirs) in [
        (&side.change.code, set(&other.old.code), set(&other.change.code.lost)),
        (&side.change.checks, set(&other.old.checks), set(&other.change.checks.lost)),
    ] {
        lost.extend(
            ours.lost.iter().filter(|fact| stated.contains(fact.as_str()) && !theirs.contains(fact.as_str())).cloned(),
        );
    }
    lost
}
