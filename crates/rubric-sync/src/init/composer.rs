//! Recognises a twin whose list items name the sections to inline.

use std::collections::BTreeMap;

use rubric_core::{Mode, Pair, Passage, Side, Tree};

use super::entry::Entry;
use super::likeness::words;
use super::places::{Counterparts, counterparts, narrowest, opening_words, resolve};

/// The pattern that makes numbered items the sections.
const ITEMS: &str = "item {id}";
const MIN_SECTIONS: usize = 2;
/// How many ids a line must list to be a list of the sections: if it speaks of inlining, and if not.
const MIN_IDS_IN_SLOT: usize = 2;
const MIN_IDS_IN_PROSE: usize = 3;
const SKIPPING: [&str; 5] = ["skip ", "leave out ", "omit ", "exclude ", "do not copy "];
const MAX_LABEL_BYTES: usize = 30;

pub(super) fn recognise(primary: &Passage, twin: &Passage, tree: &Tree) -> Vec<Entry> {
    let mut patterns = numberings(primary).into_iter().map(Some).chain([None, Some(ITEMS.to_owned())]);
    patterns.find_map(|sections| with_sections(primary, twin, sections, tree)).into_iter().collect()
}

/// The patterns, such as `Step {id}`, that several headings fit, the most used first.
pub(super) fn numberings(place: &Passage) -> Vec<String> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for title in place.outline().iter().filter_map(Passage::title) {
        let title = title.trim_start_matches(|c: char| !c.is_alphanumeric());
        let Some((word, _)) = title.split_once(|c: char| c.is_ascii_digit()) else { continue };
        if !word.is_empty() && word.trim_end().chars().all(char::is_alphabetic) {
            *counts.entry(format!("{word}{{id}}")).or_default() += 1;
        }
    }
    let mut patterns: Vec<_> = counts.into_iter().filter(|(_, count)| *count >= MIN_SECTIONS).collect();
    patterns.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    patterns.into_iter().map(|(pattern, _)| pattern).collect()
}

fn with_sections(primary: &Passage, twin: &Passage, sections: Option<String>, tree: &Tree) -> Option<Entry> {
    let mut entry = Entry { sections, ..Entry::new(Mode::Composer, primary.address(), twin.address()) };
    let wide = entry.trial(tree)?;
    let all: Vec<_> = wide.sections().iter().filter_map(|section| section.passage(Side::Primary)).collect();
    entry.list = entry.sections.as_ref().and_then(|pattern| list_line(twin, pattern, &all));

    // An item that only names a section is evidence only beside a list of all the sections.
    let mut evidence = counterparts(&wide);
    if entry.list.is_none() || evidence.iter().filter(|both| is_quoted(both)).count() >= MIN_SECTIONS {
        evidence.retain(is_quoted);
    }
    if evidence.len() < MIN_SECTIONS {
        return None;
    }
    // Any list has an item 1, so only those that the twin names show which list is meant.
    let takes_all = entry.sections.as_ref().is_some_and(|pattern| pattern != ITEMS);
    let rubric = if takes_all { all } else { evidence.iter().map(|both| both.primary).collect() };
    entry.primary = narrowest(primary, &rubric, tree).address().to_owned();
    entry.twin = place_of_items(twin, &evidence, tree).address().to_owned();

    let pair = entry.trial(tree)?;
    let wanted = pair.sections().iter().filter(|section| section.passage(Side::Primary).is_some()).count();
    if 2 * counterparts(&pair).len() < wanted {
        return None;
    }
    Some(Entry { except: skipped(&pair), ..entry })
}

