//! The pack `agents`, with the input as each kind of file that it reads.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let paths = ["CLAUDE.md", ".claude/agents/a.md", ".claude/settings.json", ".codex/agents/a.toml"];
    workflow_lint::fuzz::pack("agents", &paths.map(|path| (path, text)));
});
