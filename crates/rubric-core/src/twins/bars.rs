//! Judges the bar of each section of a paraphrase or a composer, and gives the next records.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::matching::match_bar_records;
use super::sections::Half;
use super::{History, Judgement, Pair, Section, State};
use crate::bar::{self, Change, Reading, Rules, Verdict};
use crate::config::Mode;
use crate::finding::{Finding, Level};
use crate::lock::BarRecord;
use crate::rules;
use crate::sides::Side;
use crate::twins::Request;

/// A section that both sides have.
struct Case<'a> {
    index: usize,
    section: &'a Section,
    halves: [&'a Half; 2],
    now: [&'a Reading; 2],
    record: Option<&'a BarRecord>,
    ruling: Ruling,
}

enum Ruling {
    Keep,
    Record {
        reason: Option<String>,
    },
    Report(Finding),
    /// Its finding is reported for another section of the same item.
    Shared,
}

pub(super) fn judge(pair: &Pair, history: History<'_>, request: &Request, judgement: &mut Judgement) -> Vec<BarRecord> {
    let rules = Rules { is_composer: pair.entry.mode == Mode::Composer, strict: pair.entry.strict };
    let mut rivals: BTreeMap<&str, Vec<&BarRecord>> = BTreeMap::new();
    for record in history.records().iter().flat_map(|records| &records.bars) {
        rivals.entry(&record.title).or_default().push(record);
    }
    let records: Vec<_> = rivals.values().map(|rivals| rivals[0]).collect();
    let readings = pair.readings();
    let partners = match_bar_records(pair, &readings, &records);

    let (mut cases, mut twin_changes, mut next) = (Vec::new(), Vec::new(), Vec::new());
    for (index, section) in pair.sections.iter().enumerate() {
        let record = partners[index].map(|record| records[record]);
        let (Some(halves), [Some(primary), Some(twin)]) = (section.halves(), &readings[index]) else {
            next.extend(record.cloned());
            continue;
        };
        let now = [primary, twin];
        let record = record.and_then(|record| closest(&rivals[record.title.as_str()], now, rules));
        let mut case = Case { index, section, halves, now, record, ruling: Ruling::Keep };
        twin_changes.push(case.rule(pair, rules, history, request, judgement));
        cases.push(case);
    }
    if rules.is_composer {
        share_items(&mut cases, &twin_changes);
    }
    next.extend(cases.into_iter().filter_map(|case| case.settle(judgement)));

    let matched: HashSet<_> = partners.into_iter().flatten().collect();
    let mut titles = None;
    for (_, record) in records.into_iter().enumerate().filter(|(index, _)| !matched.contains(index)) {
        let titles = titles.get_or_insert_with(|| pair.titles_in_files());
        if titles.contains(&record.title) {
            next.push(record.clone());
        } else {
            judgement.stale.push(format!("@{} > {}", pair.name(), record.title));
        }
    }
    next
}

/// Of the records that a merge conflict left for one section, the one that the text has moved least from.
fn closest<'a>(rivals: &[&'a BarRecord], now: [&Reading; 2], rules: Rules) -> Option<&'a BarRecord> {
    let distance = |record: &&BarRecord| match bar::judge([&record.primary, &record.twin], now, rules) {
        Verdict::Unchanged => usize::from(record.primary.words != now[0].bar.words),
        Verdict::PrimaryAlone(_) | Verdict::TwinAlone(_) => 2,
        Verdict::Settled(_) => 3,
        Verdict::Disagree { .. } => 4,
    };
    if let [only] = rivals { Some(only) } else { rivals.iter().copied().min_by_key(distance) }
}

