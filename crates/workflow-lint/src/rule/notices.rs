//! The ids that the engine reports under, besides those of rules and pins.

pub(crate) const CHECK_SKIPPED: &str = rubric_core::rules::CHECK_SKIPPED;
pub(crate) const LIMIT_EXCEEDED: &str = "limit-exceeded";
pub(crate) const STALE_BASELINE: &str = "stale-baseline";
pub(crate) const UNPARSEABLE_FILE: &str = "unparseable-file";
pub(crate) const UNUSED_WAIVER: &str = "unused-waiver";

/// Each id with what it means.
pub(crate) const ALL: &[(&str, &str)] = &[
    (
        CHECK_SKIPPED,
        "A check that was asked for or adjusted is turned off, is in a pack that is not in use, or has no file to look at, so it cannot fail. A run that checked nothing at all gets this warning too.",
    ),
    (LIMIT_EXCEEDED, "A file goes past a limit on regex backtracking or Python nesting, so a rule could not check it."),
    (STALE_BASELINE, "A baseline entry excuses nothing today, and would hide the finding if it came back."),
    (UNPARSEABLE_FILE, "A file that a rule needs as Python syntax does not parse, so that rule skipped it."),
    (UNUSED_WAIVER, "A waiver excuses nothing today, and would hide the next finding on its line."),
];
