//! Finds the sentence of a text that is most like some words.

use super::fold::Words;

/// Words that say nothing of what a sentence is about.
const FUNCTION_WORDS: [&str; 36] = [
    "and", "are", "as", "at", "be", "been", "but", "by", "do", "does", "for", "from", "has", "have", "if", "in",
    "into", "is", "it", "its", "of", "on", "or", "s", "so", "than", "that", "their", "then", "this", "to", "was",
    "when", "which", "with", "you",
];
/// Words that open alike count as one, so that "skipped" finds "skips".
const STEM_CHARACTERS: usize = 4;

/// Whether a key says what its sentence is about.
pub(crate) fn is_topical(key: &str) -> bool {
    key.contains(char::is_alphanumeric) && FUNCTION_WORDS.binary_search(&key).is_err()
}

impl Words<'_> {
    /// The sentences that are most like these keys, in order: several in a tie, and none if no word is shared.
    pub(crate) fn most_like(&self, keys: &[&str]) -> Vec<usize> {
        self.most_like_from(0, keys)
    }

    /// The same among the sentences from `first` on.
    pub(crate) fn most_like_from(&self, first: usize, keys: &[&str]) -> Vec<usize> {
        let wanted = topics_of(keys);
        let all_topics = self.topics.get_or_init(|| {
            (0..self.sentences.len()).map(|sentence| topics_of(&self.sentence_keys(sentence))).collect()
        });
        let (mut best, mut best_score) = (Vec::new(), 0.0);
        for (sentence, topics) in all_topics.iter().enumerate().skip(first) {
            let shared = topics.iter().filter(|topic| wanted.binary_search(topic).is_ok()).count();
            if shared == 0 {
                continue;
            }
            // The root keeps a long sentence that has all the words ahead of a short one that has one of them.
            let score = shared as f64 / ((topics.len() + wanted.len()) as f64).sqrt();
            if score > best_score {
                (best, best_score) = (vec![sentence], score);
            } else if score == best_score {
                best.push(sentence);
            }
        }
        best
    }
}

/// The stems of the topical keys, sorted, each once.
fn topics_of(keys: &[&str]) -> Vec<String> {
    let topical = keys.iter().filter(|key| is_topical(key));
    let mut stems: Vec<String> = topical.map(|key| stem(key)).collect();
    stems.sort_unstable();
    stems.dedup();
    stems
}

fn stem(key: &str) -> String {
    if key.contains(|c: char| c.is_ascii_digit()) {
        return key.to_owned();
    }
    let singular = key.strip_suffix('s').unwrap_or(key);
    singular.chars().take(STEM_CHARACTERS).flat_map(char::to_lowercase).collect()
}
