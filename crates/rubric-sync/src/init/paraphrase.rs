//! Recognises a twin that says the same in its own words.

use rubric_core::{Mode, Pair, Passage, Side, Tree};

use super::composer::numberings;
use super::entry::{Entry, counterparts, narrowest, places_in, resolve};
use super::likeness::Features;

/// How much of its subject the shorter side shares: under titles that agree, and with no title to go by.
const MIN_OVERLAP: f64 = 0.4;
const MIN_UNTITLED_OVERLAP: f64 = 0.55;
/// Prompts with this many words of content share this much more by chance, above all when one template made both.
const LONG_SUBJECT: f64 = 200.0;
const CHANCE_OVERLAP: f64 = 0.2;
/// A long section holds most words of any short one.
const MIN_UNTITLED_SHARE_OF_LONGER: f64 = 0.3;
/// Fewer shared words than this are chance.
const MIN_SHARED: usize = 3;
const MIN_UNTITLED_SHARED: usize = 6;
/// Past this many lone sections on a side, none are paired by their text.
const MAX_LONE: usize = 60;

pub(super) fn recognise(primary: &Passage, twin: &Passage, tree: &Tree) -> Vec<Entry> {
    let patterns: Vec<_> = [None].into_iter().chain(numberings(primary).into_iter().take(1).map(Some)).collect();
    let places = places_in(twin, tree);
    let trials = places.iter().flat_map(|place| {
        patterns.iter().filter_map(move |sections| by_headings(primary, place, sections.clone(), tree))
    });
    // The first of equals is the plainest.
    if let Some((_, entry)) = trials.min_by_key(|(score, _)| std::cmp::Reverse(*score)) {
        return vec![entry];
    }
    let labelled = by_labels(primary, twin, tree);
    let has_no_headings = |place: &Passage| place.outline().len() <= 2;
    if labelled.is_empty() && has_no_headings(primary) && has_no_headings(twin) && is_alike(primary, twin) {
        return vec![Entry::new(Mode::Paraphrase, primary.address(), twin.address())];
    }
    labelled
}

/// An entry that pairs the headings of two places, and by how many its paired sections outweigh the lone ones.
fn by_headings(primary: &Passage, twin: &Passage, sections: Option<String>, tree: &Tree) -> Option<(isize, Entry)> {
    let mut entry = Entry { sections, ..Entry::new(Mode::Paraphrase, primary.address(), twin.address()) };
    let wide = entry.only_pair(tree)?;
    entry.pair.extend(lone_likes(&wide));
    let wide = if entry.pair.is_empty() { wide } else { entry.only_pair(tree)? };
    let (ours, theirs): (Vec<_>, Vec<_>) = counterparts(&wide).into_iter().unzip();
    // A place is narrowed only where most of it has no counterpart.
    let narrowed = |place: &Passage, parts: &[&Passage]| {
        let is_mostly_paired = entry.sections.is_none() && 2 * parts.len() >= place.outline().len();
        if is_mostly_paired { place.address().to_owned() } else { narrowest(place, parts, tree).address().to_owned() }
    };
    let entry = Entry { primary: narrowed(primary, &ours), twin: narrowed(twin, &theirs), ..entry.clone() };
    let pair = entry.only_pair(tree)?;
    let subjects = counterparts(&pair).into_iter().map(|(ours, theirs)| [ours, theirs].map(Features::subject));
    let subjects: Vec<_> = subjects.filter(|sides| sides.iter().any(|side| side.len() > 0)).collect();
    let shared: usize = subjects.iter().map(|[ours, theirs]| ours.shared(theirs)).sum();
    let shorter: usize = subjects.iter().map(|[ours, theirs]| ours.len().min(theirs.len())).sum();
    let [lone_ours, lone_theirs] = [Side::Primary, Side::Twin].map(|side| lone(&pair, side).len());
    // Sections that were paired by their text are weak evidence, unless nearly all pair.
    let titled = subjects.len().saturating_sub(entry.pair.len());
    let is_most = titled >= lone_ours.min(lone_theirs) && 3 * titled >= lone_ours.max(lone_theirs) && titled > 0
        || subjects.len() > lone_ours + lone_theirs;
    let length = Features::subject(primary).len().min(Features::subject(twin).len());
    let needed = MIN_OVERLAP + CHANCE_OVERLAP * (length as f64 / LONG_SUBJECT).min(1.0);
    let is_confirmed = shared >= MIN_SHARED && shared as f64 >= needed * shorter as f64;
    let score = 2 * subjects.len() as isize - (lone_ours + lone_theirs) as isize;
    (is_most && is_confirmed && (subjects.len() > 1 || lone_ours + lone_theirs == 0)).then_some((score, entry))
}

