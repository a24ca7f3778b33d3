//! What a rule may know besides the tree. The command line provides it.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rubric_core::{File, Git, GitError};

/// The default knows nothing, and lets no program start.
#[derive(Default)]
pub(crate) struct Invocation {
    /// The ids that `--check` flags name.
    pub(crate) named_checks: Vec<String>,
    /// The flags of a pack's own that were given, each with the files that it names.
    pub(crate) flags: BTreeMap<&'static str, Vec<GivenFile>>,
    git: Option<Git>,
    tracked: OnceLock<Result<Vec<String>, GitError>>,
    is_at_top: OnceLock<bool>,
}

/// A file that the command line names. It may be outside the root.
pub(crate) struct GivenFile {
    /// As findings show it.
    pub(crate) path: String,
    /// The file, or why it cannot be read.
    pub(crate) file: Result<Arc<File>, String>,
}

impl Invocation {
    pub(crate) fn with_git(git: Git) -> Self {
        Self { git: Some(git), ..Self::default() }
    }

    pub(crate) fn files_of(&self, flag: &str) -> &[GivenFile] {
        self.flags.get(flag).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn git(&self) -> Result<&Git, GitError> {
        self.git.as_ref().ok_or_else(|| std::io::Error::other("the tree is not on the disk").into())
    }

    /// The files below the root that git tracks.
    pub(crate) fn tracked(&self) -> Result<&[String], &GitError> {
        self.tracked.get_or_init(|| self.git()?.tracked()).as_deref()
    }

    /// Whether the root is the top of a checkout, and not a folder inside one.
    pub(crate) fn is_at_top(&self) -> bool {
        *self.is_at_top.get_or_init(|| self.git().and_then(Git::prefix).is_ok_and(|prefix| prefix.is_empty()))
    }
}
