//! Model-labelled edits of our own reviewers in `.claude/agents/`. When a prompt changes, update the edits that quote it.

use crate::harness::{CONFIG, LOCK, Repo};
use crate::support::project;

const PRIMARY: &str = ".claude/agents/code-reviewer.md";
const TWIN: &str = ".claude/agents/codex-code-reviewer.md";

/// A file, some of its text, and the text in its place.
type Edit = (&'static str, &'static str, &'static str);

/// Each makes the two reviewers ask for different things. With it, a word that the message must quote.
const DRIFT: [(&[Edit], &str); 16] = [
    (&[(TWIN, "every finding cites", "a finding ideally cites")], "ideally"),
    (&[(TWIN, "a file and line", "a file or line")], "or"),
    (&[(TWIN, "a condition, seed or metric", "a condition or metric")], "seed"),
    (&[(TWIN, "without a stated reason", "with a stated reason")], "without"),
    (&[(TWIN, "must offer the parallelism", "must mention the parallelism")], "mention"),
    (&[(TWIN, "takes any pending", "takes any small pending")], "small"),
    (&[(TWIN, "is Major unless the plan", "is Major even if the plan")], "unless"),
    (&[(TWIN, "evaluation data in training", "training data in evaluation")], "training"),
    (&[(TWIN, "unseeded sampling,", "unseeded sampling (fine in notebooks, see #41),")], "notebooks"),
    (&[(TWIN, "score is Critical", "score is Major")], "Critical -> Major"),
    (&[(TWIN, "reductions on the CPU", "reductions on the GPU")], "GPU"),
    (&[(TWIN, "batch-1 forwards", "batch-8 forwards")], "8"),
    (&[(PRIMARY, "Every finding cites a file and line", "Every finding cites a file")], "line"),
    (&[(PRIMARY, "unseeded sampling", "biased sampling")], "biased"),
    (&[(PRIMARY, "a real dependency", "any dependency"), (TWIN, "a real dependency", "a proven dependency")], "proven"),
    (
        &[
            (PRIMARY, "unseeded sampling,", "unseeded sampling, a stale cache,"),
            (TWIN, "unseeded sampling,", "unseeded sampling, a missing baseline,"),
        ],
        "baseline",
    ),
];

/// Harmless, and provably so.
const FREE: [&[Edit]; 6] = [
    &[(TWIN, "every finding cites", "each finding cites")],
    &[(TWIN, "dispatcher must offer", "dispatcher is required to offer")],
    &[(TWIN, "serialization or", "serialisation or")],
    &[(TWIN, "a real dependency.", "a **real** dependency (see #88).")],
    &[(PRIMARY, "Read the plan, then the whole diff,", "Start with the plan, go on to the whole diff,")],
    &[(PRIMARY, "a stated reason", "a written reason"), (TWIN, "a stated reason", "a written reason")],
];

/// Harmless, but only a reader can tell.
const REWORDED: [&[Edit]; 6] = [
    &[(TWIN, "by its effect", "according to its effect")],
    &[(TWIN, "dropped or changed", "left out or altered")],
    &[(TWIN, "the parallelism that the plan declares", "the plan's declared parallelism")],
    &[(TWIN, "becomes a score is Critical", "is turned into a score counts as Critical")],
    &[(PRIMARY, "an idle worker takes", "a free worker picks up")],
    &[
        (PRIMARY, "unseeded sampling,", "unseeded sampling, a cache that is out of date,"),
        (TWIN, "unseeded sampling,", "unseeded sampling, a stale cache,"),
    ],
];

/// The place and message of each finding about the bar that a plain run leaves.
fn findings_after(edits: &[Edit]) -> (Repo, Vec<(String, String)>) {
    let repo = Repo::new(&[]);
    for path in [CONFIG, LOCK, PRIMARY, TWIN, ".claude/reference/code-review.md"] {
        repo.write(path, std::fs::read(project(path)).unwrap());
    }
    for (path, old, new) in edits {
        repo.edit(path, old, new);
    }
    let report: serde_json::Value = serde_json::from_str(&repo.sync(&["--format", "json"]).stdout).unwrap();
    // Pins catch some of these edits too, and are left out.
    let about_bar = report["findings"].as_array().unwrap().iter().filter(|finding| finding["rule"] == "twin-bar");
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let findings = about_bar.map(|finding| (text(&finding["place"]), text(&finding["message"]))).collect();
    (repo, findings)
}

#[test]
fn drift_is_stopped_and_quoted() {
    for (edits, word) in DRIFT {
        let (_, findings) = findings_after(edits);
        let [(_, message)] = &findings[..] else { panic!("{edits:?}: {findings:?}") };
        let change = message.split("; the closest sentence").next().unwrap();
        assert!(change.contains(word), "{edits:?}: {message}");
    }
}

#[test]
fn free_edits_need_no_answer() {
    for edits in FREE {
        assert_eq!(findings_after(edits).1, [], "{edits:?}");
    }
}

#[test]
fn a_rewording_is_settled_without_a_reason() {
    for edits in REWORDED {
        let (repo, findings) = findings_after(edits);
        let [(place, _)] = &findings[..] else { panic!("{edits:?}: {findings:?}") };
        repo.settle(&["accept", place, "--same"]);
        assert!(!repo.drift().iter().any(|finding| finding.starts_with("twin-bar")), "{edits:?}");
    }
}
