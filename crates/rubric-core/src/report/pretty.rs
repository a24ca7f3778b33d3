//! The `pretty` format: source snippets, in the manner of a compiler.

use std::borrow::Cow;

use annotate_snippets::{Annotation, AnnotationKind, Element, Origin, Renderer, Snippet};
use similar::{ChangeTag, TextDiff};

use super::{Report, printable};
use crate::finding::{Finding, Level, Location};
use crate::tree::Tree;

/// Words of unchanged text on each side of a difference.
const CONTEXT_WORDS: usize = 5;
const MAX_DIFFERENCES: usize = 4;
const MAX_DIFF_WORDS: usize = 3000;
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
    let mut group = title.id(printable(&finding.rule)).element(excerpt(&finding.location, None, tree));
    for related in &finding.related {
        group = group.element(excerpt(&related.location, Some(&related.message), tree));
    }
    for difference in finding.contrast.iter().flat_map(|texts| differences(&texts.0, &texts.1)) {
        group = group.element(Label::NOTE.with_name("diff").message(wrap(&difference, LABEL_WIDTH)));
    }
    if let Some(help) = &finding.help {
        group = group.element(Label::HELP.message(wrap(help, LABEL_WIDTH)));
    }
    Renderer::styled().term_width(width).render(&[group])
}

/// The line at a location, underlined. With a `note` it is a related line.
fn excerpt<'a>(at: &'a Location, note: Option<&'a str>, tree: &Tree) -> Element<'a> {
    let line = tree.file(&at.path).ok().and_then(|file| file.line(at.line).map(|line| line.replace('\t', " ")));
    let Some(line) = line.filter(|line| !line.trim().is_empty()) else {
        return Origin::path(printable(&at.path)).line(at.line).into();
    };
    let offset = |column: usize| {
        let end = line.char_indices().nth(column - 1).map_or(line.len(), |(offset, _)| offset);
        printable(&line[..end]).len()
    };
    let shown = printable(&line).into_owned();
    let span = match at.end_column {
        Some(end) => offset(at.column)..offset(end),
        None => offset(at.column).max(shown.len() - shown.trim_start().len())..shown.len(),
    };
    let kind = if note.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    let annotation: Annotation<'a> = kind.span(span).label(note.map(|note| printable(note).into_owned()));
    Snippet::source(Cow::Owned(shown))
        .line_start(at.line)
        .path(printable(&at.path).into_owned())
        .annotation(annotation)
        .into()
}

/// Each stretch where the texts differ, as `kept [-found-]{+wanted+} kept`.
fn differences(found: &str, wanted: &str) -> Vec<String> {
    let found: Vec<_> = found.split_whitespace().take(MAX_DIFF_WORDS).collect();
    let wanted: Vec<_> = wanted.split_whitespace().take(MAX_DIFF_WORDS).collect();
    let diff = TextDiff::from_slices(&found, &wanted);
    let stretch = |ops: &Vec<similar::DiffOp>| {
        let changes: Vec<_> = ops.iter().flat_map(|op| diff.iter_changes(op)).collect();
        let runs = changes.chunk_by(|a, b| a.tag() == b.tag()).map(|run| {
            let words = run.iter().map(|change| change.value()).collect::<Vec<_>>().join(" ");
            let words = crate::wording::clip(&words, 200);
            match run[0].tag() {
                ChangeTag::Equal => words,
                ChangeTag::Delete => format!("[-{words}-]"),
                ChangeTag::Insert => format!("{{+{words}+}}"),
            }
        });
        runs.collect::<Vec<_>>().join(" ")
    };
    diff.grouped_ops(CONTEXT_WORDS).iter().take(MAX_DIFFERENCES).map(stretch).collect()
}
