//! Lines up a TOML, JSON or YAML string with its spelling in the file, so that lines are true and edits are splices.

use crate::offsets::{OffsetMap, Span};

pub(super) const SPACE: [char; 3] = [' ', '\t', '\n'];

/// How a string spells its text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quoting {
    /// In double quotes, with backslashes.
    Basic,
    /// The same in TOML's triple quotes.
    MultiLine,
    /// In YAML's single quotes, where one is written twice.
    Doubled,
    /// As it is.
    Literal,
}

impl Quoting {
    /// That of a TOML or JSON string, and where its text is. `literal` includes the quotes.
    pub(super) fn of(text: &str, literal: &Span) -> (Self, Span) {
        let (quoting, width) = match text[literal.clone()].as_bytes() {
            [b'"', b'"', b'"', ..] => (Self::MultiLine, 3),
            [b'\'', b'\'', b'\'', ..] => (Self::Literal, 3),
            [b'\'', ..] => (Self::Literal, 1),
            _ => (Self::Basic, 1),
        };
        let start = literal.start + width;
        (quoting, start + usize::from(text[start..].starts_with('\n'))..literal.end - width)
    }

    /// Text as it is spelt between these quotes.
    pub(crate) fn encode(self, text: &str) -> String {
        let multi_line = match self {
            Self::Literal => return text.to_owned(),
            Self::Doubled => return text.replace('\'', "''"),
            _ => self == Self::MultiLine,
        };
        let mut spelt = String::with_capacity(text.len());
        for (offset, c) in text.char_indices() {
            // Between triple quotes, only a quote that could join a run needs its backslash.
            let lone = || offset > 0 && text[offset + 1..].starts_with(|next| next != '"');
            match c {
                '\n' | '\t' if multi_line => spelt.push(c),
                '"' if multi_line && lone() => spelt.push(c),
                '"' | '\\' | '\n' | '\t' => spelt.extend(c.escape_default()),
                _ if needs_number(c) => spelt.push_str(&format!("\\u{:04x}", u32::from(c))),
                _ => spelt.push(c),
            }
        }
        spelt
    }

    /// The parser's `value` with plain line ends, and where each of its characters is spelt in `text[content]`.
    pub(super) fn trace(self, text: &str, content: Span, value: &str) -> (String, OffsetMap) {
        let has_escapes = matches!(self, Self::Basic | Self::MultiLine);
        let (mut body, mut map) = (String::with_capacity(value.len()), OffsetMap::default());
        let mut rest = text.get(content.clone()).unwrap_or_default();
        let mut after_return = false;
        for c in value.chars() {
            // Indentation, and the line ends that are folded away or follow a backslash.
            while let Some(after) = match rest.as_bytes() {
                [b' ' | b'\t' | b'\n', ..] if !rest.starts_with(c) => Some(&rest[1..]),
                [b'\\', ..] if has_escapes && rest[1..].trim_start_matches([' ', '\t']).starts_with('\n') => {
                    Some(rest[1..].trim_start_matches(SPACE))
                }
                _ => None,
            } {
                rest = after;
            }
            if !(after_return && c == '\n') {
                map.mark(body.len(), content.end - rest.len());
                body.push(if c == '\r' { '\n' } else { c });
            }
            after_return = c == '\r';
            let length = match rest.as_bytes() {
                [b'\\', b'x', ..] if has_escapes => 4,
                [b'\\', b'u', ..] if has_escapes => 6 * c.len_utf16(),
                [b'\\', b'U', ..] if has_escapes => 10,
                [b'\\', kind, ..] if has_escapes && (!SPACE.contains(&c) || b"nrt \t".contains(kind)) => 2,
                [b'\'', b'\'', ..] if self == Self::Doubled && c == '\'' => 2,
                _ if rest.starts_with(c) => c.len_utf8(),
                _ => 0,
            };
            rest = &rest[rest.ceil_char_boundary(length)..];
        }
        map.mark(body.len(), content.end - rest.len());
        (body, map)
    }
}

/// Control characters, and those that YAML takes for a line end or refuses.
fn needs_number(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
