//! Compares the sections of one pair in two revisions.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::answers::{Answer, Answers};
use super::pairs::Checked;
use super::ranking::{Ranking, Shortfall};
use super::rulebook::{Rulebook, Statement};
use super::story::{Story, Then};
use super::tracing::{Loss, Tracing};
use super::{Difference, likeness};
use crate::bar::{Reading, words_of};
use crate::config::Mode;
use crate::lock::BarRecord;
use crate::sides::{Side, Sides};
use crate::twins::{Matching, Pair, Section, match_bar_records};

/// A pair as one revision has it.
pub(super) struct Edition<'a> {
    pair: &'a Pair,
    /// For each section.
    readings: Vec<Sides<Option<Reading>>>,
    statements: Sides<Vec<Statement>>,
}

pub(super) fn compare(earlier: &Pair, pair: &Pair, answers: &Answers<'_>, checked: &Checked<'_>) -> Vec<Difference> {
    let answers_to: Vec<Answer> = pair.sections.iter().map(|section| answers.to(pair, section)).collect();
    if is_untouched(earlier, pair) && answers_to.iter().all(|answer| matches!(answer, Answer::NotNeeded)) {
        return Vec::new();
    }
    // Both revisions are read with the words of both, and ranked as the earlier one ranks them.
    let severities = [&earlier.entry.severities[..], &pair.entry.severities].concat();
    let (old, new) = (Edition::of(earlier, &severities), Edition::of(pair, &severities));
    let predecessors = match_sections(&old, &new);
    let mut successors = vec![None; earlier.sections.len()];
    for (index, predecessor) in predecessors.iter().enumerate() {
        if let Some(predecessor) = predecessor {
            successors[*predecessor] = Some(index);
        }
    }
    let answered_same: BTreeSet<usize> =
        (0..answers_to.len()).filter(|&index| matches!(answers_to[index], Answer::Same(_))).collect();
    let mut losses: Vec<Sides<Vec<Loss<'_>>>> = earlier.sections.iter().map(|_| Sides::default()).collect();
    for side in Side::BOTH {
        let tracing = Tracing {
            old: &old.statements[side],
            new: &new.statements[side],
            successors: &successors,
            answered_same: &answered_same,
            ranking: Ranking { own: &severities },
        };
        let mut found = tracing.losses();
        forgive_moved_in_file(&mut found, pair, side, checked, &severities);
        for loss in found {
            // Neither of two opposite duties is the lower one, so a side may go back to the agreed one.
            if let Some((heir, Shortfall::Flipped(_))) = &loss.heir
                && answers.is_restored(&pair.sections[heir.section])
            {
                continue;
            }
            losses[loss.old.section][side].push(loss);
        }
    }
    if pair.mode() == Mode::Composer {
        add_no_longer_inlined(&old, pair, &successors, &mut losses);
    }

    let mut differences = Vec::new();
    for (index, section) in pair.sections.iter().enumerate() {
        let then = predecessors[index].map(|earlier| old.then(earlier, &losses));
        let story = Story { pair, section, now: &new.readings[index], then, severities: &severities };
        // A mirror may still differ in its order or layout, which is for the gate to report.
        let is_caught_up = matches!(answers_to[index], Answer::Open) && new.has_equal_sides(index);
        let answer = if is_caught_up { &Answer::NotNeeded } else { &answers_to[index] };
        differences.extend(story.difference(answer, answers.finding(section), &new));
    }
    let unchecked = no_longer_checked(&old, &new, &successors);
    for index in (0..successors.len()).filter(|&index| successors[index].is_none()) {
        differences.extend(old.then(index, &losses).ending(&new, unchecked.contains(&index), &severities));
    }
    differences
}

fn is_untouched(earlier: &Pair, pair: &Pair) -> bool {
    let has_same_text = |&side: &Side| earlier.passage(side).body() == pair.passage(side).body();
    Side::BOTH.iter().all(has_same_text) && earlier.sections.iter().map(extent).eq(pair.sections.iter().map(extent))
}

/// The title of a section, and its text on each side.
fn extent(section: &Section) -> (&str, Sides<Option<String>>) {
    (&section.key, Sides::from_fn(|side| section.passage(side).map(|passage| passage.source())))
}

/// For each later section, the index of the earlier one.
fn match_sections(old: &Edition<'_>, new: &Edition<'_>) -> Vec<Option<usize>> {
    let records: Vec<_> = (0..old.readings.len()).map(|index| old.record(index)).collect();
    let partners = match_bar_records(new.pair, &new.pair.readings(), &records.iter().collect::<Vec<_>>());
    let mut matching = Matching::new(partners.len(), records.len());
    for (index, partner) in partners.into_iter().enumerate() {
        if let Some(partner) = partner {
            matching.join(index, partner);
        }
    }
    likeness::match_rest(&mut matching, records.len(), |index| new.words(index), |index| old.words(index));
    matching.partners
}

