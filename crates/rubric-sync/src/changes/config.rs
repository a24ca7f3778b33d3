//! Compares two configs as TOML, with their packs. A change is a weaker guard unless it is known only to add a check,
//! or to name the same text as before.

use std::collections::{BTreeMap, HashSet};

use rubric_core::rules::short_id;
use rubric_core::{CORE_RULES, Config, Level, Location, Passage, WordSet};
use toml::{Table, Value};

use super::change::{Change, Standing};
use super::revision::Revision;
use crate::BuiltInRules;

/// Keys that take no text out of any check.
const HARMLESS: [&str; 8] = ["version", "extends", "id", "name", "why", "message", "example", "pair"];
/// How alike a text must stay for a new address to name it, in percent.
const SAME_TEXT: usize = 60;
const MAX_VALUE_CHARACTERS: usize = 120;

/// A config and its packs as one.
#[derive(Default)]
pub(super) struct Merged {
    top: Table,
    /// The `[[twins]]`, `[[pin]]` and `[[rule]]` entries by their names, and the tables of `[settings]` by their rules.
    entries: BTreeMap<(Kind, String), Table>,
    /// The short ids of its pins, on or off.
    pins: HashSet<String>,
    /// The short ids of its pins and rules, and of those that its packs bring.
    pub(super) checks: HashSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Kind {
    Twins,
    Pin,
    Rule,
    Settings,
}

/// Two revisions, each with its config.
pub(super) struct Comparison<'a> {
    pub(super) base: &'a Revision<'a>,
    pub(super) head: &'a Revision<'a>,
    pub(super) old: &'a Merged,
    pub(super) new: &'a Merged,
}

/// The weaker guards. `at` is where the head's config is.
pub(super) fn compare(comparison: &Comparison<'_>, at: &Location) -> Vec<Change> {
    let Comparison { base, head, old, new } = comparison;
    let mut weaker = comparison.weaker_keys(None, &old.top, &new.top);
    let dropped = base.config.built_in_packs().iter().filter(|pack| !head.config.built_in_packs().contains(pack));
    weaker.extend(dropped.map(|pack| ("extends".to_owned(), format!("the pack `{}` was dropped", pack.name()))));
    weaker.extend(lower_levels(old, new));
    weaker.extend(comparison.weaker_entries());
    let change = |(subject, remark): (String, String)| {
        Change::new(Standing::Lowered, subject, at.clone()).with_remark(format!("a weaker guard: {remark}"))
    };
    weaker.into_iter().map(change).collect()
}

impl Merged {
    /// It has the pins of the built-in packs that `other` has too. A dropped pack is then named once.
    pub(super) fn new(config: &Config, other: &Config, built_in_rules: BuiltInRules) -> Self {
        let shared = config.built_in_packs().iter().rev().filter(|pack| other.built_in_packs().contains(pack));
        let texts = shared.filter_map(|pack| pack.text()).chain(config.sources().iter().map(|(_, text)| &**text));
        let mut merged = Self::default();
        // The config has been read once, so each of its files is TOML.
        for file in texts.filter_map(|text| text.parse().ok()) {
            merged.add(file);
        }
        let pins: HashSet<_> = config.pins().iter().map(|pin| pin.id().to_owned()).collect();
        merged.entries.retain(|(kind, name), table| {
            let own = if table.get("level") == Some(&"warning".into()) { Level::Warning } else { Level::Error };
            let level = config.level(short_id(name), own).filter(|_| pins.contains(short_id(name)));
            if *kind == Kind::Pin {
                table.insert("level".to_owned(), if level == Some(Level::Error) { "error" } else { "warning" }.into());
            }
            *kind != Kind::Pin || level.is_some()
        });
        let rules = merged.entries.keys().filter(|(kind, _)| *kind == Kind::Rule);
        merged.checks = rules.map(|(_, name)| short_id(name).to_owned()).chain(pins.clone()).collect();
        merged.pins = pins;
        merged.checks.extend(config.built_in_packs().iter().flat_map(|pack| built_in_rules(pack)));
        merged
    }

