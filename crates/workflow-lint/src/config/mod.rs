//! Merges the built-in packs, the packs named by path and the config into one catalog of checks.

mod layer;
pub(crate) mod other_findings;
mod rule_entry;

use std::collections::{BTreeMap, BTreeSet};

use rubric_core::rules::short_id;
use rubric_core::{Config, Error, Location, Pack, Tree};

use self::layer::{Bundle, Layer, Settings};
pub(crate) use self::layer::{Example, Mention};
pub(crate) use self::rule_entry::{Check, Common, RuleEntry};
use crate::rule::builtin::PackRules;
use crate::rule::keys::invalid;
use crate::rules;
use crate::syntax::text::suggestion;

/// What `--check-twins` and a bundle call the twins.
pub(crate) const TWINS: &str = "twins";

/// The ids of the rules and pins in a built-in pack, which `rubric-sync changes` must know.
pub fn built_in_rules(pack: &'static Pack) -> Vec<String> {
    Layer::of_pack(pack).iter().flat_map(Layer::ids).map(str::to_owned).collect()
}

#[derive(Default)]
pub(crate) struct Catalog {
    /// The twins, pins and levels.
    pub(crate) config: Config,
    pub(crate) rules: Vec<RuleEntry>,
    pub(crate) pins: BTreeMap<String, PinEntry>,
    pub(crate) bundles: BTreeMap<String, Vec<String>>,
    /// Each other pack whose rules or pins the config adjusts, with one such id and its line.
    pub(crate) unused_packs: BTreeMap<&'static str, Mention>,
    /// The line of each key of `levels`.
    pub(crate) level_lines: BTreeMap<String, Location>,
}

/// What the library does not keep about the pins with one id.
pub(crate) struct PinEntry {
    pub(crate) pack: Option<&'static str>,
    pub(crate) is_default: bool,
    pub(crate) example: Option<Example>,
}

/// A pack that the command line adds.
pub(crate) enum ExtraPack {
    BuiltIn(&'static Pack),
    File(Box<Config>),
}

/// What the command line adds to the config.
#[derive(Default)]
pub(crate) struct Wishes<'a> {
    pub(crate) packs: &'a [ExtraPack],
    /// A built-in pack that is not in use is parsed only if one of these is found nowhere else.
    pub(crate) ids: &'a [String],
    pub(crate) every_pack: bool,
    /// The pack of a tree with no config, whatever files it has.
    pub(crate) default_pack: Option<&'static Pack>,
}

impl Catalog {
    /// `config` is the tree's own, if it has one.
    pub(crate) fn new(config: Option<Config>, tree: &Tree, wishes: &Wishes) -> Result<Self, Error> {
        let default_pack = || wishes.default_pack.or_else(|| Pack::marked_in(tree)).unwrap_or(Pack::DEFAULT);
        let mut built_in = Vec::from_iter(config.is_none().then(default_pack));
        let mut config = config.unwrap_or_default();
        for extra in wishes.packs {
            match extra {
                ExtraPack::BuiltIn(pack) => built_in.push(pack),
                ExtraPack::File(pack) => {
                    built_in.extend(pack.extended_packs()?);
                    config.inherit(Config::clone(pack));
                }
            }
        }
        Self::merge(config.with_built_in_packs(&built_in)?, wishes)
    }

    /// The built-in packs alone.
    pub(crate) fn built_in() -> Result<Self, Error> {
        Self::merge(Config::default(), &Wishes { every_pack: true, ..Wishes::default() })
    }

    /// The ids that `--check-` takes.
    pub(crate) fn check_ids(&self) -> BTreeSet<&str> {
        let named = self.pins.keys().chain(self.bundles.keys()).map(String::as_str);
        self.rules.iter().map(RuleEntry::id).chain(named).chain([TWINS]).collect()
    }

