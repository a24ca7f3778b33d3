//! How the bar moved between two revisions. Their texts decide, so a lock that was made anew hides nothing.
//!
//! `pairs` and `sections` find each thing again in the later revision. `rulebook` reads the rules of a side, `tracing`
//! follows them, and `ranking` says whether one fell. `answers` says what was answered, and `story` puts it in words.
//! `entries`, `pins`, `guards`, `lint_rules` and `baseline` compare what the config guards.

mod answers;
mod baseline;
mod entries;
mod guards;
mod likeness;
mod lint_rules;
mod pairs;
mod pins;
mod ranking;
mod rulebook;
mod sections;
mod story;
mod tracing;

use crate::config::Config;
use crate::finding::{Finding, Level, Location, TextChange};
use crate::lock::Lock;
use crate::rules;
use crate::sides::{Side, Sides};
use crate::tree::Tree;

/// A repository at one time.
#[derive(Clone, Copy)]
pub struct Revision<'a> {
    config: &'a Config,
    tree: &'a Tree,
    lock: Option<&'a Lock>,
}

/// One way in which a section, a pin or the config moved.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// A section's address, `@twins`, the id of a pin or rule, or a key of the config.
    pub subject: String,
    /// What happened to it, such as `on both sides: Major -> Minor`.
    pub description: String,
    /// Whether it lowers the bar, takes a guard away, or leaves the twins apart with no answer.
    pub is_lowering: bool,
    /// Where it is in the later revision.
    pub location: Location,
    /// It fails only because nobody has answered for it.
    lacks_answer: bool,
    /// The changes of a section that was answered with `--same`.
    same: Option<Box<Sides<Option<TextChange>>>>,
}

/// The differences in twins, then in pins, then in the rest of the config and the baseline.
pub fn compare(before: Revision<'_>, after: Revision<'_>) -> Vec<Difference> {
    let mut differences = pairs::compare(before, after);
    differences.extend(guards::of_pins(pins::compare(before, after), before, after));
    differences.extend(pins::changed_values(before, after));
    // A first config takes no guard away.
    if !before.config.sources().is_empty() {
        differences.extend(guards::of_configs(before, after));
        differences.extend(lint_rules::compare(before, after));
        differences.extend(baseline::compare(before, after));
    }
    differences
}

impl<'a> Revision<'a> {
    /// The lock only supplies the answers that were given.
    pub fn new(config: &'a Config, tree: &'a Tree, lock: Option<&'a Lock>) -> Self {
        Self { config, tree, lock }
    }

    fn config_location(self) -> Location {
        Location::new(self.config.sources().last().map_or(crate::config::CONFIG_PATH, |(path, _)| path), 1)
    }
}

impl Difference {
    fn new(subject: impl Into<String>, description: impl Into<String>, location: Location) -> Self {
        let (subject, description) = (subject.into(), description.into());
        Self { subject, description, is_lowering: false, location, lacks_answer: false, same: None }
    }

    fn lowering_if(self, is_lowering: bool) -> Self {
        Self { is_lowering, ..self }
    }

    fn unanswered(self) -> Self {
        Self { is_lowering: true, lacks_answer: true, ..self }
    }

    /// Whether it is about a section that was answered with `--same` between the two revisions.
    pub fn is_answered_same(&self) -> bool {
        self.same.is_some()
    }

    /// For such a section: how the words of one side changed, if they did.
    pub fn answered_change(&self, side: Side) -> Option<&TextChange> {
        self.same.as_ref()?[side].as_ref()
    }

    /// The error `bar-lowered`, or the warning `bar-changed`.
    pub fn finding(&self) -> Finding {
        let rule = if self.is_lowering { rules::BAR_LOWERED } else { rules::BAR_CHANGED };
        let finding = Finding::new(rule, self.location.clone(), format!("`{}`: {}", self.subject, self.description));
        if self.lacks_answer {
            return finding.with_help(
                "make the same change in the other side, or answer for it with `rubric-sync accept`, \
                 on the lock as it was before the range",
            );
        }
        if self.is_lowering {
            return finding.with_help("undo it, or say why in the pull request and ask a reviewer to approve it");
        }
        finding.with_level(Level::Warning)
    }
}
