//! Damages what each pin guards, in memory, to see that the pin notices.

use std::collections::{BTreeMap, HashMap};

use super::targets::{Origin, section_at};
use super::{Target, Targets, check_targets, occurrences, same, surroundings};
use crate::config::{Config, Pin};
use crate::document::PartKind;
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

/// One way to damage one section.
struct Mutant {
    /// What is damaged, such as `"work-conserving"`.
    subject: String,
    damage: String,
    /// A live span that it touches.
    at: Span,
    edits: Vec<Edit>,
}

/// Runs each pin on texts in which one section has lost one token, had it commented out, or lost its `with` or its value.
pub fn prove(config: &Config, tree: &Tree) -> Proof {
    let mut proof = Proof::default();
    let targets = Targets::new(config, tree, None);
    for pin in config.pins().iter().filter(|pin| config.level(pin.id(), pin.level()).is_some()) {
        let (found, mut failures) = targets.of_pin(pin);
        failures.extend(check_targets(pin, &found));
        if !failures.is_empty() {
            proof.findings.extend(failures);
            continue;
        }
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
    by_path: HashMap<&'a str, Vec<&'a Target>>,
}

/// The ways to damage one subject in one section that the pin did not notice.
struct Survivor {
    /// A live span that they touch.
    at: Span,
    damages: Vec<String>,
}

impl<'a> Trial<'a> {
    fn new(pin: &'a Pin, found: &'a [Target], targets: &'a Targets<'a>) -> Self {
        let mut by_path: HashMap<_, Vec<_>> = HashMap::new();
        for target in found {
            by_path.entry(target.passage.path()).or_default().push(target);
        }
        Self { pin, targets, found, by_path }
    }

    fn damage(&self, target: &Target, proof: &mut Proof) {
        let passage = &target.passage;
        let mut survivors = BTreeMap::new();
        for mutant in mutants(self.pin, target) {
            let Ok(damaged) = passage.document.rewrite(mutant.edits) else { continue };
            proof.mutants += 1;
            if self.notices(passage.path(), damaged) {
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

    /// Whether the pin fails with this text in one file. Its other places passed before, so they are not read again.
    fn notices(&self, path: &str, text: String) -> bool {
        let tree = self.targets.tree.with_file(path, text);
        let targets = Targets::new(self.targets.config, &tree, None);
        let touched = self.by_path.get(path).into_iter().flatten();
        let again: Result<Vec<_>, _> = touched.flat_map(|target| targets.of_origin(&target.origin)).collect();
        let Ok(mut again) = again else { return true };
        // All places had one value for `same`, so any one of the others stands for them all.
        if self.pin.same.is_some() {
            let mut others = self.found.iter().filter(|other| other.passage.path() != path);
            again.extend(others.find(|other| same::captures(self.pin, other).is_some()).cloned());
        }
        !check_targets(self.pin, &again).is_empty()
    }
}

fn mutants(pin: &Pin, target: &Target) -> Vec<Mutant> {
    let passage = &target.passage;
    // Only words are replaced, so that no mark is left without its partner.
    let blanked = |spans: &[Span]| -> Vec<Edit> {
        let blank = |span: Span| {
            Edit::new(
                span.clone(),
                passage.body()[span].chars().filter(|c| "*`\n".contains(*c)).collect::<String>() + "∅",
            )
        };
        spans.iter().map(|span| blank(passage.source_of(span))).collect()
    };
    let mut mutants = Vec::new();
    for token in pin.tokens.iter().map(|token| target.spelt(token)).filter(|_| !pin.count.contains(&0)) {
        for spans in by_section(passage, occurrences(&token, passage)) {
            let mut add = |damage: String, edits| {
                mutants.push(Mutant { subject: token.to_string(), damage, at: spans[0].clone(), edits })
            };
            let near: Vec<_> = spans.iter().map(|span| surroundings(passage, span, pin.within)).collect();
            let companions: Vec<_> = pin.with.iter().map(|companion| target.spelt(companion)).collect();
            // A mention without its `with` is not the rule that the pin guards.
            if !near
                .iter()
                .any(|near| companions.iter().all(|companion| !companion.find(passage.live(), near).is_empty()))
            {
                continue;
            }
            add("deleted".to_owned(), blanked(&spans));
            if let Some(edits) = spans.iter().map(|span| commented_out(passage, span)).collect() {
                add("commented out".to_owned(), edits);
            }
            for companion in companions {
                let found: Vec<_> = near.iter().flat_map(|near| companion.find(passage.live(), near)).collect();
                add(format!("left without {companion}"), blanked(&found));
            }
        }
    }
    for spans in by_section(passage, same::captures(pin, target).unwrap_or_default()) {
        let subject = format!("the value \"{}\"", &passage.live().text[spans[0].clone()]);
        mutants.push(Mutant { subject, damage: "deleted".to_owned(), at: spans[0].clone(), edits: blanked(&spans) });
    }
    mutants
}

/// `None` where a comment would be mere text: in code, and in files that are not Markdown.
fn commented_out(passage: &Passage, span: &Span) -> Option<Edit> {
    let source = passage.source_of(span);
    let text = &passage.body()[source.clone()];
    (passage.markdown.is_prose(source.start) && !text.contains(['`', '*']))
        .then(|| Edit::new(source.clone(), format!("∅<!-- {text} -->")))
}

fn by_section(passage: &Passage, spans: Vec<Span>) -> Vec<Vec<Span>> {
    spans.chunk_by(|a, b| section_of(passage, a) == section_of(passage, b)).map(<[Span]>::to_vec).collect()
}

/// Where the nearest heading above a live span starts.
fn section_of(passage: &Passage, span: &Span) -> usize {
    let mut around = passage.markdown.parts_around(passage.source_of(span).start);
    around.rfind(|part| part.kind == PartKind::Heading).map_or(0, |heading| heading.span.start + 1)
}

fn weak_pin(pin: &Pin, targets: &Targets<'_>, target: &Target, subject: &str, survivor: &Survivor) -> Finding {
    let (passage, Survivor { at, damages }) = (&target.passage, survivor);
    let mut narrower = address_of(&passage.whole_file(), passage.source_of(at).start);
    // A pin on both twins must stay on both.
    if let Origin::Pair { entry, files, .. } = &*target.origin {
        let spot = passage.narrowed(vec![passage.source_of(at)], &"");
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
    let finding = Finding::new(rules::WEAK_PIN, passage.locate_live(at), message).with_place(narrower.address());
    finding.with_related(pin.location().clone(), "the pin").with_help(help)
}
