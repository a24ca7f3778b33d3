//! Damages what each pin guards, in memory, to see that the pin notices.

use std::collections::{BTreeMap, HashMap};

use super::counts::{self, Counted};
use super::mutants::{self, section_of};
use super::targets::{Origin, section_at};
use super::text::PinnedText;
use super::{Target, Targets, check_targets, same};
use crate::config::{Config, Pin};
use crate::finding::Finding;
use crate::offsets::{Edit, Span};
use crate::place::{Passage, address_of};
use crate::rules;
use crate::sides::Side;
use crate::tree::Tree;

/// What [`prove`] found.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Proof {
    /// A `weak-pin` for each section where a pin survived damage, and the findings of pins that fail already.
    pub findings: Vec<Finding>,
    /// How many damaged texts were tried.
    pub mutants: usize,
    /// How many of them failed their pin.
    pub caught: usize,
}

/// Runs each pin on texts in which one section has lost one token, had it commented out, or lost its `with`, its order
/// or its value.
pub fn prove(config: &Config, tree: &Tree) -> Proof {
    let mut proof = Proof::default();
    let targets = Targets::new(config, tree, None);
    for pin in config.pins().iter().filter(|pin| config.level(pin.id(), pin.level()).is_some()) {
        let failures = super::check(pin, &targets);
        if !failures.is_empty() {
            proof.findings.extend(failures);
            continue;
        }
        let (found, _) = targets.of_pin(pin);
        let trial = Trial::new(pin, &found, &targets);
        for target in &found {
            trial.damage(target, &mut proof);
        }
    }
    proof
}

/// A pin that passes, to be tried on damaged texts.
struct Trial<'a> {
    pin: &'a Pin,
    targets: &'a Targets<'a>,
    found: &'a [Target],
    counts: Vec<Counted>,
    by_path: HashMap<&'a str, Vec<&'a Target>>,
}

/// The ways to damage one subject in one section that the pin did not notice.
struct Survivor {
    /// A span of the body that they touch.
    at: Span,
    damages: Vec<String>,
}

impl<'a> Trial<'a> {
    fn new(pin: &'a Pin, found: &'a [Target], targets: &'a Targets<'a>) -> Self {
        let mut by_path: HashMap<_, Vec<_>> = HashMap::new();
        for target in found {
            by_path.entry(target.passage.path()).or_default().push(target);
        }
        Self { pin, targets, found, counts: counts::count(pin, targets).unwrap_or_default(), by_path }
    }

    fn damage(&self, target: &Target, proof: &mut Proof) {
        let passage = &target.passage;
        let mut survivors = BTreeMap::new();
        for mutant in mutants::of(PinnedText::new(self.pin, target)) {
            let Some(damaged) = self.damaged_tree(passage, mutant.edits) else { continue };
            proof.mutants += 1;
            if self.notices(passage.path(), &damaged) {
                proof.caught += 1;
                continue;
            }
            let key = (section_of(passage, &mutant.at), mutant.subject);
            survivors.entry(key).or_insert(Survivor { at: mutant.at, damages: Vec::new() }).damages.push(mutant.damage);
        }
        for ((_, subject), survivor) in survivors {
            proof.findings.push(weak_pin(self.pin, self.targets, target, &subject, &survivor));
        }
    }

    /// The tree with the edits made in the real files: the passage's own, and those that it follows.
    fn damaged_tree(&self, passage: &Passage, edits: Vec<Edit>) -> Option<Tree> {
        let mut by_path = BTreeMap::new();
        for (document, edit) in edits.into_iter().map(|edit| passage.document.route(edit)) {
            by_path.entry(document.file().path().to_owned()).or_insert((document, Vec::new())).1.push(edit);
        }
        let mut tree = self.targets.tree.clone();
        for (path, (document, edits)) in by_path {
            tree = tree.with_file(&path, document.rewrite(edits).ok()?);
        }
        Some(tree)
    }

    /// Whether the pin fails in a tree where one prompt is damaged. Its other places passed before, so they are not
    /// read again.
    fn notices(&self, path: &str, tree: &Tree) -> bool {
        let targets = Targets::new(self.targets.config, tree, None);
        let touched = self.by_path.get(path).into_iter().flatten();
        let again: Result<Vec<_>, _> = touched.flat_map(|target| targets.of_origin(&target.origin)).collect();
        let Ok(mut again) = again else { return true };
        // All places had one value for `same`, so any one of the others stands for them all.
        if self.pin.same.is_some() {
            let mut others = self.found.iter().filter(|other| other.passage.path() != path);
            again.extend(others.find(|other| same::captures(PinnedText::new(self.pin, other)).is_some()).cloned());
        }
        !check_targets(self.pin, &again, &self.counts).is_empty()
    }
}

fn weak_pin(pin: &Pin, targets: &Targets<'_>, target: &Target, subject: &str, survivor: &Survivor) -> Finding {
    let (passage, Survivor { at, damages }) = (&target.passage, survivor);
    let mut narrower = address_of(&passage.whole_file(), at.start);
    // A pin on both twins must stay on both.
    if let Origin::Pair { entry, files, .. } = &*target.origin {
        let spot = passage.narrowed(vec![at.clone()], &"");
        if let Some(section) = section_at(&[targets.pair(entry, files)], &spot) {
            let mut halves = [Side::Primary, Side::Twin].into_iter().filter_map(|side| section.passage(side));
            let own = halves.find(|half| half.overlaps(&spot)).unwrap_or(&narrower);
            narrower = Passage { address: section.address.clone(), ..own.clone() };
        }
    }
    let message = format!(
        "the pin `{}` still passes with {subject} {} here, since `{}` holds it elsewhere too",
        pin.id(),
        damages.join(", or "),
        passage.address()
    );
    let is_narrower = passage.contains(&narrower) && !narrower.contains(passage);
    let help = match is_narrower {
        true => {
            format!("if this is the rule, put `{}` in the pin's `in`; or give the pin a `count`", narrower.address())
        }
        false => "give the pin a `count`, or a token that only the rule holds".to_owned(),
    };
    let finding =
        Finding::new(rules::WEAK_PIN, passage.document.locate(at.clone()), message).with_place(narrower.address());
    finding.with_related(pin.location().clone(), "the pin").with_help(help)
}
