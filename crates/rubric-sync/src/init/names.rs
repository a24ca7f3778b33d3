//! What a path says about a prompt: its name, its tool, and whether anyone keeps it up to date.

use std::fmt::{self, Display, Formatter};

use rubric_core::{TOOLS, literal_glob, paths};

/// Files that take their name from their folder.
const NAMED_BY_FOLDER: [&str; 7] = ["skill", "agent", "prompt", "command", "index", "body", "instructions"];
/// What stands between a name and its extension, as in `review.agent.md`.
const KIND_SUFFIXES: [&str; 6] = [".agent", ".prompt", ".instructions", ".chatmode", ".shared", ".template"];
/// Folders of samples, test data, translations and old copies, which nobody keeps in step.
const UNKEPT: &str = "example examples sample samples demo demos showcase playground test tests e2e evals benchmarks \
    fixture fixtures testdata snapshots golden archive archived blog posts backup backups bak old orig before previous deprecated \
    tmp temp vendor third_party i18n locales translations";
/// Where teams keep the text that each tool's copy is made from.
const SOURCES: &str =
    "agents skills commands prompts rules templates src source sources shared canonical ai .ai .ruler .rulesync";

/// A path with a slot for a name, such as `.claude/skills/{name}/SKILL.md`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Template {
    pub(super) before: String,
    pub(super) after: String,
}

impl Template {
    /// The template of a file's neighbours, and the file's own name.
    pub(super) fn of(path: &str) -> (Self, &str) {
        let folder = paths::parent(path);
        let file = path[folder.len()..].trim_start_matches('/');
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        let stem = KIND_SUFFIXES.iter().find_map(|suffix| stem.strip_suffix(suffix)).unwrap_or(stem);
        let mut name = path.len() - file.len()..path.len() - file.len() + stem.len();
        if !folder.is_empty() && NAMED_BY_FOLDER.contains(&stem.to_lowercase().as_str()) && !is_plural(folder) {
            name = folder.rfind('/').map_or(0, |slash| slash + 1)..folder.len();
        }
        (Self { before: path[..name.start].to_owned(), after: path[name.end..].to_owned() }, &path[name])
    }

    /// The template of the files whose names hold `part` where `name` does: `codex-{name}.md` for `codex-review`.
    pub(super) fn around(&self, part: &str, name: &str) -> Option<Self> {
        let (prefix, suffix) = name.rsplit_once(part)?;
        Some(Self { before: format!("{}{prefix}", self.before), after: format!("{suffix}{}", self.after) })
    }

    pub(super) fn filled(&self, name: &str) -> String {
        format!("{}{name}{}", self.before, self.after)
    }

    pub(super) fn name_in<'a>(&self, path: &'a str) -> Option<&'a str> {
        let name = path.strip_prefix(&self.before)?.strip_suffix(&self.after)?;
        if name.is_empty() || name.contains('/') { None } else { Some(name) }
    }

    pub(super) fn glob(&self) -> String {
        format!("{}*{}", literal_glob(&self.before), literal_glob(&self.after))
    }

    /// The folder that holds the names.
    pub(super) fn folder(&self) -> &str {
        paths::parent(&self.before)
    }
}

impl Display for Template {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.filled("{name}"))
    }
}

/// Whether a folder holds many prompts, so that `agents/prompt.md` is the agent `prompt`.
fn is_plural(folder: &str) -> bool {
    ["agents", "commands", "rules", "prompts"].iter().any(|plural| folder.rsplit('/').next() == Some(plural))
}

/// A name as namesakes are compared: `010-Code_Review` and `codex-code-review` are both `code-review`.
pub(super) fn plain(name: &str) -> String {
    let name = name.to_lowercase().replace(['_', ' ', '.', ':'], "-");
    let name = match name.split_once('-') {
        Some((number, rest)) if !rest.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()) => rest,
        _ => &name,
    };
    split_tool(name).map_or(name, |(_, rest)| rest).to_owned()
}

/// The tool that a name such as `codex-review` or `review-codex` is marked for.
pub(super) fn marked_for(name: &str) -> Option<&'static str> {
    split_tool(&name.to_lowercase().replace('_', "-")).map(|(tool, _)| tool)
}

fn split_tool(name: &str) -> Option<(&'static str, &str)> {
    TOOLS.iter().find_map(|tool| {
        let after_mark = name.strip_prefix(tool.id).and_then(|rest| rest.strip_prefix('-'));
        let before_mark = name.strip_suffix(tool.id).and_then(|rest| rest.strip_suffix('-'));
        Some((tool.id, after_mark.or(before_mark)?))
    })
}

/// The tool that a folder is named for: `codex` for `dist/codex-workflow/prompts`, and `windsurf` for `.windsurf/rules`.
pub(super) fn tool_of_folder(folder: &str) -> Option<&str> {
    folder.split('/').find_map(|part| {
        let known = TOOLS.iter().find(|tool| tool.folder == part || part.split(['-', '_']).any(|word| word == tool.id));
        known.map(|tool| tool.id).or(part.strip_prefix('.'))
    })
}

pub(super) fn is_source(folder: &str) -> bool {
    folder.split('/').next().is_some_and(|top| is_among(SOURCES, top))
}

/// `.claude.bak` and `ja-JP` are such folders, but a plugin may well be called `db-backup`.
pub(super) fn is_unkept(folder: &str) -> bool {
    folder.split('/').any(|part| {
        let is_locale = matches!(part.as_bytes(), [b'a'..=b'z', b'a'..=b'z', b'-' | b'_', b'A'..=b'Z', b'A'..=b'Z']);
        let ending = part.rsplit(['.', '-']).next().filter(|_| part.starts_with('.'));
        is_locale || is_among(UNKEPT, &ending.unwrap_or(part).trim_matches('_').to_lowercase())
    })
}

fn is_among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}
