//! Shell commands that fail without a sign, or crash only when run.

use std::cell::LazyCell;

use regex::regex;
use rubric_core::markup::fence_lines;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::pattern::Pattern;
use crate::syntax::shell::{LogicalLine, Reader, heredoc_openers};
use crate::syntax::text::{Line, covers, excerpt, fenced_spans, holds, is_comment, is_word_char};

pub(super) fn heredoc_dotenv(source: &LintedFile, _: &Context, out: &mut Findings) {
    if !holds(source.text(), "load_dotenv") || !regex!(r"load_dotenv\s*\(\s*\)").is_match(source.text()) {
        return;
    }
    let reads_stdin = regex!(r#"\bpython3?(?:\.[0-9]+)?["']?(?:(?:\s+-\S+)*\s+-(?:[\s"']|$)|\s*$)"#);
    let import = regex!(r"^(?:[^#]*[;:])?\s*from\s+dotenv(?:\.\S+)?\s+import\b[^#;]*\bload_dotenv\b");
    let call = regex!(r"(?:^|[^[:word:].])(dotenv\.)?load_dotenv\s*\(\s*\)");
    let mut reader = Reader::new(source.text());
    while let Some(command) = reader.next() {
        let openers = heredoc_openers(&command.text);
        let bodies = reader.heredoc_bodies(&openers);
        if !openers.first().is_some_and(|o| reads_stdin.is_match(&command.text[..o.offset])) {
            continue;
        }
        for body in bodies {
            let is_imported = body.iter().any(|line| import.is_match(line.text));
            for line in body.iter().filter(|line| !is_comment(line.text)) {
                if call.captures_iter(line.text).any(|c| is_imported || c.get(1).is_some()) {
                    out.add(
                        source.at(line.span()),
                        "`load_dotenv()` crashes in Python that is read from stdin: pass it \
                             the path of the .env file",
                    );
                }
            }
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct PipedPush {
    /// A command that runs into a pipe. `|&` is read as `|`.
    command: Pattern,
    /// Options that make the command harmless.
    harmless: Vec<String>,
    /// The first line that holds one of these turns the rule off for the rest of the file.
    until: Vec<String>,
}

impl Rule for PipedPush {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let has_any = |text: &str, words: &[String]| words.iter().any(|word| text.contains(word));
        for line in source.shell().iter().take_while(|line| !has_any(&line.text, &self.until)) {
            let text = line.text.replace("|&", "|");
            if let Some(span) = self.command.find(&text)?
                && !has_any(&text[span], &self.harmless)
            {
                out.add(
                    source.at(line.span.clone()),
                    "the pipe hides a failure of this command: run it with no pipe, or `set -o \
                     pipefail` first",
                );
            }
        }
        Ok(())
    }
}

/// How far before a `grep` its `git` is looked for.
const LONGEST_GIT_OPTIONS: usize = 500;

pub(super) fn grep_quiet_invert(source: &LintedFile, _: &Context, out: &mut Findings) {
    if !holds(source.text(), "grep") {
        return;
    }
    let fenced = source.path().ends_with(".md").then(|| fenced_commands(source));
    for line in fenced.as_deref().unwrap_or_else(|| source.shell()) {
        let spot = LazyCell::new(|| source.at(line.span.clone()));
        let invocation = regex!(r"(?-u)(u?grep)((?:\s+(?:--\w[\w-]*(?:=[!-~]*)?|-\w+))+)");
        for (nth, found) in invocation.captures_iter(&line.text).enumerate() {
            let start = found.get_match().start();
            let before = &line.text[line.text.floor_char_boundary(start.saturating_sub(LONGEST_GIT_OPTIONS))..start];
            let is_other_word = before.ends_with(|c| is_word_char(c) || c == '.' || c == '-');
            let is_known_grep = &found[1] == "grep"
                && (before.ends_with('/')
                    || regex!(r"(?-u)\bgit(?:\s+-[!-~]+(?:\s+[!-,.-~][!-~]*)?)*\s+$").is_match(before));
            let has = |letter, long: &[&str]| {
                found[2].split_whitespace().any(|option| match option.strip_prefix("--") {
                    Some(name) => long.contains(&name),
                    None => option.contains(letter),
                })
            };
            let is_quiet_invert = has('q', &["quiet", "silent"]) && has('v', &["invert-match"]);
            if is_quiet_invert && !is_other_word && !is_known_grep {
                let message = format!(
                    "`{}`{} exits differently under ugrep: test the output instead, as in \
                         `[ -n \"$(grep -v ...)\" ]`",
                    excerpt(&found[0], 60),
                    if nth == 0 { String::new() } else { format!(" (grep {} here)", nth + 1) }
                );
                out.add(spot.clone(), message);
            }
        }
    }
}

fn fenced_commands(source: &LintedFile) -> Vec<LogicalLine> {
    let fences = fenced_spans(source.text());
    let marked: Vec<_> = fence_lines(source.text()).map(|line| line.span.end).collect();
    let lines: Vec<Line> = source.lines().collect();
    // A command ends at each fence line, those of inner fences too.
    let blocks = lines.split(|line| !covers(&fences, line.start) || marked.binary_search(&line.end()).is_ok());
    let commands = blocks.flat_map(|block| Reader::of_lines(block.to_vec()));
    commands.filter(|line| !line.is_comment()).collect()
}
