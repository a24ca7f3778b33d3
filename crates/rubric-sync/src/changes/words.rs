//! The words that differ between two revisions of one file. What they mean is left to a reader or a person.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use rubric_core::align::{Entry, align};
use rubric_core::{Diff, Hunk, Location, Moves, Side, severity_weight, words_of};

use super::change::{Change, Edit, Standing};
use super::revision::{Content, Guard, Part, Revision};
use super::titles::Titles;

/// A shorter sentence may be in another file by chance.
const MIN_MOVED_WORDS: usize = 4;

/// A file at one revision.
pub(super) struct File<'a> {
    pub(super) path: &'a str,
    pub(super) content: Content,
    pub(super) guard: &'a Guard<'a>,
}

/// A team's own severities, as the base's config has them.
pub(super) struct Severities {
    words: Vec<String>,
    /// Each list has the worst first.
    lists: Vec<Vec<String>>,
}

/// What the files of one range share.
pub(super) struct Context<'a> {
    pub(super) head: &'a Revision<'a>,
    pub(super) severities: Severities,
    pub(super) titles: Titles,
}

/// One change for each part whose words differ. Unless `is_whole`, only the sentences that a pin matches count.
pub(super) fn compare(old: &File<'_>, new: &File<'_>, is_whole: bool, context: &Context<'_>) -> Vec<Change> {
    let Context { head, severities, titles } = context;
    let (old_source, new_source) = (old.content.source(), new.content.source());
    if old_source == new_source {
        return Vec::new();
    }
    let [mut old_parts, mut new_parts] = [old, new].map(|file| file.content.parts(file.path, file.guard));
    if old_source.is_empty() || new_source.is_empty() {
        (old_parts, new_parts) = (vec![Part::whole(old.path, old_parts)], vec![Part::whole(new.path, new_parts)]);
    }
    let [old_headings, new_headings] = [&old_parts, &new_parts].map(|parts| headings(parts));
    let named_sentences = LazyCell::new(|| sentences_of_named_files(new, head));
    let mut changes = Vec::new();
    for (was, now) in aligned(&old_parts, &new_parts) {
        let Some(part) = now.or(was) else { continue };
        let [before, after] = texts_of(was, now, &old_headings, &new_headings);
        let diff = Diff::between(&before, &after, &severities.words);
        let mut hunks = diff.hunks.clone();
        hunks.retain(|hunk| {
            let (was, now) = diff.changed_sentences(std::slice::from_ref(hunk));
            let is_pinned = || was.lines().any(|it| old.guard.pins(it)) || now.lines().any(|it| new.guard.pins(it));
            (is_whole || is_pinned()) && !context.only_renumbers(&was, &now)
        });
        let sentences = diff.changed_sentences(&hunks);
        let moves = Moves::of(&sentences.0, &sentences.1, &severities.words);
        if hunks.is_empty() || moves.is_empty() && was.iter().chain(&now).all(|it| it.is_loose) {
            continue;
        }
        let standing = if severities.fell_in(&diff, &hunks) { Standing::Lowered } else { Standing::Changed };
        let location = now.map_or_else(|| Location::new(new.path, 1), |now| now.location.clone());
        let mut change = Change::new(standing, &part.address, location);
        match (was.is_none() || old_source.is_empty(), now.is_none() || new_source.is_empty()) {
            (true, _) => change.remark("added".to_owned()),
            (_, true) => change.remark("deleted".to_owned()),
            _ => change.remarks.extend(moves.describe().into_iter().chain(moves.duties.describe("\""))),
        }
        if sentences.0.split_whitespace().eq(sentences.1.split_whitespace()) {
            change.remark("it stands at another depth, or in another place".to_owned());
        }
        if new.content.is_data {
            change.needs_person = true;
            change.remarks = vec!["it is not UTF-8 text, so no reader can clear it".to_owned()];
        }
        let is_citation = was.zip(now).is_some_and(|(was, now)| was.title == now.title)
            && titles.only_citations_differ(&sentences.0, &sentences.1);
        change.advice = sentences.0.lines().find_map(|line| named_sentences.get(&words_of(line))).map(|path| {
            format!("the text is now in {path}: add {path:?} to `follow` at the top of the config, so that it counts")
        });
        let (quote, sections) = (diff.quote(&hunks), part.sections.clone());
        change.edits.push(Edit { path: new.path.to_owned(), sections, before, after, sentences, quote, is_citation });
        changes.push(change);
    }
    changes
}

/// The sentences of a part before and after. Those of one that went under another heading open with that heading.
fn texts_of(
    was: Option<&Part>,
    now: Option<&Part>,
    old_headings: &HashSet<&str>,
    new_headings: &HashSet<&str>,
) -> [String; 2] {
    let [from, to] = [was, now].map(|part| part?.parent.as_deref());
    // A parent that only has a new title is a change of its own.
    let has_moved = was.is_some()
        && now.is_some()
        && from != to
        && (from.is_some_and(|it| new_headings.contains(it)) || to.is_some_and(|it| old_headings.contains(it)));
    [was, now].map(|part| match part {
        Some(Part { parent: Some(title), sentences, .. }) if has_moved => {
            format!("Under the heading {title}:\n{sentences}")
        }
        Some(part) => part.sentences.clone(),
        None => String::new(),
    })
}

