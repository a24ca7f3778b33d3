//! Decides which prompts are twins, and which is the primary of each.

use std::collections::{BTreeMap, HashMap};

use rubric_core::Tree;

use super::entry::Entry;
use super::names::Template;
use super::neighbours::{Neighbour, Neighbours};
use super::prompts::Prompt;
use super::{composer, inlines, mirror, paraphrase, verdicts};

/// How many namesakes are tried as the source of a paraphrase or a composer. Each trial runs the real check.
const MAX_TRIALS: usize = 3;
/// Namesakes for two tools that still share this much of the shorter one's wording began as one text.
const MIN_SHARE_OF_ORIGIN: f64 = 0.3;
/// Unless two folders do one job for two tools, one namesake in this many must be a twin for the rest to be so too.
const MAX_NAMESAKES_PER_COPY: usize = 3;

/// Two prompts, and the entries that guard them.
pub(super) struct Twinning<'a> {
    pub(super) primary: &'a Prompt,
    pub(super) twin: &'a Prompt,
    pub(super) entries: Vec<Entry>,
}

/// Two folders whose files pair by name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Folders {
    pub(super) primary: Template,
    pub(super) twin: Template,
}

pub(super) fn twinnings<'a>(prompts: &'a [Prompt], neighbours: &Neighbours<'a>, tree: &Tree) -> Vec<Twinning<'a>> {
    let mut search = Search {
        prompts,
        neighbours,
        tree,
        primary_of: vec![None; prompts.len()],
        has_twin: vec![false; prompts.len()],
        found: Vec::new(),
    };
    // A file that no tool loads is a source only if a loaded one comes after it. So the loaded ones choose first.
    let (loaded, others): (Vec<_>, Vec<_>) = (0..prompts.len()).partition(|&index| prompts[index].loaded.is_some());
    for twin in loaded.into_iter().chain(others) {
        if !search.has_twin[twin] {
            search.find_primary(twin);
        }
    }
    search.add_drifted_namesakes();
    search.found
}

impl Twinning<'_> {
    /// Whether it is sure enough, and usual enough, to expect more twins beside it.
    fn speaks_for_its_folders(&self) -> bool {
        !self.primary.is_cousin_of(self.twin) && self.entries.iter().all(|entry| !entry.is_far_apart)
    }

    /// Whether one entry guards the two, from top to bottom.
    pub(super) fn covers_whole_files(&self) -> bool {
        matches!(&self.entries[..], [entry] if entry.primary == self.primary.path && entry.twin == self.twin.path)
    }

    /// The folders of the two, if one's name holds the other's.
    pub(super) fn folders(&self) -> Option<Folders> {
        let (primary, twin) = (self.primary, self.twin);
        if primary.is_instructions() || twin.is_instructions() {
            return None;
        }
        let name = if primary.name.len() <= twin.name.len() { &primary.name } else { &twin.name };
        Some(Folders {
            primary: primary.shelf.around(name, &primary.name)?,
            twin: twin.shelf.around(name, &twin.name)?,
        })
    }
}

struct Search<'a, 'b> {
    prompts: &'a [Prompt],
    neighbours: &'b Neighbours<'a>,
    tree: &'b Tree,
    primary_of: Vec<Option<usize>>,
    has_twin: Vec<bool>,
    found: Vec<Twinning<'a>>,
}

/// How good a primary is for a twin. The greater is better, and the first field counts most.
#[derive(PartialEq, PartialOrd)]
struct Fitness {
    is_namesake: bool,
    is_in_same_base: bool,
    is_original: bool,
    is_same_kind: bool,
    is_in_same_subfolder: bool,
    /// In tenths, so that of two that are about as close the earlier wins.
    closeness: f64,
}

impl Search<'_, '_> {
    fn find_primary(&mut self, twin: usize) {
        let candidates = self.candidates(twin);
        let prompt = &self.prompts[twin];
        let mut trials = 0;
        for candidate in candidates {
            let primary = &self.prompts[candidate.index];
            let mut entries = Vec::new();
            if self.is_copy(twin, candidate) {
                entries.push(mirror::entry(primary, prompt, candidate.shares, self.tree));
            } else if may_be_rewritten(primary, prompt) && trials < MAX_TRIALS {
                trials += 1;
                entries = self.rewritten(primary, prompt, candidate);
            }
            if !entries.is_empty() {
                return self.join(candidate.index, twin, entries);
            }
        }
    }

    /// The neighbours that could be the primary of a prompt, the best first.
    fn candidates(&self, twin: usize) -> Vec<Neighbour> {
        let prompt = &self.prompts[twin];
        let mut candidates = self.neighbours.of(twin).to_vec();
        candidates.retain(|candidate| match prompt.loaded {
            Some(_) => candidate.index < twin,
            None => self.prompts[candidate.index].loaded.is_some() || self.has_twin[candidate.index],
        });
        candidates.retain(|candidate| !self.prompts[candidate.index].is_bare_reference());
        candidates.sort_by(|a, b| {
            let by_fitness = self.fitness(*b, prompt).partial_cmp(&self.fitness(*a, prompt));
            by_fitness.unwrap_or(std::cmp::Ordering::Equal).then(a.index.cmp(&b.index))
        });
        candidates
    }

    fn fitness(&self, candidate: Neighbour, twin: &Prompt) -> Fitness {
        let primary = &self.prompts[candidate.index];
        Fitness {
            is_namesake: primary.is_namesake_of(twin),
            is_in_same_base: primary.base() == twin.base(),
            is_original: self.primary_of[candidate.index].is_none_or(|its| self.prompts[its].is_cousin_of(primary)),
            is_same_kind: primary.kind() == twin.kind(),
            is_in_same_subfolder: primary.shelf.folder().rsplit('/').next() == twin.shelf.folder().rsplit('/').next(),
            closeness: (candidate.shares.of_longer * 10.0).round(),
        }
    }

