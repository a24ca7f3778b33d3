//! `rubric-sync` from end to end.

#![cfg(test)]

mod changes;
mod composer;
mod faults;
mod fixtures;
mod formats;
mod harness;
mod init;
mod labelled;
mod lowering;
mod mirror;
mod paraphrase;
mod properties;
mod reader;
mod rename;
mod review;
mod safety;
mod show;
mod stability;
#[path = "../support/mod.rs"]
mod support;
mod whole_files;
mod words;
