//! Carries the lock over a rename: what was settled stays settled, and an open finding stays open.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::check::check;
use crate::config::Config;
use crate::lock::Lock;
use crate::outcome::Outcome;
use crate::pair::{Pair, Section};
use crate::request::Request;
use crate::sides::Side;
use crate::tree::Tree;
use crate::verdict::Choice;

/// Where a half starts. A rename moves no line, so this is the same before and after it.
type Spot = (String, Side, String, usize);

/// `before` is the outcome for the old tree. `config` and `tree` are the renamed ones.
pub(super) fn carried_over(before: &Outcome, config: &Config, tree: &Tree) -> Lock {
    let plain = Request::default().only_pins([]);
    let lock = retitled(before, &check(config, tree, Some(&before.lock), &plain));
    let is_open = |section: &Section| section.verdict().is_open();
    let open: HashSet<_> = before.sections().filter(|(_, section)| is_open(section)).flat_map(spots).collect();
    let after = check(config, tree, Some(&lock), &plain);
    // The rename alone changed the words of a section that was settled.
    let changed = after
        .sections()
        .filter(|&(pair, section)| is_open(section) && spots((pair, section)).all(|it| !open.contains(&it)));
    let request = changed.fold(plain, |request, (_, section)| request.choosing(section, Choice::Record));
    check(config, tree, Some(&lock), &request).lock
}

/// The next lock of `before`, with the titles of `after`, so that each record is found again whatever its text.
fn retitled(before: &Outcome, after: &Outcome) -> Lock {
    let halves = after.sections().flat_map(|(pair, section)| spots((pair, section)).map(move |spot| (spot, section)));
    let halves: HashMap<Spot, &Section> = halves.collect();
    let mut labels = HashMap::new();
    for (pair, section) in before.sections() {
        let Some(record) = &section.standing.record else { continue };
        for spot in spots((pair, section)) {
            let halves = section.half(spot.1).zip(halves.get(&spot).and_then(|now| now.half(spot.1)));
            let retitled = halves.filter(|(old, now)| (&old.label, &old.parent) != (&now.label, &now.parent));
            labels.extend(retitled.map(|halves| ((Arc::as_ptr(record), spot.1), halves)));
        }
    }
    let mut lock = before.lock.clone();
    for record in lock.pairs.iter_mut().flat_map(|pair| &mut pair.records) {
        let old = Arc::as_ptr(record);
        for (side, (was, now)) in Side::BOTH.into_iter().filter_map(|side| Some((side, labels.get(&(old, side))?))) {
            let Some(base) = &mut Arc::make_mut(record).bases[side] else { continue };
            base.title.clone_from(&now.label);
            if base.parent == was.parent {
                base.parent.clone_from(&now.parent);
            }
        }
    }
    lock
}

fn spots<'a>((pair, section): (&'a Pair, &'a Section)) -> impl Iterator<Item = Spot> + 'a {
    let halves = Side::BOTH
        .into_iter()
        .filter_map(|side| Some((side, section.half(side).filter(|half| !half.is_inlined)?.passage.location())));
    halves.map(|(side, start)| (pair.name().to_owned(), side, start.path, start.line))
}
