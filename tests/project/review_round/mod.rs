//! `.claude/workflows/review-round.js`, run as it is saved against scripted agents.

mod engine;

use engine::Run;
use serde_json::{Value, json};

const SCRIPT: &str = include_str!("../../../.claude/workflows/review-round.js");

/// What the script promises about the order of its agents.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Promise {
    CodexRunsBesideTheLenses,
    FallbackOnlyWithoutCodex,
    FallbackWaitsForBothLenses,
    OneBuildAtATime,
    StateIsPerRound,
    BothFailedIsAnError,
}
use Promise::*;

const PROMISES: [Promise; 6] = [
    CodexRunsBesideTheLenses,
    FallbackOnlyWithoutCodex,
    FallbackWaitsForBothLenses,
    OneBuildAtATime,
    StateIsPerRound,
    BothFailedIsAnError,
];

impl Promise {
    fn holds(self, script: &str) -> bool {
        match self {
            CodexRunsBesideTheLenses => {
                let run = review(script, json!({}));
                let [built, read, codex] =
                    ["correctness:1", "compute:1", "codex:1"].map(|label| run.call(label).unwrap());
                built.overlaps(read) && codex.overlaps(built) && codex.overlaps(read)
            }
            FallbackOnlyWithoutCodex => review(script, json!({})).call("fallback:1").is_none(),
            FallbackWaitsForBothLenses => without_codex(script).iter().all(|run| {
                let start = run.call("fallback:1").unwrap().start;
                ["correctness:1", "compute:1"].iter().all(|lens| run.call(lens).unwrap().end <= start)
            }),
            OneBuildAtATime => without_codex(script).iter().all(|run| {
                let builds: Vec<_> = run.calls.iter().filter(|call| call.builds()).collect();
                builds.len() > 1 && builds.windows(2).all(|pair| !pair[0].overlaps(pair[1]))
            }),
            StateIsPerRound => {
                let run = review(script, json!({ "codex:1": { "gives": null }, "compute:1": blocks(1) }));
                run.outcome.unwrap()["rounds"][1]["reviewers"][2] == "codex"
            }
            BothFailedIsAnError => failures().iter().all(|failure| {
                let run = review(script, json!({ "codex:1": failure, "fallback:1": failure }));
                run.outcome.is_err_and(|error| error.contains("neither Codex nor the fallback"))
            }),
        }
    }
}

#[test]
fn the_script_keeps_every_promise() {
    assert_eq!(broken_promises(SCRIPT), []);
}

const BATCH: &str = "const [built, read, codex] = await parallel([...lenses, () => review(CODEX, round)])";
const FALL_BACK: &str = "codexFailed ? await review(FALLBACK, round) : codex";

#[test]
fn mutant_codex_runs_after_the_lenses() {
    let mutant =
        mutate(&[(BATCH, "const [built, read] = await parallel(lenses); const codex = await review(CODEX, round)")]);
    assert_eq!(broken_promises(&mutant), [CodexRunsBesideTheLenses]);
}

#[test]
fn mutant_fallback_runs_beside_the_lenses() {
    let mutant = mutate(&[
        (
            BATCH,
            "const twin = review(CODEX, round).then(report => report ?? review(FALLBACK, round))
             const [built, read] = await parallel(lenses); const codex = await twin",
        ),
        (FALL_BACK, "codex"),
    ]);
    assert_eq!(broken_promises(&mutant), [FallbackWaitsForBothLenses, OneBuildAtATime]);
}

#[test]
fn mutant_fallback_runs_inside_their_batch() {
    let mutant = mutate(&[
        (
            BATCH,
            "const [built, read, codex, spare] =
               await parallel([...lenses, () => review(CODEX, round), () => review(FALLBACK, round)])",
        ),
        (FALL_BACK, "codexFailed ? spare : codex"),
    ]);
    assert_eq!(broken_promises(&mutant), [FallbackOnlyWithoutCodex, FallbackWaitsForBothLenses, OneBuildAtATime]);
}

#[test]
fn mutant_state_is_not_reset() {
    let mutant = mutate(&[
        ("const codexFailed = !codex", "codexFailed ||= !codex"),
        ("const history = []", "const history = []; let codexFailed = false"),
    ]);
    assert_eq!(broken_promises(&mutant), [StateIsPerRound]);
}

#[test]
fn mutant_both_failed_guard_is_removed() {
    let mutant = mutate(&[("if (!second) throw", "if (false) throw")]);
    assert_eq!(broken_promises(&mutant), [BothFailedIsAnError]);
    let both_failed = json!({ "codex:1": { "gives": null }, "fallback:1": { "gives": null } });
    assert_eq!(review(&mutant, both_failed).outcome.unwrap()["verdict"], "PASS");
}

#[test]
fn a_clean_branch_takes_one_round_and_one_build() {
    let run = review(SCRIPT, json!({}));
    let agents: Vec<_> = run.calls.iter().map(|call| (&*call.agent_type, call.builds(), &*call.isolation)).collect();
    assert_eq!(
        agents,
        [("code-reviewer", true, "worktree"), ("code-reviewer", false, ""), ("codex-code-reviewer", false, "")]
    );
    let result = run.outcome.unwrap();
    assert_eq!((&result["verdict"], &result["head_sha"]), (&json!("PASS"), &json!(sha(1))));
}

#[test]
fn the_next_round_reviews_the_commits_of_the_fix() {
    let run = review(SCRIPT, json!({ "codex:1": blocks(1) }));
    assert!(run.call("compute:1").unwrap().prompt.contains("main...topic"));
    assert!(run.call("fix:1").unwrap().prompt.contains("Major, run.py:7: a wave barrier"));
    for label in ["correctness:2", "compute:2", "codex:2"] {
        let prompt = &run.call(label).unwrap().prompt;
        assert!(prompt.contains(&format!("{}..topic", sha(1))) && prompt.contains("a wave barrier"));
    }
    assert_eq!(run.outcome.unwrap()["head_sha"], sha(2));
}

