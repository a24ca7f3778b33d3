//! Lines up a YAML string with its spelling in the file, and spells a new value for it.

use crate::diffs;
use crate::offsets::{self, Edit, FileSpan, OffsetMap, Span};

const SPACE: [char; 3] = [' ', '\t', '\n'];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// A block after `|`.
    Literal,
    /// A block after `>`.
    Folded,
}

/// A scalar. A comment may stand between its head and its lines.
#[derive(Debug, Clone)]
pub(crate) struct YamlString {
    pub(super) value: String,
    style: Style,
    /// A block's `|-` or `>`, or else the whole scalar with its quotes.
    head: FileSpan,
    /// From the end of the head's line to the end of a block's last line.
    lines: FileSpan,
    /// How far the lines of a block are indented, or would be.
    indent: usize,
}

impl YamlString {
    /// `span` is the parser's, which leaves out the head of a block.
    pub(super) fn new(text: &str, value: &str, style: Style, span: Span, key: Option<&Span>) -> Self {
        let value = value.replace("\r\n", "\n").replace('\r', "\n");
        let key = key.cloned().unwrap_or(span.start..span.start);
        let indent = key.start - offsets::line_around(text, key.start).start + 2;
        if !matches!(style, Style::Literal | Style::Folded) {
            let end = offsets::line_around(text, span.end).end;
            return Self { value, style, head: span, lines: end..end, indent };
        }
        let sign = text.get(key.end..span.end).and_then(|after| after.find(['|', '>']));
        let Some(start) = sign.filter(|_| !key.is_empty()).map(|sign| key.end + sign) else {
            return Self { value, style, head: span.start..span.start, lines: span, indent };
        };
        let head = start..start + text[start..].find(SPACE).unwrap_or(text.len() - start);
        let first = offsets::line_around(text, start).end;
        let end = offsets::line_around(text, text[..span.end].trim_end_matches(SPACE).len()).end;
        let lines = first..if value.trim_matches(SPACE).is_empty() { first } else { end.max(first) };
        let indent =
            indent_of(&text[lines.clone()]).zip(indent_of(&value)).map_or(indent, |(all, own)| all.saturating_sub(own));
        Self { value, style, head, lines, indent }
    }

    /// Where its text is.
    pub(super) fn content(&self) -> FileSpan {
        if matches!(self.style, Style::Literal | Style::Folded) { self.lines.clone() } else { self.head.clone() }
    }

    /// Where each character of the value is spelt in the file.
    pub(super) fn map(&self, text: &str) -> OffsetMap {
        let (content, mut map) = (self.content(), OffsetMap::default());
        let mut at = content.start + usize::from(self.style != Style::Plain && !content.is_empty());
        let rest = |at: usize| text.get(at..content.end).unwrap_or_default();
        let has_escapes = self.style == Style::DoubleQuoted;
        for (offset, c) in self.value.char_indices() {
            // Indentation, and the line ends that are folded away.
            while !rest(at).starts_with(c) && rest(at).starts_with(SPACE) || has_escapes && rest(at).starts_with("\\\n")
            {
                at += 1 + usize::from(rest(at).starts_with('\\'));
            }
            map.mark(offset, at);
            at += match rest(at).as_bytes() {
                [b'\\', b'x', ..] if has_escapes => 4,
                [b'\\', b'u', ..] if has_escapes => 6 * c.len_utf16(),
                [b'\\', b'U', ..] if has_escapes => 10,
                [b'\\', kind, ..] if has_escapes && (!SPACE.contains(&c) || b"nrt \t".contains(kind)) => 2,
                [b'\'', b'\'', ..] if self.style == Style::SingleQuoted && c == '\'' => 2,
                _ if rest(at).starts_with(c) => c.len_utf8(),
                _ => 0,
            };
        }
        map.mark(self.value.len(), at);
        map
    }

    /// A piece of the value as this string spells it.
    pub(super) fn encode(&self, piece: &str) -> String {
        match self.style {
            Style::DoubleQuoted => escaped(piece),
            Style::SingleQuoted => piece.replace('\'', "''"),
            _ => piece.to_owned(),
        }
    }

    /// The edits that make it a `|` block with a value. A line that stays keeps its spelling.
    pub(super) fn as_block(&self, text: &str, value: &str) -> Vec<Edit> {
        let (head, spelt): (_, Vec<_>) = match self.style {
            Style::Literal => (&text[self.head.clone()], text[self.lines.clone()].split('\n').skip(1).collect()),
            _ => (if value.ends_with('\n') { "|" } else { "|-" }, Vec::new()),
        };
        let old: Vec<_> = self.value.split('\n').take(spelt.len()).collect();
        let new: Vec<_> = value.trim_end_matches('\n').split('\n').collect();
        let mut lines = String::new();
        for step in diffs::steps(&old, &new) {
            for (index, line) in new[step.new].iter().enumerate() {
                lines.push('\n');
                if step.is_equal {
                    lines += spelt[step.old.start + index];
                } else if !line.is_empty() {
                    lines += &(" ".repeat(self.indent) + line);
                }
            }
        }
        vec![Edit::new(self.head.clone(), head), Edit::new(self.lines.clone(), lines)]
    }

    /// The edits that put a scalar of one line in its place.
    pub(super) fn as_line(&self, scalar: &str) -> Vec<Edit> {
        vec![Edit::new(self.head.clone(), scalar), Edit::new(self.lines.clone(), "")]
    }
}

/// A text as it is spelt between double quotes.
pub(super) fn escaped(text: &str) -> String {
    let spell = |c: char| match c {
        '"' | '\\' | '\n' | '\t' => c.escape_default().to_string(),
        _ if c.is_control() || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c) => {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.to_string(),
    };
    text.chars().map(spell).collect()
}

/// The spaces before the first line that has text.
fn indent_of(text: &str) -> Option<usize> {
    text.split('\n').find_map(|line| line.find(|c| c != ' '))
}
