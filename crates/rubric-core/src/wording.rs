//! Small helpers for messages.

/// The candidate that is spelt most like `wanted`.
pub fn nearest<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let opening = |text: &str| text.chars().take(80).collect::<String>().to_lowercase();
    let wanted = opening(wanted);
    let scored = candidates.into_iter().map(|text| (strsim::jaro_winkler(&wanted, &opening(text)), text));
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, text)| text)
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
