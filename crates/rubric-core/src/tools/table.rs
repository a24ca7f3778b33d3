//! One row for each tool.

use super::PromptKind::{Agent, Command, Instructions, Rule, Skill};
use super::{Home, PluginLayout, Syntax, Tool};

const MARKDOWN: &str = "{name}.md";
const SKILL: &str = "{name}/SKILL.md";
const PLUGIN_HOOKS: &str = "hooks/hooks.json";
const NAME_AND_DESCRIPTION: &[&str] = &["name", "description"];
const DESCRIPTION: &[&str] = &["description"];

/// Every tool that is known. Where two hold the same prompt, the earlier one is taken for the source.
pub static TOOLS: &[Tool] = &[
    Tool {
        id: "claude",
        names: &["Claude Code", "Claude"],
        folder: ".claude",
        homes: &[
            Home::new(Agent, ".claude/agents", MARKDOWN).deep().needing(NAME_AND_DESCRIPTION),
            Home::new(Skill, ".claude/skills", SKILL),
            Home::new(Command, ".claude/commands", MARKDOWN).deep(),
            Home::new(Rule, ".claude/rules", MARKDOWN).deep(),
            Home::new(Instructions, "", "CLAUDE.md"),
            Home::new(Instructions, ".claude", "CLAUDE.md"),
            Home::new(Instructions, "", "CLAUDE.local.md"),
        ],
        hook_files: &[".claude/settings.json", ".claude/settings.local.json"],
        groups_hooks: true,
        plugins: Some(PluginLayout {
            manifest: ".claude-plugin/plugin.json",
            marketplace: Some(".claude-plugin/marketplace.json"),
            hook_file: PLUGIN_HOOKS,
            homes: &[
                Home::new(Agent, "agents", MARKDOWN).deep().needing(NAME_AND_DESCRIPTION),
                Home::new(Skill, "skills", SKILL),
                Home::new(Skill, "commands", SKILL),
                Home::new(Command, "commands", MARKDOWN).deep(),
            ],
        }),
        skill_mark: "/",
        arguments: Some("$ARGUMENTS"),
        built_ins: &[],
    },
    Tool {
        id: "codex",
        names: &["Codex CLI", "Codex"],
        folder: ".codex",
        homes: &[
            Home::new(Agent, ".codex/agents", "{name}.toml")
                .deep()
                .written_in(Syntax::Toml("developer_instructions"))
                .needing(NAME_AND_DESCRIPTION),
            Home::new(Skill, ".agents/skills", SKILL).deep().needing(DESCRIPTION),
            Home::new(Skill, ".codex/skills", SKILL).deep().needing(DESCRIPTION),
            Home::new(Instructions, "", "AGENTS.md"),
            Home::new(Instructions, "", "AGENTS.override.md"),
        ],
        hook_files: &[".codex/hooks.json"],
        groups_hooks: true,
        plugins: Some(PluginLayout {
            manifest: ".codex-plugin/plugin.json",
            marketplace: None,
            hook_file: PLUGIN_HOOKS,
            homes: &[Home::new(Skill, "skills", SKILL).deep().needing(DESCRIPTION)],
        }),
        skill_mark: "$",
        arguments: None,
        built_ins: &[],
    },
    Tool {
        id: "copilot",
        names: &["GitHub Copilot", "Copilot"],
        folder: ".github",
        homes: &[
            Home::new(Agent, ".github/agents", "{name}.agent.md").needing(DESCRIPTION),
            Home::new(Agent, ".github/agents", MARKDOWN).needing(DESCRIPTION),
            Home::new(Skill, ".github/skills", SKILL).needing(NAME_AND_DESCRIPTION),
            Home::new(Command, ".github/prompts", "{name}.prompt.md"),
            Home::new(Rule, ".github/instructions", "{name}.instructions.md").deep(),
            Home::new(Instructions, ".github", "copilot-instructions.md"),
        ],
        hook_files: &[".github/hooks/*.json"],
        groups_hooks: false,
        plugins: None,
        skill_mark: "/",
        arguments: None,
        built_ins: &[],
    },
    Tool {
        id: "gemini",
        names: &["Gemini CLI", "Gemini"],
        folder: ".gemini",
        homes: &[
            Home::new(Agent, ".gemini/agents", MARKDOWN).needing(NAME_AND_DESCRIPTION),
            Home::new(Skill, ".gemini/skills", SKILL).needing(NAME_AND_DESCRIPTION),
            Home::new(Command, ".gemini/commands", "{name}.toml").deep().written_in(Syntax::Toml("prompt")),
            Home::new(Instructions, "", "GEMINI.md"),
        ],
        hook_files: &[".gemini/settings.json"],
        groups_hooks: true,
        plugins: Some(PluginLayout {
            manifest: "gemini-extension.json",
            marketplace: None,
            hook_file: PLUGIN_HOOKS,
            homes: &[
                Home::new(Agent, "agents", MARKDOWN).needing(NAME_AND_DESCRIPTION),
                Home::new(Skill, "skills", SKILL).needing(NAME_AND_DESCRIPTION),
                Home::new(Command, "commands", "{name}.toml").deep().written_in(Syntax::Toml("prompt")),
            ],
        }),
        skill_mark: "/",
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
    },
    Tool {
        id: "cursor",
        names: &["Cursor"],
        folder: ".cursor",
        homes: &[
            Home::new(Agent, ".cursor/agents", MARKDOWN),
            Home::new(Skill, ".cursor/skills", SKILL).deep().needing(NAME_AND_DESCRIPTION),
            Home::new(Command, ".cursor/commands", MARKDOWN),
            Home::new(Rule, ".cursor/rules", "{name}.mdc").deep(),
        ],
        hook_files: &[".cursor/hooks.json"],
        groups_hooks: false,
        plugins: Some(PluginLayout {
            manifest: ".cursor-plugin/plugin.json",
            marketplace: Some(".cursor-plugin/marketplace.json"),
            hook_file: PLUGIN_HOOKS,
            homes: &[
                Home::new(Agent, "agents", MARKDOWN),
                Home::new(Skill, "skills", SKILL).deep().needing(NAME_AND_DESCRIPTION),
                Home::new(Command, "commands", MARKDOWN),
                Home::new(Rule, "rules", "{name}.mdc").deep(),
            ],
        }),
        skill_mark: "/",
        arguments: None,
        built_ins: &[],
    },
    Tool {
        id: "opencode",
        names: &["OpenCode"],
        folder: ".opencode",
        homes: &[
            Home::new(Agent, ".opencode/agents", MARKDOWN).deep(),
            Home::new(Agent, ".opencode/agent", MARKDOWN).deep(),
            Home::new(Skill, ".opencode/skills", SKILL).needing(NAME_AND_DESCRIPTION),
            Home::new(Skill, ".opencode/skill", SKILL).needing(NAME_AND_DESCRIPTION),
            Home::new(Command, ".opencode/commands", MARKDOWN).deep(),
            Home::new(Command, ".opencode/command", MARKDOWN).deep(),
        ],
        hook_files: &[],
        groups_hooks: false,
        plugins: None,
        skill_mark: "/",
        arguments: Some("$ARGUMENTS"),
        built_ins: &[],
    },
    Tool {
        id: "kiro",
        names: &["Kiro"],
        folder: ".kiro",
        homes: &[
            Home::new(Agent, ".kiro/agents", "{name}.json").written_in(Syntax::Json("prompt")),
            Home::new(Agent, ".kiro/agents", MARKDOWN),
            Home::new(Skill, ".kiro/skills", SKILL).needing(NAME_AND_DESCRIPTION),
            Home::new(Command, ".kiro/prompts", MARKDOWN),
            Home::new(Rule, ".kiro/steering", MARKDOWN),
        ],
        hook_files: &[".kiro/hooks/*.json"],
        groups_hooks: false,
        plugins: None,
        skill_mark: "/",
        arguments: None,
        built_ins: &[],
    },
];
