//! The pack `agents`, as a repository with no config meets it.

#![cfg(test)]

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
        "description: \"Quoted\" and then more",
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
    error agent-dropped .claude/agents/a.md:1: Claude Code drops this agent: the opening `---` is not the first line; remove what stands above it
    error agent-dropped .claude/agents/a.md:1: Claude Code drops this agent: the frontmatter has no closing `---`; add a `---` line after the last key
    error agent-dropped .claude/agents/a.md:1: Claude Code drops this agent: it has no `description`; add a `description:` that says when to use the agent
    error agent-dropped .claude/agents/a.md:3: Claude Code drops this agent: it has no `description`; add a `description:` that says when to use the agent
    error agent-dropped .claude/agents/a.md:4: Claude Code drops this agent: an unquoted value continues on a line that holds `: `; write a value of several lines as `key: |` with its lines indented below
    error agent-dropped .claude/agents/a.md:4: Claude Code drops this agent: this frontmatter line is neither `key: value` nor indented; write a value of several lines as `key: |` with its lines indented below
    error agent-dropped .claude/agents/a.md:3: Claude Code drops this agent: a quote and a `[` in the frontmatter are never closed; close both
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
    error codex-agent-dropped .codex/agents/a.toml:2: Codex drops this agent: `description` is blank; give it a text
    error codex-agent-dropped .codex/agents/a.toml:4: Codex drops this agent: it is not valid TOML (invalid basic string, expected `"`); fix the syntax; text with backslashes or quotes is safest between `'''`
    error codex-agent-dropped .codex/agents/a.toml:4: Codex drops this agent: `tools` cannot name tools as it does in Claude Code; remove it, and limit the agent with `sandbox_mode`
    error codex-agent-dropped .codex/agents/a.toml:4: Codex drops this agent: `sandbox_mode` has an unknown value; write one of read-only, workspace-write, danger-full-access
    error codex-agent-dropped .codex/agents/a.toml:4: Codex drops this agent: `nickname_candidates` is not a list of distinct names; list at least one, in ASCII letters, digits, spaces, `-` and `_`
    warning codex-unknown-key .codex/agents/a.toml:4: `sandbox-mode` is not a known Codex key, and Codex drops an agent with a key it does not know; write `sandbox_mode`, or if Codex accepts it, add it to `extend-known-keys` under [settings.codex-unknown-key]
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
    warning ignored-key .claude/agents/a.md:5: Claude Code ignores `max_turns` in an agent; write `maxTurns`
    warning ignored-key .claude/rules/cursor.md:2: Claude Code ignores `globs` in a rule, so the rule always loads; write `paths`
    warning ignored-key .claude/skills/s/SKILL.md:3: Claude Code ignores `user_invocable` in a skill; write `user-invocable`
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
    assert_eq!(lint(&files), "");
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
        (AGENT, &agent("description: A.\nhooks:\n  Stop:\n    - hooks:\n        - command: ./hooks/lost.sh")),
        (".gitignore", "node_modules\n"),
        ("hooks/here.sh", ""),
    ]), @r"
    warning missing-hook-script .claude/agents/a.md:7: a hook runs `hooks/lost.sh`, which does not exist, so the hook does nothing; add the script, or remove the hook
    warning missing-hook-script .claude/settings.json:28: a hook runs `hooks/gone.py`, which does not exist, so the hook does nothing; add the script, or remove the hook
    warning missing-hook-script .claude/settings.json:32: a hook runs `hooks/hers.sh`, which does not exist, so the hook does nothing; add the script, or remove the hook; the nearest is `hooks/here.sh`
    ");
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
