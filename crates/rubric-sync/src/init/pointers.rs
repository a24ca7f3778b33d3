//! Prompts that hold no rubric of their own.

use std::collections::HashSet;

use rubric_core::{PromptKind, TOOLS};

use super::names::Template;
use super::prompts::Prompt;

/// A prompt of fewer words holds no rubric.
const MIN_WORDS: usize = 20;
/// A prompt of fewer words may only send its reader to another.
const MAX_POINTER_WORDS: usize = 250;
/// A pointer that names no file is this many times shorter than what it points to.
const MIN_SHORTENING: usize = 4;

impl Prompt {
    pub(super) fn is_stub(&self) -> bool {
        self.word_count < MIN_WORDS
    }

    /// Whether it is empty, or one line that names a file. Two such lines are no twins, even if they are equal.
    pub(super) fn is_bare_reference(&self) -> bool {
        self.is_stub() && self.text.outline().len() <= 2 && (self.word_count == 0 || !self.named_files().is_empty())
    }

    /// Whether it is short, and names the other's file, or calls the other by name.
    pub(super) fn points_to(&self, other: &Self) -> bool {
        if self.word_count >= MAX_POINTER_WORDS {
            return false;
        }
        let text = self.text.live_text();
        let their_file = file_name(&other.path);
        if text.contains(&other.path) || their_file != file_name(&self.path) && self.named_files().contains(their_file)
        {
            return true;
        }
        let calls = ["skill", "agent", "command"].map(|kind| format!("{} {kind}", other.name));
        let unquoted = text.replace(['"', '\''], "");
        self.word_count * MIN_SHORTENING < other.word_count && calls.iter().any(|call| unquoted.contains(call))
    }

    /// Whether both are short and name files, but none in common: the words are alike, and the prompts are not.
    pub(super) fn points_away_from(&self, other: &Self) -> bool {
        if self.word_count.max(other.word_count) >= MAX_POINTER_WORDS {
            return false;
        }
        let (own, theirs) = (self.named_prompts(), other.named_prompts());
        !own.is_empty() && !theirs.is_empty() && own.is_disjoint(&theirs)
    }

    /// The names of the prompts that it names. Each tool's copy spells `CLAUDE.md` in its own way, so that is none.
    fn named_prompts(&self) -> HashSet<String> {
        let mut files = self.named_files();
        for home in TOOLS.iter().flat_map(|tool| tool.homes_of(PromptKind::Instructions)) {
            files.remove(home.file);
        }
        files.into_iter().map(|file| Template::of(&file).1.to_owned()).collect()
    }

    /// The names of the Markdown files in its text, without their folders.
    fn named_files(&self) -> HashSet<String> {
        let text = self.text.live_text();
        let pieces = text.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c));
        pieces
            .map(|piece| piece.trim_end_matches('.'))
            .filter(|piece| piece.ends_with(".md"))
            .map(str::to_owned)
            .collect()
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
