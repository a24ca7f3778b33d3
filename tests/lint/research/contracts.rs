//! The twelve region rules of the later pack, on one tree that passes them all: `contracts.txt`.
//!
//! There `‹text›` must not be removed, and `«text»` must not be moved to the end of its file either.

use super::{NOTHING, august};
use crate::support::{Repo, WORKFLOW};

const MARKS: [char; 4] = ['‹', '›', '«', '»'];
const FLAGS: [&str; 12] = [
    "--check-authorized-stub-wiring",
    "--check-smoke-blind-spot-review-lens",
    "--check-cvd-scoped-gpu-verdict-lens",
    "--check-pre-split-review-guard",
    "--check-worktree-task-state-briefs",
    "--check-null-gate-calibration-lens",
    "--check-two-tier-yield-floor",
    "--check-codex-concerns-persistence",
    "--check-force-push-policy",
    "--check-verdict-round-anchor",
    "--check-codex-composer-memory-commit",
    "--check-inline-round-duty-mirror",
];

/// Each path with its marked text.
fn files() -> Vec<(String, String)> {
    let all = format!("\n{}", include_str!("contracts.txt").replace("\r\n", "\n"));
    let files = all.split("\n--- ").skip(1).map(|part| part.split_once('\n').unwrap());
    files.map(|(path, text)| (path.to_owned(), format!("{text}\n"))).collect()
}

fn passing() -> Repo {
    let repo = august(&[]);
    for (path, text) in files() {
        repo.write(&path, text.replace(MARKS, ""));
    }
    assert_eq!(repo.findings(&FLAGS), NOTHING);
    repo
}

/// The text with its `nth` marked phrase removed or moved, and that phrase.
fn damaged(text: &str, nth: usize) -> Option<(String, &str)> {
    let (start, opening) = text.match_indices(['‹', '«']).nth(nth)?;
    let (phrase, after) = text[start + opening.len()..].split_once(['›', '»']).unwrap();
    let moved = if opening == "«" { phrase } else { "" };
    Some((format!("{}x{after}\n{moved}\n", &text[..start]).replace(MARKS, ""), phrase))
}

/// Damages one phrase in each of the files at a time, and gives those that `is_seen` does not find among the findings.
fn missed(files: &[(String, String)], more_flags: &[&str], is_seen: fn(&str, &str) -> bool) -> Vec<String> {
    let repo = passing();
    let mut missed = Vec::new();
    for nth in 0.. {
        let mut phrases = Vec::new();
        for (path, text) in files {
            let Some((text, phrase)) = damaged(text, nth) else { continue };
            repo.write(path, text);
            phrases.push((path, phrase));
        }
        if phrases.is_empty() {
            break;
        }
        let findings = repo.findings(&[&FLAGS, more_flags].concat());
        phrases.retain(|(path, _)| !findings.iter().any(|finding| is_seen(path, finding)));
        missed.extend(phrases.iter().map(|(path, phrase)| format!("{path}: {phrase}")));
    }
    missed
}

#[test]
fn each_anchor_and_phrase_is_needed_where_it_stands() {
    let read_together = ["CLAUDE.md", ".claude/skills/issue/SKILL.md", ".claude/skills/issue/steps/09-step-5.md"];
    let (together, alone): (Vec<_>, Vec<_>) =
        files().into_iter().partition(|(path, _)| read_together.contains(&&**path));
    assert_eq!(missed(&alone, &[], |path, finding| finding.contains(&format!(" {path}:"))), NOTHING);
    // `--files` must show the fault of such a file, wherever it is reported.
    for file in together {
        assert_eq!(missed(std::slice::from_ref(&file), &["--files", &file.0], |_, _| true), NOTHING);
    }
}

#[test]
fn each_file_is_needed() {
    let repo = passing();
    repo.write("src/lab/__init__.py", "");
    for (path, text) in files().into_iter().filter(|(path, _)| path != WORKFLOW) {
        std::fs::remove_file(repo.path(&path)).unwrap();
        assert!(repo.findings(&FLAGS).iter().any(|finding| finding.ends_with(&format!(" {path}:1"))), "{path}");
        repo.write(&path, text.replace(MARKS, ""));
    }
}

#[test]
fn the_first_choice_of_end_counts_even_if_the_second_comes_earlier() {
    let repo = passing();
    let step = ".claude/skills/issue/steps/08-step-4.md";
    repo.edit(step, "plan_version=. Move status to running.", "Move status to running. plan_version=.");
    assert_eq!(repo.findings(&FLAGS), [format!("error worktree-task-state-briefs {step}:4")]);
    repo.write(step, repo.read(step) + "- The brief MUST also carry the gate-scope verification duty.\n");
    assert_eq!(repo.findings(&FLAGS), NOTHING);
}
