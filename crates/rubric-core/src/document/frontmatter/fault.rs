//! What can be wrong with frontmatter.

/// Something that is wrong with frontmatter.
#[derive(Clone, Copy)]
pub struct Fault {
    /// What it is.
    pub kind: FaultKind,
    /// Its offset.
    pub at: usize,
}

/// The kinds of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FaultKind {
    /// Something stands above the opening line.
    NotAtTop,
    /// It has no closing line.
    NeverClosed,
    /// A line belongs to no field.
    StrayLine,
    /// A later line of an unquoted value looks like a field.
    ColonInContinuation,
    /// An unquoted value holds `: `, and is nested, runs over several lines, or has a key with a digit.
    UnquotedColon,
    /// A value opens with a quote, and is not one quoted text.
    BadQuotes,
    /// A quote and a bracket are both left open.
    OpenQuoteAndBracket,
    /// Not YAML, in a way that Claude Code is not known to refuse.
    Doubtful,
    /// It is too long to read.
    TooLong,
}

impl FaultKind {
    /// Whether Claude Code is known to refuse it.
    pub fn is_certain(self) -> bool {
        !matches!(self, Self::Doubtful | Self::TooLong)
    }

    /// What is wrong, for a message.
    pub fn cause(self) -> &'static str {
        match self {
            Self::NotAtTop => "the opening `---` is not the first line",
            Self::NeverClosed => "the frontmatter has no closing `---`",
            Self::StrayLine => "this frontmatter line is neither `key: value` nor indented",
            Self::ColonInContinuation => "an unquoted value continues on a line that holds `: `",
            Self::UnquotedColon => "this unquoted value holds `: `",
            Self::BadQuotes => "this value opens with a quote, but is not one valid quoted text",
            Self::OpenQuoteAndBracket => "a quote and a `[` in the frontmatter are never closed",
            Self::Doubtful => "this frontmatter entry is not valid YAML",
            Self::TooLong => "the frontmatter is over the limit of 64 KiB",
        }
    }

    /// What to do about it, for a message.
    pub fn remedy(self) -> &'static str {
        match self {
            Self::NotAtTop => "remove what stands above it",
            Self::NeverClosed => "add a `---` line after the last key",
            Self::StrayLine | Self::ColonInContinuation => {
                "write a value of several lines as `key: |` with its lines indented below"
            }
            Self::UnquotedColon => "put the value in quotes",
            Self::BadQuotes => "write it as `key: |` with the text indented below, where quotes need no care",
            Self::OpenQuoteAndBracket => "close both",
            Self::TooLong => "move long text into the body",
            Self::Doubtful => "quote each value, or write it as `key: |` with its lines indented below",
        }
    }
}
