use insta::assert_snapshot;

use crate::fixtures::composer;
use crate::harness::{CONFIG, LOCK, Repo};

const NEW_GATE: &str = "### Gate 1.55: Batches\n\nUpdate at most 10,000 rows at a time.\n\n### Gate 2:";

#[test]
fn a_new_section_is_reported_previewed_and_written() {
    let repo = composer();
    repo.edit("a.md", "### Gate 2:", NEW_GATE);
    assert_snapshot!(repo.look(&["--diff"]));
    repo.settle(&[]);
    assert!(repo.read("b.md").contains("(a) and (b).\n- \"Gate 1.55: Batches\"\n\nSkip"));
    assert!(repo.read("b.md").contains("{{INLINE Gates 1, 1.5, 1.55}}"));
    assert_eq!(repo.look(&[]).code, 0);
}

#[test]
fn a_new_item_may_then_be_filled_in_from_the_primary() {
    let repo = composer();
    repo.edit("a.md", "### Gate 2:", NEW_GATE);
    repo.settle(&[]);
    repo.edit("b.md", "Batches\"", "Batches\", at most 10,000 rows at a time.");
    repo.settle(&["accept", "@audit > Gate 1.55", "--same"]);
    repo.edit("b.md", "10,000", "50,000");
    assert_eq!(repo.drift(), ["twin-bar a.md:17"]);
}

#[test]
fn a_retitled_and_renumbered_section_keeps_its_record() {
    let repo = composer();
    repo.edit("a.md", "Gate 1.5: Locks", "Gate 1.7: Locks");
    repo.edit("a.md", "30 s", "90 s");
    assert_snapshot!(repo.sync(&[]));
    assert!(repo.read("b.md").contains("\"Gate 1.7: Locks\""));
    assert!(repo.read("b.md").contains("Gates 1, 1.7}}"));
}

#[test]
fn findings_of_structure_say_what_to_do() {
    let repo = composer();
    repo.edit("a.md", "### Gate 1.5: Locks (large tables)", "## Appendix");
    repo.edit("a.md", "Gate 1: Backups", "Gate 1: Restores");
    repo.edit("b.md", "`long-lock`", "`slow`");
    assert_snapshot!(repo.look(&["--check"]));
}

#[test]
fn the_primary_may_change_in_what_the_twin_does_not_restate() {
    let repo = composer();
    let lock = repo.read(LOCK);
    repo.edit("a.md", "index builds.", "index builds. Time at least 3 runs of each.");
    repo.settle(&[]);
    assert_eq!(repo.read(LOCK), lock);
    repo.edit("a.md", "index builds.", "index builds and (c) triggers.");
    assert_eq!(repo.drift(), ["twin-bar b.md:10"]);
}

#[test]
fn a_weaker_duty_touches_all_of_a_sentence_that_the_twin_repeats() {
    let repo = composer();
    repo.edit("a.md", "index builds.", "index builds. You must always, and at once, name the blocked query.");
    repo.edit("b.md", "(a) and (b).", "(a) and (b). Codex has to name the blocked query.");
    repo.settle(&["accept", "@audit > Gate 1.5", "--same"]);
    repo.edit("a.md", "You must", "You may");
    assert_eq!(repo.drift(), ["twin-bar b.md:10"]);
}

#[test]
fn a_tag_that_was_accepted_unseen_is_in_the_backlog_until_it_is_added() {
    let repo = composer();
    repo.edit("b.md", " | `long-lock`", "");
    repo.remove(LOCK);
    repo.settle(&["init", "--accept"]);
    assert!(repo.look(&[]).stdout.contains("1 older difference(s)"));
    let output = repo.look(&["review", "--backlog"]);
    assert!(output.code == 0 && output.stderr.contains("the tags lack `long-lock`"), "{output}");
    repo.edit("b.md", "`no-restore`", "`no-restore` | `long-lock`");
    assert!(!repo.sync(&[]).stdout.contains("older difference"));
}

#[test]
fn a_pin_holds_when_both_sides_agree_to_lower_the_bar() {
    let repo = composer();
    repo.edit("a.md", "is Critical", "is Minor");
    repo.edit("b.md", "is Critical", "is Minor");
    assert_snapshot!(repo.sync(&[]));
}

#[test]
fn a_shared_item_is_followed_in_an_item_of_its_own() {
    let repo = composer();
    repo.edit(
        "a.md",
        "### Gate 2:",
        "### Gate 1.6: Size\n\nCount rows.\n\n### Gate 1.7: Time\n\nTime it.\n\n### Gate 2:",
    );
    repo.edit("b.md", "\n\nSkip", "\n- \"Gate 1.6: Size\" + \"Gate 1.7: Time\"\n- Skip");
    repo.settle(&[]);
    repo.edit("a.md", "Time it.", "Time it. Over 2 h is Major.");
    assert_snapshot!(repo.look(&[]));
    repo.edit("b.md", "- Skip", "- Gate 1.7, where over 2 h is Major.\n- Skip");
    repo.settle(&["accept", "@audit > Gate 1.7", "--same"]);
    assert_eq!(repo.drift(), [""; 0]);
}

#[test]
fn compose_adds_what_the_list_adds_or_says_that_it_cannot() {
    let repo = composer();
    repo.append("a.md", "\n## Rules\n\n1. Be brief.\n2. Cite the line.\n");
    repo.edit("b.md", "1.5}}", "1.5 + Rule 2 + Glossary (short + plain)}}");
    let output = repo.look(&["compose", "audit"]);
    assert!(output.code == 0 && output.stdout.contains("index builds.\n\n2. Cite the line.\n\n**Blocker"), "{output}");
    assert_snapshot!(output.stderr);
}

