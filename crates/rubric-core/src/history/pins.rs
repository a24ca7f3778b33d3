//! Whether the later pins still demand all that the earlier ones did. Pins may be renamed, split and narrowed freely.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use regex::Regex;

use super::{Difference, Revision};
use crate::config::{Config, Pin, Within};
use crate::finding::Level;
use crate::pins::{self, Targets};
use crate::place::{Passage, Place, Token};
use crate::twins::Matching;
use crate::wording::listed;

/// A pin of the later revision that is switched on.
struct Heir<'a> {
    pin: &'a Pin,
    level: Level,
    passages: OnceCell<Vec<Passage>>,
}

/// One thing that a pin asserts in each of its places.
#[derive(Clone, Copy)]
enum Demand<'a> {
    Holds(&'a Token),
    Never(&'a Token),
    Same(&'a str),
    /// The first token comes before the second.
    Order(&'a Token, &'a Token),
}

/// The pins of the later revision, with what finds the right one without trying each.
struct Heirs<'a> {
    all: Vec<Heir<'a>>,
    by_place: HashMap<&'a Place, Vec<usize>>,
    /// The highest level at which a pin has each [`summary`].
    level_by_summary: HashMap<String, Level>,
}

/// What finds the places of pins, in each revision.
#[derive(Clone, Copy)]
struct Revisions<'a> {
    then: &'a Targets<'a>,
    now: &'a Targets<'a>,
}

pub(super) fn compare(before: Revision<'_>, after: Revision<'_>) -> Vec<Difference> {
    let then = Targets::new(before.config, before.tree, None);
    let now = Targets::new(after.config, after.tree, None);
    let heirs = Heirs::new(after.config);
    let namesakes: HashMap<_, _> = after.config.pins().iter().rev().map(|pin| (pin.full_id(), pin)).collect();
    let mut differences = Vec::new();
    for pin in before.config.pins() {
        let Some(level) = before.config.level(pin.id(), pin.level()) else { continue };
        let namesake = namesakes.get(&pin.full_id()).copied();
        let new_level = namesake.and_then(|namesake| after.config.level(namesake.id(), namesake.level()));
        if namesake.is_some_and(|namesake| new_level >= Some(level) && summary(namesake) == summary(pin)) {
            continue;
        }
        let lost = heirs.lost_demands(pin, level, Revisions { then: &then, now: &now });
        let description = match (namesake, new_level) {
            (None, _) if lost.is_empty() => "the pin was replaced by others that demand as much".to_owned(),
            (None, _) => format!("the pin was removed; it demanded {}", lost.join(", and ")),
            (Some(namesake), _) if lost.is_empty() => format!("the pin now {}", summary(namesake)),
            (Some(_), None) => "the pin was switched off".to_owned(),
            (Some(_), Some(lower)) if lower < level => "the pin is now only a warning".to_owned(),
            (Some(namesake), _) => {
                format!("the pin was weakened: it demanded {}, and now {}", lost.join(", and "), summary(namesake))
            }
        };
        let location = namesake.map_or_else(|| after.config_location(), |namesake| namesake.location().clone());
        differences.push(Difference::new(pin.full_id(), description, location).lowering_if(!lost.is_empty()));
    }
    let old_ids: HashSet<_> = before.config.pins().iter().map(Pin::full_id).collect();
    for Heir { pin, .. } in heirs.all.iter().filter(|heir| !old_ids.contains(&heir.pin.full_id())) {
        let description = format!("a new pin, which {}", summary(pin));
        differences.push(Difference::new(pin.full_id(), description, pin.location().clone()));
    }
    differences
}

