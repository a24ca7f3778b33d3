//! Damages what each pin guards, in memory, to see that the pin notices.

use std::collections::{BTreeMap, HashMap};

use super::counts::{self, Counted};
use super::excerpt::{Excerpts, is_whole};
use super::mutants::{self, section_of};
use super::targets::{Origin, section_at};
use super::text::PinnedText;
use super::{Target, Targets, check_targets, same};
use crate::config::{Config, Pin};
use crate::finding::Finding;
use crate::offsets::{self, Edit, Span};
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
    for pin in config.pins_on() {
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
    /// Two places with a value for `same`, each with its excerpt. All had one value, so one stands for all others.
    values: Vec<(&'a Target, Target)>,
    counts: Vec<Counted>,
    by_path: HashMap<&'a str, Vec<&'a Target>>,
}

impl<'a> Trial<'a> {
    fn new(pin: &'a Pin, found: &'a [Target], targets: &'a Targets<'a>) -> Self {
        let mut by_path: HashMap<_, Vec<_>> = HashMap::new();
        for target in found {
            by_path.entry(target.passage.path()).or_default().push(target);
        }
        let short = |target| Excerpts::of(pin, target).and_then(|all| all.with(&[])).unwrap_or_else(|| target.clone());
        let with_value = found.iter().filter(|target| same::captures(PinnedText::new(pin, target)).is_some());
        let values = with_value.take(2).map(|target| (target, short(target))).collect();
        Self { pin, targets, values, counts: counts::count(pin, targets).unwrap_or_default(), by_path }
    }

    fn damage(&self, target: &Target, proof: &mut Proof) {
        let passage = &target.passage;
        let excerpts = Excerpts::of(self.pin, target);
        // For each subject in each section: where it is, and the ways to damage it that the pin did not notice.
        let mut survivors = BTreeMap::new();
        for mutant in mutants::of(PinnedText::new(self.pin, target)) {
            let Some(is_noticed) = self.notices(target, excerpts.as_ref(), mutant.edits) else { continue };
            proof.mutants += 1;
            if is_noticed {
                proof.caught += 1;
                continue;
            }
            let key = (section_of(passage, &mutant.at), mutant.subject);
            survivors.entry(key).or_insert((mutant.at, Vec::new())).1.push(mutant.damage);
        }
        for ((_, subject), (at, damages)) in survivors {
            proof.findings.push(weak_pin(
                self.pin,
                self.targets,
                target,
                &at,
                &format!("{subject} {}", damages.join(", or ")),
            ));
        }
    }

    /// Whether the pin fails with these edits in one place. `None` if they cannot be made.
    fn notices(&self, target: &Target, excerpts: Option<&Excerpts>, edits: Vec<Edit>) -> Option<bool> {
        if let Some(excerpt) = excerpts.and_then(|all| all.with(&edits)) {
            let fails = self.fails(target, vec![excerpt]);
            if fails || !edits.iter().any(|edit| self.reaches_further(target, &edit.span)) {
                return Some(fails);
            }
        }
        // The places in other prompts passed before, so they are not read again.
        let tree = self.damaged_tree(&target.passage, edits)?;
        let targets = Targets::new(self.targets.config, &tree, None);
        let again = self.in_file_of(target).flat_map(|target| targets.of_origin(&target.origin));
        Some(again.collect::<Result<_, _>>().map_or(true, |again| self.fails(target, again)))
    }

    /// Whether an edit may change more than the text of its own place: another place, or the words that lead to one.
    fn reaches_further(&self, target: &Target, edited: &Span) -> bool {
        let passage = &target.passage;
        let is_in_title =
            passage.markdown.heading_around(edited.start).is_some_and(|it| it.title.contains(&edited.start));
        let may_be_lost = |place: &Passage| match place.title() {
            Some(_) => is_in_title,
            None => !is_whole(place),
        };
        let shares_it = |other: &Target| !std::ptr::eq(other, target) && offsets::meets(&other.passage.spans, edited);
        offsets::meets(passage.document.pointer_text(), edited)
            || self.in_file_of(target).any(|other| shares_it(other) || may_be_lost(&other.passage))
    }

    fn in_file_of(&self, target: &Target) -> impl Iterator<Item = &'a Target> {
        self.by_path.get(target.passage.path()).into_iter().flatten().copied()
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

    /// Whether the pin fails in the places that a damage of `target` has left.
    fn fails(&self, target: &Target, mut again: Vec<Target>) -> bool {
        let other = self.values.iter().find(|(other, _)| !std::ptr::eq(*other, target));
        again.extend(other.map(|(_, excerpt)| excerpt.clone()));
        !check_targets(self.pin, &again, &self.counts).is_empty()
    }
}

fn weak_pin(pin: &Pin, targets: &Targets<'_>, target: &Target, at: &Span, damage: &str) -> Finding {
    let passage = &target.passage;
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
    let (id, address) = (pin.id(), passage.address());
    let message = format!("the pin `{id}` still passes with {damage} here, since `{address}` holds it elsewhere too");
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;

    const LINES: &[&str] = &[
        "## Stop",
        "### Notes",
        "## More",
        "Save, then stop.",
        "Save it whole in 5 min, é.",
        "- Stop whole.",
        "```\nsave whole\n```",
        "<!-- save whole -->",
    ];
    const PLACES: &[&str] = &["'a.md'", "'a.md > Save'", "'a.md', 'a.md > Save'", "'a.md > item 1'"];
    const KEYS: &[&str] = &[
        "tokens = ['save']\nwith = ['whole']",
        "tokens = ['5 min']\nwith = ['whole']\nevery = true",
        "tokens = ['save', 'whole']\nordered = true",
        "tokens = ['save', 'whole']\ncount = { min = 4 }",
        "tokens = ['whole']\nexact = true",
        "same = '(\\d+) min'",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn an_excerpt_gives_the_verdict_of_the_whole_file(
            lines in prop::collection::vec(select(LINES), 0..16),
            places in select(PLACES),
            keys in select(KEYS),
        ) {
            let config = format!("version = 2\n[[pin]]\nid = 'a'\nwhy = 'A.'\nin = [{places}]\n{keys}");
            let config = Config::parse(&config, "rubric.toml").unwrap();
            let text = format!("## Save\n\n1. Save whole in 5 min.\n\n{}\n", lines.join("\n\n"));
            let tree = Tree::from_files([("a.md", text)]);
            let (pin, targets) = (&config.pins()[0], Targets::new(&config, &tree, None));
            let (found, _) = targets.of_pin(pin);
            prop_assume!(crate::pins::check(pin, &targets).is_empty());
            let trial = Trial::new(pin, &found, &targets);
            for target in &found {
                let excerpts = Excerpts::of(pin, target);
                prop_assert!(excerpts.is_some());
                for mutant in mutants::of(PinnedText::new(pin, target)) {
                    let whole = trial.notices(target, None, mutant.edits.clone());
                    prop_assert_eq!(trial.notices(target, excerpts.as_ref(), mutant.edits), whole);
                }
            }
        }
    }
}
