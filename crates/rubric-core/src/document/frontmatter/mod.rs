//! Frontmatter as Claude Code reads it, which is more forgiving than YAML.
//!
//! The block is split into its top-level fields, and each is read alone. So a repeated key does
//! no harm, and a one-line value that YAML refuses stands as it is written.

mod bounds;
mod fault;
mod lines;

use serde_json::Value;

pub(super) use bounds::split_frontmatter;
use bounds::{Bounds, Leniency};
pub use fault::{Fault, FaultKind};
use lines::{
    before_comment, continues, has_open_bracket, has_open_quote, indent_of, is_blank, key_of, lines_from, raw_value,
};

use crate::offsets::Span;

/// The longest in real use is a few kilobytes.
const MAX_BYTES: usize = 64 << 10;

/// The fields at the top of a Markdown file. Every span and offset is of the file's text.
#[non_exhaustive]
pub struct Frontmatter {
    /// What lies between the two `---` lines.
    pub block: Span,
    /// In the order written.
    pub fields: Vec<Field>,
    /// The first thing that is wrong with it.
    pub fault: Option<Fault>,
}

/// A top-level key with its value.
#[non_exhaustive]
pub struct Field {
    /// Without its quotes.
    pub key: String,
    /// From the key to the end of the value.
    pub span: Span,
    /// As YAML reads it, or else its first line as written.
    pub value: Value,
    /// Where a ` #` ends an unquoted value.
    pub cut: Option<usize>,
}

impl Frontmatter {
    /// `text` has no byte-order mark and LF line ends. `None` if it has no frontmatter.
    pub fn read(text: &str) -> Option<Self> {
        let bounds = Bounds::find(text, Leniency::AsLoaded)?;
        let (start, first) = lines_from(text, bounds.inner.start).find(|(_, line)| !is_blank(line))?;
        let end = bounds.body_start.and(Some(bounds.inner.end));

        let misplaced = match end {
            None => Some(FaultKind::NeverClosed),
            Some(_) if bounds.opening > 0 => Some(FaultKind::NotAtTop),
            Some(_) => None,
        };
        // A `---` with no key under it is a horizontal rule.
        if misplaced.is_some() && key_of(first.trim_start()).is_none() {
            return None;
        }
        let limit = text.floor_char_boundary(start + MAX_BYTES);
        if end.is_some_and(|end| end > limit) {
            let fault = Some(Fault { kind: FaultKind::TooLong, at: 0 });
            return Some(Self { block: start..start, fields: Vec::new(), fault });
        }
        let block = start..end.unwrap_or(limit);
        let mut frontmatter = Self { block, fields: Vec::new(), fault: None };
        frontmatter.read_fields(text, indent_of(first));
        if frontmatter.fault.is_some() {
            frontmatter.read_as_one_document(text);
        }
        if let Some(kind) = misplaced {
            frontmatter.fault = Some(Fault { kind, at: 0 });
        }
        Some(frontmatter)
    }

