//! Recognises a twin that inlines its primary: by list items that name the sections, or by one placeholder.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rubric_core::{Mode, Passage, Tree, words_of};

use super::engine::{Listed, listed, trial};
use super::entry::Entry;
use super::places::{narrowest, opening_words, resolve, with_subsections};

/// The pattern that makes numbered items the sections.
const ITEMS: &str = "item {id}";
const MIN_SECTIONS: usize = 2;
/// A shorter word of a placeholder, such as "the", names no heading.
const MIN_NAMING_LETTERS: usize = 4;

pub(super) fn recognise(primary: &Passage, twin: &Passage, tree: &Tree) -> Option<Entry> {
    let mut patterns = numberings(primary).into_iter().map(Some).chain([None, Some(ITEMS.to_owned())]);
    let by_items = patterns.find_map(|pattern| by_items(primary, twin, pattern.as_deref(), tree));
    let entry = by_items.or_else(|| by_placeholder(primary, twin, tree))?;
    let tagged = shared_tags_line(primary, twin).map(|line| entry.clone().with("tags", line));
    tagged.filter(|tagged| trial(tagged, tree).is_some()).or(Some(entry))
}

/// The patterns, such as `Step {id}`, that several headings fit, the most used first.
fn numberings(place: &Passage) -> Vec<String> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for title in place.outline().iter().filter_map(Passage::title) {
        let title = title.trim_start_matches(|c: char| !c.is_alphanumeric());
        let Some((word, _)) = title.split_once(|c: char| c.is_ascii_digit()) else { continue };
        if !word.is_empty() && word.trim_end().chars().all(char::is_alphabetic) {
            *counts.entry(format!("{word}{{id}}")).or_default() += 1;
        }
    }
    let mut patterns: Vec<_> = counts.into_iter().filter(|(_, count)| *count >= MIN_SECTIONS).collect();
    patterns.sort_by_key(|(_, count)| Reverse(*count));
    patterns.into_iter().map(|(pattern, _)| pattern).collect()
}

fn by_items(primary: &Passage, twin: &Passage, pattern: Option<&str>, tree: &Tree) -> Option<Entry> {
    let mut entry = Entry::new(Mode::Composer, primary.address(), twin.address());
    if let Some(pattern) = pattern {
        entry = entry.with("sections", pattern);
    }
    let sections = listed(&trial(&entry, tree)?);
    let list = pattern.and_then(|pattern| list_line(twin, pattern, &sections));

    // An item that only names a section is evidence only beside a list of all the sections.
    let mut named: Vec<_> = sections.iter().filter(|section| is_quoted(section)).collect();
    if named.len() < MIN_SECTIONS && list.is_some() {
        named = sections.iter().filter(|section| section.items.is_some()).collect();
    }
    if named.len() < MIN_SECTIONS {
        return None;
    }
    let items: Vec<_> = named.iter().filter_map(|section| section.items.as_ref()).collect();
    // Any list has an item 1, so only those that the twin names show which list is meant.
    let meant = if pattern.is_some_and(|pattern| pattern != ITEMS) { sections.iter().collect() } else { named };
    let rubric: Vec<_> = meant.iter().map(|section| &section.primary).collect();
    entry.primary = narrowest(primary, &rubric, tree).address().to_owned();
    entry.twin = place_of_items(twin, &items, tree).address().to_owned();

    let entry = entry.with_list("lists", list);
    let sections = listed(&trial(&entry, tree)?);
    let unnamed: Vec<_> = sections.iter().filter(|section| section.items.is_none()).collect();
    let text = twin.live_text();
    let is_skipped = |step: &&str| [':', '"'].iter().any(|end| text.contains(&format!("Skip \"{step}{end}")));
    let skipped = unnamed.iter().filter_map(|section| section.title.split(':').next()).filter(is_skipped);
    let entry = entry.with_table("except", skipped.map(|step| (step, "the twin says to leave it out")));
    (2 * unnamed.len() <= sections.len()).then_some(entry)
}

/// Whether the twin's items quote the opening of the section's heading, or repeat that of its numbered item.
fn is_quoted(section: &Listed) -> bool {
    let Some(items) = section.items.as_ref().map(Passage::live_text) else { return false };
    if section.primary.title().is_none() {
        let name = section.title.split_once(": ").map_or("", |(_, name)| name);
        return !name.is_empty() && items.to_lowercase().contains(&opening_words(name, 2).to_lowercase());
    }
    let opening: Vec<_> = words_of(&section.title).into_iter().take(2).collect();
    !opening.is_empty() && items.split(['"', '「']).skip(1).any(|quote| words_of(quote).starts_with(&opening))
}

