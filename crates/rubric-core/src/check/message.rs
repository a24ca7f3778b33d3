//! Says what happened to a section: the change, and the other side's closest sentence. `advice` adds what to do.

use super::advice::{Advice, Remedy};
use super::sections::History;
use crate::finding::{Drift, Finding, Location};
use crate::lock::Kind;
use crate::offsets::Span;
use crate::pair::{Pair, Section, TOP};
use crate::place::Passage;
use crate::rules;
use crate::sides::{Side, Sides};
use crate::verdict::{Contradiction, Judged, Verdict};
use crate::wording::{clip, listed, shell_word};

/// Of a title and of the closest sentence, so many characters are shown.
const TITLE_WIDTH: usize = 40;
const CLOSEST_WIDTH: usize = 60;

pub(super) fn rule_of(pair: &Pair, section: &Section, verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Missing(_) if section.kind == Kind::File => rules::TWIN_MISSING_FILE,
        Verdict::Missing(Side::Twin) => rules::TWIN_MISSING_SECTION,
        Verdict::Missing(Side::Primary) => rules::TWIN_EXTRA_SECTION,
        _ if pair.is_exact(section) && section.holder().is_none() => rules::TWIN_DIFFERS,
        _ => rules::TWIN_BAR,
    }
}

/// `anchor` is where the twin would have the section.
pub(super) fn finding(
    pair: &Pair,
    section: &Section,
    judged: &Judged,
    remedy: &Remedy,
    anchor: &Location,
    history: History<'_>,
) -> Finding {
    let case = Case { pair, section, judged };
    let finding = match (judged.verdict, section.holder()) {
        (Verdict::Changed(side), Some(_)) => case.own_text(side),
        (_, Some(holder)) => case.missing(holder, anchor),
        (Verdict::Changed(side), None) => case.two_sides(side.other()),
        _ => case.two_sides(Side::Twin),
    };
    let needs_reason = why_not_same(pair, section, judged);
    let advice = Advice { pair, section, verdict: judged.verdict, may_be_same: needs_reason.is_none() };
    let changes = judged.changes.as_ref().map(|change| Some(change.as_ref()?.text.clone()));
    advice.add_to(finding.with_place(&section.address).with_drift(Drift { changes, needs_reason }), remedy, history)
}

/// What is accepted with a section, in one line.
pub(super) fn accepted(pair: &Pair, section: &Section, judged: &Judged) -> String {
    let case = Case { pair, section, judged };
    let changes = Side::BOTH
        .into_iter()
        .filter_map(|side| Some(format!("in {}: {}", case.path(side), judged.changes[side].as_ref()?.summary)));
    let changes = Vec::from_iter(changes).join("; ");
    match (&judged.difference, section.holder()) {
        _ if !changes.is_empty() => format!("{}: {changes}", section.address),
        (_, Some(holder)) => format!("{}: only the {} has it", section.address, holder.name()),
        (Some(difference), _) if section.kind != Kind::File => format!("{}: {difference}", section.address),
        _ => format!("{}: both sides as they stand", section.address),
    }
}

pub(super) fn why_not_same(pair: &Pair, section: &Section, judged: &Judged) -> Option<String> {
    if let Some(Contradiction { side, old, new }) = &judged.contradiction {
        return Some(format!(
            "{} went from {old} to {new}, and {} still states {old}",
            pair.files.path(*side),
            pair.files.path(side.other())
        ));
    }
    let is_missing =
        section.holder().is_some() && !section.is_own_text() && !matches!(judged.verdict, Verdict::Changed(_));
    is_missing.then(|| "only one side has it".to_owned())
}

/// For each section, where the twin has it or would have it: at the section before it, or else at the place.
pub(super) fn anchors(pair: &Pair) -> Vec<Location> {
    let place = pair.passage(Side::Twin).location();
    let mut last = place.clone();
    let anchor = |section: &Section| {
        if let Some(half) = section.half(Side::Twin).filter(|half| half.title != TOP) {
            last = half.passage.location();
        }
        if section.kind == Kind::Section { last.clone() } else { place.clone() }
    };
    pair.sections.iter().map(anchor).collect()
}

