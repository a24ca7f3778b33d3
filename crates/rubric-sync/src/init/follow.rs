//! Proposes `follow`: the files into which a twin's detail was moved.

use std::collections::{BTreeSet, HashSet};

use rubric_core::{Config, Mode, PromptFile, PromptKind, Tree, literal_glob, paths};

use super::discovery::Match;
use super::names::Template;
use super::prompts::Prompt;

/// What teams call a file or folder that holds the detail of a prompt.
const DETAIL_WORDS: [&str; 5] = ["reference", "references", "detail", "details", "steps"];

/// Globs for the files that twins point to and that are parts of them. A file that is only worth reading is none.
pub(super) fn propose(matches: &[Match<'_>], config: &Config, tree: &Tree) -> Vec<String> {
    let sides: HashSet<_> = matches.iter().flat_map(|pair| [&pair.primary.path, &pair.twin.path]).collect();
    // Both sides of a mirror have the same pointers, so they read the same parts.
    let rewritten = matches.iter().filter(|pair| pair.entry.mode != Mode::Mirror);
    let mut globs = BTreeSet::new();
    for prompt in rewritten.flat_map(|pair| [pair.primary, pair.twin]) {
        for path in prompt.text.named_files(tree) {
            let is_hidden = config.excludes(&path) || tree.is_ignored(&path);
            if path.ends_with(".md") && !sides.contains(&path) && !is_hidden && !stands_alone(&path, tree) {
                globs.extend(glob_of_part(&path, prompt));
            }
        }
    }
    globs.into_iter().collect()
}

/// Whether a tool runs the file as a prompt of its own. A rule is often only a place to keep text.
fn stands_alone(path: &str, tree: &Tree) -> bool {
    let is_in_skill = tree.kind(&format!("{}/SKILL.md", paths::parent(path))).is_some() && !path.ends_with("/SKILL.md");
    !is_in_skill && PromptFile::at(path, tree).is_some_and(|file| file.kind() != PromptKind::Rule)
}

/// A glob for a file and those like it, if its place or its name makes it a part of the prompt.
fn glob_of_part(path: &str, prompt: &Prompt) -> Option<String> {
    let (shelf, name) = Template::of(path);
    if let Some((_, word)) = name.rsplit_once(['-', '_', '.'])
        && DETAIL_WORDS.contains(&word)
    {
        let ending = &name[name.len() - word.len() - 1..];
        return Some(Template { after: format!("{ending}{}", shelf.after), ..shelf }.glob());
    }
    let is_in_own_skill = prompt.kind == Some(PromptKind::Skill) && paths::is_below(path, paths::parent(&prompt.path));
    let is_in_own_folder = paths::parent(path).rsplit('/').next() == Some(&prompt.name);
    if is_in_own_skill || is_in_own_folder { Some(literal_glob(path)) } else { None }
}
