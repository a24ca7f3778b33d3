//! The differences as Markdown, for a pull request.

use std::fmt::Write;

use rubric_core::{Difference, printable};

pub(super) fn markdown(range: &str, differences: &[Difference], approver: Option<&str>) -> String {
    let range = if range.contains("..") { format!("in {}", code(range)) } else { format!("since {}", code(range)) };
    if differences.is_empty() {
        return format!("The bar has not moved {range}.\n");
    }
    let mut text = format!("## Rubric changes {range}\n");
    let lowered = approver.map_or("Lowered".to_owned(), |name| format!("Lowered, approved by {}", code(name)));
    for (title, is_lowering) in [(lowered.as_str(), true), ("Changed", false)] {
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
    let has_simple_spans = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    let pieces: Vec<&str> = if has_simple_spans { text.split('`').collect() } else { vec![&text] };
    let mut markdown = String::new();
    for (index, piece) in pieces.into_iter().enumerate() {
        if index % 2 == 1 {
            push_code(&mut markdown, piece);
            continue;
        }
        for word in piece.split_inclusive(' ') {
            let bare = word.trim_end_matches(' ');
            if is_live_on_github(bare) {
                push_code(&mut markdown, bare);
                markdown.push_str(&word[bare.len()..]);
            } else {
                push_escaped(&mut markdown, word);
            }
        }
    }
    markdown
}

/// Whether GitHub could make a mention, a link, an emoji or a formula of a word. No backslash stops that.
fn is_live_on_github(word: &str) -> bool {
    let lower = word.to_ascii_lowercase();
    let has_inner_colon = word.trim_end_matches(':').contains(':');
    word.contains(['@', '#', '$']) || has_inner_colon || lower.contains("www.") || lower.contains("gh-")
}

fn push_code(markdown: &mut String, text: &str) {
    // Two spans that touch would be read as one longer run of backticks.
    if markdown.ends_with('`') {
        markdown.push(' ');
    }
    markdown.push_str(&code(text));
}

fn push_escaped(markdown: &mut String, text: &str) {
    for (offset, c) in text.char_indices() {
        let opens_tag =
            c == '<' && text[offset + 1..].starts_with(|c: char| !c.is_ascii_digit() && c != '=' && c != ' ');
        if opens_tag || "\\`*_[]~&".contains(c) {
            markdown.push('\\');
        }
        markdown.push(c);
    }
}
