//! The findings that belong to no rule or pin: those of twins, of manifests and of the run itself.

use rubric_core::{CORE_RULES, Config, Finding};

use crate::rule::notices;
use crate::rules::MANIFESTS;

/// Each id with what it means.
pub(crate) fn all<'a>() -> impl Iterator<Item = (&'a str, &'a str)> {
    let of_manifests = MANIFESTS.iter().map(|manifest| (manifest.fault_id, manifest.fault_meaning));
    CORE_RULES.iter().chain(notices::ALL).copied().chain(of_manifests)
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
