//! A `[[rule]]` as it is written, and the check that it becomes once a run asks for it.

use std::collections::BTreeSet;

use rubric_core::rules::short_id;
use rubric_core::{Error, Level, nearest};
use schemars::JsonSchema;
use serde::Deserialize;

use super::layer::Example;
use super::other_findings;
use crate::rule::builtin::{Build, Builtin};
use crate::rule::files::{FileSet, Glob, Tracked};
use crate::rule::join::Join;
use crate::rule::keys::{Keys, OneOrMany, field_names, invalid};
use crate::rule::waiver::Waiver;
use crate::rule::{Context, Rule};
use crate::rules::{DATA_KINDS, coded_rules};
use crate::syntax::pattern::Pattern;

pub(crate) struct RuleEntry {
    pub(crate) full_id: String,
    pub(crate) keys: Keys,
    /// The built-in pack that it comes from.
    pub(crate) pack: Option<&'static str>,
    /// Whether a run with no `--check` flag includes it, unless its `default` says otherwise.
    pub(crate) is_in_use: bool,
}

/// The keys that every rule has.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Common {
    /// What its findings and `--check-<id>` call it. `a/one` and `a/two` both report as `a`.
    id: String,
    /// Why it matters. Findings and `explain` show this.
    why: String,
    /// The files that it checks: globs from the root, or a group such as `any:prompts` or `claude:agents`.
    #[serde(rename = "in", default)]
    include: OneOrMany<Glob>,
    /// Files of `in` that it leaves out.
    #[serde(default)]
    exclude: OneOrMany<Glob>,
    /// It checks only the files that git tracks.
    tracked: Option<Tracked>,
    /// It reads one file with the parts that it points to put in place of the pointers.
    join: Option<Join>,
    /// It checks only the files that match one of these.
    #[serde(default)]
    needs: OneOrMany<Pattern>,
    /// Whether a finding fails the run.
    #[serde(default)]
    level: Level,
    /// Whether it runs when no `--check` flag is given.
    #[serde(rename = "default")]
    _default: Option<bool>,
    /// Comments that excuse a finding, besides `workflow-lint: allow ID: reason`.
    #[serde(default)]
    waiver: OneOrMany<Waiver>,
    /// As with a pin, no waiver or baseline entry excuses its findings.
    #[serde(default)]
    pinned: bool,
    /// Files that fail the rule and files that pass it, for `explain`.
    example: Option<Example>,
}

/// A rule that is ready to run.
pub(crate) struct Check<'a> {
    pub(crate) entry: &'a RuleEntry,
    pub(crate) why: String,
    pub(crate) level: Level,
    pub(crate) files: FileSet,
    pub(crate) join: Option<Join>,
    pub(crate) needs: Vec<Pattern>,
    pub(crate) waivers: Vec<Waiver>,
    pub(crate) is_pinned: bool,
    pub(crate) example: Option<Example>,
    pub(crate) rule: Box<dyn Rule>,
}

impl RuleEntry {
    pub(super) fn new(keys: Keys) -> Result<Self, Error> {
        let is_name = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        let id = keys.get("id").and_then(|key| key.value.as_str()).unwrap_or_default();
        if !id.splitn(2, '/').all(is_name) {
            let message = "the rule needs an `id` of letters, digits, `-`, `_` and `.`";
            return Err(invalid(&keys.location, message));
        }
        if id == super::TWINS || other_findings::has_id(id) {
            return Err(invalid(&keys.location, format!("the id `{id}` is built in; rename the rule")));
        }
        Ok(Self { full_id: id.to_owned(), keys, pack: None, is_in_use: true })
    }

    pub(crate) fn id(&self) -> &str {
        short_id(&self.full_id)
    }

    pub(crate) fn is_default(&self) -> bool {
        self.keys.get("default").and_then(|key| key.value.as_bool()).unwrap_or(self.is_in_use)
    }

