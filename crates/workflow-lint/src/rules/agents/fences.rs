//! Code fences that are left open.

use rubric_core::markup::{Nesting, fence_lines, fenced_blocks};
use rubric_core::{Document, Fence, Location};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::text::line_around;

#[derive(Deserialize, JsonSchema)]
pub(super) struct UnclosedFence {}

impl Rule for UnclosedFence {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        // Most files need one search, and few need a parse.
        let (text, blocks) = (source.text(), fenced_blocks(source.text(), Nesting::Never));
        if blocks.iter().all(|block| block.closed && !text[block.content.clone()].contains(block.opening.marks)) {
            return Ok(());
        }
        if !ends_open(text, Nesting::Never) && !ends_open(text, Nesting::Always) {
            return Ok(());
        }
        // A file that cannot be parsed is not checked, and the run must say so.
        let document = match context.tree.document(source.path()) {
            Ok(document) => document,
            Err(error) => {
                out.add(Location::new(source.path(), 1), format!("its code fences could not be checked: {error}"));
                return Ok(());
            }
        };
        match fault_in(&document) {
            Some(Fault::OpenAtNext { fence, next }) => {
                out.add(line_at(&document, fence), "this code fence is still open where the next one begins")
                    .help("close it with a line of the same marks")
                    .related(line_at(&document, next), "the next fence");
            }
            Some(Fault::ClosedEarly { fence, left_open }) => {
                let message = "a fence inside this one closes it early, which leaves a later fence open";
                out.add(line_at(&document, fence), message)
                    .help("give the outer fence four backticks at both ends")
                    .related(line_at(&document, left_open), "this one is never closed");
            }
            Some(Fault::NeverClosed { fence }) => {
                let message = "this code fence is never closed, so the text after it reads as code";
                out.add(line_at(&document, fence), message)
                    .help("close it with a line of the same marks, or remove it");
            }
            None => {}
        }
        Ok(())
    }
}

/// Each field is the offset in the body at which a fence opens.
enum Fault {
    OpenAtNext { fence: usize, next: usize },
    ClosedEarly { fence: usize, left_open: usize },
    NeverClosed { fence: usize },
}

fn fault_in(document: &Document) -> Option<Fault> {
    let body = document.body();
    let nested = document.fences().iter().find_map(|fence| Some((fence.span.start, inner_opening(body, fence)?)));
    if let Some((fence, next)) = nested
        && ends_open(body, Nesting::Always)
    {
        return Some(Fault::OpenAtNext { fence, next });
    }
    let left_open = document.fences().iter().find(|fence| !fence.closed)?.span.start;
    match nested {
        Some((fence, _)) if fence < left_open => Some(Fault::ClosedEarly { fence, left_open }),
        _ => Some(Fault::NeverClosed { fence: left_open }),
    }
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

fn line_at(document: &Document, offset: usize) -> Location {
    document.locate(offset..line_around(document.body(), offset).end)
}
