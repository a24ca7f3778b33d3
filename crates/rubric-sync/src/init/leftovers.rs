//! What looks as if it could be a twin and is in no entry, so that a person can check.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use rubric_core::{Tree, WordSet, is_note};

use super::discovery::{Folders, Match};
use super::names::Template;
use super::overlap::words;
use super::prompts::{MIN_RULE_WORDS, Prompt, Prompts};

/// Each reason, with what it applies to.
pub(super) struct Leftovers(pub(super) Vec<(&'static str, Vec<String>)>);

impl Leftovers {
    pub(super) fn of(prompts: &Prompts, matches: &[Match<'_>], tree: &Tree) -> Self {
        let paired: HashSet<_> = matches.iter().flat_map(|pair| [&*pair.primary.path, &*pair.twin.path]).collect();
        let (mut unsure, mut pointers) = (Vec::new(), Vec::new());
        for (prompt, other) in unpaired_namesakes(&prompts.all, &paired) {
            if prompt.is_pointer || prompt.points_to(other) {
                pointers.push(prompt.path.clone());
            } else if other.is_pointer || other.points_to(prompt) {
                pointers.push(other.path.clone());
            } else {
                unsure.push(format!("{} (with {})", prompt.text.address(), other.text.address()));
            }
        }
        Self(vec![
            ("as only you can tell if they are twins", unsure),
            ("with no counterpart in the other folder", without_counterpart(prompts, matches, &paired, tree)),
            ("as a section that several prompts share", shared_sections(&prompts.all, matches)),
            ("as a pointer to another file", pointers),
            ("as a link, which cannot drift", prompts.links.iter().map(|(path, _)| path.clone()).collect()),
            ("as unreadable", prompts.unreadable.clone()),
        ])
    }
}

/// Each prompt that is in no pair, with an earlier namesake that is for another tool or has the same words.
fn unpaired_namesakes<'a>(prompts: &'a [Prompt], paired: &HashSet<&str>) -> Vec<(&'a Prompt, &'a Prompt)> {
    let mut by_name: HashMap<&str, Vec<&Prompt>> = HashMap::new();
    let mut found = Vec::new();
    for prompt in prompts.iter().filter(|prompt| prompt.kind.is_some()) {
        let earlier = by_name.entry(prompt.names.first().map_or("", |name| name)).or_default();
        let is_rival = |other: &&Prompt| other.is_for_another_tool_than(prompt) || other.words == prompt.words;
        if !paired.contains(&*prompt.path)
            && let Some(other) = earlier.iter().copied().find(is_rival)
        {
            found.push((prompt, other));
        }
        earlier.push(prompt);
    }
    found
}

/// The files with no twin in folders whose other files are copied or linked.
fn without_counterpart(prompts: &Prompts, matches: &[Match<'_>], paired: &HashSet<&str>, tree: &Tree) -> Vec<String> {
    let mut all_folders: BTreeSet<_> = matches.iter().filter_map(Match::folders).collect();
    for (link, target) in &prompts.links {
        let ((primary, name), (twin, link_name)) = (Template::of(target), Template::of(link));
        if name == link_name {
            all_folders.insert(Folders { primary, twin });
        }
    }
    let mut alone = BTreeSet::new();
    for Folders { primary, twin } in all_folders.iter().filter(|it| it.primary.folder() != it.twin.folder()) {
        for (present, absent) in [(primary, twin), (twin, primary)] {
            let lacks_counterpart = |name: &str| tree.kind(&absent.filled(name)).is_none();
            let files = tree.glob(&present.glob()).files.into_iter();
            let unpaired = files.filter(|path| !paired.contains(&**path) && !is_note(path, tree));
            alone.extend(unpaired.filter(|path| present.name_in(path).is_some_and(lacks_counterpart)));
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
