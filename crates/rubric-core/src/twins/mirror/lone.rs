//! Settles the sections that only one side of a mirror has, or says what will.

use std::collections::HashSet;

use super::Mirror;
use super::messages::{self, WayOut};
use super::standing::Accepted;
use crate::sides::Side;
use crate::twins::pairing::parents_of;
use crate::twins::request::Asked;
use crate::twins::structure::one_sided;

/// How a section came to be on one side only.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Cause {
    AddedToPrimary,
    /// The twin still has it as both had it.
    DeletedFromPrimary,
    /// The twin added, edited or deleted it, or it goes with text that is one side's own.
    Other,
}

impl Mirror<'_> {
    pub(super) fn judge_lone_sections(&mut self) {
        let sections = &self.pair.sections;
        let lone: Vec<_> = (0..sections.len()).filter(|&index| sections[index].halves().is_none()).collect();
        if lone.is_empty() {
            return;
        }
        let anchors = self.pair.anchors(Side::Twin);
        let mut causes = vec![None; sections.len()];
        for &index in lone.iter().filter(|&&index| !self.is_excused(index)) {
            causes[index] = Some(self.cause_of(index));
        }
        let bound = self.bound_to_own_text(&causes);
        for index in lone {
            self.keep(index, self.rivals[index].first().copied());
            let Some(cause) = causes[index] else { continue };
            let way_out = self.plan_lone(index, if bound.contains(&index) { Cause::Other } else { cause });
            let advice = messages::lone_advice(self.pair, &sections[index], way_out, self.history);
            self.add_finding(index, one_sided(self.pair, &sections[index], &anchors[index], &advice));
        }
    }

    fn cause_of(&self, index: usize) -> Cause {
        let rivals = &self.rivals[index];
        let Some(twin) = &self.copies[index].twin else {
            return if rivals.is_empty() { Cause::AddedToPrimary } else { Cause::Other };
        };
        let is_as_agreed = rivals.iter().all(|record| record.twin == twin.hash && record.primary == twin.hash);
        if is_as_agreed && !rivals.is_empty() { Cause::DeletedFromPrimary } else { Cause::Other }
    }

    /// The new sections under a heading that the twin does not get, and the deleted ones above a heading that it keeps.
    /// Writing either would put text under a heading that it does not belong to.
    fn bound_to_own_text(&self, causes: &[Option<Cause>]) -> HashSet<usize> {
        let sections = &self.pair.sections;
        let mut bound = HashSet::new();
        for (index, parent) in self.parents(Side::Primary) {
            let stays_away = sections[parent].twin.is_none()
                && (causes[parent] != Some(Cause::AddedToPrimary) || bound.contains(&parent));
            if causes[index] == Some(Cause::AddedToPrimary) && stays_away {
                bound.insert(index);
            }
        }
        for (index, parent) in self.parents(Side::Twin).into_iter().rev() {
            let stays = sections[index].primary.is_none()
                && (causes[index] != Some(Cause::DeletedFromPrimary) || bound.contains(&index));
            if causes[parent] == Some(Cause::DeletedFromPrimary) && stays {
                bound.insert(parent);
            }
        }
        bound
    }

    /// Each section of a side that has a parent there, with that parent, in the side's order.
    fn parents(&self, side: Side) -> Vec<(usize, usize)> {
        let halves = self.pair.halves_in_order(side);
        let parents = parents_of(halves.iter().map(|(_, half)| *half));
        halves.iter().zip(parents).filter_map(|((index, _), parent)| Some((*index, halves[parent?].0))).collect()
    }

    fn plan_lone(&mut self, index: usize, cause: Cause) -> WayOut {
        let section = &self.pair.sections[index];
        if let Some(asked) = self.request.side_to_copy(section)
            && let Some(text) = self.lone_text_asked_for(index, cause, asked)
        {
            return self.plan_text(index, asked.side.other(), text, WayOut::Choose);
        }
        let purpose = match cause {
            Cause::AddedToPrimary => "copy it",
            Cause::DeletedFromPrimary => "remove it",
            Cause::Other => return WayOut::Choose,
        };
        self.plan_text(index, Side::Twin, self.text(index, Side::Primary), WayOut::Sync(purpose))
    }

    /// What `--from` gives the other side. An empty text removes the section.
    fn lone_text_asked_for(&self, index: usize, cause: Cause, asked: Asked) -> Option<String> {
        let text = self.text(index, asked.side);
        if asked.is_named || self.restores_primary(asked.side) {
            return Some(text);
        }
        let is_new_in_primary = self.rivals[index].is_empty() && self.pair.sections[index].twin.is_none();
        if cause != Cause::Other || is_new_in_primary {
            return None;
        }
        match self.rivals[index].iter().find_map(|record| Accepted::of(record, &self.pair.entry.severities)) {
            // Accepted lines go only when their section is named.
            Some(_) if text.is_empty() => None,
            Some(accepted) if asked.side == Side::Primary => accepted.restored_twin(&text).or(Some(text)),
            _ => Some(text),
        }
    }
}
