//! Sections that only one side has.

use std::collections::HashSet;

use super::exceptions::key_for;
use super::{Exceptions, Judgement, Pair, Section, State, composer};
use crate::config::Mode;
use crate::finding::{Finding, Location};
use crate::lock::PairRecords;
use crate::rules;
use crate::sides::Side;

/// Marks the excepted sections, and reports the others. A mirror reports its own, since its lock says who changed.
pub(super) fn check(pair: &Pair, exceptions: &mut Exceptions<'_>, judgement: &mut Judgement) {
    exceptions.note_pairings(pair);
    for side in [Side::Primary, Side::Twin] {
        let alone: Vec<_> =
            (0..pair.sections.len()).filter(|&index| pair.sections[index].half(side.other()).is_none()).collect();
        let titles: Vec<_> = alone.iter().map(|&index| pair.sections[index].title()).collect();
        for (&index, reason) in alone.iter().zip(exceptions.excuse(pair, &titles)) {
            let state = reason.map_or(State::Drifted(rule_for(side)), |reason| State::Excepted(reason.to_owned()));
            judgement.excusable.extend(reason.is_none().then(|| exception_for(pair, &pair.sections[index])));
            judgement.states.insert(index, state);
        }
    }
    if pair.entry.mode == Mode::Mirror {
        return;
    }
    let mut drifted = judgement
        .states
        .iter()
        .filter(|(_, state)| matches!(state, State::Drifted(_)))
        .map(|(index, _)| *index)
        .collect::<Vec<_>>();
    drifted.sort_unstable();
    let anchors = if drifted.is_empty() { Vec::new() } else { pair.anchors(Side::Twin) };
    let is_composer = pair.entry.mode == Mode::Composer;
    let is_written = is_composer && composer::add_items(pair, &drifted, judgement) && pair.entry.write;
    for index in drifted {
        let section = &pair.sections[index];
        let way_out = match section.primary {
            Some(_) if is_written => "run `rubric-sync` to add its item".to_owned(),
            Some(_) if is_composer => format!("add a list item that quotes its heading to `{}`", pair.twin.address()),
            Some(_) => format!("add it to `{}`, name its counterpart under `pair`", pair.twin.address()),
            None => format!("remove it from the twin, restore it in `{}`", pair.primary.address()),
        };
        judgement.findings.push(one_sided(pair, section, &anchors[index], &way_out));
    }
    if is_composer {
        composer::check_quotes(pair, exceptions, judgement);
    }
}

/// A section that one side has lost since its record is not excused along with the drift that was always there.
pub(super) fn keep_recorded_drift(pair: &Pair, records: &PairRecords, judgement: &mut Judgement) {
    let recorded: HashSet<_> = records.titles().collect();
    let lost = pair.sections.iter().filter(|section| section.halves().is_none() && recorded.contains(&*section.key));
    let keys: HashSet<_> = lost.map(|section| exception_for(pair, section)).collect();
    judgement.excusable.retain(|key| !keys.contains(key));
}

/// The finding for a section that one side lacks. It is always in the twin: at the section, or else at `anchor`.
pub(super) fn one_sided(pair: &Pair, section: &Section, anchor: &Location, way_out: &str) -> Finding {
    let (title, half) = (section.title(), section.any_half());
    let finding = match section.primary {
        Some(_) => Finding::new(
            rule_for(Side::Primary),
            anchor.clone(),
            format!("the twin lacks \"{title}\" of {}", pair.primary.path()),
        )
        .with_related(half.passage.location(), "the primary has it here"),
        None => {
            let message = format!("the twin has \"{title}\", which {} lacks", pair.primary.path());
            Finding::new(rule_for(Side::Twin), half.passage.location(), message)
                .with_related(pair.primary.location(), "the primary has no such section")
        }
    };
    let key = exception_for(pair, section);
    let help = format!("{way_out}, or give {key:?} a reason in `except` of the twins `{}`", pair.entry.name());
    finding.with_place(&section.address).with_help(help)
}

fn exception_for(pair: &Pair, section: &Section) -> String {
    key_for(pair, section.any_half().short_title())
}

fn rule_for(holder: Side) -> &'static str {
    if holder == Side::Primary { rules::TWIN_MISSING_SECTION } else { rules::TWIN_EXTRA_SECTION }
}
