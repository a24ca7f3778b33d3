//! Which parts of a file a citation means.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::Citation;
use crate::document::{Document, Part, PartKind, fold_plainly, is_unspaced};
use crate::place::{anchor_of, without_number};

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

/// The titles of a document's parts, sorted so that a citation is not compared with each.
pub(super) struct Titles {
    pub(super) document: Arc<Document>,
    /// For each of [`PartKind::ALL`], sorted by their words.
    spellings: [OnceCell<Vec<Spelling>>; 3],
    /// The indexes of the headings with each anchor.
    anchors: OnceCell<HashMap<String, Vec<usize>>>,
}

/// One way to write the title of a part.
struct Spelling {
    words: Vec<Word>,
    /// Its index among the document's parts.
    part: usize,
    has_its_number: bool,
}

impl Titles {
    pub(super) fn of(document: Arc<Document>) -> Self {
        Self { document, spellings: Default::default(), anchors: OnceCell::new() }
    }

    /// The headings that fit best, or else the lead paragraphs, or else the items. `text` holds the citation.
    pub(super) fn cited(&self, citation: &Citation, text: &str) -> Vec<&Part> {
        let name = &text[citation.span()];
        if let Citation::Anchor(_) = citation {
            return self.parts(self.anchored(&name.to_lowercase()));
        }
        let cited = words_in(&fold_plainly(&name.replace("\n>", "\n").replace('*', "")));
        // "Section 4" says no more than "§ 4".
        let unsigned = &cited[usize::from(cited.first().is_some_and(|word| word.text == "section"))..];
        for kind in PartKind::ALL {
            for length in (1..=cited.len()).rev() {
                let mut fitting = self.fitting(kind, &cited, length);
                fitting.extend(self.fitting(kind, unsigned, length));
                if fitting.iter().any(|title| title.words.len() == length) {
                    fitting.retain(|title| title.words.len() == length);
                }
                if !fitting.is_empty() {
                    return self.parts(fitting.iter().map(|title| title.part));
                }
            }
        }
        Vec::new()
    }

    /// The titles that open with `length` words of a citation, if a phrase of one of the two ends there:
    /// "Step 2 detail" is not "Step 2 examples".
    fn fitting(&self, kind: PartKind, cited: &[Word], length: usize) -> Vec<&Spelling> {
        let Some(opening) = cited.get(..length) else { return Vec::new() };
        let ends_there = opening[length - 1].ends_phrase
            || cited.get(length).is_some_and(|next| JOINING_WORDS.contains(&next.text.as_str()));
        self.opening_with(kind, opening)
            .iter()
            .filter(|title| ends_there || title.words[length - 1].ends_phrase)
            .collect()
    }

    /// The headings that begin with an id such as `step 5`.
    pub(super) fn with_id(&self, id: &[Word]) -> Vec<&Part> {
        let titles = self.opening_with(PartKind::Heading, id).iter();
        self.parts(titles.filter(|title| title.has_its_number).map(|title| title.part))
    }

    /// `notes-1` is the second heading "Notes", unless it is the anchor of a title itself.
    fn anchored(&self, anchor: &str) -> Option<usize> {
        let anchors = self.anchors.get_or_init(|| {
            let mut anchors: HashMap<_, Vec<_>> = HashMap::new();
            for (index, _, title) in self.of_kind(PartKind::Heading) {
                anchors.entry(anchor_of(title)).or_default().push(index);
            }
            anchors
        });
        if let Some(headings) = anchors.get(anchor) {
            return headings.first().copied();
        }
        let (first, repeat) = anchor.rsplit_once('-')?;
        anchors.get(first)?.get(repeat.parse::<usize>().ok()?).copied()
    }

    fn opening_with(&self, kind: PartKind, opening: &[Word]) -> &[Spelling] {
        let all = self.spellings[kind as usize].get_or_init(|| self.spell(kind));
        let order = |title: &Spelling| texts(&title.words).take(opening.len()).cmp(texts(opening));
        &all[all.partition_point(|title| order(title).is_lt())..all.partition_point(|title| order(title).is_le())]
    }

    fn spell(&self, kind: PartKind) -> Vec<Spelling> {
        let mut all = Vec::new();
        for (index, part, title) in self.of_kind(kind) {
            let mut add =
                |text: &str, has_its_number| all.push(Spelling { words: words_in(text), part: index, has_its_number });
            add(title, true);
            if without_number(title) != title {
                add(without_number(title), false);
            }
            if let Some(ordinal) = part.ordinal {
                ["", "item ", "rule "].iter().for_each(|word| add(&format!("{word}{ordinal}. {title}"), true));
            }
        }
        all.sort_by(|one, other| texts(&one.words).cmp(texts(&other.words)));
        all
    }

    /// Each part of a kind, with its index and its title.
    fn of_kind(&self, kind: PartKind) -> impl Iterator<Item = (usize, &Part, &str)> {
        let markdown = self.document.markdown();
        let parts = markdown.parts.iter().enumerate().filter(move |(_, part)| part.kind == kind);
        parts.map(|(index, part)| (index, part, markdown.title(part)))
    }

    /// The parts with these indexes, each once and in order.
    fn parts(&self, indexes: impl IntoIterator<Item = usize>) -> Vec<&Part> {
        BTreeSet::from_iter(indexes).into_iter().map(|index| &self.document.markdown().parts[index]).collect()
    }
}

fn texts(words: &[Word]) -> impl Iterator<Item = &str> {
    words.iter().map(|word| word.text.as_str())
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
