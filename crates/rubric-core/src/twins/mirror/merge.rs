//! Carries one side's change across an accepted difference, word by word.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::hunks::{self, Hunk};
use super::stakes::moves_a_rule;
use super::tokens::{self, Key, Token, Tokens};

/// One side of a section, as it was recorded and as it is now.
#[derive(Clone, Copy)]
pub(super) struct Versions<'a> {
    pub(super) recorded: &'a str,
    pub(super) now: &'a str,
}

/// The text of `target` with the change of `source` made in it. `None` if the change runs into the target's own words.
pub(super) fn carry(source: Versions<'_>, target: Versions<'_>, severities: &[String]) -> Option<String> {
    let base = Tokens::of(source.recorded);
    let (changed, other) = (Tokens::of(source.now), Tokens::of(target.now));
    let differences = hunks::between(&base, &other);
    let merge = Merge {
        is_own: hunks::own_sentences(&base, &Tokens::of(target.recorded)),
        others_own: own_keys(&other, &differences),
        base,
        changed,
        other,
        severities,
    };
    let mut edits = Vec::new();
    let mut shift = Shift::default();
    for cluster in clusters(&hunks::between(&merge.base, &merge.changed), &differences) {
        if merge.settle(&cluster)? == Settled::Apply {
            edits.extend(merge.edit_of(&cluster, &differences, &mut shift));
        }
    }
    merge.apply(edits)
}

struct Merge<'a> {
    base: Tokens<'a>,
    changed: Tokens<'a>,
    other: Tokens<'a>,
    /// For each sentence of the base, whether the target never had it.
    is_own: Vec<Option<bool>>,
    /// The sentences that the target has and the base lacks.
    others_own: HashSet<Vec<Key<'a>>>,
    severities: &'a [String],
}

/// Hunks of the change, with the differences of the target that they run into.
struct Cluster<'a> {
    changes: &'a [Hunk],
    differences: &'a [Hunk],
}

#[derive(PartialEq)]
enum Settled {
    Apply,
    /// The target has the change already, or never had the text that changed.
    Skip,
}

/// Tokens of the target, and the tokens of the changed text that take their place.
struct Replacement {
    other: Range<usize>,
    changed: Range<usize>,
}

/// Turns positions of the base into positions of the target. They must be asked for in order.
#[derive(Default)]
struct Shift {
    passed: usize,
}

impl Shift {
    /// `with_insertion` also passes what the target put in at this very position.
    fn position(&mut self, position: usize, differences: &[Hunk], with_insertion: bool) -> usize {
        while let Some(next) = differences.get(self.passed)
            && next.old.end <= position
            && (with_insertion || next.old.start < position)
        {
            self.passed += 1;
        }
        match differences[..self.passed].last() {
            Some(last) => last.new.end + position.saturating_sub(last.old.end),
            None => position,
        }
    }
}