    /// The last field with this key.
    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields.iter().rfind(|field| field.key == key)
    }

    /// The value of `key` as text, unless it is absent or blank.
    pub fn text(&self, key: &str) -> Option<String> {
        match &self.field(key)?.value {
            Value::Null => None,
            Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
            other => Some(other.to_string()),
        }
    }

    fn read_fields(&mut self, text: &str, indent: usize) {
        let mut open: Option<(&str, usize, usize)> = None;
        for (at, line) in lines_from(&text[..self.block.end], self.block.start) {
            if is_blank(line) || indent_of(line) > indent {
                continue;
            }
            let line_start = at;
            let (at, line) = (at + indent_of(line), line.trim_start_matches([' ', '\t']));
            if let Some((key, value)) = key_of(line) {
                if let Some((key, start, value)) = open.replace((key, at, at + value)) {
                    self.add(text, key, start, value..line_start);
                }
                if key.starts_with('<') {
                    self.note(FaultKind::Doubtful, at);
                }
            } else if !open.is_some_and(|(_, _, value)| continues(&text[value..at], line)) {
                self.note(FaultKind::StrayLine, at);
            }
        }
        if let Some((key, start, value)) = open {
            self.add(text, key, start, value..self.block.end);
        }

        let mut values = self.fields.iter().map(|field| raw_value(&text[field.span.clone()]));
        if self.fault.as_ref().is_some_and(|fault| fault.kind == FaultKind::Doubtful)
            && values.clone().any(has_open_bracket)
            && let Some(index) = values.position(has_open_quote)
        {
            self.note(FaultKind::OpenQuoteAndBracket, self.fields[index].span.start);
        }
    }

    fn add(&mut self, text: &str, key: &str, start: usize, value: Span) {
        let written = text[value.clone()].trim_end();
        let span = start..value.start + written.len();
        let mut lines = lines_from(&text[..span.end], value.start);
        let (_, first) = lines.next().unwrap_or_default();
        let mut more = lines.filter(|(_, line)| !is_blank(line)).peekable();
        let one_line = more.peek().is_none();
        let plain = is_plain(first);
        let kept = before_comment(first);
        let has_colon = kept.contains(": ") || kept.ends_with(':');
        let cut = (plain && !has_colon && kept.len() < first.len()).then(|| value.start + kept.len());

        let value = if plain && one_line {
            if has_colon && key.contains(|c: char| c.is_ascii_digit()) {
                self.note(FaultKind::UnquotedColon, start);
            }
            Value::from(if has_colon { first } else { kept }.trim())
        } else if let Some(value) = parse_value(written) {
            value
        } else {
            if let Some(Fault { kind, at }) = fault_of_value(first, more.collect(), start) {
                self.note(kind, at);
            }
            Value::from(first.trim())
        };
        self.fields.push(Field { key: key.to_owned(), span, value, cut });
    }

    /// Valid YAML always loads, also where fields cannot be read alone: aliases, a flow mapping.
    fn read_as_one_document(&mut self, text: &str) {
        let block = &text[self.block.clone()];
        let Ok(Value::Object(map)) = serde_saphyr::from_str(block) else { return };
        if map.keys().any(|key| key.starts_with('<') && key != "<<") {
            return;
        }
        self.fault = None;
        self.fields = map
            .into_iter()
            .filter_map(|(key, value)| {
                let at = block.find(&key)?;
                let span = self.block.start + at..self.block.start + at + key.len();
                Some(Field { key, span, value, cut: None })
            })
            .collect();
    }

    /// Keeps the first fault, or the first certain one.
    fn note(&mut self, kind: FaultKind, at: usize) {
        if self.fault.as_ref().is_none_or(|fault| kind.is_certain() && !fault.kind.is_certain()) {
            self.fault = Some(Fault { kind, at });
        }
    }
}

impl Field {
    /// Where its key is.
    pub fn key_span(&self) -> Span {
        self.span.start..self.span.end.min(self.span.start + self.key.len())
    }
}

/// Why YAML refuses the value of the field at `start`, unless Claude Code takes it as it is written.
fn fault_of_value(first: &str, more: Vec<(usize, &str)>, start: usize) -> Option<Fault> {
    let head = before_comment(first).trim();
    if head.starts_with(['"', '\'']) {
        return Some(Fault { kind: FaultKind::BadQuotes, at: start });
    }
    if more.is_empty() && !has_open_quote(head) {
        return None;
    }
    for (at, line) in more {
        let line = before_comment(line).trim_start().trim_start_matches("- ");
        let Some((_, value)) = key_of(line) else { continue };
        if is_plain(head) {
            return Some(Fault { kind: FaultKind::ColonInContinuation, at });
        }
        // The lines of a block of text may hold anything.
        if line[value..].trim_start().starts_with(['|', '>']) {
            break;
        }
        if head.is_empty() && is_plain(&line[value..]) && line[value..].contains(": ") {
            return Some(Fault { kind: FaultKind::UnquotedColon, at });
        }
    }
    let kind = if is_plain(head) && head.contains(": ") { FaultKind::UnquotedColon } else { FaultKind::Doubtful };
    Some(Fault { kind, at: start })
}

/// Whether a value opens with none of YAML's marks.
fn is_plain(value: &str) -> bool {
    value.trim_start().starts_with(|c| !"\"'[{|>&*!".contains(c))
}

/// The value after a key's colon, as YAML. Its lines are indented, since a quote or a bracket may
/// close at the margin.
fn parse_value(written: &str) -> Option<Value> {
    let entry = format!("key:{}\n", written.replace('\n', "\n "));
    serde_saphyr::from_str::<Value>(&entry).ok()?.get_mut("key").map(Value::take)
}
