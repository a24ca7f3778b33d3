//! Splits one side of a pair into sections.

use std::collections::HashMap;

use super::composer::Quote;
use super::pattern::Pattern;
use crate::bar::{Bar, Reading, words_of};
use crate::document::Part;
use crate::offsets::Span;
use crate::place::{Passage, quote_step, without_number};
use crate::sides::Side;
use crate::wording::shell_word;

pub(crate) const TOP: &str = "(top)";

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
    /// Live spans that are no part of the bar.
    pub(super) aside: Vec<Span>,
}

impl Section {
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

    pub(super) fn accept_command(&self) -> String {
        format!("`rubric-sync accept {} --reason '...'`", shell_word(&self.address))
    }
}

impl Half {
    pub(super) fn new(title: &str, pattern: Option<&Pattern>, passage: Passage) -> Self {
        let opening = pattern.and_then(|pattern| pattern.opening(title));
        let id = opening.as_ref().and_then(|opening| opening.id).map(str::to_owned);
        let name = name_of(opening.map_or(title, |opening| opening.name));
        Self { title: title.to_owned(), id, name, passage, quotes: Vec::new(), is_shared: false, aside: Vec::new() }
    }

    pub(crate) fn reading(&self, own_severities: &[String]) -> Reading {
        let quoted = self.quotes.first().map(|quote| &self.passage.live().text[quote.span.clone()]);
        Reading::of(&self.passage, quoted.or(self.passage.title()).unwrap_or_default(), &self.aside, own_severities)
    }

    pub(super) fn heading(&self) -> Option<&Part> {
        self.passage.part.as_ref()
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
/// Without, the text before the first heading, then each heading's own text.
pub(super) fn split(place: &Passage, pattern: Option<&Pattern>) -> Vec<Half> {
    let passages = match pattern {
        None => place.outline(),
        Some(pattern) => place.split_at_headings(|title| Some(up_to_id(title, pattern.opening(title)?.id))),
    };
    passages.iter().map(|passage| Half::new(passage.title().unwrap_or(TOP), pattern, passage.clone())).collect()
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
    let mut halves = Vec::new();
    for (half, partner) in primary.into_iter().zip(partners) {
        let step = (spell(&half.title), half.short_title().to_owned());
        halves.push((step, Some(half), partner.and_then(|index| twin[index].take())));
    }
    halves.extend(
        twin.into_iter().flatten().map(|half| ((half.title.clone(), half.short_title().to_owned()), None, Some(half))),
    );
    let mut seen: HashMap<String, usize> = HashMap::new();
    let section = |((title, step), primary, twin): ((String, String), _, _)| {
        let repeat = *seen.entry(title.clone()).and_modify(|count| *count += 1).or_insert(1);
        let numbered = |text: String| if repeat == 1 { text } else { format!("{text} [{repeat}]") };
        let address = format!("@{pair} > {}", quote_step(&numbered(step)));
        Section { key: numbered(title), address, primary, twin, state: State::default() }
    };
    halves.into_iter().map(section).collect()
}
