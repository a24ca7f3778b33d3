//! Finds a team's own severity words, such as `High` and `Low`.

use std::collections::HashSet;

use super::discovery::Twinning;

/// Words that rank findings, worst first, and how many of them a prompt must use as labels.
struct Scale {
    words: &'static [&'static str],
    needed: usize,
}

const SCALES: [Scale; 2] = [
    Scale { words: &["High", "Medium", "Low"], needed: 2 },
    // Any text has a warning and an important note, so two of these show nothing.
    Scale { words: &["Critical", "Important", "Warning", "Minor", "Suggestion"], needed: 3 },
];
/// The words of both scales that are not built in.
const WORST_FIRST: [&str; 6] = ["High", "Important", "Medium", "Warning", "Low", "Suggestion"];
/// What may follow a severity in a sentence.
const AFTER_SEVERITY: [&str; 7] = ["severity", "priority", "issues", "findings", "or", "if", "when"];

/// The `severities` of an entry.
pub(super) fn propose(pairs: &[&Twinning<'_>]) -> Vec<String> {
    let mut used = HashSet::new();
    for prompt in pairs.iter().flat_map(|pair| [pair.primary, pair.twin]) {
        let text = prompt.text.source();
        for scale in &SCALES {
            let labels: Vec<_> = scale.words.iter().copied().filter(|word| is_label(word, &text)).collect();
            if labels.len() >= scale.needed {
                used.extend(labels);
            }
        }
    }
    WORST_FIRST.into_iter().filter(|word| used.contains(word)).map(str::to_owned).collect()
}

/// Whether a word stands alone somewhere, as in `**High**`, `| High |`, `High:` or `is High.`, and not as in
/// `High traffic` or `High-level`.
fn is_label(word: &str, text: &str) -> bool {
    text.match_indices(word).any(|(start, _)| {
        let after = &text[start + word.len()..];
        let after = after.strip_prefix('s').unwrap_or(after);
        if text[..start].ends_with(char::is_alphanumeric)
            || after.starts_with(|c: char| c == '-' || c.is_alphanumeric())
        {
            return false;
        }
        let next_word = after.trim_start_matches(' ').split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        next_word.is_empty() || AFTER_SEVERITY.iter().any(|known| known.eq_ignore_ascii_case(next_word))
    })
}
