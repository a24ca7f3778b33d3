//! One config or pack file, as far as the linter reads it. The library reads the other keys.

use std::collections::BTreeMap;
use std::ops::Range;

use rubric_core::{Error, Location, Pack, parse_toml};
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use toml::{Spanned, Value};

use super::rule_entry::RuleEntry;
use crate::rule::keys::{Key, Keys, invalid};
use crate::rules::PackRules;

pub(super) struct Layer {
    pub(super) rules: Vec<RuleEntry>,
    /// The id and example of each pin.
    pub(super) pins: Vec<(String, Option<Example>)>,
    pub(super) settings: Vec<(Name, Vec<Key>)>,
    pub(super) bundles: Vec<(Name, Vec<Name>)>,
    pub(super) levels: Vec<Name>,
}

/// An id, and where it was written.
pub(super) type Name = (String, Location);

/// Files that show a check at work.
#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Example {
    /// Files that both trees hold, by path.
    #[serde(default)]
    pub(crate) files: BTreeMap<String, String>,
    /// Files that give a finding.
    pub(crate) fail: BTreeMap<String, String>,
    /// Files that give none.
    pub(crate) pass: BTreeMap<String, String>,
    /// Settings that keep the example short.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, serde_json::Value>")]
    pub(crate) settings: toml::Table,
}

type Table = BTreeMap<Spanned<String>, Value>;

#[derive(Deserialize)]
struct LayerFile {
    #[serde(default)]
    rule: Vec<Spanned<Table>>,
    #[serde(default)]
    pin: Vec<PinTable>,
    #[serde(default)]
    settings: BTreeMap<Spanned<String>, Table>,
    #[serde(default)]
    bundles: BTreeMap<Spanned<String>, Vec<Spanned<String>>>,
    #[serde(default)]
    levels: BTreeMap<Spanned<String>, IgnoredAny>,
}

#[derive(Deserialize)]
struct PinTable {
    id: String,
    example: Option<Example>,
}

impl Layer {
    pub(super) fn of_pack(pack: &Pack) -> Result<Self, Error> {
        let mut layer = Self::parse(PackRules::of(pack).map_or("", |rules| rules.text), pack.name())?;
        if let Some(text) = pack.text() {
            layer.pins = Self::parse(text, pack.name())?.pins;
        }
        Ok(layer)
    }

    pub(super) fn parse(text: &str, path: &str) -> Result<Self, Error> {
        let file: LayerFile = parse_toml(text, path)?;
        let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let locate = |span: Range<usize>| Location::new(path, line_ends.partition_point(|&end| end < span.start) + 1);
        let name = |name: Spanned<String>| {
            let location = locate(name.span());
            (name.into_inner(), location)
        };
        let keys = |table: Table| {
            let key = |(key, value)| {
                let (name, location) = name(key);
                Key { name, value, location }
            };
            let mut keys: Vec<Key> = table.into_iter().map(key).collect();
            keys.sort_by_key(|key| key.location.line);
            keys
        };
        let mut rules: Vec<RuleEntry> = Vec::new();
        for table in file.rule {
            let rule = RuleEntry::new(Keys { location: locate(table.span()), list: keys(table.into_inner()) })?;
            if rules.iter().any(|earlier| earlier.full_id == rule.full_id) {
                let message = format!("a second rule with the id `{}`; rename one", rule.full_id);
                return Err(invalid(&rule.keys.location, message));
            }
            rules.push(rule);
        }
        let bundle = |(id, members): (_, Vec<_>)| (name(id), members.into_iter().map(name).collect());
        Ok(Self {
            rules,
            pins: file.pin.into_iter().map(|pin| (short_id(&pin.id).to_owned(), pin.example)).collect(),
            settings: file.settings.into_iter().map(|(id, table)| (name(id), keys(table))).collect(),
            bundles: file.bundles.into_iter().map(bundle).collect(),
            levels: file.levels.into_keys().map(name).collect(),
        })
    }

    /// The ids of its rules and pins.
    pub(super) fn ids(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().map(RuleEntry::id).chain(self.pins.iter().map(|(id, _)| &**id))
    }

    /// The ids that it refers to.
    pub(super) fn mentions(&self) -> impl Iterator<Item = &Name> {
        let members = self.bundles.iter().flat_map(|(_, members)| members);
        self.settings.iter().map(|(id, _)| id).chain(&self.levels).chain(members)
    }
}

/// `lens/a` and `lens/b` both report as `lens`.
pub(super) fn short_id(full_id: &str) -> &str {
    full_id.split('/').next().unwrap_or(full_id)
}
