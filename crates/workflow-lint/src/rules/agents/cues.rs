//! Words near a reference that say that what it names need not exist: it is an output, an example or optional.

use rubric_core::Span;

/// How far from a reference, in bytes, a word of its sentence still speaks of it.
const CUE_REACH: usize = 80;
/// How far above a reference the text that introduces it is looked for.
const LEAD_IN_REACH: usize = 2000;
const BREAKS: [&str; 8] = [". ", ".\n", "。", "\n\n", "\n- ", "\n* ", "\n|", "\n#"];

/// Whether a word that begins with one of `cues` is near the span, or in the text that introduces it.
pub(super) fn has_cue(cues: &[String], text: &str, span: &Span) -> bool {
    let above = &text[text.ceil_char_boundary(span.start.saturating_sub(LEAD_IN_REACH))..span.start];
    let sentence = sentence_before(above);
    // "Examples: `a`, `b`, `c`" speaks of all three, however long the line is.
    let opening = sentence.split_once([':', '：']).map_or("", |(opening, _)| last_part(opening));
    let list_lead = before_list_of_code(sentence);
    let near =
        [last_part(sentence), sentence_after(&text[span.end..]), opening, list_lead, lead_in(above), heading(above)];
    near.iter().any(|words| holds_cue(cues, words))
}

/// Whether a word that begins with one of `cues` is in the same sentence, shortly before the offset.
pub(super) fn follows_cue(cues: &[String], text: &str, offset: usize) -> bool {
    holds_cue(cues, sentence_before(last_part(&text[..offset])))
}

/// Whether a part of the name is a word that stands for any name.
pub(super) fn is_placeholder(placeholders: &[String], name: &str) -> bool {
    name.split(['/', '.', '-', '_', ':']).any(|word| {
        let is_variable = matches!(word, "N" | "X" | "Y") || ["NN", "XX", "YY"].iter().any(|mark| word.contains(mark));
        is_variable || placeholders.iter().any(|known| known.eq_ignore_ascii_case(word))
    })
}

fn holds_cue(cues: &[String], text: &str) -> bool {
    let mut words = String::new();
    for word in text.split_whitespace().filter(|word| !(word.is_ascii() && word.contains(['`', '_']))) {
        words += &word.to_lowercase();
        words.push(' ');
    }
    for cue in cues {
        for (at, _) in words.match_indices(cue) {
            if !cue.is_ascii() || !words[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '-') {
                return true;
            }
        }
    }
    false
}

fn last_part(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(CUE_REACH))..]
}

fn sentence_before(above: &str) -> &str {
    let mut start = 0;
    for mark in BREAKS {
        let mut ends = above.rmatch_indices(mark).map(|(at, _)| at);
        start = start.max(ends.find(|&at| !above[..at].ends_with("e.g") && !above[..at].ends_with("i.e")).unwrap_or(0));
    }
    &above[start..]
}

fn sentence_after(rest: &str) -> &str {
    let near = &rest[..rest.floor_char_boundary(CUE_REACH)];
    &near[..BREAKS.iter().filter_map(|mark| near.find(mark)).min().unwrap_or(near.len())]
}

/// The words before a run such as "`a`, `b` and `", which ends the sentence so far.
fn before_list_of_code(sentence: &str) -> &str {
    let mut rest = sentence.trim_end_matches('`');
    loop {
        let gap = rest.trim_end();
        let gap = ["and", "or"].iter().find_map(|word| gap.strip_suffix(word)).unwrap_or(gap);
        let earlier = gap.trim_end_matches([',', ' ', '\n', '/']).strip_suffix('`').and_then(|it| it.rsplit_once('`'));
        match earlier {
            Some((before, _)) => rest = before,
            None => return last_part(rest),
        }
    }
}

/// The line that ends in a colon, above the list or the one-line paragraph that `above` ends in.
fn lead_in(above: &str) -> &str {
    let mut lines = above.rsplit('\n');
    let own = lines.next().unwrap_or_default();
    let indent = indent_of(own);
    let opens_its_line = own.trim_matches([' ', '`', '*', '[', '>']).is_empty();
    if !is_item(own) && !opens_its_line && indent == 0 {
        return "";
    }
    for line in lines.filter(|line| !line.trim().is_empty()) {
        let ends_in_colon = line.trim_end_matches(['*', ' ']).ends_with([':', '：']);
        let is_in_list = is_item(line) || indent_of(line) > 0;
        if ends_in_colon && (!is_in_list || indent_of(line) < indent || !is_item(own)) {
            return sentence_before(line);
        }
        if !is_in_list {
            break;
        }
    }
    ""
}

/// The heading right above the list or the paragraph that `above` ends in.
fn heading(above: &str) -> &str {
    let lines = above.rsplit('\n').skip(1);
    let mut earlier = lines.filter(|line| !line.trim().is_empty() && !is_item(line) && indent_of(line) == 0);
    let is_listed = above.rsplit('\n').next().is_some_and(|own| is_item(own) || own.trim_matches('`').is_empty());
    earlier.next().filter(|line| is_listed && line.starts_with('#')).unwrap_or_default()
}

fn is_item(line: &str) -> bool {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    line.starts_with(['-', '|']) || line.starts_with("* ") || after_number.starts_with(". ")
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
