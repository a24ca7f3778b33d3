//! One thing that differs between two revisions, and the findings that it gives.

use std::collections::BTreeSet;

use rubric_core::{Finding, Level, Location, Side, rules};

/// Who must look at a change. The worst comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// Only a person clears it.
    Lowered,
    /// It reached one side, and the lock has no answer. Only a person clears it.
    Unanswered,
    /// A reader or a person clears it.
    Changed,
    /// A prompt changed that nothing guards.
    Unjudged,
    /// A reader has cleared it.
    Cleared,
    /// A file is guarded that was not.
    NewlyGuarded,
}

pub(super) struct Change {
    pub(super) standing: Standing,
    /// A section's address, a file, or an entry of the config.
    pub(super) subject: String,
    pub(super) location: Location,
    /// What is known beside the words: the terms that moved first, then answers and a reader's reasons.
    pub(super) remarks: Vec<String>,
    /// The changed words, in each file that has them.
    pub(super) edits: Vec<Edit>,
    /// It lacks an answer. It may be [`Standing::Lowered`] too.
    pub(super) is_unanswered: bool,
    /// It is of bytes that a reader cannot be shown.
    pub(super) needs_person: bool,
    /// A reader's question for each `--same` that it was answered with.
    pub(super) same_checks: Vec<String>,
    /// A way out that is better than an approval.
    pub(super) advice: Option<String>,
}

/// How the words of one section of one file changed. Each text has one sentence on a line.
pub(super) struct Edit {
    pub(super) path: String,
    /// The side that this text is, in each section of a pair, by address.
    pub(super) sections: Vec<(String, Side)>,
    pub(super) before: String,
    pub(super) after: String,
    /// The sentences that changed, as they were and as they are.
    pub(super) sentences: (String, String),
    /// The first few changes on one line.
    pub(super) quote: String,
    /// It only cites a section by its new title, as `rename` writes it.
    pub(super) is_citation: bool,
}

impl Standing {
    /// The rule that it is reported under, and its level before the config's `levels`.
    pub(super) fn rule(self) -> Option<(&'static str, Level)> {
        match self {
            Self::Lowered => Some((rules::BAR_LOWERED, Level::Error)),
            Self::Unanswered => Some((rules::TWIN_BAR, Level::Error)),
            Self::Changed => Some((rules::BAR_CHANGED, Level::Error)),
            Self::Unjudged => Some((rules::CHECK_SKIPPED, Level::Warning)),
            Self::Cleared => Some((rules::BAR_CHANGED, Level::Warning)),
            Self::NewlyGuarded => None,
        }
    }

    fn help(self) -> Option<&'static str> {
        match self {
            Self::Lowered => Some("undo it, or ask a person to approve it"),
            Self::Unanswered => Some(
                "the sides moved apart: make the change on both, or answer with `rubric-sync accept` on the lock of the base revision",
            ),
            Self::Changed => Some("have a reader clear it (`--with claude`), or ask a person to approve it"),
            Self::Unjudged | Self::Cleared | Self::NewlyGuarded => None,
        }
    }
}

impl Change {
    pub(super) fn new(standing: Standing, subject: impl Into<String>, location: Location) -> Self {
        Self {
            standing,
            subject: subject.into(),
            location,
            remarks: Vec::new(),
            edits: Vec::new(),
            is_unanswered: false,
            needs_person: false,
            same_checks: Vec::new(),
            advice: None,
        }
    }

    /// The addresses of the sections in which it may need an answer.
    pub(super) fn addresses(&self) -> BTreeSet<String> {
        let edits = self.edits.iter().filter(|edit| !edit.is_citation);
        edits.flat_map(|edit| &edit.sections).map(|(address, _)| address.clone()).collect()
    }

    pub(super) fn with_remark(mut self, remark: impl Into<String>) -> Self {
        self.remark(remark.into());
        self
    }

    pub(super) fn remark(&mut self, remark: String) {
        if !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }

    /// The edits by what they say, so that a mirror's two sides are one. Each comes with its files.
    pub(super) fn distinct_edits(&self) -> Vec<(&Edit, Vec<&str>)> {
        let mut distinct: Vec<(&Edit, Vec<&str>)> = Vec::new();
        for edit in &self.edits {
            match distinct.iter_mut().find(|(known, _)| known.sentences == edit.sentences) {
                Some((_, paths)) => paths.push(&edit.path),
                None => distinct.push((edit, vec![&edit.path])),
            }
        }
        distinct
    }

    pub(super) fn findings(&self) -> Vec<Finding> {
        let mut said = self.remarks.clone();
        let quotes =
            self.distinct_edits().into_iter().map(|(edit, paths)| format!("{} in {}", edit.quote, list(&paths)));
        said.extend(quotes);
        let mut findings = Vec::from_iter(self.finding(self.standing, &said.join("; ")));
        if self.is_unanswered && self.standing == Standing::Lowered {
            findings.extend(self.finding(Standing::Unanswered, "it has no answer"));
        }
        findings
    }

    fn finding(&self, standing: Standing, text: &str) -> Option<Finding> {
        let (rule, level) = standing.rule()?;
        let mut finding = Finding::new(rule, self.location.clone(), format!("`{}`: {text}", self.subject));
        finding.help = self.advice.clone().or(standing.help().map(str::to_owned));
        Some(finding.with_level(level))
    }
}

/// A few paths, and how many more there are.
pub(super) fn list(paths: &[&str]) -> String {
    const SHOWN: usize = 3;
    match paths.split_at_checked(SHOWN) {
        Some((shown, more @ [_, _, ..])) => format!("{} and {} more", shown.join(", "), more.len()),
        _ => paths.join(", "),
    }
}
