//! The sections that wait for an answer.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rubric_core::{Error, Finding, Location, Outcome, Pair, Place, Section, Side, Tree, Verdict, rules};

use super::Review;
use crate::project::{Project, sections_at, twins_request};

/// A section with a finding that a plain run does not settle, or one of the backlog.
pub(super) struct Open {
    pub(super) pair: Arc<Pair>,
    pub(super) section: Section,
    pub(super) finding: Finding,
}

impl Open {
    pub(super) fn address(&self) -> &str {
        self.section.address()
    }

    /// The side that has yet to follow a change.
    pub(super) fn side_behind(&self) -> Side {
        match self.section.verdict() {
            Verdict::Changed(side) => side.other(),
            _ => Side::Twin,
        }
    }

    /// Where an edit of one side would go: the closest spot that the finding names there.
    pub(super) fn spot(&self, side: Side) -> Location {
        let Some(passage) = self.section.passage(side) else {
            let place = self.pair.passage(side);
            let is_here = place.path() == self.finding.location.path;
            return if is_here { self.finding.location.clone() } else { place.location() };
        };
        let start = passage.location();
        let spots = self.finding.related.iter().map(|related| &related.location).chain([&self.finding.location]);
        let mut below_start = spots.filter(|spot| spot.path == start.path && spot.line > start.line);
        below_start.next().cloned().unwrap_or(start.clone())
    }
}

/// The sections that a review is about, in the order of the config and the files. In the backlog, those with other
/// severities or thresholds go first.
pub(super) fn sections(review: &Review<'_>, project: &Project<'_>, places: &[Place]) -> Result<Vec<Open>, Error> {
    let present = project.check(&twins_request());
    let is_chosen = chosen(places, &present, project.tree())?;
    let is_about_text = |finding: &Finding| finding.rule != rules::TWIN_STALE_TITLE;
    let findings = present.findings.into_iter().filter(is_about_text);
    let mut findings: HashMap<_, _> = findings.rev().filter_map(|it| Some((it.place.clone()?, it))).collect();
    let mut all = Vec::new();
    for pair in present.pairs.into_iter().map(Arc::new) {
        for section in pair.sections().iter().filter(&is_chosen) {
            let finding = match review.is_backlog {
                false => findings.remove(section.address()).filter(|_| section.needs_answer()),
                true if section.is_unreviewed() && !section.verdict().is_open() => unreviewed(section),
                true => None,
            };
            all.extend(finding.map(|finding| Open { pair: pair.clone(), section: section.clone(), finding }));
        }
    }
    if review.is_backlog {
        all.sort_by_cached_key(|open| !differs_in_terms(open));
    }
    Ok(all)
}

fn unreviewed(section: &Section) -> Option<Finding> {
    let location = section.passage(Side::Twin).or(section.passage(Side::Primary))?.location();
    let message = "the sides differed when the records began, and that was not reviewed";
    Some(Finding::new(rules::TWIN_BAR, location, message))
}

fn differs_in_terms(open: &Open) -> bool {
    let [primary, twin] = Side::BOTH.map(|side| {
        let terms = open.section.terms(side, open.pair.severities()).unwrap_or_default();
        terms.severities.into_iter().chain(terms.thresholds).collect::<HashSet<_>>()
    });
    primary != twin
}

/// A test of whether the places name a section. With none, all are meant.
pub(super) fn chosen(
    places: &[Place],
    outcome: &Outcome,
    tree: &Tree,
) -> Result<impl Fn(&&Section) -> bool + use<>, Error> {
    let named: HashSet<_> = sections_at(outcome, places, tree)?.iter().map(|it| it.address().to_owned()).collect();
    let is_all = places.is_empty();
    Ok(move |section: &&Section| is_all || named.contains(section.address()))
}
