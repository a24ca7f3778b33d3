//! The trait behind every rule, and what a rule may look at.

pub(crate) mod budget;
pub(crate) mod builtin;
pub(crate) mod conditions;
pub(crate) mod files;
pub(crate) mod findings;
pub(crate) mod group;
pub(crate) mod invocation;
pub(crate) mod join;
pub(crate) mod keys;
pub(crate) mod linted_file;
pub(crate) mod loaded;
pub(crate) mod notices;
mod per_file;
mod slots;
pub(crate) mod threads;
pub(crate) mod waiver;

use std::sync::Arc;

use rubric_core::markup::CitableSections;
use rubric_core::{File, Finding, Fix, Inventory, Location, PromptFile, References, Tree, YamlPrompt, paths};

use crate::rule::files::{FileSet, Globs};
use crate::rule::findings::Findings;
use crate::rule::invocation::Invocation;
use crate::rule::linted_file::LintedFile;
use crate::syntax::pattern::PatternError;
use crate::syntax::yaml::Node;

pub(crate) type Checked = Result<(), PatternError>;

/// A setting that has the right type but cannot be used.
pub(crate) struct BadSetting {
    pub(crate) key: &'static str,
    pub(crate) cause: String,
}

/// A rule is its settings. Its id, reason, files, level and waivers are kept for it.
///
/// A file is parsed at most once for all rules, and its syntax is then let go. So a rule that compares files keeps what
/// it needs in `take_notes`, and reports in `conclude`.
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

    /// Called for each file of the rule's `in` once all rules have seen it, to keep what `conclude` needs.
    fn take_notes(&self, _source: &LintedFile, _context: &Context) {}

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

pub(crate) struct Context<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) invocation: &'a Invocation,
    pub(crate) files: &'a FileSet,
    pub(crate) globs: &'a Globs<'a>,
}

impl<'a> Context<'a> {
    /// The files of the rule's `in`, less its `exclude`.
    pub(crate) fn paths(&self) -> Vec<String> {
        self.files.list(self.tree, self.globs, self.invocation).0
    }

    pub(crate) fn glob(&self, pattern: &str) -> Vec<String> {
        self.globs.list(self.tree, pattern).files.clone()
    }

    pub(crate) fn inventory(&self) -> &Inventory {
        self.globs.loaded.inventory(self.tree)
    }

    /// What the file is to the tool that loads it, if one does.
    pub(crate) fn prompt_at(&self, path: &str) -> Option<PromptFile> {
        self.globs.loaded.prompt_at(path, self.tree)
    }

    /// The folder and the `SKILL.md` of the skill that holds a file.
    pub(crate) fn skill_around<'p>(&self, path: &'p str) -> Option<(&'p str, PromptFile)> {
        let prompts = &self.inventory().prompts;
        paths::folders_above(path).find_map(|folder| {
            let skill = paths::join(folder, "SKILL.md")?;
            let index = prompts.binary_search_by(|prompt| prompt.path.cmp(&skill)).ok()?;
            Some((folder, prompts[index].clone()))
        })
    }

    /// Those of each prompt in a file: YAML may hold several. A file that cannot be read or parsed has none.
    pub(crate) fn references(&self, path: &str) -> Arc<Vec<References>> {
        let read = || match paths::extension(path).as_str() {
            // Most workflows have no prompt, and to parse them would take longer than all other work on them.
            "yml" | "yaml"
                if !["prompt", "instructions"]
                    .iter()
                    .any(|key| self.tree.file(path).is_ok_and(|it| it.text().contains(key))) =>
            {
                None
            }
            "yml" | "yaml" => Some(YamlPrompt::all_in(path, self.tree).ok()?.iter().map(References::of_yaml).collect()),
            _ => Some(vec![References::of(path, self.tree).ok()?]),
        };
        self.globs.loaded.references.get(path, read).unwrap_or_default()
    }

    pub(crate) fn citable(&self, path: &str) -> Option<Arc<CitableSections>> {
        self.globs.loaded.citable.get(path, || self.tree.file(path).ok().map(CitableSections::new))
    }

    /// The YAML file that declares the names which a pack's rules check against. It is read once in a run. If it has
    /// faults there is none, and they are the only findings of the run.
    pub(crate) fn manifest(&self, read: impl FnOnce() -> Result<Arc<Node>, Vec<Finding>>) -> Option<&'a Node> {
        self.globs.loaded.manifest.get_or_init(read).as_deref().ok()
    }

    /// A file that may be absent. One that is there but unreadable is reported.
    pub(crate) fn read(&self, path: &str, out: &mut Findings) -> Option<Arc<File>> {
        let file = self.tree.file(path);
        file.inspect_err(|error| out.extend((!error.is_missing()).then(|| error.finding()))).ok()
    }

    /// A file whose absence is a finding.
    pub(crate) fn require(&self, path: &str, out: &mut Findings) -> Option<Arc<File>> {
        if self.tree.kind(path).is_none() {
            let message =
                format!("this file is missing: restore it, or correct its path under `[settings.{}]`", out.rule());
            out.add(Location::new(path, 1), message).subject("missing");
        }
        self.read(path, out)
    }
}
