//! The rules of the pack `agents`: facts about how Claude Code and Codex load a repository's files.

mod agents_md;
mod citations;
mod cited;
mod claude;
mod codex;
mod dead_paths;
mod fences;
mod hooks;
mod imports;
mod keys;
mod lookup;
mod names;
mod paths;
mod prompt;
mod shell;
mod skills;

use crate::rule::builtin::Builtin;

pub(crate) const RULES: &[Builtin] = &[
    Builtin::of::<claude::AgentDropped>("agent-dropped"),
    Builtin::of::<codex::CodexAgentDropped>("codex-agent-dropped"),
    Builtin::of::<names::DuplicateAgentName>("duplicate-agent-name"),
    Builtin::of::<claude::AgentUnnamed>("agent-unnamed"),
    Builtin::of::<claude::BrokenFrontmatter>("broken-frontmatter"),
    Builtin::of::<keys::IgnoredKey>("ignored-key"),
    Builtin::of::<codex::CodexUnknownKey>("codex-unknown-key"),
    Builtin::of::<claude::ValueCut>("value-cut"),
    Builtin::of::<fences::UnclosedFence>("unclosed-fence"),
    Builtin::of::<agents_md::AgentsMdCut>("agents-md-cut"),
    Builtin::of::<skills::MissingSkill>("missing-skill"),
    Builtin::of::<imports::MissingImport>("missing-import"),
    Builtin::of::<hooks::MissingHookScript>("missing-hook-script"),
    Builtin::of::<paths::MissingPath>("missing-path"),
    Builtin::of::<citations::StaleCitation>("stale-citation"),
];
