//! A name in the text that must lead somewhere.

use std::collections::{BTreeSet, HashSet};
use std::sync::{OnceLock, RwLock};

use rubric_core::Location;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::destination::{Destination, Listed, Miss, fill, split_address};
use super::units::{By, Exceptions, Per, units, usual_languages};
use crate::research::{OnBranch, Workflow};
use crate::rule::conditions::Condition;
use crate::rule::keys::{OneOrMany, unlisted};
use crate::rule::{BadSetting, Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::pattern::Pattern;
use crate::syntax::text::{excerpt, suggestion};

/// A reference that must resolve.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Reference {
    /// Regexes that find a name: their group `(?<name>...)`, or else their first capture.
    reference: OneOrMany<Pattern>,
    /// Where the name must lead. One target is enough.
    #[serde(default)]
    to: OneOrMany<Destination>,
    /// Names that need no target. A final `*` stands for any ending.
    #[serde(default)]
    allow: Vec<String>,
    /// Like `allow`, and a file or folder of `to` that has such a name is a finding.
    #[serde(default)]
    #[schemars(transform = unlisted)]
    reserved: Vec<String>,
    /// `PATH > key` of a whole number in a JSON file. Names with a higher number pass.
    #[schemars(transform = unlisted)]
    up_to: Option<String>,
    /// On another branch, a name only warns if this branch has it.
    on_branch: Option<OnBranch>,
    /// What a pattern is matched against.
    #[serde(default)]
    by: By,
    /// A name passes if its line, or a window around it, matches one of these.
    #[serde(default)]
    unless: OneOrMany<Condition>,
    /// A name counts only if its line, or a window around it, matches each of these.
    #[serde(default)]
    when: OneOrMany<Condition>,
    /// Whether names in Markdown fences pass.
    #[serde(default)]
    skip_fences: bool,
    /// How many findings there are. The default is `match`.
    per: Option<Per>,
    /// What a finding says, with `{name}` for the name and `{hint}` for a near spelling.
    message: Option<String>,
    /// One for each target.
    #[serde(skip)]
    listed: Vec<Listed>,
    #[serde(skip)]
    ceiling: OnceLock<Result<Option<i64>, String>>,
    /// One for each pattern, if a name resolves alike in every file.
    #[serde(skip)]
    resolved: Option<Vec<Resolved>>,
}

/// The matches of one pattern that are known to resolve.
#[derive(Default)]
struct Resolved(RwLock<BTreeSet<String>>);

impl Resolved {
    fn contains(&self, whole: &str) -> bool {
        self.0.read().is_ok_and(|known| known.contains(whole))
    }

    fn add(&self, whole: &str) {
        if let Ok(mut known) = self.0.write() {
            known.insert(whole.to_owned());
        }
    }
}

impl Rule for Reference {
    fn prepare(&mut self) -> Result<(), BadSetting> {
        let refuse = |key, cause: &str| Err(BadSetting { key, cause: cause.to_owned() });
        if self.by == By::Python {
            return refuse("by", "only `forbid` reads Python syntax");
        }
        if self.reference.is_empty() {
            return refuse("reference", "an empty list checks nothing");
        }
        if self.to.is_empty() && self.allow.is_empty() {
            return refuse("to", "say where a name must lead, as in `to = { file = \"docs/{name}\" }`");
        }
        self.listed.resize_with(self.to.len(), Listed::new);
        self.resolved = self.to.iter().all(Destination::is_same_from_every_file).then(|| self.none_resolved());
        Ok(())
    }

