//! The built-in packs, as far as every command must know them: names, pins and levels. A linter adds their rules.

use crate::error::Error;
use crate::tree::Tree;
use crate::wording::nearest;

/// A pack that `extends` names without a path.
#[derive(Debug)]
pub struct Pack {
    name: &'static str,
    /// The packs that come with it. Its own entries replace theirs.
    extends: &'static [&'static Pack],
    /// A config with its pins and levels, if it has any.
    text: Option<&'static str>,
    /// A path or glob of the files that show that a tree is meant for it.
    mark: Option<&'static str>,
}

impl Pack {
    /// Checks that agent tools can load a repository's files.
    pub const AGENTS: &'static Self = &Self { name: "agents", extends: &[], text: None, mark: None };

    /// Checks the prompts and scripts of a research workflow.
    pub const RESEARCH_WORKFLOW: &'static Self = &Self {
        name: "research-workflow",
        extends: &[],
        text: Some(include_str!("../../packs/research-workflow.toml")),
        mark: Some(".claude/workflow.yaml"),
    };

    /// The same workflow as it was in August 2026, with its main skill split into steps.
    pub const RESEARCH_WORKFLOW_2026_08: &'static Self = &Self {
        name: "research-workflow-2026-08",
        extends: &[Self::RESEARCH_WORKFLOW],
        text: None,
        mark: Some(".claude/skills/issue/steps/*.md"),
    };

    /// The pack of a config with no `extends`.
    pub const DEFAULT: &'static Self = Self::AGENTS;

    /// Every built-in pack. Each comes after the packs that it extends.
    pub const ALL: &'static [&'static Self] = &[Self::AGENTS, Self::RESEARCH_WORKFLOW, Self::RESEARCH_WORKFLOW_2026_08];

    /// The pack with this name.
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        if let Some(pack) = Self::ALL.iter().find(|pack| pack.name == name) {
            return Ok(pack);
        }
        let names: Vec<&str> = Self::ALL.iter().map(|pack| pack.name).collect();
        let hint =
            nearest(name, names.iter().copied()).map(|it| format!(" (did you mean `{it}`?)")).unwrap_or_default();
        let names = names.join("`, `");
        Err(Error::Usage(format!("there is no pack `{name}`{hint}; use `{names}`, or a path that ends in .toml")))
    }

    /// Whether an entry of `extends` is the path of a file, and not the name of a built-in pack.
    pub fn is_path(entry: &str) -> bool {
        entry.contains('/') || entry.ends_with(".toml")
    }

    /// Its name in `extends`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The paths that show that a folder is meant for a pack, even with no config.
    pub fn marks() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().filter(|pack| pack.extends.is_empty()).filter_map(|pack| pack.mark)
    }

    /// The pack that a tree is meant for, if it has one of the [`marks`](Self::marks).
    pub fn marked_in(tree: &Tree) -> Option<&'static Self> {
        let mark = Self::marks().find(|mark| tree.kind(mark).is_some())?;
        Some(Self::ALL.iter().find(|pack| pack.mark == Some(mark))?.edition_for(tree))
    }

    /// This pack, or a later edition of it if the tree has the files of that one.
    pub fn edition_for(&'static self, tree: &Tree) -> &'static Self {
        let is_marked = |pack: &Self| pack.mark.is_some_and(|glob| !tree.glob(glob).files.is_empty());
        Self::ALL.iter().find(|pack| pack.extends.contains(&self) && is_marked(pack)).unwrap_or(&self)
    }

    /// The TOML of its pins and levels, if it has any.
    pub fn text(&self) -> Option<&'static str> {
        self.text
    }

    /// Adds it and all that it extends to a list, each once.
    pub(super) fn add_after_its_bases(&'static self, list: &mut Vec<&'static Self>) {
        if !list.contains(&self) {
            self.extends.iter().for_each(|base| base.add_after_its_bases(list));
            list.push(self);
        }
    }
}

impl PartialEq for Pack {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

#[cfg(test)]
mod tests {
    use super::Pack;
    use crate::config::Config;

    const LATER: &Pack = &Pack {
        name: "later",
        extends: &[Pack::RESEARCH_WORKFLOW],
        text: Some(
            "version = 1\n[[pin]]\nid = 'compute-shape-review-lens'\nwhy = 'Newer.'\nin = ['a.md']\ntokens = ['a']\n",
        ),
        mark: None,
    };

    #[test]
    fn a_pack_brings_its_base_and_replaces_its_entries() {
        for asked in [&[LATER][..], &[LATER, Pack::RESEARCH_WORKFLOW], &[Pack::RESEARCH_WORKFLOW, LATER]] {
            let config = Config::default().with_built_in_packs(asked).unwrap();
            assert_eq!(config.built_in_packs(), [LATER, Pack::RESEARCH_WORKFLOW]);
            let (replaced, inherited): (Vec<_>, Vec<_>) =
                config.pins().iter().partition(|pin| pin.id() == "compute-shape-review-lens");
            assert_eq!(replaced.iter().map(|pin| pin.why()).collect::<Vec<_>>(), ["Newer."]);
            assert!(!inherited.is_empty());
        }
    }
}
