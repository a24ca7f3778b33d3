//! A shell function that is called to the left of `||`, which switches off `set -e` inside it.

use std::collections::HashSet;

use regex::regex;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::pattern::{Pattern, PatternError};
use crate::syntax::shell::{Reader, heredoc_openers, without_comment};
use crate::syntax::text::holds;

#[derive(Deserialize, JsonSchema)]
pub(super) struct RcCapture {
    /// What, after the call, keeps the script going.
    capture: Pattern,
}

impl Rule for RcCapture {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let text = source.text();
        if !holds(text, "||") {
            return Ok(());
        }
        let functions: HashSet<&str> = source.lines().filter_map(|line| defined_name(line.text)).collect();
        let mut has_errexit = regex!(r"\A#!.*[ \t]-[A-Za-z]*e").is_match(text);
        let mut reader = Reader::new(text);
        while let Some(line) = reader.next() {
            let command = without_comment(&line.text).trim();
            reader.heredoc_bodies(&heredoc_openers(command));
            if command.split_whitespace().next() == Some("set") {
                has_errexit = errexit_after(command).unwrap_or(has_errexit);
                continue;
            }
            if !has_errexit || defined_name(command).is_some() {
                continue;
            }
            if let Some(name) = self.captured(&without_quotes(command), &functions)? {
                let message = format!(
                    "`{name}` is left of `||`, so `set -e` is off inside it and a failed step goes unseen: run it as \
                     `set +e; (set -e; {name}); rc=$?; set -e`"
                );
                out.add(source.at(line.span), message);
            }
        }
        Ok(())
    }
}

impl RcCapture {
    /// The first function of the file that is called with its failure captured.
    fn captured<'a>(&self, command: &str, functions: &HashSet<&'a str>) -> Result<Option<&'a str>, PatternError> {
        for statement in command.split(';') {
            let Some(capture) = self.capture.matches(statement)?.pop() else { continue };
            let before = &statement[..capture.span.start];
            for word in regex!(r"[[:word:]]+").find_iter(before) {
                if let Some(name) = functions.get(word.as_str())
                    && starts_command(&before[..word.start()])
                {
                    return Ok(Some(name));
                }
            }
        }
        Ok(None)
    }
}

/// Whether the word after this text is the name of a command.
fn starts_command(before: &str) -> bool {
    regex!(r"(?-u)(?:^|[&|({]|\b(?:then|do|else))\s*$").is_match(before)
}

fn defined_name(line: &str) -> Option<&str> {
    let definition = regex!(r"(?-u)^\s*(?:(?:function\s+)?([A-Za-z_]\w*)\s*\(\s*\)|function\s+([A-Za-z_]\w*)\s*\{)");
    let found = definition.captures(line)?;
    Some(found.get(1).or(found.get(2))?.as_str())
}

/// Whether a `set` line leaves errexit on. `None` if it does not touch it.
fn errexit_after(command: &str) -> Option<bool> {
    let words: Vec<&str> = command.split([' ', '\t', ';']).filter(|word| !word.is_empty()).collect();
    let mut is_on = None;
    for (index, word) in words.iter().enumerate() {
        let Some(letters) = word.strip_prefix(['-', '+']) else { continue };
        let names_errexit = letters.ends_with('o') && words.get(index + 1) == Some(&"errexit");
        if letters.chars().all(|c| c.is_ascii_alphabetic()) && (letters.contains('e') || names_errexit) {
            is_on = Some(word.starts_with('-'));
        }
    }
    is_on
}

fn without_quotes(command: &str) -> String {
    let without_single = regex!(r"'[^']*'").replace_all(command, " ");
    regex!(r#""(?:\\.|[^"\\])*""#).replace_all(&without_single, " ").into_owned()
}
