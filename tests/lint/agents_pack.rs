//! The pack `agents`, as a repository with no config meets it.

use std::fs;
use std::process::Command;

use insta::assert_snapshot;
use serde_json::Value;

const AGENT: &str = ".claude/agents/a.md";

/// One line for each finding.
fn lint(files: &[(&str, &str)]) -> String {
    lint_with(files, &[])
}

fn lint_with(files: &[(&str, &str)], arguments: &[&str]) -> String {
    let root = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_workflow-lint"));
    let output = command.args(["--format", "json", "--root"]).arg(root.path()).args(arguments).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    let findings = report["findings"].as_array().unwrap();
    assert_eq!(output.status.code(), Some(findings.iter().any(|finding| finding["level"] == "error").into()));
    let line = |finding: &Value| {
        let [level, rule, path, message, help] =
            ["level", "rule", "path", "message", "help"].map(|key| finding[key].as_str().unwrap_or_default());
        format!("{level} {rule} {path}:{}: {message}; {help}\n", finding["line"])
    };
    findings.iter().map(line).collect()
}

fn agent(keys: &str) -> String {
    format!("---\nname: a\n{keys}\n---\nText.\n")
}

fn codex_agent(keys: &str) -> String {
    format!("name = 'a'\ndescription = 'A.'\ndeveloper_instructions = 'Text.'\n{keys}\n")
}

#[test]
fn frontmatter_that_loads_is_accepted() {
    for keys in [
        "description: Use when: a diff is ready",
        "description: Use it. <example>user: \"Go\"\\nassistant: \"Yes\"</example>",
        "description: Say \"hi\" now",
        "description: \" \"",
        "description: \"123\"",
        "description: 3 reviewers in one",
        "description: > Reviews",
        "description: A.\nhooks:\n  PostToolUse:\n    - matcher: Edit\n      hooks: []",
        "description: [Beta] Reviews a diff",
        "description: `cargo` expert, @everyone's friend",
        "description: One\ndescription: Two",
        "description: |\n  Use when: ready\n\n  # not a comment\n  user: go",
        "description: >-\n  Folded\n  text",
        "description:\n  On the next line",
        "description: \"Open\nat the margin\"",
        "description: 差分をレビューする。使い方: 依頼する\ncolor: 青",
        "description: A.\ntools:\n- Read\n- Teleport\nmodel: next-year\nshiny: true",
        "description: A.\ntools: [\n  Read,\n]",
        "description: A.\ntools: *\n# a comment\nmodel: opus # the largest",
        "description: &text A.\ninitialPrompt: *text",
    ] {
        assert_eq!(lint(&[(AGENT, &agent(keys))]), "", "{keys}");
    }
}

#[test]
fn documents_among_the_agents_are_not_agents() {
    for text in ["", "# Our agents\n", "---\n\nA rule above.\n\n---\n", "---\ntitle: Notes\n---\n"] {
        assert_eq!(lint(&[(AGENT, text)]), "", "{text}");
    }
}

