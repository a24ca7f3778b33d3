//! Resolves the places of pins, those that start with `@` included.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::config::{Config, Mode, Pin, Twins};
use crate::copy::Replace;
use crate::finding::{Finding, Location};
use crate::lock::{Lock, PairRecords};
use crate::pair::{Files, Pair, Section, pairs_of};
use crate::place::{BareYaml, Passage, Place, Start, Step};
use crate::references::Follower;
use crate::rules;
use crate::sides::Side;
use crate::tree::Tree;

/// A passage that a pin must hold in.
#[derive(Clone)]
pub(crate) struct Target {
    pub(crate) passage: Passage,
    /// In a mirror's twin, how it respells the primary.
    pub(super) spelling: Option<Replace>,
    pub(super) origin: Rc<Origin>,
    /// In an excerpt, how often each token stands in the text that was cut.
    pub(super) cut_occurrences: Vec<usize>,
}

/// How a target was found, so that it alone can be found again in a changed tree. A pair's two targets share one.
pub(super) enum Origin {
    File(Place),
    Pair { entry: Arc<Twins>, files: Box<Files>, steps: Vec<Step> },
}

/// An entry, its pairs, and what keeps others from being found.
type EntryFiles = (Arc<Twins>, Vec<Files>, Vec<Finding>);
pub(crate) type ReadPair = Rc<Result<Pair, Vec<Finding>>>;

/// The pairs of a config, each found and read once, when first needed.
pub(crate) struct Targets<'a> {
    pub(crate) config: &'a Config,
    pub(crate) tree: &'a Tree,
    pub(crate) follower: Follower<'a>,
    lock: Option<&'a Lock>,
    /// The position in the lock of the records of each two places.
    records: OnceCell<HashMap<(Place, Place), usize>>,
    entries: Vec<OnceCell<EntryFiles>>,
    pairs: RefCell<HashMap<String, ReadPair>>,
}

/// The passages that a place leads to, or the findings that say why not. It may start with `@`.
pub fn passages(config: &Config, tree: &Tree, place: &Place) -> Vec<Result<Passage, Finding>> {
    let targets = Targets::new(config, tree, None).of_place(place, None);
    targets.into_iter().map(|target| target.map(|target| target.passage)).collect()
}

impl<'a> Targets<'a> {
    pub(crate) fn new(config: &'a Config, tree: &'a Tree, lock: Option<&'a Lock>) -> Self {
        Self {
            config,
            tree,
            follower: Follower::new(config, tree),
            lock,
            records: OnceCell::new(),
            entries: config.twins().iter().map(|_| OnceCell::new()).collect(),
            pairs: RefCell::default(),
        }
    }

    pub(crate) fn files(&self, entry: usize) -> &EntryFiles {
        self.entries[entry].get_or_init(|| {
            let entry = &self.config.twins()[entry];
            let (files, findings) = pairs_of(entry, self.tree, self.lock);
            (Arc::new(entry.clone()), files, findings)
        })
    }

    pub(crate) fn pair(&self, entry: &Arc<Twins>, files: &Files) -> ReadPair {
        let known = self.pairs.borrow().get(&files.name).cloned();
        known.unwrap_or_else(|| self.read_pair(entry, files, self.records_of(files)))
    }

    /// Reads a pair again, with records that it has taken over from other paths.
    pub(crate) fn read_pair(&self, entry: &Arc<Twins>, files: &Files, records: Option<&PairRecords>) -> ReadPair {
        let pair = Rc::new(Pair::read(entry, files, self.config, &self.follower, records));
        self.pairs.borrow_mut().insert(files.name.clone(), pair.clone());
        pair
    }

