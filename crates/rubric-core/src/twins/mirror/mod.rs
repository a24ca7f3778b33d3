//! The mirror mode: the twin is a copy, and no edit of either side is ever lost.

mod both;
mod copy;
mod followed;
mod hollow;
mod hunks;
mod layout;
mod links;
mod lone;
mod merge;
mod messages;
mod moved;
mod normal;
mod order;
mod permit;
mod spelling;
mod stakes;
mod standing;
mod tokens;
mod tracing;
mod trivial;
mod whole;

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

pub(crate) use copy::Copier;
use copy::Copy;
use layout::Plan;
use messages::WayOut;
pub(crate) use spelling::Spelling;
use tracing::Rivals;
pub(super) use tracing::recorded_pairs;
pub(super) use whole::judge as judge_whole;

use super::sections::without_repeat;
use super::{History, Judgement, NewValue, Pair, Request, Section, State};
use crate::document::key_of;
use crate::finding::Finding;
use crate::lock::{CopyRecord, PairRecords};
use crate::place::Passage;
use crate::sides::{Side, Sides};

/// The judging of one pair.
struct Mirror<'a> {
    pair: &'a Pair,
    history: History<'a>,
    request: &'a Request,
    judgement: &'a mut Judgement,
    /// For each section.
    copies: Vec<Sides<Option<Copy>>>,
    /// For each section, its record.
    rivals: Vec<Rivals<'a>>,
    /// For each section that has a finding, its position in the judgement.
    finding_of: HashMap<usize, usize>,
    /// The sections whose write would have dropped text that was only moved.
    held_back: HashSet<usize>,
    plans: Sides<Plan>,
    is_primary_hollow: OnceCell<bool>,
    next: Vec<CopyRecord>,
}

pub(super) fn judge(
    pair: &Pair,
    history: History<'_>,
    request: &Request,
    next: &mut PairRecords,
    judgement: &mut Judgement,
) {
    let records = history.records().map_or(&[][..], |records| &records.copies);
    let copies = tracing::copies_of(pair, records);
    let traced = tracing::trace(&pair.sections, &copies, records);
    let known_findings = judgement.findings.len();
    let mut mirror = Mirror {
        pair,
        history,
        request,
        judgement,
        copies,
        rivals: traced.of_sections,
        finding_of: HashMap::new(),
        held_back: HashSet::new(),
        plans: Sides::default(),
        is_primary_hollow: OnceCell::new(),
        next: Vec::new(),
    };
    for index in 0..pair.sections.len() {
        mirror.judge_both(index);
    }
    mirror.judge_lone_sections();
    mirror.keep_lost(&traced.lost);
    mirror.judge_order(next);
    for target in Side::BOTH {
        mirror.hand_over_plan(target, known_findings);
    }
    next.copies = mirror.next;
}

/// The hash by which a record knows one side of a section.
pub(super) fn hash_of(pair: &Pair, passage: &Passage, side: Side) -> String {
    match pair.whole.as_ref().and_then(|whole| whole.blobs[side].as_ref()) {
        Some(blob) => whole::hash_of(blob),
        None => pair.copier.copy(passage, side).hash,
    }
}

/// A whole prompt as `target` spells it. `None` if `replace` leaves more than one way.
pub(super) fn respelt_body(body: &str, target: Side, copier: &Copier) -> Option<String> {
    match target {
        Side::Twin => Some(copier.spelling.apply(body)),
        Side::Primary => copier.spelling.reverse(body, ""),
    }
}

impl<'a> Mirror<'a> {
    fn hand_over_plan(&mut self, target: Side, known_findings: usize) {
        let place = self.pair.passage(target);
        if self.judgement.findings.len() > known_findings && hollow::is_hollow(self.pair, target.other()) {
            return self.explain_hollow(target.other(), known_findings);
        }
        // With only some of its text back, a hollow primary would seem to have deleted the rest.
        if target == Side::Primary && !self.plans[target].is_empty() && self.is_named_into_hollow_primary() {
            return self.explain_hollow(target, known_findings);
        }
        self.hold_back_moved_text(target);
        // Lines picked here and there have no one place to write to.
        let is_writable = place.spans.len() == 1 && (target == Side::Primary || self.pair.entry.write);
        if !is_writable || self.plans[target].is_empty() || matches!(self.history, History::Unstarted) {
            return;
        }
        for (index, text) in &self.plans[target].texts {
            if let Some(name) = self.pair.sections[*index].any_half().key_name() {
                self.judgement.values.push((target, NewValue { name: name.to_owned(), text: text.clone() }));
            }
        }
        for edit in self.plans[target].edits(self.pair, target) {
            let (document, edit) = place.document.route_to_own(edit);
            self.judgement.edits.push((Passage::whole(document), edit));
        }
        self.judgement.may_lose[target] = self.may_lose(target);
    }

