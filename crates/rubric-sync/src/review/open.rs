//! The sections that wait for an answer, and which answers each can take.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rubric_core::{Error, Finding, Location, Outcome, Pair, Place, Section, Side, Tree, rules};

use crate::plan::Plan;
use crate::project::{Project, sections_at, twins_request};
use crate::sides::SIDES;

/// A section with a finding that a plain run does not settle.
pub(super) struct Open {
    pub(super) pair: Arc<Pair>,
    pub(super) section: Section,
    pub(super) finding: Finding,
    pub(super) may_be_same: bool,
    pub(super) may_have_reason: bool,
}

impl Open {
    pub(super) fn address(&self) -> &str {
        self.section.address()
    }

    /// The side that has yet to follow a change. Its finding is there.
    pub(super) fn side_behind(&self) -> Side {
        let primary = self.section.passage(Side::Primary);
        if primary.is_some_and(|primary| primary.location() == self.finding.location) {
            Side::Primary
        } else {
            Side::Twin
        }
    }

    /// Where an edit of one side would go: the closest spot that the finding names there.
    pub(super) fn spot(&self, side: Side) -> Location {
        let Some(passage) = self.section.passage(side) else {
            let place = self.pair.passage(side);
            return if place.path() == self.finding.location.path {
                self.finding.location.clone()
            } else {
                place.location()
            };
        };
        let start = passage.location();
        let spots = self.finding.related.iter().map(|related| &related.location).chain([&self.finding.location]);
        let mut below_start = spots.filter(|spot| spot.path == start.path && spot.line > start.line);
        below_start.next().cloned().unwrap_or(start.clone())
    }

    /// Why "same" is no answer here.
    pub(super) fn why_not_same(&self) -> &str {
        match self.finding.needs_reason() {
            Some(why) => why,
            None if !has_both_sides(&self.section) => "only one side has it",
            None if self.finding.rule == rules::TWIN_DIFFERS => "a mirror must be an exact copy",
            None => "its finding is not about its words",
        }
    }
}

/// The open sections among those at `places`, in the order of the config and the files.
pub(super) fn sections(project: &Project<'_>, places: &[Place]) -> Result<Vec<Open>, Error> {
    let present = project.check(&twins_request());
    let chosen = Chosen::at(places, &present, project.tree())?;
    let after_plain_run = Left::of(&Plan::new(project, &twins_request()).findings);
    // The check itself says which answers it takes.
    let every_section: Vec<_> = present.pairs.iter().flat_map(Pair::sections).collect();
    let after_same = Left::of(&project.check(&twins_request().accepting_as_same(&every_section)).findings);
    let after_reason = Left::of(&project.check(&twins_request().accepting(&every_section, "a trial")).findings);

    // Of a section's findings, the one about its words is shown first.
    let mut findings: HashMap<&str, &Finding> = HashMap::new();
    for finding in present.findings.iter().filter(|finding| after_plain_run.has(finding)) {
        let Some(address) = finding.place.as_deref().filter(|address| chosen.has(address)) else { continue };
        if finding.rule == rules::TWIN_BAR || !findings.contains_key(address) {
            findings.insert(address, finding);
        }
    }
    let mut all = Vec::new();
    for pair in &present.pairs {
        let mut shared_pair = None;
        for section in pair.sections() {
            let Some(&finding) = findings.get(section.address()) else { continue };
            all.push(Open {
                pair: shared_pair.get_or_insert_with(|| Arc::new(pair.clone())).clone(),
                section: section.clone(),
                finding: finding.clone(),
                may_be_same: !after_same.has(finding),
                may_have_reason: !after_reason.has(finding),
            });
        }
    }
    Ok(all)
}

/// The rule and the place of each finding that a check leaves.
pub(super) struct Left(HashSet<(String, Option<String>)>);

impl Left {
    pub(super) fn of(findings: &[Finding]) -> Self {
        Self(findings.iter().map(|finding| (finding.rule.clone(), finding.place.clone())).collect())
    }

    pub(super) fn has(&self, finding: &Finding) -> bool {
        self.0.contains(&(finding.rule.clone(), finding.place.clone()))
    }
}

/// The sections that the command is about.
pub(super) enum Chosen {
    All,
    Only(HashSet<String>),
}

impl Chosen {
    pub(super) fn at(places: &[Place], outcome: &Outcome, tree: &Tree) -> Result<Self, Error> {
        if places.is_empty() {
            return Ok(Self::All);
        }
        let sections = sections_at(outcome, places, tree)?;
        Ok(Self::Only(sections.iter().map(|section| section.address().to_owned()).collect()))
    }

    pub(super) fn has(&self, address: &str) -> bool {
        match self {
            Self::All => true,
            Self::Only(addresses) => addresses.contains(address),
        }
    }
}

pub(super) fn find<'a>(outcome: &'a Outcome, address: &str) -> Option<(&'a Pair, &'a Section)> {
    for pair in &outcome.pairs {
        if let Some(section) = pair.sections().iter().find(|section| section.address() == address) {
            return Some((pair, section));
        }
    }
    None
}

pub(super) fn has_both_sides(section: &Section) -> bool {
    SIDES.iter().all(|&side| section.passage(side).is_some())
}
