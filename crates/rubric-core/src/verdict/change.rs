//! What a verdict keeps of a diff: what to quote, where to point, and whether it contradicts the other side.

use super::{Contradiction, Judged, Verdict};
use crate::finding::TextChange;
use crate::offsets::Span;
use crate::sides::{Side, Sides};
use crate::words::numbers::are_compatible;
use crate::words::{Delta, Diff, Hunk, Terms, Words};

/// How many changes of one side are pointed to in the file.
const MAX_SPOTS: usize = 3;
/// A finding is one line, so a quote of one side gets about this many characters, and half as many if both changed.
pub(super) const QUOTE_WIDTH: usize = 130;
/// Each costs a search of the other side. With more, a side was rewritten, and someone must read it anyway.
pub(super) const MAX_SEARCHED_HUNKS: usize = 100;

/// How one side changed since its record.
#[derive(Debug, Clone)]
pub(crate) struct Change {
    pub(crate) text: TextChange,
    /// The changes that raise the finding, in short: `Major -> Minor, in "it is [-Major-]{+Minor+}"`.
    pub(crate) summary: String,
    /// Where the first of them are in its sentences.
    pub(crate) spots: Vec<Span>,
}

#[derive(Debug, Clone)]
pub(crate) struct Closest {
    pub(crate) sentence: String,
    pub(crate) span: Span,
}

impl Judged {
    /// `open` has the hunks that raise the verdict.
    pub(super) fn of_diffs(verdict: Verdict, diffs: &Sides<Diff<'_>>, open: &Sides<Vec<Hunk>>) -> Self {
        let width = if verdict == Verdict::BothChanged { QUOTE_WIDTH * 2 / 3 } else { QUOTE_WIDTH };
        let shown = Sides::from_fn(|side| if open[side].is_empty() { &diffs[side].hunks } else { &open[side] });
        let closest = match verdict {
            Verdict::Changed(side) => closest(&diffs[side], shown[side], &diffs[side.other()].new),
            _ => None,
        };
        Self {
            changes: Sides::from_fn(|side| Change::of(&diffs[side], shown[side], width)),
            closest,
            contradiction: Side::BOTH.into_iter().find_map(|side| contradiction(side, diffs, &open[side])),
            ..verdict.into()
        }
    }
}

impl Change {
    pub(super) fn of(diff: &Diff<'_>, hunks: &[Hunk], width: usize) -> Option<Self> {
        let first = hunks.first()?;
        let moved = diff.moves_in(hunks).describe().filter(|moved| moved.len() < width / 3);
        let quote = diff.quote_within(hunks, width - moved.as_ref().map_or(0, String::len));
        let summary = match moved {
            Some(moved) => format!("{moved}, in {quote}"),
            None if diff.is_nesting(first) => format!("its depth in a list, in {quote}"),
            None => quote,
        };
        let spot = |hunk: &Hunk| match hunk.new.is_empty() {
            false => Some(diff.new_span(hunk)),
            true => Some(diff.new.list[..hunk.new.start].last().or(diff.new.list.first())?.span.clone()),
        };
        let (old, new) = diff.changed_sentences(hunks);
        let text = TextChange { old, new, quoted: diff.quote(hunks), recorded: diff.old.text.to_owned() };
        Some(Self { text, summary, spots: diff.shown(hunks, MAX_SPOTS).iter().filter_map(spot).collect() })
    }
}

fn closest(diff: &Diff<'_>, hunks: &[Hunk], other: &Words<'_>) -> Option<Closest> {
    let sentence = most_like(diff, diff.shown(hunks, 1).first()?, other)?;
    Some(Closest { sentence: other.plain_sentence(sentence), span: other.sentences[sentence].span.clone() })
}

/// The sentence of `other` that is most like those that a hunk touches.
fn most_like(diff: &Diff<'_>, hunk: &Hunk, other: &Words<'_>) -> Option<usize> {
    let old = diff.old.words_in(diff.old_sentences(hunk)).unwrap_or_default();
    let new = diff.new.words_in(diff.new_sentences(hunk)).unwrap_or_default();
    // A title is the counterpart only of a title.
    let is_in_title =
        diff.new.opens_with_title() && diff.old_sentences(hunk).start == 0 && diff.new_sentences(hunk).start == 0;
    let first = usize::from(other.opens_with_title() && !is_in_title);
    other.most_like_from(first, &[diff.old.keys(old), diff.new.keys(new)].concat()).first().copied()
}

/// A side replaced a severity or threshold, and the other still states the old one and not the new: in all of its
/// text, or in the sentence that corresponds.
fn contradiction(side: Side, diffs: &Sides<Diff<'_>>, open: &[Hunk]) -> Option<Contradiction> {
    let (diff, other) = (&diffs[side], &diffs[side.other()].new);
    let everywhere = other.all_terms();
    let replacements = open.iter().filter(|hunk| !diff.is_whole_sentences(hunk)).take(MAX_SEARCHED_HUNKS);
    for hunk in replacements {
        let moves = diff.moves_in(std::slice::from_ref(hunk));
        if moves.describe().is_none() {
            continue;
        }
        for Terms { severities, thresholds, .. } in [&everywhere, &other.terms(most_like(diff, hunk, other))] {
            let found = still_stated(&moves.severities, severities, str::eq)
                .or_else(|| still_stated(&moves.thresholds, thresholds, are_compatible));
            if let Some((old, new)) = found {
                return Some(Contradiction { side, old, new });
            }
        }
    }
    None
}

/// A value that was replaced and is still `stated`, and the value in its place, which is not.
fn still_stated(moved: &Delta, stated: &[String], same: fn(&str, &str) -> bool) -> Option<(String, String)> {
    let is_stated = |value: &&String| stated.iter().any(|other| same(other, value));
    // A bare 1 is too often the word "one".
    let new = moved.gained.iter().find(|value| !is_stated(value) && *value != "1")?;
    Some((moved.lost.iter().find(is_stated)?.clone(), new.clone()))
}
