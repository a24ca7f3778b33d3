//! The modules of the library import in one direction only.

use std::path::Path;

/// Lowest first. `docs/architecture.md` explains each.
const LAYERS: &[&str] = &[
    "limits",
    "diffs",
    "git",
    "offsets",
    "paths",
    "tools",
    "wording",
    "rules",
    "sides",
    "error",
    "fix",
    "finding",
    "toml_text",
    "file",
    "document",
    "tree",
    "fixer",
    "inventory",
    "place",
    "config",
    "words",
    "align",
    "references",
    "copy",
    "lock",
    "verdict",
    "pair",
    "request",
    "structure",
    "write",
    "compose",
    "pins",
    "outcome",
    "coverage",
    "check",
    "rename",
    "texts",
    "report",
    "workspace",
];

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| *layer == module)
}

#[test]
fn a_module_imports_only_from_those_below_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut faults = Vec::new();
    for entry in walkdir::WalkDir::new(&source).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(&source).unwrap();
        if !entry.file_type().is_file() || path == Path::new("lib.rs") {
            continue;
        }
        let module = path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        let own = layer_of(module).unwrap_or_else(|| panic!("add `{module}` to the layers"));
        let text = std::fs::read_to_string(entry.path()).unwrap();
        for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
            for rest in line.split("crate::").skip(1) {
                let imported = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
                // A name that is no module comes through the crate's root, which would hide a circle.
                if layer_of(imported).is_none_or(|layer| layer > own) {
                    faults.push(format!("{}: {}", path.display(), line.trim()));
                }
            }
        }
    }
    assert_eq!(faults, Vec::<String>::new());
}
