use insta::assert_snapshot;
use proptest::prelude::*;
use rubric_core::{Terms, Tree};

use crate::{resolve, seeded};

fn sentences(text: &str) -> String {
    resolve(&Tree::from_files([("p.md", text)]), "p.md").unwrap().sentences()
}

#[test]
fn terms_are_told_from_look_alikes() {
    let texts = [
        "A Major or CRITICAL gap FAILs; a major one, a Majority and a PASSAGE do not.",
        "At least three runs, no more than 1,000 rows, 15–30 minutes, 65 percent, 10^4 calls, 2+ seeds.",
        "See #813, ADR-037, task 12, 2025-06-01, Steps 0.5, 0.6, and 0.65, and §9.",
        "You can't skip it unless both pass AND every row is above the minimum.",
        "Check (a) `f(x)` and (b) the file(s).\n\n**Idle workers.** None.\n\n### 2. Later\n\n- one thing\n- another",
        "50行以上ならCriticalとする。",
    ];
    let terms = |text| {
        let Terms { severities, thresholds, duties, .. } = Terms::of(&sentences(text), &[]);
        format!("{text:?}\n  {}", [severities, thresholds, duties].map(|list| list.join(", ")).join(" | "))
    };
    assert_snapshot!(texts.map(terms).join("\n"));
}

const WORDS: [&str; 20] = [
    "at",
    "least",
    "3",
    "15–30",
    "min",
    "must",
    "not",
    "**Major**",
    "FAIL",
    "`a b`",
    "(d)",
    "(see",
    "#12)",
    "over",
    "50",
    "GB,",
    "work-conserving",
    "rows.",
    "Step",
    "0.6",
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_rewrap_never_changes_the_sentences(
        words in prop::collection::vec((prop::sample::select(&WORDS[..]), any::<bool>()), 1..40),
        (marker, indent) in prop::sample::select(&[("", ""), ("- ", "  "), ("> ", "> "), ("1. ", "")][..]),
    ) {
        let text = |may_break: bool| {
            let gap = |breaks: bool| if breaks && may_break { format!("\n{indent}") } else { " ".to_owned() };
            let rest: String = words.iter().map(|(word, breaks)| gap(*breaks) + &word.replace(' ', &gap(*breaks))).collect();
            format!("{marker}Rule:{rest}\n")
        };
        prop_assert_eq!(sentences(&text(false)), sentences(&text(true)));
    }
}
