//! The sentences that a pin matches.

use super::text::PinnedText;
use super::{Targets, same};
use crate::config::Pin;
use crate::place::Passage;

/// Each place of a pin, with the live sentences there that hold one of its tokens or its value.
pub(crate) fn matched_sentences(pin: &Pin, targets: &Targets<'_>) -> Vec<(Passage, Vec<String>)> {
    let mut found = Vec::new();
    for target in targets.of_pin(pin).0 {
        let (text, live) = (PinnedText::new(pin, &target), target.passage.live());
        let mut spans = same::captures(text).unwrap_or_default();
        spans.extend(pin.tokens.iter().flat_map(|token| text.find(token)));
        let spans = spans.into_iter().map(|span| if pin.exact { live.span_of(&span) } else { span });
        let mut sentences: Vec<_> =
            spans.filter(|span| !span.is_empty()).map(|span| live.sentence_around(&span)).collect();
        sentences.dedup();
        let sentences = sentences.into_iter().map(|span| live.text[span].to_owned()).collect();
        found.push((target.passage, sentences));
    }
    found
}
