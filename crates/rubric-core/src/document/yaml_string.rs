//! Lines up a YAML string with its spelling in the file, and spells a new value for it.

use serde_saphyr::granit_parser::ScalarStyle;

use super::string_literal::{Quoting, SPACE};
use crate::diffs;
use crate::offsets::{self, Edit, FileSpan, OffsetMap, Span};

/// A scalar. A comment may stand between its head and its lines.
#[derive(Debug, Clone)]
pub(crate) struct YamlString {
    pub(super) value: String,
    pub(super) quoting: Quoting,
    /// Whether it is a block after `|` or `>`.
    is_block: bool,
    /// A block's `|-` or `>`, or else the whole scalar with its quotes.
    head: FileSpan,
    /// From the end of the head's line to the end of a block's last line.
    lines: FileSpan,
    /// How far the lines of a block are indented, or would be.
    indent: usize,
}

impl YamlString {
    /// `span` is the parser's, which leaves out the head of a block.
    pub(super) fn new(text: &str, value: &str, style: ScalarStyle, span: Span, key: Option<&Span>) -> Self {
        let value = value.replace("\r\n", "\n").replace('\r', "\n");
        let key = key.cloned().unwrap_or(span.start..span.start);
        let indent = key.start - offsets::line_around(text, key.start).start + 2;
        let is_block = matches!(style, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. });
        let quoting = match style {
            ScalarStyle::SingleQuoted { .. } => Quoting::Doubled,
            ScalarStyle::DoubleQuoted { .. } => Quoting::Basic,
            _ => Quoting::Literal,
        };
        if !is_block {
            let end = offsets::line_around(text, span.end).end;
            return Self { value, quoting, is_block, head: span, lines: end..end, indent };
        }
        let sign = text.get(key.end..span.end).and_then(|after| after.find(['|', '>']));
        let Some(start) = sign.filter(|_| !key.is_empty()).map(|sign| key.end + sign) else {
            return Self { value, quoting, is_block, head: span.start..span.start, lines: span, indent };
        };
        let head = start..start + text[start..].find(SPACE).unwrap_or(text.len() - start);
        let first = offsets::line_around(text, start).end;
        let end = offsets::line_around(text, text[..span.end].trim_end_matches(SPACE).len()).end;
        let lines = first..if value.trim_matches(SPACE).is_empty() { first } else { end.max(first) };
        let indent =
            indent_of(&text[lines.clone()]).zip(indent_of(&value)).map_or(indent, |(all, own)| all.saturating_sub(own));
        Self { value, quoting, is_block, head, lines, indent }
    }

    /// Where its text is.
    pub(super) fn content(&self) -> FileSpan {
        if self.is_block { self.lines.clone() } else { self.head.clone() }
    }

    /// Where each character of the value is spelt in the file.
    pub(super) fn map(&self, text: &str) -> OffsetMap {
        // A quote opens it, or the line end after the head of a block.
        let content = self.content();
        let opening = usize::from((self.is_block || self.quoting != Quoting::Literal) && !content.is_empty());
        self.quoting.trace(text, content.start + opening..content.end, &self.value).1
    }

    /// The edits that make it a `|` block with a value. A line that stays keeps its spelling.
    pub(super) fn as_block(&self, text: &str, value: &str) -> Vec<Edit> {
        let (head, spelt): (_, Vec<_>) = match &text[self.head.clone()] {
            head if head.starts_with('|') => (head, text[self.lines.clone()].split('\n').skip(1).collect()),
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

/// The spaces before the first line that has text.
fn indent_of(text: &str) -> Option<usize> {
    text.split('\n').find_map(|line| line.find(|c| c != ' '))
}
