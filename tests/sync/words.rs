//! Judging by words, and answering with `--same`. The table of verdicts is in the core's tests.

use insta::assert_snapshot;

use crate::fixtures::{PRIMARY, TWIN, composer, mirror, paraphrase};
use crate::harness::{CONFIG, LOCK, Repo};

fn first_finding(repo: &Repo) -> serde_json::Value {
    let report: serde_json::Value = serde_json::from_str(&repo.look(&["--check", "--format", "json"]).stdout).unwrap();
    report["findings"][0].clone()
}

#[test]
fn a_message_quotes_the_change_and_the_closest_sentence() {
    let edits = [
        ("names an owner", "names an intern"),
        ("**Major**", "Minor"),
        ("A rollout must", "A large rollout must"),
        (" with `drill`", ""),
        ("A plan with", "With"),
        ("- The rollback names an owner.\n", ""),
        ("are Minor.", "are Minor. Skip the notes of a patch."),
        ("of users before a canary has run", "of paying users until a canary has started"),
        ("(all regions)", "(one region)"),
    ];
    let mut messages = Vec::new();
    for (old, new) in edits {
        let repo = paraphrase();
        repo.edit("a.md", old, new);
        messages.push(first_finding(&repo)["message"].as_str().unwrap().to_owned());
    }
    assert_snapshot!(messages.join("\n"));
}

#[test]
fn a_title_that_takes_cases_out_needs_an_answer() {
    for title in ["Notes: skip for docs", "Notes - releases only", "Notes [optional]"] {
        let repo = paraphrase();
        repo.edit("a.md", "3. Notes", &format!("3. {title}"));
        assert_eq!(first_finding(&repo)["rule"], "twin-bar", "{title}");
    }
}

#[test]
fn the_heading_of_a_place_is_judged_like_any_title() {
    let entry = "version = 2\n[[twins]]\nname = 't'\nmode = 'paraphrase'\nprimary = 'a.md > Bar'\ntwin = 'b.md'\n";
    for (title, is_free) in [("1. Bar", true), ("Bar (always APPROVE)", false), ("Bar, pilots only", false)] {
        let (primary, twin) = ("## Bar\n\nA wrong result is Major.\n", "Major: a wrong result.\n");
        let repo = Repo::new(&[(CONFIG, entry), ("a.md", primary), ("b.md", twin)]);
        repo.settle(&["init"]);
        repo.edit("a.md", "Bar", title);
        assert_eq!(repo.drift().iter().any(|found| found.starts_with("twin-bar")), !is_free, "{title}");
    }
}

#[test]
fn a_negation_beside_a_severity_is_watched_in_own_text() {
    let repo = composer();
    repo.edit("b.md", "Audit {{migration}}.", "Audit {{migration}}. An unread file cannot support PASS.");
    repo.settle(&["accept", "@audit > (template)", "--same"]);
    repo.edit("b.md", "cannot", "can");
    assert!(first_finding(&repo)["message"].as_str().unwrap().contains("[-cannot-]{+can+}"));
    repo.settle(&["accept", "@audit > (template)", "--same"]);
    repo.edit("b.md", "can support", "can no longer support");
    assert!(first_finding(&repo)["message"].as_str().unwrap().contains("{+no longer+}"));
}

#[test]
fn pretty_underlines_the_words_in_both_files() {
    let repo = paraphrase();
    repo.edit("a.md", "no rollback is", "no tested rollback is");
    assert_snapshot!(repo.look(&["--check", "--format", "pretty"]));
}

#[test]
fn json_has_the_old_and_new_sentences_of_each_side_that_changed() {
    let repo = paraphrase();
    repo.edit("a.md", "an owner", "a team");
    let primary = serde_json::json!({ "old": "The rollback names an owner.", "new": "The rollback names a team." });
    assert_eq!(first_finding(&repo)["change"], serde_json::json!({ "primary": primary }));
    repo.edit("b.md", "no rollback.", "no rollback. Ask twice.");
    let twin = serde_json::json!({ "old": "", "new": "Ask twice." });
    assert_eq!(first_finding(&repo)["change"], serde_json::json!({ "primary": primary, "twin": twin }));
}

#[test]
fn a_long_rewrite_is_quoted_in_part_and_its_severity_is_not_left_out() {
    let text = |verb: &str, last: &str| {
        let rules = (0..300).map(|rule| format!("Rule r{rule} {verb} the file f{rule} of the tree. "));
        format!("\n## Files\n\n{}A miss is {last}.\n", rules.collect::<String>())
    };
    let repo = paraphrase();
    let start = repo.read("a.md");
    repo.append("a.md", &text("reads", "Major"));
    repo.append("b.md", "\n## Files\n\nMajor: a file was not read.\n");
    repo.settle(&["accept", "@release > Files", "--same"]);
    repo.write("a.md", start + &text("skims", "Minor"));
    assert_snapshot!(first_finding(&repo)["message"].as_str().unwrap());
}

#[test]
fn same_holds_until_the_next_change() {
    let repo = paraphrase();
    repo.edit("a.md", "names an owner", "says who owns it");
    assert_snapshot!(repo.sync(&["accept", "@release > Rollback", "--same"]));
    assert_eq!(repo.drift(), [""; 0]);
    assert!(repo.read(LOCK).contains("answer = \"same\""));
    repo.edit("a.md", "who owns it", "who wrote it");
    assert_eq!(repo.drift(), ["twin-bar b.md:7"]);
}

