//! A workspace with its config and lock.

use rubric_core::{
    Config, Error, FileChange, LOCK_PATH, Lock, Outcome, Place, Request, Section, Tree, Workspace, check,
};

use crate::console::Console;

pub(crate) struct Project<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) config: Config,
    pub(crate) lock: Option<Lock>,
}

impl<'a> Project<'a> {
    pub(crate) fn load(workspace: &'a Workspace) -> Result<Self, Error> {
        Ok(Self { workspace, config: require_config(workspace)?, lock: workspace.lock()? })
    }

    /// For a run that records: the lock may have conflict markers, but must be there.
    pub(crate) fn load_to_record(workspace: &'a Workspace) -> Result<Self, Error> {
        let config = require_config(workspace)?;
        let lock = match workspace.tree().file(LOCK_PATH) {
            Err(error) if error.is_missing() && config.twins().is_empty() => None,
            Err(error) if error.is_missing() => {
                let advice = "restore it from git, or run `rubric-sync init` to start one from the files as they stand";
                return Err(Error::Usage(format!("{LOCK_PATH} is missing, so no change can be judged; {advice}")));
            }
            file => Some(Lock::parse_merged(file?.text())?),
        };
        Ok(Self { workspace, config, lock })
    }

    pub(crate) fn tree(&self) -> &'a Tree {
        self.workspace.tree()
    }

    pub(crate) fn check(&self, request: &Request) -> Outcome {
        check(&self.config, self.tree(), self.lock.as_ref(), request)
    }

    /// The lock file as it would be saved with these records, unless that is how it is saved now.
    pub(crate) fn lock_update(&self, next: &Lock) -> Option<String> {
        let text = next.to_string();
        match self.tree().file(LOCK_PATH) {
            Ok(file) => (file.text() != text).then(|| file.splice(0..file.text().len(), &text)),
            Err(_) => (!self.config.twins().is_empty()).then_some(text),
        }
    }

    pub(crate) fn lock_change(&self, next: &Lock) -> Option<FileChange> {
        Some(self.tree().text_change(LOCK_PATH, &self.lock_update(next)?))
    }

    /// Makes some changes, and then writes the lock.
    pub(crate) fn record(&self, mut changes: Vec<FileChange>, next: &Lock, console: Console) -> Result<(), Error> {
        next.require_complete()?;
        changes.extend(self.lock_change(next));
        self.workspace.write_all(&changes, |change| {
            if change.path() != LOCK_PATH {
                console.written(change);
            }
        })
    }
}

pub(crate) fn require_config(workspace: &Workspace) -> Result<Config, Error> {
    crate::config::of_workspace(workspace)?.ok_or_else(no_config)
}

pub(crate) fn no_config() -> Error {
    Error::Usage(format!(
        "there is no {}; run `rubric-sync init` to find the twins and write one",
        rubric_core::CONFIG_PATH
    ))
}

/// The twins, and the pins on them.
pub(crate) fn usual_request() -> Request {
    Request::default().only_pins_on_twins()
}

pub(crate) fn twins_request() -> Request {
    Request::default().only_pins([])
}

pub(crate) fn sections_at<'a>(outcome: &'a Outcome, places: &[Place], tree: &Tree) -> Result<Vec<&'a Section>, Error> {
    let found: Vec<_> = places.iter().map(|place| outcome.sections_at(place, tree)).collect::<Result<_, _>>()?;
    Ok(found.into_iter().flatten().map(|(_, section)| section).collect())
}
