//! Which file is the workflow: the root's own, or the one that `--file` names.

use std::path::{Path, PathBuf};

use rubric_core::{Finding, Location, Workspace};

use super::{PATH, Workflow};
use crate::rule::notices::WORKFLOW_SCHEMA;

pub(crate) struct WorkflowFile {
    /// As findings show it.
    path: String,
    outside_root: Option<PathBuf>,
}

impl WorkflowFile {
    pub(crate) fn new(named: Option<&Path>, workspace: &Workspace) -> Self {
        let Some(named) = named else { return Self { path: PATH.to_owned(), outside_root: None } };
        match workspace.relative(named) {
            Some(path) => Self { path, outside_root: None },
            None => Self { path: named.display().to_string(), outside_root: Some(named.to_owned()) },
        }
    }

    pub(crate) fn path(&self) -> &str {
        &self.path
    }

    /// Gives a finding for each fault if the file is not a valid workflow.
    pub(crate) fn load(&self, workspace: &Workspace) -> Result<Workflow, Vec<Finding>> {
        let finding =
            |(line, cause): (usize, String)| Finding::new(WORKFLOW_SCHEMA, Location::new(&self.path, line), cause);
        let file = match &self.outside_root {
            None => workspace.tree().file(&self.path).map_err(|error| error.to_string()),
            Some(path) => {
                let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let beside = Workspace::open(Some(folder), None).map_err(|_| "its folder cannot be opened".to_owned());
                beside.and_then(|beside| beside.tree().file(&name).map_err(|error| error.to_string()))
            }
        };
        let file = file.map_err(|cause| vec![finding((1, format!("cannot load the workflow: {cause}")))])?;
        Workflow::parse(file.text(), &self.path).map_err(|faults| faults.into_iter().map(finding).collect())
    }
}
