//! How much two texts have in common.

use std::collections::HashSet;

use rubric_core::Passage;

/// Words that are long enough to pass for content, but that any prompt has.
const COMMON: &str = "about after also been before being both could does each every from have into just like make more \
    most must never only other over same should some such than that their them then there these they this those under \
    until very were what when where which while will with without would your";
/// A word's opening stands for all its forms.
const STEM_LETTERS: usize = 5;

/// The pieces of a text that are compared.
pub(super) struct Features(HashSet<String>);

impl Features {
    /// Each run of three words. Only a copy shares most of them.
    pub(super) fn wording(passage: &Passage) -> Self {
        let words = words(&passage.live_text());
        Self(words.windows(words.len().clamp(1, 3)).map(|run| run.join(" ")).collect())
    }

    /// What the text is about, its own heading aside. A paraphrase shares much of it.
    pub(super) fn subject(passage: &Passage) -> Self {
        let text = passage.live_text();
        let words = words(text.strip_prefix(passage.title().unwrap_or_default()).unwrap_or(&text));
        let is_content = |word: &&String| {
            word.starts_with(|c: char| c.is_ascii_digit())
                || word.chars().count() > 3 && !COMMON.split(' ').any(|common| common == *word)
        };
        let stems = words.iter().filter(is_content).map(|word| word.chars().take(STEM_LETTERS).collect());
        let is_character = |word: &String| word.starts_with(is_unspaced);
        let compounds = words.windows(2).filter(|both| both.iter().all(is_character)).map(<[String]>::concat);
        Self(stems.chain(compounds).collect())
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn shared(&self, other: &Self) -> usize {
        self.0.intersection(&other.0).count()
    }

    /// How much of these the other has, from 0 to 1.
    pub(super) fn share_in(&self, other: &Self) -> f64 {
        self.shared(other) as f64 / self.len().max(1) as f64
    }

    /// How much of the smaller the larger has, from 0 to 1.
    pub(super) fn overlap(&self, other: &Self) -> f64 {
        self.share_in(other).max(other.share_in(self))
    }
}

/// The lower-cased words. In a script without spaces each character is one.
pub(super) fn words(text: &str) -> Vec<String> {
    let runs = text.split(|c: char| !c.is_alphanumeric()).flat_map(|run| run.split_inclusive(is_unspaced));
    let apart = runs.flat_map(|run| <[&str; 2]>::from(run.split_at(run.find(is_unspaced).unwrap_or(run.len()))));
    apart.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{0e00}'..='\u{0eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}
