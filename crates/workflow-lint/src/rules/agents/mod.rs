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
mod shell;
mod skills;
mod subagents;

use crate::rule::builtin::Builtin;

pub(crate) const RULES: &[Builtin] = &[
    Builtin::of::<claude::AgentDropped>("agent-dropped"),
    Builtin::of::<dropped::CodexAgentDropped>("codex-agent-dropped"),
    Builtin::of::<dropped::GeminiAgentDropped>("gemini-agent-dropped"),
    Builtin::of::<dropped::GeminiCommandDropped>("gemini-command-dropped"),
    Builtin::of::<dropped::SkillDropped>("skill-dropped"),
    Builtin::of::<frontmatter::FrontmatterCut>("frontmatter-cut"),
    Builtin::of::<dropped::AgentRefused>("agent-refused"),
    Builtin::of::<misplaced::NotLoaded>("not-loaded"),
    Builtin::of::<misplaced::LinkAsText>("link-as-text"),
    Builtin::of::<arguments::ArgumentReplaced>("argument-replaced"),
    Builtin::of::<frontmatter::RuleNeverMatches>("rule-never-matches"),
    Builtin::of::<hooks::BrokenHook>("broken-hook"),
    Builtin::of::<manifests::BrokenPlugin>("broken-plugin"),
    Builtin::of::<names::DuplicateAgentName>("duplicate-agent-name"),
    Builtin::of::<claude::AgentUnnamed>("agent-unnamed"),
    Builtin::of::<frontmatter::BrokenFrontmatter>("broken-frontmatter"),
    Builtin::of::<keys::IgnoredKey>("ignored-key"),
    Builtin::of::<keys::CodexUnknownKey>("codex-unknown-key"),
    Builtin::of::<frontmatter::ValueCut>("value-cut"),
    Builtin::of::<fences::UnclosedFence>("unclosed-fence"),
    Builtin::of::<agents_md::AgentsMdCut>("agents-md-cut"),
    Builtin::of::<skills::MissingSkill>("missing-skill"),
    Builtin::of::<imports::MissingImport>("missing-import"),
    Builtin::of::<hooks::MissingHookScript>("missing-hook-script"),
    Builtin::of::<paths::MissingPath>("missing-path"),
    Builtin::of::<links::DeadLink>("dead-link"),
    Builtin::of::<subagents::MissingAgent>("missing-agent"),
    Builtin::of::<citations::StaleCitation>("stale-citation"),
];
