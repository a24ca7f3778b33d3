//! What `follow` adds to the judging of a pair: a record of the followed files, and the advice to follow one.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::sections::History;
use crate::finding::Finding;
use crate::pair::Pair;
use crate::references::Follower;
use crate::sides::Side;
use crate::words::words_of;

/// A shorter sentence may be in any file by chance.
const MIN_MOVED_WORDS: usize = 4;

/// Which section reads which file, for the lock. A move changes no word, so only this shows it in a review.
pub(super) fn record(pair: &Pair, history: History<'_>, is_settled: bool, stale: &mut Vec<String>) -> Vec<String> {
    let mut follows = BTreeSet::new();
    for section in &pair.sections {
        for passage in section.passages() {
            follows.extend(passage.followed_paths().iter().map(|path| format!("{}: {path}", section.key)));
        }
    }
    let follows = Vec::from_iter(follows);
    match history.records() {
        Some(records) if !is_settled => return records.follows.clone(),
        Some(records) if records.follows != follows => stale.push(format!("the files that @{} follows", pair.name())),
        _ => {}
    }
    follows
}

/// Adds the advice to each finding of a section whose text went to a file that the section now points to.
pub(super) fn propose_follow(pair: &Pair, findings: &mut [Finding], follower: &Follower<'_>) {
    if findings.is_empty() {
        return;
    }
    let sections: HashMap<_, _> = pair.sections.iter().map(|section| (section.address(), section)).collect();
    for finding in findings {
        let Some(section) = finding.place.as_deref().and_then(|place| sections.get(place)) else { continue };
        for side in Side::BOTH {
            let Some(place) = section.passage(side) else { continue };
            if place.named_files(follower.tree).is_empty() {
                continue;
            }
            // Without a recorded text, the other side is the best witness of what this one said.
            let earlier = match (finding.change(side), section.half(side.other())) {
                (Some(change), _) => change.recorded.clone(),
                (None, Some(other)) => other.sentences().to_owned(),
                (None, None) => continue,
            };
            let lost = lost_sentences(&earlier, &place.live_text());
            // The other side had the text all along.
            let other = pair.passage(side.other()).path();
            if follower.advise(finding, place, |file| file.path() != other && holds_any(&file.live_text(), &lost)) {
                break;
            }
        }
    }
}

/// The words of each sentence of `earlier`, which has one on each line, that a text no longer has.
fn lost_sentences(earlier: &str, text: &str) -> Vec<Vec<String>> {
    let words = words_of(text);
    let kept = Phrases::of(&words);
    let long = earlier.lines().map(words_of).filter(|sentence| sentence.len() >= MIN_MOVED_WORDS);
    long.filter(|sentence| !kept.cover(sentence)).collect()
}

fn holds_any(text: &str, sentences: &[Vec<String>]) -> bool {
    let words = words_of(text);
    let phrases = Phrases::of(&words);
    sentences.iter().any(|sentence| phrases.cover(sentence))
}

/// Each short run of a text's words. To search the text for each sentence would take the square of its length.
struct Phrases<'a>(HashSet<&'a [String]>);

impl<'a> Phrases<'a> {
    fn of(words: &'a [String]) -> Self {
        Self(words.windows(MIN_MOVED_WORDS).collect())
    }

    fn cover(&self, sentence: &[String]) -> bool {
        sentence.windows(MIN_MOVED_WORDS).all(|phrase| self.0.contains(phrase))
    }
}
