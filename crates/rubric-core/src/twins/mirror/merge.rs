//! Three-way merges that carry a change across an accepted difference.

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
    let [base, changed, other] = [base, changed, other].map(|text| format!("{text}\n"));
    let merged = similar::TextMerge::from_lines(&base, &other, &changed);
    (!merged.is_conflicted()).then(|| merged.to_string().trim_end().to_owned())
}
