//! The shell reader.

#![no_main]

libfuzzer_sys::fuzz_target!(|script: &str| workflow_lint::fuzz::shell(script));
