use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::fixtures::{PRIMARY, TWIN, composer, mirror, paraphrase};
use crate::harness::Repo;

const LINES: [&str; 10] = [
    "",
    "## Crashes",
    "## Extra",
    "### Gate 3: Extra",
    "### Gate 1: Other",
    "- An item is Major.",
    "At most 3 may fail.",
    "```",
    "<!-- note -->",
    "# Title",
];

/// A pair of one mode after edits, each of which puts a line into one side's prompt or takes one out.
fn edited(mode: usize, edits: &[(bool, usize, Option<&str>)]) -> Repo {
    let repo = [composer, paraphrase, mirror][mode]();
    for &(in_twin, position, line) in edits {
        let path = [["a.md", "b.md"], [PRIMARY, TWIN]][mode / 2][usize::from(in_twin)];
        let text = repo.read(path);
        let mut lines: Vec<_> = text.lines().collect();
        let position = 4 + position % (lines.len() - 6);
        match line {
            Some(line) => lines.insert(position, line),
            None => drop(lines.remove(position)),
        }
        repo.write(path, lines.join("\n") + "\n");
    }
    repo
}

fn edits() -> impl Strategy<Value = Vec<(bool, usize, Option<&'static str>)>> {
    prop::collection::vec(
        (prop::bool::weighted(0.3), 0..100usize, prop::option::weighted(0.8, prop::sample::select(&LINES[..]))),
        1..5,
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_second_run_changes_nothing(mode in 0..3usize, edits in edits()) {
        let repo = edited(mode, &edits);
        let (first, second) = (repo.sync(&[]), repo.look(&[]));
        prop_assert_eq!(&first.stderr, &second.stderr);
        prop_assert!(first.code < 2 && !second.stderr.contains("[lock-stale]"), "{}", first);
    }

    #[test]
    fn check_and_diff_never_write(mode in 0..3usize, edits in edits()) {
        let repo = edited(mode, &edits);
        prop_assert_eq!(repo.look(&["--check"]).code, repo.look(&["--diff"]).code);
    }

    #[test]
    fn a_line_added_to_a_mirror_is_never_lost(position in 0..100usize, edits in edits()) {
        let edits: Vec<_> = edits.into_iter().chain([(true, position, Some("Only in the twin."))]).collect();
        let repo = edited(2, &edits);
        repo.sync(&[]);
        prop_assert!(repo.read(TWIN).contains("Only in the twin."));
    }
}