    /// Each list of a team's own severities. An entry's goes on with the list at the top.
    pub(super) fn severities(&self) -> Vec<Vec<String>> {
        let list = |table: &Table| Vec::from_iter(strings(&items(table.get("severities"))).map(str::to_owned));
        let own = self.entries.values().map(list).filter(|words| !words.is_empty());
        own.chain([Vec::new()]).map(|words| [words, list(&self.top)].concat()).collect()
    }

    /// A later file wins: its entries replace those with their short ids.
    fn add(&mut self, mut file: Table) {
        for (kind, key, name) in [(Kind::Twins, "twins", "name"), (Kind::Pin, "pin", "id"), (Kind::Rule, "rule", "id")]
        {
            let list = file.remove(key);
            let tables = items(list.as_ref()).into_iter().filter_map(|entry| entry.as_table().cloned());
            let own: Vec<_> = tables.map(|table| (text_of(&table, name).to_owned(), table)).collect();
            let replaced: HashSet<_> = own.iter().map(|(name, _)| (kind, short_id(name))).collect();
            self.entries.retain(|(kind, name), _| !replaced.contains(&(*kind, short_id(name))));
            self.entries.extend(own.into_iter().map(|(name, table)| ((kind, name), table)));
        }
        for (rule, settings) in file.remove("settings").iter().filter_map(Value::as_table).flatten() {
            let known = self.entries.entry((Kind::Settings, rule.clone())).or_default();
            for (key, value) in settings.as_table().cloned().unwrap_or_default() {
                let is_added = key.starts_with("extend-");
                put(known, key, value, is_added);
            }
        }
        for (key, value) in file {
            put(&mut self.top, key, value, true);
        }
    }
}

fn put(table: &mut Table, key: String, value: Value, is_added: bool) {
    match (table.get_mut(&key), value) {
        (Some(Value::Array(known)), Value::Array(more)) if is_added => known.extend(more),
        (Some(Value::Table(known)), Value::Table(more)) if is_added => known.extend(more),
        (_, value) => drop(table.insert(key, value)),
    }
}

/// The levels of pins are compared with the pins. A rule's own level is not known, so it is taken at its worst.
fn lower_levels(old: &Merged, new: &Merged) -> Vec<(String, String)> {
    let [was, now] = [old, new].map(|config| config.top.get("levels").and_then(Value::as_table).cloned());
    let (was, now) = (was.unwrap_or_default(), now.unwrap_or_default());
    let mut lower = Vec::new();
    for id in keys_of(&was, &now).filter(|id| !old.pins.contains(*id)) {
        let is_core = CORE_RULES.iter().any(|(known, _)| *known == id);
        let unset = if is_core { "error" } else { "warning" };
        let is_lower = rank(now.get(id).unwrap_or(&unset.into())) < rank(was.get(id).unwrap_or(&"error".into()));
        // A check that came may have any level, and one that went is named elsewhere.
        if is_lower && (is_core || old.checks.contains(id) == new.checks.contains(id)) {
            lower.push(("levels".to_owned(), describe(id, was.get(id), now.get(id))));
        }
    }
    lower
}

fn rank(level: &Value) -> Option<usize> {
    ["off", "warning", "error"].iter().position(|name| level.as_str() == Some(name))
}

