//! The mirror mode: the twin is a copy, and no edit of either side is ever lost.

mod copies;
mod layout;
mod merge;
mod normal;
mod order;
mod renames;
mod spelling;

use std::collections::{HashMap, HashSet};

use layout::Plan;
pub(crate) use spelling::Spelling;

use super::{History, Judgement, Pair, Section, State};
use crate::bar::hash;
use crate::document::PartKind;
use crate::lock::{CopyRecord, PairRecords};
use crate::place::Passage;
use crate::sides::{Side, Sides};
use crate::twins::Request;
use crate::wording::shell_word;

/// Records by title. A merge conflict leaves several for one.
type Records<'a> = HashMap<&'a str, Vec<&'a CopyRecord>>;

/// The judging of one pair.
struct Mirror<'a> {
    pair: &'a Pair,
    history: History<'a>,
    request: &'a Request,
    judgement: &'a mut Judgement,
    spelling: Spelling,
    /// How much deeper the twin's headings are, because its place is.
    shift: isize,
    plans: Sides<Plan>,
    records: Vec<CopyRecord>,
}

/// One side of a section, in the twin's spelling.
struct Copy {
    normal: String,
    hash: String,
}

pub(super) fn judge(
    pair: &Pair,
    history: History<'_>,
    request: &Request,
    next: &mut PairRecords,
    judgement: &mut Judgement,
) {
    let level = |place: &Passage| {
        place.part.as_ref().filter(|part| part.kind == PartKind::Heading).map(|part| part.depth as isize)
    };
    let shift = level(&pair.twin).zip(level(&pair.primary)).map_or(0, |(twin, primary)| twin - primary);
    let spelling = Spelling::new(&pair.entry.replace);
    let mut mirror = Mirror {
        pair,
        history,
        request,
        judgement,
        spelling,
        shift,
        plans: Sides::from_fn(|_| Plan::default()),
        records: Vec::new(),
    };
    let known = mirror.judgement.findings.len();
    mirror.judge_sections();
    mirror.judge_order(next);
    if !mirror.plan(Side::Twin).texts.is_empty() && !matches!(request.copy, Some((Side::Primary, _))) && is_hollow(pair)
    {
        mirror.plans.twin = Plan::default();
        let help = format!(
            "{} is now empty or a pointer, so the twin is the only copy and is left alone: restore the primary, or take the twins `{}` out of the config",
            pair.primary.path(),
            pair.entry.name()
        );
        mirror.judgement.findings[known..].iter_mut().for_each(|finding| finding.help = Some(help.clone()));
    }
    next.copies = mirror.records;
    for side in Side::BOTH {
        let plan = &mirror.plans[side];
        // Lines picked here and there have no one place to write to.
        let is_writable = pair.passage(side).spans.len() == 1 && (side == Side::Primary || pair.entry.write);
        let edits =
            if is_writable && !matches!(history, History::Unstarted) { plan.edits(pair, side) } else { Vec::new() };
        mirror.judgement.edits.extend(edits.into_iter().map(|edit| (pair.passage(side).clone(), edit)));
    }
}

/// Whether the primary has given up its text, or most of it for a pointer to the twin. A copy of that would destroy the rubric.
fn is_hollow(pair: &Pair) -> bool {
    let (primary, twin) = (pair.primary.live_text(), pair.twin.live_text());
    let path = pair.twin.path();
    let is_pointer = primary.contains(&format!("@{path}")) || primary.contains(path) && 2 * primary.len() < twin.len();
    primary.is_empty() || is_pointer && !twin.contains(&format!("@{path}"))
}

impl Mirror<'_> {
    fn judge_sections(&mut self) {
        let pair = self.pair;
        let mut records = Records::new();
        for record in self.history.records().iter().flat_map(|records| &records.copies) {
            records.entry(&record.title).or_default().push(record);
        }
        let renamed = self.retitled_in_primary(&records);
        let mut carried = self.retitled_on_both_sides(&records);
        let anchors = if pair.sections.iter().all(|section| section.twin.is_some()) {
            Vec::new()
        } else {
            pair.anchors(Side::Twin)
        };
        for (index, section) in pair.sections.iter().enumerate() {
            if let Some(record) = carried.remove(&index) {
                self.record(index, record);
                continue;
            }
            let [primary, twin] = [Side::Primary, Side::Twin].map(|side| self.copy(section, side));
            // After a merge conflict, the record that matches most of the text.
            let likeness = |record: &&CopyRecord| {
                let matches = |copy: &Option<Copy>, hash: &String| {
                    usize::from(copy.as_ref().is_some_and(|copy| copy.hash == *hash))
                };
                std::cmp::Reverse(matches(&primary, &record.primary) + matches(&twin, &record.twin))
            };
            let record =
                records.remove(section.key.as_str()).and_then(|rivals| rivals.into_iter().min_by_key(likeness));
            match (&primary, &twin) {
                (Some(primary), Some(twin)) => self.judge_both(index, [primary, twin], record),
                _ if matches!(self.judgement.states.get(&index), Some(State::Excepted(_))) => {
                    self.records.extend(record.cloned())
                }
                _ => {
                    let anchor = anchors.get(index).cloned().unwrap_or_else(|| pair.twin.location());
                    self.judge_one_sided(index, twin.as_ref(), record, &anchor, renamed.get(&index));
                }
            }
        }
        let titles = if records.is_empty() { HashSet::new() } else { pair.titles_in_files() };
        let mut unmatched: Vec<_> = records.into_values().map(|rivals| rivals[0]).collect();
        unmatched.sort_by_key(|record| &record.title);
        for record in unmatched {
            if titles.contains(&record.title) {
                self.records.push(record.clone());
            } else {
                self.judgement.stale.push(format!("@{} > {}", pair.name(), record.title));
            }
        }
    }

    fn copy(&self, section: &Section, side: Side) -> Option<Copy> {
        let normal = match side {
            Side::Primary => normal::of_passage(section.passage(side)?, &self.spelling, self.shift),
            Side::Twin => normal::of_passage(section.passage(side)?, &Spelling::default(), 0),
        };
        Some(Copy { hash: hash(&normal), normal })
    }

    /// One side's source in the twin's spelling. It is empty if that side lacks the section.
    fn text(&self, section: &Section, side: Side) -> String {
        match (section.passage(side), side) {
            (None, _) => String::new(),
            (Some(passage), Side::Primary) => self.spelling.apply(&normal::shifted_text(&passage.source(), self.shift)),
            (Some(passage), Side::Twin) => passage.source(),
        }
    }

    fn plan(&mut self, target: Side) -> &mut Plan {
        &mut self.plans[target]
    }

    /// The ways out of a difference that only a person can settle.
    fn choices(&self, section: &Section) -> String {
        let (address, accept) = (shell_word(&section.address), section.accept_command());
        match self.pair.entry.write {
            true => format!(
                "keep the twin's text with `rubric-sync --from twin {address}`, the primary's with `rubric-sync --from primary {address}`, or both with {accept}"
            ),
            false => {
                format!("generate the twin anew, run `rubric-sync --from twin {address}`, or keep both with {accept}")
            }
        }
    }
}

fn accepted_record(key: &str, reason: Option<String>, primary: &str, twin: &str) -> CopyRecord {
    let [primary_text, twin_text] = [primary, twin].map(|text| text.lines().map(str::to_owned).collect());
    let [primary, twin] = [primary, twin].map(|text| hash(&normal::of_text(text)));
    CopyRecord { title: key.to_owned(), reason, primary, twin, primary_text, twin_text }
}
