//! What a rule may know besides the tree. The command line provides it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rubric_core::File;

use crate::rule::git::Git;

/// The default knows nothing.
#[derive(Default)]
pub(crate) struct Invocation {
    /// The ids that `--check` flags name.
    pub(crate) named_checks: Vec<String>,
    /// The files that a rule's own option names, by that option.
    pub(crate) given_files: BTreeMap<&'static str, Vec<GivenFile>>,
    /// Reads an environment variable.
    pub(crate) variable: Option<fn(&str) -> Option<String>>,
    pub(crate) git: Git,
}

/// A file that the command line names. It may be outside the root.
pub(crate) struct GivenFile {
    /// As findings show it.
    pub(crate) path: String,
    /// The file, or why it cannot be read.
    pub(crate) file: Result<Arc<File>, String>,
}

impl Invocation {
    pub(crate) fn files_of(&self, option: &str) -> &[GivenFile] {
        self.given_files.get(option).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn variable(&self, name: &str) -> Option<String> {
        self.variable?(name)
    }
}