    fn records_of(&self, files: &Files) -> Option<&'a PairRecords> {
        let all = &self.lock?.pairs;
        let places = all.iter().map(|pair| (pair.primary.clone(), pair.twin.clone()));
        let positions = self.records.get_or_init(|| places.zip(0..).collect());
        all.get(*positions.get(&(files.primary.clone(), files.twin.clone()))?)
    }

    /// Hands over the pairs that were read.
    pub(crate) fn into_pairs(self) -> HashMap<String, Pair> {
        let owned = self.pairs.into_inner().into_iter();
        owned.filter_map(|(name, pair)| Some((name, Rc::unwrap_or_clone(pair).ok()?))).collect()
    }

    /// The pairs that `@name` stands for.
    pub(crate) fn called<'s>(&'s self, name: &'s str) -> impl Iterator<Item = (&'s Arc<Twins>, &'s Files)> {
        let entries = (0..self.entries.len()).filter(|&entry| self.config.twins()[entry].is_called(name));
        let pairs = entries
            .map(|entry| self.files(entry))
            .flat_map(|(entry, files, _)| files.iter().map(move |files| (entry, files)));
        pairs.filter(move |(entry, files)| !files.is_whole && (entry.name() == name || files.name == name))
    }

    /// Every pair of the config.
    pub(crate) fn pairs(&self) -> Vec<ReadPair> {
        let entries = (0..self.entries.len()).map(|entry| self.files(entry));
        entries.flat_map(|(entry, files, _)| files.iter().map(|files| self.pair(entry, files))).collect()
    }

    pub(crate) fn of_pin(&self, pin: &Pin) -> (Vec<Target>, Vec<Finding>) {
        let (mut targets, mut findings) = (Vec::new(), Vec::new());
        for (place, asked_at) in &pin.places {
            let (found, failures) = self.needed_by(pin, place, asked_at);
            targets.extend(found);
            findings.extend(failures);
        }
        (targets, findings)
    }

    /// The targets at one place of a pin, and the findings for those that are not there.
    pub(super) fn needed_by(&self, pin: &Pin, place: &Place, asked_at: &Location) -> (Vec<Target>, Vec<Finding>) {
        let (mut targets, mut findings) = (Vec::new(), Vec::new());
        for found in self.of_place(place, Some(asked_at)) {
            match found {
                Ok(target) => targets.push(target),
                Err(lost) if lost.rule == rules::PLACE_NOT_FOUND => {
                    let help = format!("the pin `{}` needs it: restore it, or {}", pin.id(), super::way_out(pin));
                    findings.push(lost.with_help(help));
                }
                Err(finding) => findings.push(finding),
            }
        }
        (targets, findings)
    }

    pub(crate) fn of_place(&self, place: &Place, asked_at: Option<&Location>) -> Vec<Result<Target, Finding>> {
        let Start::Twins(name) = &place.start else {
            let passages = place
                .resolve_each(self.tree, asked_at, |place| self.follower.resolve_as(place, BareYaml::File))
                .into_iter();
            return passages.map(|found| found.map(|passage| Target::in_file(place, passage))).collect();
        };
        let mut found = Vec::new();
        for (entry, files) in self.called(name) {
            // A key belongs to a file, wherever the pair's text is.
            if place.is_in_key() {
                for path in files.paths() {
                    found.extend(self.of_origin(&Rc::new(Origin::File(place.in_file(path.to_owned())))));
                }
                continue;
            }
            let origin =
                Origin::Pair { entry: entry.clone(), files: Box::new(files.clone()), steps: place.steps.clone() };
            found.extend(self.of_origin(&Rc::new(origin)));
        }
        if found.is_empty() {
            let location = asked_at.cloned().unwrap_or_else(|| Location::new(crate::config::CONFIG_PATH, 1));
            let finding = Finding::new(rules::PLACE_NOT_FOUND, location, format!("`@{name}` names no pair of twins"));
            found.push(Err(
                finding.with_help("restore its files, or correct the address; `rubric-sync show` lists the pairs")
            ));
        }
        found
    }

    pub(super) fn of_origin(&self, origin: &Rc<Origin>) -> Vec<Result<Target, Finding>> {
        match &**origin {
            Origin::File(place) => {
                vec![self.follower.resolve_as(place, BareYaml::File).map(|passage| Target::in_file(place, passage))]
            }
            Origin::Pair { entry, files, steps } => match &*self.pair(entry, files) {
                Ok(pair) => both_sides(pair, steps, origin),
                Err(findings) => findings.iter().cloned().map(Err).collect(),
            },
        }
    }
}

impl Target {
    fn in_file(place: &Place, passage: Passage) -> Self {
        let origin = Rc::new(Origin::File(place.in_file(passage.path().to_owned())));
        Self::new(passage, None, origin)
    }

