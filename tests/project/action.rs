//! The scripts of `action.yml`, with the variables that a GitHub runner gives them.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use crate::support::{Output, Repo, project};

const CONFIG: &str = "version = 2\n[[twins]]\nname = 'review'\nmode = 'mirror'\nprimary = 'a.md'\ntwin = 'b.md'\n";
const PROMPT: &str = "## Secrets\n\nA key in the diff is Critical.\n";
const TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));
const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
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

/// The merge commit of a pull request that edits both sides in its first commit. The root is `svc`.
fn pull_request(old: &str, new: &str) -> Repo {
    let repo = Repo::new(&[("svc/.claude/rubric.toml", CONFIG), ("svc/a.md", PROMPT), ("svc/b.md", PROMPT)]);
    assert_eq!(bash(&repo, "rubric-sync --root svc init", &[]).code, 0);
    repo.commit();
    assert_eq!(repo.git("switch -qc change").code, 0);
    repo.edit("svc/a.md", old, new);
    assert_eq!(bash(&repo, "rubric-sync --root svc", &[]).code, 0);
    repo.commit();
    repo.write("notes.txt", "More work.\n");
    repo.commit();
    assert_eq!(repo.git("switch -q --detach main").code, 0);
    assert_eq!(repo.git("merge -q --no-ff -m Merge change").code, 0);
    repo
}

/// The steps of the gate, with a folder as the cache, in a run that the right label started, but for `differences`.
fn gate(repo: &Repo, differences: &[(&str, &str)]) -> Output {
    let steps = r#"
        mkdir -p temp cache; : > "$GITHUB_OUTPUT"; : > "$GITHUB_STEP_SUMMARY"
        bash "$GITHUB_ACTION_PATH/scripts/action/approval.sh" || exit 9
        . "$GITHUB_OUTPUT"
        if [[ $save ]]; then cp temp/rubric-approval "cache/$save"; fi
        if [[ -f cache/$restore ]]; then cp "cache/$restore" temp/rubric-approval; fi
        bash "$GITHUB_ACTION_PATH/scripts/action/changes.sh""#;
    let head = repo.read(".git/refs/heads/change");
    let approved = [
        ("ROOT", "svc"),
        ("READER", ""),
        ("APPROVAL_LABEL", "bar-approved"),
        ("HAS_LABEL", "true"),
        ("PULL_REQUEST", "7"),
        ("PULL_REQUEST_HEAD", head.trim()),
        ("PULL_REQUEST_BASE", "main"),
        ("AUTHOR", "author"),
        ("EVENT_ACTION", "labeled"),
        ("EVENT_LABEL", "bar-approved"),
        ("SENDER", "approver"),
        ("SENDER_TYPE", "User"),
    ];
    bash(repo, steps, &[&approved, differences].concat())
}

const EDITED: [(&str, &str); 3] = [("EVENT_ACTION", "edited"), ("EVENT_LABEL", ""), ("SENDER", "editor")];

#[test]
fn a_lower_bar_passes_only_when_another_person_adds_the_label() {
    let repo = pull_request("Critical", "Minor");
    for differences in [
        &EDITED[..],
        &[("EVENT_ACTION", "unlabeled")],
        &[("EVENT_LABEL", "bug")],
        &[("SENDER", "author")],
        &[("SENDER_TYPE", "Bot")],
        &[("APPROVAL_LABEL", ""), ("EVENT_LABEL", "")],
    ] {
        let refused = gate(&repo, differences);
        assert!(refused.code == 1 && refused.stdout.contains("::error file=svc/a.md,"), "{differences:?}: {refused}");
        assert!(repo.read("GITHUB_STEP_SUMMARY").contains("Minor"));
    }
    let approved = gate(&repo, &[]);
    assert!(approved.code == 0 && approved.stdout.contains("approved by approver"), "{approved}");
    assert!(repo.read("GITHUB_STEP_SUMMARY").contains("approver"));
}

