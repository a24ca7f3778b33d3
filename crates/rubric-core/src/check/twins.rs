//! Judges every pair of every entry, and makes the next lock.

use std::collections::{HashMap, HashSet};

use super::focus::Focus;
use crate::finding::{Finding, Location};
use crate::lock::{LOCK_PATH, Lock, PairRecords};
use crate::outcome::Outcome;
use crate::pins::Targets;
use crate::rules;
use crate::sides::Side;
use crate::twins::{self, Exceptions, History, Judgement, Pair, PlannedFile, Request, State, Unclaimed};
use crate::wording::listed;

/// For each pair by name, the state of its sections.
pub(super) type States = Vec<(String, HashMap<usize, State>)>;

struct Run<'a> {
    targets: &'a Targets<'a>,
    request: &'a Request,
    focus: Option<&'a Focus<'a>>,
    unclaimed: Unclaimed<'a>,
    outcome: &'a mut Outcome,
    states: States,
    /// What the lock must record again.
    stale: Vec<String>,
    /// The entries that have no records.
    unstarted: Vec<String>,
}

pub(super) fn check<'a>(
    targets: &'a Targets<'a>,
    lock: Option<&'a Lock>,
    request: &'a Request,
    focus: Option<&'a Focus<'a>>,
    outcome: &'a mut Outcome,
) -> States {
    let mut unclaimed = Unclaimed::new(lock, targets.tree);
    // Records go first to the pairs whose places they still spell, and only then to pairs whose places changed.
    let mut claims = Vec::new();
    for (entry, pairs, _) in (0..targets.config.twins().len()).map(|entry| targets.files(entry)) {
        claims.push(pairs.iter().map(|files| unclaimed.take_exact(files, entry.mode)).collect());
    }
    let (states, stale, unstarted) = Default::default();
    let mut run = Run { targets, request, focus, unclaimed, outcome, states, stale, unstarted };
    for (entry, claims) in claims.into_iter().enumerate() {
        run.check_entry(entry, claims);
    }
    run.keep_unclaimed();
    if let Some(lock) = lock.filter(|_| run.stale.is_empty()) {
        run.outcome.lock.keep_unless_news(lock);
    }
    run.report_lock(lock.is_some());
    run.states
}

impl<'a> Run<'a> {
    /// `claims` has the records of each of the entry's pairs.
    fn check_entry(&mut self, entry: usize, mut claims: Vec<Option<&'a PairRecords>>) {
        let (entry, all_files, problems) = self.targets.files(entry);
        self.outcome.findings.extend(problems.iter().cloned());
        let mut pairs = Vec::new();
        for (files, claim) in all_files.iter().zip(&mut claims) {
            if self.focus.is_some_and(|focus| !focus.has_side_of(files, self.targets)) {
                pairs.push(None);
                continue;
            }
            let mut pair = self.targets.pair(entry, files);
            if let (None, Ok(read)) = (&claim, &*pair) {
                *claim = self.unclaimed.take_likeliest(read).or_else(|| self.unclaimed.take_renamed(read));
                if claim.is_some() {
                    pair = self.targets.read_pair(entry, files, *claim);
                }
            }
            pairs.push(Some(pair));
        }
        let is_started = claims.iter().any(Option::is_some);
        let recorded_before = self.outcome.lock.pairs.len();
        let mut exceptions = Exceptions::new(entry);
        for ((files, pair), claim) in all_files.iter().zip(&pairs).zip(claims) {
            let history = match claim {
                Some(records) => History::Recorded(records),
                None if self.request.starts => History::Starting,
                None if is_started => History::Joining,
                None => History::Unstarted,
            };
            match pair.as_deref() {
                Some(Ok(pair)) => self.judge(pair, history, &mut exceptions),
                unread => {
                    self.outcome
                        .findings
                        .extend(unread.and_then(|pair| pair.as_ref().err()).into_iter().flatten().cloned());
                    self.outcome.lock.pairs.extend(claim.cloned());
                    exceptions.give_benefit_of_doubt(files);
                }
            }
        }
        // With no twin yet there is nothing to record, but the next run must know that it may create them.
        if self.request.starts && self.outcome.lock.pairs.len() == recorded_before {
            let lone = pairs.iter().flatten().filter_map(|pair| pair.as_ref().as_ref().ok());
            let blank = |pair: &Pair| PairRecords::new(pair.files.primary.clone(), pair.files.twin.clone(), entry.mode);
            self.outcome.lock.pairs.extend(lone.map(blank));
        }
        self.outcome.stale_keys.extend(exceptions.stale_keys());
        self.outcome.findings.extend(exceptions.findings());
    }

