//! Finds Markdown's marks where the parser gives no position for them, or does not look.

use crate::offsets::{self, Span};

/// The bullet or number that opens a list item.
pub fn list_marker(line: &str) -> Option<&str> {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let is_marker = match line.as_bytes().get(digits)? {
        b'-' | b'*' | b'+' => digits == 0,
        b'.' | b')' => (1..=9).contains(&digits),
        _ => false,
    };
    let ends = line.as_bytes().get(digits + 1).is_none_or(u8::is_ascii_whitespace);
    (is_marker && ends).then(|| &line[..=digits])
}

/// A heading without its `#` marks or its underline.
pub(super) fn heading_text(text: &str, heading: Span) -> Span {
    let heading = offsets::trim(text, heading);
    let source = &text[heading.clone()];
    if let Some(last_break) = source.rfind('\n') {
        return offsets::trim(text, heading.start..heading.start + last_break);
    }
    let opened = source.trim_start_matches('#');
    let closed = Some(opened.trim_end_matches('#')).filter(|rest| rest.ends_with(' ')).unwrap_or(opened);
    let start = heading.end - opened.len();
    offsets::trim(text, start..start + closed.len())
}

/// The HTML comments. One may open in the middle of a line and run over blank lines, as its writer meant it to.
/// `openers` are the offsets of each `<!--` outside code.
pub(super) fn comments(text: &str, span: Span, openers: impl Iterator<Item = usize>) -> Vec<Span> {
    let bytes = &text.as_bytes()[..span.end];
    let openers: Vec<_> = openers.filter(|&offset| !text[..offset].ends_with('\\')).collect();
    let closers = memchr::memmem::Finder::new("-->");
    // The first closer after the last opener. It is searched again only once it is passed, so no text is read twice.
    let mut next_closer = Some(0);
    let mut found: Vec<Span> = Vec::new();
    for (index, &start) in openers.iter().enumerate() {
        if found.last().is_some_and(|last| start < last.end) {
            continue;
        }
        let opens_line =
            text[span.start..start].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|c| c == '\n');
        if next_closer.is_some_and(|closer| closer < start + 2) {
            next_closer = closers.find(&bytes[start + 2..]).map(|offset| start + 2 + offset);
        }
        match next_closer {
            // A sentence that merely mentions `<!--` must not reach to the end of some later comment.
            Some(closer) if opens_line || openers.get(index + 1).is_none_or(|&next| next > closer) => {
                found.push(start..closer + 3);
            }
            None if opens_line => found.push(start..span.end),
            _ => {}
        }
    }
    found
}

/// Link definitions that lead nowhere, such as `[//]: # (text)`: the way to write a comment in plain Markdown.
pub(super) fn link_comments(text: &str, span: Span, in_code: impl Fn(usize) -> bool) -> Vec<Span> {
    let mut found: Vec<Span> = Vec::new();
    let colons = memchr::memmem::find_iter(text[span.clone()].as_bytes(), "]:").map(|offset| span.start + offset);
    for (line, colon) in offsets::lines_with(text, colons) {
        let line = offsets::trim(text, line.start.max(span.start)..line.end.min(span.end));
        let target = text[colon + 2..line.end].trim_start();
        let Some(remark) = target.strip_prefix('#').or_else(|| target.strip_prefix("<>")) else { continue };
        let has_no_target = remark.is_empty() || remark.starts_with([' ', '\t']);
        let label = &text[line.start..colon];
        if has_no_target && label.starts_with('[') && !label.contains(']') && !in_code(colon) {
            found.push(line);
        }
    }
    found
}

/// Text that HTML strikes out. A tag with no closing partner, such as a placeholder `<s>`, is plain text.
pub(super) fn struck_by_tags(text: &str, span: Span, in_code: impl Fn(usize) -> bool) -> Vec<Span> {
    const TAGS: [&str; 3] = ["del", "s", "strike"];
    let mut open = [None; TAGS.len()];
    let mut found = Vec::new();
    for start in memchr::memchr_iter(b'<', text[span.clone()].as_bytes()).map(|offset| span.start + offset) {
        let tag = &text[start + 1..span.end];
        let is_closing = tag.starts_with('/');
        let tag = &tag[usize::from(is_closing)..];
        let (name, rest) = tag.split_at(tag.bytes().take_while(u8::is_ascii_alphabetic).count());
        let Some(kind) = TAGS.iter().position(|known| known.eq_ignore_ascii_case(name)) else { continue };
        if !rest.starts_with(['>', ' ']) || in_code(start) || text[..start].ends_with('\\') {
            continue;
        }
        if !is_closing {
            open[kind] = Some(start);
        } else if let Some(opening) = open[kind].take() {
            found.push(opening..span.end - rest.len() + 1);
        }
    }
    found
}

/// The backticks and paired emphasis marks of a paragraph that was not parsed.
#[derive(Default)]
pub(super) struct InlineMarks {
    pub(super) marks: Vec<Span>,
    /// The insides of its code spans.
    pub(super) code: Vec<Span>,
}

impl InlineMarks {
    /// Fences hold prompts too, so their paragraphs and items are found line by line. It gives the start of each.
    pub(super) fn scan_raw(&mut self, body: &str, raw: Span, is_plain: bool) -> Vec<usize> {
        let (mut starts, mut paragraph) = (Vec::new(), raw.start);
        for line in offsets::lines(body, raw.clone()) {
            let content = offsets::trim(body, line.clone());
            let text = &body[content.clone()];
            let marker = list_marker(text).filter(|marker| !is_plain && marker.len() < text.len());
            if text.is_empty() || marker.is_some() || text.starts_with('|') && text.ends_with('|') {
                self.scan(body, paragraph..line.start);
                paragraph = content.start + marker.map_or(0, str::len);
                self.marks.push(content.start..paragraph);
                starts.push(content.start);
            }
        }
        self.scan(body, paragraph..raw.end);
        starts
    }

    pub(super) fn scan(&mut self, text: &str, paragraph: Span) {
        const MAX_OPEN: usize = 8;
        let bytes = &text.as_bytes()[..paragraph.end];
        let mut open_code: Option<Span> = None;
        let mut open_emphasis: Vec<Span> = Vec::new();
        let mut at = paragraph.start;
        while let Some(found) = memchr::memchr3(b'`', b'*', b'_', &bytes[at..]) {
            let start = at + found;
            let run = start..start + bytes[start..].iter().take_while(|&&byte| byte == bytes[start]).count();
            at = run.end;
            if bytes[start] == b'`' {
                match open_code.take() {
                    Some(opener) if opener.len() == run.len() => self.code.push(opener.end..run.start),
                    other => open_code = other.or(Some(run.clone())),
                }
                self.marks.push(run);
                continue;
            }
            let before = text[paragraph.start..start].chars().next_back().unwrap_or(' ');
            let after = text[run.end..paragraph.end].chars().next().unwrap_or(' ');
            if open_code.is_some() || before == '/' || after == '/' && open_emphasis.is_empty() {
                continue;
            }
            let opener = open_emphasis.iter().rposition(|opener| bytes[opener.clone()] == bytes[run.clone()]);
            match opener.filter(|_| !before.is_whitespace() && !after.is_ascii_alphanumeric()) {
                Some(index) => self.marks.extend(open_emphasis.drain(index..).take(1).chain([run])),
                None if !after.is_whitespace() && !before.is_ascii_alphanumeric() && open_emphasis.len() < MAX_OPEN => {
                    open_emphasis.push(run);
                }
                None => {}
            }
        }
    }
}
