//! The checks that ask git.

use std::fs;

use super::{NOTHING, august, check};
use crate::support::{Repo, finish};

const PLANS: &str = "plan-version-immutability";
const PLAN: &str = "tasks/queued/7/plans/v1.md";

fn with_plan() -> Repo {
    let repo = august(&[(PLAN, &"Use three seeds.\nTrain for one epoch.\n".repeat(10))]);
    repo.commit();
    repo
}

fn move_plan(repo: &Repo, to: &str) {
    fs::create_dir_all(repo.path(to).parent().unwrap()).unwrap();
    fs::rename(repo.path(PLAN), repo.path(to)).unwrap();
    assert_eq!(repo.git("add -A").code, 0);
}

fn append(repo: &Repo, path: &str) {
    repo.write(path, repo.read(path) + "More.\n");
}

#[test]
fn outside_a_checkout_two_checks_are_skipped_and_no_other_minds() {
    let repo = august(&[("CLAUDE.md", "=======\n")]);
    for id in ["conflict-markers", PLANS] {
        assert_eq!(check(&repo, id), ["warning .git:1"]);
    }
    repo.commit();
    let without_git = repo.command(&["--check-conflict-markers"]).env("PATH", "").output().unwrap();
    assert!(without_git.status.success());
    assert_eq!(check(&repo, "conflict-markers"), ["error CLAUDE.md:1"]);
}

#[test]
fn only_tracked_files_that_are_on_disk_are_read() {
    let stale = "gotchas.md #7\n=======\n";
    let repo = august(&[(".claude/rules/gotchas.md", ""), ("tasks/REGISTRY.json", "{\"highest_id\": 9}")]);
    repo.write(".claude/gone.md", stale);
    repo.commit();
    fs::remove_file(repo.path(".claude/gone.md")).unwrap();
    repo.write(".claude/new.md", stale);
    let flags = ["--check-conflict-markers", "--check-stale-gotchas-pointers"];
    let focused = [&flags[..], &["--files", ".claude/new.md"]].concat();
    assert_eq!([repo.findings(&flags), repo.findings(&focused)], [NOTHING; 2]);
    assert_eq!(repo.git("add .claude/new.md").code, 0);
    assert_eq!([repo.findings(&flags).len(), repo.findings(&focused).len()], [2; 2]);
}

