//! Folds the ways of typing one text into one spelling.

use unicode_normalization::UnicodeNormalization;

use super::marks::{InlineMarks, list_marker};
use crate::offsets::{OffsetMap, Span};

/// What a byte of the source is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Prose,
    /// Code, in which a backslash or an entity means itself.
    Verbatim,
    Dropped,
}

const ENTITIES: [(&str, &str); 7] = [
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&amp;", "&"),
    ("&quot;", "\""),
    ("&nbsp;", " "),
    ("&ndash;", "-"),
    ("&mdash;", "—"),
];

#[derive(Default)]
pub(super) struct Folded {
    pub(super) text: String,
    pub(super) map: OffsetMap,
    /// Offsets of the `-` that stand for a long dash, which parts words where a hyphen joins them.
    pub(super) long_dashes: Vec<usize>,
    /// Whitespace that is not written yet: where it starts, and how many line ends it holds.
    gap: Option<(usize, usize)>,
}

/// Folds `source[span]`. `classes` has an entry for each of its bytes.
pub(super) fn fold(source: &str, span: Span, classes: &[Class]) -> Folded {
    let mut folded = Folded { text: String::with_capacity(span.len()), ..Folded::default() };
    let bytes = &source.as_bytes()[..span.end];
    let class = |at: usize| classes[at - span.start];
    let mut at = span.start;
    while at < span.end {
        let rest = || source.get(at..span.end).unwrap_or_default();
        at += match bytes[at] {
            _ if class(at) == Class::Dropped => 1,
            byte if byte.is_ascii_whitespace() => {
                folded.space(at, byte == b'\n');
                1
            }
            b'\\' if class(at) == Class::Prose => match bytes.get(at + 1) {
                Some(b'\n') => 1,
                Some(next) if next.is_ascii_punctuation() => 1 + folded.write(at + 1, &rest()[1..2]),
                _ => folded.write(at, "\\"),
            },
            b'&' if class(at) == Class::Prose => match ENTITIES.iter().find(|(name, _)| rest().starts_with(name)) {
                Some((name, meaning)) => {
                    folded.write_forms(at, meaning);
                    name.len()
                }
                None => folded.write(at, "&"),
            },
            byte if byte.is_ascii() => {
                let length = 1 + plain_run(&bytes[at + 1..], &classes[at + 1 - span.start..]);
                folded.write(at, &rest()[..length])
            }
            _ => folded.write_cluster(at, rest()),
        };
    }
    folded.map.mark(folded.text.len(), span.end);
    folded
}

/// How many bytes need no folding: ASCII words with single spaces between them. Most of a prompt is such runs.
fn plain_run(bytes: &[u8], classes: &[Class]) -> usize {
    const STEP: usize = 16;
    // With no short circuit, the compiler tests a whole step at once.
    let needs_folding = |byte: u8, next: u8, class: Class| {
        let is_special = !(b' '..=b'~').contains(&byte) | (byte == b'\\') | (byte == b'&');
        is_special | (class == Class::Dropped) | (byte == b' ') & (next == b' ')
    };
    let mut length = 0;
    while let Some(step) = bytes[length..].first_chunk::<{ STEP + 1 }>()
        && let Some(classes) = classes[length..].first_chunk::<STEP>()
        && !(0..STEP).fold(false, |any, at| any | needs_folding(step[at], step[at + 1], classes[at]))
    {
        length += STEP;
    }
    while let Some(&byte) = bytes.get(length)
        && !needs_folding(byte, bytes.get(length + 1).copied().unwrap_or_default(), classes[length])
    {
        length += 1;
    }
    length - usize::from(bytes[..length].ends_with(b" "))
}

impl Folded {
    fn space(&mut self, at: usize, is_line_end: bool) {
        self.gap.get_or_insert((at, 0)).1 += usize::from(is_line_end);
    }

    fn write(&mut self, at: usize, text: &str) -> usize {
        if let Some((gap_start, line_ends)) = self.gap.take()
            && !self.text.is_empty()
            && !(line_ends == 1 && self.wraps_inside_word(text))
        {
            self.map.mark(self.text.len(), gap_start);
            self.text.push(' ');
        }
        self.map.mark(self.text.len(), at);
        self.text.push_str(text);
        text.len()
    }

