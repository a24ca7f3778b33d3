//! `--fix`: makes the safe fixes of a run's findings, in memory.

use rubric_core::{Config, Error, Finding, Fix, Fixed, Tree, apply_fixes, rules};

use super::{Options, lint};

/// The tree after the fixes. A finding that is waived, or in the baseline, is left as it is.
pub(crate) fn fix(tree: &Tree, config: Option<&Config>, options: &Options) -> Result<Fixed, Error> {
    let mut failure = None;
    let fixed = apply_fixes(tree, |tree| match lint(tree, config.cloned(), options) {
        Ok(linted) => linted.findings.iter().filter_map(safe_fix).collect(),
        Err(error) => {
            failure = Some(error);
            Vec::new()
        }
    });
    failure.map_or(Ok(fixed), Err)
}

/// Twins are left to `rubric-sync`, which also keeps their lock.
fn safe_fix(finding: &Finding) -> Option<Fix> {
    finding.fix().filter(|fix| fix.is_safe() && !rules::is_about_twins(&finding.rule)).cloned()
}
