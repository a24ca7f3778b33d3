//! The texts that could be twins: those that a tool loads, and any other Markdown.

use std::collections::{BTreeMap, HashMap, HashSet};

use rubric_core::markup::Field;
use rubric_core::{
    Config, Inventory, Meaning, Passage, PromptFile, PromptKind, Reference, Syntax, TOOLS, Tree, WordSet, YamlPrompt,
    paths,
};

use super::names::{self, Template};
use super::overlap::words;
use super::places::{resolve_file, step_into};

/// Files of instructions for tools that the table does not know.
const OTHER_INSTRUCTIONS: [&str; 3] = [".cursorrules", ".windsurfrules", ".clinerules"];
const YAML_FILES: [&str; 2] = [".github/workflows/*.{yml,yaml}", ".coderabbit.{yml,yaml}"];
/// Sizes are counted in distinct words. A longer prompt does more than send its reader to a file.
const MAX_POINTER_WORDS: usize = 150;
/// What a line may take to name a file and say to follow it.
const POINTING_WORDS: usize = 40;
/// Fewer words hold no rule.
pub(super) const MIN_RULE_WORDS: usize = 10;

pub(super) struct Prompt {
    pub(super) path: String,
    pub(super) text: Passage,
    pub(super) words: WordSet,
    /// What its file is to the tool that loads it, itself or through a link.
    pub(super) loaded: Option<PromptFile>,
    pub(super) kind: Option<PromptKind>,
    /// The tool that it is meant for.
    pub(super) tool: Option<String>,
    /// The name in its path.
    pub(super) name: String,
    /// Its path, and those of the files like it, with the name left open.
    pub(super) template: Template,
    /// That name and the one that it declares, as namesakes are compared.
    pub(super) names: Vec<String>,
    /// The keys of its file, with their values.
    pub(super) settings: BTreeMap<String, String>,
    pub(super) is_generated: bool,
    /// It sends its reader elsewhere, and has no rule of its own.
    pub(super) is_pointer: bool,
}

#[derive(Default)]
pub(super) struct Prompts {
    /// A primary comes before its twins.
    pub(super) all: Vec<Prompt>,
    /// Each path that a tool loads and whose text is that of another file, with that file.
    pub(super) links: Vec<(String, String)>,
    /// The files that a tool loads and we cannot read.
    pub(super) unreadable: Vec<String>,
}

/// Which of two copies is taken for the primary: the lesser.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    InSourceFolder,
    Loaded { is_hosted: bool, tool: usize, is_marked: bool, is_in_project: bool, depth: usize, kind: PromptKind },
    Elsewhere,
    InYaml,
}

impl Prompts {
    pub(super) fn of(tree: &Tree, config: &Config) -> Self {
        let inventory = Inventory::of(tree);
        let is_wanted = |path: &str| !config.excludes(path) && !tree.is_ignored(path) && !path.ends_with("/README.md");
        let mut prompts = Self::default();
        let mut files: BTreeMap<String, Option<PromptFile>> = BTreeMap::new();
        for file in inventory.prompts.into_iter().filter(|file| is_wanted(&file.path) && !names::is_unkept(&file.base))
        {
            let holder = tree.document(&file.path).ok().and_then(|document| document.prompt_path());
            let target = tree.real_path(holder.as_ref().unwrap_or(&file.path));
            if target == file.path {
                files.insert(target, Some(file));
            } else if is_wanted(&target) {
                prompts.links.push((file.path.clone(), target.clone()));
                files.entry(target).or_insert(Some(file));
            }
        }
        let loaded_names: HashSet<_> = files.values().flatten().map(|file| names::plain(&file.name)).collect();
        let dot_files = OTHER_INSTRUCTIONS.iter().flat_map(|name| tree.glob(name).files);
        for path in inventory.others.into_iter().chain(dot_files) {
            if could_be_copy(&path, &loaded_names, tree) && is_wanted(&path) {
                files.entry(path).or_insert(None);
            }
        }
        for (path, loaded) in files {
            match resolve_file(&path, tree) {
                Some(text) => prompts.all.push(Prompt::of_file(text, loaded, tree)),
                None => prompts.unreadable.extend(loaded.map(|_| path)),
            }
        }
        for path in YAML_FILES.iter().flat_map(|glob| tree.glob(glob).files).filter(|path| is_wanted(path)) {
            match YamlPrompt::all_in(&path, tree) {
                Ok(strings) => prompts.all.extend(strings.into_iter().map(|string| Prompt::of_yaml(string, tree))),
                Err(_) => prompts.unreadable.push(path),
            }
        }
        mark_pointers(&mut prompts.all);
        prompts.all.sort_by_cached_key(|prompt| (prompt.is_generated, prompt.standing()));
        prompts
    }
}

