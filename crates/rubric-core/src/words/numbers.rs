//! Tells thresholds from ids, dates and citations, and spells each one way: `>=3`, `15-30 min`, `65%`.

use super::lexer::{Kind, Lexeme};
use super::vocabulary::clause;
use crate::document::is_unspaced;

const SPELT: [&str; 13] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
const TENS: [&str; 4] = ["twenty", "thirty", "forty", "fifty"];
const CITING: &str = "task tasks issue issues PR PRs incident incidents ticket";
const NUMBERING: &str = "step steps § section sections item rule phase part lens chapter figure table appendix";
const MONTHS: &str = "January February March April May June July August September October November December";
const ROUGHLY: &str = "~ ≈ $ about roughly around approximately";
const GREATER: &str = "more greater longer larger bigger higher";
const SMALLER: &str = "less fewer shorter smaller lower";
/// The first spelling is the recorded one.
const UNITS: [&str; 22] = [
    "% percent",
    "ms millisecond milliseconds",
    "s sec secs second seconds",
    "min mins minute minutes",
    "h hr hrs hour hours",
    "days day",
    "weeks week",
    "months month",
    "bytes byte",
    "KB",
    "MB",
    "GB",
    "TB",
    "KiB",
    "MiB",
    "GiB",
    "TiB",
    "x × times",
    "k",
    "M",
    "B",
    "th st nd rd",
];

pub(crate) struct Found {
    pub(crate) numbers: Vec<String>,
    /// For each number, the index of the lexeme after it.
    pub(crate) ends: Vec<usize>,
    /// For each lexeme: `least` in `at least 3` is no force word.
    pub(crate) is_part_of_number: Vec<bool>,
    /// For each lexeme: it is an incident number, a date or a year.
    pub(crate) is_citation: Vec<bool>,
}

pub(crate) fn read(lexemes: &[Lexeme<'_>]) -> Found {
    let flags = vec![false; lexemes.len()];
    let mut found =
        Found { numbers: Vec::new(), ends: Vec::new(), is_part_of_number: flags.clone(), is_citation: flags };
    let mut index = 0;
    while index < lexemes.len() {
        let (before, from) = lexemes.split_at(index);
        let Some(number) = value(from[0]).map(|value| Number::at(value, before, from)) else {
            index += 1;
            continue;
        };
        let length = if let Some(length) = citation_length(&number, before, from) {
            found.is_citation[index..index + length].fill(true);
            length
        } else if let Some(length) = id_length(&number, lexemes, index) {
            length
        } else {
            found.is_part_of_number[index - number.lead..index + number.length].fill(true);
            let gap = if matches!(number.unit, "" | "%") { "" } else { " " };
            let sign = if is_negative(before, from[0]) { "-" } else { "" };
            found.numbers.push(format!("{}{sign}{}{gap}{}", number.comparator, number.value, number.unit));
            found.ends.push(index + number.length);
            number.length
        };
        index += length;
    }
    found
}

struct Number<'a> {
    comparator: &'a str,
    value: String,
    unit: &'static str,
    /// How many lexemes before it spell the comparator.
    lead: usize,
    /// How many lexemes it takes from its first digit on.
    length: usize,
}

impl<'a> Number<'a> {
    fn at(mut value: String, before: &[Lexeme<'a>], from: &[Lexeme<'a>]) -> Self {
        let (mut comparator, lead) = comparator_before(before);
        let mut length = 1;
        if let [_, joint, end, ..] = from
            && joint.is_among("- to")
            && let Some(end) = self::value(*end).filter(|_| end.kind == from[0].kind)
        {
            (value, length) = (format!("{value}-{end}"), 3);
        }
        let hyphen = usize::from(from.get(length).is_some_and(|next| next.text == "-" && !next.follows_space));
        let unit = from.get(length + hyphen).and_then(unit).unwrap_or_default();
        if !unit.is_empty() {
            length += hyphen + 1;
        }
        match &from[length..] {
            [plus, ..] if plus.text == "+" && !plus.follows_space => (comparator, length) = (">=", length + 1),
            [or, more, ..] if or.text == "or" && more.is_among(GREATER) => (comparator, length) = (">=", length + 2),
            [or, less, ..] if or.text == "or" && less.is_among(SMALLER) => (comparator, length) = ("<=", length + 2),
            rest => comparator = japanese_comparator(rest).unwrap_or(comparator),
        }
        Self { comparator, value, unit, lead, length }
    }

