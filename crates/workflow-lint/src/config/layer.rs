//! One config or pack file, as far as the linter reads it. The library reads the other keys.

use std::collections::BTreeMap;

use rubric_core::rules::short_id;
use rubric_core::{Error, Location, Pack, TomlLines, parse_toml};
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use toml::{Spanned, Value};

use super::rule_entry::RuleEntry;
use crate::rule::keys::{Key, Keys, invalid};
use crate::rule::threads::map_large;
use crate::rules;

#[derive(Default)]
pub(super) struct Layer {
    pub(super) rules: Vec<RuleEntry>,
    /// The id and example of each pin.
    pub(super) pins: Vec<(String, Option<Example>)>,
    pub(super) settings: Vec<Settings>,
    pub(super) bundles: Vec<Bundle>,
    pub(super) levels: Vec<Mention>,
}

/// An id, and where it was written.
#[derive(Clone)]
pub(crate) struct Mention {
    pub(crate) id: String,
    pub(crate) location: Location,
}

/// One `[settings.ID]` table.
pub(super) struct Settings {
    pub(super) rule: Mention,
    pub(super) keys: Vec<Key>,
}

/// One key of `[bundles]`.
pub(super) struct Bundle {
    pub(super) name: Mention,
    pub(super) members: Vec<Mention>,
}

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
        let mut files = Vec::from_iter(pack.text());
        files.extend(rules::of_pack(pack).into_iter().flat_map(|rules| rules.files));
        let mut layer = Self::default();
        for part in map_large(&files, |text| Self::parse(text, pack.name())) {
            let Self { rules, pins, settings, bundles, levels } = part?;
            layer.rules.extend(rules);
            layer.pins.extend(pins);
            layer.settings.extend(settings);
            layer.bundles.extend(bundles);
            layer.levels.extend(levels);
        }
        Ok(layer)
    }

    pub(super) fn parse(text: &str, path: &str) -> Result<Self, Error> {
        let file: LayerFile = parse_toml(text, path)?;
        let lines = TomlLines::new(text, path);
        let mention = |id: Spanned<String>| Mention { location: lines.locate(&id.span()), id: id.into_inner() };
        let mut layer = Self::default();
        for table in file.rule {
            let rule = RuleEntry::new(Keys {
                location: lines.locate(&table.span()),
                list: keys_of(table.into_inner(), &lines),
            })?;
            if layer.rules.iter().any(|earlier| earlier.full_id == rule.full_id) {
                let message = format!("a second rule with the id `{}`; rename one", rule.full_id);
                return Err(invalid(&rule.keys.location, message));
            }
            layer.rules.push(rule);
        }
        for pin in file.pin {
            layer.pins.push((short_id(&pin.id).to_owned(), pin.example));
        }
        for (id, table) in file.settings {
            layer.settings.push(Settings { rule: mention(id), keys: keys_of(table, &lines) });
        }
        for (name, members) in file.bundles {
            let members = members.into_iter().map(mention).collect();
            layer.bundles.push(Bundle { name: mention(name), members });
        }
        layer.levels = file.levels.into_keys().map(mention).collect();
        Ok(layer)
    }

    /// The ids of its rules and pins.
    pub(super) fn ids(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().map(RuleEntry::id).chain(self.pins.iter().map(|(id, _)| &**id))
    }

    /// The ids that it refers to.
    pub(super) fn mentions(&self) -> impl Iterator<Item = &Mention> {
        let members = self.bundles.iter().flat_map(|bundle| &bundle.members);
        self.settings.iter().map(|settings| &settings.rule).chain(&self.levels).chain(members)
    }
}

/// In the order in which they are written.
fn keys_of(table: Table, lines: &TomlLines) -> Vec<Key> {
    let mut keys = Vec::new();
    for (name, value) in table {
        keys.push(Key { location: lines.locate(&name.span()), name: name.into_inner(), value });
    }
    keys.sort_by_key(|key| key.location.line);
    keys
}
