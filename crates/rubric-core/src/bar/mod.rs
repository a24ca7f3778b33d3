//! The bar of a section: the facts of its live text that decide a verdict.

mod agreement;
mod change;
mod lexer;
mod numbers;
mod verdict;
mod vocabulary;

pub(crate) use change::Change;
use lexer::{Kind, Lexeme};
use serde::Deserialize;
pub(crate) use verdict::{Rules, Verdict, first_disagreement, judge};

use crate::document::{PartKind, is_latin};
use crate::offsets::{Span, starting_in};
use crate::place::{Passage, without_number};

const MAX_CHECK_WORDS: usize = 10;

/// What a section demands. Wrapping, emphasis and typography have no part in it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Bar {
    /// While this hash of the wording stands, no fact is compared.
    pub(crate) words: String,
    /// Words such as `Major` and `FAIL`, in order.
    #[serde(default)]
    pub severities: Vec<String>,
    /// Numbers with comparator and unit, such as `>=3` and `15-30 min`, in order.
    #[serde(default)]
    pub numbers: Vec<String>,
    /// Words such as `must`, `not` and `every`, in order.
    #[serde(default)]
    pub force: Vec<String>,
    /// The inline code spans, sorted.
    #[serde(default)]
    pub code: Vec<String>,
    /// The labels of its sub-checks: headings, bold openings, and letters like `(d)`.
    #[serde(default)]
    pub checks: Vec<String>,
    /// List items and table rows.
    #[serde(default)]
    pub items: usize,
    /// Words, without parentheses that cite an incident.
    #[serde(default)]
    pub size: usize,
}

/// A bar with the text that it was read from.
#[derive(Debug, Clone)]
pub(crate) struct Reading {
    pub(crate) bar: Bar,
    /// Its lower-cased words, each between spaces.
    words: String,
    is_non_latin: bool,
}

impl Bar {
    /// The bar of a passage. Of its own heading, only the severities count.
    pub fn of(passage: &Passage) -> Self {
        Reading::of(passage, passage.title().unwrap_or_default(), &[], &[]).bar
    }
}

impl Reading {
    /// `title` is its heading or quoted title, `aside` holds live spans to leave out, and `own_severities` a team's words.
    pub(crate) fn of(passage: &Passage, title: &str, aside: &[Span], own_severities: &[String]) -> Self {
        let live = passage.live();
        let mut aside = aside.to_vec();
        aside.extend(
            passage.part.iter().filter(|part| part.kind == PartKind::Heading).map(|part| live.span_of(&part.title)),
        );
        let mut checks = Vec::new();
        for part in passage.parts().filter(|part| part.kind != PartKind::Item) {
            let title = live.span_of(&part.title);
            let name = without_number(&live.text[title.clone()]);
            if part.kind == PartKind::Heading {
                aside.push(title.start..title.end - name.len());
            }
            let name: Vec<_> = name.split(" (").next().unwrap_or(name).split(' ').take(MAX_CHECK_WORDS).collect();
            checks.extend(Some(name.join(" ").trim_end_matches(['.', ':']).to_owned()).filter(|name| !name.is_empty()));
        }
        let kept = without(passage.live_spans(), aside);
        let text = kept.iter().map(|span| &live.text[span.clone()]).collect::<Vec<_>>().join(" ");
        let code = kept.iter().flat_map(|span| starting_in(&live.code, span, |code| code.start));
        let mut code: Vec<_> = code.map(|span| live.text[span.clone()].to_owned()).collect();
        code.sort();
        code.dedup();
        let items = passage.live_spans().map(|span| starting_in(&live.item_starts, &span, |start| *start).len()).sum();
        let mut reading = Self::of_text(&text, own_severities);
        checks.append(&mut reading.bar.checks);
        reading.bar = Bar { code, checks, items, ..reading.bar };
        // A heading such as "Secrets (Critical)" may be the only place that says how grave a section is.
        let in_title = vocabulary::severities(title, &lexer::lex(title), own_severities);
        if !in_title.is_empty() {
            reading.bar.words = hash(&format!("{}{}", in_title.join(" "), reading.words));
            reading.bar.severities.splice(0..0, in_title);
        }
        reading
    }

