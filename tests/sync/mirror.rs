use insta::assert_snapshot;

use crate::fixtures::{CODEX_TRIAGE, PRIMARY, TRIAGE, TWIN, mirror, started};
use crate::harness::{CONFIG, LOCK, Repo};

fn with_accepted_line() -> Repo {
    let repo = mirror();
    repo.edit(TWIN, "the version.\n", "the version.\n\nYou have no network.\n");
    repo.settle(&["accept", "@codex/triage > Data loss", "--reason", "true of Codex alone"]);
    repo
}

#[test]
fn a_change_is_copied_and_every_other_byte_stays() {
    let repo = mirror();
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    repo.write(TWIN, saved(CODEX_TRIAGE));
    repo.edit(PRIMARY, "is Major.", "is Critical, as CLAUDE.md says.");
    assert_snapshot!(repo.look(&["--check"]));
    repo.settle(&[]);
    assert_eq!(repo.read(TWIN), saved(&CODEX_TRIAGE.replace("is Major.", "is Critical, as AGENTS.md says.")));
}

#[test]
fn the_kind_of_space_and_the_unicode_form_are_no_difference() {
    let repo = mirror();
    repo.edit(PRIMARY, "the logs", "the caf\u{e9} logs");
    repo.settle(&[]);
    repo.edit(TWIN, "caf\u{e9} logs", "cafe\u{301}\u{a0}logs");
    assert_eq!(repo.drift(), [""; 0]);
}

#[test]
fn new_moved_and_removed_sections_follow() {
    let text = "## A\n\nOne.\n\n## B\n\nTwo.\n\n## C\n\nThree.\n\n";
    let repo = started(
        "[[twins]]\nname = 'm'\nmode = 'mirror'\nprimary = 'a.md'\ntwin = 'b.md'",
        &[("a.md", text), ("b.md", text)],
    );
    for next in [
        "## C\n\nThree.\n\n## A\n\nOne.\n\n## B\n\nTwo.\n\n",
        "Top.\n\n## C\n\nThree.\n\n### D\n\nFour.\n\n## B\n\nTwo, again.\n",
        "## B\n\nTwo, again.\n\n## B\n\nA repeat.\n",
    ] {
        repo.write("a.md", next);
        repo.settle(&[]);
        assert_eq!(repo.read("b.md"), next);
    }
}

#[test]
fn an_edit_of_the_twin_waits_for_a_choice() {
    let repo = mirror();
    repo.edit(TWIN, "is Major", "is Minor");
    repo.edit(TWIN, "the logs", "the traces");
    assert_snapshot!(repo.look(&[]));
    assert_eq!(repo.sync(&["--from", "twin", "@codex > Crashes"]).code, 1);
    repo.settle(&["--from", "primary"]);
    assert_eq!(repo.read(PRIMARY), TRIAGE.replace("is Major", "is Minor"));
    assert!(repo.read(TWIN).contains("the logs") && repo.read(TWIN).contains("is Minor"));
}

#[test]
fn a_section_deleted_in_the_twin_is_not_put_back_unasked() {
    let repo = mirror();
    repo.edit(TWIN, "\n## Crashes\n\n- A crash is Major.\n  - So is a hang.\n", "");
    assert_snapshot!(repo.look(&[]));
    repo.settle(&["--from", "primary"]);
    assert_eq!(repo.read(TWIN), CODEX_TRIAGE);
}

#[test]
fn from_twin_refuses_a_spelling_that_cannot_be_reversed() {
    let repo = mirror();
    repo.edit(CONFIG, "replace = {", "replace = { \"GUIDE.md\" = \"AGENTS.md\",");
    repo.edit(TWIN, "AGENTS.md first", "AGENTS.md twice");
    assert_snapshot!(repo.look(&["--from", "twin"]));
    repo.edit(TWIN, "AGENTS.md twice.", "AGENTS.md first.\n\nBe brief.");
    repo.settle(&["--from", "twin"]);
    assert!(repo.read(PRIMARY).contains("CLAUDE.md first.\n\nBe brief."));
}

