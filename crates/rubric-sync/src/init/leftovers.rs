//! What looks as if it could be a twin and is in no entry, so that a person can check.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use rubric_core::{Tree, WordSet, is_note};

use super::discovery::{Folders, Match};
use super::names::Template;
use super::overlap::words;
use super::prompts::{MIN_RULE_WORDS, Prompt, Prompts};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Why {
    Unsure,
    Alone,
    SharedSection,
    Pointer,
    Link,
    Unreadable,
}

#[derive(Default)]
pub(super) struct Leftovers(BTreeMap<Why, Vec<String>>);

impl Leftovers {
    pub(super) fn of(prompts: &Prompts, matches: &[Match<'_>], tree: &Tree) -> Self {
        let paired: HashSet<_> = matches.iter().flat_map(|pair| [&*pair.primary.path, &*pair.twin.path]).collect();
        let mut leftovers = Self::default();
        let mut by_name: HashMap<&str, Vec<&Prompt>> = HashMap::new();
        for prompt in prompts.all.iter().filter(|prompt| prompt.kind.is_some()) {
            let earlier = by_name.entry(prompt.names.first().map_or("", |name| name)).or_default();
            if !paired.contains(&*prompt.path) {
                leftovers.add_if_namesake(prompt, earlier);
            }
            earlier.push(prompt);
        }
        leftovers.0.insert(Why::Alone, without_counterpart(prompts, matches, &paired, tree));
        leftovers.0.insert(Why::SharedSection, shared_sections(&prompts.all, matches));
        leftovers.0.insert(Why::Link, prompts.links.iter().map(|(path, _)| path.clone()).collect());
        leftovers.0.insert(Why::Unreadable, prompts.unreadable.clone());
        leftovers
    }

    fn add_if_namesake(&mut self, prompt: &Prompt, earlier: &[&Prompt]) {
        let is_rival = |other: &&&Prompt| other.is_for_another_tool_than(prompt) || other.words == prompt.words;
        let Some(other) = earlier.iter().find(is_rival) else { return };
        let (why, item) = if prompt.is_pointer || prompt.points_to(other) {
            (Why::Pointer, prompt.path.clone())
        } else if other.is_pointer || other.points_to(prompt) {
            (Why::Pointer, other.path.clone())
        } else {
            (Why::Unsure, format!("{} (with {})", prompt.text.address(), other.text.address()))
        };
        self.0.entry(why).or_default().push(item);
    }

    /// Each reason that applies, with what it applies to.
    pub(super) fn groups(&self) -> impl Iterator<Item = (&'static str, &[String])> {
        self.0.iter().filter(|(_, items)| !items.is_empty()).map(|(why, items)| {
            let why = match why {
                Why::Unsure => "as only you can tell if they are twins",
                Why::Alone => "with no counterpart in the other folder",
                Why::SharedSection => "as a section that several prompts share",
                Why::Pointer => "as a pointer to another file",
                Why::Link => "as a link, which cannot drift",
                Why::Unreadable => "as unreadable",
            };
            (why, &items[..])
        })
    }
}

/// The files with no twin in folders whose other files are copied or linked.
fn without_counterpart(prompts: &Prompts, matches: &[Match<'_>], paired: &HashSet<&str>, tree: &Tree) -> Vec<String> {
    let mut all_folders: BTreeSet<_> = matches.iter().filter_map(Match::folders).collect();
    for (link, target) in &prompts.links {
        let ((primary, name), (twin, link_name)) = (Template::of(target), Template::of(link));
        all_folders.extend((name == link_name).then_some(Folders { primary, twin }));
    }
    let mut alone = BTreeSet::new();
    for Folders { primary, twin } in all_folders.iter().filter(|it| it.primary.folder() != it.twin.folder()) {
        for (present, absent) in [(primary, twin), (twin, primary)] {
            let lacks_counterpart = |name: &str| tree.kind(&absent.filled(name)).is_none();
            for path in tree.glob(&present.glob()).files {
                if !paired.contains(&*path)
                    && !is_note(&path, tree)
                    && present.name_in(&path).is_some_and(lacks_counterpart)
                {
                    alone.insert(path.clone());
                }
            }
        }
    }
    alone.into_iter().collect()
}

/// The sections that prompts of several names have word for word, the largest share first. None of them is the primary.
fn shared_sections(prompts: &[Prompt], matches: &[Match<'_>]) -> Vec<String> {
    let twins: HashSet<_> = matches.iter().map(|pair| &pair.twin.path).collect();
    let mut holders: HashMap<(String, WordSet), BTreeMap<&[String], &str>> = HashMap::new();
    for prompt in prompts.iter().filter(|it| it.kind.is_some() && !it.is_generated && !twins.contains(&it.path)) {
        for section in prompt.text.outline() {
            let (Some(title), words) = (section.title(), words(&section)) else { continue };
            if words.len() >= 2 * MIN_RULE_WORDS {
                holders.entry((title.to_owned(), words)).or_default().entry(&prompt.names).or_insert(&prompt.path);
            }
        }
    }
    let mut shared = BTreeSet::new();
    for ((title, words), paths) in holders {
        if let (Some(first), others @ 1..) = (paths.values().next(), paths.len() - 1) {
            shared.insert((Reverse(others * words.len()), format!("\"{title}\" ({first} and {others} more)")));
        }
    }
    shared.into_iter().map(|(_, section)| section).collect()
}
