//! Says what happened to one section, and whether that fails the check.

use super::Difference;
use super::answers::{Answer, own_reason};
use super::sections::Edition;
use super::tracing::Loss;
use crate::bar::Reading;
use crate::config::Version;
use crate::finding::{Finding, Location, TextChange};
use crate::lock::Same;
use crate::sides::{Side, Sides};
use crate::twins::{Pair, Section};
use crate::wording::{clip, listed};
use crate::words::Diff;

const MAX_LOSSES_SHOWN: usize = 3;
const MAX_RULE_CHARACTERS: usize = 160;

/// A section of the later revision.
pub(super) struct Story<'a> {
    pub(super) pair: &'a Pair,
    pub(super) section: &'a Section,
    pub(super) now: &'a Sides<Option<Reading>>,
    /// `None` for a new section.
    pub(super) then: Option<Then<'a>>,
    pub(super) severities: &'a [String],
}

/// A section of the earlier revision, and the rules that it has lost.
#[derive(Clone, Copy)]
pub(super) struct Then<'a> {
    pub(super) section: &'a Section,
    pub(super) readings: &'a Sides<Option<Reading>>,
    pub(super) losses: &'a Sides<Vec<Loss<'a>>>,
}

impl Story<'_> {
    /// `finding` is what the gate reported before `answer` was given. `None` if nothing happened.
    pub(super) fn difference(
        &self,
        answer: &Answer,
        finding: Option<&Finding>,
        new: &Edition<'_>,
    ) -> Option<Difference> {
        let changes = Sides::from_fn(|side| {
            finding.and_then(|finding| finding.change(side)).cloned().or_else(|| self.change(side))
        });
        let mut notes = match self.then {
            Some(then) => self.edits(then),
            None => vec![self.addition()],
        };
        if notes.is_empty() && !matches!(answer, Answer::NotNeeded) {
            // The text had changed before the range, and the answer came in it.
            notes = by_side(&Sides::from_fn(|side| changes[side].as_ref().map(|change| change.quoted.clone())));
        }
        notes.extend(self.remark(answer, notes.is_empty()));
        if notes.is_empty() {
            return None;
        }
        let location = self.first_fall(new).unwrap_or_else(|| self.section.any_half().passage.location());
        let mut difference = Difference::new(self.section.address(), notes.join("; "), location);
        if matches!(answer, Answer::Same(_)) {
            difference.same = Some(Box::new(changes));
        }
        Some(match answer {
            _ if self.lowers_a_rule() => difference.lowering_if(true),
            Answer::Open | Answer::Hidden => difference.unanswered(),
            _ => difference,
        })
    }

    fn lowers_a_rule(&self) -> bool {
        let Some(Then { losses, .. }) = self.then else { return false };
        let is_twin_excused = self.pair.entry.version == Version::One
            && !self.section.is_template()
            && own_reason(self.section).is_some();
        !losses.primary.is_empty() || !losses.twin.is_empty() && !is_twin_excused
    }

    fn first_fall(&self, new: &Edition<'_>) -> Option<Location> {
        let losses = self.then?.losses;
        Side::BOTH.into_iter().find_map(|side| {
            let (heir, _) = losses[side].iter().find_map(|loss| loss.heir.as_ref())?;
            new.locate(side, heir)
        })
    }

    fn addition(&self) -> String {
        let mut severities: Vec<&String> = Vec::new();
        for reading in Side::BOTH.iter().filter_map(|&side| self.now[side].as_ref()) {
            severities.extend(&reading.bar.severities);
        }
        severities.sort();
        severities.dedup();
        let holding = if severities.is_empty() { String::new() } else { format!(", with {}", listed(&severities)) };
        format!("added {}{holding}", sides_of(self.section))
    }

    fn edits(&self, then: Then<'_>) -> Vec<String> {
        let mut notes = Vec::new();
        for side in Side::BOTH {
            match (&then.readings[side], &self.now[side]) {
                (None, Some(_)) => notes.push(format!("added to the {}", side.name())),
                (Some(_), None) => notes.push(format!("deleted from the {}", side.name())),
                _ => {}
            }
        }
        notes.extend(by_side(&Sides::from_fn(|side| self.edit(then, side))));
        notes.extend(self.old_title(then).map(|title| format!("retitled from \"{title}\"")));
        notes
    }

    /// The title under which a reader finds the lost rules, or else the section, if it has changed.
    fn old_title<'t>(&self, then: Then<'t>) -> Option<&'t str> {
        let is_in_twin_alone = then.losses.primary.is_empty() && !then.losses.twin.is_empty();
        let (old, new) = match (&then.section.twin, &self.section.twin) {
            (Some(old), Some(new)) if is_in_twin_alone => (old.title.as_str(), new.title.as_str()),
            _ => (then.section.title(), self.section.title()),
        };
        if old == new { None } else { Some(old) }
    }

    /// The rules that one side lost, or else its changed words.
    fn edit(&self, then: Then<'_>, side: Side) -> Option<String> {
        let lost = describe_losses(&then.losses[side], self.severities);
        let Some(diff) = self.diff(side) else { return lost };
        let moves = diff.moves();
        Some(match (lost, moves.thresholds.describe(""), moves.describe()) {
            (Some(lost), Some(thresholds), _) => format!("{lost}; {thresholds}"),
            (Some(lost), None, _) => lost,
            (None, _, Some(moved)) => format!("{moved}, in {}", diff.quote(&diff.hunks)),
            // A mere rewording would bury what fails in the other side.
            (None, _, None) if !then.losses[side.other()].is_empty() => return None,
            (None, _, None) => diff.quote(&diff.hunks),
        })
    }

    fn diff(&self, side: Side) -> Option<Diff<'_>> {
        let (old, new) = (self.then?.readings[side].as_ref()?.sentences(), self.now[side].as_ref()?.sentences());
        if old == new {
            return None;
        }
        Some(Diff::between(old.as_str(), new.as_str(), self.severities)).filter(|diff| !diff.is_empty())
    }

    fn change(&self, side: Side) -> Option<TextChange> {
        let diff = self.diff(side)?;
        let (old, new) = diff.changed_sentences(&diff.hunks);
        Some(TextChange { old, new, quoted: diff.quote(&diff.hunks), recorded: diff.old.text.to_owned() })
    }

    /// How the change was answered.
    fn remark(&self, answer: &Answer, is_unchanged: bool) -> Option<String> {
        let is_new_on_both_sides = self.then.is_none() && self.section.halves().is_some();
        Some(match answer {
            Answer::Reason(reason) => format!("accepted: {reason}"),
            Answer::Same(Same { reader: None }) => "answered with `--same`".to_owned(),
            Answer::Same(Same { reader: Some(reader) }) => {
                format!("answered with `--same` by {}: {}", reader.name, reader.why)
            }
            Answer::Open if is_new_on_both_sides => "its sides do not agree".to_owned(),
            Answer::Open => "the other side does not have this change".to_owned(),
            Answer::Hidden => "the lock takes the sides for agreed, and gives no reason".to_owned(),
            Answer::NotNeeded if is_unchanged || self.section.halves().is_some() || self.section.is_template() => {
                return None;
            }
            Answer::NotNeeded => format!("on one side only: {}", own_reason(self.section)?),
        })
    }
}

