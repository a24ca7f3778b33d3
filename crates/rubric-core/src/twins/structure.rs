//! Sections that only one side has: which are excused, and what must not change in those.

use std::collections::HashSet;

use super::exceptions::key_for;
use super::pairing::parents_of;
use super::{Exceptions, History, Judgement, Pair, Request, Section, State, composer, own_text};
use crate::config::Mode;
use crate::finding::{Finding, Location};
use crate::lock::{OwnRecord, PairRecords};
use crate::rules;
use crate::sides::Side;

/// Why a section may be on one side only.
pub(super) struct Excuse {
    pub(super) reason: String,
    /// The config holds the reason, so the lock need not.
    pub(super) is_in_config: bool,
}

/// Marks the excused sections, and reports the others. A mirror reports its own, since its lock says who changed.
/// Gives the next records of the excused ones.
pub(super) fn check(
    pair: &Pair,
    history: History<'_>,
    request: &Request,
    exceptions: &mut Exceptions<'_>,
    judgement: &mut Judgement,
) -> Vec<OwnRecord> {
    exceptions.note_pairings(pair);
    let shared_before: HashSet<_> = history.records().into_iter().flat_map(PairRecords::titles).collect();
    let (mut next, mut drifted) = (Vec::new(), Vec::new());
    for side in Side::BOTH {
        let lone = lone_sections(pair, side);
        let titles: Vec<_> = lone.iter().map(|lone| pair.sections[lone.index].title()).collect();
        let reasons = exceptions.excuse_by_config(pair, &titles);
        let claimed: HashSet<_> =
            lone.iter().filter(|lone| lone.record.is_some()).map(|lone| pair.sections[lone.index].title()).collect();
        for (lone, reason) in lone.iter().zip(reasons) {
            let section = &pair.sections[lone.index];
            // A key of `except` is for the section that it was recorded for, not for a later one of that title.
            let reason = reason.filter(|_| lone.record.is_some() || !claimed.contains(section.title()));
            let was_shared =
                shared_before.contains(section.key.as_str()) || pair.whole.is_some() && !shared_before.is_empty();
            let is_unrecorded = lone.record.is_none() && !was_shared;
            let asked = request.reason_to_accept(section, is_unrecorded);
            let Some(excuse) = excuse_of(pair, lone, reason, exceptions).or_else(|| accept(section, asked?, judgement))
            else {
                judgement.states.insert(lone.index, State::Drifted(rule_for(side)));
                judgement.excusable.extend(is_unrecorded.then(|| exception_for(pair, section)));
                drifted.push(lone.index);
                continue;
            };
            judgement.excused.insert(lone.index);
            next.extend(own_text::watch(pair, lone, excuse, request, judgement));
        }
    }
    let contested = if pair.entry.mode == Mode::Mirror { contested_records(pair).len() } else { 0 };
    if history.records().is_some_and(|records| records.own.len() > next.len() + contested) {
        judgement.stale.push(format!("the one-sided sections of @{}", pair.name()));
    }
    if pair.whole.is_some() {
        return next;
    }
    if pair.entry.mode != Mode::Mirror {
        drifted.sort_unstable();
        report(pair, &drifted, judgement);
    }
    if pair.entry.mode == Mode::Composer {
        composer::check_quotes(pair, exceptions, judgement);
    }
    next
}

/// A section that only one side has.
pub(super) struct Lone<'a> {
    pub(super) index: usize,
    /// The title of the section above it.
    pub(super) parent: Option<&'a str>,
    pub(super) record: Option<&'a OwnRecord>,
}

fn lone_sections(pair: &Pair, side: Side) -> Vec<Lone<'_>> {
    let mut halves = pair.halves_in_order(side);
    let mut parents = parents_of(halves.iter().map(|(_, half)| *half));
    halves.extend(pair.keys(side));
    parents.resize(halves.len(), None);
    let mut lone = Vec::new();
    for (&(index, half), parent) in halves.iter().zip(parents) {
        if pair.sections[index].half(side.other()).is_none() {
            let parent = parent.map(|parent| halves[parent].1.title.as_str());
            lone.push(Lone { index, parent, record: half.own_record.as_deref() });
        }
    }
    lone
}

