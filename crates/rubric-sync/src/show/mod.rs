//! `rubric-sync show`: what is guarded, and how it stands.

mod json;
mod layout;
mod sides;
mod table;

use std::collections::HashMap;
use std::process::ExitCode;

use rubric_core::{
    Error, Finding, Format, Outcome, Pair, Passage, Place, Report, Section, Side, State, Unguarded, passages,
};

use crate::console::{self, Console};
use crate::project::{Project, usual_request};
use layout::Page;

/// A passage is compared only with the pinned places that reach into the same blocks of its file.
const BLOCK_BYTES: usize = 4096;

/// The checked twins and the pins, by file.
struct View<'a> {
    outcome: &'a Outcome,
    readers: HashMap<&'a str, Vec<(&'a Pair, Side)>>,
    /// The places of the pins with their ids, by file and block.
    pinned: HashMap<(String, usize), Vec<(&'a str, Passage)>>,
}

pub(crate) fn run(project: &Project<'_>, place: Option<&Place>, console: Console) -> Result<ExitCode, Error> {
    let outcome = project.check(&usual_request());
    let view = View::new(project, &outcome);
    let mut page = Page::for_stdout();
    let Some(place) = place else {
        let pairs: Vec<_> = outcome.pairs.iter().collect();
        table::write(&mut page, &view, &pairs);
        table::write_footer(&mut page, &Report::new(crate::TOOL, outcome.findings.clone()), pairs.is_empty());
        return finish(&page, || json::of_pairs(&view, &pairs), console);
    };
    let (found, problems): (Vec<_>, Vec<_>) =
        passages(&project.config, project.tree(), place).into_iter().partition(Result::is_ok);
    let found: Vec<_> = found.into_iter().flatten().collect();
    let pairs = pairs_inside(&outcome, place, &found);
    if !pairs.is_empty() {
        table::write(&mut page, &view, &pairs);
        return finish(&page, || json::of_pairs(&view, &pairs), console);
    }
    match (outcome.sections_at(place, project.tree()), problems.into_iter().find_map(Result::err)) {
        (Ok(sections), _) => {
            sections.iter().for_each(|(pair, section)| sides::write_section(&mut page, &view, pair, section));
            finish(&page, || json::of_sections(&view, &sections), console)
        }
        (Err(_), None) => {
            found.iter().for_each(|passage| sides::write_passage(&mut page, &view, passage));
            finish(&page, || json::of_sections(&view, &[]), console)
        }
        (Err(_), Some(problem)) if place.path().is_some() => {
            Err(Error::Usage(format!("`{place}`: {}", problem.message)))
        }
        (Err(error), _) => Err(error),
    }
}

/// The pairs of which a place takes in a whole side.
fn pairs_inside<'a>(outcome: &'a Outcome, place: &Place, found: &[Passage]) -> Vec<&'a Pair> {
    let name = place.to_string();
    let is_meant = |pair: &&Pair| match name.strip_prefix('@') {
        Some(name) => pair.name() == name || pair.name().split('/').next() == Some(name),
        None => Side::BOTH.iter().any(|&side| found.iter().any(|passage| passage.contains(pair.passage(side)))),
    };
    outcome.pairs.iter().filter(is_meant).collect()
}

fn finish(page: &Page, json: impl Fn() -> serde_json::Value, console: Console) -> Result<ExitCode, Error> {
    match console.format {
        Format::Json => console::print(&rubric_core::printable_json(&json()))?,
        Format::Line | Format::Pretty => console::print(page.text())?,
        _ => {
            return Err(Error::Usage(
                "`show` reports no findings; use `--format json`, or leave the format out".into(),
            ));
        }
    }
    Ok(ExitCode::SUCCESS)
}

impl<'a> View<'a> {
    fn new(project: &'a Project<'_>, outcome: &'a Outcome) -> Self {
        let mut pinned: HashMap<_, Vec<_>> = HashMap::new();
        let mut resolved = HashMap::new();
        for pin in project.config.pins().iter().filter(|pin| project.config.level(pin.id(), pin.level()).is_some()) {
            for place in pin.places() {
                let found = resolved.entry(place).or_insert_with(|| passages(&project.config, project.tree(), place));
                for passage in found.iter().flatten() {
                    blocks(passage)
                        .for_each(|block| pinned.entry(block).or_default().push((pin.id(), passage.clone())));
                }
            }
        }
        let mut readers: HashMap<_, Vec<_>> = HashMap::new();
        for (pair, side) in outcome.pairs.iter().flat_map(|pair| Side::BOTH.map(|side| (pair, side))) {
            readers.entry(pair.passage(side).path()).or_default().push((pair, side));
        }
        Self { outcome, readers, pinned }
    }

    fn unguarded(&self, side: &Passage) -> Vec<Unguarded> {
        Unguarded::all_in(side, self.readers.get(side.path()).map_or(&[], Vec::as_slice))
    }

    /// The ids of the pins that guard something in these passages.
    fn pins_on<'p>(&self, passages: impl IntoIterator<Item = &'p Passage>) -> Vec<&'a str> {
        let on_one = |passage: &'p Passage| {
            let pins = blocks(passage).filter_map(|block| self.pinned.get(&block)).flatten();
            pins.filter(move |(_, place)| place.overlaps(passage)).map(|(id, _)| *id)
        };
        let mut ids: Vec<_> = passages.into_iter().flat_map(on_one).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    fn pins_of(&self, section: &Section) -> Vec<&'a str> {
        self.pins_on(Side::BOTH.iter().filter_map(|&side| section.passage(side)))
    }

    fn findings_of(&self, section: &Section) -> impl Iterator<Item = &Finding> {
        self.outcome.findings.iter().filter(|finding| finding.place.as_deref() == Some(section.address()))
    }
}

fn blocks(passage: &Passage) -> impl Iterator<Item = (String, usize)> {
    let span = passage.hull();
    (span.start / BLOCK_BYTES..=span.end / BLOCK_BYTES).map(|block| (passage.path().to_owned(), block))
}

/// A state in a word or two, and its reason.
fn describe(state: &State) -> (&str, Option<&str>) {
    match state {
        State::Own => ("own text", None),
        State::Unrecorded => ("unrecorded", None),
        State::Accepted(reason) => ("accepted", Some(reason)),
        State::Excepted(reason) => ("excepted", Some(reason)),
        State::Drifted(rule) => (rule, None),
        _ => ("in step", None),
    }
}
