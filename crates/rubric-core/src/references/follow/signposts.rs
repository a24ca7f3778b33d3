//! Tells words that only point to a part from words that say something of their own.
//!
//! The first kind is left out of the bar, so that moving text and leaving a pointer is no drift. One unknown word
//! keeps a sentence in: "Skip `a.md`" and "A leak is Major, as in `a.md`" must be judged.

use super::spot::Spot;
use crate::document::{BlockKind, list_marker};
use crate::offsets::{self, Span};
use crate::references::parts::words_in;
use crate::references::{Citation, Reference};

/// No word here can make a rule weaker, or tie it to a condition.
const POINTING_WORDS: &str = "a about above act acting all also always an and any apply are at background be been before \
    below both by can carry cf check checklist checks complete consult contains content continue continued continues \
    criteria defined definition definitions described description detail detailed details do doc document documentation \
    documented doing entire example examples explained explanation file find first follow for found from full further \
    given gives guidance guide has have here holds how i in information instructions is it its kept lens listed lists live \
    lives load located look more moved must notes now of on open out part per please procedure procedures rationale read \
    recipe ref refer reference references remaining requirements rest rubric rule rules run running s section sections see \
    set severities spec specification specified start starting step steps text that the their them then there these they \
    this to under use verdict was were what which whole with worked you 参 照 詳 細 は を の に 手 順 こ と";

/// The span of the body, around a reference, whose words only point: its sentence, or else an aside in that.
/// `references` are all that point to followed files, and `titles` those of the parts that this one names.
pub(super) fn around(reference: &Reference, spot: &Spot, references: &[&Reference], titles: &[&str]) -> Option<Span> {
    let (body, live) = (&*spot.markdown.body, spot.markdown.live());
    let (block, kind) = spot.block();
    if matches!(kind, BlockKind::Heading | BlockKind::Code) {
        return None;
    }
    let own = live.span_of(&(reference.span.start..end_of_citations(reference, body)));
    let sentence = live.sentence_around(&own);
    let known: Vec<_> = titles.iter().flat_map(|title| words_in(title)).map(|word| word.text).collect();
    let mut clause = asides(&live.text, &sentence, &own)
        .into_iter()
        .chain([sentence.clone()])
        .find(|clause| only_points(&without_paths(body, &live.source_of(clause, body), references), &known))?;
    // Outside the aside, a word of a title is no longer a name: "Find the locks (see `a.md`)" tells what to do.
    if offsets::outside(&sentence, std::slice::from_ref(&clause))
        .into_iter()
        .all(|rest| only_points(&live.text[rest], &[]))
    {
        clause = sentence;
    }
    if kind == BlockKind::Paragraph && clause == live.span_of(&block) {
        return Some(offsets::line_around(body, block.start).start..block.end);
    }
    Some(with_marks(body, live.source_of(&clause, body), &block))
}

/// `known` are the words of the titles that the text may repeat.
fn only_points(text: &str, known: &[String]) -> bool {
    words_in(text)
        .iter()
        .all(|word| known.contains(&word.text) || POINTING_WORDS.split(' ').any(|own| own == word.text))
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

fn without_paths(body: &str, span: &Span, references: &[&Reference]) -> String {
    let mut rest = body[span.clone()].to_owned();
    for reference in offsets::starting_in(references, span, |reference| reference.span.start) {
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
