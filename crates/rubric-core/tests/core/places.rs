use insta::assert_snapshot;
use proptest::prelude::*;
use rubric_core::{Place, Tree};

use crate::resolve;

const PROMPT: &str = "\
---
name: x
note: broken: [
---
# Guide

## 🔍 9. Resources

**Idle pods.** Release them.

More on pods.

**Disks.** Size them.

## Step 0.6: Smoke

1. First
2. **Second** item
   - nested

## Step 0.65: Upload <N>

<!--
## Step 0.7: Hidden
-->

Wait ~15 min, or ~30 min. ~~Never~~ **Always** use `a*b` — “quoted”.

```
You are the judge.

RULES (strict):
## Inner
One.

OUTPUT:
Two.
```

## Notes

Here.

## Notes

There.
";

#[test]
fn addresses_lead_to_live_text() {
    let steps = [
        "§9",
        "resources > idle pods",
        "Step 0.6",
        "Step 0.6 > item 2",
        "Second",
        "Step 0.65 > to:```",
        "fence:You are the > Inner",
        "from:RULES > to:OUTPUT",
        "line:**Disks.**",
        "Step 0.7",
        "Step 0",
        "Inner",
        "Notes",
    ];
    for text in [PROMPT.to_owned(), format!("\u{feff}{}", PROMPT.replace('\n', "\r\n"))] {
        let tree = Tree::from_files([("p.md", text)]);
        let said = steps.map(|step| match resolve(&tree, &format!("p.md > {step}")) {
            Ok(passage) => format!("{step} => {}: {}", passage.location().line, passage.live_text()),
            Err(finding) => format!("{step} => {}: {} [{}]", finding.location.line, finding.message, finding.rule),
        });
        insta::allow_duplicates! { assert_snapshot!("addresses", said.join("\n")); }
    }
}

#[test]
fn a_missing_file_and_an_empty_glob_are_findings() {
    let tree = Tree::from_files([("rules/a.md", "A"), ("rules/deep/b.md", "B")]);
    assert_eq!("rules/*.md".parse::<Place>().unwrap().resolve(&tree).len(), 1);
    for address in ["rules/c.md", "rules/*.txt"] {
        assert_eq!(resolve(&tree, address).unwrap_err().rule, "place-not-found");
    }
}

#[test]
fn an_address_stays_inside_the_root() {
    for address in ["../a.md", "/a.md", "a/../../b.md", "", "a.md > "] {
        assert!(address.parse::<Place>().is_err(), "{address}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_place_prints_as_itself(pieces in prop::collection::vec(prop::sample::select(&["\"", " ", " > ", ">", "to:", "T"][..]), 1..8)) {
        for text in [format!("a.md > {}", pieces.concat()), "a.md > \" \"Title\"".to_owned()] {
            if let Ok(place) = text.parse::<Place>() {
                prop_assert_eq!(place.to_string().parse::<Place>().ok(), Some(place));
            }
        }
    }
}

#[test]
fn lines_are_those_of_the_real_file() {
    let tree = Tree::from_files([
        ("a.toml", "name = 'a'\ndeveloper_instructions = \"\"\"\nTop \\\n  joined\\n\n## Rule\n\"\"\"\n"),
        ("a.json", "{\n  \"name\": \"a\",\n  \"prompt\": \"Top\\n\\n## Rule\\n\"\n}"),
    ]);
    assert_eq!(
        ["a.toml > Rule", "a.json > Rule"].map(|address| resolve(&tree, address).unwrap().location().line),
        [5, 3]
    );
}

#[test]
fn a_stretch_may_start_and_end_at_a_comment() {
    let marked = "Before.\n\n<!-- verdict -->\nPASS\n<!-- /verdict -->\nAfter.\n";
    let address = "a.md > from:<!-- verdict > to:<!-- /verdict";
    for text in [marked.to_owned(), format!("```\n{marked}```\n")] {
        assert_eq!(resolve(&Tree::from_files([("a.md", text)]), address).unwrap().live_text(), "PASS");
    }
    let switched_off = marked.replace("Before.", "<!-- old:");
    assert!(resolve(&Tree::from_files([("a.md", switched_off)]), address).is_err());
}

#[test]
fn a_long_file_is_addressed_as_a_short_one_is() {
    let filler: String = (0..300).map(|number| format!("## Filler {number}\n\n## Same\n\n")).collect();
    let (short, long) = (
        Tree::from_files([("a.md", PROMPT)]),
        Tree::from_files([("a.md", filler + &PROMPT[PROMPT.find("# Guide").unwrap()..])]),
    );
    for step in ["§9", "resources", "Idle pods", "Step 0.6", "Step 0.6 > item 2", "nested", "Guide > Step 0.6 > Second"]
    {
        let address = format!("a.md > {step}");
        assert_eq!(resolve(&long, &address).unwrap().source(), resolve(&short, &address).unwrap().source());
    }
    assert_eq!(resolve(&long, "a.md > Filler 2").unwrap().title(), Some("Filler 2"));
    assert_eq!(resolve(&long, "a.md > Same").unwrap_err().rule, rubric_core::rules::PLACE_AMBIGUOUS);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn every_title_has_an_address_that_reads_back(
        pieces in prop::collection::vec(prop::sample::select(&["\"", " > ", ">", " ", "\\\\", "a", "to:", "\" > "][..]), 0..7)
    ) {
        let tree = Tree::from_files([("a.mdx", format!("## Other\n\n## {}\n\n- item\n", pieces.concat()))]);
        let section = resolve(&tree, "a.mdx").unwrap().outline().remove(2);
        prop_assert_eq!(resolve(&tree, section.address()).unwrap().source(), section.source());
        prop_assert_eq!(resolve(&tree, &format!("{} > item", section.address())).unwrap().source(), "- item");
    }
}
