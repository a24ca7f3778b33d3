//! What a run checked, and what nothing guards.

use std::fmt;

use serde::Serialize;

use crate::config::Config;
use crate::finding::{Finding, Level, Location};
use crate::limits::LOCK_PATH;
use crate::lock::Answer;
use crate::offsets::{self, Span};
use crate::outcome::Outcome;
use crate::pair::{Pair, Section};
use crate::place::Passage;
use crate::rules;
use crate::sides::Side;
use crate::tree::Tree;

/// How much a run looked at.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// The pairs of twins.
    pub pairs: usize,
    /// Their sections that are compared or watched.
    pub sections: usize,
    /// The pins.
    pub pins: usize,
    /// The files that were read, other than the config, its packs and the lock.
    pub files: usize,
    /// The differences in the backlog.
    pub unreviewed: usize,
}

/// Text of a pair's file that no pair compares or watches.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Unguarded {
    /// What is left of one heading's own text, or of the text before the first heading.
    pub passage: Passage,
    /// Whether that is all of it.
    pub is_whole: bool,
}

impl Checked {
    /// The twins and pins of an outcome, and the files that have been read from the tree so far.
    pub fn of(outcome: &Outcome, config: &Config, tree: &Tree) -> Self {
        let mut paths = tree.paths_read();
        paths.retain(|path| path != LOCK_PATH && config.sources().iter().all(|(source, _)| source != path));
        let sections = outcome.pairs.iter().flat_map(Pair::sections).filter(|section| has_text(section));
        let unreviewed = outcome.pairs.iter().flat_map(Pair::sections).filter(|section| section.is_unreviewed());
        let labels = outcome.lock.pairs.iter().flat_map(|pair| &pair.labels);
        Self {
            unreviewed: unreviewed.count() + labels.filter(|label| label.difference == Answer::Adopted).count(),
            pairs: outcome.pairs.len(),
            sections: sections.count(),
            pins: outcome.pins_checked,
            files: paths.len(),
        }
    }

    /// The warning for a run that looked at nothing, and so could not fail.
    pub fn warning(self, config_path: &str, help: &str) -> Option<Finding> {
        if self != Self::default() {
            return None;
        }
        let finding = Finding::new(rules::CHECK_SKIPPED, Location::new(config_path, 1), "this run checked nothing");
        Some(finding.with_level(Level::Warning).with_help(help))
    }
}

impl fmt::Display for Checked {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [(self.pairs, "pair"), (self.sections, "section"), (self.pins, "pin"), (self.files, "file")];
        let spelt = counts.map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
        out.write_str(&spelt.join(", "))
    }
}

impl Unguarded {
    /// What the pairs that read the file of a side leave of it. A pin guards only its own words, so it hides nothing.
    pub fn all_in(side: &Passage, readers: &[(&Pair, Side)]) -> Vec<Self> {
        let whole = side.whole_file();
        let halves = readers.iter().flat_map(|(pair, own)| pair.sections.iter().filter_map(|it| it.passage(*own)));
        let mut guarded: Vec<Span> =
            halves.filter(|half| whole.contains(half)).flat_map(|half| half.spans.iter().cloned()).collect();
        guarded.retain(|span| !span.is_empty());
        offsets::merge(&mut guarded);
        let mut found = Vec::new();
        for part in whole.outline() {
            let text = part.below_heading();
            let mut spans = offsets::outside(&text, &guarded);
            spans.retain(|span| part.live().text_of(span).contains(char::is_alphanumeric));
            if !spans.is_empty() {
                found.push(Self { is_whole: !offsets::meets(&guarded, &text), passage: Passage { spans, ..part } });
            }
        }
        found
    }
}

/// Most files have an empty `(top)`.
fn has_text(section: &Section) -> bool {
    let mut halves = Side::BOTH.into_iter().filter_map(|side| section.passage(side));
    halves.any(|half| half.spans.iter().any(|span| !half.body()[span.clone()].trim().is_empty()))
}
