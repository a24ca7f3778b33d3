//! Judges what must be a copy. A change needs no answer if it makes no new difference between the sides, and a change
//! of the primary is carried over if it does not run into one that was accepted.

use std::collections::HashSet;

use super::change::QUOTE_WIDTH;
use super::{Context, Judged, Text, Unit, Verdict};
use crate::copy::{Difference, differences, merge, trivial};
use crate::sides::{Side, Sides};
use crate::wording::{clip, squeeze};
use crate::words::{Diff, Words, sentences_of};

pub(super) fn judge(unit: &Unit<'_>, now: Sides<&Text<'_>>) -> Judged {
    let bases = unit.bases();
    let changed = Sides::from_fn(|side| bases.is_none_or(|bases| bases[side].hash != now[side].hash));
    if changed == Sides::default() {
        return Verdict::InStep.into();
    }
    if now.primary.hash == now.twin.hash {
        return Verdict::Agreed.into();
    }
    let (context, now) = (unit.context, now.map(Text::as_str));
    let Some(old) = unit.old_sources() else { return judge_without_past(unit, now, changed) };
    let accepted = Accepted::of(old, context);
    let is_twin_quiet = !changed.twin || accepted.has_nothing_new_in_twin(now);
    let merged = (changed.primary && is_twin_quiet).then(|| accepted.carry(Side::Primary, now)).flatten();
    // The next run must find the result settled, or it would merge again.
    let carried = merged.filter(|twin| !context.are_equal(twin, now.twin) && accepted.explains(Sides { twin, ..now }));
    if carried.is_none() && (accepted.explains(now) || !changed.primary && is_twin_quiet) {
        return Verdict::Agreed.into();
    }
    let verdict = Verdict::of_changed(Sides { primary: changed.primary, twin: !is_twin_quiet }, Verdict::Agreed);
    let (before, after) = (old.map(sentences_of), now.map(sentences_of));
    let diffs = Sides::from_fn(|side| Diff::between(&before[side], &after[side], context.severities));
    if unit.is_loose && carried.is_none() && diffs.primary.moves() == diffs.twin.moves() {
        return Verdict::Agreed.into();
    }
    let hunks = diffs.as_ref().map(|diff| diff.hunks.clone());
    let open = Sides { twin: if is_twin_quiet { Vec::new() } else { hunks.twin }, ..hunks };
    let mut judged = Judged { carried, ..Judged::of_diffs(verdict, &diffs, &open) };
    if open.primary.is_empty() && open.twin.is_empty() {
        let side = if is_twin_quiet { Side::Primary } else { Side::Twin };
        judged.difference = Some(quote_layout(old[side], now[side]));
    }
    judged
}

/// A section that is new in the primary is carried over. So is its deletion, while the twin has it as both had it.
pub(super) fn judge_missing(unit: &Unit<'_>) -> Judged {
    let (lacking, carried) = match &unit.now.twin {
        None => (Side::Twin, unit.now.primary.as_ref().filter(|_| unit.bases().is_none()).map(Text::as_str)),
        Some(twin) => {
            let is_as_both_had_it =
                unit.bases().is_some_and(|it| it.primary.hash == twin.hash && it.twin.hash == twin.hash);
            (Side::Primary, is_as_both_had_it.then_some(""))
        }
    };
    Judged { carried: carried.map(str::to_owned), ..Verdict::Missing(lacking).into() }
}

/// A section with no record, or with one of equal copies of which neither is left.
fn judge_without_past(unit: &Unit<'_>, now: Sides<&str>, changed: Sides<bool>) -> Judged {
    let (context, is_new) = (unit.context, unit.bases().is_none());
    let is_trivial = is_new && unit.is_top && trivial::is_title_or_banner(now, context.severities);
    let is_alike = changed.primary
        && changed.twin
        && (trivial::is_punctuation(now.primary, now.twin) || context.spellings.are_alike(now));
    if is_trivial || is_alike {
        return Verdict::Agreed.into();
    }
    let verdict = if is_new { Verdict::New } else { Verdict::of_changed(changed, Verdict::InStep) };
    let sentences = now.map(sentences_of);
    let diff = Diff::between(&sentences.primary, &sentences.twin, context.severities);
    let quote =
        if diff.is_empty() { quote_layout(now.primary, now.twin) } else { diff.quote_within(&diff.hunks, QUOTE_WIDTH) };
    Judged { difference: Some(quote), differs_in_terms: !diff.moves().is_empty(), ..verdict.into() }
}

