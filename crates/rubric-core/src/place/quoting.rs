//! Spells any label as a step, so that it reads back.
//!
//! Inside double quotes, `\" >` stands for `" >`, which would else end the step. Backslashes are doubled before that
//! quote mark and before the closing one. Everywhere else they are plain text.

const SEPARATOR: &str = " > ";
const KEYWORDS: [&str; 5] = ["fence:", "line:", "from:", "to:", "key:"];

/// A label as a step: in quotes, if it would otherwise be read as something else.
pub(crate) fn quote_step(label: &str) -> String {
    let label = label.trim();
    let opens_oddly = label.starts_with('"') || KEYWORDS.iter().any(|keyword| label.starts_with(keyword));
    if !label.is_empty() && !opens_oddly && !label.contains(SEPARATOR) && !label.ends_with(" >") {
        return label.to_owned();
    }
    let pieces: Vec<_> = label.split("\" >").map(|piece| piece.to_owned() + last_backslashes(piece)).collect();
    format!("\"{}\"", pieces.join("\\\" >"))
}

/// The label that a step spells.
pub(super) fn unquote(step: &str) -> String {
    let Some(inner) = step.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else { return step.to_owned() };
    let mut label = String::new();
    let mut rest = inner;
    while let Some((piece, after)) = rest.split_once("\" >") {
        label += &piece[..piece.len() - last_backslashes(piece).len().div_ceil(2)];
        label += "\" >";
        rest = after;
    }
    label + &rest[..rest.len() - last_backslashes(rest).len() / 2]
}

/// Splits an address at ` > `, except inside a step that is in double quotes.
pub(super) fn split(address: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut rest = address.trim();
    loop {
        let end = quoted_length(rest).or_else(|| rest.find(SEPARATOR)).unwrap_or(rest.len());
        let piece = rest[..end].trim();
        if end == rest.len() {
            match piece.strip_suffix(" >") {
                Some(piece) => pieces.extend([piece, ""]),
                None => pieces.push(piece),
            }
            return pieces;
        }
        pieces.push(piece);
        rest = rest[end + SEPARATOR.len()..].trim_start();
    }
}

/// The length of the step that `text` opens with, if it is in quotes.
fn quoted_length(text: &str) -> Option<usize> {
    let after_keyword = KEYWORDS.iter().find_map(|keyword| text.strip_prefix(keyword)).unwrap_or(text);
    let inner = after_keyword.strip_prefix('"')?;
    let mut quotes = inner.match_indices("\" > ").map(|(offset, _)| offset);
    match quotes.find(|&offset| last_backslashes(&inner[..offset]).len().is_multiple_of(2)) {
        Some(closing) => Some(text.len() - inner.len() + closing + 1),
        None => text.ends_with('"').then_some(text.len()),
    }
}

fn last_backslashes(text: &str) -> &str {
    &text[text.trim_end_matches('\\').len()..]
}