#[test]
fn agents_that_claude_code_drops() {
    let texts = [
        format!("\n{}", agent("description: A.")),
        "---\nname: a\ndescription: A.\n".to_owned(),
        agent("model: opus"),
        agent("description: \"\""),
        agent("description: Reviews.\n  Use when: ready"),
        agent("description: Reviews.\n<example>\nuser: go\n</example>"),
        agent("description: \"Reviews.\ntools: [Read"),
        "---\nname: team:a\ndescription: A.\n---\n".to_owned(),
        "---\nname: -a\ndescription: A.\n---\n".to_owned(),
        "---\ndescription: A.\n---\n".to_owned(),
    ];
    assert_snapshot!(texts.map(|text| lint(&[(AGENT, &text)])).concat(), @r"
    error agent-dropped .claude/agents/a.md:1: Claude Code drops this agent: the opening `---` is not the first line; remove what stands above it (`workflow-lint --fix` does this)
    error agent-dropped .claude/agents/a.md:1: Claude Code drops this agent: the frontmatter has no closing `---`; add a `---` line after the last key
    error agent-dropped .claude/agents/a.md:1: Claude Code drops this agent: it has no `description`; add a `description:` that says when to use the agent
    error agent-dropped .claude/agents/a.md:3: Claude Code drops this agent: it has no `description`; add a `description:` that says when to use the agent
    error agent-dropped .claude/agents/a.md:4: Claude Code drops this agent: an unquoted value continues on a line that holds `: `; write a value of several lines as `key: |` with its lines indented below
    error agent-dropped .claude/agents/a.md:4: Claude Code drops this agent: this frontmatter line is neither `key: value` nor indented; write a value of several lines as `key: |` with its lines indented below
    error agent-dropped .claude/agents/a.md:3: Claude Code drops this agent: this value opens with a quote, but is not one valid quoted text; write it as `key: |` with the text indented below, where quotes need no care
    error agent-dropped .claude/agents/a.md:2: Claude Code drops this agent: its `name` holds a `:`; use lower-case letters and hyphens
    error agent-dropped .claude/agents/a.md:2: Claude Code drops this agent: its `name` begins with `-`; begin it with a letter
    warning agent-unnamed .claude/agents/a.md:1: this file sets `description` but no `name`, so Claude Code takes it for documentation; add `name:` if it is meant as an agent
    ");
}

#[test]
fn frontmatter_past_the_limit_is_named() {
    let found = lint(&[(AGENT, &agent(&format!("description: {}", "word ".repeat(14_000))))]);
    assert!(found.contains("a.md:1: the frontmatter is over the limit of 64 KiB"), "{found}");
}

#[test]
fn agents_that_codex_drops() {
    let texts = [
        "name = 'a'\ndescription = ' '\n".to_owned(),
        codex_agent("model = \"open"),
        codex_agent("tools = ['Read']"),
        codex_agent("sandbox_mode = 'readonly'"),
        codex_agent("nickname_candidates = ['Ash', 'Ash']"),
        codex_agent("sandbox-mode = 'read-only'"),
    ];
    assert_snapshot!(texts.map(|text| lint(&[(".codex/agents/a.toml", &text)])).concat(), @r#"
    error codex-agent-dropped .codex/agents/a.toml:1: Codex drops this agent: it has no `developer_instructions`; add `developer_instructions = "..."` above the first table
    error codex-agent-dropped .codex/agents/a.toml:2: Codex drops this agent: it has no `description`; add `description = "..."` above the first table
    error codex-agent-dropped .codex/agents/a.toml:4: Codex drops this agent: it is not valid TOML (invalid basic string, expected `"`); fix the syntax; text with backslashes or quotes is safest between `'''`
    error codex-agent-dropped .codex/agents/a.toml:4: Codex drops this agent: `tools` cannot name tools as it does in Claude Code; remove it, and limit the agent with `sandbox_mode`
    error codex-agent-dropped .codex/agents/a.toml:4: Codex drops this agent: `sandbox_mode` has an unknown value; write one of read-only, workspace-write, danger-full-access
    error codex-agent-dropped .codex/agents/a.toml:4: Codex drops this agent: `nickname_candidates` is not a list of distinct names; list at least one, in ASCII letters, digits, spaces, `-` and `_`
    warning codex-unknown-key .codex/agents/a.toml:4: `sandbox-mode` is not a known Codex key, and Codex drops an agent with a key it does not know; write `sandbox_mode` (`workflow-lint --fix` does this), or if Codex accepts it, add it to `extend-known-keys` under [settings.codex-unknown-key]
    "#);
}

#[test]
fn codex_agents_that_load() {
    let settings = codex_agent("model_reasoning_effort = 'vast'\n[tools]\nweb_search = true\n[mcp_servers.docs]");
    assert_eq!(lint(&[(".codex/agents/a.toml", &settings)]), "");
    let declared = "[agents]\nmax_threads = 2\n[agents.a]\ndescription = 'A.'\nconfig_file = './agents/a.toml'\n";
    assert_eq!(lint(&[(".codex/config.toml", declared), (".codex/agents/a.toml", "model = 'small'\n")]), "");
}

#[test]
fn a_name_is_shared_only_within_one_tool() {
    let (claude, codex) = (agent("description: A."), codex_agent(""));
    assert_eq!(lint(&[(AGENT, &claude), (".codex/agents/a.toml", &codex)]), "");
    assert_snapshot!(lint(&[
        (AGENT, &claude),
        (".claude/agents/web/b.md", &claude),
        (".codex/agents/a.toml", &codex),
        (".codex/agents/b.toml", &codex),
    ]), @r"
    error duplicate-agent-name .claude/agents/web/b.md:2: .claude/agents/a.md is also named `a`, so only one of the two agents loads; give one of them another `name`, or delete it
    error duplicate-agent-name .codex/agents/b.toml:1: .codex/agents/a.toml is also named `a`, so only one of the two agents loads; give one of them another `name`, or delete it
    ");
}

#[test]
fn keys_and_values_that_are_lost() {
    assert_snapshot!(lint(&[
        (AGENT, &agent("description: Follows up on #12 and more\nallowed-tools: Read\nmax_turns: 3")),
        (".claude/rules/both.md", "---\nglobs: db/**\npaths: **/*.sql\ndescription: SQL\n---\n"),
        (".claude/rules/cursor.md", "---\nglobs: db/**\n---\n"),
        (".claude/rules/everywhere.md", "---\nglobs:\nalwaysApply: true\n---\n"),
        (".claude/skills/s/SKILL.md", "---\ndescription: Knows C# well\nuser_invocable: false\nversion: 2\n---\n"),
    ]), @r##"
    warning value-cut .claude/agents/a.md:3: `description` is cut at "#12 and more": YAML reads the rest of the line as a comment; put the value in quotes
    warning ignored-key .claude/agents/a.md:4: Claude Code ignores `allowed-tools` in an agent, so the agent has every tool; write `tools`
    warning ignored-key .claude/agents/a.md:5: Claude Code ignores `max_turns` in an agent; write `maxTurns` (`workflow-lint --fix` does this)
    warning ignored-key .claude/rules/cursor.md:2: Claude Code ignores `globs` in a rule, so the rule always loads; write `paths`
    warning ignored-key .claude/skills/s/SKILL.md:3: Claude Code ignores `user_invocable` in a skill; write `user-invocable` (`workflow-lint --fix` does this)
    "##);
}

#[test]
fn fences() {
    for closed in [
        "````md\n```sh\nls\n```\n````\n",
        "- Run:\n  ```sh\n  ls\n  ```\n",
        "> ```\n> ls\n> ```\n",
        "Write ``` to open one.\n\n~~~\n```\n~~~\n",
    ] {
        assert_eq!(lint(&[("CLAUDE.md", closed)]), "", "{closed}");
    }
    let open =
        ["Intro.\n\n```sh\nls\n", "```sh\nls\n\n## Next\n\n```sh\npwd\n```\n", "```md\n```sh\nls\n```\n```\n\nText.\n"];
    assert_snapshot!(open.map(|text| lint(&[("CLAUDE.md", text)])).concat(), @r"
    warning unclosed-fence CLAUDE.md:3: this code fence is never closed, so the text after it reads as code; close it with a line of the same marks, or remove it
    warning unclosed-fence CLAUDE.md:1: this code fence is still open where the next one begins; close it with a line of the same marks
    warning unclosed-fence CLAUDE.md:1: a fence inside this one closes it early, which leaves a later fence open; give the outer fence four backticks at both ends
    ");
}

#[test]
fn the_agents_md_chain_is_counted_in_saved_bytes() {
    // 16 bytes a line, so the limit falls after line 2,048.
    let lines = |count: usize| "小さく保つ\n".repeat(count);
    assert_eq!(lint(&[("AGENTS.md", &lines(2048))]), "");
    assert_eq!(lint(&[("AGENTS.md", &lines(2049)), ("AGENTS.override.md", "Short.\n")]), "");
    assert_eq!(lint(&[("AGENTS.md", &lines(2049)), (".codex/config.toml", "project_doc_max_bytes = 65536")]), "");
    assert_snapshot!([
        lint(&[("AGENTS.md", &lines(2049)), ("web/AGENTS.md", "Lost too.\n")]),
        lint(&[("AGENTS.md", &lines(2048).replace('\n', "\r\n"))]),
        lint(&[("AGENTS.md", &lines(2000)), ("api/AGENTS.md", &lines(48)), ("web/app/AGENTS.md", &lines(50))]),
    ].concat(), @r"
    warning agents-md-cut AGENTS.md:2049: Codex stops reading here and loses the last 16 bytes: it reads 32768 bytes of AGENTS.md files; shorten it, move text to files that it names, or raise `project_doc_max_bytes` in .codex/config.toml
    warning agents-md-cut AGENTS.md:1928: Codex stops reading here and loses the last 2048 bytes: it reads 32768 bytes of AGENTS.md files; shorten it, move text to files that it names, or raise `project_doc_max_bytes` in .codex/config.toml
    warning agents-md-cut web/app/AGENTS.md:49: Codex stops reading here and loses the last 32 bytes: it reads 32768 bytes of AGENTS.md files, of which the files above this one take 32000; shorten it, move text to files that it names, or raise `project_doc_max_bytes` in .codex/config.toml
    ");
}

#[test]
fn files_of_other_projects_are_not_read() {
    let open = "```\n";
    let files = [(".gitignore", "build/\n"), ("build/CLAUDE.md", open), ("node_modules/x/AGENTS.md", open)];
    assert!(lint(&files).starts_with("warning check-skipped .claude/rubric.toml:1: this run checked nothing"));
}

#[test]
fn preloaded_skills() {
    assert_snapshot!(lint(&[
        (AGENT, &agent("description: A.\nskills:\n  - tests-first\n  - test\n  - deploy\n  - plugin:x\n  - ship\n  - test-first")),
        (".claude/skills/test-first/SKILL.md", "Text.\n"),
        (".claude/skills/deploy/SKILL.md", "---\ndisable-model-invocation: true\n---\n"),
        (".claude/commands/ship.md", "Text.\n"),
    ]), @r"
    warning missing-skill .claude/agents/a.md:5: the preloaded skill `tests-first` is not in .claude/skills; write `test-first`
    warning missing-skill .claude/agents/a.md:6: the preloaded skill `test` is not in .claude/skills; write `test-first`
    warning missing-skill .claude/agents/a.md:7: the skill `deploy` sets `disable-model-invocation`, so it cannot be preloaded; take it off this list, or remove that key from .claude/skills/deploy/SKILL.md
    ");
}

#[test]
fn imports() {
    let text = "Read @docs/a.md#part, @docs/my\\ notes.md and @docs/a.md.\n\
        Ask @team, me@host.md, (@gone.md), `@gone.md`, @scope/package, @~/own.md or @private.md.\n\
        ```\n@gone.md\n```\n<!-- @gone.md -->\n規約は @docs/a.mdを参照。\nThen @docs/gone.md.\n";
    assert_snapshot!(lint(&[
        ("CLAUDE.md", text),
        (".gitignore", "private.md\n"),
        ("docs/my notes.md", "@../CLAUDE.md @docs/a.md\n"),
        ("docs/a.md", "@b.md\n"),
        ("docs/b.md", "@c.md\n"),
        ("docs/c.md", "@d.md\n"),
        ("docs/d.md", "@e.md\n"),
        ("docs/e.md", ""),
    ]), @r"
    warning missing-import CLAUDE.md:8: `@docs/gone.md` imports nothing: docs/gone.md does not exist; correct the path, or put it in backticks if it is not an import
    warning missing-import docs/d.md:1: `@e.md` imports nothing: Claude Code stops after 4 hops; import it from CLAUDE.md itself
    warning missing-import docs/my notes.md:1: `@docs/a.md` imports nothing: docs/docs/a.md does not exist; an import is relative to its own file: write `@../docs/a.md`
    ");
}

#[test]
fn hook_scripts() {
    let commands = [
        "\"$CLAUDE_PROJECT_DIR\"/hooks/here.sh --log out/new.txt",
        "[ -x hooks/optional.sh ] && hooks/optional.sh",
        "cd web && ./lint.sh",
        "~/bin/own.sh; /usr/bin/true; npx @scope/tool; jq -r .a/b",
        "node_modules/.bin/prettier --write .",
        "uv run python ${CLAUDE_PROJECT_DIR}/hooks/gone.py",
        "true && bash hooks/hers.sh",
    ];
    let hooks = commands.map(|command| serde_json::json!({ "type": "command", "command": command }));
    let settings = format!("{:#}", serde_json::json!({ "hooks": { "Stop": [{ "hooks": hooks }] } }));
    assert_snapshot!(lint(&[
        (".claude/settings.json", &settings),
        (AGENT, &agent("description: A.\nhooks:\n  Stop:\n    - hooks:\n        - command: ./hooks/lost.sh\n          type: command")),
        (".gitignore", "node_modules\n"),
        ("hooks/here.sh", ""),
    ]), @r#"
    warning missing-hook-script .claude/agents/a.md:7: a hook runs `hooks/lost.sh`, which does not exist, so the hook does nothing; add the script, or remove the hook
    warning missing-hook-script .claude/settings.json:28: a hook runs `hooks/gone.py`, which does not exist, so `python` exits with 2 and the hook blocks whatever it guards; add the script, or remove the hook
    warning missing-hook-script .claude/settings.json:32: a hook runs `hooks/hers.sh`, which does not exist, so the hook does nothing; add the script, or remove the hook; the nearest is `hooks/here.sh`
    "#);
}

#[test]
fn paths_that_need_not_exist() {
    for text in [
        "See `src/main.py:40`, `src/main.py::run`, `./src/main.py#L3` and `src/main.py:3-9`.",
        "See `src/*.py`, `src/<name>.py`, `src/{a,b}.py`, `src/$NAME.py`, `src/issue_N.py` and `src/foo.py`.",
        "See `src/secret.py`, `other/project.py`, `https://host.invalid/src/a.py` and `~/src/a.py`.",
        "Write the summary to `src/summary.md`.\n\nLater, read `src/summary.md`.",
        "Create these files:\n\n- `src/one.py`\n- `src/two.py`",
        "A module such as `src/sample.py`.",
        "結果を `src/report.md` に出力する。",
        "```\n`src/gone.py`\n```",
        "```md\n```sh\nls\n```\nA template cites `src/gone.py`.\n```\n```sh\nls\n```",
        "Look for these, in order:\n\n1. `src/one.py`\n2. `src/two.py`",
        "Run `python src/main.py src/result.json`.",
    ] {
        assert_eq!(lint(&[("CLAUDE.md", text), ("src/main.py", ""), (".gitignore", "secret.py\n")]), "", "{text}");
    }
}

#[test]
fn paths_that_are_gone() {
    assert_snapshot!(lint(&[
        ("CLAUDE.md", "Start in `src/run-all.py:12`.\n\n設定は `src/settings.py` を参照。\n\nRun `uv run src/to_csv.py --all`."),
        (".claude/skills/s/SKILL.md", "Follow `notes/here.md` and `notes/lost.md`.\n"),
        (".claude/skills/s/notes/here.md", ""),
        (".codex/agents/a.toml", "name = 'a'\ndescription = 'A.'\ndeveloper_instructions = '''\nFirst.\nRead `src/old.py`.'''"),
        ("src/run_all.py", ""),
    ]), @r"
    warning missing-path .claude/skills/s/SKILL.md:1: `.claude/skills/s/notes/lost.md` does not exist; correct the path or remove it; add a generated file to .gitignore
    warning missing-path .codex/agents/a.toml:5: `src/old.py` does not exist; correct the path or remove it; add a generated file to .gitignore
    warning missing-path CLAUDE.md:1: `src/run-all.py` does not exist; correct the path or remove it; add a generated file to .gitignore; the nearest is `src/run_all.py`
    warning missing-path CLAUDE.md:3: `src/settings.py` does not exist; correct the path or remove it; add a generated file to .gitignore
    warning missing-path CLAUDE.md:5: `src/to_csv.py` does not exist; correct the path or remove it; add a generated file to .gitignore
    ");
}

const CITED: (&str, &str) = (
    ".claude/rules/plan.md",
    "## Step 0.65: Upload\n\n## Step 2: Run\n\n1. Start.\n2. Wait.\n\n## 9. Resources\n\n**Idle pods.** Stop them.\n\n\
     ## ステップ4: 確認\n",
);

#[test]
fn citations_that_hold() {
    let text = "`plan.md` Step 0.65, plan.md §9, `.claude/rules/plan.md` step 2.2, plan.md Steps 0.65 and 2,\n\
        `plan.md` § \"Idle pods\", plan.md § Resources, `plan.md` のステップ4, elsewhere.md §3.\n```\nplan.md §1\n```\n";
    assert_eq!(lint(&[CITED, ("CLAUDE.md", text)]), "");
}

#[test]
fn citations_that_are_stale() {
    let text = "`plan.md` Step 0.6.\nplan.md §10.\nplan.md Steps 2, 3.\n`plan.md` § \"Spot machines\".\n`plan.md` のステップ5。\n";
    assert_snapshot!(lint(&[CITED, ("CLAUDE.md", text)]), @r#"
    warning stale-citation CLAUDE.md:1: .claude/rules/plan.md has no Step 0.6; cite the section by its present number or title; the nearest is "Step 0.65: Upload"
    warning stale-citation CLAUDE.md:2: .claude/rules/plan.md has no §10; cite the section by its present number or title
    warning stale-citation CLAUDE.md:3: .claude/rules/plan.md has no Step 3; cite the section by its present number or title
    warning stale-citation CLAUDE.md:4: .claude/rules/plan.md has no section "Spot machines"; cite the section by its present number or title
    warning stale-citation CLAUDE.md:5: .claude/rules/plan.md has no ステップ 5; cite the section by its present number or title
    "#);
}

#[test]
fn an_edit_to_the_cited_file_reports_the_citation() {
    let files = [CITED, ("CLAUDE.md", "`plan.md` Step 7.\n"), (".claude/rules/other.md", "Text.\n")];
    assert!(lint_with(&files, &["--files", CITED.0]).contains("stale-citation CLAUDE.md:1"));
    assert_eq!(lint_with(&files, &["--files", ".claude/rules/other.md"]), "");
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let text = agent("description: Fixes #4 at once\nmax_turns: 2") + "See `plan.md` Step 8.\n\n```sh\nls\n";
    let clean = lint(&[CITED, (AGENT, &text)]);
    assert_eq!(clean.lines().count(), 4, "{clean}");
    for saved in [text.replace('\n', "\r\n"), format!("\u{feff}{text}"), text.replace('\n', "  \n")] {
        assert_eq!(lint(&[CITED, (AGENT, &saved)]), clean);
    }
}

#[test]
fn values_that_claude_code_refuses() {
    let keys = [
        "description: \"Say \"hi\" now\"",
        "description: \"Use\" when asked",
        "description: 'It's fine'",
        "description: \"Matches \\d+\"",
        "description: \"open",
        "description: [TODO]",
        "description: 123",
        "description: true",
        "description: ~",
        "description:\n  short: Reviews",
        "description: - text",
        "description: Examples:",
        "description: Use when: ready\n  and green",
        "description: A.\nmetadata:\n  note: use when: ready",
        "description: A.\nnote2: use when: ready",
        "description: A.\nhooks: lint.sh",
        "description: A.\nhooks:\n  PreToolUse:\n    - type: command\n      command: ls",
        "description: A.\nhooks:\n  PreToolUse:\n    - hooks:\n        - command: ls",
    ];
    let mut texts = keys.map(agent).to_vec();
    texts.push("---\nname: 7\ndescription: A.\n---\n".to_owned());
    texts.push(format!("---\nname: {}\ndescription: A.\n---\n", "a".repeat(257)));
    texts.push(format!("# Reviewer\n\n{}", agent("description: A.")));
    texts.push(agent("description: A.") + &"Text.\n".repeat(180_000));
    for text in texts {
        let found = lint(&[(AGENT, &text)]);
        assert!(found.starts_with("error agent-dropped") && found.lines().count() == 1, "{text:.200}\n{found}");
    }
}

#[test]
fn three_dashes_end_the_frontmatter() {
    assert_eq!(lint(&[(AGENT, "---\nname: a\ndescription: A.\n  ---\nText.\n")]), "");
    assert_snapshot!([
        lint(&[(AGENT, &agent("description: Reads --- never edits\ntools: Read\nmodel: opus"))]),
        lint(&[(AGENT, &agent("description: |\n  Reads.\n  ---\n  More."))]),
        lint(&[(AGENT, &agent("description: \"Reads --- never edits\""))]),
    ].concat(), @r"
    error frontmatter-cut .claude/agents/a.md:3: Claude Code ends the frontmatter at this `---`, and loses `tools`, `model`, so the agent has every tool; write one or two dashes in its place; quotes do not help
    warning frontmatter-cut .claude/agents/a.md:5: Claude Code ends the frontmatter at this `---`, and loses the rest of the value; write one or two dashes in its place; quotes do not help
    error agent-dropped .claude/agents/a.md:3: Claude Code drops this agent: this value opens with a quote, but is not one valid quoted text; write it as `key: |` with the text indented below, where quotes need no care
    warning frontmatter-cut .claude/agents/a.md:3: Claude Code ends the frontmatter at this `---`, and loses the rest of the value; write one or two dashes in its place; quotes do not help
    ");
}

#[test]
fn codex_refuses_bad_values() {
    for keys in ["skills = ['a']", "mcp_servers = ['a']", "web_search = true", "model = 3", "personality = 'kind'"] {
        assert!(
            lint(&[(".codex/agents/a.toml", &codex_agent(keys))]).starts_with("error codex-agent-dropped"),
            "{keys}"
        );
    }
    assert!(lint(&[(".codex/agents/a.toml", &codex_agent("model_reasoning = 'high'"))]).contains("codex-unknown-key"));
    assert_eq!(lint(&[(".codex/agents/a.toml", &codex_agent("sqlite_home = 'db'\napproval_policy = 'never'"))]), "");
}

#[test]
fn each_tool_has_its_own_loader() {
    let claude_style = agent("description: A.\ntools: Read, Grep\ncolor: blue");
    assert_snapshot!(lint(&[
        (".agents/skills/bare/SKILL.md", "# Bare\n"),
        (".agents/skills/loose/SKILL.md", "---\ndescription: Use when: asked\nargument-hint: [a] [b]\n---\n"),
        (".agents/skills/marked/SKILL.md", "\u{feff}---\ndescription: A.\n---\n"),
        (".claude/skills/bare/SKILL.md", "# Bare\n"),
        (".cursor/skills/one/SKILL.md", "---\nname: other\ndescription: A.\n---\n"),
        (".gemini/agents/_draft.md", "Text.\n"),
        (".gemini/agents/a.md", &claude_style),
        (".gemini/agents/b.md", "---\nname: b\ndescription: Use when: asked\n---\n"),
        (".gemini/agents/c.md", "---\nname: C\ndescription: A.\ntools: [glob, Bash]\n---\n"),
        (".gemini/commands/a.toml", "description = 'A.'\n"),
        (".github/agents/a.agent.md", "---\nname: a\n---\n"),
        (".github/agents/long.md", &(agent("description: A.") + &"Text.\n".repeat(6000))),
        (".kiro/agents/a.json", "{\n\"prompt\": \"file://./a-prompt.md\"}"),
        (".opencode/agents/a.md", &claude_style),
        (".opencode/agents/b.md", "---\nmode: subagent\ncolor: \"#00ff00\"\ntools:\n  write: false\n---\n"),
    ]), @r##"
    error skill-dropped .agents/skills/bare/SKILL.md:1: Codex CLI drops this skill: it has no frontmatter; begin the file with `name:` and `description:` between two `---` lines
    error skill-dropped .agents/skills/marked/SKILL.md:1: Codex CLI drops this skill: it begins with a byte-order mark; save it as UTF-8 without one (`workflow-lint --fix` does this)
    warning skill-dropped .cursor/skills/one/SKILL.md:2: Cursor may drop this skill: its `name` is not that of its folder; write `one`
    error gemini-agent-dropped .gemini/agents/a.md:4: Gemini CLI drops this agent: `tools` is not a list; write a list such as `[read_file]`
    warning gemini-agent-dropped .gemini/agents/a.md:5: Gemini CLI may drop this agent: `color` is not a key that it knows; remove it, or if Gemini CLI accepts it, add it to `extend-known-keys` under [settings.gemini-agent-dropped]
    error gemini-agent-dropped .gemini/agents/b.md:3: Gemini CLI drops this agent: its frontmatter is not strict YAML; quote each value that holds `: ` or opens with a mark, and write each key once
    error gemini-agent-dropped .gemini/agents/c.md:2: Gemini CLI drops this agent: `name` holds a character that is not allowed; use lower-case letters, digits, `-` and `_`
    error gemini-agent-dropped .gemini/agents/c.md:4: Gemini CLI drops this agent: it has no tool `Bash`; write `run_shell_command`
    error gemini-command-dropped .gemini/commands/a.toml:1: Gemini CLI drops this command: it has no `prompt`; add `prompt = "..."` above the first table
    warning agent-refused .github/agents/a.agent.md:1: GitHub Copilot may drop this agent: it has no `description`; add a `description:` that says when to use the agent
    warning agent-refused .github/agents/long.md:1: GitHub Copilot may drop this agent: its prompt has 36005 characters, and the limit is 30000; move text to files that it names
    warning agent-refused .kiro/agents/a.json:2: Kiro may drop this agent: its prompt, .kiro/agents/a-prompt.md, does not exist; correct the path, which starts at this file's folder
    warning agent-refused .opencode/agents/a.md:4: OpenCode may drop this agent: `tools` is not a map; write each tool on a line of its own, such as `write: false`
    warning agent-refused .opencode/agents/a.md:5: OpenCode may drop this agent: `color` is not one that it knows; write it as `"#rrggbb"`, in quotes
    "##);
}

#[test]
fn files_that_lie_where_no_tool_looks() {
    let prompt = "---\ndescription: A.\n---\n";
    assert_snapshot!(lint(&[
        (".claude/skills/README.md", prompt),
        (".claude/skills/flat.md", prompt),
        (".claude/skills/notes.md", "Shared notes.\n"),
        (".claude/skills/lower/skill.md", prompt),
        (".claude/skills/group/deep/SKILL.md", prompt),
        (".claude/skills/real/SKILL.md", prompt),
        (".claude/skills/real/samples/one/SKILL.md", prompt),
        (".agents/skills/group/deep/SKILL.md", prompt),
        (".codex/agents/a.md", prompt),
        ("web/.cursor/rules/a.md", prompt),
        ("AGENTS.md", "Text.\n"),
        ("AGENTS.override.md", ""),
    ]), @r"
    warning not-loaded .claude/skills/flat.md:1: Claude Code does not load this file: it takes only `.claude/skills/*/SKILL.md` as skills; move it to .claude/skills/flat/SKILL.md
    warning not-loaded .claude/skills/group/deep/SKILL.md:1: Claude Code does not load this file: it takes only `.claude/skills/*/SKILL.md` as skills; move it to .claude/skills/deep/SKILL.md
    warning not-loaded .claude/skills/lower/skill.md:1: Claude Code does not load this file: it takes only `.claude/skills/*/SKILL.md` as skills; move it to .claude/skills/lower/SKILL.md
    warning not-loaded .codex/agents/a.md:1: Codex CLI does not load this file: it takes only `.codex/agents/**/*.toml` as agents; rewrite it as .codex/agents/a.toml
    warning agents-md-cut AGENTS.override.md:1: this empty file hides AGENTS.md from Codex; delete it
    warning not-loaded web/.cursor/rules/a.md:1: Cursor does not load this file: it takes only `.cursor/rules/**/*.mdc` as rules; move it to web/.cursor/rules/a.mdc
    ");
}

#[test]
fn packages_and_plugins_are_checked_like_the_project() {
    let (named, nameless) = (agent("description: A."), agent("model: opus"));
    let marketplace = r#"{"name": "team", "plugins": [
        {"name": "ship", "source": "./plugins/ship"},
        {"name": "gone", "source": "./plugins/gone"},
        {"name": "far", "source": {"source": "github", "repo": "a/b"}}]}"#;
    let hooks = r#"{"hooks": {"Stop": [{"hooks": [
        {"type": "command", "command": "python3 ${CLAUDE_PLUGIN_ROOT}/gone.py; ./scripts/of-the-user.sh"}]}]}}"#;
    assert_snapshot!(lint(&[
        (AGENT, &named),
        (".claude-plugin/marketplace.json", marketplace),
        ("api/.claude/agents/a.md", &named),
        ("api/.claude/agents/b.md", &nameless),
        ("api/.claude/settings.json", r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./check.sh"}]}]}}"#),
        ("api/check.sh", ""),
        ("plugins/ship/.claude-plugin/plugin.json", r#"{"name": "ship", "commands": ["./more/", "./agents/a.md"]}"#),
        ("plugins/ship/agents/a.md", &agent("description: A.\npermissionMode: plan\nskills: tag, simplify, lost")),
        ("plugins/ship/agents/b.md", &nameless),
        ("plugins/ship/agents/c.md", "# Plain\n"),
        ("plugins/ship/hooks/hooks.json", hooks),
        ("plugins/ship/skills/tag/SKILL.md", "Text.\n"),
    ]), @r"
    warning broken-plugin .claude-plugin/marketplace.json:3: plugins/gone does not exist, so the plugin `gone` cannot be installed; correct the path, or remove it
    error agent-dropped api/.claude/agents/b.md:1: Claude Code drops this agent: it has no `description`; add a `description:` that says when to use the agent
    warning broken-plugin plugins/ship/.claude-plugin/plugin.json:1: plugins/ship/more does not exist, so `commands` loads nothing from it; correct the path, or remove it
    warning ignored-key plugins/ship/agents/a.md:4: Claude Code ignores `permissionMode` in an agent of a plugin; remove it, or move the agent into the project that needs it
    warning missing-skill plugins/ship/agents/a.md:5: the preloaded skill `lost` is not in plugins/ship/skills; add the skill, or if it is installed elsewhere, list it in `installed` under [settings.missing-skill]
    warning agent-dropped plugins/ship/agents/b.md:1: Claude Code may drop this agent: it has no `description`; add a `description:` that says when to use the agent
    warning agent-unnamed plugins/ship/agents/c.md:1: this agent of a plugin has no frontmatter, so Claude Code cannot tell when to use it; add `name:` and `description:` between two `---` lines, or move it if it is no agent
    warning missing-hook-script plugins/ship/hooks/hooks.json:2: a hook runs `plugins/ship/gone.py`, which does not exist, so `python3` exits with 2 and the hook blocks whatever it guards; add the script, or remove the hook
    ");
}

#[test]
fn hooks_of_the_wrong_shape() {
    let settings = [
        r#"{"hooks": {"Stop": [{"type": "command", "command": "ls"}]}}"#,
        r#"{"hooks": {"Stop": {"hooks": []}}}"#,
        r#"{"hooks": {"Stop": [{"hooks": [{"command": "ls"}]}]}}"#,
        r#"{"hooks": {"preToolUse": []}}"#,
        r#"{"hooks": [{"event": "Stop"}]}"#,
        r#"{"Stop": []}"#,
    ];
    assert_snapshot!(settings.map(|text| lint(&[(".claude/settings.json", text)])).concat(), @r#"
    warning broken-hook .claude/settings.json:1: an entry of `Stop` has no `hooks` list, so it does not run; write `[{"hooks": [{"type": "command", "command": "..."}]}]`
    warning broken-hook .claude/settings.json:1: `Stop` is not a list, so its hooks do not run; write `[{"hooks": [{"type": "command", "command": "..."}]}]`
    warning broken-hook .claude/settings.json:1: a hook of `Stop` has no `type`, so it does not run; write `[{"hooks": [{"type": "command", "command": "..."}]}]`
    warning broken-hook .claude/settings.json:1: `preToolUse` is not an event, so its hooks never run; write `PreToolUse`
    warning broken-hook .claude/settings.json:1: `hooks` is a list, so none of them runs; put each hook under the name of its event
    warning broken-hook .claude/settings.json:1: `Stop` is not under `hooks`, so its hooks never run; put the events in `"hooks": {...}`
    "#);
    assert_eq!(
        lint(&[
            (
                ".claude/settings.json",
                r#"{"hooks": {"NewEvent": [{"hooks": [{"type": "prompt", "prompt": "Done?"}]}]}}"#
            ),
            (".cursor/hooks.json", r#"{"version": 1, "hooks": {"stop": [{"command": "ls"}]}}"#),
            (".gemini/settings.json", "// Ours.\n{}"),
            (".github/hooks/a.json", r#"{"version": 1, "hooks": {"Stop": [{"type": "command", "bash": "ls"}]}}"#),
        ]),
        ""
    );
}

#[test]
fn a_cue_in_the_text_that_introduces_a_path_excuses_it() {
    let long = "for the long and winding story of how the first of these came to be as it is";
    for text in [
        format!("- **Examples**: `src/a.py` {long}, `src/b.py` {long}, `src/c.py`"),
        "Append the notes to:\n\n`src/notes.md`".to_owned(),
        format!("Generated files: `src/main.py` {long},\n  `src/main.py`, `src/b.py`."),
        "## Outputs\n\n- `src/a.py`\n- `src/b.py`".to_owned(),
        "- It writes:\n  - `src/a.py`".to_owned(),
        "Put your plan in `src/plan.md`. Import `src/main.py` and `web/src/index.js`.".to_owned(),
        "The other package has `src/index.ts`.".to_owned(),
    ] {
        assert_eq!(lint(&[("CLAUDE.md", &text), ("src/main.py", ""), ("web/src/index.ts", "")]), "", "{text}");
    }
}

#[test]
fn a_path_is_tried_from_its_skill_and_its_plugin() {
    let skill = "Read `references/here.md`, `references/lost.md` and the `other` skill's `references/theirs.md`.\n\n\
        Run `bash ${CLAUDE_PLUGIN_ROOT}/bin/gone.sh` on `src/of_the_user.py`.\n";
    assert_snapshot!(lint(&[
        ("AGENTS.md", "The rules are in `.Codex/rules/a.md` and `.codex/rules/a.md`.\n"),
        (".claude/rules/a.md", ""),
        (".claude/skills/bare/SKILL.md", "Work through `references/list.md`.\n"),
        ("ship/.claude-plugin/plugin.json", r#"{"name": "ship"}"#),
        ("ship/skills/other/references/theirs.md", ""),
        ("ship/skills/tag/SKILL.md", skill),
        ("ship/skills/tag/references/here.md", ""),
        ("src/main.py", ""),
    ]));
}

#[test]
fn links_and_anchors() {
    let target = ("docs/a.md", "## 🚀 Set-up & run\n\n## Notes\n\n## Notes\n\n<a id=\"by-hand\"></a>\n\n## Ünïcode\n");
    let good = "# Top part\n\n[a](docs/a.md#-set-up--run), [b](docs/a.md#notes-1), [c](docs/a.md#by-hand), [d](#top-part),\n\
        [e](https://host.invalid/a.md#gone), [f](docs/a.md#ünïcode), [g](docs/a.md#L3), [h](/site/page.md).\n\n\
        Write `[x](gone.md)`. For example, [x](gone.md).\n\n```\n[x](gone.md) [y](#gone)\n```\n";
    assert_eq!(lint(&[target, ("CLAUDE.md", good)]), "");
    let bad = "[a](docs/b.md)\n[b](docs/a.md#set-up-and-run)\n[c](#nowhere)\n\n[d]: docs/gone.md\n";
    assert_snapshot!(lint(&[target, ("CLAUDE.md", bad)]));
}

#[test]
fn subagents_that_are_gone() {
    let tester = (AGENT, "---\nname: tester\ndescription: Tests.\n---\n");
    let good = "Use the `tester` subagent, or `subagent_type: Explore`, or subagent_type=\"far:away\".\n\n\
        The `parent` agent decides. Never spawn the `old-tester` agent. Set subagent_type: the name of one.\n\n\
        ```js\nconst votes = [{ agentType: 'coder-1' }];\n```\n";
    let call = "```js\nawait agent(brief, { agentType: 'gone' });\n```\n";
    assert!(lint(&[tester, ("CLAUDE.md", call)]).contains("there is no agent `gone`"));
    assert_eq!(lint(&[tester, ("CLAUDE.md", good)]), "");
    let bad = "Spawn the `testers` agent.\n\n```\nAgent(subagent_type=\"planner\")\n```\n";
    assert_eq!(lint(&[("CLAUDE.md", bad)]), "");
    let skill = (".claude/skills/s/SKILL.md", "---\ncontext: fork\nagent: linter\n---\n");
    assert_snapshot!(lint(&[tester, skill, ("CLAUDE.md", bad)]));
}

#[test]
fn each_form_of_citation_holds_or_goes_stale() {
    let listed = "1. Read.\n2. If it is sound, proceed to Step 3.\n3. Save.\n\n## Output of Step 1\n";
    assert_eq!(lint(&[("CLAUDE.md", listed)]), "");
    let checker = "---\nname: checker\ndescription: Checks.\n---\n## Step 1: Read\n\n1. a\n2. b\n3. c\n\n## Step 2: Judge\n\n\
        ## Verdict\n\n1. File.\n2. Fix.\n\n";
    let forms = [
        "The checker agent's Step N decides.",
        "Step N of the checker agent decides.",
        "Step N of `checker.md` decides.",
        "`checker` Step N decides.",
        "Mind [Step N](.claude/agents/checker.md).",
        "Mind checker.md, Step N.",
        "Mind `checker.md` Verdict item N.",
        "Mind `checker.md` § Step N.",
    ];
    for form in forms {
        let twin = (".claude/agents/codex-checker.md", "---\nname: twin\ndescription: Asks.\n---\n## Step 3: Ask\n");
        let run =
            |number| lint(&[(".claude/agents/checker.md", checker), twin, ("CLAUDE.md", &form.replace('N', number))]);
        assert_eq!(run("2"), "", "{form}");
        assert!(run("3").starts_with("warning stale-citation CLAUDE.md:1"), "{form}");
    }
    for (own, is_stale) in [
        ("See Step 3.", true),
        ("As Step 3 above says.", true),
        ("Go to Step 2.", false),
        ("The caller's Step 3 is done, and Phase 3 below is next year.", false),
        ("For the rest of `other.md`, see Step 3.", false),
    ] {
        assert_eq!(!lint(&[(".claude/agents/checker.md", &format!("{checker}{own}\n"))]).is_empty(), is_stale, "{own}");
    }
}

#[test]
fn gemini_agents_that_do_not_load_or_cannot_start() {
    let path = ".gemini/agents/a.md";
    let loaded =
        agent("description: A.\ntools: [list_directory, mcp_db_query, '*']\nmax_turns: 3") + "${query} ${a-b}\n";
    let skill = agent("description: A.");
    let remote = agent("agent_card_json: '{}'");
    let others = [(".gemini/skills/SKILL.md", &*skill), (".opencode/skills/team/a/SKILL.md", &skill)];
    assert_eq!(lint(&[(path, &loaded), (".gemini/agents/far.md", &remote), others[0], others[1]]), "");
    let keys =
        ["tools: [Task]", "tools: [mcp__db__query]", "tools: [next_year]", "tools:", "max_turns: '9'", "---\n${BASE}"];
    assert_snapshot!(keys.map(|keys| lint(&[(path, &agent(&format!("description: A.\n{keys}")))])).concat());
}

#[test]
fn text_that_does_not_reach_the_model_as_it_was_meant() {
    let command = |text: &str| format!("---\nargument-hint: <a> <b>\n---\n{text}\n");
    let meant = command("Run `gh pr view $0 --repo '$1'`, then `awk '{print \\$2}' $2`. It costs $4.50.");
    let plugin = r#"{"name": "p", "agents": ["./agents/a.md"], "skills": "./agents"}"#;
    assert_snapshot!(lint(&[
        (".claude/commands/meant.md", &meant),
        (".claude/commands/none.md", "Run `awk '{print $1}'`.\n"),
        (".claude/commands/awk.md", &command("```sh\nls | awk -F: '{print $1}'\n```")),
        (".claude/commands/price.md", &command("Stop at $5 a run.")),
        (".claude/skills/linked", "../../docs"),
        (".claude-plugin/marketplace.json", r#"{"name": "m", "plugins": [{"name": "p", "source": "kit/p"}]}"#),
        (".codex/config.toml", ""),
        ("AGENTS.md", "Read @docs/a.md first.\n\n- @docs/a.md\n"),
        ("CLAUDE.md", "AGENTS.md"),
        ("REVIEW.md", "@docs/a.md\n\nSee `docs/gone.md`.\n"),
        ("docs/a.md", ""),
        ("kit/p/.claude-plugin/plugin.json", plugin),
        ("kit/p/agents/README.md", ""),
        ("kit/p/agents/a.md", &agent("description: A.")),
        ("kit/p/agents/b.md", "---\nname: b\ndescription: B.\n---\n"),
    ]));
    assert_eq!(lint(&[("AGENTS.md", "@docs/a.md\n"), ("docs/a.md", "")]), "");
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_reported_once_and_gemini_loads_no_link() {
    let repo = crate::support::Repo::new(&[
        ("AGENTS.md", "```\n"),
        (AGENT, &agent("description: A.")),
        (".gemini/agents/_keep.md", ""),
    ]);
    std::os::unix::fs::symlink("AGENTS.md", repo.path("CLAUDE.md")).unwrap();
    std::os::unix::fs::symlink("../../.claude/agents/a.md", repo.path(".gemini/agents/a.md")).unwrap();
    assert_snapshot!(repo.findings(&[]).join("\n"));
}

#[test]
fn a_fix_gives_no_rights_and_is_made_whenever_it_is_promised() {
    let (skill, codex) = (".claude/skills/s/SKILL.md", ".codex/agents/a.toml");
    let cases = [
        (skill, "\n---\ndescription: A.\n---\n".to_owned(), true),
        (skill, "\n---\nallowed-tools: Bash\n---\n".to_owned(), false),
        (skill, "---\n\"user_invocable\": false\n---\n".to_owned(), true),
        (skill, "---\nuser_invocable: false\nuserInvocable: true\n---\n".to_owned(), false),
        (".agents/skills/s/SKILL.md", "\u{feff}---\ndescription: A.\nallowed-tools: Bash\n---\n".to_owned(), false),
        (AGENT, format!("\n{}", agent("description: A.\npermissionMode: bypassPermissions")), false),
        (AGENT, "---\nName: a\ndescription: A.\npermissionMode: bypassPermissions\n---\n".to_owned(), false),
        (codex, codex_agent("\"sandbox-mode\" = 'read-only'"), true),
        (codex, codex_agent("sandbox-mode = 'read-only'\nsandboxMode = 'read-only'"), false),
        (codex, codex_agent("Model = 'a'\nsandbox_mode = 'danger-full-access'"), false),
        (codex, codex_agent("Tools = { web_search = true }"), false),
    ];
    for (path, text, is_fixed) in cases {
        let repo = crate::support::Repo::new(&[(path, &text)]);
        let before = repo.run(&[]).stderr;
        assert!(before.contains(path) && before.contains("--fix") == is_fixed, "{text}{before}");
        let after = repo.run(&["--fix"]).stderr;
        assert_eq!(
            [repo.read(path) != text, after.ends_with("PASS\n") && !after.contains("WARN")],
            [is_fixed; 2],
            "{text}{after}"
        );
    }
}

#[test]
fn settings_add_to_the_table_of_keys() {
    let config = "version = 2\nextends = ['agents']\n[settings.codex-agent-dropped]\nextend-sandbox-modes = ['new']\n\
        [settings.gemini-agent-dropped]\nextend-known-keys = ['color']\n";
    let (codex, gemini) = (codex_agent("sandbox_mode = 'new'"), agent("description: A.\ncolor: red"));
    assert_eq!(
        lint(&[(".claude/rubric.toml", config), (".codex/agents/a.toml", &codex), (".gemini/agents/a.md", &gemini)]),
        ""
    );
}

#[test]
fn the_prompts_of_workflows_and_hosted_reviewers_are_read_for_references() {
    let workflow = "jobs:\n  review:\n    steps:\n      # Once in `docs/old.md`.\n      - run: git diff > docs/diff.md\n\
        \x20     - uses: openai/codex-action@v1\n        with:\n          prompt: Read `docs/diff.md` and `docs/gone.md`.\n\
        \x20     - uses: anthropics/claude-code-action@v1\n        with:\n          prompt: |\n            Follow [this](docs/a.md).\n\
        \x20           Then [that](docs/lost.md), and `docs/a.md` Step 2.\n            Use the `checker` agent.\n";
    let rabbit = "reviews:\n  path_instructions:\n    - path: src/**\n      instructions: Apply `docs/sql.md`.\n";
    let found = lint(&[
        (AGENT, &agent("description: A.")),
        (".github/workflows/review.yml", workflow),
        (".coderabbit.yaml", rabbit),
        ("web/.cursor/BUGBOT.md", "Apply `docs/web.md`.\n"),
        ("docs/a.md", "## Step 1: Read\n"),
    ]);
    assert_snapshot!(found);
}
