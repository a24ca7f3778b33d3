//! `unless` and `when`: text that must, or must not, be near a match.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::{self, Deserializer};

use crate::rule::keys::unlisted;
use crate::syntax::pattern::{Pattern, PatternError, try_any};
use crate::syntax::text::{line_around, lines_around};

/// A regex for the lines of a match or, as a table, for a window of lines around them.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub(crate) enum Condition {
    OwnLines(Pattern),
    Window(Window),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Window {
    /// The regex, if `unless` or `when` is a table.
    pattern: Pattern,
    /// How many lines above the match are searched too.
    #[serde(default)]
    above: usize,
    /// How many lines below it.
    #[serde(default)]
    below: usize,
    /// How many lines at the top of the file.
    #[serde(default)]
    top: usize,
    /// It counts only on the match's own line, with at most this many characters between the two.
    #[schemars(transform = unlisted)]
    characters: Option<usize>,
    /// Whether the whole file is searched.
    #[serde(default)]
    #[schemars(transform = unlisted)]
    file: bool,
    /// Whether it counts only on a line above, from which on more parentheses open than close before the match's line.
    #[serde(default)]
    #[schemars(transform = unlisted)]
    open: bool,
}

/// Tests conditions on the matches in one file.
pub(crate) struct Surroundings<'a> {
    text: &'a str,
    /// Whether a regex matches the start of the file, up to an offset. That is the same for every match.
    known: RefCell<HashMap<(&'a str, usize), bool>>,
}

impl<'a> Surroundings<'a> {
    pub(crate) fn of(text: &'a str) -> Self {
        Self { text, known: RefCell::default() }
    }

    /// `own` is the text that a plain regex is tried on, and `span` is where the match is in the file.
    pub(crate) fn meet(&self, condition: &'a Condition, own: &str, span: &Range<usize>) -> Result<bool, PatternError> {
        let window = match condition {
            Condition::OwnLines(pattern) => return pattern.is_match(own),
            Condition::Window(window) => window,
        };
        if window.file {
            return self.start_matches(&window.pattern, self.text.len());
        }
        if let Some(most) = window.characters {
            return self.is_close(&window.pattern, most, span);
        }
        if window.open {
            return self.is_left_open(window, span);
        }
        if let Some(more) = window.top.checked_sub(1)
            && self.start_matches(&window.pattern, lines_around(self.text, &(0..0), 0, more).end)?
        {
            return Ok(true);
        }
        window.pattern.is_match(&self.text[lines_around(self.text, span, window.above, window.below)])
    }

    /// Whether the line of a span, or the window around it, matches.
    pub(crate) fn meet_at(&self, condition: &'a Condition, span: &Range<usize>) -> Result<bool, PatternError> {
        self.meet(condition, &self.text[lines_around(self.text, span, 0, 0)], span)
    }

    fn start_matches(&self, pattern: &'a Pattern, end: usize) -> Result<bool, PatternError> {
        let key = (pattern.as_str(), end);
        if let Some(&is_match) = self.known.borrow().get(&key) {
            return Ok(is_match);
        }
        let is_match = pattern.is_match(&self.text[..end])?;
        self.known.borrow_mut().insert(key, is_match);
        Ok(is_match)
    }

    fn is_close(&self, pattern: &Pattern, most: usize, span: &Range<usize>) -> Result<bool, PatternError> {
        let line = lines_around(self.text, span, 0, 0);
        Ok(pattern.matches(&self.text[line.clone()])?.iter().any(|found| {
            let (start, end) = (line.start + found.span.start, line.start + found.span.end);
            let between = self.text.get(end.min(span.end)..start.max(span.start)).unwrap_or_default();
            between.chars().nth(most).is_none()
        }))
    }

    fn is_left_open(&self, window: &Window, span: &Range<usize>) -> Result<bool, PatternError> {
        let above = lines_around(self.text, span, window.above, 0).start..line_around(self.text, span.start).start;
        let (mut opened, mut closed) = (0, 0);
        try_any(self.text[above].lines().rev(), |line| {
            opened += line.matches('(').count();
            closed += line.matches(')').count();
            Ok(opened > closed && window.pattern.is_match(line)?)
        })
    }
}

impl<'de> Deserialize<'de> for Condition {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let window = match toml::Value::deserialize(deserializer)? {
            toml::Value::String(regex) => {
                return Pattern::try_from(regex).map(Self::OwnLines).map_err(de::Error::custom);
            }
            table => Window::deserialize(table).map_err(|error| de::Error::custom(error.message()))?,
        };
        if window.open && (window.above == 0 || window.below > 0 || window.top > 0) {
            return Err(de::Error::custom("`open` needs `above`, and no `below` or `top`"));
        }
        let has_lines = window.above > 0 || window.below > 0 || window.top > 0;
        if usize::from(has_lines) + usize::from(window.file) + usize::from(window.characters.is_some()) > 1 {
            return Err(de::Error::custom("give lines, `characters` or `file`, and only one of these"));
        }
        Ok(Self::Window(window))
    }
}
