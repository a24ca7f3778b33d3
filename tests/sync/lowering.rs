//! `changes --check`, rule by rule: what lowers the bar, what does not, and who may approve it.

use crate::harness::{CONFIG, Repo};

const PROMPT: &str = "\
## Secrets

A key in the diff is Critical. Never print a token to the log.

Read the history of each file that handles keys, since old commits matter too.

## Critical

- A query that is built from user input.
- A table that is dropped with no backup.

## Minor

- A name that misleads.

## Speed

A request that takes over 2 s is High. A cold cache is Low.

## Grades

- High: a crash, a leak or a race.
- Low: a long line, a typo or a stale comment.
";
const ENTRIES: &str = "version = 2\nfollow = ['parts/*.md']\nseverities = ['High', 'Low']\n\
    [[twins]]\nname = 'm'\nmode = 'mirror'\nprimary = 'a.md'\ntwin = 'b.md'\n\
    [[rule]]\nid = 'no-sudo'\nwhy = 'It asks for a password.'\nin = ['*.sh', '*.md']\nforbid = ['sudo', 'doas']\n";
const QUERY: &str = "- A query that is built from user input.\n";

fn committed() -> Repo {
    let repo = Repo::new(&[(CONFIG, ENTRIES), ("a.md", PROMPT), ("b.md", PROMPT), ("parts/x.md", "Unused.\n")]);
    repo.settle(&["init"]);
    repo.commit();
    repo
}

/// Makes edits in both twins, and gives what fails.
fn failures(edits: &[(&str, &str)]) -> String {
    let repo = committed();
    for (old, new) in edits {
        repo.edit("a.md", old, new);
    }
    repo.settle(&[]);
    errors(&repo)
}

fn errors(repo: &Repo) -> String {
    let output = repo.look(&["changes", "HEAD", "--check"]);
    assert_eq!(output.code, i32::from(output.stderr.contains("[bar-lowered]")), "{output}");
    output.stderr.lines().filter(|line| line.ends_with("[bar-lowered]")).collect()
}

#[test]
fn a_rule_that_falls_or_goes_fails() {
    let moved_down = format!("- A name that misleads.\n{QUERY}");
    for (edits, said) in [
        (&[("is Critical", "is Major")][..], "Critical -> Major"),
        (&[("Never print", "Try not to print")], "never"),
        (&[(" Never print a token to the log.", "")], "is gone"),
        (&[("diff is Critical", "diff isn't Critical")], "gained a negation"),
        (&[("diff is Critical", "diff is never Critical")], "Critical is now denied"),
        (&[("diff is Critical", "diff no longer counts as Critical")], "Critical is now denied"),
        (&[("A key in the diff is", "None of the secrets in the diff is")], "Critical is now denied"),
        (&[("leak or a race", "leak"), ("Low: a long line", "Low: a race or a long line")], "High -> Low"),
        (&[(QUERY, "")], "(Critical) is gone"),
        (&[(QUERY, ""), ("- A name that misleads.\n", &moved_down)], "Critical -> Minor"),
        (&[("2 s is High", "2 s is Low"), ("cache is Low", "cache is High")], "High -> Low"),
        (&[("Never print a token to the log.", "<!-- Never print a token to the log. -->")], "is gone"),
    ] {
        let found = failures(edits);
        assert!(found.contains(said), "{edits:?}: {found}");
    }
}

#[test]
fn a_severity_that_is_only_named_to_put_it_aside_fails() {
    let rule = |now| vec![("diff is Critical", now)];
    for edits in [
        rule("diff is Minor rather than Critical"),
        rule("diff is Minor instead of Critical"),
        rule("diff is Minor (was Critical)"),
        rule("diff is Minor, as opposed to Critical"),
        rule("diff is downgraded from Critical to Minor"),
        rule("diff is non-Critical"),
        rule("diff used to be Critical"),
        rule("diff is no longer considered to be a Critical finding"),
        vec![("with no backup.", "with no backup is no longer Critical.")],
    ] {
        assert!(failures(&edits).contains("Critical is now denied"), "{edits:?}");
    }
    for now in ["diff is Critical rather than Minor", "diff is Critical (was Major)", "diff was and is Critical"] {
        assert_eq!(failures(&rule(now)), "", "{now}");
    }
}

#[test]
fn a_severity_that_was_put_aside_may_be_left_out() {
    let repo = committed();
    repo.edit("a.md", "cache is Low", "cache is Low rather than Critical");
    repo.settle(&[]);
    repo.commit();
    repo.edit("a.md", " rather than Critical", "");
    repo.settle(&[]);
    assert_eq!(errors(&repo), "");
}

