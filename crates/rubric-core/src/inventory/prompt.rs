//! What a tool makes of one file that it loads.

use super::settings::Settings;
use super::{PromptFile, Scope};
use crate::paths;
use crate::tools::{Meaning, PromptKind, TOOLS, Tool};
use crate::tree::Tree;

/// Whether a file is for people, such as a README among agents. It gets no twin, and need not load.
pub fn is_note(path: &str, tree: &Tree) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let is_named_so = name.starts_with("readme.") || name.starts_with('_');
    let lies_among_agents = PromptFile::at(path, tree).is_some_and(|prompt| {
        prompt.kind() == PromptKind::Agent && prompt.home.file == "{name}.md" && prompt.home.needs().next().is_some()
    });
    name.ends_with(".md") && (is_named_so || lies_among_agents) && tree.frontmatter(path).is_none()
}

impl Tool {
    /// The tool that a file is for: the one that loads it, or else the one in whose folder it lies.
    pub fn of_path(path: &str, tree: &Tree) -> Option<&'static Self> {
        let holds = |tool: &&Self, folder| {
            let mut folders = tool.homes.iter().map(|home| home.folder).filter(|folder| !folder.is_empty());
            folders.any(|own| paths::without_ending(folder, own).is_some())
        };
        let around = || paths::folders_above(path).find_map(|folder| TOOLS.iter().find(|tool| holds(tool, folder)));
        PromptFile::at(path, tree).map(|prompt| prompt.tool).or_else(around)
    }
}

impl PromptFile {
    /// When a rule applies, in a form that is equal across tools. `None` for any other kind of prompt.
    pub fn scope(&self, tree: &Tree) -> Option<Scope> {
        Some(self.settings(tree).filter(|_| self.kind() == PromptKind::Rule)?.scope())
    }

    /// The skills and commands of its own project or plugin that are loaded with an agent, as paths, in the order named.
    pub fn preloaded_skills(&self, tree: &Tree) -> Vec<String> {
        let names = self.settings(tree).map(|settings| settings.entries(Meaning::Skills)).unwrap_or_default();
        let skills = names.iter().filter_map(|name| self.skill_named(name, tree));
        skills.filter(|skill| !skill.is_for_users_only(tree)).map(|skill| skill.path).collect()
    }

    /// The paths at which a skill or command of that name would lie beside this prompt, the skill first.
    pub fn places_of_skill(&self, name: &str) -> Vec<String> {
        let homes = self.tool.plugins.as_ref().filter(|_| self.is_in_plugin).map_or(self.tool.homes, |it| it.homes);
        let homes = homes.iter().filter(|home| matches!(home.kind, PromptKind::Skill | PromptKind::Command));
        homes.filter_map(|home| paths::join(&self.base, &home.path_of(name))).collect()
    }

    /// Whether an agent's keys leave it a tool that edits files.
    pub fn may_edit(&self, tree: &Tree) -> bool {
        self.settings(tree).is_none_or(|settings| settings.may_edit())
    }

    /// Whether only a user may start it, so that no agent can preload it.
    pub fn is_for_users_only(&self, tree: &Tree) -> bool {
        self.settings(tree).is_some_and(|settings| settings.is_on(Meaning::UsersOnly))
    }

    /// A package's agent also has the skills of the folders above. A skill answers to its folder and to its `name`.
    fn skill_named(&self, name: &str, tree: &Tree) -> Option<Self> {
        let name = if self.is_in_plugin { name.rsplit(':').next()? } else { name };
        let bases =
            [self.base.as_str()].into_iter().chain(paths::folders_above(&self.base).filter(|_| !self.is_in_plugin));
        bases.map(|base| Self { base: base.to_owned(), ..self.clone() }).find_map(|from| {
            let has_name =
                |path: &String| tree.frontmatter(path).and_then(|it| it.text("name")).is_some_and(|it| it == name);
            let by_path =
                from.places_of_skill(&name.replace(':', "/")).into_iter().find(|path| tree.kind(path).is_some());
            let by_name = || from.places_of_skill("*").iter().flat_map(|glob| tree.glob(glob).files).find(has_name);
            Self::at(&by_path.or_else(by_name)?, tree)
        })
    }

    fn settings(&self, tree: &Tree) -> Option<Settings> {
        Settings::read(&*tree.file(&self.path).ok()?, self.tool, self.home).ok()
    }
}
