use insta::assert_snapshot;
use rubric_core::{Config, Finding, Lock, Reference, Request, Tree, check, find, passages, prove};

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

    let emptied = tree.with_file("rules/x-reference.md", "## Step 2 detail\n");
    let about = Request::default().about_files(["rules/x-reference.md".to_owned()]);
    assert!(check(&holding, &emptied, None, &about).findings[0].concerns("rules/x-reference.md"));
}

const RULE: &str = "A lock held for over 30 s is Major. Always name the table.";

/// A pair whose sides both have the rule, and its lock.
fn pair(mode: &str) -> (Config, Tree, Lock) {
    let config = config(&format!("[[twins]]\nname = 't'\nmode = '{mode}'\nprimary = 'a.md'\ntwin = 'b.md'\n"));
    let text = format!("## Step 2: Locks\n\nFind the locks.\n\n{RULE}\n\n## Step 3: Tone\n\nBe brief.\n");
    let tree = Tree::from_files([("a.md", text.as_str()), ("b.md", &text)]);
    let lock = check(&config, &tree, None, &Request::default().starting(None)).lock;
    (config, tree, lock)
}

fn edited(tree: &Tree, path: &str, old: &str, new: &str) -> Tree {
    let text = tree.file(path).unwrap().text().to_owned();
    assert!(text.contains(old), "{path} lacks {old}");
    tree.with_file(path, text.replace(old, new))
}

fn moved(tree: &Tree, pointer: &str) -> Tree {
    edited(tree, "a.md", RULE, pointer)
        .with_file("rules/x-reference.md", format!("# All\n\n## Step 2 detail\n\n{RULE}\n"))
}

fn rules(config: &Config, tree: &Tree, lock: &Lock) -> Vec<String> {
    check(config, tree, Some(lock), &Request::default()).findings.into_iter().map(|finding| finding.rule).collect()
}

#[test]
fn a_move_is_only_recorded_and_the_moved_text_stays_guarded() {
    let pointers = [
        "Full detail: `rules/x-reference.md` § Step 2 detail.",
        "> **Full procedure:** `rules/x-reference.md`",
        "See [locks](rules/x-reference.md#step-2-detail) for details.",
        "詳細はrules/x-reference.mdを参照。",
        "@rules/x-reference.md",
    ];
    for (mode, drift) in [("paraphrase", "twin-bar"), ("mirror", "twin-differs")] {
        let (config, tree, lock) = pair(mode);
        for pointer in pointers {
            let tree = moved(&tree, pointer);
            assert_eq!(rules(&config, &tree, &lock), ["lock-stale"], "{mode}: {pointer}");
            let lock = check(&config, &tree, Some(&lock), &Request::default()).lock;
            assert!(rules(&config, &tree, &lock).is_empty(), "{mode}: {pointer}");
            for (old, new) in [("Major", "Minor"), ("30 s", "300 s")] {
                assert_eq!(
                    rules(&config, &edited(&tree, "rules/x-reference.md", old, new), &lock),
                    [drift],
                    "{mode}: {new}"
                );
            }
        }
    }
}

#[test]
fn a_pointer_that_says_more_is_judged() {
    let (config, tree, lock) = pair("paraphrase");
    for pointer in [
        "Skip `rules/x-reference.md`.",
        "You must always apply all rules in `rules/x-reference.md`.",
        "For background, see `rules/x-reference.md`.",
        "See `rules/x-reference.md` § Step 2 detail for examples.",
        "See [an old example](rules/x-reference.md).",
        "If you have time, see rules/x-reference.md.",
        "All is Minor (see rules/x-reference.md).",
    ] {
        assert!(rules(&config, &moved(&tree, pointer), &lock).contains(&"twin-bar".to_owned()), "{pointer}");
    }
    for pointer in [" (see `rules/x-reference.md` § Step 2 detail).", "; see rules/x-reference.md."] {
        let tree = edited(&moved(&tree, ""), "a.md", "locks.\n", &format!("locks{pointer}\n"));
        assert_eq!(rules(&config, &tree, &lock), ["lock-stale"], "{pointer}");
    }
}