/// Two entries may share a file. A rule that moved from one to the other is still read, and still checked.
fn forgive_moved_in_file(losses: &mut Vec<Loss<'_>>, pair: &Pair, side: Side, checked: &Checked<'_>, own: &[String]) {
    let path = pair.passage(side).path();
    for other in checked.pairs_in(path) {
        if losses.is_empty() || other.name() == pair.name() || other.passage(side).path() != path {
            continue;
        }
        let statements = Edition::of(other, own).statements;
        let kept: HashSet<_> = statements[side].iter().map(|new| (&new.frame, &new.stated, &new.given)).collect();
        losses.retain(|Loss { old, heir }| heir.is_some() || !kept.contains(&(&old.frame, &old.stated, &old.given)));
    }
}

/// A composer's twin gets the primary's text only for the sections that it names.
fn add_no_longer_inlined<'a>(
    old: &'a Edition<'_>,
    pair: &Pair,
    successors: &[Option<usize>],
    losses: &mut [Sides<Vec<Loss<'a>>>],
) {
    for rule in old.statements.primary.iter().filter(|statement| statement.is_rule) {
        let was_named = old.pair.sections[rule.section].twin.is_some();
        if was_named && successors[rule.section].is_some_and(|index| pair.sections[index].twin.is_none()) {
            losses[rule.section].twin.push(Loss { old: rule, heir: None });
        }
    }
}

/// The earlier sections that are still in a file, but outside of what the entry compares.
fn no_longer_checked(old: &Edition<'_>, new: &Edition<'_>, successors: &[Option<usize>]) -> HashSet<usize> {
    let mut unchecked = HashSet::new();
    if successors.iter().all(Option::is_some) {
        return unchecked;
    }
    for side in Side::BOTH {
        let whole = new.pair.passage(side).whole_file();
        let mut file = Rulebook::new(&[]);
        file.add_section(0, &whole, &Reading::of(&whole, "", &[], &[]));
        let mut outside: HashMap<&str, isize> = HashMap::new();
        for statement in &file.statements {
            *outside.entry(&statement.text).or_default() += 1;
        }
        for statement in &new.statements[side] {
            *outside.entry(&statement.text).or_default() -= 1;
        }
        let titles: HashSet<_> = whole.document.headings().into_iter().map(|heading| heading.title).collect();
        for statement in old.statements[side].iter().filter(|statement| successors[statement.section].is_none()) {
            let half = old.pair.sections[statement.section].half(side);
            let has_heading = half.is_some_and(|half| titles.contains(&half.title));
            if has_heading && outside.get(statement.text.as_str()).is_some_and(|&count| count > 0) {
                unchecked.insert(statement.section);
            }
        }
    }
    unchecked
}

impl<'a> Edition<'a> {
    pub(super) fn of(pair: &'a Pair, severities: &[String]) -> Self {
        let mut books = Sides::from_fn(|_| Rulebook::new(severities));
        let mut readings = Vec::new();
        for (index, section) in pair.sections.iter().enumerate() {
            let mut sides = Sides::default();
            for side in Side::BOTH {
                let Some(half) = section.half(side) else { continue };
                let reading = half.reading(severities);
                books[side].add_section(index, &half.passage, &reading);
                sides[side] = Some(reading);
            }
            readings.push(sides);
        }
        Self { pair, readings, statements: Sides { primary: books.primary.statements, twin: books.twin.statements } }
    }

    pub(super) fn pair(&self) -> &Pair {
        self.pair
    }

    /// The rules of the side that has more.
    pub(super) fn count_rules(&self) -> usize {
        let count = Sides::from_fn(|side| self.statements[side].iter().filter(|statement| statement.is_rule).count());
        count.primary.max(count.twin)
    }

    pub(super) fn locate(&self, side: Side, statement: &Statement) -> Option<crate::finding::Location> {
        let passage = self.pair.sections[statement.section].passage(side)?;
        Some(self.readings[statement.section][side].as_ref()?.excerpt.locate(passage, &statement.span))
    }

    fn has_equal_sides(&self, index: usize) -> bool {
        let Sides { primary: Some(primary), twin: Some(twin) } = &self.readings[index] else { return false };
        self.pair.mode() == Mode::Mirror && primary.sentences() == twin.sentences()
    }

    fn then<'s>(&'s self, index: usize, losses: &'s [Sides<Vec<Loss<'s>>>]) -> Then<'s> {
        Then { section: &self.pair.sections[index], readings: &self.readings[index], losses: &losses[index] }
    }

    fn record(&self, index: usize) -> BarRecord {
        let section = &self.pair.sections[index];
        let Sides { primary, twin } =
            Sides::from_fn(|side| self.readings[index][side].as_ref().map(|reading| reading.bar.clone()));
        BarRecord {
            title: section.key.clone(),
            twin_title: section.twin.as_ref().map(|half| half.title.clone()),
            primary: primary.unwrap_or_default(),
            twin: twin.unwrap_or_default(),
            ..BarRecord::default()
        }
    }

    fn words(&self, index: usize) -> Vec<String> {
        let readings = Side::BOTH.iter().filter_map(|&side| self.readings[index][side].as_ref());
        readings.flat_map(|reading| words_of(reading.sentences().as_str())).collect()
    }
}
