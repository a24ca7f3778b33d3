//! The words that carry a bar. A lock's `version` covers these lists: changing one changes recorded facts.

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
const FORCE: &str = "must shall should may never always not no none neither nor only exactly unless except optional \
    required mandatory forbidden more less fewer least most minimum maximum all any every each both either without \
    before after above below if";
pub(crate) const NEGATIONS: [&str; 6] = ["never", "not", "no", "none", "neither", "without"];

/// The weight of the gravest severities.
pub(crate) const TOP_WEIGHT: u8 = 5;

/// Whether a folded word is `must` or `never`.
pub(crate) fn is_duty(key: &str) -> bool {
    matches!(key, "must" | "never")
}

/// Whether a folded word denies something.
pub(crate) fn is_negation(key: &str) -> bool {
    matches!(key, "not" | "no" | "never" | "none" | "nothing" | "neither" | "without")
}

/// Whether a folded word takes cases out of a rule, wherever in the sentence it stands.
pub(crate) fn is_limit(key: &str) -> bool {
    matches!(key, "only" | "unless" | "except" | "skip" | "ignore" | "optional")
}

/// How heavy a severity is. A team's own word has no weight.
pub fn weight(severity: &str) -> Option<u8> {
    CAPITALISED.iter().chain(&IN_CAPITALS).find(|(word, _)| *word == severity).map(|(_, weight)| *weight)
}

pub(crate) fn severities(text: &str, lexemes: &[Lexeme<'_>], own: &[String]) -> Vec<String> {
    severities_at(text, lexemes, own).into_iter().map(|(_, word)| word.to_owned()).collect()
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

/// The force word at an index, in its recorded spelling.
pub(crate) fn force<'a>(lexemes: &[Lexeme<'a>], index: usize) -> Option<&'a str> {
    let (lexeme, before, after) = (lexemes[index], &lexemes[..index], lexemes.get(index + 1));
    match (lexeme.kind, lexeme.text) {
        (Kind::Comparator, sign) => {
            (lexeme.follows_space && after.is_some_and(|next| next.follows_space)).then_some(sign)
        }
        (Kind::Word, "AND" | "OR") => Some(lexeme.text),
        (Kind::Word, "t" | "T") => {
            matches!(before, [.., stem, mark] if mark.text == "'" && stem.text.ends_with(['n', 'N'])).then_some("not")
        }
        (Kind::Word, "い" | "ん") => matches!(before, [.., Lexeme { text: "な" | "せ", .. }]).then_some("not"),
        (Kind::Word, _) if lexeme.is_among("cannot non") => Some("not"),
        (Kind::Word, _) if lexeme.is_among("mustn") => Some("must"),
        (Kind::Word, _) if lexeme.is_among("shouldn") => Some("should"),
        (Kind::Word, word) if word.len() <= 9 => {
            force_words().iter().copied().find(|force| force.eq_ignore_ascii_case(word))
        }
        _ => None,
    }
}

fn force_words() -> &'static [&'static str] {
    static WORDS: std::sync::LazyLock<Vec<&str>> = std::sync::LazyLock::new(|| FORCE.split(' ').collect());
    &WORDS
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
