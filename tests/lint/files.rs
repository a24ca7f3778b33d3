//! `--files X` gives the findings of the full run that are in or about X, also when X is gone.

use std::fs;
use std::path::Path;

use crate::support::{CONFIG, Repo, WORKFLOW};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

const ENTRIES: &str = r#"
version = 1
extends = ["agents"]
settings.references.default = true
settings.script-refs.default = true
settings.section-reference-pointers.default = true

[[pin]]
id = "seeds"
why = "One seed is noise."
in = ["docs/style.md", "CLAUDE.md"]
tokens = ["three seeds"]

[[rule]]
id = "no-sudo"
why = "Jobs run unprivileged."
in = "scripts/*.sh"
forbid = "sudo "

[[rule]]
id = "topics"
why = "A topic needs a heading."
in = ["CLAUDE.md", ".claude/agents/*.md"]
reference = 'topic:(\w+)'
to = { heading = "docs/style.md" }
per = "file"

[[rule]]
id = "short"
why = "It is read in every session."
in = "docs/*.md"
max = 40
"#;

/// Each path with the texts that it may have. Every path but the workflow may also be gone.
const FILES: &[(&str, &[&str])] = &[
    (WORKFLOW, &["version: 1\nstatuses: [running]\n", "version: 1\nstatuses: [done]\n"]),
    (
        "CLAUDE.md",
        &[
            "Use three seeds. See @docs/style.md and topic:Names, topic:Tests.\n",
            "Read `docs/plan.md` § Budget, then `scripts/check.sh`.\n\nSee workflow.yaml § statuses.running.\n",
            "<!-- workflow-lint: allow no-sudo: it was needed once -->\nRead @docs/plan.md now.\n",
        ],
    ),
    (
        "docs/style.md",
        &["# Names\n\nUse three seeds.\n", "# Tests\n\nKeep each test short, and read @plan.md first.\n"],
    ),
    ("docs/plan.md", &["# Budget\n\n# Steps\n", "# Steps\n\n# Risks\n\nA plan has many more words than it needs.\n"]),
    ("scripts/check.sh", &["true\n", "sudo true\n", "true # workflow-lint: allow no-sudo: not needed now\n"]),
    ("scripts/train.py", &["pass\n"]),
    (".gitignore", &["*.log\n"]),
    (
        ".claude/settings.json",
        &[r#"{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"bash scripts/check.sh"}]}]}}"#],
    ),
    (
        ".claude/agents/a.md",
        &[
            "---\nname: a\ndescription: A.\nskills: [deploy]\n---\nRun scripts/train.py. See topic:Names.\n",
            "---\nname: b\ndescription: A.\n---\nRead `docs/style.md` § Names, and a-section-reference.md § Limits.\n",
        ],
    ),
    (
        ".claude/agents/b.md",
        &["---\nname: b\ndescription: B.\n---\nRead `docs/plan.md`.\n", "---\nname: b\n---\n```\n"],
    ),
    (".claude/rules/a-section-reference.md", &["## Limits\n\nText.\n"]),
    (
        ".claude/skills/deploy/SKILL.md",
        &["---\ndescription: D.\n---\n", "---\ndescription: D.\ndisable-model-invocation: true\n---\n"],
    ),
];

/// For each of [`FILES`], the index of its text, or `None` if it is gone.
type State = Vec<Option<usize>>;

fn states() -> impl Strategy<Value = State> {
    let mut files = Vec::new();
    for (path, texts) in FILES {
        let text = 0..texts.len();
        files.push(match *path {
            WORKFLOW => text.prop_map(Some).boxed(),
            _ => prop::option::weighted(0.75, text).boxed(),
        });
    }
    files
}

fn write(repo: &Repo, state: &State) {
    for ((path, texts), text) in FILES.iter().zip(state) {
        match text {
            Some(index) => repo.write(path, texts[*index]),
            None => drop(fs::remove_file(repo.path(path))),
        }
    }
}

fn findings(repo: &Repo, arguments: &[&str]) -> Vec<Value> {
    let output = repo.run(&[arguments, &["--format", "json"]].concat());
    let report: Value = serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{output}"));
    let findings = report["findings"].as_array().unwrap().clone();
    assert!(findings.iter().all(|finding| finding["rule"] != "workflow-schema"), "{output}");
    findings
}

/// A finding about a folder is also about each file that is gone from it.
fn is_about(finding: &Value, path: &str, repo: &Repo) -> bool {
    let own_path = finding["path"].as_str().unwrap();
    if !repo.path(path).exists() && Path::new(path).starts_with(own_path) {
        return true;
    }
    own_path == path || finding["related"].as_array().into_iter().flatten().any(|other| other["path"] == path)
}

fn warns_of_unknown_path(finding: &Value) -> bool {
    finding["message"].as_str().unwrap().starts_with("`--files` names this path")
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(7), failure_persistence: None, max_shrink_iters: 20, ..Config::default() })]

    #[test]
    fn it_gives_the_findings_of_the_full_run(recorded in prop::option::of(states()), state in states()) {
        let repo = Repo::new(&[(CONFIG, ENTRIES)]);
        if let Some(recorded) = recorded {
            write(&repo, &recorded);
            repo.run(&["--update-baseline"]);
        }
        write(&repo, &state);
        let all = findings(&repo, &[]);
        for (path, _) in FILES {
            let expected: Vec<&Value> = all.iter().filter(|finding| is_about(finding, path, &repo)).collect();
            let focused = findings(&repo, &["--files", path]);
            let (unknown, found): (Vec<&Value>, Vec<&Value>) = focused.iter().partition(|it| warns_of_unknown_path(it));
            prop_assert_eq!(&found, &expected, "--files {}", path);
            prop_assert_eq!(unknown.len(), usize::from(found.is_empty() && !repo.path(path).exists()));
        }
    }
}

