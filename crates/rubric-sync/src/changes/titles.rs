//! The sections that got a new number or title, or that came or went. Lists and references follow them, and a plain
//! run or `rename` writes that.

use std::collections::{HashMap, HashSet};

use rubric_core::align::{Entry, align};
use rubric_core::{Outcome, Pair, Side, words_of};

#[derive(Default)]
pub(super) struct Titles {
    /// The words of the numbers that no longer name what they did.
    old_numbers: HashSet<String>,
    /// The words of the numbers that name something new.
    new_numbers: HashSet<String>,
    /// Those numbers with their labels, such as `Gate 2`.
    labelled: Vec<String>,
    /// Each old title with the new one, without their numbers.
    renamed: Vec<(String, String)>,
}

impl Titles {
    pub(super) fn between(base: &Outcome, head: &Outcome) -> Self {
        let mut titles = Self::default();
        let earlier: HashMap<_, _> = base.pairs.iter().map(|pair| (pair.name(), pair)).collect();
        for pair in &head.pairs {
            let Some(earlier) = earlier.get(pair.name()) else { continue };
            if earlier.passage(Side::Primary).source() != pair.passage(Side::Primary).source() {
                titles.add(&entries(earlier), &entries(pair));
            }
        }
        titles
    }

    fn add(&mut self, old: &[Entry<'_>], new: &[Entry<'_>]) {
        let mut gone: Vec<_> = old.iter().map(Some).collect();
        for (now, partner) in new.iter().zip(align(new, old)) {
            match partner {
                Some(index) if old[index].id == now.id => gone[index] = None,
                _ => {
                    self.new_numbers.extend(now.id.into_iter().flat_map(words_of));
                    self.labelled.extend(labelled_number(now));
                }
            }
            let names = partner.map(|index| (name(&old[index]), name(now)));
            self.renamed.extend(names.filter(|(old, new)| old != new && !old.is_empty()));
        }
        for was in gone.into_iter().flatten() {
            self.old_numbers.extend(was.id.into_iter().flat_map(words_of));
            self.labelled.extend(labelled_number(was));
        }
    }

    /// A text without such numbers where they have their labels, so that none is taken for a threshold.
    pub(super) fn without_numbers(&self, text: &str) -> String {
        self.labelled.iter().fold(text.to_owned(), |text, number| text.replace(number, ""))
    }

    /// Whether two texts differ in such numbers, and in no other word.
    pub(super) fn only_numbers_differ(&self, old: &str, new: &str) -> bool {
        let is_number = |word: &String| self.old_numbers.contains(word) || self.new_numbers.contains(word);
        let (mut old, mut new) = (words_of(old), words_of(new));
        let beyond = |these: &[String], those: &[String], allowed: &HashSet<String>| {
            these.iter().any(|word| !those.contains(word) && !allowed.contains(word))
        };
        if old == new || beyond(&old, &new, &self.old_numbers) || beyond(&new, &old, &self.new_numbers) {
            return false;
        }
        old.retain(|word| !is_number(word));
        new.retain(|word| !is_number(word));
        old == new
    }

    /// Whether two texts differ only in the titles that they cite.
    pub(super) fn only_citations_differ(&self, old: &str, new: &str) -> bool {
        let cited = self.renamed.iter().fold(old.to_owned(), |text, (old, new)| text.replace(old, new));
        cited != old && (cited == new || self.only_numbers_differ(&cited, new))
    }
}

fn entries(pair: &Pair) -> Vec<Entry<'_>> {
    let sections = pair.sections().iter();
    sections.filter_map(|section| Some(Entry::new(section.title(), section.sentences(Side::Primary)?))).collect()
}

fn name(entry: &Entry<'_>) -> String {
    let after_number = entry.id.and_then(|id| entry.title.split_once(id)).map_or(entry.title, |(_, rest)| rest);
    after_number.trim_start_matches(|c: char| !c.is_alphanumeric()).to_owned()
}

fn labelled_number(entry: &Entry<'_>) -> Option<String> {
    let (label, _) = entry.title.split_once(entry.id?)?;
    label.contains(char::is_alphabetic).then(|| format!("{label}{}", entry.id.unwrap_or_default()))
}