    fn is_bare(&self) -> bool {
        self.comparator.is_empty() && self.unit.is_empty()
    }
}

/// A minus touches its number, and no word before it.
fn is_negative(before: &[Lexeme<'_>], first: Lexeme<'_>) -> bool {
    let [earlier @ .., minus] = before else { return false };
    let stands_apart =
        minus.follows_space || earlier.last().is_some_and(|sign| sign.kind == Kind::Comparator || sign.is_among("( ="));
    minus.text == "-" && stands_apart && first.kind == Kind::Number && !first.follows_space
}

/// The digits of a number, however it is spelt.
pub(crate) fn value(lexeme: Lexeme<'_>) -> Option<String> {
    let position = |words: &[&str]| words.iter().position(|word| word.eq_ignore_ascii_case(lexeme.text));
    match lexeme.kind {
        Kind::Number => Some(lexeme.text.replace([',', '_'], "")),
        Kind::Word => {
            position(&SPELT).or_else(|| position(&TENS).map(|tens| 20 + 10 * tens)).map(|value| value.to_string())
        }
        _ => None,
    }
}

/// It follows the number and a short counter word, as in `50行以上`.
fn japanese_comparator(after: &[Lexeme<'_>]) -> Option<&'static str> {
    const MAX_COUNTER_CHARACTERS: usize = 4;
    let mut near =
        after.windows(2).take(MAX_COUNTER_CHARACTERS + 1).take_while(|both| both[0].text.starts_with(is_unspaced));
    near.find_map(|both| match (both[0].text, both[1].text) {
        ("以", "上") => Some(">="),
        ("以", "下" | "内") => Some("<="),
        ("未", "満") => Some("<"),
        _ => None,
    })
}

pub(crate) fn unit(lexeme: &Lexeme<'_>) -> Option<&'static str> {
    let spellings = UNITS.iter().find(|spellings| lexeme.is_among(spellings))?;
    let unit = spellings.split(' ').next()?;
    (!lexeme.follows_space || !matches!(unit, "k" | "M" | "B" | "th")).then_some(unit)
}

fn comparator_before<'a>(before: &[Lexeme<'a>]) -> (&'a str, usize) {
    let rough = before.iter().rev().take(2).take_while(|lexeme| lexeme.is_among(ROUGHLY)).count();
    let (comparator, length) = match &before[..before.len() - rough] {
        // The `>` of a tag such as `<N>` compares nothing.
        [.., open, _, close] if open.text == "<" && close.text == ">" && !close.follows_space => ("", 0),
        [.., sign] if sign.kind == Kind::Comparator => (sign.text, 1),
        [.., no, more, than] if no.is_among("no") && than.is_among("than") && more.is_among(GREATER) => ("<=", 3),
        [.., no, less, than] if no.is_among("no") && than.is_among("than") && less.is_among(SMALLER) => (">=", 3),
        [.., more, than] if than.is_among("than") && more.is_among(GREATER) => (">", 2),
        [.., less, than] if than.is_among("than") && less.is_among(SMALLER) => ("<", 2),
        [.., at, least] if at.is_among("at") && least.is_among("least") => (">=", 2),
        [.., at, most] if at.is_among("at") && most.is_among("most") || at.is_among("up") && most.is_among("to") => {
            ("<=", 2)
        }
        [.., word] if word.is_among("over above beyond past exceed exceeds exceeding") => (">", 1),
        [.., word] if word.is_among("under below") => ("<", 1),
        [.., word] if word.is_among("within") => ("<=", 1),
        _ => ("", 0),
    };
    (comparator, if length == 0 { 0 } else { length + rough })
}

/// The lexemes of `#813`, `ADR-037`, `task 12`, a date or a year.
fn citation_length(number: &Number<'_>, before: &[Lexeme<'_>], from: &[Lexeme<'_>]) -> Option<usize> {
    let first = from.first().filter(|first| first.kind == Kind::Number)?;
    let year = first.text.parse::<u32>().ok().filter(|year| (1900..2100).contains(year));
    if let (Some(_), [_, dash, month, second_dash, day, ..]) = (year, from)
        && dash.is_among("- /")
        && second_dash.text == dash.text
        && [month, day].iter().all(|part| part.kind == Kind::Number)
    {
        return Some(5);
    }
    let is_month = |word: &Lexeme<'_>| MONTHS.split(' ').any(|month| month == word.text);
    let counts_something =
        from.get(1).is_some_and(|next| next.kind == Kind::Word && next.text.len() > 3 && next.text.ends_with('s'));
    let is_key = |key: &Lexeme<'_>| key.text.len() > 1 && key.text.bytes().all(|byte| byte.is_ascii_uppercase());
    let cites = match before {
        [.., hash] if hash.text == "#" && !first.follows_space => return Some(1),
        [.., key, dash] if is_key(key) && dash.text == "-" && !dash.follows_space && !first.follows_space => true,
        [.., word] if word.is_among(CITING) || is_month(word) => true,
        [.., word] if year.is_some() && word.is_among("in since") => !counts_something,
        _ => {
            year.is_some_and(|year| (2010..2040).contains(&year)) && !counts_something
                || from.get(1).is_some_and(is_month)
        }
    };
    (cites && number.is_bare()).then_some(number.length)
}

/// The lexemes of a section id or a run of them, a list ordinal, part of a name, or `one` as a pronoun.
fn id_length(number: &Number<'_>, lexemes: &[Lexeme<'_>], index: usize) -> Option<usize> {
    let (before, first, next) = (lexemes[..index].last(), lexemes[index], lexemes.get(index + number.length));
    if first.kind == Kind::Word {
        let is_pronoun = before.is_some_and(|word| word.is_among("the this that which no each any a an"))
            || next.is_none_or(|word| {
                word.kind != Kind::Word || word.is_among("is was that which of can may must has with")
            });
        return (number.value == "1" && number.is_bare() && is_pronoun).then_some(1);
    }
    let is_glued = |lexeme: &Lexeme<'_>| !lexeme.follows_space && lexeme.kind == Kind::Word && lexeme.text.is_ascii();
    if before.is_some_and(|word| word.is_among(NUMBERING)) && number.unit.is_empty() {
        let is_run = before.is_some_and(|word| word.text.ends_with(['s', 'S']));
        let is_joint = |joint: &Lexeme<'_>| joint.text == "/" || is_run && joint.is_among(", - and or +");
        let mut end = index + number.length;
        loop {
            let joints = lexemes[end..].iter().take(2).take_while(|joint| is_joint(joint)).count();
            match lexemes.get(end + joints) {
                Some(id) if joints > 0 && id.kind == Kind::Number => end += joints + 1,
                _ => return Some(end - index),
            }
        }
    }
    let in_name = number.unit.is_empty() && next.is_some_and(is_glued)
        || !first.follows_space && before.is_some_and(|mark| mark.text == "_");
    (in_name || index > 0 && clause(lexemes, index - 1).is_some()).then_some(1)
}

/// A recorded number's comparator, value and unit.
pub(crate) fn split(number: &str) -> (&str, &str, &str) {
    let (comparator, rest) = number.split_at(number.find(|c: char| c.is_ascii_digit() || c == '-').unwrap_or(0));
    let (value, unit) = rest.split_at(rest.find([' ', '%']).unwrap_or(rest.len()));
    (comparator, value, unit)
}

/// A number as a version 1 lock has it, which kept no minus.
pub(crate) fn without_sign(number: &str) -> String {
    let (comparator, value, unit) = split(number);
    format!("{comparator}{}{unit}", value.trim_start_matches('-'))
}

/// Whether two recorded numbers can be the same threshold: `500` restates `>500`, but `<500` does not.
pub(crate) fn are_compatible(first: &str, second: &str) -> bool {
    let (first, second) = (split(first), split(second));
    let fit = |a: &str, b: &str| a == b || a.is_empty() || b.is_empty();
    first.1 == second.1 && fit(first.0, second.0) && fit(first.2, second.2)
}