#[test]
fn rounds_are_bounded_and_the_last_is_not_followed_by_a_fix() {
    let run = review(SCRIPT, json!({ "codex:1": blocks(1), "codex:2": blocks(2), "codex:3": blocks(3) }));
    assert_eq!(run.labels()[7..], ["fix:2", "correctness:3", "compute:3", "codex:3"]);
    assert_eq!(run.outcome.unwrap()["verdict"], "FAIL");
}

#[test]
fn a_pass_that_lists_a_major_finding_fails() {
    let mut report = blocks(1);
    report["gives"]["verdict"] = json!("PASS");
    let scenario = json!({ "args": { "branch": "topic", "rounds": 1 }, "agents": { "compute:1": report } });
    assert_eq!(engine::run(SCRIPT, &scenario).outcome.unwrap()["verdict"], "FAIL");
}

#[test]
fn the_fallback_stands_in_however_codex_fails() {
    for failure in failures() {
        let result = review(SCRIPT, json!({ "codex:1": failure })).outcome.unwrap();
        assert_eq!(result["rounds"][0]["reviewers"], json!(["correctness", "compute", "fallback"]));
    }
}

#[test]
fn the_result_and_the_error_say_why_an_agent_failed() {
    let causes = ["gave no answer", "out of quota", "codex: not found", "not a full commit hash"];
    for (failure, cause) in failures().into_iter().zip(causes) {
        let result = review(SCRIPT, json!({ "codex:1": failure })).outcome.unwrap();
        let recorded = &result["rounds"][0]["failures"][0];
        assert!(recorded["reviewer"] == "codex" && recorded["cause"].as_str().unwrap().contains(cause), "{result}");

        let error = review(SCRIPT, json!({ "compute:1": failure })).outcome.unwrap_err();
        assert!(error.contains("(compute: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn each_agent_in_a_worktree_is_told_to_go_back_to_its_branch() {
    let run = review(SCRIPT, json!({ "codex:1": { "gives": null } }));
    let told: Vec<_> = run.calls.iter().filter(|call| call.prompt.contains("`git switch -`")).collect();
    assert_eq!(told.iter().map(|call| &*call.label).collect::<Vec<_>>(), ["correctness:1", "fallback:1"]);
}

#[test]
fn a_round_that_cannot_be_trusted_is_an_error() {
    let same_head = json!({ "gives": { "verdict": "PASS", "head_sha": sha(1), "findings": [] } });
    for (agents, cause) in [
        (json!({ "correctness:1": { "throws": "crashed" } }), "the correctness lens gave no report"),
        (json!({ "compute:1": { "gives": null } }), "the compute lens gave no report"),
        (json!({ "codex:1": blocks(2) }), "read different commits"),
        (json!({ "codex:1": blocks(1), "fix:1": { "gives": null } }), "the fix could not run"),
        (
            json!({ "codex:1": blocks(1), "correctness:2": same_head, "compute:2": same_head, "codex:2": same_head }),
            "the fix added no commit",
        ),
    ] {
        let error = review(SCRIPT, agents).outcome.unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn bad_input_starts_no_agent() {
    for (args, cause) in [
        (json!(null), "name the branch"),
        (json!({ "branch": "topic", "rounds": 0 }), "from 1 to 5"),
        (json!({ "branch": "topic", "rounds": 6 }), "from 1 to 5"),
    ] {
        let run = engine::run(SCRIPT, &json!({ "args": args, "agents": {} }));
        assert!(run.calls.is_empty());
        assert!(run.outcome.unwrap_err().contains(cause));
    }
}

fn broken_promises(script: &str) -> Vec<Promise> {
    PROMISES.into_iter().filter(|promise| !promise.holds(script)).collect()
}

fn mutate(edits: &[(&str, &str)]) -> String {
    edits.iter().fold(SCRIPT.to_owned(), |script, (old, new)| {
        assert_eq!(script.matches(old).count(), 1, "the script must hold `{old}` once");
        script.replace(old, new)
    })
}

/// An agent that `agents` does not name takes 10 ticks and passes the commit `sha(round)`.
fn review(script: &str, agents: Value) -> Run {
    engine::run(script, &json!({ "args": "topic", "agents": agents }))
}

/// Codex fails at once while each lens in turn is the slow one, and a fix follows.
fn without_codex(script: &str) -> [Run; 2] {
    ["correctness:1", "compute:1"].map(|slow| {
        let codex = json!({ "takes": 1, "gives": null });
        review(script, json!({ "codex:1": codex, slow: { "takes": 50 }, "fallback:1": blocks(1) }))
    })
}

/// Each way in which a review can fail to happen.
fn failures() -> [Value; 4] {
    [
        json!({ "gives": null }),
        json!({ "throws": "out of quota" }),
        json!({ "gives": { "verdict": "UNAVAILABLE", "cause": "codex: not found", "head_sha": sha(1), "findings": [] } }),
        json!({ "gives": { "verdict": "PASS", "head_sha": "", "findings": [] } }),
    ]
}

fn blocks(round: u8) -> Value {
    let finding = json!({ "severity": "Major", "where": "run.py:7", "problem": "a wave barrier" });
    json!({ "gives": { "verdict": "FAIL", "head_sha": sha(round), "findings": [finding] } })
}

fn sha(round: u8) -> String {
    round.to_string().repeat(40)
}
