//! The one function that both tools call.

use std::collections::HashMap;

use crate::config::{Config, Pin};
use crate::finding::{Finding, Level, Location};
use crate::lock::{LOCK_PATH, Lock, PairRecords};
use crate::outcome::Outcome;
use crate::pins::{self, Targets};
use crate::place::Start;
use crate::rules;
use crate::tree::{Tree, WILDCARDS, compile_glob};
use crate::twins::{self, Exceptions, Files, History, Pair, Pins, Request, State, Unclaimed};
use crate::wording::listed;

/// Checks the twins and pins of a config against a tree and a lock. It reads only the files that they name, and
/// writes nothing.
pub fn check(config: &Config, tree: &Tree, lock: Option<&Lock>, request: &Request) -> Outcome {
    let targets = Targets::new(config, tree, lock);
    let is_everything = |path: &String| path == LOCK_PATH || config.sources().iter().any(|(source, _)| source == path);
    let files = request.files.as_deref().filter(|files| !files.iter().any(is_everything));
    let mut run = Run { targets: &targets, request, files, outcome: Outcome::default(), states: Vec::new() };
    if request.skips_twins {
        run.outcome.lock = lock.cloned().unwrap_or_default();
    } else {
        run.check_twins(lock);
    }
    run.check_pins();
    let Run { mut outcome, states, .. } = run;
    outcome
        .findings
        .retain_mut(|finding| config.level(&finding.rule, finding.level).map(|level| finding.level = level).is_some());
    let mut pairs = targets.into_pairs();
    for (name, states) in states {
        let Some(mut pair) = pairs.remove(&name) else { continue };
        states.into_iter().for_each(|(index, state)| pair.sections[index].state = state);
        outcome.pairs.push(pair);
    }
    outcome
}

struct Run<'a> {
    targets: &'a Targets<'a>,
    request: &'a Request,
    files: Option<&'a [String]>,
    outcome: Outcome,
    states: Vec<(String, HashMap<usize, State>)>,
}

