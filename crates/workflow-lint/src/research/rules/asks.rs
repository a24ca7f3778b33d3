//! A prompt may stop to ask a person only at a known gate, and must say what happens when no one
//! is there.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use regex::regex;
use rubric_core::Location;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::research::{Workflow, WorkflowList};
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::pattern::{Pattern, any_match};
use crate::syntax::text::{Line, suggestion, word_offsets};

#[derive(Deserialize, JsonSchema)]
pub(super) struct Asks {
    /// The tool that asks a person.
    tool: String,
    /// How many lines above or below the ask its gate may be named.
    window: usize,
    #[serde(skip)]
    keys: OnceLock<BTreeSet<String>>,
}

impl Rule for Asks {
    fn reads(&self) -> Vec<String> {
        vec![Workflow::USUAL_PATH.to_owned()]
    }

    fn check_tree(&self, context: &Context, _: &mut Findings) -> Checked {
        // An invalid workflow is reported even if no file asks.
        Workflow::of(context);
        Ok(())
    }

    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let text = source.text();
        let mentions = Mentions::of(&self.tool, text);
        if mentions.0.is_empty() {
            return Ok(());
        }
        let keys = self.keys.get_or_init(|| WorkflowList::Keys.names(context));
        let lines: Vec<Line> = source.lines().collect();
        for ask in lines.iter().filter(|line| mentions.is_in(line)) {
            let (above, below) = (lines[..ask.number - 1].iter().rev(), &lines[ask.number..]);
            let top = above.take(self.window).take_while(|line| !line.is_blank()).last();
            let bottom = below.iter().take(self.window).take_while(|line| !line.is_blank()).last();
            let start = top.unwrap_or(ask).start;
            let (upper, full) = (start..ask.end(), start..bottom.unwrap_or(ask).end());
            if let Some(message) = self.fault(&text[upper], &text[full], keys) {
                out.add(source.at(ask.span()), message)
                    .related(Location::new(Workflow::path(context), 1), "the gates are defined here");
            }
        }
        Ok(())
    }
}

impl Asks {
    fn fault(&self, upper: &str, full: &str, keys: &BTreeSet<String>) -> Option<String> {
        if let Some(found) = regex!(r"(?-u)<!--\s*gate:\s*([\w.-]+?)\s*-->").captures(upper) {
            let key = &found[1];
            return (!keys.contains(key)).then(|| {
                let hint = suggestion(key, keys.iter().map(String::as_str));
                format!("the gate `{key}` does not resolve{hint}: name a gate of workflow.yaml")
            });
        }
        let is_example = regex!(r"(?-u)<!--\s*example:\s*anti-pattern\s*-->").is_match(upper);
        (!is_example && !cites_gate(full, keys)).then(|| {
            format!(
                "bare '{}': put `<!-- gate: gates.NAME -->` above it, or \
                 `<!-- example: anti-pattern -->` if it shows what not to do",
                self.tool
            )
        })
    }
}

/// The offsets at which a file names the tool. One search of the file is faster than one of each line.
struct Mentions(Vec<usize>);

impl Mentions {
    fn of(tool: &str, text: &str) -> Self {
        Self(word_offsets(text, tool).collect())
    }

    fn is_in(&self, line: &Line) -> bool {
        let next = self.0.partition_point(|&offset| offset < line.start);
        self.0.get(next).is_some_and(|&offset| offset < line.end())
    }
}

fn cites_gate(text: &str, keys: &BTreeSet<String>) -> bool {
    let citation = regex!(r"workflow\.yaml\s*§\s*(gates(?:\.[[:word:]-]*[[:word:]])*)(?-u:\b)");
    citation.captures_iter(text).any(|found| {
        let is_plain = |part: &&str| part.chars().all(|c| matches!(c, 'a'..='z' | '_' | '-'));
        let parts: Vec<&str> = found[1].split('.').take_while(is_plain).collect();
        keys.contains(&parts.join("."))
    })
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct AutonomousAsks {
    /// The tool that asks a person.
    tool: String,
    /// The ask's paragraph must match one of these.
    accepted: Vec<Pattern>,
}

impl Rule for AutonomousAsks {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let text = source.text();
        let mentions = Mentions::of(&self.tool, text);
        if mentions.0.is_empty() {
            return Ok(());
        }
        let is_heading =
            |line: &Line| ["## ", "### ", "#### "].iter().any(|marks| line.text.trim_start().starts_with(marks));
        let lines: Vec<Line> = source.lines().collect();
        for paragraph in lines.split(Line::is_blank) {
            // A heading ends the text that an ask above it can lean on, but starts none.
            for part in paragraph.chunk_by(|_, next| !is_heading(next)) {
                let found: Vec<_> = part.iter().filter(|line| mentions.is_in(line)).collect();
                let window = &text[paragraph[0].start..part[part.len() - 1].end()];
                if found.is_empty() || any_match(&self.accepted, window)? {
                    continue;
                }
                for ask in found {
                    out.add(
                        source.at(ask.span()),
                        "missing autonomous-mode documentation: say in this paragraph that the ask \
                         is for interactive mode, or add `<!-- autonomous-mode: X -->` with X one \
                         of auto-resolve, skip, block-and-fail, gate-allowed",
                    );
                }
            }
        }
        Ok(())
    }
}
