//! Which list items of the twin belong to which section.

use std::collections::{HashMap, HashSet};

use super::exclusion::{Mentions, sort_mentions};
use super::half::Half;
use super::pattern::{Pattern, looks_like_id};
use crate::document::{Part, PartKind, fence_lines};
use crate::offsets::{self, Span};
use crate::place::{IdContext, Passage, leading_id, quote_step};
use crate::words::title::{Title, openings};
use crate::words::words_of;

/// How many lines a list may be wrapped over.
const MAX_WRAPPED_LINES: usize = 20;
const MAX_TITLE_WORDS: usize = 12;
/// An id that no section has counts as named only this near the start of an item, as in "The Step 9 rule".
const OPENING_BYTES: usize = 4;

/// What an item names.
#[derive(PartialEq, Eq, Hash, Clone)]
enum Named {
    Section(usize),
    /// An id, or else a title, that the primary lacks.
    Unknown(String),
}

/// The twin's halves, and the index of each primary half's partner among them. It marks the halves that are left out.
pub(super) fn counterparts(
    primary: &mut [Half],
    twin: &Passage,
    pattern: Option<&Pattern>,
) -> (Vec<Half>, Vec<Option<usize>>) {
    let names: Vec<_> = primary.iter().map(Half::name).collect();
    let index = Index::new(primary, &names, twin, pattern);
    let items: Vec<_> = twin.parts().filter(|part| part.kind == PartKind::Item).collect();
    let top = items.iter().map(|item| item.depth).min();
    let mut halves: Vec<Half> = Vec::new();
    let mut positions: HashMap<Named, usize> = HashMap::new();
    let mut all_left_out = HashSet::new();
    for item in items.into_iter().filter(|item| Some(item.depth) == top) {
        let span = item.span.start..item.span.end.min(twin.hull().end);
        let quotes = index.quotes_in(&twin.live().span_of(&span));
        let aside: Vec<_> = quotes.iter().map(|(_, quote)| quote.clone()).collect();
        let is_quoted = !quotes.is_empty();
        let mentions = if is_quoted { quotes } else { index.first_named(item).into_iter().collect() };
        let Mentions { covered, left_out } = sort_mentions(mentions, twin.live(), &twin.live().span_of(&item.label));
        all_left_out.extend(left_out);
        let is_shared = covered.iter().any(|(named, _)| *named != covered[0].0);
        for (named, at) in covered {
            let position = *positions.entry(named.clone()).or_insert_with(|| {
                let title = match &named {
                    Named::Section(section) => &primary[*section].title,
                    Named::Unknown(_) => &twin.live().text[at.clone()],
                };
                halves.push(Half::new(title, pattern, Passage { spans: Vec::new(), part: None, ..twin.clone() }));
                halves.len() - 1
            });
            let half = &mut halves[position];
            if half.passage.address == twin.address() && !is_shared {
                half.passage.address = item_address(twin, item);
            }
            if half.passage.spans.last() != Some(&span) {
                half.passage.spans.push(span.clone());
                half.aside.extend(aside.iter().cloned());
            }
            if is_quoted {
                half.quotes.push(at);
            }
        }
    }
    for (section, half) in primary.iter_mut().enumerate() {
        half.is_left_out = all_left_out.contains(&Named::Section(section));
    }
    let partners = (0..primary.len()).map(|section| positions.get(&Named::Section(section)).copied()).collect();
    (halves, partners)
}

/// The item by its first words, which is how a step finds it.
fn item_address(twin: &Passage, item: &Part) -> String {
    let label = twin.live().text_of(&item.label);
    let label = label.strip_prefix('"').and_then(|quoted| quoted.split('"').next()).unwrap_or(label);
    let end = label.find(':').filter(|&end| end < 40).or_else(|| label.match_indices(' ').nth(3).map(|(end, _)| end));
    format!("{} > {}", twin.address(), quote_step(&label[..end.unwrap_or(label.len())]))
}

/// The primary's sections by id and by title.
struct Index<'a> {
    primary: &'a [Half],
    names: &'a [String],
    twin: &'a Passage,
    pattern: Option<&'a Pattern>,
    by_id: HashMap<&'a str, usize>,
    by_name: HashMap<&'a str, Vec<usize>>,
    by_opening: HashMap<&'a str, usize>,
}

impl<'a> Index<'a> {
    fn new(primary: &'a [Half], names: &'a [String], twin: &'a Passage, pattern: Option<&'a Pattern>) -> Self {
        let (mut by_id, mut by_opening) = (HashMap::new(), HashMap::new());
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for (section, half) in primary.iter().enumerate() {
            if let Some(id) = &half.id {
                by_id.entry(id.as_str()).or_insert(section);
            }
            if !names[section].is_empty() {
                by_name.entry(&names[section]).or_default().push(section);
            }
            for opening in openings(&names[section]) {
                by_opening.entry(opening).or_insert(section);
            }
        }
        Self { primary, names, twin, pattern, by_id, by_name, by_opening }
    }

