//! The linter's rules, settings and bundles, as the config and its packs write them.
//!
//! This library does not run the rules, so it knows which way a key tightens only by the key's name.

use std::collections::{BTreeMap, BTreeSet};

use toml::{Table, Value};

use super::{Difference, Revision};
use crate::config::Config;
use crate::tree::Tree;
use crate::wording::{clip, listed};

/// Keys that change no verdict.
const WORDING: [&str; 4] = ["id", "why", "message", "example"];
/// Lists in which each entry demands more.
const DEMANDS: [&str; 4] = ["forbid", "reference", "tokens", "members"];
/// Lists in which each entry excuses more.
const EXCUSES: [&str; 9] =
    ["exclude", "unless", "allow", "waiver", "to", "installed", "known-keys", "known-prefixes", "placeholders"];
/// Numbers, or tables of numbers, that are stricter when they are smaller.
const LIMITS: [&str; 9] = ["max", "warn", "slack", "caps", "max-bytes", "ratchet", "row-max", "row-caps", "row-slack"];

/// How one key moved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Move {
    NotLooser,
    Looser,
    Unknown,
}

/// The keys of one rule.
#[derive(Clone, Default, PartialEq)]
struct Rule {
    keys: Table,
    /// If not, it is a built-in rule: `keys` has only its settings, and the others are not known.
    is_own: bool,
}

/// The rules and bundles of a config, by their ids.
#[derive(Default)]
struct Rules {
    rules: BTreeMap<String, Rule>,
    bundles: Table,
}

pub(super) fn compare(before: Revision<'_>, after: Revision<'_>) -> Vec<Difference> {
    let (old, new) = (Rules::of(before.config), Rules::of(after.config));
    let added: Vec<&Rule> =
        new.rules.iter().filter(|(id, _)| !old.rules.contains_key(*id)).map(|(_, rule)| rule).collect();
    let no_settings = Rule::default();
    let mut differences = Vec::new();
    for id in old.rules.keys().chain(new.rules.keys()).collect::<BTreeSet<_>>() {
        let (was, now) = (old.rules.get(id).unwrap_or(&no_settings), new.rules.get(id).unwrap_or(&no_settings));
        let notes = match (was.is_own, now.is_own) {
            (true, false) if added.iter().any(|rule| rule.is_own && demands_as_much(rule, was, after.tree)) => {
                vec![("the rule was replaced by one that demands as much".to_owned(), false)]
            }
            (true, false) => vec![("the rule was removed".to_owned(), true)],
            (false, true) if had_built_in(before.config, id) => {
                vec![("it replaces a built-in rule, and the tool cannot tell whether it demands less".to_owned(), true)]
            }
            (false, true) => vec![("a new rule".to_owned(), false)],
            // The settings of a pack that comes with them loosen nothing that was there.
            (false, false) if !had_built_in(before.config, id) && had_built_in(after.config, id) => Vec::new(),
            _ => {
                changed_keys(was, now, after.tree).into_iter().map(|(key, way)| describe(key, way, was, now)).collect()
            }
        };
        for (description, is_lowering) in notes {
            differences.push(Difference::new(id, description, after.config_location()).lowering_if(is_lowering));
        }
    }
    for (name, members) in &old.bundles {
        let kept = entries(new.bundles.get(name));
        let lost: Vec<_> = entries(Some(members)).into_iter().filter(|id| !kept.contains(id)).map(spelt).collect();
        if !lost.is_empty() {
            let description = format!("the bundle no longer runs {}", listed(&lost));
            differences.push(Difference::new(name, description, after.config_location()).lowering_if(true));
        }
    }
    differences
}

/// The ids that the findings of a config's own and built-in rules carry.
pub(super) fn ids_in_use(config: &Config) -> BTreeSet<String> {
    let own = Rules::of(config).rules.into_iter().filter(|(_, rule)| rule.is_own);
    let mut ids: BTreeSet<_> = own.map(|(id, _)| short_id(&id).to_owned()).collect();
    ids.extend(config.built_in_packs().iter().flat_map(|pack| pack.rule_ids()).map(str::to_owned));
    ids
}

