//! Reads the facts and the sentences of one side of a section.

use super::{Bar, hash};
use crate::document::{PartKind, is_latin};
use crate::offsets::{self, Span, starting_in, without};
use crate::place::{Passage, without_number};
use crate::words::lexer::{self, Kind, Lexeme};
use crate::words::{Excerpt, Sentences, Stakes, Words, numbers, vocabulary};

const MAX_CHECK_WORDS: usize = 10;

/// A bar with the text that it was read from.
#[derive(Debug, Clone)]
pub(crate) struct Reading {
    pub(crate) bar: Bar,
    pub(crate) excerpt: Excerpt,
    /// Its lower-cased words, each between spaces.
    pub(super) spaced_words: String,
    pub(super) is_non_latin: bool,
}

impl Reading {
    /// `title` is its heading or quoted title, `aside` holds live spans to leave out, and `own_severities` a team's words.
    pub(crate) fn of(passage: &Passage, title: &str, aside: &[Span], own_severities: &[String]) -> Self {
        Self::below(None, passage, title, aside, own_severities)
    }

    /// The same, for text with no heading of its own that stands below a title, which is a span of the body. What that
    /// title demands counts as words, and gives no facts.
    pub(crate) fn below(
        title_above: Option<&Span>,
        passage: &Passage,
        title: &str,
        aside: &[Span],
        own_severities: &[String],
    ) -> Self {
        let live = passage.live();
        let heading = passage.part.as_ref().filter(|part| part.kind == PartKind::Heading);
        let heading = heading.map(|part| live.span_of(&part.title));
        let mut left_out = aside.to_vec();
        left_out.extend(heading.clone());
        let pointer_text = passage.document.pointer_text();
        let inside = passage.spans.iter().flat_map(|span| starting_in(pointer_text, span, |words| words.start));
        let pointing: Vec<_> = inside.map(|words| live.span_of(words)).collect();
        left_out.extend(pointing.iter().cloned());
        let mut checks = Vec::new();
        for part in passage
            .parts()
            .filter(|part| part.kind != PartKind::Item && !offsets::covers(pointer_text, part.span.start))
        {
            let title = live.span_of(&part.title);
            let name = without_number(&live.text[title.clone()]);
            if part.kind == PartKind::Heading {
                left_out.push(title.start..title.end - name.len());
            }
            checks.extend(check_label(name));
        }
        let kept = without(passage.live_spans(), left_out);
        let text = kept.iter().map(|span| &live.text[span.clone()]).collect::<Vec<_>>().join(" ");
        let lexemes = lexer::lex(&text);
        let spaced_words = spaced_words(&lexemes);
        let found = numbers::read(&lexemes);
        checks.extend((0..lexemes.len()).filter_map(|index| vocabulary::clause(&lexemes, index)));

        // A heading such as "Secrets (Critical)" may be the only place that says how grave a section is.
        let mut severities = vocabulary::severities(title, &lexer::lex(title), own_severities);
        let words = hash(&format!("{}{spaced_words}", severities.join(" ")));
        let heading = heading.or_else(|| title_above.map(|title| live.span_of(title)));
        let mut spans = Vec::from_iter(heading.map(|heading| demanding_part(passage, heading, own_severities)));
        spans.extend(kept.iter().cloned());
        let mut excerpt = Excerpt::closing_gaps(&passage.markdown, &spans, &pointing);
        if passage.title().is_none() && !severities.is_empty() {
            excerpt.add_sentence(&severities.join(" "));
        }
        severities.extend(vocabulary::severities(&text, &lexemes, own_severities));

        let outside_numbers = (0..lexemes.len()).filter(|&index| !found.is_part_of_number[index]);
        let bar = Bar {
            words,
            severities,
            force: outside_numbers.filter_map(|index| vocabulary::force(&lexemes, index)).map(str::to_owned).collect(),
            code: code_in(passage, &kept),
            checks,
            items: passage.live_spans().map(|span| starting_in(live.item_starts(), &span, |start| *start).len()).sum(),
            size: size(&lexemes, &found.is_citation),
            numbers: found.numbers,
        };
        Self { bar, excerpt, spaced_words, is_non_latin: is_non_latin(&lexemes) }
    }

