//! Runs rules over a tree, file by file, so that each file is parsed once and then let go.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rubric_core::{Error, Finding, Level, Location, Pack, Tree};

use crate::config::Check;
use crate::rule::files::Globs;
use crate::rule::findings::{Findings, Hit};
use crate::rule::keys::invalid;
use crate::rule::linted_file::LintedFile;
use crate::rule::manifest::Manifests;
use crate::rule::notices::{CHECK_SKIPPED, LIMIT_EXCEEDED};
use crate::rule::scripts::ScriptRunner;
use crate::rule::{Checked, Context};
use crate::run::focus::Reach;
use crate::syntax::pattern::{PatternError, any_match};

/// Less work than this is done before a thread could start.
const FEWEST_FOR_THREADS: usize = 24;

/// What all the rules of a run share.
pub(crate) struct Engine<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) manifests: &'a Manifests,
    pub(crate) globs: &'a Globs<'a>,
    pub(crate) scripts: Option<&'a dyn ScriptRunner>,
}

/// A check, and the files that it looks at in this run.
pub(crate) struct Job<'a> {
    pub(crate) check: &'a Check<'a>,
    pub(crate) reach: Reach,
}

/// The checks that looked at each file.
pub(crate) type Coverage<'a> = BTreeMap<String, Vec<&'a Check<'a>>>;

enum Task<'a> {
    Tree(&'a Check<'a>),
    File(&'a str, &'a [&'a Check<'a>]),
}

impl Engine<'_> {
    /// Gives the hits in order and without repeats.
    pub(crate) fn run<'c>(&self, jobs: &[Job<'c>]) -> Result<(Vec<Hit>, Coverage<'c>), Error> {
        let mut hits = Vec::new();
        let mut coverage = Coverage::new();
        for Job { check, reach } in jobs {
            let paths = match reach {
                Reach::Files(paths) => paths.clone(),
                Reach::Everything => {
                    let (paths, unreadable) = check.files.list(self.tree, self.globs);
                    hits.extend(unreadable.into_iter().map(Hit::from));
                    if paths.is_empty() {
                        hits.extend(idle_rule(check));
                    }
                    paths
                }
            };
            for path in paths {
                coverage.entry(path).or_default().push(check);
            }
        }
        let files = coverage.iter().map(|(path, checks)| Task::File(path, checks));
        let tasks: Vec<Task> = jobs.iter().map(|job| Task::Tree(job.check)).chain(files).collect();
        for result in map_in_parallel(&tasks, |task| match *task {
            Task::Tree(check) => self.check_tree(check),
            Task::File(path, checks) => self.check_file(path, checks),
        }) {
            hits.extend(result?);
        }
        fn key(hit: &Hit) -> (&Location, &str, &str) {
            (&hit.finding.location, &hit.finding.rule, &hit.finding.message)
        }
        hits.sort_by(|a, b| key(a).cmp(&key(b)));
        hits.dedup_by(|a, b| key(a) == key(b));
        Ok((hits, coverage))
    }

    pub(crate) fn context<'c>(&'c self, check: &'c Check) -> Context<'c> {
        let Self { tree, manifests, globs, scripts } = *self;
        Context { tree, manifests, globs, scripts, files: &check.files }
    }

    fn check_tree(&self, check: &Check) -> Result<Vec<Hit>, Error> {
        collect(check, None, |out| check.rule.check_tree(&self.context(check), out))
    }

    fn check_file(&self, path: &str, checks: &[&Check]) -> Result<Vec<Hit>, Error> {
        let source = match self.tree.file(path) {
            Ok(file) => LintedFile::new(file),
            // The file may be deleted while the run goes on.
            Err(error) if error.is_missing() => return Ok(Vec::new()),
            Err(error) => return Ok(vec![error.finding().into()]),
        };
        let mut hits = Vec::new();
        for check in checks {
            hits.extend(collect(check, Some(path), |out| {
                if check.needs.is_empty() || any_match(&check.needs, source.text())? {
                    check.rule.check_file(&source, &self.context(check), out)?;
                    source.report_unparsed(out);
                }
                Ok(())
            })?);
        }
        Ok(hits)
    }
}

/// A regex that cannot be compiled is the config's fault. One that runs too long on a file is a
/// finding there, and the other files are still checked.
fn collect(check: &Check, path: Option<&str>, run: impl FnOnce(&mut Findings) -> Checked) -> Result<Vec<Hit>, Error> {
    let mut out = Findings::new(check.id(), &check.why, check.level);
    if let Err(error) = run(&mut out) {
        let origin = check.entry.keys.locate_value(error.pattern());
        let PatternError::Backtracked(_) = error else { return Err(invalid(origin, error.to_string())) };
        let location = path.map_or(origin.clone(), |path| Location::new(path, 1));
        let message = format!("the rule `{}` could not finish: {error}", check.id());
        out.extend([
            Finding::new(LIMIT_EXCEEDED, location, message).with_help("simplify the regex, or exclude this file")
        ]);
    }
    Ok(out.into_hits())
}

/// A team's own rule with no file is most often a misspelt glob. A pack's rule may just not apply.
fn idle_rule(check: &Check) -> Option<Hit> {
    let key = check.entry.keys.get("in")?;
    if Pack::ALL.iter().any(|pack| pack.name() == key.location.path) {
        return None;
    }
    let message = format!("`in` matches no file, so the rule `{}` cannot fail", check.id());
    let finding = Finding::new(CHECK_SKIPPED, key.location.clone(), message).with_level(Level::Warning);
    Some(finding.with_help("correct the glob").into())
}

pub(crate) fn map_in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if items.len() < FEWEST_FOR_THREADS {
        return items.iter().map(work).collect();
    }
    // Files differ a thousandfold in cost, so each is a job of its own.
    items.par_iter().with_max_len(1).map(&work).collect()
}
