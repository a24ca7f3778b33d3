//! Finds the parts of a prompt that an entry could name, each with an address that leads to it.

use rubric_core::{Pair, Passage, Place, Side, Tree};

use super::names::literal_glob;

/// The title of the text before the first heading.
const TOP: &str = "(top)";
/// A shorter fence holds no rubric.
const MIN_FENCE_LINES: usize = 4;
const PROSE_LANGUAGES: [&str; 6] = ["", "markdown", "md", "text", "txt", "prompt"];

/// A section under a heading, or a numbered item, as both sides have it.
#[derive(Clone, Copy)]
pub(super) struct Counterparts<'a> {
    pub(super) title: &'a str,
    pub(super) primary: &'a Passage,
    pub(super) twin: &'a Passage,
}

pub(super) fn counterparts(pair: &Pair) -> Vec<Counterparts<'_>> {
    let mut found = Vec::new();
    for section in pair.sections() {
        if let (Some(primary), Some(twin)) = (section.passage(Side::Primary), section.passage(Side::Twin))
            && section.title() != TOP
        {
            found.push(Counterparts { title: section.title(), primary, twin });
        }
    }
    found
}

/// The prompt of a file, or why there is none.
pub(super) fn resolve_file(path: &str, tree: &Tree) -> Result<Passage, String> {
    let place: Place = literal_glob(path).parse().map_err(|error: rubric_core::Error| error.to_string())?;
    let found = place.resolve(tree).pop().ok_or("it is gone")?.map_err(|finding| finding.message)?;
    if found.path() == path { Ok(found) } else { Err("its path cannot be written as a place".to_owned()) }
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
    match step_into(place, short_title(heading)?, tree) {
        Some(found) if found.contains(heading) => Some(found),
        _ => resolve(heading.address(), tree),
    }
}

/// A title without the remark in brackets that ends it.
pub(super) fn short_title(heading: &Passage) -> Option<&str> {
    heading.title()?.split(" (").next()
}

/// Each fence of a prompt that could hold a rubric.
pub(super) fn fences_in(whole: &Passage, tree: &Tree) -> Vec<Passage> {
    let Ok(document) = tree.document(whole.path()) else { return Vec::new() };
    let mut found = Vec::new();
    for fence in document.fences() {
        let content = &document.body()[fence.content.clone()];
        if !PROSE_LANGUAGES.contains(&fence.info.trim()) || content.lines().count() < MIN_FENCE_LINES {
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
