//! The keys that the later pack needed, as a team's own rules use them.

use insta::assert_snapshot;

use super::{NOTHING, august, check};
use crate::support::{CONFIG, Repo};

fn with_rule(keys: &str, files: &[(&str, &str)]) -> Repo {
    Repo::with_config(&format!("[[rule]]\nid = 'own'\nwhy = 'Ours.'\n{keys}"), files)
}

#[test]
fn a_banner_counts_at_the_top_and_for_forty_lines_below_it() {
    let router = "GCP_PROVISIONING_DISABLED = True\ndef _default_auto_lane_order():\n    return ('nibi',)\n";
    let repo = august(&[("src/lab/backends/router.py", router)]);
    let flags = ["--check-lane-order-adjective", "--check-no-unannotated-gcp-pin-guidance"];
    for (banner, line, faults) in [(40, 200, 0), (41, 81, 0), (41, 82, 2), (100, 99, 2)] {
        let mut lines = [""; 200];
        lines[banner - 1] = "<!-- LANE-ORDER-HISTORICAL: GCP is DISABLED now -->";
        lines[line - 1] = "The default is gcp-first, so pass --backend gcp.";
        repo.write("CLAUDE.md", lines.join("\n"));
        let found = repo.findings(&flags);
        assert_eq!(found.iter().filter(|it| it.ends_with(&format!(":{line}"))).count(), faults, "{found:?}");
    }
}

#[test]
fn a_forbidden_pattern_reads_a_joined_file_and_names_the_part() {
    let keys =
        "in = 'a.md'\nby = 'file'\nforbid = 'sudo\\s+rm'\njoin = { file = 'a.md', pointer = 'See', parts = 'p/*' }";
    let repo = with_rule(keys, &[("a.md", "Go.\n> See `p/b`\nrm it\n"), ("p/b", "sudo rm\n\n---\n\nFirst.\nsudo\n\n")]);
    assert_eq!(check(&repo, "own"), ["error p/b:6"]);
    assert_eq!(repo.findings(&["--files", "a.md"]), ["error own p/b:6"]);
    repo.edit("p/b", "First.", "<!-- workflow-lint: allow own: a test -->");
    assert_eq!(check(&repo, "own"), NOTHING);
}

#[test]
fn a_match_can_be_kept_to_a_try_or_a_with() {
    let code = "f()\ntry:\n    f()\nfinally:\n    with a:\n        f()\n";
    for (inside, expected) in [("try", &["error a.py:3", "error a.py:6"][..]), ("with", &["error a.py:6"])] {
        let keys = format!("in = 'a.py'\nby = 'python'\nforbid = 'f()'\nwhere.inside = '{inside}'");
        assert_eq!(check(&with_rule(&keys, &[("a.py", code)]), "own"), expected);
    }
}

#[test]
fn a_rule_that_became_data_keeps_its_settings_and_its_baseline() {
    let script = "from mirror.api import repo_exists as has\nhas(a)\napi.file_exists(a)\n";
    let settings = "settings.hub-verify-retry = { extend-functions = ['repo_exists'], module = 'mirror' }";
    let repo = Repo::with_config(settings, &[("scripts/a.py", script)]);
    assert_eq!(check(&repo, "hub-verify-retry"), ["error scripts/a.py:2", "error scripts/a.py:3"]);
    let entry = "[[finding]]\npath = 'scripts/a.py'\nrule = 'hub-verify-retry'\ntext = 'has(a)'\n";
    repo.write(".claude/rubric.baseline", format!("version = 1\n{entry}"));
    assert_eq!(check(&repo, "hub-verify-retry"), ["error scripts/a.py:3"]);
}

#[test]
fn the_findings_of_regions_say_what_is_wrong() {
    let keys = "[[rule.regions]]\nfile = ['a.md', 'b.md']\nanchor = 'Keys:'\nend = '\\n\\n'\nsame = true\n\
                tokens = ['rotate']\nat-least = 2\nwithout = ['maybe']\nmatches = '[0-9]+ days'\n\
                inner = [{ anchor = 'On a leak', tokens = ['revoke'] }]";
    let repo =
        with_rule(keys, &[("a.md", "Keys: rotate in 9 days. On a leak, rotate.\n"), ("b.md", "Keys: rotate maybe.\n")]);
    assert_snapshot!(repo.run(&[]));
}

#[test]
fn a_key_that_could_do_nothing_is_refused() {
    let repo = with_rule("", &[]);
    let start = repo.read(CONFIG);
    let mut said = String::new();
    for keys in [
        "in = 'a'\nforbid = 'a'\nwhere.inside = 'loop'",
        "in = 'a'\nby = 'python'\nforbid = '$A()'\nwhere.imported.B = 'a.b'",
        "in = 'a'\nforbid = 'a'\nunless = { pattern = 'b', open = true }",
        "in = 'a'\nforbid = 'a'\nwhen = { pattern = 'b', above = 1, file = true }",
        "in = 'a'\nforbid = 'a'\nlanguages = ['zsh']",
        "in = 'a'\nforbid = '{{names}}'\nnames = ['a']\nnmaes = ['b']",
        "in = 'a'\nforbid = 'a'\nwaiver = { text = 'OK', covers.near = { above = 101 } }",
        "regions = [{ anchor = 'a' }]",
    ] {
        repo.write(CONFIG, format!("{start}{keys}"));
        let output = repo.run(&[]);
        assert_eq!(output.code, 2, "{keys}");
        said += &output.stderr;
    }
    assert_snapshot!(said);
}
