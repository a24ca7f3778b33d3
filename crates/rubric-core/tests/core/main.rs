//! The library through its public API, on trees in memory.

#![cfg(test)]

mod bar;
mod containers;
mod disk;
mod fixes;
mod follow;
mod inlines;
mod layers;
mod markup;
mod pins;
mod places;
mod tools;
mod verdicts;
mod yaml;

use proptest::test_runner::{Config, RngSeed};
use rubric_core::{Finding, Passage, Place, Tree};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn resolve(tree: &Tree, address: &str) -> Result<Passage, Box<Finding>> {
    address.parse::<Place>().unwrap().resolve(tree).remove(0).map_err(Box::new)
}
