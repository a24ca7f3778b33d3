//! What the checks say about themselves is true: their examples, the rule reference and the schema.

use std::collections::BTreeSet;
use std::fs;

use crate::support::{Repo, assert_fresh, files_in, project};
use toml::{Table, Value};

const REFERENCE_TOP: &str = "\
# Rule reference

This page is generated; do not edit it. `workflow-lint explain ID` gives any check's level, settings and examples, and
`explain --all` those of all. `--check-ID` runs one check. To change a rule, set its keys under
[`[settings.ID]`](writing-rules.md#packs-levels-settings-and-bundles).
";

/// Each `[[pin]]` and `[[rule]]` of the built-in packs.
fn entries() -> Vec<Value> {
    let mut paths = files_in("crates/workflow-lint/packs/research-workflow");
    paths.extend(files_in("crates/workflow-lint/packs/research-workflow-2026-08"));
    paths.push(project("crates/workflow-lint/packs/agents.toml"));
    paths.push(project("crates/rubric-core/packs/research-workflow.toml"));
    let packs = paths.iter().map(|path| toml::from_str::<Table>(&fs::read_to_string(path).unwrap()).unwrap());
    let lists = packs.flat_map(|mut pack| [pack.remove("pin"), pack.remove("rule")]).flatten();
    lists.flat_map(|list| list.as_array().unwrap().clone()).collect()
}

fn example_repo(id: &str, example: &Value, side: &str) -> Repo {
    let settings = example.get("settings").map(|settings| format!("settings.{id} = {settings}\n")).unwrap_or_default();
    // A bundle may share its id with a rule.
    let repo = Repo::with_config(&format!("{settings}bundles.{id} = ['{id}']\n"), &[]);
    for key in ["files", side] {
        let files = example.get(key).and_then(Value::as_table).into_iter().flatten();
        files.for_each(|(path, text)| repo.write(path, text.as_str().unwrap()));
        if key == "files" && ["conflict-markers", "plan-version-immutability"].contains(&id) {
            repo.commit();
        }
    }
    repo
}

/// The findings that carry the id, and the errors that do not.
fn run_example(id: &str, example: &Value, side: &str) -> (Vec<String>, Vec<String>) {
    let repo = example_repo(id, example, side);
    let flag = format!("--check-{id}");
    let mut arguments = vec![flag.as_str()];
    if id == "smoke-blind-spots" {
        arguments.extend(["--smoke-blind-spot-scripts", "scripts/train.py"]);
    }
    let (own, mut others): (Vec<_>, Vec<_>) =
        repo.findings(&arguments).into_iter().partition(|line| line.contains(&format!(" {id} ")));
    others.retain(|line| line.starts_with("error"));
    (own, others)
}

#[test]
fn every_check_has_an_example_that_fails_and_one_that_passes() {
    let mut faults = Vec::new();
    let mut shown = BTreeSet::new();
    for entry in entries() {
        let Some(example) = entry.get("example") else { continue };
        let id = entry["id"].as_str().unwrap().split('/').next().unwrap();
        shown.insert(id.to_owned());
        let ((missed, beside_fail), (alarms, beside_pass)) =
            (run_example(id, example, "fail"), run_example(id, example, "pass"));
        faults.extend(missed.is_empty().then(|| format!("missed: {id}")));
        faults.extend([alarms, beside_fail, beside_pass].concat().iter().map(|line| format!("false alarm: {line}")));
    }
    assert_eq!(faults, [""; 0]);

    let listed: serde_json::Value =
        serde_json::from_str(&Repo::new(&[]).run(&["rules", "--format=json"]).stdout).unwrap();
    let listed = listed["checks"].as_array().unwrap();
    assert_eq!(shown, listed.iter().map(|check| check["id"].as_str().unwrap().to_owned()).collect());
    assert_eq!(listed.iter().filter(|check| check["pack"] == "research-workflow").count(), 52);
    assert_eq!(listed.iter().filter(|check| check["pack"] == "research-workflow-2026-08").count(), 39);
}

#[test]
fn the_fix_of_every_failing_example_gives_the_passing_one_and_settles() {
    let mut fixed = Vec::new();
    for entry in entries() {
        let Some(example) = entry.get("example") else { continue };
        let id = entry["id"].as_str().unwrap().split('/').next().unwrap();
        let (repo, check) = (example_repo(id, example, "fail"), format!("--check-{id}"));
        let output = repo.run(&[&check, "--fix"]);
        assert!(!output.stderr.contains("was not fixed"), "{id}: {output}");
        if !output.stderr.starts_with("fixed ") {
            assert!(!output.stderr.contains("--fix"), "{id} promises a fix: {output}");
            continue;
        }
        for (path, text) in example["pass"].as_table().unwrap() {
            assert_eq!(repo.read(path), text.as_str().unwrap(), "{id}");
        }
        assert_eq!(repo.run(&[&check, "--fix", "--deny-warnings"]).stderr, "workflow_lint: PASS\n", "{id}");
        fixed.push(id.to_owned());
    }
    assert_eq!(fixed, ["skill-dropped", "rule-never-matches", "ignored-key", "codex-unknown-key"]);
}

#[test]
fn no_fix_lets_an_agent_do_more() {
    let claude = |key: &str| (".claude/agents/a.md", format!("---\nname: a\ndescription: A.\n{key}\n---\n"));
    let codex =
        "name = 'a'\ndescription = 'A.'\ndeveloper_instructions = 'Read.'\nsandbox-mode = 'danger-full-access'\n";
    for (path, text) in [
        claude("permission_mode: bypassPermissions"),
        claude("initial_prompt: Delete the build folder"),
        (".codex/agents/a.toml", codex.to_owned()),
    ] {
        let repo = Repo::new(&[(path, &text)]);
        let found = repo.findings(&["--fix"]);
        assert!(matches!(&found[..], [only] if only.ends_with(&format!("key {path}:4"))), "{found:?}");
        assert_eq!(repo.read(path), text);
    }
}

/// What `explain --all` prints, with each pack but the default one cut to a table. Those serve few teams.
fn rule_reference() -> String {
    let repo = Repo::new(&[]);
    let whole = repo.run(&["explain", "--all"]).stdout;
    let listed: serde_json::Value = serde_json::from_str(&repo.run(&["rules", "--format=json"]).stdout).unwrap();
    let start_of = |heading: &str| whole.find(&format!("\n## {heading}\n")).unwrap();

    let mut page = REFERENCE_TOP.to_owned();
    page += &whole[start_of("The pack `agents`")..start_of("The pack `research-workflow`")];
    for checks in listed["checks"].as_array().unwrap().chunk_by(|a, b| a["pack"] == b["pack"]) {
        let pack = checks[0]["pack"].as_str().unwrap();
        if pack == "agents" {
            continue;
        }
        page += &format!("\n## The pack `{pack}`\n\n| Check | Why |\n|---|---|\n");
        for check in checks {
            let (id, why) = (check["id"].as_str().unwrap(), check["why"].as_str().unwrap());
            page += &format!("| `{id}` | {} |\n", why.replace('|', "\\|"));
        }
    }
    page + &whole[start_of("Other findings")..]
}

#[test]
fn the_rule_reference_is_fresh() {
    assert_fresh("docs/rules.md", &rule_reference());
}

#[test]
fn the_schema_is_fresh() {
    assert_fresh("docs/rubric.schema.json", &Repo::new(&[]).run(&["schema"]).stdout);
}

#[test]
fn the_settings_in_the_reference_can_be_pasted_into_a_config() {
    let page = Repo::new(&[]).run(&["explain", "--all"]).stdout;
    let blocks = page.split("```toml\n").filter(|block| block.starts_with("[settings."));
    let settings: String = blocks.map(|block| format!("{}\n", block.split("\n```").next().unwrap())).collect();
    assert!(settings.contains("[settings.agent-tools]"));
    let repo = Repo::with_config(&settings, &[]);
    assert_eq!(repo.run(&["explain", "agent-tools"]).stdout, Repo::new(&[]).run(&["explain", "agent-tools"]).stdout);
}

#[test]
fn the_configs_in_the_guides_are_valid() {
    for page in ["docs/writing-rules.md", "docs/migration.md"] {
        let text = fs::read_to_string(project(page)).unwrap().replace("\r\n", "\n");
        let blocks: Vec<_> = text.split("```toml\n").skip(1).map(|block| block.split("```").next().unwrap()).collect();
        assert!(!blocks.is_empty());
        for block in blocks {
            let version = if block.contains("version = ") { "" } else { "version = 1\n" };
            let repo = Repo::new(&[(crate::support::CONFIG, &format!("{version}{block}"))]);
            let output = repo.run(&["rules"]);
            assert_eq!(output.code, 0, "{page}:\n{block}\n{output}");
        }
    }
}
