//! The one type for everything that a check reports.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::fix::Fix;
use crate::offsets::Span;
use crate::sides::{Side, Sides};

/// A problem at one location, with what to do about it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The id of the rule or pin.
    pub rule: String,
    /// Whether it fails the run.
    pub level: Level,
    /// Where the edit belongs.
    pub location: Location,
    /// The same spot as an address, such as `critic.md > The Bar`.
    pub place: Option<String>,
    /// What is wrong.
    pub message: String,
    /// What settles it.
    pub help: Option<String>,
    /// Other ways to settle it. The one-line formats leave them out.
    pub notes: Box<[String]>,
    /// Other spots that bear on it, such as the other twin.
    pub related: Vec<Related>,
    fix: Option<Box<Fix>>,
    drift: Option<Box<Drift>>,
}

impl Finding {
    /// A finding at the error level.
    pub fn new(rule: impl Into<String>, location: Location, message: impl Into<String>) -> Self {
        Self {
            rule: rule.into(),
            level: Level::Error,
            location,
            place: None,
            message: message.into(),
            help: None,
            notes: Box::default(),
            related: Vec::new(),
            fix: None,
            drift: None,
        }
    }

    /// Says what settles it.
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Sets the level.
    pub fn with_level(mut self, level: Level) -> Self {
        self.level = level;
        self
    }

    /// Adds the edits that settle it.
    #[doc(hidden)]
    pub fn with_fix(mut self, fix: Fix) -> Self {
        self.fix = Some(Box::new(fix));
        self
    }

    /// The edits that settle it, if they are known. [`apply_fixes`](crate::apply_fixes) makes them.
    #[doc(hidden)]
    pub fn fix(&self) -> Option<&Fix> {
        self.fix.as_deref()
    }

    pub(crate) fn with_place(mut self, place: impl Into<String>) -> Self {
        self.place = Some(place.into());
        self
    }

    /// Points to another spot.
    pub fn with_related(mut self, location: Location, message: impl Into<String>) -> Self {
        self.related.push(Related { location, message: message.into() });
        self
    }

    pub(crate) fn with_drift(mut self, drift: Drift) -> Self {
        self.drift = Some(Box::new(drift));
        self
    }

    /// For a section that has drifted: how the words of one side changed, if they did and the lock has its old text.
    pub fn change(&self, side: Side) -> Option<&TextChange> {
        self.drift.as_ref()?.changes[side].as_ref()
    }

    /// For a section that has drifted: why it cannot be accepted as the same, if it cannot.
    pub fn needs_reason(&self) -> Option<&str> {
        self.drift.as_ref()?.needs_reason.as_deref()
    }

    /// Whether it is in, or points to, that file.
    pub fn concerns(&self, path: &str) -> bool {
        self.location.path == path || self.related.iter().any(|related| related.location.path == path)
    }
}

/// What a finding about a section's two sides knows beyond its message.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Drift {
    pub(crate) changes: Sides<Option<TextChange>>,
    pub(crate) needs_reason: Option<String>,
}

/// How one side of a section changed since its record. Each text has one sentence on a line.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextChange {
    /// The sentences that changed or went, as they were.
    pub old: String,
    /// The sentences that changed or came, as they are.
    pub new: String,
    /// The first few changes on one line, such as `"Always [-read-]{+skim+} the diff."`.
    pub quoted: String,
    /// The whole side as it was recorded.
    pub recorded: String,
}

/// How much a finding weighs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Reported, but the run passes.
    Warning,
    /// The run fails.
    #[default]
    Error,
}

impl Level {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// A spot in a real file. Lines and columns count from 1, columns in characters.
///
/// Two locations are equal if their paths, lines and columns are.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Location {
    /// Relative to the root, with `/`.
    pub path: String,
    /// The line.
    pub line: usize,
    /// The first character.
    pub column: usize,
    /// One past the last character on that line, if known.
    pub end_column: Option<usize>,
    pub(crate) span: Option<Span>,
}

impl Location {
    /// A whole line.
    pub fn new(path: impl Into<String>, line: usize) -> Self {
        Self { path: path.into(), line: line.max(1), column: 1, end_column: None, span: None }
    }

    /// Its bytes in [`File::text`](crate::File::text), which may run over several lines. `None` if it names only a line.
    #[doc(hidden)]
    pub fn span(&self) -> Option<Span> {
        self.span.clone()
    }

    fn key(&self) -> (&str, usize, usize, Option<usize>) {
        (&self.path, self.line, self.column, self.end_column)
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Location {}

impl PartialOrd for Location {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Location {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for Location {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

/// A second spot of a finding.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Related {
    /// Where.
    pub location: Location,
    /// What is there.
    pub message: String,
}
