//! How far from a token its `with` words and its `same` value may stand.

use crate::config::Within;
use crate::document::PartKind;
use crate::offsets::{self, Span};
use crate::place::Passage;

/// What parts a key from its value, in a line such as `leak: Critical`.
const SEPARATORS: [&str; 7] = [": ", " = ", " -> ", " => ", " → ", " | ", "\t"];
const MAX_KEY_WORDS: usize = 4;

/// The sentence, or the paragraph or list item, around a live span, as far as it lies in the passage.
pub(super) fn surroundings(passage: &Passage, span: &Span, within: Within) -> Span {
    let around = match within {
        Within::Sentence => sentence_around(passage, span),
        Within::Paragraph => paragraph_around(passage, span),
    };
    let own = passage.live_spans().find(|own| own.contains(&span.start)).unwrap_or_else(|| span.clone());
    around.start.clamp(own.start, span.start)..around.end.clamp(span.end.min(own.end), own.end)
}

fn paragraph_around(passage: &Passage, span: &Span) -> Span {
    let offset = passage.source_of(span).start;
    match passage.markdown.parts_around(offset).rfind(|part| part.kind == PartKind::Item) {
        Some(item) if passage.markdown.fence_around(offset).is_none() => passage.live().span_of(&item.span),
        _ => passage.live().block_around(span),
    }
}

/// Lines of keys and values need no full stops, so where one follows another, each is a sentence.
fn sentence_around(passage: &Passage, span: &Span) -> Span {
    let (body, live) = (passage.body(), passage.live());
    let mut sentence = live.sentence_around(span);
    let source = passage.source_of(&sentence);
    if !body[source.clone()].contains('\n') {
        return sentence;
    }
    let start = offsets::line_around(body, source.start).start.max(passage.markdown.span.start);
    // The indentation of the last key, while only its own value has followed it.
    let mut key_indent = None;
    for line in offsets::lines(body, start..source.end) {
        let text = &body[line.clone()];
        let indent = text.len() - text.trim_start().len();
        if key_indent.is_some_and(|key_indent| indent > key_indent) {
            continue;
        }
        let has_key = opens_with_key(live.text_of(&line)) || opens_with_key(text.trim_start());
        if has_key && key_indent == Some(indent) {
            let line_start = live.span_of(&line).start;
            if line_start >= span.end {
                return sentence.start..line_start;
            }
            if line_start <= span.start {
                sentence.start = line_start;
            }
        }
        key_indent = has_key.then_some(indent);
    }
    sentence
}

fn opens_with_key(line: &str) -> bool {
    let mut keys = SEPARATORS.iter().filter_map(|separator| line.split_once(separator));
    keys.any(|(key, _)| key.split_whitespace().nth(MAX_KEY_WORDS).is_none())
}