    fn is_named_into_hollow_primary(&self) -> bool {
        let mut asked = self.pair.sections.iter().filter_map(|section| self.request.side_to_copy(section));
        asked.any(|asked| asked.is_named) && self.restores_primary(Side::Twin)
    }

    /// Nothing counts as deleted from a hollow primary, so `--from twin` gives it all of the twin's text.
    fn restores_primary(&self, source: Side) -> bool {
        source == Side::Twin && *self.is_primary_hollow.get_or_init(|| hollow::is_hollow(self.pair, Side::Primary))
    }

    fn explain_hollow(&mut self, hollow: Side, known_findings: usize) {
        let help = messages::hollow(self.pair, hollow);
        for finding in &mut self.judgement.findings[known_findings..] {
            finding.help = Some(help.clone());
        }
    }

    /// The record of a heading that only left the sections stays, so that putting it back settles nothing.
    fn keep_lost(&mut self, lost: &[&CopyRecord]) {
        if lost.is_empty() {
            return;
        }
        let in_files = self.pair.titles_in_files();
        let in_use: HashSet<_> = self.pair.sections.iter().map(|section| without_repeat(&section.key)).collect();
        for &record in lost {
            if in_files.contains(&record.title) && !in_use.contains(record.title.as_str()) {
                self.next.push(record.clone());
            } else {
                self.judgement.stale.push(format!("@{} > {}", self.pair.name(), record.title));
            }
        }
    }

    /// Carries a record over as it is, under the section's present key.
    fn keep(&mut self, index: usize, record: Option<&CopyRecord>) {
        let title = self.pair.sections[index].key.clone();
        self.next.extend(record.map(|record| CopyRecord { title, ..record.clone() }));
    }

    fn record(&mut self, index: usize, record: CopyRecord) {
        self.judgement.stale.push(self.pair.sections[index].address.clone());
        self.judgement.states.insert(index, State::Unrecorded);
        self.next.push(record);
    }

    /// Plans to give one side a text that is in the twin's spelling.
    /// Gives `way_out`, or what is left to do if that cannot be done.
    fn plan_text(&mut self, index: usize, target: Side, text: String, way_out: WayOut) -> WayOut {
        let section = &self.pair.sections[index];
        if section.any_half().key_name().is_some() && (text.is_empty() || !holds_strings(section)) {
            return WayOut::ByHand;
        }
        let Some(text) = self.own_text_for(index, target, text) else { return WayOut::Followed };
        let text = match target {
            Side::Twin => Some(text),
            Side::Primary => self.pair.copier.for_primary(&text, section.passage(Side::Primary)),
        };
        let Some(text) = text else { return WayOut::Irreversible };
        self.plans[target].texts.insert(index, text);
        way_out
    }

    /// One side's source in the twin's spelling. It is empty if that side lacks the section.
    fn text(&self, index: usize, side: Side) -> String {
        self.pair.sections[index].passage(side).map(|passage| self.pair.copier.text(passage, side)).unwrap_or_default()
    }

    fn recorded(&self) -> &'a [CopyRecord] {
        self.history.records().map_or(&[], |records| &records.copies)
    }

    fn is_excused(&self, index: usize) -> bool {
        self.judgement.excused.contains(&index)
    }

    fn add_finding(&mut self, index: usize, finding: Finding) {
        self.finding_of.insert(index, self.judgement.findings.len());
        self.judgement.findings.push(finding);
    }
}

/// A list or a table would not survive being copied as text.
fn holds_strings(section: &Section) -> bool {
    let mut halves = Side::BOTH.into_iter().filter_map(|side| section.half(side));
    halves.all(|half| {
        let key = key_of(half.passage.document.file(), half.key_name().unwrap_or_default());
        key.is_ok_and(|key| key.is_some_and(|key| key.value.is_string()))
    })
}