#[test]
fn an_edit_taken_from_one_twin_reaches_the_other() {
    let repo = mirror();
    repo.append(
        CONFIG,
        "[[twins]]\nname = 'kiro'\nmode = 'mirror'\nprimary = '.claude/agents/triage.md'\ntwin = 'k.json'\n",
    );
    let prompt = TRIAGE.rsplit("---\n").next().unwrap();
    repo.write("k.json", format!("{{\"tools\":  [1],\n\"prompt\": {}}}", serde_json::json!(prompt)));
    repo.settle(&["init"]);
    repo.edit(TWIN, "a hang", "a \"hang\"");
    repo.settle(&["--from", "twin"]);
    assert!(repo.read("k.json").starts_with("{\"tools\":  [1],\n") && repo.read("k.json").contains(r#"a \"hang\"."#));
}

#[test]
fn an_accepted_line_survives_a_change_and_a_new_title() {
    let repo = with_accepted_line();
    for (old, new) in [("Lost data is", "Lost or leaked data is"), ("## Data loss", "## Data")] {
        repo.edit(PRIMARY, old, new);
        let lock = repo.read(LOCK);
        repo.settle(&[]);
        assert!(repo.read(TWIN).contains(new) && repo.read(TWIN).contains("no network"), "{}", repo.read(TWIN));
        // As if the run had stopped before it wrote the lock.
        let finished = repo.read(LOCK);
        repo.write(LOCK, lock);
        repo.settle(&[]);
        assert_eq!(repo.read(LOCK), finished);
    }
    assert!(repo.read(LOCK).contains("true of Codex alone"));
}

#[test]
fn a_conflict_with_an_accepted_line_is_reported() {
    let repo = with_accepted_line();
    repo.edit(PRIMARY, "the version.\n", "the version.\n\nSearch the web.\n");
    assert_snapshot!(repo.look(&[]));
}

#[test]
fn a_preamble_of_the_twin_is_in_nobodys_way() {
    let repo = mirror();
    repo.edit(TWIN, "Read AGENTS", "You run in Codex.\n\nRead AGENTS");
    repo.settle(&["accept", "@codex > (top)", "--reason", "true of Codex alone"]);
    repo.edit(PRIMARY, "first", "twice");
    repo.settle(&[]);
    let merged = repo.read(TWIN);
    assert!(merged.contains("You run in Codex.\n\nRead AGENTS.md twice."));
    repo.edit(TWIN, "twice", "never");
    repo.settle(&["--from", "primary"]);
    assert_eq!(repo.read(TWIN), merged);
}

#[test]
fn a_primary_that_is_emptied_or_made_a_pointer_is_not_copied() {
    for text in ["", "@.codex/agents/triage.toml\n"] {
        let repo = mirror();
        repo.write(PRIMARY, text);
        let output = repo.look(&[]);
        assert!(output.code == 1 && output.stderr.contains("the twin is the only copy"), "{output}");
    }
}

#[test]
fn a_section_retitled_on_one_side_and_edited_on_the_other_is_one_conflict() {
    let repo = mirror();
    repo.edit(PRIMARY, "## Crashes", "## Hangs");
    repo.edit(TWIN, "is Major", "is Minor");
    assert_eq!(repo.sync(&[]).code, 1);
    assert_eq!(repo.read(TWIN), CODEX_TRIAGE.replace("is Major", "is Minor"));
    assert_eq!(repo.drift(), ["twin-differs .codex/agents/triage.toml:16"]);
}

#[test]
fn an_accepted_difference_follows_renamed_files() {
    let repo = with_accepted_line();
    repo.commit();
    [PRIMARY, TWIN].iter().for_each(|path| drop(repo.git(&format!("mv {path} {}", path.replace("triage", "sorter")))));
    assert_eq!(repo.drift(), ["lock-stale .claude/rubric.lock:1"]);
    repo.settle(&[]);
    repo.settle(&["changes", "HEAD", "--check"]);
}

#[test]
fn a_pattern_takes_new_pairs_and_misses_deleted_twins() {
    let repo = mirror();
    repo.write(".claude/agents/solo.md", "Only Claude has this one.\n");
    repo.write(".claude/agents/new.md", "Be brief.\n");
    repo.write(".codex/agents/new.toml", "developer_instructions = 'Be brief.'\n");
    repo.settle(&[]);
    repo.remove(".codex/agents/new.toml");
    assert_snapshot!(repo.look(&[]));
    repo.remove(".claude/agents/new.md");
    repo.settle(&[]);
    assert!(!repo.read(LOCK).contains("new"));
}

#[test]
fn an_open_fence_in_the_primary_loses_nothing() {
    let repo = with_accepted_line();
    repo.edit(PRIMARY, "first.\n", "first.\n\n```\n");
    repo.sync(&[]);
    assert!(repo.read(TWIN).contains("no network"));
}

#[cfg(unix)]
#[test]
fn a_twin_that_is_a_link_is_equal() {
    let repo = Repo::with_config(
        "[[twins]]\nname = 'm'\nmode = 'mirror'\nprimary = 'a.md'\ntwin = 'b.md'\nreplace = { One = 'Uno' }",
        &[("a.md", "One.\n")],
    );
    std::os::unix::fs::symlink("a.md", repo.path("b.md")).unwrap();
    repo.settle(&["init"]);
    repo.append("a.md", "\n## Two\n");
    assert_eq!(repo.look(&[]).code, 0);
}