impl Then<'_> {
    /// For a section that the later revision lacks.
    pub(super) fn ending(self, new: &Edition<'_>, is_unchecked: bool, severities: &[String]) -> Option<Difference> {
        let mut notes = by_side(&Sides::from_fn(|side| describe_losses(&self.losses[side], severities)));
        let is_lowering = is_unchecked || !notes.is_empty();
        let has_text = Side::BOTH.iter().flat_map(|&side| &self.readings[side]).any(|reading| reading.bar.size > 0);
        if is_unchecked {
            notes = vec![format!("\"{}\" is no longer a section that is checked", self.section.title())];
        } else if is_lowering {
            notes.insert(0, "deleted".to_owned());
        } else if has_text {
            notes.push(format!("deleted or moved {}, and no rule was lost", sides_of(self.section)));
        } else {
            return None;
        }
        let side = if self.section.primary.is_some() { Side::Primary } else { Side::Twin };
        let location = new.pair().passage(side).location();
        Some(Difference::new(self.section.address(), notes.join("; "), location).lowering_if(is_lowering))
    }
}

fn describe_losses(losses: &[Loss<'_>], severities: &[String]) -> Option<String> {
    let mut shown: Vec<&Loss<'_>> = losses.iter().collect();
    // What fell comes before what is gone, and a rule that states its force before one that is given it.
    shown.sort_by_key(|loss| (loss.old.stated.is_empty(), loss.heir.is_none()));
    let mut parts: Vec<_> = shown.iter().take(MAX_LOSSES_SHOWN).map(|loss| describe_loss(loss, severities)).collect();
    if losses.len() > parts.len() {
        parts.push(format!("and {} more", losses.len() - parts.len()));
    }
    if parts.is_empty() { None } else { Some(parts.join("; ")) }
}

fn describe_loss(loss: &Loss<'_>, severities: &[String]) -> String {
    let old = clip(&loss.old.text.replace('`', ""), MAX_RULE_CHARACTERS);
    let Some((heir, shortfall)) = &loss.heir else {
        let given = loss.old.given.severities.iter().chain(&loss.old.given.duties).next();
        return match given {
            Some(given) if loss.old.stated.is_empty() => format!("the rule \"{old}\" ({given}) is gone"),
            _ => format!("the rule \"{old}\" is gone"),
        };
    };
    let diff = Diff::between(&loss.old.text, &heir.text, severities);
    let quote = if diff.is_empty() { format!("\"{old}\"") } else { diff.quote(&diff.hunks) };
    format!("{}, in {quote}", shortfall.words())
}

fn by_side(notes: &Sides<Option<String>>) -> Vec<String> {
    if let Some(both) = &notes.primary
        && notes.primary == notes.twin
    {
        return vec![format!("on both sides: {both}")];
    }
    Side::BOTH.iter().filter_map(|&side| Some(format!("in the {}: {}", side.name(), notes[side].as_ref()?))).collect()
}

fn sides_of(section: &Section) -> &'static str {
    match (&section.primary, &section.twin) {
        (Some(_), Some(_)) => "on both sides",
        (Some(_), None) => "in the primary only",
        (None, _) => "in the twin only",
    }
}
