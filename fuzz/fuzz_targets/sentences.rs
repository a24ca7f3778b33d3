//! Any prompt has sentences and terms, and CRLF does not change them.

#![no_main]

use rubric_core::{Place, Terms, Tree};

fn sentences(prompt: &str) -> Option<String> {
    let place: Place = "a.md".parse().ok()?;
    Some(place.resolve(&Tree::from_files([("a.md", prompt)])).pop()?.ok()?.sentences())
}

libfuzzer_sys::fuzz_target!(|prompt: &str| {
    let clean = sentences(prompt);
    std::hint::black_box(clean.as_ref().map(|text| Terms::of(text, &[])));
    if !prompt.contains(['\r', '\0']) {
        assert_eq!(clean, sentences(&prompt.replace('\n', "\r\n")));
    }
});
