//! How much of each pair's text is compared.

use std::collections::{BTreeMap, HashSet};

use rubric_core::{Pair, Passage, Side, State, Tree};

/// The pairs that guard parts of the same two files.
#[derive(Default)]
struct Guarded<'a> {
    pairs: Vec<&'a Pair>,
}

/// A line for each two files. Those that are compared in full share one.
pub(super) fn notes(pairs: &[Pair], tree: &Tree) -> Vec<String> {
    let mut by_files: BTreeMap<_, Guarded<'_>> = BTreeMap::new();
    for pair in pairs {
        let files = (pair.passage(Side::Primary).path(), pair.passage(Side::Twin).path());
        // A file that only one side has is a finding of its own.
        if tree.kind(files.0).is_some() && tree.kind(files.1).is_some() {
            by_files.entry(files).or_default().pairs.push(pair);
        }
    }
    let mut in_full: BTreeMap<&str, usize> = BTreeMap::new();
    let mut in_part = Vec::new();
    for guarded in by_files.values() {
        let Some(first) = guarded.pairs.first() else { continue };
        let (primary, twin) = (guarded.percent(Side::Primary), guarded.percent(Side::Twin));
        if primary == 100 && twin == 100 {
            *in_full.entry(first.name().split('/').next().unwrap_or_default()).or_default() += 1;
        } else {
            in_part.push(format!("guarded {}: {primary}% of the primary, {twin}% of the twin", guarded.names()));
        }
    }
    let mut notes = Vec::new();
    if !in_full.is_empty() {
        let names: Vec<_> = in_full.into_iter().map(|(name, count)| with_count(name, count)).collect();
        notes.push(format!("guarded {}: 100% of both sides", names.join(", ")));
    }
    if !in_part.is_empty() {
        in_part.push("`rubric-sync show` lists the text that is not guarded".to_owned());
    }
    notes.extend(in_part);
    notes
}

fn with_count(name: &str, pairs: usize) -> String {
    if pairs > 1 { format!("@{name} ({pairs} pairs)") } else { format!("@{name}") }
}

impl Guarded<'_> {
    fn names(&self) -> String {
        self.pairs.iter().map(|pair| format!("@{}", pair.name())).collect::<Vec<_>>().join(" and ")
    }

    /// The share of a file's live text that has a counterpart on the other side, rounded down.
    fn percent(&self, side: Side) -> usize {
        let Some(first) = self.pairs.first() else { return 0 };
        let mut counted: Vec<&Passage> = Vec::new();
        for pair in &self.pairs {
            let earlier = counted.len();
            for half in compared(pair, side) {
                if !counted[..earlier].iter().any(|known| known.contains(half)) {
                    counted.push(half);
                }
            }
        }
        // A composer's item may stand for several sections.
        let mut starts = HashSet::new();
        counted.retain(|half| starts.insert((half.location(), size(half))));
        let whole = size(&first.passage(side).whole_file());
        (100 * counted.into_iter().map(size).sum::<usize>()).checked_div(whole).unwrap_or(100).min(100)
    }
}

fn compared(pair: &Pair, side: Side) -> impl Iterator<Item = &Passage> {
    let sections = pair.sections().iter().filter(|section| {
        let is_on_both = section.passage(Side::Primary).is_some() && section.passage(Side::Twin).is_some();
        is_on_both && !section.title().starts_with("key:") && !matches!(section.state(), State::Excepted(_))
    });
    sections.filter_map(move |section| section.passage(side))
}

/// Letters and digits alone add up the same however a text is split.
fn size(passage: &Passage) -> usize {
    passage.live_text().chars().filter(|c| c.is_alphanumeric()).count()
}
