//! Judges two files by their bytes and run bit, and a file that only one side has.

use super::messages::{self, WayOut};
use super::standing::Edited;
use crate::bar::hash;
use crate::finding::{Finding, Location};
use crate::lock::{CopyRecord, PairRecords};
use crate::rules;
use crate::sides::{Side, Sides};
use crate::tree::{Blob, FileChange};
use crate::twins::whole::{FILE, Whole};
use crate::twins::{History, Judgement, Pair, Request, Section, State};

/// Ends the hash of a file that has its run bit.
const RUN_BIT: &str = "+x";

struct Case<'a> {
    pair: &'a Pair,
    section: &'a Section,
    whole: &'a Whole,
    history: History<'a>,
    request: &'a Request,
    records: &'a [CopyRecord],
}

pub(in crate::twins) fn judge(
    pair: &Pair,
    whole: &Whole,
    history: History<'_>,
    request: &Request,
    next: &mut PairRecords,
    judgement: &mut Judgement,
) {
    let Some(section) = pair.sections.first() else { return };
    // The records wait for a missing file to come back.
    if let Some(records) = history.records() {
        *next = PairRecords {
            own: std::mem::take(&mut next.own),
            primary: next.primary.clone(),
            twin: next.twin.clone(),
            ..records.clone()
        };
    }
    let records = history.records().map_or(&[][..], |records| &records.copies);
    let case = Case { pair, section, whole, history, request, records };
    match &whole.blobs {
        Sides { primary: Some(primary), twin: Some(twin) } => case.judge_both(Sides { primary, twin }, next, judgement),
        _ if judgement.excused.contains(&0) => {}
        _ => case.judge_lone(judgement),
    }
}

/// Line ends have no part in it, so that one lock serves every checkout.
pub(in crate::twins) fn hash_of(blob: &Blob) -> String {
    let bytes = match std::str::from_utf8(&blob.bytes) {
        Ok(text) => hash(&text.replace("\r\n", "\n")),
        Err(_) => format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&blob.bytes)),
    };
    if blob.is_executable { bytes + RUN_BIT } else { bytes }
}

/// Only Unix has a run bit to compare.
fn is_recorded_as(recorded: &str, blob: &Blob) -> bool {
    let recorded = if cfg!(unix) { recorded } else { recorded.trim_end_matches(RUN_BIT) };
    recorded == hash_of(blob)
}

fn is_blank(blob: &Blob) -> bool {
    blob.bytes.trim_ascii().is_empty()
}

