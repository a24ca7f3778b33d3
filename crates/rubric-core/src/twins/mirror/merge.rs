//! Three-way merges that carry a change across an accepted difference.

use similar::{Algorithm, DiffTag};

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
    merge_lines(base, changed, other).or_else(|| merge_paragraphs(base, changed, other))
}

fn merge_lines(base: &str, changed: &str, other: &str) -> Option<String> {
    let [base, changed, other] = [base, changed, other].map(|text| format!("{text}\n"));
    let merged = similar::TextMerge::from_lines(&base, &other, &changed);
    (!merged.is_conflicted()).then(|| merged.to_string().trim_end().to_owned())
}

/// Lines conflict where a paragraph was only wrapped differently, or added beside a changed one. Paragraphs do not.
fn merge_paragraphs(base: &str, changed: &str, other: &str) -> Option<String> {
    let [base, changed, other] = [base, changed, other].map(|text| text.split("\n\n").collect::<Vec<_>>());
    let normals = |paragraphs: &[&str]| {
        // Indentation says what a paragraph belongs to, which it cannot say alone.
        let normal = |text: &&str| (text.len() - text.trim_start().len(), normal::of_text(text));
        paragraphs.iter().map(normal).collect::<Vec<_>>()
    };
    let mut edits = Vec::new();
    for side in [&changed, &other] {
        let ops = similar::capture_diff_slices(Algorithm::Myers, &normals(&base), &normals(side));
        edits.extend(
            ops.iter().filter(|op| op.tag() != DiffTag::Equal).map(|op| (op.old_range(), &side[op.new_range()])),
        );
    }
    edits.sort_by_key(|(old, _)| (old.start, old.end));
    edits.dedup();
    if edits.windows(2).any(|both| both[0].0 == both[1].0) {
        return None;
    }
    let (mut merged, mut done) = (Vec::new(), 0);
    for (old, new) in edits {
        merged.extend_from_slice(base.get(done..old.start)?);
        merged.extend_from_slice(new);
        done = old.end;
    }
    merged.extend_from_slice(&base[done..]);
    Some(merged.join("\n\n"))
}