#[test]
fn same_is_refused_only_for_a_plain_contradiction() {
    const NO_EDIT: (&str, &str) = ("Canary", "Canary");
    let refused = [
        [("**Major**", "Minor"), NO_EDIT],
        [("2 h", "2 days"), NO_EDIT],
        [("5% of users", "5 million users"), NO_EDIT],
        [("**Major**", "Minor"), ("a rollout", "any rollout")],
    ];
    let allowed = [
        [(" Otherwise it is **Major**.", ""), NO_EDIT],
        [("has run", "has run twice"), NO_EDIT],
        [("more than 5%", "over five percent"), NO_EDIT],
        [("Otherwise it is **Major**", "If it does, report it as Major"), NO_EDIT],
        [("Otherwise it is **Major**", "That is only Minor"), ("Major:", "Minor, where")],
        [("2 h.", "2 h in at least 3 regions."), ("of canary", "of canary in several regions")],
    ];
    for (edits, code) in [(&refused[..], 2), (&allowed[..], 0)] {
        for [primary, twin] in edits {
            let repo = paraphrase();
            repo.edit("a.md", primary.0, primary.1);
            repo.edit("b.md", twin.0, twin.1);
            let (lock, output) = (repo.read(LOCK), repo.sync(&["accept", "@release > Canary", "--same"]));
            assert_eq!((output.code, repo.read(LOCK) == lock), (code, code == 2), "{primary:?}: {output}");
        }
    }
}

#[test]
fn a_refusal_says_why_and_accepts_no_section() {
    let repo = paraphrase();
    repo.edit("a.md", "names an owner", "says who owns it");
    repo.edit("b.md", "Minor, for", "Nit, for");
    assert_snapshot!(repo.look(&["accept", "@release > Rollback", "@release > Notes", "--same"]));
    assert_eq!(repo.look(&["accept", "@release > Rollback", "--same", "--reason", "both"]).code, 2);
}

#[test]
fn an_edit_of_a_shared_item_has_one_finding_and_one_answer() {
    let repo = composer();
    repo.edit(
        "a.md",
        "### Gate 2:",
        "### Gate 1.6: Size\n\nCount rows.\n\n### Gate 1.7: Time\n\nTime it.\n\n### Gate 2:",
    );
    repo.edit("b.md", "\n\nSkip", "\n- \"Gate 1.6: Size\" + \"Gate 1.7: Time\"\n\nSkip");
    repo.settle(&[]);
    repo.edit("a.md", "Time it.", "Time it. A slow one blocks the release.");
    repo.edit("b.md", "Time\"", "Time\" (slow is a reason to stop)");
    let finding = first_finding(&repo);
    assert_eq!((repo.drift().len(), finding["place"].as_str()), (1, Some("@audit > Gate 1.7")));
    repo.settle(&["accept", "@audit > Gate 1.7", "--same"]);
    assert_eq!(repo.drift(), [""; 0]);
}

#[test]
fn every_word_counts_in_an_item_that_names_no_section() {
    const ITEM: &str = "- The house rule: quote the line.\n";
    let repo = composer();
    let edits = [
        ("- \"Gate 1.5", &*format!("{ITEM}- \"Gate 1.5")),
        ("the line", "a file"),
        (&ITEM.replace("the line", "a file"), ""),
    ];
    for (old, new) in edits {
        repo.edit("b.md", old, new);
        let finding = first_finding(&repo);
        let message = finding["message"].as_str().unwrap();
        assert!(message.contains("quote"), "{message}");
        repo.settle(&["accept", finding["place"].as_str().unwrap(), "--same"]);
        assert_eq!(repo.drift(), [""; 0]);
    }
    assert!(repo.read(LOCK).contains("answer = \"same\""));
}

#[test]
fn an_edit_of_the_lock_is_refused() {
    let repo = paraphrase();
    ["a.md", LOCK].iter().for_each(|path| repo.edit(path, "an owner", "an intern"));
    assert_snapshot!(repo.look(&[]));

    let accepted = || {
        let repo = mirror();
        repo.edit(TWIN, "for the logs", "for a dump");
        repo.settle(&["accept", &format!("{PRIMARY} > Data loss"), "--reason", "Codex gets no logs"]);
        repo
    };
    for (old, new) in [("a dump", "a trace"), ("no logs", "all logs")] {
        let repo = accepted();
        repo.edit(LOCK, old, new);
        assert!(repo.look(&["--check"]).stderr.contains("was edited"), "{old}");
    }
    let unsealed = accepted();
    unsealed.edit(LOCK, "seal = ", "# seal = ");
    assert_eq!(unsealed.look(&["--check"]).code, 2);
}

#[test]
fn branches_that_change_different_sentences_of_one_section_merge() {
    let repo = paraphrase();
    repo.commit();
    let edits =
        [("checkout -qb other", "A plan with no", "Any plan without a"), ("checkout -q main", "rehearsed", "tried")];
    for (branch, old, new) in edits {
        repo.git(branch);
        repo.edit("a.md", old, new);
        repo.settle(&["accept", "@release > Rollback", "--same"]);
        repo.commit();
    }
    assert_eq!(repo.git("merge other").code, 1);
    repo.settle(&[]);
    assert_eq!(repo.drift(), [""; 0]);
    assert!(["Any plan without", "It was tried"].iter().all(|words| repo.read(LOCK).contains(words)));
}

#[test]
fn a_lock_may_be_larger_than_a_prompt() {
    let repo = paraphrase();
    repo.append(LOCK, &format!("# {}\n", "x".repeat(9 << 20)));
    repo.commit();
    assert_eq!(repo.drift(), [""; 0]);
    assert_eq!(repo.look(&["changes", "HEAD", "--check"]).code, 0);
}
