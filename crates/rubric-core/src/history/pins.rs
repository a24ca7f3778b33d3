//! Whether the later pins still demand all that the earlier ones did. Pins may be renamed, split and narrowed freely.

use super::{Difference, Revision};
use crate::config::{Pin, Within};
use crate::finding::Level;
use crate::pins::Targets;
use crate::place::{Passage, Place, Token};

/// A pin of the later revision that is switched on.
struct Heir<'a> {
    pin: &'a Pin,
    level: Level,
    passages: Vec<Passage>,
}

/// One thing that a pin asserts in each of its places.
#[derive(Clone, Copy)]
enum Demand<'a> {
    Holds(&'a Token),
    Never(&'a Token),
    Same(&'a str),
}

pub(super) fn compare(before: Revision<'_>, after: Revision<'_>) -> Vec<Difference> {
    let [then, now] = [before, after].map(|revision| Targets::new(revision.config, revision.tree, None));
    let heir = |pin| {
        let level = after.config.level(Pin::id(pin), pin.level())?;
        Some(Heir { pin, level, passages: now.of_pin(pin).0.into_iter().map(|target| target.passage).collect() })
    };
    let heirs: Vec<_> = after.config.pins().iter().filter_map(heir).collect();
    let mut differences = Vec::new();
    for pin in before.config.pins() {
        let Some(level) = before.config.level(pin.id(), pin.level()) else { continue };
        let namesake = after.config.pins().iter().find(|other| other.full_id() == pin.full_id());
        if namesake.is_some_and(|namesake| {
            after.config.level(pin.id(), namesake.level()) >= Some(level) && summary(namesake) == summary(pin)
        }) {
            continue;
        }
        let lost = lost_demands(pin, level, &heirs, [&then, &now]);
        let description = match namesake.map(|namesake| (namesake, after.config.level(namesake.id(), namesake.level())))
        {
            None if lost.is_empty() => "the pin gave way to others that demand as much".to_owned(),
            None => format!("the pin was removed; it demanded {}", lost.join(", and ")),

            Some((namesake, _)) if lost.is_empty() => format!("the pin now {}", summary(namesake)),
            Some((_, None)) => "the pin was switched off".to_owned(),
            Some((_, Some(lower))) if lower < level => "the pin is now only a warning".to_owned(),
            Some((namesake, _)) => {
                format!("the pin was weakened: it demanded {}, and now {}", lost.join(", and "), summary(namesake))
            }
        };
        let location = namesake.map_or_else(|| after.config_location(), |namesake| namesake.location().clone());
        differences.push(Difference::new(pin.full_id(), description, location).lowering_if(!lost.is_empty()));
    }
    let is_new = |heir: &&Heir<'_>| before.config.pins().iter().all(|pin| pin.full_id() != heir.pin.full_id());
    let added = heirs.iter().filter(is_new).map(|Heir { pin, .. }| {
        Difference::new(pin.full_id(), format!("a new pin, which {}", summary(pin)), pin.location().clone())
    });
    differences.into_iter().chain(added).collect()
}

fn summary(pin: &Pin) -> String {
    format!("{} in {}", pin.assertions().join(", "), places(pin.places()))
}

fn places<'a>(places: impl Iterator<Item = &'a Place>) -> String {
    places.map(|place| format!("`{place}`")).collect::<Vec<_>>().join(", ")
}

/// Each demand of an earlier pin that no heir makes, with the places where none does.
fn lost_demands(pin: &Pin, level: Level, heirs: &[Heir<'_>], targets: [&Targets<'_>; 2]) -> Vec<String> {
    let holds = pin.tokens.iter().map(Demand::Holds);
    let demands = holds
        .chain(pin.never.iter().map(Demand::Never))
        .chain(pin.same.iter().map(|regex| Demand::Same(regex.as_str())));
    let lost = demands.filter_map(|demand| {
        let able: Vec<_> =
            heirs.iter().filter(|heir| heir.level >= level && demand.is_made_by(heir.pin, pin)).collect();
        let left: Vec<_> = pin.places().filter(|place| !is_covered(place, pin, demand, &able, targets)).collect();
        (!left.is_empty()).then(|| format!("{} in {}", demand.describe(pin), places(left.into_iter())))
    });
    lost.collect()
}

fn is_covered(
    place: &Place,
    pin: &Pin,
    demand: Demand<'_>,
    heirs: &[&Heir<'_>],
    [then, now]: [&Targets<'_>; 2],
) -> bool {
    if heirs.iter().any(|heir| heir.pin.places().any(|own| own == place)) {
        return true;
    }
    let theirs = || heirs.iter().flat_map(|heir| &heir.passages);
    if let Ok(targets) = now.of_place(place, None).into_iter().collect::<Result<Vec<_>, _>>() {
        // A token is demanded more firmly in a narrower place, and forbidden more firmly in a wider one.
        return targets.iter().map(|target| &target.passage).all(|old| {
            theirs().any(|new| if matches!(demand, Demand::Never(_)) { new.contains(old) } else { old.contains(new) })
        });
    }
    // The place was retitled or its file renamed, so a new address must have taken over.
    let added = heirs.iter().flat_map(|heir| heir.pin.places()).filter(|new| pin.places().all(|old| old != *new));
    let added: Vec<_> = added.flat_map(|new| now.of_place(new, None)).flatten().map(|target| target.passage).collect();
    let is_whole = |passage: &Passage| passage.contains(&passage.whole_file());
    let takes_over = |new: &Passage, old: &Passage| {
        (new.path() == old.path() || now.tree.kind(old.path()).is_none()) && (is_whole(old) || !is_whole(new))
    };
    then.of_place(place, None).into_iter().flatten().all(|old| added.iter().any(|new| takes_over(new, &old.passage)))
}

impl Demand<'_> {
    /// Whether `heir` asserts at least what this demand of `pin` does.
    fn is_made_by(self, heir: &Pin, pin: &Pin) -> bool {
        let implies = |new: &[Token], old: &Token| new.iter().any(|new| new.implies(old));
        let is_as_near = pin.with.is_empty() || heir.within == pin.within || heir.within == Within::Sentence;
        match self {
            Self::Holds(token) => {
                implies(&heir.tokens, token)
                    && is_as_near
                    && pin.with.iter().all(|companion| implies(&heir.with, companion))
                    && pin.count.contains(heir.count.start())
                    && pin.count.contains(heir.count.end())
            }
            Self::Never(token) => heir.never.iter().any(|new| token.implies(new)),
            Self::Same(regex) => heir.same.as_ref().is_some_and(|new| new.as_str() == regex),
        }
    }

    fn describe(self, pin: &Pin) -> String {
        match self {
            Self::Holds(token) => {
                let companions: String = pin.with.iter().map(|companion| format!(" with {companion}")).collect();
                let near = if pin.with.is_empty() { String::new() } else { format!(" in one {}", pin.within.name()) };
                let times = if pin.count == (1..=usize::MAX) { String::new() } else { format!(" {}", pin.times()) };
                format!("{token}{times}{companions}{near}")
            }
            Self::Never(token) => format!("no {token}"),
            Self::Same(regex) => format!("one value for `{regex}`"),
        }
    }
}