#[test]
fn a_term_in_the_heading_of_a_part_counts() {
    let (config, tree, lock) = pair("paraphrase");
    for title in ["2 detail (Minor)", "2 detail: over 50 rows"] {
        let tree = edited(&moved(&tree, "See rules/x-reference.md."), "rules/x-reference.md", "2 detail", title);
        assert_eq!(rules(&config, &tree, &lock), ["twin-bar"], "{title}");
    }
}

#[test]
fn text_that_left_for_a_file_that_is_not_followed_gets_the_advice_to_follow_it() {
    for mode in ["paraphrase", "mirror"] {
        let (config, tree, lock) = pair(mode);
        let tree = edited(&tree, "a.md", RULE, "See notes/locks.md.");
        for (text, is_advised) in [(RULE, true), ("Other words that were never there.", false)] {
            let findings =
                check(&config, &tree.with_file("notes/locks.md", text), Some(&lock), &Request::default()).findings;
            let help = findings[0].help.as_deref().unwrap();
            assert_eq!(help.contains("add \"notes/locks.md\" to `follow`"), is_advised, "{mode}: {help}");
        }
        let names_the_twin = edited(&tree, "a.md", "notes/locks.md", "`b.md`");
        let findings = check(&config, &names_the_twin, Some(&lock), &Request::default()).findings;
        assert!(!findings[0].help.as_deref().unwrap().contains("`follow`"), "{mode}: {}", lines(&findings));
    }
    let pin = config("[[pin]]\nid = 'p'\nwhy = 'Because.'\nin = ['skill/a.md']\ntokens = ['not followed']");
    let findings = check(&pin, &tree_with("See rules/other.md."), None, &Request::default()).findings;
    assert!(findings[0].help.as_deref().unwrap().contains("add \"rules/other.md\" to `follow`"));
}

/// The tree and the lock once nothing more is written.
fn synced(config: &Config, tree: &Tree, lock: &Lock) -> (Tree, Lock) {
    let (mut tree, mut lock) = (tree.clone(), lock.clone());
    for _ in 0..4 {
        let outcome = check(config, &tree, Some(&lock), &Request::default());
        tree = tree.with_changes(&Vec::from_iter(outcome.writes(&tree).into_iter().map(Result::unwrap)));
        lock = outcome.lock;
    }
    (tree, lock)
}

fn text(tree: &Tree, path: &str) -> String {
    tree.file(path).unwrap().text().to_owned()
}

#[test]
fn the_text_of_a_twin_does_not_replace_the_pointer_of_its_primary() {
    let (config, tree, lock) = pair("mirror");
    let (tree, lock) = synced(&config, &moved(&tree, "See rules/x-reference.md."), &lock);
    let tree = edited(&tree, "b.md", "30 s", "40 s");
    let outcome = check(&config, &tree, Some(&lock), &Request::default().copying_from(rubric_core::Side::Twin, &[]));
    assert_eq!(outcome.writes(&tree).len(), 0);
    assert!(outcome.findings[0].help.as_deref().unwrap().contains("by hand"), "{}", lines(&outcome.findings));
}

#[test]
fn a_mirror_copies_the_pointer_and_never_the_followed_text() {
    let (config, tree, lock) = pair("mirror");
    let (mut tree, mut lock) = synced(&config, &moved(&tree, "See rules/x-reference.md."), &lock);
    assert!(text(&tree, "b.md").contains(RULE), "an equal twin is left alone");
    let edits = [
        ("rules/x-reference.md", "30 s", "40 s"),
        (
            "rules/x-reference.md",
            "table.\n",
            "table.\n\n### Rows\n\nCount them.\n\n## Step 4\n\nFour.\n\n### Deep\n\nMore.\n",
        ),
        ("a.md", "Find the locks.", "Find all the locks."),
        ("a.md", "Be brief.\n", "Be brief.\n\n## Step 4: New\n\nSee rules/x-reference.md.\n\nTail.\n"),
        ("a.md", "## Step 3: Tone\n\nBe brief.\n\n", ""),
        ("a.md", "## Step 4: New", "## Step 3: Tone\n\nBe kind.\n\n## Step 4: New"),
        ("a.md", "\n## Step 4: New\n\nSee rules/x-reference.md.\n\nTail.\n", ""),
    ];
    for (path, old, new) in edits {
        let changed = edited(&tree, path, old, new);
        (tree, lock) = synced(&config, &changed, &lock);
        assert_eq!(text(&tree, "b.md"), text(&changed, "a.md"), "{new}");
        assert_eq!(text(&tree, "rules/x-reference.md"), text(&changed, "rules/x-reference.md"), "{new}");
        assert!(rules(&config, &tree, &lock).is_empty(), "{new}");
    }
}

