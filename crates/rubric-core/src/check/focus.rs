//! The files that a run is about, and the twins and pins that read them.

use std::collections::{BTreeSet, HashMap};

use crate::config::{Config, Pin};
use crate::finding::{Finding, Location};
use crate::lock::LOCK_PATH;
use crate::pair::Files;
use crate::pins::Targets;
use crate::place::Start;
use crate::request::Request;
use crate::tree::{Tree, WILDCARDS, compile_glob};

pub(super) struct Focus<'a> {
    paths: BTreeSet<String>,
    tree: &'a Tree,
    /// Whether `follow` names one of its files.
    has_followed_file: bool,
}

impl<'a> Focus<'a> {
    fn new(paths: BTreeSet<String>, config: &Config, tree: &'a Tree) -> Self {
        let has_followed_file = paths.iter().any(|path| config.follow().matches(path));
        Self { paths, tree, has_followed_file }
    }

    /// `None` if the run is about everything, as it is when the config or the lock is among its files.
    pub(super) fn of_request(request: &Request, config: &Config, tree: &'a Tree) -> Option<Self> {
        let paths: BTreeSet<_> = request.files.clone()?.into_iter().collect();
        if paths.contains(LOCK_PATH) || config.sources().iter().any(|(source, _)| paths.contains(source)) {
            return None;
        }
        Some(Self::new(paths, config, tree))
    }

    /// The files of every pair.
    pub(super) fn of_twins(targets: &Targets<'a>) -> Self {
        let pairs = (0..targets.config.twins().len()).flat_map(|entry| &targets.files(entry).1);
        let paths = pairs.flat_map(Files::paths).map(str::to_owned).collect();
        Self::new(paths, targets.config, targets.tree)
    }

    pub(super) fn has_side_of(&self, pair: &Files, targets: &Targets<'_>) -> bool {
        let paths = pair.paths();
        paths.iter().any(|path| self.has(path)) || paths.iter().any(|path| !self.followed_by(path, targets).is_empty())
    }

    /// Those of its files that count in the places of a pin through `follow`.
    pub(super) fn followed_in(&self, pin: &Pin, targets: &Targets<'_>) -> BTreeSet<String> {
        if !self.has_followed_file {
            return BTreeSet::new();
        }
        let mut prompts = Vec::new();
        for place in pin.places_read() {
            match &place.start {
                Start::Twins(name) => {
                    prompts.extend(targets.called(name).flat_map(|(_, pair)| pair.paths()).map(str::to_owned))
                }
                Start::Files(pattern) => prompts.extend(self.tree.glob(pattern).files),
            }
        }
        prompts.iter().flat_map(|prompt| self.followed_by(prompt, targets)).collect()
    }

    /// Those of its files that a prompt follows.
    fn followed_by(&self, prompt: &str, targets: &Targets<'_>) -> Vec<String> {
        if !self.has_followed_file {
            return Vec::new();
        }
        targets.follower.paths_named_by(prompt).into_iter().filter(|path| self.has(path)).collect()
    }

    pub(super) fn is_read_by(&self, pin: &Pin, targets: &Targets<'_>) -> bool {
        let is_named = pin.places_read().any(|place| match &place.start {
            Start::Twins(name) => {
                let mut pairs = targets.called(name).peekable();
                pairs.peek().is_none() || pairs.any(|(_, pair)| self.has_side_of(pair, targets))
            }
            Start::Files(pattern) => {
                self.has(pattern) || pattern.contains(WILDCARDS) && !self.matching(pattern).is_empty()
            }
        });
        is_named || !self.followed_in(pin, targets).is_empty()
    }

    /// An edit of a file is also an edit of each link to it.
    fn has(&self, path: &str) -> bool {
        self.paths.contains(path) || self.paths.contains(&self.tree.real_path(path))
    }

    /// Those of its files that the `counts` of a pin counts. A new or deleted one changes the number.
    pub(super) fn counted_by(&self, pin: &Pin) -> Vec<String> {
        let pattern = pin.counts.as_ref().and_then(|(place, _)| place.path());
        pattern.map(|pattern| self.matching(pattern)).unwrap_or_default()
    }

    fn matching(&self, pattern: &str) -> Vec<String> {
        let Ok(glob) = compile_glob(pattern) else { return Vec::new() };
        let matcher = glob.compile_matcher();
        self.paths.iter().filter(|path| matcher.is_match(path)).cloned().collect()
    }
}

/// A finding about a link is also about the real file, which is the one that was edited.
pub(super) fn point_behind_links(findings: &mut [Finding], tree: &Tree) {
    let mut real_paths: HashMap<String, String> = HashMap::new();
    for finding in findings {
        let mut locations = vec![finding.location.clone()];
        locations.extend(finding.related.iter().map(|related| related.location.clone()));
        for location in locations {
            let real = real_paths.entry(location.path.clone()).or_insert_with(|| tree.real_path(&location.path));
            if !finding.concerns(real) {
                let message = format!("{} is a link to this file", location.path);
                *finding = finding.clone().with_related(Location::new(&*real, location.line), message);
            }
        }
    }
}