    /// Whether it is one of the kinds that need no code.
    pub(crate) fn is_data(&self) -> bool {
        self.kind().is_ok_and(|kind| DATA_KINDS.iter().any(|data| data.name == kind.name))
    }

    /// What runs it. Refuses a key that this has no use for.
    pub(crate) fn kind(&self) -> Result<&'static Builtin, Error> {
        let coded = coded_rules().find(|rule| rule.name == self.full_id);
        // A coded rule may have a setting that is spelt like the key of a data kind.
        let selects = |kind: &&Builtin| self.keys.get(kind.name).is_some() && coded.is_none_or(|_| self.pack.is_none());
        let kind = DATA_KINDS.iter().find(selects).or(coded);
        let kinds = kind.map_or(DATA_KINDS, std::slice::from_ref);
        let known = || kinds.iter().flat_map(|kind| (kind.keys)()).chain(field_names::<Common>());
        let mut unknown = self.keys.list.iter().filter(|key| !known().any(|k| *k == key.name));
        if let Some(key) = unknown.find(|key| self.keys.slot_keys().all(|slot| slot.name != key.name)) {
            let hint = match nearest(&key.name, known().copied()) {
                Some(meant) => format!("; did you mean `{meant}`?"),
                None => ".".to_owned(),
            };
            let message = format!(
                "the rule `{}` has no key `{}`{hint} Its keys are {}",
                self.full_id,
                key.name,
                Vec::from_iter(known().copied().collect::<BTreeSet<_>>()).join(", ")
            );
            return Err(invalid(&key.location, message));
        }
        kind.ok_or_else(|| self.refuse("checks nothing; give it `forbid`, `reference`, `regions` or `max`"))
    }

    /// Reads the settings. No regex is compiled until a file needs it.
    pub(crate) fn build(&self) -> Result<Check<'_>, Error> {
        let kind = self.kind()?;
        let common: Common = self.keys.read()?;
        if common.why.trim().is_empty() {
            return Err(self.refuse("needs a `why`"));
        }
        if common.include.is_empty() && self.is_data() && kind.needs_files {
            return Err(self.refuse("checks nothing: `in` names no file"));
        }
        let mut rule = match kind.build {
            Build::FromKeys(build) => build(&self.keys.with_slots_filled())?,
            Build::Plain(check) => Box::new(check),
        };
        rule.prepare().map_err(|bad| {
            let location = self.keys.get(bad.key).map_or(&self.keys.location, |key| &key.location);
            invalid(location, format!("`{}` of the rule `{}`: {}", bad.key, common.id, bad.cause))
        })?;
        Ok(Check {
            entry: self,
            why: crate::syntax::text::squeeze(&common.why),
            level: common.level,
            files: FileSet { include: common.include.0, exclude: common.exclude.0, tracked: common.tracked },
            join: common.join,
            needs: common.needs.0,
            waivers: common.waiver.0,
            is_pinned: common.pinned,
            example: common.example,
            rule,
        })
    }

    fn refuse(&self, fault: &str) -> Error {
        invalid(&self.keys.location, format!("the rule `{}` {fault}", self.full_id))
    }
}

impl Check<'_> {
    pub(crate) fn id(&self) -> &str {
        self.entry.id()
    }

    /// The run's context, with the files of this check.
    pub(crate) fn context<'a>(&'a self, shared: &Context<'a>) -> Context<'a> {
        Context { files: &self.files, ..*shared }
    }

    /// Whether it judges its files by one of these, so that an edit there can cause a finding.
    pub(crate) fn reads_any<'a>(&self, paths: impl IntoIterator<Item = &'a String>, context: &Context) -> bool {
        let mut globs = self.rule.reads();
        globs.extend(self.join.iter().map(|join| join.parts.clone()));
        paths.into_iter().any(|path| globs.iter().any(|glob| context.covers(glob, path)))
    }
}
