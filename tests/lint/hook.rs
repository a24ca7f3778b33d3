//! `workflow-lint hook`, with events in the shape that each agent tool sends.

use std::io::Write;

use crate::support::{CONFIG, Output, Repo};
use serde_json::{Value, json};

const ENTRIES: &str = "\
[[rule]]
id = 'no-sudo'
why = 'Jobs run unprivileged.'
in = '*.sh'
forbid = 'sudo'

[[twins]]
name = 'review'
mode = 'paraphrase'
primary = 'a.md'
twin = 'b.md'
";
const PROMPT: &str = "## Statistics\n\nFewer than three\nseeds is Major.\n";
const DRIFT: &str = "Major -> Critical";

fn in_step() -> Repo {
    let repo = Repo::with_config(ENTRIES, &[("a.md", PROMPT), ("b.md", PROMPT), ("a.sh", "ls\n")]);
    let mut init = std::process::Command::new(env!("CARGO_BIN_EXE_rubric-sync"));
    assert!(init.arg("init").current_dir(repo.path("")).output().unwrap().status.success());
    repo
}

fn drifted() -> Repo {
    let repo = in_step();
    repo.edit("a.md", "Major", "Critical");
    repo
}

/// The hook's answer. `variable` is set to the repository's folder, as a tool does for its project.
fn send(repo: &Repo, flags: &[&str], variable: Option<&str>, event: &Value) -> Output {
    let mut command = repo.command(&[&["hook"], flags].concat());
    command.env_clear().envs(variable.map(|name| (name, repo.path(""))));
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(event.to_string().as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Output { code: output.status.code().unwrap(), stdout, stderr }
}

fn edit(repo: &Repo, path: &str) -> Output {
    let input = json!({ "file_path": repo.path(path) });
    send(repo, &[], None, &json!({ "hook_event_name": "PostToolUse", "cwd": repo.path(""), "tool_input": input }))
}

fn stop_in(repo: &Repo, folder: &str) -> Output {
    send(repo, &[], None, &json!({ "hook_event_name": "Stop", "cwd": repo.path(folder) }))
}

/// The JSON answer, with the text that reports the drift replaced by `DRIFT`.
fn shape(output: &Output) -> Value {
    fn blank(value: &mut Value) {
        match value {
            Value::String(text) if text.contains(DRIFT) => *value = json!("DRIFT"),
            Value::Object(keys) => keys.values_mut().for_each(blank),
            _ => {}
        }
    }
    assert!(output.code == 0 && output.stderr.is_empty(), "{output}");
    let mut answer = serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{output}"));
    blank(&mut answer);
    answer
}

fn context(event: &str) -> Value {
    json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": "DRIFT" } })
}

#[test]
fn after_an_edit_it_reports_only_that_file_and_leaves_the_lock_to_stop() {
    let repo = drifted();
    repo.write("a.sh", "sudo ls\n");
    let drift = edit(&repo, "a.md");
    assert!(drift.code == 2 && drift.stderr.contains(DRIFT) && !drift.stderr.contains("sudo"), "{drift}");
    assert!(drift.stderr.contains("`rubric-sync review`") && drift.stderr.ends_with("FAIL (1 error(s))\n"), "{drift}");
    assert_eq!(edit(&repo, "src/main.rs").to_string(), "exit 0");

    repo.edit("b.md", "Major", "Critical");
    assert_eq!(edit(&repo, "b.md").to_string(), "exit 0");
    let stop = stop_in(&repo, "");
    assert!(stop.code == 2 && stop.stdout.is_empty() && stop.stderr.contains("[lock-stale]"), "{stop}");
}

#[test]
fn each_tool_is_answered_in_its_own_form() {
    let (drifted, clean) = (drifted(), in_step());
    let patch = "*** Begin Patch\r\n*** Add File: new.rs\r\n+x\r\n*** Update File: a.md\r\n*** End Patch";
    let (copilot, mut added) = (Some("COPILOT_PROJECT_DIR"), context("PostToolUse"));
    added["additionalContext"] = "DRIFT".into();
    let block = json!({ "decision": "block", "reason": "DRIFT" });
    let mut both = block.clone();
    both["hookSpecificOutput"] = json!({ "hookEventName": "Stop", "decision": "block", "reason": "DRIFT" });
    let several = json!({ "replacements": [{ "filePath": "a.sh" }, { "filePath": "a.md" }] });
    let edit = |name, tool, input| json!({ "hook_event_name": name, "tool_name": tool, "tool_input": input });
    let stop = |name| json!({ "hook_event_name": name, "stop_hook_active": false });
    let cases: [(&[&str], _, _, _); 14] = [
        (&[], None, edit("PostToolUse", "apply_patch", json!({ "command": patch })), context("PostToolUse")),
        (&["--host", "codex"], None, stop("Stop"), block),
        (&[], None, edit("AfterTool", "replace", json!({ "file_path": "a.md" })), context("AfterTool")),
        (&[], None, stop("AfterAgent"), json!({ "decision": "deny", "reason": "DRIFT" })),
        (&["--host", "copilot"], None, edit("PostToolUse", "Edit", json!({ "path": "a.md" })), added.clone()),
        (&["--host", "copilot"], None, stop("Stop"), both.clone()),
        (&[], copilot, edit("PostToolUse", "multi_replace_string_in_file", several), added.clone()),
        (&[], copilot, edit("PostToolUse", "Edit", json!(patch)), added.clone()),
        (&[], copilot, stop("Stop"), both.clone()),
        (&[], None, json!({ "toolName": "edit", "toolArgs": { "path": "a.md" }, "toolResult": {} }), added.clone()),
        (&[], None, json!({ "toolName": "edit", "toolArgs": r#"{"path":"a.md"}"#, "toolResult": {} }), added),
        (&[], None, json!({ "stopReason": "end_turn", "stop_hook_active": false }), both),
        (&[], None, edit("postToolUse", "Write", json!({ "path": "a.md" })), json!({ "additional_context": "DRIFT" })),
        (&[], None, json!({ "hook_event_name": "stop", "loop_count": 0 }), json!({ "followup_message": "DRIFT" })),
    ];
    for (flags, variable, event, answer) in cases {
        assert_eq!(shape(&send(&drifted, flags, variable, &event)), answer, "{event}");
        assert_eq!(send(&clean, flags, variable, &event).to_string(), "exit 0", "{event}");
    }
}

#[test]
fn a_patch_that_deletes_a_twin_is_reported_and_its_text_names_no_file() {
    let repo = in_step();
    std::fs::remove_file(repo.path("b.md")).unwrap();
    let patched = |patch: &str| {
        let input = json!({ "command": patch });
        send(
            &repo,
            &[],
            None,
            &json!({ "hook_event_name": "PostToolUse", "tool_name": "apply_patch", "tool_input": input }),
        )
    };
    assert!(patched("*** Delete File: b.md\n").stdout.contains("b.md"));
    assert_eq!(patched("*** Update File: a.sh\n+*** Delete File: b.md\n").to_string(), "exit 0");
}

#[test]
fn a_read_is_no_edit_and_only_an_agent_that_can_act_is_kept_going() {
    let repo = drifted();
    repo.write(".claude/agents/reader.md", "---\nname: reader\ndescription: Reads.\ntools: Read, Bash\n---\n");
    repo.write(".claude/agents/fixer.md", "---\nname: fixer\ndescription: Fixes.\ntools: Read, Edit\n---\n");
    let used = |tool| json!({ "hook_event_name": "PostToolUse", "tool_name": tool, "tool_input": { "path": "a.md" } });
    let stop = |key: &str, value: Value| json!({ "hook_event_name": "Stop", key: value });
    let running = |kind| stop("background_tasks", json!([{ "type": kind, "status": "running" }]));
    for (passes, blocks) in [
        (used("read_file"), used("search_replace")),
        (used("mcp__files__readFile"), used("mcp__reader__write")),
        (stop("permission_mode", json!("plan")), stop("permission_mode", json!("default"))),
        (stop("agent_type", json!("reader")), stop("agent_type", json!("fixer"))),
        (stop("agent_type", json!("Explore")), stop("agent_type", json!("unknown"))),
        (running("subagent"), running("shell")),
    ] {
        assert_eq!([&passes, &blocks].map(|event| send(&repo, &[], None, event).code), [0, 2], "{passes}");
    }
}

#[test]
fn it_never_blocks_twice_in_a_row_or_after_the_user_stopped_the_agent() {
    let repo = drifted();
    for event in [
        json!({ "hook_event_name": "Stop", "stop_hook_active": true }),
        json!({ "hook_event_name": "Stop", "loop_count": 1 }),
        json!({ "hook_event_name": "AfterAgent", "stop_hook_active": true }),
        json!({ "stopReason": "end_turn", "stop_hook_active": true }),
        json!({ "hook_event_name": "stop", "status": "completed", "loop_count": 1 }),
        json!({ "hook_event_name": "stop", "status": "aborted", "loop_count": 0 }),
    ] {
        assert_eq!(send(&repo, &[], None, &event).to_string(), "exit 0", "{event}");
    }
}

#[test]
fn it_checks_the_tree_of_the_edited_file() {
    let (repo, inner) = (in_step(), ".claude/worktrees/fix");
    repo.write(&format!("{inner}/{CONFIG}"), repo.read(CONFIG));
    repo.write(&format!("{inner}/a.sh"), "sudo ls\n");
    assert!(edit(&repo, &format!("{inner}/a.sh")).stderr.starts_with("workflow_lint: a.sh:1: "));
}

#[test]
fn stop_checks_the_project_wherever_the_agent_has_gone() {
    let (repo, elsewhere) = (drifted(), in_step());
    repo.write("vendor/lib/.git/HEAD", "");
    let nested = stop_in(&repo, "vendor/lib");
    assert!(nested.code == 2 && nested.stderr.starts_with("In ") && nested.stderr.contains(DRIFT), "{nested}");

    let event = json!({ "hook_event_name": "Stop", "cwd": elsewhere.path("") });
    assert!(send(&repo, &[], Some("CLAUDE_PROJECT_DIR"), &event).stderr.contains(DRIFT));
    let event = json!({ "hook_event_name": "stop", "workspace_roots": [elsewhere.path(""), repo.path("")] });
    assert!(send(&elsewhere, &[], None, &event).stdout.contains(DRIFT));
}

#[test]
fn an_agent_in_a_worktree_does_not_hear_of_the_main_checkout() {
    let (repo, inner) = (drifted(), ".claude/worktrees/fix");
    repo.write(&format!("{inner}/{CONFIG}"), "version = 1\nextends = []\n");
    let event = json!({ "hook_event_name": "SubagentStop", "cwd": repo.path(inner) });
    assert_eq!(send(&repo, &[], Some("CLAUDE_PROJECT_DIR"), &event).to_string(), "exit 0");
}

#[test]
fn the_agent_hears_of_a_broken_config_or_lock() {
    for (path, text) in [
        (CONFIG, "version = "),
        (CONFIG, "version = 1\nextends = ['nothing']"),
        (".claude/rubric.lock", "<<<<<<< ours"),
    ] {
        let repo = in_step();
        repo.write(path, text);
        for heard in [edit(&repo, path), edit(&repo, "a.md"), stop_in(&repo, "")] {
            assert!(heard.code == 2 && heard.stderr.starts_with(&format!("workflow_lint: {path}:")), "{heard}");
        }
        assert_eq!(edit(&repo, "src/main.rs").code, 1);
    }
}

#[test]
fn it_keeps_warnings_to_itself() {
    let repo = in_step();
    repo.edit(CONFIG, "[[rule]]", "levels.no-sudo = 'warning'\n[[rule]]");
    repo.write("a.sh", "sudo ls\n");
    assert_eq!(edit(&repo, "a.sh").to_string(), "exit 0");
}

#[test]
fn the_answer_fits_what_the_tools_show() {
    let repo = in_step();
    repo.write("a.sh", "sudo ls\n".repeat(500));
    let said = stop_in(&repo, "").stderr;
    assert!(said.len() < 10_000 && said.contains(" more: ") && said.ends_with("FAIL (500 error(s))\n"), "{said}");
}

#[test]
fn its_own_faults_never_block() {
    let (repo, stop) = (drifted(), r#"{"hook_event_name":"Stop"}"#);
    for input in ["{", "{}", r#"{"hook_event_name":"PreToolUse"}"#, r#"{"toolName":"edit","toolArgs":{"path":"a.md"}}"#]
    {
        assert_eq!(repo.feed(&["hook"], input).code, 1, "{input}");
    }
    for flag in ["--typo", "--host=nobody", "--config=nothing.toml", "--pack=nothing", "--root=nowhere"] {
        assert_eq!(repo.feed(&["hook", flag], stop).code, 1, "{flag}");
    }
    assert_eq!(repo.feed(&["hook", "--host=claude"], &format!("\u{feff}{stop}")).code, 2);
}
