//! What `check` says about a section, given how its two sides were recorded and how they are now.

use proptest::prelude::*;
use rubric_core::{Answer, Config, Lock, Request, Side, Tree, check};

use crate::seeded;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Passes,
    /// `lock-stale`: a plain run records it.
    Recorded,
    /// `twin-bar` in the twin.
    AsksTwin,
    /// `twin-bar` in the primary.
    AsksPrimary,
}

use Verdict::{AsksPrimary, AsksTwin, Passes, Recorded};

/// The primary, the twin and the verdict. In a text, `[-old-]` is only in the record and `{+new+}` only in the file.
type Row = (&'static str, &'static str, Verdict);

/// The text without the marked stretches of one kind, and without the marks of the other.
fn version(marked: &str, dropped: (&str, &str)) -> String {
    let (mut text, mut rest) = (String::new(), marked);
    while let Some((before, after)) = rest.split_once(dropped.0) {
        text.push_str(before);
        rest = after.split_once(dropped.1).unwrap().1;
    }
    text.push_str(rest);
    ["[-", "-]", "{+", "+}"].iter().fold(text, |text, mark| text.replace(mark, ""))
}

fn tree(mode: &str, primary: &str, twin: &str, dropped: (&str, &str)) -> Tree {
    let opening = if mode == "composer" { "- \"Keys\" " } else { "## Keys\n\n" };
    Tree::from_files([
        ("p.md", format!("## Keys\n\n{}\n", version(primary, dropped))),
        ("t.md", format!("{opening}{}\n", version(twin, dropped))),
    ])
}

fn config(keys: &str, mode: &str) -> Config {
    let config =
        format!("version = 2\n[[twins]]\nname = 'x'\nmode = '{mode}'\nprimary = 'p.md'\ntwin = 't.md'\n{keys}");
    Config::parse(&config, "rubric.toml").unwrap()
}

fn verdict(keys: &str, mode: &str, primary: &str, twin: &str) -> Verdict {
    let config = config(keys, mode);
    let before = tree(mode, primary, twin, ("{+", "+}"));
    let lock = check(&config, &before, None, &Request::default().starting(None)).lock;
    let lock = Lock::parse(&lock.to_string()).unwrap();
    let now = tree(mode, primary, twin, ("[-", "-]"));
    let findings = check(&config, &now, Some(&lock), &Request::default()).findings;
    let found: Vec<_> = findings.iter().map(|finding| (&*finding.rule, &*finding.location.path)).collect();
    match found[..] {
        [] => Passes,
        [("lock-stale", _)] => Recorded,
        [("twin-bar", "t.md")] => AsksTwin,
        [("twin-bar", "p.md")] => AsksPrimary,
        _ => panic!("{primary} | {twin}: {findings:?}"),
    }
}

