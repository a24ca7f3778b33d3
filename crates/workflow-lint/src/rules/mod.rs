//! The registry: the rules of each built-in pack, and every Rust type that can stand behind a `[[rule]]`.

pub(crate) mod agents;
mod data;

use rubric_core::Pack;

use crate::research;
use crate::rule::builtin::{Builtin, PackRules};

const AGENTS: PackRules = PackRules::new(Pack::AGENTS, &[include_str!("../../packs/agents.toml")], agents::RULES);

pub(crate) const PACKS: &[PackRules] = &[AGENTS, research::PACK, research::PACK_2026_08];

/// `None` if the pack has only pins.
pub(crate) fn of_pack(pack: &Pack) -> Option<&'static PackRules> {
    PACKS.iter().find(|rules| rules.pack == pack)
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
    PACKS.iter().flat_map(|rules| rules.coded)
}
