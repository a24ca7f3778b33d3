//! The part of a run that the library does: twins and pins.

use rubric_core::{CONFIG_PATH, Config, Error, Finding, LOCK_PATH, Location, Lock, Request, Tree, rules};

use super::focus::Focus;
use super::selection::Selection;

pub(super) fn check(
    tree: &Tree,
    config: &Config,
    selection: &Selection,
    focus: Option<&Focus>,
) -> Result<Vec<Finding>, Error> {
    let pins = selection.pins();
    if pins.is_empty() && !selection.has_twins() {
        return Ok(Vec::new());
    }
    let mut request = Request::default().only_pins(pins);
    let mut lock = None;
    if selection.has_twins() {
        lock = read_lock(tree)?;
    } else {
        request = request.without_twins();
    }
    if let Some(focus) = focus {
        request = request.about_files(focus.paths().cloned());
    }
    let mut findings = rubric_core::check(config, tree, lock.as_ref(), &request).findings;
    if let Some(focus) = focus {
        findings.retain(|finding| is_drift(finding) || focus.keeps(finding));
    }
    Ok(findings)
}

/// A lock is only ever written for a config. Without that, no twin or pin is checked, and the run must not pass.
pub(super) fn lost_config(tree: &Tree, config_path: &str) -> Option<Finding> {
    if config_path != CONFIG_PATH || tree.kind(CONFIG_PATH).is_some() || tree.kind(LOCK_PATH).is_none() {
        return None;
    }
    let message = format!("there is a lock but no {CONFIG_PATH}, so no twin or pin was checked");
    let finding = Finding::new(rules::LOCK_STALE, Location::new(LOCK_PATH, 1), message);
    Some(finding.with_help("restore the config from git, or delete the lock too"))
}

fn read_lock(tree: &Tree) -> Result<Option<Lock>, Error> {
    match tree.file(LOCK_PATH) {
        Err(error) if error.is_missing() => Ok(None),
        file => Lock::parse(file?.text()).map(Some),
    }
}

/// Drift is about both files of a pair. A pin fails in each of its places by itself.
fn is_drift(finding: &Finding) -> bool {
    rules::is_about_twins(&finding.rule) || finding.concerns(LOCK_PATH)
}
