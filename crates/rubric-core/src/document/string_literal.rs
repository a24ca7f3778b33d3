//! Lines up a TOML or JSON string with its spelling in the file, so that lines are true and edits are splices.

use crate::offsets::{OffsetMap, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quoting {
    Json,
    Basic,
    MultiLine,
    Literal,
    MultiLineLiteral,
}

impl Quoting {
    pub(super) fn of_toml(literal: &str) -> Self {
        match literal.as_bytes() {
            [b'"', b'"', b'"', ..] => Self::MultiLine,
            [b'\'', b'\'', b'\'', ..] => Self::MultiLineLiteral,
            [b'\'', ..] => Self::Literal,
            _ => Self::Basic,
        }
    }

    fn has_escapes(self) -> bool {
        !matches!(self, Self::Literal | Self::MultiLineLiteral)
    }

    fn quote_width(self) -> usize {
        if matches!(self, Self::MultiLine | Self::MultiLineLiteral) { 3 } else { 1 }
    }

    /// Text as it is spelt between these quotes.
    pub(crate) fn encode(self, text: &str) -> String {
        if !self.has_escapes() {
            return text.to_owned();
        }
        let multi_line = self == Self::MultiLine;
        let mut spelt = String::with_capacity(text.len());
        for (offset, c) in text.char_indices() {
            // Between triple quotes, only a quote that could join a run needs its backslash.
            let lone = || offset > 0 && text[offset + 1..].starts_with(|next| next != '"');
            match c {
                '\n' | '\t' if multi_line => spelt.push(c),
                '"' if multi_line && lone() => spelt.push(c),
                '"' | '\\' | '\n' | '\t' => spelt.extend(c.escape_default()),
                _ if c.is_ascii_control() => spelt.push_str(&format!("\\u{:04x}", u32::from(c))),
                _ => spelt.push(c),
            }
        }
        spelt
    }
}

/// The parser's `value` with plain line ends, and where each of its characters is spelt in `text`.
pub(super) fn trace(text: &str, literal: &Span, quoting: Quoting, value: &str) -> (String, OffsetMap) {
    let mut at = literal.start + quoting.quote_width();
    let rest = |at: usize| text.get(at..literal.end).unwrap_or_default();
    if quoting.quote_width() == 3 && rest(at).starts_with('\n') {
        at += 1;
    }
    let (mut body, mut map) = (String::with_capacity(value.len()), OffsetMap::default());
    let mut after_return = false;
    for c in value.chars() {
        while quoting == Quoting::MultiLine && is_continuation(rest(at)) {
            at = literal.end - rest(at + 1).trim_start_matches([' ', '\t', '\n']).len();
        }
        if !(after_return && c == '\n') {
            map.mark(body.len(), at);
            body.push(if c == '\r' { '\n' } else { c });
        }
        after_return = c == '\r';
        at += match rest(at).as_bytes() {
            [b'\\', kind, ..] if quoting.has_escapes() => match kind {
                b'u' => 6 * c.len_utf16(),
                b'U' => 10,
                b'x' => 4,
                _ => 2,
            },
            _ => c.len_utf8(),
        };
    }
    map.mark(body.len(), at);
    (body, map)
}

/// A backslash that ends a line, and swallows the whitespace after it.
fn is_continuation(spelling: &str) -> bool {
    matches!(spelling.as_bytes(), [b'\\', b' ' | b'\t' | b'\n', ..])
}
