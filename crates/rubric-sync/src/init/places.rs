//! Finds the parts of a prompt that an entry could name, each with an address that leads to it.

use rubric_core::{Passage, Place, Tree, literal_glob};

/// A shorter fence holds no rubric.
const MIN_FENCE_LINES: usize = 4;

/// The prompt of a file, unless it cannot be read, or its path cannot be written as a place.
pub(super) fn resolve_file(path: &str, tree: &Tree) -> Option<Passage> {
    resolve(&literal_glob(path), tree).filter(|found| found.path() == path)
}

/// Where one more step leads from a place.
pub(super) fn step_into(place: &Passage, step: &str, tree: &Tree) -> Option<Passage> {
    resolve(&format!("{} > {step}", place.address()), tree)
}

pub(super) fn resolve(address: &str, tree: &Tree) -> Option<Passage> {
    address.parse::<Place>().ok()?.resolve(tree).pop()?.ok()
}

/// The deepest heading of a place that holds all of `parts` below it, or else the place. A title that heads the
/// whole place narrows nothing, and is passed over.
pub(super) fn narrowest(place: &Passage, parts: &[&Passage], tree: &Tree) -> Passage {
    let outline = place.outline();
    let headings = outline.get(1..).unwrap_or_default();
    let first_line = parts.iter().map(|part| part.location().line).min().unwrap_or(0);
    for heading in headings.iter().rev().filter(|heading| heading.location().line < first_line) {
        let Some(whole) = with_subsections(place, heading, tree) else { continue };
        if parts.iter().all(|part| whole.contains(part)) {
            let is_all = headings.iter().all(|heading| whole.contains(heading));
            return if is_all { place.clone() } else { whole };
        }
    }
    place.clone()
}

/// A heading with all that is under it, by the shortest address that tells it from the others.
pub(super) fn with_subsections(place: &Passage, heading: &Passage, tree: &Tree) -> Option<Passage> {
    let without_remark = heading.title()?.split(" (").next()?;
    match step_into(place, without_remark, tree) {
        Some(found) if found.contains(heading) => Some(found),
        _ => resolve(heading.address(), tree),
    }
}

/// Each heading of a place, with all that is under it.
pub(super) fn headed_parts(place: &Passage, tree: &Tree) -> Vec<Passage> {
    place.outline().iter().filter_map(|heading| with_subsections(place, heading, tree)).collect()
}

/// Each fence of a prompt that could hold a rubric.
pub(super) fn fences_in(whole: &Passage, tree: &Tree) -> Vec<Passage> {
    let Ok(document) = tree.document(whole.path()) else { return Vec::new() };
    let mut found = Vec::new();
    for fence in document.fences() {
        let content = &document.body()[fence.content.clone()];
        if !fence.holds_prose() || content.lines().count() < MIN_FENCE_LINES {
            continue;
        }
        let fixed_lines = content.lines().filter(|line| !line.contains("{{"));
        let openings = fixed_lines.map(|line| opening_words(line.trim_start_matches(['#', ' ']), 5));
        let mut openings = openings.filter(|opening| !opening.is_empty()).take(3);
        found.extend(openings.find_map(|opening| step_into(whole, &format!("fence:{opening}"), tree)));
    }
    found
}

pub(super) fn opening_words(text: &str, count: usize) -> String {
    text.split_whitespace().take(count).collect::<Vec<_>>().join(" ").chars().take(40).collect()
}
