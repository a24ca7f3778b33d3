//! One decoded file: clean text for reading, the bytes as saved for writing.

mod read_error;

use std::sync::OnceLock;

pub use read_error::ReadError;

use crate::finding::Location;
use crate::offsets::{self, Edit, OffsetMap, Span};

const BYTE_ORDER_MARK: char = '\u{feff}';
const BLOCK_BYTES: usize = 1024;

/// A UTF-8 text file.
#[derive(Debug)]
pub struct File {
    path: String,
    saved: String,
    /// Present when `saved` has a byte-order mark or a carriage return.
    clean: Option<(String, OffsetMap)>,
    line_starts: OnceLock<Vec<usize>>,
    /// How many characters come before each block of [`BLOCK_BYTES`].
    characters_before: OnceLock<Vec<usize>>,
}

impl File {
    pub(crate) fn new(path: impl Into<String>, saved: String) -> Self {
        let unclean = saved.starts_with(BYTE_ORDER_MARK) || memchr::memchr(b'\r', saved.as_bytes()).is_some();
        let clean = unclean.then(|| clean(&saved));
        Self { path: path.into(), saved, clean, line_starts: OnceLock::new(), characters_before: OnceLock::new() }
    }

    /// Relative to the root, with `/`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The text without a byte-order mark, and with `\n` for every line end.
    pub fn text(&self) -> &str {
        self.clean.as_ref().map_or(&self.saved, |(text, _)| text)
    }

    /// The text exactly as it is saved.
    pub fn saved(&self) -> &str {
        &self.saved
    }

    /// Where a span of [`text`](Self::text) starts.
    pub fn locate(&self, span: Span) -> Location {
        let text = self.text();
        let start = text.floor_char_boundary(span.start);
        let line = self.line_starts().partition_point(|&line_start| line_start <= start);
        let column = self.characters_in(self.line_starts()[line - 1]..start) + 1;
        let marked = &text[start..text.floor_char_boundary(span.end.max(start))];
        let width = marked.chars().take_while(|&c| c != '\n').count();
        let end_column = (width > 0).then_some(column + width);
        Location { path: self.path.clone(), line, column, end_column, span: Some(start..start + marked.len()) }
    }

    /// The whole file as it would be saved with a span of [`text`](Self::text) replaced.
    pub fn splice(&self, span: Span, text: &str) -> String {
        self.splice_all([Edit::new(span, text)]).unwrap_or_else(|| self.saved.clone())
    }

    pub(crate) fn splice_all(&self, edits: impl IntoIterator<Item = Edit>) -> Option<String> {
        let Some((_, map)) = &self.clean else { return offsets::apply(&self.saved, edits) };
        let line_end = self.usual_line_end();
        let as_saved = |edit: Edit| Edit::new(map.source_span(&edit.span), edit.text.replace('\n', line_end));
        offsets::apply(&self.saved, edits.into_iter().map(as_saved))
    }

    /// The span of a line, without its line end. Lines count from 1.
    pub fn line_span(&self, number: usize) -> Option<Span> {
        let start = *self.line_starts().get(number.checked_sub(1)?)?;
        Some(start..self.line_starts().get(number).map_or(self.text().len(), |next| next - 1))
    }

    /// A prompt in JSON is one long line, so counting from its start for each finding would be slow.
    fn characters_in(&self, span: Span) -> usize {
        if span.len() < BLOCK_BYTES {
            return self.text()[span].chars().count();
        }
        self.characters_up_to(span.end) - self.characters_up_to(span.start)
    }

    fn characters_up_to(&self, offset: usize) -> usize {
        let bytes = self.text().as_bytes();
        let totals = self.characters_before.get_or_init(|| {
            let mut totals = vec![0];
            for block in bytes.chunks(BLOCK_BYTES) {
                totals.push(totals[totals.len() - 1] + character_starts(block));
            }
            totals
        });
        let block = offset / BLOCK_BYTES;
        totals[block] + character_starts(&bytes[block * BLOCK_BYTES..offset])
    }

    /// What most of its lines end with, as it is saved.
    pub fn usual_line_end(&self) -> &'static str {
        match self.saved.matches('\n').count() {
            0 if self.saved.contains('\r') => "\r",
            feeds if self.saved.matches("\r\n").count() * 2 > feeds => "\r\n",
            _ => "\n",
        }
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let after_feeds = memchr::memchr_iter(b'\n', self.text().as_bytes()).map(|feed| feed + 1);
            std::iter::once(0).chain(after_feeds).collect()
        })
    }
}

/// In UTF-8, each byte of a character but its first has the form `10xxxxxx`.
fn character_starts(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte >> 6 != 0b10).count()
}

fn clean(saved: &str) -> (String, OffsetMap) {
    let (mut text, mut map) = (String::with_capacity(saved.len()), OffsetMap::default());
    let mut rest = saved.trim_start_matches(BYTE_ORDER_MARK);
    loop {
        map.mark(text.len(), saved.len() - rest.len());
        let Some((line, after)) = rest.split_once('\r') else { break };
        text.push_str(line);
        text.push('\n');
        rest = after.strip_prefix('\n').unwrap_or(after);
    }
    text.push_str(rest);
    (text, map)
}
