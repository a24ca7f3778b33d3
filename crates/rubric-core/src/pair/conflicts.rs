//! Git's conflict markers in a prompt. An unfinished merge is never judged, recorded or copied.

use super::{Pair, Section};
use crate::file::ReadError;
use crate::finding::Finding;
use crate::lock::PairRecords;
use crate::offsets::Span;
use crate::place::Passage;

/// Markers in a fence may be an example, so they do not count here.
pub(super) fn outside_fences(place: &Passage) -> Option<Finding> {
    let markdown = place.document.markdown();
    let start = openers(place.body(), 0..place.body().len()).find(|&start| markdown.fence_around(start).is_none())?;
    Some(finding(place, start))
}

/// Where the lock had a conflict too, markers in a fence of that section are git's.
pub(super) fn in_fences(pair: &Pair, records: &PairRecords) -> Option<Finding> {
    let is_disputed =
        |section: &&Section| section.record.as_ref().is_some_and(|it| records.rivals.contains_key(&it.key));
    let sections = pair.sections.iter().filter(is_disputed);
    sections
        .flat_map(Section::passages)
        .find_map(|passage| Some(finding(passage, openers(passage.body(), passage.hull()).next()?)))
}

/// The lines in a span that open a conflict, and are closed later. `<<<<<<< SEARCH` belongs to an edit format.
fn openers(body: &str, span: Span) -> impl Iterator<Item = usize> {
    let last_close =
        memchr::memmem::rfind(&body.as_bytes()[span.start..], b"\n>>>>>>> ").map_or(0, |close| span.start + close);
    let found =
        memchr::memmem::find_iter(body[span.clone()].as_bytes(), "<<<<<<< ").map(move |offset| span.start + offset);
    found.filter(move |&start| {
        let opens_line = start == 0 || body[..start].ends_with('\n');
        opens_line && start < last_close && !body[start..].starts_with("<<<<<<< SEARCH")
    })
}

fn finding(passage: &Passage, start: usize) -> Finding {
    let at = passage.document.locate(start..start);
    ReadError::new(&at.path, "it has conflict markers; finish the merge").at_line(at.line).finding()
}
