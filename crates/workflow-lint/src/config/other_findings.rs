//! The findings that belong to no rule or pin: those of twins, of packs and of the run itself.

use rubric_core::{CORE_RULES, Config, Finding};

use crate::rule::notices;
use crate::rules::PACKS;

/// Each id with what it means.
pub(crate) fn all<'a>() -> impl Iterator<Item = (&'a str, &'a str)> {
    CORE_RULES.iter().chain(notices::ALL).chain(PACKS.iter().flat_map(|pack| pack.findings)).copied()
}

pub(crate) fn has_id(id: &str) -> bool {
    all().any(|(known, _)| known == id)
}

/// Applies `levels` to a finding with one of these ids. `None` if it is off.
pub(crate) fn at_its_level(finding: Finding, config: &Config) -> Option<Finding> {
    if !has_id(&finding.rule) {
        return Some(finding);
    }
    config.level(&finding.rule, finding.level).map(|level| finding.with_level(level))
}
