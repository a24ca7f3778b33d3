//! Follows each rule of one side into the later revision, and finds those that fell or are gone.

use std::collections::{BTreeSet, HashMap};

use super::ranking::{Ranking, Shortfall};
use super::rulebook::Statement;
use crate::twins::Matching;

/// A rule is compared with this many sentences at most, those that share its rarest words. That keeps the work linear.
const MAX_CANDIDATES: usize = 100;
/// A sentence with this share of a rule's words may be that rule in other words.
const REWORDED: f64 = 0.5;
/// A text so long that a rule's words are less than this share of it has them by chance.
const SMALL_PART: f64 = 0.2;
/// A sentence with this share of a rule's words states that rule too, whatever else it says.
const RESTATED: f64 = 0.85;

/// A rule that the later revision does not keep.
pub(super) struct Loss<'a> {
    pub(super) old: &'a Statement,
    /// What it became, and how that falls short. `None` if it is gone.
    pub(super) heir: Option<(&'a Statement, Shortfall)>,
}

/// One side of a pair in both revisions.
pub(super) struct Tracing<'a> {
    pub(super) old: &'a [Statement],
    pub(super) new: &'a [Statement],
    /// For each earlier section, the index of the later one.
    pub(super) successors: &'a [Option<usize>],
    /// The later sections that were answered with `--same`.
    pub(super) answered_same: &'a BTreeSet<usize>,
    pub(super) ranking: Ranking<'a>,
}

/// The later statements that have each topic.
struct Index<'a>(HashMap<&'a str, Vec<usize>>);

/// An earlier and a later statement that share words.
struct Likeness {
    score: f64,
    old: usize,
    new: usize,
}