    fn of_text(text: &str, own_severities: &[String]) -> Self {
        let lexemes = lexer::lex(text);
        let found = numbers::read(&lexemes);
        let free = || lexemes.iter().enumerate().filter(|(index, _)| !found.is_part_of_number[*index]);
        let words = spaced_words(&lexemes);
        let all_words = || lexemes.iter().filter(|lexeme| lexeme.kind == Kind::Word);
        let bar = Bar {
            words: hash(&words),
            severities: vocabulary::severities(text, &lexemes, own_severities),
            force: free().filter_map(|(index, _)| vocabulary::force(&lexemes, index)).map(str::to_owned).collect(),
            checks: (0..lexemes.len()).filter_map(|index| vocabulary::clause(&lexemes, index)).collect(),
            size: size(&lexemes, &found.is_citation),
            numbers: found.numbers,
            ..Bar::default()
        };
        let is_non_latin =
            all_words().filter(|word| !word.text.starts_with(is_latin)).count() * 2 > all_words().count();
        Self { bar, words, is_non_latin }
    }

    /// Whether its text holds these words in a row, in any letter case.
    fn mentions(&self, phrase: &str) -> bool {
        let words = spaced_words(&lexer::lex(phrase));
        words.len() > 1 && self.words.contains(&words)
    }
}

/// The lower-cased words of a text, for comparing titles.
pub(crate) fn words_of(text: &str) -> Vec<String> {
    let words = lexer::lex(text).into_iter().filter(|lexeme| matches!(lexeme.kind, Kind::Word | Kind::Number));
    words.map(|word| word.text.to_lowercase()).collect()
}

pub(crate) fn hash(text: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
}

fn spaced_words(lexemes: &[Lexeme<'_>]) -> String {
    let mut words = String::from(" ");
    for lexeme in lexemes.iter().filter(|lexeme| lexeme.kind != Kind::Mark || lexeme.text == "%") {
        words.push_str(lexeme.text);
        words.push(' ');
    }
    words.to_lowercase()
}

fn size(lexemes: &[Lexeme<'_>], is_citation: &[bool]) -> usize {
    let mut count = 0;
    // For each open parenthesis: the count before it, and whether it cites something.
    let mut open: Vec<(usize, bool)> = Vec::new();
    for (index, lexeme) in lexemes.iter().enumerate() {
        let ends_contraction = !lexeme.follows_space && index > 0 && lexemes[index - 1].text == "'";
        match (lexeme.kind, lexeme.text) {
            _ if is_citation[index] => open.last_mut().into_iter().for_each(|parenthesis| parenthesis.1 = true),
            (Kind::Word | Kind::Number, _) => count += usize::from(!ends_contraction),
            (_, "(") => open.push((count, false)),
            (_, ")") => count = open.pop().filter(|(_, cites)| *cites).map_or(count, |(before, _)| before),
            _ => {}
        }
    }
    count
}

/// The spans with the holes cut out of them.
fn without(spans: impl Iterator<Item = Span>, mut holes: Vec<Span>) -> Vec<Span> {
    holes.sort_by_key(|hole| hole.start);
    let mut kept = Vec::new();
    for span in spans {
        let mut start = span.start;
        for hole in starting_in(&holes, &span, |hole| hole.start) {
            kept.push(start..hole.start.max(start));
            start = hole.end.clamp(start, span.end);
        }
        kept.push(start..span.end);
    }
    kept
}

/// Whether a severity is a team's own word.
pub(crate) fn is_own_severity(word: &str) -> bool {
    vocabulary::weight(word).is_none()
}
