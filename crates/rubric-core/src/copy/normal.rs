//! The form in which a mirror's sides are compared: text, nesting and order, however wrapped.
//!
//! Locks hold hashes of this form, so a change of it makes each recorded section look edited.

use unicode_normalization::UnicodeNormalization;

use crate::document::{Block, BlockKind, Markdown, is_unspaced, list_marker};
use crate::offsets::{self, Edit, Span, starting_in};
use crate::place::Passage;

/// One line per block. Heading levels are moved by `shift`.
pub(crate) fn of_passage(passage: &Passage, spell: &dyn Fn(&str) -> String, shift: isize) -> String {
    passage.spans.iter().map(|span| of_span(&passage.markdown, span, spell, shift)).collect()
}

pub(crate) fn of_text(text: &str) -> String {
    match Markdown::of_text(text) {
        Some(markdown) => of_span(&markdown, &markdown.span, &str::to_owned, 0),
        None => text.to_owned(),
    }
}

/// Whether a block is code, or a paragraph laid out like code, as the text between two tags often is.
pub(super) fn keeps_its_lines(markdown: &Markdown, block: &Block) -> bool {
    if block.kind != BlockKind::Paragraph || block.items_around + block.quotes_around > 0 {
        return block.kind == BlockKind::Code;
    }
    let source = markdown.body[block.start..markdown.block_end(block.start)].trim_end();
    let indents = source.lines().skip(1).map(|line| line.len() - line.trim_start().len());
    let (Some(least), Some(most)) = (indents.clone().min(), indents.max()) else { return false };
    let has_tag_line = source.lines().any(|line| line.trim_start().starts_with('<') && line.trim_end().ends_with('>'));
    most > 0 && (has_tag_line || least < most)
}

fn of_span(markdown: &Markdown, span: &Span, spell: &dyn Fn(&str) -> String, shift: isize) -> String {
    let blocks = starting_in(&markdown.blocks, span, |block| block.start);
    let lead_in = &markdown.body[span.start..blocks.first().map_or(span.end, |first| first.start)];
    let mut lines = vec![unwrap(&spell(lead_in.trim_end_matches([' ', '>'])))];
    for block in blocks {
        let source = &markdown.body[block.start..markdown.block_end(block.start).min(span.end)];
        let source = if block.quotes_around > 0 { without_quote_marks(source) } else { source.to_owned() };
        let heading = markdown.headings_in(&(block.start..block.start + 1)).next();
        let text = match (block.kind, heading) {
            (_, Some(heading)) => {
                let title = unwrap(&markdown.body[heading.title.clone()]);
                // A link definition makes no block of its own, so it is found after the heading's last line.
                let after = below_heading_line(&markdown.body[heading.title.end..block.start + source.len()], &source);
                spell(&format!("{} {title}\n{after}", "#".repeat(shifted(heading.depth, shift))))
            }
            (BlockKind::Item, _) => {
                let marker = list_marker(&source).unwrap_or_default();
                let bullet = if marker.len() == 1 { "-" } else { marker.trim_end_matches(['.', ')']) };
                format!("{bullet} {}", spell(&source[marker.len()..]))
            }
            (BlockKind::Row, _) => spell(&without_padding(&source)),
            _ => spell(&source),
        };
        let text = if keeps_its_lines(markdown, block) { dedent(&text, markdown, block.start) } else { unwrap(&text) };
        if !text.is_empty() {
            lines.push(format!("{}{}{text}", "  ".repeat(block.items_around), "> ".repeat(block.quotes_around)));
        }
    }
    let normal: String = lines.into_iter().filter(|line| !line.is_empty()).map(|line| line + "\n").collect();
    if unicode_normalization::is_nfc(&normal) { normal } else { normal.nfc().collect() }
}

/// What follows a heading in its block. `rest` starts where the title ends.
fn below_heading_line<'a>(rest: &'a str, block: &str) -> &'a str {
    let has_underline = !block.trim_start().starts_with('#') || rest.lines().nth(1).is_some_and(is_underline);
    rest.splitn(if has_underline { 3 } else { 2 }, '\n').nth(if has_underline { 2 } else { 1 }).unwrap_or_default()
}

fn is_underline(line: &str) -> bool {
    line.trim().chars().all(|c| c == '=' || c == '-')
}

/// A text with its headings moved by `shift`.
pub(crate) fn shifted_text(text: &str, shift: isize) -> String {
    let Some(markdown) = (shift != 0).then(|| Markdown::of_text(text)).flatten() else { return text.to_owned() };
    let remark = markdown.headings_in(&markdown.span).map(|heading| {
        let written = offsets::trim(text, heading.span.start..markdown.block_end(heading.span.start));
        let marks = "#".repeat(shifted(heading.depth, shift));
        Edit::new(written, format!("{marks} {}", unwrap(&text[heading.title.clone()])))
    });
    offsets::apply(text, remark).unwrap_or_else(|| text.to_owned())
}

fn shifted(level: usize, shift: isize) -> usize {
    level.saturating_add_signed(shift).clamp(1, 6)
}

/// Prose on one line. A line may have been broken after a hyphen, or inside text that has no spaces.
fn unwrap(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        let after_hyphen = line.strip_suffix('-').is_some_and(|stem| stem.ends_with(char::is_alphanumeric));
        if !line.is_empty() && !after_hyphen && !line.ends_with(is_unspaced) && !word.starts_with(is_unspaced) {
            line.push(' ');
        }
        line.push_str(word);
    }
    // The mark of a quote that follows belongs to the next block.
    if text.trim_end_matches([' ', '>']).ends_with('\n') && text.trim_end().ends_with('>') {
        line.truncate(line.trim_end_matches([' ', '>']).len());
    }
    line
}

fn without_quote_marks(source: &str) -> String {
    let unquoted = |line| {
        let rest = str::trim_start_matches(line, [' ', '>']);
        let marks = &line[..line.len() - rest.len()];
        marks.rfind('>').map_or(line, |last| &line[last + 1..])
    };
    let (first, rest) = source.split_at(source.find('\n').unwrap_or(source.len()));
    [first].into_iter().chain(rest.split_inclusive('\n').map(unquoted)).collect()
}

/// A table row without the spaces and dashes that only align it.
fn without_padding(row: &str) -> String {
    let cell = |cell: &'_ str| match cell.trim() {
        rule if rule.contains('-') && rule.chars().all(|c| c == '-' || c == ':') => "-".to_owned(),
        text => text.to_owned(),
    };
    row.split('|').map(cell).collect::<Vec<_>>().join(" | ")
}

/// Code keeps its lines, less the blank ones and the indentation of its opening.
fn dedent(code: &str, markdown: &Markdown, start: usize) -> String {
    let before = &markdown.body[..start];
    let indent = before.len() - before.rfind('\n').map_or(0, |feed| feed + 1);
    let dedented = |line| {
        let spaces = str::len(line) - str::trim_start_matches(line, ' ').len();
        line[spaces.min(indent)..].trim_end()
    };
    code.lines().map(dedented).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
