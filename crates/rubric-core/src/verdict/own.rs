//! Text that only one side has. The other reviewer is not told of a change in it, so every word counts.

use std::collections::HashSet;

use super::change::{Change, QUOTE_WIDTH};
use super::words::moving_terms;
use super::{Judged, Unit, Verdict};
use crate::sides::Side;
use crate::words::{Diff, Hunk, words_of};

/// The changes in all own text of one side, each by what it removes, what it adds, and where.
#[derive(Default)]
pub(crate) struct OwnChanges(HashSet<[String; 3]>);

impl OwnChanges {
    pub(crate) fn add(&mut self, diff: &Diff<'_>) {
        self.0.extend(diff.hunks.iter().map(|hunk| signature(diff, hunk)));
    }
}

/// A side that is gone counts as empty. Without a record, its text is recorded as it stands.
pub(super) fn judge(unit: &Unit<'_>, side: Side) -> Judged {
    let Some(base) = &unit.base[side] else { return Verdict::Agreed.into() };
    let (old, new) = (base.as_str(), unit.now[side].as_ref().map_or("", |now| now.as_str()));
    if old == new && unit.now[side].is_some() {
        return Verdict::InStep.into();
    }
    let (diff, context) = (Diff::between(old, new, unit.context.severities), unit.context);
    let mut open = if unit.is_loose { moving_terms(&diff, diff.hunks.clone()) } else { diff.hunks.clone() };
    // A section that came or went needs a new record, even if none of its words count.
    if open.is_empty() && !old.is_empty() && unit.now[side].is_some() {
        return Verdict::InStep.into();
    }
    let is_compared_now = |hunk: &Hunk| {
        let mut sentences = diff.old_sentences(hunk).map(|sentence| words_of(diff.old.sentence_text(sentence)));
        hunk.new.is_empty() && diff.is_whole_sentences(hunk) && sentences.all(|it| context.compared[side].contains(&it))
    };
    open.retain(|hunk| {
        !context.own_changes[side.other()].0.contains(&signature(&diff, hunk)) && !is_compared_now(hunk)
    });
    let mut judged = Judged::from(if open.is_empty() { Verdict::Agreed } else { Verdict::Changed(side) });
    judged.changes[side] = Change::of(&diff, &open, QUOTE_WIDTH);
    judged
}

/// Words that were only added or removed, and severities, have just their neighbours to place them by.
fn signature(diff: &Diff<'_>, hunk: &Hunk) -> [String; 3] {
    let (old, new) = diff.keys_of(hunk);
    let has_severity = diff.old.list[hunk.old.clone()].iter().any(|word| word.is_severity);
    let is_placed = diff.is_whole_sentences(hunk) || !old.is_empty() && !new.is_empty() && !has_severity;
    let sentence = diff.old.words_in(diff.old_sentences(hunk)).filter(|_| !is_placed).unwrap_or(hunk.old.clone());
    let before =
        diff.old.keys(sentence.start.max(hunk.old.start.saturating_sub(2)).min(hunk.old.start)..hunk.old.start);
    [old.join(" "), new.join(" "), before.join(" ")]
}
