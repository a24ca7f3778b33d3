//! The twins, pins and rules that a run covers.

use std::collections::BTreeSet;

use rubric_core::{Error, Finding, Level, Location, nearest};

use crate::config::{Catalog, Check, RuleEntry, TWINS};
use crate::rule::notices::CHECK_SKIPPED;

pub(crate) struct Selection<'a> {
    catalog: &'a Catalog,
    /// What the `--check` flags name, with the members of bundles. `None` in a default run.
    named: Option<BTreeSet<&'a str>>,
}

impl<'a> Selection<'a> {
    /// With no ids, the default run.
    pub(crate) fn new(catalog: &'a Catalog, ids: &'a [String]) -> Result<Self, Error> {
        let known = catalog.check_ids();
        if let Some(unknown) = ids.iter().find(|id| !known.contains(id.as_str())) {
            let hint = nearest(unknown, known).map(|near| format!(" (did you mean `--check-{near}`?)"));
            return Err(Error::Usage(format!(
                "`--check-{unknown}` names no pin, rule or bundle{}; `workflow-lint rules` lists them",
                hint.unwrap_or_default()
            )));
        }
        Ok(Self { catalog, named: (!ids.is_empty()).then(|| catalog.expand(ids)) })
    }

    pub(crate) fn asks_for_twins(&self) -> bool {
        self.includes(TWINS, true)
    }

    pub(crate) fn has_twins(&self) -> bool {
        self.asks_for_twins() && !self.catalog.config.twins().is_empty()
    }

    pub(crate) fn pins(&self) -> BTreeSet<String> {
        let pins = self.catalog.pins.iter().filter(|(id, pin)| self.includes(id, pin.is_default));
        pins.map(|(id, _)| id.clone()).collect()
    }

    /// The rules that are not off, each at its level. A baseline also serves runs with a `--check` flag,
    /// so with no flag it covers the rules that a default run leaves out.
    pub(crate) fn rules(&self, for_baseline: bool) -> Result<Vec<Check<'a>>, Error> {
        let mut checks = Vec::new();
        let is_wanted = |rule: &RuleEntry| rule.is_default() || (for_baseline && rule.is_in_use);
        for entry in self.catalog.rules.iter().filter(|rule| self.includes(rule.id(), is_wanted(rule))) {
            let check = RuleEntry::build(entry)?;
            if check.is_pinned && !self.includes(entry.id(), entry.is_default()) {
                continue;
            }
            checks.extend(self.catalog.config.level(entry.id(), check.level).map(|level| Check { level, ..check }));
        }
        Ok(checks)
    }

    /// A warning for each check that was asked for by name and cannot fail or, in a default run,
    /// for each pack that the config adjusts but does not use.
    pub(crate) fn idle(&self, config_path: &str) -> Vec<Finding> {
        let Catalog { config, level_lines, .. } = self.catalog;
        let fault = |id: &str| match level_lines.get(id) {
            Some(line) if config.level(id, Level::Error).is_none() => {
                Some((line.clone(), format!("`{id}` was asked for, but `levels` turns it off")))
            }
            _ if id == TWINS && config.twins().is_empty() => {
                Some((Location::new(config_path, 1), "no twins are set up: run `rubric-sync init`".to_owned()))
            }
            _ => None,
        };
        let unused = |(pack, (id, at)): (&&str, &(String, Location))| {
            let remedy = format!("add \"{pack}\" to `extends`");
            (at.clone(), format!("`{id}` is set here, but its pack is not in use, so it does not run: {remedy}"))
        };
        let unused_packs = self.catalog.unused_packs.iter().filter(|_| self.named.is_none()).map(unused);
        let faults = self.named.iter().flatten().filter_map(|id| fault(id)).chain(unused_packs);
        faults.map(|(at, message)| Finding::new(CHECK_SKIPPED, at, message).with_level(Level::Warning)).collect()
    }

    fn includes(&self, id: &str, is_default: bool) -> bool {
        self.named.as_ref().map_or(is_default, |named| named.contains(id))
    }
}
