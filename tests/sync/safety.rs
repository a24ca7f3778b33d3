//! No write of a mirror loses text.

use insta::assert_snapshot;

use crate::fixtures::started;
use crate::harness::{CONFIG, LOCK, Repo};

const MIRROR: &str = "[[twins]]\nname = 'm'\nmode = 'mirror'\nprimary = 'a.md'\ntwin = 'b.md'\n";
const NESTED: &str =
    "## Build\n\nIt compiles.\n\n### Notes\n\nUse the cache.\n\n## Ship\n\nIt deploys.\n\n### Notes\n\nTag it first.\n";

fn pair(text: &str, keys: &str) -> Repo {
    started(&format!("{MIRROR}{keys}"), &[("a.md", text), ("b.md", text)])
}

fn accepted(primary: &str, twin: &str) -> Repo {
    let repo = Repo::with_config(MIRROR, &[("a.md", primary), ("b.md", twin)]);
    repo.settle(&["init", "--accept"]);
    repo
}

#[test]
fn an_empty_file_or_a_pointer_is_copied_in_neither_direction() {
    let rubric = "## Data\n\nA lost row is Critical, and so is a row that is written twice.\n";
    let entry = "[[twins]]\nname = 'm'\nmode = 'mirror'\nprimary = 'app/ONE.md'\ntwin = 'app/TWO.md'\n";
    for (hollow, other, from) in [("app/ONE.md", "TWO.md", "primary"), ("app/TWO.md", "ONE.md", "twin")] {
        for text in
            ["", "## Data\n", &format!("@{other}\n"), &format!("See [that](./{other}).\n"), "Read docs/rules.md.\n"]
        {
            let repo = started(entry, &[("app/ONE.md", rubric), ("app/TWO.md", rubric)]);
            repo.write(hollow, text);
            for arguments in [&[][..], &["--from", from], &["--from", from, "@m > Data"]] {
                let output = repo.sync(arguments);
                assert!(output.code == 1 && output.stderr.contains("the only copy"), "{text}: {output}");
                assert_eq!(repo.read(&format!("app/{other}")), rubric);
            }
        }
    }
}

#[test]
fn an_emptied_primary_gets_all_of_its_text_back_or_none() {
    let edited = "Be brief.\n\n## A\n\nOne more.\n\n## B\n\nTwo.\n";
    for (named, restored) in [(&[][..], edited), (&["@m > A"], "")] {
        let repo = pair("Be brief.\n\n## A\n\nOne.\n\n## B\n\nTwo.\n", "");
        repo.write("b.md", edited);
        repo.write("a.md", "");
        repo.sync(&[&["--from", "twin"], named].concat());
        assert_eq!([repo.read("a.md"), repo.read("b.md")], [restored, edited]);
    }
}

#[test]
fn a_sentence_that_the_primary_still_has_stays_in_the_twin() {
    let twin = "## Scope\n\nRead the diff.\n\n## Safety\n\nA leak is Critical.\n\n## Tone\n\nBe brief.\n";
    let repo = pair(twin, "");
    // The first section takes the title of the second, which is deleted.
    repo.write("a.md", "## Safety\n\nRead the diff.\n\n## Tone\n\nBe brief.\n");
    repo.sync(&["accept", "@m > Safety", "--reason", "it is meant"]);
    repo.sync(&[]);
    assert!(repo.read("b.md").contains("Read the diff."), "{}", repo.read("b.md"));
}

#[test]
fn a_sides_own_section_is_replaced_only_when_it_is_named() {
    let (shared, own) = ("## Scope\n\nRead the diff.\n", "\n## Notes\n\nThe sandbox has no network.\n");
    let repo = pair(shared, "");
    repo.write("b.md", format!("{shared}{own}"));
    repo.settle(&["accept", "@m > Notes", "--reason", "only the twin runs there"]);
    repo.write("a.md", format!("{shared}\n## Notes\n\nTag it first.\n"));
    for arguments in [&[][..], &["--from", "primary"]] {
        assert_eq!(repo.sync(arguments).code, 1);
        assert!(repo.read("b.md").ends_with(own));
    }
    repo.settle(&["--from", "primary", "@m > Notes"]);
    assert_eq!(repo.read("b.md"), repo.read("a.md"));
}

#[test]
fn an_accepted_line_stays_under_its_parent_when_its_title_repeats() {
    let repo = accepted(NESTED, &NESTED.replace("Use the cache.", "Use the cache.\n\nThe sandbox has none."));
    let added = "## Plan\n\nIt is written down.\n\n### Notes\n\nName an owner.\n\n";
    repo.write("a.md", format!("{added}{}", NESTED.replace("the cache", "the shared cache")));
    repo.settle(&[]);
    assert_eq!(
        repo.read("b.md"),
        format!("{added}{}", NESTED.replace("Use the cache.", "Use the shared cache.\n\nThe sandbox has none."))
    );
}

