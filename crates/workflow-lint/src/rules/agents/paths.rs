//! Backticked project paths that do not exist.
//!
//! A missing path alone proves little: prompts also name outputs, examples and the files of other
//! projects. So it is reported only if its folder is ours and no mention of it reads like one of those.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;
use rubric_core::{EntryKind, Location, Reference, ReferenceKind, References, TOOLS, Tree, paths};
use schemars::JsonSchema;
use serde::Deserialize;

use super::cues;
use crate::rule::{Checked, Context, Findings, Rule};
use crate::syntax::text::{file_name, has_word};

/// A command is looked for this far before its script, in bytes.
const LONGEST_COMMAND: usize = 60;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct MissingPath {
    /// The endings of the files that are checked. Data and logs are made at run time.
    extensions: Vec<String>,
    /// Words that mark a path as a placeholder when they are part of it.
    placeholders: Vec<String>,
    /// Beginnings of words that, near a path or in the text that introduces it, say that it need not exist.
    cues: Vec<String>,
    /// Words that may stand before the script in a command. A command's other arguments are not checked.
    runners: Vec<String>,
    /// Folders that, named in a skill, are the skill's own, even if it has no such folder.
    skill_folders: Vec<String>,
}

/// The first in a file, excused if any there is.
struct Mention {
    path: String,
    location: Location,
    is_excused: bool,
}

/// Where a path says that it starts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Start {
    Unstated,
    Skill,
    Plugin,
}

/// The file that names paths, and the folders that it belongs to.
struct Citer<'a> {
    path: &'a str,
    text: &'a str,
    skill: Option<&'a str>,
    plugin: Option<String>,
}

impl Rule for MissingPath {
    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let files: Vec<_> = context.paths().par_iter().map(|path| self.missing_in(path, context)).collect();
        // A file that one prompt writes is there for the others to read.
        let excused: HashSet<_> = files.iter().flatten().filter(|it| it.is_excused).map(|it| &it.path).collect();
        for Mention { path, location, .. } in files.iter().flatten() {
            if excused.contains(path) || context.is_ignored(path) {
                continue;
            }
            let advice = "correct the path or remove it; add a generated file to .gitignore";
            out.add(location.clone(), format!("`{path}` does not exist"))
                .help(context.with_nearest(path, advice))
                .looked_for_at(path)
                .subject(path);
        }
        Ok(())
    }
}

impl MissingPath {
    fn missing_in(&self, path: &str, context: &Context) -> Vec<Mention> {
        let prompts = context.references(path);
        let mut mentions: Vec<_> = prompts.iter().flat_map(|references| self.mentions(references, context)).collect();
        // Another step of a workflow may write the file.
        if path.starts_with(".github/workflows/")
            && let Ok(file) = context.tree.file(path)
        {
            for mention in &mut mentions {
                let in_prompts: usize = prompts.iter().map(|it| it.text().matches(&mention.path).count()).sum();
                mention.is_excused |= file.text().matches(&mention.path).count() > in_prompts;
            }
        }
        mentions
    }

    fn mentions(&self, references: &References, context: &Context) -> Vec<Mention> {
        let citer = Citer::of(references, context);
        let mut resolved = HashMap::new();
        for reference in &references.files {
            let Some(start) = self.start_of(reference, references) else { continue };
            let mention = resolved.entry((start, reference.path.as_str())).or_insert_with(|| {
                let path = self.missing(&reference.path, start, &citer, context)?;
                Some(Mention { path, location: references.locate(reference.span.clone()), is_excused: false })
            });
            if let Some(mention) = mention.as_mut().filter(|it| !it.is_excused && !is_miscased_tool(&it.path)) {
                mention.is_excused = cues::has_cue(&self.cues, references.text(), &reference.span);
            }
        }
        resolved.into_values().flatten().collect()
    }

    /// `None` unless the reference is a code span that names one real file, perhaps as the script of a command.
    fn start_of(&self, reference: &Reference, references: &References) -> Option<Start> {
        let (stem, extension) = reference.path.rsplit_once('.')?;
        let (text, span) = (references.text(), &reference.span);
        if reference.kind != ReferenceKind::Path || !text[span.end..].starts_with(['`', ':', '#', ' ', '"']) {
            return None;
        }
        let near = &text[text.ceil_char_boundary(span.start.saturating_sub(LONGEST_COMMAND))..span.start];
        let (_, code) = near.rsplit_once('`')?;
        let (command, variable) = code.split_at(code.rfind(' ').map_or(0, |space| space + 1));
        let start = match variable.trim_matches(['"', '$', '{', '}', '/']) {
            "" if variable.is_empty() && stem.contains('/') => Start::Unstated,
            "CLAUDE_PROJECT_DIR" => Start::Unstated,
            "CLAUDE_SKILL_DIR" | "baseDir" => Start::Skill,
            "CLAUDE_PLUGIN_ROOT" => Start::Plugin,
            _ => return None,
        };
        let is_checked = self.extensions.iter().any(|known| known == extension)
            && command.split_terminator(' ').all(|word| self.runners.iter().any(|runner| runner == word))
            && !stem.contains("...")
            && !stem.starts_with('-')
            && !stem.contains('%')
            && references.is_prose(span.start)
            && !cues::is_placeholder(&self.placeholders, stem);
        if is_checked { Some(start) } else { None }
    }

