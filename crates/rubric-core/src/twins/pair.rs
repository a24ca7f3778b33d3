//! Finds the pairs of an entry, and the sections of each.

use std::sync::Arc;

use super::mirror::Spelling;
use super::pattern::Pattern;
use super::sections::{self, Section};
use super::{Side, composer, matching::Matching, paraphrase};
use crate::config::NAME_SLOT;
use crate::place::{Step, Wanted};
use crate::wording::{clip, nearest};
use crate::{Finding, Location, Lock, Mode, Passage, Place, ReadError, Tree, Twins, rules};

/// A primary and its twin, split into sections.
#[derive(Debug, Clone)]
pub struct Pair {
    pub(crate) entry: Arc<Twins>,
    pub(crate) files: Files,
    pub(super) primary: Passage,
    pub(super) twin: Passage,
    pub(super) pattern: Option<Pattern>,
    pub(crate) sections: Vec<Section>,
    /// The twin is a link to the primary, and so equal to it.
    pub(crate) is_linked: bool,
}

/// A pair before its files are read.
#[derive(Debug, Clone)]
pub(crate) struct Files {
    /// `codex`, or `codex/planner` for a pair of a pattern.
    pub(crate) name: String,
    pub(crate) primary: Place,
    pub(crate) twin: Place,
}

impl Files {
    pub(crate) fn paths(&self) -> (&str, &str) {
        (self.primary.path().unwrap_or_default(), self.twin.path().unwrap_or_default())
    }

    /// What `{name}` stands for.
    pub(crate) fn member(&self) -> Option<&str> {
        self.name.split_once('/').map(|(_, member)| member)
    }
}

/// One pair per twin file, and per recorded pair whose primary remains. With them, what keeps others from being found.
pub(crate) fn pairs_of(entry: &Twins, tree: &Tree, lock: Option<&Lock>) -> (Vec<Files>, Vec<Finding>) {
    let (primary, twin) = (entry.primary.path().unwrap_or_default(), entry.twin.path().unwrap_or_default());
    let Some((before, after)) = twin.split_once(NAME_SLOT) else {
        return (
            vec![Files { name: entry.name().to_owned(), primary: entry.primary.clone(), twin: entry.twin.clone() }],
            Vec::new(),
        );
    };
    let glob: Vec<_> = twin.split(NAME_SLOT).map(globset::escape).collect();
    let matches = tree.glob(&glob.join("*"));
    let member_of = |path: &str| {
        let slots = twin.matches(NAME_SLOT).count();
        let length = (path.len() + slots * NAME_SLOT.len()).checked_sub(twin.len())? / slots;
        let member = path.strip_prefix(before)?.get(..length)?;
        let fits = !member.is_empty()
            && !member.contains('/')
            && [before, member, &after.replace(NAME_SLOT, member)].concat() == path;
        fits.then(|| member.to_owned())
    };
    let recorded = lock.iter().flat_map(|lock| &lock.pairs).filter_map(|records| {
        let member = member_of(records.files().1)?;
        (records.files().0 == primary.replace(NAME_SLOT, &member) && tree.kind(records.files().0).is_some())
            .then_some(member)
    });
    let mut members: Vec<_> = matches.files.iter().filter_map(|path| member_of(path)).chain(recorded).collect();
    members.sort();
    members.dedup();
    members.retain(|member| !entry.skip.iter().any(|skip| skip.is_match(member)));
    let mut findings = matches.unreadable;
    if members.is_empty() && findings.is_empty() {
        let message = format!("no file matches `{twin}`, the twin of `{}`", entry.name());
        findings.push(
            Finding::new(rules::PLACE_NOT_FOUND, entry.origin.clone(), message)
                .with_help("restore the files, or correct the pattern"),
        );
    }
    let files = |member: String| Files {
        name: format!("{}/{member}", entry.name()),
        primary: entry.primary.in_file(primary.replace(NAME_SLOT, &member)),
        twin: entry.twin.in_file(twin.replace(NAME_SLOT, &member)),
    };
    (members.into_iter().map(files).collect(), findings)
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

    pub(crate) fn read(entry: &Arc<Twins>, files: &Files, tree: &Tree) -> Result<Self, Vec<Finding>> {
        let open = |place: &Place, other: &Place| {
            let passage = place.resolve_one(tree).map_err(|finding| explain_missing(finding, files, other, tree))?;
            passage.document.container().require_prompt(passage.path()).map_err(|error| error.finding())?;
            conflict_marker(&passage).map_or(Ok(passage), Err)
        };
        let (primary, twin) = match (open(&files.primary, &files.twin), open(&files.twin, &files.primary)) {
            (Ok(primary), Ok(twin)) => (primary, twin),
            (primary, twin) => return Err([primary.err(), twin.err()].into_iter().flatten().collect()),
        };
        let pattern = entry.sections.as_ref().map(|sections| Pattern::new(&sections.key));
        let mut halves = sections::split(&primary, pattern.as_ref());
        if entry.mode == Mode::Composer {
            halves.retain(|half| half.heading().is_some());
        }
        if halves.is_empty() {
            return Err(vec![no_sections(entry, &primary)]);
        }
        let is_linked = files.primary.steps == files.twin.steps && tree.same_file(primary.path(), twin.path());
        let spelling = Spelling::new(&entry.replace);
        let (counterparts, partners) = match entry.mode {
            _ if is_linked => (sections::split(&twin, pattern.as_ref()), (0..halves.len()).map(Some).collect()),
            Mode::Composer => composer::counterparts(&halves, &twin, pattern.as_ref()),
            Mode::Paraphrase => paraphrase::counterparts(entry, &halves, &twin, pattern.as_ref()),
            Mode::Mirror => {
                let copies = sections::split(&twin, pattern.as_ref());
                let mut matching = Matching::new(halves.len(), copies.len());
                matching
                    .by(|index| Some(spelling.title(&halves[index].title)), |index| Some(copies[index].title.clone()));
                (copies, matching.partners)
            }
        };
        let sections = sections::assemble(&files.name, halves, counterparts, &partners, |title| spelling.title(title));
        Ok(Self { entry: entry.clone(), files: files.clone(), primary, twin, pattern, sections, is_linked })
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
        let holds = |own: &Passage| own.path() == passage.path() && own.spans.iter().any(|span| span.contains(&start));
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

/// An unfinished merge is never judged, recorded or copied. Markers in a fence, or of an edit format, are examples.
fn conflict_marker(place: &Passage) -> Option<Finding> {
    let (body, markdown) = (place.body(), place.document.markdown());
    let starts = memchr::memmem::find_iter(body.as_bytes(), "<<<<<<< ");
    let start = starts.into_iter().find(|&start| {
        (start == 0 || body[..start].ends_with('\n'))
            && markdown.fence_around(start).is_none()
            && !body[start..].starts_with("<<<<<<< SEARCH")
    });
    let line = place
        .document
        .locate(start.filter(|&start| body[start..].contains("\n>>>>>>> ")).map(|start| start..start)?)
        .line;
    Some(ReadError::new(place.path(), "it has conflict markers; settle the merge").at_line(line).finding())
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
