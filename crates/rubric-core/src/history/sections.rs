//! How the sections of each pair moved.

use std::collections::{HashMap, HashSet};

use super::{Difference, Revision, guards};
use crate::bar::{Bar, Change, Reading, words_of};
use crate::check::check;
use crate::config::Mode;
use crate::finding::Finding;
use crate::lock::{BarRecord, PairRecords};
use crate::outcome::Outcome;
use crate::rules;
use crate::sides::Side;
use crate::twins::{self, Exceptions, History, Matching, Pair, Request, Section, State, match_bar_records};

pub(super) fn compare(before: Revision<'_>, after: Revision<'_>) -> Vec<Difference> {
    let twins_only = || Request::default().only_pins([]);
    let old = check(before.config, before.tree, None, &twins_only().starting(Some(Request::ADOPTION_REASON)));
    let new = check(after.config, after.tree, after.lock, &twins_only());
    let mut matching = Matching::new(new.pairs.len(), old.pairs.len());
    let places = |pair: &Pair| (pair.files.primary.clone(), pair.files.twin.clone());
    matching.by(|index| Some(places(&new.pairs[index])), |index| Some(places(&old.pairs[index])));
    matching.by(|index| Some(new.pairs[index].name()), |index| Some(old.pairs[index].name()));
    matching.by(|index| Some(new.pairs[index].files.paths()), |index| Some(old.pairs[index].files.paths()));
    // Files that were renamed are known by their titles.
    let titles = |pair: &Pair| Vec::from_iter(pair.sections.iter().map(|section| section.key.clone()));
    let is_gone = |pair: &&Pair| after.tree.kind(pair.files.paths().1).is_none();
    matching.by(|index| Some(titles(&new.pairs[index])), |index| Some(&old.pairs[index]).filter(is_gone).map(titles));

    let mut differences = Vec::new();
    for (pair, partner) in new.pairs.iter().zip(&matching.partners) {
        let (primary, twin) = pair.files.paths();
        let Some(earlier) = partner.map(|index| &old.pairs[index]) else {
            let description = format!("now checks `{twin}` as a {} of `{primary}`", pair.mode());
            differences.push(Difference::new(format!("@{}", pair.name()), description, pair.entry.origin.clone()));
            continue;
        };
        differences.extend(guards::of_pairs(earlier, pair));
        let mut drifted = drifted(earlier, pair, &old, before);
        forgive_same(pair, &new, &mut drifted);
        differences.extend(of_pair(earlier, pair, &drifted));
    }
    for (_, pair) in old.pairs.iter().enumerate().filter(|(index, _)| !matching.is_taken(*index)) {
        let (primary, twin) = pair.files.paths();
        let is_cause = |finding: &&Finding| {
            !rules::is_about_twins(&finding.rule) && [primary, twin].contains(&&*finding.location.path)
        };
        let (cause, location) = match new.findings.iter().find(is_cause) {
            Some(finding) => (format!("`{}`: {}", finding.location.path, finding.message), finding.location.clone()),
            None => ("its records were dropped".to_owned(), after.config_location()),
        };
        let description = format!("`{twin}` is no longer checked against `{primary}`: {cause}");
        let difference = Difference::new(format!("@{}", pair.name()), description, location);
        differences.push(difference.lowering_if(true));
    }
    differences
}

/// For each section, whether it has drifted: both from the earlier texts and from the earlier lock, so that
/// mending drift which was already there does not count.
fn drifted(earlier: &Pair, pair: &Pair, old: &Outcome, before: Revision<'_>) -> Vec<bool> {
    let is_own = |records: &&PairRecords| {
        (&records.primary, &records.twin) == (&earlier.files.primary, &earlier.files.twin)
            && (records.mode == Mode::Mirror) == (pair.mode() == Mode::Mirror)
    };
    let locks = [Some(&old.lock), before.lock].into_iter().flatten();
    let judge = |records| {
        twins::judge(pair, History::Recorded(records), &Request::default(), &mut Exceptions::new(&pair.entry)).0.states
    };
    let verdicts: Vec<HashMap<_, _>> = locks.filter_map(|lock| lock.pairs.iter().find(is_own)).map(judge).collect();
    let is_drift = |state: Option<&State>| matches!(state, Some(State::Drifted(rules::TWIN_BAR | rules::TWIN_DIFFERS)));
    let has_drifted = |index| !verdicts.is_empty() && verdicts.iter().all(|states| is_drift(states.get(&index)));
    (0..pair.sections.len()).map(has_drifted).collect()
}

