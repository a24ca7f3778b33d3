//! Keys of the config that switch checks off.

use super::{Difference, Revision};
use crate::config::{Config, Mode, Pack};
use crate::finding::Level;
use crate::place::Step;
use crate::twins::Pair;

/// Packs that were dropped, and levels that were lowered. Those of pins are judged with the pins.
pub(super) fn of_configs(before: Revision<'_>, after: Revision<'_>) -> Vec<Difference> {
    let (old, new) = (before.config, after.config);
    let mut differences = Vec::new();
    let kept = new.pack_names();
    for name in old.pack_names() {
        if kept.contains(&name) || new.built_in_packs().iter().any(|pack| pack.name() == name) {
            continue;
        }
        // Only a pack with pins holds up the bar. No run could use a pack with an unknown name.
        let has_pins = Pack::named(name).is_ok_and(Pack::has_pins);
        let difference = Difference::new("extends", format!("the pack `{name}` was dropped"), after.config_location());
        differences.push(difference.lowering_if(has_pins));
    }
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

/// Leaves out the pins that came or went with a whole built-in pack, and moves the other differences in built-in pins
/// to the config, since a built-in pack is no file.
pub(super) fn of_pins(mut differences: Vec<Difference>, before: Revision<'_>, after: Revision<'_>) -> Vec<Difference> {
    differences.retain(|difference| {
        !is_pin_of_unshared_pack(&difference.subject, before.config, after.config)
            && !is_pin_of_unshared_pack(&difference.subject, after.config, before.config)
    });
    for difference in &mut differences {
        if after.config.built_in_packs().iter().any(|pack| pack.name() == difference.location.path) {
            difference.location = after.config_location();
        }
    }
    differences
}

/// Whether `config` has the pin from a built-in pack, and `other` has neither that pack nor the pin.
fn is_pin_of_unshared_pack(full_id: &str, config: &Config, other: &Config) -> bool {
    let Some(pin) = config.pins().iter().find(|pin| pin.full_id() == full_id) else { return false };
    let Some(pack) = config.built_in_packs().iter().find(|pack| pack.name() == pin.location().path) else {
        return false;
    };
    !other.built_in_packs().contains(pack) && other.pins().iter().all(|pin| pin.full_id() != full_id)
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
