//! Lists in the twin that must name every section, such as `Steps 0, 0.5, 1`.

use std::collections::{HashMap, HashSet};

use super::{Exceptions, Fault};
use crate::config::Mode;
use crate::finding::Finding;
use crate::offsets::{Edit, Span};
use crate::pair::pattern::{end_of_remarks, run_of_ids};
use crate::pair::{Half, Pair, with_wrapped_lines};
use crate::place::{IdContext, Passage, leading_id};
use crate::rules;
use crate::sides::Side;
use crate::wording::listed;
use crate::words::words_of;

/// One list, against the primary's sections.
pub(crate) struct List<'a> {
    pub(crate) passage: Passage,
    /// The primary's halves that it names, in its own order, each with the live span that names it.
    pub(crate) named: Vec<(&'a Half, Span)>,
    /// Ids of no section, each with its live span.
    pub(crate) unknown: Vec<(String, Span)>,
}

pub(super) fn check(pair: &Pair, is_excused: &[bool], exceptions: &mut Exceptions<'_>) -> Vec<Fault> {
    let check = |list: Result<List<'_>, Finding>| match list {
        Ok(list) => check_one(pair, &list, is_excused, exceptions),
        Err(finding) => {
            exceptions.give_benefit_of_doubt(&pair.files);
            Some(finding.into())
        }
    };
    lists_of(pair).into_iter().filter_map(check).collect()
}

/// The headings of the primary that a list can name, each with the index of its section.
pub(crate) fn listable(pair: &Pair) -> impl Iterator<Item = (usize, &Half)> {
    let halves = pair.rubric().filter_map(|(index, section)| Some((index, section.half(Side::Primary)?)));
    let fits = |half: &Half| pair.pattern.as_ref().is_none_or(|pattern| pattern.opening(&half.title).is_some());
    let is_place =
        |half: &Half| pair.places.primary.title().is_some() && half.start() == pair.places.primary.hull().start;
    halves.filter(move |(_, half)| half.heading().is_some() && fits(half) && !is_place(half))
}

/// Each list of a pair. Every line of a `line:` place is one.
pub(crate) fn lists_of(pair: &Pair) -> Vec<Result<List<'_>, Finding>> {
    let mut lists = Vec::new();
    for steps in &pair.entry.lists {
        match pair.places.twin.whole_file().follow(steps).map(with_wrapped_lines) {
            Ok(place) => {
                let alone = |span: &Span| Ok(List::read(pair, Passage { spans: vec![span.clone()], ..place.clone() }));
                lists.extend(place.spans.iter().map(alone));
            }
            Err(finding) => lists.push(Err(finding)),
        }
    }
    lists
}

impl<'a> List<'a> {
    fn read(pair: &'a Pair, passage: Passage) -> Self {
        let halves: Vec<_> = listable(pair).map(|(_, half)| half).collect();
        let mut list = Self { named: Vec::new(), unknown: Vec::new(), passage };
        let span = list.passage.live().span_of(&list.passage.hull());
        let text = &list.passage.live().text[span.clone()];
        let Some(pattern) = pair.pattern.as_ref().filter(|pattern| pattern.has_word_and_id()) else {
            let words = format!(" {} ", words_of(text).join(" "));
            let is_named =
                |half: &&Half| half.id.iter().chain([&half.name()]).any(|name| words.contains(&format!(" {name} ")));
            list.named.extend(halves.into_iter().filter(is_named).map(|half| (half, span.start..span.start)));
            return list;
        };
        let positions: HashMap<_, _> =
            halves.iter().enumerate().rev().filter_map(|(index, half)| Some((half.id.as_deref()?, index))).collect();
        for id in run_of_ids(text, pattern, |id| positions.contains_key(id)) {
            let at = span.start + id.start..span.start + id.end;
            let id = &text[id];
            let range =
                id.split_once('-').and_then(|(first, last)| Some(*positions.get(first)?..=*positions.get(last)?));
            match positions.get(id).map(|&index| index..=index).or(range) {
                Some(range) => list.named.extend(range.map(|index| (halves[index], at.clone()))),
                None => list.unknown.push((id.to_owned(), at)),
            }
        }
        list
    }
}

