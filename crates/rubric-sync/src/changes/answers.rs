//! Which changes reached one side only, and how they were answered.

use std::collections::HashSet;

use rubric_core::{Outcome, rules};

use super::change::{Change, Standing};

/// `since_base` is the head against the base's texts, and `head` the head against its own lock.
pub(super) fn add(changes: &mut [Change], since_base: &Outcome, head: &Outcome) {
    let open = |outcome: &Outcome| -> HashSet<String> {
        let findings = outcome.findings.iter().filter(|finding| rules::is_about_twins(&finding.rule));
        findings.filter_map(|finding| finding.place.clone()).collect()
    };
    let (one_sided, unanswered) = (open(since_base), open(head));
    for change in changes {
        let mut addresses = change.edits.iter().flat_map(|edit| &edit.sections).map(|(address, _)| address);
        if addresses.any(|address| one_sided.contains(address) && unanswered.contains(address)) {
            change.is_unanswered = true;
            change.standing = change.standing.min(Standing::Unanswered);
            change.remark("the other side lacks it, and the lock has no answer".to_owned());
        }
    }
}
