//! Decides which prompts are twins, in which mode, and which is the primary of each.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use rubric_core::{Mode, Passage, PromptKind, Tree, WordSet, alike};

use super::entry::Entry;
use super::names::Template;
use super::overlap::{Overlap, prose, words};
use super::places::{fences_in, headed_parts};
use super::prompts::{MIN_RULE_WORDS, Prompt};
use super::{composer, engine};

/// The overlap of the shorter and of the longer side, in percent, that makes a copy. A namesake may have drifted for
/// months. With another name only the text tells. Two plugins often fill in one form, each in its own way.
const NAMESAKE_COPY: (usize, usize) = (60, 30);
const STRANGER_COPY: (usize, usize) = (70, 50);
const EXACT_COPY: (usize, usize) = (95, 95);
/// Namesakes for two tools that share this many lines began as one text.
const COMMON_ORIGIN: (usize, usize) = (30, 0);
/// Likenesses of words. Prompts on one subject that were written apart stay below the first.
const ABOVE_CHANCE: usize = 55;
const SAME_SUBJECT: usize = 35;
const RELATED: usize = 25;
/// By how much a stranger must be closer than the next prompt of its folder.
const CLEAR_LEAD: usize = 5;
/// How many namesakes are weighed for a twin, and how many of its candidates are compared with it in full.
const MAX_NAMESAKES: usize = 64;
const MAX_TRIALS: usize = 4;

/// Two prompts, and the entry that guards them.
pub(super) struct Match<'a> {
    pub(super) primary: &'a Prompt,
    pub(super) twin: &'a Prompt,
    pub(super) entry: Entry,
}

/// Two folders whose files pair by name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Folders {
    pub(super) primary: Template,
    pub(super) twin: Template,
}

/// What speaks for two prompts being twins, besides their text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Clue {
    None,
    Name,
    /// Their names agree, and their folders hold other twins.
    Habit,
}

impl Match<'_> {
    /// The folders of two whole files, if one's name holds the other's. Two plugins that share some prompts are not
    /// meant to share them all.
    pub(super) fn folders(&self) -> Option<Folders> {
        let Self { primary, twin, entry } = self;
        let are_whole = entry.primary == primary.path && entry.twin == twin.path;
        if !are_whole || !primary.is_named() || !twin.is_named() || primary.is_cousin_of(twin) {
            return None;
        }
        let name = if primary.name.len() <= twin.name.len() { &primary.name } else { &twin.name };
        Some(Folders {
            primary: primary.template.around(name, &primary.name)?,
            twin: twin.template.around(name, &twin.name)?,
        })
    }
}

pub(super) fn matches<'a>(prompts: &'a [Prompt], tree: &Tree) -> Vec<Match<'a>> {
    let mut search = Search::new(prompts, tree);
    for twin in 0..prompts.len() {
        search.find_primary(twin);
    }
    let habits: BTreeSet<_> = search.found.iter().filter_map(Match::folders).collect();
    for Folders { primary, twin } in &habits {
        for (index, prompt) in prompts.iter().enumerate() {
            let namesake = twin.name_in(&prompt.path).and_then(|name| search.by_path.get(&*primary.filled(name)));
            if let Some(&namesake) = namesake.filter(|&&namesake| namesake < index) {
                search.try_pair(namesake, index, Clue::Habit);
            }
        }
    }
    search.add_pointers();
    search.found
}

struct Search<'a, 'b> {
    prompts: &'a [Prompt],
    tree: &'b Tree,
    by_path: HashMap<&'a str, usize>,
    by_name: HashMap<&'a str, Vec<usize>>,
    /// For each prompt, a few others with many of its words.
    likes: Vec<BTreeSet<usize>>,
    primary_of: Vec<Option<usize>>,
    found: Vec<Match<'a>>,
}

