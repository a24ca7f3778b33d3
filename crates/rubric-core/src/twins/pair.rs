//! Reads a pair, and finds its sections.

use std::sync::Arc;

use super::counterparts::{Counterparts, Paired};
use super::mirror::Copier;
use super::pattern::Pattern;
use super::sections::{self, Half, Section};
use super::whole::{self, Whole};
use super::{Files, composer, conflicts, keys};
use crate::config::{Mode, Twins};
use crate::file::ReadError;
use crate::finding::{Finding, Location};
use crate::lock::PairRecords;
use crate::place::{Passage, Place, Step, Wanted};
use crate::references::Follower;
use crate::rules;
use crate::sides::{Side, Sides};
use crate::tree::Tree;
use crate::wording::{clip, nearest};

/// A primary and its twin, split into sections.
#[derive(Debug, Clone)]
pub struct Pair {
    pub(crate) entry: Arc<Twins>,
    pub(crate) files: Files,
    pub(super) primary: Passage,
    pub(super) twin: Passage,
    pub(super) pattern: Option<Pattern>,
    pub(super) copier: Copier,
    pub(crate) sections: Vec<Section>,
    /// The twin is a link to the primary, and so equal to it.
    pub(crate) is_linked: bool,
    /// Set if its files are judged whole.
    pub(super) whole: Option<Whole>,
}

impl Pair {
    /// The entry's name, followed by `/` and the file's for a pattern.
    pub fn name(&self) -> &str {
        &self.files.name
    }

    /// How the twin relates to the primary.
    pub fn mode(&self) -> Mode {
        self.entry.mode
    }

    /// The place of one side.
    pub fn passage(&self, side: Side) -> &Passage {
        if side == Side::Primary { &self.primary } else { &self.twin }
    }

    /// The primary's sections in order, then those that only the twin has.
    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    /// `records` say which sections are one side's own, and which of several equal titles belong together.
    pub(crate) fn read(
        entry: &Arc<Twins>,
        files: &Files,
        follower: &Follower<'_>,
        records: Option<&PairRecords>,
    ) -> Result<Self, Vec<Finding>> {
        let tree = follower.tree;
        if files.is_whole {
            return whole::read(entry, files, tree, records).map_err(|finding| vec![finding]);
        }
        let (primary, twin) = match (open(files, Side::Primary, follower), open(files, Side::Twin, follower)) {
            (Ok(primary), Ok(twin)) => (primary, twin),
            (primary, twin) => return Err([primary.err(), twin.err()].into_iter().flatten().collect()),
        };
        let pattern = entry.sections.as_ref().map(|sections| Pattern::new(&sections.key));
        let mut halves = sections::split(&primary, pattern.as_ref());
        let inlining = composer::inlining_lines(entry, &primary, &twin).map_err(|finding| vec![finding])?;
        if entry.mode == Mode::Composer {
            // No item can name the text before the first heading, but `inlines` takes it along.
            halves.retain(|half| half.heading().is_some() || inlining.is_some() && !half.body().is_empty());
        }
        if halves.is_empty() {
            return Err(vec![no_sections(entry, &primary)]);
        }
        if entry.mode == Mode::Mirror && twin.markdown.is_plain && halves.len() > 1 {
            return Err(vec![cannot_hold_headings(&twin)]);
        }
        let is_linked = files.primary.steps == files.twin.steps && tree.same_file(primary.path(), twin.path());
        let copier = Copier::for_files(entry, files, tree, Sides { primary: &primary, twin: &twin });
        let Paired { halves, partners } = if is_linked {
            let partners = (0..halves.len()).map(Some).collect();
            Paired { halves: Sides { primary: halves, twin: sections::split(&twin, pattern.as_ref()) }, partners }
        } else {
            Counterparts {
                entry,
                files,
                pattern: pattern.as_ref(),
                copier: &copier,
                records,
                inlining: inlining.as_ref(),
            }
            .find(halves, &twin)
        };
        let mut sections = sections::assemble(&files.name, halves.primary, halves.twin, &partners, |title| {
            copier.spelling.title(title)
        });
        sections.extend(keys::sections(entry, files, tree, records).map_err(|finding| vec![finding])?);
        let pair = Self {
            entry: entry.clone(),
            files: files.clone(),
            primary,
            twin,
            pattern,
            copier,
            sections,
            is_linked,
            whole: None,
        };
        match records.and_then(|records| conflicts::in_fences(&pair, records)) {
            Some(finding) => Err(vec![finding]),
            None => Ok(pair),
        }
    }

