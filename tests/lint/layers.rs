//! The linter's folders import in one direction, and only `cli` touches the disk or starts a program.

use std::fs;

use crate::support::project;

/// Lowest first. `docs/architecture.md` explains each.
const LAYERS: [&str; 6] = ["syntax", "rule", "rules", "config", "run", "cli"];
const PACK_FOLDERS: [&str; 4] = ["rules/workflow", "rules/data", "rules/agents", "rules/research"];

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
    folders.iter().map(|folder| format!("crate::{}::", folder.replace('/', "::"))).collect()
}

#[test]
fn a_folder_imports_only_from_those_below_it() {
    for order in [&LAYERS[..], &PACK_FOLDERS] {
        for (index, folder) in order.iter().enumerate() {
            assert_eq!(mentions(folder, &imports_of(&order[index + 1..])), [""; 0]);
        }
    }
}

#[test]
fn the_engine_knows_no_pack() {
    for folder in ["config", "run"] {
        assert_eq!(mentions(folder, &imports_of(&PACK_FOLDERS)), [""; 0]);
    }
}

#[test]
fn only_the_command_line_has_effects() {
    let effects = ["Workspace", "std::fs", "std::env", "Command::new", "println!"].map(str::to_owned);
    for folder in LAYERS.iter().filter(|folder| **folder != "cli") {
        assert_eq!(mentions(folder, &effects), [""; 0]);
    }
}
