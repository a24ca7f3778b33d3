//! `tests/fixtures/v1/twins` was written by the first release. Never regenerate it.

use crate::harness::{LOCK, Repo};
use crate::support::project;

fn version_1() -> Repo {
    let (repo, folder) = (Repo::new(&[]), project("tests/fixtures/v1/twins"));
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