impl<'a, 'b> Search<'a, 'b> {
    fn new(prompts: &'a [Prompt], tree: &'b Tree) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for (index, prompt) in prompts.iter().enumerate() {
            for name in &prompt.names {
                by_name.entry(&**name).or_default().push(index);
            }
        }
        let sets: Vec<_> = prompts.iter().map(|prompt| prompt.words.clone()).enumerate().collect();
        let mut likes = vec![BTreeSet::new(); prompts.len()];
        for pair in alike(&sets, &sets, ABOVE_CHANCE).iter().filter(|pair| pair.left != pair.right) {
            likes[pair.left].insert(pair.right);
            likes[pair.right].insert(pair.left);
        }
        let by_path = prompts.iter().enumerate().map(|(index, prompt)| (&*prompt.path, index)).collect();
        Self { prompts, tree, by_path, by_name, likes, primary_of: vec![None; prompts.len()], found: Vec::new() }
    }

    fn namesakes(&self, prompt: &Prompt) -> impl Iterator<Item = usize> {
        prompt.names.iter().flat_map(|name| self.by_name[&**name].iter().take(MAX_NAMESAKES)).copied()
    }

    /// Tries the earlier prompts with the twin's name or words, the likeliest first.
    fn find_primary(&mut self, index: usize) {
        let (prompts, twin) = (self.prompts, &self.prompts[index]);
        let mut candidates: BTreeSet<_> = self.namesakes(twin).chain(self.likes[index].iter().copied()).collect();
        if twin.kind == Some(PromptKind::Review) {
            candidates.extend(self.by_name.get("instructions").into_iter().flatten());
        }
        let mut candidates: Vec<_> = candidates.range(..index).copied().collect();
        // Two files that no tool loads are twins only if they are namesakes, each meant for a tool.
        candidates.retain(|&other| {
            let primary = &prompts[other];
            twin.kind.or(primary.kind).is_some()
                || twin.is_for_another_tool_than(primary) && twin.is_namesake_of(primary)
        });
        candidates.sort_by_cached_key(|&other| {
            let primary = &prompts[other];
            let subfolder = |prompt: &'a Prompt| prompt.template.folder().rsplit('/').next();
            Reverse((
                primary.is_namesake_of(twin),
                primary.base() == twin.base(),
                self.primary_of[other].is_none_or(|its| prompts[its].is_cousin_of(primary)),
                primary.kind == twin.kind,
                subfolder(primary) == subfolder(twin),
                // In tenths, so that of two that are about as close the earlier wins.
                primary.words.likeness(&twin.words).div_ceil(10),
            ))
        });
        for other in candidates.into_iter().take(MAX_TRIALS) {
            if prompts[other].is_namesake_of(twin) {
                self.try_pair(other, index, Clue::Name);
            } else if !self.has_rival(index, other) && !self.has_rival(other, index) {
                self.try_pair(other, index, Clue::None);
            }
        }
    }

    /// Whether another prompt in the folder of `favourite` is about as close. Those filled in from one form all are.
    fn has_rival(&self, index: usize, favourite: usize) -> bool {
        let (prompt, best) = (&self.prompts[index], &self.prompts[favourite]);
        let others = self.likes[index].iter().filter(|&&other| other != favourite).map(|&other| &self.prompts[other]);
        let mut neighbours = others.filter(|other| other.template == best.template && other.is_named());
        neighbours.any(|other| prompt.words.likeness(&other.words) + CLEAR_LEAD >= prompt.words.likeness(&best.words))
    }

    fn try_pair(&mut self, primary: usize, twin: usize, clue: Clue) {
        if self.primary_of[twin].is_none()
            && let Some(entry) = entry_for(&self.prompts[primary], &self.prompts[twin], clue, self.tree)
        {
            self.join(primary, twin, entry);
        }
    }

    fn join(&mut self, primary: usize, twin: usize, entry: Entry) {
        self.primary_of[twin] = Some(primary);
        let (primary, twin) = (&self.prompts[primary], &self.prompts[twin]);
        let entry = if twin.is_generated { entry.with("write", false) } else { entry };
        self.found.push(Match { primary, twin, entry });
    }

    /// Pairs each agent that sends its reader to a prompt, if another tool gets that prompt too.
    fn add_pointers(&mut self) {
        let prompts = self.prompts;
        let agents = (0..prompts.len()).filter(|&index| prompts[index].kind == Some(PromptKind::Agent));
        let pointers: Vec<_> = agents.filter_map(|index| Some((index, self.target_of(index)?))).collect();
        for &(index, target) in &pointers {
            let (primary, twin) = (&prompts[target], &prompts[index]);
            let mut others = pointers.iter().filter(|(_, its)| *its == target).map(|(other, _)| &prompts[*other]);
            let is_shared = primary.kind.is_some() && primary.is_for_another_tool_than(twin)
                || twin.is_pointer && others.any(|other| other.is_for_another_tool_than(twin));
            let entry = Entry::new(Mode::Composer, primary.text.address(), twin.text.address()).with("inlines", true);
            if is_shared && self.primary_of[index].is_none() && engine::trial(&entry, self.tree).is_some() {
                self.join(target, index, entry);
            }
        }
    }

    /// The longer namesake that a prompt names, or the one agent that a pointer does.
    fn target_of(&self, index: usize) -> Option<usize> {
        let pointer = &self.prompts[index];
        let is_target = |&other: &usize| {
            let target = &self.prompts[other];
            let says_more = !target.is_pointer && (pointer.is_pointer || target.words.len() > pointer.words.len());
            other != index && self.primary_of[other] != Some(index) && says_more && pointer.points_to(target)
        };
        self.namesakes(pointer).find(is_target).or_else(|| {
            let named = pointer.is_pointer.then(|| pointer.text.named_files(self.tree))?;
            let named = named.iter().filter_map(|path| self.by_path.get(&**path).copied()).filter(is_target);
            let mut agents = named.filter(|&other| self.prompts[other].kind == Some(PromptKind::Agent));
            agents.next().filter(|_| agents.next().is_none())
        })
    }
}

