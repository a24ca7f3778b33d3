//! The frontmatter reader, on the text as it is and between two `---` lines.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    workflow_lint::fuzz::frontmatter(text);
    workflow_lint::fuzz::frontmatter(&format!("---\n{text}\n---\n"));
});
