//! Looks for what became of a missing token.

use super::occurrences;
use crate::finding::Location;
use crate::offsets::Span;
use crate::place::{Passage, Token, address_of};

/// How much of a place is searched for a near miss, and for how long a token.
const MAX_SEARCHED_WORDS: usize = 20_000;
const MAX_TOKEN_BYTES: usize = 200;
const MIN_LIKENESS: f64 = 0.75;

/// A clause for the message, and where the trace is.
pub(super) fn clue(token: &Token, passage: &Passage) -> (String, Option<Location>) {
    if let Some(offset) = in_dead_text(token, passage) {
        return (
            ", which is only in a comment or struck text".to_owned(),
            Some(passage.document.locate(offset..offset)),
        );
    }
    if let Some(span) = near_miss(token, passage) {
        return (format!(", but has \"{}\"", &passage.live().text[span.clone()]), Some(passage.locate_live(&span)));
    }
    let file = passage.whole_file();
    let Some(span) = occurrences(token, &file).into_iter().next() else { return (String::new(), None) };
    let moved_to = address_of(&file, file.source_of(&span).start);
    (format!(", which is only elsewhere in the file, in `{}`", moved_to.address()), Some(file.locate_live(&span)))
}

pub(super) fn in_dead_text(token: &Token, passage: &Passage) -> Option<usize> {
    let hull = passage.hull();
    let holds_token = |dead: &&Span| {
        let text = crate::document::fold_plainly(&passage.body()[(*dead).clone()].replace('*', "")).to_lowercase();
        token.spellings.iter().any(|spelling| text.contains(&spelling.to_lowercase()))
    };
    passage.markdown.dead.iter().filter(|dead| hull.contains(&dead.start)).find(holds_token).map(|dead| dead.start)
}

/// The run of words that is spelt most like the token, or holds it inside a longer word.
fn near_miss(token: &Token, passage: &Passage) -> Option<Span> {
    let text = &passage.live().text;
    let words = passage.live_spans().flat_map(|span| {
        text[span.clone()].split(' ').scan(span.start, |start, word| {
            let whole = *start..*start + word.len();
            *start = whole.end + 1;
            Some(whole)
        })
    });
    let words: Vec<_> = words.take(MAX_SEARCHED_WORDS).collect();
    let mut best: Option<(f64, Span)> = None;
    for wanted in token
        .spellings
        .iter()
        .filter(|spelling| spelling.len() <= MAX_TOKEN_BYTES)
        .map(|spelling| spelling.to_lowercase())
    {
        let is_edge = |c: char| c.is_ascii_punctuation() && !wanted.starts_with(c) && !wanted.ends_with(c);
        for run in words.windows(wanted.split(' ').count()) {
            let whole = run[0].start..run[run.len() - 1].end;
            let start = whole.end - text[whole.clone()].trim_start_matches(is_edge).len();
            let span = start..start + text[whole].trim_matches(is_edge).len();
            if span.len() > 2 * wanted.len() + 8 || 4 * span.len() < 3 * wanted.len() {
                continue;
            }
            let found = text[span.clone()].to_lowercase();
            let likeness = match found.contains(&wanted) {
                true => 0.95,
                false if span.len().abs_diff(wanted.len()) * 4 > wanted.len() => continue,
                false => strsim::normalized_levenshtein(&found, &wanted),
            };
            if likeness >= MIN_LIKENESS && best.as_ref().is_none_or(|(best, _)| likeness > *best) {
                best = Some((likeness, span));
            }
        }
    }
    best.map(|(_, span)| span)
}
