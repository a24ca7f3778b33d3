//! The trait behind every rule, and what a rule may look at.

pub(crate) mod budget;
pub(crate) mod builtin;
pub(crate) mod cache;
pub(crate) mod conditions;
mod dead_paths;
pub(crate) mod files;
pub(crate) mod findings;
mod group;
pub(crate) mod invocation;
pub(crate) mod join;
pub(crate) mod keys;
mod linted_file;
pub(crate) mod loaded;
pub(crate) mod notices;
mod slots;
pub(crate) mod threads;
pub(crate) mod waiver;

use std::sync::Arc;

use rubric_core::{Config, File, Fix, Location, Tree};

use self::files::FileSet;
pub(crate) use self::findings::Findings;
use self::invocation::Invocation;
pub(crate) use self::linted_file::LintedFile;
use self::loaded::Loaded;
use crate::syntax::pattern::PatternError;

pub(crate) type Checked = Result<(), PatternError>;

/// A setting that has the right type but cannot be used.
pub(crate) struct BadSetting {
    pub(crate) key: &'static str,
    pub(crate) cause: String,
}

/// A rule is its settings. Its id, reason, files, level and waivers are kept for it.
///
/// A file is parsed at most once for all rules, and its syntax is then let go. So a rule that compares files keeps what
/// it needs in `check_file`, and reports in `conclude`.
///
/// `--files` runs a rule on the named files, or on all of its files if it `reads` a named one or a named path is gone.
/// A finding about another file must give that file as a related place, or `--files` drops it.
pub(crate) trait Rule: Send + Sync {
    /// Called for each readable file of the rule's `in`, from any thread.
    fn check_file(&self, _source: &LintedFile, _context: &Context, _out: &mut Findings) -> Checked {
        Ok(())
    }

    /// Called once, for what no single file shows.
    fn check_tree(&self, _context: &Context, _out: &mut Findings) -> Checked {
        Ok(())
    }

    /// Called once, after all files.
    fn conclude(&self, _context: &Context, _out: &mut Findings) -> Checked {
        Ok(())
    }

    /// Globs of the files beyond `in` whose edit can cause a finding.
    fn reads(&self) -> Vec<String> {
        Vec::new()
    }

    /// What the rule rewrites when it is asked to, whether or not its findings are excused.
    fn repairs(&self, _context: &Context) -> Vec<Fix> {
        Vec::new()
    }

    /// Called once, after the settings are read.
    fn prepare(&mut self) -> Result<(), BadSetting> {
        Ok(())
    }
}

/// What a rule may look at. `files`, `loaded` and `dead_paths` have the questions that it answers.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) config: &'a Config,
    pub(crate) invocation: &'a Invocation,
    /// Those of the rule at work.
    pub(crate) files: &'a FileSet,
    pub(crate) loaded: &'a Loaded,
}

impl Context<'_> {
    /// A file that may be absent. One that is there but unreadable is reported.
    pub(crate) fn read(&self, path: &str, out: &mut Findings) -> Option<Arc<File>> {
        let file = self.tree.file(path);
        file.inspect_err(|error| out.extend((!error.is_missing()).then(|| error.finding()))).ok()
    }

    /// A file whose absence is a finding.
    pub(crate) fn require(&self, path: &str, out: &mut Findings) -> Option<Arc<File>> {
        if self.tree.kind(path).is_none() {
            let message =
                format!("this file is missing: restore it, or correct its path under `[settings.{}]`", out.rule);
            out.add(Location::new(path, 1), message).subject("missing");
        }
        self.read(path, out)
    }
}
