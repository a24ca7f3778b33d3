//! The words that are terms. A list here only raises questions, so it need not be complete.

use super::lexer::{Kind, Lexeme};

/// Each with its weight: a change to a lighter word lowers the bar.
const CAPITALISED: [(&str, u8); 6] =
    [("Critical", 5), ("Blocker", 5), ("Blocking", 5), ("Major", 4), ("Minor", 2), ("Nit", 1)];
const IN_CAPITALS: [(&str, u8); 15] = [
    ("P0", 5),
    ("REJECT", 5),
    ("FAIL", 5),
    ("BLOCK", 5),
    ("P1", 4),
    ("HIGH", 4),
    ("REVISE", 4),
    ("P2", 3),
    ("MEDIUM", 3),
    ("CONCERNS", 3),
    ("WARN", 3),
    ("P3", 2),
    ("LOW", 2),
    ("PASS", 0),
    ("APPROVE", 0),
];
const ENDINGS: [&str; 6] = ["", "s", "es", "d", "ed", "ing"];

/// The term that folded words end with, if it is a duty, a negation or a limit.
pub(crate) fn duty<'a>(keys: &[&'a str]) -> Option<&'a str> {
    match keys {
        [.., key @ ("must" | "never" | "only" | "unless" | "except" | "skip" | "ignore" | "optional")] => Some(key),
        [.., "not" | "no" | "none" | "nothing" | "neither" | "without"] | [.., "な", "い"] | [.., "せ", "ん"] => {
            Some("not")
        }
        _ => None,
    }
}

/// How heavy a severity is. A team's own word has no weight.
pub fn weight(severity: &str) -> Option<u8> {
    CAPITALISED.iter().chain(&IN_CAPITALS).find(|(word, _)| *word == severity).map(|(_, weight)| *weight)
}

/// Each severity with its offset, in order.
pub(crate) fn severities_at<'a>(text: &str, lexemes: &[Lexeme<'_>], own: &'a [String]) -> Vec<(usize, &'a str)> {
    let words = lexemes.iter().filter(|lexeme| lexeme.text.starts_with(|c: char| c.is_ascii_uppercase()));
    let mut found: Vec<_> = words.filter_map(|word| Some((word.offset, built_in_severity(word.text)?))).collect();
    for word in own {
        let capitals = Some(word.to_uppercase()).filter(|capitals| capitals != word);
        for spelling in [word].into_iter().chain(&capitals) {
            let is_letter = |c: char| c.is_ascii_alphabetic();
            let stands_alone = |&(offset, _): &(usize, &str)| {
                let rest = &text[offset + spelling.len()..];
                let ending = &rest[..rest.find(|c| !is_letter(c)).unwrap_or(rest.len())];
                !text[..offset].ends_with(is_letter) && is_ending(ending)
            };
            found.extend(text.match_indices(spelling).filter(stands_alone).map(|(offset, _)| (offset, word.as_str())));
        }
    }
    found.sort_by_key(|(offset, _)| *offset);
    found.dedup_by_key(|(offset, _)| *offset);
    found
}

fn built_in_severity(word: &str) -> Option<&'static str> {
    let is_form_of = |stem: &str, in_capitals_only: bool| {
        word.split_at_checked(stem.len()).is_some_and(|(opening, ending)| {
            let in_capitals = opening.eq_ignore_ascii_case(stem) && !opening.contains(char::is_lowercase);
            (in_capitals || !in_capitals_only && opening == stem) && is_ending(ending)
        })
    };
    let capitalised = CAPITALISED.iter().find(|(stem, _)| is_form_of(stem, false));
    let found = capitalised.or_else(|| IN_CAPITALS.iter().find(|(stem, _)| is_form_of(stem, true)));
    found.map(|(stem, _)| *stem).or((word == "CONCERN").then_some("CONCERNS"))
}

fn is_ending(text: &str) -> bool {
    ENDINGS.iter().any(|ending| ending.eq_ignore_ascii_case(text))
}

/// The clause that opens at an index, such as `(d)`, `(iv)` or `(2)`. `file(s)` is none.
pub(crate) fn clause(lexemes: &[Lexeme<'_>], index: usize) -> Option<String> {
    let [open, label, close, ..] = lexemes.get(index..)? else { return None };
    if open.text != "(" || close.text != ")" {
        return None;
    }
    let is_call = !open.follows_space
        && lexemes[..index].last().is_some_and(|last| last.text.is_ascii() && last.kind == Kind::Word);
    let is_label =
        matches!(label.text.as_bytes(), [b'a'..=b'z' | b'1'..=b'9']) || label.is_among("ii iii iv vi vii viii ix");
    (is_label && !is_call).then(|| format!("({})", label.text))
}