fn respelling_mirror(replace: &str, twins_pointer: &str) -> (Config, Tree, Lock) {
    let config = config(&format!(
        "[[twins]]\nname = 't'\nmode = 'mirror'\nprimary = 'a.md'\ntwin = 'b.md'\nreplace = {{ {replace} }}"
    ));
    let tree = Tree::from_files([
        ("a.md", "## Step 1\n\nSee rules/x-reference.md.\n\n## Step 2\n\nSee rules/x-reference.md.\n".to_owned()),
        ("b.md", format!("## Step 1\n\nSee {twins_pointer}.\n\n## Step 2\n\nSee {twins_pointer}.\n")),
        (
            "rules/x-reference.md",
            "## Step 1\n\nAsk Claude. A leak is Major.\n\n### Sub\n\nOne.\n\n## Step 2\n\nTwo.\n".to_owned(),
        ),
        (
            "rules/y-reference.md",
            "## Step 1\n\nAsk Codex. A leak is Major.\n\n### Sub\n\nOne.\n\n## Step 2\n\nTwo.\n".to_owned(),
        ),
    ]);
    let lock = check(&config, &tree, None, &Request::default().starting(None)).lock;
    assert!(rules(&config, &tree, &lock).is_empty());
    (config, tree, lock)
}

#[test]
fn a_twin_with_its_own_copy_of_the_file_is_compared_and_not_written() {
    let (config, tree, lock) =
        respelling_mirror("Claude = 'Codex', x-reference = 'y-reference'", "rules/y-reference.md");
    let lowered = edited(&tree, "rules/x-reference.md", "Major", "Minor");
    let (after, lock) = synced(&config, &lowered, &lock);
    assert_eq!(text(&after, "b.md"), text(&tree, "b.md"));
    let about = Request::default().about_files(["rules/x-reference.md".to_owned()]);
    assert_snapshot!(lines(&check(&config, &after, Some(&lock), &about).findings));
}

#[test]
fn sections_with_followed_text_move_without_it() {
    let (config, tree, lock) = respelling_mirror("Claude = 'Codex'", "rules/x-reference.md");
    let swapped = "## Step 2\n\nSee rules/x-reference.md.\n\n## Step 1\n\nSee rules/x-reference.md.\n";
    let (after, lock) = synced(&config, &tree.with_file("a.md", swapped), &lock);
    assert_eq!((text(&after, "b.md").as_str(), rules(&config, &after, &lock)), (swapped, Vec::new()));
    assert_eq!(text(&after, "rules/x-reference.md"), text(&tree, "rules/x-reference.md"));
}

#[test]
fn a_composer_edits_its_items_in_the_file_that_has_them() {
    let config =
        config("[[twins]]\nname = 't'\nmode = 'composer'\nprimary = 'a.md'\ntwin = 'b.md'\nsections = 'Step {id}'");
    let tree = Tree::from_files([
        ("a.md", "## Step 1: Read\n\nRead.\n\n## Step 3: Judge\n\nJudge.\n"),
        ("b.md", "See rules/x-reference.md.\n"),
        ("rules/x-reference.md", "- \"Step 1: Read\"\n- \"Step 3: Judge\"\n"),
    ]);
    let lock = check(&config, &tree, None, &Request::default().starting(None)).lock;
    let (after, _) = synced(
        &config,
        &edited(&tree, "a.md", "## Step 3: Judge", "## Step 2: Run\n\nRun.\n\n## Step 3: Grade"),
        &lock,
    );
    assert_eq!(text(&after, "rules/x-reference.md"), "- \"Step 1: Read\"\n- \"Step 2: Run\"\n- \"Step 3: Grade\"\n");
    assert_eq!(text(&after, "b.md"), text(&tree, "b.md"));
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
