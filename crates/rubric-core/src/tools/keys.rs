//! The keys that each tool reads in a prompt file: what they take, and what they mean for scope and rights.

use Meaning::*;
use Takes::{Any, Color, Count, Globs, Map, Names, Number, OneOf, Slug, Text, ToolList, ToolMap};

/// A key of the frontmatter, or at the top of a TOML or JSON file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct ToolKey {
    /// As the tool spells it.
    pub name: &'static str,
    /// The values with which the tool loads the file.
    pub takes: Takes,
    /// Whether the tool drops a file that lacks it.
    pub is_required: bool,
    /// What it does.
    pub meaning: Meaning,
}

/// The values of a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    /// No value is known to be refused.
    Any,
    /// A string.
    Text,
    /// A string of lower-case letters, digits, `-` and `_`.
    Slug,
    /// One of these strings.
    OneOf(&'static [&'static str]),
    /// `#rrggbb`, or one of these strings.
    Color(&'static [&'static str]),
    /// Any number.
    Number,
    /// A whole number above 0.
    Count,
    /// A table.
    Map,
    /// A list of distinct names.
    Names,
    /// A list of what its model can call: the tool's names for the common ones, or these.
    ToolList(&'static [&'static str]),
    /// A table from the names of what its model can call to `true` or `false`.
    ToolMap,
    /// Globs in one string, with commas between them. Cursor takes quotes around it for part of the globs.
    Globs {
        /// Whether it is written in quotes.
        is_quoted: bool,
    },
}

/// What a key does. Keys of two tools that have the same meaning can stand for each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// Names the prompt.
    Name,
    /// Tells the model when to use the prompt.
    Description,
    /// Holds the prompt.
    Prompt,
    /// Gives no rights and no orders, as `color` or `model`.
    Setting,
    /// May give rights or orders.
    Grant,
    /// May give rights or take them, in a way that no other tool can say.
    Guard,
    /// Names the skills that are loaded with the prompt.
    Skills,
    /// Has the globs of the files to which the prompt applies.
    Files,
    /// With `true`, applies the prompt to all work.
    AlwaysApply,
    /// Says when the prompt applies: `always`, `fileMatch`, `auto` or `manual`.
    Inclusion,
    /// With `true`, only a user may start the prompt.
    UsersOnly,
    /// Lists all that the model may call.
    Tools,
    /// Names what the model may not call.
    DeniedTools,
    /// With this value, the model may not write. Another value may give rights.
    ReadOnly(&'static str),
    /// Ends the agent after so many turns.
    MaxTurns,
}

impl ToolKey {
    /// Whether the key, with this value, can give an agent rights or orders beyond its prompt.
    pub fn may_grant(&self, value: &str) -> bool {
        match self.meaning {
            Grant | Guard | Skills => true,
            ReadOnly(read_only) => value != read_only,
            _ => false,
        }
    }

    const fn taking(self, takes: Takes) -> Self {
        Self { takes, ..self }
    }

    const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }
}

const fn key(name: &'static str, meaning: Meaning) -> ToolKey {
    ToolKey { name, takes: Any, is_required: false, meaning }
}

const NAME: ToolKey = key("name", Name).taking(Text);
const DESCRIPTION: ToolKey = key("description", Description).taking(Text);
const MODEL: ToolKey = key("model", Setting).taking(Text);
const USERS_ONLY: ToolKey = key("disable-model-invocation", UsersOnly);

/// The open standard for skills.
pub(super) const SKILL: &[ToolKey] = &[NAME.required(), DESCRIPTION.required()];
pub(super) const COMMAND: &[ToolKey] = &[DESCRIPTION];

pub(super) const CLAUDE_AGENT: &[ToolKey] = &[
    NAME.required(),
    DESCRIPTION.required(),
    key("tools", Tools),
    key("disallowedTools", DeniedTools),
    key("permissionMode", ReadOnly("plan")),
    key("maxTurns", MaxTurns),
    key("skills", Skills),
    key("hooks", Guard),
    key("model", Setting),
    key("effort", Setting),
    key("color", Setting),
    key("mcpServers", Grant),
    key("memory", Grant),
    key("background", Grant),
    key("isolation", Grant),
    key("initialPrompt", Grant),
    key("omitClaudeMd", Grant),
    key("autoCompactWindow", Grant),
    key("observer", Grant),
    key("observerMessage", Grant),
    key("experimental", Grant),
    key("mode", Grant),
];

