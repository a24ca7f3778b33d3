//! Finds every pair of every entry with its records, has each judged, and makes the next lock.

use std::collections::HashSet;
use std::sync::Arc;

use super::claims::Unclaimed;
use super::focus::Focus;
use super::sections::{History, JudgedPair};
use crate::config::Twins;
use crate::finding::{Finding, Location};
use crate::lock::migrate::{self, Present};
use crate::lock::{Kind, LOCK_PATH, Lock, PairRecords};
use crate::outcome::Outcome;
use crate::pair::{Files, Pair, Standing};
use crate::pins::{ReadPair, Targets};
use crate::request::Request;
use crate::rules;
use crate::sides::Side;
use crate::structure::Exceptions;
use crate::wording::listed;

/// For each pair by name, how each of its sections stands.
pub(super) type Standings = Vec<(String, Vec<Standing>)>;

/// A pair that the config names.
struct Found<'a> {
    files: &'a Files,
    records: Option<&'a PairRecords>,
    /// `None` if the run is not about it.
    pair: Option<ReadPair>,
}

struct Run<'a> {
    targets: &'a Targets<'a>,
    request: &'a Request,
    outcome: &'a mut Outcome,
    standings: Standings,
    /// What the lock must record again.
    stale: Vec<String>,
    /// The entries that have no records.
    unstarted: Vec<String>,
}

pub(super) fn check<'a>(
    targets: &'a Targets<'a>,
    lock: Option<&'a Lock>,
    request: &'a Request,
    focus: Option<&Focus<'_>>,
    outcome: &'a mut Outcome,
) -> Standings {
    let entries: Vec<_> = (0..targets.config.twins().len()).map(|entry| targets.files(entry)).collect();
    let mut unclaimed = Unclaimed::new(lock);
    let mut found: Vec<Vec<Found<'_>>> = Vec::new();
    for (entry, all_files, problems) in &entries {
        outcome.findings.extend(problems.iter().cloned());
        let find = |files| {
            let pair = focus.is_none_or(|focus| focus.has_side_of(files, targets)).then(|| targets.pair(entry, files));
            Found { files, records: unclaimed.take_exact(files, entry.mode), pair }
        };
        found.push(all_files.iter().map(find).collect());
    }
    // Records go first to the pairs whose places they still spell, and only then to pairs whose places changed.
    let mut unrecorded: Vec<_> =
        found.iter_mut().flatten().filter(|it| it.records.is_none() && it.read().is_some()).collect();
    let pairs: Vec<_> = unrecorded.iter().filter_map(|found| found.read()).collect();
    let likeliest = unclaimed.take_likeliest(&pairs, targets.tree);
    for (found, records) in unrecorded.iter_mut().zip(likeliest).filter(|(_, records)| records.is_some()) {
        found.pair = found.read().map(|pair| targets.read_pair(&pair.entry, found.files, records));
        found.records = records;
    }

    let mut run = Run { targets, request, outcome, standings: Vec::new(), stale: Vec::new(), unstarted: Vec::new() };
    for ((entry, ..), found) in entries.iter().zip(&found) {
        run.check_entry(entry, found);
    }
    run.keep_unclaimed(unclaimed);
    run.report_lock(lock.is_some());
    run.standings
}

impl Found<'_> {
    fn read(&self) -> Option<&Pair> {
        self.pair.as_deref()?.as_ref().ok()
    }
}

