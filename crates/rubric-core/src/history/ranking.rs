//! Whether a statement demands less than the one that it came from.

use std::collections::HashSet;

use super::rulebook::Statement;
use crate::words::{Delta, topics_of, vocabulary};

/// Other ways to say "must" and "never". They count unless the sentence also gained a word of [`SOFTENERS`].
const LIKE_MUST: [&str; 5] = ["always", "required", "requires", "require", "mandatory"];
const LIKE_NEVER: [&str; 4] = ["not", "no", "forbidden", "prohibited"];
const SOFTENERS: [&str; 12] =
    ["should", "may", "might", "can", "could", "need", "optional", "prefer", "try", "usually", "ideally", "longer"];

/// The order of severities: a team's own words as listed, worst first, and the built-in ones by their weight.
#[derive(Clone, Copy)]
pub(super) struct Ranking<'a> {
    pub(super) own: &'a [String],
}

/// How a statement falls short of an earlier one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Shortfall {
    /// It has a lower severity in the place of the earlier one.
    Fell(String),
    /// It has the opposite duty, or denies what the earlier one said.
    Flipped(String),
    /// It lacks a severity or duty, which may have gone to another sentence.
    Lacks(String),
}

impl Shortfall {
    pub(super) fn words(&self) -> &str {
        match self {
            Self::Fell(words) | Self::Flipped(words) | Self::Lacks(words) => words,
        }
    }

    /// Whether the statement now says something else, which no other sentence can make up for.
    pub(super) fn is_replacement(&self) -> bool {
        !matches!(self, Self::Lacks(_))
    }
}

impl Ranking<'_> {
    pub(super) fn shortfall(self, old: &Statement, new: &Statement) -> Option<Shortfall> {
        let found = [
            self.in_stated_severities(old, new),
            self.in_given_severity(old, new),
            in_duties(old, new),
            in_negations(old, new),
            self.in_denials(old, new),
        ];
        let mut found = found.into_iter().flatten();
        if old.is_rule || old.is_heading {
            return found.min_by_key(|shortfall| matches!(shortfall, Shortfall::Lacks(_)));
        }
        // Text that only explains may move away from its heading, but not to a lighter one.
        found.find(Shortfall::is_replacement)
    }

    fn in_stated_severities(self, old: &Statement, new: &Statement) -> Option<Shortfall> {
        let (was, now) = (&old.stated.severities, &new.stated.severities);
        if old.frame == new.frame && was.len() == now.len() {
            return was.iter().zip(now).find_map(|(was, now)| self.fall(was, now));
        }
        let delta = Delta::between(was, now);
        if delta.swapped.is_some() && old.graded_words() != new.graded_words() {
            return delta.describe("").map(Shortfall::Fell);
        }
        let mut spare: Vec<&String> = delta.gained.iter().chain(&new.given.severities).collect();
        let mut unmatched = Vec::new();
        for lost in &delta.lost {
            match spare.iter().position(|gained| self.fall(lost, gained).is_none()) {
                Some(index) => drop(spare.swap_remove(index)),
                None => unmatched.push(lost),
            }
        }
        if let (Some(lost), Some(gained)) = (unmatched.first(), spare.first()) {
            return self.fall(lost, gained);
        }
        let kept: HashSet<_> = now.iter().collect();
        // A severity that was only named to deny it is no loss, as long as the one that held is still there.
        let held = old.asserted_severities();
        let has_held = |lost: &str| held.is_empty() || held.contains(&lost);
        let lost =
            unmatched.into_iter().find(|lost| !kept.contains(lost) && has_held(lost) && weight(lost) != Some(0))?;
        Some(Shortfall::Lacks(format!("lost {lost}")))
    }

    fn in_given_severity(self, old: &Statement, new: &Statement) -> Option<Shortfall> {
        let was = old.given.severities.first()?;
        if !old.stated.severities.is_empty() {
            return self.fall(was, new.given.severities.first()?);
        }
        let now = if new.stated.severities.is_empty() { &new.given.severities } else { &new.stated.severities };
        let Some(first) = now.first() else { return Some(Shortfall::Lacks(format!("lost {was}"))) };
        if now.iter().any(|now| self.fall(was, now).is_none()) { None } else { self.fall(was, first) }
    }

    /// The severity still stands in the sentence, but only to say that it does not hold.
    fn in_denials(self, old: &Statement, new: &Statement) -> Option<Shortfall> {
        let asserted = new.asserted_severities();
        if asserted.len() == new.stated.severities.len() {
            return None;
        }
        let is_denied = |was: &&str| {
            weight(was) != Some(0)
                && new.stated.severities.iter().any(|now| now == was)
                && !asserted.iter().any(|now| now == was || self.fall(was, now).is_none())
        };
        let held = match &old.stated.severities[..] {
            [] => old.given.severities.iter().map(String::as_str).collect(),
            _ => old.asserted_severities(),
        };
        let denied = held.into_iter().find(is_denied)?;
        Some(Shortfall::Flipped(format!("{denied} is now denied")))
    }

    /// `None` if `new` is surely as grave as `old`.
    pub(super) fn fall(self, old: &str, new: &str) -> Option<Shortfall> {
        let is_as_grave = match ((self.position(old), self.position(new)), (weight(old), weight(new))) {
            ((Some(old), Some(new)), _) => new <= old,
            (_, (Some(old), Some(new))) => new >= old,
            (_, (Some(0), _) | (_, Some(vocabulary::TOP_WEIGHT))) => true,
            _ => {
                return Some(Shortfall::Fell(format!(
                    "{old} -> {new} (`severities` does not list both, so the tool cannot tell which is worse)"
                )));
            }
        };
        if is_as_grave { None } else { Some(Shortfall::Fell(format!("{old} -> {new}"))) }
    }

    fn position(self, severity: &str) -> Option<usize> {
        self.own.iter().position(|own| own.eq_ignore_ascii_case(severity))
    }
}

