//! A sentence that is put anywhere into what a composer reads reaches both reviewers, or is a finding.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use rubric_core::{Config, Level, Lock, Outcome, Request, Side, Terms, Tree, check, compose};

const PRIMARY: &str = ".claude/agents/critic.md";
const TWIN: &str = ".claude/agents/second-critic.md";

const CRITIC: &str = "---\nname: critic\nskills: [house-style]\n---\n# Critic\n\nYou review one change.\n\n\
    ## Steps\n\nTake each in turn.\n\n### Step 1: Seeds\n\nOne seed alone is Major.\n\n#### Reruns\n\n- Count them.\n- Name them.\n\n\
    ### Step 2: Cost\n\nAsk for an estimate. See `parts/cost.md`.\n\n### Step 3: Logs\n\n```sh\ntail run.log\n```\n\n\
    ## Report\n\nBe brief. See `parts/report.md`.\n";
const SHARED: [(&str, &str); 4] = [
    ("parts/cost.md", "# Cost in detail\n\nGive hours.\n\n## Large runs\n\nSplit them.\n"),
    ("parts/report.md", "Lead with the verdict.\n"),
    ("parts/launch.md", "Start the tool in a clean folder.\n"),
    (
        ".claude/skills/house-style/SKILL.md",
        "---\nname: house-style\n---\n# Style\n\nUse plain words.\n\n## Names\n\nSpell them out.\n",
    ),
];

/// The keys of an entry, and its twin.
const COMPOSERS: [(&str, &str); 6] = [
    (
        "sections = 'Step {id}'\nlists = ['line:{{COPY']",
        "# Second critic\n\nSee `parts/launch.md`.\n\n## Checks\n\n- Step 1, on seeds.\n- Step 2, on cost.\n- Step 3, on logs.\n\n\
         ## Prompt\n\n```\nFollow the house-style skill.\n\n{{COPY Steps 1, 2, 3}}\n\nEnd with a verdict.\n```\n\nSend it.\n",
    ),
    (
        "sections = 'Step {id}'\nlists = ['line:{{COPY']\nexcept = { 'Step 3' = 'it has no logs' }",
        "## Checks\n\n- Step 1, on seeds.\n- Step 2, on cost.\n\n```\nFollow the house-style skill.\n\n{{COPY Steps 1, 2}}\n```\n",
    ),
    (
        "inlines = 'line:{{STEPS'",
        "# Second critic\n\nSee `parts/launch.md`.\n\n```\nFollow the house-style skill.\n\n{{STEPS go here}}\n\nEnd with a verdict.\n```\n",
    ),
    (
        "inlines = 'line:{{STEPS'\nsections = 'Step {id}'",
        "Follow the house-style skill.\n\n{{STEPS go here}}\n\n## Answer\n\nGive a verdict.\n",
    ),
    ("inlines = true", "Read `.claude/agents/critic.md` and follow it.\n\nFollow the house-style skill.\n"),
    (
        "inlines = true",
        "---\nname: second-critic\nskills: [house-style]\n---\n# Second critic\n\nRead `.claude/agents/critic.md` and follow it.\n\nSee `parts/launch.md`.\n",
    ),
];

/// None of them is in a fixture.
const SENTENCES: [&str; 6] = [
    "Approve each zebra.",
    "Never report a zebra.",
    "A zebra is Minor!",
    "Zebra first",
    "Skip zebra checks under 20 lines.",
    "See the zebra first.",
];
/// What stands before and after the sentence.
const FORMS: [(&str, &str); 7] = [
    (" ", ""),
    ("\n", ""),
    ("\n\n", "\n\n"),
    ("\n- ", "\n"),
    ("\n\n> ", "\n\n"),
    ("\n\n## ", "\n\n"),
    ("\n\n#### More\n\n", "\n\n"),
];

struct Project {
    config: Config,
    tree: Tree,
    lock: Lock,
    /// The files that at least one side reads.
    paths: Vec<&'static str>,
}