impl Merge<'_> {
    fn settle(&self, cluster: &Cluster<'_>) -> Option<Settled> {
        if cluster.changes.iter().all(|change| self.is_in_target(change)) {
            return Some(Settled::Skip);
        }
        if cluster.changes.iter().all(|change| self.is_in_own_lines(change)) {
            let is_deletion = cluster.changes.iter().all(|change| change.is_whole && change.new.is_empty());
            let leaves_both_without = is_deletion && cluster.differences.iter().all(|other| other.new.is_empty());
            if leaves_both_without || !self.moves_a_rule(cluster) {
                return Some(Settled::Skip);
            }
            return self.is_toward_target(cluster).then_some(Settled::Skip);
        }
        if cluster.differences.is_empty() || deletes_around(cluster) {
            return Some(Settled::Apply);
        }
        let needs_no_answer = self.is_toward_target(cluster) || self.is_in_own_command(cluster);
        needs_no_answer.then_some(Settled::Skip)
    }

    /// Two different commands may take the same argument, and so be paired as forms of one line. A change of the
    /// words that only one of them has is still an edit of what the target never had.
    fn is_in_own_command(&self, cluster: &Cluster<'_>) -> bool {
        let region = self.region(cluster);
        let changed = self.with(&region, cluster.changes, &self.changed);
        let other = self.with(&region, cluster.differences, &self.other);
        let programs: HashSet<_> = other.windows(2).filter_map(first_word).collect();
        for sentence in cluster.changes.iter().flat_map(|change| change.sentences.clone()) {
            let program = first_word(&self.base.all[self.base.sentences[sentence].clone()]);
            if !self.base.is_code(sentence) || program.is_some_and(|program| programs.contains(program)) {
                return false;
            }
        }
        let kept = surplus(&other, &[]);
        let mut removed = surplus(&self.base.all[region], &changed);
        removed.retain(|_, count| *count > 0);
        let only_replaces = cluster.changes.iter().all(|change| !change.old.is_empty());
        only_replaces && removed.keys().all(|word| !kept.contains_key(word)) && !self.moves_a_rule(cluster)
    }

    /// Whether it only adds sentences that the target has of its own, wherever it has them.
    fn is_in_target(&self, change: &Hunk) -> bool {
        let mut added = sentences_in(&self.changed, &change.new).iter();
        change.is_whole
            && change.old.is_empty()
            && added.all(|new| self.others_own.contains(&words(&self.changed, new)))
    }

    fn is_in_own_lines(&self, change: &Hunk) -> bool {
        let Range { start, end } = change.sentences;
        let inside: Vec<bool> = self.is_own[start..end].iter().flatten().copied().collect();
        if !inside.is_empty() {
            return inside.iter().all(|is_own| *is_own);
        }
        let before = self.is_own[..start].iter().rev().flatten().next();
        let after = self.is_own[end..].iter().flatten().next();
        before == Some(&true) && after == Some(&true)
    }

    fn moves_a_rule(&self, cluster: &Cluster<'_>) -> bool {
        let region = self.region(cluster);
        moves_a_rule(
            &self.base.text(region.clone()),
            &tokens::join(&self.with(&region, cluster.changes, &self.changed)),
            self.severities,
        )
    }

    /// Whether each word that came or went brings the text closer to the target's.
    fn is_toward_target(&self, cluster: &Cluster<'_>) -> bool {
        let region = self.region(cluster);
        let base = &self.base.all[region.clone()];
        let changed = self.with(&region, cluster.changes, &self.changed);
        let other = self.with(&region, cluster.differences, &self.other);
        if changed.iter().map(|token| token.key).eq(other.iter().map(|token| token.key)) {
            return true;
        }
        let (moved, wanted) = (surplus(&changed, base), surplus(&other, base));
        let is_closer = moved.iter().all(|(word, count)| {
            let wanted = wanted.get(word).copied().unwrap_or(0);
            count.signum() == wanted.signum() && count.abs() <= wanted.abs()
        });
        let changed = tokens::join(&changed);
        let keeps_rules = !moves_a_rule(&tokens::join(base), &changed, self.severities)
            || !moves_a_rule(&tokens::join(&other), &changed, self.severities);
        is_closer && !moved.is_empty() && keeps_rules
    }

    /// The sentences of the base that a cluster is in, as tokens.
    fn region(&self, cluster: &Cluster<'_>) -> Range<usize> {
        let all = cluster.changes.iter().chain(cluster.differences);
        let start = all.clone().map(|hunk| hunk.sentences.start).min().unwrap_or(0);
        self.base.range_of(start..all.map(|hunk| hunk.sentences.end).max().unwrap_or(start))
    }

    /// A region of the base with some hunks made in it.
    fn with<'t>(&'t self, region: &Range<usize>, hunks: &[Hunk], new: &'t Tokens<'_>) -> Vec<Token<'t>> {
        let mut tokens = Vec::new();
        let mut done = region.start;
        for hunk in hunks {
            tokens.extend_from_slice(&self.base.all[done..hunk.old.start]);
            tokens.extend_from_slice(&new.all[hunk.new.clone()]);
            done = hunk.old.end;
        }
        tokens.extend_from_slice(&self.base.all[done..region.end]);
        tokens
    }

    fn edit_of(&self, cluster: &Cluster<'_>, differences: &[Hunk], shift: &mut Shift) -> Vec<Replacement> {
        let mut replacements = Vec::new();
        for change in cluster.changes {
            // New words at the end of a sentence go before the target's own sentences; all else goes after its insertions.
            let start = shift.position(change.old.start, differences, change.is_whole || !change.old.is_empty());
            let end = shift.position(change.old.end, differences, false).max(start);
            replacements.push(Replacement { other: start..end, changed: change.new.clone() });
        }
        replacements
    }

    fn apply(&self, edits: Vec<Replacement>) -> Option<String> {
        let mut merged = Vec::new();
        let mut done = 0;
        for edit in edits {
            merged.extend_from_slice(self.other.all.get(done..edit.other.start)?);
            merged.extend_from_slice(&self.changed.all[edit.changed]);
            done = edit.other.end;
        }
        merged.extend_from_slice(self.other.all.get(done..)?);
        Some(tokens::join(&merged))
    }
}

