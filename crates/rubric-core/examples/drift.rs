//! Records two twins in memory, lowers a severity in one, and prints the finding.
//!
//! Run it with `cargo run -p rubric-core --example drift`.

use std::process::ExitCode;

use rubric_core::{Config, Error, Format, Report, Request, Tree, check};

const CONFIG: &str = r#"
version = 1

[[twins]]
name = "review"
mode = "paraphrase"
primary = "claude.md"
twin = "codex.md"
"#;

fn main() -> Result<ExitCode, Error> {
    let config = Config::parse(CONFIG, "rubric.toml")?;
    let tree = Tree::from_files([
        ("claude.md", "## Secrets\n\nA key in the diff is Critical.\n"),
        ("codex.md", "## Secrets\n\nCritical: any key in the diff.\n"),
    ]);
    let lock = check(&config, &tree, None, &Request::default().starting(None)).lock;

    let softened = tree.with_file("codex.md", "## Secrets\n\nMinor: any key in the diff.\n");
    let findings = check(&config, &softened, Some(&lock), &Request::default()).findings;
    Ok(Report::new("drift", findings).print(Format::Pretty, &softened))
}
