//! Entry points for fuzzing. Each runs one reader on any text, and must not panic.

use rubric_core::Tree;
use rubric_core::markup::Frontmatter;

use crate::config::Catalog;
use crate::rule::Context;
use crate::run::engine::{self, Job};
use crate::run::waive;
use crate::syntax::shell::{Reader, commands, heredoc_openers, without_comment};

/// The shell reader.
pub fn shell(script: &str) {
    let mut reader = Reader::new(script);
    while let Some(line) = reader.next() {
        assert!(script.get(line.span.clone()).is_some());
        commands(without_comment(&line.text));
        reader.heredoc_bodies(&heredoc_openers(&line.text));
        if line.text.ends_with('"') {
            reader.rest_of_quote('"', 10);
        }
    }
}

/// The reader of hook events.
pub fn hook_event(input: &str) {
    crate::cli::hook::read_and_answer(input);
}

/// The frontmatter reader.
pub fn frontmatter(text: &str) {
    let tree = Tree::from_files([("agent.md", text)]);
    if let Ok(file) = tree.file("agent.md") {
        Frontmatter::read(file.text());
    }
}

/// Every rule of a built-in pack, with waivers, on these paths and texts. It starts no program.
pub fn pack(name: &str, files: &[(&str, &str)]) {
    let Ok(catalog) = Catalog::built_in() else { unreachable!("the built-in packs are valid") };
    let entries = catalog.rules.iter().filter(|rule| rule.pack == Some(name));
    let checks: Vec<_> = entries.filter_map(|entry| entry.build().ok()).collect();
    assert!(!checks.is_empty(), "there is no pack {name}");
    let tree = &Tree::from_files(files.iter().copied());
    let (files, invocation, loaded) = &Default::default();
    let context = Context { tree, config: &catalog.config, invocation, files, loaded };
    let jobs: Vec<_> = checks.iter().map(|check| Job { check, only: None }).collect();
    if let Ok((hits, coverage)) = engine::run(&jobs, &[], &context) {
        waive::apply(hits, coverage, &checks, &catalog, tree);
    }
}