    /// A line may break after a hyphen, or anywhere in a script without spaces.
    fn wraps_inside_word(&self, next: &str) -> bool {
        let mut before = self.text.chars().rev();
        match (before.next(), next.chars().next()) {
            (Some('-'), Some(next)) => next.is_alphanumeric() && before.next().is_some_and(char::is_alphanumeric),
            (Some(last), Some(next)) => is_unspaced(last) && is_unspaced(next),
            _ => false,
        }
    }

    /// Writes the first character with its accents, and gives their length.
    fn write_cluster(&mut self, at: usize, rest: &str) -> usize {
        let is_accent = |c: char| unicode_normalization::char::is_combining_mark(c) || is_joining_form(c);
        let end = rest.char_indices().skip(1).find(|&(_, c)| !is_accent(c)).map_or(rest.len(), |(end, _)| end);
        if !rest.starts_with(is_accent) || self.gap.is_some() {
            self.write_forms(at, &rest[..end]);
        } else if let Some(base) = self.text.pop() {
            self.text.extend([base].into_iter().chain(rest[..end].chars().filter(|&c| !is_invisible(c))).nfc());
        }
        end.max(1)
    }

    fn write_forms(&mut self, at: usize, cluster: &str) {
        let mut spelt = String::new();
        let is_raised = cluster.starts_with(['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹']);
        if is_raised && !self.text.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with('^') {
            spelt.push('^');
        }
        for c in cluster.nfkc().filter(|&c| !is_invisible(c)) {
            match c {
                '\u{2010}'..='\u{2015}' | '\u{2212}' => spelt.push('-'),
                '‘' | '’' | '‚' | '‛' | '′' => spelt.push('\''),
                '“' | '”' | '„' | '‟' | '«' | '»' => spelt.push('"'),
                '≥' | '⩾' | '≧' => spelt.push_str(">="),
                '≤' | '⩽' | '≦' => spelt.push_str("<="),
                '≠' => spelt.push_str("!="),
                _ if c.is_whitespace() => self.space(at, false),
                _ => spelt.push(c),
            }
        }
        if !spelt.is_empty() {
            self.write(at, &spelt);
            if cluster.starts_with(['—', '―']) {
                self.long_dashes.push(self.text.len() - spelt.len());
            }
        }
    }
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{fe0e}' | '\u{fe0f}')
}

/// Hangul vowels and finals, and half-width sound marks: they compose with what precedes them.
fn is_joining_form(c: char) -> bool {
    matches!(c, '\u{1160}'..='\u{11ff}' | '\u{ff9e}' | '\u{ff9f}')
}

/// A letter or digit of the Latin script.
pub(crate) fn is_latin(c: char) -> bool {
    c.is_ascii_alphanumeric() || c.is_alphabetic() && matches!(c, '\u{c0}'..='\u{24f}' | '\u{1e00}'..='\u{1eff}')
}

/// A letter or digit that goes on with the word before it. Scripts without capitals are left out, since many of them
/// write a particle or an article as part of the word.
pub(crate) fn joins_word(c: char) -> bool {
    is_latin(c) || c.is_lowercase() || c.is_uppercase()
}

/// A character of a script that is written without spaces, such as Japanese, Chinese or Thai.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

/// A snippet as live text would spell it inside code: only its backticks are marks.
pub(crate) fn fold_plainly(text: &str) -> String {
    let classes: Vec<_> =
        text.bytes().map(|byte| if byte == b'`' { Class::Dropped } else { Class::Verbatim }).collect();
    fold(text, 0..text.len(), &classes).text
}

/// A snippet as live text would spell it in prose. It may have been cut out of the middle of bold text.
pub(crate) fn fold_loosely(text: &str) -> String {
    let text = text.trim();
    let text = Some(text.trim_start_matches('#')).filter(|rest| rest.starts_with(' ')).unwrap_or(text).trim_start();
    let text =
        list_marker(text).filter(|marker| marker.len() < text.len()).map_or(text, |marker| &text[marker.len()..]);
    let mut inline = InlineMarks::default();
    inline.scan(text, 0..text.len());
    let mut classes = vec![Class::Prose; text.len()];
    for span in &inline.code {
        classes[span.clone()].fill(Class::Verbatim);
    }
    let halves = text.match_indices("**").map(|(start, _)| start..start + 2);
    let is_bold = |span: &Span| !text[span.end..].starts_with('/') && !text[..span.start].ends_with('/');
    let halves: Vec<_> = halves.filter(|span| classes[span.start] == Class::Prose && is_bold(span)).collect();
    for span in inline.marks.into_iter().chain(halves) {
        classes[span].fill(Class::Dropped);
    }
    fold(text, 0..text.len(), &classes).text
}
