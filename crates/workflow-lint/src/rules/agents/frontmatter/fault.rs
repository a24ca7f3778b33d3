//! What can be wrong with frontmatter.

pub(crate) struct Fault {
    pub(crate) kind: FaultKind,
    pub(crate) at: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FaultKind {
    NotAtTop,
    NeverClosed,
    StrayLine,
    ColonInContinuation,
    OpenQuoteAndBracket,
    /// Not YAML, in a way that Claude Code is not known to refuse.
    Doubtful,
    TooLong,
}

impl FaultKind {
    pub(crate) fn is_certain(self) -> bool {
        !matches!(self, Self::Doubtful | Self::TooLong)
    }

    pub(crate) fn cause(self) -> &'static str {
        match self {
            Self::NotAtTop => "the opening `---` is not the first line",
            Self::NeverClosed => "the frontmatter has no closing `---`",
            Self::StrayLine => "this frontmatter line is neither `key: value` nor indented",
            Self::ColonInContinuation => "an unquoted value continues on a line that holds `: `",
            Self::OpenQuoteAndBracket => "a quote and a `[` in the frontmatter are never closed",
            Self::Doubtful => "this frontmatter entry is not valid YAML",
            Self::TooLong => "the frontmatter is over the limit of 64 KiB",
        }
    }

    pub(crate) fn remedy(self) -> &'static str {
        match self {
            Self::NotAtTop => "remove what stands above it",
            Self::NeverClosed => "add a `---` line after the last key",
            Self::StrayLine | Self::ColonInContinuation => {
                "write a value of several lines as `key: |` with its lines indented below"
            }
            Self::OpenQuoteAndBracket => "close both",
            Self::TooLong => "move long text into the body",
            Self::Doubtful => "quote each value, or write it as `key: |` with its lines indented below",
        }
    }
}
