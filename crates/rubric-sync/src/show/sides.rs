//! One section: its two sides next to each other.

use rubric_core::markup::{Nesting, covers, fenced_blocks, list_marker};
use rubric_core::{Pair, Passage, Section, Side, Terms};

use super::layout::{Page, wrap};
use super::{View, describe};

const SEPARATOR: &str = " | ";

pub(super) fn write_section(page: &mut Page, view: &View<'_>, pair: &Pair, section: &Section) {
    let (state, reason) = describe(section.state());
    page.gap();
    page.prose("", &format!("{} ({})", section.address(), pair.mode()));
    page.prose("State: ", &reason.map_or(state.to_owned(), |reason| format!("{state}: {reason}")));
    write_pins(page, &view.pins_of(section));
    let column = |side| match section.passage(side).zip(section.terms(side, pair.severities())) {
        Some((passage, terms)) => blocks(passage, &terms),
        None => [vec![pair.passage(side).path().to_owned()], vec!["(not on this side)".to_owned()], Vec::new()],
    };
    write_columns(page, &Side::BOTH.map(column));
    for finding in view.findings_of(section) {
        page.gap();
        page.prose("Finding: ", &format!("{}:{}: {}", finding.location.path, finding.location.line, finding.message));
        finding.help.iter().for_each(|help| page.prose("Fix:     ", help));
    }
}

/// A place that has no twin.
pub(super) fn write_passage(page: &mut Page, view: &View<'_>, passage: &Passage) {
    page.gap();
    page.prose("", &format!("{} (no twin)", passage.address()));
    write_pins(page, &view.pins_on([passage]));
    write_columns(page, &[blocks(passage, &Terms::of(&passage.sentences(), &[]))]);
}

fn write_pins(page: &mut Page, pins: &[&str]) {
    page.prose("Pins:  ", &if pins.is_empty() { "none".to_owned() } else { pins.join(", ") });
}

/// The paragraphs of one side: where it is, its text, and its terms.
fn blocks(passage: &Passage, terms: &Terms) -> [Vec<String>; 3] {
    let lists = [("severities", &terms.severities), ("thresholds", &terms.thresholds), ("duties", &terms.duties)];
    let lists = lists
        .map(|(name, list)| format!("{name}: {}", if list.is_empty() { "none".to_owned() } else { list.join(", ") }));
    let location = passage.location();
    [vec![format!("{}:{}", location.path, location.line)], paragraphs(&passage.source()), lists.into()]
}

fn write_columns(page: &mut Page, columns: &[[Vec<String>; 3]]) {
    let width = (page.width - SEPARATOR.len() * (columns.len() - 1)) / columns.len();
    let fill = |paragraph: &String| {
        let indent = paragraph.len() - paragraph.trim_start_matches(' ').len();
        let hang = if list_marker(paragraph.trim_start()).is_some() || indent > 0 { indent + 2 } else { 0 };
        wrap(paragraph, width, &" ".repeat(hang.min(width / 3)))
    };
    page.gap();
    for block in 0..3 {
        if block > 0 {
            page.row("", "-+-", &vec![(width, vec!["-".repeat(width)]); columns.len()]);
        }
        let cells: Vec<_> =
            columns.iter().map(|column| (width, column[block].iter().flat_map(fill).collect())).collect();
        page.row("", SEPARATOR, &cells);
    }
}

/// Joins the lines of each paragraph and item, since text that is wrapped twice is hard to read.
fn paragraphs(source: &str) -> Vec<String> {
    let mut paragraphs: Vec<String> = Vec::new();
    let source = source.replace('\t', "    ");
    let fences: Vec<_> = fenced_blocks(&source, Nesting::Never).into_iter().map(|block| block.span).collect();
    let mut is_open = false;
    let mut start = 0;
    for line in source.split_inclusive('\n') {
        let text = line.trim();
        let stands_alone = covers(&fences, start) || text.is_empty() || text.starts_with(['#', '|', '>']);
        let continues = is_open && !stands_alone && list_marker(text).is_none();
        match paragraphs.last_mut() {
            Some(paragraph) if continues => paragraph.extend([" ", text]),
            _ => paragraphs.push(line.trim_end().to_owned()),
        }
        is_open = !stands_alone;
        start += line.len();
    }
    paragraphs
}
