//! An edit that names its place by quoting it, as a person or a model does.

use super::Writes;
use crate::error::Error;
use crate::offsets::{self, Edit};
use crate::place::Passage;
use crate::tree::{FileChange, Tree};

/// An edit of a passage.
#[derive(Debug, Clone)]
pub struct QuotedEdit {
    passage: Passage,
    edit: Edit,
}

impl QuotedEdit {
    /// `old` must occur exactly once in the passage's [`live_source`](Passage::live_source), with no comment inside it.
    pub fn new(passage: &Passage, old: &str, new: &str) -> Result<Self, &'static str> {
        let mut found = None;
        for part in passage.spans.iter().flat_map(|span| offsets::outside(span, &passage.markdown.dead)) {
            let source = &passage.body()[part.clone()];
            let Some(first) = source.find(old) else { continue };
            if found.is_some() || source.rfind(old) != Some(first) {
                return Err("the text to replace is in the section more than once");
            }
            found = Some(part.start + first..part.start + first + old.len());
        }
        let edit = Edit::new(found.ok_or("the text to replace is not in the section")?, new);
        let (document, routed) = passage.document.route(edit.clone());
        if document.body().get(routed.span) != Some(old) {
            return Err("the text to replace runs on into another file");
        }
        document.why_read_only().map_or(Ok(Self { passage: passage.clone(), edit }), Err)
    }
}

/// The change of each file that these edits are in, or why the guard refuses it.
pub fn with_edits<'a>(edits: impl IntoIterator<Item = &'a QuotedEdit>, tree: &Tree) -> Vec<Result<FileChange, Error>> {
    let mut writes = Writes::default();
    for quoted in edits {
        writes.add_edit(&quoted.passage, quoted.edit.clone());
    }
    writes.changes(tree)
}