impl Comparison<'_> {
    fn weaker_entries(&self) -> Vec<(String, String)> {
        let Self { old, new, .. } = self;
        let added = || new.entries.iter().filter(|(key, _)| !old.entries.contains_key(key));
        let renamed: HashSet<_> = added().map(|((kind, _), table)| (*kind, substance(table))).collect();
        let (mut weaker, no_settings) = (Vec::new(), Table::new());
        for (key @ (kind, name), was) in &old.entries {
            let subject = if *kind == Kind::Twins { format!("@{name}") } else { name.clone() };
            if let Some(now) = new.entries.get(key).or((*kind == Kind::Settings).then_some(&no_settings)) {
                weaker.extend(self.weaker_keys(Some(*kind), was, now).into_iter().map(|it| (subject.clone(), it.1)));
                continue;
            }
            let mut other_twins = added().filter(|((other, _), _)| (*kind, *other) == (Kind::Twins, Kind::Twins));
            if !renamed.contains(&(*kind, substance(was)))
                && !other_twins.any(|(_, now)| self.weaker_keys(Some(*kind), was, now).is_empty())
            {
                weaker.push((subject, format!("it was removed or switched off; it had {}", clip(&substance(was)))));
            }
        }
        for ((kind, name), now) in added().filter(|((_, name), _)| old.checks.contains(short_id(name))) {
            let was_own = || old.entries.keys().any(|(other, old)| other == kind && short_id(old) == short_id(name));
            match kind {
                Kind::Pin if old.pins.contains(short_id(name)) => {}
                Kind::Pin | Kind::Rule if !was_own() => {
                    weaker.push((name.clone(), "it replaces a built-in check".to_owned()));
                }
                Kind::Settings => {
                    let keys = self.weaker_keys(Some(*kind), &no_settings, now);
                    weaker.extend(keys.into_iter().map(|(_, remark)| (name.clone(), remark)));
                }
                _ => {}
            }
        }
        weaker
    }

    /// Each key that may check less, with how it changed. `kind` is `None` at the top of the config.
    fn weaker_keys(&self, kind: Option<Kind>, was: &Table, now: &Table) -> Vec<(String, String)> {
        let changed = keys_of(was, now).filter(|key| was.get(*key) != now.get(*key) && !HARMLESS.contains(key));
        let weaker = changed.filter(|key| !self.is_as_strong(kind, key, was, now));
        weaker.map(|key| (key.to_owned(), describe(key, was.get(key), now.get(key)))).collect()
    }

    /// All that is known about which way a key goes.
    fn is_as_strong(&self, kind: Option<Kind>, key: &str, was: &Table, now: &Table) -> bool {
        let (old, new) = (was.get(key), now.get(key));
        let (old_items, new_items) = (items(old), items(new));
        let (lost, gained) = (beyond(&old_items, &new_items), beyond(&new_items, &old_items));
        let is_on = |value: Option<&Value>, default| value.map_or(default, |value| value.as_bool() == Some(true));
        let is_same_step = |old: &str, new: &str| {
            let place = |table, side, step| format!("{} > {step}", file_of(text_of(table, side)));
            let is_kept_in = |side| self.is_kept(&place(was, side, old), &[&place(now, side, new)], false);
            is_kept_in("primary") || is_kept_in("twin")
        };
        let is_renamed = |step: &str| strings(&gained).any(|new| is_same_step(step, new));
        match key {
            // Where a built-in rule has no setting, it has its pack's value, which is not known here.
            _ if kind == Some(Kind::Settings) && (old.is_none() || new.is_none()) => false,
            "levels" => kind.is_none(),
            "level" => rank(new.unwrap_or(&"error".into())) >= rank(old.unwrap_or(&"error".into())),
            "mode" => new == Some(&"mirror".into()),
            "strict" | "write" => is_on(new, true) || !is_on(old, true),
            "complete" | "every" | "ordered" => is_on(new, false) || !is_on(old, false),
            "max" => matches!((old, new), (Some(Value::Integer(old)), Some(Value::Integer(new))) if new <= old),
            "keys" | "never" | "with" | "same" | "forbid" | "bundles" => lost.is_empty(),
            // The order of both has a meaning, and a pin looks for its value only beside its tokens.
            "severities" | "tokens" => {
                let mut rest = new_items.iter();
                !was.contains_key("same") && old_items.iter().all(|old| rest.any(|new| new == old))
            }
            "exclude" | "skip" | "replace" => gained.is_empty(),
            "primary" | "twin" | "in" | "counts" | "follow" | "watch" => {
                let places: Vec<_> = strings(&new_items).collect();
                strings(&lost).all(|old| self.is_kept(old, &places, kind != Some(Kind::Pin)))
            }
            "lists" | "tags" => strings(&lost).all(is_renamed),
            "inlines" => !gained.is_empty() && strings(&lost).any(is_renamed),
            "except" | "loose" => {
                let (old, new) = (titles(old), titles(new));
                let gone: Vec<_> = old.iter().filter(|title| !new.contains(title)).collect();
                new.iter().all(|title| old.contains(title) || gone.iter().any(|old| is_same_step(old, title)))
            }
            _ => false,
        }
    }

    /// Whether the `new` places name the text that the `old` one did. A pin holds less firmly in a wider place.
    fn is_kept(&self, old: &str, new: &[&str], may_widen: bool) -> bool {
        let (was, still) = (passages(self.base, old), passages(self.head, old));
        let now: Vec<_> = new.iter().flat_map(|place| passages(self.head, place)).collect();
        let is_named = |old: &Passage| now.iter().any(|new| new.contains(old) && (may_widen || old.contains(new)));
        // The text has a new title, or its file a new path.
        let has_moved = |old: &Passage| {
            let words = WordSet::of(&old.live_text());
            let likeness = |other: &Passage| words.likeness(&WordSet::of(&other.live_text()));
            let staying = still.iter().filter(|it| it.path() == old.path()).map(likeness).max();
            let is_gone = self.head.tree.kind(old.path()).is_none();
            let mut candidates = now.iter().filter(|new| is_gone || new.path() == old.path()).map(likeness);
            candidates.any(|likeness| likeness >= SAME_TEXT && Some(likeness) > staying)
        };
        !still.is_empty() && still.iter().all(is_named) || !was.is_empty() && was.iter().all(has_moved)
    }
}

