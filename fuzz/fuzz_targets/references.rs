//! The index of references, and a rename that uses it.

#![no_main]

use rubric_core::{Config, References, Tree, rename};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let tree = Tree::from_files([("CLAUDE.md", text), ("a.md", &format!("## Step 2: Keys\n\n{text}"))]);
    let Ok(references) = References::of("CLAUDE.md", &tree) else { return };
    let mut spans = Vec::new();
    for file in &references.files {
        spans.push(file.span.clone());
        spans.extend(file.citations.iter().map(|citation| citation.span()));
    }
    for mention in references.sections(&["Step", "ステップ"]) {
        mention.name(references.text());
        spans.push(mention.span);
    }
    spans.extend(references.names().into_iter().map(|mention| mention.span));
    spans.extend(references.anchors().into_iter().map(|(span, _)| span));
    assert!(spans.into_iter().all(|span| references.text().get(span).is_some()));

    let _ = rename(&Config::default(), &tree, None, &"a.md > Step 2".parse().unwrap(), "Step 3: Locks");
});
