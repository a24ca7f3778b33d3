//! The scripts of `action.yml`, with the variables that a GitHub runner gives them.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use crate::support::{Output, Repo, project};

const CONFIG: &str = "version = 2\n[[twins]]\nname = 'review'\nmode = 'mirror'\nprimary = 'a.md'\ntwin = 'b.md'\n";
const PROMPT: &str = "## Secrets\n\nA key in the diff is Critical.\n";
const RELEASE: &str = "rubric-tools-x86_64-unknown-linux-gnu";

/// Runs a command line in the repository. Its folder `tools` and our two commands come first on the `PATH`.
fn bash(repo: &Repo, line: &str, variables: &[(&str, &str)]) -> Output {
    let ours = Path::new(env!("CARGO_BIN_EXE_rubric-sync")).parent().unwrap();
    let path = format!("{}:{}:{}", repo.path("tools").display(), ours.display(), std::env::var("PATH").unwrap());
    let mut command = Command::new("bash");
    command.args(["-c", line]).current_dir(repo.path("")).env_clear().env("PATH", path);
    command.env("GITHUB_ACTION_PATH", project("")).env("RUNNER_TEMP", repo.path("temp"));
    for name in ["GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT", "GITHUB_PATH"] {
        command.env(name, repo.path(name));
    }
    let output = command.envs(variables.iter().copied()).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Output { code: output.status.code().unwrap(), stdout, stderr }
}

/// The merge commit of a pull request that lowers the bar on both sides in its first commit. The root is `svc`.
fn lowering_pull_request() -> Repo {
    let repo = Repo::new(&[("svc/.claude/rubric.toml", CONFIG), ("svc/a.md", PROMPT), ("svc/b.md", PROMPT)]);
    assert_eq!(bash(&repo, "rubric-sync --root svc init", &[]).code, 0);
    repo.commit();
    assert_eq!(repo.git("switch -qc change").code, 0);
    repo.edit("svc/a.md", "Critical", "Minor");
    assert_eq!(bash(&repo, "rubric-sync --root svc", &[]).code, 0);
    repo.commit();
    repo.write("notes.txt", "More work.\n");
    repo.commit();
    assert_eq!(repo.git("switch -q --detach main").code, 0);
    assert_eq!(repo.git("merge -q --no-ff -m Merge change").code, 0);
    repo
}

/// The gates in a run that the right label started, but for `differences`.
fn gates(repo: &Repo, differences: &[(&str, &str)]) -> Output {
    let head = repo.read(".git/refs/heads/change");
    let approved = [
        ("ROOT", "svc"),
        ("APPROVAL_LABEL", "bar-approved"),
        ("PULL_REQUEST_HEAD", head.trim()),
        ("AUTHOR", "author"),
        ("EVENT_ACTION", "labeled"),
        ("EVENT_LABEL", "bar-approved"),
        ("SENDER", "approver"),
        ("SENDER_TYPE", "User"),
    ];
    bash(repo, r#"bash "$GITHUB_ACTION_PATH/scripts/action/gates.sh""#, &[&approved, differences].concat())
}

#[test]
fn a_lower_bar_passes_only_when_another_person_adds_the_label() {
    let repo = lowering_pull_request();
    let approved = gates(&repo, &[]);
    assert!(approved.code == 0 && approved.stdout.contains("approved by approver"), "{approved}");
    assert!(repo.read("GITHUB_STEP_SUMMARY").contains("approver"));

    for differences in [
        &[("EVENT_ACTION", "synchronize"), ("EVENT_LABEL", "")][..],
        &[("EVENT_ACTION", "unlabeled")],
        &[("EVENT_LABEL", "bug")],
        &[("SENDER", "author")],
        &[("SENDER_TYPE", "Bot")],
        &[("APPROVAL_LABEL", ""), ("EVENT_LABEL", "")],
    ] {
        repo.write("GITHUB_STEP_SUMMARY", "");
        let refused = gates(&repo, differences);
        assert!(refused.code == 1 && refused.stdout.contains("::error file=svc/a.md,"), "{differences:?}: {refused}");
        assert!(repo.read("GITHUB_STEP_SUMMARY").contains("Minor"));
    }
}

#[test]
fn drift_fails_with_approval_and_outside_a_pull_request() {
    let repo = lowering_pull_request();
    assert_eq!(gates(&repo, &[("PULL_REQUEST_HEAD", "")]).code, 0);
    repo.edit("svc/b.md", "Minor", "Major");
    for differences in [&[][..], &[("PULL_REQUEST_HEAD", "")]] {
        let failed = gates(&repo, differences);
        assert!(failed.code == 1 && failed.stdout.contains("::error file=svc/"), "{failed}");
    }
}

#[test]
fn a_checkout_that_is_not_the_merge_commit_is_refused() {
    let repo = lowering_pull_request();
    assert_eq!(repo.git("switch -q change").code, 0);
    let refused = gates(&repo, &[]);
    assert!(refused.code == 2 && refused.stdout.contains("fetch-depth: 2"), "{refused}");
}

/// A runner whose `gh` knows one release, `v1.0.0`, packed as the release workflow packs it.
fn runner_with_release() -> Repo {
    let repo = Repo::new(&[("tools/gh", "#!/bin/sh\n[ \"$3\" = v1.0.0 ] && cp ../../release/* .\n")]);
    fs::set_permissions(repo.path("tools/gh"), fs::Permissions::from_mode(0o755)).unwrap();
    for name in ["workflow-lint", "rubric-sync"] {
        repo.write(&format!("{RELEASE}/{name}"), name);
    }
    let pack = format!("mkdir release && tar -czf release/{RELEASE}.tar.gz {RELEASE} && cd release");
    let sums = "(sha256sum rubric* || shasum -a 256 rubric*) > SHA256SUMS";
    assert_eq!(bash(&repo, &format!("{pack} && {sums}"), &[]).code, 0);
    repo
}

fn download(repo: &Repo, revision: &str, processor: &str) -> Output {
    let variables =
        [("RUNNER_OS", "Linux"), ("RUNNER_ARCH", processor), ("ACTION_REPOSITORY", "a/b"), ("ACTION_REF", revision)];
    bash(repo, r#"bash "$GITHUB_ACTION_PATH/scripts/action/download.sh""#, &variables)
}

#[test]
fn a_release_is_installed_and_nothing_is_built() {
    let repo = runner_with_release();
    assert_eq!(download(&repo, "v1.0.0", "X64").to_string(), "exit 0");
    let folder = repo.read("GITHUB_PATH");
    for name in ["workflow-lint", "rubric-sync"] {
        assert_eq!(repo.read(&format!("{}/{name}", folder.trim())), name);
    }
    assert!(!repo.path("GITHUB_OUTPUT").exists());
}

#[test]
fn a_damaged_release_is_refused() {
    let repo = runner_with_release();
    repo.write(&format!("release/{RELEASE}.tar.gz"), "damaged");
    let refused = download(&repo, "v1.0.0", "X64");
    assert!(refused.code == 1 && refused.stdout.contains("does not match"), "{refused}");
}

#[test]
fn with_no_release_it_asks_for_a_build() {
    for (revision, processor) in [("main", "X64"), ("v2.0.0", "X64"), ("v1.0.0", "ARM64"), ("v1.0.0", "X86")] {
        let repo = runner_with_release();
        assert_eq!(download(&repo, revision, processor).code, 0);
        assert!(repo.read("GITHUB_OUTPUT").starts_with(&format!("build-key=rubric-tools-Linux-{processor}-")));
    }
}