/// A pattern of pairs and a folder are read as globs.
fn passages(revision: &Revision<'_>, place: &str) -> Vec<Passage> {
    let glob = place.replace("{name}", "*") + if place.ends_with('/') { "**" } else { "" };
    glob.parse().map(|place| revision.texts.at(&place)).unwrap_or_default()
}

fn file_of(place: &str) -> &str {
    place.split(" > ").next().unwrap_or(place)
}

fn text_of<'a>(table: &'a Table, key: &str) -> &'a str {
    table.get(key).and_then(Value::as_str).unwrap_or_default()
}

fn keys_of<'a>(was: &'a Table, now: &'a Table) -> impl Iterator<Item = &'a str> {
    was.keys().chain(now.keys().filter(|key| !was.contains_key(*key))).map(String::as_str)
}

/// The entries of a list, a table as tables of one key, and any other value as a list of one.
fn items(value: Option<&Value>) -> Vec<Value> {
    match value {
        Some(Value::Array(entries)) => entries.clone(),
        Some(Value::Table(table)) => table.clone().into_iter().map(|pair| Table::from_iter([pair]).into()).collect(),
        single => single.into_iter().cloned().collect(),
    }
}

fn beyond(these: &[Value], those: &[Value]) -> Vec<Value> {
    let known: HashSet<_> = those.iter().map(Value::to_string).collect();
    these.iter().filter(|item| !known.contains(&item.to_string())).cloned().collect()
}

fn strings(items: &[Value]) -> impl Iterator<Item = &str> {
    items.iter().filter_map(Value::as_str)
}

/// The keys of a table, or the entries of a list.
fn titles(value: Option<&Value>) -> Vec<String> {
    match value {
        Some(Value::Table(table)) => table.keys().cloned().collect(),
        list => strings(&items(list)).map(str::to_owned).collect(),
    }
}

/// An entry without its name and its wording.
fn substance(table: &Table) -> String {
    let keys: BTreeMap<_, _> = table.iter().filter(|(key, _)| !HARMLESS.contains(&key.as_str())).collect();
    keys.iter().map(|(key, value)| format!("{key} = {value}")).collect::<Vec<_>>().join(", ")
}

fn describe(key: &str, old: Option<&Value>, new: Option<&Value>) -> String {
    let (was, now) = (items(old), items(new));
    let spelt = |items: Vec<Value>| clip(&items.iter().map(Value::to_string).collect::<Vec<_>>().join(", "));
    match (beyond(&was, &now), beyond(&now, &was)) {
        (lost, gained) if lost.is_empty() && gained.is_empty() => format!("`{key}` is now {}", spelt(now)),
        (lost, gained) if gained.is_empty() => format!("`{key}` lost {}", spelt(lost)),
        (lost, gained) if lost.is_empty() => format!("`{key}` gained {}", spelt(gained)),
        (lost, gained) => format!("`{key}` went from {} to {}", spelt(lost), spelt(gained)),
    }
}

fn clip(text: &str) -> String {
    crate::reader::answer::one_line(text, MAX_VALUE_CHARACTERS)
}
