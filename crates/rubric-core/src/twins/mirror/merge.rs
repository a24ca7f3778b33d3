//! Three-way merges that carry a change across an accepted difference.

use std::collections::HashMap;

use super::normal;
use crate::lock::CopyRecord;

/// The twin's text with the primary's change since the record applied. `None` is a conflict.
pub(super) fn into_twin(record: &CopyRecord, primary: &str, twin: &str) -> Option<String> {
    merge(&record.primary_text.join("\n"), primary, twin)
}

/// The primary's text, as the twin spells it, with the twin's change since the record applied.
pub(super) fn into_primary(record: &CopyRecord, primary: &str, twin: &str) -> Option<String> {
    merge(&record.twin_text.join("\n"), twin, primary)
}

/// Whether the twin holds the primary's change, its own accepted lines, and nothing else.
pub(super) fn is_merged(record: &CopyRecord, primary: &str, twin_normal: &str) -> bool {
    into_twin(record, primary, &record.twin_text.join("\n"))
        .is_some_and(|merged| normal::of_text(&merged) == twin_normal)
}

fn merge(base: &str, changed: &str, other: &str) -> Option<String> {
    merge_lines(base, changed, other)
        .or_else(|| merge_lines(base, &wrapped_as(base, changed), &wrapped_as(base, other)))
}

fn merge_lines(base: &str, changed: &str, other: &str) -> Option<String> {
    let [base, changed, other] = [base, changed, other].map(|text| format!("{text}\n"));
    let merged = similar::TextMerge::from_lines(&base, &other, &changed);
    (!merged.is_conflicted()).then(|| merged.to_string().trim_end().to_owned())
}

/// The text with each paragraph that `base` has too wrapped as it is there: a wrap is no edit, and conflicts with none.
fn wrapped_as(base: &str, text: &str) -> String {
    let known: HashMap<_, _> = base.split("\n\n").map(|paragraph| (normal::of_text(paragraph), paragraph)).collect();
    let paragraphs =
        text.split("\n\n").map(|paragraph| known.get(&normal::of_text(paragraph)).map_or(paragraph, |known| known));
    Some(paragraphs.collect::<Vec<_>>().join("\n\n"))
        .filter(|rewrapped| normal::of_text(rewrapped) == normal::of_text(text))
        .unwrap_or_else(|| text.to_owned())
}
