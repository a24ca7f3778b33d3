//! One row for each tool.

use super::PromptKind::{Agent, Command, Instructions, Review, Rule, Skill};
use super::{Home, HookAnswer, HookProtocol, HookSign, PluginLayout, Syntax, Tool, keys};

const MARKDOWN: &str = "{name}.md";
const SKILL: &str = "{name}/SKILL.md";
const PLUGIN_HOOKS: &str = "hooks/hooks.json";

/// What holds for a tool unless its row says otherwise.
const PLAIN: Tool = Tool {
    id: "",
    names: &[],
    folder: "",
    homes: &[],
    hook_files: &[],
    groups_hooks: false,
    hooks: None,
    plugins: None,
    skill_mark: "/",
    arguments: None,
    built_ins: &[],
    action: None,
    review_settings: &[],
};

/// Every tool that is known. Where two hold the same prompt, the earlier one is taken for the source.
pub static TOOLS: &[Tool] = &[
    Tool {
        id: "claude",
        names: &["Claude Code", "Claude"],
        folder: ".claude",
        homes: &[
            Home::new(Agent, ".claude/agents", MARKDOWN).deep().with(keys::CLAUDE_AGENT),
            Home::new(Skill, ".claude/skills", SKILL).with(keys::CLAUDE_SKILL).importing(),
            Home::new(Command, ".claude/commands", MARKDOWN).deep().with(keys::CLAUDE_SKILL).importing(),
            Home::new(Rule, ".claude/rules", MARKDOWN).deep().with(keys::CLAUDE_RULE).importing(),
            Home::new(Instructions, "", "CLAUDE.md").importing(),
            Home::new(Instructions, ".claude", "CLAUDE.md").importing(),
            Home::new(Instructions, "", "CLAUDE.local.md").importing(),
            Home::new(Review, "", "REVIEW.md").at_root(),
        ],
        hook_files: &[".claude/settings.json", ".claude/settings.local.json"],
        groups_hooks: true,
        hooks: Some(HookProtocol {
            edit_event: "PostToolUse",
            stop_events: &["Stop", "SubagentStop"],
            may_omit_event_name: false,
            project_variable: Some("CLAUDE_PROJECT_DIR"),
            sign: None,
            edit_answers: &[HookAnswer::Stderr],
            stop_answers: &[HookAnswer::Stderr],
        }),
        plugins: Some(PluginLayout {
            manifest: ".claude-plugin/plugin.json",
            marketplace: Some(".claude-plugin/marketplace.json"),
            hook_file: PLUGIN_HOOKS,
            homes: &[
                Home::new(Agent, "agents", MARKDOWN).deep().with(keys::CLAUDE_AGENT),
                Home::new(Skill, "skills", SKILL).with(keys::CLAUDE_SKILL).importing(),
                Home::new(Skill, "commands", SKILL).with(keys::CLAUDE_SKILL).importing(),
                Home::new(Command, "commands", MARKDOWN).deep().with(keys::CLAUDE_SKILL).importing(),
            ],
        }),
        arguments: Some("$ARGUMENTS"),
        action: Some("anthropics/claude-code-action"),
        ..PLAIN
    },
    Tool {
        id: "codex",
        names: &["Codex CLI", "Codex"],
        folder: ".codex",
        homes: &[
            Home::new(Agent, ".codex/agents", "{name}.toml")
                .deep()
                .with(keys::CODEX_AGENT)
                .written_in(Syntax::Toml("developer_instructions")),
            Home::new(Skill, ".agents/skills", SKILL).deep().with(keys::CODEX_SKILL),
            Home::new(Skill, ".codex/skills", SKILL).deep().with(keys::CODEX_SKILL),
            Home::new(Skill, ".agents/skills", "SKILL.md").with(keys::CODEX_SKILL),
            Home::new(Instructions, "", "AGENTS.md"),
            Home::new(Instructions, "", "AGENTS.override.md"),
        ],
        hook_files: &[".codex/hooks.json"],
        groups_hooks: true,
        hooks: Some(HookProtocol {
            edit_event: "PostToolUse",
            stop_events: &["Stop", "SubagentStop"],
            may_omit_event_name: false,
            project_variable: None,
            sign: Some(HookSign::EditedWith("apply_patch")),
            edit_answers: &[HookAnswer::Context],
            stop_answers: &[HookAnswer::Decision("block")],
        }),
        plugins: Some(PluginLayout {
            manifest: ".codex-plugin/plugin.json",
            marketplace: None,
            hook_file: PLUGIN_HOOKS,
            homes: &[Home::new(Skill, "skills", SKILL).deep().with(keys::CODEX_SKILL)],
        }),
        skill_mark: "$",
        action: Some("openai/codex-action"),
        ..PLAIN
    },
    Tool {
        id: "copilot",
        names: &["GitHub Copilot", "Copilot"],
        folder: ".github",
        homes: &[
            Home::new(Agent, ".github/agents", "{name}.agent.md").with(keys::COPILOT_AGENT),
            Home::new(Agent, ".github/agents", MARKDOWN).with(keys::COPILOT_AGENT),
            Home::new(Skill, ".github/skills", SKILL).with(keys::SKILL),
            Home::new(Command, ".github/prompts", "{name}.prompt.md").with(keys::COPILOT_COMMAND),
            Home::new(Rule, ".github/instructions", "{name}.instructions.md").deep().with(keys::COPILOT_RULE),
            Home::new(Instructions, ".github", "copilot-instructions.md"),
        ],
        hook_files: &[".github/hooks/*.json"],
        hooks: Some(HookProtocol {
            edit_event: "PostToolUse",
            stop_events: &["Stop", "SubagentStop", "agentStop"],
            may_omit_event_name: true,
            project_variable: Some("COPILOT_PROJECT_DIR"),
            sign: Some(HookSign::ProjectVariable),
            edit_answers: &[HookAnswer::Key("additionalContext"), HookAnswer::Context],
            stop_answers: &[HookAnswer::Decision("block"), HookAnswer::Block],
        }),
        built_ins: &[
            ("Read", "read"),
            ("Grep", "search"),
            ("Glob", "search"),
            ("Write", "edit"),
            ("Edit", "edit"),
            ("Bash", "execute"),
            ("WebFetch", "web"),
            ("WebSearch", "web"),
        ],
        ..PLAIN
    },
    Tool {
        id: "gemini",
        names: &["Gemini CLI", "Gemini"],
        folder: ".gemini",
        homes: &[
            Home::new(Agent, ".gemini/agents", MARKDOWN).with(keys::GEMINI_AGENT),
            Home::new(Skill, ".gemini/skills", SKILL).with(keys::SKILL),
            Home::new(Skill, ".gemini/skills", "SKILL.md").with(keys::SKILL),
            Home::new(Command, ".gemini/commands", "{name}.toml")
                .deep()
                .with(keys::GEMINI_COMMAND)
                .written_in(Syntax::Toml("prompt")),
            Home::new(Instructions, "", "GEMINI.md").importing(),
            Home::new(Review, ".gemini", "styleguide.md").at_root(),
        ],
        hook_files: &[".gemini/settings.json"],
        groups_hooks: true,
        hooks: Some(HookProtocol {
            edit_event: "AfterTool",
            stop_events: &["AfterAgent"],
            may_omit_event_name: false,
            project_variable: Some("GEMINI_PROJECT_DIR"),
            sign: None,
            edit_answers: &[HookAnswer::Context],
            stop_answers: &[HookAnswer::Decision("deny")],
        }),
        plugins: Some(PluginLayout {
            manifest: "gemini-extension.json",
            marketplace: None,
            hook_file: PLUGIN_HOOKS,
            homes: &[
                Home::new(Agent, "agents", MARKDOWN).with(keys::GEMINI_AGENT),
                Home::new(Skill, "skills", SKILL).with(keys::SKILL),
                Home::new(Command, "commands", "{name}.toml")
                    .deep()
                    .with(keys::GEMINI_COMMAND)
                    .written_in(Syntax::Toml("prompt")),
            ],
        }),
        arguments: Some("{{args}}"),
        built_ins: &[
            ("Read", "read_file"),
            ("Write", "write_file"),
            ("Edit", "replace"),
            ("Bash", "run_shell_command"),
            ("Glob", "glob"),
            ("Grep", "grep_search"),
            ("WebFetch", "web_fetch"),
            ("WebSearch", "google_web_search"),
        ],
        ..PLAIN
    },
    Tool {
        id: "cursor",
        names: &["Cursor"],
        folder: ".cursor",
        homes: &[
            Home::new(Agent, ".cursor/agents", MARKDOWN).with(keys::CURSOR_AGENT),
            Home::new(Skill, ".cursor/skills", SKILL).deep().with(keys::CURSOR_SKILL),
            Home::new(Command, ".cursor/commands", MARKDOWN),
            Home::new(Rule, ".cursor/rules", "{name}.mdc").deep().with(keys::CURSOR_RULE),
            Home::new(Review, ".cursor", "BUGBOT.md"),
        ],
        hook_files: &[".cursor/hooks.json"],
        hooks: Some(HookProtocol {
            edit_event: "postToolUse",
            stop_events: &["stop", "subagentStop"],
            may_omit_event_name: false,
            project_variable: None,
            sign: None,
            edit_answers: &[HookAnswer::Key("additional_context")],
            stop_answers: &[HookAnswer::Key("followup_message")],
        }),
        plugins: Some(PluginLayout {
            manifest: ".cursor-plugin/plugin.json",
            marketplace: Some(".cursor-plugin/marketplace.json"),
            hook_file: PLUGIN_HOOKS,
            homes: &[
                Home::new(Agent, "agents", MARKDOWN).with(keys::CURSOR_AGENT),
                Home::new(Skill, "skills", SKILL).deep().with(keys::CURSOR_SKILL),
                Home::new(Command, "commands", MARKDOWN),
                Home::new(Rule, "rules", "{name}.mdc").deep().with(keys::CURSOR_RULE),
            ],
        }),
        ..PLAIN
    },
    Tool {
        id: "opencode",
        names: &["OpenCode"],
        folder: ".opencode",
        homes: &[
            Home::new(Agent, ".opencode/agents", MARKDOWN).deep().with(keys::OPENCODE_AGENT),
            Home::new(Agent, ".opencode/agent", MARKDOWN).deep().with(keys::OPENCODE_AGENT),
            Home::new(Skill, ".opencode/skills", SKILL).deep().with(keys::SKILL),
            Home::new(Skill, ".opencode/skill", SKILL).deep().with(keys::SKILL),
            Home::new(Command, ".opencode/commands", MARKDOWN).deep().with(keys::COMMAND),
            Home::new(Command, ".opencode/command", MARKDOWN).deep().with(keys::COMMAND),
        ],
        arguments: Some("$ARGUMENTS"),
        built_ins: &[
            ("Read", "read"),
            ("Grep", "grep"),
            ("Glob", "glob"),
            ("Write", "write"),
            ("Edit", "edit"),
            ("Bash", "bash"),
            ("WebFetch", "webfetch"),
            ("WebSearch", "websearch"),
        ],
        ..PLAIN
    },
    Tool {
        id: "kiro",
        names: &["Kiro"],
        folder: ".kiro",
        homes: &[
            Home::new(Agent, ".kiro/agents", "{name}.json").with(keys::KIRO_AGENT).written_in(Syntax::Json("prompt")),
            Home::new(Agent, ".kiro/agents", MARKDOWN).with(keys::KIRO_AGENT),
            Home::new(Skill, ".kiro/skills", SKILL).with(keys::SKILL),
            Home::new(Command, ".kiro/prompts", MARKDOWN),
            Home::new(Rule, ".kiro/steering", MARKDOWN).with(keys::KIRO_RULE),
        ],
        hook_files: &[".kiro/hooks/*.json"],
        built_ins: &[
            ("Read", "read"),
            ("Grep", "grep"),
            ("Glob", "glob"),
            ("Write", "write"),
            ("Edit", "write"),
            ("Bash", "shell"),
            ("WebFetch", "web_fetch"),
            ("WebSearch", "web_search"),
        ],
        ..PLAIN
    },
    Tool {
        id: "coderabbit",
        names: &["CodeRabbit"],
        folder: ".coderabbit",
        review_settings: &[".coderabbit.yaml", ".coderabbit.yml"],
        ..PLAIN
    },
];
