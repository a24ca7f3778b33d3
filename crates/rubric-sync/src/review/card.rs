//! One open section as it is shown: both sides, with the changed words marked.

use std::collections::HashSet;

use ::console::style;
use rubric_core::{Mode, Passage, Side, printable, words_of};

use super::open::Open;
use crate::word_diff::{self, Mark, Run};

/// A side with more lines shows only those that matter.
const MAX_UNFOLDED_LINES: usize = 8;
/// The lines shown before and after one that matters.
const CONTEXT_LINES: usize = 1;
const INDENT: &str = "    ";

pub(super) struct Card<'a> {
    pub(super) open: &'a Open,
    pub(super) number: usize,
    pub(super) total: usize,
    /// Whether it shows all the text, and not only that around the changes.
    pub(super) is_whole: bool,
}

#[derive(Default)]
struct Line {
    runs: Vec<Run>,
    /// It has a change, or is the one most like the other side's change.
    matters: bool,
}

enum Row {
    Text(Line),
    /// This many lines are not shown.
    Folded(usize),
}

impl Card<'_> {
    /// It has colours if stdout takes them.
    pub(super) fn render(&self, width: usize) -> String {
        let title = format!("[{}/{}] {}", self.number, self.total, printable(self.open.address()));
        let kind = format!("({}, {})", self.open.pair.mode(), self.open.finding.rule);
        let mut text = format!("{} {}\n", style(title).bold(), style(kind).dim());
        // Where no change is known, only the message says what is wrong.
        if Side::BOTH.iter().all(|&side| self.open.finding.change(side).is_none()) {
            text += &wrapped(&printable(&self.open.finding.message), width, "  ", "  ");
        }
        for side in Side::BOTH {
            text += &format!("\n  {}\n", self.heading(side));
            for row in self.rows(side) {
                text += &match row {
                    Row::Text(line) => {
                        wrapped(&line.styled(), width, if line.matters { "  > " } else { INDENT }, INDENT)
                    }
                    Row::Folded(count) => format!("{INDENT}{}\n", style(format!("... {count} more")).dim()),
                };
            }
        }
        text
    }

    pub(super) fn hides_text(&self) -> bool {
        Side::BOTH.iter().flat_map(|&side| self.rows(side)).any(|row| matches!(row, Row::Folded(_)))
    }

    fn heading(&self, side: Side) -> String {
        let spot = self.open.spot(side);
        let state = match self.open.section.passage(side) {
            None => " (lacks the section)",
            Some(_) if self.open.finding.change(side).is_some() => " (changed)",
            Some(_) => "",
        };
        format!("{} {}:{}{state}", style(side.name()).cyan().bold(), printable(&spot.path), spot.line)
    }

    fn rows(&self, side: Side) -> Vec<Row> {
        let mut lines = lines_of(self.runs(side));
        let other_change = self.open.finding.change(side.other());
        if let Some(change) = other_change.filter(|_| !lines.iter().any(|line| line.matters)) {
            mark_closest(&mut lines, &format!("{} {}", change.old, change.new));
        }
        if self.is_whole || lines.len() <= MAX_UNFOLDED_LINES {
            return lines.into_iter().map(Row::Text).collect();
        }
        folded(lines)
    }

    /// A mirror's side is marked where it differs from the other. Any other is marked where it differs from its record.
    fn runs(&self, side: Side) -> Vec<Run> {
        let section = &self.open.section;
        let sources = Side::BOTH.map(|side| section.passage(side).map(Passage::source));
        if let (Mode::Mirror, [Some(primary), Some(twin)]) = (self.open.pair.mode(), &sources) {
            let others = if side == Side::Primary { Mark::Added } else { Mark::Removed };
            let mut runs = word_diff::runs(primary, twin);
            runs.retain(|run| run.mark != others);
            return runs;
        }
        match self.open.finding.change(side) {
            Some(change) => word_diff::runs(&change.recorded, &section.sentences(side).unwrap_or_default()),
            // With the numbers and quoted titles that a record leaves out.
            None => {
                vec![Run { mark: Mark::Kept, text: section.passage(side).map(Passage::sentences).unwrap_or_default() }]
            }
        }
    }
}

impl Line {
    fn styled(&self) -> String {
        let mut text = String::new();
        for run in &self.runs {
            // The brackets stay, for those who see no colours.
            let marked = style(printable(&run.bracketed().replace('\t', INDENT)).into_owned());
            let coloured = match run.mark {
                Mark::Kept => marked,
                Mark::Removed => marked.red(),
                Mark::Added => marked.green().bold(),
            };
            text += &coloured.to_string();
        }
        text
    }

    fn text(&self) -> String {
        self.runs.iter().map(|run| run.text.as_str()).collect()
    }
}

fn lines_of(runs: Vec<Run>) -> Vec<Line> {
    let (mut lines, mut line) = (Vec::new(), Line::default());
    for run in runs {
        for (index, piece) in run.text.split('\n').enumerate() {
            if index > 0 {
                lines.push(std::mem::take(&mut line));
            }
            if !piece.is_empty() {
                line.matters |= run.mark != Mark::Kept;
                line.runs.push(Run { mark: run.mark, text: piece.to_owned() });
            }
        }
    }
    lines.push(line);
    lines.retain(|line| !line.runs.is_empty());
    lines
}

/// Points to the line that shares the most letters with `changed`, in whole words.
fn mark_closest(lines: &mut [Line], changed: &str) {
    let words = |text: &str| HashSet::<String>::from_iter(words_of(text));
    let wanted = words(changed);
    let shared = lines.iter().map(|line| words(&line.text()).intersection(&wanted).map(String::len).sum::<usize>());
    let best = shared.enumerate().rev().max_by_key(|&(_, letters)| letters);
    if let Some((index, 1..)) = best {
        lines[index].matters = true;
    }
}

/// The lines that matter with their neighbours, or else the first few.
fn folded(lines: Vec<Line>) -> Vec<Row> {
    let matters: Vec<_> = lines.iter().map(|line| line.matters).collect();
    let shows_start = !matters.contains(&true);
    let mut rows = Vec::new();
    for (index, line) in lines.into_iter().enumerate() {
        let near = index.saturating_sub(CONTEXT_LINES)..matters.len().min(index + CONTEXT_LINES + 1);
        if matters[near].contains(&true) || shows_start && index < MAX_UNFOLDED_LINES {
            rows.push(Row::Text(line));
        } else if let Some(Row::Folded(count)) = rows.last_mut() {
            *count += 1;
        } else {
            rows.push(Row::Folded(1));
        }
    }
    rows
}

pub(super) fn wrapped(text: &str, width: usize, first_indent: &str, indent: &str) -> String {
    let options = textwrap::Options::new(width).initial_indent(first_indent).subsequent_indent(indent);
    textwrap::fill(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation)) + "\n"
}
