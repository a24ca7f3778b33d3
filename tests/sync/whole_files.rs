//! Mirrored folders, mirrored keys, and primaries that must have a twin.

use insta::assert_snapshot;

use crate::fixtures::started;
use crate::harness::{CONFIG, Repo};

const FOLDERS: &str = "[[twins]]\nname = 's'\nmode = 'mirror'\nprimary = 'a/{name}/'\ntwin = 'b/{name}/'\n";
const AGENTS: &str = "[[twins]]\nname = 'c'\nmode = 'mirror'\nprimary = '.claude/agents/{name}.md'\ntwin = '.codex/agents/{name}.toml'\n";

fn folders(keys: &str) -> Repo {
    let files = [
        ("SKILL.md", "---\nname: x\n---\n## Scope\n\nRead it.\n"),
        ("notes/tips.md", "Be brief.\n"),
        ("run.sh", "make\n"),
    ];
    let repo = Repo::with_config(&format!("{FOLDERS}{keys}"), &[]);
    for (file, text) in files {
        repo.write(&format!("a/x/{file}"), text);
        repo.write(&format!("b/x/{file}"), text);
    }
    repo.settle(&["init"]);
    repo
}

fn agents(keys: &str) -> Repo {
    let primary = "---\nname: one\ndescription: Sorts reports.\ntools: [Read]\n---\nBe brief.\n";
    let twin = "name = 'one'\ndescription = 'Sorts reports.' # shown\ndeveloper_instructions = 'Be brief.'\n";
    started(&format!("{AGENTS}{keys}"), &[(".claude/agents/one.md", primary), (".codex/agents/one.toml", twin)])
}

#[test]
fn new_changed_and_deleted_files_follow() {
    let repo = folders("replace = { Claude = 'Codex' }");
    repo.write("a/x/bin/tool", b"\xff\x00Claude");
    repo.write("a/x/more.md", "Ask Claude.\n");
    repo.write("a/x/run.sh", "make all\n");
    repo.remove("a/x/notes/tips.md");
    assert_snapshot!(format!("{}\n{}", repo.look(&["--check"]), repo.sync(&[])));
    assert_eq!(std::fs::read(repo.path("b/x/bin/tool")).unwrap(), b"\xff\x00Claude");
    assert_eq!((repo.read("b/x/more.md"), repo.read("b/x/run.sh")), ("Ask Codex.\n".into(), "make all\n".into()));
    assert!(!repo.path("b/x/notes").exists());
    assert_eq!(repo.look(&[]).code, 0);
}

#[cfg(unix)]
#[test]
fn the_run_bit_follows() {
    use std::os::unix::fs::PermissionsExt;
    let repo = folders("");
    for mode in [0o755, 0o644] {
        std::fs::set_permissions(repo.path("a/x/run.sh"), std::fs::Permissions::from_mode(mode)).unwrap();
        repo.settle(&[]);
        assert_eq!(repo.path("b/x/run.sh").metadata().unwrap().permissions().mode() & 0o100, mode & 0o100);
    }
}

#[test]
fn the_twins_own_edits_wait_for_a_choice() {
    let repo = folders("");
    repo.write("b/x/own.yaml", "a: 1\n");
    repo.append("b/x/notes/tips.md", "And kind.\n");
    repo.remove("a/x/notes/tips.md");
    repo.remove("b/x/run.sh");
    assert_snapshot!(repo.look(&[]));
    repo.settle(&["accept", "b/x/own.yaml", "--reason", "only Codex reads it"]);
    repo.sync(&["--from", "primary"]);
    assert_eq!(
        (repo.read("b/x/run.sh"), repo.read("b/x/notes/tips.md")),
        ("make\n".into(), "Be brief.\nAnd kind.\n".into())
    );
    repo.settle(&["--from", "twin", "@s/x/notes/tips.md"]);
    assert!(repo.path("a/x/notes/tips.md").exists() && !repo.path("a/x/own.yaml").exists());
}

#[test]
fn a_primary_that_is_gone_or_emptied_empties_nothing() {
    let repo = folders("");
    repo.write("a/x/run.sh", "");
    assert_eq!(repo.look(&[]).code, 1);
    std::fs::remove_dir_all(repo.path("a/x")).unwrap();
    assert_eq!(repo.look(&["--from", "primary"]).code, 1);
}

#[test]
fn litter_ignored_and_skipped_files_are_not_mirrored() {
    let repo = folders("skip = ['*/local.txt']");
    repo.write(".gitignore", "*.log\n");
    for file in ["__pycache__/a.pyc", "debug.log", "local.txt"] {
        repo.write(&format!("a/x/{file}"), "x");
    }
    assert_eq!(repo.look(&[]).code, 0);
}

