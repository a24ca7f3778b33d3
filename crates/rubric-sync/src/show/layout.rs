//! Text laid out to the width of the terminal.

use rubric_core::printable;
use textwrap::core::display_width;

const USUAL_WIDTH: usize = 100;
const MIN_WIDTH: usize = 40;

pub(super) struct Page {
    text: String,
    pub(super) width: usize,
    /// Off a terminal, prose stays on one line, where a search finds it.
    wraps: bool,
}

impl Page {
    pub(super) fn for_stdout() -> Self {
        let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
        let width = asked.or_else(|| terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0));
        Self {
            text: String::new(),
            width: width.map_or(USUAL_WIDTH, usize::from).max(MIN_WIDTH),
            wraps: width.is_some(),
        }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// A blank line, unless the page is empty.
    pub(super) fn gap(&mut self) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
    }

    /// A label, and text that wraps beside it.
    pub(super) fn prose(&mut self, label: &str, text: &str) {
        let width = if self.wraps { self.width.saturating_sub(display_width(label)) } else { usize::MAX / 2 };
        for (index, line) in wrap(text, width, "").iter().enumerate() {
            let lead = if index == 0 { label.to_owned() } else { " ".repeat(display_width(label)) };
            self.line(&(lead + line));
        }
    }

    /// Cells next to each other. Each is a width and the lines that fill it.
    pub(super) fn row(&mut self, indent: &str, separator: &str, cells: &[(usize, Vec<String>)]) {
        for index in 0..cells.iter().map(|(_, lines)| lines.len()).max().unwrap_or(0) {
            let padded = cells.iter().map(|(width, lines)| {
                let line = lines.get(index).map_or("", String::as_str);
                format!("{line}{}", " ".repeat(width.saturating_sub(display_width(line))))
            });
            self.line(&format!("{indent}{}", padded.collect::<Vec<_>>().join(separator)));
        }
    }

    fn line(&mut self, line: &str) {
        self.text.push_str(line.trim_end());
        self.text.push('\n');
    }
}

/// The lines of a text at a width, made safe for a terminal. `hang` goes before all but the first.
pub(super) fn wrap(text: &str, width: usize, hang: &str) -> Vec<String> {
    let options = textwrap::Options::new(width.max(8))
        .subsequent_indent(hang)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&printable(text), options).into_iter().map(String::from).collect()
}

pub(super) fn width_of(text: &str) -> usize {
    display_width(&printable(text))
}