#[test]
fn a_section_of_the_twins_own_moves_with_its_parent_and_excuses_no_namesake() {
    let own = "### Tools\n\nUse the shell.\n\n";
    let repo = accepted(NESTED, &NESTED.replace("## Ship", &format!("{own}## Ship")));
    let (build, ship) = NESTED.split_at(NESTED.find("## Ship").unwrap());
    let ship = format!("{ship}\n### Tools\n\nCall the release bot.\n\n");
    repo.write("a.md", format!("{ship}{build}"));
    repo.settle(&[]);
    assert_eq!(repo.read("b.md").trim_end(), format!("{ship}{build}{own}").trim_end());
}

#[test]
fn from_keeps_accepted_lines_unless_their_section_is_named() {
    let repo = accepted("## A\n\n- one\n- two\n\nOnly Claude.\n", "## A\n\n- one\n- two\n- only Codex\n");
    repo.edit("b.md", "## A", "## B");
    repo.settle(&["--from", "twin"]);
    assert_eq!(repo.read("a.md"), "## B\n\n- one\n- two\n\nOnly Claude.\n");
    repo.edit("b.md", "- one\n", "");
    repo.settle(&["--from", "primary"]);
    assert_eq!(repo.read("b.md"), "## B\n\n- one\n- two\n- only Codex\n");
    repo.settle(&["--from", "primary", "@m > B"]);
    assert_eq!(repo.read("b.md"), repo.read("a.md"));
}

#[test]
fn a_change_is_merged_by_words_around_an_accepted_difference() {
    let primary = "## A\n\nRun it on the host and wait 5 min.\nCall find.ps1 next.\n\n- A leak is Major.\n";
    let twin = "## A\n\nRun it in the sandbox and\nwait 5 min. Ask the memory tool.\n\n* A leak is Major.\n";
    // The edit of the primary, then what the twin gets, or `None` if a person must answer.
    let cases = [
        ("5 min", "9 min", Some(twin.replace("5 min", "9 min"))),
        ("is Major.\n", "is Major.\n- A hang is Minor.\n", Some(format!("{twin}- A hang is Minor.\n"))),
        ("find.ps1", "find.py", None),
        ("on the host", "in the sandbox", Some(twin.to_owned())),
        ("on the host", "on a server", None),
        ("Call find.ps1 next", "You must call find.ps1 3 times", None),
    ];
    for (old, new, expected) in cases {
        let repo = accepted(primary, twin);
        repo.edit("a.md", old, new);
        let output = repo.sync(&[]);
        assert_eq!(output.code, i32::from(expected.is_none()), "{new}: {output}");
        assert_eq!(repo.read("b.md"), expected.as_deref().unwrap_or(twin));
    }
}

#[test]
fn a_twin_may_change_punctuation_but_not_a_sign_or_a_number() {
    let text = "## A\n\nBe blunt—not rude. Allow 1,000 rows; run `a; b` at -5.\n";
    for (old, new, code) in [
        ("blunt—not", "blunt, not", 0),
        ("rows;", "rows,", 0),
        ("1,000", "1.000", 1),
        ("a; b", "a b", 1),
        ("-5", "5", 1),
    ] {
        let repo = pair(text, "");
        repo.edit("b.md", old, new);
        assert_eq!(repo.sync(&[]).code, code, "{new}");
        assert_eq!((repo.read("a.md"), repo.read("b.md")), (text.to_owned(), text.replace(old, new)));
    }
}

#[test]
fn text_that_was_moved_out_of_reach_is_not_dropped() {
    let text = "## Gate 1\n\nIt builds.\n\n## Gate 2\n\nA leak is Critical. A typo is Minor.\n";
    for (old, new) in [("## Gate 2", "## Last"), (" A typo", "\n\n## Asides\n\nA typo")] {
        let repo = pair(text, "sections = 'Gate {id}'");
        repo.edit("a.md", old, new);
        let output = repo.sync(&[]);
        assert!(output.code == 1 && output.stderr.contains("a.md still has this text"), "{output}");
        assert_eq!(repo.read("b.md"), text);
    }
    let repo = pair(text, "");
    repo.write("a.md", "## Gate 1\n\nIt builds. A typo is Minor.\n\n## Gate 2\n\nA leak is Critical.\n");
    repo.edit("b.md", "It builds.", "It links.");
    assert_eq!(repo.look(&[]).code, 1);
}