    fn new(passage: Passage, spelling: Option<Replace>, origin: Rc<Origin>) -> Self {
        Self { passage, spelling, origin, cut_occurrences: Vec::new() }
    }
}

/// The section of a pair that holds a spot, on either side.
pub(super) fn section_at<'p>(pairs: &'p [ReadPair], spot: &Passage) -> Option<&'p Section> {
    let mut sides =
        pairs.iter().flat_map(|pair| pair.as_ref()).flat_map(|pair| [(pair, Side::Primary), (pair, Side::Twin)]);
    sides.find_map(|(pair, side)| Some(&pair.sections[pair.section_around(side, spot)?]))
}

fn both_sides(pair: &Pair, steps: &[Step], origin: &Rc<Origin>) -> Vec<Result<Target, Finding>> {
    let top = matches!(steps, [Step::Part(step)] if step == "(top)")
        .then(|| pair.sections.first()?.passage(Side::Primary).cloned());
    let primary = match top.flatten().map_or_else(|| pair.passage(Side::Primary).follow(steps), Ok) {
        Ok(primary) => primary,
        Err(finding) => return vec![Err(finding)],
    };
    let spelling =
        Some(Replace::new(pair.entry.replace.clone())).filter(|_| !pair.entry.replace.is_empty() && !pair.is_linked);
    let twin = counterpart(pair, &primary, steps).map(|passage| Target::new(passage, spelling, origin.clone()));
    if twin.as_ref().is_ok_and(|twin| pair.entry.inlines.is_some() && twin.passage.contains(&primary)) {
        return vec![twin];
    }
    vec![Ok(Target::new(primary, None, origin.clone())), twin]
}

/// What stands in the twin for a passage of the primary.
fn counterpart(pair: &Pair, primary: &Passage, steps: &[Step]) -> Result<Passage, Finding> {
    let twin = pair.passage(Side::Twin);
    let is_part = steps.iter().all(|step| matches!(step, Step::Part(_)));
    if steps.is_empty() || !is_part && pair.mode() != Mode::Composer {
        return twin.follow(steps);
    }
    let around = pair.section_around(Side::Primary, primary).map(|index| &pair.sections[index]);
    let Some(section) = around.filter(|section| !section.is_own_text()) else {
        // The twin reads this very text, though it is in no section.
        if pair.entry.inlines.is_some() && pair.passage(Side::Primary).contains(primary) {
            return Ok(primary.clone());
        }
        return twin.follow(steps).or_else(|finding| several_sections(pair, primary).ok_or(finding));
    };
    let Some(own) = section.passage(Side::Twin) else {
        let message =
            format!("`{}` has no counterpart of \"{}\" for a pin to hold in", twin.address(), section.title());
        let finding = Finding::new(rules::PLACE_NOT_FOUND, twin.location(), message).with_place(section.address());
        return Err(finding.with_help("add the section to the twin, or give the pin the primary's address alone"));
    };
    if section.is_inlined() {
        return Ok(primary.clone());
    }
    let is_whole = section.passage(Side::Primary).is_some_and(|whole| whole.hull().start == primary.hull().start);
    match (&own.part, pair.mode()) {
        (_, Mode::Composer) => {
            Ok(if is_whole { several_sections(pair, primary).unwrap_or_else(|| own.clone()) } else { own.clone() })
        }
        // A heading's place takes in its sub-headings, on both sides.
        (Some(heading), _) if is_whole => Ok(Passage { address: own.address.clone(), ..twin.of_part(heading, &"") }),
        (_, Mode::Mirror) if !is_whole => twin.follow(steps).or_else(|_| own.follow(&steps[steps.len() - 1..])),
        _ => Ok(own.clone()),
    }
}

/// The counterparts of all sections inside a passage, as one.
fn several_sections(pair: &Pair, primary: &Passage) -> Option<Passage> {
    let inside =
        pair.rubric().filter(|(_, section)| section.passage(Side::Primary).is_some_and(|own| primary.contains(own)));
    let counterparts: Vec<_> = inside.filter_map(|(_, section)| section.passage(Side::Twin)).collect();
    let mut spans: Vec<_> = counterparts.iter().flat_map(|passage| passage.spans.clone()).collect();
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| next.start < kept.end);
    counterparts.first().map(|first| Passage { spans, ..(*first).clone() })
}