/// Items elsewhere in the twin mention sections in passing, so its place is just what holds these.
fn place_of_items(twin: &Passage, items: &[&Passage], tree: &Tree) -> Passage {
    let outline = twin.outline();
    let holders: Vec<_> = outline.iter().filter(|part| items.iter().any(|item| part.overlaps(item))).collect();
    let home = holders.iter().rfind(|part| items.iter().all(|item| part.overlaps(item)));
    let heading = home.filter(|part| part.title().is_some()).and_then(|part| resolve(part.address(), tree));
    heading.unwrap_or_else(|| narrowest(twin, &holders, tree))
}

/// The step to the line of the twin that lists most of the sections by id, as in `Steps 1, 2 and 3`.
fn list_line(twin: &Passage, pattern: &str, sections: &[Listed]) -> Option<String> {
    let word = pattern.trim_end_matches("{id}").trim_end();
    let after_word = |text: &str| words_of(text.split_once(word).map_or("", |(_, rest)| rest.trim_start_matches('s')));
    let ids: Vec<_> = sections.iter().filter_map(|section| after_word(&section.title).into_iter().next()).collect();
    let count =
        |line: &str| after_word(line).iter().filter(|it| *it != "and").take_while(|id| ids.contains(id)).count();
    let source = twin.source();
    // Prose may name two sections in passing.
    let is_list = |line: &&str| 2 * count(line) >= ids.len() && count(line) + usize::from(is_slot(line)) > MIN_SECTIONS;
    let line = source.lines().filter(is_list).max_by_key(|line| (is_slot(line), count(line)))?.trim();
    line_step(&line[..line.find(word)? + word.len()], &source)
}

fn is_slot(line: &str) -> bool {
    line.contains("{{") || line.to_lowercase().contains("inline")
}

/// The entry for a twin with a placeholder for the primary's text, and not for the thing under review.
fn by_placeholder(primary: &Passage, twin: &Passage, tree: &Tree) -> Option<Entry> {
    let (source, file) = (twin.source(), primary.path().rsplit('/').next()?);
    let is_for_primary =
        |line: &str| line.contains(file) || !line.contains(".md") && line.to_lowercase().contains("inline");
    let slot = source.lines().map(str::trim).find(|line| line.starts_with("{{") && is_for_primary(line))?;
    let rubric = named_heading(&slot.replace(file, ""), primary, tree).unwrap_or_else(|| primary.clone());
    let entry = Entry::new(Mode::Composer, rubric.address(), twin.address()).with("inlines", line_step(slot, &source)?);
    trial(&entry, tree).map(|_| entry)
}

/// The heading that a word of the placeholder names, as `lens` does `Lenses`, with all that is under it.
fn named_heading(slot: &str, primary: &Passage, tree: &Tree) -> Option<Passage> {
    let mut wanted = words_of(slot);
    wanted.retain(|word| word.chars().count() >= MIN_NAMING_LETTERS);
    let is_wanted = |word: &String| wanted.iter().any(|opening| word.starts_with(opening));
    let outline = primary.outline();
    let headings = outline.iter().filter(|part| !part.source().starts_with("# "));
    let named = headings.filter(|part| words_of(part.title().unwrap_or_default()).iter().any(is_wanted));
    let found: Vec<_> = named.filter_map(|heading| with_subsections(primary, heading, tree)).collect();
    // A placeholder that names headings all over the primary stands for all of it.
    found.iter().find(|part| 2 * found.iter().filter(|other| part.contains(other)).count() > found.len()).cloned()
}

/// The shortest `line:` step, made of the first words of `lead`, that fits one line of a text.
fn line_step(lead: &str, text: &str) -> Option<String> {
    let fits_one = |opening: &String| text.lines().filter(|line| line.trim_start().starts_with(opening)).count() == 1;
    Some(format!("line:{}", (2..8).map(|count| opening_words(lead, count)).find(fits_one)?))
}

/// The step to the line with which both prompts declare tags in code spans, such as `**Blocker tags:**`.
fn shared_tags_line(primary: &Passage, twin: &Passage) -> Option<String> {
    let labels = |text: &Passage| text.source().lines().filter_map(tags_label).collect::<Vec<_>>();
    let theirs = labels(twin);
    Some(format!("line:{}", labels(primary).into_iter().find(|own| theirs.contains(own))?))
}

/// The opening of a line that declares tags, with its colon and the stars that close it.
fn tags_label(line: &str) -> Option<String> {
    let (label, rest) = line.split_once(':')?;
    let is_tags = matches!(&words_of(label)[..], [.., last] if last == "tags") && rest.contains('`');
    Some(line.strip_suffix(rest.trim_start_matches('*')).filter(|_| is_tags)?.trim_start().to_owned())
}
