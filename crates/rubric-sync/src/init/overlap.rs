//! How much of two texts is a copy.

use std::collections::HashSet;

use rubric_core::markup::{Nesting, fenced_blocks};
use rubric_core::{Passage, WordSet, alike};

/// Two lines with this likeness are one line, perhaps edited.
const SAME_LINE: usize = 80;
/// Two texts with this likeness are one text, however its lines are wrapped.
const SAME_TEXT: usize = 95;

/// In percent. Any two prompts on one subject share many words, but only a copy shares lines.
#[derive(Clone, Copy)]
pub(super) struct Overlap {
    /// The likeness of the whole texts.
    pub(super) words: usize,
    /// How much of each text stands in lines that the other has too.
    pub(super) of_shorter: usize,
    pub(super) of_longer: usize,
}

impl Overlap {
    pub(super) fn of(first: &str, second: &str) -> Self {
        let words = WordSet::of(first).likeness(&WordSet::of(second));
        if words >= SAME_TEXT {
            return Self { words, of_shorter: words, of_longer: words };
        }
        let (ours, theirs) = (lines(first), lines(second));
        let (left, right): (HashSet<_>, HashSet<_>) =
            alike(&ours, &theirs, SAME_LINE).iter().map(|pair| (pair.left, pair.right)).unzip();
        let (ours, theirs) = (share(&ours, &left), share(&theirs, &right));
        Self { words, of_shorter: ours.max(theirs), of_longer: ours.min(theirs) }
    }

    pub(super) fn reaches(self, (of_shorter, of_longer): (usize, usize)) -> bool {
        self.of_shorter >= of_shorter && self.of_longer >= of_longer
    }
}

pub(super) fn words(text: &Passage) -> WordSet {
    WordSet::of(&text.live_text())
}

/// A text without its fences.
pub(super) fn prose(text: &Passage) -> String {
    let mut prose = text.live_source();
    for fence in fenced_blocks(&text.live_source(), Nesting::Never).into_iter().rev() {
        prose.replace_range(fence.span, "");
    }
    prose
}

fn lines(text: &str) -> Vec<(usize, WordSet)> {
    text.lines().map(WordSet::of).enumerate().collect()
}

fn share(lines: &[(usize, WordSet)], chosen: &HashSet<usize>) -> usize {
    let part: usize = lines.iter().filter(|(index, _)| chosen.contains(index)).map(|(_, line)| line.len()).sum();
    (100 * part).checked_div(lines.iter().map(|(_, line)| line.len()).sum()).unwrap_or(0)
}
