use insta::assert_snapshot;

use crate::fixtures::{CODEX_RELEASE, composer, paraphrase};
use crate::harness::{CONFIG, Repo, finish};

fn show(repo: &Repo, columns: usize, place: &[&str]) -> String {
    let output = finish(repo.sync_command(&["show"]).args(place).env("COLUMNS", columns.to_string()));
    assert!(output.stdout.lines().all(|line| line.chars().count() <= columns), "{output}");
    output.to_string()
}

#[test]
fn the_table_has_states_pins_and_what_nothing_guards() {
    let repo = composer();
    repo.edit("a.md", "30 s", "60 s");
    assert_snapshot!(show(&repo, 80, &[]));
}

#[test]
fn twins_of_one_primary_share_a_table() {
    let repo = paraphrase();
    repo.append(CONFIG, "[[twins]]\nname = 'gemini'\nmode = 'paraphrase'\nprimary = 'a.md'\ntwin = 'c.md'\n");
    repo.write("c.md", CODEX_RELEASE.replace("## Notes", "## Changelog"));
    repo.sync(&["init"]);
    assert_snapshot!(show(&repo, 80, &["a.md"]));
}

#[test]
fn one_section_has_its_sides_next_to_each_other() {
    let repo = composer();
    repo.edit("a.md", "30 s", "60 s");
    assert_snapshot!([80, 160].map(|columns| show(&repo, columns, &["@audit > Gate 1.5"])).join("\n\n"));
}

#[test]
fn a_place_without_a_twin_and_a_wrong_one() {
    let repo = composer();
    let places = ["a.md > Report", "a.md > Reprot", "@audit > Gate 9", "@nobody"];
    assert_snapshot!(places.map(|place| show(&repo, 80, &[place])).join("\n"));
}

#[test]
fn a_program_gets_json() {
    assert_snapshot!(composer().look(&["show", "@audit > Gate 2", "--format", "json"]));
}

#[test]
fn text_outside_every_section_is_listed_also_under_a_pin() {
    let repo = Repo::new(&[
        (
            CONFIG,
            "version = 2\n[[twins]]\nname = 't'\nmode = 'paraphrase'\nprimary = 'a.md > Lens'\ntwin = 'b.md'\nsections = 'item {id}'\n\
             [[pin]]\nid = 'p'\nwhy = 'Because.'\nin = ['a.md > Report']\ntokens = ['verdict']\n",
        ),
        (
            "a.md",
            "## Lens\n\n1. A leak is Major.\n\nAll else is Minor.\n\n## Report\n\nGive a verdict. Major means FAIL.\n",
        ),
        ("b.md", "1. Major: a leak.\n"),
    ]);
    repo.sync(&["init"]);
    assert_snapshot!(show(&repo, 80, &[]));
}

#[test]
fn a_check_says_how_much_it_checked() {
    let repo = paraphrase();
    let json: serde_json::Value = serde_json::from_str(&repo.sync(&["--check", "--format", "json"]).stdout).unwrap();
    assert_snapshot!(format!("{}\n{}", json["checked"], repo.sync(&["--check", "--format", "pretty"])));
    let idle = Repo::new(&[(CONFIG, "version = 2\n")]).sync(&["--check"]);
    assert!(idle.to_string().contains("this run checked nothing; add a `[[twins]]` entry"), "{idle}");
}
