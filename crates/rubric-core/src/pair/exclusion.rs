//! An item such as `Skip "Step 4"` names a section only to leave it out.

use crate::document::Live;
use crate::offsets::Span;

#[rustfmt::skip]
const EXCLUDING: &[&str] = &[
    "skip", "skipped", "skipping", "omit", "omitted", "omitting", "exclude", "excluded", "excluding", "ignore",
    "ignored", "ignoring", "drop", "dropped", "disregard", "remove", "removed", "delete", "bypass", "leave", "left",
    "except", "without", "disable", "disabled", "n/a",
];
#[rustfmt::skip]
const INCLUDING: &[&str] = &[
    "copy", "copied", "include", "included", "inline", "inlined", "apply", "applied", "applies", "applicable", "use",
    "used", "run", "check", "checked", "follow", "paste", "add", "need", "needed", "required", "enforce", "do", "does",
];
const NEGATING: &[&str] = &["not", "no", "never", "don't", "doesn't", "isn't", "mustn't", "shouldn't"];
/// Words that change nothing in such an order.
#[rustfmt::skip]
const FILLERS: &[&str] = &[
    "the", "section", "sections", "lens", "all", "of", "to", "for", "out", "over", "whole", "entire", "entirely", "it",
    "this", "is", "are", "be", "here", "also", "always", "please", "but", "and", "or", "then", "you", "can", "may",
    "must", "should",
];
const CLAUSE_ENDS: [char; 7] = [',', ';', ':', '.', '(', ')', '!'];

/// What a few words say about the section beside them.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    Exclude,
    /// Only words such as "and".
    Nothing,
    /// Anything more, such as "ignore style under" or "never skip".
    Other,
}

/// The sections that one item mentions.
pub(super) struct Mentions<T> {
    /// Each with its live span.
    pub(super) covered: Vec<(T, Span)>,
    pub(super) left_out: Vec<T>,
}

/// Tells the mentions that an item leaves out from the others. The spans, and `label`, are live.
pub(super) fn sort_mentions<T>(mentions: Vec<(T, Span)>, live: &Live, label: &Span) -> Mentions<T> {
    let is_alone = mentions.len() == 1;
    let mut sorted = Mentions { covered: Vec::new(), left_out: Vec::new() };
    let mut done = label.start;
    let mut is_excluded = false;
    for (named, span) in mentions {
        let before = live.text.get(done..span.start).unwrap_or_default();
        is_excluded = match order_before(before) {
            Order::Exclude => true,
            // In `Skip "A" and "B"` the order holds for both.
            Order::Nothing => is_excluded && order_in(before) == Order::Nothing && !before.contains(['.', ';']),
            Order::Other => false,
        };
        done = span.end;
        // With more after it, as in "skip if there is no SQL", the section is still asked for.
        let is_cancelled = is_alone && order_in(live.text.get(done..label.end).unwrap_or_default()) == Order::Exclude;
        if is_excluded || is_cancelled {
            sorted.left_out.push(named);
        } else {
            sorted.covered.push((named, span));
        }
    }
    sorted
}

/// What the last clause before a mention says. A colon may end that clause, as in `Skip: "Step 4"`.
fn order_before(text: &str) -> Order {
    let text = text.trim_end_matches(['"', '「', ' ', ':']);
    order_in(text.rsplit(CLAUSE_ENDS).next().unwrap_or(text))
}

fn order_in(text: &str) -> Order {
    let text = text.to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '\'' && c != '/');
    let mut is_negated = false;
    let mut has_excluding = false;
    let mut has_including = false;
    for word in words.filter(|word| word.contains(char::is_alphanumeric) && !FILLERS.contains(word)) {
        if NEGATING.contains(&word) {
            is_negated = true;
        } else if EXCLUDING.contains(&word) {
            has_excluding = true;
        } else if INCLUDING.contains(&word) {
            has_including = true;
        } else {
            return Order::Other;
        }
    }
    // "Skip" and "do not copy" exclude. "Do not skip" has both, and does not.
    if is_negated != has_excluding {
        Order::Exclude
    } else if is_negated || has_including {
        Order::Other
    } else {
        Order::Nothing
    }
}
