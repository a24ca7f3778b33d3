//! Backticked project paths that do not exist.
//!
//! A missing path alone proves little: prompts also name outputs, examples and the files of other
//! projects. So it is reported only if its folder is ours and no mention of it reads like one of those.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use rayon::prelude::*;
use rubric_core::markup::Prose;
use rubric_core::{EntryKind, Location, Tree, paths};
use schemars::JsonSchema;
use serde::Deserialize;

use super::dead_paths::DeadPaths;
use super::lookup;
use super::prompt::Prompt;
use crate::rule::findings::Findings;
use crate::rule::{Checked, Context, Rule};

/// How far from a path, in bytes, a word still speaks of it.
const CUE_REACH: usize = 80;
/// How far above a list item its lead-in is looked for.
const LEAD_IN_REACH: usize = 2000;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct MissingPath {
    /// The endings of the files that are checked. Data and logs are made at run time.
    extensions: Vec<String>,
    /// Words that mark a path as a placeholder when they are part of it.
    placeholders: Vec<String>,
    /// Beginnings of words that, near a path in its sentence, say that it need not exist.
    cues: Vec<String>,
    /// Words that may stand before the script in a command. A command's other arguments are not checked.
    runners: Vec<String>,
    #[serde(skip)]
    dead_paths: DeadPaths,
}

/// The first in a file, excused if any there is.
struct Mention {
    path: String,
    location: Location,
    is_excused: bool,
}

impl Rule for MissingPath {
    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let tree = context.tree;
        let files: Vec<_> = context.paths().par_iter().map(|path| self.missing_in(path, tree)).collect();
        // A file that one prompt writes is there for the others to read.
        let excused: HashSet<_> = files.iter().flatten().filter(|it| it.is_excused).map(|it| &it.path).collect();
        for Mention { path, location, .. } in files.iter().flatten() {
            if excused.contains(path) || self.dead_paths.is_ignored(tree, path) {
                continue;
            }
            let advice = "correct the path or remove it; add a generated file to .gitignore";
            out.add(location.clone(), format!("`{path}` does not exist"))
                .help(self.dead_paths.help(tree, path, advice))
                .looked_for_at(path)
                .subject(path);
        }
        Ok(())
    }
}

impl MissingPath {
    fn missing_in(&self, citer: &str, tree: &Tree) -> Vec<Mention> {
        let Some(prompt) = Prompt::read(citer, tree) else { return Vec::new() };
        let text = prompt.text();
        let mut resolved = HashMap::new();
        for span in Prose::new(text).code_with_slash() {
            let Some(written) = self.as_path(&text[span.clone()]) else { continue };
            let first = |path| Mention { path, location: prompt.locate(span.clone()), is_excused: false };
            if let Some(mention) = resolved.entry(written).or_insert_with(|| missing(written, citer, tree).map(first)) {
                mention.is_excused = mention.is_excused || self.has_cue(text, span);
            }
        }
        resolved.into_values().flatten().collect()
    }

    /// The file that a code span names, without a line, symbol or anchor after it.
    fn as_path<'a>(&self, code: &'a str) -> Option<&'a str> {
        let word = code.split(' ').find(|word| !self.runners.iter().any(|runner| runner == word))?;
        let path = word.split([':', '#']).next()?;
        let (stem, extension) = path.rsplit_once('.')?;
        let is_placeholder = |word: &str| {
            let is_variable =
                matches!(word, "N" | "X" | "Y") || word.contains("NN") || word.contains("XX") || word.contains("YY");
            is_variable || self.placeholders.iter().any(|known| known.eq_ignore_ascii_case(word))
        };
        let is_path = self.extensions.iter().any(|known| known == extension)
            && stem.contains('/')
            && !stem.contains("...")
            && !stem.ends_with('/')
            && !path.starts_with(['/', '~', '@', '-'])
            && !path.contains([
                '*', '?', '<', '>', '{', '}', '[', ']', '(', ')', '$', '%', '=', '|', ',', '\\', '"', '\'', '…',
            ])
            && !stem.split(['/', '.', '-', '_']).any(is_placeholder);
        is_path.then_some(path)
    }

    fn has_cue(&self, text: &str, span: Range<usize>) -> bool {
        let (before, after) = sentence_around(text, span.clone());
        // "Create these files:" speaks of each item under it.
        let lead_in = lead_in(text, span.start);
        [before, after, lead_in].iter().any(|words| {
            let words = without_code(words).to_lowercase();
            let opens_a_word = |at: usize| !words[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '-');
            self.cues.iter().any(|cue| words.match_indices(cue).any(|(at, _)| !cue.is_ascii() || opens_a_word(at)))
        })
    }
}

