//! The config file, `.claude/rubric.toml`.

mod globs;
mod packs;
mod pin;
mod twins;

use std::collections::{BTreeMap, BTreeSet, HashSet};

pub(crate) use globs::Globs;
pub use packs::Pack;
pub use pin::Pin;
pub(crate) use pin::Within;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;
pub(crate) use twins::{Inlines, Keyed, NAME_SLOT};
pub use twins::{Mode, Twins};

use crate::error::Error;
use crate::finding::{Level, Location};
use crate::limits::MAX_PACK_DEPTH;
use crate::paths;
use crate::place::{Place, Start};
use crate::rules::short_id;
use crate::toml_text::{Lines, parse_toml, require_version};
use crate::tree::Tree;
use crate::wording::nearest;

/// Where the config is, from the root.
pub const CONFIG_PATH: &str = ".claude/rubric.toml";

/// The twins and pins of a repository.
#[derive(Debug, Clone, Default)]
pub struct Config {
    twins: Vec<Twins>,
    pins: Vec<Pin>,
    /// The packs named in `extends` that were not read from the tree, each with its line.
    extends: Vec<(String, Location)>,
    exclude: Globs,
    follow: Globs,
    watch: Globs,
    /// Whether it was read from a file that has no `extends`.
    uses_default_pack: bool,
    levels: BTreeMap<String, Setting>,
    sources: Vec<(String, String)>,
    /// The id of each `[[rule]]`. A rule replaces a built-in pin with its id.
    rule_ids: HashSet<String>,
    built_in_packs: Vec<&'static Pack>,
}

/// Twins, pins and rules for rubric-sync and workflow-lint.
#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "rubric.toml")]
struct ConfigFile {
    /// The format of this file. Versions 1 and 2 mean the same.
    #[schemars(range(min = 1, max = 2))]
    version: i64,
    /// Rule packs: built-in names, or paths from the root. The default is `["agents"]`.
    #[schemars(with = "Option<Vec<String>>")]
    extends: Option<Vec<Spanned<String>>>,
    /// Globs of files and folders that `init`, `find` and the rules leave out. Twins and pins still read them.
    #[serde(default)]
    #[schemars(with = "Option<Vec<String>>", !default)]
    exclude: Vec<Spanned<String>>,
    /// Globs of files that are parts of other prompts. Their text counts as standing where a prompt points to it.
    #[serde(default)]
    #[schemars(with = "Option<Vec<String>>", !default)]
    follow: Vec<Spanned<String>>,
    /// Globs of prompts that `rubric-sync changes` guards, though they have no twin.
    #[serde(default)]
    #[schemars(with = "Option<Vec<String>>", !default)]
    watch: Vec<Spanned<String>>,
    /// The level of a rule or pin, by its id.
    #[serde(default)]
    levels: BTreeMap<String, Setting>,
    /// A team's own severity words, for every entry of `twins`.
    #[serde(default)]
    severities: Vec<String>,
    /// Prompts that must judge by one rubric.
    #[serde(default)]
    #[schemars(with = "Vec<twins::TwinsTable>")]
    twins: Vec<Spanned<twins::TwinsTable>>,
    /// Tokens that must stay in their places.
    #[serde(default)]
    #[schemars(with = "Vec<pin::PinTable>")]
    pin: Vec<Spanned<pin::PinTable>>,
    // A linter reads the rest from `Config::sources`, and reports what is wrong with it.
    #[schemars(skip)]
    rule: Option<toml::Value>,
    #[serde(rename = "settings")]
    #[schemars(skip)]
    _settings: Option<IgnoredAny>,
    #[serde(rename = "bundles")]
    #[schemars(skip)]
    _bundles: Option<IgnoredAny>,
}

/// How a rule or pin is reported.
#[derive(Debug, Clone, Copy, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "LevelSetting")]
enum Setting {
    Off,
    Warning,
    Error,
}

