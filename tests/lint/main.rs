//! `workflow-lint` from end to end.

#![cfg(test)]

mod agents_pack;
mod cli;
mod files;
mod hook;
mod layers;
mod packs;
mod reference;
mod research;
mod rules;
mod server;
#[path = "../support/mod.rs"]
mod support;
