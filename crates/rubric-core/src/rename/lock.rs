//! Carries the lock over a rename: what was settled stays settled, and an open finding stays open.

use super::headings::Headings;
use crate::check::check;
use crate::config::Config;
use crate::lock::Lock;
use crate::outcome::Outcome;
use crate::tree::Tree;
use crate::twins::{Request, Section, State};

/// `before` is the outcome for the old tree. `config` and `tree` are the renamed ones.
pub(super) fn carried_over(lock: &Lock, headings: &Headings, before: &Outcome, config: &Config, tree: &Tree) -> Lock {
    let lock = retitled(lock, headings, tree);
    let mut request = Request::default().only_pins([]);
    let after = check(config, tree, Some(&lock), &request);
    for pair in &after.pairs {
        let Some(earlier) = before.pairs.iter().find(|earlier| earlier.name() == pair.name()) else { continue };
        for (index, section) in pair.sections().iter().enumerate() {
            if !matches!(section.state(), State::Drifted(_)) {
                continue;
            }
            // The rename alone changed its words, since it was in step before.
            match earlier_state(section, index, earlier.sections(), pair.sections().len()) {
                Some(State::Accepted(reason)) => request = request.accepting(&[section], reason),
                Some(State::InStep) => request = request.accepting_as_same(&[section]),
                _ => {}
            }
        }
    }
    check(config, tree, Some(&lock), &request).lock
}

/// `count` is how many sections the pair has now.
fn earlier_state<'a>(section: &Section, index: usize, earlier: &'a [Section], count: usize) -> Option<&'a State> {
    let namesake = earlier.iter().find(|other| other.address() == section.address());
    let in_its_place = if earlier.len() == count { earlier.get(index) } else { None };
    namesake.or(in_its_place).map(Section::state)
}

fn retitled(lock: &Lock, headings: &Headings, tree: &Tree) -> Lock {
    let mut lock = lock.clone();
    for records in &mut lock.pairs {
        let (primary, twin) = records.files();
        let (primary, twin) = (headings.in_file(&tree.real_path(primary)), headings.in_file(&tree.real_path(twin)));
        for heading in primary.into_iter().chain(twin).filter(|heading| !heading.is_ambiguous) {
            let mut titles: Vec<&mut String> = records.order.iter_mut().chain(&mut records.twin_order).collect();
            for record in &mut records.bars {
                titles.push(&mut record.title);
                titles.extend(&mut record.twin_title);
            }
            titles.extend(records.copies.iter_mut().map(|record| &mut record.title));
            for record in &mut records.own {
                titles.push(&mut record.title);
                titles.extend(&mut record.parent);
            }
            for title in titles.into_iter().filter(|title| **title == heading.live_title) {
                *title = crate::document::fold_plainly(&heading.new.text);
            }
        }
    }
    lock
}
