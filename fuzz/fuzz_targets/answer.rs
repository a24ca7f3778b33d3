//! What a reader prints.

#![no_main]

libfuzzer_sys::fuzz_target!(|printed: &str| rubric_sync::fuzz::answer(printed));