impl Case<'_> {
    fn judge_both(&self, blobs: Sides<&Blob>, next: &mut PairRecords, judgement: &mut Judgement) {
        let hashes = Sides::from_fn(|side| hash_of(blobs[side]));
        let is_equal = blobs.primary == blobs.twin;
        let asked = self.request.side_to_copy(self.section);
        let is_named = asked.is_some_and(|asked| asked.is_named);
        let unchanged = self
            .records
            .iter()
            .find(|record| Side::BOTH.iter().all(|&side| is_recorded_as(record.hash(side), blobs[side])));
        if let Some(record) = unchanged.filter(|record| is_equal || record.reason.is_some() && !is_named) {
            next.copies = vec![record.clone()];
            judgement.states.insert(0, record.reason.clone().map_or(State::InStep, State::Accepted));
            return;
        }
        let reason = self.request.reason_to_accept(self.section, self.records.is_empty());
        if is_equal || reason.is_some() {
            let mut record = CopyRecord { twin: hashes.twin, ..CopyRecord::equal(FILE, &hashes.primary) };
            if !is_equal {
                record.reason = reason.map(str::to_owned);
                judgement.accepted.push(format!("{}: the files differ", self.section.address));
            }
            next.copies = vec![record];
            judgement.stale.push(self.section.address.clone());
            judgement.states.insert(0, State::Unrecorded);
            return;
        }
        let edited = self.edited(blobs);
        let was_accepted = self.records.iter().any(|record| record.reason.is_some());
        let is_primarys_doing = edited == Edited::Primary && !was_accepted;
        let way_out = match asked {
            Some(asked) if asked.is_named || !was_accepted && !is_primarys_doing => {
                self.copy(asked.side, WayOut::Choose, judgement)
            }
            _ if is_primarys_doing => self.copy(Side::Primary, WayOut::Sync("copy it"), judgement),
            _ => WayOut::Choose,
        };
        judgement.states.insert(0, State::Drifted(rules::TWIN_DIFFERS));
        let help = messages::help(self.pair, self.section, way_out, self.history);
        judgement.findings.push(self.differs(blobs, edited).with_help(help));
    }

    fn edited(&self, blobs: Sides<&Blob>) -> Edited {
        if self.records.is_empty() {
            return Edited::Unrecorded;
        }
        let is_as_recorded =
            Sides::from_fn(|side| self.records.iter().all(|record| is_recorded_as(record.hash(side), blobs[side])));
        match is_as_recorded {
            Sides { primary: true, twin: true } => Edited::Neither,
            Sides { primary: false, twin: true } => Edited::Primary,
            Sides { primary: true, twin: false } => Edited::Twin,
            Sides { primary: false, twin: false } => Edited::Both,
        }
    }

    fn differs(&self, blobs: Sides<&Blob>, edited: Edited) -> Finding {
        let behind = if edited == Edited::Twin { Side::Primary } else { Side::Twin };
        let there = self.pair.files.path(behind.other());
        let what = match (std::str::from_utf8(&blobs[behind].bytes), std::str::from_utf8(&blobs[behind.other()].bytes))
        {
            _ if blobs.primary.bytes == blobs.twin.bytes => "only one of them may be run".to_owned(),
            (Ok(own), Ok(other)) => {
                let (own, other) = messages::first_difference(own, other);
                format!("this has {own} where that has {other}")
            }
            _ => "their bytes differ".to_owned(),
        };
        let message = match edited {
            Edited::Primary | Edited::Twin => format!("{there} changed, but this file did not: {what}"),
            _ => format!("this file differs from {there}: {what}"),
        };
        Finding::new(rules::TWIN_DIFFERS, Location::new(self.pair.files.path(behind), 1), message)
            .with_place(&self.section.address)
            .with_related(Location::new(there, 1), "the other side")
    }

    fn judge_lone(&self, judgement: &mut Judgement) {
        let holder = self.section.holder();
        let is_recorded = self.history.records().is_some_and(|records| records.titles().next().is_some());
        let is_primarys_doing = if holder == Side::Primary { !is_recorded } else { self.is_as_agreed(Side::Twin) };
        let way_out = match self.request.side_to_copy(self.section) {
            Some(asked) if asked.is_named => self.copy(asked.side, WayOut::Choose, judgement),
            // A file goes only when it is named, unless it is known to be a plain copy.
            Some(asked) if !is_primarys_doing && (asked.side == holder || self.is_as_agreed(holder)) => {
                self.copy(asked.side, WayOut::Choose, judgement)
            }
            _ if is_primarys_doing => self.copy(
                Side::Primary,
                WayOut::Sync(if holder == Side::Primary { "create it" } else { "delete it" }),
                judgement,
            ),
            _ => WayOut::Choose,
        };
        let (path, missing) = (self.pair.files.path(holder), self.pair.files.path(holder.other()));
        let message = format!("this file has no {}: {missing} does not exist", holder.other().name());
        let advice = match way_out {
            WayOut::ByHand => format!("write {missing}"),
            _ => messages::lone_advice(self.pair, self.section, way_out, self.history),
        };
        judgement.states.insert(0, State::Drifted(rules::TWIN_MISSING_FILE));
        let finding = Finding::new(rules::TWIN_MISSING_FILE, Location::new(path, 1), message)
            .with_place(&self.section.address)
            .with_related(Location::new(missing, 1), "the missing file")
            .with_help(format!("{advice}, or keep it on one side with {}", self.section.accept_command()));
        judgement.findings.push(finding);
    }

    /// Whether a file holds nothing but what both sides had. Frontmatter is not compared, so it may be anyone's own.
    fn is_as_agreed(&self, side: Side) -> bool {
        let Some(blob) = &self.whole.blobs[side] else { return false };
        if self.records.is_empty()
            || self.records.iter().any(|record| record.primary != record.twin || record.reason.is_some())
        {
            return false;
        }
        if self.records.iter().all(|record| record.title == FILE) {
            return self.records.iter().all(|record| is_recorded_as(record.hash(side), blob));
        }
        let prompt = self.pair.passage(side);
        let mut parts: Vec<_> = prompt.outline().iter().map(|part| self.pair.copier.copy(part, side).hash).collect();
        let mut recorded: Vec<_> = self.records.iter().map(|record| record.hash(side).to_owned()).collect();
        parts.sort();
        recorded.sort();
        parts == recorded && prompt.document.frontmatter().is_none()
    }

    /// Plans to make the other side what `source` is. Gives `way_out`, or what is left to do if that cannot be done.
    fn copy(&self, source: Side, way_out: WayOut, judgement: &mut Judgement) -> WayOut {
        let target = source.other();
        let new = match (&self.whole.blobs[source], &self.whole.as_copy[target]) {
            (None, _) if self.pair.entry.is_folder => None,
            (Some(_), Some(copy)) => Some(copy.clone()),
            _ => return WayOut::ByHand,
        };
        let old = self.whole.blobs[target].clone();
        if new.as_ref().is_some_and(is_blank) && old.as_ref().is_some_and(|old| !is_blank(old)) {
            return WayOut::Emptied(source);
        }
        let may_write = target == Side::Primary || self.pair.entry.write;
        if may_write && !matches!(self.history, History::Unstarted) {
            judgement
                .file_changes
                .push((target, FileChange { path: self.pair.files.path(target).to_owned(), old, new }));
        }
        way_out
    }
}