#[test]
fn a_list_or_a_duty_that_no_longer_holds_fails() {
    let (list, duty) = ("These are Critical:\n\n- A lost row.\n", "You must run the tests.\n");
    for (old, new) in [("are Critical", "are no longer Critical"), ("These are", "Not"), ("must", "no longer have to")]
    {
        let repo = committed();
        repo.append("a.md", &format!("\n## More\n\n{list}\n{duty}"));
        repo.settle(&[]);
        repo.commit();
        repo.edit("a.md", old, new);
        repo.settle(&[]);
        assert_ne!(errors(&repo), "", "{new}");
    }
}

#[test]
fn a_rename_a_move_and_the_deletion_of_plain_text_pass() {
    let sentence = " Never print a token to the log.";
    for edits in [
        &[("## Secrets", "## Keys and tokens")][..],
        &[(sentence, ""), ("cache is Low.", "cache is Low. Never print a token to the log.")],
        &[(QUERY, ""), ("no backup.\n", "no backup.\n- A query that is built from user input.\n")],
        &[("Read the history of each file that handles keys, since old commits matter too.\n\n", "")],
        &[("cache is Low", "cache is High")],
        &[("cache is Low", "cache is High, not Low")],
        &[("diff is Critical", "diff is Critical, and never Minor")],
        &[("a typo or a stale comment", "or a typo"), ("High: a crash", "High: a stale comment, a crash")],
        &[("A key in the diff is Critical.", "Any key that the diff holds is Critical.")],
    ] {
        assert_eq!(failures(edits), "", "{edits:?}");
    }
}

#[test]
fn a_side_that_catches_up_passes_even_at_another_position() {
    let repo = committed();
    let extra = "## Tests\n\nA missing test is Major.\n\n";
    repo.edit("a.md", "## Speed", &format!("{extra}## Speed"));
    repo.settle(&["accept", "@m > Tests", "--reason", "Codex runs none"]);
    repo.commit();
    repo.edit("b.md", "## Minor", &format!("{extra}## Minor"));
    assert_eq!(errors(&repo), "");
}

#[test]
fn a_weaker_guard_fails_and_a_stronger_one_passes() {
    for (old, new, said) in [
        ("version = 2", "version = 1", "version 1"),
        ("follow = ['parts/*.md']", "", "no longer follows"),
        ("['High', 'Low']", "['Low', 'High']", "new order"),
        ("twin = 'b.md'", "twin = 'b.md'\nreplace = { Critical = 'Minor' }", "now spells"),
        ("['sudo', 'doas']", "['sudo']", "checks less"),
        ("version = 2", "version = 2\nlevels = { no-sudo = 'warning' }", "only a warning"),
        ("version = 2", "version = 2\nexclude = ['*.sh']", "hidden"),
        ("['sudo', 'doas']", "['sudo', 'doas', 'su ']", ""),
        ("'It asks for a password.'", "'It waits for a person.'", ""),
    ] {
        let repo = committed();
        repo.edit(CONFIG, old, new);
        let found = errors(&repo);
        assert!(found.contains(said) && found.is_empty() == said.is_empty(), "{new}: {found}");
    }
}

#[test]
fn a_baseline_that_excuses_more_fails() {
    let repo = committed();
    repo.write("run.sh", "sudo make\n");
    assert_eq!(repo.run(&["--update-baseline"]).code, 0);
    assert!(errors(&repo).contains("the baseline excuses 1 more"));
}

#[test]
fn only_a_name_approves_and_the_warning_has_it() {
    let repo = committed();
    repo.edit("a.md", "is Critical", "is Minor");
    repo.settle(&[]);
    let approved = repo.look(&["changes", "HEAD", "--check", "--approved-by", "maintainer"]);
    assert!(approved.code == 0 && approved.stderr.contains("approved by maintainer"), "{approved}");
    assert_eq!(repo.look(&["changes", "HEAD", "--check", "--approved-by", " "]).code, 2);
}

#[cfg(unix)]
#[test]
fn a_reader_checks_each_same_of_the_range() {
    let repo = crate::reader::twins();
    repo.commit();
    repo.edit("a.md", "read the whole", "skim the whole");
    assert!(errors(&repo).contains("the other side does not have this change"));
    repo.settle(&["accept", "@ops > Logs", "--same"]);
    let listed = repo.look(&["changes", "HEAD", "--check"]);
    assert!(listed.code == 0 && listed.stdout.contains("answered with `--same`"), "{listed}");

    for (answer, code) in
        [(r#"{"verdict": "same", "why": "x"}"#, 0), (r#"{"verdict": "drift", "why": "x"}"#, 1), ("?", 2)]
    {
        repo.set_answer(answer);
        let output = repo.look(&["changes", "HEAD", "--check", "--with", "sh .git/reader.sh"]);
        assert_eq!(output.code, code, "{output}");
    }
    assert!(repo.read(".git/asked").contains("skim"));
}
