//! `bar-lowered`: a severity that fell, a weaker guard, and who may approve them.

use crate::changes::judged;
use crate::harness::{CONFIG, Repo};

const PROMPT: &str = "\
## Secrets

A key in the diff is Critical. Never print a token to the log.

## Speed

A request that takes over 2 s is High. A cold cache is Low.
";
const ENTRIES: &str = "\
version = 2
follow = ['parts/*.md']
watch = ['REVIEW.md']
severities = ['High', 'Low']

[[twins]]
name = 'm'
mode = 'mirror'
primary = 'a.md'
twin = 'b.md'
keys = ['tools']

[[pin]]
id = 'keys'
why = 'Keys leak.'
in = ['a.md > Secrets', 'b.md']
tokens = ['key', 'diff']
with = ['Critical']
ordered = true

[[rule]]
id = 'no-sudo'
why = 'It asks for a password.'
in = ['*.sh', '*.md']
forbid = ['sudo', 'doas']
";

fn guarded() -> Repo {
    let files = [("a.md", PROMPT), ("b.md", PROMPT), ("parts/x.md", "Unused.\n"), ("REVIEW.md", "Be kind.\n")];
    let repo = Repo::new(&files);
    repo.write(CONFIG, ENTRIES);
    repo.settle(&["init"]);
    repo
}

fn on_both_sides(old: &str, new: &str) -> String {
    judged(guarded(), |repo| ["a.md", "b.md"].iter().for_each(|path| repo.edit(path, old, new))).concat()
}

fn in_config(old: &str, new: &str) -> Vec<String> {
    judged(guarded(), |repo| repo.edit(CONFIG, old, new))
}

#[test]
fn only_a_severity_that_is_replaced_by_a_lower_one_is_plain() {
    for (old, new, rule) in [
        ("is Critical", "is Major", "bar-lowered"),
        ("is Critical", "is Major or Minor", "bar-lowered"),
        ("2 s is High", "2 s is Low", "bar-lowered"),
        ("High. A cold cache is Low", "Low. A cold cache is High", "bar-lowered"),
        ("cache is Low", "cache is High", "bar-changed"),
        ("is Critical", "is Blocker", "bar-changed"),
        ("is Critical", "is not Critical", "bar-changed"),
        ("Never print", "Try not to print", "bar-changed"),
    ] {
        let said = on_both_sides(old, new);
        assert!(said.starts_with(rule), "{new}: {said}");
    }
}

#[test]
fn a_change_of_the_config_is_a_weaker_guard() {
    let top = |key: &str| ("version = 2", format!("version = 2\n{key}"));
    let entry = |key: &str| ("twin = 'b.md'", format!("twin = 'b.md'\n{key}"));
    let edit = |old, new: &str| (old, new.to_owned());
    for ((old, new), said) in [
        (top("extends = []"), "`agents` was dropped"),
        (top("exclude = ['*.sh']"), "`exclude` gained"),
        (top("levels = { no-sudo = 'warning' }"), "`no-sudo` gained"),
        (top("levels = { bar-lowered = 'off' }"), "`bar-lowered` gained"),
        (top("levels = { keys = 'warning' }"), "`level` went"),
        (top("levels = { keys = 'off' }"), "switched off"),
        (top("settings.no-sudo.in = ['x.sh']"), "`in` gained"),
        (edit("id = 'no-sudo'", "id = 'missing-path'"), "replaces a built-in"),
        (edit("id = 'keys'", "id = 'missing-path'"), "replaces a built-in"),
        (edit("follow = ['parts/*.md']", ""), "`follow` lost"),
        (edit("watch = ['REVIEW.md']", ""), "`watch` lost"),
        (edit("['High', 'Low']", "['Low', 'High']"), "`severities` is now"),
        (edit("keys = ['tools']", ""), "`keys` lost"),
        (edit("primary = 'a.md'", "primary = 'a.md > Speed'"), "`primary` went"),
        (entry("replace = { Critical = 'Minor' }"), "`replace` gained"),
        (entry("except = { Speed = 'slow' }"), "`except` gained"),
        (entry("loose = ['Speed']"), "`loose` gained"),
        (entry("strict = false"), "`strict` gained"),
        (entry("sections = 'Speed'"), "`sections` gained"),
        (edit("'a.md > Secrets'", "'a.md'"), "`in` went"),
        (edit(", 'b.md']", "]"), "`in` lost"),
        (edit("['key', 'diff']", "['diff', 'key']"), "`tokens` is now"),
        (edit("['key', 'diff']", "[['key', 'a'], 'diff']"), "`tokens` went"),
        (edit("with = ['Critical']", ""), "`with` lost"),
        (edit("ordered = true", "within = 'paragraph'\nordered = true"), "`within` gained"),
        (edit("ordered = true", ""), "`ordered` lost"),
        (edit("['sudo', 'doas']", "['sudo']"), "`forbid` lost"),
    ] {
        let found = in_config(old, &new);
        assert!(found.iter().any(|line| line.starts_with("bar-lowered") && line.contains(said)), "{new}: {found:?}");
    }
}

