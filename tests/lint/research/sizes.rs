//! The size limits of the later pack.

use super::{NOTHING, august, check};
use crate::support::{CONFIG, Repo};

const CAPS: &str = ".claude/config/agent_spec_size_caps.txt";
const LESSONS: &str = ".claude/rules/LESSONS.md";

/// The levels of the findings about a file of this size.
fn levels_at(repo: &Repo, id: &str, path: &str, size: usize) -> String {
    repo.write(path, "x".repeat(size));
    let suffix = format!(" {path}:1");
    check(repo, id).iter().filter_map(|finding| finding.strip_suffix(&suffix)).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_file_at_a_limit_passes() {
    for (id, path, warn, max) in [
        ("agent-memory-index-size", ".claude/agent-memory/a/MEMORY.md", 20_000, 24_000),
        ("gotchas-size", ".claude/rules/gotchas.md", 200_000, 250_000),
        ("skill-doc-size", ".claude/skills/a/deep/notes.md", 40_000, 60_000),
    ] {
        let repo = august(&[]);
        let levels = [warn, warn + 1, max, max + 1].map(|size| levels_at(&repo, id, path, size));
        assert_eq!(levels, ["", "warning", "warning", "error"], "{id}");
    }
}

#[test]
fn what_must_be_there_and_what_is_not_measured() {
    let repo = august(&[]);
    assert_eq!(check(&repo, "agent-memory-index-size"), ["error .claude/agent-memory:1"]);
    assert_eq!(check(&repo, "gotchas-size"), ["error .claude/rules/gotchas.md:1"]);
    assert_eq!(check(&repo, "skill-doc-size"), ["error .claude/skills:1"]);
    for path in ["a/notes.md", "a/b/MEMORY.md"] {
        repo.write(&format!(".claude/agent-memory/{path}"), "x".repeat(30_000));
    }
    assert_eq!(check(&repo, "agent-memory-index-size"), NOTHING);
    for path in ["issue/markers.md", "a/templates/b/c.md", "exemplars/a.md", "a/lw-post-examples/b.md"] {
        assert_eq!(levels_at(&repo, "skill-doc-size", &format!(".claude/skills/{path}"), 70_000), "");
    }
    assert_eq!(check(&repo, "skill-doc-size").len(), 8, "each capped file is gone");
}

#[test]
fn a_capped_skill_stays_just_under_its_cap() {
    let repo = august(&[]);
    let path = ".claude/skills/daily/SKILL.md";
    let levels = [87_799, 87_800, 90_800, 90_801].map(|size| levels_at(&repo, "skill-doc-size", path, size));
    assert_eq!(levels, ["warning warning", "warning", "warning", "error"]);

    let exempt = ".claude/skills/issue/markers.md";
    repo.write(CONFIG, repo.read(CONFIG) + &format!("settings.skill-doc-size.caps = {{ '{exempt}' = 70000 }}"));
    assert_eq!(levels_at(&repo, "skill-doc-size", exempt, 70_000), "error");
}

#[test]
fn the_caps_of_agents_come_from_a_file_that_must_be_sound() {
    let repo = august(&[(".claude/agents/a.md", "Plan.\n")]);
    assert_eq!(check(&repo, "agent-spec-size"), [format!("error {CAPS}:1")]);
    for bad in ["a.md", "a.md many", "a 50000", "team/a.md 50000", "a.md 50000 1", "b.md 50000"] {
        repo.write(CAPS, format!("b.md 50000\n{bad}\n"));
        repo.run(&["--check-agent-spec-size", "--update-baseline"]);
        assert_eq!(check(&repo, "agent-spec-size"), [format!("error {CAPS}:2")], "{bad}");
    }
    repo.write(CAPS, "# None today.\n\n");
    assert_eq!(check(&repo, "agent-spec-size"), NOTHING);
    assert_eq!(levels_at(&repo, "agent-spec-size", ".claude/agents/code-reviewer.md", 40_001), "error");
    repo.write(CAPS, "code-reviewer.md\t41_000 # long\ngone.md 50000\n");
    let expected = ["warning .claude/agents/code-reviewer.md:1", "error .claude/agents/gone.md:1"];
    let mut found = check(&repo, "agent-spec-size");
    found.sort_by_key(|finding| finding.starts_with("error"));
    assert_eq!(found, expected);
}

/// The findings for an index with rows of these sizes, the first for `gotchas`, and so many other bytes.
fn lessons(rows: &[usize], other: usize) -> Vec<String> {
    let repo = august(&[]);
    let mut text = String::new();
    for (index, size) in rows.iter().enumerate() {
        let name = if index == 0 { "gotchas".to_owned() } else { format!("rule-{index}") };
        repo.write(&format!(".claude/rules/{name}.md"), "");
        let head = format!("- {name}.md — ");
        text += &format!("{head}{}\n", "x".repeat(size - head.len()));
    }
    repo.write(LESSONS, text + &"x".repeat(other - rows.len()));
    check(&repo, "lessons-index").iter().map(|finding| finding.replace(&format!(" {LESSONS}:1"), "")).collect()
}

#[test]
fn the_lessons_index_has_no_ratchet_and_a_limit_outside_its_rows() {
    assert_eq!(lessons(&[1393], 900), NOTHING);
    assert_eq!(lessons(&[1393], 901), ["error"]);
    assert_eq!(lessons(&[1394], 10), ["error"]);
    assert_eq!(lessons(&[1352], 10), ["warning"]);
    let rows = [&[1392][..], &[280; 30]].concat();
    assert_eq!(lessons(&rows, 700), ["warning"]);
    assert_eq!(lessons(&rows, 701), ["error"]);
}