#[test]
fn a_key_is_copied_as_text_beside_a_change_of_the_prompt() {
    let repo = agents("keys = ['description']");
    repo.edit(".claude/agents/one.md", "Sorts reports.", r#"Sorts "new" reports in C:\in."#);
    repo.edit(".claude/agents/one.md", "brief", "kind");
    repo.settle(&[]);
    let twin: toml::Table = repo.read(".codex/agents/one.toml").parse().unwrap();
    assert_eq!(twin["description"].as_str(), Some(r#"Sorts "new" reports in C:\in."#));
    assert_eq!(twin["developer_instructions"].as_str(), Some("Be kind."));
    repo.edit(".codex/agents/one.toml", "Sorts", "Ranks: all");
    assert_eq!(repo.look(&[]).code, 1);
    repo.settle(&["--from", "twin", "@c/one > key:description"]);
    assert!(repo.read(".claude/agents/one.md").contains("description: \"Ranks: all"));
}

#[test]
fn a_key_that_is_no_string_is_left_to_a_person() {
    let repo = agents("");
    repo.append(CONFIG, "keys = ['tools']\n");
    assert_snapshot!(repo.look(&[]));
    repo.settle(&["accept", "@c/one > key:tools", "--reason", "Codex has no such key"]);
    repo.settle(&["--check"]);
}

#[test]
fn a_switch_or_a_number_is_not_copied_as_a_string() {
    let entry = "[[twins]]\nname = 'm'\nmode = 'mirror'\nprimary = 'a.md'\ntwin = 'b.md'\nkeys = ['hidden', 'turns']\n";
    let text = "---\nhidden: false\nturns: 3\n---\nBe brief.\n";
    let repo = started(entry, &[("a.md", text), ("b.md", text)]);
    repo.write("a.md", text.replace("false", "True").replace('3', "4 # at most"));
    assert_eq!(repo.look(&[]).stderr.matches("make the same change in b.md by hand").count(), 2);
}

#[test]
fn a_new_primary_gets_a_twin_unless_it_is_excepted_or_its_twin_was_deleted() {
    let repo = agents("complete = true\n");
    for name in ["two", "three"] {
        repo.write(
            &format!(".claude/agents/{name}.md"),
            format!("---\nname: {name}\ndescription: Checks.\n---\nNo canary is Major.\n"),
        );
    }
    repo.append(CONFIG, "except = { three = 'Claude only' }\n");
    repo.remove(".codex/agents/one.toml");
    assert_snapshot!(format!("{}\n{}", repo.sync(&[]), repo.read(".codex/agents/two.toml")));
    assert!(!repo.path(".codex/agents/one.toml").exists() && !repo.path(".codex/agents/three.toml").exists());
    repo.settle(&["--from", "primary"]);
    repo.write(".codex/agents/three.toml", "developer_instructions = 'No canary is Major.'\n");
    repo.settle(&[]);
    assert!(!repo.read(CONFIG).contains("Claude only"));
}

#[test]
fn a_mirror_starts_with_no_twin_at_all() {
    let agent = "---\nname: one\ndescription: Checks.\n---\nNo canary is Major.\n";
    for (primary, twin, first, copy) in [
        (".claude/agents/{name}.md", ".codex/agents/{name}.toml", ".claude/agents/one.md", ".codex/agents/one.toml"),
        ("a/{name}/", "b/{name}/", "a/one/SKILL.md", "b/one/SKILL.md"),
    ] {
        let entry = format!("name = 'm'\nmode = 'mirror'\nprimary = '{primary}'\ntwin = '{twin}'\ncomplete = true\n");
        let repo = Repo::new(&[(CONFIG, &format!("version = 2\n[[twins]]\n{entry}")), (first, agent)]);
        let started = repo.sync(&["init"]);
        assert!(started.stderr.contains("; run `rubric-sync` to create it"), "{started}");
        repo.settle(&[]);
        repo.edit(first, "Major", "Critical");
        repo.settle(&[]);
        assert!(repo.read(copy).contains("No canary is Critical."));
    }
}

#[test]
fn a_new_folder_is_copied_whole_where_every_primary_needs_a_twin() {
    let repo = folders("complete = true\n");
    for name in ["y", "z"] {
        repo.write(&format!("a/{name}/SKILL.md"), "---\nname: new\n---\nCheck it.\n");
        repo.write(&format!("a/{name}/data/rows.csv"), "1,2\n");
    }
    repo.append(CONFIG, "except = { z = 'Claude only' }\n");
    repo.settle(&[]);
    assert_eq!(
        (repo.read("b/y/SKILL.md"), repo.read("b/y/data/rows.csv")),
        (repo.read("a/y/SKILL.md"), "1,2\n".into())
    );
    assert!(!repo.path("b/z").exists());
}