/// The value of each `same` pin that has moved. No pin objects when all of its places move together.
pub(super) fn changed_values(before: Revision<'_>, after: Revision<'_>) -> Vec<Difference> {
    let then = Targets::new(before.config, before.tree, None);
    let now = Targets::new(after.config, after.tree, None);
    let old: Vec<&Pin> = before.config.pins().iter().filter(|pin| pin.same.is_some()).collect();
    let new: Vec<&Pin> = after.config.pins().iter().filter(|pin| pin.same.is_some()).collect();
    let mut matching = Matching::new(new.len(), old.len());
    matching.by(|index| Some(new[index].full_id()), |index| Some(old[index].full_id()));
    matching.by(|index| Some(summary(new[index])), |index| Some(summary(old[index])));
    matching
        .by(|index| new[index].same.as_ref().map(Regex::as_str), |index| old[index].same.as_ref().map(Regex::as_str));
    let mut differences = Vec::new();
    for (pin, partner) in new.into_iter().zip(matching.partners) {
        let Some(earlier) = partner.map(|index| old[index]) else { continue };
        let (was, is) = (pins::same_values(earlier, &then), pins::same_values(pin, &now));
        if was != is {
            let description = format!("the pinned value went from {} to {}", values(&was), values(&is));
            differences.push(Difference::new(pin.full_id(), description, pin.location().clone()));
        }
    }
    differences
}

fn values(values: &BTreeSet<String>) -> String {
    let quoted: Vec<_> = values.iter().map(|value| format!("\"{value}\"")).collect();
    if quoted.is_empty() { "none".to_owned() } else { listed(&quoted) }
}

fn summary(pin: &Pin) -> String {
    format!("{} in {}", pin.assertions().join(", "), places(pin.places()))
}

fn places<'a>(places: impl Iterator<Item = &'a Place>) -> String {
    places.map(|place| format!("`{place}`")).collect::<Vec<_>>().join(", ")
}

impl<'a> Heirs<'a> {
    fn new(config: &'a Config) -> Self {
        let mut heirs = Self { all: Vec::new(), by_place: HashMap::new(), level_by_summary: HashMap::new() };
        for pin in config.pins() {
            let Some(level) = config.level(pin.id(), pin.level()) else { continue };
            for place in pin.places() {
                heirs.by_place.entry(place).or_default().push(heirs.all.len());
            }
            let highest = heirs.level_by_summary.entry(summary(pin)).or_insert(level);
            *highest = level.max(*highest);
            heirs.all.push(Heir { pin, level, passages: OnceCell::new() });
        }
        heirs
    }

    /// Each demand of an earlier pin that no heir makes, with the places where none does.
    fn lost_demands(&self, pin: &Pin, level: Level, revisions: Revisions<'_>) -> Vec<String> {
        let is_only_renamed = self.level_by_summary.get(&summary(pin)).is_some_and(|&new| new >= level);
        if is_only_renamed {
            return Vec::new();
        }
        let mut demands: Vec<_> = pin.tokens.iter().map(Demand::Holds).collect();
        demands.extend(pin.never.iter().map(Demand::Never));
        demands.extend(pin.same.iter().map(|regex| Demand::Same(regex.as_str())));
        if pin.ordered {
            demands
                .extend(pin.tokens.iter().zip(pin.tokens.iter().skip(1)).map(|(one, next)| Demand::Order(one, next)));
        }
        let mut lost = Vec::new();
        let is_made_exact = !pin.exact && pin.places().flat_map(|place| self.at(place)).any(|heir| heir.pin.exact);
        if is_made_exact && !has_live_tokens(pin, revisions.now) {
            lost.push("its tokens outside comments".to_owned());
        }
        for demand in demands {
            let mut left: Vec<_> = pin.places().collect();
            // Values are compared only within one pin. A count is compared with the real number, place by place.
            if matches!(demand, Demand::Same(_)) && pin.counts.is_none() {
                if !self.compares_all_places(demand, pin, level, revisions) {
                    lost.push(format!("{} in {}", demand.describe(pin), places(left.into_iter())));
                }
                continue;
            }
            left.retain(|place| !self.at(place).any(|heir| heir.makes(demand, pin, level)));
            if !left.is_empty() {
                let able: Vec<_> = self.all.iter().filter(|heir| heir.makes(demand, pin, level)).collect();
                left.retain(|place| !is_covered(place, pin, demand, &able, revisions));
            }
            if !left.is_empty() {
                lost.push(format!("{} in {}", demand.describe(pin), places(left.into_iter())));
            }
        }
        lost
    }

    /// Whether a single heir makes a demand in every place of the earlier pin.
    fn compares_all_places(&self, demand: Demand<'_>, pin: &Pin, level: Level, revisions: Revisions<'_>) -> bool {
        let at_first_place = pin.places().take(1).flat_map(|place| self.at(place));
        let mut able = at_first_place.chain(&self.all).filter(|heir| heir.makes(demand, pin, level));
        able.any(|heir| {
            let mut left = pin.places().filter(|place| heir.pin.places().all(|own| own != *place));
            left.all(|place| is_covered(place, pin, demand, &[heir], revisions))
        })
    }

