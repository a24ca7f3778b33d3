//! Frontmatter as Claude Code reads it, which is more forgiving than YAML.
//!
//! The block is split into its top-level entries, and each is read alone. So a repeated key does
//! no harm, and a one-line value that YAML refuses stands as it is written.

use std::ops::Range;

use serde_json::Value;

/// The longest in real use is a few kilobytes.
const MAX_BYTES: usize = 64 << 10;

pub(crate) struct Frontmatter<'a> {
    /// What lies between the two `---` lines.
    pub(super) block: Range<usize>,
    pub(super) entries: Vec<Entry<'a>>,
    pub(super) fault: Option<Fault>,
}

pub(super) struct Entry<'a> {
    pub(super) key: &'a str,
    /// From the key to the end of the value.
    pub(super) span: Range<usize>,
    pub(super) value: Value,
    /// Where a ` #` ends an unquoted value.
    pub(super) cut: Option<usize>,
}

pub(super) struct Fault {
    pub(super) kind: FaultKind,
    pub(super) at: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FaultKind {
    NotAtTop,
    NeverClosed,
    StrayLine,
    ColonInContinuation,
    OpenQuoteAndBracket,
    /// Not YAML, in a way that Claude Code is not known to refuse.
    Doubtful,
    TooLong,
}

impl<'a> Frontmatter<'a> {
    /// `text` has no byte-order mark and LF line ends. `None` if it has no frontmatter.
    pub(crate) fn read(text: &'a str) -> Option<Self> {
        let opening = text.len() - skip_blanks_and_comments(text).len();
        let mut lines = lines_from(text, opening);
        lines.next().filter(|(_, line)| line.trim_end() == "---")?;
        let (start, first) = lines.clone().find(|(_, line)| !is_blank(line))?;
        let end = lines.find(|(_, line)| line.starts_with("---")).map(|(at, _)| at);

        let misplaced = match end {
            None => Some(FaultKind::NeverClosed),
            Some(_) => (opening > 0).then_some(FaultKind::NotAtTop),
        };
        // A `---` with no key under it is a horizontal rule.
        if misplaced.is_some() && key_of(first.trim_start()).is_none() {
            return None;
        }
        let limit = text.floor_char_boundary(start + MAX_BYTES);
        if end.is_some_and(|end| end > limit) {
            let fault = Some(Fault { kind: FaultKind::TooLong, at: 0 });
            return Some(Self { block: start..start, entries: Vec::new(), fault });
        }
        let block = start..end.unwrap_or(limit);
        let mut frontmatter = Self { block, entries: Vec::new(), fault: None };
        frontmatter.read_entries(text, indent_of(first));
        if frontmatter.fault.is_some() {
            frontmatter.read_as_one_document(text);
        }
        if let Some(kind) = misplaced {
            frontmatter.fault = Some(Fault { kind, at: 0 });
        }
        Some(frontmatter)
    }

    /// The last entry with this key.
    pub(super) fn entry(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries.iter().rfind(|entry| entry.key == key)
    }

    /// The value of `key` as text, unless it is absent or blank.
    pub(super) fn text(&self, key: &str) -> Option<String> {
        match &self.entry(key)?.value {
            Value::Null => None,
            Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
            other => Some(other.to_string()),
        }
    }

    fn read_entries(&mut self, text: &'a str, indent: usize) {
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

        let unread = || self.entries.iter().map(|entry| raw_value(&text[entry.span.clone()]));
        if self.fault.as_ref().is_some_and(|fault| fault.kind == FaultKind::Doubtful)
            && unread().any(has_open_bracket)
            && let Some(index) = unread().position(has_open_quote)
        {
            self.note(FaultKind::OpenQuoteAndBracket, self.entries[index].span.start);
        }
    }

