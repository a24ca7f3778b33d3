//! The pieces of a file that a pattern is matched against.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::findings::Spot;
use crate::rule::linted_file::LintedFile;
use crate::syntax::pattern::{Pattern, PatternError, any_match};
use crate::syntax::text::{covers, fenced_spans, line_around};

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum By {
    /// Each line.
    #[default]
    Line,
    /// Each logical shell line that is not a comment.
    Shell,
    /// The whole text, so that a match can span lines.
    File,
    /// Python syntax. A pattern is code in which `$NAME` is any node and `$$$` any run of them.
    Python,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Per {
    /// Each match is a finding.
    Match,
    /// A line gives one finding for each pattern, or for each name that does not resolve.
    Line,
    /// Only a file's first finding that is not excused is shown.
    File,
}

pub(super) struct Unit<'a> {
    pub(super) text: &'a str,
    span: Range<usize>,
    by: By,
}

pub(super) fn units(source: &LintedFile, by: By) -> Box<dyn Iterator<Item = Unit<'_>> + '_> {
    match by {
        By::Line => Box::new(source.lines().map(move |l| Unit { text: l.text, span: l.span(), by })),
        By::Shell => Box::new(source.shell().iter().map(move |l| Unit { text: &l.text, span: l.span.clone(), by })),
        By::File | By::Python => Box::new([Unit { text: source.text(), span: 0..source.text().len(), by }].into_iter()),
    }
}

impl Unit<'_> {
    /// Where a span of this unit's text is reported.
    pub(super) fn spot(&self, span: &Range<usize>, source: &LintedFile) -> Spot {
        let in_file = self.span.start + span.start..self.span.start + span.end;
        match self.by {
            By::Shell => source.at(self.span.clone()),
            By::Python => source.at_start(in_file),
            By::Line | By::File => source.at(in_file),
        }
    }
}

/// The matches that do not count.
pub(super) struct Exceptions<'a> {
    unless: &'a [Pattern],
    fences: Vec<Range<usize>>,
}

impl<'a> Exceptions<'a> {
    pub(super) fn new(unless: &'a [Pattern], skip_fences: bool, source: &LintedFile) -> Self {
        Self { unless, fences: if skip_fences { fenced_spans(source.text()) } else { Vec::new() } }
    }

    /// `unless` is tried on the lines that the match touches.
    pub(super) fn cover(&self, unit: &Unit, span: &Range<usize>) -> Result<bool, PatternError> {
        if covers(&self.fences, unit.span.start + span.start) {
            return Ok(true);
        }
        if self.unless.is_empty() {
            return Ok(false);
        }
        let lines = line_around(unit.text, span.start).start..line_around(unit.text, span.end).end;
        any_match(self.unless, &unit.text[lines])
    }
}