    /// The ids, with the members of any bundles among them.
    pub(crate) fn expand<'a>(&'a self, ids: &'a [String]) -> BTreeSet<&'a str> {
        let mut pending: Vec<&String> = ids.iter().collect();
        let mut expanded = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if expanded.insert(id.as_str()) {
                pending.extend(self.bundles.get(id).into_iter().flatten());
            }
        }
        expanded
    }

    /// The `why` of each pin and rule, and the meaning of each other finding.
    pub(crate) fn reasons(&self) -> Vec<(String, String)> {
        let pins = self.config.pins().iter().map(|pin| (pin.id(), pin.why()));
        let rules = self.rules.iter().filter_map(|rule| Some((rule.id(), rule.keys.get("why")?.value.as_str()?)));
        // Of the entries with one id the first speaks, and in a map the last one stays.
        let checks = pins.chain(rules).rev();
        checks.chain(other_findings::all()).map(|(id, why)| (id.to_owned(), why.to_owned())).collect()
    }

    /// The twins, and the pins with these ids or, given none, those of a default run.
    pub(crate) fn into_config(self, ids: &[String]) -> Config {
        let Self { mut config, pins, .. } = self;
        config.retain_pins(|id| match ids {
            [] => pins.get(id).is_some_and(|pin| pin.is_default),
            ids => ids.iter().any(|wanted| wanted == id),
        });
        config
    }

    fn merge(config: Config, wishes: &Wishes) -> Result<Self, Error> {
        let own = config.sources().iter().map(|(path, text)| Layer::parse(text, path));
        let mut own: Vec<Layer> = own.collect::<Result<_, _>>()?;
        let mut catalog = Self { config, ..Self::default() };
        catalog.level_lines =
            own.iter().flat_map(|layer| layer.levels.clone()).map(|it| (it.id, it.location)).collect();
        // What is added first stays, so the config comes first, and a pack before those that it extends.
        for layer in own.iter_mut().rev() {
            catalog.add(layer, None, true);
        }
        let mut in_use = Vec::new();
        for pack in catalog.config.built_in_packs().to_vec() {
            let mut layer = Layer::of_pack(pack)?;
            catalog.add(&mut layer, Some(pack.name()), true);
            in_use.push(layer);
        }
        if wishes.every_pack || catalog.lacks_an_id(&own, wishes.ids) {
            catalog.add_other_packs()?;
        }
        catalog.config.retain_pins(|id| catalog.pins.contains_key(id));
        for layer in &own {
            catalog.refuse_unknown_ids(layer)?;
        }
        catalog.unused_packs = catalog.unused_packs_in(&own);
        // The setting that is applied last stays.
        for layer in in_use.into_iter().rev().chain(own) {
            catalog.apply_settings(layer)?;
        }
        // A misspelt key is refused even in a run that leaves its rule out.
        for rule in catalog.rules.iter().filter(|rule| rule.pack.is_none()) {
            rule.kind()?;
        }
        Ok(catalog)
    }

    /// Whether the config or the command line names an id that no pack in use has.
    fn lacks_an_id(&self, own: &[Layer], asked_for: &[String]) -> bool {
        let in_config = own.iter().flat_map(Layer::mentions).map(|mention| short_id(&mention.id));
        let in_flags = asked_for.iter().map(String::as_str).filter(|id| !self.bundles.contains_key(*id));
        in_config.chain(in_flags).any(|id| !self.is_check(id) && !other_findings::has_id(id))
    }

    /// Adds the packs that are not in use. Their checks run only when they are asked for.
    fn add_other_packs(&mut self) -> Result<(), Error> {
        for pack in Pack::ALL {
            if self.config.built_in_packs().contains(pack) {
                continue;
            }
            self.config.add_pins_of(pack)?;
            let mut layer = Layer::of_pack(pack)?;
            let taken = self.check_ids();
            layer.bundles.retain(|bundle| !taken.contains(bundle.name.id.as_str()));
            self.add(&mut layer, Some(pack.name()), false);
        }
        Ok(())
    }

    /// Takes the layer's rules, pins and bundles, but for those whose id is taken.
    fn add(&mut self, layer: &mut Layer, pack: Option<&'static str>, is_in_use: bool) {
        let taken: BTreeSet<String> = layer.ids().filter(|id| self.is_rule_or_pin(id)).map(str::to_owned).collect();
        let mut rules = std::mem::take(&mut layer.rules);
        rules.retain(|rule| !taken.contains(rule.id()) || (pack.is_some() && is_in_use && self.only_adds_to(rule)));
        self.rules.extend(rules.into_iter().map(|rule| RuleEntry { pack, is_in_use, ..rule }));
        for (id, example) in layer.pins.drain(..).filter(|(id, _)| !taken.contains(id)) {
            self.pins.entry(id).or_insert(PinEntry { pack, is_default: is_in_use, example });
        }
        for Bundle { name, members } in &layer.bundles {
            self.bundles.entry(name.id.clone()).or_insert_with(|| members.iter().map(|it| it.id.clone()).collect());
        }
    }

    /// Whether all that has the rule's id is a further part `id/part`, from a built-in pack that extends the rule's own.
    fn only_adds_to(&self, rule: &RuleEntry) -> bool {
        let mut namesakes = self.rules.iter().filter(|other| other.id() == rule.id());
        !self.pins.contains_key(rule.id()) && namesakes.all(|it| it.pack.is_some() && it.full_id != rule.full_id)
    }

    /// The code of the packs in use.
    pub(crate) fn pack_rules(&self) -> impl Iterator<Item = &'static PackRules> {
        self.config.built_in_packs().iter().filter_map(|pack| rules::of_pack(pack))
    }

    /// Whether the id runs something by itself. A bundle may share it.
    fn is_check(&self, id: &str) -> bool {
        id == TWINS || self.is_rule_or_pin(id)
    }

    fn is_rule_or_pin(&self, id: &str) -> bool {
        self.pins.contains_key(id) || self.rules.iter().any(|rule| rule.id() == id)
    }

    /// The ids that a finding or a flag can carry.
    pub(crate) fn known_ids(&self) -> BTreeSet<&str> {
        self.check_ids().into_iter().chain(other_findings::all().map(|(id, _)| id)).collect()
    }

    fn refuse_unknown_ids(&self, layer: &Layer) -> Result<(), Error> {
        let of_checks = self.rules.iter().map(RuleEntry::id).chain(self.pins.keys().map(String::as_str));
        let of_findings = of_checks.chain(other_findings::all().map(|(id, _)| id)).collect();
        for level in &layer.levels {
            require_known(level, &of_findings, "a rule or a pin")?;
        }
        let checks = self.check_ids();
        for Bundle { name, members } in &layer.bundles {
            for member in members {
                require_known(member, &checks, "a check")?;
            }
            if !self.expand(std::slice::from_ref(&name.id)).into_iter().any(|member| self.is_check(member)) {
                return Err(invalid(&name.location, format!("the bundle `{}` runs nothing", name.id)));
            }
        }
        let rules = self.rules.iter().map(|rule| rule.full_id.as_str()).collect();
        for Settings { rule, .. } in &layer.settings {
            if self.pins.contains_key(&rule.id) {
                let message =
                    format!("`{}` is a pin and has no settings; a `[[pin]]` with its id replaces it", rule.id);
                return Err(invalid(&rule.location, message));
            }
            require_known(rule, &rules, "a rule")?;
        }
        Ok(())
    }

    fn unused_packs_in(&self, own: &[Layer]) -> BTreeMap<&'static str, Mention> {
        let settings: Vec<&Settings> = own.iter().flat_map(|layer| &layer.settings).collect();
        // A check that a bundle names, or whose `default` is set, is meant to run without its pack.
        let bundles: Vec<String> = own.iter().flat_map(|layer| &layer.bundles).map(|it| it.name.id.clone()).collect();
        let mut runs_alone = self.expand(&bundles);
        for Settings { rule, keys } in &settings {
            if keys.iter().any(|key| key.name == "default") {
                runs_alone.insert(short_id(&rule.id));
            }
        }
        let mut unused = BTreeMap::new();
        let levels = own.iter().flat_map(|layer| &layer.levels);
        for mention in levels.chain(settings.iter().map(|settings| &settings.rule)) {
            let id = short_id(&mention.id);
            let Some(pack) = self.pack_of(id) else { continue };
            if !runs_alone.contains(id) && self.config.built_in_packs().iter().all(|used| used.name() != pack) {
                unused.entry(pack).or_insert_with(|| mention.clone());
            }
        }
        unused
    }

    /// The built-in pack that a rule or pin comes from.
    fn pack_of(&self, id: &str) -> Option<&'static str> {
        match self.rules.iter().find(|rule| rule.id() == id) {
            Some(rule) => rule.pack,
            None => self.pins.get(id)?.pack,
        }
    }

    fn apply_settings(&mut self, layer: Layer) -> Result<(), Error> {
        for Settings { rule, mut keys } in layer.settings {
            let Some(entry) = self.rules.iter_mut().find(|entry| entry.full_id == rule.id) else { continue };
            // `extend-KEY` adds to the new value of KEY, wherever in the table that stands.
            keys.sort_by_key(|key| key.name.starts_with("extend-"));
            for key in keys {
                entry.keys.apply(key)?;
            }
            // A wrong value is refused even in a run that leaves its rule out.
            entry.build()?;
        }
        Ok(())
    }
}

/// `what` says what the id had to be.
fn require_known(Mention { id, location }: &Mention, known: &BTreeSet<&str>, what: &str) -> Result<(), Error> {
    if known.contains(id.as_str()) {
        return Ok(());
    }
    let hint = suggestion(id, known.iter().copied());
    Err(invalid(location, format!("`{id}` is not {what}{hint}; `workflow-lint rules` lists them")))
}
