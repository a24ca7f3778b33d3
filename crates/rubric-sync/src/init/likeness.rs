//! How much two texts have in common.

use std::hash::{DefaultHasher, Hash, Hasher};

use rubric_core::Passage;

/// Words that say nothing of what a text is about.
const COMMON: &str = "about after also been before being both could does each every from have into just like make more \
    most must never only other over same should some such than that their them then there these they this those under \
    until very were what when where which while will with without would your";
/// A word's opening stands for all its forms.
const STEM_LETTERS: usize = 5;
const WORDS_IN_RUN: usize = 3;

/// The pieces of a text that are compared, as sorted hashes.
pub(super) struct Features(Vec<u64>);

/// How much of each of two texts the other has, from 0 to 1.
#[derive(Debug, Clone, Copy)]
pub(super) struct Shares {
    /// How many pieces both have.
    pub(super) count: usize,
    pub(super) of_shorter: f64,
    pub(super) of_longer: f64,
}

impl Features {
    /// Each run of three words. Only a copy shares most of them.
    pub(super) fn wording(text: &str) -> Self {
        let lower = text.to_lowercase();
        let hashes: Vec<_> = words(&lower).map(hash).collect();
        Self::new(hashes.windows(hashes.len().clamp(1, WORDS_IN_RUN)).map(hash).collect())
    }

    /// What the text is about, its own heading aside. A paraphrase shares much of it.
    pub(super) fn subject(passage: &Passage) -> Self {
        let text = passage.live_text();
        let lower = text.strip_prefix(passage.title().unwrap_or_default()).unwrap_or(&text).to_lowercase();
        let words: Vec<_> = words(&lower).collect();
        let stems = words.iter().filter(|word| is_content(word)).map(|word| hash(stem(word)));
        // In a script without spaces, two characters stand for a word.
        let compounds = words.windows(2).filter(|both| both.iter().all(|word| word.starts_with(is_unspaced)));
        Self::new(stems.chain(compounds.map(hash)).collect())
    }

    fn new(mut hashes: Vec<u64>) -> Self {
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// A few pieces, picked so that two texts with much in common pick many of the same.
    pub(super) fn sample(&self, size: usize) -> &[u64] {
        &self.0[..size.min(self.len())]
    }

    pub(super) fn shares(&self, other: &Self) -> Shares {
        let (mut count, mut rest) = (0, other.0.iter().peekable());
        for piece in &self.0 {
            while rest.next_if(|theirs| *theirs < piece).is_some() {}
            count += usize::from(rest.peek() == Some(&piece));
        }
        let (shorter, longer) = (self.len().min(other.len()), self.len().max(other.len()));
        Shares { count, of_shorter: share(count, shorter), of_longer: share(count, longer) }
    }
}

impl Shares {
    pub(super) fn reach(self, of_shorter: f64, of_longer: f64) -> bool {
        self.of_shorter >= of_shorter && self.of_longer >= of_longer
    }
}

pub(super) fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// The words of a text. In a script without spaces each character is one.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let first = rest.chars().next()?;
        let end = rest.find(|c: char| !c.is_alphanumeric() || is_unspaced(c)).unwrap_or(rest.len());
        let (word, after) = rest.split_at(end.max(first.len_utf8()));
        rest = after;
        Some(word)
    })
}

fn is_content(word: &str) -> bool {
    let is_long = word.chars().count() > 3;
    word.starts_with(|c: char| c.is_ascii_digit()) || is_long && !COMMON.split(' ').any(|common| common == word)
}

fn stem(word: &str) -> &str {
    word.char_indices().nth(STEM_LETTERS).map_or(word, |(end, _)| &word[..end])
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{0e00}'..='\u{0eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}
