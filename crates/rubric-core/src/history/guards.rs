//! The top-level keys of the config that switch checks off.

use super::{Difference, Revision};
use crate::config::{Config, Pack};
use crate::finding::Level;
use crate::rules::CORE_RULES;

pub(super) fn of_configs(before: Revision<'_>, after: Revision<'_>) -> Vec<Difference> {
    let (old, new) = (before.config, after.config);
    let weakenings = [
        ("extends", dropped_packs(old, new)),
        ("levels", lowered_levels(old, new)),
        ("follow", unfollowed(old, after)),
        ("exclude", new_exclusions(old, new)),
    ];
    let mut differences = Vec::new();
    for (key, descriptions) in weakenings {
        for description in descriptions {
            differences.push(Difference::new(key, description, after.config_location()).lowering_if(true));
        }
    }
    differences
}

fn dropped_packs(old: &Config, new: &Config) -> Vec<String> {
    let kept = new.pack_names();
    let mut names = old.pack_names();
    names.retain(|name| !kept.contains(name) && new.built_in_packs().iter().all(|pack| pack.name() != *name));
    // No run could use a pack with an unknown name.
    names.retain(|name| Pack::named(name).is_ok());
    names.into_iter().map(|name| format!("the pack `{name}` was dropped")).collect()
}

/// The levels of pins are judged with the pins.
fn lowered_levels(old: &Config, new: &Config) -> Vec<String> {
    let is_pin = |id: &str| old.pins().iter().chain(new.pins()).any(|pin| pin.id() == id);
    let mut lowered = Vec::new();
    for id in new.levelled_ids().filter(|id| !is_pin(id)) {
        let now = new.level(id, Level::Error);
        if now < old.level(id, Level::Error) {
            lowered.push(format!("`{id}` is now {}", now.map_or("off", |_| "only a warning")));
        }
    }
    for id in old.levelled_ids().filter(|id| !is_pin(id) && new.levelled_ids().all(|kept| kept != *id)) {
        let is_error_by_default = CORE_RULES.iter().any(|(known, _)| *known == id);
        if old.level(id, Level::Warning) == Some(Level::Error) && !is_error_by_default {
            lowered.push(format!("`{id}` is no longer set to an error, and its own level may be a warning"));
        }
    }
    lowered
}

/// A glob may be rewritten, as long as each file that it names is still followed.
fn unfollowed(old: &Config, after: Revision<'_>) -> Vec<String> {
    let mut lost = Vec::new();
    for glob in old.follow().globs() {
        let mut files = after.tree.glob(glob).files;
        files.retain(|path| !after.config.follow().matches(path));
        if !files.is_empty() {
            lost.push(format!("no longer follows {}", crate::wording::listed(&files)));
        }
    }
    lost
}

fn new_exclusions(old: &Config, new: &Config) -> Vec<String> {
    let added = new.excluded_globs().filter(|glob| old.excluded_globs().all(|known| known != *glob));
    added.map(|glob| format!("`{glob}` is now hidden from the rules")).collect()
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
