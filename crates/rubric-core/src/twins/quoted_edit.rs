//! An edit that names its place by quoting it, as a person or a model does.

use super::{Content, Pair, PlannedFile};
use crate::error::Error;
use crate::offsets::{self, Edit, Span};
use crate::place::Passage;
use crate::sides::Side;

impl Pair {
    /// Whether the config lets a tool write this side.
    pub fn may_write(&self, side: Side) -> bool {
        side == Side::Primary || self.entry.write
    }
}

impl Passage {
    /// The path and the whole new text of the file in which `old` is replaced by `new`. The text has been read back.
    /// `old` must occur exactly once in [`live_source`](Self::live_source), with no comment inside it.
    pub fn file_with(&self, old: &str, new: &str) -> Result<(String, String), Error> {
        let span = self.only_occurrence(old).map_err(|cause| Error::io(self.path(), cause))?;
        let (document, edit) = self.document.route(Edit::new(span, new));
        let path = document.file().path().to_owned();
        if document.body().get(edit.span.clone()) != Some(old) {
            return Err(Error::io(path, "the text to replace runs on into another file"));
        }
        let mut planned = PlannedFile::new(document);
        planned.edits.push(edit);
        planned.may_lose = Content::of_words(&self.source());
        match planned.new_text() {
            Ok(saved) => Ok((path, saved)),
            Err(cause) => Err(Error::io(path, cause)),
        }
    }

    fn only_occurrence(&self, text: &str) -> Result<Span, &'static str> {
        let mut found = None;
        for part in self.spans.iter().flat_map(|span| offsets::outside(span, &self.markdown.dead)) {
            let source = &self.body()[part.clone()];
            let Some(first) = source.find(text) else { continue };
            if found.is_some() || source.rfind(text) != Some(first) {
                return Err("the text to replace is in the section more than once");
            }
            found = Some(part.start + first..part.start + first + text.len());
        }
        found.ok_or("the text to replace is not in the section")
    }
}
