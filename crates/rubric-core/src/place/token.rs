//! Finds a token in live text as a whole word.

use std::fmt;

use crate::document::{Live, Markdown, fold_loosely, fold_plainly, is_unspaced, joins_word};
use crate::offsets::Span;

/// A text that a pin looks for, with its alternatives.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Token {
    /// The alternatives as the config has them.
    pub(crate) written: Vec<String>,
    /// Each as live text would spell it, in prose and in code.
    pub(crate) spellings: Vec<String>,
}

impl Token {
    /// `None` if there is no alternative, or one has no text.
    pub(crate) fn new(alternatives: &[String]) -> Option<Self> {
        let mut spellings = Vec::new();
        for text in alternatives {
            let folded = [fold_loosely(text), fold_plainly(text)];
            if folded[1].is_empty() {
                return None;
            }
            spellings.extend(folded.into_iter().filter(|spelling| !spelling.is_empty()));
        }
        spellings.dedup();
        (!spellings.is_empty()).then(|| Self { written: alternatives.to_vec(), spellings })
    }

    /// Its occurrences in a live span, in order and apart.
    pub(crate) fn find(&self, live: &Live, within: &Span) -> Vec<Span> {
        let mut found: Vec<_> = self.spellings.iter().flat_map(|spelling| matches(spelling, live, within)).collect();
        found.sort_by_key(|span| span.start);
        found.dedup_by(|next, kept| next.start < kept.end);
        found
    }

    /// Its occurrences in a span of a text as written, byte for byte. It is still not found inside a longer word.
    pub(crate) fn find_exactly(&self, text: &str, within: &Span) -> Vec<Span> {
        let mut found = Vec::new();
        for written in &self.written {
            let starts = memchr::memmem::find_iter(text[within.clone()].as_bytes(), written);
            found.extend(starts.map(|start| within.start + start..within.start + start + written.len()));
        }
        found.retain(|span| !splits_word(text, span.start) && !splits_word(text, span.end));
        found.sort_by_key(|span| span.start);
        found.dedup_by(|next, kept| next.start < kept.end);
        found
    }

    /// Whether it occurs in a live span. It stops at the first match.
    pub(crate) fn is_in(&self, live: &Live, within: &Span) -> bool {
        self.spellings.iter().any(|spelling| matches(spelling, live, within).next().is_some())
    }

    /// Whether the first place of a span of the body where it is written plainly is an occurrence. It mostly is, and
    /// then the rest of a long prompt need not be folded.
    pub(crate) fn is_at_first_sight(&self, markdown: &Markdown, span: &Span) -> bool {
        self.spellings.iter().any(|spelling| {
            let Some(offset) = memchr::memmem::find(markdown.body[span.clone()].as_bytes(), spelling.as_bytes()) else {
                return false;
            };
            let start = span.start + offset;
            markdown.live_excerpt(&(start..start + spelling.len())).is_some_and(|(live, span)| self.is_in(&live, &span))
        })
    }
}

fn splits_word(text: &str, offset: usize) -> bool {
    text[..offset].ends_with(joins_word) && text[offset..].starts_with(joins_word)
}

fn matches(spelling: &str, live: &Live, within: &Span) -> impl Iterator<Item = Span> {
    let text = &live.text[..within.end];
    let first = spelling.chars().next().unwrap_or_default();
    let opening = |c: char| c.encode_utf8(&mut [0; 4]).as_bytes()[0];
    let capital = first.to_uppercase().next().unwrap_or(first);
    // Most letters that could open the token are ruled out by the next byte.
    let second =
        spelling.as_bytes().get(1).filter(|byte| byte.is_ascii_alphanumeric() && first.is_ascii_alphanumeric());
    let goes_on = move |start: usize| {
        second.is_none_or(|second| text.as_bytes().get(start + 1).is_some_and(|next| next.eq_ignore_ascii_case(second)))
    };
    memchr::memchr2_iter(opening(first), opening(capital), &text.as_bytes()[within.start..])
        .map(|offset| within.start + offset)
        .filter(move |&start| goes_on(start) && starts_word(live, start, first))
        .filter_map(|start| Some(start..text.len() - after(&text[start..], spelling)?.len()))
        .filter(|span| ends_word(live, span.end))
}

/// The text after `spelling`, if it opens with it. A word in lower case matches any case.
fn after<'a>(text: &'a str, spelling: &str) -> Option<&'a str> {
    // Spaces mean nothing beside a dash, or in a script that is written without them.
    let is_loose = |c: char| c == '-' || is_unspaced(c);
    let mut rest = text;
    let mut last = None;
    for word in spelling.split(' ') {
        let mut any_case = None;
        for (index, wanted) in word.chars().enumerate() {
            if let Some(last) = last {
                if index == 0 || !rest.starts_with(wanted) {
                    rest = after_inline_marks(rest);
                }
                let (has_space, wants_space) = (rest.starts_with(' '), index == 0);
                let is_free = if has_space {
                    is_unspaced(last) || is_unspaced(wanted)
                } else {
                    is_loose(last) || is_loose(wanted) && word.len() == 1 || is_unspaced(wanted)
                };
                if has_space != wants_space && !is_free {
                    return None;
                }
                rest = &rest[usize::from(has_space)..];
                if has_space && !rest.starts_with(wanted) {
                    rest = after_inline_marks(rest);
                }
            }
            let found = rest.chars().next()?;
            if found != wanted
                && !(found.to_lowercase().eq([wanted])
                    && *any_case.get_or_insert_with(|| !word.contains(char::is_uppercase)))
            {
                return None;
            }
            (rest, last) = (&rest[found.len_utf8()..], Some(wanted));
        }
    }
    Some(rest)
}

