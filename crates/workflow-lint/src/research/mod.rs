//! All the code that serves only the two `research-workflow` packs. Their reasons, files, settings and examples are
//! in `packs/`.
//!
//! The engine reaches it through [`PACK`] and [`PACK_2026_08`], and the command line through [`Flags`].

mod bash;
mod files_mode;
mod flags;
mod imports;
mod on_branch;
mod rules;
mod workflow;

use rubric_core::Pack;

pub(crate) use self::files_mode::refusal_of_files;
pub(crate) use self::flags::Flags;
pub(crate) use self::on_branch::OnBranch;
pub(crate) use self::workflow::{Workflow, WorkflowList};
use crate::rule::builtin::PackRules;

pub(crate) const PACK: PackRules = PackRules {
    findings: &[workflow::FAULT],
    reads_ignored: true,
    load_manifest: Some(workflow::load_if_in_focus),
    ..PackRules::new(
        Pack::RESEARCH_WORKFLOW,
        &[
            include_str!("../../packs/research-workflow/pack.toml"),
            include_str!("../../packs/research-workflow/workflow.toml"),
            include_str!("../../packs/research-workflow/prompts.toml"),
            include_str!("../../packs/research-workflow/indexes.toml"),
            include_str!("../../packs/research-workflow/regions.toml"),
            include_str!("../../packs/research-workflow/copies.toml"),
            include_str!("../../packs/research-workflow/shell.toml"),
            include_str!("../../packs/research-workflow/python.toml"),
        ],
        rules::RULES,
    )
};

pub(crate) const PACK_2026_08: PackRules = PackRules {
    findings: &[files_mode::UNRESOLVED_IMPORT],
    widen_files: Some(files_mode::add_imported_scripts),
    // The gates of this edition take any PASS to mean that the workflow is valid.
    load_manifest: Some(|context, _| _ = Workflow::of(context)),
    ..PackRules::new(
        Pack::RESEARCH_WORKFLOW_2026_08,
        &[
            include_str!("../../packs/research-workflow-2026-08/pack.toml"),
            include_str!("../../packs/research-workflow-2026-08/sizes.toml"),
            include_str!("../../packs/research-workflow-2026-08/regions.toml"),
            include_str!("../../packs/research-workflow-2026-08/prompts.toml"),
            include_str!("../../packs/research-workflow-2026-08/shell.toml"),
            include_str!("../../packs/research-workflow-2026-08/hub.toml"),
            include_str!("../../packs/research-workflow-2026-08/python.toml"),
            include_str!("../../packs/research-workflow-2026-08/git.toml"),
        ],
        rules::RULES_2026_08,
    )
};
