//! Tells thresholds from ids, dates and citations, and spells each one way: `>=3`, `15-30 min`, `65%`.

use super::lexer::{Kind, Lexeme};
use super::vocabulary::clause;
use crate::document::is_unspaced;

#[rustfmt::skip]
const BELOW_TWENTY: [&str; 20] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const MAGNITUDES: &str = "hundred thousand million billion trillion dozen";
const CITING: &str = "task tasks issue issues PR PRs incident incidents ticket";
const NUMBERING: &str = "step steps § section sections item rule phase part lens chapter figure table appendix";
const MONTHS: &str = "January February March April May June July August September October November December";
const ROUGHLY: &str = "~ ≈ $ about roughly around approximately";
const GREATER: &str = "more greater longer larger bigger higher";
const SMALLER: &str = "less fewer shorter smaller lower";
/// The first spelling stands for the others.
const UNITS: [&str; 23] = [
    "% percent",
    "ms millisecond milliseconds",
    "s sec secs second seconds",
    "min mins minute minutes",
    "h hr hrs hour hours",
    "days day",
    "weeks week",
    "months month",
    "years year",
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
    pub(crate) thresholds: Vec<String>,
    /// For each lexeme: it is an incident number, a date or a year.
    pub(crate) is_citation: Vec<bool>,
}

pub(crate) fn read(lexemes: &[Lexeme<'_>]) -> Found {
    let mut found = Found { thresholds: Vec::new(), is_citation: vec![false; lexemes.len()] };
    let mut index = 0;
    while index < lexemes.len() {
        let (before, from) = lexemes.split_at(index);
        let Some(number) = value(from[0]).map(|value| Number::at(value, before, from)) else {
            found.thresholds.extend(number_in_a_word(from));
            index += 1;
            continue;
        };
        index += if let Some(length) = citation_length(&number, before, from) {
            found.is_citation[index..index + length].fill(true);
            length
        } else if let Some(length) = id_length(&number, lexemes, index) {
            length
        } else {
            let gap = if matches!(&*number.unit, "" | "%") { "" } else { " " };
            let sign = if is_negative(before, from[0]) { "-" } else { "" };
            found.thresholds.push(format!("{}{sign}{}{gap}{}", number.comparator, number.value, number.unit));
            number.length
        };
    }
    found
}

/// `twice`, `once` or `p99`, if the lexemes open with one.
fn number_in_a_word(lexemes: &[Lexeme<'_>]) -> Option<String> {
    let (word, next) = (lexemes.first()?, lexemes.get(1));
    // Before another word, "once" mostly means "when".
    let ends_count = || next.is_none_or(|next| next.kind == Kind::Mark || next.is_among("per more before and or"));
    let is_percentile = |digits: &str| digits.len() >= 2 && digits.parse::<f32>().is_ok();
    match word.text {
        _ if word.is_among("twice") => Some("2 x".to_owned()),
        _ if word.is_among("once") && ends_count() => Some("1 x".to_owned()),
        text => text.strip_prefix('p').is_some_and(is_percentile).then(|| text.to_owned()),
    }
}

struct Number<'a> {
    comparator: &'a str,
    value: String,
    unit: String,
    /// How many lexemes it takes from its first digit on.
    length: usize,
}

impl<'a> Number<'a> {
    fn at(mut value: String, before: &[Lexeme<'a>], from: &[Lexeme<'a>]) -> Self {
        let mut comparator = comparator_before(before);
        let mut length = 1;
        if let [_, joint, end, ..] = from
            && joint.is_among("- to")
            && let Some(end) = self::value(*end).filter(|_| end.kind == from[0].kind)
        {
            (value, length) = (format!("{value}-{end}"), 3);
        }
        let (unit, unit_length) = unit_after(&from[length..]);
        length += unit_length;
        match &from[length..] {
            [plus, ..] if plus.text == "+" && !plus.follows_space => (comparator, length) = (">=", length + 1),
            [or, more, ..] if or.text == "or" && more.is_among(GREATER) => (comparator, length) = (">=", length + 2),
            [or, less, ..] if or.text == "or" && less.is_among(SMALLER) => (comparator, length) = ("<=", length + 2),
            rest => comparator = japanese_comparator(rest).unwrap_or(comparator),
        }
        Self { comparator, value, unit, length }
    }

    fn is_bare(&self) -> bool {
        self.comparator.is_empty() && self.unit.is_empty()
    }
}

/// What a number counts, and how many lexemes say so: `MB`, `-hour`, `million`, `business days`, or the `h30m` of `1h30m`.
fn unit_after(after: &[Lexeme<'_>]) -> (String, usize) {
    let is_rest_of_duration = |word: &Lexeme<'_>| {
        word.text.strip_prefix(['d', 'h', 'm']).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    match after {
        [word, ..] if let Some(unit) = unit(word) => (unit.to_owned(), 1),
        [word, ..] if word.is_among(MAGNITUDES) || !word.follows_space && is_rest_of_duration(word) => {
            (word.text.to_lowercase(), 1)
        }
        [hyphen, word, ..]
            if hyphen.text == "-"
                && !hyphen.follows_space
                && let Some(unit) = unit(word) =>
        {
            (unit.to_owned(), 2)
        }
        [Lexeme { kind: Kind::Word, .. }, word, ..] if word.is_among("hours days weeks months years") => {
            (unit(word).unwrap_or_default().to_owned(), 2)
        }
        _ => (String::new(), 0),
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
    match lexeme.kind {
        Kind::Number => Some(lexeme.text.replace([',', '_'], "")),
        Kind::Word => spelt(lexeme.text).map(|value| value.to_string()),
        _ => None,
    }
}

/// The number that one English word is.
pub(crate) fn spelt(word: &str) -> Option<usize> {
    let position = |words: &[&str]| words.iter().position(|known| known.eq_ignore_ascii_case(word));
    position(&BELOW_TWENTY).or_else(|| position(&TENS).map(|tens| 20 + 10 * tens))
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

/// The one spelling of a unit. In `MB` and `Mb` the letter case counts.
pub(crate) fn unit<'a>(word: &Lexeme<'a>) -> Option<&'a str> {
    let unit = UNITS.iter().find(|spellings| word.is_among(spellings))?.split(' ').next()?;
    if word.follows_space && matches!(unit, "k" | "M" | "B" | "th") {
        return None;
    }
    Some(if unit.ends_with(['B', 'M']) { word.text } else { unit })
}

fn comparator_before<'a>(before: &[Lexeme<'a>]) -> &'a str {
    let rough = before.iter().rev().take(2).take_while(|lexeme| lexeme.is_among(ROUGHLY)).count();
    match &before[..before.len() - rough] {
        // The `>` of a tag such as `<N>` compares nothing.
        [.., open, _, close] if open.text == "<" && close.text == ">" && !close.follows_space => "",
        [.., sign] if sign.kind == Kind::Comparator => sign.text,
        [.., no, more, than] if no.is_among("no") && than.is_among("than") && more.is_among(GREATER) => "<=",
        [.., no, less, than] if no.is_among("no") && than.is_among("than") && less.is_among(SMALLER) => ">=",
        [.., more, than] if than.is_among("than") && more.is_among(GREATER) => ">",
        [.., less, than] if than.is_among("than") && less.is_among(SMALLER) => "<",
        [.., at, least] if at.is_among("at") && least.is_among("least") => ">=",
        [.., at, most] if at.is_among("at") && most.is_among("most") || at.is_among("up") && most.is_among("to") => {
            "<="
        }
        [.., word] if word.is_among("over above beyond past exceed exceeds exceeding") => ">",
        [.., word] if word.is_among("under below") => "<",
        [.., word] if word.is_among("within") => "<=",
        _ => "",
    }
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

