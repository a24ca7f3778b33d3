//! Finds the words that do nothing but point to a followed part.
//!
//! They are left out of the bar, so that moving text and leaving a pointer is no drift. Only a few fixed forms are
//! left out: "Skip `a.md`" and "You must apply `a.md`" say something, and are judged.

use super::position::Position;
use crate::document::{BlockKind, list_marker};
use crate::offsets::{self, Span};
use crate::references::scan::link_text;
use crate::references::titles::words_in;
use crate::references::{Citation, Reference};

/// The words before a reference and after it, in any letter case and with any marks.
const FORMS: [(&str, &str); 10] = [
    ("", ""),
    ("See", ""),
    ("See", "for details"),
    ("For details, see", ""),
    ("Read", ""),
    ("Details:", ""),
    ("Full detail:", ""),
    ("Full details:", ""),
    ("Full procedure:", ""),
    ("詳細は", "を参照"),
];
/// Besides its title, these may name a part, or join two.
const CITING_WORDS: [&str; 3] = ["section", "item", "and"];

/// The span of the body, around a reference, that has one of the forms: its sentence, or else an aside in that.
/// `references` are all that point to followed files, and `titles` those of the parts that this one names.
pub(super) fn around(reference: &Reference, at: &Position, references: &[&Reference], titles: &[&str]) -> Option<Span> {
    let (body, live) = (&*at.markdown.body, at.markdown.live());
    let (block, kind) = at.block();
    if matches!(kind, BlockKind::Heading | BlockKind::Code) {
        return None;
    }
    let own = live.span_of(&(reference.span.start..end_of_citations(reference, body)));
    let sentence = live.sentence_around(&own);
    let names: Vec<_> = titles.iter().chain(&CITING_WORDS).flat_map(|title| words(title)).collect();
    let mut clauses = std::iter::once(sentence.clone()).chain(asides(&live.text, &sentence, &own));
    let clause = clauses.find(|clause| has_form(body, &live.source_of(clause, body), references, &names))?;
    if kind == BlockKind::Paragraph && clause == live.span_of(&block) {
        return Some(offsets::line_around(body, block.start).start..block.end);
    }
    Some(with_marks(body, live.source_of(&clause, body), &block))
}

/// Whether a clause is one of the [`FORMS`] around its references, and the `names` of their parts.
fn has_form(body: &str, clause: &Span, references: &[&Reference], names: &[String]) -> bool {
    let references = offsets::starting_in(references, clause, |reference| reference.span.start);
    let Some(first) = references.first() else { return false };
    let start = link_text(body, &first.span).unwrap_or(first.span.clone()).start.max(clause.start);
    let (before, rest) =
        (words(&body[clause.start..start]), words(&without_paths(body, start..clause.end, references)));
    let is_name = |words: &[String]| words.iter().all(|word| names.contains(word));
    FORMS.iter().any(|(lead, tail)| before == words(lead) && rest.strip_suffix(&words(tail)[..]).is_some_and(is_name))
}

fn words(text: &str) -> Vec<String> {
    words_in(text).into_iter().map(|word| word.text).collect()
}

/// Far enough to pass the full stop in `§ 4. Design`.
fn end_of_citations(reference: &Reference, body: &str) -> usize {
    let end = match reference.citations.last() {
        Some(Citation::Open(span)) => {
            let after_number = body[span.clone()].trim_start_matches(|c: char| c.is_ascii_digit());
            let is_numbered_title = after_number.len() < span.len() && after_number.starts_with(". ");
            if is_numbered_title {
                body.ceil_char_boundary(span.end - after_number.len() + 3).min(span.end)
            } else {
                span.start
            }
        }
        Some(citation) => citation.span().end,
        None => reference.span.end,
    };
    end.max(reference.span.end)
}

/// The brackets around the reference, and what follows a `;` or a dash before it. All are live spans.
fn asides(text: &str, sentence: &Span, reference: &Span) -> Vec<Span> {
    let mut clauses = Vec::new();
    let (Some(before), Some(after)) =
        (text.get(sentence.start..reference.start), text.get(reference.end..sentence.end))
    else {
        return clauses;
    };
    if let Some(opening) = before.rfind(" (")
        && let Some(closing) = after.find(')')
    {
        // A link has brackets of its own.
        let extra = usize::from(before.ends_with("](") && after[closing + 1..].starts_with(')'));
        clauses.push(sentence.start + opening + 1..reference.end + closing + 1 + extra);
    }
    if let Some(mark) = before.rfind("; ").max(before.rfind(" - ")) {
        clauses.push(sentence.start + mark..sentence.start + text[sentence.clone()].trim_end_matches('.').len());
    }
    clauses
}

/// A span with the emphasis marks and backticks at its ends, and the spaces before it.
fn with_marks(body: &str, span: Span, block: &Span) -> Span {
    let marker = list_marker(&body[block.clone()]).map_or(0, |marker| marker.len() + 1);
    let start = body[..span.start].trim_end_matches(['*', '_', '`']).trim_end_matches(' ').len();
    let end = body.len() - body[span.end..].trim_start_matches(['*', '_', '`']).len();
    start.max(block.start + marker).min(span.start)..end
}

fn without_paths(body: &str, span: Span, references: &[&Reference]) -> String {
    let mut rest = body[span].to_owned();
    for reference in references {
        let end = match reference.citations.first() {
            Some(Citation::Anchor(anchor)) => anchor.end,
            _ => reference.span.end,
        };
        rest = rest.replace(&body[reference.span.start..end], " ");
        // The text of a link often repeats the file's name.
        rest = rest.replace(reference.path.rsplit('/').next().unwrap_or_default(), " ");
    }
    rest
}
