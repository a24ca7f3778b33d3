//! What the two sides of a pair call the same thing: each tool's own names, and short differences that were accepted.

use crate::copy::{Replace, Within, differences};
use crate::sides::{Side, Sides};
use crate::tools::Tool;
use crate::wording::squeeze;
use crate::words::Moves;

/// A longer difference is a rewording, and no spelling.
const MAX_WORDS: usize = 4;

#[derive(Default)]
pub(crate) struct Spellings {
    of_tools: Vec<Sides<String>>,
    accepted: Vec<Sides<String>>,
}

impl Spellings {
    /// `accepted` has both sources of each section that is recorded as different.
    pub(crate) fn new<'a>(
        tools: Sides<Option<&Tool>>,
        accepted: impl Iterator<Item = Sides<&'a str>>,
        severities: &[String],
    ) -> Self {
        let names = tools.both().map(|tools| tools.primary.counterparts(tools.twin)).unwrap_or_default();
        let of_tools = names.into_iter().map(|(primary, twin)| Sides { primary, twin }).collect();
        let mut spellings = Self { of_tools, accepted: Vec::new() };
        for difference in accepted.flat_map(|old| differences(old.primary, old.twin)) {
            let words = difference.words.as_ref().map(|words| phrase(words));
            let is_short =
                |words: &String| words.contains(char::is_alphabetic) && words.split(' ').count() <= MAX_WORDS;
            let is_spelling = is_short(&words.primary) && is_short(&words.twin) && words.primary != words.twin;
            if is_spelling
                && difference.is_inside_sentence
                && Moves::of(&words.primary, &words.twin, severities).is_empty()
            {
                spellings.accepted.push(words);
            }
        }
        spellings
    }

    /// Whether two texts differ only in these spellings.
    pub(crate) fn are_alike(&self, texts: Sides<&str>) -> bool {
        let texts = texts.map(squeeze);
        let is_used = |words: &&Sides<String>| Side::BOTH.iter().all(|&side| texts[side].contains(&words[side]));
        let used: Vec<_> = self.accepted.iter().chain(&self.of_tools).filter(is_used).collect();
        Side::BOTH.into_iter().any(|side| {
            let replace = Replace::new(used.iter().map(|words| (words[side].clone(), words[side.other()].clone())));
            !used.is_empty()
                && replace.apply(&texts.primary, Within::Words) == replace.apply(&texts.twin, Within::Words)
        })
    }

    /// The other side's spelling that `new` would bring to `target`, where it has `old`. `file` is all of the target.
    pub(crate) fn misspelling(&self, target: Side, old: &str, new: &str, file: &str) -> Option<&Sides<String>> {
        let comes = |words: &&Sides<String>| {
            Replace::count(&words[target.other()], new) > Replace::count(&words[target.other()], old)
        };
        let goes = |words: &&Sides<String>| Replace::count(&words[target], new) < Replace::count(&words[target], old);
        // One ordinary word may have differed by chance, and has other uses.
        let is_name =
            |words: &String| !words.chars().all(char::is_alphabetic) || words.chars().skip(1).any(char::is_uppercase);
        let is_foreign = |words: &&Sides<String>| {
            is_name(&words[target.other()]) && Replace::count(&words[target.other()], file) == 0
        };
        let replaced = self.of_tools.iter().filter(comes).filter(goes).max_by_key(|words| words.primary.len());
        replaced.or_else(|| self.accepted.iter().filter(comes).find(is_foreign))
    }
}

/// Words without the marks around them.
fn phrase(words: &str) -> String {
    let words = squeeze(words);
    let opening = words.trim_start_matches(['`', '*', '(', '"', '[']);
    opening.trim_end_matches(['`', '*', ')', '"', ']', '.', ',', ';', ':']).to_owned()
}
