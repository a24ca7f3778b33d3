use rubric_core::{
    Config, Inventory, NoTwin, Place, PromptFile, PromptKind, Syntax, TOOLS, Tool, Tree, find, is_note, new_twin,
};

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

fn twin_of(primary: &str, text: &str, twin: &str, prompt: &str) -> Result<String, NoTwin> {
    new_twin(primary, twin, prompt, |text| text.replace("Claude", "Other"), &Tree::from_files([(primary, text)]))
}

#[test]
fn a_new_twin_in_any_home_has_its_keys_and_reads_back() {
    let prompt = "## Keys\n\nA \"leaked\" key in C:\\tmp is Critical. '''\n";
    for home in TOOLS.iter().flat_map(|tool| tool.homes) {
        let path = home.path_of("a");
        for keys in ["", "description = 'Use when: asked --- \"twice\"'"] {
            let primary = if home.kind == PromptKind::Rule { "CLAUDE.md" } else { "a.toml" };
            let text = twin_of(primary, keys, &path, prompt).unwrap();
            let tree = Tree::from_files([(&path, text.as_str())]);
            assert_eq!(PromptFile::at(&path, &tree).unwrap().home, home);
            assert_eq!(tree.document(&path).unwrap().body(), prompt, "{text}");
            assert!(home.needs().all(|key| text.contains(key)), "{text}");
            assert!(home.syntax != Syntax::Markdown || text.matches("---").count() <= 2, "{text}");
        }
    }
}

/// What each twin would be, for each primary's keys.
fn twins_table(primaries: &[(&str, &str)], twins: &[&str]) -> String {
    let mut table = String::new();
    for (primary, keys) in primaries {
        let text = if primary.ends_with(".toml") { (*keys).to_owned() } else { format!("---\n{keys}\n---\n") };
        table += &format!("{primary}: {}\n", keys.replace('\n', " | "));
        for twin in twins.iter().filter(|twin| *twin != primary) {
            let made = twin_of(primary, &text, twin, "").unwrap_or_else(|why| format!("NONE: {why}"));
            table += &format!("  {twin}: {}\n", made.replace("---\n", "").trim().replace('\n', " | "));
        }
    }
    table
}

#[test]
fn a_new_twin_keeps_the_limits_of_its_primary_or_is_not_made() {
    let twins = [
        ".claude/agents/a.md",
        ".codex/agents/a.toml",
        ".gemini/agents/a.md",
        ".github/agents/a.agent.md",
        ".cursor/agents/a.md",
        ".opencode/agents/a.md",
        ".agents/skills/a/SKILL.md",
        "copies/a.md",
    ];
    let primaries = [
        (twins[0], "name: a\ndescription: Asks Claude.\nmodel: opus"),
        (twins[0], "tools: Read, Grep, Bash(git diff:*), mcp__db"),
        (twins[0], "tools: [Read, Edit]"),
        (twins[0], "tools: Read Write Bash"),
        (twins[0], "disallowedTools: Write, Edit"),
        (twins[0], "disallowedTools: Bash(rm *)"),
        (twins[0], "maxTurns: 5"),
        (twins[0], "hooks: {Stop: []}"),
        (twins[0], "tools: \"Read"),
        (twins[1], "sandbox_mode = 'read-only'"),
        (twins[5], "tools:\n  write: false\n  edit: false"),
        (".claude/skills/a/SKILL.md", "disable-model-invocation: true"),
    ];
    insta::assert_snapshot!(twins_table(&primaries, &twins));
}

#[test]
fn a_new_rule_applies_where_its_primary_does_or_is_not_made() {
    let twins = [
        ".claude/rules/a.md",
        ".cursor/rules/a.mdc",
        ".github/instructions/a.instructions.md",
        ".kiro/steering/a.md",
        "AGENTS.md",
    ];
    let primaries = [
        (twins[0], "paths: [\"db/\", \"*.{ts,tsx}\"]"),
        (twins[0], "note: none"),
        (twins[1], "description: For SQL.\nglobs:\nalwaysApply: false"),
        (twins[1], "alwaysApply: false"),
    ];
    insta::assert_snapshot!(twins_table(&primaries, &twins));
}

#[test]
fn a_scope_is_the_same_in_each_tools_keys() {
    let scope = |path: &str, keys: &str| {
        let tree = Tree::from_files([(path, format!("---\n{keys}\n---\n"))]);
        PromptFile::at(path, &tree).unwrap().scope(&tree).map(|scope| scope.to_string())
    };
    let same = [
        (".claude/rules/a.md", "paths:\n  - /db/\n  - \"*.{ts,tsx}\""),
        (".cursor/rules/a.mdc", "globs: **/*.ts,**/*.tsx, db/**/*\nalwaysApply: false"),
        (".github/instructions/a.instructions.md", "applyTo: 'db/**,**/*.{tsx,ts}'"),
    ];
    for (path, keys) in same {
        assert_eq!(scope(path, keys).unwrap(), "**/*.ts, **/*.tsx, db/**", "{path}");
    }
    assert_eq!(scope(same[1].0, "globs: db/**\nalwaysApply: true").unwrap(), "always");
    assert_eq!(scope(same[2].0, "applyTo: '**/*'").unwrap(), "always");
    assert_eq!(scope(".claude/agents/a.md", "paths: db/**"), None);
}

#[test]
fn an_agent_preloads_skills_by_folder_by_label_and_from_above() {
    let agent = "web/.claude/agents/a.md";
    let tree = Tree::from_files([
        (agent, "---\nskills: [own, label, git:tag, manual, gone]\n---\n"),
        ("web/.claude/skills/own/SKILL.md", ""),
        (".claude/skills/own/SKILL.md", ""),
        (".claude/skills/other/SKILL.md", "---\nname: label\n---\n"),
        (".claude/commands/git/tag.md", ""),
        (".claude/skills/manual/SKILL.md", "---\ndisable-model-invocation: true\n---\n"),
    ]);
    assert_eq!(
        PromptFile::at(agent, &tree).unwrap().preloaded_skills(&tree),
        ["web/.claude/skills/own/SKILL.md", ".claude/skills/other/SKILL.md", ".claude/commands/git/tag.md"]
    );
}

#[test]
fn a_path_tells_its_tool_and_the_other_tools_names() {
    let tree = Tree::from_files([
        (".claude/agents/notes.md", "# Notes\n"),
        (".claude/agents/readme.md", "---\nname: r\n---\n"),
    ]);
    let id = |path| Tool::of_path(path, &tree).map(|tool| tool.id);
    assert_eq!(
        ["REVIEW.md", "docs/REVIEW.md", ".agents/skills/a/more.md"].map(id),
        [Some("claude"), None, Some("codex")]
    );
    assert_eq!([".claude/agents/notes.md", ".claude/agents/readme.md"].map(|path| is_note(path, &tree)), [true, false]);
    let names = TOOLS[0].counterparts(&TOOLS[1]);
    let first = |own| names.iter().find(|(name, _)| name == own).unwrap().1.as_str();
    assert_eq!(
        ["CLAUDE.md", ".claude/", "Claude", ".claude/skills"].map(first),
        ["AGENTS.md", ".codex/", "Codex", ".agents/skills"]
    );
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
