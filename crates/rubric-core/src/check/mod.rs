//! The one function that both tools call.

mod advice;
mod claims;
mod decision;
mod entries;
mod focus;
mod followed;
mod message;
mod order;
mod plan;
mod sections;

use std::cell::LazyCell;

use focus::Focus;

use crate::config::{CONFIG_PATH, Config};
use crate::finding::{Finding, Level, Location};
use crate::lock::Lock;
use crate::outcome::Outcome;
use crate::pins::{self, Targets};
use crate::request::{Pins, Request};
use crate::rules;
use crate::tree::Tree;

/// Checks the twins and pins of a config against a tree and a lock. It reads only the files that they name, and
/// writes nothing.
pub fn check(config: &Config, tree: &Tree, lock: Option<&Lock>, request: &Request) -> Outcome {
    let targets = Targets::new(config, tree, lock);
    let focus = Focus::of_request(request, config, tree);
    let mut outcome = Outcome::default();
    let mut standings = Vec::new();
    if request.skips_twins {
        outcome.lock = lock.cloned().unwrap_or_default();
    } else {
        standings = entries::check(&targets, lock, request, focus.as_ref(), &mut outcome);
    }
    message::note_patterns(&mut outcome.findings);
    check_pins(&targets, request, focus.as_ref(), &mut outcome);
    if focus.is_none() && !request.skips_twins {
        outcome.findings.extend(idle_watches(config, tree));
    }
    outcome.findings.retain_mut(|finding| {
        let Some(level) = config.level(&finding.rule, finding.level) else { return false };
        finding.level = level;
        true
    });
    focus::point_behind_links(&mut outcome.findings, tree);
    let mut pairs = targets.into_pairs();
    for (name, standings) in standings {
        let Some(mut pair) = pairs.remove(&name) else { continue };
        for (section, standing) in pair.sections.iter_mut().zip(standings) {
            section.standing = standing;
        }
        outcome.pairs.push(pair);
    }
    outcome
}

fn check_pins(targets: &Targets<'_>, request: &Request, focus: Option<&Focus<'_>>, outcome: &mut Outcome) {
    let config = targets.config;
    let twin_files = LazyCell::new(|| Focus::of_twins(targets));
    for pin in config.pins() {
        let is_chosen = match &request.pins {
            Pins::All => true,
            Pins::OnTwins => twin_files.is_read_by(pin, targets),
            Pins::Only(ids) => ids.contains(pin.id()),
        };
        if !is_chosen || focus.is_some_and(|focus| !focus.is_read_by(pin, targets)) {
            continue;
        }
        let Some(level) = config.level(pin.id(), pin.level()) else { continue };
        outcome.pins_checked += 1;
        let mut findings = pins::check(pin, targets);
        if let Some(focus) = focus
            && !findings.is_empty()
        {
            // What a file has lost is reported at the prompt, but the run must know that it is about that file too.
            for path in focus.followed_in(pin, targets).into_iter().chain(focus.counted_by(pin)) {
                for finding in findings.iter_mut().filter(|finding| !finding.concerns(&path)) {
                    *finding = finding.clone().with_related(Location::new(&path, 1), "the pin reads this file too");
                }
            }
        }
        outcome.findings.extend(findings.into_iter().map(|finding| finding.with_level(level)));
    }
}

/// A misspelt glob of `watch` would leave its reviewer unguarded.
fn idle_watches<'a>(config: &'a Config, tree: &'a Tree) -> impl Iterator<Item = Finding> + 'a {
    config.watch().filter(|glob| tree.glob(glob).files.is_empty()).map(|glob| {
        let path = config.sources().first().map_or(CONFIG_PATH, |(path, _)| path);
        Finding::new(rules::CHECK_SKIPPED, Location::new(path, 1), format!("`{glob}` in `watch` matches no file"))
            .with_level(Level::Warning)
            .with_help("correct it, or delete it")
    })
}
