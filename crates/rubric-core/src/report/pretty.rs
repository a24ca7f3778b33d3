//! The `pretty` format: source snippets, in the manner of a compiler.

use std::borrow::Cow;

use annotate_snippets::{Annotation, AnnotationKind, Element, Origin, Renderer, Snippet};

use super::{Report, printable};
use crate::file::File;
use crate::finding::{Finding, Level, Location};
use crate::offsets::Span;
use crate::tree::Tree;

/// A prompt in JSON is one line. Of a line longer than this, only the part around the finding is laid out.
const MAX_LINE_BYTES: usize = 4000;
const CONTEXT_BYTES: usize = 30;
/// What `error[]: ` and `   = help: ` take of a line.
const LABEL_WIDTH: usize = 13;

pub(super) fn render(report: &Report, tree: &Tree) -> String {
    let width = terminal_size::terminal_size_of(std::io::stderr()).map_or(100, |(width, _)| usize::from(width.0));
    let findings = report.at(Level::Warning).chain(report.at(Level::Error));
    findings.map(|finding| render_one(finding, tree, width.max(40)) + "\n\n").collect()
}

fn render_one(finding: &Finding, tree: &Tree, width: usize) -> String {
    use annotate_snippets::Level as Label;
    let label = if finding.level == Level::Error { Label::ERROR } else { Label::WARNING };
    let wrap = |text: &str, taken: usize| {
        let options = textwrap::Options::new(width.saturating_sub(taken).max(30));
        textwrap::fill(&printable(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation))
    };
    // A secondary title is the one that may span lines; its text is already made safe.
    let title = label.secondary_title(wrap(&finding.message, LABEL_WIDTH + finding.rule.len()));
    let mut corrections = Vec::new();
    let mut group =
        title.id(printable(&finding.rule)).element(excerpt(&finding.location, None, tree, &mut corrections));
    for related in &finding.related {
        group = group.element(excerpt(&related.location, Some(&related.message), tree, &mut corrections));
    }
    if let Some(help) = &finding.help {
        group = group.element(Label::HELP.message(wrap(help, LABEL_WIDTH)));
    }
    for note in &finding.notes {
        group = group.element(Label::NOTE.message(wrap(note, LABEL_WIDTH)));
    }
    corrected(&Renderer::styled().term_width(width).render(&[group]), &corrections)
}

/// A snippet counts the column in its header from its own start, which is wrong for a part of a line.
struct Correction {
    shown: String,
    real: String,
}

/// The line at a location, underlined. With a `note` it is a related line.
fn excerpt<'a>(at: &'a Location, note: Option<&'a str>, tree: &Tree, corrections: &mut Vec<Correction>) -> Element<'a> {
    let path = printable(&at.path);
    let Some(line) = tree.file(&at.path).ok().and_then(|file| ShownLine::of(&file, at)) else {
        return Origin::path(path).line(at.line).into();
    };
    if line.is_cut {
        let column = line.text[..line.marked.start].chars().count() + 1;
        let shown = format!("{path}:{}:{column}\n", at.line);
        corrections.push(Correction { shown, real: format!("{path}:{}:{}\n", at.line, at.column) });
    }
    let kind = if note.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    let annotation: Annotation<'a> = kind.span(line.marked).label(note.map(|note| printable(note).into_owned()));
    Snippet::source(Cow::Owned(line.text)).line_start(at.line).path(path).annotation(annotation).into()
}

fn corrected(rendered: &str, corrections: &[Correction]) -> String {
    let mut text = String::new();
    let mut rest = rendered;
    for Correction { shown, real } in corrections {
        if let Some((before, after)) = rest.split_once(shown) {
            text.extend([before, real.as_str()]);
            rest = after;
        }
    }
    text + rest
}

/// A line, or a part of a very long one, made safe to print.
struct ShownLine {
    text: String,
    marked: Span,
    is_cut: bool,
}

impl ShownLine {
    /// `None` for a line that is blank or missing.
    fn of(file: &File, at: &Location) -> Option<Self> {
        let (text, line) = (file.text(), file.line_span(at.line)?);
        if text[line.clone()].trim_start().is_empty() {
            return None;
        }
        let marked = marked_in(text, &line, at);
        if line.len() <= MAX_LINE_BYTES {
            let (before, after) = (line.start..marked.start, marked.end..line.end);
            return Some(Self::new(&text[before], &text[marked], &text[after]));
        }
        let start = text.ceil_char_boundary(marked.start.saturating_sub(CONTEXT_BYTES)).max(line.start);
        let marked_end = text.floor_char_boundary(marked.start + CONTEXT_BYTES * 2).min(marked.end);
        let end = text.floor_char_boundary(marked.start + CONTEXT_BYTES * 2).min(line.end);
        let before = format!("{}{}", if start > line.start { "..." } else { "" }, &text[start..marked.start]);
        let after = format!("{}{}", &text[marked_end..end], if end < line.end { "..." } else { "" });
        Some(Self { is_cut: true, ..Self::new(&before, &text[marked.start..marked_end], &after) })
    }

    fn new(before: &str, marked: &str, after: &str) -> Self {
        let [before, marked, after] =
            [before, marked, after].map(|text| printable(&text.replace('\t', " ")).into_owned());
        Self { marked: before.len()..before.len() + marked.len(), text: before + &marked + &after, is_cut: false }
    }
}

/// What to underline in a line: the location's own text, or else the rest of the line.
fn marked_in(text: &str, line: &Span, at: &Location) -> Span {
    let own = at.span().filter(|span| line.contains(&span.start) && text.get(span.clone()).is_some());
    let first_word = line.end - text[line.clone()].trim_start().len();
    match own {
        Some(span) if at.end_column.is_some() => span.start..span.end.min(line.end),
        Some(span) => span.start.max(first_word)..line.end,
        // A location that was made by hand, or from another text, has only its columns.
        None => {
            let start = offset_of(text, line, at.column);
            at.end_column.map_or(start.max(first_word)..line.end, |end| start..offset_of(text, line, end).max(start))
        }
    }
}

fn offset_of(text: &str, line: &Span, column: usize) -> usize {
    let found = text[line.clone()].char_indices().nth(column.saturating_sub(1));
    found.map_or(line.end, |(offset, _)| line.start + offset)
}
