//! The ways to damage what a pin guards.

use super::same;
use super::text::PinnedText;
use crate::offsets::{Edit, Span};
use crate::place::{Passage, Token};

/// Stands where words were taken out.
const BLANK: &str = "∅";
/// No real count is this high.
const WRONG_NUMBER: &str = "987654";

/// One way to damage one section.
pub(super) struct Mutant {
    /// What is damaged, such as `"work-conserving"`.
    pub(super) subject: String,
    pub(super) damage: String,
    /// A span of the body that it touches.
    pub(super) at: Span,
    pub(super) edits: Vec<Edit>,
}

pub(super) fn of(text: PinnedText<'_>) -> Vec<Mutant> {
    let mut mutants = Vec::new();
    if !text.pin.count.contains(&0) {
        for token in &text.pin.tokens {
            for spans in by_section(text, &text.find(token)) {
                mutants.extend(of_token(text, token, spans));
            }
        }
    }
    if text.pin.ordered {
        mutants.extend(of_order(text));
    }
    for spans in by_section(text, &same::captures(text).unwrap_or_default()) {
        mutants.extend(of_value(text, spans));
    }
    mutants
}

/// `spans` are its occurrences in one section.
fn of_token(text: PinnedText<'_>, token: &Token, spans: &[Span]) -> Vec<Mutant> {
    // A mention without its `with` is not the rule that the pin guards.
    let is_rule = spans.iter().any(|span| text.lacking_companions(span).is_empty());
    let (true, Some(last)) = (is_rule, spans.last()) else { return Vec::new() };
    let passage = text.passage;
    let sources: Vec<_> = spans.iter().map(|span| text.source_of(span)).collect();
    let mut damages = vec![("deleted".to_owned(), blanked(passage, &sources))];
    // An exact pin reads comments too.
    if !text.pin.exact
        && let Some(edits) = sources.iter().map(|source| commented_out(passage, source)).collect()
    {
        damages.push(("commented out".to_owned(), edits));
    }
    let robbed = if text.pin.every { std::slice::from_ref(last) } else { spans };
    for companion in &text.pin.with {
        let found: Vec<_> = robbed.iter().flat_map(|span| text.companions(companion, span)).collect();
        damages.push((format!("left without {}", text.spelt(companion)), blanked(passage, &found)));
    }
    let (subject, at) = (text.spelt(token).to_string(), sources.first().cloned().unwrap_or_default());
    let mutant = |(damage, edits)| Mutant { subject: subject.clone(), damage, at: at.clone(), edits };
    damages.into_iter().map(mutant).collect()
}

/// Each token changes places with the one before it.
fn of_order(text: PinnedText<'_>) -> Vec<Mutant> {
    let mut mutants = Vec::new();
    for [earlier, later] in text.firsts().array_windows() {
        let (first_words, later_words) = (text.at(earlier), text.at(later));
        mutants.push(Mutant {
            subject: format!("\"{later_words}\""),
            damage: format!("moved before \"{first_words}\""),
            at: text.source_of(later),
            edits: vec![Edit::new(text.source_of(earlier), later_words), Edit::new(text.source_of(later), first_words)],
        });
    }
    mutants
}

/// `spans` are the values that `same` captures in one section.
fn of_value(text: PinnedText<'_>, spans: &[Span]) -> Vec<Mutant> {
    let Some(first) = spans.first() else { return Vec::new() };
    let (subject, at) = (format!("the value \"{}\"", text.at(first)), text.source_of(first));
    let sources: Vec<_> = spans.iter().map(|span| text.source_of(span)).collect();
    let mut damages = vec![("deleted".to_owned(), blanked(text.passage, &sources))];
    if text.pin.counts.is_some() {
        damages.push((
            "changed".to_owned(),
            sources.iter().map(|source| Edit::new(source.clone(), WRONG_NUMBER)).collect(),
        ));
    }
    let mutant = |(damage, edits)| Mutant { subject: subject.clone(), damage, at: at.clone(), edits };
    damages.into_iter().map(mutant).collect()
}

/// Only words are replaced, so that no mark is left without its partner.
fn blanked(passage: &Passage, sources: &[Span]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for source in sources {
        let marks: String = passage.body()[source.clone()].chars().filter(|c| "*`\n".contains(*c)).collect();
        edits.push(Edit::new(source.clone(), marks + BLANK));
    }
    edits
}

/// `None` where a comment would be mere text: in code, and in files that are not Markdown.
fn commented_out(passage: &Passage, source: &Span) -> Option<Edit> {
    let text = &passage.body()[source.clone()];
    if !passage.markdown.is_prose(source.start) || text.contains(['`', '*']) {
        return None;
    }
    Some(Edit::new(source.clone(), format!("{BLANK}<!-- {text} -->")))
}

fn by_section<'s>(text: PinnedText<'_>, spans: &'s [Span]) -> Vec<&'s [Span]> {
    let sections = spans.chunk_by(|one, other| {
        section_of(text.passage, &text.source_of(one)) == section_of(text.passage, &text.source_of(other))
    });
    sections.collect()
}

/// Where the nearest heading above a span of the body starts.
pub(super) fn section_of(passage: &Passage, source: &Span) -> Option<usize> {
    Some(passage.markdown.heading_around(source.start)?.span.start)
}