    /// The halves of one side as they stand in its file, each with the index of its section.
    pub(super) fn halves_in_order(&self, side: Side) -> Vec<(usize, &Half)> {
        let sections = self.sections.iter().enumerate();
        let mut halves: Vec<_> = sections.filter_map(|(index, section)| Some((index, section.half(side)?))).collect();
        halves.retain(|(_, half)| half.key_name().is_none());
        // An empty `(top)` starts where the first heading does.
        halves.sort_by_key(|(_, half)| (half.start(), half.heading().is_some()));
        halves
    }

    /// The halves of one side that are values of keys, each with the index of its section.
    pub(super) fn keys(&self, side: Side) -> impl Iterator<Item = (usize, &Half)> {
        let halves =
            self.sections.iter().enumerate().filter_map(move |(index, section)| Some((index, section.half(side)?)));
        halves.filter(|(_, half)| half.key_name().is_some())
    }

    /// The sections whose titles, on either side, fit a step best.
    pub(crate) fn sections_titled(&self, step: &str) -> Vec<usize> {
        let own_address = format!("@{} > {}", self.name(), Step::Part(step.to_owned()));
        if let Some(index) = self.sections.iter().position(|section| section.address == own_address) {
            return vec![index];
        }
        let wanted = Wanted::new(step);
        let fit = |section: &Section| {
            let titles = [&section.primary, &section.twin].into_iter().flatten().map(|half| &half.title);
            titles.filter_map(|title| wanted.fit(title, title)).min()
        };
        let fits: Vec<_> = self.sections.iter().map(fit).collect();
        let best = fits.iter().flatten().min();
        (0..fits.len()).filter(|&index| best.is_some() && fits[index].as_ref() == best).collect()
    }

    /// The section whose text on one side holds the start of a passage.
    pub(crate) fn section_around(&self, side: Side, passage: &Passage) -> Option<usize> {
        let start = passage.hull().start;
        let holds = |own: &Passage| {
            own.path() == passage.path()
                && own.document.key() == passage.document.key()
                && own.spans.iter().any(|span| span.contains(&start))
        };
        self.sections.iter().rposition(|section| section.passage(side).is_some_and(holds))
    }

    pub(crate) fn no_such_section(&self, step: &str) -> String {
        let closest = nearest(step, self.sections.iter().map(Section::title));
        let hint = closest.map(|title| format!("; the nearest is \"{}\"", clip(title, 70))).unwrap_or_default();
        format!("`@{}` has no section that fits `{step}`{hint}", self.name())
    }

    /// Where a section that `side` lacks would go: at the section before it that both have, or else at the place.
    pub(super) fn anchors(&self, side: Side) -> Vec<Location> {
        let mut last = None;
        let anchor = |section: &Section| {
            if let Some(half) = section.half(side).filter(|half| half.title != sections::TOP) {
                last = Some(half.passage.location());
            }
            last.clone().unwrap_or_else(|| self.passage(side).location())
        };
        self.sections.iter().map(anchor).collect()
    }
}

fn open(files: &Files, side: Side, follower: &Follower<'_>) -> Result<Passage, Finding> {
    let other = files.place(side.other());
    let passage =
        follower.resolve(files.place(side)).map_err(|finding| explain_missing(finding, files, other, follower.tree))?;
    passage.document.container().require_prompt(passage.path()).map_err(|error| error.finding())?;
    conflicts::outside_fences(&passage).map_or(Ok(passage), Err)
}

/// A missing file of a pair concerns the other file too, and in a pattern has one more way out.
fn explain_missing(finding: Finding, files: &Files, other: &Place, tree: &Tree) -> Finding {
    if tree.kind(&finding.location.path).is_some() {
        return finding;
    }
    let other = Location::new(other.path().unwrap_or_default(), 1);
    let help = match files.member() {
        Some(member) => format!(
            "it is one side of `@{}`: restore it, delete `{}` too, or add \"{member}\" to `skip`",
            files.name, other.path
        ),
        None => format!("it is one side of `@{}`: restore it, or correct its path in the config", files.name),
    };
    finding.with_help(help).with_related(other, "the other side")
}

fn cannot_hold_headings(twin: &Passage) -> Finding {
    let cause = "it is read as plain text, which has no headings to compare; name a Markdown, TOML or JSON prompt";
    ReadError::new(twin.path(), cause).finding()
}

fn no_sections(entry: &Twins, primary: &Passage) -> Finding {
    let wanted = entry.sections.as_ref().map(|sections| format!(" that fits `{}`", sections.key)).unwrap_or_default();
    Finding::new(rules::PLACE_NOT_FOUND, primary.location(), format!("`{}` has no heading{wanted}", primary.address()))
        .with_related(
            entry.sections.as_ref().map_or(&entry.origin, |sections| &sections.origin).clone(),
            "asked for here",
        )
        .with_help(format!("restore the sections, or correct `sections` of the twins `{}`", entry.name()))
}