fn excuse_of(pair: &Pair, lone: &Lone<'_>, by_config: Option<&str>, exceptions: &Exceptions<'_>) -> Option<Excuse> {
    if let Some(reason) = by_config {
        return Some(Excuse { reason: reason.to_owned(), is_in_config: true });
    }
    if pair.sections[lone.index].is_template() {
        return Some(Excuse { reason: "it is the twin's own text".to_owned(), is_in_config: true });
    }
    let record = lone.record?;
    // When an excepted section gets a new title, its reason moves from the config to the lock.
    let is_retitled = record.title != pair.sections[lone.index].title();
    let moved = exceptions.key_fitting(pair, &record.title).filter(|_| is_retitled);
    Some(Excuse { reason: record.reason.as_deref().or(moved)?.to_owned(), is_in_config: false })
}

fn accept(section: &Section, reason: &str, judgement: &mut Judgement) -> Option<Excuse> {
    judgement.accepted.push(format!("{}: only the {} has it", section.address, section.holder().name()));
    Some(Excuse { reason: reason.to_owned(), is_in_config: false })
}

/// A section that was excepted and is now on both sides was not copied from one to the other. Its key of `except`
/// stays until the sides agree, and until then neither overwrites the other.
pub(super) fn once_excepted(pair: &Pair, exceptions: &Exceptions<'_>) -> Vec<(usize, usize)> {
    let shared: Vec<_> = (0..pair.sections.len()).filter(|&index| pair.sections[index].halves().is_some()).collect();
    let titles: Vec<_> = shared.iter().map(|&index| pair.sections[index].title()).collect();
    exceptions.unused_keys_for(pair, &titles).into_iter().map(|(key, title)| (key, shared[title])).collect()
}

/// The same for a section whose exception is in the lock: each such section, with its record.
pub(super) fn contested_records(pair: &Pair) -> Vec<(usize, &OwnRecord)> {
    let mut contested = Vec::new();
    for (index, section) in pair.sections.iter().enumerate() {
        let Some(halves) = section.halves() else { continue };
        let records = halves.into_iter().filter_map(|half| half.own_record.as_deref());
        contested.extend(records.map(|record| (index, record)));
    }
    contested
}

fn report(pair: &Pair, drifted: &[usize], judgement: &mut Judgement) {
    if drifted.is_empty() {
        return;
    }
    let anchors = pair.anchors(Side::Twin);
    let is_composer = pair.entry.mode == Mode::Composer;
    // A new item would contradict the one that leaves the section out.
    let is_left_out = |index: usize| pair.sections[index].any_half().is_left_out;
    let unnamed: Vec<_> = drifted.iter().copied().filter(|&index| !is_left_out(index)).collect();
    let is_written = is_composer && composer::add_items(pair, &unnamed, judgement) && pair.entry.write;
    for &index in drifted {
        let section = &pair.sections[index];
        let way_out = match section.holder() {
            Side::Primary if is_left_out(index) => {
                format!("change the item of `{}` that says to leave it out", pair.twin.address())
            }
            Side::Primary if is_written => "run `rubric-sync` to add its item".to_owned(),
            Side::Primary if is_composer => {
                format!("add a list item that quotes its heading to `{}`", pair.twin.address())
            }
            Side::Primary => format!("add it to `{}`, name its counterpart under `pair`", pair.twin.address()),
            Side::Twin => format!("remove it from the twin, restore it in `{}`", pair.primary.address()),
        };
        judgement.findings.push(one_sided(pair, section, &anchors[index], &way_out));
    }
}

/// The finding for a section that one side lacks. It is always in the twin: at the section, or else at `anchor`.
pub(super) fn one_sided(pair: &Pair, section: &Section, anchor: &Location, way_out: &str) -> Finding {
    let (title, at, primary) = (section.title(), section.any_half().passage.location(), pair.primary.path());
    let finding = match section.holder() {
        Side::Primary => Finding::new(
            rules::TWIN_MISSING_SECTION,
            anchor.clone(),
            format!("the twin lacks \"{title}\" of {primary}"),
        )
        .with_related(at, "the primary has it here"),
        Side::Twin => {
            Finding::new(rules::TWIN_EXTRA_SECTION, at, format!("the twin has \"{title}\", which {primary} lacks"))
                .with_related(pair.primary.location(), "the primary has no such section")
        }
    };
    let help = format!("{way_out}, or keep it on one side with {}", section.accept_command());
    finding.with_place(&section.address).with_help(help)
}

fn exception_for(pair: &Pair, section: &Section) -> String {
    key_for(pair, section.any_half().short_title())
}

fn rule_for(holder: Side) -> &'static str {
    match holder {
        Side::Primary => rules::TWIN_MISSING_SECTION,
        Side::Twin => rules::TWIN_EXTRA_SECTION,
    }
}
