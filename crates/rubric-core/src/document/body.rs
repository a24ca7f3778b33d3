//! The text of a prompt, shared with its file where that holds it as it is.

use std::ops::Deref;
use std::sync::Arc;

use crate::file::File;
use crate::offsets::Span;

#[derive(Debug, Clone)]
pub(crate) enum Body {
    /// A span of the file's text.
    InFile(Arc<File>, Span),
    /// Text that was decoded or put together.
    Own(Arc<str>),
}

impl Deref for Body {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::InFile(file, span) => &file.text()[span.clone()],
            Self::Own(text) => text,
        }
    }
}

impl Default for Body {
    fn default() -> Self {
        Self::Own(Arc::default())
    }
}

impl<T: Into<Arc<str>>> From<T> for Body {
    fn from(text: T) -> Self {
        Self::Own(text.into())
    }
}
