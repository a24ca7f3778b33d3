//! What counts of a change to a composer's primary. Both reviewers read that text, so most changes ask nothing.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::words::{Delta, Diff, Hunk, Words, is_topical, lexer, numbers, vocabulary};

/// How far from a change, in words, a phrase that the twin repeats is still touched by it.
const REACH: usize = 2;
/// A word that the primary has more often than this says nothing of which sentence the twin repeats.
const MAX_TELLING_REPEATS: usize = 2;

/// The hunks that touch what the twin's `item` repeats. With `has_checks`, also those by which a severity or a check
/// came or went.
pub(super) fn counted(diff: &Diff<'_>, mut hunks: Vec<Hunk>, item: &Words<'_>, has_checks: bool) -> Vec<Hunk> {
    if hunks.is_empty() {
        return hunks;
    }
    let keys = item.all_keys();
    let item = Item {
        words: keys.iter().copied().collect(),
        phrases: phrases(&keys).collect(),
        thresholds: item.all_terms().thresholds,
    };
    let mut repeats: HashMap<&str, usize> = HashMap::new();
    for key in diff.old.all_keys() {
        *repeats.entry(key).or_default() += 1;
    }
    // What only went to another place has neither come nor gone.
    let moves_severity = has_checks && !diff.moves().severities.is_empty();
    let moves_check = has_checks && changes_checks(diff, 0..diff.old.sentences.len(), 0..diff.new.sentences.len());
    hunks.retain(|hunk| {
        moves_severity && diff.changed_words(hunk).any(|word| word.is_severity)
            || moves_check && changes_checks(diff, diff.old_sentences(hunk), diff.new_sentences(hunk))
            || item.is_touched_by(diff, hunk, &repeats)
    });
    hunks
}

struct Item<'a> {
    words: HashSet<&'a str>,
    phrases: HashSet<&'a [&'a str]>,
    thresholds: Vec<String>,
}

impl Item<'_> {
    /// A duty, a negation or a limit touches its whole sentence.
    fn is_touched_by(&self, diff: &Diff<'_>, hunk: &Hunk, repeats: &HashMap<&str, usize>) -> bool {
        let Some(whole) = diff.old.words_in(diff.old_sentences(hunk)) else { return false };
        let near = if diff.changed_words(hunk).any(|word| vocabulary::duty(&[&word.key]).is_some()) {
            whole
        } else {
            hunk.old.start.saturating_sub(REACH).max(whole.start)..whole.end.min(hunk.old.end + REACH)
        };
        let is_telling = |key: &str| is_topical(key) && self.words.contains(key) && repeats[key] <= MAX_TELLING_REPEATS;
        let is_repeated =
            |lost: &String| self.thresholds.iter().any(|it| numbers::split(it).1 == numbers::split(lost).1);
        phrases(&diff.old.keys(near)).any(|phrase| self.phrases.contains(phrase))
            || diff.old.keys(hunk.old.clone()).into_iter().any(is_telling)
            || diff.moves_in(std::slice::from_ref(hunk)).thresholds.lost.iter().any(is_repeated)
    }
}

/// A check is a sub-heading, a paragraph that opens in bold, or a label such as `(d)`.
fn changes_checks(diff: &Diff<'_>, old: Range<usize>, new: Range<usize>) -> bool {
    let checks = |words: &Words<'_>, sentences: Range<usize>| {
        let mut checks = Vec::new();
        for sentence in sentences {
            let lexemes = lexer::lex(words.sentence_text(sentence));
            if words.sentences[sentence].layout.is_heading {
                checks.push(String::new());
            }
            checks.extend((0..lexemes.len()).filter_map(|index| vocabulary::clause(&lexemes, index)));
        }
        checks
    };
    let Delta { lost, gained, .. } = Delta::between(&checks(&diff.old, old), &checks(&diff.new, new));
    !lost.is_empty() || !gained.is_empty()
}

/// The runs of two and three words that have two topical ones.
fn phrases<'a>(keys: &'a [&'a str]) -> impl Iterator<Item = &'a [&'a str]> {
    let runs = keys.windows(2).chain(keys.windows(3));
    runs.filter(|run| run.iter().filter(|key| is_topical(key)).count() >= 2)
}
