//! `rubric-sync` from end to end.

#![cfg(test)]

mod changes;
mod composer;
mod faults;
mod fixtures;
mod formats;
mod init;
#[path = "../lint_support/mod.rs"]
mod lint_support;
mod mirror;
mod paraphrase;
mod properties;
mod show;
mod stability;
mod support;
