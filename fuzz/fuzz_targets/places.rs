//! The first line is a place, and the rest a prompt. A place that is printed reads back the same.

#![no_main]

use rubric_core::{Place, Tree};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (steps, prompt) = input.split_once('\n').unwrap_or((input, ""));
    let tree = Tree::from_files([("a.md", prompt)]);
    for address in [steps.to_owned(), format!("a.md > {steps}")] {
        let Ok(place) = address.parse::<Place>() else { continue };
        assert_eq!(place.to_string().parse::<Place>().ok().as_ref(), Some(&place));
        for passage in place.resolve(&tree).into_iter().flatten() {
            std::hint::black_box((passage.location(), passage.source(), passage.live_text()));
        }
    }
});
