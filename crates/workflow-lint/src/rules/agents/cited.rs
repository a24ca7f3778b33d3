//! Finds the places where a text cites a section of a Markdown file.

use std::ops::Range;

use rubric_core::markup::{IdContext, Prose, SectionName, leading_id};

/// A quoted title is looked for this far, and an unquoted one is cut here.
const LONGEST_TITLE: usize = 160;

pub(super) struct Citation<'a> {
    pub(super) file: &'a str,
    pub(super) section: SectionName<'a>,
    pub(super) span: Range<usize>,
}

pub(super) fn citations<'a>(text: &'a str, words: &[String]) -> Vec<Citation<'a>> {
    let mut found = Vec::new();
    let mut prose = None;
    for end in memchr::memmem::find_iter(text.as_bytes(), ".md").map(|at| at + 3) {
        let sections = sections(after_file_name(&text[end..]), words);
        if sections.is_empty() {
            continue;
        }
        let before = text[..end].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "._-/".contains(c));
        let file = &text[before.len()..end];
        let is_whole = !before.ends_with(['>', '}', ']', '~', ':', '$']) && !file.starts_with(['/', '-']);
        if is_whole && file != ".md" && prose.get_or_insert_with(|| Prose::new(text)).holds(end - 1) {
            let start = before.len();
            found.extend(sections.into_iter().map(|(section, rest)| Citation {
                file,
                section,
                span: start..text.len() - rest,
            }));
        }
    }
    found
}

/// What follows the marks that close a file's name and lead over to its section.
fn after_file_name(rest: &str) -> &str {
    let rest = rest.trim_start_matches(['`', '*']);
    let rest = rest.strip_prefix(')').unwrap_or(rest);
    let rest = ["'s", "’s"].iter().find_map(|mark| rest.strip_prefix(mark)).unwrap_or(rest);
    let rest = skip_space(rest);
    let joined = ["(", "（", "の"].iter().find_map(|mark| rest.strip_prefix(mark));
    joined.map_or(rest, skip_space)
}

/// Skips spaces and at most one line end.
fn skip_space(text: &str) -> &str {
    let rest = text.trim_start_matches([' ', '\u{a0}', '\u{3000}']);
    rest.strip_prefix('\n').map_or(rest, |line| line.trim_start_matches([' ', '>']))
}

/// Each section that `text` opens with, and the length of the text after it.
fn sections<'a>(text: &'a str, words: &[String]) -> Vec<(SectionName<'a>, usize)> {
    let after_sign = text.strip_prefix('§').map(|rest| skip_space(rest.trim_start_matches('§')));
    let text = after_sign.unwrap_or(text);
    let (word, after_word) = match strip_word(text, words) {
        Some((word, rest)) => (Some(word), rest),
        None if after_sign.is_some() => (None, text),
        None => return Vec::new(),
    };
    let is_list = word.is_some() && after_word.starts_with('s');
    let mut rest = skip_space(if is_list { &after_word[1..] } else { after_word });
    if !rest.starts_with(|c: char| c.is_ascii_digit()) {
        return after_sign.and_then(title).into_iter().collect();
    }
    // The word "section" says no more than the sign does.
    let word = word.filter(|word| !word.eq_ignore_ascii_case("section"));
    let mut found = Vec::new();
    while rest.starts_with(|c: char| c.is_ascii_digit()) {
        let id = leading_id(rest, IdContext::Citation);
        rest = &rest[id.len()..];
        found.push((SectionName::Numbered { word, id }, rest.len()));
        let next = [", and", ",", "/", "and", "+"].iter().find_map(|mark| skip_space(rest).strip_prefix(mark));
        match next.filter(|_| is_list) {
            Some(next) => rest = skip_space(next),
            None => break,
        }
    }
    found
}

/// The one of `words` that `text` begins with, in any letter case, and what follows it.
fn strip_word<'a>(text: &'a str, words: &[String]) -> Option<(&'a str, &'a str)> {
    words.iter().find_map(|word| text.split_at_checked(word.len()).filter(|(head, _)| head.eq_ignore_ascii_case(word)))
}

fn title(text: &str) -> Option<(SectionName<'_>, usize)> {
    let near = &text[..text.floor_char_boundary(LONGEST_TITLE)];
    let quotes = [('"', '"'), ('“', '”'), ('「', '」'), ('`', '`')];
    let (written, end, quoted) = match quotes.iter().find(|(open, _)| near.starts_with(*open)) {
        Some(&(open, close)) => {
            let (inner, after) = near[open.len_utf8()..].split_once(close)?;
            (inner, near.len() - after.len(), true)
        }
        None => {
            let is_in_title = |c: char| c.is_ascii_alphanumeric() || " -_".contains(c);
            let run = near.split(|c| !is_in_title(c)).next().unwrap_or_default().trim_end();
            (run, run.len(), false)
        }
    };
    let words = written.split_whitespace().filter(|word| *word != ">");
    let title = words.take(if quoted { usize::MAX } else { 3 }).collect::<Vec<_>>().join(" ");
    (!title.is_empty()).then_some((SectionName::Titled { title, quoted }, text.len() - end))
}
