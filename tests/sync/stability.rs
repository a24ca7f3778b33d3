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
fn one_plain_run_upgrades_a_lock_keeps_its_reasons_and_touches_no_prompt() {
    for repo in [version_1(), copy_of("tests/fixtures/v2/twins")] {
        let (old, config) = (repo.read(LOCK), repo.read(CONFIG));
        let output = repo.sync(&[]);
        assert_eq!((output.code, output.stdout.matches("wrote ").count()), (0, 1), "{output}");
        let new = repo.read(LOCK);
        assert!(new.contains("version = 3") && repo.read(CONFIG) == config, "{new}");
        let reasons: Vec<_> = old.lines().filter_map(|line| Some(line.split_once("reason = ")?.1)).collect();
        assert!(!reasons.is_empty() && reasons.iter().all(|reason| new.contains(reason)), "{new}");
        assert_eq!((repo.look(&[]).code, repo.run(&[]).code), (0, 0));
    }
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
fn a_version_2_lock_quotes_from_its_text() {
    let repo = copy_of("tests/fixtures/v2/twins");
    repo.edit("paraphrase.md", "Name the file", "Guess the file");
    assert!(repo.look(&["--check"]).stderr.contains("[-Name-]{+Guess+}"));
}
