//! The files that a run is about, and the twins and pins that read them.

use std::collections::{BTreeSet, HashMap};

use crate::config::{Config, Pin};
use crate::finding::{Finding, Location};
use crate::lock::LOCK_PATH;
use crate::pins::Targets;
use crate::place::Start;
use crate::tree::{Tree, WILDCARDS, compile_glob};
use crate::twins::{Files, Request};

pub(super) struct Focus<'a> {
    paths: BTreeSet<String>,
    tree: &'a Tree,
}

impl<'a> Focus<'a> {
    /// `None` if the run is about everything, as it is when the config or the lock is among its files.
    pub(super) fn of_request(request: &Request, config: &Config, tree: &'a Tree) -> Option<Self> {
        let paths: BTreeSet<_> = request.files.clone()?.into_iter().collect();
        if paths.contains(LOCK_PATH) || config.sources().iter().any(|(source, _)| paths.contains(source)) {
            return None;
        }
        Some(Self { paths, tree })
    }

    /// The files of every pair.
    pub(super) fn of_twins(targets: &Targets<'a>) -> Self {
        let mut paths = BTreeSet::new();
        for files in (0..targets.config.twins().len()).flat_map(|entry| &targets.files(entry).1) {
            let (primary, twin) = files.paths();
            paths.extend([primary.to_owned(), twin.to_owned()]);
        }
        Self { paths, tree: targets.tree }
    }

    pub(super) fn has_side_of(&self, pair: &Files) -> bool {
        let (primary, twin) = pair.paths();
        self.has(primary) || self.has(twin)
    }

    pub(super) fn is_read_by(&self, pin: &Pin, targets: &Targets<'_>) -> bool {
        pin.places().any(|place| match &place.start {
            Start::Twins(name) => {
                let mut pairs = targets.called(name).peekable();
                pairs.peek().is_none() || pairs.any(|(_, pair)| self.has_side_of(pair))
            }
            Start::Files(pattern) => self.has(pattern) || self.has_match_of(pattern),
        })
    }

    /// An edit of a file is also an edit of each link to it.
    fn has(&self, path: &str) -> bool {
        self.paths.contains(path) || self.paths.contains(&self.tree.real_path(path))
    }

    fn has_match_of(&self, pattern: &str) -> bool {
        if !pattern.contains(WILDCARDS) {
            return false;
        }
        let Ok(glob) = compile_glob(pattern) else { return false };
        let matcher = glob.compile_matcher();
        self.paths.iter().any(|path| matcher.is_match(path))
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