fn had_built_in(config: &Config, id: &str) -> bool {
    config.built_in_packs().iter().flat_map(|pack| pack.rule_ids()).any(|known| known == short_id(id))
}

fn short_id(full_id: &str) -> &str {
    full_id.split_once('/').map_or(full_id, |(short, _)| short)
}

impl Rules {
    fn of(config: &Config) -> Self {
        // The config has been read once, so each of its files is TOML.
        let files: Vec<Table> = config.sources().iter().filter_map(|(_, text)| text.parse().ok()).collect();
        let mut all = Self::default();
        for file in &files {
            let mut own = BTreeMap::new();
            for keys in entries(file.get("rule")).into_iter().filter_map(Value::as_table) {
                let id = keys.get("id").and_then(Value::as_str).unwrap_or_default();
                own.insert(id.to_owned(), Rule { keys: keys.clone(), is_own: true });
            }
            let replaced: BTreeSet<&str> = own.keys().map(|id| short_id(id)).collect();
            all.rules.retain(|id, _| !replaced.contains(short_id(id)));
            all.rules.extend(own);
            all.bundles.extend(file.get("bundles").and_then(Value::as_table).cloned().unwrap_or_default());
        }
        for (id, settings) in files.iter().filter_map(|file| file.get("settings")?.as_table()).flatten() {
            let rule = all.rules.entry(id.clone()).or_default();
            let mut settings: Vec<_> = settings.as_table().into_iter().flatten().collect();
            settings.sort_by_key(|(key, _)| key.starts_with("extend-"));
            for (key, value) in settings {
                rule.apply(key, value);
            }
        }
        all
    }
}

impl Rule {
    fn apply(&mut self, key: &str, value: &Value) {
        let Some(extended) = key.strip_prefix("extend-") else {
            self.keys.remove(&format!("extend-{key}"));
            self.keys.insert(key.to_owned(), value.clone());
            return;
        };
        let key = if self.is_own { extended } else { key };
        let joined = match (self.keys.get(key), value) {
            (Some(Value::Table(old)), Value::Table(more)) => {
                Value::Table(old.clone().into_iter().chain(more.clone()).collect())
            }
            (None, _) => value.clone(),
            (old, _) => Value::Array(entries(old).into_iter().chain(entries(Some(value))).cloned().collect()),
        };
        self.keys.insert(key.to_owned(), joined);
    }
}

fn demands_as_much(new: &Rule, old: &Rule, tree: &Tree) -> bool {
    changed_keys(old, new, tree).iter().all(|(_, way)| *way == Move::NotLooser)
}

fn changed_keys<'a>(was: &'a Rule, now: &'a Rule, tree: &Tree) -> Vec<(&'a str, Move)> {
    let mut changed = Vec::new();
    for key in was.keys.keys().chain(now.keys.keys()).collect::<BTreeSet<_>>() {
        let (old, new) = (was.keys.get(key), now.keys.get(key));
        if entries(old) == entries(new) && old.is_some() == new.is_some() || WORDING.contains(&key.as_str()) {
            continue;
        }
        let name = key.strip_prefix("extend-").unwrap_or(key);
        // Where a built-in rule has no setting, it has the value of its pack.
        let are_both_known = was.is_own || name != key || old.is_some() && new.is_some();
        let way = match strictest(name) {
            Some(strictest) if new == Some(&strictest) => Move::NotLooser,
            _ if !are_both_known => Move::Unknown,
            Some(_) => Move::looser_if(is_strictest(name, old) && !is_strictest(name, new)),
            None => direction(name, old, new, tree),
        };
        changed.push((key.as_str(), way));
    }
    changed
}

