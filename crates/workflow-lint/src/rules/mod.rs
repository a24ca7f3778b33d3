//! Every Rust type that can stand behind a `[[rule]]`, and the built-in packs.

pub(crate) mod agents;
mod data;
pub(crate) mod research;

use crate::rule::builtin::Builtin;

pub(crate) struct Pack {
    pub(crate) name: &'static str,
    pub(crate) text: &'static str,
    /// The part that holds its pins, which the library parses.
    pub(crate) pins: Option<&'static str>,
}

pub(crate) const AGENTS: Pack = Pack { name: "agents", text: include_str!("../../packs/agents.toml"), pins: None };

pub(crate) const RESEARCH_WORKFLOW: Pack = Pack {
    name: "research-workflow",
    text: concat!(
        include_str!("../../packs/research-workflow/pack.toml"),
        include_str!("../../packs/research-workflow/workflow.toml"),
        include_str!("../../packs/research-workflow/prompts.toml"),
        include_str!("../../packs/research-workflow/indexes.toml"),
        include_str!("../../packs/research-workflow/pins.toml"),
        include_str!("../../packs/research-workflow/regions.toml"),
        include_str!("../../packs/research-workflow/copies.toml"),
        include_str!("../../packs/research-workflow/shell.toml"),
        include_str!("../../packs/research-workflow/python.toml"),
    ),
    pins: Some(concat!("version = 1\n", include_str!("../../packs/research-workflow/pins.toml"))),
};

pub(crate) const PACKS: &[Pack] = &[AGENTS, RESEARCH_WORKFLOW];

/// The kinds of rule that are data, each named by the key that selects it.
pub(crate) const DATA_KINDS: &[Builtin] = &[
    Builtin::of::<data::Forbid>("forbid"),
    Builtin::of::<data::Reference>("reference"),
    Builtin::of::<data::Size>("max"),
];

/// The rules that are code, each named by the id that selects it.
pub(crate) fn coded_rules() -> impl Iterator<Item = &'static Builtin> {
    agents::RULES.iter().chain(research::RULES)
}