#[test]
fn a_target_that_main_has_only_warns_on_another_branch() {
    let repo = august(&[("scripts/new.py", ""), (".claude/skills/newer/SKILL.md", "")]);
    repo.write(".claude/agents/a.md", "scripts/new.py\nscripts/never.py\n`/newer`\n`/never`\n");
    repo.commit();
    assert_eq!(repo.git("rm -qr scripts .claude/skills").code, 0);
    let levels = || {
        let mut found = repo.findings(&["--check-script-refs", "--check-skill-refs"]);
        found.sort_by_key(|finding| finding.chars().last());
        found.iter().map(|finding| finding.split(' ').next().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(levels(), "error error error error");
    assert_eq!(repo.git("checkout -q --detach").code, 0);
    assert_eq!(levels(), "warning error warning error");
    assert_eq!(repo.git("update-ref refs/remotes/origin/main main").code, 0);
    assert_eq!(repo.git("branch -qD main").code, 0);
    assert_eq!(levels(), "warning error warning error");
    assert_eq!(repo.git("update-ref -d refs/remotes/origin/main").code, 0);
    assert_eq!(levels(), "error error error error");
}

#[test]
fn a_committed_plan_may_not_be_modified_or_deleted() {
    for is_staged in [false, true] {
        for is_deleted in [false, true] {
            let repo = with_plan();
            append(&repo, PLAN);
            if is_deleted {
                fs::remove_file(repo.path(PLAN)).unwrap();
            }
            if is_staged {
                assert_eq!(repo.git("add -A").code, 0);
            }
            assert_eq!(check(&repo, PLANS), [format!("error {PLAN}:1")]);
            let skipped = repo.command(&["--check", PLANS]).env("EPM_SKIP_PLAN_IMMUTABILITY_CHECK", "1").output();
            assert!(skipped.unwrap().status.success());
        }
    }
}

#[test]
fn a_new_plan_is_free_until_it_is_committed() {
    let repo = with_plan();
    repo.write("tasks/queued/7/plans/v2.md", "Use five.\n");
    assert_eq!(repo.git("add -A").code, 0);
    append(&repo, "tasks/queued/7/plans/v2.md");
    repo.write("tasks/queued/7/plans/v3.md", "Use six.\n");
    assert_eq!(check(&repo, PLANS), NOTHING);
}

#[test]
fn a_plan_may_move_to_another_status_and_nowhere_else() {
    let moved = "tasks/in review/7/plans/v1.md";
    let repo = with_plan();
    move_plan(&repo, moved);
    assert_eq!(check(&repo, PLANS), NOTHING);
    append(&repo, moved);
    assert_eq!(check(&repo, PLANS), [format!("error {moved}:1")]);
    assert_eq!(repo.git("add -A").code, 0);
    assert_eq!(check(&repo, PLANS), [format!("error {moved}:1")]);

    for other in ["tasks/queued/7/plans/v2.md", "tasks/running/8/plans/v1.md"] {
        let repo = with_plan();
        move_plan(&repo, other);
        assert_eq!(check(&repo, PLANS), [format!("error {other}:1")]);
        repo.commit();
        assert_eq!(check(&repo, PLANS), NOTHING, "in the history, any pure rename passes");
    }
}

#[test]
fn only_the_rules_own_flag_reads_the_history() {
    let moved = "tasks/running/7/plans/v1.md";
    let repo = with_plan();
    append(&repo, PLAN);
    repo.commit();
    move_plan(&repo, moved);
    append(&repo, moved);
    repo.commit();
    fs::remove_file(repo.path(moved)).unwrap();
    repo.commit();
    assert_eq!(check(&repo, PLANS), [format!("error {PLAN}:1"), format!("error {moved}:1")]);
    assert!(!repo.run(&[]).stderr.contains(PLANS));
}

#[test]
fn the_root_may_be_a_folder_of_a_checkout() {
    let repo = august(&[]);
    let plan = format!("lab/{PLAN}");
    repo.write(&plan, "Use three seeds.\n");
    repo.commit();
    append(&repo, &plan);
    let expected = [format!("error {PLANS} {PLAN}:1")];
    assert_eq!(repo.findings(&["--root", "lab", "--check", PLANS]), expected);
    repo.commit();
    assert_eq!(repo.findings(&["--root", "lab", "--check", PLANS]), expected);
}

#[test]
fn a_hook_in_a_linked_worktree_gets_the_files_that_git_tracks() {
    let config = "version = 2\nextends = ['research-workflow-2026-08']\n";
    let files = [
        ("app/.claude/rubric.toml", config),
        ("app/.claude/workflow.yaml", "version: 1\n"),
        ("app/CLAUDE.md", "=======\n"),
    ];
    let repo = Repo::new(&files);
    repo.commit();
    assert_eq!(repo.git("worktree add -q linked").code, 0);
    let mut hook = repo.command(&["--root", "app", "--check-conflict-markers"]);
    let output = finish(hook.current_dir(repo.path("linked")).env("GIT_DIR", repo.path(".git/worktrees/linked")));
    assert!(output.code == 1 && output.stderr.contains("CLAUDE.md:1:"), "{output}");
}

#[test]
fn a_checkout_of_another_owner_is_skipped_in_the_words_of_git() {
    let repo = with_plan();
    for id in ["conflict-markers", PLANS] {
        let mut command = repo.command(&["--check", id]);
        command.env("GIT_CONFIG_GLOBAL", repo.path(".git/no-config")).env("GIT_CONFIG_NOSYSTEM", "1");
        let output = finish(command.env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1"));
        assert!(
            output.stderr.contains("skipped, since git said:") && output.stderr.contains("safe.directory"),
            "{output}"
        );
    }
}

#[test]
fn a_prompt_that_git_ignores_is_still_checked() {
    let repo = august(&[(".gitignore", "agents/\n"), (".claude/agents/a.md", "Run scripts/lost.py.\n")]);
    assert_eq!(check(&repo, "script-refs"), ["error .claude/agents/a.md:1"]);
}
