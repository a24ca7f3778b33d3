//! Each folder of `tests/fixtures` was written by the first release with that version. Never regenerate one.

use crate::harness::{CONFIG, LOCK, Repo};
use crate::support::project;

fn version_1() -> Repo {
    copy_of("tests/fixtures/v1/twins")
}

fn copy_of(fixture: &str) -> Repo {
    let (repo, folder) = (Repo::new(&[]), project(fixture));
    for entry in
        walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file())
    {
        repo.write(entry.path().strip_prefix(&folder).unwrap().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    repo
}

#[test]
fn a_version_1_config_and_lock_open_unchanged() {
    let repo = version_1();
    assert_eq!((repo.look(&[]).code, repo.run(&[]).code), (0, 0));
}

/// The lines that hold facts and hashes.
fn facts(lock: String) -> Vec<String> {
    let is_fact =
        |line: &&str| ["primary", "twin"].iter().any(|side| line.starts_with(side)) && !line.contains(".text");
    lock.lines().filter(is_fact).map(str::to_owned).collect()
}

#[test]
fn the_facts_in_a_version_1_lock_are_still_the_facts_of_its_text() {
    let repo = version_1();
    let recorded = facts(repo.read(LOCK));
    repo.remove(LOCK);
    repo.settle(&["init", "--accept"]);
    assert_eq!(facts(repo.read(LOCK)), recorded);
}

#[test]
fn a_version_1_lock_still_catches_drift_and_merges() {
    let repo = version_1();
    repo.edit("paraphrase.md", "Major", "Minor");
    repo.edit("agents/review.md", "Quote the line.", "Quote the whole line.");
    assert_eq!(repo.sync(&[]).code, 1);
    assert_eq!(repo.drift(), ["twin-bar agents/review.md:9"]);
    assert!(repo.read("agents/review.toml").contains("whole line.\n\nName the file.\n\nYou have no network."));
}

#[test]
fn a_version_2_lock_opens_unchanged_and_quotes_from_its_text() {
    let repo = copy_of("tests/fixtures/v2/twins");
    assert_eq!((repo.look(&[]).code, repo.run(&[]).code), (0, 0));
    repo.edit("paraphrase.md", "Name the file", "Guess the file");
    assert!(repo.look(&[]).stderr.contains("[-Name-]{+Guess+}"));
}

fn upgrade(repo: &Repo) {
    repo.edit(CONFIG, "version = 1", "version = 2");
    repo.edit(CONFIG, "strict = false\n", "");
}

fn reasons(repo: &Repo) -> Vec<String> {
    repo.read(LOCK).lines().filter(|line| line.contains("reason = ")).map(str::to_owned).collect()
}

#[test]
fn the_next_write_of_a_version_1_lock_adds_the_text_whose_words_still_match() {
    let repo = version_1();
    let old_reasons = reasons(&repo);
    repo.edit("agents/review.md", "Quote the line.", "Quote the whole line.");
    repo.edit("paraphrase.md", "Major", "Major indeed");
    repo.settle(&[]);
    let lock = repo.read(LOCK);
    assert!(lock.contains("version = 2") && lock.contains("twin.text") && !lock.contains("indeed"), "{lock}");
    assert_eq!(reasons(&repo), old_reasons);
    assert_eq!(repo.look(&[]).code, 0);
}

#[test]
fn a_version_2_config_asks_for_the_text_and_then_judges_by_it() {
    let repo = version_1();
    let old_reasons = reasons(&repo);
    upgrade(&repo);
    assert_eq!(repo.drift(), ["lock-stale .claude/rubric.lock:1"]);
    repo.settle(&[]);
    assert_eq!(reasons(&repo), old_reasons);
    repo.edit("paraphrase.md", "Major", "Major indeed");
    assert!(repo.look(&[]).stderr.contains("{+indeed+}"));
}

#[test]
fn an_upgrade_does_not_record_a_change_that_it_cannot_quote() {
    let repo = version_1();
    repo.edit("paraphrase.md", "Major", "Major indeed");
    upgrade(&repo);
    assert_eq!(repo.sync(&[]).code, 1);
    assert_eq!(repo.drift(), ["twin-bar agents/review.md:9"]);
    repo.settle(&["accept", "agents/review.md > Rule 1", "--same"]);
    assert_eq!(repo.drift(), [""; 0]);
}

#[test]
fn a_version_1_record_of_a_negative_number_still_matches_its_text() {
    let repo = crate::fixtures::started(
        "[[twins]]\nname = 'p'\nmode = 'paraphrase'\nprimary = 'a.md'\ntwin = 'b.md'\n",
        &[("a.md", "## Gain\n\nA gain of -5 is bad.\n"), ("b.md", "## Gain\n\nBad: -5.\n")],
    );
    // Version 1 has no text and no seal, and kept no minus.
    let lock = repo.read(LOCK).replace("version = 2", "version = 1").replace("[\"-5\"]", "[\"5\"]");
    let is_old = |line: &&str| !line.starts_with([' ', ']']) && !line.starts_with("seal") && !line.contains(".text");
    repo.write(LOCK, lock.lines().filter(is_old).map(|line| format!("{line}\n")).collect::<String>());
    assert_eq!(repo.look(&[]).code, 0);
}
