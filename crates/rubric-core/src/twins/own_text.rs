//! Text that only one side has. Nothing can be compared with it, so what is at stake in it is watched.

use super::request::Answer;
use super::sections::Half;
use super::structure::{Excuse, Lone};
use super::{Judgement, Pair, Request, Section, State, other_items};
use crate::config::Version;
use crate::finding::{Drift, Finding, TextChange};
use crate::lock::OwnRecord;
use crate::rules;
use crate::sides::Sides;
use crate::wording::shell_word;
use crate::words::{Diff, Moves};

/// Judges an excused section against its record, and gives the next record.
pub(super) fn watch(
    pair: &Pair,
    lone: &Lone<'_>,
    excuse: Excuse,
    request: &Request,
    judgement: &mut Judgement,
) -> Option<OwnRecord> {
    let section = &pair.sections[lone.index];
    let has_text = pair.whole.is_none() || !section.any_half().body().is_empty();
    let is_watched = pair.entry.version >= Version::Two && has_text;
    judgement.states.insert(lone.index, State::Excepted(excuse.reason.clone()));
    if !is_watched && excuse.is_in_config {
        return None;
    }
    let half = section.any_half();
    let items = if section.is_template() { other_items::of(pair) } else { None };
    let mut next = OwnRecord {
        side: section.holder(),
        title: half.title.clone(),
        parent: lone.parent.map(str::to_owned),
        reason: Some(excuse.reason).filter(|_| !excuse.is_in_config),
        change_reason: lone.record.and_then(|record| record.change_reason.clone()),
        same: lone.record.and_then(|record| record.same.clone()),
        text: half.sentences(&pair.entry.severities),
        items: items.as_ref().map(|items| items.sentences(&pair.entry.severities)).unwrap_or_default(),
    };
    let Some(record) = lone.record else {
        judgement.stale.push(section.address.clone());
        return Some(next);
    };
    if (&record.text, &record.items) == (&next.text, &next.items) {
        return Some(kept(record, next, section, judgement));
    }
    let (now, items_now) = (next.text.clone(), next.items.clone());
    let diff = Diff::between(record.text.as_str(), now.as_str(), &pair.entry.severities);
    let moves = if is_watched { diff.moves() } else { Moves::default() };
    let items_diff = Diff::between(record.items.as_str(), items_now.as_str(), &pair.entry.severities);
    let are_items_reworded = is_watched && pair.entry.strict && !items_diff.is_empty();
    if moves == Moves::default() && !are_items_reworded {
        return Some(kept(record, next, section, judgement));
    }
    // With nothing at stake, only the items count, so the finding speaks of them alone.
    let (diff, changed) =
        if moves == Moves::default() { (items_diff, items.as_ref().unwrap_or(half)) } else { (diff, half) };
    let change = describe(&diff, &moves);
    (next.change_reason, next.same) = match request.answer_for(section, false) {
        Some(Answer::Reason(reason)) => (Some(reason.clone()), None),
        Some(Answer::Same(same)) if moves.describe().is_none() => (None, Some(same.clone())),
        _ => {
            judgement.states.insert(lone.index, State::Drifted(rules::TWIN_BAR));
            judgement.findings.push(finding(pair, section, changed, &diff, &moves));
            return Some(OwnRecord { text: record.text.clone(), items: record.items.clone(), ..next });
        }
    };
    judgement.accepted.push(format!("{}: {change}", section.address));
    judgement.stale.push(section.address.clone());
    Some(next)
}

/// Edits with nothing at stake are free, so a record stays as it is for as long as it says where the section is.
fn kept(record: &OwnRecord, next: OwnRecord, section: &Section, judgement: &mut Judgement) -> OwnRecord {
    if (&record.title, &record.parent, &record.reason) == (&next.title, &next.parent, &next.reason) {
        return record.clone();
    }
    judgement.stale.push(section.address.clone());
    next
}

fn describe(diff: &Diff<'_>, moves: &Moves) -> String {
    match moves.describe() {
        Some(moved) => format!("{moved}, in {}", diff.quote(&diff.hunks)),
        None => diff.quote(&diff.hunks),
    }
}

/// `changed` is the part of the section that `diff` is of.
fn finding(pair: &Pair, section: &Section, changed: &Half, diff: &Diff<'_>, moves: &Moves) -> Finding {
    let half = section.any_half();
    let message = format!("\"{}\", which only this file has, changed: {}", half.short_title(), describe(diff, moves));
    let needs_reason = moves.describe().map(|moved| format!("a severity or threshold moved ({moved})"));
    let mut help =
        format!("the other reviewer is not told of this: undo it, or say why with {}", section.accept_command());
    if needs_reason.is_none() {
        help += &format!(
            "; if it still asks for the same, run `rubric-sync accept {} --same`",
            shell_word(&section.address)
        );
    }
    let (old, new) = diff.changed_sentences(&diff.hunks);
    let mut changes = Sides::default();
    changes[section.holder()] =
        Some(TextChange { old, new, quoted: diff.quote(&diff.hunks), recorded: diff.old.text.to_owned() });
    let changed_words = diff.hunks.iter().find(|hunk| !hunk.new.is_empty()).map(|hunk| diff.new_span(hunk));
    let location = match changed_words {
        Some(span) => changed.reading(&pair.entry.severities).excerpt.locate(&changed.passage, &span),
        None => half.passage.location(),
    };
    Finding::new(rules::TWIN_BAR, location, message)
        .with_place(&section.address)
        .with_help(help)
        .with_drift(Drift { changes, needs_reason })
}
