//! Words a verdict. A finding has the change, the other side's closest sentence, and one command that settles it.
//! The other ways out are notes, which only the longer formats show.

use super::sections::History;
use crate::config::Mode;
use crate::finding::{Drift, Finding, Location};
use crate::lock::Kind;
use crate::offsets::Span;
use crate::pair::{Pair, Section, TOP};
use crate::rules;
use crate::sides::{Side, Sides};
use crate::verdict::{Contradiction, Judged, Verdict};
use crate::wording::{clip, listed, shell_word};
use crate::write::Obstacle;

/// Of a title and of the closest sentence, so many characters are shown.
const TITLE_WIDTH: usize = 40;
const CLOSEST_WIDTH: usize = 60;

/// What settles a finding.
pub(super) enum Remedy {
    /// A plain run.
    Run,
    /// A choice, or an answer.
    Answer,
    /// Nothing has to: it is recorded as it stands.
    Recorded,
    Blocked(Obstacle),
}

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
    let mut finding = match (judged.verdict, section.holder()) {
        (Verdict::Changed(side), Some(_)) => case.own_text(side),
        (_, Some(holder)) => case.missing(holder, anchor),
        (Verdict::Changed(side), None) => case.two_sides(side.other()),
        _ => case.two_sides(Side::Twin),
    };
    let (help, notes) = case.help(remedy, history);
    finding.notes = notes.into();
    let changes = judged.changes.as_ref().map(|change| Some(change.as_ref()?.text.clone()));
    finding
        .with_place(&section.address)
        .with_help(help)
        .with_drift(Drift { changes, needs_reason: why_not_same(pair, section, judged) })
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
pub(super) fn misplaced(pair: &Pair, sections: &[usize], is_mechanical: bool, history: History<'_>) -> Option<Finding> {
    let section = &pair.sections[*sections.first()?];
    let titles: Vec<_> = sections.iter().map(|&index| format!("\"{}\"", pair.sections[index].title())).collect();
    let message =
        format!("the twin has {} at another position than {}", listed(&titles), pair.files.path(Side::Primary));
    let case = Case { pair, section, judged: &Verdict::New.into() };
    let (help, notes) = case.help(if is_mechanical { &Remedy::Run } else { &Remedy::Answer }, history);
    let mut finding = Finding::new(rules::TWIN_DIFFERS, section.passage(Side::Twin)?.location(), message);
    finding.notes = notes.into();
    Some(
        finding
            .with_place(&section.address)
            .with_related(section.passage(Side::Primary)?.location(), "its position in the primary")
            .with_help(help),
    )
}

struct Case<'a> {
    pair: &'a Pair,
    section: &'a Section,
    judged: &'a Judged,
}

