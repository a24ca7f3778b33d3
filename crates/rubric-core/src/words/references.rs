//! Finds bare references, such as `(see #813)` and `See ADR-12.`. They point to a story, and ask for nothing.

use super::lexer::{Kind, Lexeme};
use super::numbers;

/// The words that a bare reference may have. With any other it says more, and counts.
const POINTING: &str = "see cf also as and per from in the issue issues PR PRs task tasks ticket tickets incident incidents \
    ADR RFC January February March April May June July August September October November December";
const MARKS: &str = "# , ; : . - / ( )";

/// For each lexeme of a sentence, whether it is part of a bare reference.
pub(super) fn find(lexemes: &[Lexeme<'_>], is_code: &[bool]) -> Vec<bool> {
    let mut found = vec![false; lexemes.len()];
    if !lexemes.iter().any(|lexeme| lexeme.kind == Kind::Number) {
        return found;
    }
    let is_citation = numbers::read(lexemes).is_citation;
    let mut asides = Vec::new();
    let mut opening = None;
    for (index, lexeme) in lexemes.iter().enumerate() {
        match lexeme.text {
            "(" => opening = Some(index),
            ")" => asides.extend(opening.take().map(|opening| opening..index)),
            _ => {}
        }
    }
    asides.push(0..lexemes.len());
    // A last clause, as in "It is Major; see #813."
    let pointer = lexemes
        .windows(2)
        .rposition(|pair| matches!(pair, [mark, see] if mark.is_among(", ; -") && see.is_among("see cf")));
    asides.extend(pointer.map(|start| start..lexemes.len()));
    for aside in asides {
        if !is_code[aside.clone()].contains(&true) && is_bare(&lexemes[aside.clone()], &is_citation[aside.clone()]) {
            found[aside].fill(true);
        }
    }
    found
}

fn is_bare(lexemes: &[Lexeme<'_>], is_citation: &[bool]) -> bool {
    // `OPS-12` is a ticket after "see". Alone it could as well be `AES-256`.
    let says_see = lexemes.iter().any(|lexeme| lexeme.is_among("see cf"));
    for (index, lexeme) in lexemes.iter().enumerate() {
        let is_ticket_key = says_see && is_citation.get(index + 2) == Some(&true) && lexemes[index + 1].text == "-";
        if !(is_citation[index] || is_ticket_key || lexeme.is_among(MARKS) || lexeme.is_among(POINTING)) {
            return false;
        }
    }
    is_citation.contains(&true)
}