/// A section that was answered `--same`, and has no open finding, has not drifted.
fn forgive_same(pair: &Pair, new: &Outcome, drifted: &mut [bool]) {
    let own = new.lock.pairs.iter().filter(|records| records.files() == pair.files.paths());
    let answered = own.flat_map(|records| &records.bars).filter(|record| record.same.is_some());
    let answered: HashSet<_> = answered.map(|record| &record.title).collect();
    for (section, has_drifted) in pair.sections.iter().zip(drifted) {
        if answered.contains(&section.key) && !matches!(section.state, State::Drifted(_)) {
            *has_drifted = false;
        }
    }
}

fn of_pair(earlier: &Pair, pair: &Pair, drifted: &[bool]) -> Vec<Difference> {
    let record = |(section, readings): (&Section, [Option<Reading>; 2])| {
        let [primary, twin] = readings.map(|reading| reading.map(|reading| reading.bar).unwrap_or_default());
        let twin_title = section.twin.as_ref().map(|half| half.title.clone());
        BarRecord { title: section.key.clone(), twin_title, primary, twin, ..BarRecord::default() }
    };
    let records: Vec<_> = earlier.sections.iter().zip(earlier.readings()).map(record).collect();
    let readings = pair.readings();
    let mut partners = match_bar_records(pair, &readings, &records.iter().collect::<Vec<_>>());
    match_by_text(earlier, pair, &mut partners);
    let mut is_kept = vec![false; records.len()];
    let mut differences = Vec::new();
    for (index, section) in pair.sections.iter().enumerate() {
        let Some(partner) = partners[index] else {
            differences.push(added(section, &readings[index], drifted[index]));
            continue;
        };
        is_kept[partner] = true;
        let then = (&earlier.sections[partner], &records[partner]);
        differences.extend(moved(pair, then, (section, &readings[index]), drifted[index]));
    }
    let mut titles = None;
    for ((section, record), _) in earlier.sections.iter().zip(&records).zip(is_kept).filter(|(_, is_kept)| !is_kept) {
        let is_uncovered = titles.get_or_insert_with(|| pair.titles_in_files()).contains(section.title());
        let description = match is_uncovered {
            true => format!("\"{}\" is no longer a section that is checked", section.title()),
            false => format!("deleted {}{}", sides(section), holding(&record.primary)),
        };
        let had_rules = section.halves().is_some() && record.primary.size + record.twin.size > 0;
        let location = pair.passage(Side::Primary).location();
        differences.push(Difference::new(section.address(), description, location).lowering_if(had_rules));
    }
    differences
}

/// Pairs each new section with the lost one whose words it mostly has: it was retitled and edited, not deleted.
fn match_by_text(earlier: &Pair, pair: &Pair, partners: &mut [Option<usize>]) {
    const MAX_SEARCHED: usize = 100;
    let words = |section: &Section| {
        let half = section.any_half();
        let text = half.passage.live_text();
        HashSet::<String>::from_iter(words_of(text.strip_prefix(&half.title).unwrap_or(&text)))
    };
    let matched: HashSet<_> = partners.iter().flatten().copied().collect();
    let lost = (0..earlier.sections.len()).filter(|index| !matched.contains(index)).take(MAX_SEARCHED);
    let mut lost: Vec<_> = lost.map(|index| (index, words(&earlier.sections[index]))).collect();
    for (section, partner) in
        pair.sections.iter().zip(partners).filter(|(_, partner)| partner.is_none()).take(MAX_SEARCHED)
    {
        let own = words(section);
        let is_alike =
            |(_, old): &(usize, HashSet<String>)| 3 * old.intersection(&own).count() > 2 * old.len().max(own.len());
        *partner = lost.iter().position(is_alike).map(|position| lost.remove(position).0);
    }
}