/// The lexemes of a section id or a run of them, a list ordinal, part of a name, a path or a placeholder, or `one` as
/// a pronoun.
fn id_length(number: &Number<'_>, lexemes: &[Lexeme<'_>], index: usize) -> Option<usize> {
    let (before, first, next) = (lexemes[..index].last(), lexemes[index], lexemes.get(index + number.length));
    if is_in_path_or_placeholder(lexemes, index) {
        return Some(1);
    }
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

/// As in `out/2/a.md`, `round-2.md`, `gpt-5`, `<one folder>` and `{3 items}`.
fn is_in_path_or_placeholder(lexemes: &[Lexeme<'_>], index: usize) -> bool {
    /// How far the name or the brackets may reach, in lexemes.
    const REACH: usize = 12;
    let (before, from) = lexemes.split_at(index);
    let is_glued = |mark: &Lexeme<'_>, next: &Lexeme<'_>| !mark.follows_space && !next.follows_space;
    let follows_name = matches!(before, [.., word, mark] if word.kind == Kind::Word && mark.is_among("/ -") && is_glued(mark, &from[0]));
    let has_extension =
        matches!(from, [_, dot, word, ..] if dot.text == "." && word.kind == Kind::Word && is_glued(dot, word));
    let is_bracket = |lexeme: &&Lexeme<'_>| lexeme.is_among("< > { }");
    let opening = before.iter().rev().take(REACH).find(is_bracket).map(|mark| mark.text);
    let closing = from.iter().take(REACH).find(is_bracket).filter(|mark| !mark.follows_space).map(|mark| mark.text);
    from[0].kind == Kind::Number && (follows_name || has_extension)
        || matches!(opening.zip(closing), Some(("<", ">") | ("{", "}")))
}

/// A threshold's comparator, value and unit.
pub(crate) fn split(number: &str) -> (&str, &str, &str) {
    let (comparator, rest) = number.split_at(number.find(|c: char| c.is_ascii_digit() || c == '-').unwrap_or(0));
    let (value, unit) = rest.split_at(rest.find([' ', '%']).unwrap_or(rest.len()));
    (comparator, value, unit)
}

/// Whether two thresholds can be one: `500` restates `>500`, but `<500` does not.
pub(crate) fn are_compatible(first: &str, second: &str) -> bool {
    let (first, second) = (split(first), split(second));
    let fit = |a: &str, b: &str| a == b || a.is_empty() || b.is_empty();
    first.1 == second.1 && fit(first.0, second.0) && fit(first.2, second.2)
}
