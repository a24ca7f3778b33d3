//! A name such as `claude:agents` or `any:skills`, which stands for those files in every package and plugin.

use std::collections::BTreeSet;

use rubric_core::{Matches, PromptKind, TOOLS, Tool, Tree, paths};

use crate::rule::Context;
use crate::rule::loaded::manifest_at;

const WORKFLOWS: &str = ".github/workflows";
const KINDS: [PromptKind; 6] = [
    PromptKind::Agent,
    PromptKind::Skill,
    PromptKind::Command,
    PromptKind::Rule,
    PromptKind::Instructions,
    PromptKind::Review,
];

pub(crate) struct Group {
    /// `None` for every tool.
    tool: Option<&'static Tool>,
    members: Members,
}

enum Members {
    AllPrompts,
    Prompts(PromptKind),
    /// The Markdown among the skills that is not itself a skill.
    SkillFiles,
    /// The YAML files that may hold a reviewer's prompts: workflows, and a hosted reviewer's settings.
    ReviewConfigs,
    Hooks,
    /// Those of plugins and of marketplaces.
    Manifests,
}

impl Group {
    /// `None` for any other text, which is a glob.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let (tool, members) = name.split_once(':')?;
        let tool = if tool == "any" { None } else { Some(Tool::with_id(tool)?) };
        let members = match members {
            "prompts" => Members::AllPrompts,
            "skill-files" => Members::SkillFiles,
            "review-configs" => Members::ReviewConfigs,
            "hooks" => Members::Hooks,
            "manifests" => Members::Manifests,
            plural => Members::Prompts(KINDS.into_iter().find(|kind| kind.plural() == plural)?),
        };
        Some(Self { tool, members })
    }

    pub(crate) fn list(&self, context: &Context) -> Matches {
        let (tree, inventory) = (context.tree, context.inventory());
        let candidates: BTreeSet<String> = match self.members {
            Members::AllPrompts | Members::Prompts(_) => inventory.prompts.iter().map(|it| it.path.clone()).collect(),
            Members::SkillFiles => inventory.others.iter().cloned().chain(markdown_among_root_skills(tree)).collect(),
            Members::ReviewConfigs => {
                let settings = TOOLS.iter().flat_map(|tool| tool.review_settings);
                let globs = settings.map(|path| (*path).to_owned()).chain([format!("{WORKFLOWS}/**")]);
                globs.flat_map(|glob| tree.glob(&glob).files).collect()
            }
            Members::Hooks => context.hook_files().keys().cloned().collect(),
            Members::Manifests => inventory.others.iter().cloned().collect(),
        };
        let mut matches = Matches::default();
        matches.files = candidates.into_iter().filter(|path| self.contains(path, context)).collect();
        matches.unreadable.clone_from(&inventory.unreadable);
        matches
    }

    pub(crate) fn contains(&self, path: &str, context: &Context) -> bool {
        let tool = match self.members {
            Members::AllPrompts => context.prompt_at(path).map(|prompt| prompt.tool),
            Members::Prompts(kind) => context.prompt_at(path).filter(|it| it.kind() == kind).map(|it| it.tool),
            Members::SkillFiles => tool_of_skill_file(path, context),
            Members::ReviewConfigs => {
                let is_workflow =
                    paths::parent(path) == WORKFLOWS && matches!(&*paths::extension(path), "yml" | "yaml");
                let is_for = |tool: &Tool| tool.review_settings.contains(&path) || is_workflow && tool.action.is_some();
                return self.tool.map_or_else(|| TOOLS.iter().any(is_for), is_for);
            }
            Members::Hooks => context.hook_files().get(path).map(|owner| owner.tool),
            Members::Manifests => manifest_at(path).map(|owner| owner.tool),
        };
        tool.is_some_and(|tool| self.tool.is_none_or(|wanted| wanted.id == tool.id))
    }
}

/// These walks also reach what git ignores, and what lies behind a link.
fn markdown_among_root_skills(tree: &Tree) -> Vec<String> {
    let homes = TOOLS.iter().flat_map(|tool| tool.homes_of(PromptKind::Skill));
    let folders = homes.map(|home| home.folder).filter(|folder| tree.kind(folder).is_some());
    folders.flat_map(|folder| tree.glob(&format!("{folder}/**/*.md")).files).collect()
}

fn tool_of_skill_file(path: &str, context: &Context) -> Option<&'static Tool> {
    if !path.ends_with(".md") || context.prompt_at(path).is_some() {
        return None;
    }
    for folder in paths::folders_above(path) {
        if let Some(skill) = context.listed_prompt(&paths::join(folder, "SKILL.md")?) {
            return Some(skill.tool);
        }
        for tool in TOOLS {
            if tool.homes_of(PromptKind::Skill).any(|home| paths::without_ending(folder, home.folder).is_some()) {
                return Some(tool);
            }
        }
    }
    None
}
