//! A name in the text that must lead somewhere.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::destination::{Destination, Listed, Miss};
use super::units::{By, Exceptions, Per, units};
use crate::rule::findings::Findings;
use crate::rule::keys::OneOrMany;
use crate::rule::linted_file::LintedFile;
use crate::rule::manifest::Manifest;
use crate::rule::{BadSetting, Checked, Context, Rule};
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
    /// What a pattern is matched against.
    #[serde(default)]
    by: By,
    /// A name passes if its line matches one of these.
    #[serde(default)]
    unless: OneOrMany<Pattern>,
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
        Ok(())
    }

    fn manifest(&self) -> Option<&'static Manifest> {
        self.to.iter().find_map(Destination::manifest)
    }

    fn reads(&self) -> Vec<String> {
        self.to.iter().filter_map(Destination::files_read).collect()
    }

    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let exceptions = Exceptions::new(&self.unless, self.skip_fences, source);
        let folder = source.path().rsplit_once('/').map_or(".", |(folder, _)| folder);
        let (mut reported, mut resolved) = (HashSet::new(), HashSet::new());
        for unit in units(source, self.by) {
            for (index, pattern) in self.reference.iter().enumerate() {
                for found in pattern.matches(unit.text)? {
                    let span = pattern.group(&found, "name").unwrap_or_else(|| found.capture());
                    let name = &unit.text[span.clone()];
                    let whole = &unit.text[found.span.clone()];
                    if resolved.contains(&(index, whole)) || self.allows(name) || exceptions.cover(&unit, &span)? {
                        continue;
                    }
                    let slot = |slot: &str| match slot {
                        "name" => name,
                        "folder" => folder,
                        group => pattern.group(&found, group).map_or("", |span| &unit.text[span]),
                    };
                    let Some(misses) = self.misses(name, &slot, context) else {
                        // A group of a look-around can lie outside the match, and so can differ between equal ones.
                        resolved.extend(found.holds_its_groups().then_some((index, whole)));
                        continue;
                    };
                    let spot = unit.spot(&span, source);
                    if self.per == Some(Per::Line) && !reported.insert((spot.location.line, name)) {
                        continue;
                    }
                    let hit = out.add(spot, self.message(name, &misses));
                    hit.is_once_per_file = self.per == Some(Per::File);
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
    fn allows(&self, name: &str) -> bool {
        let covers =
            |allowed: &String| allowed.strip_suffix('*').map_or(allowed == name, |start| name.starts_with(start));
        self.allow.iter().any(covers)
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
