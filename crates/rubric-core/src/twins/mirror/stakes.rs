//! Whether a change of a mirror's Markdown moves a severity, a threshold, or a "must" or "never".

use crate::document::Markdown;
use crate::words::{Diff, Excerpt, Moves, Sentences};

/// `severities` are a team's own words.
pub(super) fn moves_a_rule(old: &str, new: &str, severities: &[String]) -> bool {
    let (Some(old), Some(new)) = (sentences_of(old), sentences_of(new)) else { return true };
    Diff::between(old.as_str(), new.as_str(), severities).moves() != Moves::default()
}

fn sentences_of(text: &str) -> Option<Sentences> {
    // Lines from inside a list would be code by their indentation.
    let lines: Vec<_> = text.lines().map(str::trim_start).collect();
    let markdown = Markdown::of_text(&lines.join("\n"))?;
    let whole = markdown.live().span_of(&markdown.span);
    Some(Excerpt::of(&markdown, &[whole]).sentences)
}