/// The headings that only one side has.
fn lone(pair: &Pair, side: Side) -> Vec<&Passage> {
    let alone = pair
        .sections()
        .iter()
        .filter(|section| section.passage(Side::Primary).zip(section.passage(Side::Twin)).is_none());
    alone.filter_map(|section| section.passage(side)).collect()
}

/// The titles of lone sections that are each other's best match by text, and of the two documents.
fn lone_likes(pair: &Pair) -> Vec<(String, String)> {
    let read = |side| {
        lone(pair, side).into_iter().take(MAX_LONE).map(|part| (part, Features::subject(part))).collect::<Vec<_>>()
    };
    let (ours, theirs) = (read(Side::Primary), read(Side::Twin));
    let best = |subject: &Features, among: &[(&Passage, Features)]| {
        (0..among.len()).max_by_key(|&index| subject.shared(&among[index].1))
    };
    let like = |(index, (part, subject)): (usize, &(&Passage, Features))| {
        let (other, their_subject) = &theirs[best(subject, &theirs)?];
        let is_mutual = best(their_subject, &ours) == Some(index)
            && are_alike(subject, their_subject)
            && subject.share_in(their_subject).min(their_subject.share_in(subject)) >= MIN_UNTITLED_SHARE_OF_LONGER;
        Some((part.title()?.to_owned(), other.title()?.to_owned())).filter(|_| is_mutual)
    };
    let mut likes: Vec<_> = ours.iter().enumerate().filter_map(like).collect();
    let title = |parts: &[(&Passage, Features)]| {
        Some(parts.first().filter(|(part, _)| part.source().starts_with("# "))?.0.title()?.to_owned())
    };
    let is_free = |(ours, theirs): &(String, String)| likes.iter().all(|like| like.0 != *ours && like.1 != *theirs);
    likes.extend(title(&ours).zip(title(&theirs)).filter(is_free));
    likes
}

/// A template may mark its parts with labels in capitals, such as `THE BAR (read carefully):`, in place of headings.
fn by_labels(primary: &Passage, twin: &Passage, tree: &Tree) -> Vec<Entry> {
    let Ok(document) = tree.document(twin.path()) else { return Vec::new() };
    let mut entries = Vec::new();
    for fence in document.fences() {
        let labels: Vec<_> = document.body()[fence.content.clone()].lines().filter_map(label).collect();
        for (index, label) in labels.iter().enumerate() {
            let end = labels.get(index + 1).map(|next| format!(" > to:{next}")).unwrap_or_default();
            let ours = resolve(&format!("{} > {label}", primary.address()), tree);
            let titled = ours.as_ref().and_then(Passage::title).and_then(|title| title.split(" (").next());
            let ours = titled.and_then(|title| resolve(&format!("{} > {title}", primary.address()), tree));
            let theirs = resolve(&format!("{} > from:{label}{end}", twin.address()), tree);
            if let Some((ours, theirs)) = ours.zip(theirs).filter(|(ours, theirs)| is_alike(ours, theirs)) {
                entries.push(Entry::new(Mode::Paraphrase, ours.address(), theirs.address()));
            }
        }
    }
    entries
}

fn label(line: &str) -> Option<&str> {
    let end = line.find(|c: char| !c.is_ascii_uppercase() && c != ' ')?;
    let is_label = line[end..].starts_with([':', '(', '+', '&', '/']) && line.contains(':') && !line.starts_with(' ');
    Some(line[..end].trim_end()).filter(|label| is_label && label.len() > 2)
}

fn is_alike(first: &Passage, second: &Passage) -> bool {
    are_alike(&Features::subject(first), &Features::subject(second))
}

fn are_alike(first: &Features, second: &Features) -> bool {
    first.shared(second) >= MIN_UNTITLED_SHARED && first.overlap(second) >= MIN_UNTITLED_OVERLAP
}