impl<'a> Tracing<'a> {
    pub(super) fn losses(&self) -> Vec<Loss<'a>> {
        let mut matching = self.match_same_words();
        let fresh = Index::of(self.new, (0..self.new.len()).filter(|&new| !matching.is_taken(new)));
        self.match_reworded(&mut matching, &fresh);
        let all = Index::of(self.new, 0..self.new.len());
        let forebears: HashMap<usize, &Statement> =
            matching.partners.iter().zip(self.old).filter_map(|(new, old)| Some(((*new)?, old))).collect();
        let mut losses = Vec::new();
        for (index, old) in self.old.iter().enumerate() {
            let heir = match matching.partners[index].map(|new| &self.new[new]) {
                Some(new) => match self.ranking.shortfall(old, new) {
                    None => {
                        let heir = self.lighter_home(old, new, &forebears, &fresh);
                        losses.extend(heir.map(|heir| Loss { old, heir: Some(heir) }));
                        continue;
                    }
                    Some(shortfall) => Some((new, shortfall)),
                },
                None if old.is_rule => None,
                None => continue,
            };
            let has_fallen = heir.as_ref().is_some_and(|(_, shortfall)| shortfall.is_replacement());
            if has_fallen || !self.is_restated(old, &all) && !self.is_split(old, &fresh) {
                losses.push(Loss { old, heir });
            }
        }
        self.forgive_answered(losses, &matching)
    }

    /// A statement is looked for in its own section first, so two sections cannot trade their severities.
    fn match_same_words(&self) -> Matching {
        let (old, new) = (self.old, self.new);
        let home = |index: usize| self.successors[old[index].section];
        let mut matching = Matching::new(old.len(), new.len());
        matching.by(
            |index| Some((home(index)?, &old[index].frame, &old[index].stated, &old[index].given)),
            |index| Some((new[index].section, &new[index].frame, &new[index].stated, &new[index].given)),
        );
        matching
            .by(|index| Some((home(index)?, &old[index].frame)), |index| Some((new[index].section, &new[index].frame)));
        matching.by(
            |index| Some((&old[index].frame, &old[index].stated, &old[index].given)),
            |index| Some((&new[index].frame, &new[index].stated, &new[index].given)),
        );
        matching.by(|index| frame_with_topic(&old[index]), |index| frame_with_topic(&new[index]));
        // A new title is no new rule.
        matching.by(
            |index| if old[index].is_heading { home(index) } else { None },
            |index| if new[index].is_heading { Some(new[index].section) } else { None },
        );
        matching
    }

    fn match_reworded(&self, matching: &mut Matching, fresh: &Index<'_>) {
        let mut found = Vec::new();
        for (index, old) in self.old.iter().enumerate() {
            if matching.partners[index].is_some() || old.stated.is_empty() && old.given.is_empty() {
                continue;
            }
            for candidate in fresh.candidates(old) {
                let new = &self.new[candidate];
                if share_in(old, new) < REWORDED || share_in(new, old) < SMALL_PART {
                    continue;
                }
                let is_at_home = self.successors[old.section] == Some(new.section);
                // Among equals, the one that stayed in its section is meant.
                let score = share_in(old, new) + share_in(new, old) + if is_at_home { 0.25 } else { 0.0 };
                found.push(Likeness { score, old: index, new: candidate });
            }
        }
        found.sort_by(|one, other| other.score.total_cmp(&one.score));
        for Likeness { old, new, .. } in found {
            matching.join(old, new);
        }
    }

    /// A rule that lists cases may keep its grade, and give one case to a lighter rule of its section. `kept` is what it
    /// became, and `forebears` has what each later statement came from.
    fn lighter_home(
        &self,
        old: &Statement,
        kept: &Statement,
        forebears: &HashMap<usize, &Statement>,
        fresh: &Index<'_>,
    ) -> Option<(&'a Statement, Shortfall)> {
        let was = old.only_severity()?;
        let lost: Vec<&String> = old.topics.iter().filter(|topic| !has_topic(kept, topic)).collect();
        let holds_lost = |statement: &Statement| lost.iter().all(|topic| has_topic(statement, topic));
        let mut lighter = None;
        for &index in fresh.0.get(lost.first()?.as_str())?.iter().take(MAX_CANDIDATES) {
            let new = &self.new[index];
            let Some(now) = new.only_severity().filter(|_| new.section == kept.section && holds_lost(new)) else {
                continue;
            };
            // A rule as grave has the case too.
            let shortfall = self.ranking.fall(was, now)?;
            if forebears.get(&index).is_none_or(|earlier| !holds_lost(earlier)) {
                lighter = Some((new, shortfall));
            }
        }
        lighter
    }

    /// Whether it was said twice, or has been joined with another rule.
    fn is_restated(&self, old: &Statement, all: &Index<'_>) -> bool {
        let mut candidates = all.candidates(old).into_iter().map(|index| &self.new[index]);
        candidates.any(|new| share_in(old, new) >= RESTATED && self.ranking.shortfall(old, new).is_none())
    }

    /// Whether new sentences hold its words between them, and one of those its force.
    fn is_split(&self, old: &Statement, fresh: &Index<'_>) -> bool {
        let mut pieces: Vec<_> = fresh.candidates(old).into_iter().map(|index| &self.new[index]).collect();
        pieces.retain(|piece| share_in(piece, old) >= REWORDED);
        let kept = old.topics.iter().filter(|topic| pieces.iter().any(|piece| has_topic(piece, topic))).count();
        kept as f64 >= RESTATED * old.topics.len() as f64
            && pieces.iter().any(|piece| self.ranking.shortfall(old, piece).is_none())
    }

    /// In a section that was answered with `--same`, a new sentence of the same force stands for a rule that is gone.
    fn forgive_answered(&self, mut losses: Vec<Loss<'a>>, matching: &Matching) -> Vec<Loss<'a>> {
        let mut spare: HashMap<usize, Vec<&Statement>> = HashMap::new();
        for (index, new) in self.new.iter().enumerate() {
            if new.is_rule && !matching.is_taken(index) && self.answered_same.contains(&new.section) {
                spare.entry(new.section).or_default().push(new);
            }
        }
        losses.retain(|loss| {
            let section = self.successors[loss.old.section];
            let (None, Some(spare)) = (&loss.heir, section.and_then(|section| spare.get_mut(&section))) else {
                return true;
            };
            let mut nearest = spare.iter().take(MAX_CANDIDATES);
            let found = nearest.position(|new| self.ranking.shortfall(loss.old, new).is_none());
            found.map(|index| spare.swap_remove(index)).is_none()
        });
        losses
    }
}

/// "This is Major" in one section says nothing of "This is Minor" in another.
fn frame_with_topic(statement: &Statement) -> Option<&[String]> {
    if statement.topics.is_empty() { None } else { Some(&statement.frame) }
}

/// The share of the topics of `part` that `whole` has too.
fn share_in(part: &Statement, whole: &Statement) -> f64 {
    let shared = part.topics.iter().filter(|topic| has_topic(whole, topic)).count();
    shared as f64 / part.topics.len().max(1) as f64
}

fn has_topic(statement: &Statement, topic: &String) -> bool {
    statement.topics.binary_search(topic).is_ok()
}

impl<'a> Index<'a> {
    fn of(statements: &'a [Statement], chosen: impl Iterator<Item = usize>) -> Self {
        let mut holders: HashMap<&str, Vec<usize>> = HashMap::new();
        for index in chosen {
            for topic in &statements[index].topics {
                holders.entry(topic).or_default().push(index);
            }
        }
        Self(holders)
    }

    fn candidates(&self, statement: &Statement) -> BTreeSet<usize> {
        let mut holders: Vec<_> = statement.topics.iter().filter_map(|topic| self.0.get(topic.as_str())).collect();
        holders.sort_by_key(|holders| holders.len());
        holders.into_iter().flatten().copied().take(MAX_CANDIDATES).collect()
    }
}