fn check_one(pair: &Pair, list: &List<'_>, is_excused: &[bool], exceptions: &mut Exceptions<'_>) -> Option<Fault> {
    // Sections that share an id are all named by it.
    let identity = |half: &Half| half.id.clone().ok_or(half.start());
    let named: HashSet<_> = list.named.iter().map(|(half, _)| identity(half)).collect();
    let wanted = listable(pair).filter(|(index, _)| !is_excused[*index]).map(|(_, half)| half);
    let missing = wanted.filter(|half| !named.contains(&identity(half)));
    let missing = exceptions.unexcused(pair, missing.map(|half| (&half.title, half)).collect());
    let word = pair.pattern.as_ref().map_or("", |pattern| &pattern.word);
    let extra = exceptions.unexcused(pair, list.unknown.iter().map(|(id, at)| (format!("{word} {id}"), at)).collect());
    if missing.is_empty() && extra.is_empty() {
        return None;
    }
    let missing_titles: Vec<_> = missing.iter().map(|(_, half)| half.short_title()).collect();
    let extra_titles: Vec<_> = extra.iter().map(|(title, _)| title.as_str()).collect();
    let mut faults = Vec::new();
    if !missing.is_empty() {
        faults.push(format!("lacks {}", listed(&missing_titles)));
    }
    if !extra.is_empty() {
        faults.push(format!("names {}, which {} does not have", listed(&extra_titles), pair.places.primary.path()));
    }
    let missing: Vec<_> = missing.iter().map(|(_, half)| *half).collect();
    let mut edits = repairs(list, &missing, &extra.iter().map(|(_, at)| *at).collect::<Vec<_>>());
    edits.retain(|_| pair.mode() == Mode::Composer && pair.why_read_only(Side::Twin).is_none());
    let help = if edits.is_empty() {
        format!("correct `{}`", list.passage.address())
    } else {
        "run `rubric-sync` to rewrite it".to_owned()
    };
    let message = format!("the list {}", faults.join(", and "));
    let source = missing.first().map_or(&pair.places.primary, |half| &half.passage);
    let finding = Finding::new(rules::TWIN_LIST, list.passage.location(), message).with_place(list.passage.address());
    let finding = finding.with_related(source.location(), "the primary's section").with_help(help);
    Some(Fault { edits: edits.into_iter().map(|edit| (list.passage.clone(), edit)).collect(), ..finding.into() })
}

/// Adds the missing ids. Extra ids go once none is missing. A list that would lose a remark, or give it to another
/// section, gets no edits, and is left to a person.
fn repairs(list: &List<'_>, missing: &[&Half], extra: &[&Span]) -> Vec<Edit> {
    let ids = list.ids();
    let edits = if missing.is_empty() { list.removals(&ids, extra) } else { list.insertions(&ids, missing) };
    edits.unwrap_or_default()
}

impl List<'_> {
    /// The live span of each id, known or not, in order.
    pub(crate) fn ids(&self) -> Vec<&Span> {
        let all = self.named.iter().map(|(_, at)| at).chain(self.unknown.iter().map(|(_, at)| at));
        let mut ids: Vec<_> = all.filter(|at| !at.is_empty()).collect();
        ids.sort_by_key(|at| at.start);
        ids.dedup();
        ids
    }

    /// Each id goes after that of the section before it, and after the remark of that one.
    fn insertions(&self, ids: &[&Span], missing: &[&Half]) -> Option<Vec<Edit>> {
        let first = self.passage.source_of(ids.first()?).start;
        // In `1, 2 if there is SQL, 3` the 3 only seems to be missing.
        let unread = self.text()[end_of_remarks(self.text(), ids.last()?.end)..].split(['+', '}']).next()?;
        let unread: HashSet<_> = unread.split(' ').map(|word| leading_id(word, IdContext::Title)).collect();
        let mut named: Vec<_> = self.named.iter().map(|(half, at)| (half.start(), at)).collect();
        named.sort_by_key(|(start, _)| *start);
        let mut edits = Vec::new();
        for half in missing {
            let Some(id) = &half.id else { continue };
            if unread.contains(id.as_str()) {
                return None;
            }
            edits.push(match named[..named.partition_point(|(start, _)| *start < half.start())].last() {
                Some((_, before)) => {
                    let end = self.source_end(before);
                    Edit::new(end..end, format!(", {id}"))
                }
                None => Edit::new(first..first, format!("{id}, ")),
            });
        }
        Some(edits)
    }

    fn removals(&self, ids: &[&Span], extra: &[&Span]) -> Option<Vec<Edit>> {
        if extra.iter().any(|id| end_of_remarks(self.text(), id.end) > id.end) {
            return None;
        }
        let extra: HashSet<_> = extra.iter().map(|id| id.start).collect();
        let first_kept = ids.iter().position(|id| !extra.contains(&id.start))?;
        let mut edits = Vec::new();
        if first_kept > 0 {
            let start = self.passage.source_of(ids.first()?).start;
            edits.push(Edit::new(start..self.passage.source_of(ids[first_kept]).start, ""));
        }
        for (before, id) in ids[first_kept..].iter().zip(&ids[first_kept + 1..]) {
            if extra.contains(&id.start) {
                edits.push(Edit::new(self.source_end(before)..self.source_end(id), ""));
            }
        }
        Some(edits)
    }

    /// The live text up to the end of the list, so that live spans are spans of it.
    fn text(&self) -> &str {
        let live = self.passage.live();
        &live.text[..live.span_of(&self.passage.hull()).end]
    }

    /// Where an id with its remarks ends in the body.
    fn source_end(&self, id: &Span) -> usize {
        let live_end = end_of_remarks(self.text(), id.end);
        let end = self.passage.source_of(&(id.start..live_end)).end;
        if live_end == id.end {
            return end;
        }
        // A remark in italics ends after its closing mark.
        let (id_end, body) = (self.passage.source_of(id).end, self.passage.body());
        let before_remark = body[id_end..end].trim_start();
        let marks = &before_remark[..before_remark.len() - before_remark.trim_start_matches(['*', '_']).len()];
        if body[end..].starts_with(marks) { end + marks.len() } else { end }
    }
}
