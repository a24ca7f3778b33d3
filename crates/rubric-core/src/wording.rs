//! Small helpers for messages.

/// A candidate that is less alike than this is no help as a suggestion.
const LEAST_LIKENESS: f64 = 0.6;

/// The candidate that `wanted` most likely means, or `None` if none is near. Of equals, the first.
pub fn nearest<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = opening(wanted);
    let mut best: Option<(f64, &str)> = None;
    for candidate in candidates {
        let likeness = likeness(&wanted, &opening(candidate));
        if likeness >= LEAST_LIKENESS && best.is_none_or(|(most, _)| likeness > most) {
            best = Some((likeness, candidate));
        }
    }
    best.map(|(_, candidate)| candidate)
}

/// The start of a text tells enough, and keeps the cost of a comparison bounded.
fn opening(text: &str) -> String {
    text.chars().take(80).collect::<String>().to_lowercase()
}

/// The share of the letters that agree, with more for a name that was cut short or a title that kept its words.
fn likeness(wanted: &str, candidate: &str) -> f64 {
    // A whole start, or all of the words, is enough however long the rest is.
    const BONUS: f64 = LEAST_LIKENESS;
    if wanted == candidate {
        return 1.0 + BONUS;
    }
    let length = wanted.chars().count().max(candidate.chars().count());
    let spelling = 1.0 - strsim::osa_distance(wanted, candidate) as f64 / length as f64;
    if begins(candidate, wanted) || begins(wanted, candidate) {
        return spelling + BONUS;
    }
    spelling + BONUS * share_of_words(wanted, candidate)
}

/// One or two letters begin too many words to mean any.
fn begins(text: &str, start: &str) -> bool {
    start.len() > 2 && text.starts_with(start)
}

/// The share of the words of `wanted` that `candidate` has too.
fn share_of_words(wanted: &str, candidate: &str) -> f64 {
    let shared = words(wanted).filter(|word| words(candidate).any(|other| is_same_word(word, other))).count();
    shared as f64 / words(wanted).count().max(1) as f64
}

/// A long word may have one typo.
fn is_same_word(word: &str, other: &str) -> bool {
    word == other || (word.len() > 4 && word.len().abs_diff(other.len()) <= 1 && strsim::osa_distance(word, other) == 1)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let bare = text.split_whitespace().map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation()));
    bare.filter(|word| !word.is_empty())
}

/// At most `width` characters of the text.
pub(crate) fn clip(text: &str, width: usize) -> String {
    match text.char_indices().nth(width) {
        Some((end, _)) => format!("{}...", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

/// The first few entries, and how many more there are.
pub(crate) fn listed<T: AsRef<str>>(entries: &[T]) -> String {
    const SHOWN: usize = 6;
    let shown: Vec<_> = entries.iter().take(SHOWN).map(|entry| clip(entry.as_ref(), 60)).collect();
    match entries.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The text as one word of a shell command.
pub(crate) fn shell_word(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// The text with each run of whitespace as one space, and none at its ends.
pub(crate) fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
