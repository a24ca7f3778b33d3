//! Tests on the lines of frontmatter as written, for text that a YAML parser refuses.

/// Whether an unindented `line` belongs to the value written so far.
pub(super) fn continues(value: &str, line: &str) -> bool {
    let head = before_comment(value.lines().next().unwrap_or_default()).trim();
    let is_item = line == "-" || line.starts_with("- ");
    (head.is_empty() && is_item) || has_open_quote(head) || has_open_bracket(head)
}

/// The key of a `key: value` line, and the offset just after its colon.
pub(super) fn key_of(line: &str) -> Option<(&str, usize)> {
    let colon = memchr::memchr_iter(b':', line.as_bytes())
        .find(|&at| matches!(line.as_bytes().get(at + 1), None | Some(b' ' | b'\t')))?;
    let key = line[..colon].trim_end().trim_matches(['"', '\'']);
    (!key.is_empty() && !line.starts_with("- ")).then_some((key, colon + 1))
}

pub(super) fn raw_value(entry: &str) -> &str {
    entry.split_once(':').map_or("", |(_, value)| value.trim())
}

pub(super) fn has_open_quote(value: &str) -> bool {
    let inner = value.strip_prefix('[').map_or(value, str::trim_start);
    inner.chars().next().is_some_and(|quote| matches!(quote, '"' | '\'') && inner.matches(quote).count() % 2 == 1)
}

pub(super) fn has_open_bracket(value: &str) -> bool {
    let count = |marks: [char; 2]| value.matches(marks).count();
    (value.starts_with(['[', '{']) || has_open_quote(value)) && count(['[', '{']) > count([']', '}'])
}

pub(super) fn before_comment(line: &str) -> &str {
    let comment = memchr::memchr_iter(b'#', line.as_bytes()).find(|&at| line[..at].ends_with([' ', '\t']));
    &line[..comment.map_or(line.len(), |at| at - 1)]
}

pub(super) fn skip_blanks_and_comments(text: &str) -> &str {
    let mut rest = text.trim_start();
    while let Some((_, after)) = rest.strip_prefix("<!--").and_then(|comment| comment.split_once("-->")) {
        rest = after.trim_start();
    }
    rest
}

pub(super) fn is_blank(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with('#')
}

pub(super) fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

pub(super) fn lines_from(text: &str, start: usize) -> impl Iterator<Item = (usize, &str)> + Clone {
    text[start..].split('\n').scan(start, |next, line| {
        let at = *next;
        *next += line.len() + 1;
        Some((at, line))
    })
}
