//! What a mirror's findings say.

use super::standing::Edited;
use crate::finding::Finding;
use crate::place::Passage;
use crate::rules;
use crate::sides::{Side, Sides};
use crate::twins::{History, Pair, Section};
use crate::wording::{clip, listed, shell_word};

const IRREVERSIBLE: &str = "`replace` cannot be reversed for this text, so edit the primary by hand";
const FOLLOWED: &str =
    "followed text is never copied: make the same change by hand, or let both sides point to one file";

/// What settles a finding.
#[derive(Debug, Clone, Copy)]
pub(super) enum WayOut {
    /// A plain run does this.
    Sync(&'static str),
    Choose,
    MergeByHand,
    Irreversible,
    /// The difference is in a followed file, or a write would copy text out of one.
    Followed,
    /// No command can write it.
    ByHand,
    /// This side is empty, and is not copied.
    Emptied(Side),
}

/// The finding for sides that differ. `old` and `new` are the texts before and after a change of one side,
/// and else the twin's and the primary's.
pub(super) fn differs(section: &Section, edited: Edited, old: String, new: String) -> Option<Finding> {
    let behind = if edited == Edited::Twin { Side::Primary } else { Side::Twin };
    let (here, there) = (section.passage(behind)?, section.passage(behind.other())?);
    let (title, path) = (section.title(), there.path());
    let (was, now) = first_difference(&old, &new);
    let is_respelt = behind == Side::Twin && is_respelt(&now, there);
    let now = if is_respelt { format!("what the twin spells {now}") } else { now };
    let message = match edited {
        Edited::Primary | Edited::Twin => format!("\"{title}\" changed in {path} but not here: {was} -> {now}"),
        Edited::Both => format!("\"{title}\" changed on both sides: this has {was} where {path} has {now}"),
        Edited::Neither | Edited::Unrecorded => format!("\"{title}\" differs: this has {was} where {path} has {now}"),
    };
    let finding = Finding::new(rules::TWIN_DIFFERS, here.location(), message).with_place(&section.address);
    let mut finding = finding.with_related(there.location(), "the other side").with_contrast(old, new);
    let followed = [there.followed_locations(), here.followed_locations()].concat();
    let mut paths: Vec<_> = followed.iter().map(|location| location.path.as_str()).collect();
    paths.dedup();
    if !paths.is_empty() {
        finding.message += &format!(" (the section has text from {})", listed(&paths));
    }
    for location in followed {
        finding = finding.with_related(location, "this text counts in the section");
    }
    Some(finding)
}

/// Whether a quote has a word that the passage lacks, because `replace` put it there.
fn is_respelt(quote: &str, passage: &Passage) -> bool {
    let Some(words) = quote.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else { return false };
    let source = passage.source();
    words.trim_end_matches("...").split(' ').any(|word| word.contains(char::is_alphabetic) && !source.contains(word))
}

pub(super) fn accepted(section: &Section, normals: &Sides<String>) -> String {
    let (twin, primary) = first_difference(&normals.twin, &normals.primary);
    format!("{}: the twin has {twin} where the primary has {primary}", section.address)
}

pub(super) fn help(pair: &Pair, section: &Section, way_out: WayOut, history: History<'_>) -> String {
    let (address, accept) = (shell_word(&section.address), section.accept_command());
    match way_out {
        WayOut::Irreversible => IRREVERSIBLE.to_owned(),
        WayOut::Followed => format!("{FOLLOWED}, or keep both with {accept}"),
        WayOut::Emptied(side) => hollow(pair, side),
        WayOut::ByHand => format!("make the same change in the other file by hand, or run {accept}"),
        WayOut::Sync(_) | WayOut::MergeByHand if !pair.entry.write => {
            format!("generate the twin again, or run {accept}")
        }
        WayOut::Sync(purpose) => run_sync(purpose, history),
        WayOut::MergeByHand => {
            format!(
                "the change runs into lines that were accepted as different: make it by hand in the other file, and run {accept}"
            )
        }
        WayOut::Choose if pair.entry.write => format!(
            "keep the twin's text with `rubric-sync --from twin {address}`, the primary's with `rubric-sync --from primary {address}`, or both with {accept}"
        ),
        WayOut::Choose => {
            format!("generate the twin again, run `rubric-sync --from twin {address}`, or keep both with {accept}")
        }
    }
}

/// The ways out for a section on one side, but for accepting it.
pub(super) fn lone_advice(pair: &Pair, section: &Section, way_out: WayOut, history: History<'_>) -> String {
    let address = shell_word(&section.address);
    match (way_out, section.holder()) {
        (WayOut::ByHand, _) => "make the same change in the other file by hand".to_owned(),
        (WayOut::Irreversible, _) => IRREVERSIBLE.to_owned(),
        (WayOut::Followed, _) => FOLLOWED.to_owned(),
        (WayOut::Sync(_), _) if !pair.entry.write => "generate the twin again".to_owned(),
        (WayOut::Sync(purpose), _) => run_sync(purpose, history),
        (_, Side::Twin) => {
            format!("copy it to the primary with `rubric-sync --from twin {address}`, remove it from the twin")
        }
        (_, Side::Primary) => {
            format!("copy it to the twin with `rubric-sync --from primary {address}`, remove it from the primary")
        }
    }
}

pub(super) fn hollow(pair: &Pair, hollow: Side) -> String {
    let (path, kept) = (pair.passage(hollow).path(), hollow.other().name());
    let restore = match hollow {
        Side::Twin if pair.entry.write => "restore the twin with `rubric-sync --from primary`",
        Side::Twin => "generate the twin again",
        Side::Primary => "restore the primary",
    };
    format!(
        "{path} is now empty or a pointer, so the {kept} is the only copy and is left alone: {restore}, or take the twins `{}` out of the config",
        pair.entry.name()
    )
}

/// For a section that is not written, since `keeper` would lose text that the other side only moved.
pub(super) fn moved(pair: &Pair, section: &Section, keeper: Side) -> String {
    format!(
        "{} still has this text, at a place that is not copied: settle that place or move the text back, or drop it here with `rubric-sync --from {} {}`",
        pair.passage(keeper.other()).path(),
        keeper.other().name(),
        shell_word(&section.address)
    )
}

fn run_sync(purpose: &str, history: History<'_>) -> String {
    let first = if matches!(history, History::Unstarted) { "`rubric-sync init`, then " } else { "" };
    format!("run {first}`rubric-sync` to {purpose}")
}

/// What is left of two texts, quoted, without the words that they open and close with alike.
pub(super) fn first_difference(first: &str, second: &str) -> (String, String) {
    let first: Vec<_> = first.split_inclusive([' ', '\n']).collect();
    let second: Vec<_> = second.split_inclusive([' ', '\n']).collect();
    let opening = first.iter().zip(&second).take_while(|(a, b)| is_same_word(a, b)).count();
    let from_the_end = first[opening..].iter().rev().zip(second[opening..].iter().rev());
    let closing = from_the_end.take_while(|(a, b)| is_same_word(a, b)).count();
    let first = quote(&first[opening..first.len() - closing].concat());
    let second = quote(&second[opening..second.len() - closing].concat());
    if first == second { ("one layout".to_owned(), "another".to_owned()) } else { (first, second) }
}

fn is_same_word(first: &str, second: &str) -> bool {
    first == second || !first.trim().is_empty() && first.trim() == second.trim()
}

fn quote(text: &str) -> String {
    if text.is_empty() {
        return "nothing".to_owned();
    }
    if text.trim().is_empty() {
        return "deeper indentation".to_owned();
    }
    format!("\"{}\"", clip(&text.split_whitespace().collect::<Vec<_>>().join(" "), 60))
}
