//! Finds the comments of a Python file.

use crate::offsets::{self, Span};

/// Each `#` outside a string, with the rest of its line.
pub(super) fn comments(text: &str) -> Vec<Span> {
    let (bytes, mut comments) = (text.as_bytes(), Vec::new());
    let mut open_quote: Option<&[u8]> = None;
    let mut at = 0;
    while at < bytes.len() {
        let rest = &bytes[at..];
        at += match (open_quote, rest[0]) {
            (Some(_), b'\\') => 2,
            (Some(quote), byte) if rest.starts_with(quote) || quote.len() == 1 && byte == b'\n' => {
                open_quote = None;
                quote.len()
            }
            (None, mark @ (b'"' | b'\'')) => {
                let width = if rest.starts_with(&[mark; 3]) { 3 } else { 1 };
                open_quote = Some(&rest[..width]);
                width
            }
            (None, b'#') => {
                let end = offsets::line_around(text, at).end;
                comments.push(at..end);
                end - at
            }
            _ => 1,
        };
    }
    comments
}
