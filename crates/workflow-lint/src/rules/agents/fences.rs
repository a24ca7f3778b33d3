//! Code fences that are left open.

use rubric_core::markup::{Nesting, fence_lines, fenced_blocks};
use rubric_core::{Fence, Location};

use crate::rule::{Context, Findings, LintedFile};
use crate::syntax::text::line_around;

pub(super) fn unclosed_fence(source: &LintedFile, context: &Context, out: &mut Findings) {
    // Most files need one search, and few need a parse.
    let (text, blocks) = (source.text(), fenced_blocks(source.text(), Nesting::Never));
    if blocks.iter().all(|block| block.closed && !text[block.content.clone()].contains(block.opening.marks)) {
        return;
    }
    if !ends_open(text, Nesting::Never) && !ends_open(text, Nesting::Always) {
        return;
    }
    // A file that cannot be parsed is not checked, and the run must say so.
    let document = match context.tree.document(source.path()) {
        Ok(document) => document,
        Err(error) => {
            out.add(Location::new(source.path(), 1), format!("its code fences could not be checked: {error}"));
            return;
        }
    };
    let body = document.body();
    let line_at = |offset: usize| document.locate(offset..line_around(body, offset).end);
    let nested = document.fences().iter().find_map(|fence| Some((fence.span.start, inner_opening(body, fence)?)));
    let left_open = document.fences().iter().find(|fence| !fence.closed).map(|fence| fence.span.start);
    match (nested, left_open) {
        (Some((fence, next)), _) if ends_open(body, Nesting::Always) => out
            .add(line_at(fence), "this code fence is still open where the next one begins")
            .help("close it with a line of the same marks")
            .related(line_at(next), "the next fence"),
        (Some((fence, _)), Some(left_open)) if fence < left_open => out
            .add(line_at(fence), "a fence inside this one closes it early, which leaves a later fence open")
            .help("give the outer fence four backticks at both ends")
            .related(line_at(left_open), "this one is never closed"),
        (_, Some(left_open)) => out
            .add(line_at(left_open), "this code fence is never closed, so the text after it reads as code")
            .help("close it with a line of the same marks, or remove it"),
        (_, None) => return,
    };
}

fn ends_open(text: &str, nesting: Nesting) -> bool {
    fenced_blocks(text, nesting).last().is_some_and(|block| !block.closed)
}

/// A line inside the fence that was meant to open a fence of its own.
fn inner_opening(body: &str, fence: &Fence) -> Option<usize> {
    let mut lines = fence_lines(&body[fence.span.clone()]);
    let opening = lines.next()?;
    lines.find(|line| line.nests_in(&opening)).map(|line| fence.span.start + line.span.start)
}