/// For a key with two values, the stricter one.
fn strictest(key: &str) -> Option<Value> {
    match key {
        "level" => Some("error".into()),
        "default" | "pinned" => Some(true.into()),
        "skip-fences" => Some(false.into()),
        _ => None,
    }
}

fn is_strictest(key: &str, value: Option<&Value>) -> bool {
    // Of those keys, only `pinned` is loose when it is left out.
    value.map_or(key != "pinned", |value| Some(value) == strictest(key).as_ref())
}

fn direction(key: &str, old: Option<&Value>, new: Option<&Value>, tree: &Tree) -> Move {
    let (was, now) = (entries(old), entries(new));
    let has_lost = was.iter().any(|entry| !now.contains(entry));
    let has_gained = now.iter().any(|entry| !was.contains(entry));
    match key {
        "in" if has_lost && has_gained => Move::looser_if(!covers(&now, &was, tree)),
        "in" => Move::looser_if(has_lost),
        // A file is checked if it matches one entry, or if there is none.
        "needs" => Move::looser_if(!now.is_empty() && (was.is_empty() || has_lost)),
        _ if LIMITS.contains(&key) => limit_direction(old, new),
        // An entry in the place of another may match more, or less.
        _ if has_lost && has_gained => Move::Unknown,
        _ if DEMANDS.contains(&key) => Move::looser_if(has_lost),
        _ if EXCUSES.contains(&key) => Move::looser_if(has_gained),
        _ if !has_lost && !has_gained => Move::NotLooser,
        _ => Move::Unknown,
    }
}

fn limit_direction(old: Option<&Value>, new: Option<&Value>) -> Move {
    match (old, new) {
        (Some(Value::Integer(old)), Some(Value::Integer(new))) => Move::looser_if(new > old),
        (Some(Value::Integer(_)), None) => Move::Looser,
        (None, Some(Value::Integer(_))) | (Some(Value::Table(_)), None) => Move::NotLooser,
        // Each cap lets one file be larger than `max`.
        (_, Some(Value::Table(caps))) => {
            let earlier = |path: &str| old?.get(path)?.as_integer();
            Move::looser_if(caps.iter().any(|(path, cap)| cap.as_integer() > earlier(path)))
        }
        _ => Move::Unknown,
    }
}

impl Move {
    fn looser_if(is_looser: bool) -> Self {
        if is_looser { Self::Looser } else { Self::NotLooser }
    }
}

/// Whether the `new` entries of `in` name each file that the `old` ones do.
fn covers(new: &[&Value], old: &[&Value], tree: &Tree) -> bool {
    // Only the linter knows the files of a group such as `claude:agents`.
    let has_lost_group =
        old.iter().any(|entry| !new.contains(entry) && entry.as_str().is_some_and(|text| text.contains(':')));
    !has_lost_group && files(old, tree).is_subset(&files(new, tree))
}

fn files(globs: &[&Value], tree: &Tree) -> BTreeSet<String> {
    globs.iter().filter_map(|glob| glob.as_str()).flat_map(|glob| tree.glob(glob).files).collect()
}

/// A list of one entry may be written as that entry.
fn entries(value: Option<&Value>) -> Vec<&Value> {
    match value {
        Some(Value::Array(entries)) => entries.iter().collect(),
        single => single.into_iter().collect(),
    }
}

fn describe(key: &str, way: Move, was: &Rule, now: &Rule) -> (String, bool) {
    let [old, new] = [was, now].map(|rule| rule.keys.get(key).map_or("not set".to_owned(), spelt));
    let remark = match way {
        Move::NotLooser => "",
        Move::Looser => ", which checks less",
        Move::Unknown => ", and the tool cannot tell whether that checks less",
    };
    (format!("`{key}` went from {old} to {new}{remark}"), way != Move::NotLooser)
}

fn spelt(value: &Value) -> String {
    clip(&value.to_string(), 200)
}
