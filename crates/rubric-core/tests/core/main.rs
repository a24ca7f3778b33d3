//! The library through its public API, on trees in memory.

#![cfg(test)]

mod containers;
mod disk;
mod fixes;
mod follow;
mod inlines;
mod insertions;
mod layers;
mod markup;
mod pins;
mod places;
mod terms;
mod tools;
mod upgrades;
mod verdicts;
mod yaml;

use proptest::test_runner::{Config, RngSeed};
use rubric_core::{Error, Finding, Outcome, Passage, Place, Tree};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn resolve(tree: &Tree, address: &str) -> Result<Passage, Box<Finding>> {
    address.parse::<Place>().unwrap().resolve(tree).remove(0).map_err(Box::new)
}

/// The new text of the first file that an outcome writes.
fn first_written(outcome: &Outcome, tree: &Tree) -> Result<String, Error> {
    let change = outcome.writes(tree).remove(0)?;
    Ok(tree.with_changes(std::slice::from_ref(&change)).file(change.path())?.saved().to_owned())
}
