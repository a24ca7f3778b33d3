//! A section as one side has it.

use std::sync::OnceLock;

use super::pattern::Pattern;
use crate::document::{Part, PartKind};
use crate::lock::Hash;
use crate::offsets::Span;
use crate::place::Passage;
use crate::words::Excerpt;
use crate::words::title::Title;

#[derive(Debug, Clone)]
pub(crate) struct Half {
    pub(crate) title: String,
    /// Its title as the twin spells it, which is what the lock calls it.
    pub(crate) label: String,
    /// The label of the heading above it.
    pub(crate) parent: Option<String>,
    /// The number that the entry's `sections` finds in its title.
    pub(crate) id: Option<String>,
    pub(crate) passage: Passage,
    /// Set for what must be an exact copy.
    pub(crate) hash: Option<Hash>,
    /// Stands for its text, where that is not written out in the file: a rule's scope.
    pub(super) value: Option<String>,
    /// In a composer's twin: the live spans in which its items quote this section's heading.
    pub(crate) quotes: Vec<Span>,
    /// Live spans that are no part of its text: each heading that its items quote.
    pub(super) aside: Vec<Span>,
    /// In a twin: it has no text, since that reviewer reads the primary's.
    pub(crate) is_inlined: bool,
    /// In a composer's primary: an item of the twin says to leave it out.
    pub(crate) is_left_out: bool,
    excerpt: OnceLock<Excerpt>,
}

impl Half {
    pub(super) fn new(title: &str, pattern: Option<&Pattern>, passage: Passage) -> Self {
        Self {
            title: title.to_owned(),
            label: title.to_owned(),
            parent: None,
            id: pattern.and_then(|pattern| pattern.opening(title)?.id).map(str::to_owned),
            passage,
            hash: None,
            value: None,
            quotes: Vec::new(),
            aside: Vec::new(),
            is_inlined: false,
            is_left_out: false,
            excerpt: OnceLock::new(),
        }
    }

    /// The counterpart of a section that the twin's reviewer gets through this line.
    pub(super) fn inlined(title: &str, pattern: Option<&Pattern>, line: &Passage) -> Self {
        let start = line.hull().start;
        let spot = Passage { spans: std::iter::once(start..start).collect(), part: None, ..line.clone() };
        Self { is_inlined: true, ..Self::new(title, pattern, spot) }
    }

    /// Its sentences, after the words of its title.
    pub(crate) fn excerpt(&self) -> &Excerpt {
        self.excerpt.get_or_init(|| {
            Excerpt::of(&self.passage, self.passage.title().map(|_| self.words_of_title()).as_deref(), &self.aside)
        })
    }

    pub(crate) fn sentences(&self) -> &str {
        self.value.as_ref().unwrap_or_else(|| &self.excerpt().text)
    }

    fn words_of_title(&self) -> String {
        match (Title::read(&self.title), &self.id) {
            (Title { number: None, .. }, Some(id)) if id.contains(|c: char| c.is_ascii_digit()) => {
                self.title.replacen(id, "", 1)
            }
            (title, _) => title.words(),
        }
    }

    /// What it is matched by: the words of its title after its id.
    pub(crate) fn name(&self) -> String {
        let rest = self.title[self.short_title().len()..].trim_start_matches([' ', ':', '.', '-', ')']);
        Title::read(if self.id.is_some() { rest } else { &self.title }).name()
    }

    /// The shortest step that names it: `Step 0.6` for `Step 0.6: Smoke run`.
    pub(crate) fn short_title(&self) -> &str {
        up_to_id(&self.title, self.id.as_deref())
    }

    pub(crate) fn heading(&self) -> Option<&Part> {
        self.passage.part.as_ref()
    }

    /// Its live text below the heading.
    pub(crate) fn body(&self) -> &str {
        self.passage.live().text_of(&self.passage.below_heading())
    }

    /// Whether it is a heading of the first level, as a file's own title is.
    pub(crate) fn is_title(&self) -> bool {
        self.heading().is_some_and(|heading| heading.kind == PartKind::Heading && heading.depth == 1)
    }

    /// Whether another half stands under this one's heading.
    pub(crate) fn holds(&self, other: &Self) -> bool {
        self.heading().is_some_and(|heading| heading.span.start < other.start() && other.start() < heading.span.end)
    }

    pub(crate) fn start(&self) -> usize {
        self.passage.hull().start
    }
}

pub(super) fn up_to_id<'a>(title: &'a str, id: Option<&str>) -> &'a str {
    id.and_then(|id| Some(&title[..title.find(id)? + id.len()])).unwrap_or(title)
}
