//! An upload whose failure is thrown away by `|| true`.

use regex::regex;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::pattern::{Pattern, PatternError, any_match, try_any};
use crate::syntax::shell::{Reader, heredoc_openers, without_comment};
use crate::syntax::text::is_comment;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct SwallowedUploads {
    /// Shell commands that save results.
    commands: Vec<Pattern>,
    /// Python calls that save results, in a heredoc or in `python -c`.
    calls: Vec<Pattern>,
    /// The most lines of a `python -c` argument.
    max_block_lines: usize,
}

type Verdict = Result<bool, PatternError>;

impl Rule for SwallowedUploads {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let mut reader = Reader::new(source.text());
        while let Some(line) = reader.next() {
            let command = without_comment(&line.text).trim();
            let openers = heredoc_openers(command);
            let bodies = reader.heredoc_bodies(&openers);
            if command.starts_with("echo ") {
                continue;
            }
            let mut span = line.span.clone();
            let is_swallowed = match open_quote(command).filter(|_| openers.is_empty()) {
                Some((before, quote, first)) => {
                    let Some((block, end)) = reader.rest_of_quote(quote, self.max_block_lines) else {
                        continue;
                    };
                    span.end = end.span.end;
                    let after = without_comment(&end.text);
                    (ends_swallowed(after) || self.swallows_segment(after)?)
                        && (self.has_call([first].into_iter().chain(block))?
                            || any_match(&self.commands, before)?
                            || any_match(&self.commands, after)?)
                }
                None => {
                    let swallows_heredoc =
                        ends_swallowed(command) || segments(command).any(|part| part.contains("<<") && swallows(part));
                    (ends_swallowed(command) && any_match(&self.commands, command)?)
                        || self.swallows_segment(command)?
                        || (swallows_heredoc && self.has_call(bodies.iter().flatten().map(|line| line.text))?)
                }
            };
            if is_swallowed {
                out.add(
                    source.at(span),
                    "a failure to save results is ignored here: let it fail, or catch it and \
                     report it",
                );
            }
        }
        Ok(())
    }
}

impl SwallowedUploads {
    fn swallows_segment(&self, command: &str) -> Verdict {
        try_any(segments(command), |part| Ok(swallows(part) && any_match(&self.commands, part)?))
    }

    fn has_call<'a>(&self, code: impl Iterator<Item = &'a str>) -> Verdict {
        try_any(code, |line| Ok(!is_comment(line) && any_match(&self.calls, line)?))
    }
}

fn segments(command: &str) -> impl Iterator<Item = &str> {
    command.split(';').flat_map(|part| part.split("&&"))
}

fn ends_swallowed(command: &str) -> bool {
    regex!(r"(?:\|\|\s*(?:true|:)|;\s*true)\s*$").is_match(command)
}

fn swallows(segment: &str) -> bool {
    regex!(r#"\|\|\s*(?:true(?-u:\b)|:(?:[\s)&"']|$))"#).is_match(segment)
}

/// For `python -c "...` with the quote left open: the text before it, the quote, and the rest.
fn open_quote(command: &str) -> Option<(&str, char, &str)> {
    let opening = regex!(r#"python3?\s+-c\s+["']"#).find_iter(command).last()?;
    let quote = opening.as_str().chars().next_back()?;
    let rest = &command[opening.end()..];
    (!rest.contains(quote)).then_some((&command[..opening.end()], quote, rest))
}