    fn judge(&mut self, pair: &Pair, history: History<'_>, exceptions: &mut Exceptions<'_>) {
        let (mut judgement, records) = twins::judge(pair, history, self.request, exceptions);
        self.outcome.lock.pairs.extend(records);
        twins::propose_follow(pair, &mut judgement.findings, &self.targets.follower);
        self.outcome.findings.append(&mut judgement.findings);
        self.outcome.accepted.append(&mut judgement.accepted);
        if !judgement.excusable.is_empty() {
            self.outcome.excusable.entry(pair.entry.name().to_owned()).or_default().append(&mut judgement.excusable);
        }
        self.plan_edits(pair, &mut judgement);
        if matches!(history, History::Unstarted) {
            self.unstarted.push(format!("@{}", pair.entry.name()));
            for index in 0..pair.sections.len() {
                judgement.states.entry(index).or_insert(State::Unrecorded);
            }
        } else {
            self.stale.append(&mut judgement.stale);
        }
        if matches!(history, History::Recorded(records) if records.files() != pair.files.paths()) {
            self.stale.push(format!("the new paths of @{}", pair.name()));
        }
        self.states.push((pair.name().to_owned(), judgement.states));
    }

    fn plan_edits(&mut self, pair: &Pair, judgement: &mut Judgement) {
        let mut written = HashSet::new();
        for (passage, edit) in std::mem::take(&mut judgement.edits) {
            let (document, edit) = passage.document.route(edit);
            let path = document.file().path().to_owned();
            let planned =
                self.outcome.planned.entry(path.clone()).or_insert_with(|| PlannedFile::new(document.clone()));
            // The edits of another string of one YAML file wait for the next round.
            if planned.document.key() != document.key() {
                continue;
            }
            planned.edits.push(edit);
            // A composer's items may stand in a followed file.
            if written.insert(path.clone()) && path != passage.path() {
                planned.may_lose.add(judgement.may_lose.twin.clone());
            }
        }
        for (side, value) in std::mem::take(&mut judgement.values) {
            let path = pair.files.path(side);
            let Ok(document) = self.targets.tree.document(path) else { continue };
            written.insert(path.to_owned());
            self.outcome
                .planned
                .entry(path.to_owned())
                .or_insert_with(|| PlannedFile::new(document))
                .values
                .push(value);
        }
        for (side, change) in std::mem::take(&mut judgement.file_changes) {
            self.outcome.file_changes[side].push(change);
        }
        for side in Side::BOTH {
            let path = pair.passage(side).path();
            if let Some(planned) = self.outcome.planned.get_mut(path).filter(|_| written.contains(path)) {
                planned.places.push(pair.files.place(side).clone());
                // What `--from primary` asks for counts only in the first round, so that cannot wait.
                let is_asked_for = matches!(self.request.copy, Some((Side::Primary, _)));
                if side == Side::Twin && !is_asked_for && pair.passage(Side::Primary).path() != path {
                    planned.primaries.push(pair.passage(Side::Primary).path().to_owned());
                }
                planned.may_lose.add(std::mem::take(&mut judgement.may_lose[side]));
            }
        }
    }

    /// Records outlive their entry, so that taking it out of the config and putting it back settles nothing.
    fn keep_unclaimed(&mut self) {
        let in_use: HashSet<_> =
            self.outcome.lock.pairs.iter().map(|next| (next.primary.clone(), next.twin.clone())).collect();
        for records in self.unclaimed.take_rest() {
            let (primary, twin) = records.files();
            if [primary, twin].iter().all(|path| self.targets.tree.kind(path).is_none()) {
                self.stale.push(format!("{twin}, which is gone with its primary"));
            } else if !in_use.contains(&(records.primary.clone(), records.twin.clone())) {
                self.outcome.lock.pairs.push(records.clone());
            }
        }
    }

    fn report_lock(&mut self, has_lock: bool) {
        self.unstarted.dedup();
        if !self.stale.is_empty() {
            let message = format!("the lock is out of date for {}", listed(&self.stale));
            self.outcome.findings.push(lock_finding(message, "run `rubric-sync` to record it"));
        }
        if self.unstarted.is_empty() {
            return;
        }
        self.outcome.findings.push(if has_lock {
            let message = format!("the lock has no records of {}", listed(&self.unstarted));
            lock_finding(message, "run `rubric-sync init` to start them")
        } else {
            let message = "there is no lock, so no change can be judged".to_owned();
            lock_finding(message, "restore it from git, or run `rubric-sync init` to start one")
        });
    }
}

fn lock_finding(message: String, help: &str) -> Finding {
    Finding::new(rules::LOCK_STALE, Location::new(LOCK_PATH, 1), message).with_help(help)
}