/// A change that no word shows, such as one of indentation, emphasis or a comment.
fn quote_layout(old: &str, new: &str) -> String {
    match differences(old, new).first().map(|first| first.words.as_ref().map(|words| clip(words, QUOTE_WIDTH / 3))) {
        Some(Sides { primary, twin }) if primary.trim() != twin.trim() => format!("\"[-{primary}-]{{+{twin}+}}\""),
        _ => "its layout".to_owned(),
    }
}

impl Unit<'_> {
    /// Both sides as they were recorded. A hash stands for the text that still has it.
    pub(super) fn old_sources(&self) -> Option<Sides<&str>> {
        let source = |base: &'_ Text<'_>| {
            let mut now = [&self.now.primary, &self.now.twin].into_iter().flatten();
            now.find(|now| now.hash == base.hash).map(Text::as_str)
        };
        self.bases()?.map(|base| base.text.as_deref().or_else(|| source(base))).both()
    }
}

impl Context<'_> {
    fn are_equal(&self, first: &str, second: &str) -> bool {
        first == second || self.replace.normal_form(first) == self.replace.normal_form(second)
    }
}

/// The two sides of a record, and the differences between them.
pub(super) struct Accepted<'a> {
    old: Sides<&'a str>,
    known: HashSet<[String; 3]>,
    context: &'a Context<'a>,
}

impl<'a> Accepted<'a> {
    pub(super) fn of(old: Sides<&'a str>, context: &'a Context<'a>) -> Self {
        Self { old, known: differences(old.primary, old.twin).iter().flat_map(signatures).collect(), context }
    }

    /// The other side's text with the change of `source` made in it.
    pub(super) fn carry(&self, source: Side, now: Sides<&str>) -> Option<String> {
        // A plain copy keeps the source's own wrapping.
        if self.old[source] == now[source.other()] {
            return Some(now[source].to_owned());
        }
        merge(self.old[source], now[source], now[source.other()])
    }

    /// Whether the twin only changed its punctuation, moved toward the primary, or made a change that the primary has.
    pub(super) fn has_nothing_new_in_twin(&self, now: Sides<&str>) -> bool {
        trivial::is_punctuation(self.old.twin, now.twin)
            || self.has_no_new_difference(Sides { primary: self.old.primary, ..now })
            || self.carry(Side::Twin, now).is_some_and(|merged| self.context.are_equal(&merged, now.primary))
    }

    fn explains(&self, now: Sides<&str>) -> bool {
        let made_in_both = || self.carry(Side::Primary, Sides { twin: self.old.twin, ..now });
        self.has_no_new_difference(now)
            || made_in_both()
                .is_some_and(|twin| self.context.are_equal(&twin, now.twin) || trivial::is_punctuation(&twin, now.twin))
    }

    fn has_no_new_difference(&self, now: Sides<&str>) -> bool {
        let old = self.old.map(squeeze);
        differences(now.primary, now.twin).iter().all(|difference| {
            let sentences = difference.sentences.as_ref().map(String::as_str);
            let is_new = |side: Side| !old[side].contains(&squeeze(sentences[side]));
            signatures(difference).iter().any(|signature| self.known.contains(signature))
                || Side::BOTH.into_iter().all(is_new) && self.context.spellings.are_alike(sentences)
        })
    }
}

/// A difference is known by its words, with free spellings folded, and by the sentence around it on either side.
fn signatures(difference: &Difference) -> [[String; 3]; 2] {
    let fold = |text: &String| {
        let plain = squeeze(&text.replace(['*', '_', '`'], ""));
        Words::of(&plain, &[]).all_keys().join(" ")
    };
    let words = difference.words.as_ref().map(fold);
    Side::BOTH.map(|side| [words.primary.clone(), words.twin.clone(), fold(&difference.sentences[side])])
}