/// A command has the same keys.
pub(super) const CLAUDE_SKILL: &[ToolKey] = &[
    NAME,
    DESCRIPTION,
    key("paths", Files),
    USERS_ONLY,
    key("disallowed-tools", DeniedTools),
    key("hooks", Guard),
    key("model", Setting),
    key("effort", Setting),
    key("when_to_use", Setting),
    key("argument-hint", Setting),
    key("user-invocable", Setting),
    key("metadata", Setting),
    key("license", Setting),
    key("compatibility", Setting),
    key("allowed-tools", Grant),
    key("arguments", Grant),
    key("context", Grant),
    key("agent", Grant),
    key("background", Grant),
    key("shell", Grant),
];

pub(super) const CLAUDE_RULE: &[ToolKey] = &[key("paths", Files)];

/// An agent may also hold any other key of Codex's `config.toml`.
pub(super) const CODEX_AGENT: &[ToolKey] = &[
    NAME.required(),
    DESCRIPTION.required(),
    key("developer_instructions", Prompt).taking(Text).required(),
    key("sandbox_mode", ReadOnly("read-only")).taking(OneOf(&["read-only", "workspace-write", "danger-full-access"])),
    key("permissions", Guard).taking(Map),
    key("default_permissions", Guard),
    key("hooks", Guard),
    MODEL,
    key("model_reasoning_effort", Setting),
    key("model_verbosity", Setting).taking(OneOf(&["low", "medium", "high"])),
    key("personality", Setting).taking(OneOf(&["none", "friendly", "pragmatic"])),
    key("nickname_candidates", Setting).taking(Names),
    key("approval_policy", Grant).taking(OneOf(&["untrusted", "on-failure", "on-request", "never"])),
    key("web_search", Grant).taking(Text),
    key("tools", Grant).taking(Map),
    key("skills", Grant).taking(Map),
    key("mcp_servers", Grant).taking(Map),
];

pub(super) const CODEX_SKILL: &[ToolKey] = &[NAME, DESCRIPTION.required()];

pub(super) const COPILOT_AGENT: &[ToolKey] =
    &[key("name", Name), key("description", Description).required(), key("tools", Tools), USERS_ONLY];

pub(super) const COPILOT_COMMAND: &[ToolKey] = &[DESCRIPTION, key("tools", Tools)];

pub(super) const COPILOT_RULE: &[ToolKey] =
    &[DESCRIPTION, key("applyTo", Files).taking(Globs { is_quoted: true }), key("excludeAgent", Guard)];

#[rustfmt::skip]
const OTHER_GEMINI_TOOLS: &[&str] = &[
    "*", "mcp_*", "read_many_files", "list_directory", "search_file_content", "write_todos", "activate_skill", "ask_user",
    "get_internal_docs", "enter_plan_mode", "exit_plan_mode", "update_topic", "complete_task", "invoke_agent",
    "read_mcp_resource", "list_mcp_resources", "tracker_create_task", "tracker_update_task", "tracker_get_task",
    "tracker_list_tasks", "tracker_add_dependency", "tracker_visualize",
];

pub(super) const GEMINI_AGENT: &[ToolKey] = &[
    NAME.taking(Slug).required(),
    DESCRIPTION.required(),
    key("tools", Tools).taking(ToolList(OTHER_GEMINI_TOOLS)),
    key("max_turns", MaxTurns).taking(Count),
    key("kind", Setting).taking(OneOf(&["local", "remote"])),
    key("display_name", Setting).taking(Text),
    MODEL,
    key("temperature", Setting).taking(Number),
    key("timeout_mins", Setting).taking(Count),
    key("mcp_servers", Grant).taking(Map),
];

pub(super) const GEMINI_COMMAND: &[ToolKey] = &[DESCRIPTION, key("prompt", Prompt).taking(Text).required()];

pub(super) const CURSOR_AGENT: &[ToolKey] = &[NAME, DESCRIPTION, key("readonly", ReadOnly("true"))];

pub(super) const CURSOR_SKILL: &[ToolKey] = &[NAME.required(), DESCRIPTION.required(), key("paths", Files), USERS_ONLY];

pub(super) const CURSOR_RULE: &[ToolKey] =
    &[DESCRIPTION, key("globs", Files).taking(Globs { is_quoted: false }), key("alwaysApply", AlwaysApply)];

pub(super) const OPENCODE_AGENT: &[ToolKey] = &[
    DESCRIPTION,
    key("tools", DeniedTools).taking(ToolMap),
    key("steps", MaxTurns).taking(Count),
    key("permission", Guard),
    key("mode", Setting).taking(OneOf(&["subagent", "primary", "all"])),
    key("color", Setting).taking(Color(&["primary", "secondary", "accent", "success", "warning", "error", "info"])),
];

pub(super) const KIRO_AGENT: &[ToolKey] = &[NAME, DESCRIPTION, key("tools", Tools), key("toolsSettings", Guard)];

pub(super) const KIRO_RULE: &[ToolKey] = &[DESCRIPTION, key("inclusion", Inclusion), key("fileMatchPattern", Files)];
