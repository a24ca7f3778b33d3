//! Splits one side of a pair into sections.

use std::collections::{HashMap, HashSet};

use super::composer::Quote;
use super::pattern::Pattern;
use crate::bar::{Bar, Reading, words_of};
use crate::document::{Part, PartKind};
use crate::lock::OwnRecord;
use crate::offsets::{self, Span};
use crate::place::{Passage, quote_step, without_number};
use crate::sides::Side;
use crate::wording::shell_word;
use crate::words::Sentences;

pub(crate) const TOP: &str = "(top)";
/// What a composer's twin says besides its items.
const TEMPLATE: &str = "(template)";

/// A section of the rubric, with its text on each side that has it.
#[derive(Debug, Clone)]
pub struct Section {
    /// Its title, made unique within the pair: what the lock calls it.
    pub(crate) key: String,
    pub(crate) address: String,
    pub(crate) primary: Option<Half>,
    pub(crate) twin: Option<Half>,
    pub(crate) state: State,
}

/// How a section stands.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// The sides agree, as recorded.
    #[default]
    InStep,
    /// The lock has no current record of it.
    Unrecorded,
    /// A difference was accepted, for this reason.
    Accepted(String),
    /// It is on one side only, for this reason.
    Excepted(String),
    /// It has a finding of this rule.
    Drifted(&'static str),
}

/// A section as one side has it.
#[derive(Debug, Clone)]
pub(crate) struct Half {
    pub(crate) title: String,
    pub(crate) id: Option<String>,
    /// The words of its title without id, number and trailing parenthesis.
    pub(crate) name: String,
    pub(crate) passage: Passage,
    /// In a composer's twin: where its items quote this section's heading.
    pub(super) quotes: Vec<Quote>,
    /// In a composer's twin: each of its items is another section's too.
    pub(super) is_shared: bool,
    /// In a composer's twin: it has no item, since `inlines` stands for the section.
    pub(super) is_inlined: bool,
    /// In a composer's primary: an item of the twin says to leave it out.
    pub(super) is_left_out: bool,
    /// For the text at the top of a place: the title of the place's own heading, in the body.
    pub(super) heading_above: Option<Span>,
    /// Live spans that are no part of the bar.
    pub(super) aside: Vec<Span>,
    /// Its record, if it was recorded as a section that only this side has.
    pub(super) own_record: Option<Box<OwnRecord>>,
}

impl Section {
    pub(super) fn new(key: String, primary: Option<Half>, twin: Option<Half>) -> Self {
        Self { key, address: String::new(), primary, twin, state: State::default() }
    }

    /// Its heading, or `(top)`.
    pub fn title(&self) -> &str {
        &self.any_half().title
    }

    /// Its address, such as `@code-review > Step 0.67`.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Its text on one side, if that side has it.
    pub fn passage(&self, side: Side) -> Option<&Passage> {
        self.half(side).map(|half| &half.passage)
    }

    /// Its bar on one side, if that side has it.
    pub fn bar(&self, side: Side) -> Option<Bar> {
        self.half(side).map(|half| half.reading(&[]).bar)
    }

    /// Its live text on one side as the lock would keep it, with one sentence on each line.
    pub fn sentences(&self, side: Side) -> Option<String> {
        self.half(side).map(|half| half.sentences(&[]).as_str().to_owned())
    }

    /// How it stands.
    pub fn state(&self) -> &State {
        &self.state
    }

    pub(crate) fn half(&self, side: Side) -> Option<&Half> {
        if side == Side::Primary { self.primary.as_ref() } else { self.twin.as_ref() }
    }

    pub(crate) fn halves(&self) -> Option<[&Half; 2]> {
        Some([self.primary.as_ref()?, self.twin.as_ref()?])
    }

    pub(crate) fn any_half(&self) -> &Half {
        match (&self.primary, &self.twin) {
            (Some(half), _) | (_, Some(half)) => half,
            (None, None) => unreachable!("`assemble` makes a section only from a half"),
        }
    }

    /// Whether the twin has no text of its own for it, and reads the primary's through `inlines`.
    pub fn is_inlined(&self) -> bool {
        self.twin.as_ref().is_some_and(|half| half.is_inlined)
    }

    pub(crate) fn is_template(&self) -> bool {
        self.primary.is_none() && self.title() == TEMPLATE
    }

    /// The side that has it, for a section that only one side has.
    pub(super) fn holder(&self) -> Side {
        if self.primary.is_some() { Side::Primary } else { Side::Twin }
    }

    pub(super) fn accept_command(&self) -> String {
        format!("`rubric-sync accept {} --reason '...'`", shell_word(&self.address))
    }
}

impl Half {
    pub(super) fn new(title: &str, pattern: Option<&Pattern>, passage: Passage) -> Self {
        let opening = pattern.and_then(|pattern| pattern.opening(title));
        let id = opening.as_ref().and_then(|opening| opening.id).map(str::to_owned);
        let name = name_of(opening.map_or(title, |opening| opening.name));
        Self {
            title: title.to_owned(),
            id,
            name,
            passage,
            quotes: Vec::new(),
            is_shared: false,
            is_inlined: false,
            is_left_out: false,
            heading_above: None,
            aside: Vec::new(),
            own_record: None,
        }
    }

    pub(crate) fn reading(&self, own_severities: &[String]) -> Reading {
        let quoted = self.quotes.first().map(|quote| &self.passage.live().text[quote.span.clone()]);
        let title = quoted.or(self.passage.title()).unwrap_or_default();
        Reading::below(self.heading_above.as_ref(), &self.passage, title, &self.aside, own_severities)
    }

    pub(super) fn heading(&self) -> Option<&Part> {
        self.passage.part.as_ref()
    }

