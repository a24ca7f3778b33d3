//! Keys of the config that switch checks off.

use super::{Difference, Revision};
use crate::config::Mode;
use crate::finding::Level;
use crate::place::Step;
use crate::twins::Pair;

/// Packs that were dropped, and levels that were lowered. Those of the config's own pins are judged with the pins.
pub(super) fn of_configs(before: Revision<'_>, after: Revision<'_>) -> Vec<Difference> {
    let (old, new) = (before.config, after.config);
    let kept = |name: &String| new.extends().is_some_and(|packs| packs.iter().any(|(pack, _)| pack == name));
    // With no `extends` a linter falls back on its default pack, which has no pins.
    let is_default = |name: &str| name == "agents";
    let dropped = old.extends().into_iter().flatten().map(|(name, _)| name);
    let dropped = dropped.filter(|name| !(kept(name) || is_default(name) && new.extends().is_none()));
    let mut differences: Vec<_> = dropped
        .map(|name| {
            Difference::new("extends", format!("the pack `{name}` was dropped"), after.config_location())
                .lowering_if(!is_default(name))
        })
        .collect();
    for id in new.levelled_ids().filter(|id| old.pins().iter().all(|pin| pin.id() != *id)) {
        let now = new.level(id, Level::Error);
        let is_new_pin = new.pins().iter().any(|pin| pin.id() == id);
        if now < old.level(id, Level::Error) && !is_new_pin {
            let description = format!("`{id}` is now {}", now.map_or("off", |_| "only a warning"));
            differences.push(Difference::new("levels", description, after.config_location()).lowering_if(true));
        }
    }
    differences
}

/// What an entry checked of a pair, and no longer does.
pub(super) fn of_pairs(old: &Pair, new: &Pair) -> Vec<Difference> {
    let (was, now) = (&old.entry, &new.entry);
    let strength = |mode| [Mode::Composer, Mode::Paraphrase, Mode::Mirror].iter().position(|other| *other == mode);
    let spelt = |steps: &Vec<Step>| steps.iter().map(Step::to_string).collect::<Vec<_>>().join(" > ");
    let mut notes = Vec::new();
    let paths = <[_; 2]>::from(old.files.paths()).into_iter().zip(<[_; 2]>::from(new.files.paths()));
    notes.extend(
        paths.filter(|(old, new)| old != new).map(|(old, new)| (format!("`{new}` took the place of `{old}`"), false)),
    );
    if was.mode != now.mode {
        notes.push((
            format!("its mode went from {} to {}", was.mode, now.mode),
            strength(now.mode) < strength(was.mode),
        ));
    }
    if was.strict && !now.strict && now.mode != Mode::Mirror {
        notes.push(("`strict` was switched off".to_owned(), true));
    }
    if let Some(tags) = was.tags.as_ref().filter(|_| now.tags.is_none()) {
        notes.push((format!("the tags at `{}` are no longer compared", spelt(tags)), true));
    }
    if now.lists.len() < was.lists.len() {
        let dropped = was.lists.iter().filter(|list| !now.lists.contains(list));
        notes.extend(dropped.map(|list| (format!("the list at `{}` is no longer checked", spelt(list)), true)));
    }
    let respelt = now.replace.iter().filter(|(key, value)| was.replace.get(*key) != Some(value));
    notes.extend(respelt.map(|(key, value)| (format!("the twin now spells \"{key}\" as \"{value}\""), false)));
    let excepted = now.except.iter().filter(|added| was.except.iter().all(|known| known.key != added.key));
    let excepted = excepted.filter(|added| added.title_for(new.files.member()).is_some());
    notes.extend(excepted.map(|added| (format!("\"{}\" is now excepted: {}", added.key, added.value), false)));
    let difference = |(description, is_lowering)| {
        Difference::new(format!("@{}", new.name()), description, now.origin.clone()).lowering_if(is_lowering)
    };
    notes.into_iter().map(difference).collect()
}
