//! Splits both sides of a pair, and finds which halves belong together.

use std::collections::HashSet;

use super::exceptions::Fitting;
use super::mirror::{self, Copier};
use super::pairing::Pairing;
use super::pattern::Pattern;
use super::sections::{self, Half};
use super::{Files, composer, own, paraphrase};
use crate::config::{Mode, Twins, Version};
use crate::lock::PairRecords;
use crate::place::Passage;
use crate::sides::{Side, Sides};
use crate::words::WordSet;

/// What decides how the sections of a pair are paired.
pub(super) struct Counterparts<'a> {
    pub(super) entry: &'a Twins,
    pub(super) files: &'a Files,
    pub(super) pattern: Option<&'a Pattern>,
    pub(super) copier: &'a Copier,
    pub(super) records: Option<&'a PairRecords>,
    /// The line of a composer's twin that stands for the whole primary.
    pub(super) inlining: Option<&'a Passage>,
}

/// The halves of both sides, and for each of the primary's the index of the twin's.
pub(super) struct Paired {
    pub(super) halves: Sides<Vec<Half>>,
    pub(super) partners: Vec<Option<usize>>,
}

impl Counterparts<'_> {
    pub(super) fn find(&self, primary: Vec<Half>, twin: &Passage) -> Paired {
        if self.entry.mode == Mode::Composer {
            return self.of_composer(primary, twin);
        }
        let mut halves = Sides { primary, twin: sections::split(twin, self.pattern) };
        for side in Side::BOTH {
            self.join_own_title(&mut halves, side);
        }
        let sections_in_twin = halves.twin.len();
        if self.entry.mode == Mode::Paraphrase {
            halves.twin.extend(paraphrase::unnumbered_headings(twin, self.pattern));
        }
        let mut own = own::Tracing::new(self.records, &halves, &self.entry.severities);
        let partners = self.pair(Sides { primary: &halves.primary, twin: &halves.twin }, sections_in_twin, &mut own);
        own.attach(&mut halves);
        paraphrase::without_unused_headings(Paired { halves, partners }, sections_in_twin)
    }

    fn of_composer(&self, mut primary: Vec<Half>, twin: &Passage) -> Paired {
        let (items, mut partners) = composer::counterparts(&mut primary, twin, self.pattern);
        let mut halves = Sides { primary, twin: items };
        if self.entry.version >= Version::Two {
            halves.twin.extend(sections::template(twin, &halves.twin));
        }
        if let Some(line) = self.inlining {
            composer::inline_the_rest(&halves.primary, line, self.pattern, &mut halves.twin, &mut partners);
        }
        let mut own = own::Tracing::new(self.records, &halves, &self.entry.severities);
        let taken: HashSet<usize> = partners.iter().flatten().copied().collect();
        let lone = Sides {
            primary: (0..partners.len()).filter(|&index| partners[index].is_none()).collect::<Vec<_>>(),
            twin: (0..halves.twin.len()).filter(|index| !taken.contains(index)).collect(),
        };
        for side in Side::BOTH {
            own.among(side, &halves[side], &lone[side]);
        }
        own.attach(&mut halves);
        Paired { halves, partners }
    }

    fn pair(&self, halves: Sides<&[Half]>, sections_in_twin: usize, own: &mut own::Tracing<'_>) -> Vec<Option<usize>> {
        let is_mirror = self.entry.mode == Mode::Mirror;
        let mut pairing = Pairing::new(halves, |title| self.copier.spelling.title(title));
        for given in &self.entry.pair {
            let found =
                paraphrase::best_fit(&given.key, halves.primary).zip(paraphrase::best_fit(&given.value, halves.twin));
            if let Some((primary, twin)) = found {
                pairing.join(primary, twin);
            }
        }
        if let Some(records) = self.records.filter(|_| is_mirror && pairing.has_repeated_titles()) {
            for found in mirror::recorded_pairs(halves, self.copier, &records.copies) {
                pairing.join(found.primary, found.twin);
            }
        }
        for side in Side::BOTH {
            own.found(side).for_each(|index| pairing.hold(side, index));
        }
        pairing.by_titles();
        if !is_mirror {
            pairing.by_names(sections_in_twin);
            pairing.by_ids();
            pairing.by_openings();
        }
        for side in Side::BOTH {
            let free = pairing.free(side);
            own.among(side, halves[side], &free);
            for index in own.found(side).chain(self.excepted(halves[side], &free)) {
                pairing.hold(side, index);
            }
        }
        pairing.by_names(sections_in_twin);
        pairing.by_texts();
        if is_mirror {
            pairing.by_ids()
        } else {
            pairing.by_order()
        }
        pairing.into_partners()
    }

    /// Those of the `candidates` that a key of `except` names.
    fn excepted(&self, halves: &[Half], candidates: &[usize]) -> Vec<usize> {
        let titles: Vec<_> = candidates.iter().map(|&index| halves[index].title.as_str()).collect();
        let fitting = self.entry.except.iter().filter_map(|exception| Fitting::of(exception, self.files, &titles));
        fitting.flat_map(|fitting| fitting.labels).map(|label| candidates[label]).collect()
    }

    /// Where only one file opens with a title of its own, the text under that title is its `(top)`.
    fn join_own_title(&self, halves: &mut Sides<Vec<Half>>, side: Side) {
        let ([top, title, rest @ ..], [other_top, others @ ..]) = (&halves[side][..], &halves[side.other()][..]) else {
            return;
        };
        if self.pattern.is_some() || !title.is_title() || rest.iter().chain(others).any(Half::is_title) {
            return;
        }
        let is_recorded_as_own =
            self.records.is_some_and(|records| records.own.iter().any(|own| own.title == title.title));
        if is_recorded_as_own
            || others.iter().any(|other| other.name == title.name)
            || !self.excepted(&halves[side], &[1]).is_empty()
        {
            return;
        }
        let wanted = WordSet::of(other_top.body());
        let is_closer = WordSet::of(title.body()).likeness(&wanted) > WordSet::of(top.body()).likeness(&wanted);
        if title.body().is_empty() || !wanted.is_empty() && (top.body().is_empty() || is_closer) {
            let span = top.start()..title.passage.hull().end;
            halves[side].remove(1);
            halves[side][0].passage.spans = vec![span];
        }
    }
}
