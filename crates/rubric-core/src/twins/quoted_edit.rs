//! An edit that names its place by quoting it, as a person or a model does.

use super::{Content, Pair, PlannedFile, Section};
use crate::error::Error;
use crate::finding::Finding;
use crate::offsets::{self, Edit, Span};
use crate::place::Passage;
use crate::sides::{Side, Sides};
use crate::words::numbers::are_compatible;
use crate::words::{Delta, Diff};

/// The severities, or the thresholds, of one side.
#[derive(Default)]
struct Values {
    moved: Delta,
    now: Vec<String>,
}

impl Pair {
    /// Whether the config lets a tool write this side.
    pub fn may_write(&self, side: Side) -> bool {
        side == Side::Primary || self.entry.write
    }

    /// Whether, in the `edited` section, each side has made every move of a severity or threshold that the other made.
    /// `finding` is the one that the section had `before`. This asks for more than `accept --same` does, which lets
    /// a terser side leave a value out once it has changed in any way. So the edit may not drop a "must" or "never"
    /// either, while the other side keeps all of its own.
    pub fn has_values_in_step(&self, finding: &Finding, before: &Section, edited: &Section) -> bool {
        let mut needs_proof = finding.needs_reason().is_some();
        for side in Side::BOTH {
            let [old, new] = [before, edited].map(|section| section.sentences(side).unwrap_or_default());
            let moves = Diff::between(&old, &new, &self.entry.severities).moves();
            if !moves.duties.lost.is_empty() && self.keeps_its_duties(finding, before, side.other()) {
                return false;
            }
            needs_proof |= moves.describe().is_some();
        }
        !needs_proof || self.have_same_moves(finding, before, edited)
    }

    fn keeps_its_duties(&self, finding: &Finding, section: &Section, side: Side) -> bool {
        let now = section.sentences(side).unwrap_or_default();
        let old = finding.change(side).map_or(now.as_str(), |change| &change.recorded);
        let diff = Diff::between(old, &now, &self.entry.severities);
        let has_any = !diff.new.all_stakes().duties.is_empty();
        has_any && diff.moves().duties.is_empty()
    }

    fn have_same_moves(&self, finding: &Finding, before: &Section, edited: &Section) -> bool {
        let knows_old_text = Side::BOTH.iter().any(|&side| finding.change(side).is_some());
        let (mut severities, mut thresholds) = (Sides::<Values>::default(), Sides::<Values>::default());
        for side in Side::BOTH {
            let old = match finding.change(side) {
                Some(change) => change.recorded.clone(),
                None if knows_old_text => before.sentences(side).unwrap_or_default(),
                None => String::new(),
            };
            let new = edited.sentences(side).unwrap_or_default();
            let diff = Diff::between(&old, &new, &self.entry.severities);
            let (moves, now) = (diff.moves(), diff.new.all_stakes());
            severities[side] = Values { moved: moves.severities, now: now.severities };
            thresholds[side] = Values { moved: moves.thresholds, now: now.thresholds };
        }
        Side::BOTH.iter().all(|&side| {
            severities[side].follows(&severities[side.other()].moved, str::eq)
                && thresholds[side].follows(&thresholds[side.other()].moved, are_compatible)
        })
    }
}

impl Values {
    fn follows(&self, theirs: &Delta, same: fn(&str, &str) -> bool) -> bool {
        let has_the_new = theirs.gained.iter().all(|new| has(&self.now, new, same));
        let keeps_the_old =
            theirs.lost.iter().any(|old| has(&self.now, old, same) && !has(&self.moved.lost, old, same));
        has_the_new && !keeps_the_old && theirs.swapped.is_some() == self.moved.swapped.is_some()
    }
}

fn has(values: &[String], wanted: &str, same: fn(&str, &str) -> bool) -> bool {
    values.iter().any(|value| same(value, wanted))
}

impl Passage {
    /// The path and the whole new text of the file in which `old` is replaced by `new`. The text has been read back.
    /// `old` must occur exactly once in [`live_source`](Self::live_source), with no comment inside it.
    pub fn file_with(&self, old: &str, new: &str) -> Result<(String, String), Error> {
        let span = self.only_occurrence(old).map_err(|cause| Error::io(self.path(), cause))?;
        let (document, edit) = self.document.route(Edit::new(span, new));
        let path = document.file().path().to_owned();
        if document.body().get(edit.span.clone()) != Some(old) {
            return Err(Error::io(path, "the text to replace runs on into another file"));
        }
        let mut planned = PlannedFile::new(document);
        planned.edits.push(edit);
        planned.may_lose = Content::of_words(&self.source());
        match planned.new_text() {
            Ok(saved) => Ok((path, saved)),
            Err(cause) => Err(Error::io(path, cause)),
        }
    }

    fn only_occurrence(&self, text: &str) -> Result<Span, &'static str> {
        let mut found = None;
        for part in self.spans.iter().flat_map(|span| offsets::outside(span, &self.markdown.dead)) {
            let source = &self.body()[part.clone()];
            let Some(first) = source.find(text) else { continue };
            if found.is_some() || source.rfind(text) != Some(first) {
                return Err("the text to replace is in the section more than once");
            }
            found = Some(part.start + first..part.start + first + text.len());
        }
        found.ok_or("the text to replace is not in the section")
    }
}
