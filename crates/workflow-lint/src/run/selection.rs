//! The twins, pins and rules that a run covers.

use std::collections::BTreeSet;

use rubric_core::{Error, Finding, Level, Location, nearest};

use crate::config::{Catalog, Check, Mention, TWINS};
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
                "`--check-{unknown}` names no pin, rule or bundle{}; `workflow-lint rules` lists them. To write your own, add a \
                 `[[rule]]` with this `id`, a `why`, `in` and `forbid` to .claude/rubric.toml: see docs/writing-rules.md",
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
        for entry in &self.catalog.rules {
            let is_asked_for = self.includes(entry.id(), entry.is_default());
            let is_for_baseline = for_baseline && self.named.is_none() && entry.is_in_use;
            if !is_asked_for && !is_for_baseline {
                continue;
            }
            let check = entry.build()?;
            // The baseline has no use for a pinned rule.
            if check.is_pinned && !is_asked_for {
                continue;
            }
            if let Some(level) = self.catalog.config.level(entry.id(), check.level) {
                checks.push(Check { level, ..check });
            }
        }
        Ok(checks)
    }

    /// A warning for each check that was asked for by name and cannot fail or, in a default run,
    /// for each pack that the config adjusts but does not use.
    pub(crate) fn idle(&self, config_path: &str) -> Vec<Finding> {
        match &self.named {
            Some(named) => named.iter().filter_map(|id| self.idle_check(id, config_path)).collect(),
            None => self.catalog.unused_packs.iter().map(|(pack, mention)| unused_pack(pack, mention)).collect(),
        }
    }

    fn idle_check(&self, id: &str, config_path: &str) -> Option<Finding> {
        let Catalog { config, level_lines, .. } = self.catalog;
        if let Some(line) = level_lines.get(id)
            && config.level(id, Level::Error).is_none()
        {
            return Some(skipped(line.clone(), format!("`{id}` was asked for, but `levels` turns it off")));
        }
        if id == TWINS && config.twins().is_empty() {
            let message = "no twins are set up: run `rubric-sync init`".to_owned();
            return Some(skipped(Location::new(config_path, 1), message));
        }
        None
    }

    fn includes(&self, id: &str, is_default: bool) -> bool {
        self.named.as_ref().map_or(is_default, |named| named.contains(id))
    }
}

fn unused_pack(pack: &str, Mention { id, location }: &Mention) -> Finding {
    let remedy = format!("add \"{pack}\" to `extends`");
    skipped(location.clone(), format!("`{id}` is set here, but its pack is not in use, so it does not run: {remedy}"))
}

fn skipped(location: Location, message: String) -> Finding {
    Finding::new(CHECK_SKIPPED, location, message).with_level(Level::Warning)
}
