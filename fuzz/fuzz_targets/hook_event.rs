//! The reader of hook events.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| workflow_lint::fuzz::hook_event(input));
