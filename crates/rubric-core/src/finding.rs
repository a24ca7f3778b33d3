//! The one type for everything that a check reports.

use serde::{Deserialize, Serialize};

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
    /// Other spots that bear on it, such as the other twin.
    pub related: Vec<Related>,
    /// The text as it is and as it should be, where both are at hand.
    pub(crate) contrast: Option<Box<(String, String)>>,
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
            related: Vec::new(),
            contrast: None,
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

    pub(crate) fn with_place(mut self, place: impl Into<String>) -> Self {
        self.place = Some(place.into());
        self
    }

    /// Points to another spot.
    pub fn with_related(mut self, location: Location, message: impl Into<String>) -> Self {
        self.related.push(Related { location, message: message.into() });
        self
    }

    pub(crate) fn with_contrast(mut self, found: impl Into<String>, wanted: impl Into<String>) -> Self {
        self.contrast = Some(Box::new((found.into(), wanted.into())));
        self
    }

    /// Whether it is in, or points to, that file.
    pub fn concerns(&self, path: &str) -> bool {
        self.location.path == path || self.related.iter().any(|related| related.location.path == path)
    }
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
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
}

impl Location {
    /// A whole line.
    pub fn new(path: impl Into<String>, line: usize) -> Self {
        Self { path: path.into(), line: line.max(1), column: 1, end_column: None }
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