    fn add(&mut self, text: &str, key: &'a str, start: usize, value: Range<usize>) {
        let written = text[value.clone()].trim_end();
        let span = start..value.start + written.len();
        let mut lines = lines_from(&text[..span.end], value.start);
        let (_, first) = lines.next().unwrap_or_default();
        let mut more = lines.filter(|(_, line)| !is_blank(line)).peekable();
        let one_line = more.peek().is_none();
        let plain = first.trim_start().starts_with(|c| !"\"'[{|>&*!".contains(c));
        let kept = before_comment(first);
        let has_colon = kept.contains(": ") || kept.ends_with(':');
        let cut = (plain && !has_colon && kept.len() < first.len()).then(|| value.start + kept.len());

        let value = if plain && one_line {
            Value::from(if has_colon { first } else { kept }.trim())
        } else if let Some(value) = parse_value(written) {
            value
        } else {
            let colon = more.find(|(_, line)| key_of(before_comment(line).trim_start()).is_some());
            match colon.filter(|_| plain && !kept.trim().is_empty()) {
                Some((at, _)) => self.note(FaultKind::ColonInContinuation, at),
                None if !one_line || has_open_quote(first.trim()) => self.note(FaultKind::Doubtful, start),
                None => {}
            }
            Value::from(first.trim())
        };
        self.entries.push(Entry { key, span, value, cut });
    }

    /// Valid YAML always loads, also where entries cannot be read alone: aliases, a flow mapping.
    fn read_as_one_document(&mut self, text: &'a str) {
        let block = &text[self.block.clone()];
        let Ok(Value::Object(map)) = serde_saphyr::from_str(block) else { return };
        if map.keys().any(|key| key.starts_with('<') && key != "<<") {
            return;
        }
        self.fault = None;
        self.entries = map
            .into_iter()
            .filter_map(|(key, value)| {
                let at = block.find(&key)?;
                let span = self.block.start + at..self.block.start + at + key.len();
                Some(Entry { key: &text[span.clone()], span, value, cut: None })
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

impl Entry<'_> {
    pub(super) fn key_span(&self) -> Range<usize> {
        self.span.start..self.span.end.min(self.span.start + self.key.len())
    }
}

impl FaultKind {
    pub(super) fn is_certain(self) -> bool {
        !matches!(self, Self::Doubtful | Self::TooLong)
    }

    pub(super) fn cause(self) -> &'static str {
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

    pub(super) fn remedy(self) -> &'static str {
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

/// The value after a key's colon, as YAML. Its lines are indented, since a quote or a bracket may
/// close at the margin.
fn parse_value(written: &str) -> Option<Value> {
    let entry = format!("key:{}\n", written.replace('\n', "\n "));
    serde_saphyr::from_str::<Value>(&entry).ok()?.get_mut("key").map(Value::take)
}

/// Whether an unindented `line` belongs to the value written so far.
fn continues(value: &str, line: &str) -> bool {
    let head = before_comment(value.lines().next().unwrap_or_default()).trim();
    let is_item = line == "-" || line.starts_with("- ");
    (head.is_empty() && is_item) || has_open_quote(head) || has_open_bracket(head)
}

/// The key of a `key: value` line, and the offset just after its colon.
fn key_of(line: &str) -> Option<(&str, usize)> {
    let colon = memchr::memchr_iter(b':', line.as_bytes())
        .find(|&at| matches!(line.as_bytes().get(at + 1), None | Some(b' ' | b'\t')))?;
    let key = line[..colon].trim_end().trim_matches(['"', '\'']);
    (!key.is_empty() && !line.starts_with("- ")).then_some((key, colon + 1))
}

fn raw_value(entry: &str) -> &str {
    entry.split_once(':').map_or("", |(_, value)| value.trim())
}

fn has_open_quote(value: &str) -> bool {
    let inner = value.strip_prefix('[').map_or(value, str::trim_start);
    inner.chars().next().is_some_and(|quote| matches!(quote, '"' | '\'') && inner.matches(quote).count() % 2 == 1)
}

fn has_open_bracket(value: &str) -> bool {
    let count = |marks: [char; 2]| value.matches(marks).count();
    (value.starts_with(['[', '{']) || has_open_quote(value)) && count(['[', '{']) > count([']', '}'])
}

fn before_comment(line: &str) -> &str {
    let comment = memchr::memchr_iter(b'#', line.as_bytes()).find(|&at| line[..at].ends_with([' ', '\t']));
    &line[..comment.map_or(line.len(), |at| at - 1)]
}

fn skip_blanks_and_comments(text: &str) -> &str {
    let mut rest = text.trim_start();
    while let Some((_, after)) = rest.strip_prefix("<!--").and_then(|comment| comment.split_once("-->")) {
        rest = after.trim_start();
    }
    rest
}

fn is_blank(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with('#')
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn lines_from(text: &str, start: usize) -> impl Iterator<Item = (usize, &str)> + Clone {
    text[start..].split('\n').scan(start, |next, line| {
        let at = *next;
        *next += line.len() + 1;
        Some((at, line))
    })
}
