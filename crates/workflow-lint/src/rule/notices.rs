//! The ids that the engine reports under, besides those of rules and pins.

use rubric_core::{Config, Finding};

pub(crate) const CHECK_SKIPPED: &str = "check-skipped";
pub(crate) const LIMIT_EXCEEDED: &str = "limit-exceeded";
pub(crate) const STALE_BASELINE: &str = "stale-baseline";
pub(crate) const UNPARSEABLE_FILE: &str = "unparseable-file";
pub(crate) const UNUSED_WAIVER: &str = "unused-waiver";
pub(crate) const WORKFLOW_SCHEMA: &str = "workflow-schema";

const ENGINE_RULES: &[(&str, &str)] = &[
    (
        CHECK_SKIPPED,
        "A check that was asked for or adjusted is turned off, is in a pack that is not in use, or has no file to look at, so it cannot fail.",
    ),
    (LIMIT_EXCEEDED, "A file goes past a limit on regex backtracking or Python nesting, so a rule could not check it."),
    (STALE_BASELINE, "A baseline entry excuses nothing today, and would hide the finding if it came back."),
    (UNPARSEABLE_FILE, "A file that a rule needs as Python syntax does not parse, so that rule skipped it."),
    (UNUSED_WAIVER, "A waiver excuses nothing today, and would hide the next finding on its line."),
    (
        WORKFLOW_SCHEMA,
        "`workflow.yaml` is missing, is not YAML, has a wrong shape, or uses a name that it does not define. No other check runs until it is valid.",
    ),
];

/// Each id that is no rule's or pin's, with what it means.
pub(crate) fn all<'a>() -> impl Iterator<Item = (&'a str, &'a str)> {
    rubric_core::CORE_RULES.iter().chain(ENGINE_RULES).copied()
}

/// Applies `levels` to a finding with one of these ids. `None` if it is off.
pub(crate) fn at_its_level(finding: Finding, config: &Config) -> Option<Finding> {
    if all().all(|(id, _)| id != finding.rule) {
        return Some(finding);
    }
    config.level(&finding.rule, finding.level).map(|level| finding.with_level(level))
}