    pub(crate) fn sentences(&self) -> &Sentences {
        &self.excerpt.sentences
    }

    /// Whether its text holds these words in a row, in any letter case.
    pub(super) fn mentions(&self, phrase: &str) -> bool {
        let words = spaced_words(&lexer::lex(phrase));
        words.len() > 1 && self.spaced_words.contains(&words)
    }
}

/// What a heading demands. A title is only a name, unless it states a rule or has a remark such as "(tests only)".
fn demanding_part(passage: &Passage, heading: Span, own_severities: &[String]) -> Span {
    let title = without_number(&passage.live().text[heading.clone()]);
    let (name, _) = title.split_once(['(', '[']).unwrap_or((title, ""));
    let words = Words::of(name, own_severities);
    let stakes = words.all_stakes();
    // As the first word, "Optional" or "Skip" is part of a name.
    let has_limit = words.all_keys().into_iter().skip(1).any(vocabulary::is_limit);
    // A bare number in a title is mostly an id, as in "Gate 2".
    let has_threshold = stakes.thresholds.iter().any(|number| numbers::split(number).1 != number);
    let states_rule = has_threshold || has_limit || Stakes { thresholds: Vec::new(), ..stakes } != Stakes::default();
    let start = heading.end - title.len();
    if states_rule { start..heading.end } else { start + name.len()..heading.end }
}

/// What a sub-heading or a bold opening is called among the checks.
fn check_label(title: &str) -> Option<String> {
    let name = title.split(" (").next().unwrap_or(title);
    let label = name.split(' ').take(MAX_CHECK_WORDS).collect::<Vec<_>>().join(" ");
    let label = label.trim_end_matches(['.', ':']);
    if label.is_empty() { None } else { Some(label.to_owned()) }
}

/// The inline code in these live spans, sorted, each once.
fn code_in(passage: &Passage, spans: &[Span]) -> Vec<String> {
    let live = passage.live();
    let inside = spans.iter().flat_map(|span| starting_in(live.code(), span, |code| code.start));
    let mut code: Vec<_> = inside.map(|span| live.text[span.clone()].to_owned()).collect();
    code.sort();
    code.dedup();
    code
}

fn is_non_latin(lexemes: &[Lexeme<'_>]) -> bool {
    let words = lexemes.iter().filter(|lexeme| lexeme.kind == Kind::Word);
    let in_other_scripts = words.clone().filter(|word| !word.text.starts_with(is_latin)).count();
    in_other_scripts * 2 > words.count()
}

fn spaced_words(lexemes: &[Lexeme<'_>]) -> String {
    let mut words = String::from(" ");
    for lexeme in lexemes.iter().filter(|lexeme| lexeme.kind != Kind::Mark || lexeme.text == "%") {
        words.push_str(lexeme.text);
        words.push(' ');
    }
    words.to_lowercase()
}

/// The number of words, without the parentheses that cite something.
fn size(lexemes: &[Lexeme<'_>], is_citation: &[bool]) -> usize {
    struct Parenthesis {
        count_before: usize,
        cites: bool,
    }
    let mut count = 0;
    let mut open: Vec<Parenthesis> = Vec::new();
    for (index, lexeme) in lexemes.iter().enumerate() {
        if is_citation[index] {
            if let Some(parenthesis) = open.last_mut() {
                parenthesis.cites = true;
            }
            continue;
        }
        let ends_contraction = !lexeme.follows_space && index > 0 && lexemes[index - 1].text == "'";
        match (lexeme.kind, lexeme.text) {
            (Kind::Word | Kind::Number, _) if !ends_contraction => count += 1,
            (_, "(") => open.push(Parenthesis { count_before: count, cites: false }),
            (_, ")") => {
                if let Some(Parenthesis { count_before, cites: true }) = open.pop() {
                    count = count_before;
                }
            }
            _ => {}
        }
    }
    count
}
