//! What the project ships beside the two commands: the docs, the GitHub action and the review script.

#![cfg(test)]

mod action;
mod docs;
mod reference;
mod review_round;
#[path = "../support/mod.rs"]
mod support;
