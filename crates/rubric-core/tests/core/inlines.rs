use insta::assert_snapshot;
use rubric_core::{Config, Finding, Lock, Request, Side, Tree, check, compose};

const PRIMARY: &str = "# Critic\n\n## Lenses\n\nApply each.\n\n### Controls\n\n1. **Baseline.** No baseline is Major.\n   \
    1. Name it.\n2. A claim from one seed alone is Minor.\n\n### Cost\n\n1. **Estimate.** None is Minor.\n\n## Report\n\nBe brief.\n";
const LINE: &str = "{{INLINED LENSES, all of them,\nin full}}";

struct Project {
    config: Config,
    tree: Tree,
    lock: Lock,
}

impl Project {
    fn new(keys: &str, twin: &str) -> Self {
        let entry = "version = 2\n[[twins]]\nname = 't'\nprimary = 'a.md > Lenses'\ntwin = 'b.md'\n";
        let config = Config::parse(&format!("{entry}{keys}"), "rubric.toml").unwrap();
        let tree = Tree::from_files([("a.md", PRIMARY), ("b.md", twin)]);
        let lock = check(&config, &tree, None, &Request::default().starting(None)).lock;
        let project = Self { config, tree, lock };
        assert_eq!(project.after("a.md", "", ""), []);
        project
    }

    fn inlining(keys: &str) -> Self {
        Self::new(
            &format!("mode = 'composer'\ninlines = 'line:{{{{INLINED'\n{keys}"),
            &format!("Send:\n\n```\nJudge.\n\n{LINE}\n```\n"),
        )
    }

    fn after(&self, path: &str, old: &str, new: &str) -> Vec<Finding> {
        let text = self.tree.file(path).unwrap().text().replacen(old, new, 1);
        check(&self.config, &self.tree.with_file(path, text), Some(&self.lock), &Request::default()).findings
    }

    fn rules_after(&self, path: &str, old: &str, new: &str) -> Vec<String> {
        self.after(path, old, new).into_iter().map(|finding| finding.rule).collect()
    }

    fn composed(&self) -> String {
        compose(&check(&self.config, &self.tree, None, &Request::default()).pairs[0], Side::Twin).0.unwrap()
    }
}

#[test]
fn inlined_sections_need_no_item_and_may_grow() {
    let project = Project::inlining("");
    assert!(project.rules_after("a.md", "Name it.", "Say which one it is.").is_empty());
    for new in
        ["### Leaks\n\nA leak is Critical.\n\n### Cost", "3. **Leaks.** A leak is Critical.\n\n### Cost", "### Price"]
    {
        assert!(project.rules_after("a.md", "### Cost", new).iter().all(|rule| rule == "lock-stale"), "{new}");
    }
}

#[test]
fn a_lost_line_fails_and_what_both_reviewers_read_asks_nothing() {
    let project = Project::inlining("");
    assert_eq!(project.after("a.md", "Major", "Minor"), []);
    let findings = project.after("b.md", LINE, "Use your judgement.");
    let lines = findings.iter().map(|found| {
        format!("{}:{} {}; {}", found.rule, found.location.line, found.message, found.help.as_ref().unwrap())
    });
    assert_snapshot!(lines.collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_pin_on_an_inlined_section_reads_the_primary() {
    let project =
        Project::inlining("[[pin]]\nid = 'p'\nwhy = 'Because.'\nin = ['@t > Controls']\ntokens = ['one seed']");
    assert_eq!(project.rules_after("a.md", "one seed", "a run"), ["p"]);
}

#[test]
fn compose_fills_the_line_with_the_whole_place() {
    let lenses = &PRIMARY[PRIMARY.find("## Lenses").unwrap()..PRIMARY.find("\n## Report").unwrap()];
    assert_eq!(Project::inlining("").composed(), format!("Judge.\n\n{lenses}"));
    let unfenced = Project::new("mode = 'composer'\ninlines = 'line:INSERT'", "Judge.\n\nINSERT THE LENSES\n");
    assert_eq!(unfenced.composed(), format!("Judge.\n\n{lenses}"));
}

#[test]
fn numbered_items_can_be_the_sections() {
    let project = Project::inlining("sections = 'item {id}'");
    let outcome = check(&project.config, &project.tree, None, &Request::default());
    let compared = outcome.pairs[0].sections().iter().filter(|section| section.title().starts_with("item"));
    let addresses: Vec<_> = compared.map(|section| section.address()).collect();
    assert_eq!(addresses, ["@t > item 1", "@t > item 2", "@t > item 1: Estimate"]);

    let twin =
        "1. **Baseline.** Major without one.\n2. One seed: Minor.\n\nAlso:\n\n1. **Estimate.** Minor without one.\n";
    let paraphrase = Project::new("mode = 'paraphrase'\nsections = 'item {id}'", twin);
    let findings = paraphrase.after("a.md", "alone is Minor", "alone is Major");
    assert_eq!((findings.len(), findings[0].place.as_deref(), findings[0].location.line), (1, Some("@t > item 2"), 2));
    assert_eq!(
        paraphrase.rules_after("a.md", "\n\n### Cost", "\n3. **Leaks.** Critical.\n\n### Cost"),
        ["twin-missing-section"]
    );
}

#[test]
fn a_list_can_name_numbered_items() {
    let entry = "version = 2\n[[twins]]\nname = 't'\nmode = 'composer'\nprimary = 'a.md'\ntwin = 'b.md'\n";
    let config =
        Config::parse(&format!("{entry}sections = 'item {{id}}'\nlists = ['line:COPY']"), "rubric.toml").unwrap();
    let tree = Tree::from_files([
        ("a.md", "Intro.\n\n1. **Seeds.** Three.\n2. **Cost.** Hours.\n"),
        ("b.md", "- Item 1, on seeds.\n\n```\nCOPY items 1\n```\n"),
    ]);
    let outcome = check(&config, &tree, None, &Request::default().starting(None));
    let repaired = crate::first_written(&outcome, &tree).unwrap();
    assert_eq!(repaired, "- Item 1, on seeds.\n- \"item 2: Cost\"\n\n```\nCOPY items 1, 2\n```\n");
    let outcome = check(&config, &tree.with_file("b.md", repaired), None, &Request::default());
    assert_eq!(compose(&outcome.pairs[0], Side::Twin).0.unwrap(), "1. **Seeds.** Three.\n\n2. **Cost.** Hours.\n");
}
