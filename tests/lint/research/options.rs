//! What the later pack changes on the command line.

use insta::assert_snapshot;

use super::{NOTHING, august};
use crate::support::{CONFIG, Repo, WORKFLOW};

const SMOKE: [&str; 3] = ["--check-smoke-blind-spots", "--smoke-blind-spot-scripts", "run.py"];

#[test]
fn with_no_config_the_split_skill_chooses_the_later_pack() {
    let repo = Repo::new(&[(WORKFLOW, "version: 1\n")]);
    assert!(!repo.run(&[]).stderr.contains("[gotchas-size]"));
    repo.write(".claude/skills/issue/steps/a.md", "Run `git reset --hard`.\n");
    let said = repo.run(&[]).stderr;
    assert!(said.contains("[gotchas-size]") && said.contains("[no-repo-root-git-reset-hard]"), "{said}");
}

#[test]
fn the_older_pack_keeps_its_verdicts_beside_a_check_of_the_later_one() {
    let repo = august(&[(".claude/agents/a.md", "No frontmatter.\n"), ("scripts/a.sh", "git commit | cat\n")]);
    let flags = ["--check-agent-model-pins", "--check-piped-git-push", "--check-slurm-gpu-width"];
    assert_eq!(repo.findings(&flags).len(), 2);
    repo.edit(CONFIG, "-2026-08", "");
    assert_eq!(repo.findings(&flags), NOTHING);
}

#[test]
fn files_brings_in_the_issue_scripts_that_are_imported() {
    let repo = august(&[
        ("uv.lock", ""),
        ("pyproject.toml", ""),
        ("scripts/a.py", "import issue1_a, helper\nfrom issue2_folder import b\n"),
        ("scripts/issue1_a.py", "def f():\n    from issue3_b import c\n    import issue9_gone\n"),
        ("scripts/issue3_b.py", "import issue1_a\npush_to_hub(a)\n"),
        ("scripts/issue2_folder/b.py", "push_to_hub(a)\n"),
        ("scripts/helper.py", "push_to_hub(a)\n"),
    ]);
    let mut found = repo.findings(&["--files", "scripts/a.py"]);
    found.retain(|finding| finding.starts_with("error"));
    let expected =
        ["error unresolved-import scripts/issue1_a.py:3", "error live-hf-retry-routing scripts/issue3_b.py:2"];
    assert_eq!(found, expected);
    assert!(!repo.run(&[]).stderr.contains("unresolved-import"));
}

#[test]
fn files_still_knows_the_wrappers_of_other_files() {
    let repo = august(&[
        ("scripts/store.py", "def send(prefix):\n    upload_file(path_in_repo=prefix)\n"),
        ("scripts/issue1_a.py", "send('issue2_a')\n"),
    ]);
    let found = repo.findings(&["--check-upload-prefix-clobber", "--files", "scripts/issue1_a.py"]);
    assert_eq!(found, ["error upload-prefix-clobber scripts/issue1_a.py:1"]);
}

#[test]
fn files_passes_neither_a_broken_workflow_nor_a_large_agent_with_no_caps() {
    let repo = august(&[("scripts/a.py", ""), (".claude/agents/a.md", &"Word.\n".repeat(9000))]);
    let found = repo.findings(&["--check-agent-spec-size", "--files", ".claude/agents/a.md"]);
    assert_eq!(found, ["error agent-spec-size .claude/config/agent_spec_size_caps.txt:1"]);
    repo.write(WORKFLOW, "[");
    assert!(repo.run(&["--files", "scripts/a.py"]).stderr.starts_with("workflow_lint: schema FAIL"));
}

#[test]
fn what_cannot_be_used_is_refused() {
    let repo = august(&[]);
    let runs: [&[&str]; 7] = [
        &["--files", "../other.py"],
        &["--files", "", " "],
        &["--check-smoke-blind-spots"],
        &["--smoke-blind-spot-scripts", "run.py"],
        &["--smoke-blind-spot-plan", "plan.md"],
        &["--check-torch-before-dotenv"],
        &["--check-artifact-supersession"],
    ];
    let mut outputs = runs.map(|arguments| repo.run(arguments).to_string()).to_vec();
    repo.edit(CONFIG, "-2026-08", "");
    outputs.extend([["--files", "../other.py"], ["--files", ""]].map(|arguments| repo.run(&arguments).to_string()));
    assert_snapshot!(outputs.join("\n\n"));
}

/// The line and the name of each hit.
fn blind_spots(script: &str) -> Vec<String> {
    let output = august(&[("run.py", script)]).run(&SMOKE);
    assert_eq!(output.code, 0);
    let hits = output.stderr.lines().filter_map(|line| line.strip_prefix("WARN: run.py:"));
    hits.map(|hit| hit.split(':').take(2).collect()).collect()
}

#[test]
fn a_smoke_branch_that_skips_work_or_a_gate_is_a_blind_spot() {
    let (work, gate) = ("substituted-implementation", "downgraded-gate");
    let helpers = "\n@cache\ndef load():\n    import torch\ndef outer():\n    load()\n";
    for (script, expected) in [
        ("if not cfg.smoke:\n    import torch", vec![(1, work)]),
        ("if smoke:\n    a = Fake()\nelse:\n    a = lib.Real()", vec![]),
        ("if smoke:\n    pass\nelse:\n    raise Error()", vec![(1, gate)]),
        ("if a:\n    pass\nelif smoke:\n    pass\nelif Ready():\n    assert b", vec![(3, gate), (3, work)]),
        ("def f():\n    if smoke:\n        return\n    load()\n    assert a", vec![(2, gate), (2, work)]),
        ("def f():\n    if smoke:\n        if a:\n            return\n    load()", vec![]),
        ("if smoke:\n    outer()", vec![]),
        ("if is_smoke or f(smoke=1):\n    load()", vec![]),
        ("match a:\n    case 1:\n        if smoke:\n            load()", vec![]),
        ("a = 1 if smoke else load()", vec![(1, work)]),
    ] {
        let expected: Vec<String> = expected.iter().map(|(line, hit)| format!("{line} {hit}")).collect();
        assert_eq!(blind_spots(&format!("{script}{helpers}")), expected, "{script}");
    }
}

#[test]
fn the_plan_decides_what_is_said_of_blind_spots() {
    let repo = august(&[("run.py", "\nif smoke:\n    assert a\n")]);
    let places = || {
        let found = repo.findings(&[&SMOKE[..], &["--smoke-blind-spot-plan", "plan.md"]].concat());
        found.join(" ").replace("warning smoke-blind-spots ", "")
    };
    assert_eq!(places(), "plan.md:1 plan.md:1 run.py:2");
    for (plan, expected) in [
        ("Train.", "plan.md:1 run.py:2"),
        ("## Smoke Blind Spot Enumeration", ""),
        ("Smoke blind-spot enumeration: none — smoke executes every production gate", "plan.md:1 run.py:2"),
    ] {
        repo.write("plan.md", plan);
        assert_eq!(places(), expected);
    }
    repo.write("run.py", "train()\n");
    assert_eq!(places(), "");
    repo.write("run.py", "def (:\n");
    assert_eq!(places(), "run.py:1");
    std::fs::remove_file(repo.path("run.py")).unwrap();
    assert_eq!(places(), "run.py:1");
}
