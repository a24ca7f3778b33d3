//! Reads shell scripts by logical line. It follows no grammar, so a script with a syntax error
//! or a placeholder is read like any other.

use std::ops::Range;

use rubric_core::markup::{FencedBlock, Nesting, fenced_blocks};

use crate::syntax::text::{self, Line, is_word_char};

/// Physical lines, joined with one space while each ends in a backslash.
#[derive(Debug)]
pub(crate) struct LogicalLine {
    pub(crate) text: String,
    pub(crate) span: Range<usize>,
}

impl LogicalLine {
    pub(crate) fn is_comment(&self) -> bool {
        text::is_comment(&self.text)
    }
}

/// Yields logical lines. A rule that sets heredoc bodies aside takes them between two lines.
pub(crate) struct Reader<'a> {
    lines: std::vec::IntoIter<Line<'a>>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(script: &'a str) -> Self {
        Self::of_lines(text::lines(script).collect())
    }

    pub(crate) fn of_lines(lines: Vec<Line<'a>>) -> Self {
        Self { lines: lines.into_iter() }
    }

    /// Takes the body of each opener in turn.
    pub(crate) fn heredoc_bodies(&mut self, openers: &[Opener]) -> Vec<Vec<Line<'a>>> {
        let body = |opener: &Opener| self.lines.by_ref().take_while(|line| line.text.trim() != opener.word).collect();
        openers.iter().map(body).collect()
    }

    /// Takes the lines of a quoted argument that the last logical line left open. Gives them, and
    /// the logical line after the closing quote if that comes within `limit` lines.
    pub(crate) fn rest_of_quote(&mut self, quote: char, limit: usize) -> Option<(Vec<&'a str>, LogicalLine)> {
        let mut quoted = Vec::new();
        while quoted.len() < limit {
            let line = self.lines.next()?;
            let Some((inside, after)) = line.text.split_once(quote) else {
                quoted.push(line.text);
                continue;
            };
            quoted.push(inside);
            let after = Line { start: line.end() - after.len(), text: after, ..line };
            return Some((quoted, self.join_from(after)));
        }
        None
    }

    /// The next logical line that is no comment, joined with those after it while a double quote is open.
    pub(crate) fn next_command(&mut self) -> Option<LogicalLine> {
        let first = self.lines.find(|line| !text::is_comment(line.text))?;
        let mut command = self.join_from(first);
        let mut quotes = double_quotes(&command.text);
        while quotes % 2 == 1
            && let Some(more) = self.next()
        {
            quotes += double_quotes(&more.text);
            command.text.extend([" ", &more.text]);
            command.span.end = more.span.end;
        }
        Some(command)
    }

    fn join_from(&mut self, first: Line<'a>) -> LogicalLine {
        let mut text = String::new();
        let mut line = first;
        while let Some(head) = line.text.trim_end().strip_suffix('\\') {
            let Some(next) = self.lines.next() else { break };
            text.push_str(head);
            text.push(' ');
            line = next;
        }
        text.push_str(line.text);
        LogicalLine { text, span: first.start..line.end() }
    }
}

impl Iterator for Reader<'_> {
    type Item = LogicalLine;

    fn next(&mut self) -> Option<LogicalLine> {
        let first = self.lines.next()?;
        Some(self.join_from(first))
    }
}

/// How many double quotes of a line are not escaped.
fn double_quotes(line: &str) -> usize {
    line.replace("\\\\", "").replace("\\\"", "").matches('"').count()
}

/// A fence of a prompt that holds shell code.
pub(crate) struct ShellFence {
    /// The line that opens it.
    pub(crate) opening: Range<usize>,
    /// The lines inside, without the line end before the closing line.
    pub(crate) body: Range<usize>,
}

/// The fences that have one of these tags, in any letter case. The empty tag stands for a fence with none.
pub(crate) fn shell_fences(text: &str, languages: &[String]) -> Vec<ShellFence> {
    let mut fences = Vec::new();
    for block in fenced_blocks(text, Nesting::Never) {
        if has_tag(&block, languages) {
            fences.push(ShellFence::of(&block, 0));
            continue;
        }
        // A template in a longer fence may hold shell fences too.
        for inner in fenced_blocks(&text[block.content.clone()], Nesting::Never) {
            if has_tag(&inner, languages) {
                fences.push(ShellFence::of(&inner, block.content.start));
            }
        }
    }
    fences
}

fn has_tag(block: &FencedBlock, languages: &[String]) -> bool {
    let tag = block.opening.info.split_whitespace().next().unwrap_or_default();
    languages.iter().any(|language| language.eq_ignore_ascii_case(tag))
}

