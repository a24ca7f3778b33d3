//! Recognises a twin that says the same in its own words.

use rubric_core::{Mode, Pair, Passage, Side, Tree};

use super::composer::numberings;
use super::entry::Entry;
use super::likeness::{Features, share};
use super::places::{counterparts, fences_in, narrowest, short_title, step_into};

/// How much of its subject the shorter side shares: under titles that agree, and with no title to go by.
const MIN_OVERLAP: f64 = 0.4;
const MIN_UNTITLED_OVERLAP: f64 = 0.55;
/// Prompts with this many words of content share this much more by chance, above all when one template made both.
const LONG_SUBJECT: usize = 200;
const CHANCE_OVERLAP: f64 = 0.2;
/// A long section holds most words of any short one.
const MIN_UNTITLED_SHARE_OF_LONGER: f64 = 0.3;
/// Fewer shared words than this are chance.
const MIN_SHARED: usize = 3;
const MIN_UNTITLED_SHARED: usize = 6;
/// Past this many lone sections on a side, none are paired by their text.
const MAX_LONE: usize = 60;

/// An entry that pairs headings, and by how many its paired sections outweigh the lone ones.
struct Scored {
    entry: Entry,
    score: isize,
}

pub(super) fn recognise(primary: &Passage, twin: &Passage, tree: &Tree) -> Vec<Entry> {
    if let Some(entry) = by_headings(primary, twin, tree) {
        return vec![entry];
    }
    let labelled = by_labels(primary, twin, tree);
    let have_headings = primary.outline().len() > 2 || twin.outline().len() > 2;
    if labelled.is_empty() && !have_headings && is_alike(primary, twin) {
        return vec![entry(primary, twin)];
    }
    labelled
}

/// The entry for twins that have drifted far apart.
pub(super) fn loose(primary: &Passage, twin: &Passage) -> Entry {
    Entry { is_far_apart: true, ..entry(primary, twin) }
}

/// An entry for two places, with the titles that only their text pairs.
pub(super) fn with_paired_titles(mut entry: Entry, tree: &Tree) -> Option<Entry> {
    entry.pair.extend(lone_likes(&entry.trial(tree)?));
    Some(entry)
}

fn entry(primary: &Passage, twin: &Passage) -> Entry {
    Entry::new(Mode::Paraphrase, primary.address(), twin.address())
}

/// The best entry for the whole twin or one of its fences, by all headings or by the numbered ones.
fn by_headings(primary: &Passage, twin: &Passage, tree: &Tree) -> Option<Entry> {
    let mut patterns = vec![None];
    patterns.extend(numberings(primary).into_iter().take(1).map(Some));
    let mut best: Option<Scored> = None;
    for place in [twin.clone()].into_iter().chain(fences_in(twin, tree)) {
        for sections in &patterns {
            let Some(trial) = try_headings(primary, &place, sections.clone(), tree) else { continue };
            // The first of equals is the plainest.
            if best.as_ref().is_none_or(|best| trial.score > best.score) {
                best = Some(trial);
            }
        }
    }
    best.map(|best| best.entry)
}

fn try_headings(primary: &Passage, twin: &Passage, sections: Option<String>, tree: &Tree) -> Option<Scored> {
    let mut entry = with_paired_titles(Entry { sections, ..entry(primary, twin) }, tree)?;
    let wide = entry.trial(tree)?;
    let (ours, theirs): (Vec<_>, Vec<_>) = counterparts(&wide).iter().map(|both| (both.primary, both.twin)).unzip();
    entry.primary = narrowed(primary, &ours, &entry, tree);
    entry.twin = narrowed(twin, &theirs, &entry, tree);
    let evidence = Evidence::of(&entry.trial(tree)?);
    let length = Features::subject(primary).len().min(Features::subject(twin).len());
    if !evidence.has_same_outline(entry.pair.len()) || !evidence.has_same_subject(length) {
        return None;
    }
    Some(Scored { entry, score: 2 * evidence.paired as isize - evidence.lone() as isize })
}

/// A place is narrowed only where most of it has no counterpart.
fn narrowed(place: &Passage, paired: &[&Passage], entry: &Entry, tree: &Tree) -> String {
    if entry.sections.is_none() && 2 * paired.len() >= place.outline().len() {
        return place.address().to_owned();
    }
    narrowest(place, paired, tree).address().to_owned()
}

/// What speaks for and against two places being twins.
#[derive(Default)]
struct Evidence {
    /// The sections with text that both sides have.
    paired: usize,
    lone_in_primary: usize,
    lone_in_twin: usize,
    /// Over the paired sections: the words of content that both sides have, and that the shorter has.
    shared_words: usize,
    shorter_words: usize,
}

impl Evidence {
    fn of(pair: &Pair) -> Self {
        let mut evidence = Self {
            lone_in_primary: lone(pair, Side::Primary).len(),
            lone_in_twin: lone(pair, Side::Twin).len(),
            ..Self::default()
        };
        for both in counterparts(pair) {
            let (ours, theirs) = (Features::subject(both.primary), Features::subject(both.twin));
            evidence.paired += usize::from(ours.len() + theirs.len() > 0);
            evidence.shared_words += ours.shares(&theirs).count;
            evidence.shorter_words += ours.len().min(theirs.len());
        }
        evidence
    }

