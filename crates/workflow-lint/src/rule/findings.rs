//! Collects a rule's findings, with what waivers and the baseline need to know about each.

use std::ops::RangeInclusive;

use rubric_core::{Finding, Fix, Level, Location};

pub(crate) struct Findings<'a> {
    pub(crate) rule: &'a str,
    pub(crate) why: &'a str,
    pub(crate) level: Level,
    pub(crate) hits: Vec<Hit>,
}

/// A finding that may still be excused.
pub(crate) struct Hit {
    pub(crate) finding: Finding,
    /// The lines that are at fault.
    pub(crate) lines: RangeInclusive<usize>,
    /// Another line at which a waiver counts.
    pub(crate) other_line: Option<usize>,
    /// What the baseline knows it by, if not by the text of its lines.
    pub(crate) subject: Option<String>,
    /// A baseline entry excuses the finding while this does not grow.
    pub(crate) amount: Option<usize>,
    /// It tells of the run and not of the tree, so nothing excuses it.
    pub(crate) is_notice: bool,
    /// Of a rule's findings with the same group, only the first that is not excused is shown.
    pub(crate) group: Option<String>,
}

/// A location that may run over several lines.
#[derive(Clone)]
pub(crate) struct Spot {
    pub(crate) location: Location,
    pub(crate) last_line: usize,
}

impl<'a> Findings<'a> {
    pub(crate) fn add(&mut self, spot: impl Into<Spot>, message: impl Into<String>) -> &mut Hit {
        let Spot { location, last_line } = spot.into();
        let lines = location.line..=last_line;
        let finding = Finding::new(self.rule, location, message).with_level(self.level);
        self.hits.push_mut(Hit { lines, ..Hit::from(finding) })
    }

    /// Adds findings that have an id and a level of their own.
    pub(crate) fn extend(&mut self, findings: impl IntoIterator<Item = Finding>) {
        self.hits.extend(findings.into_iter().map(Hit::from));
    }
}

impl Hit {
    pub(crate) fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.finding.help = Some(help.into());
        self
    }

    /// Adds the edit that does what the help says. It comes after the help.
    pub(crate) fn fix(&mut self, fix: Fix) -> &mut Self {
        if fix.is_safe()
            && let Some(help) = &mut self.finding.help
        {
            help.push_str(" (`workflow-lint --fix` does this)");
        }
        self.finding = self.finding.clone().with_fix(fix);
        self
    }

    pub(crate) fn related(&mut self, spot: impl Into<Spot>, message: impl Into<String>) -> &mut Self {
        self.finding = self.finding.clone().with_related(spot.into().location, message);
        self
    }

    /// Makes it a finding about a file that may be gone, so that `--files` with that path reports it.
    pub(crate) fn looked_for_at(&mut self, path: &str) -> &mut Self {
        self.related(Location::new(path, 1), "it is looked for here")
    }

    /// Keeps the finding a warning, whatever the rule's level.
    pub(crate) fn warning(&mut self) -> &mut Self {
        self.finding.level = Level::Warning;
        self
    }

    pub(crate) fn notice(&mut self) -> &mut Self {
        self.stops_rule().warning()
    }

    /// The rule could check nothing, so excusing this would switch it off.
    pub(crate) fn stops_rule(&mut self) -> &mut Self {
        self.is_notice = true;
        self
    }

    /// What the baseline knows the finding by. Without one it takes the text of the lines, or else the message. To
    /// reword such a message, give its old words as the subject, so that saved entries still match.
    pub(crate) fn subject(&mut self, subject: impl Into<String>) -> &mut Self {
        self.subject = Some(subject.into());
        self
    }

    pub(crate) fn amount(&mut self, amount: usize) -> &mut Self {
        self.amount = Some(amount);
        self
    }

    pub(crate) fn also_waived_at(&mut self, line: Option<usize>) -> &mut Self {
        self.other_line = line;
        self
    }

    pub(crate) fn once_per(&mut self, group: impl Into<String>) -> &mut Self {
        self.group = Some(group.into());
        self
    }

    pub(crate) fn path(&self) -> &str {
        &self.finding.location.path
    }
}

impl From<Finding> for Hit {
    fn from(finding: Finding) -> Self {
        Self {
            lines: finding.location.line..=finding.location.line,
            finding,
            other_line: None,
            subject: None,
            amount: None,
            is_notice: false,
            group: None,
        }
    }
}

impl From<Location> for Spot {
    fn from(location: Location) -> Self {
        Self { last_line: location.line, location }
    }
}