#[test]
fn unless_it_adds_a_check_or_names_the_same_text() {
    for (old, new) in [
        ("version = 2", "version = 1"),
        ("version = 2", "version = 2\nextends = ['agents', 'research-workflow']"),
        ("version = 2", "version = 2\nlevels = { no-sudo = 'error' }"),
        ("parts/*.md", "parts/**/*.md"),
        ("['High', 'Low']", "['High', 'Medium', 'Low']"),
        ("name = 'm'", "name = 'review'"),
        ("['tools']", "['model', 'tools']"),
        ("twin = 'b.md'", "twin = 'b.md'\nstrict = true"),
        ("id = 'keys'", "id = 'secrets'"),
        ("a.md > Secrets", "a.md > secrets"),
        ("['key', 'diff']", "['key', 'in', 'diff']\nnever = ['Minor']\nevery = true"),
        ("['sudo', 'doas']", "['sudo', 'doas', 'su ']"),
        ("'It asks for a password.'", "'It waits for a person.'"),
        ("[[rule]]", "[[rule]]\nid = 'no-su'\nwhy = 'Too.'\nin = '*.sh'\nforbid = 'su '\n[[rule]]"),
    ] {
        assert_eq!(in_config(old, new), [""; 0], "{new}");
    }
}

#[test]
fn a_pack_counts_as_part_of_the_config() {
    let with_pack = || {
        let repo = guarded();
        repo.write("team.toml", ENTRIES);
        repo.write(CONFIG, "version = 2\nextends = ['agents', './team.toml']\n");
        repo
    };
    assert_eq!(judged(with_pack(), |repo| repo.write(CONFIG, ENTRIES)), [""; 0]);
    assert!(judged(with_pack(), |repo| repo.edit("team.toml", ", 'doas'", ""))[0].contains("`forbid` lost"));
    let shadow = "[[pin]]\nid = 'keys/ours'\nwhy = 'Ours.'\nin = ['a.md']\ntokens = ['A']\n";
    assert!(judged(with_pack(), |repo| repo.append(CONFIG, shadow))[0].contains("it was removed"));
}

#[test]
fn a_file_that_is_no_longer_read_is_a_weaker_guard() {
    let said = judged(guarded(), |repo| repo.remove("b.md")).concat();
    assert!(said.contains("bar-lowered: `a.md`: it is still there, but `@m` no longer guards it"), "{said}");
    assert!(judged(guarded(), |repo| repo.remove(CONFIG)).concat().contains("`@m`: a weaker guard"));
}

#[test]
fn a_baseline_that_excuses_more_fails_unless_its_rule_is_new() {
    let record = |repo: &Repo| {
        repo.write("run.sh", "sudo make\n");
        assert_eq!(repo.run(&["--update-baseline"]).code, 0);
    };
    assert!(judged(guarded(), record)[0].contains("the baseline excuses 1 more"));
    let without_rule = guarded();
    without_rule.write(CONFIG, ENTRIES.split("[[rule]]").next().unwrap());
    let with_rule = |repo: &Repo| {
        repo.write(CONFIG, ENTRIES);
        record(repo);
    };
    assert_eq!(judged(without_rule, with_rule), [""; 0]);
}

#[test]
fn a_level_counts_once_it_is_on_the_base() {
    let repo = guarded();
    repo.edit(CONFIG, "version = 2", "version = 2\nlevels = { bar-changed = 'warning' }");
    assert!(judged(repo, |repo| repo.edit("REVIEW.md", "kind", "brief"))[0].starts_with("?bar-changed"));
}

#[test]
fn only_a_name_approves_and_it_lets_the_repair_of_a_config_in() {
    let repo = guarded();
    repo.append(CONFIG, "oops\n");
    repo.commit();
    repo.write(CONFIG, ENTRIES);
    repo.edit("REVIEW.md", "kind", "brief");
    assert_eq!(repo.look(&["changes", "HEAD", "--check"]).code, 1);
    let approved = repo.look(&["changes", "HEAD", "--check", "--approved-by", "maintainer"]);
    assert!(approved.code == 0 && approved.stderr.matches("approved by maintainer").count() == 2, "{approved}");
    assert_eq!(repo.look(&["changes", "HEAD", "--check", "--approved-by", " "]).code, 2);
}
