//! Findings as output. Each format has its own module.

mod github;
mod json;
mod pretty;
mod sarif;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{IsTerminal, Write as _};
use std::process::ExitCode;
use std::str::FromStr;

pub use json::printable_json;

use crate::coverage::Checked;
use crate::error::Error;
use crate::finding::{Finding, Level};
use crate::tree::Tree;

/// How a [`Report`] is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One line per finding, on stderr.
    Line,
    /// Source snippets, on stderr.
    Pretty,
    /// One JSON object, on stdout.
    Json,
    /// GitHub workflow annotations, on stdout.
    Github,
    /// SARIF 2.1.0, on stdout.
    Sarif,
}

impl Format {
    /// The names that [`from_str`](Self::from_str) takes.
    pub const NAMES: &[&str] = &["line", "pretty", "json", "github", "sarif"];

    /// `Pretty` on a terminal, and `Line` elsewhere.
    #[doc(hidden)]
    pub fn for_stderr() -> Self {
        if std::io::stderr().is_terminal() { Self::Pretty } else { Self::Line }
    }

    /// Whether it goes to stdout, which must then hold nothing else.
    #[doc(hidden)]
    pub fn uses_stdout(self) -> bool {
        !matches!(self, Self::Line | Self::Pretty)
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "line" => Ok(Self::Line),
            "pretty" => Ok(Self::Pretty),
            "json" => Ok(Self::Json),
            "github" => Ok(Self::Github),
            "sarif" => Ok(Self::Sarif),
            _ => Err(Error::Usage(format!("unknown format `{name}`; use one of {}", Self::NAMES.join(", ")))),
        }
    }
}

/// The findings of one run, sorted and without repeats.
#[derive(Debug, Clone)]
pub struct Report {
    tool: String,
    findings: Vec<Finding>,
    reasons: BTreeMap<String, String>,
    checked: Option<Checked>,
    more_errors: usize,
}

impl Report {
    /// `tool` is the command's name, such as `workflow-lint`.
    pub fn new(tool: &str, mut findings: Vec<Finding>) -> Self {
        fn key(finding: &Finding) -> impl Ord {
            (&finding.location, &finding.rule, &finding.message, &finding.help)
        }
        findings.sort_by(|a, b| key(a).cmp(&key(b)));
        findings.dedup_by(|a, b| key(a) == key(b));
        Self { tool: tool.to_owned(), findings, reasons: BTreeMap::new(), checked: None, more_errors: 0 }
    }

    /// Adds the ids and reasons of rules, for formats that describe them.
    #[doc(hidden)]
    pub fn with_reasons(mut self, reasons: impl IntoIterator<Item = (String, String)>) -> Self {
        self.reasons.extend(reasons);
        self
    }

    /// Adds how much the run looked at, for `pretty` and `json`.
    #[doc(hidden)]
    pub fn with_checked(self, checked: Checked) -> Self {
        Self { checked: Some(checked), ..self }
    }

    /// Counts errors that are not shown.
    #[doc(hidden)]
    pub fn with_more_errors(self, more_errors: usize) -> Self {
        Self { more_errors, ..self }
    }

    /// How many findings fail the run.
    pub fn errors(&self) -> usize {
        self.at(Level::Error).count() + self.more_errors
    }

    /// The report as text. `Pretty` holds colour codes, and takes its snippets from `tree`.
    pub fn render(&self, format: Format, tree: &Tree) -> String {
        match format {
            Format::Line => self.lines() + &self.summary(),
            Format::Pretty => {
                let checked = self.checked.map(|checked| format!("Checked {checked}.\n")).unwrap_or_default();
                pretty::render(self, tree) + &checked + &self.summary()
            }
            Format::Json => json::render(self),
            Format::Github => github::render(self, tree),
            Format::Sarif => sarif::render(self, tree),
        }
    }

    /// Writes the report to its stream, and gives the exit code: 0 or 1, or 2 if it could not be written.
    pub fn print(&self, format: Format, tree: &Tree) -> ExitCode {
        let text = self.render(format, tree);
        let written = match format {
            Format::Line => std::io::stderr().write_all(text.as_bytes()),
            // Left to the stream, the text between each two colour codes would be a write of its own.
            Format::Pretty if anstream::AutoStream::choice(&std::io::stderr()) == anstream::ColorChoice::Never => {
                std::io::stderr().write_all(anstream::adapter::strip_str(&text).to_string().as_bytes())
            }
            Format::Pretty => anstream::stderr().write_all(text.as_bytes()),
            _ => std::io::stdout().write_all(text.as_bytes()).and_then(|()| std::io::stdout().flush()),
        };
        match written {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                Self::print_error(&self.tool, &format!("cannot write the report: {error}"))
            }
            _ => ExitCode::from(u8::from(self.errors() > 0)),
        }
    }

    /// Says on stderr why `tool` could not run, and gives the exit code 2.
    #[doc(hidden)]
    pub fn print_error(tool: &str, error: &dyn std::fmt::Display) -> ExitCode {
        let _ = writeln!(std::io::stderr(), "{}: error: {}", prefix(tool), printable(&error.to_string()));
        ExitCode::from(2)
    }

    fn at(&self, level: Level) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.level == level)
    }

    fn lines(&self) -> String {
        let mut text = String::new();
        for (level, label) in [(Level::Warning, "WARN".to_owned()), (Level::Error, prefix(&self.tool))] {
            for finding in self.at(level) {
                let at = &finding.location;
                let line = format!("{}:{}: {} [{}]", at.path, at.line, sentence(finding), finding.rule);
                let _ = writeln!(text, "{label}: {}", printable(&line));
            }
        }
        text
    }

    fn summary(&self) -> String {
        match self.errors() {
            0 => format!("{}: PASS\n", prefix(&self.tool)),
            errors => format!("{}: FAIL ({errors} error(s))\n", prefix(&self.tool)),
        }
    }
}

/// The text with control characters spelt out, so that it stays one inert line on a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let spell = |c: char| if is_unprintable(c) { c.escape_default().to_string() } else { c.to_string() };
    Cow::Owned(text.chars().map(spell).collect())
}

/// Control characters, line separators, and the marks that reorder text.
fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn prefix(tool: &str) -> String {
    tool.replace('-', "_")
}

/// The message and its help, for formats that have one field for both.
fn sentence(finding: &Finding) -> String {
    match &finding.help {
        Some(help) => format!("{}; {help}", finding.message.trim_end_matches('.')),
        None => finding.message.clone(),
    }
}