impl ShellFence {
    /// The block's spans count from `base`.
    fn of(block: &FencedBlock, base: usize) -> Self {
        let end = if block.closed && !block.content.is_empty() { block.content.end - 1 } else { block.content.end };
        Self {
            opening: base + block.span.start..base + block.opening.span.end,
            body: base + block.content.start..base + end,
        }
    }
}

/// The `<<WORD` that starts a heredoc.
#[derive(Debug, PartialEq)]
pub(crate) struct Opener<'a> {
    pub(crate) offset: usize,
    word: &'a str,
}

pub(crate) fn heredoc_openers(line: &str) -> Vec<Opener<'_>> {
    let opener = |offset: usize| {
        let rest = &line[offset + 2..];
        let rest = rest.strip_prefix('-').unwrap_or(rest).trim_start();
        let rest = rest.strip_prefix(['\'', '"', '\\']).unwrap_or(rest);
        let word = rest.split(|c| !is_word_char(c)).next()?;
        let is_name = word.starts_with(|c: char| !c.is_ascii_digit());
        (is_name && !line[..offset].ends_with('<')).then_some(Opener { offset, word })
    };
    text::offsets(line, "<<").filter_map(opener).collect()
}

/// The line up to its trailing comment.
pub(crate) fn without_comment(line: &str) -> &str {
    let mut word_start = 0;
    for (at, c) in unquoted(line) {
        match c {
            '#' if at == word_start => return &line[..at],
            ' ' | '\t' | ';' | '&' | '|' | '(' | '<' | '>' => word_start = at + 1,
            _ => {}
        }
    }
    line
}

/// Whether a line of shell or Python has a `#` outside quotes.
pub(crate) fn opens_comment(line: &str) -> bool {
    unquoted(line).any(|(_, c)| c == '#')
}

/// The simple commands of a line: its parts between `&&`, `||`, `;`, `|` and `&`.
pub(crate) fn commands(line: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (at, c) in unquoted(line) {
        let redirects = || line[..at].ends_with('>') || line[at + 1..].starts_with('>');
        if c == ';' || c == '|' || (c == '&' && !redirects()) {
            parts.push(line[start..at].trim());
            start = at + 1;
        }
    }
    parts.push(line[start..].trim());
    parts.retain(|part| !part.is_empty());
    parts
}

/// The characters that are neither quoted nor escaped.
fn unquoted(line: &str) -> impl Iterator<Item = (usize, char)> + '_ {
    let mut quote = None;
    let mut escaped = false;
    line.char_indices().filter(move |&(_, c)| {
        match (quote, c) {
            _ if escaped => escaped = false,
            (None | Some('"'), '\\') => escaped = true,
            (None, '\'' | '"') => quote = Some(c),
            (None, _) => return true,
            (Some(open), _) if c == open => quote = None,
            (Some(_), _) => {}
        }
        false
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn continued_lines_join() {
        let lines: Vec<_> = Reader::new("a \\ \nb\nc \\").map(|l| (l.text, l.span)).collect();
        assert_eq!(lines, [("a  b".to_owned(), 0..6), ("c \\".to_owned(), 7..10)]);
    }

    #[test]
    fn heredocs_take_consecutive_bodies() {
        let mut reader = Reader::new("cat <<A <<- 'B' <<<C $((1<<2))\n1\nA\n2\n\tB\nend\n");
        let line = reader.next().unwrap();
        let bodies = reader.heredoc_bodies(&heredoc_openers(&line.text));
        let bodies: Vec<Vec<_>> = bodies.iter().map(|body| body.iter().map(|line| line.text).collect()).collect();
        assert_eq!(bodies, [["1"], ["2"]]);
        assert_eq!(reader.next().unwrap().text, "end");
    }

    #[test]
    fn only_a_real_comment_is_cut() {
        assert_eq!(without_comment("a;# b"), "a;");
        for line in ["echo '# a' \"b # c\"", "echo $# a#b", r"echo \# a\ #b", r"echo 'a\' \#"] {
            assert_eq!(without_comment(line), line);
        }
    }

    #[test]
    fn commands_split_outside_quotes_and_redirections() {
        assert_eq!(commands("a 2>&1 && b ';' &>x | c & d"), ["a 2>&1", "b ';' &>x", "c", "d"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn logical_lines_cover_the_script(script in "[aé<#'\"&|; \\\\\n-]{0,60}") {
            let mut covered = Vec::new();
            for line in Reader::new(&script) {
                prop_assert!(line.text.starts_with(without_comment(&line.text)));
                prop_assert!(commands(&line.text).iter().all(|part| line.text.contains(part)));
                let openers = heredoc_openers(&line.text);
                prop_assert!(openers.iter().all(|o| line.text[o.offset..].starts_with("<<")));
                covered.push(&script[line.span]);
            }
            prop_assert_eq!(covered.join("\n"), script.strip_suffix('\n').unwrap_or(&script));
        }
    }
}