#[test]
fn a_write_that_would_break_the_twin_is_refused() {
    let entry = "[[twins]]\nname = 'm'\nmode = 'mirror'\nprimary = 'a.md'\ntwin = 'b.md > fence:## A'\n";
    let fenced = started(entry, &[("a.md", "## A\n\nOne.\n"), ("b.md", "```\n## A\n\nOne.\n```\n\nMine.\n")]);
    fenced.append("a.md", "\n```sh\nmake\n```\n");
    let open = accepted("## A\n\nOne.\n", "## A\n\nOne.\n\n## Mine\n\nOwn text.\n");
    open.append("a.md", "\n<!-- not closed\n");
    assert!(open.look(&[]).stderr.contains("a comment in a.md is still open"));
    assert_snapshot!(fenced.look(&[]).stdout);
}

#[test]
fn a_read_only_twin_is_left_alone() {
    let repo = pair("Old.\n", "");
    let mut permissions = std::fs::metadata(repo.path("b.md")).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(repo.path("b.md"), permissions).unwrap();
    repo.write("a.md", "New.\n");
    let output = repo.look(&[]);
    assert_eq!(output.stdout, "b.md: not written, and left as it was: it is read-only\n");
    assert!(output.stderr.contains("see above why it was not written"), "{output}");
}

#[test]
fn keys_are_not_copied_as_text_while_their_frontmatter_is_open() {
    let repo = pair("---\nname: ship\n---\nTag it.\n", "");
    repo.edit("a.md", "ship\n---", "ship");
    let output = repo.look(&[]);
    assert!(output.code == 1 && output.stderr.contains("a.md has no closing `---`"), "{output}");
}

#[test]
fn prompts_that_are_ignored_with_the_config_are_checked_and_reach_no_tracked_file() {
    let private = |ignored: &str| {
        let repo = pair("Old.\n", "");
        repo.write(".gitignore", ignored);
        repo.write("a.md", "The key is hunter2.\n");
        assert_eq!(repo.sync(&["--check"]).code, 1, "{ignored}");
        repo.sync(&[]);
        [repo.read("b.md"), repo.read(LOCK)].map(|text| text.contains("hunter2"))
    };
    assert_eq!(private(".claude/\na.md\n"), [false, false]);
    assert_eq!(private("rubric.toml\na.md\nb.md\n"), [false, false]);
    assert!(private(".claude/\na.md\nb.md\n")[0]);
}

#[test]
fn replace_takes_whole_words() {
    let repo = started(
        &format!("{MIRROR}replace = {{ Edit = 'patch' }}"),
        &[("a.md", "Use Edit.\n"), ("b.md", "Use patch.\n")],
    );
    repo.append("b.md", "\nThen dispatch it.\n");
    repo.settle(&["--from", "twin"]);
    repo.append("a.md", "\nEditors Edit.\n");
    repo.settle(&[]);
    assert_eq!(repo.read("a.md"), "Use Edit.\n\nThen dispatch it.\n\nEditors Edit.\n");
    assert_eq!(repo.read("b.md"), "Use patch.\n\nThen dispatch it.\n\nEditors patch.\n");
}

#[test]
fn what_makes_no_block_of_its_own_is_compared_too() {
    let cases = [
        ("Rules\n=====\n\nOne.\n", "Rules\n=====\n\n[p]: mine.md\n\nOne.\n"),
        ("<code>\nif a:\n  b()\nc()\n</code>\n", "<code>\nif a:\n  b()\n  c()\n</code>\n"),
    ];
    for (text, edited) in cases {
        let repo = pair(text, "");
        repo.write("b.md", edited);
        assert_eq!(repo.look(&[]).code, 1, "{edited}");
    }
}

#[test]
fn a_deletion_in_the_twin_outlasts_a_new_title() {
    let repo = pair("## A\n\nOne.\n\n## B\n\nNot for the twin.\n", "");
    repo.write("b.md", "## A\n\nOne.\n");
    repo.edit("a.md", "## B", "## C");
    assert_eq!(repo.sync(&[]).code, 1);
    assert_eq!(repo.read("b.md"), "## A\n\nOne.\n");
}