impl Config {
    /// Reads one config or pack. `path` is what errors and findings call it.
    pub fn parse(text: &str, path: &str) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}');
        let file = match parse_toml::<ConfigFile>(text, path) {
            Ok(file) if matches!(file.version, 1 | 2) => file,
            other => require_version(text, path, 2).and(other)?,
        };
        let lines = Lines::new(text, path);
        let twins = file.twins.into_iter().map(|table| Twins::read(table, &file.severities, &lines));
        let twins: Vec<_> = twins.collect::<Result<_, _>>()?;
        let pins: Vec<_> = file.pin.into_iter().map(|table| Pin::read(table, &lines)).collect::<Result<_, _>>()?;
        require_unique("[[twins]] entry named", twins.iter().map(|entry| (entry.name(), &entry.origin)))?;
        require_unique("pin with the id", pins.iter().map(|pin| (pin.full_id(), pin.location())))?;
        let locate = |pack: Spanned<String>| (pack.get_ref().clone(), lines.locate(&pack.span()));
        Ok(Self {
            twins,
            pins,
            uses_default_pack: file.extends.is_none(),
            extends: file.extends.into_iter().flatten().map(locate).collect(),
            exclude: Globs::read("exclude", &file.exclude, &lines)?,
            follow: Globs::read("follow", &file.follow, &lines)?,
            watch: Globs::read("watch", &file.watch, &lines)?,
            levels: file.levels,
            sources: vec![(path.to_owned(), text.to_owned())],
            rule_ids: file.rule.as_ref().map(rule_ids).unwrap_or_default(),
            built_in_packs: Vec::new(),
        })
    }

    /// Reads the config at `path` of a tree with the packs that it names by path. `None` if there is no such file.
    pub fn load(tree: &Tree, path: &str) -> Result<Option<Self>, Error> {
        match tree.file(path) {
            Err(error) if error.is_missing() => Ok(None),
            file => Self::parse(file?.text(), path)?.with_packs(tree).map(Some),
        }
    }

    /// Adds the pins and levels of the built-in packs that `extends` names, and of `more`. It refuses an unknown name.
    /// This is the last step of loading for both commands, so they check the same things.
    #[doc(hidden)]
    pub fn with_built_in_packs(mut self, more: &[&'static Pack]) -> Result<Self, Error> {
        let mut named = self.extended_packs()?;
        if self.uses_default_pack {
            named.push(Pack::DEFAULT);
        }
        named.extend(more);
        let mut bases_first = Vec::new();
        named.iter().for_each(|pack| pack.add_after_its_bases(&mut bases_first));
        // A pack goes before those that it extends, since the first wins.
        for pack in bases_first.into_iter().rev() {
            if !self.built_in_packs.contains(&pack) {
                self.built_in_packs.push(pack);
                self.inherit(self.part_of(pack)?);
            }
        }
        Ok(self)
    }

    /// Adds the pins of a pack that is not in use, so that one of them can be asked for. Its levels do not apply.
    #[doc(hidden)]
    pub fn add_pins_of(&mut self, pack: &Pack) -> Result<(), Error> {
        let Self { pins, follow, .. } = self.part_of(pack)?;
        self.inherit(Self { pins, follow, ..Self::default() });
        Ok(())
    }

    /// The pins and levels that a built-in pack offers this config.
    fn part_of(&self, pack: &Pack) -> Result<Self, Error> {
        let Some(text) = pack.text() else { return Ok(Self::default()) };
        let mut part = Self::parse(text, pack.name())?;
        part.pins.retain(|pin| !self.rule_ids.contains(pin.id()));
        // It is not a file of the tree.
        part.sources.clear();
        Ok(part)
    }

    /// The built-in packs that `extends` names. It refuses an unknown name.
    #[doc(hidden)]
    pub fn extended_packs(&self) -> Result<Vec<&'static Pack>, Error> {
        let mut packs = Vec::new();
        for (name, at) in &self.extends {
            packs.push(Pack::named(name).map_err(|error| Error::invalid(&at.path, at.line, error.to_string()))?);
        }
        Ok(packs)
    }

    /// The packs that [`with_built_in_packs`](Self::with_built_in_packs) added. Of two, the earlier one wins.
    #[doc(hidden)]
    pub fn built_in_packs(&self) -> &[&'static Pack] {
        &self.built_in_packs
    }

    /// The JSON Schema of the keys that this library reads.
    #[doc(hidden)]
    pub fn json_schema() -> serde_json::Value {
        schemars::schema_for!(ConfigFile).to_value()
    }

    /// The entries of `[[twins]]`.
    pub fn twins(&self) -> &[Twins] {
        &self.twins
    }

    /// The pins.
    pub fn pins(&self) -> &[Pin] {
        &self.pins
    }

    /// The pins that `levels` has not switched off.
    pub(crate) fn pins_on(&self) -> impl Iterator<Item = &Pin> {
        self.pins.iter().filter(|pin| self.level(pin.id(), pin.level()).is_some())
    }

    /// Whether the top-level `exclude` hides a file from `init`, `find` and the rules.
    pub fn excludes(&self, path: &str) -> bool {
        paths::way_to(path).any(|step| self.exclude.matches(step))
    }

    pub(crate) fn follow(&self) -> &Globs {
        &self.follow
    }

    /// Whether `follow` names a file.
    #[doc(hidden)]
    pub fn follows(&self, path: &str) -> bool {
        self.follow.matches(path)
    }

    /// This config with the `follow` of another too, unless that adds no glob.
    #[doc(hidden)]
    pub fn also_following(&self, other: &Self) -> Option<Self> {
        other.follow.globs().find(|glob| self.follow.globs().all(|known| known != *glob))?;
        let mut wider = self.clone();
        wider.follow.extend(other.follow.clone());
        Some(wider)
    }

    /// Whether `watch` names a file.
    #[doc(hidden)]
    pub fn watches(&self, path: &str) -> bool {
        self.watch.matches(path)
    }

    /// The globs of `watch`.
    #[doc(hidden)]
    pub fn watch(&self) -> impl Iterator<Item = &str> {
        self.watch.globs()
    }

    /// The team's own severity words, of every entry.
    pub(crate) fn own_severities(&self) -> Vec<String> {
        let words: BTreeSet<_> = self.twins.iter().flat_map(|entry| &entry.severities).collect();
        words.into_iter().cloned().collect()
    }

    /// The level of a rule or pin after `levels`. `None` if it is off.
    pub fn level(&self, id: &str, default: Level) -> Option<Level> {
        match self.levels.get(id) {
            None => Some(default),
            Some(Setting::Off) => None,
            Some(Setting::Warning) => Some(Level::Warning),
            Some(Setting::Error) => Some(Level::Error),
        }
    }

    /// The path and text of each file that was read, packs first.
    #[doc(hidden)]
    pub fn sources(&self) -> &[(String, String)] {
        &self.sources
    }

    /// Adds a pack's twins, pins and levels. Entries of this config with the same name or id stay instead.
    #[doc(hidden)]
    pub fn inherit(&mut self, pack: Self) {
        let own_ids: HashSet<_> = self.pins.iter().map(|pin| pin.id().to_owned()).collect();
        let own_names: HashSet<_> = self.twins.iter().map(|entry| entry.name().to_owned()).collect();
        self.pins.extend(pack.pins.into_iter().filter(|pin| !own_ids.contains(pin.id())));
        self.twins.extend(pack.twins.into_iter().filter(|entry| !own_names.contains(entry.name())));
        self.levels = pack.levels.into_iter().chain(std::mem::take(&mut self.levels)).collect();
        self.exclude.extend(pack.exclude);
        self.follow.extend(pack.follow);
        self.watch.extend(pack.watch);
        self.sources.splice(0..0, pack.sources);
        self.rule_ids.extend(pack.rule_ids);
    }

    /// Drops the pins that `keep` refuses, by id.
    #[doc(hidden)]
    pub fn retain_pins(&mut self, keep: impl Fn(&str) -> bool) {
        self.pins.retain(|pin| keep(pin.id()));
    }

    pub(crate) fn with_packs(self, tree: &Tree) -> Result<Self, Error> {
        let config = self.read_packs(tree, &mut Vec::new())?;
        for (place, at) in config.pins.iter().flat_map(|pin| &pin.places) {
            if let Start::Twins(name) = &place.start
                && !config.twins.iter().any(|entry| entry.is_called(name))
            {
                let closest = nearest(name, config.twins.iter().map(Twins::name));
                let hint = closest.map(|closest| format!("; did you mean `@{closest}`?")).unwrap_or_default();
                return Err(Error::invalid(&at.path, at.line, format!("`@{name}` names no [[twins]] entry{hint}")));
            }
        }
        Ok(config)
    }

    /// `chain` holds the packs that led here.
    fn read_packs(mut self, tree: &Tree, chain: &mut Vec<String>) -> Result<Self, Error> {
        let (paths, mut names): (Vec<_>, Vec<_>) = self.extends.drain(..).partition(|(name, _)| Pack::is_path(name));
        // Later packs win, and what is inherited first stays.
        for (name, at) in paths.into_iter().rev() {
            let refuse =
                |cause: String| Error::invalid(&at.path, at.line, format!("cannot use the pack `{name}`: {cause}"));
            let place = Place::parse_literal(&name).map_err(|_| refuse("it is outside the root".to_owned()))?;
            let path = place.path().unwrap_or_default();
            if chain.iter().any(|earlier| earlier == path) || chain.len() == MAX_PACK_DEPTH {
                return Err(refuse(format!(
                    "packs extend each other in a loop, or past the limit of {MAX_PACK_DEPTH}"
                )));
            }
            let file = tree.file(path).map_err(|error| refuse(format!("{error} (paths start at the root)")))?;
            chain.push(path.to_owned());
            let mut pack = Self::parse(file.text(), path)?.read_packs(tree, chain)?;
            chain.pop();
            names.splice(0..0, pack.extends.drain(..));
            self.inherit(pack);
        }
        Ok(Self { extends: names, ..self })
    }
}

/// `a/one` and `a/two` both have the id `a`.
fn rule_ids(rules: &toml::Value) -> HashSet<String> {
    let tables = rules.as_array().into_iter().flatten();
    let full_ids = tables.filter_map(|rule| rule.get("id")?.as_str());
    full_ids.map(|id| short_id(id).to_owned()).collect()
}

fn require_unique<'a>(what: &str, entries: impl Iterator<Item = (&'a str, &'a Location)>) -> Result<(), Error> {
    let mut seen = HashSet::new();
    match entries.into_iter().find(|(name, _)| !seen.insert(*name)) {
        Some((name, at)) => Err(Error::invalid(&at.path, at.line, format!("a second {what} `{name}`; rename one"))),
        None => Ok(()),
    }
}

/// Names and ids become flags and addresses, so they hold nothing that those would have to quote.
fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.'))
}
