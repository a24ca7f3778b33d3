//! The prompt files of each tool, grouped by name.

use std::collections::BTreeMap;

use rubric_core::{Passage, Place, Tree};

/// In order of precedence: the first of a group is its primary.
const TOOLS: [&str; 7] = [".claude", ".agents", ".codex", ".github", ".gemini", ".opencode", ".kiro"];
const INSTRUCTIONS: [(&str, &str); 5] = [
    ("CLAUDE.md", "claude"),
    (".claude/CLAUDE.md", "claude"),
    ("AGENTS.md", "agents"),
    ("GEMINI.md", "gemini"),
    (".github/copilot-instructions.md", "github"),
];
const SUFFIXES: [&str; 5] = ["/SKILL.md", ".agent.md", ".md", ".toml", ".json"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Agent,
    Skill,
    Instructions,
}

#[derive(Debug, Clone)]
pub(super) struct Prompt {
    pub(super) path: String,
    /// Its tool, such as `codex`.
    pub(super) tool: &'static str,
    pub(super) kind: Kind,
    /// The name in its path.
    pub(super) stem: String,
    /// Its text, or why there is none.
    pub(super) whole: Result<Passage, String>,
}

/// Prompts that share a file name or a `name` field, `codex-` aside. Each group has at least two.
pub(super) fn groups(tree: &Tree) -> Vec<Vec<Prompt>> {
    let mut groups: Vec<Vec<Prompt>> = Vec::new();
    let mut by_name: BTreeMap<(Kind, String), usize> = BTreeMap::new();
    for prompt in prompts(tree) {
        let names = [Some(prompt.stem.clone()), name_field(tree, &prompt.path)].into_iter().flatten();
        let keys: Vec<_> = names.map(|name| (prompt.kind, plain_name(&name))).collect();
        let group = keys.iter().find_map(|key| by_name.get(key).copied()).unwrap_or(groups.len());
        groups.resize_with(groups.len().max(group + 1), Vec::new);
        groups[group].push(prompt);
        keys.into_iter().for_each(|key| _ = by_name.entry(key).or_insert(group));
    }
    groups.retain(|group| group.len() > 1);
    groups.iter_mut().for_each(|group| group.sort_by_key(Prompt::is_prefixed));
    groups
}

fn prompts(tree: &Tree) -> Vec<Prompt> {
    let mut found = Vec::new();
    for (folder, tool) in TOOLS.map(|folder| (folder, &folder[1..])) {
        let agents = ["agents/**/*.{md,toml,json}", "agent/**/*.md"].map(|glob| (glob, Kind::Agent));
        let skills = ["skills/**/SKILL.md", "skill/**/SKILL.md"].map(|glob| (glob, Kind::Skill));
        let loose = (folder == ".agents").then_some(("*.md", Kind::Agent));
        for (glob, kind) in agents.into_iter().chain(skills).chain(loose) {
            for path in tree.glob(&format!("{folder}/{glob}")).files {
                let bare = SUFFIXES.iter().find_map(|suffix| path.strip_suffix(suffix)).unwrap_or(&path);
                let stem = bare.rsplit('/').next().unwrap_or(bare).to_owned();
                if !["README", "CLAUDE", "AGENTS"].contains(&stem.as_str()) {
                    found.push(Prompt { whole: read(tree, &path), path, tool, kind, stem });
                }
            }
        }
    }
    for (path, tool) in INSTRUCTIONS.into_iter().filter(|(path, _)| tree.kind(path).is_some()) {
        let (stem, kind) = ("instructions".to_owned(), Kind::Instructions);
        found.push(Prompt { whole: read(tree, path), path: path.to_owned(), tool, kind, stem });
    }
    for path in tree.glob("**/{CLAUDE,AGENTS}.md").files.into_iter().filter(|path| !path.starts_with('.')) {
        if let Some((folder, name)) = path.rsplit_once('/') {
            let (stem, tool) =
                (format!("instructions-{folder}"), if name == "CLAUDE.md" { "claude" } else { "agents" });
            let position = if tool == "claude" { 0 } else { found.len() };
            found.insert(position, Prompt { whole: read(tree, &path), path, tool, kind: Kind::Instructions, stem });
        }
    }
    found
}

fn read(tree: &Tree, path: &str) -> Result<Passage, String> {
    if let Some(holder) = tree.document(path).ok().and_then(|document| document.prompt_path()) {
        return Err(format!("it is a pointer to {holder}, with no rubric of its own"));
    }
    let place: Place = path.parse().map_err(|error: rubric_core::Error| error.to_string())?;
    let first = place.resolve(tree).into_iter().next().ok_or("it is gone")?;
    first.map_err(|finding| finding.message)
}

fn name_field(tree: &Tree, path: &str) -> Option<String> {
    let document = tree.document(path).ok()?;
    let text = document.file().text();
    match path.rsplit('.').next()? {
        "toml" => Some(text.parse::<toml_edit::DocumentMut>().ok()?.get("name")?.as_str()?.to_owned()),
        "json" => Some(serde_json::from_str::<serde_json::Value>(text).ok()?.get("name")?.as_str()?.to_owned()),
        // Frontmatter that loads is often not strict YAML, and this key is always on one line.
        _ => {
            let value = text[document.frontmatter()?].lines().find_map(|line| line.strip_prefix("name:"))?;
            Some(value.split(" #").next()?.trim().trim_matches(['"', '\'']).to_owned()).filter(|name| !name.is_empty())
        }
    }
}

fn plain_name(name: &str) -> String {
    let name = name.to_lowercase().replace(['_', ' '], "-");
    name.strip_prefix("codex-").or_else(|| name.strip_suffix("-codex")).unwrap_or(&name).to_owned()
}

impl Prompt {
    /// Whether it is called `codex-X`, or `X-codex`.
    pub(super) fn is_prefixed(&self) -> bool {
        plain_name(&self.stem).len() < self.stem.to_lowercase().len()
    }

    /// Its path with `{name}` for the name, if it holds that name where its own is.
    pub(super) fn template(&self, name: &str) -> Option<String> {
        let folder = SUFFIXES.iter().find_map(|suffix| self.path.strip_suffix(suffix)?.strip_suffix(&self.stem));
        let (folder, rest) = self.path.split_at(folder.filter(|_| self.kind != Kind::Instructions)?.len());
        self.stem
            .contains(name)
            .then(|| format!("{folder}{}{}", self.stem.replacen(name, "{name}", 1), &rest[self.stem.len()..]))
    }
}
