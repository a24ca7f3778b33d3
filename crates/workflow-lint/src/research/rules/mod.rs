//! The rules that are code.

mod agent_tools;
mod asks;
mod hub;
mod import_guard;
mod indexes;
mod json_guard;
mod jsonl;
mod judge_models;
mod lanes;
mod lockfile;
mod markers;
mod parity;
mod pass_count;
mod phase_done;
mod plans;
mod pointers;
mod prefixes;
mod rc_capture;
mod root_guard;
mod root_on_path;
mod rule_frontmatter;
mod sha_domains;
mod shell_lines;
mod smoke;
mod swallowed_uploads;
mod tables;
mod upload_as_file;

use crate::rule::builtin::Builtin;

pub(super) const RULES: &[Builtin] = &[
    Builtin::of::<agent_tools::AgentTools>("agent-tools"),
    Builtin::of::<asks::Asks>("asks"),
    Builtin::of::<asks::AutonomousAsks>("autonomous-asks"),
    Builtin::of::<hub::DotenvBeforeImport>("dotenv-before-hf-import"),
    Builtin::of::<hub::FolderFileCount>("hub-dir-filecount"),
    Builtin::of::<upload_as_file::UploadAsFile>("upload-as-file"),
    Builtin::of::<import_guard::ImportGuard>("scripts-import-guard"),
    Builtin::of::<indexes::LensCoverage>("lens-coverage"),
    Builtin::of::<indexes::LessonsIndex>("lessons-index"),
    Builtin::of::<pointers::SectionPointers>("section-reference-pointers"),
    Builtin::of::<jsonl::JsonlSplitlines>("jsonl-splitlines"),
    Builtin::of::<judge_models::JudgeModels>("judge-model-pins"),
    Builtin::of::<markers::GateIds>("gate-ids-unique"),
    Builtin::of::<markers::MarkerFields>("marker-registry/fields"),
    Builtin::of::<markers::PollerConsumers>("poller-marker-consumers"),
    Builtin::of::<markers::ScalarIntegrity>("marker-scalar-integrity"),
    Builtin::of::<parity::CitedValues>("marker-recipe-snippets"),
    Builtin::of::<parity::ExactCopies>("vm-thread-cap-guidance"),
    Builtin::of::<parity::QuotedProgram>("awk-elision-parity"),
    Builtin::of::<pass_count::PassCount>("asw-docstring-pass-count"),
    Builtin::of::<phase_done::PhaseDone>("phase-done-reserved"),
    Builtin::of::<root_guard::RootGuard>(ROOT_GUARD),
    Builtin::plain("grep-qv", shell_lines::grep_quiet_invert),
    Builtin::plain("heredoc-dotenv", shell_lines::heredoc_dotenv),
    Builtin::of::<shell_lines::PipedPush>("piped-git-push"),
    Builtin::of::<swallowed_uploads::SwallowedUploads>("upload-or-true"),
    Builtin::of::<tables::Tables>(TABLES),
];

pub(super) const RULES_2026_08: &[Builtin] = &[
    Builtin::of::<json_guard::JsonGuard>("json-guard-unicode"),
    Builtin::of::<lanes::LaneOrder>("lane-order-adjective"),
    Builtin::of::<lanes::DisabledLane>("no-unannotated-gcp-pin-guidance"),
    Builtin::of::<lockfile::LockedImports>("prod-import-lockfile"),
    Builtin::of::<plans::PlanVersions>("plan-version-immutability"),
    Builtin::of::<prefixes::UploadPrefix>("upload-prefix-clobber"),
    Builtin::of::<rc_capture::RcCapture>("sh-function-rc-capture"),
    Builtin::of::<root_on_path::RootOnPath>("no-repo-root-syspath"),
    Builtin::of::<rule_frontmatter::RuleFrontmatter>("rule-frontmatter-parses"),
    Builtin::of::<sha_domains::ShaDomains>("sha-pin-domain"),
    Builtin::of::<smoke::SmokeBlindSpots>(SMOKE_BLIND_SPOTS),
];

/// The rule whose repairs `--emit-tables` writes.
pub(super) const TABLES: &str = "tables";

/// The one rule that runs a script of the linted tree.
pub(super) const ROOT_GUARD: &str = "git-recipes-root-guard";

/// The rule whose files two flags name.
pub(super) const SMOKE_BLIND_SPOTS: &str = "smoke-blind-spots";
