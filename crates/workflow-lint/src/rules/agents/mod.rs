//! The rules of the pack `agents`: facts about how agent tools load a repository's files.

mod agents_md;
mod arguments;
mod citations;
mod claude;
mod cues;
mod dropped;
mod entries;
mod fences;
mod frontmatter;
mod hook_scripts;
mod hooks;
mod imports;
mod json;
mod keys;
mod links;
mod manifests;
mod misplaced;
mod names;
mod paths;
mod refusal;
mod skills;
mod subagents;

use crate::rule::builtin::Builtin;

pub(crate) const RULES: &[Builtin] = &[
    Builtin::plain("agent-dropped", claude::agent_dropped),
    Builtin::of::<dropped::CodexAgentDropped>("codex-agent-dropped"),
    Builtin::of::<dropped::GeminiAgentDropped>("gemini-agent-dropped"),
    Builtin::plain("gemini-command-dropped", dropped::gemini_command_dropped),
    Builtin::of::<dropped::SkillDropped>("skill-dropped"),
    Builtin::plain("frontmatter-cut", frontmatter::frontmatter_cut),
    Builtin::of::<dropped::AgentRefused>("agent-refused"),
    Builtin::of::<misplaced::NotLoaded>("not-loaded"),
    Builtin::plain("link-as-text", misplaced::link_as_text),
    Builtin::plain("argument-replaced", arguments::argument_replaced),
    Builtin::plain("rule-never-matches", frontmatter::rule_never_matches),
    Builtin::of::<hooks::BrokenHook>("broken-hook"),
    Builtin::of::<manifests::BrokenPlugin>("broken-plugin"),
    Builtin::of::<names::DuplicateAgentName>("duplicate-agent-name"),
    Builtin::of::<claude::AgentUnnamed>("agent-unnamed"),
    Builtin::plain("broken-frontmatter", frontmatter::broken_frontmatter),
    Builtin::of::<keys::IgnoredKey>("ignored-key"),
    Builtin::of::<keys::CodexUnknownKey>("codex-unknown-key"),
    Builtin::of::<frontmatter::ValueCut>("value-cut"),
    Builtin::plain("unclosed-fence", fences::unclosed_fence),
    Builtin::of::<agents_md::AgentsMdCut>("agents-md-cut"),
    Builtin::of::<skills::MissingSkill>("missing-skill"),
    Builtin::of::<imports::MissingImport>("missing-import"),
    Builtin::of::<hook_scripts::MissingHookScript>("missing-hook-script"),
    Builtin::of::<paths::MissingPath>("missing-path"),
    Builtin::of::<links::DeadLink>("dead-link"),
    Builtin::of::<subagents::MissingAgent>("missing-agent"),
    Builtin::of::<citations::StaleCitation>("stale-citation"),
];
