//! Manifests: files that declare the names which rules check against. Each is read once, before any rule runs.

use std::any::Any;
use std::sync::Arc;

use rubric_core::{File, Finding, Location, Tree};

/// One kind of manifest. If it is not valid, its faults are the only findings of the run.
pub(crate) struct Manifest {
    /// What messages call it.
    pub(crate) name: &'static str,
    /// Where it is, unless the command line says otherwise.
    pub(crate) path: &'static str,
    /// The id of the findings for its faults.
    pub(crate) fault_id: &'static str,
    /// What such a finding means.
    pub(crate) fault_meaning: &'static str,
    pub(crate) parse: fn(text: &str, path: &str) -> Result<Contents, Vec<Fault>>,
}

/// What a manifest declares, as a type that only its rules know.
pub(crate) type Contents = Box<dyn Any + Send + Sync>;

/// A line of a manifest, and what is wrong there.
pub(crate) type Fault = (usize, String);

/// The file that holds a manifest in one run.
#[derive(Clone)]
pub(crate) struct ManifestFile {
    pub(crate) manifest: &'static Manifest,
    /// As findings show it.
    pub(crate) path: String,
    /// The file or why it cannot be read, if it is not in the tree.
    pub(crate) outside_tree: Option<Result<Arc<File>, String>>,
}

/// The manifests that the rules of a run asked for.
#[derive(Default)]
pub(crate) struct Manifests(Vec<Contents>);

impl PartialEq for Manifest {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl ManifestFile {
    pub(crate) fn at_usual_path(manifest: &'static Manifest) -> Self {
        Self { manifest, path: manifest.path.to_owned(), outside_tree: None }
    }

    fn read(&self, tree: &Tree) -> Result<Contents, Vec<Fault>> {
        let file = match &self.outside_tree {
            Some(file) => file.clone(),
            None => tree.file(&self.path).map_err(|error| error.to_string()),
        };
        match file {
            Ok(file) => (self.manifest.parse)(file.text(), &self.path),
            Err(cause) => Err(vec![(1, format!("cannot load the {}: {cause}", self.manifest.name))]),
        }
    }

    fn finding(&self, (line, cause): Fault) -> Finding {
        Finding::new(self.manifest.fault_id, Location::new(&self.path, line), cause)
    }
}

impl Manifests {
    /// Gives a finding for each fault if the file is not valid.
    pub(crate) fn add(&mut self, file: &ManifestFile, tree: &Tree) -> Result<(), Vec<Finding>> {
        match file.read(tree) {
            Ok(contents) => self.0.push(contents),
            Err(faults) => return Err(faults.into_iter().map(|fault| file.finding(fault)).collect()),
        }
        Ok(())
    }

    pub(crate) fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|contents| contents.downcast_ref())
    }
}
