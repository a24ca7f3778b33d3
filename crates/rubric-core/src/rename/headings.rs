//! The headings that one rename changes: that of the place, and its counterpart in every twin.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::title::Title;
use crate::config::Mode;
use crate::document::{Document, Part, PartKind};
use crate::error::Error;
use crate::finding::Location;
use crate::offsets::{self, Edit, Span};
use crate::outcome::Outcome;
use crate::pair::{Pair, Section};
use crate::place::{Passage, Place};
use crate::sides::Side;
use crate::tree::Tree;

pub(super) struct Headings {
    /// That of the place comes first.
    pub(super) all: Vec<Heading>,
    /// For each real path, indexes into `all`.
    by_path: HashMap<String, Vec<usize>>,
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
    /// The prompt that has it, and where its title is in that.
    pub(super) document: Arc<Document>,
    pub(super) span: Span,
    pub(super) old: Title,
    pub(super) new: Title,
    /// What a citation may call it if its title has only a number: "lens" for "3. Figures" under "Lenses".
    pub(super) nouns: Vec<String>,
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
        let (by_path, speakers, followed, pairs) = Default::default();
        let mut headings = Self { all: Vec::new(), by_path, speakers, followed, pairs };
        for passage in passages_at(place, outcome, tree)? {
            let Some(old) = title_of(&passage) else {
                return Err(Error::Usage(format!("`{place}` is not a heading, and only a heading can be renamed")));
            };
            headings.add(&passage, old.renamed(wanted), tree)?;
        }
        // A twin may be the primary of another pair.
        let (sections, mut index) = (sections_by_title(outcome), 0);
        while let Some(heading) = headings.all.get(index) {
            let (old, new) = (heading.old.clone(), heading.new.clone());
            headings.add_counterparts(sections.get(&heading.location).map_or(&[], Vec::as_slice), &old, &new, tree)?;
            index += 1;
        }
        headings.speakers.extend(headings.followed.iter().cloned());
        Ok(headings)
    }

    fn add_counterparts(
        &mut self,
        sections: &[(&Pair, &Section)],
        old: &Title,
        new: &Title,
        tree: &Tree,
    ) -> Result<(), Error> {
        for (pair, section) in sections {
            self.pairs.insert(pair.name().to_owned());
            for side in Side::BOTH {
                if pair.mode() == Mode::Composer && side == Side::Twin {
                    self.speakers.insert(tree.real_path(pair.passage(side).path()));
                    continue;
                }
                let Some(passage) = section.passage(side) else { continue };
                self.followed.extend(passage.followed_paths().iter().map(|path| tree.real_path(path)));
                if let Some(title) = title_of(passage) {
                    self.add(passage, title.following(old, new), tree)?;
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, passage: &Passage, new: Title, tree: &Tree) -> Result<(), Error> {
        let (Some(own), Some(span), Some(old)) = (&passage.part, title_span(passage), title_of(passage)) else {
            return Ok(());
        };
        let location = passage.document.locate(span.clone());
        let path = tree.real_path(&location.path);
        if self.all_in(&path).any(|known| known.location.span() == location.span()) {
            return Ok(());
        }
        let (markdown, mut is_ambiguous) = (&passage.markdown, false);
        let parent = heading_above(passage).map_or(&markdown.span, |part| &part.span);
        for peer in markdown.headings_in(&markdown.span).filter(|part| part.depth == own.depth && !part.is(own)) {
            let title = Title::new(markdown.title(peer));
            if title.has_number_of(&old) {
                is_ambiguous = true;
            } else if parent.contains(&peer.span.start) && (title.has_number_of(&new) || title.text == new.text) {
                let cause = format!("{path} already has the section \"{}\"; rename that one first", title.text);
                return Err(Error::Usage(cause));
            }
        }
        let live_title = passage.title().unwrap_or_default().to_owned();
        let nouns = if old.word().is_empty() { nouns_above(passage) } else { Vec::new() };
        let (document, Edit { span, .. }) = passage.document.route(Edit::new(span, ""));
        self.by_path.entry(path.clone()).or_default().push(self.all.len());
        self.all.push(Heading { path, location, document, span, old, new, nouns, live_title, is_ambiguous });
        Ok(())
    }

    /// The real paths of the files that have the section, or speak of it as their own.
    pub(super) fn involved(&self) -> impl Iterator<Item = &String> {
        self.all.iter().map(|heading| &heading.path).chain(&self.speakers)
    }

    /// The heading in the file with this real path.
    pub(super) fn in_file(&self, path: &str) -> Option<&Heading> {
        self.all_in(path).next()
    }

    pub(super) fn all_in(&self, path: &str) -> impl Iterator<Item = &Heading> + use<'_> {
        self.by_path.get(path).into_iter().flatten().map(|&index| &self.all[index])
    }
}

impl Heading {
    /// Whether a citation may have this word before its number.
    pub(super) fn is_called(&self, word: &str) -> bool {
        word.eq_ignore_ascii_case(self.old.word()) || self.nouns.iter().any(|noun| word.eq_ignore_ascii_case(noun))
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
        .filter_map(|(_, section)| Side::BOTH.iter().find_map(|&side| section.passage(side)))
        .cloned()
        .collect())
}

/// Each section, by where its title is on either side.
fn sections_by_title(outcome: &Outcome) -> HashMap<Location, Vec<(&Pair, &Section)>> {
    let mut sections: HashMap<_, Vec<_>> = HashMap::new();
    for (pair, section) in outcome.sections() {
        for passage in Side::BOTH.iter().filter_map(|&side| section.passage(side)) {
            let Some(span) = title_span(passage) else { continue };
            sections.entry(passage.document.locate(span)).or_default().push((pair, section));
        }
    }
    sections
}

fn heading_above(passage: &Passage) -> Option<&Part> {
    let own = passage.part.as_ref()?;
    passage.markdown.parts_around(own.span.start).rfind(|part| part.kind == PartKind::Heading && !part.is(own))
}

/// What each plural in the heading above may be the plural of. A form that is no word is never cited.
fn nouns_above(passage: &Passage) -> Vec<String> {
    const ENDINGS: [(&str, &str); 3] = [("s", ""), ("es", ""), ("ies", "y")];
    let title = heading_above(passage).map_or("", |parent| passage.markdown.title(parent)).to_lowercase();
    let words = title.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 3);
    words
        .flat_map(|word| {
            ENDINGS.iter().filter_map(move |(plural, one)| Some(word.strip_suffix(plural)?.to_owned() + one))
        })
        .collect()
}

fn title_span(passage: &Passage) -> Option<Span> {
    let part = passage.part.as_ref().filter(|part| part.kind == PartKind::Heading)?;
    Some(offsets::trim(passage.body(), part.label.clone()))
}

fn title_of(passage: &Passage) -> Option<Title> {
    title_span(passage).map(|span| Title::new(&passage.body()[span]))
}
