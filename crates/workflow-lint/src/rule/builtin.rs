//! The Rust type that stands behind a `[[rule]]`, and the code that comes with a built-in pack.

use rubric_core::{Finding, Pack, Tree};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;

use super::keys::{Keys, field_names};
use super::{Checked, Context, Findings, LintedFile, Rule};

pub(crate) struct Builtin {
    pub(crate) name: &'static str,
    /// False for a kind of data rule that names its files by itself, and so needs no `in`.
    pub(crate) needs_files: bool,
    pub(crate) keys: fn() -> &'static [&'static str],
    pub(crate) schema: fn(&mut SchemaGenerator) -> Schema,
    pub(crate) build: Build,
}

pub(crate) enum Build {
    FromKeys(fn(&Keys) -> Result<Box<dyn Rule>, rubric_core::Error>),
    Plain(CheckFile),
}

/// A rule that has no settings, and looks at each file by itself.
type CheckFile = fn(&LintedFile, &Context, &mut Findings);

impl Builtin {
    pub(crate) const fn of<T: Rule + DeserializeOwned + JsonSchema + 'static>(name: &'static str) -> Self {
        Self {
            name,
            needs_files: true,
            keys: field_names::<T>,
            schema: T::json_schema,
            build: Build::FromKeys(|keys| Ok(Box::new(keys.read::<T>()?))),
        }
    }

    pub(crate) const fn plain(name: &'static str, check: CheckFile) -> Self {
        let schema = |_: &mut SchemaGenerator| schemars::json_schema!({ "type": "object" });
        Self { name, needs_files: true, keys: || &[], schema, build: Build::Plain(check) }
    }
}

impl Rule for CheckFile {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        self(source, context, out);
        Ok(())
    }
}

/// The linter's part of a built-in pack. The library has its name, its pins and the packs that it extends.
pub(crate) struct PackRules {
    pub(crate) pack: &'static Pack,
    /// The TOML of its rules, its bundles, and its settings for the rules of the packs that it extends.
    pub(crate) files: &'static [&'static str],
    /// Those of its rules that are code.
    pub(crate) coded: &'static [Builtin],
    /// The id and meaning of each finding of its own that belongs to no rule.
    pub(crate) findings: &'static [(&'static str, &'static str)],
    /// Where it is in use, the globs of rules also match files that git ignores.
    pub(crate) reads_ignored: bool,
    pub(crate) widen_files: Option<WidenFiles>,
    pub(crate) load_manifest: Option<LoadManifest>,
}

/// Adds to the paths of `--files` those that must be checked with them, and reports those that it cannot find.
pub(crate) type WidenFiles = fn(&mut Vec<String>, &Tree) -> Vec<Finding>;

/// Calls [`Context::manifest`] if the run must report its faults, whether or not a rule needed it.
pub(crate) type LoadManifest = fn(&Context, is_in_focus: &dyn Fn(&str) -> bool);

impl PackRules {
    pub(crate) const fn new(pack: &'static Pack, files: &'static [&'static str], coded: &'static [Builtin]) -> Self {
        Self { pack, files, coded, findings: &[], reads_ignored: false, widen_files: None, load_manifest: None }
    }
}