    fn reads(&self) -> Vec<String> {
        let ceiling = self.up_to.iter().map(|address| split_address(address).0.to_owned());
        self.to.iter().filter_map(Destination::files_read).chain(ceiling).collect()
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        // An invalid workflow is reported even if no file names anything in it.
        if self.to.iter().any(|to| matches!(to, Destination::Workflow(_))) && Workflow::of(context).is_none() {
            return Ok(());
        }
        if let Some(path) = self.lost_text(context) {
            let message = format!(
                "this file is missing, so no name was checked: restore it, or correct `to` under `[settings.{}]`",
                out.rule
            );
            out.add(Location::new(path, 1), message).stops_rule();
            return Ok(());
        }
        if let Some(address) = &self.up_to {
            let top = Location::new(split_address(address).0, 1);
            match self.ceiling(context) {
                Ok(Some(_)) => {}
                Ok(None) => _ = out.add(top, "this file is missing, so numbers of any size are checked").warning(),
                Err(cause) => {
                    out.add(top, format!("no name was checked, since this file cannot be used: {cause}")).stops_rule();
                }
            }
        }
        for name in &self.reserved {
            for path in self.to.iter().filter_map(|to| to.entry_of(name, context.tree)) {
                let message = format!("`{name}` is a reserved name, so no reference to this is checked: rename it");
                out.add(Location::new(path, 1), message).subject("reserved");
            }
        }
        Ok(())
    }

    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let (Ok(ceiling), None) = (self.ceiling(context), self.lost_text(context)) else { return Ok(()) };
        let exceptions = Exceptions::new(&self.unless, &self.when, self.skip_fences, source);
        let folder = source.path().rsplit_once('/').map_or(".", |(folder, _)| folder);
        let mut reported = HashSet::new();
        let in_this_file = self.none_resolved();
        let resolved = self.resolved.as_ref().unwrap_or(&in_this_file);
        for unit in units(source, self.by, &usual_languages(), &self.reference) {
            for (pattern, resolved) in self.reference.iter().zip(resolved) {
                for found in pattern.matches_where(&unit.text, |whole| !resolved.contains(whole))? {
                    let span = pattern.group(&found, "name").unwrap_or_else(|| found.capture());
                    let name = &unit.text[span.clone()];
                    let whole = &unit.text[found.span.clone()];
                    let is_allowed = resolved.contains(whole)
                        || self.allows(name)
                        || ceiling.is_some_and(|highest| is_above(name, highest));
                    if is_allowed || exceptions.cover(&unit, &span)? {
                        continue;
                    }
                    let slot = |slot: &str| match slot {
                        "name" => name,
                        "folder" => folder,
                        group => pattern.group(&found, group).map_or("", |span| &unit.text[span]),
                    };
                    let Some(misses) = self.misses(name, &slot, context) else {
                        // A group of a look-around can lie outside the match, and so can differ between equal ones.
                        if found.holds_its_groups() {
                            resolved.add(whole);
                        }
                        continue;
                    };
                    let spot = unit.spot(&span);
                    if self.per == Some(Per::Line) && !reported.insert((spot.location.line, name.to_owned())) {
                        continue;
                    }
                    let hit = unit.report(spot, self.message(name, &misses), self.per, out);
                    if let Some(other) = &self.on_branch
                        && other.has(&fill(&other.path, &slot), context)
                    {
                        let branch = &other.branch;
                        hit.warning().help(format!("the branch `{branch}` has it: merge that branch into this one"));
                    }
                    if misses.iter().any(|miss| miss.is_list_unread) {
                        hit.stops_rule();
                    }
                    for miss in misses {
                        hit.looked_for_at(&miss.path);
                    }
                }
            }
        }
        Ok(())
    }
}

impl Reference {
    fn none_resolved(&self) -> Vec<Resolved> {
        self.reference.iter().map(|_| Resolved::default()).collect()
    }

    fn allows(&self, name: &str) -> bool {
        let covers =
            |allowed: &String| allowed.strip_suffix('*').map_or(allowed == name, |start| name.starts_with(start));
        self.allow.iter().chain(&self.reserved).any(covers)
    }

    /// The number of `up-to`, or why its file gives none. `None` if there is no such file.
    fn ceiling(&self, context: &Context) -> &Result<Option<i64>, String> {
        self.ceiling.get_or_init(|| {
            let Some((path, key)) = self.up_to.as_deref().map(split_address) else { return Ok(None) };
            let file = match context.tree.file(path) {
                Err(error) if error.is_missing() => return Ok(None),
                file => file.map_err(|error| error.to_string())?,
            };
            let json: Value = serde_json::from_str(file.text()).map_err(|error| format!("it is not JSON ({error})"))?;
            let highest = key.split('.').try_fold(&json, |value, part| value.get(part)).and_then(Value::as_i64);
            highest.map(Some).ok_or_else(|| format!("it has no whole number `{key}`"))
        })
    }

    /// The file in which all names are sought, if it is gone. Then one finding is enough.
    fn lost_text(&self, context: &Context) -> Option<&str> {
        self.to.iter().filter_map(Destination::only_text).find(|path| context.tree.kind(path).is_none())
    }

    /// `None` if the name resolves.
    fn misses<'a>(&self, name: &str, slot: &dyn Fn(&str) -> &'a str, context: &Context) -> Option<Vec<Miss>> {
        self.to.iter().zip(&self.listed).map(|(to, listed)| to.miss(name, slot, listed, context)).collect()
    }

    fn message(&self, name: &str, misses: &[Miss]) -> String {
        let near_allowed = || suggestion(name, self.allow.iter().map(String::as_str));
        let hint = misses.iter().map(|miss| miss.hint.clone()).find(|hint| !hint.is_empty());
        let (name, hint) = (excerpt(name, 120), hint.unwrap_or_else(near_allowed));
        if let Some(template) = &self.message {
            return template.replace("{hint}", &hint).replace("{name}", &name);
        }
        let causes: Vec<_> = misses.iter().map(|miss| format!("{} {}", miss.path, miss.cause)).collect();
        let cause = if causes.is_empty() { "`allow` lacks it".to_owned() } else { causes.join(", and ") };
        format!("`{name}` does not resolve{hint}: {cause}")
    }
}

/// Whether the name ends in a higher number. One that is too long to read is higher than any.
fn is_above(name: &str, highest: i64) -> bool {
    let digits = &name[name.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    !digits.is_empty() && digits.parse().unwrap_or(i64::MAX) > highest
}