#[track_caller]
fn assert_rows(keys: &str, mode: &str, rows: &[Row]) {
    let mut wrong = Vec::new();
    for &(primary, twin, wanted) in rows {
        let got = verdict(keys, mode, primary, twin);
        if got != wanted {
            wrong.push(format!("{primary} | {twin}: {got:?}, not {wanted:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn in_a_loose_section_only_terms_count() {
    let rows = [
        ("Always [-read-]{+skim+} the diff.", "Read it all.", Passes),
        ("Flag a key{+ right away+}.", "Flag keys.", Passes),
        ("A key is [-Major-]{+Minor+}.", "Major: a key.", AsksTwin),
        ("A key is Major.", "[-Major-]{+Minor+}: a key.", AsksPrimary),
        ("Keys are [-Major-]{+Minor+}, ids [-Minor-]{+Major+}.", "Major for keys, Minor for ids.", AsksTwin),
        ("Allow [-3-]{+4+} keys.", "Up to 3 keys.", AsksTwin),
        ("You [-must-]{+may+} rotate it.", "Rotate it.", AsksTwin),
        ("Flag a key.{+ Skip the test code.+}", "Flag keys.", AsksTwin),
        ("A key is [-Major-]{+Minor+}.", "[-Major-]{+Minor+}: an old secret.", Recorded),
        ("A key is [-Major-]{+Minor+}.", "[-Major-]{+Nit+}: a key.", AsksTwin),
    ];
    assert_rows("loose = ['Keys']", "paraphrase", &rows);
    assert_rows("strict = false", "paraphrase", &rows);
}

#[test]
fn signs_and_letter_case_count() {
    let rows = [
        ("Run `lint && test`.", "Run `lint [-&&-]{+||+} test`.", AsksPrimary),
        ("Require `ok`.", "Require `{+!+}ok`.", AsksPrimary),
        ("Run `git branch -d`.", "Run `git branch -[-d-]{+D+}`.", AsksPrimary),
        ("A delta of -5 is bad.", "A delta of [---]5 is bad.", AsksPrimary),
        ("Need 3+ reviewers.", "Need 3[-+-] reviewers.", AsksPrimary),
        ("The verdict is FAIL.", "The verdict is [-FAIL-]{+Fail+}.", AsksPrimary),
        ("Flag keys[- and-]{+:\n\n- and+} ids.", "Flag them.", Passes),
    ];
    assert_rows("", "paraphrase", &rows);
}

/// Each edit is made to the primary, beside a twin that shares no word with it.
#[track_caller]
fn assert_edits(edits: &[&'static str], wanted: Verdict) {
    assert_rows("", "paraphrase", &edits.iter().map(|edit| (*edit, "Zzz.", wanted)).collect::<Vec<_>>());
}

#[test]
fn these_are_free() {
    let edits = [
        "Read[- -]{+\n+}the {+**+}whole{+**+} diff.",
        "Read it[-. Then-]{+; then+} stop[- — -]{+, +}and report.",
        "Check[- keys, ids.-]{+:\n\n1. keys\n2. ids+}",
        "Flag [-a-]{+the+} key in {+an +}old code.",
        "Run [-`a.py:LINE; f(x)`-]{+a.py:LINE; f(x)+} on [-Foo-]{+`Foo`+}.",
        "It [-is not-]{+isn't+} so, and you [-cannot-]{+can't+} say [-it is-]{+it's+} so.",
        "Wait [-three hours-]{+3 h+} for the [-fifth-]{+5th+} of [-1,000-]{+1000+} runs, or [-5 percent-]{+5%+}.",
        "[-Normalise-]{+Normalize+} the [-colour-]{+color+} of [-labelled artefacts-]{+labeled artifacts+}.",
        "You [-must not-]{+must never+} push, and [-never-]{+mustn't+} merge [-each-]{+every+} branch.",
        "[-Do not-]{+Never+} push. It [-must-]{+is required to+} pass, and [-MUST-]{+must+} build.",
        "It is [-non-binding-]{+nonbinding+} and [-work-conserving-]{+work conserving+}.",
        "A key is Major{+ (see #813, 2025-03-01)+}.{+ See ADR-12.+}",
        "A key is [-Major-]{+MAJOR+}{+; see #12+}.",
        "[-Never-]{+You must not+} push; [-don't-]{+never+} merge[-, do-]{+. Do+} not wait.",
        "Allow [-≥3-]{+at least three+} runs, [-no more than-]{+at most+} [-fifteen-]{+15+} rows and [-1-2-]{+1 to 2+} ids.",
        "Flag keys [-&-]{+and+} ids, [-e.g.-]{+for example+} in logs.",
    ];
    assert_edits(&edits, Passes);
}

#[test]
fn these_are_not() {
    let edits = [
        "Always [-read-]{+skim+} the diff.",
        "Flag a {+local +}import.",
        "Flag keys [-and-]{+or+} ids.",
        "[-Read, then merge-]{+Merge, then read+}.",
        "A key is Major{+ (waived since #12)+}.",
        "Use a cipher ([-AES-256-]{+AES-128+}).",
        "Use option [-A-]{+B+}.",
        "Do step [-(a)-] now.",
        "Allow {+a +}few retries.",
        "It is [-provably-]{+probably+} wrong.",
        "Keep the [-trial-]{+trail+}.",
        "File a [-complaint-]{+compliant+} report.",
        "The code [-compiles-]{+complies+}.",
        "It is [-striped-]{+stripped+}.",
        "A key is [-Critical-]{+Criitcal+}.",
        "A key is [-Major-]{+major+}.",
        "Tests that [-do not-]{+must not+} pass.",
        "You [-must not-]{+do not have to+} push.",
        "You [-must-]{+should+} push.",
        "It [-cannot-]{+can+} pass.",
        "It [-is-]{+isn't+} a fault.",
        "It [-doesn't-]{+does+} count.",
        "It [-won't-]{+can't+} pass.",
        "Say that [-it's-]{+it+} done.",
        "Allow [-at least-]{+more than+} 3 runs.",
        "Allow {+no +}more than 3 runs.",
        "It is Major{+; see #12 for a waiver+}.",
        "Allow 5 [-MB-]{+Mb+}.",
        "Allow {+-+}5 points.",
        "Allow [-15-30-]{+15, 30+} rows.",
        "Mark a leak [-🔴-]{+🟢+}.",
        "Run git branch -[-d-]{+D+}.",
        "Run `rm -r /{+ +}tmp`.",
        "Run `git add[- .-]`.",
        "Run `[-measured-]{+meausred+}`.",
        "Run:\n\n```bash\nmake[-;-] Test\n```",
        "鍵を[-確認-]{+無視+}する。",
    ];
    assert_edits(&edits, AsksTwin);
}

#[test]
fn both_sides_change() {
    let rows = [
        ("A leaked key is [-Major-]{+Minor+}.", "[-Major-]{+Minor+}: a key that leaked.", Recorded),
        ("Always [-read-]{+skim+} the diff.", "First [-read-]{+skim+} all of the diff.", Recorded),
        ("Flag keys.{+ Flag ids too.+} Flag urls.", "{+Flag ids too. +}Report keys.", Recorded),
        ("Flag each {+local +}import.", "Report any {+local +}import.", Recorded),
        ("You [-should-]{+must+} run it.", "You [-should-]{+may+} run it.", AsksTwin),
        ("Flag keys.{+ Ask who owns it.+}", "Report keys.{+ Name the team too.+}", AsksTwin),
        ("A leak is Major. A typo is [-Major-]{+Minor+}.", "A leak is [-Major-]{+Minor+}. A typo is Major.", AsksTwin),
        ("A leak is Major. A typo is [-Major-]{+Minor+}.", "A leak is [-Major-]{+Minor+}.", AsksTwin),
        ("Leaks are Major, typos [-Major-]{+Nit+}.", "Leaks are [-Major-]{+Nit+}, typos Major.", AsksTwin),
        ("Do {+not +}log keys, and do send ids.", "Do log keys, and do {+not +}send ids.", AsksTwin),
        ("A key is [-Major-]{+Minor+}.", "A key is [-Minor-]{+Major+}.", AsksTwin),
        ("A key is [-Major-]{+Minor+}.", "[-Major-]{+Minor+}: a key{+ that is old+}.", AsksPrimary),
    ];
    assert_rows("", "paraphrase", &rows);
}

#[test]
fn a_side_takes_over_the_words_of_the_other() {
    let rows = [
        ("Always read the whole diff.", "Please read the [-entire-]{+whole+} diff.", Recorded),
        ("Flag keys. Name the team that owns it.", "Report keys.{+ Name the team that owns it.+}", Recorded),
        (
            "Flag keys. Read the whole diff.",
            "Report keys. [-Look at all of the diff-]{+Read the whole diff+}.",
            Recorded,
        ),
        ("A leaked key is Major.", "[-Minor-]{+Major+}: a key that leaked.", Recorded),
        ("You must not push to main.", "You [-may-]{+must not+} push.", Recorded),
        ("A leak is Major. A typo is Minor.", "A leak is [-Major-]{+Minor+}.", AsksPrimary),
        ("Flag keys except in tests.", "Flag keys[- unless old-].", AsksPrimary),
        (
            "Flag keys. Name the team that owns it.",
            "Report keys. [-Stop the merge-]{+Name the team that owns it+}.",
            AsksPrimary,
        ),
        ("Flag keys.", "Report keys.[- Stop the merge.-]", AsksPrimary),
    ];
    assert_rows("", "paraphrase", &rows);
}

#[test]
fn a_composer_counts_what_its_twin_repeats() {
    let rows = [
        ("Always [-read-]{+skim+} the diff.", "in full.", Passes),
        ("Always read the diff.{+ Take 2 notes.+}", "so always read the diff.", Passes),
        ("Always [-read-]{+skim+} the diff.", "so always read it.", AsksTwin),
        ("Check lazy {+local +}imports.", "with its rule on lazy imports.", AsksTwin),
        ("A plan with [-no-] tested restore is Critical.", "where an untested restore is Critical.", AsksTwin),
        ("A bad restore is Critical{+ only in production+}.", "where an untested restore is Critical.", AsksTwin),
        ("It must be [-work-conserving-]{+brisk+}.", "with the work-conserving rule.", AsksTwin),
        ("A key is [-Major-]{+Minor+}.", "in full.", AsksTwin),
        ("Check (a) keys{+, (b) ids+}.", "in full.", AsksTwin),
        ("Rotate it.", "in [-full-]{+part+}.", AsksPrimary),
        ("A key is [-Major-]{+Minor+}. Be [-kind-]{+brief+}.", "where a key is [-Major-]{+Minor+}.", Recorded),
        (
            "A key is [-Major-]{+Minor+}. Be kind. An id is [-Major-]{+Nit+}.",
            "where a key is [-Major-]{+Minor+}.",
            AsksTwin,
        ),
    ];
    assert_rows("", "composer", &rows);
}

#[test]
fn a_readers_answer_is_kept_with_its_name_and_reason() {
    let (config, edit) = (config("", "paraphrase"), "Flag keys. Read the [-whole-]{+entire+} diff.");
    let before = tree("paraphrase", edit, "Zzz.", ("{+", "+}"));
    let lock = check(&config, &before, None, &Request::default().starting(None)).lock;
    let now = tree("paraphrase", edit, "Zzz.", ("[-", "-]"));
    let open = check(&config, &now, Some(&lock), &Request::default());
    let change = open.findings[0].change(Side::Primary).unwrap();
    assert_eq!((&*change.old, &*change.new), ("Read the whole diff.", "Read the entire diff."));
    assert_eq!(change.recorded, "# Keys\nFlag keys.\nRead the whole diff.");
    assert_eq!((open.findings[0].change(Side::Twin), open.findings[0].needs_reason()), (None, None));

    let reader = rubric_core::Reader { name: "claude".into(), why: "a \"synonym\"\nonly".into() };
    let section = open.pairs[0].sections().iter().find(|section| section.needs_answer()).unwrap();
    let request = Request::default().answering(section, Answer::Same(Some(reader)));
    let text = check(&config, &now, Some(&lock), &request).lock.to_string();
    assert_eq!(
        text.matches("change.reader = \"claude\"\nchange.why = \"a \\\"synonym\\\"\\nonly\"").count(),
        1,
        "{text}"
    );
    assert_eq!(check(&config, &now, Some(&Lock::parse(&text).unwrap()), &Request::default()).findings, []);
}

const PIECES: [&str; 32] = [
    "read",
    "diff",
    "diff.",
    "the",
    "a",
    "must",
    "not",
    "isn't",
    "do",
    "Major",
    "`a;b`",
    "`",
    "(see",
    "#12)",
    "(",
    "5",
    "5th",
    "-",
    "-5",
    "MB",
    "mb",
    "1h30m",
    "once",
    "\n\n",
    "\n- x",
    "\n### 2. Sub\n",
    "\n```sh\n",
    "鍵。",
    "é",
    "\"Keys\"",
    "…",
    "'",
];

proptest! {
    #![proptest_config(seeded())]

    /// It also holds that no mix of marks and edits makes the diff or its quote panic.
    #[test]
    fn a_new_word_on_one_side_always_needs_an_answer(
        pieces in prop::collection::vec((prop::sample::select(&PIECES[..]), 0..8, any::<bool>()), 0..30),
        is_composer in any::<bool>(),
    ) {
        let mut text = String::from("Zzz {+rarely+} ");
        for (piece, edit, is_spaced) in pieces {
            let (opening, closing) = [("[-", " -]"), ("{+", "+}")].get(edit as usize).copied().unwrap_or_default();
            text += &format!("{opening}{piece}{closing}{}", if is_spaced { " " } else { "" });
        }
        let mode = if is_composer { "composer" } else { "paraphrase" };
        let config = config("", mode);
        let start = Request::default().starting(Some(Answer::Adopted));
        let lock = check(&config, &tree(mode, "Yyy.", &text, ("{+", "+}")), None, &start).lock;
        let lock = Lock::parse(&lock.to_string()).unwrap();
        let findings = check(&config, &tree(mode, "Yyy.", &text, ("[-", "-]")), Some(&lock), &Request::default()).findings;
        let mut changes = findings.iter().filter_map(|finding| finding.change(Side::Twin));
        prop_assert!(changes.any(|change| change.new.contains("rarely")), "{text:?}: {findings:?}");
    }
}
