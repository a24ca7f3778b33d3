//! What is at stake in a text: its severities, its thresholds, and each "must" and "never".

use std::collections::HashMap;

use super::delta::Delta;
use super::diff::Diff;
use super::fold::{Line, Words};
use super::lexer::{Kind, Lexeme};
use super::{numbers, spelling, vocabulary};

const MAGNITUDES: &str = "hundred thousand million billion trillion dozen";
/// Units that the number reader does not know, or that may stand one word off, as in "5 business days".
const LATE_UNITS: &str = "seconds minutes hours days weeks months years second minute hour day week month year";

/// The stakes of some sentences, each kind in order.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Stakes {
    pub(crate) severities: Vec<String>,
    /// Numbers with comparator and unit. References, dates and ids are none.
    pub(crate) thresholds: Vec<String>,
    /// `must` and `never`, however they are spelt, and `not` for each other negation in a sentence with a severity.
    pub(crate) duties: Vec<String>,
}

/// How the stakes moved.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Moves {
    pub severities: Delta,
    pub thresholds: Delta,
    pub duties: Delta,
}

impl Moves {
    /// The moved severities and thresholds in words, such as `Major -> Minor; >3 -> >30`.
    pub fn describe(&self) -> Option<String> {
        let parts: Vec<_> =
            [self.severities.describe(""), self.thresholds.describe("")].into_iter().flatten().collect();
        if parts.is_empty() { None } else { Some(parts.join("; ")) }
    }
}

impl Diff<'_> {
    /// How the stakes moved. A sentence that only went to another place moves none.
    pub fn moves(&self) -> Moves {
        if self.is_empty() {
            return Moves::default();
        }
        let old = self.old.stakes(sentences_beyond(&self.old, &self.new));
        let new = self.new.stakes(sentences_beyond(&self.new, &self.old));
        Moves {
            severities: Delta::between(&old.severities, &new.severities),
            thresholds: Delta::between(&old.thresholds, &new.thresholds),
            duties: Delta::between(&old.duties, &new.duties),
        }
    }
}

impl Words<'_> {
    pub(crate) fn all_stakes(&self) -> Stakes {
        self.stakes(0..self.sentences.len())
    }

    /// The stakes of these sentences.
    pub(crate) fn stakes(&self, sentences: impl IntoIterator<Item = usize>) -> Stakes {
        let mut stakes = Stakes::default();
        for sentence in sentences {
            let line = Line::read(self.sentence_text(sentence), self.own_severities);
            stakes.severities.extend(line.severities.iter().map(|(_, severity)| (*severity).to_owned()));
            stakes.thresholds.extend(thresholds(&line.lexemes));
            for key in self.sentence_keys(sentence) {
                if vocabulary::is_duty(key) {
                    stakes.duties.push(key.to_owned());
                } else if vocabulary::is_negation(key) && !line.severities.is_empty() {
                    stakes.duties.push("not".to_owned());
                }
            }
        }
        stakes
    }
}

/// The sentences of `these` that `those` has fewer of.
fn sentences_beyond(these: &Words<'_>, those: &Words<'_>) -> Vec<usize> {
    let mut unmatched: HashMap<Vec<&str>, usize> = HashMap::new();
    for sentence in 0..those.sentences.len() {
        *unmatched.entry(those.sentence_keys(sentence)).or_default() += 1;
    }
    let mut beyond = Vec::new();
    for sentence in 0..these.sentences.len() {
        match unmatched.get_mut(&these.sentence_keys(sentence)) {
            Some(count) if *count > 0 => *count -= 1,
            _ => beyond.push(sentence),
        }
    }
    beyond
}

/// The numbers of a sentence. It finds more than a [`Bar`](crate::Bar) holds, whose facts old locks have fixed.
fn thresholds(lexemes: &[Lexeme<'_>]) -> Vec<String> {
    let found = numbers::read(lexemes);
    let mut thresholds = Vec::new();
    for (mut number, end) in found.numbers.into_iter().zip(found.ends) {
        let last = &lexemes[end - 1];
        if last.kind == Kind::Word && last.text.ends_with(['b', 'm']) && number.ends_with(['B', 'M']) {
            // `Mb` is not `MB`.
            number.replace_range(number.len() - last.text.len().., last.text);
        }
        let has_unit = !numbers::split(&number).2.is_empty();
        match &lexemes[end..] {
            [word, ..] if word.is_among(MAGNITUDES) => number = format!("{number} {}", word.text.to_lowercase()),
            [unit, ..] | [Lexeme { kind: Kind::Word, .. }, unit, ..] if !has_unit && unit.is_among(LATE_UNITS) => {
                number = format!("{number} {}", numbers::unit(unit).unwrap_or(unit.text.trim_end_matches('s')));
            }
            _ => {}
        }
        thresholds.push((end, number));
    }
    for index in 0..lexemes.len() {
        thresholds.extend(number_in_a_word(&lexemes[index..]).map(|number| (index, number)));
    }
    thresholds.sort_by_key(|(position, _)| *position);
    thresholds.into_iter().map(|(_, number)| number).collect()
}

/// `twice`, `fifteen`, `p99` or `1h30m`, if the lexemes open with one.
fn number_in_a_word(lexemes: &[Lexeme<'_>]) -> Option<String> {
    match lexemes {
        [word, ..] if word.is_among("twice") => Some("2 x".to_owned()),
        // Before another word, "once" mostly means "when".
        [word, rest @ ..] if word.is_among("once") && rest.first().is_none_or(ends_a_count) => Some("1 x".to_owned()),
        [word, ..] if word.text.strip_prefix('p').is_some_and(is_percentile) => Some(word.text.to_owned()),
        [number, rest, ..] if number.kind == Kind::Number && !rest.follows_space && is_rest_of_duration(rest.text) => {
            Some(format!("{}{}", number.text, rest.text))
        }
        [word, ..] => spelling::later_number(word).map(str::to_owned),
        [] => None,
    }
}

fn ends_a_count(next: &Lexeme<'_>) -> bool {
    next.kind == Kind::Mark || next.is_among("per more before and or")
}

fn is_percentile(digits: &str) -> bool {
    digits.len() >= 2 && digits.parse::<f32>().is_ok()
}

fn is_rest_of_duration(text: &str) -> bool {
    text.strip_prefix(['d', 'h', 'm']).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}
