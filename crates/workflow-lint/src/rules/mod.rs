//! The registry: the rules of each built-in pack, and every Rust type that can stand behind a `[[rule]]`.

pub(crate) mod agents;
mod data;
pub(crate) mod research;
pub(crate) mod workflow;

use rubric_core::{Finding, Pack, Tree};

use crate::rule::builtin::Builtin;
use crate::rule::manifest::Manifest;

/// The linter's part of a built-in pack. The library has its name, its pins and the packs that it extends.
pub(crate) struct PackRules {
    pack: &'static Pack,
    /// The TOML of its rules, its bundles, and its settings for the rules of the packs that it extends.
    pub(crate) files: &'static [&'static str],
    /// Those of its rules that are code.
    coded: &'static [Builtin],
    /// It is validated wherever the pack is in use. With no config, a tree that has it uses the pack.
    pub(crate) manifest: Option<&'static Manifest>,
    /// With one, a bad path of `--files` is also refused in the words that the pack's callers look for.
    pub(crate) files_mode: Option<FilesMode>,
}

/// Adds to the paths of `--files` those that must be checked with them, and reports those that it cannot find.
pub(crate) type FilesMode = fn(&mut Vec<String>, &Tree) -> Vec<Finding>;

const PACK_RULES: &[PackRules] = &[
    PackRules {
        pack: Pack::AGENTS,
        files: &[include_str!("../../packs/agents.toml")],
        coded: agents::RULES,
        manifest: None,
        files_mode: None,
    },
    PackRules {
        pack: Pack::RESEARCH_WORKFLOW,
        files: &[
            include_str!("../../packs/research-workflow/pack.toml"),
            include_str!("../../packs/research-workflow/workflow.toml"),
            include_str!("../../packs/research-workflow/prompts.toml"),
            include_str!("../../packs/research-workflow/indexes.toml"),
            include_str!("../../packs/research-workflow/regions.toml"),
            include_str!("../../packs/research-workflow/copies.toml"),
            include_str!("../../packs/research-workflow/shell.toml"),
            include_str!("../../packs/research-workflow/python.toml"),
        ],
        coded: research::RULES,
        manifest: Some(workflow::MANIFEST),
        files_mode: None,
    },
    PackRules {
        pack: Pack::RESEARCH_WORKFLOW_2026_08,
        files: &[
            include_str!("../../packs/research-workflow-2026-08/pack.toml"),
            include_str!("../../packs/research-workflow-2026-08/sizes.toml"),
            include_str!("../../packs/research-workflow-2026-08/regions.toml"),
            include_str!("../../packs/research-workflow-2026-08/prompts.toml"),
            include_str!("../../packs/research-workflow-2026-08/shell.toml"),
            include_str!("../../packs/research-workflow-2026-08/hub.toml"),
            include_str!("../../packs/research-workflow-2026-08/python.toml"),
            include_str!("../../packs/research-workflow-2026-08/git.toml"),
        ],
        coded: research::RULES_2026_08,
        manifest: None,
        files_mode: Some(research::add_imported_scripts),
    },
];

/// Every kind of manifest.
pub(crate) const MANIFESTS: &[&Manifest] = &[workflow::MANIFEST];

impl PackRules {
    /// `None` if the pack has only pins.
    pub(crate) fn of(pack: &Pack) -> Option<&'static Self> {
        PACK_RULES.iter().find(|rules| rules.pack == pack)
    }
}

/// The kinds of rule that are data, each named by the key that selects it.
pub(crate) const DATA_KINDS: &[Builtin] = &[
    Builtin::of::<data::Forbid>("forbid"),
    Builtin::of::<data::Reference>("reference"),
    Builtin { needs_files: false, ..Builtin::of::<data::Regions>("regions") },
    Builtin::of::<data::Size>("max"),
];

/// The rules that are code, each named by the id that selects it.
pub(crate) fn coded_rules() -> impl Iterator<Item = &'static Builtin> {
    PACK_RULES.iter().flat_map(|rules| rules.coded)
}