impl Case<'_> {
    /// The finding is on the side that must answer, and points to the changed words.
    fn two_sides(&self, here: Side) -> Finding {
        let (title, there, verdict) = (self.title(), here.other(), self.judged.verdict);
        let (path, change) =
            (self.path(there), |side: Side| self.judged.changes[side].as_ref().map(|change| &change.summary));
        let difference = self.file_difference().or(self.judged.difference.clone());
        let mut message = match (verdict, change(there), change(here), &difference) {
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
        };
        let closest = self.judged.closest.as_ref().filter(|_| !self.pair.is_exact(self.section));
        if let Some(closest) = closest {
            message += &format!("; closest here: \"{}\"", clip(&closest.sentence, CLOSEST_WIDTH));
        }
        let mut finding = Finding::new(rule_of(self.pair, self.section, verdict), self.location(here), message);
        if self.spots(there).is_empty() {
            finding = finding.with_related(self.location(there), "the other side");
        }
        let followed = Side::BOTH
            .into_iter()
            .filter_map(|side| self.section.passage(side))
            .flat_map(|half| half.followed_locations());
        let followed =
            followed.filter(|_| self.pair.is_exact(self.section)).map(|spot| (spot, "this text counts in the section"));
        let changed = [there, here].into_iter().flat_map(|side| self.spots(side)).map(|spot| (spot, "changed here"));
        let closest = closest.and_then(|closest| Some((self.locate(here, &closest.span)?, "the closest sentence")));
        changed.chain(closest).chain(followed).fold(finding, |finding, (spot, what)| finding.with_related(spot, what))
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
        Finding::new(
            rules::TWIN_BAR,
            location,
            format!("{}, which only the {} gets, {what}{change}", self.title(), side.name()),
        )
    }

    /// It is always in the twin, but for a file.
    fn missing(&self, holder: Side, anchor: &Location) -> Finding {
        let (title, at, rule) = (
            self.section.title(),
            self.location(holder),
            rule_of(self.pair, self.section, Verdict::Missing(holder.other())),
        );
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

    /// The one thing to do, and the other ways out.
    fn help(&self, remedy: &Remedy, history: History<'_>) -> (String, Vec<String>) {
        let (pair, section, verdict) = (self.pair, self.section, self.judged.verdict);
        let address = shell_word(&section.address);
        let (same, reason) = (
            format!("`rubric-sync accept {address} --same`"),
            format!("`rubric-sync accept {address} --reason '...'`"),
        );
        let from = |side: Side| format!("`rubric-sync --from {} {address}`", side.name());
        let may_be_same = why_not_same(pair, section, self.judged).is_none();
        let answer = if may_be_same {
            format!("or if both ask for the same, run {same}")
        } else {
            format!("or say why with {reason}")
        };
        let mut notes = Vec::from_iter(may_be_same.then(|| format!("if the sides should differ, run {reason}")));
        let is_copied = pair.mode() == Mode::Mirror && pair.is_exact(section);
        let help = match (remedy, verdict, section.holder()) {
            (Remedy::Recorded, ..) => {
                return (
                    "recorded as it stands; if it is drift, correct either side and run `rubric-sync`".to_owned(),
                    Vec::new(),
                );
            }
            (Remedy::Run, ..) if matches!(history, History::Unstarted) => {
                "run `rubric-sync init`, then `rubric-sync`".to_owned()
            }
            (Remedy::Run, ..) => {
                let what = match verdict {
                    Verdict::Missing(Side::Primary) => "delete it",
                    Verdict::Missing(_) if section.kind == Kind::File => "create it",
                    Verdict::Missing(_) if pair.mode() == Mode::Composer => "add its item",
                    _ => "copy it",
                };
                return (format!("run `rubric-sync` to {what}"), vec![format!("to keep the difference, run {reason}")]);
            }
            (Remedy::Blocked(obstacle), ..) => {
                notes.push(format!("to keep the difference, run {reason}"));
                return (self.obstacle(obstacle, &from), notes.split_off(notes.len() - 1));
            }
            (_, Verdict::Changed(_), Some(_)) => {
                notes.push(
                    "if only severities, thresholds and words such as \"must\" matter in it, add its title to `loose`"
                        .to_owned(),
                );
                format!("tell the other side too, make it `loose`, or if no verdict changes, run {same}")
            }
            (_, _, Some(holder)) if is_copied && pair.why_read_only(holder.other()).is_none() => {
                notes = vec![
                    format!("to remove it, run {}", from(holder.other())),
                    format!("to keep it on one side, run {reason}"),
                ];
                format!("copy it with {}, or keep it on one side with `accept --reason`", from(holder))
            }
            (_, _, Some(holder)) => format!("{}, or keep it on one side with {reason}", self.way_to_add(holder)),
            (_, Verdict::Changed(Side::Primary), _) if is_copied => {
                notes.push(format!("to drop the twin's own words, run {}", from(Side::Primary)));
                format!("it meets an accepted difference: make it here by hand, {answer}")
            }
            _ if is_copied => {
                let side = if verdict == Verdict::Changed(Side::Twin) { Side::Twin } else { Side::Primary };
                let side = if pair.why_read_only(side.other()).is_some() { side.other() } else { side };
                let other = pair
                    .why_read_only(side)
                    .is_none()
                    .then(|| format!("to take the {}'s text, run {}", side.other().name(), from(side.other())));
                notes = other
                    .into_iter()
                    .chain(may_be_same.then(|| format!("if both ask for the same, run {same}")))
                    .collect();
                notes.push(format!("if the sides should differ, run {reason}"));
                format!("take the {}'s text with {}, or keep both with `accept`", side.name(), from(side))
            }
            (_, Verdict::Changed(_), _) => format!("make the same change here, {answer}"),
            _ => format!("make the sides agree, {answer}"),
        };
        (help, notes)
    }

    fn way_to_add(&self, holder: Side) -> String {
        let (pair, section) = (self.pair, self.section);
        match (section.kind, holder, pair.mode()) {
            (Kind::Skill, ..) => format!("name the skill in the {}, or copy its text there", holder.other().name()),
            (Kind::File, ..) => format!("write {}", pair.files.path(holder.other())),
            (_, Side::Twin, _) => "remove it, restore it in the primary".to_owned(),
            _ if section.half(Side::Primary).is_some_and(|half| half.is_left_out) => {
                "change the item that says to leave it out".to_owned()
            }
            (Kind::Section, _, Mode::Composer) => "add a list item that quotes its heading".to_owned(),
            (Kind::Section, _, Mode::Paraphrase) => "add it, name its counterpart under `pair`".to_owned(),
            _ => "add it".to_owned(),
        }
    }

    fn obstacle(&self, obstacle: &Obstacle, from: &dyn Fn(Side) -> String) -> String {
        let path = |side: Side| self.pair.files.path(side);
        match obstacle {
            Obstacle::ReadOnly(side, why) => format!("{} is not written, because {why}", path(*side)),
            Obstacle::ByHand(what) => what.clone(),
            Obstacle::Irreversible => {
                "`replace` cannot be reversed for this text, so edit the primary by hand".to_owned()
            }
            Obstacle::Followed => {
                "followed text is never copied: make the same change by hand, or let both sides point to one file"
                    .to_owned()
            }
            Obstacle::Emptied(side) => format!(
                "{} is now empty or a pointer, so the {} is the only copy and is left alone: {}, or take the twins `{}` out of the config",
                path(*side),
                side.other().name(),
                if self.pair.why_read_only(*side).is_none() {
                    format!("restore it with `rubric-sync --from {}`", side.other().name())
                } else {
                    "restore it".to_owned()
                },
                self.pair.entry.name()
            ),
            Obstacle::Moved(side) => format!(
                "{} still has this text, at a place that is not copied: move it back, or drop it here with {}",
                path(side.other()),
                from(side.other())
            ),
            Obstacle::UnderOwnText => {
                format!("it goes with a heading that only one side has: settle that, or run {}", from(Side::Primary))
            }
            Obstacle::Misspelt(side, words) => format!(
                "{} writes {:?} for {:?}: add `replace = {{ {:?} = {:?} }}` to the twins `{}`, or make the change by hand",
                path(*side),
                words.0[*side],
                words.0[side.other()],
                words.0.primary,
                words.0.twin,
                self.pair.entry.name()
            ),
            Obstacle::Import(side, import) => {
                format!(
                    "the tool of {} does not expand `@{}`: keep the text there, and add the file to `follow`",
                    path(*side),
                    import.trim_start_matches('@')
                )
            }
            Obstacle::Hidden(side, title) => {
                format!("in {}, \"{title}\" is now inside a fence or a comment: close that first", path(*side))
            }
        }
    }

    /// How two files differ that are judged by their bytes.
    fn file_difference(&self) -> Option<String> {
        let blobs = self.pair.whole.as_ref()?.as_ref().map(Option::as_ref).both()?;
        let Some(texts) = blobs.map(|blob| std::str::from_utf8(&blob.bytes).ok()).both() else {
            return Some("their bytes differ".to_owned());
        };
        let mut lines = texts.map(|text| text.lines().chain([""]));
        let first = lines.primary.by_ref().zip(lines.twin.by_ref()).find(|(primary, twin)| primary != twin);
        Some(first.map_or("only one may be run, or their line ends differ".to_owned(), |(primary, twin)| {
            format!(
                "the primary has \"{}\" where the twin has \"{}\"",
                clip(primary.trim(), CLOSEST_WIDTH),
                clip(twin.trim(), CLOSEST_WIDTH)
            )
        }))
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
        let followed = self
            .section
            .passage(side)
            .filter(|_| self.pair.is_exact(self.section))
            .map(|half| half.followed_paths())
            .unwrap_or_default();
        let path = self.spots(side).into_iter().next().unwrap_or_else(|| self.location(side)).path;
        if followed.iter().all(|followed| *followed == path) {
            path
        } else {
            format!("{path} (with {})", listed(&followed))
        }
    }

    /// Where the first changes of one side are in its file. A copy is judged in the twin's spelling, which has no place.
    fn spots(&self, side: Side) -> Vec<Location> {
        let change = self.judged.changes[side]
            .iter()
            .filter(|_| !self.pair.is_exact(self.section) || self.section.holder().is_some());
        change.flat_map(|change| &change.spots).filter_map(|span| self.locate(side, span)).collect()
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
    findings.iter().filter_map(key).for_each(|key| *counts.entry(key).or_insert(0_usize) += 1);
    for finding in findings {
        let Some((key, count @ 2..)) = key(finding).map(|key| (key.0.clone(), counts[&key])) else { continue };
        let note = format!("{count} pairs have this change; {} names that section in all pairs", shell_word(&key));
        finding.notes = finding.notes.iter().cloned().chain([note]).collect();
    }
}
