//! Which halves belong together, and to which record.
//!
//! Each side is aligned with the records by itself, and two halves of one record are one section, whatever became of
//! their titles. Only what is left is aligned across the sides.

use std::collections::HashMap;
use std::sync::Arc;

use super::half::Half;
use super::pattern::Pattern;
use super::section::Section;
use crate::align::{Entry, Partners, Reach, align, align_within};
use crate::lock::{Base, Kind, Record};
use crate::sides::{Side, Sides};
use crate::words::below_title;
use crate::words::title::Title;

/// Two new sections with different titles are one if they have this share of their words in common, in percent.
const NEARLY_EQUAL: usize = 85;

/// How the halves of two sides may be paired.
#[derive(Default)]
pub(super) struct Pairing<'a> {
    /// Halves that belong together, whatever else speaks against it.
    pub(super) given: Vec<Sides<usize>>,
    /// Whether any others do.
    pub(super) is_open: bool,
    /// Whether a number, or a title that begins the other, is enough.
    pub(super) is_lenient: bool,
    /// The halves that `except` names.
    pub(super) excepted: Sides<Vec<usize>>,
    pub(super) pattern: Option<&'a Pattern>,
}

/// The primary's halves in order, then those that only the twin has. With them, the records that found no half.
pub(super) fn sections(
    kind: Kind,
    halves: Sides<Vec<Half>>,
    records: &[Arc<Record>],
    pairing: &Pairing<'_>,
) -> (Vec<Section>, Vec<Arc<Record>>) {
    let records: Vec<_> = records.iter().filter(|record| record.kind == kind).collect();
    let recorded = Sides::from_fn(|side| find_records(&halves, side, &records, pairing.pattern));
    let mut partners = Partners::new(halves.primary.len(), halves.twin.len());
    for given in &pairing.given {
        partners.join(given.primary, given.twin);
    }
    if pairing.is_open {
        let twins: HashMap<_, _> =
            recorded.twin.iter().zip(0..).filter_map(|(record, twin)| Some(((*record)?, twin))).collect();
        for (primary, record) in recorded.primary.iter().enumerate() {
            if let Some(&twin) = record.and_then(|record| twins.get(&record)) {
                partners.join(primary, twin);
            }
        }
        let record_of = |side: Side, half: usize| recorded[side][half].map(|record| &**records[record]);
        join_the_rest(&mut partners, &halves, pairing, record_of, records.is_empty());
    }

    let lone_twins = partners.free_right().map(|twin| (None, Some(twin)));
    let all = partners.of_left.iter().enumerate().map(|(primary, twin)| (Some(primary), *twin)).chain(lone_twins);
    let mut halves = halves.map(|halves| Vec::from_iter(halves.into_iter().map(Some)));
    let mut records: Vec<_> = records.into_iter().cloned().map(Some).collect();
    let mut sections = Vec::new();
    for (primary, twin) in all {
        let indexes = Sides { primary, twin };
        let found = Side::BOTH.into_iter().filter_map(|side| recorded[side][indexes[side]?]);
        // A record of both sides says more than one that only excused a half.
        let free = found.filter_map(|index| Some((index, records[index].as_ref()?)));
        let best = free.min_by_key(|(_, record)| record.holder().is_some()).map(|(index, _)| index);
        let own = Sides::from_fn(|side| halves[side][indexes[side]?].take());
        sections.push(Section::new(kind, own, best.and_then(|best| records[best].take())));
    }
    (sections, records.into_iter().flatten().collect())
}

/// For each half of one side, the index of its record.
fn find_records(
    halves: &Sides<Vec<Half>>,
    side: Side,
    records: &[&Arc<Record>],
    pattern: Option<&Pattern>,
) -> Vec<Option<usize>> {
    let bases: Vec<(usize, &Base)> =
        records.iter().enumerate().filter_map(|(index, it)| Some((index, it.bases[side].as_ref()?))).collect();
    if bases.is_empty() {
        return vec![None; halves[side].len()];
    }
    // A record of equal copies has only a hash, and the half that still has that hash has its text.
    let hashed = halves.primary.iter().chain(&halves.twin).filter_map(|half| Some((&*half.hash.as_ref()?.all, half)));
    let unchanged: HashMap<&str, &Half> = hashed.collect();
    let id_of = |title| pattern.and_then(|pattern| pattern.opening(title)?.id).or(Title::read(title).number);
    let old = bases.iter().map(|(_, base)| {
        let same = base.hash.as_ref().and_then(|hash| unchanged.get(&*hash.all));
        let (text, hash) = match same {
            Some(half) => (half.body(), half.hash.as_ref()),
            None => (below_title(base.text.as_deref().unwrap_or_default()), base.hash.as_ref()),
        };
        let (title, parent) = (&*base.title, base.parent.as_deref());
        Entry { title, parent, id: id_of(title), text: text.into(), hash: hash.map(|hash| &*hash.body), is_held: false }
    });
    let now: Vec<_> = halves[side].iter().map(|half| Entry { id: id_of(&half.label), ..entry_of(half) }).collect();
    align(&now, &Vec::from_iter(old)).into_iter().map(|base| Some(bases[base?].0)).collect()
}

