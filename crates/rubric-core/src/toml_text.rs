//! Reads TOML with errors that name the line and the nearest known key.

use serde::de::DeserializeOwned;

use crate::error::Error;
use crate::finding::Location;
use crate::offsets::Span;
use crate::wording::nearest;

/// Deserializes TOML. `path` is what errors call the file.
pub fn parse_toml<T: DeserializeOwned>(text: &str, path: &str) -> Result<T, Error> {
    toml::from_str(text).map_err(|error| {
        let line = Lines::new(text, path).locate(&error.span().unwrap_or_default()).line;
        let is_syntax = toml::de::DeTable::parse(text).is_err();
        Error::invalid(path, line, if is_syntax { syntax_fault(text, &error) } else { reword(error.message().trim()) })
    })
}

/// Refuses a file from a later release before its unknown keys are blamed.
pub(crate) fn require_version(text: &str, path: &str, latest: i64) -> Result<i64, Error> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: Option<toml::Spanned<i64>>,
    }
    match parse_toml::<Versioned>(text, path)?.version {
        Some(version) if (1..=latest).contains(version.get_ref()) => Ok(version.into_inner()),
        Some(version) => {
            let message = format!(
                "it has version {}, but this release reads versions 1 to {latest}; upgrade rubric-tools",
                version.get_ref()
            );
            Err(Lines::new(text, path).error(&version.span(), message))
        }
        None => Err(Error::invalid(path, 1, format!("it lacks the line `version = {latest}` at its top"))),
    }
}

/// Why a text is not TOML. A space pasted from a web page looks right, so it is named.
pub(crate) fn syntax_fault(text: &str, error: &toml::de::Error) -> String {
    let at_fault = text.get(error.span().unwrap_or_default()).unwrap_or_default();
    match at_fault.chars().find(|c| c.is_whitespace() && !c.is_ascii()) {
        Some(space) => format!("it is not valid TOML: replace the U+{:04X} with a plain space", u32::from(space)),
        None => format!("it is not valid TOML: {}", error.message().trim()),
    }
}

fn reword(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let kind = [("unknown field", "key"), ("unknown variant", "value")]
        .into_iter()
        .find(|(opening, _)| message.starts_with(opening));
    let (Some((_, kind)), Some(unknown)) = (kind, quoted.next()) else {
        return message
            .replace("missing field", "this table lacks the key")
            .replace("expected i64", "expected a whole number")
            .replace(
                "invalid type: map, expected a sequence",
                "this must be a list; a table in one opens with double brackets, as `[[twins]]` does",
            );
    };
    let known: Vec<_> = quoted.collect();
    match nearest(unknown, known.iter().copied()) {
        Some(closest) => {
            format!("unknown {kind} `{unknown}`; did you mean `{closest}`? The {kind}s are {}", known.join(", "))
        }
        None if known.is_empty() => format!("unknown {kind} `{unknown}`"),
        None => format!("unknown {kind} `{unknown}`. The {kind}s are {}", known.join(", ")),
    }
}

/// Turns spans of a TOML text into locations.
pub struct Lines<'a> {
    path: &'a str,
    feeds: Vec<usize>,
}

impl<'a> Lines<'a> {
    /// `path` is the file that holds the text.
    pub fn new(text: &str, path: &'a str) -> Self {
        Self { path, feeds: memchr::memchr_iter(b'\n', text.as_bytes()).collect() }
    }

    /// The line on which a span starts.
    pub fn locate(&self, span: &Span) -> Location {
        Location::new(self.path, self.feeds.partition_point(|&feed| feed < span.start) + 1)
    }

    pub(crate) fn error(&self, span: &Span, message: impl ToString) -> Error {
        Error::invalid(self.path, self.locate(span).line, message.to_string())
    }
}
