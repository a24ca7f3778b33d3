//! The Rust rules of the pack `research-workflow`. Their reasons, files, settings and examples
//! are in `packs/research-workflow/`.

mod agent_tools;
mod asks;
mod hub;
mod import_guard;
mod indexes;
mod jsonl;
mod judge_models;
mod markers;
mod parity;
mod pass_count;
mod phase_done;
mod pointers;
mod regions;
mod root_guard;
mod shell_lines;
mod swallowed_uploads;
mod tables;
mod upload_as_file;

use crate::rule::builtin::Builtin;

pub(crate) const RULES: &[Builtin] = &[
    Builtin::of::<agent_tools::AgentTools>("agent-tools"),
    Builtin::of::<asks::Asks>("asks"),
    Builtin::of::<asks::AutonomousAsks>("autonomous-asks"),
    Builtin::of::<hub::DotenvBeforeImport>("dotenv-before-hf-import"),
    Builtin::of::<hub::FolderFileCount>("hub-dir-filecount"),
    Builtin::of::<upload_as_file::UploadAsFile>("upload-as-file"),
    Builtin::of::<hub::VerifyRetry>("hub-verify-retry"),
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
    Builtin::of::<regions::Regions>("crash-fix-relaunch-contract"),
    Builtin::of::<regions::Regions>("smoke-architecture-review-lens"),
    Builtin::of::<regions::Regions>("smoke-output-hygiene"),
    Builtin::of::<regions::Regions>("stale-label-disposition"),
    Builtin::of::<root_guard::RootGuard>(ROOT_GUARD),
    Builtin::of::<shell_lines::GrepQuietInvert>("grep-qv"),
    Builtin::of::<shell_lines::HeredocDotenv>("heredoc-dotenv"),
    Builtin::of::<shell_lines::PipedPush>("piped-git-push"),
    Builtin::of::<swallowed_uploads::SwallowedUploads>("upload-or-true"),
    Builtin::of::<tables::Tables>(TABLES),
];

/// The rule whose repairs `--emit-tables` writes.
pub(crate) const TABLES: &str = "tables";

/// The one rule that runs a script of the linted tree.
pub(crate) const ROOT_GUARD: &str = "git-recipes-root-guard";