impl Run<'_> {
    fn check_entry(&mut self, entry: &Arc<Twins>, all: &[Found<'_>]) {
        let is_started = all.iter().any(|found| found.records.is_some());
        let recorded_before = self.outcome.lock.pairs.len();
        let mut exceptions = Exceptions::new(entry);
        for found in all {
            let Some(pair) = found.read() else {
                if let Some(Err(findings)) = found.pair.as_deref() {
                    self.outcome.findings.extend_from_slice(findings);
                }
                self.outcome.lock.pairs.extend(found.records.cloned());
                exceptions.give_benefit_of_doubt(found.files);
                continue;
            };
            match found.records {
                Some(records) if records.earlier.is_some() => self.upgrade(pair, records, &mut exceptions),
                Some(records) => self.judge(pair, History::Recorded(records), &mut exceptions),
                None if self.request.starts => self.judge(pair, History::Starting, &mut exceptions),
                None if is_started => self.judge(pair, History::Joining, &mut exceptions),
                None => self.judge(pair, History::Unstarted, &mut exceptions),
            }
        }
        // With no twin yet there is nothing to record, but the next run must know that it may create them.
        if (self.request.starts || is_started) && self.outcome.lock.pairs.len() == recorded_before {
            let blank =
                |found: &Found<'_>| PairRecords::new(found.files.primary.clone(), found.files.twin.clone(), entry.mode);
            self.outcome.lock.pairs.extend(all.iter().filter(|found| found.read().is_some()).map(blank));
        }
        let (findings, stale_keys) = exceptions.finish();
        self.outcome.findings.extend(findings);
        self.outcome.stale_keys.extend(stale_keys);
    }

    fn judge(&mut self, pair: &Pair, history: History<'_>, exceptions: &mut Exceptions<'_>) {
        let mut judged = JudgedPair::new(pair, history, self.request);
        judged.judge(exceptions, self.targets.tree, &mut self.outcome.writes);
        super::followed::propose_follow(pair, &mut judged.findings, &self.targets.follower);
        self.outcome.findings.append(&mut judged.findings);
        self.outcome.accepted.append(&mut judged.accepted);
        self.standings.push((pair.name().to_owned(), judged.standings));
        if matches!(history, History::Unstarted) {
            return self.unstarted.push(format!("@{}", pair.entry.name()));
        }
        self.stale.append(&mut judged.stale);
        if history.records().is_some_and(|records| records.files() != pair.files.paths()) {
            self.stale.push(format!("the new paths of @{}", pair.name()));
        }
        if !judged.next.records.is_empty() || pair.is_linked {
            self.outcome.lock.pairs.push(judged.next);
        }
    }

    /// Completes records of an earlier format from the files, and judges by those.
    fn upgrade(&mut self, pair: &Pair, old: &PairRecords, exceptions: &mut Exceptions<'_>) {
        let twin = pair.passage(Side::Twin);
        let present = pair.sections.iter().filter(|section| !section.is_gone()).map(|section| {
            let is_listed = section.key_name().is_some_and(|name| pair.entry.keys.iter().any(|key| key == name));
            Present {
                now: pair.record_of(section),
                found: section.record.clone().filter(|record| old.records.iter().any(|own| Arc::ptr_eq(own, record))),
                is_new_kind: !is_listed && !matches!(section.kind, Kind::Section | Kind::File),
                place_titles: pair.places.as_ref().map(|place| place.title().unwrap_or_default().to_owned()),
                is_in_twin: section.passage(Side::Twin).is_some_and(|own| twin.overlaps(own)),
                has_followed_text: section.passages().any(|passage| passage.has_followed_text()),
            }
        });
        let (records, has_gained) = migrate::upgrade(old, present.collect(), &twin.live_text(), pair.severities());
        if has_gained {
            self.stale.push(format!("text of @{} that it did not hold before", pair.name()));
        }
        if let Ok(pair) = &*self.targets.read_pair(&pair.entry, &pair.files, Some(&records)) {
            self.judge(pair, History::Recorded(&records), exceptions);
        }
    }

    /// Records outlive their entry, so that taking it out of the config and putting it back settles nothing.
    fn keep_unclaimed(&mut self, unclaimed: Unclaimed<'_>) {
        let in_use: HashSet<_> =
            self.outcome.lock.pairs.iter().map(|next| (next.primary.clone(), next.twin.clone())).collect();
        for records in unclaimed.into_rest() {
            let (tree, paths @ [_, twin]) = (self.targets.tree, records.files());
            if paths.iter().all(|path| tree.kind(path).is_none()) || paths.iter().any(|path| tree.is_ignored(path)) {
                self.stale.push(format!("{twin}, which is gone with its primary or is ignored"));
            } else if !in_use.contains(&(records.primary.clone(), records.twin.clone())) {
                self.outcome.lock.pairs.push(PairRecords {
                    earlier: None,
                    rivals: Default::default(),
                    ..records.clone()
                });
            }
        }
    }

    fn report_lock(&mut self, has_lock: bool) {
        self.outcome.is_lock_stale = !self.stale.is_empty();
        let mut report = |message: &str, help: &str| {
            let finding = Finding::new(rules::LOCK_STALE, Location::new(LOCK_PATH, 1), message);
            self.outcome.findings.push(finding.with_help(help));
        };
        if !self.stale.is_empty() {
            report(&format!("the lock is out of date for {}", listed(&self.stale)), "run `rubric-sync` to record it");
        }
        self.unstarted.dedup();
        if !self.unstarted.is_empty() && has_lock {
            let entries = listed(&self.unstarted);
            report(&format!("the lock has no records of {entries}"), "run `rubric-sync init` to start them");
        } else if !self.unstarted.is_empty() {
            let help = "restore it from git, or run `rubric-sync init` to start one";
            report("there is no lock, so no change can be judged", help);
        }
    }
}