fn added(section: &Section, readings: &[Option<Reading>; 2], has_drifted: bool) -> Difference {
    let facts = readings.iter().flatten().next().map(|reading| holding(&reading.bar)).unwrap_or_default();
    let remark = if has_drifted { "; its sides do not agree" } else { "" };
    let description = format!("added {}{facts}{remark}{}", sides(section), reason(section));
    Difference::new(section.address(), description, section.any_half().passage.location())
}

fn moved(
    pair: &Pair,
    (earlier, record): (&Section, &BarRecord),
    (section, readings): (&Section, &[Option<Reading>; 2]),
    has_drifted: bool,
) -> Option<Difference> {
    let (mut notes, mut changes) = (Vec::new(), [Change::default(), Change::default()]);
    let mut is_deleted = [false; 2];
    let halves = [(Side::Primary, "primary", &record.primary), (Side::Twin, "twin", &record.twin)];
    for (index, (side, name, old)) in halves.into_iter().enumerate() {
        match (earlier.half(side), &readings[index]) {
            (Some(_), Some(now)) => changes[index] = Change::since(old, now, pair.entry.strict),
            (None, Some(_)) => notes.push(format!("added to the {name}")),
            (Some(_), None) => {
                is_deleted[index] = true;
                notes.push(format!("deleted from the {name}"));
            }
            (None, None) => {}
        }
    }
    match changes.each_ref().map(|change| (!change.is_empty()).then(|| change.to_string())) {
        [Some(primary), Some(twin)] if primary == twin => notes.push(format!("on both sides: {primary}")),
        [Some(primary), Some(twin)] => notes.push(format!("in the primary: {primary}. In the twin: {twin}")),
        [Some(primary), None] => notes.push(format!("in the primary: {primary}")),
        [None, Some(twin)] => notes.push(format!("in the twin: {twin}")),
        [None, None] => {}
    }
    if earlier.title() != section.title() {
        notes.push(format!("retitled from \"{}\"", earlier.title()));
    }
    let has_own_reason =
        matches!(&section.state, State::Accepted(why) | State::Excepted(why) if why != Request::ADOPTION_REASON);
    let is_hidden = (has_drifted || is_deleted.contains(&true)) && !has_own_reason;
    if is_hidden {
        let is_open = matches!(section.state, State::Drifted(_));
        notes.push(
            if is_open {
                "the other side has not followed"
            } else {
                "the lock takes this for agreed, and gives no reason"
            }
            .to_owned(),
        );
    }
    let is_emptied =
        |side: usize| changes[side].is_cut() && readings[side].as_ref().is_some_and(|now| now.bar.size == 0);
    let lowers = [0, 1].map(|side| is_deleted[side] || is_emptied(side) || changes[side].lowers_severity());
    // A composer inlines the primary, so both reviewers read what it says.
    let on_both_sides = lowers[0] && (lowers[1] || pair.mode() == Mode::Composer && earlier.twin.is_some());
    let description = format!("{}{}", notes.join("; "), if is_hidden { String::new() } else { reason(section) });
    let difference = Difference::new(section.address(), description, section.any_half().passage.location());
    (!notes.is_empty()).then(|| difference.lowering_if(on_both_sides || is_hidden))
}

fn sides(section: &Section) -> &'static str {
    match (&section.primary, &section.twin) {
        (Some(_), Some(_)) => "on both sides",
        (Some(_), None) => "in the primary only",
        (None, _) => "in the twin only",
    }
}

fn holding(bar: &Bar) -> String {
    let mut seen = HashSet::new();
    let severities: Vec<_> = bar.severities.iter().filter(|word| seen.insert(*word)).collect();
    if severities.is_empty() { String::new() } else { format!(", with {}", crate::wording::listed(&severities)) }
}

fn reason(section: &Section) -> String {
    match &section.state {
        State::Accepted(why) => format!(" (accepted: {why})"),
        State::Excepted(why) => format!(" (excepted: {why})"),
        _ => String::new(),
    }
}
