use insta::assert_snapshot;

use crate::fixtures::paraphrase;
use crate::harness::{CONFIG, LOCK};

#[test]
fn the_lock_is_readable() {
    assert_snapshot!(paraphrase().read(LOCK));
}

#[test]
fn each_kind_of_one_sided_change_is_named() {
    let edits = [
        ("**Major**", "**Minor**"),
        ("more than 5%", "more than 50%"),
        ("more than 5%", "less than 5%"),
        ("must not reach", "must reach"),
        ("must not", "should not"),
        ("- The rollback names an owner.\n", ""),
        ("`drill`", "`dry-run`"),
        ("are Minor.", "are Minor. Skip this for small releases."),
        ("A plan with no rollback is Critical.", "~~A plan with no rollback is Critical.~~"),
    ];
    let message = |(old, new)| {
        let repo = paraphrase();
        repo.edit("a.md", old, new);
        repo.look(&[]).stderr.split("; make the same").next().unwrap().to_owned()
    };
    assert_snapshot!(edits.map(message).join("\n"));
}

#[test]
fn harmless_edits_pass() {
    let edits = [
        ("of users before", "of\nusers   before"),
        ("**Major**", "`Major`"),
        ("`drill`", "drill"),
        ("an owner.", "an owner (see #4711, 2025-03-01)."),
        ("2 h", "two hours"),
        ("- The rollback names an owner.\n- It", "1. The rollback names an owner.\n2. It"),
        ("## 3. Notes", "<!-- Critical: reword this -->\n\n## 3. Notes"),
    ];
    for (old, new) in edits {
        let repo = paraphrase();
        repo.edit("a.md", old, new);
        assert_eq!(repo.drift(), [""; 0], "{new}");
    }
}

#[test]
fn sides_that_change_alike_are_recorded_and_others_are_not() {
    let repo = paraphrase();
    repo.edit("a.md", "5%", "10%");
    repo.edit("b.md", "5%", "20%");
    assert_snapshot!(repo.look(&[]));
    repo.edit("b.md", "20%", "10%");
    assert_eq!(repo.drift(), ["lock-stale .claude/rubric.lock:1"]);
    repo.settle(&[]);
    assert_eq!(repo.drift(), [""; 0]);
}

#[test]
fn opposite_changes_do_not_agree() {
    let cases = [
        [("names an owner", "never names an owner"), ("the plan has", "every plan has")],
        [("with no rollback", "with any rollback"), ("has no rollback", "is without rollback")],
    ];
    for [primary, twin] in cases {
        let repo = paraphrase();
        repo.edit("a.md", primary.0, primary.1);
        repo.edit("b.md", twin.0, twin.1);
        assert_eq!(repo.drift(), ["twin-bar b.md:7"], "{primary:?}");
    }
    for (primary, twin) in
        [("90%以上なら承認しない", "90%以下なら承認しません"), ("80%以上では承認しない", "80%以上なら承認します")]
    {
        let repo = paraphrase();
        repo.append("a.md", "\n## 網羅率\n\n失敗が80%以上なら承認しない。\n");
        repo.append("b.md", "\n## 網羅率\n\n失敗が80%以上なら承認しません。\n");
        repo.settle(&["accept", "@release > 網羅率", "--same"]);
        repo.edit("a.md", "80%以上なら承認しない", primary);
        repo.edit("b.md", "80%以上なら承認しません", twin);
        assert!(matches!(&repo.drift()[..], [found] if found.starts_with("twin-bar")), "{twin}");
    }
}

#[test]
fn a_severity_in_a_heading_counts() {
    let repo = paraphrase();
    ["a.md", "b.md"].iter().for_each(|path| repo.append(path, "\n## Keys (Critical)\n\nRotate them.\n"));
    repo.settle(&[]);
    repo.edit("b.md", "(Critical)", "(Minor)");
    assert!(repo.look(&[]).stderr.contains("Critical -> Minor"));
}

#[test]
fn every_word_counts_unless_the_entry_is_not_strict() {
    let repo = paraphrase();
    repo.edit("a.md", "an owner", "an intern");
    assert_eq!(repo.drift(), ["twin-bar b.md:7"]);
    repo.append(CONFIG, "strict = false\n");
    assert_eq!(repo.drift(), [""; 0]);
}

#[test]
fn a_teams_own_severity_is_a_term() {
    let repo = paraphrase();
    repo.append(CONFIG, "severities = ['Showstopper', 'Polish']\n");
    repo.append("a.md", "\n## Keys\n\nAn old key is a Showstopper.\n");
    repo.append("b.md", "\n## Keys\n\nShowstopper: an old key.\n");
    repo.settle(&["accept", "@release > Keys", "--same"]);
    repo.edit("b.md", "Showstopper", "Polish");
    assert!(repo.look(&["--check"]).stderr.contains("Showstopper -> Polish"));
}

#[test]
fn accept_holds_until_the_next_change() {
    let repo = paraphrase();
    repo.edit("a.md", "are Minor.", "are Minor. List at most 3.");
    repo.edit("a.md", "**Major**", "Minor");
    assert_snapshot!(repo.sync(&["accept", "a.md > Notes", "--reason", "Codex lists \"all\""]));
    assert_eq!(repo.drift(), ["twin-bar b.md:3"]);
    repo.edit("a.md", "at most 3", "at most 4");
    assert_eq!(repo.drift(), ["twin-bar b.md:3", "twin-bar b.md:11"]);
}

#[test]
fn accept_refuses_what_it_cannot_mean() {
    let repo = paraphrase();
    repo.append("a.md", "\n## Flags\n\nA stale flag is Minor.\n");
    let attempts = [
        ["@release", "why"],
        ["@release > Canery", "why"],
        ["@relaese > Canary", "why"],
        ["@release > Canary", "..."],
        ["@release > Canary", "why"],
    ];
    let said = attempts.map(|[section, reason]| repo.look(&["accept", section, "--reason", reason]).to_string());
    assert_snapshot!(said.join("\n"));
}

#[test]
fn neither_init_nor_the_config_launders_recorded_drift() {
    let repo = paraphrase();
    repo.edit("a.md", "**Major**", "Minor");
    repo.edit("b.md", "## Notes\n\nMinor, for gaps in the release notes.\n", "");
    let drift = repo.drift();
    assert_eq!(drift.len(), 2);
    assert_eq!(repo.look(&["init", "--accept"]).code, 1);
    let config = repo.read(CONFIG);
    repo.write(CONFIG, "version = 1\n");
    repo.settle(&[]);
    repo.write(CONFIG, config.replace("'release'", "'renamed'"));
    assert_eq!(repo.drift(), drift);
}

#[test]
fn a_conflicted_lock_keeps_the_record_that_matches_the_text() {
    let repo = paraphrase();
    repo.commit();
    for (branch, share) in [("checkout -qb other", "10%"), ("checkout -q main", "20%")] {
        repo.git(branch);
        ["a.md", "b.md"].iter().for_each(|path| repo.edit(path, "5%", share));
        repo.settle(&[]);
        repo.commit();
    }
    assert_eq!(repo.git("merge other").code, 1);
    assert!(repo.look(&[]).stderr.contains("a.md:5: cannot check this file: it has conflict markers"));
    repo.git("checkout --theirs a.md b.md");
    assert_snapshot!(repo.look(&["--check"]));
    repo.settle(&[]);
    assert_eq!(repo.read(LOCK), repo.git("show other:.claude/rubric.lock").stdout);
}
