use rubric_core::{Config, Inventory, Place, PromptFile, Syntax, TOOLS, Tree, find};

fn described(prompt: &PromptFile) -> String {
    let within = if prompt.is_in_plugin { "plugin" } else { "project" };
    format!("{}: {} {:?} `{}` of {within} `{}`", prompt.path, prompt.tool.id, prompt.kind(), prompt.name, prompt.base)
}

fn prompt_at(address: &str, tree: &Tree) -> Result<String, String> {
    let passage = address.parse::<Place>().unwrap().resolve(tree).remove(0);
    passage.map(|passage| format!("{}: {}", passage.path(), passage.source())).map_err(|finding| finding.location.path)
}

#[test]
fn prompts_are_found_in_packages_plugins_and_marketplaces() {
    let manifests = [
        (
            ".claude-plugin/marketplace.json",
            r#"{"plugins": [{"name": "bare", "source": "./shelf/bare"}, {"source": {}}]}"#,
        ),
        ("kit/.claude-plugin/plugin.json", r#"{"name": "kit", "agents": ["./extra/odd.md", "../../out"]}"#),
        ("kit/.codex-plugin/plugin.json", r#"{"skills": "./codex/skills"}"#),
        ("ext/gemini-extension.json", "not JSON"),
    ];
    let files = [
        ".claude/CLAUDE.md",
        ".claude/agents/team/a.md",
        ".claude/skills/group/deep/SKILL.md",
        ".cursor/rules/ignored.md",
        ".github/agents/a.agent.md",
        "agents/in-no-plugin.md",
        "ext/commands/git/a.toml",
        "kit/agents/a.md",
        "kit/codex/skills/a/SKILL.md",
        "kit/extra/odd.md",
        "kit/extra/unnamed.md",
        "not.claude/agents/a.md",
        "shelf/bare/skills/a/SKILL.md",
        "web/.agents/skills/group/deep/SKILL.md",
        "web/AGENTS.md",
        "web/MY-AGENTS.md",
    ];
    let tree = Tree::from_files(files.map(|path| (path, "")).into_iter().chain(manifests));
    let inventory = Inventory::of(&tree);
    insta::assert_snapshot!(inventory.prompts.iter().map(described).collect::<Vec<_>>().join("\n"));
    let one_by_one: Vec<_> = files.iter().filter_map(|path| PromptFile::at(path, &tree)).collect();
    assert_eq!(one_by_one, inventory.prompts);
}

#[test]
fn a_new_file_of_any_home_has_its_keys_and_reads_back() {
    let prompt = "## Keys\n\nA \"leaked\" key in C:\\tmp is Critical. '''\n";
    for home in TOOLS.iter().flat_map(|tool| tool.homes) {
        let path = home.glob().replace("**/", "").replace('*', "a");
        for description in ["", "Use when: asked --- \"twice\""] {
            let text = home.new_file("a", description, prompt);
            let tree = Tree::from_files([(&path, text.as_str())]);
            assert_eq!(PromptFile::at(&path, &tree).unwrap().home, home);
            assert_eq!(tree.document(&path).unwrap().body(), prompt, "{text}");
            assert!(home.needs.iter().all(|key| text.contains(key)), "{text}");
            assert!(home.syntax != Syntax::Markdown || text.matches("---").count() <= 2, "{text}");
        }
    }
}

#[test]
fn a_gemini_command_and_a_kiro_file_prompt_are_read() {
    let tree = Tree::from_files([
        (".gemini/commands/a.toml", "prompt = 'Ship it.'"),
        (".codex/agents/a.toml", "prompt = 'Codex does not read this key.'"),
        (".kiro/agents/a.json", r#"{"prompt": "file://../../texts/a.md"}"#),
        (".kiro/agents/gone.json", r#"{"prompt": "file://./gone.md"}"#),
        ("texts/a.md", "## Keys\n\nNone.\n"),
    ]);
    assert_eq!(prompt_at(".gemini/commands/a.toml", &tree), Ok(".gemini/commands/a.toml: Ship it.".into()));
    assert_eq!(prompt_at(".codex/agents/a.toml", &tree), Err(".codex/agents/a.toml".into()));
    assert_eq!(prompt_at(".kiro/agents/a.json > Keys", &tree), Ok("texts/a.md: ## Keys\n\nNone.".into()));
    assert_eq!(prompt_at(".kiro/agents/gone.json", &tree), Err(".kiro/agents/gone.md".into()));
}

#[test]
fn find_reads_every_tools_prompts_but_the_excluded() {
    let files =
        ["api/.cursor/rules/a.mdc", "docs/a.md", "old/.claude/agents/a.md", "skills/a/SKILL.md", "skills/a/more.md"];
    let tree = Tree::from_files(files.map(|path| (path, "A leaked key.")));
    let tree = tree.with_file(".claude-plugin/plugin.json", "{}");
    let config = Config::parse("version = 1\nexclude = ['old/']", "rubric.toml").unwrap();
    let found: Vec<_> = find(&config, &tree, "leaked key").0.into_iter().map(|place| place.location.path).collect();
    assert_eq!(found, ["api/.cursor/rules/a.mdc", "skills/a/SKILL.md", "skills/a/more.md"]);
}