impl Case<'_> {
    /// Sets the ruling. Gives how the twin changed, and whether it alone did.
    fn rule(
        &mut self,
        pair: &Pair,
        rules: Rules,
        history: History<'_>,
        request: &Request,
        judgement: &mut Judgement,
    ) -> (Change, bool) {
        let (primary_path, twin_path) = (pair.primary.path(), pair.twin.path());
        let title = self.halves[0].short_title();
        let verdict = self.record.map(|record| bar::judge([&record.primary, &record.twin], self.now, rules));
        let mut twin_change = (Change::default(), false);
        let drift = match verdict {
            Some(Verdict::Unchanged) if !self.knows_new_severities() => return twin_change,
            Some(Verdict::Unchanged) => None,
            Some(Verdict::Settled(change)) => {
                twin_change.0 = change;
                None
            }
            Some(Verdict::PrimaryAlone(change)) => {
                Some((Side::Twin, format!("\"{title}\" changed in {primary_path} but not here: {change}")))
            }
            Some(Verdict::TwinAlone(change)) => {
                twin_change = (change.clone(), true);
                Some((Side::Primary, format!("\"{title}\" changed in {twin_path} but not here: {change}")))
            }
            Some(Verdict::Disagree { primary, twin, why }) => {
                twin_change.0 = twin.clone();
                Some((
                    Side::Twin,
                    format!(
                        "\"{title}\" changed on both sides, and {why}: in {primary_path} ({primary}), here ({twin})"
                    ),
                ))
            }
            None => bar::first_disagreement(self.now[0], self.now[1], self.halves[0].id.as_deref(), rules)
                .map(|why| (Side::Twin, format!("in \"{title}\", {why}"))),
        };
        let is_starting = matches!(history, History::Starting);
        self.ruling = match (drift, request.reason_to_accept(self.section, self.record.is_none())) {
            (None, _) => Ruling::Record { reason: self.record.and_then(|record| record.reason.clone()) },
            (Some((_, what)), Some(reason)) => {
                judgement.accepted.push(format!("{}: {}", self.section.address, what.replace(" but not here", "")));
                Ruling::Record { reason: Some(reason.to_owned()) }
            }
            (Some((side, what)), None) if is_starting => {
                let finding = self.finding(side, what).with_level(Level::Warning);
                judgement.findings.push(
                    finding
                        .with_help("recorded as it stands; if it is drift, correct either side and run `rubric-sync`"),
                );
                Ruling::Record { reason: None }
            }
            (Some((side, what)), None) => Ruling::Report(self.finding(side, what)),
        };
        twin_change
    }

    /// Whether `severities` now finds words in unchanged text that the record lacks.
    fn knows_new_severities(&self) -> bool {
        let sides = self.record.iter().flat_map(|record| [&record.primary, &record.twin]).zip(self.now);
        let kinds = |words: &[String]| words.iter().cloned().collect::<HashSet<_>>();
        sides.filter(|(old, now)| old.words == now.bar.words).any(|(old, now)| {
            kinds(&now.bar.severities).difference(&kinds(&old.severities)).any(|word| bar::is_own_severity(word))
        })
    }

    /// The finding at the side that must follow.
    fn finding(&self, side: Side, message: String) -> Finding {
        let [primary, twin] = self.halves.map(|half| &half.passage);
        let (here, there) = if side == Side::Primary { (primary, twin) } else { (twin, primary) };
        let accept = self.section.accept_command();
        let help = match self.record {
            Some(_) if side == Side::Twin && self.halves[1].is_shared => format!(
                "its item is shared with other sections, so follow it in a new item of `{}` that begins with {} and run `rubric-sync`, undo it, or run {accept}",
                here.address(),
                self.halves[0].short_title()
            ),
            Some(_) => format!("follow it in `{}` and run `rubric-sync`, undo it, or run {accept}", here.address()),
            None => format!("make `{}` agree and run `rubric-sync`, or run {accept}", here.address()),
        };
        let finding = Finding::new(rules::TWIN_BAR, here.location(), message).with_place(&self.section.address);
        finding.with_related(there.location(), "the other side").with_help(help)
    }

    fn settle(self, judgement: &mut Judgement) -> Option<BarRecord> {
        let twin_title = Some(self.halves[1].title.clone()).filter(|title| *title != self.halves[0].title);
        let title = self.section.key.clone();
        let resting = |reason: Option<&String>| reason.map_or(State::InStep, |reason| State::Accepted(reason.clone()));
        let (state, record) = match self.ruling {
            Ruling::Keep => {
                let record = self.record.map(|record| BarRecord { title, twin_title, ..record.clone() });
                (resting(self.record.and_then(|record| record.reason.as_ref())), record)
            }
            Ruling::Record { reason } => {
                judgement.stale.push(self.section.address.clone());
                let [primary, twin] = self.now.map(|now| now.bar.clone());
                (State::Unrecorded, Some(BarRecord { title, twin_title, reason, primary, twin }))
            }
            Ruling::Report(finding) => {
                judgement.findings.push(finding);
                (State::Drifted(rules::TWIN_BAR), self.record.cloned())
            }
            Ruling::Shared => (State::Drifted(rules::TWIN_BAR), self.record.cloned()),
        };
        judgement.states.entry(self.index).or_insert(state);
        record
    }
}

/// One edit of an item that names several sections is one change: answered for one of them, it is answered for all.
/// `twin_changes` has each case's change of the twin, and whether the twin alone changed.
fn share_items(cases: &mut [Case<'_>], twin_changes: &[(Change, bool)]) {
    let mut sharers: HashMap<usize, Vec<usize>> = HashMap::new();
    for (index, case) in cases.iter().enumerate().filter(|(index, _)| !twin_changes[*index].0.is_empty()) {
        case.halves[1].passage.spans.iter().for_each(|item| sharers.entry(item.start).or_default().push(index));
    }
    for index in 0..cases.len() {
        let (change, is_alone) = &twin_changes[index];
        if !*is_alone || !matches!(cases[index].ruling, Ruling::Report(_)) {
            continue;
        }
        let items = cases[index].halves[1].passage.spans.iter();
        let others = items.flat_map(|item| sharers.get(&item.start)).flatten().copied();
        let others: Vec<_> = others.filter(|&other| other != index && twin_changes[other].0.is_like(change)).collect();
        let answered = others.iter().find_map(|&other| match &cases[other].ruling {
            Ruling::Record { reason } => Some(Ruling::Record { reason: reason.clone() }),
            _ => None,
        });
        let speaks_first = |&other: &usize| {
            matches!(cases[other].ruling, Ruling::Report(_)) && (other < index || !twin_changes[other].1)
        };
        if let Some(ruling) = answered.or(others.iter().any(speaks_first).then_some(Ruling::Shared)) {
            cases[index].ruling = ruling;
        }
    }
}

impl Pair {
    /// The primary's and the twin's reading of each section.
    pub(crate) fn readings(&self) -> Vec<[Option<Reading>; 2]> {
        let read = |half: &Option<Half>| half.as_ref().map(|half| half.reading(&self.entry.severities));
        self.sections.iter().map(|section| [read(&section.primary), read(&section.twin)]).collect()
    }

    /// Every heading of the two files, inside the places or not.
    pub(crate) fn titles_in_files(&self) -> HashSet<String> {
        let headings = [&self.primary, &self.twin].into_iter().flat_map(|place| place.document.headings());
        headings.map(|heading| heading.title).collect()
    }
}
