//! The spellings that mean the same. A wrong entry here hides drift, so one that is in doubt stays out.

use super::fold::Word;
use super::lexer::Lexeme;

/// The first word is replaced by the second.
const SAME_WORDS: &[(&str, &str)] = &[
    ("every", "each"),
    ("shall", "must"),
    ("percent", "%"),
    ("versus", "vs"),
    ("approximately", "~"),
    ("roughly", "~"),
    ("first", "1st"),
    ("second", "2nd"),
    ("third", "3rd"),
    ("fourth", "4th"),
    ("fifth", "5th"),
    ("sixth", "6th"),
    ("seventh", "7th"),
    ("eighth", "8th"),
    ("ninth", "9th"),
    ("tenth", "10th"),
    ("amongst", "among"),
    ("whilst", "while"),
    ("towards", "toward"),
    ("grey", "gray"),
    ("spelt", "spelled"),
    ("learnt", "learned"),
    ("judgement", "judgment"),
    ("acknowledgement", "acknowledgment"),
    ("programme", "program"),
    ("sceptical", "skeptical"),
];

/// The first sign is replaced by the second.
const SAME_SIGNS: [(&str, &str); 4] = [("→", "->"), ("&", "and"), ("×", "x"), ("≈", "~")];

/// The British and the American end of a stem, and the endings that may follow it.
const BRITISH: [(&str, &str, &str); 11] = [
    ("ractis", "ractic", "e es ed ing"),
    ("is", "iz", "e es ed er ers ing able ation ations"),
    ("lys", "lyz", "e es ed er ers ing"),
    ("our", "or", " s ed ing al able ite"),
    ("tre", "ter", " s"),
    ("logue", "log", " s"),
    ("icence", "icense", " s"),
    ("fence", "fense", " s"),
    ("tefact", "tifact", " s"),
    ("ell", "el", "ed ing"),
    ("lfil", "lfill", " s ment"),
];
/// Before the ending. "fours" and "poured" are no British spellings of "fors" and "pored".
const MIN_BRITISH_LETTERS: usize = 5;

/// Words in a row, and the one word that they mean. Each is looked for at the end of what has been read.
const PHRASES: &[(&[&str], &str)] = &[
    (&["is", "required", "to"], "must"),
    (&["are", "required", "to"], "must"),
    (&["has", "to"], "must"),
    (&["have", "to"], "must"),
    (&["must", "not"], "never"),
    (&["must", "never"], "never"),
    (&["per", "cent"], "%"),
    (&["at", "least"], ">="),
    (&["at", "most"], "<="),
    (&["more", "than"], ">"),
    (&["greater", "than"], ">"),
    (&["less", "than"], "<"),
    (&["fewer", "than"], "<"),
    (&["no", ">"], "<="),
    (&["no", "<"], ">="),
    (&["for", "example"], "e.g."),
    (&["for", "instance"], "e.g."),
    (&["e", ".", "g"], "e.g."),
];

/// The folded spelling of an ordinary word.
pub(super) fn plain(word: &str) -> String {
    let word = word.to_lowercase();
    if let Some((_, same)) = SAME_WORDS.iter().find(|(spelling, _)| *spelling == word) {
        return (*same).to_owned();
    }
    american(&word).unwrap_or(word)
}

/// The folded spelling of a sign.
pub(super) fn sign(sign: &str) -> &str {
    SAME_SIGNS.iter().find(|(spelling, _)| *spelling == sign).map_or(sign, |(_, same)| same)
}

fn american(word: &str) -> Option<String> {
    if word.len() < MIN_BRITISH_LETTERS {
        return None;
    }
    for (british, american, endings) in BRITISH {
        let Some((stem, ending)) = word.rsplit_once(british) else { continue };
        if stem.len() + british.len() >= MIN_BRITISH_LETTERS && endings.split(' ').any(|known| known == ending) {
            return Some(format!("{stem}{american}{ending}"));
        }
    }
    None
}

/// The two words of a contraction that opens these lexemes, and how many lexemes it takes.
pub(super) fn contraction(lexemes: &[Lexeme<'_>]) -> Option<([String; 2], usize)> {
    if lexemes.first()?.is_among("cannot") {
        return Some((["can".to_owned(), "not".to_owned()], 1));
    }
    let [stem, mark, ending, ..] = lexemes else { return None };
    if mark.text != "'" || mark.follows_space || ending.follows_space {
        return None;
    }
    let stem = stem.text.to_lowercase();
    let (first, second) = match (stem.as_str(), ending.text.to_lowercase().as_str()) {
        ("can", "t") => ("can", "not"),
        ("won", "t") => ("will", "not"),
        ("shan", "t") => ("must", "not"),
        (stem, "t") => (stem.strip_suffix('n')?, "not"),
        (stem @ ("it" | "that" | "there" | "here" | "what" | "who"), "s") => (stem, "is"),
        (stem, "re") => (stem, "are"),
        (stem, "ll") => (stem, "will"),
        (stem, "ve") => (stem, "have"),
        ("i", "m") => ("i", "am"),
        _ => return None,
    };
    Some(([first.to_owned(), second.to_owned()], 3))
}

/// Makes one word of each phrase in a sentence that has a shorter spelling. `text` is that sentence.
pub(super) fn join_phrases(words: Vec<Word>, text: &str) -> Vec<Word> {
    let mut joined: Vec<Word> = Vec::with_capacity(words.len());
    for word in words {
        joined.push(word);
        while let Some((start, key)) = closing_phrase(&joined, text) {
            let end = joined.drain(start + 1..).next_back().map_or(0, |last| last.span.end);
            joined[start].key = key;
            joined[start].span.end = end;
        }
    }
    joined
}

/// The phrase that these words end with: the index of its first word, and its folded spelling.
fn closing_phrase(words: &[Word], text: &str) -> Option<(usize, String)> {
    if let [.., number, ending] = words
        && number.span.end == ending.span.start
        && ending.key == "th"
    {
        // Every ending of an ordinal is read as the unit `th`.
        return Some((words.len() - 2, text[number.span.start..ending.span.end].to_lowercase()));
    }
    for (phrase, meaning) in PHRASES {
        if let Some(start) = start_of(phrase, words, text) {
            return Some((start, (*meaning).to_owned()));
        }
    }
    // "Do not" means "never" only where it opens a clause: "tests that do not pass" gives no order.
    let start = start_of(&["do", "not"], words, text)?;
    let before = text[..words[start].span.start].trim_end();
    if start == 0 || before.ends_with([';', ':', '-', '(', '"']) { Some((start, "never".to_owned())) } else { None }
}

/// The index of the first word of a phrase, if the words end with it and no punctuation cuts it.
fn start_of(phrase: &[&str], words: &[Word], text: &str) -> Option<usize> {
    let start = words.len().checked_sub(phrase.len())?;
    if !words[start..].iter().zip(phrase).all(|(word, key)| word.key == *key && !word.is_code) {
        return None;
    }
    let whole = &text[words[start].span.start..words.last()?.span.end];
    if whole.contains([',', ';', ':', '(', ')', '-']) { None } else { Some(start) }
}
