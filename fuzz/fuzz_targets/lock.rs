//! Any text is a lock or an error, and a lock that is printed reads back to the same text.

#![no_main]

use rubric_core::Lock;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(merged) = Lock::parse_merged(text) {
        std::hint::black_box(merged.to_string());
    }
    if let Ok(lock) = Lock::parse(text) {
        let printed = lock.to_string();
        assert_eq!(Lock::parse(&printed).unwrap().to_string(), printed);
    }
});