/// Where `written` would be, if it is nowhere and its folder is ours.
fn missing(written: &str, citer: &str, tree: &Tree) -> Option<String> {
    let mut readings: Vec<_> = paths::folders_above(citer).filter_map(|folder| paths::join(folder, written)).collect();
    if readings.iter().rev().any(|path| tree.kind(path).is_some()) {
        return None;
    }
    let is_folder = |folder: &str| !folder.is_empty() && tree.kind(folder) == Some(EntryKind::Folder);
    // A tool keeps optional settings and folders of its own in `.claude` and the like.
    let is_a_tools = |folder: &str| folder.starts_with('.') && !folder.contains('/');
    let is_ours = |path: &String| {
        let (folder, above) = (paths::parent(path), paths::parent(paths::parent(path)));
        let went_with_its_folder = || !is_a_tools(above) && written.matches('/').count() > 1 && is_folder(above);
        !(is_a_tools(folder) && path.ends_with(".json")) && (is_folder(folder) || went_with_its_folder())
    };
    readings.retain(is_ours);
    readings.pop().filter(|path| !lookup::exists(tree, path))
}

/// The words of the sentence before and after `span`, within reach.
fn sentence_around(text: &str, span: Range<usize>) -> (&str, &str) {
    const BREAKS: [&str; 8] = [". ", ".\n", "。", "\n\n", "\n- ", "\n* ", "\n|", "\n#"];
    let before = &text[text.ceil_char_boundary(span.start.saturating_sub(CUE_REACH))..span.start - 1];
    let after = &text[span.end + 1..text.floor_char_boundary(span.end + 1 + CUE_REACH)];
    let is_break = |&(at, _): &(usize, &str)| !before[..at].ends_with("e.g") && !before[..at].ends_with("i.e");
    let starts = BREAKS.iter().filter_map(|mark| before.rmatch_indices(mark).find(is_break).map(|(at, _)| at));
    let ends = BREAKS.iter().filter_map(|mark| after.find(mark));
    (&before[starts.max().unwrap_or(0)..], &after[..ends.min().unwrap_or(after.len())])
}

/// The line above the list that holds `at`, if it is a heading or ends in a colon.
fn lead_in(text: &str, at: usize) -> &str {
    let is_item = |line: &str| {
        let line = line.trim_start();
        let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
        line.starts_with(['-', '|']) || line.starts_with("* ") || after_number.starts_with(". ")
    };
    let mut lines = text[text.ceil_char_boundary(at.saturating_sub(LEAD_IN_REACH))..at].lines().rev();
    if !lines.next().is_some_and(is_item) {
        return "";
    }
    let lead = lines.find(|line| !line.is_empty() && !is_item(line));
    let lead = lead.filter(|line| line.starts_with('#') || line.trim_end_matches(['*', ' ']).ends_with([':', '：']));
    lead.map_or("", |line| &line[line.ceil_char_boundary(line.len().saturating_sub(CUE_REACH))..])
}

/// The words of `text` that are not paths or code, one space apart.
fn without_code(text: &str) -> String {
    let is_code = |word: &&str| word.is_ascii() && word.contains(['`', '_']);
    text.split_whitespace().filter(|word| !is_code(word)).flat_map(|word| [word, " "]).collect()
}
