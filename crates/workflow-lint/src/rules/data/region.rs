//! Finds one region: a stretch of a prompt that is known by its opening words.

use std::ops::Range;

use rubric_core::Document;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::keys::{OneOrMany, unlisted};
use crate::syntax::pattern::{Pattern, PatternError, try_any};
use crate::syntax::text::{line_around, offsets, squeeze, stands_alone};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Region {
    /// Paths or globs. Each file must have the region.
    #[serde(default)]
    pub(super) file: OneOrMany<String>,
    /// Its opening, with the Markdown marks. Without one it starts with the file. It is not found in a comment, unless
    /// it starts with `<!--`.
    #[serde(default)]
    pub(super) anchor: String,
    /// What must come before the opening on its line.
    lead: Option<Pattern>,
    /// Which region counts, if several open alike. The default is `only`.
    #[serde(default)]
    pub(super) pick: Pick,
    /// Whether what comes before the opening on its line is part of it.
    #[serde(default)]
    with_lead: bool,
    /// It starts after the last match of this before the opening, or with the file.
    #[schemars(transform = unlisted)]
    back_to: Option<Pattern>,
    /// It ends before the first match after the opening, or with the file. Of several, the first that matches counts.
    #[serde(default)]
    pub(super) end: OneOrMany<Pattern>,
    /// Whether that match is part of it.
    #[serde(default)]
    #[schemars(transform = unlisted)]
    with_end: bool,
    /// Whether it counts as gone unless `end` matches after the opening.
    #[serde(default)]
    pub(super) needs_end: bool,
    /// Like `needs-end`, and `end` may not match before the opening either.
    #[serde(default)]
    #[schemars(transform = unlisted)]
    pub(super) must_end: bool,
    /// Whether it is read byte for byte, comments too.
    #[serde(default)]
    #[schemars(transform = unlisted)]
    pub(super) exact: bool,
    /// Phrases that it must hold.
    #[serde(default)]
    pub(super) tokens: Vec<String>,
    /// How often it must hold each of them.
    #[serde(default = "once")]
    #[schemars(transform = unlisted)]
    pub(super) at_least: usize,
    /// Phrases that it must not hold.
    #[serde(default)]
    #[schemars(transform = unlisted)]
    pub(super) without: Vec<String>,
    /// Regexes that its text must match, with its lines and marks as they are written.
    #[serde(default)]
    #[schemars(transform = unlisted)]
    pub(super) matches: OneOrMany<Pattern>,
    /// Whether it must be the same in each of its files.
    #[serde(default)]
    #[schemars(transform = unlisted)]
    pub(super) same: bool,
    /// Regions inside this one. They have no `file`.
    #[serde(default)]
    pub(super) inner: Vec<Region>,
}

fn once() -> usize {
    1
}

/// Which region counts, if several open alike.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Pick {
    /// A second one is a finding.
    #[default]
    Only,
    First,
    /// A phrase may be in any of them.
    All,
}

/// A region as it stands in a document. The spans are of its body.
pub(super) struct Found {
    pub(super) opening: Range<usize>,
    pub(super) span: Range<usize>,
    /// Without its comments, unless the region is exact.
    pub(super) written: String,
    /// The form in which phrases are sought.
    pub(super) text: String,
}

impl Region {
    /// The regions in a span of the body. With `pick = "only"`, two are enough to tell that there are too many.
    pub(super) fn find(&self, document: &Document, within: Range<usize>) -> Result<Vec<Found>, PatternError> {
        let body = &document.body()[..within.end];
        let most = match self.pick {
            Pick::First => 1,
            Pick::Only => 2,
            Pick::All => usize::MAX,
        };
        let mut found: Vec<Found> = Vec::new();
        for opening in self.openings(document, &within) {
            let is_inside_last = found.last().is_some_and(|last| opening.start < last.span.end);
            if (self.pick == Pick::All && is_inside_last) || !self.has_lead(&body[..opening.start])? {
                continue;
            }
            let end = self.end_after(opening.end, body)?;
            let lacks_end = (self.needs_end || self.must_end) && end.is_none();
            if lacks_end || (self.must_end && self.ends_before(opening.start, document)?) {
                break;
            }
            let span = self.start_before(within.start..opening.start, body)?..end.unwrap_or(body.len());
            let written = self.read(span.clone(), document);
            found.push(Found { opening, span, text: self.comparable(&written), written });
            if found.len() == most {
                break;
            }
        }
        Ok(found)
    }

