//! Sections with followed text. They are compared with that text, but only what a prompt's own file has is copied.

use super::{Mirror, normal};
use crate::sides::Side;

impl Mirror<'_> {
    /// What may be written to `target` for a section that is to read as `text`. `None` if no edit of the prompt
    /// itself can do that.
    pub(super) fn own_text_for(&self, index: usize, target: Side, text: String) -> Option<String> {
        let section = &self.pair.sections[index];
        let halves = || Side::BOTH.into_iter().filter_map(|side| section.passage(side));
        if !halves().any(|half| half.has_followed_text()) {
            return Some(text);
        }
        let is_plain_copy = text == self.text(index, target.other());
        if !is_plain_copy || halves().any(|half| half.is_followed()) || self.has_subsections_inline(index, target) {
            return None;
        }
        // The twin's text would replace the pointer, and leave the old rule behind in a file that nothing checks.
        if target == Side::Primary && section.passage(Side::Twin).is_some_and(|twin| !twin.has_followed_text()) {
            return None;
        }
        let (wanted, present) = (self.own_text(index, target.other()), self.own_text(index, target));
        if normal::of_text(&wanted) == normal::of_text(&present) { None } else { Some(wanted) }
    }

    fn own_text(&self, index: usize, side: Side) -> String {
        self.pair.sections[index]
            .passage(side)
            .map(|passage| self.pair.copier.own_text(passage, side))
            .unwrap_or_default()
    }

    /// Whether the other side's pointer brings headings that `target` has itself. With the pointer it would have them twice.
    fn has_subsections_inline(&self, index: usize, target: Side) -> bool {
        let halves = self.pair.halves_in_order(target.other());
        let after = halves.iter().skip_while(|(section, _)| *section != index).skip(1);
        let mut brought = after.take_while(|(_, half)| half.passage.is_followed());
        brought.any(|(section, _)| self.pair.sections[*section].passage(target).is_some_and(|own| !own.is_followed()))
    }
}
