use insta::assert_snapshot;
use rubric_core::{Config, Finding, Reference, Request, Tree, check, find, passages, prove};

const FOLLOW: &str = "version = 2\nfollow = ['rules/*-reference.md', 'skill/steps/*']\n";
const REFERENCE: &str = "# Reference\n\nIntro.\n\n## Step 2 detail: locks\n\nTwo.\n\n### Long locks\n\nLong.\n\n\
    ## Step 2.5 detail\n\nHalf.\n\n## 4. Design\n\nFour.\n\n## Glossary\n\n**Replica.** A copy.\n\n**Shard.** A piece.\n";

fn config(more: &str) -> Config {
    Config::parse(&format!("{FOLLOW}{more}"), "rubric.toml").unwrap()
}

fn lines(findings: &[Finding]) -> String {
    let line =
        |found: &Finding| format!("{} {}:{}: {}", found.rule, found.location.path, found.location.line, found.message);
    findings.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// The text at a place with its followed parts, or the finding.
fn joined(tree: &Tree, place: &str) -> String {
    match passages(&config(""), tree, &place.parse().unwrap()).remove(0) {
        Ok(passage) => passage.source(),
        Err(finding) => lines(&[finding]),
    }
}

fn tree_with(prompt: &str) -> Tree {
    Tree::from_files([
        ("skill/a.md", prompt),
        ("rules/x-reference.md", REFERENCE),
        ("rules/other.md", "Not followed.\n"),
        (
            "skill/steps/one.md",
            "---\nname: one\n---\n# Title\r\n\r\nWhole.\r\n\r\nSub\r\n---\r\n\r\n```sh\r\nls\r\n```\r\n",
        ),
        ("skill/steps/run.sh", "# a comment\nexit 0\n"),
    ])
}

/// What a pointer in a section with this title brings in.
fn brought(title: &str, pointer: &str) -> String {
    let prompt = format!("## {title}\n\n{pointer}");
    let text = joined(&tree_with(&prompt), "skill/a.md");
    text.strip_prefix(&prompt).unwrap_or(&text).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_pointer_names_a_part_in_any_common_way() {
    let pointers = [
        "See `rules/x-reference.md` § Step 2 detail.",
        "See rules/x-reference.md § Step 2 detail for the rest.",
        "See `x-reference.md`\n§ \"Step 2 detail\".",
        "See **rules/x-reference.md** (§ Step 2 before you act).",
        "See `rules/x-reference.md` Step 2.",
        "See [the detail](../rules/x-reference.md#step-2-detail-locks).",
        "See [x-reference.md § Step 2 detail](../rules/x-reference.md).",
        "@../rules/x-reference.md#step-2-detail-locks",
        "See `${ROOT}/rules/x-reference.md` § step 2 detail.",
        "詳細はrules/x-reference.md § Step 2 detailを参照。",
    ];
    for pointer in pointers {
        assert_eq!(brought("Any", pointer), "Two. ### Long locks Long.", "{pointer}");
    }
    assert_eq!(brought("Any", "See rules/x-reference.md § 4. Design."), "Four.");
    assert_eq!(brought("Any", "See rules/x-reference.md § Design and § Step 2.5."), "Four. Half.");
    assert_eq!(brought("Any", "See rules/x-reference.md § Shard."), "**Shard.** A piece.");
}

#[test]
fn without_a_citation_the_id_decides_or_else_all_counts() {
    assert_eq!(brought("Step 2.5: Waits", "See rules/x-reference.md."), "Half.");
    assert_eq!(brought("4. Plan", "See rules/x-reference.md."), "Four.");
    assert_eq!(brought("Step 1", "See steps/one.md."), "Whole. ### Sub ```sh ls ```");
    assert!(
        brought("Step 9", "See rules/x-reference.md.").starts_with("Intro. ### Step 2 detail: locks Two. #### Long")
    );
}

#[test]
fn only_live_mentions_of_followed_files_count() {
    let mentions = [
        "<!-- rules/x-reference.md -->",
        "See rules/other.md.",
        "See `rules/<name>-reference.md` or `rules/*-reference.md`.",
        "See https://example.com/rules/x-reference.md.",
        "See ../../rules/x-reference.md or /rules/x-reference.md or ~/rules/x-reference.md.",
    ];
    for mention in mentions {
        assert_eq!(brought("Any", mention), "", "{mention}");
    }
    let step = tree_with("@steps/two.md").with_file("skill/steps/two.md", "Write notes.md.");
    assert_eq!(joined(&step, "skill/a.md"), "@steps/two.md\n\nWrite notes.md.");
}

#[test]
fn a_part_stands_inside_the_item_or_fence_of_its_pointer() {
    let prompts = [
        "## A\n\n1. See steps/one.md.\n2. Next.\n",
        "## A\n\n> **Full procedure:** `steps/one.md`\n> Read it.\n\nTail.\n\n## B\n",
        "## A\n\n| a |\n|---|\n| rules/x-reference.md § Design |\n| b |\n",
        "```\n## T\nSee steps/one.md.\n```\n\nAfter.\n",
        "## A\n\nRun `steps/run.sh`.\n## B\n",
    ];
    assert_snapshot!(prompts.map(|prompt| joined(&tree_with(prompt), "skill/a.md")).join("\n=====\n"));
    assert!(joined(&tree_with(prompts[0]), "skill/a.md > item 1").contains("Whole."));
    assert!(joined(&tree_with(prompts[3]), "skill/a.md > fence:Whole > T > Sub").contains("ls"));
}

#[test]
fn a_pointer_that_leads_nowhere_fails_the_places_that_hold_it() {
    let pointers = [
        "rules/x-reference.md § Step 2 examples.",
        "rules/x-reference.md#gone",
        "rules/y-reference.md",
        "steps/two.md",
    ];
    assert_snapshot!(pointers.map(|pointer| brought("Any", pointer)).join("\n"));
    let tree = tree_with("## A\n\nFine.\n\n## B\n\nSee steps/two.md.\n");
    assert_eq!(joined(&tree, "skill/a.md > A"), "## A\n\nFine.");
    assert!(
        joined(&tree.with_file("skill/steps/two.md", "```\nopen"), "skill/a.md > B").starts_with("unreadable-file")
    );
}

#[test]
fn a_mention_of_the_whole_file_does_not_repeat_the_cited_parts() {
    let tree = tree_with("Detail is in rules/x-reference.md.\n\n## Step 2\n\nSee rules/x-reference.md.\n");
    assert_eq!(joined(&tree, "skill/a.md").matches("Two.").count(), 1);
    assert!(joined(&tree, "skill/a.md > Step 2").contains("Two."));
}

fn chain(length: usize, last: &str) -> Tree {
    let mut files = vec![("skill/a.md".to_owned(), "See steps/0.md.".to_owned())];
    for link in 0..length {
        let next = if link + 1 == length { last.to_owned() } else { format!("steps/{}.md", link + 1) };
        files.push((format!("skill/steps/{link}.md"), format!("Link {link}. See {next}, and again {next}.")));
    }
    Tree::from_files(files)
}

#[test]
fn a_circle_ends_and_a_long_chain_states_its_limit() {
    assert_eq!(joined(&chain(50, "steps/0.md"), "skill/a.md").matches("Link").count(), 50);
    assert_eq!(joined(&chain(3, "steps/0.md"), "skill/steps/1.md").matches("Link").count(), 3);
    assert_snapshot!(joined(&chain(1000, "the end"), "skill/a.md"));
}

#[test]
fn pins_find_and_prove_give_the_real_file() {
    let tree = tree_with("## Step 2\n\n- See rules/x-reference.md.\n");
    let pin = "[[pin]]\nid = 'p'\nwhy = 'Because.'\nin = ['skill/a.md > Step 2']\n";
    let forbidding = check(&config(&format!("{pin}never = ['Long.']")), &tree, None, &Request::default());
    assert_eq!(lines(&forbidding.findings), "p rules/x-reference.md:11: `skill/a.md > Step 2` must not hold \"Long.\"");

    let holding = config(&format!("{pin}tokens = ['Two']"));
    let proof = prove(&holding, &tree);
    assert_eq!((proof.mutants, proof.caught), (2, 2));
    let found = find(&holding, &tree, "Two").0.remove(0);
    assert_eq!((found.location.path.as_str(), found.location.line, found.pins.len()), ("rules/x-reference.md", 7, 1));
}

#[test]
fn a_reference_has_its_kind_its_span_and_its_target() {
    let text = "Read [it](../rules/other.md#top), @steps/one.md and `rules/gone.md` § Two, e.g. today.";
    let tree = tree_with(text);
    let describe = |found: &Reference| {
        let cited: Vec<_> = found.citations.iter().map(|citation| &text[citation.span()]).collect();
        format!("{:?} {} {cited:?} -> {:?}", found.kind, &text[found.span.clone()], found.target("skill/a.md", &tree))
    };
    assert_snapshot!(
        tree.document("skill/a.md").unwrap().references().iter().map(describe).collect::<Vec<_>>().join("\n")
    );
}