/// A team's `High` weighs as much as `HIGH`.
fn weight(severity: &str) -> Option<u8> {
    vocabulary::weight(severity).or_else(|| vocabulary::weight(&severity.to_uppercase()))
}

fn in_duties(old: &Statement, new: &Statement) -> Option<Shortfall> {
    let has_stated_duty = !old.stated.duties.is_empty();
    let was = if has_stated_duty { &old.stated.duties } else { &old.given.duties };
    let is_softened = SOFTENERS.iter().any(|word| new.has_word(&[word]) && !old.has_word(&[word]));
    let now: Vec<String> = new.stated.duties.iter().chain(&new.given.duties).cloned().collect();
    let delta = Delta::between(was, &now);
    let lost =
        delta.lost.iter().find(|duty| is_softened || !now.contains(duty) && !is_said_otherwise(duty, old, new))?;
    // Under "Must do", an item may say "never" of its own.
    let opposite = delta.gained.first().filter(|_| has_stated_duty || new.stated.duties.is_empty());
    match opposite {
        Some(opposite) if old.topics == new.topics => Some(Shortfall::Flipped(format!("\"{lost}\" -> \"{opposite}\""))),
        None if !has_stated_duty && !now.is_empty() => None,
        _ => Some(Shortfall::Lacks(format!("lost \"{lost}\""))),
    }
}

/// A rule that keeps its subject, and gains or loses a negation, says the opposite.
fn in_negations(old: &Statement, new: &Statement) -> Option<Shortfall> {
    let [was, now] = [old, new].map(|rule| rule.frame.iter().filter(|key| vocabulary::is_negation(key)).count());
    // "No longer" is one negation.
    let longer = topics_of(&["longer"]);
    let is_subject = |key: &&String| !vocabulary::is_negation(key) && !longer.contains(key);
    let [old_topics, new_topics] = [old, new].map(|rule| rule.topics.iter().filter(is_subject));
    if !old.is_rule || !old_topics.eq(new_topics) || old.stated != new.stated || was.abs_diff(now) != 1 {
        return None;
    }
    Some(Shortfall::Flipped(format!("{} a negation", if was > now { "lost" } else { "gained" })))
}

fn is_said_otherwise(duty: &str, old: &Statement, new: &Statement) -> bool {
    let has_gained_not = new.has_word(&LIKE_NEVER) && !old.has_word(&LIKE_NEVER);
    if duty == "never" { has_gained_not } else { new.has_word(&LIKE_MUST) && !has_gained_not }
}