#[test]
fn an_approval_outlasts_a_new_title_but_no_new_base_or_commit() {
    let repo = pull_request("Critical", "Minor");
    assert_eq!(gate(&repo, &[]).code, 0);
    let retitled = gate(&repo, &EDITED);
    assert!(retitled.code == 0 && retitled.stdout.contains("approved by approver"), "{retitled}");
    for other in [("PULL_REQUEST_BASE", "release"), ("PULL_REQUEST", "8"), ("HAS_LABEL", "false")] {
        assert_eq!(gate(&repo, &[&EDITED[..], &[other]].concat()).code, 1, "{other:?}");
    }
    for line in ["switch -q change", "commit -q --allow-empty -m More", "switch -q --detach main"] {
        assert_eq!(repo.git(line).code, 0);
    }
    assert_eq!(repo.git("merge -q --no-ff -m Merge change").code, 0);
    assert_eq!(gate(&repo, &EDITED).code, 1);
}

#[test]
fn a_reader_is_asked_once_and_only_with_credentials() {
    let repo = pull_request("in the diff", "in the change");
    repo.write("reader.sh", r#"cat > /dev/null; echo >> asked; echo '{"verdict": "same", "why": "a synonym"}'"#);
    let with_key = |key| gate(&repo, &[&EDITED[..], &[("READER", "sh reader.sh"), ("CODEX_API_KEY", key)]].concat());
    let on_a_fork = with_key("");
    assert!(on_a_fork.code == 1 && repo.read("GITHUB_STEP_SUMMARY").contains("no credentials"), "{on_a_fork}");
    assert_eq!((with_key("a key").code, repo.read("asked").as_str()), (0, "\n"));
    assert!(repo.read("GITHUB_STEP_SUMMARY").contains("a synonym"));
}

#[test]
fn a_checkout_that_cannot_be_used_is_refused_with_its_own_cause() {
    let repo = pull_request("Critical", "Minor");
    assert_eq!(gate(&repo, &[("PULL_REQUEST_HEAD", "")]).code, 0, "a merge queue has no pull request");
    let foreign = gate(&repo, &[("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1"), ("GIT_CONFIG_NOSYSTEM", "1")]);
    assert!(foreign.code == 2 && foreign.stdout.contains("safe.directory"), "{foreign}");
    assert_eq!(repo.git("switch -q change").code, 0);
    let refused = gate(&repo, &[]);
    assert!(refused.code == 2 && refused.stdout.contains("fetch-depth: 2"), "{refused}");
}

/// A runner whose `gh` knows the release of our version, packed as the release workflow packs it.
fn runner_with_release() -> Repo {
    let gh = format!("#!/bin/sh\n[ $1 = api ] && echo {COMMIT} && exit\n[ $3 = {TAG} ] && cp ../../release/* .\n");
    let repo = Repo::new(&[("tools/gh", &gh)]);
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
fn a_release_is_installed_by_its_tag_or_its_commit() {
    for revision in [TAG, COMMIT] {
        let repo = runner_with_release();
        assert_eq!(download(&repo, revision, "X64").to_string(), "exit 0");
        let folder = repo.read("GITHUB_PATH");
        for name in ["workflow-lint", "rubric-sync"] {
            assert_eq!(repo.read(&format!("{}/{name}", folder.trim())), name);
        }
        assert!(!repo.path("GITHUB_OUTPUT").exists());
    }
}

#[test]
fn a_damaged_release_is_refused() {
    let repo = runner_with_release();
    repo.write(&format!("release/{RELEASE}.tar.gz"), "damaged");
    let refused = download(&repo, TAG, "X64");
    assert!(refused.code == 1 && refused.stdout.contains("does not match"), "{refused}");
}

#[test]
fn with_no_release_it_asks_for_a_build() {
    for (revision, processor) in
        [("main", "X64"), (&"f".repeat(40), "X64"), ("v99.0.0", "X64"), (TAG, "ARM64"), (TAG, "X86")]
    {
        let repo = runner_with_release();
        assert_eq!(download(&repo, revision, processor).code, 0);
        assert!(repo.read("GITHUB_OUTPUT").starts_with(&format!("build-key=rubric-tools-Linux-{processor}-")));
    }
}
