//! The linter's folders import in one direction, and the engine knows no pack and has no effect.

use std::fs;

use crate::support::project;

/// Lowest first. `docs/architecture.md` explains each.
const LAYERS: [&str; 7] = ["syntax", "rule", "research", "rules", "config", "run", "cli"];
const ENGINE: [&str; 4] = ["syntax", "rule", "config", "run"];

/// Each line of code in the folder that holds one of the words.
fn mentions(folder: &str, words: &[String]) -> Vec<String> {
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(project("crates/workflow-lint/src").join(folder)) {
        let path = entry.unwrap().into_path();
        if path.is_dir() {
            continue;
        }
        for line in fs::read_to_string(&path).unwrap().lines() {
            if !line.trim_start().starts_with("//") && words.iter().any(|word| line.contains(word)) {
                found.push(format!("{}: {}", path.display(), line.trim()));
            }
        }
    }
    found
}

fn imports_of(folders: &[&str]) -> Vec<String> {
    folders.iter().map(|folder| format!("crate::{folder}::")).collect()
}

#[test]
fn a_folder_imports_only_from_those_below_it() {
    for (index, folder) in LAYERS.iter().enumerate() {
        assert_eq!(mentions(folder, &imports_of(&LAYERS[index + 1..])), [""; 0]);
    }
}

#[test]
fn the_engine_knows_no_pack() {
    let names =
        ["research", "RESEARCH", "workflow.yaml", "Workflow", "rules::agents", "rules::data"].map(str::to_owned);
    for folder in ENGINE {
        assert_eq!(mentions(folder, &names), [""; 0]);
    }
}

#[test]
fn the_engine_and_the_usual_rules_have_no_effects() {
    let effects = ["Workspace", "std::fs", "std::env", "Command::new", "Exec::", "println!"].map(str::to_owned);
    for folder in ENGINE.into_iter().chain(["rules"]) {
        assert_eq!(mentions(folder, &effects), [""; 0]);
    }
}