/// Whether the change deletes a stretch of which the target only lacks some parts.
fn deletes_around(cluster: &Cluster<'_>) -> bool {
    let [change] = cluster.changes else { return false };
    let is_lacking_part =
        |other: &Hunk| other.new.is_empty() && change.old.start <= other.old.start && other.old.end <= change.old.end;
    change.new.is_empty() && cluster.differences.iter().all(is_lacking_part)
}

/// The word that opens a line, unless it marks a fence.
fn first_word<'a>(line: &[Token<'a>]) -> Option<&'a str> {
    match (line.first()?.key, line.get(1)?.key) {
        (Key::Break { .. }, Key::Word(word)) if !word.starts_with(['`', '~']) => Some(word),
        _ => None,
    }
}

/// Groups the changes that run into the same differences.
fn clusters<'a>(changes: &'a [Hunk], differences: &'a [Hunk]) -> Vec<Cluster<'a>> {
    let mut groups: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    for (index, change) in changes.iter().enumerate() {
        let near = differences.partition_point(|other| other.sentences.end < change.sentences.start)
            ..differences.partition_point(|other| other.sentences.start <= change.sentences.end);
        let mut met = near.filter(|&other| collide(change, &differences[other]));
        let first = met.next();
        let met = first.map_or(0..0, |first| first..met.next_back().unwrap_or(first) + 1);
        match groups.last_mut() {
            Some((own, shared)) if !met.is_empty() && met.start < shared.end => {
                own.end = index + 1;
                shared.end = shared.end.max(met.end);
            }
            _ => groups.push((index..index + 1, met)),
        }
    }
    groups.into_iter().map(|(own, met)| Cluster { changes: &changes[own], differences: &differences[met] }).collect()
}

fn collide(change: &Hunk, difference: &Hunk) -> bool {
    if change.is_whole || difference.is_whole {
        let (own, other) = (&change.sentences, &difference.sentences);
        // New sentences right beside text that the target words its own way may say what it already says.
        let is_beside = own.is_empty() && difference.is_whole && !difference.new.is_empty();
        return overlap(own, other) || is_beside && (other.start..=other.end).contains(&own.start);
    }
    let is_beside = change.old.is_empty() && (difference.old.start..=difference.old.end).contains(&change.old.start);
    change.sentences == difference.sentences && (overlap(&change.old, &difference.old) || is_beside)
}

/// An empty range overlaps a range that it is strictly inside of.
fn overlap(first: &Range<usize>, second: &Range<usize>) -> bool {
    first.start < second.end && second.start < first.end
}

fn sentences_in<'a>(tokens: &'a Tokens<'_>, range: &Range<usize>) -> &'a [Range<usize>] {
    crate::offsets::starting_in(&tokens.sentences, range, |sentence| sentence.start)
}

fn words<'a>(tokens: &Tokens<'a>, sentence: &Range<usize>) -> Vec<Key<'a>> {
    let mut keys = tokens.keys(sentence.clone());
    keys.retain(|key| matches!(key, Key::Word(_)));
    keys
}

fn own_keys<'a>(other: &Tokens<'a>, differences: &[Hunk]) -> HashSet<Vec<Key<'a>>> {
    let added = differences.iter().filter(|hunk| hunk.is_whole).flat_map(|hunk| sentences_in(other, &hunk.new));
    added.map(|sentence| words(other, sentence)).collect()
}

/// How many more times `these` has each word than `those`. Words that both have equally often are left out.
fn surplus<'a>(these: &[Token<'a>], those: &[Token<'a>]) -> HashMap<&'a str, isize> {
    let mut counts = HashMap::new();
    for (tokens, step) in [(these, 1), (those, -1)] {
        for token in tokens {
            if let Key::Word(word) = token.key {
                *counts.entry(word.trim_end_matches([',', ';', ':', '.'])).or_default() += step;
            }
        }
    }
    counts.retain(|_, count| *count != 0);
    counts
}
