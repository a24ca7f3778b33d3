//! How the bar moved between two revisions. Their texts decide, so a lock that was made anew hides nothing.

mod guards;
mod pins;
mod sections;

use crate::config::Config;
use crate::finding::{Finding, Level, Location};
use crate::lock::Lock;
use crate::rules;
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
    /// A section's address, `@twins`, a pin's id or a key of the config.
    pub subject: String,
    /// What happened to it, such as `on both sides: Major -> Minor`.
    pub description: String,
    /// Whether it lowers the bar, or takes a guard away.
    pub is_lowering: bool,
    /// Where it is in the later revision.
    pub location: Location,
}

/// The differences in twins, then in pins, then in packs and levels.
pub fn compare(before: Revision<'_>, after: Revision<'_>) -> Vec<Difference> {
    let mut differences = sections::compare(before, after);
    differences.extend(guards::of_pins(pins::compare(before, after), before, after));
    differences.extend(guards::of_configs(before, after));
    differences
}

impl<'a> Revision<'a> {
    /// The lock only supplies the reasons for accepted differences.
    pub fn new(config: &'a Config, tree: &'a Tree, lock: Option<&'a Lock>) -> Self {
        Self { config, tree, lock }
    }

    fn config_location(self) -> Location {
        Location::new(self.config.sources().last().map_or(crate::config::CONFIG_PATH, |(path, _)| path), 1)
    }
}

impl Difference {
    fn new(subject: impl Into<String>, description: impl Into<String>, location: Location) -> Self {
        Self { subject: subject.into(), description: description.into(), is_lowering: false, location }
    }

    fn lowering_if(self, is_lowering: bool) -> Self {
        Self { is_lowering, ..self }
    }

    /// The error `bar-lowered`, or the warning `bar-changed`.
    pub fn finding(&self) -> Finding {
        let rule = if self.is_lowering { rules::BAR_LOWERED } else { rules::BAR_CHANGED };
        let finding = Finding::new(rule, self.location.clone(), format!("`{}`: {}", self.subject, self.description));
        match self.is_lowering {
            true => finding
                .with_help("undo it, or give the reason in the pull request, for a person to merge over this check"),
            false => finding.with_level(Level::Warning),
        }
    }
}