/// The files of a skill go with its folder. Most files that are not Markdown are data, so only those with the name of
/// a prompt count, and only if they hold one.
fn could_be_copy(path: &str, loaded_names: &HashSet<String>, tree: &Tree) -> bool {
    let (template, name) = Template::of(path);
    if names::is_unkept(template.folder()) || tree.real_path(path) != path {
        return false;
    }
    let is_skill = |folder: &str| !folder.is_empty() && tree.kind(&format!("{folder}/SKILL.md")).is_some();
    let is_namesake = loaded_names.contains(&names::plain(name));
    if !is_namesake && !path.ends_with("/SKILL.md") && paths::folders_above(path).any(is_skill) {
        return false;
    }
    match path.rsplit('.').next() {
        Some("toml" | "json") => is_namesake && tree.document(path).is_ok_and(|it| it.body() != it.file().text()),
        Some("txt") => is_namesake,
        _ => true,
    }
}

fn settings(text: &Passage, loaded: Option<&PromptFile>, tree: &Tree) -> BTreeMap<String, String> {
    let Some(file) = loaded.filter(|file| file.home.syntax != Syntax::Markdown) else {
        let frontmatter = tree.frontmatter(text.path());
        let value =
            |field: &Field| field.value.as_str().map_or_else(|| field.value.to_string(), |it| it.trim().to_owned());
        return frontmatter.iter().flat_map(|it| &it.fields).map(|field| (field.key.clone(), value(field))).collect();
    };
    let known = file.home.keys.iter().filter(|key| key.meaning != Meaning::Prompt).map(|key| key.name);
    known.filter_map(|key| Some((key.to_owned(), step_into(text, &format!("key:{key}"), tree)?.source()))).collect()
}

/// A title, the description, and a line that several prompts of a folder have, are only a form around the pointer.
fn mark_pointers(prompts: &mut [Prompt]) {
    let mut short: Vec<_> = prompts.iter_mut().filter_map(|it| Some((it.first_target()?, it))).collect();
    let mut holders: HashMap<(Template, WordSet), usize> = HashMap::new();
    for (_, prompt) in &short {
        for line in HashSet::<_>::from_iter(prompt.text.live_source().lines().map(WordSet::of)) {
            *holders.entry((prompt.template.clone(), line)).or_default() += 1;
        }
    }
    for (target, prompt) in &mut short {
        let description = prompt.settings.get("description").filter(|it| !it.is_empty());
        let own_words = |line: &str| match WordSet::of(line) {
            _ if description.is_some_and(|description| line.contains(description)) => 0,
            words if line.starts_with('#') || holders[&(prompt.template.clone(), words.clone())] > 1 => 0,
            words if line.contains(&*target) => words.len().saturating_sub(POINTING_WORDS),
            words => words.len(),
        };
        prompt.is_pointer = prompt.text.live_source().lines().map(own_words).sum::<usize>() < MIN_RULE_WORDS;
    }
}

impl Prompt {
    fn of_file(text: Passage, loaded: Option<PromptFile>, tree: &Tree) -> Self {
        let path = text.path().to_owned();
        let (template, name) = Template::of(&path);
        let kind = loaded.as_ref().map(PromptFile::kind);
        let kind = kind.or(OTHER_INSTRUCTIONS.contains(&&*path).then_some(PromptKind::Instructions));
        // `.ruler/AGENTS.md` is the source of the root's instructions, and not those of a package.
        let loaded = loaded.filter(|file| !file.base.starts_with('.') || !names::is_source(&file.base));
        let tool = match &loaded {
            Some(file) => names::tool_of_folder(&file.base).filter(|_| file.is_in_plugin).or(Some(file.tool.id)),
            None => names::tool_of_folder(template.folder()),
        };
        let base = loaded.as_ref().map_or("", |file| &file.base);
        let name = match kind {
            Some(PromptKind::Instructions) => ["instructions", base].join("-").trim_end_matches('-').to_owned(),
            Some(PromptKind::Review) => ["review", base].join("-").trim_end_matches('-').to_owned(),
            _ => name.to_owned(),
        };
        let mut plain_names = vec![names::plain(&name)];
        let settings = settings(&text, loaded.as_ref(), tree);
        plain_names.extend(kind.and(settings.get("name")).map(|name| names::plain(name)));
        plain_names.dedup();
        Self {
            words: words(&text),
            tool: tool.map(str::to_owned),
            is_generated: tree.document(&path).is_ok_and(|document| document.is_generated()),
            is_pointer: false,
            path,
            text,
            loaded,
            kind,
            name,
            template,
            names: plain_names,
            settings,
        }
    }