/// The entry for two prompts, if they are twins.
fn entry_for(primary: &Prompt, twin: &Prompt, clue: Clue, tree: &Tree) -> Option<Entry> {
    if primary.is_pointer || primary.words.is_empty() {
        return None;
    }
    let (ours, theirs) = closest_places(primary, twin, tree);
    // A translation or a manual page may hold all the code of a prompt.
    let read = if primary.tool.is_some() && twin.tool.is_some() { Passage::live_source } else { prose };
    let overlap = Overlap::of(&read(&ours), &read(&theirs));
    let entry = |mode| Entry::new(mode, ours.address(), theirs.address());
    if !twin.is_pointer && least_overlap(primary, twin, clue).is_some_and(|least| overlap.reaches(least)) {
        return Some(entry(Mode::Mirror));
    }
    // Only a namesake for another tool, or one made from a source, is taken for a twin with other words.
    let is_from_source = clue == Clue::Habit && primary.tool.is_none();
    let is_for_two = primary.is_for_another_tool_than(twin) && !are_about_their_tools(primary, twin);
    if clue == Clue::None || primary.kind.or(twin.kind).is_none() || !is_for_two && !is_from_source {
        return None;
    }
    let is_restated = || is_paraphrase(primary, twin, clue, overlap).then(|| entry(Mode::Paraphrase));
    composer::recognise(&primary.text, &twin.text, tree).or_else(is_restated)
}

fn is_paraphrase(primary: &Prompt, twin: &Prompt, clue: Clue, overlap: Overlap) -> bool {
    let only_refers = twin.is_pointer || twin.points_to(primary) || primary.points_to(twin);
    if only_refers || primary.words.len().min(twin.words.len()) < MIN_RULE_WORDS {
        return false;
    }
    let have_one_job = primary.kind == twin.kind || primary.is_callable() && twin.is_callable();
    if clue == Clue::Habit {
        return overlap.words >= RELATED;
    }
    let have_one_outline = titles(&primary.text).likeness(&titles(&twin.text)) >= ABOVE_CHANCE;
    overlap.words >= ABOVE_CHANCE
        || have_one_job && (overlap.reaches(COMMON_ORIGIN) || have_one_outline && overlap.words >= SAME_SUBJECT)
}

/// The overlap that makes one prompt a copy of another. `None` if no overlap would.
fn least_overlap(primary: &Prompt, twin: &Prompt, clue: Clue) -> Option<(usize, usize)> {
    let is_in_plugin = |prompt: &Prompt| prompt.loaded.as_ref().is_some_and(|file| file.is_in_plugin);
    // Two prompts of one folder have two jobs, however alike they are, unless one is marked for another tool.
    let are_siblings = primary.template == twin.template && primary.is_named() && twin.is_named();
    if are_siblings && (clue == Clue::None || !primary.is_for_another_tool_than(twin)) {
        None
    } else if primary.is_cousin_of(twin) {
        // Equal files of two projects may be samples, or the output of one scaffolder.
        let is_one_team = primary.base() == twin.base() || is_in_plugin(primary) && is_in_plugin(twin);
        (clue != Clue::None && is_one_team).then_some(EXACT_COPY)
    } else if are_about_their_tools(primary, twin) {
        Some(EXACT_COPY)
    } else if clue == Clue::None {
        (twin.words.len() >= 2 * MIN_RULE_WORDS).then_some(STRANGER_COPY)
    } else {
        Some(NAMESAKE_COPY)
    }
}

/// `claude-expert` in Claude's folder and `gemini-expert` in Gemini's may be alike in form, and must say different things.
fn are_about_their_tools(primary: &Prompt, twin: &Prompt) -> bool {
    let is_so =
        |prompt: &Prompt| prompt.is_named() && prompt.mark().is_some() && prompt.mark() == prompt.tool.as_deref();
    is_so(primary) && is_so(twin)
}

/// A twin may hold its copy in a fence, as a prompt to send on. A hosted reviewer may have just one part of its primary.
fn closest_places(primary: &Prompt, twin: &Prompt, tree: &Tree) -> (Passage, Passage) {
    let closest = |whole: &Prompt, parts: Vec<Passage>, other: &Prompt| {
        let to_beat = (whole.words.likeness(&other.words) + CLEAR_LEAD).max(ABOVE_CHANCE);
        let scored = parts.into_iter().map(|part| (words(&part).likeness(&other.words), part));
        let best = scored.filter(|(likeness, _)| *likeness >= to_beat).min_by_key(|(likeness, _)| Reverse(*likeness));
        best.map_or_else(|| whole.text.clone(), |(_, part)| part)
    };
    let is_part = twin.kind == Some(PromptKind::Review) && primary.kind == Some(PromptKind::Instructions);
    let parts = if is_part { headed_parts(&primary.text, tree) } else { Vec::new() };
    (closest(primary, parts, twin), closest(twin, fences_in(&twin.text, tree), primary))
}

/// The words of its headings. One heading alone is only the prompt's name.
fn titles(text: &Passage) -> WordSet {
    let outline = text.outline();
    let titles: Vec<_> = outline.iter().filter_map(Passage::title).collect();
    if titles.len() > 1 { WordSet::of(&titles.join("\n")) } else { WordSet::default() }
}