#[test]
fn a_conflict_in_the_lock_keeps_a_reason_and_overwrites_nothing() {
    let merged = |theirs: &dyn Fn(&Repo)| {
        let repo = pair("## A\n\nOne here.\n\nTwo here.\n\n```\nthree\n```\n", "");
        repo.commit();
        repo.git("checkout -qb other");
        theirs(&repo);
        repo.commit();
        repo.git("checkout -q main");
        repo.edit("a.md", "three", "ours");
        repo.settle(&[]);
        repo.commit();
        assert_eq!(repo.git("merge other").code, 1);
        repo
    };
    let repo = merged(&|repo| {
        repo.edit("b.md", "One here", "One there");
        repo.settle(&["accept", "@m > A", "--reason", "it runs elsewhere"]);
    });
    repo.settle(&[]);
    assert!(repo.read(LOCK).contains("it runs elsewhere"));

    let repo = merged(&|repo| {
        repo.edit("a.md", "three", "theirs");
        repo.settle(&[]);
    });
    assert!(repo.look(&[]).stderr.contains("it has conflict markers"));
    repo.git("checkout --theirs a.md");
    repo.git("checkout --ours b.md");
    assert_eq!((repo.sync(&[]).code, repo.sync(&[]).code), (1, 1));
    assert!(repo.read("b.md").contains("ours"));
}

#[test]
fn a_files_own_title_and_banner_are_no_drift_and_hide_nothing() {
    let twin = "<!-- Synced from a.md -->\n\n# Triage\n\nA crash is Major.\n";
    let repo = started(MIRROR, &[("a.md", "A crash is Major.\n"), ("b.md", twin)]);
    repo.edit("a.md", "Major", "Critical");
    repo.settle(&[]);
    assert_eq!(repo.read("b.md"), twin.replace("Major", "Critical"));
}

#[test]
fn a_stale_key_leaves_the_config_and_the_rest_stays() {
    let text = "## A\n\nOne.\n";
    let twin = "## A\n\nOne.\n\n## Kept\n\nMine.\n";
    let cases = [
        ("except = { Kept = 'k', Gone = 'g' } # why\n", "except = { Kept = 'k' } # why\n"),
        ("except = { Gone = 'g', Kept = 'k' }\n", "except = { Kept = 'k' }\n"),
        (
            "[twins.except]\n# Both are Codex's.\nGone = 'g'\nKept = 'k'\n",
            "[twins.except]\n# Both are Codex's.\nKept = 'k'\n",
        ),
    ];
    for (keys, left) in cases {
        let repo = Repo::with_config(&format!("{MIRROR}{keys}"), &[("a.md", text), ("b.md", twin)]);
        assert_eq!(repo.sync(&["init"]).code, 1);
        let config = repo.read(CONFIG);
        repo.settle(&[]);
        assert_eq!(repo.read(CONFIG), config.replace(keys, left));
    }
}

#[test]
fn an_excepted_section_is_watched_and_keeps_its_reason_under_a_new_title() {
    let config = format!("version = 2\n{MIRROR}except = {{ Verdict = 'the caller decides' }}\n");
    let own = "\n## Verdict\n\nAny Major finding blocks the merge. Post it with post.sh.\n";
    let repo = Repo::new(&[(CONFIG, &config), ("a.md", &format!("One.\n{own}")), ("b.md", "One.\n")]);
    repo.settle(&["init"]);
    repo.edit("a.md", "post.sh", "post.py");
    assert_eq!(repo.look(&[]).code, 1);
    repo.settle(&["accept", "@m > Verdict", "--same"]);
    repo.edit("a.md", "## Verdict", "## Outcome");
    repo.edit("a.md", "Major", "Critical");
    assert_snapshot!(repo.sync(&[]));
    assert!(repo.read(LOCK).contains("the caller decides") && repo.read("b.md") == "One.\n");
    repo.settle(&["accept", "@m > Outcome", "--reason", "only the worst should block"]);
    repo.settle(&["--check"]);
}

#[test]
fn a_relative_link_leads_to_the_same_file_from_both_sides() {
    let entry = "[[twins]]\nname = 'm'\nmode = 'mirror'\nprimary = 'a.md'\ntwin = 'x/y/b.md'\n";
    let repo = started(entry, &[("a.md", "One.\n"), ("x/y/b.md", "One.\n"), ("docs/style.md", ""), ("x/tips.md", "")]);
    repo.append("a.md", "\nSee [style](docs/style.md#tone) and [more](https://example.com/a.md).\n");
    repo.settle(&[]);
    assert!(repo.read("x/y/b.md").contains("(../../docs/style.md#tone) and [more](https://example.com/a.md)"));
    repo.append("x/y/b.md", "\nAnd [tips](../tips.md).\n");
    repo.settle(&["--from", "twin"]);
    assert!(repo.read("a.md").contains("(docs/style.md#tone)") && repo.read("a.md").contains("[tips](x/tips.md)"));
}