    fn of_yaml(string: YamlPrompt, tree: &Tree) -> Self {
        let path = string.passage.path();
        let by_settings = TOOLS.iter().find(|tool| tool.review_settings.contains(&path));
        let by_action = TOOLS.iter().find(|tool| tool.action.is_some() && tool.action == string.action.as_deref());
        let tool = by_settings.or(by_action).map(|tool| tool.id.to_owned()).or(string.action);
        let mut prompt = Self { tool, kind: Some(PromptKind::Review), ..Self::of_file(string.passage, None, tree) };
        if by_settings.is_some() {
            (prompt.name, prompt.names) = ("review".to_owned(), vec!["review".to_owned()]);
        }
        prompt
    }

    fn standing(&self) -> Standing {
        match &self.loaded {
            None if self.is_in_yaml() => Standing::InYaml,
            None if names::is_source(paths::parent(&self.path)) => Standing::InSourceFolder,
            None => Standing::Elsewhere,
            Some(file) => Standing::Loaded {
                is_hosted: file.kind() == PromptKind::Review,
                tool: TOOLS.iter().position(|tool| Some(tool.id) == self.tool.as_deref()).unwrap_or_default(),
                is_marked: self.mark().is_some_and(|mark| mark != file.tool.id),
                is_in_project: !file.is_in_plugin,
                depth: file.base.split_terminator('/').count(),
                kind: file.kind(),
            },
        }
    }

    pub(super) fn is_in_yaml(&self) -> bool {
        self.loaded.is_none() && self.kind == Some(PromptKind::Review)
    }

    /// Whether it is one of many prompts in a folder, told apart by their names.
    pub(super) fn is_named(&self) -> bool {
        !matches!(self.kind, Some(PromptKind::Instructions | PromptKind::Review))
    }

    pub(super) fn is_callable(&self) -> bool {
        matches!(self.kind, Some(PromptKind::Skill | PromptKind::Command))
    }

    /// Its project, package or plugin.
    pub(super) fn base(&self) -> &str {
        self.loaded.as_ref().map_or("", |file| &file.base)
    }

    /// The tool in its name: Codex for `.claude/agents/codex-review.md`.
    pub(super) fn mark(&self) -> Option<&str> {
        names::marked_for(&self.name)
    }

    pub(super) fn is_namesake_of(&self, other: &Self) -> bool {
        self.names.iter().any(|name| other.names.contains(name))
    }

    pub(super) fn is_for_another_tool_than(&self, other: &Self) -> bool {
        self.tool.is_some() && other.tool.is_some() && (self.tool != other.tool || self.mark() != other.mark())
    }

    /// Whether the two have the same job in two packages, plugins or subfolders, each of which may have its own text.
    pub(super) fn is_cousin_of(&self, other: &Self) -> bool {
        let (Some(own), Some(theirs)) = (&self.loaded, &other.loaded) else { return false };
        if !self.is_named() && !other.is_named() {
            return own.base != theirs.base;
        }
        // A second set beside that of the root is a packed copy of it, such as `dist/.claude/`.
        let is_packed_copy = own.base.is_empty() != theirs.base.is_empty();
        let is_same_job = std::ptr::eq(own.home, theirs.home) && self.tool == other.tool;
        is_same_job && self.template != other.template && !is_packed_copy
    }

    /// The paths of Markdown and other prompt files in its text, as written, if it is short enough to be a pointer.
    fn named_files(&self) -> Vec<String> {
        if self.words.len() > MAX_POINTER_WORDS {
            return Vec::new();
        }
        let paths = Reference::all_in(&self.text.live_source()).into_iter().map(|reference| reference.path);
        paths.filter(|path| [".md", ".mdc", ".toml", ".txt"].iter().any(|ending| path.ends_with(ending))).collect()
    }

    /// The words with which it could be sending its reader on: a path, or in a command the word for what it calls.
    /// A bare `CHANGELOG.md` is more likely what it works on.
    fn first_target(&self) -> Option<String> {
        let is_in_capitals = |path: &str| !path.split('.').next().unwrap_or_default().contains(char::is_lowercase);
        let path =
            self.named_files().into_iter().find(|it| it.contains('/') || !self.is_named() || !is_in_capitals(it));
        let is_short_command = self.kind == Some(PromptKind::Command) && self.words.len() <= MAX_POINTER_WORDS;
        let is_called = |word: &&str| is_short_command && self.text.live_text().contains(word);
        path.or([" skill", " agent"].into_iter().find(is_called).map(str::to_owned))
    }

    /// Whether it is short, and names the other's file.
    pub(super) fn points_to(&self, other: &Self) -> bool {
        let is_path_of = |written: &str, file: &str| paths::without_ending(file, written).is_some();
        self.named_files().iter().any(|written| {
            paths::join(paths::parent(&self.path), written).is_some_and(|path| path == other.path)
                || is_path_of(&other.path, written)
                || is_path_of(written, &other.path) && !is_path_of(written, &self.path)
        })
    }
}
