//! Text that one side moved to where the other side does not get it. It was not deleted, so no write may drop it.

use std::collections::HashSet;

use super::Mirror;
use super::messages;
use super::tokens::Tokens;
use crate::bar::words_of;
use crate::place::Passage;
use crate::sides::{Side, Sides};
use crate::twins::Pair;
use crate::words::WordSet;

/// A heading outside the sections with this share of a lost section's words, in percent, is that section.
const SAME_SECTION: usize = 60;

/// The words of each sentence of a text.
type SentenceSet = HashSet<Vec<String>>;

/// What a file has outside the pair's sections.
#[derive(Default)]
struct Outside {
    sentences: SentenceSet,
    parts: Vec<WordSet>,
}

impl Mirror<'_> {
    /// Takes back each planned write of `target` that would drop such text.
    pub(super) fn hold_back_moved_text(&mut self, target: Side) {
        if self.plans[target].texts.is_empty() {
            return;
        }
        let outside = Sides::from_fn(|side| Outside::of(self.pair, side));
        let mut in_source = outside[target.other()].sentences.clone();
        for index in 0..self.pair.sections.len() {
            in_source.extend(sentences_of(&self.text(index, target.other())));
        }
        // A section that is held back may itself be where other text went.
        loop {
            let stranded = &in_source - &self.sentences_after_writing(target, &outside[target]);
            let planned = self.plans[target].texts.iter();
            let dropping = planned.filter(|(index, text)| self.drops_any(**index, text, target, &stranded, &outside));
            let held: Vec<usize> = dropping.map(|(index, _)| *index).collect();
            if held.is_empty() {
                return;
            }
            for index in held {
                self.hold_back(index, target);
            }
        }
    }

    fn sentences_after_writing(&self, target: Side, outside: &Outside) -> SentenceSet {
        let mut sentences = outside.sentences.clone();
        for (index, section) in self.pair.sections.iter().enumerate() {
            let points_on = section.passage(target.other()).is_some_and(Passage::has_followed_text);
            match (self.plans[target].texts.get(&index), section.passage(target)) {
                // The copied pointer brings its text along.
                (Some(_), _) if points_on => sentences.extend(sentences_of(&self.text(index, target.other()))),
                (Some(planned), _) => sentences.extend(sentences_of(planned)),
                (None, Some(passage)) => sentences.extend(sentences_of(&passage.source())),
                (None, None) => {}
            }
        }
        sentences
    }

    fn drops_any(
        &self,
        index: usize,
        new_text: &str,
        target: Side,
        stranded: &SentenceSet,
        outside: &Sides<Outside>,
    ) -> bool {
        let section = &self.pair.sections[index];
        let Some(half) = section.half(target) else { return false };
        if self.request.side_to_copy(section).is_some_and(|asked| asked.is_named) {
            return false;
        }
        let dropped = &sentences_of(&half.passage.source()) - &sentences_of(new_text);
        if !dropped.is_disjoint(stranded) {
            return true;
        }
        // A section may also have been edited on its way out.
        let words = WordSet::of(half.body());
        let mut parts = outside[target.other()].parts.iter().filter(|part| !outside[target].parts.contains(part));
        new_text.is_empty() && parts.any(|part| part.likeness(&words) >= SAME_SECTION)
    }

    fn hold_back(&mut self, index: usize, target: Side) {
        self.plans[target].texts.remove(&index);
        self.held_back.insert(index);
        let section = &self.pair.sections[index];
        if let Some(&finding) = self.finding_of.get(&index) {
            self.judgement.findings[finding].help = Some(messages::moved(self.pair, section, target));
        }
    }
}

impl Outside {
    fn of(pair: &Pair, side: Side) -> Self {
        let covered: Vec<_> = pair.halves_in_order(side).into_iter().map(|(_, half)| half.passage.hull()).collect();
        let mut outside = Self::default();
        for part in pair.passage(side).whole_file().outline() {
            // Two places in one file are not outside each other.
            let is_compared =
                crate::offsets::covers(&covered, part.hull().start) || pair.passage(side.other()).overlaps(&part);
            if !is_compared {
                outside.add(&part);
            }
        }
        outside
    }

    fn add(&mut self, part: &Passage) {
        self.sentences.extend(sentences_of(&part.source()));
        self.parts.push(WordSet::of(part.live().text_of(&part.below_heading())));
    }
}

/// Without headings, which come and go with their sections.
fn sentences_of(text: &str) -> SentenceSet {
    let tokens = Tokens::of(text);
    let texts = tokens.sentences.iter().map(|sentence| tokens.text(sentence.clone()));
    texts
        .filter(|text| !text.starts_with('#') && !text.starts_with("```"))
        .map(|text| words_of(&text))
        .filter(|words| !words.is_empty())
        .collect()
}
