//! The rules and files that a run has really checked. Only there may it excuse, add or remove baseline entries.

use std::collections::HashSet;
use std::path::Path;

use super::focus::Focus;
use crate::config::Check;
use crate::rule::Context;
use crate::rule::findings::Hit;

pub(super) struct Recordable<'a> {
    /// The rules that ran, and whose findings a baseline may excuse.
    rules: HashSet<&'a str>,
    /// The files and folders that could not be read or parsed.
    unread: HashSet<String>,
    /// The rules that judge other files by one of those.
    hindered: HashSet<&'a str>,
    focus: Option<&'a Focus>,
}

impl<'a> Recordable<'a> {
    pub(super) fn new(checks: &'a [Check], hits: &[Hit], focus: Option<&'a Focus>, context: &Context) -> Self {
        let ids: HashSet<&str> = checks.iter().map(Check::id).collect();
        let mut rules: HashSet<&str> = checks.iter().filter(|check| !check.is_pinned).map(Check::id).collect();
        let mut unread = HashSet::new();
        for hit in hits {
            if hit.is_notice {
                rules.remove(hit.finding.rule.as_str());
            }
            // A hit that has no rule's id tells that a file or folder could not be read or parsed.
            if !ids.contains(hit.finding.rule.as_str()) {
                unread.insert(hit.path().to_owned());
            }
        }
        let hindered = checks.iter().filter(|check| check.reads_any(&unread, context)).map(Check::id).collect();
        Self { rules, unread, hindered, focus }
    }

    pub(super) fn has_rule(&self, id: &str) -> bool {
        self.rules.contains(id)
    }

    pub(super) fn is_in_focus(&self, path: &str) -> bool {
        self.focus.is_none_or(|focus| focus.contains(path))
    }

    /// Whether the run would have found all that the rule finds in the file.
    pub(super) fn has_checked(&self, rule: &str, path: &str) -> bool {
        if !self.has_rule(rule) || self.hindered.contains(rule) || !self.is_in_focus(path) {
            return false;
        }
        !self.unread.iter().any(|unread| Path::new(path).starts_with(unread))
    }
}