    fn lone(&self) -> usize {
        self.lone_in_primary + self.lone_in_twin
    }

    /// Sections that were paired by their text are weak evidence, unless nearly all pair.
    fn has_same_outline(&self, paired_by_text: usize) -> bool {
        let titled = self.paired.saturating_sub(paired_by_text);
        let (fewer, more) = (self.lone_in_primary.min(self.lone_in_twin), self.lone_in_primary.max(self.lone_in_twin));
        let is_most = titled > 0 && titled >= fewer && 3 * titled >= more || self.paired > self.lone();
        is_most && (self.paired > 1 || self.lone() == 0)
    }

    /// `length` is the number of words of content in the shorter prompt.
    fn has_same_subject(&self, length: usize) -> bool {
        let needed = MIN_OVERLAP + CHANCE_OVERLAP * share(length, LONG_SUBJECT).min(1.0);
        self.shared_words >= MIN_SHARED && share(self.shared_words, self.shorter_words) >= needed
    }
}

/// The headings that only one side has.
fn lone(pair: &Pair, side: Side) -> Vec<&Passage> {
    let mut found = Vec::new();
    for section in pair.sections() {
        if section.passage(Side::Primary).is_none() || section.passage(Side::Twin).is_none() {
            found.extend(section.passage(side));
        }
    }
    found
}

/// A section that only one side has.
struct Lone<'a> {
    title: &'a str,
    is_file_title: bool,
    subject: Features,
}

impl<'a> Lone<'a> {
    fn all(pair: &'a Pair, side: Side) -> Vec<Self> {
        let mut all = Vec::new();
        for part in lone(pair, side).into_iter().take(MAX_LONE) {
            let Some(title) = part.title() else { continue };
            let is_file_title = all.is_empty() && part.source().starts_with("# ");
            all.push(Self { title, is_file_title, subject: Features::subject(part) });
        }
        all
    }

    fn closest<'b>(&self, others: &'b [Self]) -> Option<&'b Self> {
        others.iter().max_by_key(|other| self.subject.shares(&other.subject).count)
    }
}

/// The titles of lone sections that are each other's best match by text, and of the two documents.
fn lone_likes(pair: &Pair) -> Vec<(String, String)> {
    let (ours, theirs) = (Lone::all(pair, Side::Primary), Lone::all(pair, Side::Twin));
    let mut likes = Vec::new();
    for own in &ours {
        let Some(other) = own.closest(&theirs) else { continue };
        let is_mutual = other.closest(&ours).is_some_and(|back| std::ptr::eq(back, own));
        let shares = own.subject.shares(&other.subject);
        if is_mutual
            && shares.count >= MIN_UNTITLED_SHARED
            && shares.reach(MIN_UNTITLED_OVERLAP, MIN_UNTITLED_SHARE_OF_LONGER)
        {
            likes.push((own.title.to_owned(), other.title.to_owned()));
        }
    }
    if let (Some(own), Some(other)) = (ours.first(), theirs.first())
        && own.is_file_title
        && other.is_file_title
        && likes.iter().all(|(primary, twin)| primary != own.title && twin != other.title)
    {
        likes.push((own.title.to_owned(), other.title.to_owned()));
    }
    likes
}

/// A template may mark its parts with labels in capitals, such as `THE BAR (read carefully):`, in place of headings.
pub(super) fn by_labels(primary: &Passage, twin: &Passage, tree: &Tree) -> Vec<Entry> {
    let Ok(document) = tree.document(twin.path()) else { return Vec::new() };
    let mut entries = Vec::new();
    for fence in document.fences() {
        let labels: Vec<_> = document.body()[fence.content.clone()].lines().filter_map(label).collect();
        for (index, label) in labels.iter().enumerate() {
            let end = labels.get(index + 1).map(|next| format!(" > to:{next}")).unwrap_or_default();
            if let Some(ours) = heading_for(label, primary, tree)
                && let Some(theirs) = step_into(twin, &format!("from:{label}{end}"), tree)
                && is_alike(&ours, &theirs)
            {
                entries.push(entry(&ours, &theirs));
            }
        }
    }
    entries
}

/// The heading that a label stands for, addressed in the heading's own letter case.
fn heading_for(label: &str, primary: &Passage, tree: &Tree) -> Option<Passage> {
    step_into(primary, short_title(&step_into(primary, label, tree)?)?, tree)
}

fn label(line: &str) -> Option<&str> {
    let (capitals, rest) = line.split_at(line.find(|c: char| !c.is_ascii_uppercase() && c != ' ')?);
    let is_label = rest.starts_with([':', '(', '+', '&', '/']) && rest.contains(':') && !line.starts_with(' ');
    if is_label && capitals.trim_end().len() > 2 { Some(capitals.trim_end()) } else { None }
}

fn is_alike(first: &Passage, second: &Passage) -> bool {
    let shares = Features::subject(first).shares(&Features::subject(second));
    shares.count >= MIN_UNTITLED_SHARED && shares.of_shorter >= MIN_UNTITLED_OVERLAP
}
