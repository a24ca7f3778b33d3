//! The last check before a prompt is written. It reads the result, and trusts nothing about how it was planned.

use std::collections::HashMap;
use std::sync::Arc;

use crate::document::{Document, with_key};
use crate::file::File;
use crate::offsets::{self, Edit};
use crate::place::{Passage, Place};
use crate::wording::listed;
use crate::words::words_of;

/// All that a run would do to one file.
#[derive(Debug, Clone)]
pub(crate) struct PlannedFile {
    pub(crate) document: Arc<Document>,
    pub(crate) edits: Vec<Edit>,
    /// Keys, each with its new value.
    pub(crate) values: Vec<(String, String)>,
    /// The places in it of the pairs that write to it.
    pub(crate) places: Vec<Place>,
    /// What the sections that are rewritten have now, and their new texts lack.
    pub(crate) may_lose: Content,
    /// The primaries that it follows. While one of them is being written, it waits for the result.
    pub(crate) primaries: Vec<String>,
}

/// The words and headings of a text, each with how often it occurs.
#[derive(Debug, Clone, Default)]
pub(crate) struct Content(HashMap<Piece, usize>);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Piece {
    /// A heading that ends up in a fence or a comment keeps its words, but is lost all the same.
    Heading(String),
    Word(String),
}

impl PlannedFile {
    pub(crate) fn new(document: Arc<Document>) -> Self {
        Self {
            document,
            edits: Vec::new(),
            values: Vec::new(),
            places: Vec::new(),
            may_lose: Content::default(),
            primaries: Vec::new(),
        }
    }

    /// The whole file as it would be saved, or why it is left as it was.
    pub(crate) fn new_text(&self) -> Result<String, String> {
        if let Some(why) = self.document.why_read_only() {
            return Err(why.to_owned());
        }
        let mut saved = self.document.rewrite(self.edits.clone())?;
        for (name, text) in &self.values {
            if self.values.iter().any(|(other, other_text)| other == name && other_text != text) {
                return Err("two twins give one key different values".to_owned());
            }
            saved = with_key(&File::new(self.document.file().path(), saved), name, text)?;
        }
        let unreadable = |cause: String| format!("it could not be read afterwards: {cause}");
        let written = self.document.reread(saved.clone()).map_err(|error| unreadable(error.to_string()))?;
        let (before, after) = (Passage::whole(self.document.clone()), Passage::whole(Arc::new(written)));
        // A place may lead into a followed file, which this one does not show.
        for place in self.places.iter().filter(|place| before.follow(&place.steps).is_ok()) {
            after.follow(&place.steps).map_err(|finding| unreadable(finding.message))?;
        }
        let lost = Content::of(&before).without(&Content::of(&after)).without(&self.may_lose);
        if is_left_open(&after) && (!is_left_open(&before) || !lost.0.is_empty()) {
            let when = if is_left_open(&before) { "first" } else { "on the other side" };
            return Err(format!("a fence or comment would stay open; close it {when}"));
        }
        if !lost.0.is_empty() {
            let lost = lost.describe();
            return Err(format!(
                "it would lose text that nobody deleted on the other side: {lost}; make this change by hand"
            ));
        }
        Ok(saved)
    }
}

fn is_left_open(file: &Passage) -> bool {
    file.markdown.open_comment().is_some() || file.markdown.fences.iter().any(|fence| !fence.closed)
}

impl Content {
    pub(super) fn of(passage: &Passage) -> Self {
        let mut content = Self::of_words(&passage.own_source());
        for heading in passage.spans.iter().flat_map(|span| passage.markdown.headings_in(span)) {
            if offsets::covers(passage.document.followed(), heading.span.start) {
                continue;
            }
            *content.0.entry(Piece::Heading(passage.markdown.title(heading).to_owned())).or_default() += 1;
        }
        content
    }

    pub(super) fn of_words(text: &str) -> Self {
        let mut content = Self::default();
        for word in words_of(text) {
            *content.0.entry(Piece::Word(word)).or_default() += 1;
        }
        content
    }

    pub(super) fn without(mut self, other: &Self) -> Self {
        self.0.retain(|piece, count| {
            *count = count.saturating_sub(other.0.get(piece).copied().unwrap_or(0));
            *count > 0
        });
        self
    }

    pub(crate) fn add(&mut self, other: Self) {
        for (piece, count) in other.0 {
            *self.0.entry(piece).or_default() += count;
        }
    }

    fn describe(self) -> String {
        let mut pieces = Vec::from_iter(self.0.into_keys());
        pieces.sort();
        let quoted = pieces.into_iter().map(|piece| match piece {
            Piece::Heading(title) => format!("the heading \"{title}\""),
            Piece::Word(word) => format!("\"{word}\""),
        });
        listed(&quoted.collect::<Vec<_>>())
    }
}
