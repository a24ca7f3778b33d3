//! Comments that excuse a finding: a rule's own waiver, and `workflow-lint: allow ID: reason`.

use std::ops::{Range, RangeInclusive};

use rubric_core::File;
use rubric_core::markup::fence_lines;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde::de::{self, Deserializer};

use crate::syntax::shell::opens_comment;
use crate::syntax::text::{self, is_word_char, line_around, offsets};

/// How far below a waiver its line may be.
pub(crate) const MOST_LINES_BELOW: usize = 100;
const USUAL_REASON_LENGTH: usize = 10;
const GENERAL_MARK: &str = "workflow-lint:";
const COMMENT_OPENERS: [&str; 5] = ["#", "<!--", "//", "/*", "--"];

/// A rule's own waiver. The name `X` is short for the text `# X :`.
#[derive(JsonSchema)]
pub(crate) struct Waiver(#[schemars(schema_with = "name_or_form")] Form);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "WaiverTable")]
struct Form {
    /// The comment up to its reason. A space stands for any number of spaces, even none. A text with no space that
    /// covers the file counts even inside a longer word.
    text: String,
    /// The fewest characters in the reason.
    #[serde(default = "usual_reason_length")]
    reason: usize,
    #[serde(default)]
    covers: Reach,
    /// Whether the spaces of `text` must be there as written.
    #[serde(default)]
    exact: bool,
    /// Whether it must be in a real `#` comment, and alone on its line to cover another.
    #[serde(default)]
    comment: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Reach {
    /// Its own line.
    Line,
    /// Its own line and the next that is not blank.
    #[default]
    Next,
    /// The whole file.
    File,
    /// The fence that opens on the next line that is not blank.
    Fence,
    /// Each finding that has the waiver on its line, or in these lines around it: at most 100 above and below.
    Near(Window),
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "WaiverWindow")]
struct Window {
    /// How many lines above the finding.
    above: usize,
    /// How many lines below it.
    below: usize,
    /// How many lines at the top of the file.
    top: usize,
}

/// A waiver in a file.
pub(crate) struct Comment {
    pub(crate) span: Range<usize>,
    lines: RangeInclusive<usize>,
    /// The length that its reason falls short of.
    pub(crate) short_of: Option<usize>,
}

impl Comment {
    /// 0 if it covers the whole file.
    pub(crate) fn first_line(&self) -> usize {
        *self.lines.start()
    }

    pub(crate) fn covers(&self, lines: &RangeInclusive<usize>) -> bool {
        self.short_of.is_none() && self.lines.start() <= lines.end() && lines.start() <= self.lines.end()
    }
}

impl Waiver {
    pub(crate) fn comments(&self, file: &File) -> Vec<Comment> {
        let text = file.text();
        let Form { text: form, reason, covers, exact, .. } = &self.0;
        let longest = form.split(' ').max_by_key(|piece| piece.len()).unwrap_or_default();
        let (before, after) = form.split_once(longest).unwrap_or_default();
        let mut taken = 0;
        let comment = |at: usize| {
            // A waiver runs to the end of its line.
            let line = line_around(text, Some(at).filter(|&at| at >= taken)?);
            let head = before
                .split_whitespace()
                .try_rfold(&text[line.start..at], |head, piece| head.trim_end().strip_suffix(piece))?;
            let rest = text.get(at + longest.len()..line.end)?;
            let rest = after.split_whitespace().try_fold(rest, |rest, piece| rest.trim_start().strip_prefix(piece))?;
            let counts_anywhere = matches!(covers, Reach::File) && !form.contains(' ');
            if !counts_anywhere
                && form.ends_with(is_word_char)
                && rest.starts_with(|c| is_word_char(c) || c == '-')
                && !rest.starts_with("--")
            {
                return None;
            }
            if *exact && !text[line.start + head.len()..].starts_with(form) {
                return None;
            }
            // The `#` may be a part of the longest piece.
            let opening = &text[line.start..at + longest.len()];
            let lines = self.0.lines_covered(file.locate(line.start..line.start).line, opening, &text[line.end..])?;
            taken = line.end;
            let short_of = (reason_length(rest, form.starts_with('#')) < *reason).then_some(*reason);
            Some(Comment { span: line.start + head.len()..line.end, lines, short_of })
        };
        offsets(text, longest).filter_map(comment).collect()
    }

    /// How to write it, if it takes a reason.
    pub(crate) fn usage(&self) -> Option<String> {
        let text = self.0.text.trim_end_matches([' ', ':']);
        let closing = if text.starts_with("<!--") { " -->" } else { "" };
        (self.0.reason > 0).then(|| format!("`{text}: reason{closing}`"))
    }
}

impl Form {
    /// `None` if the waiver does not count here. `opening` is its line up to its name, and `rest` follows that line.
    fn lines_covered(&self, number: usize, opening: &str, rest: &str) -> Option<RangeInclusive<usize>> {
        if self.comment && !text::is_comment(opening) {
            return opens_comment(opening).then_some(number..=number);
        }
        Some(match self.covers {
            Reach::Line => number..=number,
            Reach::Next => number..=number + lines_to_next(rest, |_| false),
            Reach::File => 0..=usize::MAX,
            Reach::Fence => {
                let next = text::lines(rest).nth(lines_to_next(rest, |_| false))?;
                fence_lines(next.text).next()?;
                number + next.number - 1..=number + next.number - 1
            }
            Reach::Near(window) if number <= window.top => 0..=usize::MAX,
            Reach::Near(window) => number.saturating_sub(window.below).max(1)..=number + window.above,
        })
    }
}

/// Each `workflow-lint: allow ID: reason`, with its id.
pub(crate) fn general_comments(file: &File) -> Vec<(&str, Comment)> {
    let text = file.text();
    let comment = |at: usize| {
        let line = line_around(text, at);
        let head = text[line.start..at].trim_end();
        let code = COMMENT_OPENERS.iter().find_map(|opener| head.strip_suffix(opener))?;
        let rest = text[at + GENERAL_MARK.len()..line.end].trim_start().strip_prefix("allow ")?.trim_start();
        let (id, rest) = rest.split_at(rest.find([':', ' ']).unwrap_or(rest.len()));
        let number = file.locate(line.start..line.start).line;
        // After code it speaks of its own line. Alone it speaks of the next, below any other waivers.
        let is_waiver = |line: &str| line.contains(GENERAL_MARK) && COMMENT_OPENERS.iter().any(|o| line.starts_with(o));
        let below = if code.trim().is_empty() { lines_to_next(&text[line.end..], is_waiver) } else { 0 };
        let short_of = (reason_length(rest, false) == 0).then_some(1);
        Some((id, Comment { span: line.start + code.len()..line.end, lines: number..=number + below, short_of }))
    };
    offsets(text, GENERAL_MARK).filter_map(comment).collect()
}

/// Backticks count, but are no reason by themselves: they may just close a quoted waiver.
fn reason_length(rest_of_line: &str, runs_to_line_end: bool) -> usize {
    let closed = rest_of_line.split("-->").next().unwrap_or_default().trim_end().trim_end_matches("*/");
    let text = |part| str::trim_start_matches(part, [':', ' ']).trim();
    if text(closed).chars().all(|c| c.is_whitespace() || c == '`') {
        return 0;
    }
    text(if runs_to_line_end { rest_of_line } else { closed }).chars().count()
}

/// How far below the next line is that is neither blank nor skipped. `rest` starts at a line end.
fn lines_to_next(rest: &str, skip: impl Fn(&str) -> bool) -> usize {
    let mut below = text::lines(rest).take(MOST_LINES_BELOW);
    below.position(|line| !line.is_blank() && !skip(line.text.trim_start())).unwrap_or(0)
}

fn usual_reason_length() -> usize {
    USUAL_REASON_LENGTH
}

impl<'de> Deserialize<'de> for Waiver {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let form = match toml::Value::deserialize(deserializer)? {
            toml::Value::String(name) => Form {
                text: format!("# {name} :"),
                reason: USUAL_REASON_LENGTH,
                covers: Reach::Next,
                exact: false,
                comment: false,
            },
            table => Form::deserialize(table).map_err(|error| de::Error::custom(error.message()))?,
        };
        if !form.text.contains(char::is_alphanumeric) {
            return Err(de::Error::custom("a waiver needs a word that marks it"));
        }
        if let Reach::Near(window) = form.covers
            && window.above.saturating_add(window.below) > MOST_LINES_BELOW
        {
            return Err(de::Error::custom(format!("`above` and `below` may add up to {MOST_LINES_BELOW} at most")));
        }
        Ok(Self(form))
    }
}

fn name_or_form(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({ "anyOf": [{ "type": "string" }, generator.subschema_for::<Form>()] })
}