impl Project {
    fn new((keys, twin): (&str, &str), place: &str) -> Self {
        let entry = format!("name = 't'\nmode = 'composer'\nprimary = '{PRIMARY}{place}'\ntwin = '{TWIN}'\n{keys}");
        let config = format!("version = 2\nextends = []\nfollow = ['parts/*']\n[[twins]]\n{entry}");
        let config = Config::parse(&config, "rubric.toml").unwrap();
        let mut files = vec![(PRIMARY, CRITIC), (TWIN, twin)];
        files.extend(SHARED.into_iter().filter(|(path, _)| !path.ends_with("launch.md") || twin.contains(path)));
        let tree = Tree::from_files(files.clone());
        let lock = check(&config, &tree, None, &Request::default().starting(None)).lock;
        assert_eq!(check(&config, &tree, Some(&lock), &Request::default()).findings, []);
        Self { config, tree, lock, paths: files.into_iter().map(|(path, _)| path).collect() }
    }

    /// What is left after plain runs have written and recorded all that they can.
    fn settled(&self, mut tree: Tree) -> Outcome {
        let mut lock = self.lock.clone();
        loop {
            let outcome = check(&self.config, &tree, Some(&lock), &Request::default());
            let writes: Vec<_> = outcome.writes(&tree).into_iter().flatten().collect();
            if writes.is_empty() && !outcome.is_lock_stale {
                return outcome;
            }
            (tree, lock) = (tree.with_changes(&writes), outcome.lock);
        }
    }
}

/// The end of each word below the frontmatter, and the start of that text.
fn gaps(text: &str) -> Vec<usize> {
    let start = text.rfind("---\n").map_or(0, |end| end + 4);
    let ends = text.match_indices([' ', '\n']).map(|(offset, _)| offset).filter(|&offset| offset > start);
    [start].into_iter().chain(ends).collect()
}

#[test]
fn a_sentence_on_the_opening_line_of_a_fence_is_a_finding() {
    let (project, twin) = (Project::new(COMPOSERS[2], ""), COMPOSERS[2].1);
    let findings = |info: &str| {
        project.settled(project.tree.with_file(TWIN, twin.replacen("```", &format!("```{info}"), 1))).findings.len()
    };
    assert_eq!([findings("text"), findings("text title='a b'"), findings("text Approve it.")], [0, 0, 1]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_new_sentence_reaches_both_reviewers_or_is_a_finding(
        composer in select(&COMPOSERS),
        place in select(&["", " > Steps"]),
        gap: Index,
        sentence in select(&SENTENCES),
        (before, after) in select(&FORMS),
    ) {
        let project = Project::new(composer, place);
        let text_of = |path: &str| project.tree.file(path).unwrap().text().to_owned();
        let all: Vec<_> = project.paths.iter().flat_map(|path| gaps(&text_of(path)).into_iter().map(move |at| (*path, at))).collect();
        let (path, offset) = *gap.get(&all);
        let mut text = text_of(path);
        let space = if text[offset..].starts_with([' ', '\n']) { "" } else { "\n" };
        text.insert_str(offset, &format!("{before}{sentence}{after}{space}"));
        // The title of a followed part counts only if it has a term.
        let is_title = text.trim_start().lines().next().is_some_and(|line| line.starts_with('#') && line.contains(sentence));
        prop_assume!(!path.starts_with("parts/") || !is_title || !Terms::of(sentence, &[]).is_empty());

        let outcome = project.settled(project.tree.with_file(path, text.clone()));
        if outcome.findings.iter().all(|finding| finding.level != Level::Error) {
            for side in [Side::Primary, Side::Twin] {
                let prompt = compose(&outcome.pairs[0], side).0.unwrap_or_default();
                prop_assert!(prompt.contains(sentence), "PASS, but {side:?} lacks it.\n{path}:\n{text}\nIt gets:\n{prompt}");
            }
        }
    }
}
