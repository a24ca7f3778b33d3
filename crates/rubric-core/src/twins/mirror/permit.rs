//! What each side may lose in a run. It is worked out from the texts, the lock and the command, not from the plan.

use std::collections::HashSet;

use super::Mirror;
use super::tokens::Tokens;
use crate::sides::Side;
use crate::twins::guard::Content;

impl Mirror<'_> {
    pub(super) fn may_lose(&self, target: Side) -> Content {
        let agreed: HashSet<&str> = self
            .recorded()
            .iter()
            .filter(|record| record.primary == record.twin)
            .map(|record| record.primary.as_str())
            .collect();
        let mut content = Content::default();
        for index in 0..self.pair.sections.len() {
            content.add(self.may_lose_in(index, target, &agreed));
        }
        content
    }

    fn may_lose_in(&self, index: usize, target: Side, agreed: &HashSet<&str>) -> Content {
        let section = &self.pair.sections[index];
        let (Some(passage), Some(copy)) = (section.passage(target), &self.copies[index][target]) else {
            return Content::default();
        };
        let source = target.other();
        let own = Content::of(passage);
        let asked = self.request.side_to_copy(section).filter(|asked| asked.side == source);
        if asked.is_some_and(|asked| asked.is_named) {
            return own;
        }
        if self.is_excused(index) || self.held_back.contains(&index) {
            return Content::default();
        }
        let theirs = self.content(index, source);
        let Some(recorded) = self.rivals[index].iter().find_map(|record| record.accepted_texts()) else {
            let is_given_up = asked.is_some() || agreed.contains(copy.hash.as_str());
            return if is_given_up { own.without(&theirs) } else { Content::default() };
        };
        let mut content = Content::of_words(&sentences_not_in(&recorded[source], &self.text(index, source)));
        if asked.is_some() {
            content.add(Content::of_words(&sentences_not_in(&self.text(index, target), &recorded[target])));
        }
        content.add(own.clone().headings().without(&theirs));
        // The words that `replace` spells another way are not known by the other side's spelling.
        content.add(own.without(&self.content(index, target)));
        content
    }

    /// What one side has of a section, in the twin's spelling.
    fn content(&self, index: usize, side: Side) -> Content {
        match (self.pair.sections[index].passage(side), side) {
            (None, _) => Content::default(),
            (Some(passage), Side::Primary) => Content::respelt(passage, &self.pair.copier.spelling),
            (Some(passage), Side::Twin) => Content::of(passage),
        }
    }
}

fn sentences_not_in(text: &str, other: &str) -> String {
    let (own, theirs) = (Tokens::of(text), Tokens::of(other));
    let mut kept: Vec<_> = theirs.sentences.iter().map(|sentence| theirs.keys(sentence.clone())).collect();
    kept.sort();
    let mut is_used = vec![false; kept.len()];
    let mut missing = String::new();
    for sentence in &own.sentences {
        let keys = own.keys(sentence.clone());
        let equal = kept.partition_point(|other| *other < keys)..kept.partition_point(|other| *other <= keys);
        match equal.into_iter().find(|&position| !is_used[position]) {
            Some(position) => is_used[position] = true,
            None => missing.extend([own.text(sentence.clone()), "\n".to_owned()]),
        }
    }
    missing
}