fn entry_of(half: &Half) -> Entry<'_> {
    let text = if half.hash.is_some() { half.body() } else { below_title(half.sentences()) };
    let (parent, hash) = (half.parent.as_deref(), half.hash.as_ref().map(|hash| &*hash.body));
    Entry { title: &half.label, parent, id: half.id.as_deref(), text: text.into(), hash, is_held: false }
}

/// Two new halves need one title, or nearly one text. Less will do for one that has lost its counterpart, and
/// when the records start, since old twins have drifted.
fn join_the_rest<'r>(
    partners: &mut Partners,
    halves: &Sides<Vec<Half>>,
    pairing: &Pairing<'_>,
    record_of: impl Fn(Side, usize) -> Option<&'r Record>,
    is_start: bool,
) {
    for is_sure in [true, false] {
        let free = Sides { primary: Vec::from_iter(partners.free_left()), twin: Vec::from_iter(partners.free_right()) };
        let entry = |side: Side, index: usize| {
            let half = &halves[side][index];
            let is_own = record_of(side, index).is_some_and(|record| record.holder().is_some());
            let id = if index <= 1 && half.is_title() { Some("(title)") } else { half.id.as_deref() };
            let is_held = is_own || pairing.excepted[side].contains(&index);
            Entry { id: id.filter(|_| pairing.is_lenient || !is_sure), is_held, ..entry_of(half) }
        };
        let entries = Sides::from_fn(|side| Vec::from_iter(free[side].iter().map(|&index| entry(side, index))));
        let reach = Reach {
            likeness: if is_sure { NEARLY_EQUAL } else { Reach::EDITED.likeness },
            by_opening: pairing.is_lenient,
        };
        for (&primary, twin) in free.primary.iter().zip(align_within(&entries.primary, &entries.twin, reach)) {
            let Some(twin) = twin.map(|twin| free.twin[twin]) else { continue };
            let may_join = match (record_of(Side::Primary, primary), record_of(Side::Twin, twin)) {
                (None, None) => is_sure || is_start,
                // A side's own section does not stand in for a shared namesake that the side has lost.
                (Some(ours), Some(theirs)) => ours.holder().is_some() == theirs.holder().is_some(),
                _ => true,
            };
            if may_join {
                partners.join(primary, twin);
            }
        }
    }
}

/// Notes each half that now stands under another heading. A new title of that heading is no move, and neither is a
/// move to where the other side has the section.
pub(super) fn note_moves(sections: &mut [Section]) {
    let mut old_labels: Sides<HashMap<String, Vec<String>>> = Sides::default();
    let mut counterparts = HashMap::new();
    for section in sections.iter() {
        for side in Side::BOTH {
            let (Some(half), Some(base)) = (section.half(side), section.base(side)) else { continue };
            if half.label != base.title {
                old_labels[side].entry(half.label.clone()).or_default().push(base.title.clone());
            }
        }
        counterparts.extend(section.both().map(|both| (both.primary.label.clone(), both.twin.label.clone())));
    }
    for section in sections {
        let is_in_step = section.both().filter(|both| both.twin.heading().is_some()).is_some_and(|both| {
            both.primary.parent.as_ref().map(|parent| counterparts.get(parent)) == both.twin.parent.as_ref().map(Some)
        });
        section.moves = Sides::from_fn(|side| {
            let (now, old) = (&section.half(side)?.parent, &section.base(side)?.parent);
            let was_called = now.as_ref().and_then(|now| old_labels[side].get(now));
            let is_retitled = was_called.zip(old.as_ref()).is_some_and(|(labels, old)| labels.contains(old));
            let [from, to] =
                [old, now].map(|parent| parent.as_ref().map_or("the top".to_owned(), |it| format!("under \"{it}\"")));
            (now != old && !is_retitled && !is_in_step).then(|| format!("# Moved from {from} to {to}."))
        });
    }
}
