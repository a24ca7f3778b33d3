//! Code fences that are left open.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use schemars::JsonSchema;
use serde::Deserialize;

use super::frontmatter::Frontmatter;
use super::prose::{Fences, Nesting, fence_lines, line_around};
use crate::rule::findings::Findings;
use crate::rule::source::Source;
use crate::rule::{Checked, Context, Rule};

#[derive(Deserialize, JsonSchema)]
pub(super) struct UnclosedFence {}

impl Rule for UnclosedFence {
    fn check_file(&self, source: &Source, _: &Context, out: &mut Findings) -> Checked {
        let text = source.text();
        let ends_open = |nesting| Fences::read(text, nesting).ends_open;
        if !ends_open(Nesting::Never) && !ends_open(Nesting::AsMeant) {
            return Ok(());
        }
        let start = Frontmatter::read(text).filter(|read| read.fault.is_none()).map_or(0, |read| read.block.end);
        let blocks = fenced_blocks(text, start);
        let locate = |at: usize| source.file().locate(at..line_around(text, at).end);
        let open = blocks.iter().find(|block| !block.is_closed);
        let nest = blocks.iter().find_map(|block| Some((block.span.start, block.inner_opening?)));
        match (open, nest) {
            (_, Some((outer, inner))) if Fences::read(&text[start..], Nesting::AsMeant).ends_open => {
                out.add(locate(outer), "this code fence is still open where the next one begins")
                    .help("close it with a line of the same marks")
                    .related(locate(inner), "the next fence");
            }
            (Some(open), Some((outer, _))) if outer < open.span.start => {
                out.add(locate(outer), "a fence inside this one closes it early, which leaves a later fence open")
                    .help("give the outer fence four backticks at both ends")
                    .related(locate(open.span.start), "this one is never closed");
            }
            (Some(open), _) => {
                out.add(locate(open.span.start), "this code fence is never closed, so the text after it reads as code")
                    .help("close it with a line of the same marks, or remove it");
            }
            (None, _) => {}
        }
        Ok(())
    }
}

struct Block {
    span: Range<usize>,
    is_closed: bool,
    /// A line inside that was meant to open a fence of its own, with marks that can end this one.
    inner_opening: Option<usize>,
}

fn fenced_blocks(text: &str, start: usize) -> Vec<Block> {
    let events = Parser::new(&text[start..]).into_offset_iter();
    let fences = events.filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))));
    fences
        .filter_map(|(_, span)| {
            let span = start + span.start..start + span.end;
            let source = text[span.clone()].trim_end();
            let lines: Vec<_> = fence_lines(source).collect();
            let (opening, inner) = lines.split_first()?;
            let is_closed = inner.last().is_some_and(|last| last.closes(opening) && last.span.end == source.len());
            let nested = inner.iter().find(|line| line.nests_in(opening));
            Some(Block { inner_opening: nested.map(|line| span.start + line.span.start), span, is_closed })
        })
        .collect()
}
