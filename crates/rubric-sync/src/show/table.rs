//! For each primary, a table of its sections by its twins.

use std::collections::{BTreeSet, HashMap};

use rubric_core::{Pair, Passage, Report, Section, Side, Unguarded};

use super::layout::{Page, width_of, wrap};
use super::{View, describe};

const INDENT: &str = "  ";
const GAP: &str = "  ";
const MIN_TITLE_WIDTH: usize = 24;

/// One section, as each twin of a primary has it.
struct Row<'a> {
    title: &'a str,
    cells: Vec<Option<&'a Section>>,
}

pub(super) fn write(page: &mut Page, view: &View<'_>, pairs: &[&Pair]) {
    let mut groups: Vec<Vec<&Pair>> = Vec::new();
    let mut positions = HashMap::new();
    for pair in pairs {
        let position = *positions.entry(pair.passage(Side::Primary).address()).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(pair);
    }
    let mut listed = BTreeSet::new();
    for group in groups {
        page.gap();
        page.prose("", group[0].passage(Side::Primary).address());
        for pair in &group {
            page.prose(INDENT, &format!("@{} ({}): {}", pair.name(), pair.mode(), pair.passage(Side::Twin).address()));
        }
        page.gap();
        write_rows(page, view, &group);
        let sides = group.iter().flat_map(|pair| Side::BOTH.map(|side| pair.passage(side)));
        sides.filter(|side| listed.insert(side.path())).for_each(|side| write_unguarded(page, view, side));
    }
}

pub(super) fn write_footer(page: &mut Page, report: &Report, has_no_pairs: bool) {
    if report.errors() > 0 {
        page.gap();
        page.prose("", &format!("{} finding(s); `rubric-sync --check` lists them.", report.errors()));
    } else if has_no_pairs {
        page.prose("", "The config names no twins. `workflow-lint rules` lists the pins.");
    }
}

fn rows<'a>(group: &[&'a Pair]) -> Vec<Row<'a>> {
    let mut rows: Vec<Row<'a>> = Vec::new();
    let mut positions = HashMap::new();
    for (column, pair) in group.iter().enumerate() {
        let has_text = |section: &&Section| {
            Side::BOTH.iter().any(|&side| section.passage(side).is_some_and(|half| !half.source().trim().is_empty()))
        };
        for section in pair.sections().iter().filter(has_text) {
            let key = (section.title(), section.passage(Side::Primary).map(|half| half.location().line));
            let shared = positions.get(&key).copied().filter(|&row: &usize| rows[row].cells[column].is_none());
            let row = shared.unwrap_or_else(|| {
                rows.push(Row { title: section.title(), cells: vec![None; group.len()] });
                rows.len() - 1
            });
            positions.insert(key, row);
            rows[row].cells[column] = Some(section);
        }
    }
    rows
}

fn write_rows(page: &mut Page, view: &View<'_>, group: &[&Pair]) {
    let rows = rows(group);
    let texts = |row: &Row<'_>| -> Vec<String> {
        let states = row.cells.iter().map(|cell| cell.map_or("", |section| describe(section.state()).0).to_owned());
        let pins: BTreeSet<_> = row.cells.iter().flatten().flat_map(|section| view.pins_of(section)).collect();
        [row.title.to_owned()].into_iter().chain(states).chain([Vec::from_iter(pins).join(", ")]).collect()
    };
    let twins = group.iter().map(|pair| format!("@{}", pair.name()));
    let header: Vec<_> = ["Section".to_owned()].into_iter().chain(twins).chain(["Pins".to_owned()]).collect();
    let lines: Vec<_> = rows.iter().map(texts).collect();
    let widths = widths(&header, &lines, page.width);
    let write_line = |page: &mut Page, line: &[String]| {
        let cell = |(column, (width, text)): (usize, (&usize, &String))| {
            (*width, wrap(text, *width, if column == 0 { INDENT } else { "" }))
        };
        page.row(INDENT, GAP, &widths.iter().zip(line).enumerate().map(cell).collect::<Vec<_>>());
    };
    write_line(page, &header);
    write_line(page, &widths.iter().map(|width| "-".repeat(*width)).collect::<Vec<_>>());
    for (row, line) in rows.iter().zip(&lines) {
        write_line(page, line);
        let reasons: BTreeSet<_> =
            row.cells.iter().flatten().filter_map(|section| describe(section.state()).1).collect();
        reasons.into_iter().for_each(|reason| page.prose("    why: ", reason));
    }
}

/// The states keep their width. The pins, and then the titles, wrap to fit.
fn widths(header: &[String], lines: &[Vec<String>], page: usize) -> Vec<usize> {
    let column = |index: usize| lines.iter().map(move |line| &line[index]).chain([&header[index]]);
    let mut widths: Vec<_> =
        (0..header.len()).map(|index| column(index).map(|text| width_of(text)).max().unwrap_or(0)).collect();
    let last = widths.len() - 1;
    let longest_pin = column(last).flat_map(|pins| pins.split(' ')).map(width_of).max().unwrap_or(0);
    let fixed = INDENT.len() + GAP.len() * last + widths[1..last].iter().sum::<usize>();
    let room = page.saturating_sub(fixed);
    widths[0] = widths[0].min(room.saturating_sub(longest_pin).max(MIN_TITLE_WIDTH));
    widths[last] = widths[last].min(room.saturating_sub(widths[0]).max(8));
    widths
}

fn write_unguarded(page: &mut Page, view: &View<'_>, side: &Passage) {
    let parts = view.unguarded(side);
    let (bare, pinned): (Vec<_>, Vec<_>) = parts.iter().partition(|part| view.pins_on([&part.passage]).is_empty());
    for (parts, opening) in [(bare, "Nothing guards"), (pinned, "Only pinned words are guarded in")] {
        if !parts.is_empty() {
            page.gap();
            page.prose(INDENT, &format!("{opening} these parts of {}:", side.path()));
            page.prose("    ", &parts.into_iter().map(name_of).collect::<Vec<_>>().join(", "));
        }
    }
}

fn name_of(part: &Unguarded) -> String {
    let title = part.passage.title().unwrap_or("(top)");
    if part.is_whole {
        return format!("\"{title}\"");
    }
    format!("\"{title}\" (in part, first at line {})", part.passage.location().line)
}
