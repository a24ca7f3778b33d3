//! Decides which namesakes are twins.

use std::collections::HashSet;

use rubric_core::{Mode, Pair, Passage, Side, Tree};

use super::candidates::{self, Prompt};
use super::entry::Entry;
use super::likeness::words;
use super::{composer, mirror, paraphrase, patterns};

/// A prompt of fewer words holds no rubric; one of fewer than `MAX_POINTER_WORDS` may only point to one.
const MIN_WORDS: usize = 20;
const MAX_POINTER_WORDS: usize = 200;

#[derive(Default)]
pub(super) struct Found {
    pub(super) entries: Vec<Entry>,
    /// Each namesake that is no twin, and why.
    pub(super) left_out: Vec<(String, String)>,
}

/// An entry for one pair of files.
pub(super) struct Confirmed {
    pub(super) primary: Prompt,
    pub(super) twin: Prompt,
    pub(super) entry: Entry,
}

pub(super) fn discover(tree: &Tree) -> Found {
    let (confirmed, left_out) = sort_out(candidates::groups(tree), tree);
    Found { entries: patterns::entries(confirmed, tree), left_out }
}

/// A note for each twin that an existing config does not know.
pub(super) fn unlisted(tree: &Tree, pairs: &[Pair]) -> Vec<String> {
    let known: HashSet<_> =
        pairs.iter().flat_map(|pair| [Side::Primary, Side::Twin].map(|side| pair.passage(side).path())).collect();
    let mut groups = candidates::groups(tree);
    groups.retain(|group| group.iter().any(|prompt| !known.contains(&*prompt.path)));
    let unknown = sort_out(groups, tree).0.into_iter().filter(|pair| !known.contains(&*pair.twin.path));
    unknown
        .map(|Confirmed { entry, .. }| {
            format!("not in the config: {} looks like a {} of {}", entry.twin, entry.mode, entry.primary)
        })
        .collect()
}

/// The twins, and each namesake that is none with the reason.
fn sort_out(groups: Vec<Vec<Prompt>>, tree: &Tree) -> (Vec<Confirmed>, Vec<(String, String)>) {
    let (mut confirmed, mut left_out) = (Vec::new(), Vec::new());
    for group in groups {
        let readable = || group.iter().filter_map(|prompt| Some((prompt, prompt.whole.as_ref().ok()?)));
        left_out.extend(group.iter().filter_map(|prompt| Some((prompt.path.clone(), prompt.whole.clone().err()?))));
        // Each prompt is a twin of the first earlier primary that it fits, or else may be a primary itself.
        let mut primaries: Vec<(&Prompt, &Passage, bool)> = Vec::new();
        for (index, (twin, text)) in readable().enumerate() {
            if let Some((original, _)) =
                readable().take(index).find(|(other, _)| tree.same_file(&other.path, &twin.path))
            {
                left_out.push((
                    twin.path.clone(),
                    format!("a link makes it one file with {}, so they cannot drift", original.path),
                ));
                continue;
            }
            let rivals = primaries
                .iter_mut()
                .filter(|(primary, ..)| primary.tool != twin.tool || primary.is_prefixed() != twin.is_prefixed());
            match rivals.map(|rival| (recognise(rival.1, text, tree), rival)).find(|(entries, _)| !entries.is_empty()) {
                Some((entries, (primary, _, has_twin))) => {
                    *has_twin = true;
                    confirmed.extend(entries.into_iter().map(|entry| Confirmed {
                        primary: (*primary).clone(),
                        twin: twin.clone(),
                        entry,
                    }));
                }
                None => primaries.push((twin, text, false)),
            }
        }
        for (index, (prompt, text, _)) in primaries.iter().enumerate().filter(|(_, (.., has_twin))| !has_twin) {
            let others: Vec<_> = group.iter().filter(|other| other.path != prompt.path).collect();
            let namesake = primaries
                .first()
                .filter(|(first, ..)| index > 0 && !is_pointer(first, &group))
                .map(|(first, ..)| *first);
            let is_copied = |other: &&Prompt| tree.same_file(&other.path, &prompt.path);
            let reason = if others.iter().all(is_copied) { None } else { why_not(prompt, text, &group, namesake) };
            left_out.extend(reason.map(|reason| (prompt.path.clone(), reason)));
        }
    }
    (confirmed, left_out)
}

fn recognise(primary: &Passage, twin: &Passage, tree: &Tree) -> Vec<Entry> {
    let is_reference = |text: &Passage| {
        let live = text.live_text();
        words(&live).len() < MIN_WORDS && (live.contains(".md") || live.is_empty())
    };
    if is_reference(primary) && primary.outline().len() <= 2 {
        return Vec::new();
    }
    let found = mirror::recognise(primary, twin, tree).or_else(|| composer::recognise(primary, twin, tree));
    let mut entries = found.map_or_else(|| paraphrase::recognise(primary, twin, tree), |entry| vec![entry]);
    entries.retain(|entry| entry.only_pair(tree).is_some());
    if let Some(first) = entries.first_mut().filter(|entry| entry.mode != Mode::Mirror) {
        let tagged = Entry { tags: composer::tags_line(primary, twin), ..first.clone() };
        if tagged.tags.is_some() && tagged.only_pair(tree).is_some() {
            *first = tagged;
        }
    }
    entries
}

fn why_not(prompt: &Prompt, text: &Passage, group: &[Prompt], namesake: Option<&Prompt>) -> Option<String> {
    if let Some(target) = pointed_to(prompt, group) {
        return Some(format!("it is a pointer to {}, with no rubric of its own", target.path));
    }
    let namesake = &namesake?.path;
    Some(match words(&text.live_text()).len() {
        ..MIN_WORDS => format!("it is a stub, with none of the rubric of {namesake}"),
        _ => format!("it is a namesake of {namesake}, and says something else"),
    })
}

fn is_pointer(prompt: &Prompt, group: &[Prompt]) -> bool {
    pointed_to(prompt, group).is_some()
}

/// The longer prompt of the group that a short one names.
fn pointed_to<'a>(prompt: &Prompt, group: &'a [Prompt]) -> Option<&'a Prompt> {
    let text = prompt.whole.as_ref().ok()?.live_text();
    let is_named = |other: &&Prompt| {
        let file = other.path.rsplit('/').next().filter(|name| *name != "SKILL.md").unwrap_or(&other.path);
        let own_name = prompt.path.rsplit('/').next().unwrap_or_default();
        other.path != prompt.path && (text.contains(&other.path) || file != own_name && text.contains(file))
    };
    group.iter().find(is_named).filter(|_| words(&text).len() < MAX_POINTER_WORDS)
}

impl Found {
    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        let found = self
            .entries
            .iter()
            .map(|entry| format!("found @{}: {} is a {} of {}", entry.name, entry.twin, entry.mode, entry.primary));
        let left_out = self.left_out.iter().map(|(path, reason)| format!("left out {path}: {reason}"));
        let none =
            self.entries.is_empty().then(|| "found no twins; the config shows how to name some by hand".to_owned());
        found.chain(left_out).chain(none)
    }
}
