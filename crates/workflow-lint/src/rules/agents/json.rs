//! Finds where a value stands in the text of a settings file, which the JSON and YAML readers do not tell.

use rubric_core::{Location, Span};

use crate::rule::Findings;

/// The first `part` at or after `from`, or else an empty span there.
pub(super) fn span_of(text: &str, part: &str, from: usize) -> Span {
    text[from..].find(part).map_or(from..from, |at| from + at..from + at + part.len())
}

/// The first JSON string or key that is exactly `value`, at or after `from`.
pub(super) fn span_of_string(text: &str, value: &str, from: usize) -> Span {
    span_of(text, &format!("\"{value}\""), from)
}

/// `effect` says what follows from the error.
pub(super) fn report_invalid(path: &str, error: &serde_json::Error, effect: &str, out: &mut Findings) {
    out.add(Location::new(path, error.line()), format!("{effect}, because this is not valid JSON: {error}"))
        .help("fix the syntax; JSON has no comments or trailing commas");
}
