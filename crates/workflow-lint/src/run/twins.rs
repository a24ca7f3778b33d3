//! The part of a run that the library does: twins and pins.

use rubric_core::{
    CONFIG_PATH, Config, Error, Finding, LOCK_PATH, Location, Lock, Outcome, Pin, Place, Request, Tree, rules,
};

use super::focus::Focus;
use super::selection::Selection;

pub(super) fn check(
    tree: &Tree,
    config: &Config,
    selection: &Selection,
    focus: Option<&Focus>,
) -> Result<Outcome, Error> {
    let pins = selection.pins();
    if pins.is_empty() && !selection.has_twins() {
        return Ok(Outcome::default());
    }
    let mut request = Request::default().only_pins(pins);
    let mut lock = None;
    if selection.has_twins() {
        lock = read_lock(tree)?;
    } else {
        request = request.without_twins();
    }
    let Some(focus) = focus else { return Ok(rubric_core::check(config, tree, lock.as_ref(), &request)) };

    // The library picks a pin by its paths as they are written, so it must be told those inside a folder that is gone.
    let pinned_paths = config.pins().iter().flat_map(Pin::places_read).filter_map(Place::path);
    let lost_paths = pinned_paths.filter(|path| focus.is_gone(path));
    let paths = focus.paths().map(String::as_str).chain(lost_paths).map(str::to_owned);
    let mut outcome = rubric_core::check(config, tree, lock.as_ref(), &request.clone().about_files(paths));
    let findings = &mut outcome.findings;
    findings.retain(|found| {
        is_drift(found) || focus.keeps(found) || (focus.has_gone_path() && is_empty_glob(found, config))
    });

    // Which twins were inside such a folder, only a check of all of them can tell.
    if focus.has_gone_path() && selection.has_twins() {
        for found in rubric_core::check(config, tree, lock.as_ref(), &request.only_pins([])).findings {
            if focus.is_gone(&found.location.path) && !findings.contains(&found) {
                findings.push(found);
            }
        }
    }
    Ok(outcome)
}

/// A glob that matches no file is reported in the config. It may be about a deleted file, though it cannot name it.
pub(super) fn is_empty_glob(finding: &Finding, config: &Config) -> bool {
    finding.rule == rules::PLACE_NOT_FOUND && config.sources().iter().any(|(path, _)| *path == finding.location.path)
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

pub(crate) fn read_lock(tree: &Tree) -> Result<Option<Lock>, Error> {
    match tree.file(LOCK_PATH) {
        Err(error) if error.is_missing() => Ok(None),
        file => Lock::parse(file?.text()).map(Some),
    }
}

/// Drift is about both files of a pair. A pin fails in each of its places by itself.
fn is_drift(finding: &Finding) -> bool {
    rules::is_about_twins(&finding.rule) || finding.concerns(LOCK_PATH)
}