#[test]
fn a_generated_composer_is_not_written() {
    let repo = composer();
    repo.edit(CONFIG, "except", "write = false\nexcept");
    repo.edit("a.md", "### Gate 2:", NEW_GATE);
    assert_eq!(repo.look(&[]).code, 1);
}

#[test]
fn compose_inlines_the_listed_sections() {
    assert_snapshot!(composer().look(&["compose", "audit"]));
}

#[test]
fn compose_refuses_a_missing_section_and_an_unknown_name() {
    let repo = composer();
    repo.edit("b.md", "Gates 1, 1.5", "Gates 1, 1.5, 7");
    assert_snapshot!(format!("{}\n{}", repo.look(&["compose", "audit"]), repo.look(&["compose", "audti"])));
}

/// A composer of three steps, whose twin has this third item and this list.
fn three_steps(item: &str, list: &str) -> Repo {
    let repo = composer();
    repo.remove(LOCK);
    let entry = "name = 'audit'\nmode = 'composer'\nprimary = 'a.md > Steps'\ntwin = 'b.md'\nsections = 'Step {id}'";
    repo.write(CONFIG, format!("version = 1\nextends = []\n[[twins]]\n{entry}\nlists = ['line:Run']\n"));
    let rules = "# Rules\n\n1. Cite.\n2. Be brief.\n3. Be kind.\n";
    repo.write("a.md", format!("# Steps\n\n## Step 1: A\n\n## Step 2: B\n\n## Step 3: C\n\n{rules}"));
    repo.write("b.md", format!("- \"Step 1: A\"\n- \"Step 2: B\"\n- {item}\n\n```\nRun Steps {list}\n```\n"));
    repo.sync(&["init"]);
    repo
}

#[test]
fn an_item_that_leaves_a_section_out_does_not_cover_it() {
    let excluding = [
        r#"Exclude "Step 3: C""#,
        r#"**Ignore** the section "Step 3: C", which is slow."#,
        "Don't copy Step 3.",
        r#"Never include "Step 2: B" or "Step 3: C""#,
        r#""Step 2: B", but skip "Step 3: C""#,
        r#""Step 3: C" (omitted)"#,
        r#""Step 3: C" does not apply."#,
    ];
    let covering = [
        r#"Never skip "Step 3: C""#,
        r#"Ignore style nits under "Step 3: C""#,
        r#""Step 3: C": skip if there is no SQL."#,
        r#"Skip "Step 2: B", but copy "Step 3: C""#,
    ];
    for item in excluding.into_iter().chain(covering) {
        let is_missing = three_steps(item, "1, 2, 3").drift().iter().any(|it| it.starts_with("twin-missing-section"));
        assert_eq!(is_missing, excluding.contains(&item), "{item}");
    }
}

#[test]
fn no_item_is_added_beside_one_that_leaves_its_section_out() {
    let repo = three_steps(r#"Skip "Step 3: C""#, "1, 2, 3");
    let before = repo.read("b.md");
    let output = repo.sync(&[]);
    assert_eq!((output.code, repo.read("b.md")), (1, before), "{output}");
    assert!(output.to_string().contains("change the item that says to leave it out"), "{output}");
}

#[test]
fn a_remark_in_a_list_stays_with_its_step() {
    let cases = [
        ("1 (SQL (any) only), 3", "1 (SQL (any) only), 2, 3"),
        ("1 *(SQL only)*, 3 [last]", "1 *(SQL only)*, 2, 3 [last]"),
        ("1, 2 (SQL only), 9, 3", "1, 2 (SQL only), 3"),
        ("1, 2, 3 (SQL only), 9.", "1, 2, 3 (SQL only)."),
        // These are left to a person.
        ("1, 9 (SQL only), 2, 3", "1, 9 (SQL only), 2, 3"),
        ("1, 2 for SQL only, 3", "1, 2 for SQL only, 3"),
    ];
    for (before, after) in cases {
        let repo = three_steps("\"Step 3: C\"", before);
        let output = repo.sync(&[]);
        assert!(repo.read("b.md").contains(&format!("Steps {after}\n")), "{}{output}", repo.read("b.md"));
        assert_eq!(output.code, i32::from(before == after), "{output}");
    }
}

#[test]
fn compose_inlines_each_rule_that_the_list_names() {
    for rules in ["+ Rules 1 (a + b) + 2 (c) + 3", "(all) + Rules 1, 2 and 3", "+ Rules 1-3", "and Rule 1 + Rules 2/3"]
    {
        let repo = three_steps("\"Step 3: C\"", &format!("1, 2, 3 {rules}"));
        let output = repo.look(&["compose", "audit"]);
        assert!(output.stdout.ends_with("1. Cite.\n\n2. Be brief.\n\n3. Be kind.\n"), "{rules}: {output}");
        repo.edit("a.md", "3. Be kind.\n", "");
        assert!(repo.look(&["compose", "audit"]).stderr.contains("\"Rule 3\""), "{rules}");
    }
    let output = three_steps("\"Step 3: C\"", "1, 2, 3, and report 2 faults at most").look(&["compose", "audit"]);
    assert!(output.stderr.is_empty() && output.stdout.ends_with("Step 3: C\n"), "{output}");
}