    /// Where `written` would be, if it is nowhere and its folder is ours.
    fn missing(&self, written: &str, start: Start, citer: &Citer, context: &Context) -> Option<String> {
        let path = match start {
            Start::Skill => paths::join(citer.skill?, written)?,
            Start::Plugin => paths::join(citer.plugin.as_ref()?, written)?,
            Start::Unstated => self.likeliest(written, citer, context)?,
        };
        // TypeScript imports `db.ts` as `db.js`.
        let has_source = path.strip_suffix(".js").is_some_and(|stem| context.exists(&format!("{stem}.ts")));
        if has_source || context.exists(&path) { None } else { Some(path) }
    }

    fn likeliest(&self, written: &str, citer: &Citer, context: &Context) -> Option<String> {
        let tree = context.tree;
        if context.is_found_from(citer.path, written) {
            return None;
        }
        let (first_folder, _) = written.trim_start_matches("./").split_once('/')?;
        if let Some(skill) = citer.skill
            && let Some(own_folder) = paths::join(skill, first_folder).filter(|it| paths::is_below(it, skill))
            && (self.skill_folders.iter().any(|known| known == first_folder) || is_folder(tree, &own_folder))
        {
            // It may be the file of another skill that this one names.
            let mut others = context.folders_with(written).into_iter().map(file_name);
            let is_borrowed = others.any(|name| name != file_name(skill) && has_word(citer.text, name));
            return if is_borrowed { None } else { paths::join(skill, written) };
        }
        // A plugin's other paths are in the project of whoever installs it.
        if citer.plugin.is_some() {
            return None;
        }
        if is_miscased_tool(written) || is_of_another_tool(written, tree) {
            return Some(written.to_owned());
        }
        let readings = paths::folders_above(citer.path).filter_map(|folder| paths::join(folder, written));
        let path = readings.filter(|path| is_in_our_folder(path, written, tree)).last()?;
        // It may start at another package's folder.
        if context.folders_with(written).is_empty() { Some(path) } else { None }
    }
}

impl<'a> Citer<'a> {
    fn of(references: &'a References, context: &Context) -> Self {
        let (path, text) = (references.path(), references.text());
        let (skill, prompt) = match context.skill_around(path) {
            Some((folder, skill)) => (Some(folder), Some(skill.clone())),
            None => (None, context.prompt_at(path)),
        };
        Self { path, text, skill, plugin: prompt.filter(|prompt| prompt.is_in_plugin).map(|prompt| prompt.base) }
    }
}

fn is_in_our_folder(path: &str, written: &str, tree: &Tree) -> bool {
    let (folder, above) = (paths::parent(path), paths::parent(paths::parent(path)));
    if is_hidden_at_root(folder) && path.ends_with(".json") {
        return false;
    }
    // The file may have gone together with its folder.
    is_folder(tree, folder) || !is_hidden_at_root(above) && written.matches('/').count() > 1 && is_folder(tree, above)
}

/// A tool keeps optional settings and folders of its own in `.claude` and the like.
fn is_hidden_at_root(folder: &str) -> bool {
    folder.starts_with('.') && !folder.contains('/')
}

fn is_folder(tree: &Tree, path: &str) -> bool {
    !path.is_empty() && tree.kind(path) == Some(EntryKind::Folder)
}

/// A search-and-replace of one tool's name by another's makes folders such as `.Codex`.
fn is_miscased_tool(path: &str) -> bool {
    let folder = path.split('/').next().unwrap_or_default();
    TOOLS.iter().any(|tool| tool.folder != folder && tool.folder.eq_ignore_ascii_case(folder))
}

/// Whether the path is in one tool's folder, and the file in another's. Every tool has settings, so those do not count.
fn is_of_another_tool(path: &str, tree: &Tree) -> bool {
    let Some((folder, rest)) = path.split_once('/') else { return false };
    rest.contains('/')
        && TOOLS.iter().any(|tool| tool.folder == folder)
        && TOOLS.iter().any(|tool| tree.kind(&format!("{}/{rest}", tool.folder)).is_some())
}