/// Each new part with the old one that it was, then the old parts that are gone.
fn aligned<'a>(old: &'a [Part], new: &'a [Part]) -> Vec<(Option<&'a Part>, Option<&'a Part>)> {
    let entries = |parts: &'a [Part]| {
        let entry =
            |part: &'a Part| Entry { parent: part.parent.as_deref(), ..Entry::new(&part.title, &part.sentences) };
        Vec::from_iter(parts.iter().map(entry))
    };
    let mut left: Vec<_> = old.iter().map(Some).collect();
    let partners = align(&entries(new), &entries(old)).into_iter();
    let mut pairs: Vec<_> = partners.zip(new).map(|(at, now)| (at.and_then(|at| left[at].take()), Some(now))).collect();
    pairs.extend(left.into_iter().flatten().map(|was| (Some(was), None)));
    pairs
}

/// The words of the titles in a file, as far as its parts show them.
fn headings(parts: &[Part]) -> HashSet<&str> {
    let own = parts.iter().filter_map(|part| part.sentences.lines().next()?.strip_prefix("# "));
    own.chain(parts.iter().filter_map(|part| part.parent.as_deref())).collect()
}

/// The words of each sentence of the pages that a file names and does not follow, with the page.
fn sentences_of_named_files(file: &File<'_>, head: &Revision<'_>) -> HashMap<Vec<String>, String> {
    let mut found = HashMap::new();
    for path in file.content.texts.prompts.iter().flat_map(|prompt| prompt.named_files(head.tree)) {
        if path.ends_with(".md") && !head.config.follows(&path) && !head.guards.get(&path).is_some_and(Guard::is_whole)
        {
            for prompt in head.content(&path).texts.prompts {
                found.extend(prompt.sentences().lines().map(|sentence| (words_of(sentence), path.clone())));
            }
        }
    }
    found.retain(|words, _| words.len() >= MIN_MOVED_WORDS);
    found
}

/// Joins the changes of one section's sides, and those with equal texts. A primary's change leads.
pub(super) fn merged(mut changes: Vec<Change>) -> Vec<Change> {
    let is_of_twin = |edit: &Edit| edit.sections.first().is_some_and(|(_, side)| *side == Side::Twin);
    changes.sort_by_key(|change| change.edits.iter().any(is_of_twin));
    let (mut merged, mut known) = (Vec::<Change>::new(), HashMap::new());
    for change in changes {
        let mut keys = Vec::new();
        for edit in &change.edits {
            keys.extend(edit.sections.iter().map(|(address, _)| (Some(address.clone()), Default::default())));
            keys.push((None, (edit.before.clone(), edit.after.clone())));
        }
        let index = keys.iter().find_map(|key| known.get(key)).copied().unwrap_or(merged.len());
        known.extend(keys.into_iter().map(|key| (key, index)));
        let Some(first) = merged.get_mut(index) else {
            merged.push(change);
            continue;
        };
        first.standing = first.standing.min(change.standing);
        first.needs_person |= change.needs_person;
        first.advice = first.advice.take().or(change.advice);
        first.edits.extend(change.edits);
        for remark in change.remarks {
            first.remark(remark);
        }
    }
    merged
}

impl Context<'_> {
    /// Whether a change only follows the new numbers of sections.
    fn only_renumbers(&self, old: &str, new: &str) -> bool {
        let Self { titles, severities, .. } = self;
        titles.only_numbers_differ(old, new)
            && Moves::of(&titles.without_numbers(old), &titles.without_numbers(new), &severities.words).is_empty()
    }
}

impl Severities {
    pub(super) fn new(lists: Vec<Vec<String>>) -> Self {
        let mut words = lists.concat();
        words.sort();
        words.dedup();
        Self { words, lists }
    }

    /// Whether a severity was replaced by a lower one, within the sentences of one hunk.
    fn fell_in(&self, diff: &Diff<'_>, hunks: &[Hunk]) -> bool {
        let mut sentences: Vec<_> = hunks.chunks(1).map(|hunk| diff.changed_sentences(hunk)).collect();
        sentences.dedup();
        sentences.iter().any(|(old, new)| {
            let moved = Moves::of(old, new, &self.words).severities;
            if moved.lost.len() == moved.gained.len() {
                return moved.lost.iter().zip(&moved.gained).any(|(old, new)| self.is_lower(new, old));
            }
            let fell = |old: &String| moved.gained.iter().all(|new| self.is_lower(new, old));
            !moved.gained.is_empty() && moved.lost.iter().any(fell)
        })
    }

    /// One ranking that says so is enough, so a list in a new order hides nothing.
    fn is_lower(&self, new: &str, old: &str) -> bool {
        let is_later = |list: &Vec<String>| {
            let [new, old] = [new, old].map(|word| list.iter().position(|listed| listed == word));
            old.is_some() && new > old
        };
        severity_weight(new).is_some_and(|new| Some(new) < severity_weight(old)) || self.lists.iter().any(is_later)
    }
}
