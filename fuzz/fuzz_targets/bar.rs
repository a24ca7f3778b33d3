//! Any prompt has a bar, and CRLF does not change it.

#![no_main]

use rubric_core::{Bar, Place, Tree};

fn bar(prompt: &str) -> Option<Bar> {
    let place: Place = "a.md".parse().ok()?;
    Some(Bar::of(&place.resolve(&Tree::from_files([("a.md", prompt)])).pop()?.ok()?))
}

libfuzzer_sys::fuzz_target!(|prompt: &str| {
    let clean = bar(prompt);
    if !prompt.contains(['\r', '\0']) {
        assert_eq!(clean, bar(&prompt.replace('\n', "\r\n")));
    }
});