    /// How often a region that was found holds a phrase.
    pub(super) fn count(&self, phrase: &str, found: &Found) -> usize {
        let wanted = self.comparable(phrase);
        offsets(&found.text, &wanted).filter(|&at| splits_no_number(&found.text, at..at + wanted.len())).count()
    }

    fn has_lead(&self, before: &str) -> Result<bool, PatternError> {
        let Some(lead) = &self.lead else { return Ok(true) };
        lead.is_match(&before[line_around(before, before.len())])
    }

    /// `before` runs up to the opening.
    fn start_before(&self, before: Range<usize>, body: &str) -> Result<usize, PatternError> {
        if let Some(pattern) = &self.back_to {
            let last = pattern.matches(&body[before.clone()])?.pop();
            return Ok(before.start + last.map_or(0, |found| found.span.end));
        }
        Ok(if self.with_lead { line_around(body, before.end).start.max(before.start) } else { before.end })
    }

    fn end_after(&self, offset: usize, body: &str) -> Result<Option<usize>, PatternError> {
        for pattern in self.end.iter() {
            if let Some(end) = pattern.find(&body[offset..])? {
                return Ok(Some(offset + if self.with_end { end.end } else { end.start }));
            }
        }
        Ok(None)
    }

    fn ends_before(&self, offset: usize, document: &Document) -> Result<bool, PatternError> {
        let before = &document.body()[..offset];
        try_any(self.end.iter(), |pattern| {
            Ok(pattern.matches(before)?.iter().any(|end| document.is_live(end.span.start)))
        })
    }

    fn read(&self, span: Range<usize>, document: &Document) -> String {
        let text = &document.body()[span.clone()];
        if self.exact {
            // A region that ends with a space, and one that ends with its line, say the same.
            return text.strip_suffix(char::is_whitespace).unwrap_or(text).to_owned();
        }
        text.char_indices().filter(|(at, _)| document.is_live(span.start + at)).map(|(_, c)| c).collect()
    }

    /// Unless the region is exact: without wrapping, emphasis and code marks, and with one kind of apostrophe and dash.
    fn comparable(&self, text: &str) -> String {
        if self.exact {
            return text.to_owned();
        }
        squeeze(&text.replace(['`', '*'], "").replace('’', "'").replace(['—', '–'], "-").replace(" -- ", " - "))
    }

    /// Each copy of the anchor that counts.
    fn openings(&self, document: &Document, within: &Range<usize>) -> Vec<Range<usize>> {
        let body = &document.body()[..within.end];
        let Some(first_word) = self.anchor.split_whitespace().next() else {
            return Vec::from_iter(Some(within.start..within.start));
        };
        let counts_in_comments = self.exact || self.anchor.starts_with("<!--");
        let (mut openings, mut from) = (Vec::new(), within.start);
        while let Some(start) = offsets(&body[from..], first_word).next().map(|at| from + at) {
            if let Some(end) = self.anchor_end(body, start)
                && (counts_in_comments || document.is_live(start))
                && splits_no_number(body, start..end)
            {
                openings.push(start..end);
            }
            // Copies may overlap: `###` is in `####` twice.
            from = body.ceil_char_boundary(start + 1);
        }
        openings
    }

    /// Where the anchor ends, if it starts at this offset. Unless the region is exact, it may be wrapped.
    fn anchor_end(&self, body: &str, start: usize) -> Option<usize> {
        if self.exact {
            return Some(body.len() - body[start..].strip_prefix(&self.anchor)?.len());
        }
        let mut words = self.anchor.split_whitespace();
        let rest = words.try_fold(&body[start..], |rest, word| rest.trim_start().strip_prefix(word))?;
        if self.anchor.ends_with(' ') && !rest.starts_with(char::is_whitespace) {
            return None;
        }
        Some(body.len() - rest.len())
    }
}

/// `0.55` is not in `10.55` or `0.555`.
fn splits_no_number(text: &str, span: Range<usize>) -> bool {
    stands_alone(text, &span, |c| c.is_ascii_digit())
}
