//! The changes as a page of Markdown, for the person who approves: the worst first, and each once.

use std::fmt::Write;

use rubric_core::printable;

use super::change::{Change, Edit, Standing, list};
use crate::word_diff::{self, Mark, Run};

/// A change with more sentences than this is folded away.
const MAX_OPEN_LINES: usize = 12;

/// The changes are sorted by their standing. A terminal gets the marks of `git diff --word-diff`, and a page gets HTML.
pub(super) fn markdown(changes: &[Change], range: &str, approver: Option<&str>, is_terminal: bool) -> String {
    let range = format!("{} {}", if range.contains("..") { "in" } else { "since" }, code(range));
    if changes.is_empty() {
        return format!("The bar has not moved {range}.\n");
    }
    let mut page = format!("## Rubric changes {range}\n");
    if let Some(name) = approver {
        let _ = writeln!(page, "\nApproved by {}.", code(name));
    }
    for group in changes.chunk_by(|first, second| first.standing == second.standing) {
        let (title, meaning) = heading(group[0].standing);
        let _ = writeln!(page, "\n### {title} ({})\n\n{meaning}\n", group.len());
        for change in group {
            page += &item(change, is_terminal);
        }
    }
    page
}

fn heading(standing: Standing) -> (&'static str, &'static str) {
    match standing {
        Standing::Lowered => ("Lowered", "Only a person can approve these."),
        Standing::Unanswered => ("Not answered", "The sides moved apart. Only a person can approve these."),
        Standing::Changed => ("Changed", "A reader or a person can clear these."),
        Standing::Unjudged => (
            "Not judged",
            "To guard such a file, add it to `watch` in the config, or pair it with `rubric-sync init --add`.",
        ),
        Standing::Cleared => ("Cleared by a reader", "These need no approval."),
        Standing::NewlyGuarded => ("Guarded from now on", "Their text was not judged, and needs no approval."),
    }
}

fn item(change: &Change, is_terminal: bool) -> String {
    let advice = change.advice.as_deref().filter(|_| change.standing != Standing::Unjudged);
    let apart = (change.is_unanswered && change.standing == Standing::Lowered)
        .then_some("the sides moved apart, with no answer");
    let said: Vec<_> = change.remarks.iter().map(String::as_str).chain(apart).chain(advice).collect();
    let colon = if said.is_empty() { "" } else { ": " };
    let mut text = format!("- {}{colon}{}\n", code(&change.subject), prose(&said.join("; ")));
    for (edit, paths) in change.distinct_edits() {
        let lines = word_diff_of(edit, is_terminal);
        let quoted = format!("    > {}\n", lines.join(if is_terminal { "\n    > " } else { "<br>\n    > " }));
        let _ = writeln!(text, "  - In {}:", code(&list(&paths)));
        if lines.len() > MAX_OPEN_LINES && !is_terminal {
            let count = lines.len();
            let _ = writeln!(text, "    <details><summary>{count} sentences</summary>\n\n{quoted}\n    </details>\n");
        } else {
            text += &quoted;
        }
    }
    text
}

/// The changed sentences, each on a line.
fn word_diff_of(Edit { sentences: (old, new), .. }: &Edit, is_terminal: bool) -> Vec<String> {
    let mut marked = String::new();
    for Run { mark, text } in word_diff::runs(old, new) {
        // A change may begin inside code, so its backticks would not pair.
        let line = |line: &str| match (mark, prose(&line.replace('`', ""))) {
            _ if line.is_empty() => String::new(),
            _ if is_terminal => Run { mark, text: printable(line).into_owned() }.bracketed(),
            (Mark::Kept, text) => text,
            (Mark::Removed, text) => format!("<del>{text}</del>"),
            (Mark::Added, text) => format!("<ins>{text}</ins>"),
        };
        marked += &text.split('\n').map(line).collect::<Vec<_>>().join("\n");
    }
    // Without a tag before it, a mark such as `-` or `1.` would open a block.
    let is_inline = |line: &str| is_terminal || line.starts_with(|c: char| c.is_alphabetic() || c == '<' || c == '`');
    marked.lines().map(|line| if is_inline(line) { line.to_owned() } else { format!("<wbr>{line}") }).collect()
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
