//! One step of an address.

use std::fmt;

use super::quoting::{quote_step, split, unquote};
use crate::error::Error;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Part(String),
    Fence(String),
    Line(String),
    From(String),
    To(String),
    Key(String),
}

impl Step {
    /// The steps of an address that has no file.
    pub(crate) fn parse_all(text: &str) -> Result<Vec<Self>, Error> {
        let steps = split(text).into_iter().map(Self::parse).collect::<Option<_>>();
        steps.ok_or_else(|| Error::Usage(format!("the place `{text}` has an empty step")))
    }

    pub(super) fn parse(piece: &str) -> Option<Self> {
        let (make, text): (fn(String) -> Self, _) = match piece.split_once(':') {
            Some(("fence", text)) => (Self::Fence, text),
            Some(("line", text)) => (Self::Line, text),
            Some(("from", text)) => (Self::From, text),
            Some(("to", text)) => (Self::To, text),
            // A title such as "key: value" is no key.
            Some(("key", name)) if !name.starts_with(' ') => (Self::Key, name),
            _ => (Self::Part, piece),
        };
        let text = unquote(text.trim());
        // `""` is the heading that has no title.
        if text.trim().is_empty() && piece.trim() != "\"\"" {
            return None;
        }
        Some(make(text.trim().to_owned()))
    }

    pub(crate) fn text(&self) -> &str {
        let (Self::Part(text)
        | Self::Fence(text)
        | Self::Line(text)
        | Self::From(text)
        | Self::To(text)
        | Self::Key(text)) = self;
        text
    }
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keyword = match self {
            Self::Part(_) => "",
            Self::Fence(_) => "fence:",
            Self::Line(_) => "line:",
            Self::From(_) => "from:",
            Self::To(_) => "to:",
            Self::Key(_) => "key:",
        };
        write!(out, "{keyword}{}", quote_step(self.text()))
    }
}
