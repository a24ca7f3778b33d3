//! The headings that one rename changes: that of the place, and its counterpart in every twin.

use std::collections::BTreeSet;

use super::title::Title;
use crate::config::Mode;
use crate::document::PartKind;
use crate::error::Error;
use crate::finding::Location;
use crate::offsets::{self, Span};
use crate::outcome::Outcome;
use crate::place::{Passage, Place};
use crate::sides::Side;
use crate::tree::Tree;
use crate::twins::Section;

const SIDES: [Side; 2] = [Side::Primary, Side::Twin];

pub(super) struct Headings {
    /// That of the place comes first.
    pub(super) all: Vec<Heading>,
    /// The files that speak of the section as their own without having its heading: composers and followed files.
    pub(super) speakers: BTreeSet<String>,
    /// The files that the section follows, whose own headings repeat its number.
    pub(super) followed: BTreeSet<String>,
    /// The names of the pairs that have the section.
    pub(super) pairs: BTreeSet<String>,
}

pub(super) struct Heading {
    /// The real path of its file.
    pub(super) path: String,
    /// Where its title is.
    pub(super) location: Location,
    /// Where its title is in the prompt.
    pub(super) span: Span,
    pub(super) old: Title,
    pub(super) new: Title,
    /// Its live text, which is what the lock and the config call it.
    pub(super) live_title: String,
    /// Another heading of its level has its number, so a citation may mean that one.
    pub(super) is_ambiguous: bool,
}

impl Headings {
    pub(super) fn at(place: &Place, wanted: &str, outcome: &Outcome, tree: &Tree) -> Result<Self, Error> {
        let wanted = wanted.trim();
        if wanted.is_empty()
            || wanted.contains(char::is_control)
            || wanted.starts_with("# ")
            || wanted.starts_with("##")
        {
            return Err(Error::Usage("the new title must be one line of text, without `#` marks".to_owned()));
        }
        let (speakers, followed, pairs) = Default::default();
        let mut headings = Self { all: Vec::new(), speakers, followed, pairs };
        for passage in passages_at(place, outcome, tree)? {
            let Some(old) = title_of(&passage) else {
                return Err(Error::Usage(format!("`{place}` is not a heading, and only a heading can be renamed")));
            };
            headings.add(&passage, old.renamed(wanted), tree)?;
        }
        // A twin may be the primary of another pair.
        let mut index = 0;
        while index < headings.all.len() {
            headings.add_counterparts(index, outcome, tree)?;
            index += 1;
        }
        Ok(headings)
    }

    fn add_counterparts(&mut self, index: usize, outcome: &Outcome, tree: &Tree) -> Result<(), Error> {
        let Heading { location, old, new, .. } = &self.all[index];
        let (location, old, new) = (location.clone(), old.clone(), new.clone());
        for pair in &outcome.pairs {
            let Some(section) = pair.sections().iter().find(|section| has_heading_at(section, &location)) else {
                continue;
            };
            self.pairs.insert(pair.name().to_owned());
            for side in SIDES {
                if pair.mode() == Mode::Composer && side == Side::Twin {
                    self.speakers.insert(tree.real_path(pair.passage(side).path()));
                    continue;
                }
                let Some(passage) = section.passage(side) else { continue };
                self.followed.extend(passage.followed_paths().iter().map(|path| tree.real_path(path)));
                if let Some(title) = title_of(passage) {
                    self.add(passage, title.following(&old, &new), tree)?;
                }
            }
        }
        self.speakers.extend(self.followed.iter().cloned());
        Ok(())
    }

    fn add(&mut self, passage: &Passage, new: Title, tree: &Tree) -> Result<(), Error> {
        let (Some(span), Some(old)) = (title_span(passage), title_of(passage)) else { return Ok(()) };
        let location = passage.document.locate(span.clone());
        let path = tree.real_path(&location.path);
        if self.all.iter().any(|known| known.path == path && known.location.span() == location.span()) {
            return Ok(());
        }
        let peers = peers_of(passage);
        if let Some(Peer { title, .. }) = peers.iter().find(|peer| peer.is_in_the_way(&old, &new)) {
            return Err(Error::Usage(format!(
                "{path} already has the section \"{}\"; rename that one first",
                title.text
            )));
        }
        let is_ambiguous = peers.iter().any(|peer| peer.title.has_number_of(&old));
        let live_title = passage.title().unwrap_or_default().to_owned();
        self.all.push(Heading { path, location, span, old, new, live_title, is_ambiguous });
        Ok(())
    }

    /// The real paths of the files that have the section, or speak of it as their own.
    pub(super) fn involved(&self) -> impl Iterator<Item = &String> {
        self.all.iter().map(|heading| &heading.path).chain(&self.speakers)
    }

    /// The heading in the file with this real path.
    pub(super) fn in_file(&self, path: &str) -> Option<&Heading> {
        self.all.iter().find(|heading| heading.path == path)
    }
}

/// One passage for each pair or file that the place names.
fn passages_at(place: &Place, outcome: &Outcome, tree: &Tree) -> Result<Vec<Passage>, Error> {
    if place.path().is_some() {
        let found = place.resolve(tree).into_iter();
        return found.map(|passage| passage.map_err(|finding| Error::Usage(finding.message))).collect();
    }
    let sections = outcome.sections_at(place, tree)?;
    Ok(sections
        .iter()
        .filter_map(|(_, section)| SIDES.iter().find_map(|&side| section.passage(side)))
        .cloned()
        .collect())
}

fn has_heading_at(section: &Section, location: &Location) -> bool {
    let mut passages = SIDES.iter().filter_map(|&side| section.passage(side));
    passages.any(|passage| title_span(passage).is_some_and(|span| passage.document.locate(span) == *location))
}

fn title_span(passage: &Passage) -> Option<Span> {
    let part = passage.part.as_ref().filter(|part| part.kind == PartKind::Heading)?;
    Some(offsets::trim(passage.body(), part.label.clone()))
}

fn title_of(passage: &Passage) -> Option<Title> {
    title_span(passage).map(|span| Title::new(&passage.body()[span]))
}

/// Another heading of the same level.
struct Peer {
    title: Title,
    /// It is under the same heading.
    is_sibling: bool,
}

impl Peer {
    /// One that shares the old number was a namesake before.
    fn is_in_the_way(&self, old: &Title, new: &Title) -> bool {
        let has_it = self.title.has_number_of(new) || self.title.text == new.text;
        self.is_sibling && has_it && !self.title.has_number_of(old)
    }
}

fn peers_of(passage: &Passage) -> Vec<Peer> {
    let (markdown, Some(own)) = (&passage.markdown, &passage.part) else { return Vec::new() };
    let mut above =
        markdown.parts_around(own.span.start).filter(|part| part.kind == PartKind::Heading && !part.is(own));
    let parent = above.next_back().map_or(markdown.span.clone(), |part| part.span.clone());
    let mut peers = Vec::new();
    for part in markdown.headings_in(&markdown.span).filter(|part| part.depth == own.depth && !part.is(own)) {
        peers.push(Peer { title: Title::new(markdown.title(part)), is_sibling: parent.contains(&part.span.start) });
    }
    peers
}