/// Items elsewhere in the twin mention sections in passing, so its place is just what holds these.
fn place_of_items(twin: &Passage, evidence: &[Counterparts<'_>], tree: &Tree) -> Passage {
    let outline = twin.outline();
    let holders: Vec<_> = outline.iter().filter(|part| evidence.iter().any(|both| part.overlaps(both.twin))).collect();
    let home = holders.iter().rfind(|part| evidence.iter().all(|both| part.overlaps(both.twin)));
    let heading = home.filter(|part| part.title().is_some()).and_then(|part| resolve(part.address(), tree));
    heading.unwrap_or_else(|| narrowest(twin, &holders, tree))
}

/// An exception for each section that the twin, in so many words, leaves out: `Skip "Step 4: Run the tests"`.
fn skipped(pair: &Pair) -> BTreeMap<String, String> {
    let text = pair.passage(Side::Twin).live_text().to_lowercase();
    let mut objects = Vec::new();
    for verb in SKIPPING {
        objects.extend(text.match_indices(verb).map(|(start, _)| text[start + verb.len()..].trim_start_matches('"')));
    }
    let mut except = BTreeMap::new();
    for section in pair.sections().iter().filter(|section| section.passage(Side::Twin).is_none()) {
        let Some((_, step)) = section.address().split_once(" > ") else { continue };
        let mut rests = objects.iter().filter_map(|object| object.strip_prefix(&step.to_lowercase()));
        if rests.any(|rest| rest.starts_with([':', '"', ',', ' ']) || rest.starts_with(". ") || rest == ".") {
            except.insert(step.to_owned(), "the twin says to leave it out".to_owned());
        }
    }
    except
}

/// Whether the twin's items quote the opening of the section's heading, or repeat that of its numbered item.
fn is_quoted(both: &Counterparts<'_>) -> bool {
    let (items, title) = (both.twin.live_text().to_lowercase(), both.title.to_lowercase());
    if both.primary.title().is_none() {
        let name = title.split_once(": ").map_or("", |(_, name)| name);
        return !name.is_empty() && items.contains(&opening_words(name, 2));
    }
    let opening: Vec<_> = words(&title).take(2).collect();
    let mut quotes = items.split(['"', '「']).skip(1);
    !opening.is_empty() && quotes.any(|quote| words(quote).take(opening.len()).eq(opening.iter().copied()))
}

/// The step to the line of the twin that lists most of the sections by id.
fn list_line(twin: &Passage, pattern: &str, sections: &[&Passage]) -> Option<String> {
    let word = pattern.trim_end_matches("{id}").trim_end();
    let ids: Vec<_> = sections.iter().filter_map(|section| id_in(section.title()?, word)).collect();
    let source = twin.source();
    let lists = source.lines().filter(|line| {
        let listed = count_listed(line, word, &ids);
        2 * listed >= ids.len() && listed >= if is_slot(line) { MIN_IDS_IN_SLOT } else { MIN_IDS_IN_PROSE }
    });
    let line = lists.max_by_key(|line| (is_slot(line), count_listed(line, word, &ids)))?.trim();
    line_step(&line[..line.find(word)? + word.len()], &source)
}

/// The shortest `line:` step, made of the first words of `lead`, that fits one line of a text.
pub(super) fn line_step(lead: &str, text: &str) -> Option<String> {
    let mut openings = (2..8).map(|count| opening_words(lead, count));
    let opening =
        openings.find(|opening| text.lines().filter(|line| line.trim_start().starts_with(opening)).count() == 1)?;
    Some(format!("line:{opening}"))
}

fn id_in<'a>(title: &'a str, word: &str) -> Option<&'a str> {
    let rest = title.split_once(word)?.1.trim_start();
    Some(rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').next()?.trim_end_matches('.'))
}

/// How many ids follow the word in a line, as in `Steps 1, 2 and 3`.
fn count_listed(line: &str, word: &str, ids: &[&str]) -> usize {
    let rest = line.split_once(word).map_or("", |(_, rest)| rest.trim_start_matches('s'));
    let pieces = rest.split([' ', ',', '/', '+', '、']).filter(|piece| !matches!(*piece, "" | "and"));
    pieces.take_while(|piece| ids.contains(&piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric()))).count()
}

fn is_slot(line: &str) -> bool {
    line.contains("{{") || line.to_lowercase().contains("inline")
}

/// Gives an entry the line of both prompts that declares tags in code spans, such as `**Blocker tags:**`.
pub(super) fn add_tags(entry: &mut Entry, primary: &Passage, twin: &Passage, tree: &Tree) {
    let (ours, theirs) = (primary.source(), twin.source());
    let their_labels: Vec<_> = theirs.lines().filter_map(tags_label).collect();
    let Some(label) = ours.lines().filter_map(tags_label).find(|own| their_labels.contains(own)) else { return };
    let tagged = Entry { tags: Some(format!("line:{label}")), ..entry.clone() };
    if tagged.trial(tree).is_some() {
        *entry = tagged;
    }
}

/// The opening of a line that declares tags, with its colon and the stars that close it.
fn tags_label(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let (label, rest) = line.split_once(':')?;
    let is_tags = words(label).last().is_some_and(|word| word.eq_ignore_ascii_case("tags"));
    if !is_tags || label.len() >= MAX_LABEL_BYTES || !rest.contains('`') {
        return None;
    }
    line.strip_suffix(rest.trim_start_matches('*'))
}
