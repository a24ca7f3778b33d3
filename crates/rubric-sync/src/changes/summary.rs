//! The differences as Markdown, for a pull request.

use std::fmt::Write;

use rubric_core::{Difference, printable};

pub(super) fn markdown(range: &str, differences: &[Difference]) -> String {
    let range = if range.contains("..") { format!("in {}", code(range)) } else { format!("since {}", code(range)) };
    if differences.is_empty() {
        return format!("The bar has not moved {range}.\n");
    }
    let mut text = format!("## Rubric changes {range}\n");
    for (title, is_lowering) in [("Lowered", true), ("Changed", false)] {
        let group: Vec<_> = differences.iter().filter(|difference| difference.is_lowering == is_lowering).collect();
        if !group.is_empty() {
            let _ = writeln!(text, "\n### {title} ({})\n", group.len());
        }
        for difference in group {
            let _ = writeln!(text, "- {}: {}", code(&difference.subject), prose(&difference.description));
        }
    }
    text
}

fn code(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{gap}{}{gap}{fence}", printable(text))
}

/// Keeps simple code spans, and takes the meaning from every other mark, so that a prompt's text stays text.
fn prose(text: &str) -> String {
    let text = printable(text);
    let pieces: Vec<_> = text.split('`').collect();
    let has_simple_spans = pieces.len() % 2 == 1 && !text.contains("``");
    let escape = |piece: &str| {
        let mut escaped = String::new();
        for (offset, c) in piece.char_indices() {
            let opens_tag =
                c == '<' && piece[offset + 1..].starts_with(|c: char| !c.is_ascii_digit() && c != '=' && c != ' ');
            if opens_tag || "\\`*_[]~&".contains(c) {
                escaped.push('\\');
            }
            escaped.push(c);
        }
        escaped
    };
    if !has_simple_spans {
        return escape(&text);
    }
    let spell = |(index, piece): (usize, &&str)| if index % 2 == 0 { escape(piece) } else { format!("`{piece}`") };
    pieces.iter().enumerate().map(spell).collect()
}
