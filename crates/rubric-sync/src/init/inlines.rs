//! Recognises a composer that has one line for the whole rubric, which is filled in when it runs.

use rubric_core::{Mode, Passage, Tree};

use super::composer::line_step;
use super::entry::Entry;
use super::likeness::words;
use super::places::with_subsections;

/// A word's opening stands for all its forms, so that `lens` fits `Lenses`.
const STEM_LETTERS: usize = 4;
/// Words of a slot that say how to fill it, and not with what.
const FILLING_WORDS: [&str; 7] = ["inline", "inlined", "verbatim", "full", "from", "this", "current"];

pub(super) fn recognise(primary: &Passage, twin: &Passage, tree: &Tree) -> Option<Entry> {
    let source = twin.source();
    let file = primary.path().rsplit('/').next()?;
    let slot = source.lines().map(str::trim).find(|line| is_slot_for(line, file))?;
    let rubric = named_heading(&slot.replace(file, ""), primary, tree).unwrap_or_else(|| primary.clone());
    let entry = Entry::new(Mode::Composer, rubric.address(), twin.address());
    let entry = Entry { inlines: Some(line_step(slot, &source)?), ..entry };
    entry.trial(tree)?;
    Some(entry)
}

/// Whether a line is a placeholder for the primary's text, and not for the thing under review.
fn is_slot_for(line: &str, file: &str) -> bool {
    let names_other_file = line.contains(".md") && !line.contains(file);
    line.starts_with("{{") && !names_other_file && (line.contains(file) || line.to_lowercase().contains("inline"))
}

/// The first of the highest headings that have a word of the slot, with all that is under it.
fn named_heading(slot: &str, primary: &Passage, tree: &Tree) -> Option<Passage> {
    let wanted = stems(slot);
    let outline = primary.outline();
    let named = outline.iter().filter(|part| {
        !part.source().starts_with("# ") && stems(part.title().unwrap_or_default()).iter().any(|it| wanted.contains(it))
    });
    let mut found = named.filter_map(|heading| with_subsections(primary, heading, tree));
    let first = found.next()?;
    // A slot that names headings all over the primary stands for all of it.
    if found.all(|other| first.contains(&other)) { Some(first) } else { None }
}

fn stems(text: &str) -> Vec<String> {
    let lower = text.to_lowercase();
    let telling = words(&lower).filter(|word| word.chars().count() >= STEM_LETTERS && !FILLING_WORDS.contains(word));
    telling.map(|word| word.chars().take(STEM_LETTERS).collect()).collect()
}
