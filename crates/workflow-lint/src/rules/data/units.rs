//! The pieces of a file that a pattern is matched against.

use std::borrow::Cow;
use std::iter::{from_fn, once};
use std::ops::Range;

use rubric_core::Location;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::conditions::{Condition, Surroundings};
use crate::rule::findings::{Hit, Spot};
use crate::rule::{Findings, LintedFile};
use crate::syntax::pattern::{Pattern, PatternError, try_any};
use crate::syntax::shell::{LogicalLine, Reader, ShellFence, shell_fences};
use crate::syntax::text::{covers, fenced_spans, lines_around, lines_holding};

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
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
    /// The whole text of each fence that is tagged `bash`, `sh` or `shell`.
    Fence,
    /// Each command in a shell fence, with the lines that continue it.
    FenceCommand,
    /// The text between the two `---` lines. It is empty in a file with no frontmatter.
    Frontmatter,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Per {
    /// Each match is a finding.
    Match,
    /// A line gives one finding for each pattern, or for each name that does not resolve.
    Line,
    /// A line gives one finding, however many patterns or names it has.
    WholeLine,
    /// Only a file's first finding that is not excused is shown.
    File,
}

pub(super) struct Unit<'a> {
    source: &'a LintedFile,
    pub(super) text: Cow<'a, str>,
    span: Range<usize>,
    by: By,
    /// The opening line of the fence that it is from.
    fence: Option<Range<usize>>,
}

pub(super) fn usual_languages() -> Vec<String> {
    ["bash", "sh", "shell"].map(str::to_owned).into()
}

/// `languages` are the tags of a shell fence. Lines that none of the patterns can match may be left out.
pub(super) fn units<'a>(
    source: &'a LintedFile,
    by: By,
    languages: &[String],
    patterns: &[Pattern],
) -> Box<dyn Iterator<Item = Unit<'a>> + 'a> {
    let text = source.text();
    let unit = move |span: Range<usize>| Unit { source, text: text[span.clone()].into(), span, by, fence: None };
    let fences = || shell_fences(text, languages).into_iter();
    match by {
        By::Line => {
            match patterns.iter().map(|it| it.literal().filter(|bytes| !bytes.is_empty())).collect::<Option<Vec<_>>>() {
                Some(literals) => Box::new(lines_holding(text, &literals).into_iter().map(unit)),
                None => Box::new(source.lines().map(move |line| unit(line.span()))),
            }
        }
        By::Shell => {
            Box::new(source.shell().iter().map(move |it| Unit { text: (&it.text).into(), ..unit(it.span.clone()) }))
        }
        By::File | By::Python => Box::new(once(unit(0..text.len()))),
        By::Fence => Box::new(fences().map(move |fence| Unit { fence: Some(fence.opening), ..unit(fence.body) })),
        By::FenceCommand => Box::new(fences().flat_map(move |ShellFence { opening, body }| {
            let mut reader = Reader::new(&text[body.clone()]);
            from_fn(move || reader.next_command()).map(move |LogicalLine { text, span }| {
                let span = body.start + span.start..body.start + span.end;
                Unit { text: text.into(), fence: Some(opening.clone()), ..unit(span) }
            })
        })),
        By::Frontmatter => {
            // The reader's block starts at the first key, and a comment may stand above that.
            let block = source.closed_frontmatter().and_then(|read| Some(text.find('\n')? + 1..read.block.end));
            Box::new(once(unit(block.unwrap_or_default())))
        }
    }
}

impl Unit<'_> {
    /// Where a span of this unit's text is reported.
    pub(super) fn spot(&self, span: &Range<usize>) -> Spot {
        let source = self.source;
        match (self.by, &self.fence) {
            (By::Fence, Some(opening)) => source.at(opening.clone()),
            (By::Frontmatter, _) if span.is_empty() => Location::new(source.path(), 1).into(),
            (By::Python, _) => source.locate(self.in_file(span)).into(),
            _ => source.at(self.in_file(span)),
        }
    }

    /// Adds a finding at a spot of this unit.
    pub(super) fn report<'h>(
        &self,
        spot: Spot,
        message: String,
        per: Option<Per>,
        out: &'h mut Findings,
    ) -> &'h mut Hit {
        let (source, line) = (self.source, spot.location.line);
        let hit = out.add(spot, message);
        hit.also_waived_at(self.fence.clone().map(|opening| source.locate(opening).line));
        match per {
            Some(Per::File) => hit.once_per(source.path()),
            Some(Per::WholeLine) => hit.once_per(format!("{}:{line}", source.path())),
            Some(Per::Match | Per::Line) | None => hit,
        }
    }

    /// Lines that were joined have no offsets of their own, so they count as a whole.
    fn in_file(&self, span: &Range<usize>) -> Range<usize> {
        match self.by {
            By::Shell | By::FenceCommand => self.span.clone(),
            _ => self.span.start + span.start..self.span.start + span.end,
        }
    }

    /// What a plain `unless` or `when` is tried on.
    fn text_around(&self, span: &Range<usize>) -> &str {
        match self.by {
            By::Fence | By::Frontmatter => &self.text,
            _ => &self.text[lines_around(&self.text, span, 0, 0)],
        }
    }
}

/// The matches that do not count.
pub(super) struct Exceptions<'a> {
    unless: &'a [Condition],
    when: &'a [Condition],
    fences: Vec<Range<usize>>,
    surroundings: Surroundings<'a>,
}

impl<'a> Exceptions<'a> {
    pub(super) fn new(
        unless: &'a [Condition],
        when: &'a [Condition],
        skip_fences: bool,
        source: &'a LintedFile,
    ) -> Self {
        let fences = if skip_fences { fenced_spans(source.text()) } else { Vec::new() };
        Self { unless, when, fences, surroundings: Surroundings::of(source.text()) }
    }

    /// Whether any match in a line would be covered, wherever it lies.
    pub(super) fn cover_all_of(&self, unit: &Unit) -> Result<bool, PatternError> {
        if !matches!(unit.by, By::Line | By::Shell) || unit.text.contains('\n') {
            return Ok(false);
        }
        try_any(self.unless, |condition| match condition {
            Condition::OwnLines(pattern) => pattern.is_match(&unit.text),
            Condition::Window(_) => Ok(false),
        })
    }

    pub(super) fn cover(&self, unit: &Unit, span: &Range<usize>) -> Result<bool, PatternError> {
        let is_met = |condition| self.surroundings.meet(condition, unit.text_around(span), &unit.in_file(span));
        Ok(covers(&self.fences, unit.span.start + span.start)
            || try_any(self.when, |condition| Ok(!is_met(condition)?))?
            || try_any(self.unless, is_met)?)
    }
}
