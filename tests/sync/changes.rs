use insta::assert_snapshot;

use crate::fixtures::{PRIMARY, TWIN, composer, mirror, paraphrase};
use crate::harness::{CONFIG, LOCK, Repo};

/// What `changes --check` says of an edit, which must pass or fail as given.
#[track_caller]
fn judged(repo: Repo, code: i32, edit: impl Fn(&Repo)) -> String {
    repo.commit();
    edit(&repo);
    let output = repo.look(&["changes", "HEAD", "--check"]);
    assert_eq!(output.code, code, "{output}");
    output.stdout.lines().filter(|line| line.starts_with("- ")).collect::<Vec<_>>().join("\n")
}

fn on_both_sides(repo: &Repo, old: &str, new: &str) {
    ["a.md", "b.md"].iter().for_each(|path| repo.edit(path, old, new));
    repo.settle(&[]);
}

#[test]
fn the_summary_reads_as_a_pull_request_comment() {
    let repo = paraphrase();
    repo.commit();
    repo.git("checkout -qb ticket");
    on_both_sides(&repo, "Major", "Minor");
    on_both_sides(&repo, "## ", "## <b>Keys</b>\n\nAn old key is Critical.\n\n## ");
    repo.append(
        CONFIG,
        "[[pin]]\nid = 'keys'\nwhy = 'Keys leak.'\nin = ['a.md']\ntokens = ['<old> *key']\nlevel = 'warning'\n",
    );
    repo.commit();
    repo.git("checkout -q main");
    on_both_sides(&repo, "Critical", "Blocker");
    repo.commit();
    assert_snapshot!(repo.look(&["changes", "main...ticket", "--check"]));
    assert_eq!(repo.look(&["changes", "main...ticket"]).code, 0);
    assert_eq!(repo.look(&["changes", "main..main"]).stdout, "The bar has not moved in `main..main`.\n");
}

#[test]
fn a_lower_bar_fails_however_it_was_reached() {
    let remake_lock = |repo: &Repo| {
        repo.remove(LOCK);
        repo.settle(&["init", "--accept"]);
    };
    let said = [
        judged(paraphrase(), 1, |repo| {
            repo.edit("a.md", "## 3. Notes\n\nGaps in the release notes are Minor.\n", "");
            repo.edit("b.md", "## Notes\n\nMinor, for gaps in the release notes.\n", "");
        }),
        judged(paraphrase(), 1, |repo| {
            repo.edit("a.md", "must not", "may");
            remake_lock(repo);
        }),
        judged(mirror(), 1, |repo| {
            repo.edit(TWIN, "is Major", "is Minor");
            remake_lock(repo);
        }),
        judged(mirror(), 1, |repo| {
            repo.edit(PRIMARY, "## Crashes\n\n- A crash is Major", "## Hangs\n\n- A crash is Nit");
            repo.settle(&[]);
        }),
        judged(composer(), 1, |repo| {
            repo.edit("a.md", "is Major", "is Minor");
            repo.settle(&["accept", "@audit > Gate 1.5", "--reason", "too noisy"]);
        }),
        judged(paraphrase(), 1, |repo| repo.remove(CONFIG)),
        judged(mirror(), 1, |repo| repo.append(TWIN, "model = \"\n")),
        judged(composer(), 1, |repo| repo.edit(CONFIG, "tags =", "# tags =")),
        judged(composer(), 1, |repo| repo.edit(CONFIG, "extends = []", "extends = []\nlevels = { twin-bar = 'off' }")),
    ];
    assert_snapshot!(said.join("\n"));
}

#[test]
fn a_weakened_pin_fails() {
    let edits = [
        ("with = [\"Critical\"]", ""),
        ("with = [\"Critical\"]", "with = [\"Critical\"]\nwithin = 'paragraph'"),
        ("with = [\"Critical\"]", "with = [\"Critical\"]\nlevel = 'warning'"),
        ("[\"tested restore\"]", "[[\"tested restore\", \"the\"]]"),
        ("@audit > Gate 1\"", "a.md > Gate 1\""),
        ("@audit > Gate 1\"", "@audit\""),
        ("extends = []", "extends = []\nlevels = { restore = 'off' }"),
    ];
    assert_snapshot!(edits.map(|(old, new)| judged(composer(), 1, |repo| repo.edit(CONFIG, old, new))).join("\n"));
}

#[test]
fn what_lowers_nothing_passes() {
    let said = [
        judged(paraphrase(), 0, |repo| on_both_sides(repo, "Major", "Critical")),
        judged(paraphrase(), 0, |repo| on_both_sides(repo, "2 h", "4 h")),
        judged(paraphrase(), 0, |repo| {
            repo.edit("b.md", "Major", "Minor");
            repo.settle(&["accept", "@release > Canary", "--reason", "Codex sees no metrics"]);
        }),
        judged(composer(), 0, |repo| repo.edit(CONFIG, "\"restore\"", "\"backups\"")),
        judged(composer(), 0, |repo| repo.edit(CONFIG, "\"tested restore\"", "\"no tested restore\"")),
        judged(composer(), 0, |repo| {
            repo.edit("a.md", "Gate 1:", "Gate 0:");
            repo.edit(CONFIG, "Gate 1\"", "Gate 0\"");
            repo.settle(&[]);
        }),
        judged(paraphrase(), 0, |repo| {
            repo.git("mv b.md c.md");
            repo.edit(CONFIG, "b.md", "c.md");
            repo.settle(&["init"]);
        }),
    ];
    assert_snapshot!(said.join("\n"));
}

#[test]
fn fixing_drift_that_was_committed_passes() {
    let repo = paraphrase();
    repo.edit("a.md", "must not", "must");
    judged(repo, 0, |repo| repo.edit("a.md", "must", "must not"));
}

#[test]
fn a_root_below_the_repository_is_read() {
    let (outer, inner) = (Repo::new(&[]), paraphrase());
    [CONFIG, LOCK, "a.md", "b.md"].iter().for_each(|path| outer.write(&format!("sub/{path}"), inner.read(path)));
    outer.commit();
    outer.edit("sub/b.md", "Major", "Minor");
    assert!(outer.look(&["changes", "HEAD", "--root", "sub"]).stdout.contains("in the twin: Major -> Minor"));
}

#[test]
fn a_revision_that_is_not_there_says_what_to_fetch() {
    let repo = paraphrase();
    repo.commit();
    on_both_sides(&repo, "2 h", "4 h");
    repo.commit();
    assert_eq!(repo.git(&format!("clone -q --depth 1 file://{} shallow", repo.path("").display())).code, 0);
    let runs = [
        ["--root", ".", "changes", "nowhere"],
        ["--root", "shallow", "changes", "HEAD~1"],
        ["--root", "shallow", "changes", "origin/base...HEAD"],
    ];
    assert_snapshot!(runs.map(|arguments| repo.sync(&arguments).to_string()).join("\n"));
}
