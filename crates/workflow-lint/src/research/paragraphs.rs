//! A paragraph that is known by its opening words, must be there once, and must keep its phrases.
//!
//! A pin cannot say this: the opening may be anywhere in a line, and differs from a passing mention
//! only by its emphasis marks.

use std::ops::Range;

use rubric_core::{Document, Location};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::findings::Findings;
use crate::pattern::Pattern;
use crate::rule::{Checked, Context, Rule};
use crate::text::{excerpt, offsets, squeeze};

#[derive(Deserialize, JsonSchema)]
pub(super) struct Paragraphs {
    /// Each paragraph, with the phrases that its live text must hold.
    paragraphs: Vec<Paragraph>,
    /// No paragraph's live text may match this.
    never: Pattern,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Paragraph {
    file: String,
    /// Its opening, with the Markdown marks.
    anchor: String,
    /// It ends at the first match after the opening, or with the file.
    end: Pattern,
    tokens: Vec<String>,
}

impl Rule for Paragraphs {
    fn reads(&self) -> Vec<String> {
        self.paragraphs.iter().map(|paragraph| paragraph.file.clone()).collect()
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        for paragraph in &self.paragraphs {
            if context.require(&paragraph.file, out).is_some() {
                match context.tree.document(&paragraph.file) {
                    Ok(document) => self.check(paragraph, &document, out)?,
                    Err(error) => out.extend([error.finding()]),
                }
            }
        }
        Ok(())
    }
}

impl Paragraphs {
    fn check(&self, paragraph: &Paragraph, document: &Document, out: &mut Findings) -> Checked {
        let (anchor, body, why) = (&paragraph.anchor, document.body(), out.why());
        let opening = match &live_openings(anchor, document)[..] {
            [opening] => opening.clone(),
            [] => {
                let message = format!("the paragraph that opens \"{anchor}\" is gone: restore it");
                out.add(Location::new(&paragraph.file, 1), message).help(why);
                return Ok(());
            }
            [first, second, ..] => {
                let message = format!("two paragraphs open \"{anchor}\": remove the stale one");
                out.add(document.locate(second.clone()), message)
                    .related(document.locate(first.clone()), "the other one");
                return Ok(());
            }
        };
        let end = paragraph.end.find(&body[opening.end..])?;
        let span = opening.start..end.map_or(body.len(), |end| opening.end + end.start);
        let live = body[span.clone()].char_indices().filter(|(at, _)| document.is_live(span.start + at));
        let text = plain(&live.map(|(_, c)| c).collect::<String>());
        for token in paragraph.tokens.iter().filter(|token| !text.contains(&plain(token))) {
            let message = format!("this paragraph lacks \"{token}\": restore it");
            out.add(document.locate(opening.clone()), message).help(why);
        }
        if let Some(found) = self.never.find(&text)? {
            let words = excerpt(&text[found], 80);
            let message = format!("\"{words}\" undoes this paragraph's rule: remove it");
            out.add(document.locate(opening), message).help(why);
        }
        Ok(())
    }
}

/// Each copy of the anchor that is not commented out, however it is wrapped.
fn live_openings(anchor: &str, document: &Document) -> Vec<Range<usize>> {
    let body = document.body();
    let opening = |start: usize| {
        let mut words = anchor.split_whitespace();
        let rest = words.try_fold(&body[start..], |rest, word| rest.trim_start().strip_prefix(word))?;
        document.is_live(start).then_some(start..body.len() - rest.len())
    };
    offsets(body, anchor.split_whitespace().next().unwrap_or_default()).filter_map(opening).collect()
}

/// Without wrapping, emphasis and code marks, and with one kind of apostrophe.
fn plain(text: &str) -> String {
    squeeze(&text.replace(['`', '*'], "").replace('’', "'"))
}