    fn at(&self, place: &Place) -> impl Iterator<Item = &Heir<'a>> {
        self.by_place.get(place).into_iter().flatten().map(|&index| &self.all[index])
    }
}

impl Heir<'_> {
    fn makes(&self, demand: Demand<'_>, earlier: &Pin, level: Level) -> bool {
        self.level >= level && demand.is_made_by(self.pin, earlier)
    }

    fn passages(&self, now: &Targets<'_>) -> &[Passage] {
        self.passages.get_or_init(|| now.of_pin(self.pin).0.into_iter().map(|target| target.passage).collect())
    }
}

/// An exact pin is content with a token in a comment, which the earlier pin was not.
fn has_live_tokens(pin: &Pin, now: &Targets<'_>) -> bool {
    let (found, _) = now.of_pin(pin);
    found.iter().all(|target| !pins::has_only_dead_token(pin, target))
}

/// Whether heirs that name other places make the demand in this one.
fn is_covered(place: &Place, pin: &Pin, demand: Demand<'_>, heirs: &[&Heir<'_>], revisions: Revisions<'_>) -> bool {
    let Revisions { then, now } = revisions;
    let theirs = || heirs.iter().flat_map(|heir| heir.passages(now));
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
        if pin.exact && !heir.exact && !matches!(self, Self::Never(_)) {
            return false;
        }
        match self {
            Self::Holds(token) => {
                let is_as_near = pin.with.is_empty() || heir.within == pin.within || heir.within == Within::Sentence;
                position_in(heir, token, pin).is_some()
                    && is_as_near
                    && (heir.every || !pin.every)
                    && pin.with.iter().all(|companion| heir.with.iter().any(|new| new.implies(companion)))
                    && pin.count.contains(heir.count.start())
                    && pin.count.contains(heir.count.end())
            }
            // Each way of reading finds a text that the other misses: one in a comment, or one that is wrapped.
            Self::Never(token) => {
                heir.exact == pin.exact && heir.never.iter().any(|new| implies(token, new, pin.exact))
            }
            Self::Same(regex) => {
                let counts_the_same = counted(pin).is_none() || counted(heir) == counted(pin);
                counts_the_same && heir.same.as_ref().is_some_and(|new| new.as_str() == regex)
            }
            Self::Order(first, second) => match (position_in(heir, first, pin), position_in(heir, second, pin)) {
                (Some(first), Some(second)) => heir.ordered && first < second,
                _ => false,
            },
        }
    }

    fn describe(self, pin: &Pin) -> String {
        let demand = match self {
            Self::Holds(token) => {
                let companions: String = pin.with.iter().map(|companion| format!(" with {companion}")).collect();
                let near = if pin.with.is_empty() { String::new() } else { format!(" in one {}", pin.within.name()) };
                let times = if pin.count == (1..=usize::MAX) { String::new() } else { format!(" {}", pin.times()) };
                format!("{}{token}{times}{companions}{near}", if pin.every { "every " } else { "" })
            }
            Self::Never(token) => format!("no {token}"),
            Self::Same(regex) => match counted(pin) {
                Some(place) => format!("the count of `{place}` for `{regex}`"),
                None => format!("one value for `{regex}`"),
            },
            Self::Order(first, second) => format!("{first} before {second}"),
        };
        if pin.exact { format!("{demand}, byte for byte,") } else { demand }
    }
}

/// Which token of `heir` implies a token of the earlier pin.
fn position_in(heir: &Pin, token: &Token, earlier: &Pin) -> Option<usize> {
    heir.tokens.iter().position(|new| implies(new, token, earlier.exact))
}

/// Whether a text that holds one token must hold the other.
fn implies(token: &Token, other: &Token, is_exact: bool) -> bool {
    if !is_exact {
        return token.implies(other);
    }
    token.written.iter().all(|text| !other.find_exactly(text, &(0..text.len())).is_empty())
}

fn counted(pin: &Pin) -> Option<&Place> {
    pin.counts.as_ref().map(|(place, _)| place)
}