/// Skips the marks of links and of HTML emphasis, which live text keeps but a reader passes over.
fn after_inline_marks(mut text: &str) -> &str {
    while let Some(rest) = after_link_mark(text).or_else(|| after_emphasis_tag(text)) {
        text = rest;
    }
    text
}

/// The text after the `[` that opens a link, or after the `](target)` or `][label]` that ends one.
fn after_link_mark(text: &str) -> Option<&str> {
    const LONGEST_LINK: usize = 1000;
    if !text.starts_with(['[', ']']) {
        return None;
    }
    let near = &text[..text.floor_char_boundary(LONGEST_LINK)];
    let (_, target) = near.split_once(']')?;
    let closer = match target.chars().next()? {
        '(' => ')',
        '[' => ']',
        _ => return None,
    };
    let end = near.len() - target.len() + target.find(closer)? + 1;
    Some(text.strip_prefix('[').unwrap_or(&text[end..]))
}

fn after_emphasis_tag(text: &str) -> Option<&str> {
    let name = text.strip_prefix('<')?.trim_start_matches('/');
    let tags = ["b>", "i>", "u>", "em>", "strong>", "code>", "kbd>", "mark>", "ins>"];
    tags.iter().find_map(|tag| name.strip_prefix(tag))
}

fn starts_word(live: &Live, start: usize, first: char) -> bool {
    let mut before = live.text[..start].chars().rev();
    match before.next() {
        // `--force` does not start inside `a--force`, but `/issue` may follow anything.
        Some(last) if !joins_word(first) => !(matches!(first, '-' | '_') && (joins_word(last) || last == first)),
        Some(last) => !joins(last, before.next(), first, live.is_long_dash(start - 1)),
        None => true,
    }
}

fn ends_word(live: &Live, end: usize) -> bool {
    let (before, rest) = live.text.split_at(end);
    let last = before.chars().next_back().unwrap_or_default();
    let mut following = rest.chars();
    let Some(next) = following.next() else { return true };
    if !joins_word(last) {
        return true;
    }
    // "can't" is not "can", but "the reviewer's" still names the reviewer.
    let is_negated = last.eq_ignore_ascii_case(&'n') && (rest.starts_with("'t") || rest.starts_with("'T"));
    // No number of its own starts with three zeros, so "5 000" is one number.
    let has_thousands = last.is_ascii_digit() && rest.starts_with(" 000");
    !is_negated && !has_thousands && !joins(next, following.next(), last, live.is_long_dash(end))
}

/// Whether the word goes on past its `edge`, through the character `next` and the one `beyond` it.
fn joins(next: char, beyond: Option<char>, edge: char, is_long_dash: bool) -> bool {
    match next {
        '-' => beyond.is_some_and(joins_word) && !is_long_dash,
        // These part the digits of one number, in one language or another.
        '.' | ',' | '\'' => edge.is_ascii_digit() && beyond.is_some_and(|c| c.is_ascii_digit()),
        _ => next == '_' || joins_word(next),
    }
}

impl fmt::Display for Token {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.written.iter().map(|text| format!("\"{text}\"")).collect::<Vec<_>>().join(" or "))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Token;
    use crate::document::Markdown;

    /// At first sight, and in the whole live text.
    fn verdicts(token: &str, text: &str) -> (bool, bool) {
        let (token, markdown) = (Token::new(&[token.to_owned()]).unwrap(), Markdown::of_text(text).unwrap());
        let is_seen = token.is_at_first_sight(&markdown, &markdown.span);
        (is_seen, token.is_in(markdown.live(), &markdown.live().span_of(&markdown.span)))
    }

    #[test]
    fn a_first_sight_knows_what_lies_beyond_its_lines() {
        let filler = "Some more words.\n".repeat(20);
        assert_eq!(verdicts("blocking", &format!("{filler}It is **blocking**.\n{filler}")), (true, true));
        assert_eq!(verdicts("blocking", &format!("<!--\n{filler}It is blocking.\n{filler}-->")), (false, false));
        assert_eq!(verdicts("blocking", &format!("~~{filler}It is blocking.\n{filler}So.~~")), (false, false));
        assert_eq!(verdicts("blocking", &format!("It is non-<!--\n{filler}-->blocking.\n{filler}")), (false, false));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

        #[test]
        fn what_is_seen_at_first_sight_is_in_the_live_text(
            token in "can|5|a key",
            text in r"((a long line of other words\n){1,4}|can|5|a key| 000|'t|<!--|-->|~~|```|\*\*|&amp;|- |[-—é\u{301}x`\\ \n]){0,16}",
        ) {
            let (is_seen, is_there) = verdicts(&token, &text);
            prop_assert!(is_there || !is_seen);
        }
    }
}
