//! Recognises a twin whose list items name the sections to inline.

use std::collections::BTreeMap;

use rubric_core::{Mode, Pair, Passage, Section, Side, Tree};

use super::entry::{Entry, counterparts, narrowest, opening_words, resolve};
use super::likeness::words;

const MIN_SECTIONS: usize = 2;
const SKIPPING: [&str; 5] = ["skip ", "leave out ", "omit ", "exclude ", "do not copy "];

pub(super) fn recognise(primary: &Passage, twin: &Passage, tree: &Tree) -> Option<Entry> {
    let patterns = numberings(primary).into_iter().map(Some).chain([None]);
    patterns.into_iter().find_map(|sections| with_sections(primary, twin, sections, tree))
}

/// The patterns, such as `Step {id}`, that several headings fit, the most used first.
pub(super) fn numberings(place: &Passage) -> Vec<String> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for title in place.outline().iter().filter_map(Passage::title) {
        let title = title.trim_start_matches(|c: char| !c.is_alphanumeric());
        let word = title.find(|c: char| c.is_ascii_digit()).map(|digit| &title[..digit]);
        if let Some(word) = word.filter(|word| !word.is_empty() && word.trim_end().chars().all(char::is_alphabetic)) {
            *counts.entry(format!("{word}{{id}}")).or_default() += 1;
        }
    }
    let mut patterns: Vec<_> = counts.into_iter().filter(|(_, count)| *count >= MIN_SECTIONS).collect();
    patterns.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    patterns.into_iter().map(|(pattern, _)| pattern).collect()
}

fn with_sections(primary: &Passage, twin: &Passage, sections: Option<String>, tree: &Tree) -> Option<Entry> {
    let entry = |primary: &Passage, twin: &Passage| Entry {
        sections: sections.clone(),
        ..Entry::new(Mode::Composer, primary.address(), twin.address())
    };
    let wide = entry(primary, twin).only_pair(tree)?;
    let all: Vec<_> = wide.sections().iter().filter_map(|section| section.passage(Side::Primary)).collect();
    let named = counterparts(&wide);
    let quoted: Vec<_> = named.iter().copied().filter(|(section, items)| quotes(items, section)).collect();
    let list = sections.as_ref().and_then(|pattern| list_line(twin, pattern, &all));
    let evidence = if list.is_some() && quoted.len() < MIN_SECTIONS { &named } else { &quoted };
    if evidence.len() < MIN_SECTIONS {
        return None;
    }
    let rubric = if sections.is_some() { all } else { evidence.iter().map(|(section, _)| *section).collect() };
    // Items elsewhere in the twin mention sections in passing, so its place is where most are named.
    let outline = twin.outline();
    let home = outline.iter().max_by_key(|part| evidence.iter().filter(|(_, items)| part.overlaps(items)).count())?;
    let is_whole_home = evidence.iter().all(|(_, items)| home.overlaps(items));
    let holders: Vec<_> =
        outline.iter().filter(|part| evidence.iter().any(|(_, items)| part.overlaps(items))).collect();
    let own = resolve(home.address(), tree).filter(|_| is_whole_home && home.title().is_some());
    let twin_place = own.unwrap_or_else(|| narrowest(twin, &holders, tree));
    let entry = Entry { list, ..entry(&narrowest(primary, &rubric, tree), &twin_place) };
    let pair = entry.only_pair(tree)?;
    let wanted = pair.sections().iter().filter(|section| section.passage(Side::Primary).is_some()).count();
    (2 * counterparts(&pair).len() >= wanted).then(|| Entry { except: skipped(&pair), ..entry })
}

/// An exception for each section that the twin, in so many words, leaves out: `Skip "Step 4: Run the tests"`.
fn skipped(pair: &Pair) -> BTreeMap<String, String> {
    let text = pair.passage(Side::Twin).live_text().to_lowercase();
    let after = |verb| text.match_indices(verb).map(|(offset, verb): (usize, &str)| &text[offset + verb.len()..]);
    let objects: Vec<_> = SKIPPING.into_iter().flat_map(after).map(|rest| rest.trim_start_matches('"')).collect();
    let exception = |section: &Section| {
        let step = section.address().split_once(" > ")?.1;
        let rest = objects.iter().find_map(|object| object.strip_prefix(&step.to_lowercase()))?;
        let ends = rest.starts_with([':', '"', ',', ' ']) || rest.starts_with(". ") || rest == ".";
        ends.then(|| (step.to_owned(), "the twin says to leave it out".to_owned()))
    };
    pair.sections().iter().filter(|section| section.passage(Side::Twin).is_none()).filter_map(exception).collect()
}

/// Whether the items quote the opening of the section's heading.
fn quotes(items: &Passage, section: &Passage) -> bool {
    let (text, title) = (items.live_text(), words(section.title().unwrap_or_default()));
    let opening = &title[..title.len().min(2)];
    !opening.is_empty() && text.split(['"', '「']).skip(1).any(|quote| words(quote).starts_with(opening))
}

/// The step to the line of the twin that lists most of the sections by id.
fn list_line(twin: &Passage, pattern: &str, sections: &[&Passage]) -> Option<String> {
    let word = pattern.trim_end_matches("{id}").trim_end();
    let is_id = |c: char| c.is_ascii_alphanumeric() || c == '.';
    let id = |section: &&Passage| {
        let rest = section.title()?.split_once(word)?.1.trim_start();
        Some(rest.split(|c| !is_id(c)).next()?.trim_end_matches('.').to_owned())
    };
    let ids: Vec<_> = sections.iter().filter_map(id).collect();
    let named = |line: &str| {
        let rest = line.split_once(word).map_or("", |(_, rest)| rest.trim_start_matches('s'));
        let run = rest.split([' ', ',', '/', '+', '、']).filter(|piece| !matches!(*piece, "" | "and"));
        run.map(|piece| piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric()))
            .take_while(|piece| ids.iter().any(|id| id == piece))
            .count()
    };
    let source = twin.source();
    let is_slot = |line: &str| line.contains("{{") || line.to_lowercase().contains("inline");
    let lists = source.lines().filter(|line| 2 * named(line) >= ids.len().max(if is_slot(line) { 3 } else { 6 }));
    let line = lists.max_by_key(|line| (is_slot(line), named(line)))?.trim();
    let lead = &line[..line.find(word)? + word.len()];
    let is_unique =
        |opening: &String| source.lines().filter(|other| other.trim_start().starts_with(opening)).count() == 1;
    (2..8).map(|count| opening_words(lead, count)).find(is_unique).map(|opening| format!("line:{opening}"))
}

/// The step to a line of both prompts that declares tags in code spans, such as `**Blocker tags:**`.
pub(super) fn tags_line(primary: &Passage, twin: &Passage) -> Option<String> {
    fn label(line: &str) -> Option<&str> {
        let (label, rest) = line.trim_start().split_once(':')?;
        let is_tags = words(label).last().is_some_and(|word| word == "tags") && label.len() < 30 && rest.contains('`');
        is_tags.then(|| &line.trim_start()[..=label.len() + rest.len() - rest.trim_start_matches('*').len()])
    }
    let (ours, theirs) = (primary.source(), twin.source());
    let shared =
        ours.lines().filter_map(label).find(|own| theirs.lines().filter_map(label).any(|other| other == *own))?;
    Some(format!("line:{shared}"))
}