/// The finding for a mirror's sections that stand in another order.
pub(super) fn misplaced(pair: &Pair, sections: &[usize], remedy: &Remedy, history: History<'_>) -> Option<Finding> {
    let section = &pair.sections[*sections.first()?];
    let titles: Vec<_> = sections.iter().map(|&index| format!("\"{}\"", pair.sections[index].title())).collect();
    let message =
        format!("the twin has {} at another position than {}", listed(&titles), pair.files.path(Side::Primary));
    let finding = Finding::new(rules::TWIN_DIFFERS, section.passage(Side::Twin)?.location(), message)
        .with_place(&section.address)
        .with_related(section.passage(Side::Primary)?.location(), "its position in the primary");
    Some(Advice { pair, section, verdict: Verdict::New, may_be_same: true }.add_to(finding, remedy, history))
}

struct Case<'a> {
    pair: &'a Pair,
    section: &'a Section,
    judged: &'a Judged,
}

impl Case<'_> {
    /// The finding is on the side that must answer, and points to the changed words.
    fn two_sides(&self, here: Side) -> Finding {
        let (there, is_exact) = (here.other(), self.pair.is_exact(self.section));
        let closest = self.judged.closest.as_ref().filter(|_| !is_exact);
        let mut message = self.what_differs(here);
        if let Some(closest) = closest {
            message += &format!("; closest here: \"{}\"", clip(&closest.sentence, CLOSEST_WIDTH));
        }
        let mut finding =
            Finding::new(rule_of(self.pair, self.section, self.judged.verdict), self.location(here), message);
        if self.spots(there).is_empty() {
            finding = finding.with_related(self.location(there), "the other side");
        }
        for spot in [self.spots(there), self.spots(here)].concat() {
            finding = finding.with_related(spot, "changed here");
        }
        if let Some(spot) = closest.and_then(|closest| self.locate(here, &closest.span)) {
            finding = finding.with_related(spot, "the closest sentence");
        }
        for spot in self.section.passages().filter(|_| is_exact).flat_map(Passage::followed_locations) {
            finding = finding.with_related(spot, "this text counts in the section");
        }
        finding
    }

    fn what_differs(&self, here: Side) -> String {
        let (title, path) = (self.title(), self.path(here.other()));
        let change = |side: Side| self.judged.changes[side].as_ref().map(|change| &change.summary);
        let difference = self.file_difference().or(self.judged.difference.clone());
        match (self.judged.verdict, change(here.other()), change(here), &difference) {
            (Verdict::BothChanged, Some(theirs), Some(ours), _) => {
                format!("{title} changed in different ways. In {path}: {theirs}. Here: {ours}")
            }
            (Verdict::Changed(_), _, _, Some(what)) | (Verdict::Changed(_), Some(what), _, _) => {
                format!("{title} changed in {path} but not here: {what}")
            }
            (Verdict::New, .., Some(what)) if self.judged.differs_in_terms && !self.pair.is_exact(self.section) => {
                format!("in {title}, {what}")
            }
            (Verdict::BothChanged, .., Some(what)) => {
                format!("{title} changed on both sides, and differs from {path}: {what}")
            }
            (.., Some(what)) => format!("{title} differs from {path}: {what}"),
            (_, Some(what), ..) | (_, _, Some(what), _) => format!("{title} changed on both sides: {what}"),
            _ => format!(
                "{title} differs from {path} in a way that the lock has no text for; `rubric-sync show` prints both"
            ),
        }
    }

    fn own_text(&self, side: Side) -> Finding {
        let what = match (self.section.half(side), self.section.base(side)) {
            (None, _) => "was deleted",
            (_, None) => "is new",
            _ => "changed",
        };
        let change =
            self.judged.changes[side].as_ref().map(|change| format!(": {}", change.summary)).unwrap_or_default();
        let location = self.spots(side).into_iter().next().unwrap_or_else(|| self.location(side));
        let message = format!("{}, which only the {} gets, {what}{change}", self.title(), side.name());
        Finding::new(rules::TWIN_BAR, location, message)
    }

    /// It is always in the twin, but for a file.
    fn missing(&self, holder: Side, anchor: &Location) -> Finding {
        let (title, at) = (self.section.title(), self.location(holder));
        let rule = rule_of(self.pair, self.section, Verdict::Missing(holder.other()));
        let (primary, missing) = (self.pair.files.path(Side::Primary), self.pair.files.path(holder.other()));
        match (self.section.kind, holder) {
            (Kind::File, _) => {
                Finding::new(rule, at, format!("this file has no {}: {missing} does not exist", holder.other().name()))
                    .with_related(Location::new(missing, 1), "the missing file")
            }
            (_, Side::Primary) => {
                Finding::new(rule, anchor.clone(), format!("the twin lacks \"{title}\" of {primary}"))
                    .with_related(at, "the primary has it here")
            }
            (_, Side::Twin) => Finding::new(rule, at, format!("the twin has \"{title}\", which {primary} lacks"))
                .with_related(self.pair.passage(Side::Primary).location(), "the primary has no such section"),
        }
    }

    /// How two files differ that are judged by their bytes.
    fn file_difference(&self) -> Option<String> {
        let blobs = self.pair.whole.as_ref()?.as_ref().map(Option::as_ref).both()?;
        let Some(texts) = blobs.map(|blob| std::str::from_utf8(&blob.bytes).ok()).both() else {
            return Some("their bytes differ".to_owned());
        };
        let Sides { primary, twin } = texts.map(|text| text.lines().chain([""]));
        let Some((primary, twin)) = primary.zip(twin).find(|(primary, twin)| primary != twin) else {
            return Some("only one may be run, or their line ends differ".to_owned());
        };
        let [primary, twin] = [primary, twin].map(|line| clip(line.trim(), CLOSEST_WIDTH));
        Some(format!("the primary has \"{primary}\" where the twin has \"{twin}\""))
    }

    fn title(&self) -> String {
        if self.section.kind == Kind::File {
            "the file".to_owned()
        } else {
            format!("\"{}\"", clip(self.section.short_title(), TITLE_WIDTH))
        }
    }

    fn location(&self, side: Side) -> Location {
        self.section.passage(side).unwrap_or(self.pair.passage(side)).location()
    }

    /// The file in which a side changed, which may be one that it follows.
    fn path(&self, side: Side) -> String {
        let copy = self.section.passage(side).filter(|_| self.pair.is_exact(self.section));
        let followed = copy.map(Passage::followed_paths).unwrap_or_default();
        let path = self.spots(side).into_iter().next().unwrap_or_else(|| self.location(side)).path;
        if followed.iter().all(|followed| *followed == path) {
            path
        } else {
            format!("{path} (with {})", listed(&followed))
        }
    }

    /// Where the first changes of one side are in its file. A copy is judged in the twin's spelling, which has no place.
    fn spots(&self, side: Side) -> Vec<Location> {
        let has_place = !self.pair.is_exact(self.section) || self.section.holder().is_some();
        let spans = self.judged.changes[side].iter().filter(|_| has_place).flat_map(|change| &change.spots);
        spans.filter_map(|span| self.locate(side, span)).collect()
    }

    fn locate(&self, side: Side, span: &Span) -> Option<Location> {
        self.section.half(side).map(|half| half.excerpt().locate(&half.passage, span))
    }
}

/// Says so where one command could answer the same change in several pairs of a pattern.
pub(super) fn note_patterns(findings: &mut [Finding]) {
    let key = |finding: &Finding| {
        let (pair, step) = finding.place.as_ref()?.split_once(" > ")?;
        let change = Sides::from_fn(|side| finding.change(side).map(|change| change.quoted.clone()));
        Some((format!("{} > {step}", pair.split_once('/')?.0), change))
            .filter(|(_, change)| *change != Sides::default())
    };
    let mut counts = std::collections::HashMap::new();
    for key in findings.iter().filter_map(key) {
        *counts.entry(key).or_insert(0_usize) += 1;
    }
    for finding in findings {
        let Some((key, count @ 2..)) = key(finding).map(|key| (key.0.clone(), counts[&key])) else { continue };
        let note = format!("{count} pairs have this change; {} names that section in all pairs", shell_word(&key));
        finding.notes = finding.notes.iter().cloned().chain([note]).collect();
    }
}