    fn quotes_in(&self, item: &Span) -> Vec<(Named, Span)> {
        let text = &self.twin.live().text[..item.end];
        let mut quotes = Vec::new();
        let mut at = item.start;
        while let Some((offset, mark)) = text[at..].match_indices(['"', '「']).next() {
            let (opening, start) = (at + offset, at + offset + mark.len());
            at = start;
            let closer = if mark == "\"" { '"' } else { '」' };
            let is_opening =
                !text[..opening].ends_with(|c: char| c.is_ascii_alphanumeric()) && !text[start..].starts_with(' ');
            let Some(length) = text[start..].find(closer).filter(|_| is_opening) else { continue };
            let mut quote = start..start + length;
            if let Some(named) = self.quoted(&text[quote.clone()], opening == item.start) {
                // A heading may hold quote marks of its own.
                if let Named::Section(section) = named
                    && let Some(rest) =
                        text[start..].strip_prefix(&self.primary[section].title).filter(|rest| rest.starts_with(closer))
                {
                    quote.end = text.len() - rest.len();
                }
                quotes.push((named, quote.clone()));
            }
            at = quote.end + closer.len_utf8();
        }
        quotes
    }

    fn quoted(&self, quote: &str, opens_item: bool) -> Option<Named> {
        let opening = self.pattern.and_then(|pattern| pattern.opening(quote));
        let name = Title::read(opening.as_ref().map_or(quote, |opening| opening.name)).name();
        let titled = self.by_name.get(name.as_str()).map_or(&[][..], Vec::as_slice);
        let Some(id) = opening.and_then(|opening| opening.id) else {
            let has_ids = !self.by_id.is_empty();
            let by_opening =
                self.by_opening.get(name.as_str()).filter(|_| !has_ids && (opens_item || name.contains(' ')));
            let section = titled.first().or(by_opening).map(|&section| Named::Section(section));
            return section.or((opens_item && !has_ids).then_some(Named::Unknown(name)));
        };
        // The title outweighs the id, so an item stays with a section that was renumbered.
        let numbered =
            self.by_id.get(id).filter(|section| titled.len() != 1 || self.names[**section].starts_with(&name));
        let section = numbered.or(titled.first().filter(|_| titled.len() == 1));
        Some(section.map_or_else(|| Named::Unknown(id.to_owned()), |&section| Named::Section(section)))
    }

    /// The first section that the item's first sentence names.
    fn first_named(&self, item: &Part) -> Option<(Named, Span)> {
        let live = self.twin.live();
        let label = live.span_of(&item.label);
        let sentence = live.sentence_around(&(label.start..label.start));
        let sentence = label.start..sentence.end.clamp(label.start, label.end);
        let text = &live.text[sentence.clone()];
        let Some(pattern) = self.pattern.filter(|pattern| pattern.has_word_and_id()) else {
            let words = words_of(text);
            let phrases = (0..words.len()).flat_map(|start| {
                (start + 1..=words.len().min(start + MAX_TITLE_WORDS)).rev().map(move |end| start..end)
            });
            let section =
                phrases.into_iter().find_map(|phrase| self.by_name.get(words[phrase].join(" ").as_str())?.first())?;
            return Some((Named::Section(*section), sentence));
        };
        let is_own_heading = |id: &str| {
            let markdown = self.twin.document.markdown();
            let mut titles = markdown.headings_in(&markdown.span).map(|part| markdown.title(part));
            titles.any(|title| pattern.opening(title).is_some_and(|own| own.id == Some(id)))
        };
        pattern.mentions(text).find_map(|(start, id_start)| {
            let id = leading_id(&text[id_start..], IdContext::Title);
            let named = match self.by_id.get(id) {
                Some(&section) => Named::Section(section),
                None if start <= OPENING_BYTES && looks_like_id(id, false) && !is_own_heading(id) => {
                    Named::Unknown(id.to_owned())
                }
                None => return None,
            };
            Some((named, sentence.start + start..sentence.start + id_start + id.len()))
        })
    }
}

/// A line goes on while it leaves a bracket open or ends in a separator, so that wrapping it is harmless.
pub(crate) fn with_wrapped_lines(mut place: Passage) -> Passage {
    let (body, end) = (place.markdown.body.clone(), place.markdown.span.end);
    let is_unfinished = |text: &str| {
        text.matches(['{', '[', '(']).count() > text.matches(['}', ']', ')']).count()
            || text.trim_end().ends_with([',', ':']) && !text.ends_with('\n')
            || text.trim_end().ends_with('|') && !text.trim_start().starts_with('|')
    };
    for span in place.spans.iter_mut().filter(|span| !body[(*span).clone()].contains('\n')) {
        for line in offsets::lines(&body, span.end..end).skip(1).take(MAX_WRAPPED_LINES) {
            let next = body[line.clone()].trim();
            let continues = next.starts_with(['`', '|', ',']);
            if next.is_empty()
                || fence_lines(next).next().is_some()
                || !continues && !is_unfinished(&body[span.clone()])
            {
                break;
            }
            span.end = line.end;
        }
    }
    place.spans.dedup_by(|next, kept| next.start < kept.end);
    place
}