/// The property cannot see this: it holds also if no finding says which file it misses.
#[test]
fn each_rule_that_misses_a_file_is_about_that_file() {
    let files = [
        ("CLAUDE.md", "See @docs/style.md and `docs/plan.md`.\n"),
        ("docs/other.md", ""),
        (".claude/agents/a.md", "---\nname: a\ndescription: A.\nskills: [deploy]\n---\n"),
        (".claude/settings.json", r#"{"hooks":{"Stop":[{"hooks":[{"command":"bash scripts/check.sh"}]}]}}"#),
    ];
    let repo = Repo::new(&files);
    for (gone, expected) in [
        ("docs/style.md", "missing-import CLAUDE.md:1"),
        ("docs/plan.md", "missing-path CLAUDE.md:1"),
        ("scripts/check.sh", "missing-hook-script .claude/settings.json:1"),
        ("scripts", "missing-hook-script .claude/settings.json:1"),
        (".claude/skills/deploy/SKILL.md", "missing-skill .claude/agents/a.md:4"),
        (".claude/commands/deploy.md", "missing-skill .claude/agents/a.md:4"),
    ] {
        let found = repo.findings(&["--files", gone]);
        assert!(found.len() == 1 && found[0].ends_with(expected), "{gone}: {found:?}");
    }
}

#[test]
fn a_pin_or_twin_misses_the_last_file_of_its_glob_and_a_whole_folder() {
    let config = "[[pin]]\nid = 'p'\nwhy = 'It matters.'\nin = ['docs/*.md', 'rules/a.md']\ntokens = ['text']\n\
                  [[twins]]\nname = 'm'\nmode = 'mirror'\nprimary = 'a.md'\ntwin = 'codex/a.md'\n";
    let repo = Repo::with_config(config, &[("a.md", "Some text.\n")]);
    let in_config = format!("error place-not-found {CONFIG}:6");
    for gone in ["docs/a.md", "docs"] {
        assert_eq!(repo.findings(&["--files", gone]), [in_config.as_str()]);
    }
    assert!(repo.findings(&["--files", "rules"]).contains(&"error place-not-found rules/a.md:1".to_owned()));
    for gone in ["codex/a.md", "codex"] {
        assert_eq!(repo.findings(&["--files", gone]), ["error place-not-found codex/a.md:1"]);
    }
    assert_eq!(repo.findings(&["--files", "other.md"]), ["warning check-skipped other.md:1"]);
}