    /// Its sentences, as the lock keeps them.
    pub(super) fn sentences(&self, own_severities: &[String]) -> Sentences {
        self.reading(own_severities).excerpt.sentences
    }

    /// Its live text below the heading.
    pub(super) fn body(&self) -> &str {
        self.passage.live().text_of(&self.passage.below_heading())
    }

    /// The name of the key whose value it is.
    pub(super) fn key_name(&self) -> Option<&str> {
        self.title.strip_prefix("key:").filter(|_| self.passage.document.key().is_some())
    }

    /// Whether it is a heading of the first level, as a file's own title is.
    pub(super) fn is_title(&self) -> bool {
        self.heading().is_some_and(|heading| heading.kind == PartKind::Heading && heading.depth == 1)
    }

    /// Whether another half stands under this one's heading.
    pub(super) fn holds(&self, other: &Self) -> bool {
        self.heading().is_some_and(|heading| heading.span.start < other.start() && other.start() < heading.span.end)
    }

    pub(super) fn start(&self) -> usize {
        self.passage.hull().start
    }

    /// The shortest step that names it: `Step 0.6` for `Step 0.6: Smoke run`.
    pub(super) fn short_title(&self) -> &str {
        up_to_id(&self.title, self.id.as_deref())
    }
}

/// A title as twins are paired by it.
pub(super) fn name_of(title: &str) -> String {
    let title = without_number(title);
    let words = words_of(without_parenthesis(title)).join(" ");
    if words.is_empty() { title.to_owned() } else { words }
}

pub(super) fn without_parenthesis(title: &str) -> &str {
    let opening = title.rfind('(').filter(|&opening| opening > 0 && title.ends_with(')'));
    opening.map_or(title, |opening| title[..opening].trim_end())
}

/// With a pattern, each matching heading with what is under it, up to the next that matches.
/// `item {id}` takes the numbered items where no heading fits it.
/// Without, the text before the first heading, then each heading's own text.
pub(super) fn split(place: &Passage, pattern: Option<&Pattern>) -> Vec<Half> {
    let passages = match pattern {
        None => place.outline(),
        Some(pattern) => place.split_at_headings(|title| Some(up_to_id(title, pattern.opening(title)?.id))),
    };
    if passages.is_empty() && pattern.is_some_and(Pattern::takes_items) {
        return place.numbered_items().into_iter().map(|(title, item)| Half::new(&title, pattern, item)).collect();
    }
    let mut halves: Vec<_> =
        passages.iter().map(|passage| Half::new(passage.title().unwrap_or(TOP), pattern, passage.clone())).collect();
    if let Some(top) = halves.first_mut().filter(|_| pattern.is_none()) {
        let heading = place.part.as_ref().filter(|part| part.kind == PartKind::Heading);
        top.heading_above = heading.map(|heading| heading.title.clone());
    }
    halves
}

/// The text of a composer's twin that is in none of its items.
pub(super) fn template(twin: &Passage, items: &[Half]) -> Option<Half> {
    let holes = items.iter().flat_map(|item| item.passage.spans.iter().cloned()).collect();
    let mut spans = offsets::without(twin.spans.iter().cloned(), holes);
    spans.retain(|span| !twin.live().text_of(span).is_empty());
    if spans.is_empty() {
        return None;
    }
    Some(Half::new(TEMPLATE, None, Passage { spans, part: None, ..twin.clone() }))
}

fn up_to_id<'a>(title: &'a str, id: Option<&str>) -> &'a str {
    match id.and_then(|id| Some(title.find(id)? + id.len())) {
        Some(end) => &title[..end],
        None => title,
    }
}

/// Joins the halves into sections: the primary's in order, then those that only the twin has.
/// `partners` gives the twin's index for each of the primary's, and `spell` the twin's spelling of a title.
pub(super) fn assemble(
    pair: &str,
    primary: Vec<Half>,
    twin: Vec<Half>,
    partners: &[Option<usize>],
    spell: impl Fn(&str) -> String,
) -> Vec<Section> {
    let mut twin: Vec<_> = twin.into_iter().map(Some).collect();
    let mut sections = Vec::new();
    for (half, partner) in primary.into_iter().zip(partners) {
        sections.push(Section::new(spell(&half.title), Some(half), partner.and_then(|index| twin[index].take())));
    }
    for half in twin.into_iter().flatten() {
        sections.push(Section::new(half.title.clone(), None, Some(half)));
    }
    // A real title such as "Notes [2]" keeps that name, and the second "Notes" takes the next number.
    let titles: HashSet<String> = sections.iter().map(|section| section.key.clone()).collect();
    let mut repeats: HashMap<String, usize> = HashMap::new();
    let mut steps = HashSet::new();
    for section in &mut sections {
        let repeat = repeats.entry(section.key.clone()).or_default();
        *repeat += 1;
        while *repeat > 1 && titles.contains(&format!("{} [{repeat}]", section.key)) {
            *repeat += 1;
        }
        let suffix = if *repeat == 1 { String::new() } else { format!(" [{repeat}]") };
        section.key.push_str(&suffix);
        // Where two lists both have an item 1, the number alone names only the first.
        let half = section.any_half();
        let short = format!("{}{suffix}", half.short_title());
        let step = if steps.insert(short.clone()) { short } else { format!("{}{suffix}", half.title) };
        section.address = format!("@{pair} > {}", quote_step(&step));
    }
    sections
}

/// A section's key without the number that tells repeated titles apart.
pub(super) fn without_repeat(key: &str) -> &str {
    let Some((title, number)) = key.strip_suffix(']').and_then(|rest| rest.rsplit_once(" [")) else { return key };
    if number.parse::<usize>().is_ok() { title } else { key }
}