    fn is_copy(&self, twin: usize, candidate: Neighbour) -> bool {
        let (primary, prompt) = (&self.prompts[candidate.index], &self.prompts[twin]);
        let is_namesake = primary.is_namesake_of(prompt);
        mirror::is_copy(primary, prompt, candidate.shares, is_namesake, self.tree)
            && (is_namesake || self.neighbours.is_clear_match(twin, candidate))
    }

    /// The entries for a namesake that is no plain copy.
    fn rewritten(&self, primary: &Prompt, twin: &Prompt, candidate: Neighbour) -> Vec<Entry> {
        if let Some(entry) = mirror::in_fence(primary, twin, 0.0, self.tree) {
            return vec![entry];
        }
        let mut entries = composer::recognise(&primary.text, &twin.text, self.tree);
        if entries.is_empty() {
            entries.extend(inlines::recognise(&primary.text, &twin.text, self.tree));
            // The template around an inlined rubric may restate other parts of the primary.
            if !entries.is_empty() {
                entries.extend(paraphrase::by_labels(&primary.text, &twin.text, self.tree));
            }
        }
        if entries.is_empty() && has_own_rubrics(primary, twin) {
            entries = paraphrase::recognise(&primary.text, &twin.text, self.tree);
        }
        if entries.is_empty() && have_same_job(primary, twin) && candidate.shares.of_shorter >= MIN_SHARE_OF_ORIGIN {
            entries.extend(drifted(primary, twin));
        }
        if let Some(first) = entries.first_mut() {
            composer::add_tags(first, &primary.text, &twin.text, self.tree);
            entries.extend(verdicts::recognise(&primary.text, &twin.text, &entries, self.tree));
        }
        entries
    }

    /// Between two folders that hold twins, a namesake is a twin too, however far it has drifted.
    fn add_drifted_namesakes(&mut self) {
        let mut confirmed: BTreeMap<Folders, usize> = BTreeMap::new();
        for twinning in self.found.iter().filter(|twinning| twinning.speaks_for_its_folders()) {
            if let Some(folders) = twinning.folders() {
                *confirmed.entry(folders).or_default() += 1;
            }
        }
        let by_path: HashMap<_, _> = self.prompts.iter().enumerate().map(|(index, it)| (&*it.path, index)).collect();
        for (folders, copies) in confirmed {
            let namesakes = self.lone_namesakes(&folders, &by_path);
            let is_common = namesakes.len() + copies <= copies * MAX_NAMESAKES_PER_COPY;
            for (primary, twin) in namesakes {
                let (first, second) = (&self.prompts[primary], &self.prompts[twin]);
                let shares = first.wording.shares(&second.wording);
                // Names that differ by the folders' prefix, such as `ship` and `cmd-ship`, are known only now.
                if !first.is_bare_reference() && mirror::is_copy(first, second, shares, true, self.tree) {
                    self.join(primary, twin, vec![mirror::entry(first, second, shares, self.tree)]);
                } else if (is_common || first.is_for_another_tool_than(second) && have_same_job(first, second))
                    && let Some(entry) = drifted(first, second)
                {
                    self.join(primary, twin, vec![entry]);
                }
            }
        }
    }

    /// The namesakes of two folders that are not yet joined, even through a third file.
    fn lone_namesakes(&self, folders: &Folders, by_path: &HashMap<&str, usize>) -> Vec<(usize, usize)> {
        let mut namesakes = Vec::new();
        for path in self.tree.glob(&folders.twin.glob()).files {
            let Some(name) = folders.twin.name_in(&path) else { continue };
            let (Some(&primary), Some(&twin)) = (by_path.get(&*folders.primary.filled(name)), by_path.get(&*path))
            else {
                continue;
            };
            if self.original(primary) != self.original(twin) && self.primary_of[twin].is_none() {
                namesakes.push((primary, twin));
            }
        }
        namesakes
    }

    /// The first of the chain of primaries above a prompt.
    fn original(&self, mut index: usize) -> usize {
        while let Some(primary) = self.primary_of[index] {
            index = primary;
        }
        index
    }

    fn join(&mut self, primary: usize, twin: usize, entries: Vec<Entry>) {
        if self.original(primary) == twin {
            return;
        }
        self.primary_of[twin] = Some(primary);
        self.has_twin[primary] = true;
        self.found.push(Twinning { primary: &self.prompts[primary], twin: &self.prompts[twin], entries });
    }
}

/// Only a namesake for another tool is taken for a twin with other words.
fn may_be_rewritten(primary: &Prompt, twin: &Prompt) -> bool {
    let is_about_two_tools = primary.is_about_its_tool() && twin.is_about_its_tool();
    primary.is_namesake_of(twin) && primary.is_for_another_tool_than(twin) && !is_about_two_tools
}

/// Tools that have no commands take them as skills, so those two count as one kind.
fn have_same_job(primary: &Prompt, twin: &Prompt) -> bool {
    primary.kind() == twin.kind() || primary.is_callable() && twin.is_callable()
}

fn has_own_rubrics(primary: &Prompt, twin: &Prompt) -> bool {
    !primary.points_to(twin) && !twin.points_to(primary) && !primary.points_away_from(twin)
}

/// The entry for twins that have drifted far apart, unless one only stands in for the other.
fn drifted(primary: &Prompt, twin: &Prompt) -> Option<Entry> {
    if primary.is_stub() || twin.is_stub() || !has_own_rubrics(primary, twin) {
        return None;
    }
    Some(paraphrase::loose(&primary.text, &twin.text))
}