impl Run<'_> {
    fn check_twins(&mut self, lock: Option<&Lock>) {
        let targets = self.targets;
        let entries: Vec<_> = (0..targets.config.twins().len()).map(|entry| targets.files(entry)).collect();
        let mut unclaimed = Unclaimed::new(lock, targets.tree);
        // Records go first to the pairs whose places they still spell, and only then to pairs whose places changed.
        let mut claims: Vec<Vec<_>> = entries
            .iter()
            .map(|(entry, files, _)| files.iter().map(|files| unclaimed.take_exact(files, entry.mode)).collect())
            .collect();
        let (mut stale, mut unstarted) = (Vec::new(), Vec::new());
        for ((entry, all_files, problems), claims) in entries.into_iter().zip(&mut claims) {
            self.outcome.findings.extend(problems.iter().cloned());
            let mut exceptions = Exceptions::new(entry);
            let pairs: Vec<_> =
                all_files.iter().map(|files| self.is_asked_for(files).then(|| targets.pair(entry, files))).collect();
            for (pair, claim) in pairs.iter().zip(claims.iter_mut()) {
                if let Some(Ok(pair)) = pair.as_deref() {
                    *claim = claim.or_else(|| unclaimed.take_likeliest(pair)).or_else(|| unclaimed.take_renamed(pair));
                }
            }
            let is_started = claims.iter().any(Option::is_some);
            for ((files, pair), claim) in all_files.iter().zip(&pairs).zip(claims.iter()) {
                let Some(Ok(pair)) = pair.as_deref() else {
                    self.outcome
                        .findings
                        .extend(pair.iter().filter_map(|pair| pair.as_ref().as_ref().err()).flatten().cloned());
                    self.outcome.lock.pairs.extend(claim.cloned());
                    exceptions.give_benefit_of_doubt(files);
                    continue;
                };
                let history = match claim {
                    Some(records) => History::Recorded(records),
                    None if self.request.starts => History::Starting,
                    None if is_started => History::Joining,
                    None => History::Unstarted,
                };
                let mut lagging = self.judge(pair, history, &mut exceptions);
                lagging.extend(
                    claim
                        .filter(|records| records.files() != files.paths())
                        .map(|_| format!("the new paths of @{}", files.name)),
                );
                if matches!(history, History::Unstarted) {
                    unstarted.push(format!("@{}", entry.name()));
                } else {
                    stale.extend(lagging);
                }
            }
            self.outcome.findings.extend(exceptions.findings());
        }
        self.keep_unclaimed(unclaimed, &mut stale);
        if let Some(lock) = lock
            && stale.is_empty()
        {
            self.outcome.lock.keep_unless_news(lock);
        }
        unstarted.dedup();
        self.outcome.findings.extend(lock_findings(lock.is_some(), &stale, &unstarted));
    }

    /// Gives the sections whose records lag behind.
    fn judge(&mut self, pair: &Pair, history: History<'_>, exceptions: &mut Exceptions<'_>) -> Vec<String> {
        let (mut judgement, records) = twins::judge(pair, history, self.request, exceptions);
        self.outcome.lock.pairs.extend(records);
        self.outcome.findings.append(&mut judgement.findings);
        self.outcome.accepted.append(&mut judgement.accepted);
        if !judgement.excusable.is_empty() {
            self.outcome.excusable.entry(pair.entry.name().to_owned()).or_default().append(&mut judgement.excusable);
        }
        for (passage, edit) in judgement.edits {
            let file = self.outcome.edits.entry(passage.path().to_owned());
            file.or_insert_with(|| (passage.document.clone(), Vec::new())).1.push(edit);
        }
        if matches!(history, History::Unstarted) {
            (0..pair.sections.len()).for_each(|index| _ = judgement.states.entry(index).or_insert(State::Unrecorded));
        }
        self.states.push((pair.name().to_owned(), judgement.states));
        judgement.stale
    }

    /// Records outlive their entry, so that taking it out of the config and putting it back settles nothing.
    fn keep_unclaimed(&mut self, unclaimed: Unclaimed<'_>, stale: &mut Vec<String>) {
        for records in unclaimed.into_records() {
            let (primary, twin) = records.files();
            let is_replaced = |next: &PairRecords| (&next.primary, &next.twin) == (&records.primary, &records.twin);
            if [primary, twin].iter().all(|path| self.targets.tree.kind(path).is_none()) {
                stale.push(format!("{twin}, which is gone with its primary"));
            } else if !self.outcome.lock.pairs.iter().any(is_replaced) {
                self.outcome.lock.pairs.push(records.clone());
            }
        }
    }

    fn check_pins(&mut self) {
        let config = self.targets.config;
        let twin_files: Vec<String> = match self.request.pins {
            Pins::OnTwins => {
                let pairs = (0..config.twins().len()).flat_map(|entry| &self.targets.files(entry).1);
                pairs.flat_map(|files| <[&str; 2]>::from(files.paths())).map(str::to_owned).collect()
            }
            _ => Vec::new(),
        };
        for pin in config.pins() {
            let is_chosen = match &self.request.pins {
                Pins::All => true,
                Pins::OnTwins => self.reads_any(pin, &twin_files),
                Pins::Only(ids) => ids.contains(pin.id()),
            };
            let Some(level) = config.level(pin.id(), pin.level()).filter(|_| is_chosen) else { continue };
            if self.files.is_none_or(|files| self.reads_any(pin, files)) {
                self.outcome
                    .findings
                    .extend(pins::check(pin, self.targets).into_iter().map(|finding| finding.with_level(level)));
            }
        }
    }

    fn is_asked_for(&self, pair: &Files) -> bool {
        self.files.is_none_or(|files| is_among(pair, files))
    }

    fn reads_any(&self, pin: &Pin, files: &[String]) -> bool {
        pin.places().any(|place| match &place.start {
            Start::Twins(name) => {
                self.targets.called(name).next().is_none()
                    || self.targets.called(name).any(|(_, pair)| is_among(pair, files))
            }
            Start::Files(path) if files.contains(path) => true,
            Start::Files(pattern) => {
                let glob = pattern.contains(WILDCARDS).then(|| compile_glob(pattern).ok()).flatten();
                glob.map(|glob| glob.compile_matcher()).is_some_and(|glob| files.iter().any(|file| glob.is_match(file)))
            }
        })
    }
}

fn is_among(pair: &Files, files: &[String]) -> bool {
    files.iter().any(|file| file == pair.paths().0 || file == pair.paths().1)
}

fn lock_findings(has_lock: bool, stale: &[String], unstarted: &[String]) -> impl Iterator<Item = Finding> {
    let finding = |message: String, help: &str| {
        Finding::new(rules::LOCK_STALE, Location::new(LOCK_PATH, 1), message).with_level(Level::Error).with_help(help)
    };
    let lagging = (!stale.is_empty())
        .then(|| finding(format!("the lock lags behind {}", listed(stale)), "run `rubric-sync` to record it"));
    let missing = (!unstarted.is_empty()).then(|| match has_lock {
        true => {
            finding(format!("the lock has no records of {}", listed(unstarted)), "run `rubric-sync init` to start them")
        }
        false => finding(
            "there is no lock, so no change can be judged".to_owned(),
            "restore it from git, or run `rubric-sync init` to start one",
        ),
    });
    lagging.into_iter().chain(missing)
}
