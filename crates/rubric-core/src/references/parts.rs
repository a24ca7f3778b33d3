//! Which parts of a file a citation means.

use super::Citation;
use crate::document::{Document, Part, PartKind, fold_plainly, is_unspaced};
use crate::place::{anchor_of, without_emoji, without_number};

/// A sentence may go on with one of these right after a shortened title.
const JOINING_WORDS: [&str; 24] = [
    "after", "and", "are", "as", "at", "before", "below", "covers", "first", "for", "gives", "has", "holds", "if",
    "in", "is", "lists", "now", "of", "on", "or", "to", "when", "which",
];
/// An id further into a title than this, in words, is part of its name.
const MAX_ID_WORDS: usize = 3;

/// A word of a title or a citation, in lower case.
#[derive(Debug, Clone)]
pub(super) struct Word {
    pub(super) text: String,
    /// Whether a mark or the end of the text comes after it, and not a plain space.
    ends_phrase: bool,
}

/// How well a title fits a citation. The highest wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    shared_words: usize,
    is_whole_title: bool,
}

/// The titles of a document's parts.
pub(super) struct Titles<'a> {
    document: &'a Document,
}

impl<'a> Titles<'a> {
    pub(super) fn of(document: &'a Document) -> Self {
        Self { document }
    }

    /// The headings that fit best, or else the lead paragraphs, or else the items. `text` holds the citation.
    pub(super) fn cited(&self, citation: &Citation, text: &str) -> Vec<&'a Part> {
        let name = &text[citation.span()];
        if let Citation::Anchor(_) = citation {
            return Vec::from_iter(self.anchored(&name.to_lowercase()));
        }
        let cited = words_in(&fold_plainly(&name.replace("\n>", "\n").replace('*', "")));
        // "Section 4" says no more than "§ 4".
        let unsigned = &cited[usize::from(cited.first().is_some_and(|word| word.text == "section"))..];
        for kind in [PartKind::Heading, PartKind::Lead, PartKind::Item] {
            let fits: Vec<_> =
                self.of_kind(kind).map(|part| (self.fit(part, &cited).max(self.fit(part, unsigned)), part)).collect();
            let Some(best) = fits.iter().filter_map(|(fit, _)| *fit).max() else { continue };
            return fits.into_iter().filter(|(fit, _)| *fit == Some(best)).map(|(_, part)| part).collect();
        }
        Vec::new()
    }

    /// `notes-1` is the second heading "Notes", unless it is the anchor of a title itself.
    fn anchored(&self, anchor: &str) -> Option<&'a Part> {
        let headings: Vec<_> =
            self.of_kind(PartKind::Heading).map(|part| (anchor_of(self.title(part)), part)).collect();
        if let Some((_, part)) = headings.iter().find(|(own, _)| own == anchor) {
            return Some(part);
        }
        let (first, repeat) = anchor.rsplit_once('-')?;
        headings.iter().filter(|(own, _)| own == first).nth(repeat.parse().ok()?).map(|(_, part)| *part)
    }

    /// The headings that begin with an id such as `step 5`.
    pub(super) fn with_id(&self, id: &[Word]) -> Vec<&'a Part> {
        let begins_with_id = |part: &&Part| shared_words(&words_in(self.title(part)), id) == id.len();
        self.of_kind(PartKind::Heading).filter(begins_with_id).collect()
    }

    pub(super) fn headings(&self) -> impl Iterator<Item = &'a str> {
        self.of_kind(PartKind::Heading).map(|part| self.title(part))
    }

    fn of_kind(&self, kind: PartKind) -> impl Iterator<Item = &'a Part> {
        self.document.markdown().parts.iter().filter(move |part| part.kind == kind)
    }

    fn title(&self, part: &Part) -> &'a str {
        self.document.markdown().title(part)
    }

    fn fit(&self, part: &Part, cited: &[Word]) -> Option<Fit> {
        let title = self.title(part);
        let mut spellings = vec![without_emoji(title).to_owned(), without_number(title).to_owned()];
        if let Some(ordinal) = part.ordinal {
            spellings.extend(["", "item ", "rule "].map(|word| format!("{word}{ordinal}. {title}")));
        }
        spellings.dedup();
        let first = cited.first()?.text.chars().next()?;
        spellings.retain(|spelling| {
            spelling.chars().find(|c| c.is_alphanumeric()).is_some_and(|c| c.to_lowercase().eq([first]))
        });
        spellings.iter().filter_map(|spelling| fit(&words_in(spelling), cited)).max()
    }
}

/// They fit if they open alike up to the end of a phrase of one of them: "Step 2 detail" is not "Step 2 examples".
fn fit(title: &[Word], cited: &[Word]) -> Option<Fit> {
    let shared = shared_words(title, cited);
    let last = shared.checked_sub(1)?;
    let goes_on_as_sentence = cited.get(shared).is_some_and(|next| JOINING_WORDS.contains(&next.text.as_str()));
    if !title[last].ends_phrase && !cited[last].ends_phrase && !goes_on_as_sentence {
        return None;
    }
    Some(Fit { shared_words: shared, is_whole_title: shared == title.len() })
}

pub(super) fn shared_words(one: &[Word], other: &[Word]) -> usize {
    one.iter().zip(other).take_while(|(one, other)| one.text == other.text).count()
}

/// The words of a title up to its id, such as `step 5` for "Step 5: Review".
pub(super) fn id_of(title: &str) -> Option<Vec<Word>> {
    let mut words = words_in(title);
    let last = words.iter().take(MAX_ID_WORDS).position(|word| word.text.starts_with(|c: char| c.is_ascii_digit()))?;
    words.truncate(last + 1);
    Some(words)
}

/// `0.65` and `9a-ter` are one word each. In a script without spaces, each character is one.
pub(super) fn words_in(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    let mut rest = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    while !rest.is_empty() {
        let (word, after) = rest.split_at(word_length(rest));
        rest = after.trim_start_matches(|c: char| !c.is_alphanumeric());
        let gap = &after[..after.len() - rest.len()];
        words.push(Word {
            text: word.to_lowercase(),
            ends_phrase: rest.is_empty() || !matches!(gap, "" | " " | "-" | "_"),
        });
    }
    words
}

fn word_length(text: &str) -> usize {
    let is_number = text.starts_with(|c: char| c.is_ascii_digit());
    for (offset, c) in text.char_indices() {
        if is_unspaced(c) {
            return if offset == 0 { c.len_utf8() } else { offset };
        }
        let goes_on = text[offset + c.len_utf8()..].starts_with(|next: char| next.is_ascii_alphanumeric());
        let joins_digits = is_number && matches!(c, '.' | '-') && goes_on;
        if !c.is_alphanumeric() && !joins_digits {
            return offset;
        }
    }
    text.len()
}
