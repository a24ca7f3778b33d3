//! Where the frontmatter starts and ends.

use super::lines::{lines_from, skip_blanks_and_comments};
use crate::offsets::Span;

const MARKER: &str = "---";

/// How far the two marker lines may be from their proper form.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Leniency {
    /// Only blank lines stand above, and each marker is alone on its line. So no text of the prompt is lost in it.
    Strict,
    /// Comments may stand above, and any line that starts with the marker closes it, as in Claude Code.
    AsLoaded,
}

pub(super) struct Bounds {
    /// Where the first marker is.
    pub(super) opening: usize,
    /// The lines between the markers, or to the end of the text.
    pub(super) inner: Span,
    /// What follows the closing line. `None` if there is no such line.
    pub(super) body_start: Option<usize>,
}

impl Bounds {
    pub(super) fn find(text: &str, leniency: Leniency) -> Option<Self> {
        let opening = match leniency {
            Leniency::Strict => lines_from(text, 0).find(|(_, line)| !line.trim().is_empty())?.0,
            Leniency::AsLoaded => text.len() - skip_blanks_and_comments(text).len(),
        };
        let mut lines = lines_from(text, opening);
        let (_, first) = lines.next()?;
        if first.trim_end() != MARKER {
            return None;
        }
        let start = (opening + first.len() + 1).min(text.len());
        let closing = lines.find(|(_, line)| match leniency {
            Leniency::Strict => line.trim_end() == MARKER,
            Leniency::AsLoaded => line.starts_with(MARKER),
        });
        let Some((end, line)) = closing else {
            return Some(Self { opening, inner: start..text.len(), body_start: None });
        };
        Some(Self { opening, inner: start..end, body_start: Some((end + line.len() + 1).min(text.len())) })
    }
}

/// The frontmatter's inner span and the start of the body. Its YAML is not read: a fault there must not hide the body.
pub(in crate::document) fn split_frontmatter(text: &str) -> Option<(Span, usize)> {
    let bounds = Bounds::find(text, Leniency::Strict)?;
    let inner = &text[bounds.inner.clone()];
    // Two rules with prose between them are not frontmatter.
    if !inner.trim().is_empty() && !inner.lines().any(has_one_word_key) {
        return None;
    }
    Some((bounds.inner, bounds.body_start?))
}

fn has_one_word_key(line: &str) -> bool {
    line.split_once(':').is_some_and(|(key, _)| !key.trim().contains([' ', '*']))
}
