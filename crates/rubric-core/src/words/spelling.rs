//! The spellings that mean the same. A wrong entry here hides drift, so one that is in doubt stays out.

use super::fold::Word;
use super::lexer::Lexeme;
use super::numbers;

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

/// The numbers that [`numbers::value`] does not read. It cannot learn them, since locks hold what it read.
const LATER_NUMBERS: [(&str, &str); 11] = [
    ("thirteen", "13"),
    ("fourteen", "14"),
    ("fifteen", "15"),
    ("sixteen", "16"),
    ("seventeen", "17"),
    ("eighteen", "18"),
    ("nineteen", "19"),
    ("sixty", "60"),
    ("seventy", "70"),
    ("eighty", "80"),
    ("ninety", "90"),
];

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

/// A slip in a shorter word too often makes another word, as "trial" makes "trail".
const MIN_TYPO_LETTERS: usize = 7;
/// Long words that are one slip away from another word.
const NO_TYPOS: &str = "compliant complaint casually causally casualty causality stripped stripping scrapped scrapping \
    filling planned planning hopping starred starring tapping pinning dessert barring \
    martial marital discreet discrete untying uniting preform perform preforms performs \
    perfect prefect carving craving dairies diaries";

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

/// The digits of a number word that only this module knows.
pub(super) fn later_number(word: &Lexeme<'_>) -> Option<&'static str> {
    LATER_NUMBERS.iter().find(|(spelling, _)| spelling.eq_ignore_ascii_case(word.text)).map(|(_, digits)| *digits)
}

/// The digits of a number, however it is spelt.
pub(super) fn number(lexeme: &Lexeme<'_>) -> Option<String> {
    numbers::value(*lexeme).or_else(|| later_number(lexeme).map(str::to_owned))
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

/// The folded spelling of a word that follows a number, if it is a unit. In `MB` and `Mb` the letter case counts.
pub(super) fn unit<'a>(word: &Lexeme<'a>) -> Option<&'a str> {
    let is_symbol = word.text.len() <= 3 && word.text.ends_with(['b', 'B', 'm', 'M']);
    if is_symbol { Some(word.text) } else { numbers::unit(word) }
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

/// Whether two long words differ only by two letters that changed places, or by one that was doubled.
pub(super) fn is_typo(first: &Word, second: &Word) -> bool {
    if !may_have_typo(first) || !may_have_typo(second) || first.key.len().max(second.key.len()) < MIN_TYPO_LETTERS {
        return false;
    }
    if is_listed(first) && is_listed(second) {
        return false;
    }
    let (short, long) = if first.key.len() <= second.key.len() { (first, second) } else { (second, first) };
    let shared = short.key.bytes().zip(long.key.bytes()).take_while(|(one, other)| one == other).count();
    let Some(last_shared) = long.key.as_bytes()[..shared].last() else { return false };
    match (&short.key.as_bytes()[shared..], &long.key.as_bytes()[shared..]) {
        (rest, [extra, long_rest @ ..]) if rest == long_rest => extra == last_shared && !is_listed(long),
        ([a, b, rest @ ..], [c, d, long_rest @ ..]) => a == d && b == c && rest == long_rest,
        _ => false,
    }
}

fn may_have_typo(word: &Word) -> bool {
    !word.is_code && word.key.bytes().all(|letter| letter.is_ascii_lowercase())
}

fn is_listed(word: &Word) -> bool {
    NO_TYPOS.split_whitespace().any(|listed| listed == word.key)
}
